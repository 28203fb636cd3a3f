//! What a hand closes on.

use glam::{Affine3A, Mat3, Vec3};
use serde::{Deserialize, Serialize};

/// A stretch that a hand closes on. Lengths are metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grip {
    /// The centre.
    pub point: Vec3,
    /// The unit direction that leaves the fist past the index finger.
    pub axis: Vec3,
    /// The full width through the palm, along [`Grip::across`].
    pub thickness: f32,
    /// The full width along the fingers, along [`Grip::forward`].
    pub depth: f32,
    /// How much of it a hand can use.
    pub length: f32,
    /// What the hand finds there.
    #[serde(default)]
    pub form: GripForm,
    /// Its exact shape and what lies near it. Without this it is taken to be an even oval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface: Option<GripSurface>,
}

/// The item's surface round a grip, guards and pommels included, as distances from the grip's axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GripSurface {
    /// Metres between rings. The middle ring is at the grip's point.
    pub spacing: f32,
    /// Tenths of a millimetre, ring by ring along the axis. Each ring goes evenly round, from [`Grip::forward`] towards
    /// [`Grip::across`]. Zero means that nothing is there.
    pub rings: Vec<Vec<u16>>,
}

impl GripSurface {
    /// Metres in one unit of [`GripSurface::rings`].
    pub const UNIT: f32 = 1e-4;

    /// A surface of the given rings.
    pub fn new(spacing: f32, rings: Vec<Vec<u16>>) -> Self {
        Self { spacing, rings }
    }
}

/// What there is to hold at a [`Grip`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GripForm {
    /// A bar with a surface all round.
    #[default]
    Handle,
    /// The edge of a slab, such as a book, which carries on past the grip's depth.
    Spine,
    /// A place with no surface to match: an arrow's nock, a quiver's middle, or behind a shield that has no handle.
    Notional,
    /// A whole thing that the hand wraps, such as a bottle.
    Body,
    /// The edge of something small, between the thumb and a finger.
    Pinch,
    /// A bar along +Z that the item hangs from, as a lantern does.
    Bail,
}

impl Grip {
    /// A grip of the given size at the origin, along +Y.
    pub fn new(thickness: f32, depth: f32, length: f32) -> Self {
        Self { point: Vec3::ZERO, axis: Vec3::Y, thickness, depth, length, form: GripForm::Handle, surface: None }
    }

    /// +X, made square to the axis.
    pub fn across(&self) -> Vec3 {
        Vec3::X.reject_from(self.axis).normalize_or(Vec3::NEG_Y)
    }

    /// Takes the grip's own frame, with its point as the origin and its axis as +Y, to the item's.
    pub fn item_from_grip(&self) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::from_cols(self.across(), self.axis, self.forward()), self.point)
    }

    /// Radians by which its axis leans from +Y towards +Z, as a gun's does towards the muzzle.
    pub(crate) fn rake(&self) -> f32 {
        self.axis.z.atan2(self.axis.y)
    }

    /// The working side, made square to the axis.
    pub fn forward(&self) -> Vec3 {
        self.across().cross(self.axis)
    }
}
