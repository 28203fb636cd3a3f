//! The kinds of item, and the one table of their defaults.

use std::{fmt, str::FromStr};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Slot;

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
}

/// The hand that takes an item, whichever of left and right that is for a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The dominant hand.
    Main,
    /// The other hand.
    Off,
    /// The hand that draws a bow.
    Draw,
}

/// How many triangles a kind gets unless a spec says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TriangleBudget {
    /// So many for each metre of the item's length.
    PerMetre(u32),
    /// So many whatever the size.
    Fixed(u32),
}

impl TriangleBudget {
    /// The budget of an item that is `length` metres long.
    pub fn for_length(self, length: f32) -> u32 {
        match self {
            Self::PerMetre(rate) => (rate as f32 * length).round() as u32,
            Self::Fixed(count) => count,
        }
    }
}

/// A kind's defaults.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Habits {
    /// The hand that holds it, if any does.
    pub hand: Option<Role>,
    /// How firmly that hand holds it, from 0 to 1.
    pub firmness: f32,
    /// Where it is stowed, best first.
    pub slots: &'static [Slot],
    /// The triangle budget.
    pub triangles: TriangleBudget,
    /// Texels along a side of its maps.
    pub texture: u32,
    /// Metres. Taken where a file's own size is absurd.
    pub usual_length: f32,
    /// Metres, least and greatest. A file's size outside this is taken to be in other units.
    pub believable_length: [f32; 2],
}

impl Kind {
    /// Every kind.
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
    ];

    /// The kind's defaults.
    pub const fn habits(self) -> Habits {
        use Role::{Draw, Main, Off};
        use Slot::{Back, MainBelt, MainHip, MainShoulder, OffBelt, OffHip, OffShoulder, SmallOfBack};
        use TriangleBudget::{Fixed, PerMetre};
        let (hand, triangles, texture, usual_length, believable_length) = match self {
            Self::Blade => (Some(Main), PerMetre(40_000), 2048, 0.95, [0.1, 2.2]),
            Self::Hafted => (Some(Main), PerMetre(40_000), 2048, 0.65, [0.15, 2.0]),
            Self::Staff => (Some(Main), PerMetre(40_000), 2048, 1.7, [0.7, 3.5]),
            Self::Bow => (Some(Off), PerMetre(40_000), 2048, 1.3, [0.5, 2.2]),
            Self::Arrow => (Some(Draw), Fixed(8_000), 1024, 0.75, [0.25, 1.2]),
            Self::Quiver => (None, Fixed(20_000), 2048, 0.6, [0.25, 1.1]),
            Self::Tome => (Some(Off), Fixed(20_000), 1024, 0.28, [0.1, 0.7]),
            Self::Gun => (Some(Main), PerMetre(40_000), 2048, 0.4, [0.1, 1.8]),
            Self::Shield => (Some(Off), Fixed(20_000), 2048, 0.8, [0.2, 1.8]),
        };
        let slots: &[_] = match self {
            Self::Blade | Self::Hafted => &[OffHip, MainHip, MainShoulder, OffShoulder, MainBelt, OffBelt],
            Self::Staff => &[MainShoulder, OffShoulder, Back],
            Self::Bow => &[OffShoulder, MainShoulder, Back],
            Self::Arrow => &[MainBelt, SmallOfBack],
            Self::Quiver => &[SmallOfBack, MainShoulder, MainHip],
            Self::Tome => &[MainBelt, MainHip, OffHip, OffBelt],
            Self::Gun => &[MainHip, OffHip, MainShoulder, OffShoulder, MainBelt, OffBelt],
            Self::Shield => &[Back, OffShoulder],
        };
        // A tight fist twists a bow as it is loosed.
        let firmness = if matches!(self, Self::Bow) { 0.88 } else { 1.0 };
        Habits { hand, firmness, slots, triangles, texture, usual_length, believable_length }
    }

    /// The axis of the item frame that runs from the butt to the far end: +Z for a gun, +Y for the rest.
    pub const fn length_axis(self) -> Vec3 {
        if matches!(self, Self::Gun) { Vec3::Z } else { Vec3::Y }
    }

    /// The name used in specs and sockets files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Blade => "blade",
            Self::Hafted => "hafted",
            Self::Staff => "staff",
            Self::Bow => "bow",
            Self::Arrow => "arrow",
            Self::Quiver => "quiver",
            Self::Tome => "tome",
            Self::Gun => "gun",
            Self::Shield => "shield",
        }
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
