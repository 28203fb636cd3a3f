//! The thing being held, as a distance from any point.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

use super::book;
use crate::hand::quad::{Quad, roots, wholes};
use crate::{Grip, GripForm, GripSurface, Hold};

/// Metres. An oval grip's surface is tabulated as far along as a hand can be.
const OVAL_LENGTH: f32 = 0.5;
/// Directions in which its radius is tabulated. More follow a flat oval more closely.
const OVAL_SPOKES: usize = 32;
/// Metres. A grip's thickness and depth are held between these, so that bad data still gives finite distances.
const SIZES: [f32; 2] = [1e-4, 1.0];
/// How many rings a recorded surface may have: enough to blend between, and few enough to index. Else an oval serves.
const RING_COUNTS: RangeInclusive<usize> = 2..=1024;
/// The same for the spokes of each ring, of which it takes three to go round anything.
const SPOKE_COUNTS: RangeInclusive<usize> = 3..=1024;
/// The radius of the edges of a book's spine, as a share of half its thickness. At 1 the spine is a half round.
const SPINE_ROUNDING: f32 = 0.2;
/// A share of a cell. A look-up stops this far short of the table's end, so that it is still in the last cell.
const INSIDE_TABLE: f32 = 0.01;
/// In the model's units. A smaller radius is taken as this, so that an empty spoke does not divide by zero.
const LEAST_RADIUS: f32 = 1e-9;

/// In the hold's frame and the model's units, mirrored in X for a left hand.
pub struct Handle {
    form: Form,
    /// Another hand that is already on it.
    cupped: Option<Rings>,
    /// `None` if the two are the same, which saves time.
    form_from_hold: Option<Affine3A>,
}

enum Form {
    Rings(Rings),
    /// A book with no recorded surface, which runs without end along Y and towards +Z.
    Slab {
        half_thickness: f32,
        spine_z: f32,
    },
}

struct Rings {
    /// The radius, how much of a radial gap is true distance there, and how each changes by the next spoke.
    cells: Vec<Vec4>,
    spokes: usize,
    rings: usize,
    per_length: f32,
}

impl Handle {
    pub fn new(hold: &Hold, scale: f32, is_mirrored: bool) -> Self {
        let sized = Affine3A::from_scale(Vec3::new(if is_mirrored { -scale } else { scale }, scale, scale));
        let is_moved = hold.grip_from_hold != Affine3A::IDENTITY;
        Self {
            form: Form::new(&hold.grip, scale, is_mirrored),
            cupped: hold.cupped.as_ref().map(|cupped| Rings::recorded(&cupped.surface, scale, is_mirrored)),
            form_from_hold: is_moved.then(|| sized * hold.grip_from_hold * sized.inverse()),
        }
    }

    /// Negative inside. They are exact near the surface, and only roughly right further off.
    #[inline(always)]
    pub fn distances(&self, points: Quad) -> Vec4 {
        let in_form = self.form_from_hold.as_ref().map_or(points, |motion| points.transformed(motion, Vec4::ONE));
        let to_form = self.form.distances(in_form);
        self.cupped.as_ref().map_or(to_form, |hand| to_form.min(hand.distances(in_form)))
    }
}

impl Form {
    fn new(grip: &Grip, scale: f32, is_mirrored: bool) -> Self {
        let [least, most] = SIZES.map(Vec2::splat);
        let half = Vec2::new(grip.thickness, grip.depth).max(least).min(most) * scale / 2.0;
        let recorded = |surface: &GripSurface| Self::Rings(Rings::recorded(surface, scale, is_mirrored));
        match (grip.surface.as_ref().filter(|surface| is_sound(surface)), grip.form) {
            (Some(surface), GripForm::Spine) => recorded(&book::filled_in(surface)),
            (Some(surface), _) => recorded(surface),
            (None, GripForm::Spine) => Self::Slab { half_thickness: half.x, spine_z: -half.y },
            (None, _) => Self::Rings(Rings::oval(half, scale)),
        }
    }

    #[inline(always)]
    fn distances(&self, points: Quad) -> Vec4 {
        match *self {
            Self::Rings(ref rings) => rings.distances(points),
            Self::Slab { half_thickness, spine_z } => {
                let rounding = SPINE_ROUNDING * half_thickness;
                let beside = points.x.abs() - half_thickness + rounding;
                let behind = spine_z + rounding - points.z;
                let outside = Quad { x: beside.max(Vec4::ZERO), y: Vec4::ZERO, z: behind.max(Vec4::ZERO) };
                outside.lengths() + beside.max(behind).min(Vec4::ZERO) - rounding
            }
        }
    }
}

