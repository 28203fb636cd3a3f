//! Searches for the way that an item lies closest to the body and least in its way.

use glam::{Affine3A, EulerRot, Quat, Vec3, Vec3A, Vec4};

use super::relief::{Layer, Relief};
use super::{Bulk, Figure, Slot, Spot, room};
use crate::Item;
use crate::pose::Similarity;
use crate::skeleton::cheapest;

/// A change from the spot: across and up in heights of the trunk, then slant, lean and roll in radians.
type Nudge = [f32; 5];

/// How far each may go before it looks out of place.
const BACK_LEEWAY: Nudge = [0.14, 0.2, 0.22, 0.3, 0.25];
const BELT_LEEWAY: Nudge = [0.1, 0.06, 0.2, 0.25, 0.3];
const HIP_LEEWAY: Nudge = [0.07, 0.07, 0.2, 0.2, 0.15];
/// In leeways: the starts that are tried of each, as the cost has many hollows.
const STARTS: [&[f32]; 5] =
    [&[0.0, -1.2, 1.2], &[0.0, -1.2, 1.2], &[0.0, -1.0, 1.0, -2.0, 2.0], &[0.0, -0.5, 0.5], &[0.0]];
/// How many of the best starts are refined.
const REFINED: usize = 3;
/// In leeways: the steps of the refining, each tried at most so many times.
const STEPS: [f32; 4] = [0.6, 0.3, 0.12, 0.05];
const ROUNDS: usize = 4;
/// In cells between the points that the search uses. Gear is three cells wide in a relief, so none is missed.
const SEARCH_SPACING: f32 = 2.0;

// A cost of 1 is as bad as standing off the body by the height of the trunk.
/// Of using a whole leeway.
const NUDGE_COST: f32 = 0.03;
/// Of being held off the bed by something that moves, which leaves it in the air when that moves away.
const HOVER_COST: f32 = 8.0;
/// For each [`Layer`], of the deepest point in it and of the mean depth. The mean shows the way out.
const DEEPEST_COST: Vec4 = Vec4::new(0.0, 0.0, 1.5, 2.5);
const MEAN_COST: Vec4 = Vec4::new(0.0, 0.0, 6.0, 8.0);
/// In heights of the trunk. What is deeper than this in a limb's way is no more surely hit.
const SURELY_HIT: f32 = 0.3;
/// Shares of the way from the ground up to the seat, and the cost of hanging below each: in a crouch, and standing.
const TOO_LOW: [(f32, f32); 2] = [(0.42, 0.5), (0.12, 4.0)];
/// A share of the trunk's height, and the cost of standing above it on the belt, where the elbow passes.
const TOO_HIGH: (f32, f32) = (0.55, 1.5);
/// Of a grip beyond the arm that takes it.
const REACH_COST: f32 = 0.6;

/// An item on the body, in the reference pose.
pub struct Laid {
    pub slot: Slot,
    pub body_from_item: Similarity,
    /// The strap's frame has its origin where the item is held, +Y up the item and +Z away from the body.
    pub body_from_strap: Similarity,
    /// Its bulk, in the body frame.
    pub points: Vec<Vec3A>,
    /// How much it is in the way or out of reach, as a cost.
    pub hindrance: f32,
}

