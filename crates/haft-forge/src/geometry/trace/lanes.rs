//! Vector algebra on eight vectors at once. Everything is inlined, so that it takes on its caller's instruction set.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

use super::Vectors;

#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &Vectors) -> Self {
        Self([f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)])
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self([f32x8::splat(simd, vector.x), f32x8::splat(simd, vector.y), f32x8::splat(simd, vector.z)])
    }

    #[inline(always)]
    pub fn minus(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32x8<S>) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }

    #[inline(always)]
    pub fn max(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0].max(x), self.0[1].max(y), self.0[2].max(z)])
    }

    #[inline(always)]
    pub fn dot(self, Self([x, y, z]): Self) -> f32x8<S> {
        self.0[0].mul_add(x, self.0[1].mul_add(y, self.0[2] * z))
    }

    #[inline(always)]
    pub fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b.mul_sub(z, c * y), c.mul_sub(x, a * z), a.mul_sub(y, b * x)])
    }
}
