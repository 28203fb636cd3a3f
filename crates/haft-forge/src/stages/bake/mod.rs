//! Paints the source onto the reduced surface's maps.
//!
//! Every texel takes one sample. Those that differ from their neighbours then take more, which antialiases edges and
//! fine detail without paying for it on plain surfaces.

mod coverage;
mod misfit;
mod occlusion;
mod padding;
mod project;

use glam::{Vec2, Vec3, Vec4};
use haft_io::Image;
use rayon::prelude::*;

use self::coverage::Coverage;
pub use self::misfit::misfit_share;
use self::occlusion::{Occlusion, Sighting};
use self::project::{Landing, Projector};
use crate::geometry::mesh::Spot;
use crate::geometry::paint::{encode_srgb, narrowed, tangent_frame};
use crate::geometry::source::Source;
use crate::geometry::topology::Twins;
use crate::geometry::trace::Tracer;
use crate::spec::Budget;
use crate::stages::surface::Surface;

/// Texels. Work goes in squares of this side, so that one ray finds in the cache what the last one read.
const TILE: usize = 16;
/// Of 255. A texel at a step higher than this in any channel takes more samples.
const VISIBLE_STEP: u16 = 40;
/// Texels. On maps no larger, detail is usually finer than a texel, and every texel takes more samples.
const SMALL_MAP: usize = 1024;
/// A rotated grid, in texels from the centre.
const FOUR_SAMPLES: [Vec2; 4] =
    [Vec2::new(-0.125, -0.375), Vec2::new(0.375, -0.125), Vec2::new(0.125, 0.375), Vec2::new(-0.375, 0.125)];

/// The two shapes, and what is known of each.
pub struct Pair<'a> {
    pub source: &'a Source,
    pub source_tracer: &'a Tracer,
    pub surface: &'a Surface,
    pub surface_tracer: &'a Tracer,
    pub surface_twins: &'a Twins,
    /// Metres, for each of the surface's vertices: how far from it the source lies thereabouts.
    pub deviations: &'a [f32],
}

pub struct Maps {
    /// sRGB, with opacity.
    pub colour: Image,
    /// In tangent space, with green up.
    pub normal: Image,
    pub occlusion_roughness_metalness: Image,
    /// sRGB, and the strength that multiplies it. `None` if nothing glows.
    pub emission: Option<(Image, f32)>,
}

/// One texel of each map, in the order of [`Maps`].
type Texel = [[u8; 4]; 4];

pub fn bake(pair: &Pair, budget: &Budget) -> Maps {
    let size = budget.texture;
    let coverage = Coverage::new(pair.surface, pair.surface_twins, size);
    let baker = Baker::new(pair, &coverage);
    let occlusion = Occlusion::new(pair, budget);
    let (mut texels, sightings) = baker.sample_centres(&occlusion);
    if !budget.is_draft {
        baker.antialias(&mut texels, budget.samples_evenly || size <= SMALL_MAP);
    }
    let (openness, nearest_baked) =
        rayon::join(|| occlusion.smooth(sightings, &coverage), || padding::nearest_baked(&coverage));
    texels.par_iter_mut().zip(openness).for_each(|(texel, openness)| texel[2][0] = texel[2][0].min(openness));

    let map = |map: usize| {
        let texels = nearest_baked.par_iter().map(|&nearest| texels[nearest as usize][map]).collect();
        Image { width: size, height: size, texels }
    };
    let emission = (baker.emission_strength > 0.0).then(|| (map(3), baker.emission_strength));
    let glows = |(image, _): &(Image, f32)| image.texels.iter().any(|texel| texel[..3] != [0; 3]);
    Maps { colour: map(0), normal: map(1), occlusion_roughness_metalness: map(2), emission: emission.filter(glows) }
}

/// One look at the source, for the texel in column `x` of row `y`.
struct Sample {
    x: usize,
    y: usize,
    spot: Spot,
    /// The surface's shading normal.
    normal: Vec3,
    landing: Landing,
}

/// A sum of samples.
#[derive(Clone, Copy, Default)]
struct Blend {
    colour_and_opacity: Vec4,
    normal_in_tangent: Vec3,
    occlusion_roughness_metalness: Vec3,
    emission: Vec3,
    count: f32,
}

struct Baker<'a> {
    pair: &'a Pair<'a>,
    coverage: &'a Coverage,
    projector: Projector<'a>,
    emission_strength: f32,
}

impl<'a> Baker<'a> {
    fn new(pair: &'a Pair, coverage: &'a Coverage) -> Self {
        let strengths = pair.source.model.materials.iter().map(|material| material.emission.max_element());
        Self { pair, coverage, projector: Projector::new(pair), emission_strength: strengths.fold(0.0, f32::max) }
    }

