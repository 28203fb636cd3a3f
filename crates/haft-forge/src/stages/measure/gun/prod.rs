//! Finds a crossbow's prod, which lies across it where a gun is thinnest.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashSet;

use crate::geometry::numbers::{best_by, mean};
use crate::stages::measure::cloud::Cloud;

/// A prod spans at least this share of the model's longest extent.
const LEAST_SPAN: f32 = 0.45;
/// Cubes along that extent, in which the model is compared with its reflection. With fewer, a pistol is like its own.
const CUBES: f32 = 48.0;
/// The share of the surface whose reflection lies on the model too, across a prod.
const MIRRORED: f32 = 0.85;
/// The share of the span, from the middle, beyond which there is only prod.
const LIMBS: f32 = 0.2;
/// The limbs fill less than this share of the surface. A slab that is merely symmetrical has more out there.
const MOST_IN_LIMBS: f32 = 0.45;

/// Unit vectors.
pub struct Prod {
    /// From one tip to the other.
    pub across: Vec3,
    /// Along the stock, towards the end that the prod is at.
    pub forward: Vec3,
}

/// `None` for any other gun. `cloud` is centred on the origin.
pub fn prod(cloud: &Cloud) -> Option<Prod> {
    let [first, second, _] = cloud.principal_axes();
    let longest = cloud.extent(first).max(cloud.extent(second));
    let cube = |at: Vec3| (at * CUBES / longest).round().as_ivec3();
    let filled: FxHashSet<IVec3> = cloud.places().map(cube).collect();
    let symmetry = |across: Vec3| mean(cloud.places().map(|at| f32::from(filled.contains(&cube(at.reflect(across))))));

    let (across, along) = best_by([(first, second), (second, first)], |&(across, _)| symmetry(across))?;
    let span = cloud.extent(across);
    let limbs = cloud.only(|point| point.at.dot(across).abs() > LIMBS * span);
    let is_slender = (limbs.0.len() as f32) < MOST_IN_LIMBS * cloud.0.len() as f32;
    let [back, front] = cloud.range(along);
    let forward = along * (limbs.centre().dot(along) - back.midpoint(front)).signum();
    (span > LEAST_SPAN * longest && is_slender && symmetry(across) > MIRRORED).then_some(Prod { across, forward })
}
