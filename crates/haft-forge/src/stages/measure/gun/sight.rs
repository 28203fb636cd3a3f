//! Finds the line that an eye looks along: the axis of a scope, or else the lowest way clear over the gun.

use std::ops::Range;

use glam::Vec3;

use crate::geometry::mesh::Mesh;
use crate::geometry::numbers::{median, range, spread};
use crate::stages::measure::cloud::Cloud;

/// Metres across a scope's tube, either way. A carrying handle is slimmer, and a tank fatter.
const TUBE: Range<f32> = 0.022..0.075;
/// Its width as a share of its height.
const ROUND: Range<f32> = 0.7..1.4;
/// The share of its width to which a tube has narrowed at its foot.
const NECK: f32 = 0.6;
/// Metres along the gun, and metres down it, over which a width is taken. Less has too few points.
const SLICE: f32 = 0.015;
const ROW: f32 = 0.004;
/// Metres of such a tube that make a scope.
const SHORTEST_SCOPE: f32 = 0.05;
/// Metres above the muzzle, at least, so that a barrel is no scope.
const ABOVE_BORE: f32 = 0.03;
/// Metres. A lower opening is a crack between two parts.
const LEAST_APERTURE: f32 = 0.002;
/// Metres of the gun above an opening. With more it is a gap under a rail or a carrying handle.
const THICKEST_HOOD: f32 = 0.02;
/// Metres. A line through a taller opening keeps to this height above its floor, where the front sight's tip is.
const MOST_ABOVE_FLOOR: f32 = 0.015;

/// The point of the line that is above the grip. All is in the item frame.
pub fn sight(cloud: &Cloud, mesh: &Mesh, muzzle: Vec3) -> Vec3 {
    let height = scope(cloud, muzzle).unwrap_or_else(|| open_sights(mesh, muzzle));
    Vec3::new(muzzle.x, height, 0.0)
}

/// The height of its axis.
fn scope(cloud: &Cloud, muzzle: Vec3) -> Option<f32> {
    let mut points = Vec::from_iter(cloud.places());
    let slice_of = |at: &Vec3| (at.z / SLICE).floor() as i32;
    points.sort_by(|one, other| slice_of(one).cmp(&slice_of(other)).then(other.y.total_cmp(&one.y)));
    let axes = points.chunk_by(|one, other| slice_of(one) == slice_of(other)).filter_map(tube_on_top);
    let heights = Vec::from_iter(axes.filter(|&height| height > muzzle.y + ABOVE_BORE));
    (heights.len() as f32 * SLICE > SHORTEST_SCOPE).then(|| median(heights)).flatten()
}

/// The height of the middle of a tube, if a slice starts with one. Its points run from the top down.
fn tube_on_top(slice: &[Vec3]) -> Option<f32> {
    let top = slice.first()?.y;
    let width_at = |row: usize| {
        let depths = ROW * row as f32..ROW * (row + 1) as f32;
        spread(slice.iter().filter(|at| depths.contains(&(top - at.y))).map(|at| at.x))
    };
    let widths = Vec::from_iter((0..(TUBE.end / ROW) as usize).map(width_at));
    let widest_above = |row: usize| widths[..row].iter().copied().fold(0.0, f32::max);
    let neck = (1..widths.len()).find(|&row| widths[row] < NECK * widest_above(row))?;
    let (width, height) = (widest_above(neck), ROW * neck as f32);
    let is_over_gun = slice.last()?.y < top - 2.0 * height;
    (TUBE.contains(&width) && ROUND.contains(&(width / height)) && is_over_gun).then_some(top - width / 2.0)
}

/// Through a ring or a notch if there is one, and else along the top.
fn open_sights(mesh: &Mesh, muzzle: Vec3) -> f32 {
    let mut blocked =
        Vec::from_iter((0..mesh.triangles.len()).filter_map(|it| heights_cut(mesh.corners(it), muzzle.x)));
    blocked.sort_by(|one, other| one[0].total_cmp(&other[0]));
    let top = blocked.iter().map(|&[_, high]| high).fold(f32::MIN, f32::max);
    let mut floor = f32::MIN;
    for [low, high] in blocked {
        // The bore of a launcher is open from end to end.
        if floor > muzzle.y && low - floor > LEAST_APERTURE && top - low < THICKEST_HOOD {
            return floor.midpoint(low).min(floor + MOST_ABOVE_FLOOR);
        }
        floor = floor.max(high);
    }
    floor.max(muzzle.y)
}

/// The least and the greatest Y at which a triangle meets the plane at some X.
fn heights_cut(corners: [Vec3; 3], across: f32) -> Option<[f32; 2]> {
    let edges = [0, 1, 2].map(|corner| (corners[corner], corners[(corner + 1) % 3]));
    let cut = edges.into_iter().filter(|(start, end)| (start.x < across) != (end.x < across));
    let [low, high] = range(cut.map(|(start, end)| start.lerp(end, (across - start.x) / (end.x - start.x)).y));
    (low <= high).then_some([low, high])
}
