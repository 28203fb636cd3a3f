//! The thing being held, as a distance from any point.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec4};

use crate::hand::quad::{Quad, roots, wholes};
use crate::{Grip, GripForm, GripSurface};

/// Metres. An oval grip's surface is tabulated as far along as a hand can be.
const OVAL_LENGTH: f32 = 0.5;
const OVAL_SPOKES: usize = 32;

/// In the grip's frame and the model's units, mirrored in X for a left hand.
pub enum Handle {
    Rings(Rings),
    /// A book: half its thickness, and the Z of its spine.
    Slab(f32, f32),
}

pub struct Rings {
    /// The radius, how much of a radial gap is true distance there, and how each changes by the next spoke.
    cells: Vec<Vec4>,
    spokes: usize,
    rings: usize,
    per_length: f32,
}

impl Handle {
    pub fn new(grip: &Grip, scale: f32, is_mirrored: bool) -> Self {
        let half = Vec2::new(grip.thickness, grip.depth).max(Vec2::splat(1e-4)).min(Vec2::splat(1.0)) * scale / 2.0;
        if grip.form == GripForm::Spine {
            return Self::Slab(half.x, -half.y);
        }
        let is_sound = |it: &&GripSurface| {
            it.spacing > 0.0
                && (2..=1024).contains(&it.rings.len())
                && it.rings.iter().all(|ring| ring.len() == it.rings[0].len() && (3..=1024).contains(&ring.len()))
        };
        Self::Rings(match grip.surface.as_ref().filter(is_sound) {
            Some(surface) => {
                let spokes = surface.rings[0].len();
                let spoke = |it: usize| if is_mirrored { (spokes - it) % spokes } else { it };
                let radius = |ring: usize, it| f32::from(surface.rings[ring][spoke(it)]) * GripSurface::UNIT * scale;
                Rings::new(surface.rings.len(), spokes, surface.spacing * scale, radius)
            }
            None => Rings::new(2, OVAL_SPOKES, OVAL_LENGTH * scale, |_, spoke| {
                let way = Vec2::from_angle(TAU * spoke as f32 / OVAL_SPOKES as f32);
                (Vec2::new(way.y, way.x) / half).length().recip()
            }),
        })
    }

    /// Negative inside. They are exact near the surface, and only roughly right further off.
    #[inline(always)]
    pub fn distances(&self, points: Quad) -> Vec4 {
        match *self {
            Self::Rings(ref rings) => rings.distances(points),
            Self::Slab(half, spine) => {
                let rounding = 0.2 * half;
                let (beside, behind) = (points.x.abs() - half + rounding, spine + rounding - points.z);
                let outside = Quad { x: beside.max(Vec4::ZERO), y: Vec4::ZERO, z: behind.max(Vec4::ZERO) };
                outside.lengths() + beside.max(behind).min(Vec4::ZERO) - rounding
            }
        }
    }
}

impl Rings {
    fn new(rings: usize, spokes: usize, spacing: f32, radius: impl Fn(usize, usize) -> f32) -> Self {
        let cell = |index: usize| {
            let (ring, spoke) = (index / spokes, index % spokes);
            let here = radius(ring, spoke);
            let along = [ring.saturating_sub(1), (ring + 1).min(rings - 1)].map(|it| radius(it, spoke) - here);
            let round = [spoke + spokes - 1, spoke + 1].map(|it| radius(ring, it % spokes) - here);
            // The gentler side, so that the foot of a guard is still the handle.
            let gentler =
                |[before, after]: [f32; 2]| if before * after < 0.0 { before.abs().min(after.abs()) } else { 0.0 };
            let slope = Vec2::new(gentler(along) / spacing, gentler(round) * spokes as f32 / (TAU * here.max(1e-9)));
            Vec2::new(here, (1.0 + slope.length_squared()).sqrt().recip())
        };
        let own: Vec<_> = (0..rings * spokes).map(cell).collect();
        let with_change =
            |index: usize| Vec4::from((own[index], own[index - index % spokes + (index + 1) % spokes] - own[index]));
        Self { cells: (0..own.len()).map(with_change).collect(), spokes, rings, per_length: spacing.recip() }
    }

    #[inline(always)]
    fn distances(&self, points: Quad) -> Vec4 {
        let (last, spokes) = ((self.rings - 1) as f32, self.spokes as f32);
        let ring = (points.y * self.per_length + last / 2.0).max(Vec4::ZERO).min(Vec4::splat(last - 0.01));
        let spoke = (turns(points.x, points.z) * spokes).max(Vec4::ZERO).min(Vec4::splat(spokes - 0.01));
        let (row, column) = (wholes(ring).0, wholes(spoke).0);
        let cells = wholes(row * spokes + column + 0.5).1;
        let (across, up) = (spoke - column, ring - row);
        let [radius, factor] = self.round_ring(cells, 0, across);
        let [radius_above, factor_above] = self.round_ring(cells, self.spokes, across);
        let (radius, factor) = (radius + (radius_above - radius) * up, factor + (factor_above - factor) * up);
        (roots(points.x * points.x + points.z * points.z) - radius) * factor
    }

    /// The radii and the factors between each of four cells, `step` further on, and the next cell of the same ring.
    #[inline(always)]
    fn round_ring(&self, [a, b, c, d]: [usize; 4], step: usize, across: Vec4) -> [Vec4; 2] {
        let cells = &self.cells[step..];
        let pairs = Mat4::from_cols(cells[a], cells[b], cells[c], cells[d]).transpose();
        [pairs.x_axis + pairs.z_axis * across, pairs.y_axis + pairs.w_axis * across]
    }
}

/// Shares of a full turn from +Z towards +X, to a quarter of a degree, and many times faster than `atan2`.
#[inline]
fn turns(x: Vec4, z: Vec4) -> Vec4 {
    let ratio = x.abs().min(z.abs()) / x.abs().max(z.abs()).max(Vec4::splat(f32::MIN_POSITIVE));
    let in_octant = ratio * (0.125 + 0.0434 * (1.0 - ratio));
    let in_quadrant = Vec4::select(x.abs().cmpgt(z.abs()), 0.25 - in_octant, in_octant);
    let in_half = Vec4::select(z.cmplt(Vec4::ZERO), 0.5 - in_quadrant, in_quadrant);
    Vec4::select(x.cmplt(Vec4::ZERO), 1.0 - in_half, in_half)
}
