//! Finds the arc along which a blade leaves by the least room, and the room that it then passes through.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use haft_core::Sheath;

use crate::geometry::mesh::bounds;
use crate::geometry::numbers::best_by;

/// Stretches along a scabbard, and directions round each.
pub const STATIONS: usize = 40;
pub const SIDES: usize = 24;
/// Places on the way out at which the blade is looked at: two to a station.
const STEPS: usize = 2 * STATIONS;
/// Points of the blade with which arcs are tried.
const TRIAL_POINTS: usize = 500;
/// Radians: the most that a blade turns on its way out, and the most that it leans at the mouth.
const MOST_TURN: f32 = 1.2;
const MOST_LEAN: f32 = 0.4;
/// Halvings of the search's stride.
const ROUNDS: i32 = 5;
/// An arc must need no more than this share of the room that a straight line does, or a plain sword would wobble.
const WORTH_CURVING: f32 = 0.95;
/// Metres beyond the mouth at which the tip is clear.
const CLEAR: f32 = 0.01;

/// For each of the [`SIDES`], how far out anything reaches that way.
pub type Reaches = [f32; SIDES];

/// In X and Z.
pub fn direction(side: usize) -> Vec2 {
    Vec2::from_angle(TAU * side as f32 / SIDES as f32)
}

/// `span` has the heights of the mouth and of the tip.
pub fn fit(points: &[Vec3], span @ [mouth, tip]: [f32; 2], may_curve: bool) -> Sheath {
    let [low, high] = bounds(points.iter().copied().filter(|point| point.y < mouth + (tip - mouth) / STATIONS as f32));
    let middle = Some(low.midpoint(high)).filter(|it| it.is_finite()).unwrap_or_default().with_y(mouth);
    let length = points.iter().map(|point| point.distance(middle)).fold(0.0, f32::max);
    let arc = |[lean, turn]: [f32; 2]| {
        let along_arc = if turn == 0.0 { length } else { length * turn / 2.0 / (turn / 2.0).sin() };
        let depth = if may_curve { along_arc } else { tip - mouth };
        Sheath::new(middle, Quat::from_rotation_x(lean) * Vec3::Y, Vec3::X * turn / along_arc, depth + CLEAR)
    };
    let few = Vec::from_iter(points.iter().copied().step_by(points.len().div_ceil(TRIAL_POINTS)));
    let room = |angles: [f32; 2]| {
        let widths = room_for(&few, &arc(angles), span).into_iter().map(|it| it[SIDES / 4] + it[3 * SIDES / 4]);
        widths.filter(|width| width.is_finite()).sum::<f32>()
    };
    let mut best = [0.0; 2];
    for round in (1..=ROUNDS).filter(|_| may_curve) {
        let steps = || (-2..=2).map(|step| step as f32 * 0.5_f32.powi(round));
        let near =
            steps().flat_map(|lean| steps().map(move |turn| [best[0] + lean * MOST_LEAN, best[1] + turn * MOST_TURN]));
        best = best_by(near, |&angles| -room(angles)).unwrap_or(best);
    }
    arc(if room(best) < WORTH_CURVING * room([0.0; 2]) { best } else { [0.0; 2] })
}

/// For each of the [`STATIONS`], all that passes through it on the way out.
pub fn room_for(points: &[Vec3], sheath: &Sheath, [mouth, tip]: [f32; 2]) -> Vec<Reaches> {
    let directions: [_; SIDES] = std::array::from_fn(direction);
    let mut room = vec![[f32::NEG_INFINITY; SIDES]; STATIONS];
    for step in 0..STEPS {
        let scabbard_from_item = sheath.scabbard_from_item(step as f32 / STEPS as f32);
        for point in points.iter().map(|&it| scabbard_from_item.transform_point3(it)).filter(|it| it.y >= mouth) {
            let station = (((point.y - mouth) / (tip - mouth) * STATIONS as f32) as usize).min(STATIONS - 1);
            room[station].iter_mut().zip(directions).for_each(|(reach, way)| *reach = reach.max(way.dot(point.xz())));
        }
    }
    room
}
