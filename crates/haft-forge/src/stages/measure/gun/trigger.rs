//! Finds a gun's trigger, from the opening that the finger goes in.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use haft_core::Grip;

use super::outline::Outline;
use crate::geometry::numbers::best_by;
use crate::stages::measure::cloud::Cloud;

/// Metres between the points that are tried: close enough for several to fall in any opening that a finger fits.
const SPACING: f32 = 0.0025;
/// Spacings forward from the grip's centre over which they are tried: a finger's reach.
const AHEAD: Range<i32> = 0..40;
/// The same, upwards.
const ABOVE: Range<i32> = -8..36;
/// Metres from the middle of a trigger guard's opening to its rim, at most.
const FINGER_HOLE: f32 = 0.02;
/// Metres to the rim, at least. Less is a crack, or a cell that no point landed in.
const LEAST_ROOM: f32 = 0.004;
/// Metres of room behind a point that count in its favour. With more, it would be drawn to the front of the guard.
const MOST_ROOM_BEHIND: f32 = 0.012;
/// Metres from a finger to the front of its guard, at most.
const LONGEST_GUARD: f32 = 0.06;

/// The back of the roomiest opening ahead of the grip that has metal above it, below it and behind it.
pub fn trigger(cloud: &Cloud, grip: &Grip) -> Option<Vec3> {
    let outline = Outline::of(cloud);
    let steps = AHEAD.flat_map(|ahead| ABOVE.map(move |up| Vec2::new(ahead as f32, up as f32)));
    let openings = steps.filter_map(|step| Opening::at(&outline, grip.point.zy() + SPACING * step));
    // The gap behind the trigger is smaller than the one in front of it.
    let best = best_by(openings, |opening| opening.headroom + opening.behind.min(MOST_ROOM_BEHIND))?;
    Some(Vec3::new(0.0, best.point.y, best.point.x - best.behind))
}

/// The middle of every cell of the outline at which a finger would be inside a trigger guard.
pub fn guarded_places(outline: &Outline) -> Vec<Vec2> {
    let is_closed_ahead = |&point: &Vec2| {
        let mut steps = 1..=(LONGEST_GUARD / outline.cell) as usize;
        steps.any(|step| outline.is_solid(point + Vec2::X * outline.cell * step as f32))
    };
    let is_roomy = |&point: &Vec2| {
        let is_air = |way: Vec2| !outline.is_solid(point + way * outline.cell);
        // A lone empty cell is only one that no point landed in.
        is_air(Vec2::X) && (is_air(Vec2::Y) || is_air(-Vec2::Y)) && Opening::at(outline, point).is_some()
    };
    outline.centres().filter(is_roomy).filter(is_closed_ahead).collect()
}

/// A point of the outline at which a finger might be.
struct Opening {
    point: Vec2,
    /// Metres to the nearer of the metal above and the metal below.
    headroom: f32,
    /// Metres to the metal behind.
    behind: f32,
}

impl Opening {
    fn at(outline: &Outline, point: Vec2) -> Option<Self> {
        let to_metal = |way: Vec2| {
            let steps = 0..=(FINGER_HOLE / outline.cell) as usize + 1;
            steps.map(|step| outline.cell * step as f32).find(|&far| outline.is_solid(point + way * far))
        };
        let headroom = to_metal(Vec2::Y)?.min(to_metal(-Vec2::Y)?);
        let behind = to_metal(-Vec2::X)?;
        (headroom > LEAST_ROOM && behind > LEAST_ROOM).then_some(Self { point, headroom, behind })
    }
}
