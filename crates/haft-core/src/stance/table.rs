//! What a stance says, as data in the body's own proportions.

use std::collections::HashMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{GripForm, Item};

/// Metres. A second grip this near to the first is the first, with one hand round the other.
const SAME_GRIP: f32 = 0.03;
/// Metres between two hands, from which they hold a pole rather than a hilt.
const WIDE_GRIP: f32 = 0.25;

/// The families of item that are held alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    /// A blade, a haft, a wand or a book.
    OneHanded,
    /// A sword or an axe with room for both hands.
    TwoHanded,
    /// A spear, a halberd or a staff, in both hands.
    Polearm,
    /// On the fist or on the forearm, whichever suits its handle.
    Shield,
    /// A rifle, a shotgun or a crossbow.
    LongGun,
    /// A gun in one hand.
    Pistol,
    /// A gun with one hand cupped round the other.
    CuppedPistol,
    /// Its aimed stance is the full draw.
    Bow,
    /// A prop that is kept level, such as a mug or a torch.
    Upright,
    /// A prop that hangs from the hand, such as a lantern.
    Hanging,
}

impl Style {
    /// How an item is held, by its kind and its grips.
    pub fn of(item: &Item) -> Self {
        if item.grips.first().is_some_and(|grip| grip.form == GripForm::Bail) {
            return Self::Hanging;
        }
        if item.is_upright && item.grips.len() == 1 {
            return Self::Upright;
        }
        let [one_hand, two_hands] = item.kind.habits().styles;
        let [main, second, ..] = &item.grips[..] else { return one_hand };
        match (two_hands, main.point.distance(second.point)) {
            (Self::LongGun, ..SAME_GRIP) => Self::CuppedPistol,
            (Self::TwoHanded, WIDE_GRIP..) => Self::Polearm,
            _ => two_hands,
        }
    }

    /// Whether its +Z must point at the target.
    pub(crate) fn shoots(self) -> bool {
        matches!(self, Self::LongGun | Self::Pistol | Self::CuppedPistol | Self::Bow)
    }
}

/// When a stance is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Occasion {
    /// In hand, and not aimed.
    Carried,
    /// Aimed or raised. Its forward is the way that the character aims.
    Aimed,
    /// In place of `Carried` on first-person arms, which must keep the item in view.
    InView,
    /// A bow that is raised and not yet drawn.
    Readied,
    /// A gun, with the other hand at its magazine.
    Reloading,
    /// In place of `Reloading` on first-person arms.
    ReloadingInView,
}

/// A place on the body, on the side of the hand that has the item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Landmark {
    /// The joint.
    Shoulder,
    /// The hollow inside the shoulder, where a stock rests.
    Pocket,
    /// The front of the chest, at the height of the shoulders.
    Breastbone,
    /// The eye.
    Eye,
    /// Beside the corner of the mouth, on the side of the other hand.
    Jaw,
}

/// A place on an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ItemPoint {
    /// The main grip.
    Grip,
    /// Half way between the two grips.
    BetweenHands,
    /// The `butt` socket, or else the rear end.
    Butt,
    /// The middle of its box.
    Middle,
    /// A bow's nocking point at full draw.
    Nock,
}

/// What the head does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gaze {
    /// As the clip has it.
    Clip,
    /// It faces the target.
    Target,
    /// It also brings an eye to the line of the sights.
    Sights,
}

/// Where an item goes on any body. The hands follow it.
///
/// Vectors are **outwards** on the side of the hand that has the main grip, **up** and **forward**, so a stance mirrors
/// by itself. Lengths are in arm's lengths. Each body then departs from it as far as its comfort and its bulk demand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stance {
    /// This place on the item is put at `offset` from the `landmark`.
    pub point: ItemPoint,
    /// See `point`.
    pub landmark: Landmark,
    /// See `point`.
    pub offset: Vec3,
    /// How far it may readily move from there, each way.
    pub give: Vec3,
    /// The way that the item's +Y points.
    pub tip: Vec3,
    /// The way that its +Z points.
    pub side: Vec3,
    /// Degrees by which it may readily turn about its own X, Y and Z. Zero forbids that turn.
    pub leeway: Vec3,
    /// Degrees by which the chest is turned, taking the shoulder of the main grip back. Only an aimed stance turns it.
    pub turn: f32,
    /// The share of an aim's pitch that the chest takes, from 0 to 1. It sheds as much of a clip's own lean.
    pub bend: f32,
    /// The way that each elbow points: that of the main grip, and then the other.
    pub elbows: [Vec3; 2],
    /// What the head does. Only an aimed stance moves it.
    pub gaze: Gaze,
}

/// A game's own stances, over Haft's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stances(pub HashMap<(Style, Occasion), Option<Stance>>);

impl Stances {
    pub fn get(&self, style: Style, occasion: Occasion) -> Option<Stance> {
        self.0.get(&(style, occasion)).copied().unwrap_or_else(|| Stance::usual(style, occasion))
    }
}
