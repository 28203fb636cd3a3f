//! The convex hull of a few points, and how far others lie outside it. Lengths are metres.

use glam::{Mat3, Vec2, Vec3};

use super::mesh::{Mesh, Spot};
use super::numbers::best_by;

/// Half the side of a tiny tetrahedron in the middle of every hull, by which a flat or straight one still has an inside.
const CORE: f32 = 0.0002;
const TETRAHEDRON: [Vec3; 4] =
    [Vec3::ONE, Vec3::new(1.0, -1.0, -1.0), Vec3::new(-1.0, 1.0, -1.0), Vec3::new(-1.0, -1.0, 1.0)];

pub struct Hull {
    /// Its triangles face outwards.
    pub mesh: Mesh,
    /// Each triangle's normal, and its height along that.
    planes: Vec<(Vec3, f32)>,
}

/// A point outside a hull.
#[derive(Clone, Copy)]
pub struct Stray {
    pub nearest: Spot,
    /// From there to the point.
    pub offset: Vec3,
}

impl Hull {
    /// `None` if there are no points, or rounding defeats the search.
    pub fn of(points: &[Vec3]) -> Option<Self> {
        let centre = Some(points.iter().sum::<Vec3>() / points.len() as f32).filter(|centre| centre.is_finite())?;
        let mut points = [points, &TETRAHEDRON.map(|corner| centre + CORE * corner)].concat();
        points.sort_by_key(|point| point.to_array().map(f32::to_bits));
        points.dedup();
        let even_from_offset = evening(points.iter().map(|&point| point - centre));
        let even = Vec::from_iter(points.iter().map(|&point| (even_from_offset * (point - centre)).to_array().into()));
        let (corners, triangles) = parry3d::transformation::try_convex_hull(&even).ok()?;
        let original = |corner| even.iter().position(|point| point == corner).map(|index| points[index]);
        let mesh = Mesh { positions: corners.iter().map(original).collect::<Option<_>>()?, triangles };
        let plane = |triangle: usize| {
            let normal = mesh.area_vector(triangle).normalize_or_zero();
            // A sliver's normal is unsure, and must not cut off any of the hull.
            (normal, mesh.positions.iter().map(|corner| corner.dot(normal)).fold(f32::MIN, f32::max))
        };
        Some(Self { planes: (0..mesh.triangles.len()).map(plane).collect(), mesh }).filter(|hull| hull.volume() > 0.0)
    }

    pub fn volume(&self) -> f32 {
        let apex = self.mesh.positions[0];
        let cone = |triangle: usize| self.mesh.area_vector(triangle).dot(self.mesh.corners(triangle)[0] - apex) / 3.0;
        (0..self.planes.len()).map(cone).sum()
    }

    /// `None` if the point is inside, or within `slack` of it.
    pub fn stray(&self, point: Vec3, slack: f32) -> Option<Stray> {
        let mut best: Option<Stray> = None;
        for (triangle, &(normal, height)) in self.planes.iter().enumerate() {
            if normal.dot(point) <= height {
                continue;
            }
            let weights = nearest_on_triangle(self.mesh.corners(triangle), point);
            let nearest = Spot { triangle: triangle as u32, weights };
            let offset = point - self.mesh.point(nearest);
            if offset.length_squared() <= slack * slack {
                return None;
            }
            if best.is_none_or(|best| offset.length_squared() < best.offset.length_squared()) {
                best = Some(Stray { nearest, offset });
            }
        }
        best
    }
}

/// Makes a cloud about as wide and as thick as it is long. Parry would take a string or a vane for a line or a plane.
fn evening(offsets: impl Iterator<Item = Vec3> + Clone) -> Mat3 {
    let longest = |part: &dyn Fn(Vec3) -> Vec3| {
        best_by(offsets.clone().map(part), |offset| offset.length_squared()).unwrap_or_default()
    };
    let long = longest(&|offset| offset);
    let wide = longest(&|offset| offset.reject_from(long));
    let normal = long.cross(wide).normalize();
    let thickness = longest(&|offset| normal * offset.dot(normal)).length();
    Mat3::from_cols(long / long.length_squared(), wide / wide.length_squared(), normal / thickness).transpose()
}

/// The shares of the second and third corners.
fn nearest_on_triangle([a, b, c]: [Vec3; 3], point: Vec3) -> Vec2 {
    let normal = (b - a).cross(c - a);
    let areas = Vec2::new((point - a).cross(c - a).dot(normal), (b - a).cross(point - a).dot(normal));
    let weights = areas / normal.length_squared();
    if weights.min_element() >= 0.0 && weights.element_sum() <= 1.0 {
        return weights;
    }
    let on_edge = |start: Vec3, end: Vec3, at_start: Vec2, at_end: Vec2| {
        let share = ((point - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
        (start.lerp(end, share).distance_squared(point), at_start.lerp(at_end, share))
    };
    let others = [on_edge(b, c, Vec2::X, Vec2::Y), on_edge(c, a, Vec2::Y, Vec2::ZERO)];
    let first = on_edge(a, b, Vec2::ZERO, Vec2::X);
    others.into_iter().fold(first, |best, next| if next.0 < best.0 { next } else { best }).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_hull_has_an_outside_in_its_own_plane() {
        let hull = Hull::of(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y]).unwrap();
        assert!(hull.stray(Vec3::new(0.9, 0.2, 0.0), 1e-4).is_none());
        let beside = hull.stray(Vec3::new(1.5, 0.2, 0.0), 1e-4).unwrap();
        assert!(beside.offset.abs_diff_eq(Vec3::X / 2.0, 1e-5));
    }

    #[test]
    fn a_long_line_has_an_outside() {
        let hull = Hull::of(&[Vec3::ZERO, Vec3::new(1.0, 2.0, 0.0)]).unwrap();
        let above = hull.stray(Vec3::new(0.25, 0.5, 0.01), 1e-4).unwrap();
        assert!(above.offset.abs_diff_eq(Vec3::Z * 0.01, 5e-4));
    }

    #[test]
    fn one_point_has_a_hull_and_none_has_none() {
        assert!(Hull::of(&[Vec3::ONE; 5]).is_some_and(|hull| hull.volume() > 0.0));
        assert!(Hull::of(&[]).is_none());
    }
}
