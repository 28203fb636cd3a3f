//! Finds the handle or the strap that a shield is held by.

use glam::{IVec2, Vec3, Vec3Swizzles};
use haft_core::{Grip, GripForm};
use rustc_hash::FxHashMap;

use super::board::{Board, FINGER_ROOM};
use crate::geometry::numbers::{best_by, mean, median};
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::handle::HAND_WIDTH;

/// Metres across the handle that a shield with none is taken to have.
const NOTIONAL_HANDLE: f32 = 0.03;
/// Metres from the centre at which a handle is looked for. Of two straps, a left hand takes the one towards -X.
const TOWARDS_THE_HAND: Vec3 = Vec3::new(-0.02, 0.0, 0.0);

/// On the handle nearest to the centre, or where one would be. One with room behind it comes before one with none.
pub fn grip(upright: &Cloud) -> Grip {
    let (board, centre) = (Board::of(upright), upright.centre());
    let grip_among = |points: Cloud| Some(grip_on(&nearest_handle(&points, centre + TOWARDS_THE_HAND)?));
    let on_solid_handle = || {
        let mut grip = grip_among(standing_proud(&board, centre))?;
        // No fingers can pass round it, so there is no surface for them to match.
        grip.form = GripForm::Notional;
        Some(grip)
    };
    grip_among(board.bridges()).or_else(on_solid_handle).unwrap_or_else(|| notional_grip(upright, centre))
}

/// What stands well out of the board round it, as a solid handle or a strap of one sheet does.
fn standing_proud(board: &Board, centre: Vec3) -> Cloud {
    /// Squares from the centre within which it is looked for, so that a rim is not taken for it.
    const MIDDLE: f32 = 14.0;

    let is_in_middle = |place: IVec2| (place.as_vec2() - centre.xy() / board.cell).length() < MIDDLE;
    let proud = board.columns.iter().filter(|(place, _)| is_in_middle(**place)).flat_map(|(&place, column)| {
        let depth = median(board.around(place).map(|column| column.back().at.z)).unwrap_or(0.0);
        column.points().iter().copied().filter(move |point| point.at.z < depth - FINGER_ROOM)
    });
    Cloud(proud.collect())
}

fn nearest_handle(loose: &Cloud, centre: Vec3) -> Option<Cloud> {
    /// Points in a square of a hand's width. Fewer are strays, and no handle.
    const FEWEST_POINTS: usize = 20;
    /// Hand widths from a handle's middle within which points are part of it. More may take in the next strap.
    const RADIUS: f32 = 0.8;
    /// Steps from its nearest point to its middle, each to the centre of what is round the last.
    const STEPS: usize = 6;

    let square = |at: Vec3| (at.xy() / HAND_WIDTH).round().as_ivec2();
    let mut counts = FxHashMap::<_, usize>::default();
    loose.places().for_each(|at| *counts.entry(square(at)).or_default() += 1);
    let candidates = loose.places().filter(|&at| counts[&square(at)] >= FEWEST_POINTS);
    let nearest = best_by(candidates, |at| -at.xy().distance(centre.xy()))?;

    let around = |middle: Vec3| loose.only(|point| point.at.distance(middle) < RADIUS * HAND_WIDTH);
    let middle = (0..STEPS).fold(nearest, |middle, _| around(middle).centre());
    Some(around(middle))
}

fn grip_on(handle: &Cloud) -> Grip {
    /// Metres. A grip is given at least this length, even on a stud.
    const SHORTEST: f32 = 0.01;
    /// Which way along a handle is up. It leans, so that a level handle has an answer too.
    const UPWARDS: Vec3 = Vec3::new(0.5, 1.0, 0.0);
    /// Metres either side of its middle over which its depth is taken, clear of the ends that bend to the board.
    const ARCH: f32 = 0.02;

    let along = handle.principal_axes()[0].with_z(0.0).normalize_or(Vec3::Y);
    let middle = handle.centre();
    let arch = handle.places().filter(|at| (at - middle).dot(along).abs() < ARCH);
    let mut grip = Grip::new(NOTIONAL_HANDLE, NOTIONAL_HANDLE, handle.extent(along).max(SHORTEST));
    grip.axis = along * along.dot(UPWARDS).signum();
    grip.point = middle.with_z(mean(arch.map(|at| at.z)));
    grip
}

/// Behind the centre of the board, with room for the fingers.
fn notional_grip(upright: &Cloud, centre: Vec3) -> Grip {
    let under_hand = upright.places().filter(|at| at.xy().distance(centre.xy()) < HAND_WIDTH / 2.0);
    let back = under_hand.map(|at| at.z).fold(centre.z, f32::min);
    let mut grip = Grip::new(NOTIONAL_HANDLE, NOTIONAL_HANDLE, HAND_WIDTH);
    grip.point = centre.with_z(back - FINGER_ROOM - NOTIONAL_HANDLE / 2.0);
    grip.form = GripForm::Notional;
    grip
}
