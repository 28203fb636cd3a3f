//! Wraps a piece in a hull of few corners: it takes those that matter most, and pushes them out until nothing is left out.

use glam::{BVec3, Vec3};

use super::MOST_CORNERS;
use super::piece::Piece;
use crate::geometry::hull::{Hull, Stray};
use crate::geometry::numbers::best_by;

/// Metres by which the mesh may stand out of its shape. No eye or collider misses so little.
const SLACK: f32 = 0.0005;
/// Corners are rounded to this many steps in a metre, so that they are short to write.
const STEPS_PER_METRE: f32 = 10_000.0;
/// Corners are chosen from the points that lie furthest either way along this many lines.
const LINES: usize = 64;
/// Pushing usually ends within ten rounds. One that does not is given up for a box.
const MOST_ROUNDS: usize = 60;

pub fn corners(piece: &Piece) -> Vec<Vec3> {
    let candidates = outermost(piece);
    let hull = inner_hull(&candidates).and_then(|hull| pushed_out(hull, &candidates));
    let hull = hull.and_then(|hull| pushed_out(hull, &piece.mesh.positions));
    let corners = hull.map(|hull| hull.mesh.positions).filter(|corners| corners.len() <= MOST_CORNERS);
    corners.unwrap_or_else(|| box_corners(piece)).into_iter().map(rounded).collect()
}

fn rounded(point: Vec3) -> Vec3 {
    // Adding zero takes the sign off a negative one.
    (point * STEPS_PER_METRE).round() / STEPS_PER_METRE + 0.0
}

fn outermost(piece: &Piece) -> Vec<Vec3> {
    let golden_angle = std::f32::consts::PI * (3.0 - 5_f32.sqrt());
    let points = &piece.mesh.positions;
    let mut found = Vec::new();
    for line in 0..LINES {
        let height = (line as f32 + 0.5) / LINES as f32;
        let round = glam::Vec2::from_angle(golden_angle * line as f32) * (1.0 - height * height).sqrt();
        let direction = piece.spread(round.extend(height));
        for way in [direction, -direction] {
            let furthest = best_by(points.iter().copied(), |point| point.dot(way));
            found.extend(furthest.filter(|point| !found.contains(point)));
        }
    }
    found
}

/// Grows from one candidate, always by the one that is furthest outside.
fn inner_hull(candidates: &[Vec3]) -> Option<Hull> {
    let mut chosen = vec![*candidates.first()?];
    let mut hull = Hull::of(&chosen)?;
    let mut outside = candidates.to_vec();
    loop {
        let strays = strays(&hull, &outside);
        let Some(&(furthest, _)) = strays.first() else { return Some(hull) };
        outside = strays[1..].iter().map(|&(point, _)| point).collect();
        chosen.push(furthest);
        match Hull::of(&chosen) {
            Some(larger) if larger.mesh.positions.len() <= MOST_CORNERS => hull = larger,
            _ => return Some(hull),
        }
    }
}

/// The points that are outside, furthest first.
fn strays(hull: &Hull, points: &[Vec3]) -> Vec<(Vec3, Stray)> {
    let mut strays = Vec::from_iter(points.iter().filter_map(|&point| Some((point, hull.stray(point, SLACK)?))));
    strays.sort_by(|first, second| second.1.offset.length_squared().total_cmp(&first.1.offset.length_squared()));
    strays
}

fn pushed_out(mut hull: Hull, points: &[Vec3]) -> Option<Hull> {
    let mut watched = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let mut outside = strays(&hull, &watched);
        if outside.is_empty() {
            // Moving a corner can uncover a point that was inside.
            outside = strays(&hull, points);
        }
        if outside.is_empty() {
            return Some(hull);
        }
        let mut corners = hull.mesh.positions.clone();
        outside.iter().for_each(|(_, stray)| push(&mut corners, &hull, stray));
        hull = Hull::of(&corners)?;
        watched = outside.into_iter().map(|(point, _)| point).collect();
    }
    None
}

/// Moves the corners of a stray's face by the least that reaches it, allowing for how far they have moved already.
fn push(corners: &mut [Vec3], hull: &Hull, stray: &Stray) {
    let face = hull.mesh.triangles[stray.nearest.triangle as usize].map(|corner| corner as usize);
    let moved = stray.nearest.mix(face.map(|corner| corners[corner] - hull.mesh.positions[corner]));
    let outwards = stray.offset.normalize();
    let still_to_go = (stray.offset - moved).dot(outwards).max(0.0);
    let shares = stray.nearest.mix(Vec3::AXES);
    for (corner, share) in face.into_iter().zip(shares.to_array()) {
        corners[corner] += outwards * still_to_go * share / shares.length_squared();
    }
}

fn box_corners(piece: &Piece) -> Vec<Vec3> {
    let [low, high] = piece.own_bounds;
    let corner = |bits: u32| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low);
    (0..8).map(|bits| piece.item_from_own * corner(bits)).collect()
}
