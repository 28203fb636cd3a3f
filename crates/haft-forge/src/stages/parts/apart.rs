//! Lays an item's parts out side by side for baking, so that none is welded to, painted on or shaded by another.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use haft_io::{Influence, Part};
use rustc_hash::FxHashMap;

use crate::geometry::mesh::{Mesh, bounds};
use crate::geometry::numbers::best_by;
use crate::geometry::source::Source;
use crate::geometry::topology::Sets;
use crate::geometry::trace::Tracer;

/// A share of the item's length. Pieces lie at least this far apart, which is further than any reduction strays.
const LEAST_GAP: f32 = 0.05;
/// A weight that is less moves nothing that can be seen.
const LEAST_WEIGHT: f32 = 1e-3;

/// A source in pieces. Bones that share any triangle are one piece.
pub struct Apart {
    pub source: Source,
    /// For each bone, how far its piece has been moved.
    shifts: Vec<Vec3>,
}

impl Apart {
    /// `gap` is metres between pieces.
    pub fn new(whole: &Source, bone_count: usize, gap: f32) -> Self {
        let (mut sets, triangles) = (Sets::new(bone_count), 0..whole.origins.len());
        for corners in triangles.clone().map(|triangle| whole.corner_influences(triangle)) {
            let bones = corners.iter().flat_map(Influence::shares).map(|(bone, _)| bone as u32);
            bones.for_each(|bone| sets.join(corners[0].strongest() as u32, bone));
        }
        let [low, high] = whole.shape.bounds();
        let (way, gap) = (Vec3::AXES[(high - low).min_position()], gap.max(LEAST_GAP * whole.shape.extent()));
        let mut boxes = BTreeMap::<_, [Vec3; 2]>::new();
        for triangle in triangles {
            let own = bounds(whole.shape.corners(triangle));
            let so_far = boxes.entry(sets.find(bone_of(whole, triangle) as u32)).or_insert(own);
            *so_far = [so_far[0].min(own[0]), so_far[1].max(own[1])];
        }
        let (mut of_piece, mut free_from) = (vec![Vec3::ZERO; bone_count], low.dot(way));
        for (piece, [low, high]) in boxes {
            of_piece[piece as usize] = way * (free_from - low.dot(way));
            free_from += (high - low).dot(way) + gap;
        }
        let shifts = Vec::from_iter((0..bone_count as u32).map(|bone| of_piece[sets.find(bone) as usize]));
        let source = shifted(whole.clone(), |triangle| shifts[bone_of(whole, triangle)]);
        Self { source, shifts }
    }

    /// Lays out another mesh of the same item. Each island of it goes with the piece of `whole` that most of it is nearest.
    pub fn likewise(&self, other: Source, whole: &Source) -> Source {
        let (mut islands, mut first_at) = (Sets::new(other.origins.len()), FxHashMap::default());
        for (triangle, (corners, origin)) in (0..).zip(other.shape.triangles.iter().zip(&other.origins)) {
            let node = other.model.parts[origin.part as usize].node;
            corners
                .iter()
                .for_each(|&vertex| islands.join(triangle, *first_at.entry((vertex, node)).or_insert(triangle)));
        }
        let islands = Vec::from_iter((0..other.origins.len() as u32).map(|triangle| islands.find(triangle)));
        let (tracer, mut votes) = (Tracer::new(&whole.shape), FxHashMap::<u32, Vec<f32>>::default());
        for (triangle, &island) in islands.iter().enumerate() {
            let Some(spot) = tracer.nearest(other.shape.centroid(triangle), f32::MAX, |_| true) else { continue };
            let areas = votes.entry(island).or_insert_with(|| vec![0.0; self.shifts.len()]);
            areas[bone_of(whole, spot.triangle as usize)] += other.shape.area_vector(triangle).length();
        }
        let winner = |areas: &[f32]| best_by(0..areas.len(), |&bone| areas[bone]).unwrap_or(0);
        let bones = FxHashMap::from_iter(votes.iter().map(|(&island, areas)| (island, winner(areas))));
        shifted(other, |triangle| self.shifts[bones.get(&islands[triangle]).copied().unwrap_or(0)])
    }

    /// The weights of the source where it is nearest to a point. `tracer` is of the source in pieces.
    pub fn influence_near(&self, point: Vec3, tracer: &Tracer) -> Option<Influence> {
        let spot = tracer.nearest(point, f32::MAX, |_| true)?;
        let mut weights = BTreeMap::<usize, f32>::new();
        for (corner, share) in
            self.source.corner_influences(spot.triangle as usize).iter().zip(spot.mix(Vec3::AXES).to_array())
        {
            corner.shares().for_each(|(bone, weight)| *weights.entry(bone).or_default() += weight * share);
        }
        let mut strongest = Vec::from_iter(weights.into_iter().filter(|&(_, weight)| weight > LEAST_WEIGHT));
        strongest.sort_by(|a, b| b.1.total_cmp(&a.1));
        let slots: [_; 4] = std::array::from_fn(|slot| strongest.get(slot).copied().unwrap_or_default());
        let weights = Vec4::from(slots.map(|(_, weight)| weight));
        let weights = (weights / weights.element_sum()).into();
        Some(Influence { bones: slots.map(|(bone, _)| bone as u16), weights })
    }

    /// Puts a weighted mesh of the pieces together again.
    pub fn reassemble(&self, part: &mut Part) {
        let weighted = part.positions.iter_mut().zip(&part.influences);
        weighted.for_each(|(position, influence)| *position -= self.shifts[influence.strongest()]);
    }
}

fn bone_of(source: &Source, triangle: usize) -> usize {
    source.corner_influences(triangle)[0].strongest()
}

/// Triangles that move by different amounts no longer share vertices.
fn shifted(mut source: Source, shift_of: impl Fn(usize) -> Vec3) -> Source {
    let Mesh { positions, mut triangles } = std::mem::take(&mut source.shape);
    let (mut moved, mut copy_of) = (Vec::with_capacity(positions.len()), FxHashMap::default());
    for (triangle, corners) in triangles.iter_mut().enumerate() {
        let shift = shift_of(triangle);
        *corners = corners.map(|vertex| {
            *copy_of.entry((vertex, shift.to_array().map(f32::to_bits))).or_insert_with(|| {
                moved.push(positions[vertex as usize] + shift);
                moved.len() as u32 - 1
            })
        });
    }
    source.shape = Mesh { positions: moved, triangles };
    source
}
