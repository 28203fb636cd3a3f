//! Four points at once, so that a solve runs on the processor's vector unit.

use glam::{Affine3A, Vec3, Vec3A, Vec4, Vec4Swizzles};

/// Four points, component by component.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quad {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

impl Quad {
    /// As homogeneous points whose fourth components are `weights`.
    #[inline]
    pub fn transformed(self, transform: &Affine3A, weights: Vec4) -> Self {
        let (axes, shift) = (&transform.matrix3, transform.translation.extend(0.0));
        let [a, b, c] = [axes.x_axis.extend(0.0), axes.y_axis.extend(0.0), axes.z_axis.extend(0.0)];
        Self {
            x: a.xxxx() * self.x + b.xxxx() * self.y + c.xxxx() * self.z + shift.xxxx() * weights,
            y: a.yyyy() * self.x + b.yyyy() * self.y + c.yyyy() * self.z + shift.yyyy() * weights,
            z: a.zzzz() * self.x + b.zzzz() * self.y + c.zzzz() * self.z + shift.zzzz() * weights,
        }
    }

    pub fn points(self) -> [Vec3; 4] {
        [0, 1, 2, 3].map(|place| Vec3::new(self.x[place], self.y[place], self.z[place]))
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }

    /// Each less `vector` times its own factor.
    #[inline]
    pub fn less(self, vector: Vec3A, factors: Vec4) -> Self {
        Self { x: self.x - factors * vector.x, y: self.y - factors * vector.y, z: self.z - factors * vector.z }
    }

    #[inline]
    pub fn dot(self, vector: Vec3A) -> Vec4 {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }

    #[inline]
    pub fn lengths(self) -> Vec4 {
        roots(self.x * self.x + self.y * self.y + self.z * self.z)
    }
}

#[inline]
pub fn roots(squares: Vec4) -> Vec4 {
    Vec4::new(squares.x.sqrt(), squares.y.sqrt(), squares.z.sqrt(), squares.w.sqrt())
}

/// The whole parts, as numbers and as indices, of values from 0 to a few million.
#[inline]
pub fn wholes(values: Vec4) -> (Vec4, [usize; 4]) {
    /// 2²³. Adding it rounds, and leaves the result in the lowest bits.
    const SHIFT: f32 = 8_388_608.0;
    /// Those bits.
    const WHOLE_BITS: u32 = 0x3F_FFFF;

    let shifted = (values - 0.5).max(Vec4::ZERO) + SHIFT;
    (shifted - SHIFT, shifted.to_array().map(|value| (value.to_bits() & WHOLE_BITS) as usize))
}

impl From<Vec3> for Quad {
    fn from(point: Vec3) -> Self {
        Self { x: Vec4::splat(point.x), y: Vec4::splat(point.y), z: Vec4::splat(point.z) }
    }
}
