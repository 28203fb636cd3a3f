//! Finds a shield's top: the fuller end of the line that its outline is mirrored in.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::geometry::numbers::{best_by, mean};
use crate::stages::measure::axes::{Axes, HALF_SQUARE, sweep};
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::signs::LEAST_SIZE;

/// Directions round the board in which the outline is measured, a degree apart.
const DIRECTIONS: usize = 360;
/// One point in this many is used for that, for speed.
const THINNING: usize = 3;
/// What a line loses for its outline not being mirrored in it, against being longer by as much.
const LOPSIDEDNESS_WEIGHT: f32 = 6.0;
/// A share of the length. An outline whose opposite sides differ by less than this has ends that are alike.
const EVEN: f32 = 0.03;
/// A share of the length. Where the file's own up scores within this of the best line, as on a round shield, it is taken.
const AS_GOOD: f32 = 0.1;
/// The share of the length by which the point must be further from the centre than the top, for a clear sign.
const CLEAR_POINT: f32 = 0.2;
/// The cosine, of about three degrees, within which that line is the longest axis, which is known more exactly.
const SAME_LINE: f32 = 0.9986;

/// The top, and the evidence for it against the other end, unless the two are alike. `cloud` is centred.
///
/// `rough` has the longest axis for its tip, and the face for its side.
pub fn find(cloud: &Cloud, rough: Axes) -> (Vec3, Option<f32>) {
    let on_board = [Vec3::Y, Vec3::Z].map(|up| up.reject_from_normalized(rough.side));
    let as_filed = on_board.into_iter().find(|up| up.length() > HALF_SQUARE).map_or(rough.tip, Vec3::normalize);
    let ways = Vec::from_iter(sweep(as_filed, rough.side.cross(as_filed), TAU, DIRECTIONS));
    let (sparse, size) = (cloud.thinned(THINNING), cloud.extent(rough.tip).max(LEAST_SIZE));
    let reaches = Vec::from_iter(ways.iter().map(|&way| sparse.range(way)[1] / size));

    let reach = |way: usize| reaches[way % DIRECTIONS];
    let opposite = |way: usize| way + DIRECTIONS / 2;
    let score = |&way: &usize| {
        let lopsidedness =
            mean((0..DIRECTIONS / 2).map(|turn| (reach(way + turn) - reach(way + DIRECTIONS - turn)).abs()));
        reach(way) + reach(opposite(way)) - LOPSIDEDNESS_WEIGHT * lopsidedness
    };
    let best = best_by(0..DIRECTIONS / 2, score).unwrap_or(0);
    let point = reach(opposite(best)) - reach(best);
    let line = [rough.tip, -rough.tip].into_iter().find(|it| it.dot(ways[best]) > SAME_LINE).unwrap_or(ways[best]);
    if point.abs() > EVEN {
        (line * point.signum(), Some(point.abs() / CLEAR_POINT))
    } else if score(&0) > score(&best) - AS_GOOD {
        (as_filed, None)
    } else {
        (Axes::new(line, rough.side).with_tip_as_filed().tip, None)
    }
}
