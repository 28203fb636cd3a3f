//! An item's parts, and the sockets and convex shapes that ride on them. All are given in the item frame, at rest.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Level;
use crate::pose::Similarity;

/// A piece of an item that can move by itself, such as a magazine: a mesh of its own, or a bone of the item's skin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The name of its node in the GLB.
    pub name: String,
    /// An index into [`Item::parts`](crate::Item::parts), less than its own. `None` is the item itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// The origin of its meshes, which have the item's axes.
    pub pivot: Vec3,
    /// From the finest to the coarsest. A bare bone has none.
    pub levels: Vec<Level>,
    /// What it does when a gun is fired or reloaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<PartRole>,
    /// How it moves against its parent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joint: Option<PartJoint>,
}

/// What a part does when a gun is fired or reloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PartRole {
    /// It flies back with each shot, throws out a shell, and returns.
    Slide,
    /// The same, inside a receiver.
    Bolt,
    /// The support hand works it after each shot.
    Pump,
    /// The finger presses it.
    Trigger,
    /// It makes its whole travel with each shot, and returns.
    Hammer,
    /// It turns on by its travel with each shot.
    Cylinder,
    /// A reload takes it out, and seats another.
    Magazine,
}

impl PartRole {
    /// Every role.
    pub const ALL: &[Self] =
        &[Self::Slide, Self::Bolt, Self::Pump, Self::Trigger, Self::Hammer, Self::Cylinder, Self::Magazine];

    /// The name used in specs and sockets files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Slide => "slide",
            Self::Bolt => "bolt",
            Self::Pump => "pump",
            Self::Trigger => "trigger",
            Self::Hammer => "hammer",
            Self::Cylinder => "cylinder",
            Self::Magazine => "magazine",
        }
    }
}

/// How a part moves. Its travel runs from 0, as it was modelled, to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PartJoint {
    /// By this many metres.
    Slides(Vec3),
    /// It slides by this many metres, and is then free.
    ComesOff(Vec3),
    /// It turns.
    Hinges {
        /// A point on its axis.
        centre: Vec3,
        /// That axis, times the radians of its whole travel.
        turn: Vec3,
    },
    /// It hangs, and has no travel.
    Swings {
        /// The point that it hangs from.
        from: Vec3,
        /// Where its weight is, or the next link hangs.
        to: Vec3,
    },
}

impl PartJoint {
    /// What takes the part's points from rest to where they are.
    pub(crate) fn at(self, travel: f32) -> Similarity {
        match self {
            Self::Slides(whole) | Self::ComesOff(whole) => Similarity::shift((whole * travel).into()),
            Self::Hinges { centre, turn } => {
                Similarity::IDENTITY.turned_about(centre.into(), Quat::from_scaled_axis(turn * travel))
            }
            Self::Swings { .. } => Similarity::IDENTITY,
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        match self {
            Self::Slides(whole) | Self::ComesOff(whole) => whole.is_finite(),
            Self::Hinges { centre: one, turn: other } | Self::Swings { from: one, to: other } => {
                one.is_finite() && other.is_finite()
            }
        }
    }
}

impl Part {
    /// A part that hangs from the item itself.
    pub fn new(name: impl Into<String>, pivot: Vec3, levels: Vec<Level>) -> Self {
        Self { name: name.into(), parent: None, pivot, levels, role: None, joint: None }
    }

    /// Whether a word is its name or its role's, in any case.
    pub(crate) fn answers_to(&self, word: &str) -> bool {
        let is_word =
            |own: &str| own.chars().flat_map(char::to_lowercase).eq(word.chars().flat_map(char::to_lowercase));
        is_word(&self.name) || self.role.is_some_and(|role| is_word(role.name()))
    }

    /// What takes its points from rest to where they are, given a motion about its pivot.
    #[inline]
    pub(crate) fn about_pivot(&self, motion: Similarity) -> Similarity {
        let pivot = self.pivot.into();
        Similarity { translation: pivot + motion.translation - motion.vector(pivot), ..motion }
    }
}

/// The convex hull of some points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// Its corners.
    pub points: Vec<Vec3>,
    /// An index into [`Item::parts`](crate::Item::parts). `None` is the item itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
}

impl Shape {
    /// A shape on the item itself.
    pub fn new(points: Vec<Vec3>) -> Self {
        Self { points, part: None }
    }
}

/// What a socket has besides its point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SocketFrame {
    /// Takes the socket's axes to the item's. As on an item, its +Y is its tip and its +Z its working side.
    pub turn: Quat,
    /// An index into [`Item::parts`](crate::Item::parts). `None` is the item itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
}

impl SocketFrame {
    /// A socket on the item itself, turned so.
    pub fn turned(turn: Quat) -> Self {
        Self { turn, part: None }
    }
}

/// A named place on an item, with axes of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Socket {
    /// Its place and direction.
    pub item_from_socket: Affine3A,
    /// An index into [`Item::parts`](crate::Item::parts). `None` is the item itself.
    pub part: Option<usize>,
}
