//! Cuts long edges, so that a blade or a shaft can be laid out in several pieces.

use rustc_hash::FxHashMap;

use super::Reduced;
use crate::geometry::source::Layer;

/// How many more triangles it takes, roughly, to leave no edge longer than `longest`.
pub fn triangles_needed(reduced: &Reduced, longest: f32) -> usize {
    too_long(reduced, longest).map(|edge| (reduced.mesh.edge_length(edge) / longest) as usize).sum()
}

fn too_long(Reduced { mesh, layers, .. }: &Reduced, longest: f32) -> impl Iterator<Item = usize> {
    (0..3 * layers.len()).filter(move |&edge| layers[edge / 3] != Layer::Cord && mesh.edge_length(edge) > longest)
}

/// Halves edges, longest first, until none passes `longest` or the budget is spent. The shape does not change.
pub fn long_edges(reduced: &mut Reduced, longest: f32, budget: usize) {
    loop {
        let mesh = &reduced.mesh;
        let mut sharing = FxHashMap::<_, Vec<usize>>::default();
        for edge in too_long(reduced, longest) {
            let [start, end] = mesh.ends(edge);
            sharing.entry((start.min(end), start.max(end))).or_default().push(edge);
        }
        let mut long: Vec<_> = sharing.into_values().map(|edges| (mesh.edge_length(edges[0]), edges)).collect();
        long.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));

        // A triangle whose longer edge has come up already waits for the next round.
        let mut is_taken = vec![false; mesh.triangles.len()];
        for (_, edges) in long {
            let is_free = edges.iter().all(|edge| !is_taken[edge / 3]);
            edges.iter().for_each(|edge| is_taken[edge / 3] = true);
            if is_free && reduced.mesh.triangles.len() + edges.len() <= budget {
                halve(reduced, &edges);
            }
        }
        if reduced.mesh.triangles.len() == is_taken.len() {
            return;
        }
    }
}

/// `edges` are all the half-edges between two vertices.
fn halve(Reduced { mesh, layers, kept_normals }: &mut Reduced, edges: &[usize]) {
    let [start, end] = mesh.ends(edges[0]).map(|vertex| mesh.positions[vertex as usize]);
    let middle = mesh.positions.len() as u32;
    mesh.positions.push(start.midpoint(end));
    for &edge in edges {
        halve_corners(&mut mesh.triangles, edge, |_, _| middle);
        layers.push(layers[edge / 3]);
        if let Some(normals) = kept_normals {
            halve_corners(normals, edge, |a, b| a.midpoint(b));
        }
    }
}

fn halve_corners<T: Copy>(triangles: &mut Vec<[T; 3]>, edge: usize, between: impl Fn(T, T) -> T) {
    let (start, end) = (edge % 3, (edge + 1) % 3);
    let mut second = triangles[edge / 3];
    second[start] = between(second[start], second[end]);
    triangles[edge / 3][end] = second[start];
    triangles.push(second);
}
