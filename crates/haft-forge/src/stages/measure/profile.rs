//! Width and colour along an upright model's length.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use haft_core::Kind;

use super::cloud::{Cloud, Point};
use crate::geometry::numbers::{best_by, median, quantile, ramp};

pub const SLICES: usize = 128;
/// Metres. Air this wide parts a guard or a string from the handle.
const AIR_GAP: f32 = 0.012;

/// A box in X and Z.
#[derive(Clone, Copy, Default)]
pub struct Rectangle {
    pub centre: Vec2,
    pub size: Vec2,
}

impl Rectangle {
    fn round(points: &[Point]) -> Self {
        let [low, high] = crate::geometry::mesh::bounds(points.iter().map(|point| point.at)).map(Vec3::xz);
        Self { centre: low.midpoint(high), size: high - low }
    }

    pub fn width(self) -> f32 {
        self.size.max_element()
    }
}

#[derive(Clone, Copy)]
pub struct Slice {
    /// Its middle's Y.
    pub height: f32,
    /// From 0 at the lowest point to 1 at the highest.
    pub along: f32,
    /// Round everything in it.
    pub outer: Rectangle,
    /// Round its main body alone.
    pub core: Rectangle,
    /// The main body's mean look.
    pub look: Vec4,
    /// Its share of the model's surface.
    pub area: f32,
}

impl Slice {
    pub fn centre(&self) -> Vec3 {
        Vec3::new(self.core.centre.x, self.height, self.core.centre.y)
    }
}

/// Slices from the bottom up. Those with nothing in them are left out.
#[derive(Clone)]
pub struct Profile {
    pub slices: Vec<Slice>,
    pub bottom: f32,
    pub length: f32,
}

impl Profile {
    pub fn of(upright: &Cloud) -> Self {
        let [bottom, top] = upright.range(Vec3::Y);
        let length = (top - bottom).max(f32::MIN_POSITIVE);
        let mut bins = vec![Vec::new(); SLICES];
        for &point in &upright.0 {
            bins[(((point.at.y - bottom) / length * SLICES as f32) as usize).min(SLICES - 1)].push(point);
        }
        let slice = |(index, mut points): (usize, Vec<Point>)| {
            points.sort_unstable_by(|a, b| a.at.z.total_cmp(&b.at.z));
            let core = best_by(points.chunk_by(|a, b| b.at.z - a.at.z < AIR_GAP), |body| body.len() as f32)?;
            let along = (index as f32 + 0.5) / SLICES as f32;
            Some(Slice {
                height: bottom + along * length,
                along,
                outer: Rectangle::round(&points),
                core: Rectangle::round(core),
                look: core.iter().map(|point| point.look).sum::<Vec4>() / core.len() as f32,
                area: points.len() as f32 / upright.0.len() as f32,
            })
        };
        Self { slices: bins.into_iter().enumerate().filter_map(slice).collect(), bottom, length }
    }

    /// Takes the item frame to that of a kind's profile, in which the length is along Y.
    pub fn from_item(kind: Kind) -> Affine3A {
        Affine3A::from_quat(Quat::from_rotation_arc(kind.length_axis(), Vec3::Y))
    }

    /// The slice nearest to a height.
    pub fn slice_at(&self, height: f32) -> &Slice {
        let half = self.length / (2 * SLICES) as f32;
        &self.slices[self.slices.partition_point(|slice| slice.height + half < height).min(self.slices.len() - 1)]
    }

    /// The centre of the main body at a height, which moves smoothly from slice to slice.
    pub fn centre_at(&self, height: f32) -> Vec3 {
        let above = self.slices.partition_point(|slice| slice.height < height).min(self.slices.len() - 1);
        let [low, high] = [above.saturating_sub(1), above].map(|index| self.slices[index].centre());
        low.lerp(high, ramp(height, low.y, high.y + 1e-9)).with_y(height)
    }

    /// The slices between two shares of the length.
    pub fn between(&self, start: f32, end: f32) -> &[Slice] {
        let place = |along| self.slices.partition_point(|slice| slice.along < along);
        &self.slices[place(start)..place(end)]
    }

    /// A quantile of `value` over a stretch, and then over its mirror image at the other end.
    pub fn at_both_ends(&self, [start, end]: [f32; 2], share: f32, value: impl Fn(&Slice) -> f32) -> [f32; 2] {
        let stretches = [self.between(start, end), self.between(1.0 - end, 1.0 - start)];
        stretches.map(|slices| quantile(slices.iter().map(&value), share).unwrap_or(0.0))
    }

    /// The slices of ordinary width: a shaft without its head, or a blade without its guard.
    pub fn plain_slices(&self) -> Vec<Slice> {
        let usual = quantile(self.slices.iter().map(|slice| slice.outer.width()), 0.35).unwrap_or(0.0);
        self.slices.iter().copied().filter(|slice| slice.outer.width() <= 1.5 * usual).collect()
    }

    /// The centre of the main body about `height`, by the slices within `reach` of it.
    pub fn centre_near(&self, height: f32, reach: f32) -> Vec3 {
        let distance = |slice: &Slice| (slice.height - height).abs();
        let reach = self.slices.iter().map(distance).fold(f32::INFINITY, f32::min) + reach;
        median_centre(self.slices.iter().filter(|slice| distance(slice) <= reach)).with_y(height)
    }
}

pub fn median_centre<'a>(slices: impl Iterator<Item = &'a Slice> + Clone) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| median(slices.clone().map(|slice| slice.centre()[axis])).unwrap_or(0.0)))
}

/// The direction of the line through the slices' centres. As the median of many slopes, it ignores a step or a hook.
pub fn centre_line(slices: &[Slice]) -> Vec3 {
    let shortest = (slices.len() / 8).max(1);
    let pairs = || (shortest..slices.len()).flat_map(|gap| slices.iter().zip(&slices[gap..]));
    let slope = |axis: usize| {
        median(pairs().map(|(a, b)| (b.core.centre[axis] - a.core.centre[axis]) / (b.height - a.height))).unwrap_or(0.0)
    };
    Vec3::new(slope(0), 1.0, slope(1)).normalize()
}
