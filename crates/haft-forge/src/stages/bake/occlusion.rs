//! Ambient occlusion, from few rays.
//!
//! One well-spread set of directions is dealt out over each small square of texels. Averaging over any such square then
//! gives the whole set, with no noise. The average follows the surface: it leaves out texels that lie apart or face
//! another way.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::Pair;
use super::coverage::Coverage;
use super::project::Landing;
use crate::geometry::trace::{Hit, Ray};
use crate::spec::Budget;

/// A share of the item's length. Rays start this far off the source, to clear their own triangle.
const LIFT: f32 = 1e-5;
/// Texels are averaged while they lie within this many times their distance on the map.
const FURTHEST_NEIGHBOUR: f32 = 2.5;
/// The cosine at which a neighbour's normal stops counting.
const LEAST_AGREEMENT: f32 = 0.3;

const BAND_ROWS: usize = 64;

/// What one texel's rays saw.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Sighting {
    point: Vec3,
    /// In 127ths. Zero where the texel is not baked.
    normal: [i8; 3],
    open_rays: u8,
}

pub struct Occlusion<'a> {
    pair: &'a Pair<'a>,
    /// Texels along the side of the square that shares one set of directions. A power of two.
    period: usize,
    rays_per_texel: usize,
    /// Points on the unit sphere, texel by texel. Adding one to a normal gives a cosine-weighted direction.
    pattern: Vec<Vec3>,
    reach: f32,
    lift: f32,
    is_all_solid: bool,
}

impl<'a> Occlusion<'a> {
    pub fn new(pair: &'a Pair, budget: &Budget) -> Self {
        // Larger texels need a tighter average, and there are fewer of them to pay for.
        let (period, rays_per_texel) = match budget.texture {
            _ if budget.is_draft => (4, 1),
            0..=256 => (2, 32),
            257..=1024 => (4, 6),
            _ => (8, 1),
        };
        let cells = period * period;
        let directions = |cell: usize| {
            let rank = dither_rank(cell % period, cell / period, period);
            (0..rays_per_texel).map(move |ray| fibonacci_point(ray * cells + rank, cells * rays_per_texel))
        };
        let pattern = (0..cells).flat_map(directions).collect();
        let is_all_solid = pair.source.is_opaque();
        Self {
            pair,
            period,
            rays_per_texel,
            pattern,
            reach: budget.occlusion_reach,
            lift: LIFT * pair.surface.mesh.extent(),
            is_all_solid,
        }
    }

    /// Casts the rays of the texel in column `x` of row `y`.
    #[inline]
    pub fn sight(&self, Landing { point, facing: normal, .. }: Landing, x: usize, y: usize) -> Sighting {
        let source = self.pair.source;

        let blocks = |hit: Hit| {
            self.is_all_solid
                || source.layer(hit.spot.triangle as usize).is_opaque()
                || source.paint(hit.spot).opacity >= 0.5
        };
        let is_open = |&&offset: &&Vec3| {
            let ray = Ray {
                far: self.reach,
                ..Ray::ahead(point + normal * self.lift, (normal + offset).normalize_or(normal))
            };
            !self.pair.source_tracer.is_blocked(ray, blocks)
        };
        let cell = (y & (self.period - 1)) * self.period + (x & (self.period - 1));
        let open_rays =
            self.pattern[cell * self.rays_per_texel..][..self.rays_per_texel].iter().filter(is_open).count();
        Sighting { point, normal: (normal * 127.0).to_array().map(|it| it as i8), open_rays: open_rays as u8 }
    }

    /// For each texel, how open it is, from 0 to 255.
    pub fn smooth(&self, sightings: Vec<Sighting>, coverage: &Coverage) -> Vec<u8> {
        let size = coverage.size;
        let texel_size = (self.pair.surface.mesh.area() / self.pair.surface.uv_area()).sqrt() / size as f32;
        let radius = self.period / 2;
        // A band at a time, with the rows either side that it reads, stays within the cache.
        let band = |first: usize| {
            let (top, last) = (first.saturating_sub(radius), (first + BAND_ROWS).min(size));
            let filter =
                Filter { sightings: &sightings[top * size..(last + radius).min(size) * size], texel_size, radius };
            let cast = self.rays_per_texel as f32;
            let tallies: Vec<_> = filter.sightings.iter().map(|it| [f32::from(it.open_rays), cast]).collect();
            let along_rows: Vec<_> = (0..tallies.len()).map(|index| filter.sum(&tallies, index, 1)).collect();
            let sums =
                ((first - top) * size..(last - top) * size).map(move |index| filter.sum(&along_rows, index, size));
            sums.map(|[open, cast]| (255.0 * open / cast + 0.5) as u8).collect()
        };
        (0..size).into_par_iter().step_by(BAND_ROWS).map(band).collect::<Vec<Vec<u8>>>().concat()
    }
}

struct Filter<'a> {
    sightings: &'a [Sighting],
    /// Metres.
    texel_size: f32,
    radius: usize,
}

impl Filter<'_> {
    /// Sums the tallies of open and cast rays round one texel, along a row or a column whose texels are `stride` apart.
    #[inline]
    fn sum(&self, tallies: &[[f32; 2]], index: usize, stride: usize) -> [f32; 2] {
        let (here, mut sum) = (&self.sightings[index], tallies[index]);
        if here.normal == [0; 3] {
            return sum;
        }
        let point = Vec3A::from(here.point);
        for step in 1..=self.radius {
            let furthest = (FURTHEST_NEIGHBOUR * (step + 1) as f32 * self.texel_size).powi(2);
            // The two ends are one period apart and cast the same rays, so each counts half.
            let share = if step == self.radius { 0.5 } else { 1.0 };
            for other in [index.wrapping_sub(step * stride), index + step * stride] {
                let Some(there) = self.sightings.get(other) else { continue };
                let product = |axis: usize| i32::from(here.normal[axis]) * i32::from(there.normal[axis]);
                let cosine = (product(0) + product(1) + product(2)) as f32 * (1.0 / (127.0 * 127.0));
                let agreement = ((cosine - LEAST_AGREEMENT) * 2.0).clamp(0.0, 1.0);
                let weight = share * agreement * f32::from(point.distance_squared(there.point.into()) < furthest);
                sum = [sum[0] + weight * tallies[other][0], sum[1] + weight * tallies[other][1]];
            }
        }
        sum
    }
}

/// Bayer's order, in which any few neighbours hold ranks that are far apart.
fn dither_rank(x: usize, y: usize, period: usize) -> usize {
    (0..period.ilog2()).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1)
}

fn fibonacci_point(index: usize, count: usize) -> Vec3 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let height = 1.0 - (2 * index + 1) as f32 / count as f32;
    let ring = glam::Vec2::from_angle(GOLDEN_ANGLE * index as f32) * (1.0 - height * height).sqrt();
    Vec3::new(ring.x, height, ring.y)
}
