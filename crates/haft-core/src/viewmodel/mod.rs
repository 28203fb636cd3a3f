//! How a first-person weapon moves, and where its points seem to be.
//!
//! All of it is in the eye's space: metres, with +X to the right, +Y up and -Z ahead.

mod motion;
mod pose;

use glam::Vec3;

pub use self::motion::Motion;
pub use self::pose::{Bob, Placement, Recoil, Sight, Sway, ViewmodelPose};

/// The point that a lens with the field of view `to` shows where one with `from` shows `point_in_eye`, at the same
/// depth. Both fields of view are vertical, in radians.
pub fn through_lens(point_in_eye: Vec3, from: f32, to: f32) -> Vec3 {
    let spread = (to / 2.0).tan() / (from / 2.0).tan();
    point_in_eye * Vec3::new(spread, spread, 1.0)
}