fn is_sound(surface: &GripSurface) -> bool {
    let is_whole = |spokes: usize| spokes == surface.rings[0].len() && SPOKE_COUNTS.contains(&spokes);
    surface.spacing > 0.0
        && RING_COUNTS.contains(&surface.rings.len())
        && surface.rings.iter().all(|ring| is_whole(ring.len()))
}

impl Rings {
    fn recorded(surface: &GripSurface, scale: f32, is_mirrored: bool) -> Self {
        let spokes = surface.rings[0].len();
        Self::new(surface.rings.len(), spokes, surface.spacing * scale, |ring, spoke| {
            let spoke = if is_mirrored { (spokes - spoke) % spokes } else { spoke };
            f32::from(surface.rings[ring][spoke]) * GripSurface::UNIT * scale
        })
    }

    /// One ring at each end. `half` is half its thickness and half its depth.
    fn oval(half: Vec2, scale: f32) -> Self {
        Self::new(2, OVAL_SPOKES, OVAL_LENGTH * scale, |_, spoke| {
            let way = Vec2::from_angle(TAU * spoke as f32 / OVAL_SPOKES as f32);
            (Vec2::new(way.y, way.x) / half).length().recip()
        })
    }

    fn new(rings: usize, spokes: usize, spacing: f32, radius: impl Fn(usize, usize) -> f32) -> Self {
        let cell = |index: usize| {
            let (ring, spoke) = (index / spokes, index % spokes);
            let here = radius(ring, spoke);
            let along = [ring.saturating_sub(1), (ring + 1).min(rings - 1)].map(|it| radius(it, spoke) - here);
            let round = [spoke + spokes - 1, spoke + 1].map(|it| radius(ring, it % spokes) - here);
            let girth = TAU * here.max(LEAST_RADIUS);
            let slope = Vec2::new(gentler(along) / spacing, gentler(round) * spokes as f32 / girth);
            Vec2::new(here, (1.0 + slope.length_squared()).sqrt().recip())
        };
        let own: Vec<_> = (0..rings * spokes).map(cell).collect();
        let with_change = |index: usize| {
            let next_round = index - index % spokes + (index + 1) % spokes;
            Vec4::from((own[index], own[next_round] - own[index]))
        };
        Self { cells: (0..own.len()).map(with_change).collect(), spokes, rings, per_length: spacing.recip() }
    }

    #[inline(always)]
    fn distances(&self, points: Quad) -> Vec4 {
        let (last, spokes) = ((self.rings - 1) as f32, self.spokes as f32);
        let within = |place: Vec4, end: f32| place.max(Vec4::ZERO).min(Vec4::splat(end - INSIDE_TABLE));
        let ring = within(points.y * self.per_length + last / 2.0, last);
        let spoke = within(turns(points.x, points.z) * spokes, spokes);
        let (row, column) = (wholes(ring).0, wholes(spoke).0);
        let cells = wholes(row * spokes + column + 0.5).1;
        let (across, up) = (spoke - column, ring - row);
        let [radius, factor] = self.round_ring(cells, 0, across);
        let [radius_above, factor_above] = self.round_ring(cells, self.spokes, across);
        let radius = radius + (radius_above - radius) * up;
        let factor = factor + (factor_above - factor) * up;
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

/// The lesser change of radius to either side, so that the foot of a guard is still the handle. None on a crest.
fn gentler([before, after]: [f32; 2]) -> f32 {
    if before * after < 0.0 { before.abs().min(after.abs()) } else { 0.0 }
}

/// Shares of a full turn from +Z towards +X, to a quarter of a degree, and many times faster than `atan2`.
#[inline]
fn turns(x: Vec4, z: Vec4) -> Vec4 {
    /// Turns at a ratio of 1, where the curve is exact.
    const OCTANT: f32 = 0.125;
    /// Turns. How far the parabola that stands in for the arc tangent bows from a straight line. Not for tuning.
    const BOW: f32 = 0.0434;

    let ratio = x.abs().min(z.abs()) / x.abs().max(z.abs()).max(Vec4::splat(f32::MIN_POSITIVE));
    let in_octant = ratio * (OCTANT + BOW * (1.0 - ratio));
    let in_quadrant = Vec4::select(x.abs().cmpgt(z.abs()), 0.25 - in_octant, in_octant);
    let in_half = Vec4::select(z.cmplt(Vec4::ZERO), 0.5 - in_quadrant, in_quadrant);
    Vec4::select(x.cmplt(Vec4::ZERO), 1.0 - in_half, in_half)
}
