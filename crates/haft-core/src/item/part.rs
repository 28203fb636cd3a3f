//! An item's parts, and the sockets and convex shapes that ride on them. All are given in the item frame, at rest.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Level;

/// A piece of an item that is a mesh of its own, such as a magazine.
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
    /// From the finest to the coarsest.
    pub levels: Vec<Level>,
}

impl Part {
    /// A part that hangs from the item itself.
    pub fn new(name: impl Into<String>, pivot: Vec3, levels: Vec<Level>) -> Self {
        Self { name: name.into(), parent: None, pivot, levels }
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
