//! What an item meets on one side of the body: the skin, the gear beneath, and the room that moving limbs need.

use glam::{Quat, Vec3A};

use super::relief::{Layer, Relief};
use super::{Figure, Laid, Spot};
use crate::Side;
use crate::body::Capsule;

/// In cells round a point. Skin only needs its holes closed, but two thin items must never slip through each other.
const SKIN_SPREAD: f32 = 0.5;
const GEAR_SPREAD: f32 = 1.0;
/// In cells: the gap over other gear, which covers what lies between its points.
const GEAR_GAP: f32 = 0.4;
/// In heights of the trunk: how far down the thighs the buttocks go.
const BUTTOCKS: f32 = -0.2;
/// How far a head goes back for each unit above the shoulders, as a runner or a swimmer looks ahead.
const HEAD_THROW: f32 = 0.4;
/// In cells: the room beside a head, for it to turn in.
const HEAD_SPREAD: f32 = 2.0;
/// Radians back from hanging, of the upper part and of the lower, from standing through a walk to a sprint.
const ARM_SWINGS: [[f32; 2]; 4] = [[0.1, -0.1], [0.5, 0.3], [0.8, -0.2], [1.15, -0.3]];
const LEG_SWINGS: [[f32; 2]; 1] = [[0.35, 0.9]];
/// How far a limb goes out to its side for each unit of its length.
const ARM_SPLAY: f32 = 0.2;
const LEG_SPLAY: f32 = 0.0;
/// Balls that stand in for a capsule.
const BALLS: usize = 7;
/// How far gear on the belt moves against gear on the back, for each unit that it is from the seat.
const WAIST_PLAY: f32 = 0.25;
/// One in so many of an item's points is enough to say where it may swing to.
const SWING_STRIDE: usize = 40;

pub fn relief(figure: &Figure, spot: &Spot, beneath: &[Laid]) -> Relief {
    let mut relief = Relief::new(spot.body_from_relief.conjugate(), figure.cell);
    add_skin(&mut relief, figure, spot);
    if !spot.is_at_side {
        add_head(&mut relief, figure);
        Side::BOTH.into_iter().for_each(|side| add_limbs(&mut relief, figure, side));
    }
    beneath.iter().for_each(|laid| add_gear(&mut relief, figure, spot, laid));
    relief
}

fn add_skin(relief: &mut Relief, figure: &Figure, spot: &Spot) {
    let flesh = &figure.body.flesh;
    let is_bed = |point: &Vec3A| spot.is_at_side || point.y > figure.level(BUTTOCKS);
    let bed = flesh.trunk.iter().copied().chain(figure.thighs().filter(is_bed));
    relief.add_points(bed, SKIN_SPREAD, &[Layer::Solid, Layer::Bed]);
    let shins = flesh.legs.iter().flat_map(|[_, shin]| shin);
    let rest = shins.chain(&flesh.head).copied().chain(figure.thighs().filter(|point| !is_bed(point)));
    relief.add_points(rest, SKIN_SPREAD, &[Layer::Solid]);
}

fn add_head(relief: &mut Relief, figure: &Figure) {
    let thrown_back = |&point: &Vec3A| point - Vec3A::Z * HEAD_THROW * (point.y - figure.torso.height).max(0.0);
    relief.add_points(figure.body.flesh.head.iter().map(thrown_back), HEAD_SPREAD, &[Layer::Limbs]);
}

fn add_limbs(relief: &mut Relief, figure: &Figure, side: Side) {
    let outwards = figure.body.towards(side);
    if let Some(arm) = figure.arms[side as usize] {
        arm.iter().for_each(|part| add_capsule(relief, part, Layer::Solid));
        let swings = ARM_SWINGS.iter().flat_map(|&angles| swung(arm, angles, outwards * ARM_SPLAY));
        swings.for_each(|part| add_capsule(relief, &part, Layer::Limbs));
    }
    if let Some(leg) = figure.legs[side as usize] {
        let swings = LEG_SWINGS.iter().flat_map(|&angles| swung(leg, angles, outwards * LEG_SPLAY));
        swings.for_each(|part| add_capsule(relief, &part, Layer::Limbs));
    }
}

/// A limb that hangs from its top, with each part turned back by an angle.
fn swung(limb: [Capsule; 2], angles: [f32; 2], splay: f32) -> [Capsule; 2] {
    let hanging = Vec3A::new(splay, -1.0, 0.0).normalize();
    let mut end = limb[0].ends[0];
    [0, 1].map(|part| {
        let (start, length) = (end, limb[part].ends[0].distance(limb[part].ends[1]));
        end = start + Quat::from_rotation_x(angles[part]) * hanging * length;
        Capsule { ends: [start, end], ..limb[part] }
    })
}

fn add_capsule(relief: &mut Relief, capsule: &Capsule, layer: Layer) {
    for ball in 0..BALLS {
        let (centre, radius) = capsule.ball_at(ball as f32 / (BALLS - 1) as f32);
        relief.add_ball(centre, radius, layer);
    }
}

fn add_gear(relief: &mut Relief, figure: &Figure, spot: &Spot, laid: &Laid) {
    let gap = spot.body_from_relief * Vec3A::Z * GEAR_GAP * figure.cell;
    let points = laid.points.iter().map(|&point| point + gap);
    if !laid.slot.is_belted() {
        return relief.add_points(points, GEAR_SPREAD, &[Layer::Solid, Layer::Bed]);
    }
    relief.add_points(points, GEAR_SPREAD, &[Layer::Solid]);
    for &point in laid.points.iter().step_by(SWING_STRIDE) {
        relief.add_ball(point, WAIST_PLAY * point.distance(figure.seat), Layer::Gear);
    }
}
