//! The faces of one of a mesh's materials, as a [`Part`].

use std::collections::HashMap;

use glam::{Vec2, Vec4};

use super::{vec3, vec4};
use crate::Part;
use crate::image::linear_colours;

/// The most sets of UVs that are read. Engines draw with two, and keep data in two more.
const UV_SETS: usize = 4;

/// Also returns the mesh's index for each of the part's vertices.
pub fn part(mesh: &ufbx::Mesh, faces: &ufbx::MeshPart) -> (Part, Vec<u32>) {
    let uv_sets = Vec::from_iter(mesh.uv_sets.iter().map(|set| &set.vertex_uv).take(UV_SETS));
    let index_in = |indices: &[u32], corner: usize| indices.get(corner).copied().unwrap_or(u32::MAX);
    let (mut vertex_of, mut firsts, mut triangles) = (HashMap::new(), Vec::new(), Vec::new());
    let mut vertex = |corner: u32| {
        let corner = corner as usize;
        let own = [&mesh.vertex_indices, &mesh.skinned_normal.indices, &mesh.vertex_color.indices];
        let of_uvs: [_; UV_SETS] =
            std::array::from_fn(|set| uv_sets.get(set).map_or(0, |it| index_in(&it.indices, corner)));
        *vertex_of.entry((own.map(|indices| index_in(indices, corner)), of_uvs)).or_insert_with(|| {
            firsts.push(corner);
            firsts.len() as u32 - 1
        })
    };
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    for &face in &faces.face_indices {
        let count = mesh.triangulate_face(&mut corners, mesh.faces[face as usize]) as usize;
        triangles.extend(corners.as_chunks::<3>().0[..count].iter().map(|triangle| triangle.map(&mut vertex)));
    }

    let mut part = Part::new(firsts.iter().map(|&corner| vec3(mesh.skinned_position[corner])).collect(), triangles);
    if mesh.vertex_normal.exists && mesh.skinned_normal.exists {
        let normals = values_at(&mesh.skinned_normal.values, &mesh.skinned_normal.indices, &firsts);
        part.normals = normals.map(|normal| vec3(normal.unwrap_or_default()).normalize_or_zero()).collect();
    }
    if mesh.vertex_color.exists {
        let colours = values_at(&mesh.vertex_color.values, &mesh.vertex_color.indices, &firsts);
        part.colours = linear_colours(colours.map(|colour| colour.map_or(Vec4::ONE, vec4)).collect());
    }
    let downwards =
        |uv: Option<ufbx::Vec2>| Vec2::new(uv.unwrap_or_default().x as f32, 1.0 - uv.unwrap_or_default().y as f32);
    part.uv_sets =
        uv_sets.iter().map(|set| values_at(&set.values, &set.indices, &firsts).map(downwards).collect()).collect();
    part.uv_sets.resize(uv_sets.len().max(1), Vec::new());
    (part, firsts.iter().map(|&corner| mesh.vertex_indices[corner]).collect())
}

/// In an OBJ, some faces may lack an attribute that others have.
fn values_at<T: Copy>(values: &[T], indices: &[u32], corners: &[usize]) -> impl Iterator<Item = Option<T>> {
    corners.iter().map(|&corner| values.get(*indices.get(corner)? as usize).copied())
}
