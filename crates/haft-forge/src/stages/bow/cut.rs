//! Cuts the carved string out of a bow, whether it is a piece of its own or fused to the limbs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::geometry::mesh::{Mesh, Spot};
use crate::geometry::numbers::{median, range};
use crate::geometry::paint::Paint;
use crate::geometry::source::{Origin, Source};
use crate::geometry::topology::Twins;
use crate::stages::measure::bow::{Cord, THICKEST_CORD};

/// The share at each end of the string's free run in which a limb may be near enough to be taken for it.
const CAUTIOUS_SHARE: f32 = 0.2;
const PAINT_SAMPLES: usize = 2000;

/// What was cut out.
pub struct Carved {
    /// From end to end of what was removed.
    pub line: Cord,
    /// Metres, away from any serving.
    pub radius: f32,
    /// Distances from its line and heights, and how it looked there.
    pub paints: Vec<(Vec2, Paint)>,
}

/// `None` if no triangles lie along the cord after all.
pub fn cut_out(source: &mut Source, cord: Cord) -> Option<Carved> {
    let (shape, twins) = (&source.shape, Twins::of(&source.shape));
    let girth = THICKEST_CORD * shape.extent() * 0.6;
    let is_on_cord = |triangle: usize| shape.corners(triangle).iter().all(|&corner| cord.distance(corner) < girth);
    let [low, high] = [CAUTIOUS_SHARE, 1.0 - CAUTIOUS_SHARE].map(|share| cord.ends[0].lerp(cord.ends[1], share).y);
    let is_in_middle = |triangle: usize| {
        let [bottom, top] = range(shape.corners(triangle).map(|corner| corner.y));
        bottom < high && top > low && is_on_cord(triangle)
    };
    let mut is_cut: Vec<_> = (0..shape.triangles.len()).map(is_in_middle).collect();
    for way in [1.0, -1.0] {
        let height = |triangle| way * (shape.centroid(triangle).y - low.midpoint(high));
        follow_to_limb(&twins, &is_cut, height, is_on_cord).into_iter().for_each(|triangle| is_cut[triangle] = true);
    }

    let cut: Vec<_> = (0..is_cut.len()).filter(|&triangle| is_cut[triangle]).collect();
    let string = Mesh::compacted(&shape.positions, cut.iter().map(|&triangle| shape.triangles[triangle]).collect()).0;
    let spots = string.scatter(PAINT_SAMPLES);
    let paint = |&spot: &Spot| {
        let in_source = Spot { triangle: cut[spot.triangle as usize] as u32, ..spot };
        (Vec2::new(cord.distance(string.point(spot)), string.point(spot).y), source.paint(in_source))
    };
    let carved = Carved {
        radius: median(spots.iter().map(|&spot| cord.distance(string.point(spot))))?,
        line: Cord { ends: string.bounds().map(|corner| cord.at(corner.y)) },
        paints: spots.iter().map(paint).collect(),
    };
    close_holes(source, &twins, &is_cut);
    is_cut.resize(source.origins.len(), false);
    source.retain(&Vec::from_iter(is_cut.iter().map(|is_cut| !is_cut)));
    Some(carved)
}

/// Follows the surface out from the cut, as water would rise in it. It spills off the cord where the string joins a
/// limb, and what was wet before the water rose to there is string. A tip that only curls near is never reached.
fn follow_to_limb(
    twins: &Twins,
    is_cut: &[bool],
    height: impl Fn(usize) -> f32,
    is_on_cord: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let mut is_reached = is_cut.to_vec();
    let mut shore = BinaryHeap::new();
    let mut wet = |triangle: usize, shore: &mut BinaryHeap<_>| {
        for (_, next) in twins.neighbours(triangle) {
            if height(next) > 0.0 && !std::mem::replace(&mut is_reached[next], true) {
                shore.push(Reverse((height(next).to_bits(), next)));
            }
        }
    };
    (0..is_cut.len()).filter(|&triangle| is_cut[triangle]).for_each(|triangle| wet(triangle, &mut shore));
    let (mut string, mut level, mut below_level) = (Vec::new(), 0, 0);
    while let Some(Reverse((height, triangle))) = shore.pop() {
        if height > level {
            (level, below_level) = (height, string.len());
        }
        if !is_on_cord(triangle) {
            string.truncate(below_level);
            break;
        }
        string.push(triangle);
        wet(triangle, &mut shore);
    }
    string
}

/// Adds a fan over each rim that the cut will leave, in the colour of the rim.
fn close_holes(source: &mut Source, twins: &Twins, is_cut: &[bool]) {
    let rim =
        (0..3 * is_cut.len()).filter(|&edge| is_cut[edge / 3] && twins.get(edge).is_some_and(|twin| !is_cut[twin / 3]));
    let rim: Vec<_> = rim.collect();
    let mut leaving: FxHashMap<_, _> = rim.iter().map(|&edge| (source.shape.ends(edge)[0], edge)).collect();
    for first in rim {
        let mut at = source.shape.ends(first)[0];
        let ring: Vec<_> =
            std::iter::from_fn(|| leaving.remove(&at).inspect(|&edge| at = source.shape.ends(edge)[1])).collect();
        if ring.len() < 3 {
            continue;
        }
        let shape = &mut source.shape;
        let centre =
            ring.iter().map(|&edge| shape.positions[shape.ends(edge)[0] as usize]).sum::<Vec3>() / ring.len() as f32;
        shape.positions.push(centre);
        for edge in ring {
            let [start, end] = shape.ends(edge);
            shape.triangles.push([start, end, shape.positions.len() as u32 - 1]);
            let Origin { part, vertices } = source.origins[edge / 3];
            source.origins.push(Origin { part, vertices: [edge, edge + 1, edge].map(|corner| vertices[corner % 3]) });
        }
    }
}
