//! Garland and Heckbert's quadrics: the weighted sum of squared distances to a set of planes.

use std::ops::{Add, AddAssign};

use glam::{DMat3, DVec3, Vec3};

/// How strongly a vertex is held near where it was, against the planes. It only settles what they leave free.
const TETHER: f64 = 1e-4;

/// The function `p·Ap + 2 b·p + c`.
#[derive(Clone, Copy, Default)]
pub struct Quadric {
    diagonal: DVec3,
    /// The entries of A in `xy`, `yz` and `zx`.
    off_diagonal: DVec3,
    linear: DVec3,
    constant: f64,
}

impl Quadric {
    pub fn plane(point: Vec3, normal: Vec3, weight: f32) -> Self {
        let (normal, weight) = (normal.as_dvec3(), f64::from(weight));
        let offset = -normal.dot(point.as_dvec3());
        Self {
            diagonal: normal * normal * weight,
            off_diagonal: normal * DVec3::new(normal.y, normal.z, normal.x) * weight,
            linear: normal * offset * weight,
            constant: offset * offset * weight,
        }
    }

    /// The point near `home` where it is least, and its value there.
    pub fn minimum(&self, home: Vec3) -> (Vec3, f32) {
        let (home, DVec3 { x: xy, y: yz, z: zx }) = (home.as_dvec3(), self.off_diagonal);
        let matrix = |d: DVec3| DMat3::from_cols_array(&[d.x, xy, zx, xy, d.y, yz, zx, yz, d.z]);
        let tether = TETHER * self.diagonal.element_sum() + 1e-30;
        let point = home - matrix(self.diagonal + tether).inverse() * (matrix(self.diagonal) * home + self.linear);
        let value = point.dot(matrix(self.diagonal) * point + 2.0 * self.linear) + self.constant;
        (point.as_vec3(), value.max(0.0) as f32)
    }
}

impl Add for Quadric {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            diagonal: self.diagonal + other.diagonal,
            off_diagonal: self.off_diagonal + other.off_diagonal,
            linear: self.linear + other.linear,
            constant: self.constant + other.constant,
        }
    }
}

impl AddAssign for Quadric {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
