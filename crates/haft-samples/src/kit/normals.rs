//! Normals that are smooth over curves and crisp at edges.

use glam::Vec3;
use haft_io::Part;

use super::Solid;

/// Faces that meet at more than 40° make a crease. The thinnest wire has twelve sides, which meet at 30°.
const CREASE_COSINE: f32 = 0.766;

/// A solid's triangles with normals, and the vertex of the solid that each of the part's vertices came from.
pub fn with_creases(solid: &Solid) -> (Part, Vec<usize>) {
    let areas: Vec<_> = solid.triangles.iter().map(|&corners| solid.area_vector(corners)).collect();
    let facings: Vec<_> = areas.iter().map(|area| area.normalize_or_zero()).collect();
    let vertex_at = solid.triangles.as_flattened();
    let mut corners: Vec<_> = (0..vertex_at.len()).collect();
    corners.sort_by_key(|&corner| vertex_at[corner]);

    let mut part = Part::new(Vec::new(), solid.triangles.clone());
    let mut origins = Vec::new();
    for fan in corners.chunk_by(|&a, &b| vertex_at[a] == vertex_at[b]) {
        let (vertex, first_copy) = (vertex_at[fan[0]] as usize, origins.len());
        for &corner in fan {
            let is_smooth = |&face: &usize| facings[face].dot(facings[corner / 3]) > CREASE_COSINE;
            let faces = fan.iter().map(|corner| corner / 3).filter(is_smooth);
            let normal = faces.map(|face| areas[face]).sum::<Vec3>().normalize_or(Vec3::Y);
            let copy = (first_copy..origins.len()).find(|&copy| part.normals[copy] == normal).unwrap_or_else(|| {
                part.positions.push(solid.vertices[vertex].position);
                part.normals.push(normal);
                origins.push(vertex);
                origins.len() - 1
            });
            part.triangles[corner / 3][corner % 3] = copy as u32;
        }
    }
    (part, origins)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kit::lathe;

    #[test]
    fn a_cylinder_is_smooth_round_its_side_and_crisp_at_its_rims() {
        let (part, _) = with_creases(&lathe(&[[10.0, 0.0], [10.0, 30.0]], 2.0));
        for (position, normal) in part.positions.iter().zip(part.normals) {
            let outwards = position.with_y(0.0).normalize_or_zero();
            assert!(normal.y.abs() > 0.999 || normal.dot(outwards) > 0.999, "{normal} at {position}");
        }
    }
}