pub fn lay(figure: &Figure, spot: &Spot, item: &Item, bulk: &Bulk, beneath: &[Laid]) -> Laid {
    let relief = room::relief(figure, spot, beneath);
    let searches: Vec<_> = spot.uprights.iter().map(|&it| Search::new(figure, spot, item, bulk, &relief, it)).collect();
    let trials = searches.iter().map(|search| (search, search.best()));
    let (search, best) = cheapest(trials, |(_, trial)| trial.cost).expect("a spot has an upright");

    // A spec's turn comes before the item is lowered, so that it still rests, and its offset after.
    let main = figure.body.towards(figure.main);
    let turn = item.stow.turn * Vec3::new(1.0, -main, -main) * 1_f32.to_radians();
    let turn = Similarity { rotation: Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z), ..Similarity::IDENTITY };
    let strap_from_item = search.strap_from_item * turn;
    let offset = item.stow.offset * Vec3::new(main, 1.0, 1.0) * figure.item_scale;

    let mut relief_from_strap = search.relief_from_strap(best.nudge);
    let in_relief = bulk.points.iter().map(|&point| (relief_from_strap * strap_from_item).point(point));
    let lift = in_relief.map(|point| relief.under(point)[Layer::Solid as usize] - point.z).fold(f32::MIN, f32::max);
    relief_from_strap.translation.z = if lift > f32::MIN { lift } else { 0.0 };
    let body_from_relief = Similarity { rotation: spot.body_from_relief, translation: offset.into(), scale: 1.0 };
    let body_from_strap = body_from_relief * relief_from_strap;
    let body_from_item = body_from_strap * strap_from_item;
    let points = bulk.points.iter().map(|&point| body_from_item.point(point)).collect();
    Laid { slot: spot.slot, body_from_item, body_from_strap, points, hindrance: best.hindrance }
}

#[derive(Clone, Copy)]
struct Trial {
    /// In leeways.
    nudge: Nudge,
    cost: f32,
    hindrance: f32,
}

struct Search<'a> {
    figure: &'a Figure<'a>,
    spot: &'a Spot,
    relief: &'a Relief,
    strap_from_item: Similarity,
    /// A few points of the side that faces the body, in the strap's frame.
    underside: Vec<Vec3A>,
    /// Of the arm that takes it, in the relief's frame.
    shoulder: Option<Vec3A>,
}

impl<'a> Search<'a> {
    fn new(figure: &'a Figure, spot: &'a Spot, item: &Item, bulk: &Bulk, relief: &'a Relief, upright: Quat) -> Self {
        let stood = Similarity { rotation: upright, translation: Vec3A::ZERO, scale: figure.item_scale };
        let strap_from_item = stood * Similarity::shift(-spot.strap_in_item);
        let points = bulk.points.iter().map(|&point| strap_from_item.point(point));
        let underside = underside(points, SEARCH_SPACING * figure.cell);
        let side = item.kind.habits().hand.map(|role| role.side(figure.main));
        let shoulder = side.map(|it| spot.body_from_relief.conjugate() * figure.body.landmarks.shoulders[it as usize]);
        Self { figure, spot, relief, strap_from_item, underside, shoulder }
    }

    fn best(&self) -> Trial {
        let mut nudges = vec![Nudge::default()];
        for (axis, starts) in STARTS.into_iter().enumerate() {
            nudges = nudges.iter().flat_map(|&nudge| starts.iter().map(move |&by| moved(nudge, axis, by))).collect();
        }
        let mut trials: Vec<_> = nudges.into_iter().map(|nudge| self.try_out(nudge)).collect();
        trials.sort_by(|one, other| one.cost.total_cmp(&other.cost));
        cheapest(trials.iter().take(REFINED).map(|&start| self.refine(start)), |it| it.cost).unwrap_or(trials[0])
    }

    fn refine(&self, mut best: Trial) -> Trial {
        for step in STEPS {
            for _ in 0..ROUNDS {
                let before = best.nudge;
                for axis in 0..before.len() {
                    let mut trials = [step, -step].into_iter().map(|by| self.try_out(moved(best.nudge, axis, by)));
                    best = trials.find(|trial| trial.cost < best.cost).unwrap_or(best);
                }
                if best.nudge == before {
                    break;
                }
            }
        }
        best
    }

