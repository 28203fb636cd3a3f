//! The room that an item takes up, as points on its convex shapes.

use glam::{BVec3A, Vec3, Vec3A};

use super::Figure;
use crate::Item;

/// A shape with more corners is taken to be its box, as finding its faces would be slow.
const MOST_CORNERS: usize = 32;
/// The most steps along a line, whatever size an item claims to be.
const MOST_STEPS: f32 = 256.0;
/// Metres that a corner may stand out of a face, as files round their numbers.
const FLAT_ENOUGH: f32 = 1e-5;

pub struct Bulk {
    /// In the item frame, in metres.
    pub points: Vec<Vec3A>,
    /// Metres between them, at most.
    spacing: f32,
}

impl Bulk {
    /// A quiver's includes its arrows, if its bow is among `worn`.
    pub fn of(item: &Item, worn: &[&Item], figure: &Figure) -> Self {
        let mut bulk = Self::bare(item, figure.cell / figure.item_scale);
        let bow = worn.iter().find(|bow| bow.quiver.as_deref() == Some(item));
        if let Some((bow, arrow)) = bow.and_then(|bow| Some((bow, bow.arrow.as_deref()?))) {
            let arrow = Self::bare(arrow, bulk.spacing);
            for quiver_from_arrow in bow.arrows_in_quiver() {
                bulk.points.extend(arrow.points.iter().map(|&point| quiver_from_arrow.transform_point3a(point)));
            }
        }
        bulk
    }

    fn bare(item: &Item, spacing: f32) -> Self {
        let mut bulk = Self { points: Vec::new(), spacing };
        for shape in &item.shapes {
            let corners: Vec<_> = shape.points.iter().copied().map(Vec3A::from).collect();
            if corners.len() <= MOST_CORNERS {
                bulk.add_hull(&corners);
            } else {
                let low = shape.points.iter().copied().fold(Vec3::INFINITY, Vec3::min);
                bulk.add_box([low, shape.points.iter().copied().fold(low, Vec3::max)]);
            }
        }
        if bulk.points.is_empty() {
            bulk.add_box(item.bounds);
        }
        bulk
    }

    fn add_box(&mut self, [low, high]: [Vec3; 2]) {
        let is_high = |corner: usize| BVec3A::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        let corners: [_; 8] = std::array::from_fn(|corner| Vec3A::select(is_high(corner), high.into(), low.into()));
        self.add_hull(&corners);
    }

    fn add_hull(&mut self, corners: &[Vec3A]) {
        let count = corners.len();
        let mut is_drawn = [[false; MOST_CORNERS]; MOST_CORNERS];
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        for [a, b, c] in pairs.flat_map(|[a, b]| (b + 1..count).map(move |c| [a, b, c])) {
            let triangle = [corners[a], corners[b], corners[c]];
            if !is_face(triangle, corners) {
                continue;
            }
            for [from, to] in [[a, b], [a, c], [b, c]] {
                if !std::mem::replace(&mut is_drawn[from][to], true) {
                    self.add_line(corners[from], corners[to]);
                }
            }
            self.fill(triangle);
        }
        self.points.extend(corners);
    }

    /// In rows along its longest side, so that a sliver needs none.
    fn fill(&mut self, mut triangle: [Vec3A; 3]) {
        let opposite = |corner: usize| triangle[(corner + 1) % 3].distance(triangle[(corner + 2) % 3]);
        let sides = Vec3::from([0, 1, 2].map(opposite));
        triangle.rotate_left(sides.max_position());
        let [apex, left, right] = triangle;
        let rows = self.steps((left - apex).cross(right - apex).length() / sides.max_element());
        for share in (1..rows).map(|row| row as f32 / rows as f32) {
            self.add_line(apex.lerp(left, share), apex.lerp(right, share));
        }
    }

    /// Without its ends.
    fn add_line(&mut self, from: Vec3A, to: Vec3A) {
        let steps = self.steps(from.distance(to));
        self.points.extend((1..steps).map(|step| from.lerp(to, step as f32 / steps as f32)));
    }

    fn steps(&self, length: f32) -> u32 {
        (length / self.spacing).ceil().clamp(0.0, MOST_STEPS) as u32
    }
}

/// Whether all the corners are on one side of a triangle.
fn is_face([a, b, c]: [Vec3A; 3], corners: &[Vec3A]) -> bool {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let is_any_beyond = |way: Vec3A| corners.iter().any(|&corner| (corner - a).dot(way) > FLAT_ENOUGH);
    !(is_any_beyond(normal) && is_any_beyond(-normal))
}
