//! A stretch of the surface that one shape will contain.

use glam::{Mat3, Vec3};

use crate::geometry::mesh::{Mesh, at_corners, bounds};
use crate::stages::measure::cloud::principal_axes;

/// Metres. A flat piece counts as this thick, so that its proportions are finite.
const THINNEST: f32 = 0.001;
/// Metres. A corner this near a cut lies on it, and is given to neither side alone.
const ON_THE_CUT: f32 = 1e-5;

#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: Vec3,
    pub height: f32,
}

impl Plane {
    /// Negative below it.
    pub fn rise_to(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.height
    }
}

pub struct Piece {
    pub mesh: Mesh,
    /// Its own axes, longest first, as columns.
    pub item_from_own: Mat3,
    /// The least and greatest corners of its box along those.
    pub own_bounds: [Vec3; 2],
}

impl Piece {
    /// `None` if the mesh is empty.
    pub fn new(mesh: Mesh) -> Option<Self> {
        mesh.triangles.first()?;
        let centre = mesh.positions.iter().sum::<Vec3>() / mesh.positions.len() as f32;
        let [long, wide, thin] = principal_axes(mesh.positions.iter().map(|&position| position - centre));
        let item_from_own = Mat3::from_cols(long, wide, thin);
        let own_from_item = item_from_own.transpose();
        let own_bounds = bounds(mesh.positions.iter().map(|&position| own_from_item * position));
        Some(Self { mesh, item_from_own, own_bounds })
    }

    /// Directions that are evenly spread for a cube, made so for this piece's own box. Otherwise nearly all of them
    /// would find a long piece's ends.
    pub fn spread(&self, direction_for_cube: Vec3) -> Vec3 {
        let size = (self.own_bounds[1] - self.own_bounds[0]).max(Vec3::splat(THINNEST));
        self.item_from_own * (direction_for_cube / size)
    }

    pub fn cut_by(&self, planes: &[Plane]) -> Vec<Self> {
        let halves = |mesh: &Mesh, plane: Plane| {
            let reversed = Plane { normal: -plane.normal, height: -plane.height };
            [above(mesh, plane, true), above(mesh, reversed, false)]
        };
        let mut meshes = vec![self.mesh.clone()];
        for &plane in planes {
            meshes = meshes.iter().flat_map(|mesh| halves(mesh, plane)).collect();
        }
        meshes.into_iter().filter_map(Self::new).collect()
    }
}

/// What of a mesh is above a plane. A triangle that lies in the plane goes with the solid that it bounds.
fn above(mesh: &Mesh, plane: Plane, takes_slivers: bool) -> Mesh {
    let snapped = |rise: f32| if rise.abs() < ON_THE_CUT { 0.0 } else { rise };
    let rises = Vec::from_iter(mesh.positions.iter().map(|&position| snapped(plane.rise_to(position))));
    let (mut positions, mut triangles) = (mesh.positions.clone(), Vec::new());
    for (triangle, &corners) in mesh.triangles.iter().enumerate() {
        let corner_rises = at_corners(&rises, corners);
        if corner_rises == [0.0; 3] {
            let facing = mesh.area_vector(triangle).dot(plane.normal);
            triangles.extend((facing < 0.0 || facing == 0.0 && takes_slivers).then_some(corners));
        } else if corner_rises.iter().all(|&rise| rise >= 0.0) {
            triangles.push(corners);
        } else if corner_rises.iter().any(|&rise| rise > 0.0) {
            let mut outline = Vec::new();
            for [start, end] in [[0, 1], [1, 2], [2, 0]].map(|edge| edge.map(|corner| corners[corner] as usize)) {
                if rises[start] >= 0.0 {
                    outline.push(start as u32);
                }
                if rises[start] * rises[end] < 0.0 {
                    outline.push(positions.len() as u32);
                    positions.push(positions[start].lerp(positions[end], rises[start] / (rises[start] - rises[end])));
                }
            }
            triangles.extend(outline[1..].windows(2).map(|pair| [outline[0], pair[0], pair[1]]));
        }
    }
    Mesh::compacted(&positions, triangles).0
}