    /// Before it is lifted clear.
    fn relief_from_strap(&self, nudge: Nudge) -> Similarity {
        let Spot { at, towards, .. } = *self.spot;
        let leeway = match self.spot.slot.is_belted() {
            true if self.spot.is_at_side => HIP_LEEWAY,
            true => BELT_LEEWAY,
            false => BACK_LEEWAY,
        };
        let [across, up, slant, lean, roll] = std::array::from_fn(|axis| nudge[axis] * leeway[axis]);
        let rotation = Quat::from_rotation_x(lean)
            * Quat::from_rotation_z(-towards * (self.spot.slant + slant))
            * Quat::from_rotation_y(towards * (self.spot.roll + roll));
        let at = at + glam::vec2(towards * across, up) * self.figure.height;
        Similarity { rotation, translation: at.extend(0.0).into(), scale: 1.0 }
    }

    fn try_out(&self, nudge: Nudge) -> Trial {
        let (height, relief_from_strap) = (self.figure.height, self.relief_from_strap(nudge).to_affine());
        let (mut needed, mut lowest, mut highest) = (Vec4::splat(-height), f32::INFINITY, f32::NEG_INFINITY);
        for &point in &self.underside {
            let point = relief_from_strap.transform_point3a(point);
            needed = needed.max(self.relief.under(point) - point.z);
            (lowest, highest) = (lowest.min(point.y), highest.max(point.y));
        }
        let lift = needed[Layer::Solid as usize];
        let hover = lift - needed[Layer::Bed as usize];
        let lifted = Affine3A::from_translation(Vec3::Z * lift) * relief_from_strap;
        let crowding = if (needed - lift).max_element() > 0.0 { self.crowding(lifted) } else { 0.0 };
        let faults = HOVER_COST * hover + crowding + self.overhang(lowest, highest) + self.stretch(lifted);
        let hindrance = faults / height;
        let strayed: f32 = nudge.iter().map(|by| by * by).sum();
        Trial { nudge, cost: lift / height + hindrance + NUDGE_COST * strayed, hindrance }
    }

    /// For being in the room that limbs and other gear move in.
    fn crowding(&self, relief_from_strap: Affine3A) -> f32 {
        let (mut deepest, mut sum, most) = (Vec4::ZERO, Vec4::ZERO, Vec4::splat(SURELY_HIT * self.figure.height));
        for &point in &self.underside {
            let point = relief_from_strap.transform_point3a(point);
            let depth = (self.relief.under(point) - point.z).max(Vec4::ZERO).min(most);
            (deepest, sum) = (deepest.max(depth), sum + depth);
        }
        deepest.dot(DEEPEST_COST) + sum.dot(MEAN_COST) / self.underside.len() as f32
    }

    /// For reaching towards the ground, or from the belt towards the armpit.
    fn overhang(&self, lowest: f32, highest: f32) -> f32 {
        let Figure { ground, seat, .. } = *self.figure;
        let below = TOO_LOW.map(|(share, cost)| cost * (ground + share * (seat.y - ground) - lowest).max(0.0));
        let above = TOO_HIGH.1 * (highest - self.figure.level(TOO_HIGH.0)).max(0.0);
        below.iter().sum::<f32>() + if self.spot.slot.is_belted() { above } else { 0.0 }
    }

    /// For a grip that is out of reach.
    fn stretch(&self, relief_from_strap: Affine3A) -> f32 {
        let grip = relief_from_strap.transform_point3a(self.strap_from_item.translation);
        let beyond = self.shoulder.map_or(0.0, |shoulder| grip.distance(shoulder) - self.figure.body.arm_length);
        REACH_COST * beyond.max(0.0)
    }
}

fn moved(mut nudge: Nudge, axis: usize, by: f32) -> Nudge {
    nudge[axis] += by;
    nudge
}

/// The point with the least Z in each square of a grid.
fn underside(points: impl Iterator<Item = Vec3A>, spacing: f32) -> Vec<Vec3A> {
    let mut lowest = std::collections::BTreeMap::new();
    for point in points {
        let square = (point.truncate() / spacing).round().as_ivec2().to_array();
        let kept: &mut Vec3A = lowest.entry(square).or_insert(point);
        *kept = if point.z < kept.z { point } else { *kept };
    }
    lowest.into_values().collect()
}
