//! Joins vertices that are in one place, whatever their UVs and normals.

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::geometry::numbers::best_by;
use crate::geometry::source::Source;
use crate::geometry::topology::Twins;

/// A share of the model's size. Open edges this near each other were one edge before an exporter rounded them, as
/// Draco does to each primitive on a grid of its own.
const CRACK_WIDTH: f32 = 2.5e-4;
/// A crack is also narrower than this share of the open edges along it, or it is a small hole that was meant.
const CRACK_SHARE_OF_EDGE: f32 = 0.4;

pub fn identical_vertices(source: &mut Source) {
    let layers = source.vertex_layers();
    let positions = &source.shape.positions;
    let mut first_at = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    // Adding zero makes the two zeros one.
    let key = |vertex: usize| ((positions[vertex] + 0.0).to_array().map(f32::to_bits), layers[vertex]);
    let welded: Vec<_> =
        (0..positions.len()).map(|vertex| *first_at.entry(key(vertex)).or_insert(vertex as u32)).collect();
    renumber(source, &welded);
}

/// Joins nearby vertices on open edges. Returns whether there were any.
pub fn cracks(source: &mut Source, twins: &Twins) -> bool {
    let (shape, layers) = (&source.shape, source.vertex_layers());
    let mut open: Vec<_> =
        twins.borders().flat_map(|edge| shape.ends(edge).map(|end| (end, shape.edge_length(edge)))).collect();
    open.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    open.dedup_by_key(|(vertex, _)| *vertex);

    let (corner, width) = (shape.bounds()[0], CRACK_WIDTH * shape.extent());
    let mut welded: Vec<_> = (0..shape.positions.len() as u32).collect();
    let mut kept_in = FxHashMap::<_, Vec<u32>>::default();
    let mut has_joined = false;
    for (vertex, longest_edge) in open {
        let (position, layer) = (shape.positions[vertex as usize], layers[vertex as usize]);
        // With cells two cracks wide, anything near lies in the block of eight round the nearest cell corner.
        let in_cells = (position - corner) / (2.0 * width);
        let block =
            (0..8).map(|cell| (in_cells - 0.5).floor().as_ivec3() + IVec3::new(cell & 1, cell >> 1 & 1, cell >> 2));
        let gap = |kept: u32| shape.positions[kept as usize].distance(position);
        // One stray triangle far away makes the cells so large that they hold everything.
        let near =
            block.filter_map(|cell| kept_in.get(&(cell, layer))).flat_map(|kept| kept.iter().rev().take(64).rev());
        let nearest = best_by(near, |&&kept| -gap(kept));
        match nearest.filter(|&&kept| gap(kept) <= width.min(CRACK_SHARE_OF_EDGE * longest_edge)) {
            Some(&kept) => (welded[vertex as usize], has_joined) = (kept, true),
            None => kept_in.entry((in_cells.as_ivec3(), layer)).or_default().push(vertex),
        }
    }
    if has_joined {
        renumber(source, &welded);
    }
    has_joined
}

fn renumber(source: &mut Source, new_of_old: &[u32]) {
    source.shape.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = new_of_old[*vertex as usize]);
}
