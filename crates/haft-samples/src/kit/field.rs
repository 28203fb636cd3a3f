//! Soft shapes, described by their distance from a point: negative inside and positive outside.

use glam::{FloatExt, USizeVec3, Vec3};

use super::solid::{Solid, Vertex};

/// Rounds of evening out the vertices, each of which ends by putting them back on the surface.
const RELAXATIONS: usize = 3;

/// A rod with round ends, each a centre and a radius.
pub fn capsule(point: Vec3, (from, from_radius): (Vec3, f32), (to, to_radius): (Vec3, f32)) -> f32 {
    let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, along)) - from_radius.lerp(to_radius, along)
}

/// An ellipsoid. The distance is true only near its surface.
pub fn ellipsoid(point: Vec3, centre: Vec3, radii: Vec3) -> f32 {
    let scaled = (point - centre) / radii;
    (scaled.length() - 1.0) / (scaled.normalize_or(Vec3::X) / radii).length()
}

/// Two shapes as one, with a fillet about `width` wide where they meet.
pub fn blend(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / width).max(0.0);
    a.min(b) - overlap * overlap * width / 4.0
}

/// The surface of a shape that lies between two corners, by surface nets. Gaps narrower than `step` may close.
pub fn surface(low: Vec3, high: Vec3, step: f32, distance: impl Fn(Vec3) -> f32) -> Solid {
    let size = ((high - low) / step).ceil().as_usizevec3() + 1;
    let strides = [1, size.x, size.x * size.y];
    let node = |index: usize| USizeVec3::new(index % size.x, index / size.x % size.y, index / strides[2]);
    let position = |index: usize| low + node(index).as_vec3() * step;
    let mut inside: Vec<_> = (0..size.element_product()).map(|index| distance(position(index)) < 0.0).collect();
    while let Some(pinch) = pinch(&inside, strides) {
        inside[pinch] = false;
    }

    // Each edge of the grid that crosses the surface makes a quad, from the four cells round that edge.
    let mut vertex_in_cell = vec![None; inside.len()];
    let mut points = Vec::new();
    let mut quads = Vec::new();
    for index in (0..inside.len()).filter(|&index| node(index).min_element() > 0 && (node(index) + 1).cmplt(size).all())
    {
        for axis in (0..3).filter(|&axis| inside[index] != inside[index + strides[axis]]) {
            let (u, v) = (strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
            let cells = if inside[index] { [u + v, v, 0, u] } else { [u, 0, v, u + v] };
            quads.push(cells.map(|back| {
                *vertex_in_cell[index - back].get_or_insert_with(|| {
                    points.push(position(index - back) + step / 2.0);
                    points.len() - 1
                })
            }));
        }
    }

    for _ in 0..RELAXATIONS {
        points = neighbours_means(&points, &quads).into_iter().map(|point| project(point, &distance)).collect();
    }
    let split = |[a, b, c, d]: [usize; 4]| {
        let is_shorter = points[a].distance(points[c]) < points[b].distance(points[d]);
        if is_shorter { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    };
    let triangles = quads.into_iter().flat_map(split).map(|corners| corners.map(|corner| corner as u32)).collect();
    let vertices = points.into_iter().map(|position| Vertex { position, along: 0.0, around: 0.0, shade: 1.0 });
    Solid { vertices: vertices.collect(), triangles }
}

/// A node that touches another only across a square's diagonal, where two sheets of the surface would share an edge.
fn pinch(inside: &[bool], [x, y, z]: [usize; 3]) -> Option<usize> {
    let mut squares = (0..inside.len() - y - z)
        .flat_map(|at| [(x, y), (y, z), (z, x)].map(|(u, v)| [at, at + u, at + u + v, at + v]));
    squares.find_map(|square| match square.map(|node| inside[node]) {
        [true, false, true, false] => Some(square[0]),
        [false, true, false, true] => Some(square[1]),
        _ => None,
    })
}

fn neighbours_means(points: &[Vec3], quads: &[[usize; 4]]) -> Vec<Vec3> {
    let mut sums: Vec<_> = points.iter().map(|point| point.extend(1.0)).collect();
    for quad in quads {
        (0..4).for_each(|corner| sums[quad[corner]] += points[quad[(corner + 1) % 4]].extend(1.0));
    }
    sums.into_iter().map(|sum| sum.truncate() / sum.w).collect()
}

/// The nearest point of the surface.
fn project(point: Vec3, distance: impl Fn(Vec3) -> f32) -> Vec3 {
    (0..3).fold(point, |point, _| {
        let slope = Vec3::AXES.map(|axis| distance(point + axis * 0.1) - distance(point - axis * 0.1));
        point - Vec3::from(slope).normalize_or_zero() * distance(point)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sphere_is_closed_and_faces_outwards() {
        let sphere = surface(Vec3::splat(-13.0), Vec3::splat(13.0), 1.0, |point| point.length() - 10.0);
        assert!(sphere.is_closed());
        assert!((sphere.volume() / 4188.8 - 1.0).abs() < 0.02, "{}", sphere.volume());
    }
}
