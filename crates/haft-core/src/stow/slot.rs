//! The named places on a body, and what a spec may say of an item's.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Item, Side};

/// A place on the body. "Main" is the side of the dominant hand, and everything mirrors for a left-handed character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Slot {
    /// Where a sword hangs, to be drawn across the body.
    OffHip,
    /// Where a holster is.
    MainHip,
    /// Across the back, up over the off shoulder.
    OffShoulder,
    /// Across the back, up over the main shoulder.
    MainShoulder,
    /// Upright on the back, outside anything slung across it.
    Back,
    /// Across the lower back, opening towards the main hand.
    SmallOfBack,
    /// From the belt, behind the off hip.
    OffBelt,
    /// From the belt, behind the main hip.
    MainBelt,
}

/// A part of the body that a stowed item follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Anchor {
    /// The pelvis.
    Hips,
    /// The top of the spine.
    Chest,
}

/// How an item is stowed, where that differs from its kind's habit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Stow {
    /// Where it goes if that is free.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<Slot>,
    /// One joint for it to follow rigidly. By default it bends with the back, or gives way to a thigh.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bone: Option<Anchor>,
    /// Metres from its measured place: towards the main side, up, and forward.
    pub offset: Vec3,
    /// Degrees about its own X, Y and Z.
    pub turn: Vec3,
}

impl Slot {
    /// Every slot.
    pub const ALL: &[Self] = &[
        Self::OffHip,
        Self::MainHip,
        Self::OffShoulder,
        Self::MainShoulder,
        Self::Back,
        Self::SmallOfBack,
        Self::OffBelt,
        Self::MainBelt,
    ];

    /// The name used in specs and sockets files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::OffHip => "off_hip",
            Self::MainHip => "main_hip",
            Self::OffShoulder => "off_shoulder",
            Self::MainShoulder => "main_shoulder",
            Self::Back => "back",
            Self::SmallOfBack => "small_of_back",
            Self::OffBelt => "off_belt",
            Self::MainBelt => "main_belt",
        }
    }

    /// Gear is put on in this order, so a higher layer lies over a lower one.
    pub(super) fn layer(self) -> u8 {
        match self {
            Self::OffHip | Self::MainHip => 0,
            Self::OffBelt | Self::MainBelt => 1,
            Self::SmallOfBack => 2,
            Self::OffShoulder | Self::MainShoulder => 3,
            Self::Back => 4,
        }
    }

    /// Whether it hangs from the belt. The rest is slung on the back.
    pub(super) fn is_belted(self) -> bool {
        matches!(self, Self::OffHip | Self::MainHip | Self::OffBelt | Self::MainBelt)
    }

    /// The side of the body that it is on, or that its top leans to.
    pub(super) fn side(self, main: Side) -> Side {
        if matches!(self, Self::OffHip | Self::OffBelt | Self::OffShoulder) { main.other() } else { main }
    }

    pub(super) fn is_on_upper_back(self) -> bool {
        matches!(self, Self::OffShoulder | Self::MainShoulder | Self::Back)
    }

    /// The places that suit an item, best first.
    pub(super) fn choices(item: &Item) -> impl Iterator<Item = Self> {
        let is_long = item.length() > item.kind.habits().longest_at_hip;
        let usual = item.kind.habits().slots.iter().copied().filter(move |slot| !is_long || slot.is_on_upper_back());
        item.stow.slot.into_iter().chain(usual)
    }
}
