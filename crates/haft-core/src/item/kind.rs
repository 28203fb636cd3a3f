//! The kinds of item. All that differs between them is in their habits.

use std::{fmt, str::FromStr};

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What an item is, which decides how it is measured and held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A sword or knife. +Y is the point and +Z the edge.
    Blade,
    /// An axe, mace, hammer, torch, wand or tool. +Y is the head and +Z its edge or face.
    Hafted,
    /// A staff, spear or polearm. +Y is the head and +Z its edge, if it has one.
    Staff,
    /// +Y is the upper limb and +Z where the arrow flies.
    Bow,
    /// +Y is the head and +Z the cock feather. Held by the nock.
    Arrow,
    /// +Y is the mouth and +Z faces away from the body.
    Quiver,
    /// A closed book. +Y runs along the spine and +Z from the spine to the fore-edge.
    Tome,
    /// +Y is up and +Z the muzzle. The grip has its own raked axis.
    Gun,
    /// +Y is the top and +Z the face.
    Shield,
    /// Anything else that is held, such as a mug. +Y is its top and +Z faces away from the wrist.
    Prop,
    /// Any sight that mounts on a gun, and has a gun's axes.
    Scope,
    /// Anything that mounts on a muzzle, and has a gun's axes.
    Suppressor,
    /// A handle that mounts under a gun, and has a gun's axes.
    Foregrip,
    /// A scabbard or a holster, in the frame of what it holds. It is only ever a part of that item's kit.
    Scabbard,
}

impl Kind {
    /// Every kind that a spec can name.
    pub const ALL: &[Self] = &[
        Self::Blade,
        Self::Hafted,
        Self::Staff,
        Self::Bow,
        Self::Arrow,
        Self::Quiver,
        Self::Tome,
        Self::Gun,
        Self::Shield,
        Self::Prop,
        Self::Scope,
        Self::Suppressor,
        Self::Foregrip,
    ];

    /// The axis of the item frame that runs from the butt to the far end: +Z for what lies along a barrel, +Y for the rest.
    pub const fn length_axis(self) -> Vec3 {
        self.habits().length_axis
    }

    /// The name used in specs and sockets files.
    pub const fn name(self) -> &'static str {
        self.habits().name
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A word that names no [`Kind`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownKind(String);

impl fmt::Display for UnknownKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
        write!(formatter, "`{}` is not a kind; the kinds are {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownKind {}

impl FromStr for Kind {
    type Err = UnknownKind;

    /// Ignores case.
    fn from_str(word: &str) -> Result<Self, UnknownKind> {
        let named = Self::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(word.trim()));
        named.copied().ok_or_else(|| UnknownKind(word.to_owned()))
    }
}
