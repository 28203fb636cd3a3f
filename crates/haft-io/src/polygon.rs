//! Cuts faces into triangles.

use glam::Vec3;

/// The triangles of a convex polygon.
pub(crate) fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]])
}

/// The triangles of a strip, all facing as its first does.
pub(crate) fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(3).enumerate().map(|(place, run)| [run[0], run[1 + place % 2], run[2 - place % 2]])
}

/// The triangles of any polygon that does not cross itself, as places in its `outline`, facing as it does.
pub(crate) fn triangles(outline: &[Vec3]) -> Vec<[u32; 3]> {
    let area_vector = |[a, b, c]: [u32; 3]| {
        let [a, b, c] = [a, b, c].map(|corner| outline[corner as usize]);
        (b - a).cross(c - a)
    };
    let fanned = Vec::from_iter(fan(&Vec::from_iter(0..outline.len() as u32)));
    let Some(normal) = fanned.iter().copied().map(area_vector).sum::<Vec3>().try_normalize() else { return fanned };
    if fanned.iter().all(|&corners| area_vector(corners).dot(normal) >= 0.0) {
        return fanned;
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = outline.iter().map(|&point| [across, up].map(|axis| f64::from((point - outline[0]).dot(axis))));
    let mut corners = Vec::<u32>::new();
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    let facing = |&[a, b, c]: &[u32; 3]| if area_vector([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    corners.as_chunks().0.iter().map(facing).collect()
}
