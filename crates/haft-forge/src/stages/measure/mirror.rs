//! Compares a model with its reflections.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashSet;

use super::cloud::Cloud;
use super::signs::LEAST_SIZE;
use crate::geometry::numbers::{mean, median};

/// Cubes along the length, in which they are compared. With fewer, a pistol is like its own upside down.
const CUBES: f32 = 48.0;
/// One point in this many is reflected, for speed.
const THINNING: usize = 4;

pub struct Mirror {
    /// Of a cube.
    side: f32,
    filled: FxHashSet<IVec3>,
    sparse: Cloud,
}

impl Mirror {
    pub fn new(cloud: &Cloud, length: f32) -> Self {
        let side = length.max(LEAST_SIZE) / CUBES;
        Self { side, filled: cloud.places().map(|at| cube(at, side)).collect(), sparse: cloud.thinned(THINNING) }
    }

    /// The share of the surface that lands on surface, when reflected about its middle along the unit vector `across`.
    pub fn likeness(&self, across: Vec3) -> f32 {
        let middle = across * median(self.sparse.places().map(|at| at.dot(across))).unwrap_or(0.0);
        let reflected = self.sparse.places().map(|at| (at - middle).reflect(across) + middle);
        mean(reflected.map(|at| f32::from(self.filled.contains(&cube(at, self.side)))))
    }
}

fn cube(at: Vec3, side: f32) -> IVec3 {
    (at / side).round().as_ivec3()
}
