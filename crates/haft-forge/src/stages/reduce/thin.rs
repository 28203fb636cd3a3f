//! Takes the bulk out of a dense mesh quickly, with meshoptimizer, before the careful pass.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

use crate::geometry::mesh::bounds;

/// Triangles. A block this size is reduced within the processor's cache.
const BLOCK: usize = 16_384;
/// Blocks are brought to this many times the budget between them, so that the careful pass can still share it out.
const HEADROOM: f32 = 2.5;
/// A share of the model's size. A block stops here, so that one rich in detail keeps more than its share.
const BLOCK_ERROR: f32 = 1e-4;

/// Fewer triangles on the same vertices, but still well over `budget`.
pub fn thin(positions: &[Vec3], triangles: Vec<[u32; 3]>, extent: f32, budget: usize) -> Vec<[u32; 3]> {
    let share = HEADROOM * budget as f32 / triangles.len() as f32;
    if share > 0.5 || triangles.len() < 4 * BLOCK {
        return triangles;
    }
    let mut placed: Vec<_> = triangles.into_iter().map(|corners| (positions[corners[0] as usize], corners)).collect();
    in_blocks(positions, &mut placed, share, BLOCK_ERROR * extent)
}

/// Blocks depend on the mesh alone, so the result is the same on any number of threads.
fn in_blocks(positions: &[Vec3], placed: &mut [(Vec3, [u32; 3])], share: f32, error: f32) -> Vec<[u32; 3]> {
    if placed.len() > BLOCK {
        let [low, high] = bounds(placed.iter().step_by(31).map(|entry| entry.0));
        let (axis, middle) = ((high - low).max_position(), placed.len() / 2);
        placed.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (first, second) = placed.split_at_mut(middle);
        return [first, second]
            .into_par_iter()
            .flat_map_iter(|half| in_blocks(positions, half, share, error))
            .collect();
    }
    let indices: Vec<_> = placed.iter().flat_map(|entry| entry.1).collect();
    let vertices = VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0);
    let vertices = vertices.expect("the stride is the type's size");
    let options = SimplifyOptions::Sparse
        | SimplifyOptions::LockBorder
        | SimplifyOptions::ErrorAbsolute
        | SimplifyOptions::PreserveFolds;
    let target = 3 * (placed.len() as f32 * share) as usize;
    meshopt::simplify(&indices, &vertices, target, error, options, None).as_chunks().0.to_vec()
}
