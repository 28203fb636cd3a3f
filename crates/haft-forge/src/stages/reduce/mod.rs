//! Brings the welded shape within a triangle budget. UVs play no part, so no seam holds it back or smears.

mod collapse;
mod deviation;
mod quadric;
mod split;
mod thin;

use glam::Vec3;

pub use self::deviation::Deviation;
use crate::geometry::mesh::Mesh;
use crate::geometry::source::{Layer, Source};

/// The most of the budget that is spent on cutting long triangles rather than on the shape.
const SHARE_FOR_CUTS: f32 = 0.05;

/// The shape that the item will have.
#[derive(Clone)]
pub struct Reduced {
    pub mesh: Mesh,
    /// One for each triangle.
    pub layers: Vec<Layer>,
    /// The source's own normals at each corner, where the source was within the budget and is kept as it is.
    pub kept_normals: Option<Vec<[Vec3; 3]>>,
}

/// The result never passes `budget`. Edges longer than `longest_edge` are cut as far as the budget allows.
pub fn reduce(source: &Source, budget: usize, longest_edge: f32) -> Reduced {
    let triangles = 0..source.shape.triangles.len();
    let mut reduced = if triangles.len() <= budget {
        Reduced {
            mesh: source.shape.clone(),
            layers: triangles.clone().map(|triangle| source.layer(triangle)).collect(),
            kept_normals: Some(triangles.map(|triangle| source.corner_normals(triangle)).collect()),
        }
    } else {
        let layers = source.vertex_layers();
        let reduced = simplify(&source.shape, &layers, budget);
        match split::triangles_needed(&reduced, longest_edge).min((SHARE_FOR_CUTS * budget as f32) as usize) {
            0 => reduced,
            needed => reduced.simplified(budget - needed),
        }
    };
    split::long_edges(&mut reduced, longest_edge, budget);
    reduced
}

impl Reduced {
    fn simplified(&self, budget: usize) -> Self {
        let mut layers = vec![Layer::Solid; self.mesh.positions.len()];
        for (corners, &layer) in self.mesh.triangles.iter().zip(&self.layers) {
            corners.iter().for_each(|&vertex| layers[vertex as usize] = layer);
        }
        simplify(&self.mesh, &layers, budget)
    }
}

/// `layers` has one entry for each vertex.
fn simplify(mesh: &Mesh, layers: &[Layer], budget: usize) -> Reduced {
    let (cord, rest): (Vec<_>, Vec<_>) =
        mesh.triangles.iter().partition(|corners| layers[corners[0] as usize] == Layer::Cord);
    let budget = budget.saturating_sub(cord.len());
    let (thinned, in_mesh) = Mesh::compacted(&mesh.positions, thin::thin(&mesh.positions, rest, mesh.extent(), budget));
    let collapsed = collapse::collapse(thinned, budget);
    let (mut result, in_thinned) = Mesh::compacted(&collapsed.positions, collapsed.triangles);
    let layer = |corners: &[u32; 3]| layers[in_mesh[in_thinned[corners[0] as usize] as usize] as usize];
    let layers = result.triangles.iter().map(layer).chain(cord.iter().map(|_| Layer::Cord)).collect();
    let cord = Mesh::compacted(&mesh.positions, cord).0;
    result.append(&cord.positions, &cord.triangles);
    Reduced { mesh: result, layers, kept_normals: None }
}
