//! Coarser levels of detail. They keep the item's own vertices, so its maps and its skin fit them all.

use haft_io::Part;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::geometry::mesh::Mesh;
use crate::geometry::trace::Tracer;
use crate::stages::reduce::Deviation;

/// Each level aims at this share of the one before.
const STEP: f32 = 0.35;
/// A level that cannot get below this share of the one before, for its seams, ends the chain.
const LEAST_GAIN: f32 = 0.75;
/// Fewer triangles than this are not worth another mesh.
const FEWEST_TRIANGLES: usize = 150;
/// A share of the item's size. Past this much error a level is no longer the same item.
const WORST_ERROR: f32 = 0.02;
/// How much a turned normal counts against a moved point. The normal map only fits while they stay put.
const NORMAL_WEIGHT: f32 = 0.02;
const ERROR_SAMPLES: usize = 10_000;

pub struct Level {
    pub parts: Vec<Part>,
    /// Metres: the furthest that a point of the source was found from it.
    pub error: f32,
}

pub fn triangle_count(parts: &[Part]) -> usize {
    parts.iter().map(|part| part.triangles.len()).sum()
}

/// From finer to coarser, not counting `finest` itself. Vertices that `is_fixed` names are in every level.
pub fn chain(finest: &[Part], source: &Mesh, is_fixed: impl Fn(&Part, usize) -> bool) -> Vec<Level> {
    let coarser = |parts: &Vec<Part>| {
        // A moving part is in every level, however small it is.
        let next =
            Vec::from_iter(parts.iter().filter_map(|it| simplified(it, &is_fixed).or(it.node.map(|_| it.clone()))));
        let (before, after) = (triangle_count(parts), triangle_count(&next));
        (after >= FEWEST_TRIANGLES && (after as f32) < LEAST_GAIN * before as f32).then_some(next)
    };
    measured(std::iter::successors(coarser(&finest.to_vec()), coarser).collect(), source)
}

pub fn measured(levels: Vec<Vec<Part>>, source: &Mesh) -> Vec<Level> {
    let points = Deviation::sample_points(source, ERROR_SAMPLES);
    let measured = |parts: Vec<Part>| {
        let mut mesh = Mesh::default();
        parts.iter().for_each(|part| mesh.append(&part.positions, &part.triangles));
        Level { error: Deviation::measure(&points, &mesh, &Tracer::new(&mesh)).worst, parts }
    };
    levels.into_iter().map(measured).collect()
}

fn simplified(part: &Part, is_fixed: impl Fn(&Part, usize) -> bool) -> Option<Part> {
    let stride = size_of::<glam::Vec3>();
    let vertices = VertexDataAdapter::new(bytemuck::cast_slice(&part.positions), stride, 0).ok()?;
    let locks: Vec<_> = (0..part.positions.len()).map(|vertex| is_fixed(part, vertex)).collect();
    let indices = meshopt::simplify_with_attributes_and_locks(
        part.triangles.as_flattened(),
        &vertices,
        bytemuck::cast_slice(&part.normals),
        &[NORMAL_WEIGHT; 3],
        stride,
        &locks,
        3 * (STEP * part.triangles.len() as f32) as usize,
        WORST_ERROR,
        SimplifyOptions::None,
        None,
    );
    let indices = meshopt::optimize_vertex_cache(&indices, part.positions.len());
    let (mesh, kept) = Mesh::compacted(&part.positions, indices.as_chunks().0.to_vec());
    (!mesh.triangles.is_empty()).then(|| part.picked(&kept, mesh.triangles))
}
