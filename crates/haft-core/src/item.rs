//! What a build measured: the contents of a sockets file.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use crate::Kind;

/// A built item's data. Points and directions are in the item frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    /// The format version that the data was saved in.
    pub version: u32,
    /// The name of the item's folder and files.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Takes the source's scene coordinates to the item frame, before any reshaping.
    pub source_to_item: Mat4,
    /// The least and greatest corners of the box round the mesh.
    pub bounds: [Vec3; 2],
    /// The main grip, at the origin, and then any others.
    pub grips: Vec<Grip>,
    /// Named places, which are also empty nodes in the GLB.
    #[serde(default)]
    pub sockets: BTreeMap<String, Vec3>,
}

impl Item {
    /// The format version that this release writes.
    pub const VERSION: u32 = 1;

    /// An item with one grip, and as yet no size and no sockets.
    pub fn new(name: impl Into<String>, kind: Kind, grip: Grip) -> Self {
        Self {
            version: Self::VERSION,
            name: name.into(),
            kind,
            source_to_item: Mat4::IDENTITY,
            bounds: [Vec3::ZERO; 2],
            grips: vec![grip],
            sockets: BTreeMap::new(),
        }
    }

    /// Metres: the longest extent in the item frame.
    pub fn length(&self) -> f32 {
        (self.bounds[1] - self.bounds[0]).max_element()
    }
}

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
}

impl Grip {
    /// A grip of the given size at the origin, along +Y.
    pub fn new(thickness: f32, depth: f32, length: f32) -> Self {
        Self { point: Vec3::ZERO, axis: Vec3::Y, thickness, depth, length, form: GripForm::Handle }
    }

    /// +X, made square to the axis.
    pub fn across(&self) -> Vec3 {
        Vec3::X.reject_from(self.axis).normalize_or(Vec3::NEG_Y)
    }

    /// The working side, made square to the axis.
    pub fn forward(&self) -> Vec3 {
        self.across().cross(self.axis)
    }
}