    fn sample_centres(&self, occlusion: &Occlusion) -> (Vec<Texel>, Vec<Sighting>) {
        let size = self.coverage.size;
        let (mut texels, mut sightings) = (bytemuck::zeroed_vec(size * size), bytemuck::zeroed_vec(size * size));
        let bands = texels.par_chunks_mut(TILE * size).zip(sightings.par_chunks_mut(TILE * size));
        bands.enumerate().for_each(|(band, (texels, sightings))| {
            let first = band * TILE * size;
            let mut samples = Vec::new();
            for tile in tiles(band, size) {
                self.aim(tile, &[Vec2::ZERO], &mut samples);
                samples.iter().for_each(|it| texels[it.y * size + it.x - first] = self.shade(std::slice::from_ref(it)));
                samples
                    .iter()
                    .for_each(|it| sightings[it.y * size + it.x - first] = occlusion.sight(it.landing, it.x, it.y));
            }
        });
        (texels, sightings)
    }

    fn antialias(&self, texels: &mut [Texel], is_everywhere: bool) {
        let size = self.coverage.size;
        let needs_more = |index| self.coverage.is_baked(index) && (is_everywhere || self.is_on_a_step(texels, index));
        let needs_more: Vec<_> = (0..texels.len()).into_par_iter().map(needs_more).collect();
        let quarters = FOUR_SAMPLES.iter().flat_map(|&outer| FOUR_SAMPLES.map(|inner| outer + inner / 3.0));
        let offsets = if size <= SMALL_MAP / 4 { quarters.collect() } else { FOUR_SAMPLES.to_vec() };
        texels.par_chunks_mut(TILE * size).enumerate().for_each(|(band, texels)| {
            let mut samples = Vec::new();
            for tile in tiles(band, size) {
                self.aim(tile.filter(|&(x, y)| needs_more[y * size + x]), &offsets, &mut samples);
                for samples in samples.chunks(offsets.len()) {
                    texels[samples[0].y % TILE * size + samples[0].x] = self.shade(samples);
                }
            }
        });
    }

    /// Whether a texel is off the line between its neighbours. An even slope needs no more samples, however steep.
    fn is_on_a_step(&self, texels: &[Texel], index: usize) -> bool {
        let beside = |other: usize| if other < texels.len() && self.coverage.is_baked(other) { other } else { index };
        [1, self.coverage.size].into_iter().any(|stride| {
            let [before, here, after] = [beside(index.wrapping_sub(stride)), index, beside(index + stride)]
                .map(|index| bytemuck::cast::<Texel, [u8; 16]>(texels[index]));
            let bend = |channel: usize| {
                (u16::from(before[channel]) + u16::from(after[channel])).abs_diff(2 * u16::from(here[channel]))
            };
            (0..16).map(bend).fold(0, u16::max) > VISIBLE_STEP
        })
    }

    /// Finds where each baked texel's samples land.
    fn aim(&self, texels: impl Iterator<Item = (usize, usize)>, offsets: &[Vec2], samples: &mut Vec<Sample>) {
        samples.clear();
        for (x, y) in texels {
            for spot in offsets.iter().filter_map(|&offset| self.coverage.spot(x, y, offset)) {
                let normal = spot.mix(self.pair.surface.normals[spot.triangle as usize]).normalize_or(Vec3::Y);
                samples.push(Sample { x, y, spot, normal, landing: self.projector.project(spot, normal) });
            }
        }
    }

    #[inline]
    fn shade(&self, samples: &[Sample]) -> Texel {
        let Pair { source, surface, .. } = self.pair;
        let mut blend = Blend { count: samples.len() as f32, ..Blend::default() };
        for &Sample { spot, normal, landing, .. } in samples {
            let paint = source.paint(landing.spot);
            let wanted = source.shading_normal(landing.spot, paint.relief, landing.facing);
            let tangent = spot.mix(surface.tangents[spot.triangle as usize]);
            blend.colour_and_opacity += paint.colour.extend(paint.opacity);
            blend.normal_in_tangent += tangent_frame(normal, tangent).transpose() * wanted;
            blend.occlusion_roughness_metalness += Vec3::new(paint.occlusion, paint.roughness, paint.metalness);
            blend.emission += paint.emission;
        }
        self.encode(blend)
    }

    #[inline]
    fn encode(&self, blend: Blend) -> Texel {
        let share = blend.count.recip();
        let (colour, finish) = (blend.colour_and_opacity * share, blend.occlusion_roughness_metalness * share);
        // Engines that store two channels rebuild the third as positive.
        let normal = blend.normal_in_tangent.with_z(blend.normal_in_tangent.z.max(0.0)).normalize_or(Vec3::Z);
        let glows = self.emission_strength > 0.0;
        let emission = if glows { encode_srgb(blend.emission * share / self.emission_strength) } else { Vec3::ZERO };
        [
            narrowed(encode_srgb(colour.truncate()).extend(colour.w)),
            narrowed((normal * 0.5 + 0.5).extend(1.0)),
            narrowed(finish.extend(1.0)),
            narrowed(emission.extend(1.0)),
        ]
    }
}

/// The tiles of a band of [`TILE`] rows, each as its texels' columns and rows.
fn tiles(band: usize, size: usize) -> impl Iterator<Item = impl Iterator<Item = (usize, usize)>> {
    let tile = move |left| (0..TILE * TILE).map(move |step| (left + step % TILE, band * TILE + step / TILE));
    (0..size).step_by(TILE).map(tile)
}
