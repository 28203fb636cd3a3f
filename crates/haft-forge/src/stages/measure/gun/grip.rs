//! Fits a hand to a gun's grip, by trying a hand's breadth of bar at each rake near where the network puts it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use haft_core::Grip;

use super::outline::Outline;
use super::view::View;
use crate::geometry::numbers::{bell, best_by, mean, median, spread};
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::placing::Found;
use crate::stages::measure::signs::Ramp;

/// Degrees that a grip leans forward at the top. A pistol's is about 18, and a stock's wrist lies almost level.
const RAKES: [f32; 9] = [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 68.0, 76.0];
/// Metres along a grip's axis at which it is measured across: about the three fingers below the trigger guard.
const STATIONS: [f32; 5] = [-0.022, -0.011, 0.0, 0.011, 0.022];
/// Metres from front strap to back strap, for a real hand.
const USUAL_DEPTH: f32 = 0.045;
/// Metres from a grip's axis beyond which no strap is looked for, as it would be far too deep to hold.
const FURTHEST_STRAP: f32 = 3.0 * USUAL_DEPTH;
/// The logarithm of the factor, about 1.8, by which a depth differs from the usual when it scores about a third.
const DEPTH_LATITUDE: f32 = 0.6;
/// The share of the depth by which one strap is further from the axis than the other when it scores about a third.
const CENTRE_LATITUDE: f32 = 0.5;
/// A grip ends where the gun is this many times as deep, which is its frame or its stock.
const END_OF_GRIP: f32 = 1.5;

/// The sine of the rake. A grip leans forward, where a lever leans the other way.
const RAKED: Ramp = Ramp { none: 0.05, full: 0.3 };
/// Degrees of rake. Where a wrist curves down, the hand takes the steeper part.
const LEVEL: Ramp = Ramp { none: 45.0, full: 70.0 };
/// The share of its score that a grip loses for having no rake, or for lying level.
const RAKE_SAY: f32 = 0.4;
/// The most by which its depth varies along it, as a share of that depth. The corner of a butt is a wedge.
const PARALLEL: Ramp = Ramp { none: 1.5, full: 0.6 };
/// Metres from the network's place at which a bar scores about a third.
const PLACE_LATITUDE: f32 = 0.018;
/// Added to a bar's quality, so that where nothing is of a hand's size the network's place still decides.
const MISFIT_CREDIT: f32 = 0.1;
/// Another place with more than this chance puts the grip in doubt.
const WORTH_A_LOOK: f32 = 0.15;

pub fn grip(upright: &Cloud) -> Option<Found> {
    let (outline, [first, second]) = (Outline::of(upright), View::of(upright).grips());
    let near = outline.centres().filter(|centre| centre.distance(first.point) < 2.0 * PLACE_LATITUDE + outline.cell);
    let score = |bar: &Bar| (bar.quality + MISFIT_CREDIT) * bell(bar.centre.distance(first.point), PLACE_LATITUDE);
    let best = best_by(near.filter_map(|centre| Bar::best_at(&outline, centre)), score)?;
    let rival = (second.chance > WORTH_A_LOOK).then(|| outline.middle(second.point));
    Some(Found { grip: best.grip(&outline), rival })
}

/// At a given `point`, or else at the likeliest height so far `along` the gun.
pub fn grip_at(upright: &Cloud, along: f32, point: Option<Vec3>) -> Option<Grip> {
    let outline = Outline::of(upright);
    let wanted = point.map_or_else(|| View::of(upright).grip_level_with(along), Vec3::zy);
    let in_column = outline.centres().filter(|it| (it.x - along).abs() < outline.cell && outline.is_solid(*it));
    let nearest = best_by(in_column, |centre| -centre.distance(wanted))?;
    Some(Bar::best_at(&outline, nearest)?.grip(&outline))
}

/// Metres from a point to the back strap and to the front strap, square to a grip's axis.
fn straps(outline: &Outline, point: Vec2, axis: Vec2) -> [f32; 2] {
    [axis.perp(), -axis.perp()].map(|way| outline.run(point, way, FURTHEST_STRAP))
}

/// A grip tried at one place and rake.
struct Bar {
    centre: Vec2,
    axis: Vec2,
    depth: f32,
    /// From 0 to 1: how much it is like a bar that a hand could close on.
    quality: f32,
}

impl Bar {
    fn best_at(outline: &Outline, centre: Vec2) -> Option<Self> {
        best_by(RAKES.into_iter().filter_map(|rake| Self::at(outline, centre, rake)), |bar| bar.quality)
    }

    fn at(outline: &Outline, centre: Vec2, rake: f32) -> Option<Self> {
        if !outline.is_solid(centre) {
            return None;
        }
        let axis = Vec2::new(rake.to_radians().sin(), rake.to_radians().cos());
        let crossings = STATIONS.map(|station| {
            let point = centre + axis * station;
            let is_solid = outline.is_solid(point) || outline.is_solid(point + axis * outline.cell);
            is_solid.then(|| straps(outline, point, axis))
        });
        let depth = median(crossings.iter().flatten().map(|[back, front]| back + front))?;
        let likeness = |[back, front]: [f32; 2]| {
            let hand_sized = bell(((back + front) / USUAL_DEPTH).ln(), DEPTH_LATITUDE);
            let centred = bell(back - front, CENTRE_LATITUDE * depth);
            hand_sized * centred
        };
        let taper = spread(crossings.map(|crossing| crossing.map_or(0.0, |[back, front]| back + front))) / depth;
        let raked = 1.0 - RAKE_SAY * (1.0 - RAKED.at(axis.x));
        let raked = raked * (1.0 - RAKE_SAY * LEVEL.at(rake));
        let quality = mean(crossings.map(|crossing| crossing.map_or(0.0, likeness))) * PARALLEL.at(taper) * raked;
        Some(Self { centre, axis, depth, quality })
    }

    /// Metres that it goes on from its centre: up if `way` is 1, and down if it is -1.
    fn length_towards(&self, outline: &Outline, way: f32) -> f32 {
        let is_grip = |&step: &usize| {
            let point = self.centre + self.axis * way * outline.cell * step as f32;
            let [back, front] = straps(outline, point, self.axis);
            outline.is_solid(point) && back + front < END_OF_GRIP * self.depth
        };
        (1..outline.columns).take_while(is_grip).count() as f32 * outline.cell
    }

    fn grip(&self, outline: &Outline) -> Grip {
        let length = self.length_towards(outline, 1.0) + self.length_towards(outline, -1.0) + outline.cell;
        let mut grip = Grip::new(outline.thickness(self.centre), self.depth, length);
        grip.point = outline.middle(self.centre);
        grip.axis = Vec3::new(0.0, self.axis.y, self.axis.x);
        grip
    }
}
