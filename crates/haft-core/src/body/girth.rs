//! An upright shape as a stack of convex outlines, like a tailor's measurements.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3A, Vec4};

const RINGS: usize = 24;
/// Each outline has four times this many sides.
const QUADS: usize = 4;

/// The X and the Z of each side's normal.
static NORMALS: LazyLock<[[Vec4; 2]; QUADS]> = LazyLock::new(|| {
    std::array::from_fn(|quad| {
        let normals = [0, 1, 2, 3].map(|side| Vec2::from_angle(TAU * (4 * quad + side) as f32 / (4 * QUADS) as f32));
        [normals.map(|normal| normal.x).into(), normals.map(|normal| normal.y).into()]
    })
});

/// How far each side of an outline is from the Y axis.
type Ring = [Vec4; QUADS];

fn along_normals(point: Vec3A) -> Ring {
    NORMALS.map(|[x, z]| x * point.x + z * point.z)
}

#[derive(Clone, Debug, Default)]
pub struct Girth {
    /// From the bottom up. Empty where there is nothing to measure.
    rings: Vec<Ring>,
    /// The least and the greatest Y.
    heights: [f32; 2],
}

impl Girth {
    pub fn round(points: &[Vec3A]) -> Self {
        let heights = points.iter().map(|point| point.y);
        let Some((bottom, top)) = heights.clone().reduce(f32::min).zip(heights.reduce(f32::max)) else {
            return Self::default();
        };
        let mut girth = Self { rings: Vec::new(), heights: [bottom, top] };
        let mut rings = [None::<Ring>; RINGS];
        for &point in points {
            let (ring, reach) = (&mut rings[girth.ring_at(point.y).round() as usize], along_normals(point));
            *ring = Some(ring.map_or(reach, |ring| std::array::from_fn(|quad| ring[quad].max(reach[quad]))));
        }
        // The lowest has a point, and a gap in a body takes the outline below it.
        let filled = rings.into_iter().scan(None, |below, ring| {
            *below = ring.or(*below);
            *below
        });
        girth.rings = filled.collect();
        girth
    }

    /// About how far a point is outside. Negative inside.
    #[inline]
    pub fn gap(&self, point: Vec3A) -> f32 {
        let place = self.ring_at(point.y);
        let Some([below, above]) = self.rings.get((place as usize).min(RINGS - 2)..).and_then(<[_]>::first_chunk)
        else {
            return f32::INFINITY;
        };
        let (share, reach) = (place - (place as usize).min(RINGS - 2) as f32, along_normals(point));
        let sides = (0..QUADS).map(|quad| reach[quad] - below[quad].lerp(above[quad], share));
        let beside = sides.fold(Vec4::NEG_INFINITY, Vec4::max).max_element();
        beside.max(self.heights[0] - point.y).max(point.y - self.heights[1])
    }

    #[inline]
    fn ring_at(&self, height: f32) -> f32 {
        let [bottom, top] = self.heights;
        ((height - bottom) / (top - bottom).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0) * (RINGS - 1) as f32
    }
}
