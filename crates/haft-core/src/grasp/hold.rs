//! What a hand is to hold, and how: all that can be decided without knowing the hand.
//!
//! A hold has a frame of its own, in which the hand is solved. It is the grip's, turned and slid to where the hand is.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::cup::Cupped;
use crate::item::habits::Clasp;
use crate::{Grip, GripForm, Item, Side};

/// Millimetres by which a digit of no firmness at all stops short, on a hand of 100 mm reach.
const LOOSEST: f32 = 12.0;
/// Metres across a bow's string. It only fills in the grip: a hook is posed without looking at it.
const STRING_THICKNESS: f32 = 0.003;
/// Metres of string under the fingers, likewise.
const STRING_LENGTH: f32 = 0.1;
/// Radians by which a book's fore-edge leans out of the palm, so that the thumb lies on its cover.
const SPINE_ROLL: f32 = 0.75;
/// Radians by which a fore-end is turned, so that it lies in an upturned palm.
const CRADLE_ROLL: f32 = -1.5;
/// Radians by which the hand under a fore-end points towards the muzzle, as its forearm comes from behind.
const CRADLE_SLANT: f32 = 0.7;
/// Metres from the middle of a grip's front strap to the trigger, where none was measured.
const USUAL_TRIGGER: Vec3 = Vec3::new(0.0, 0.035, 0.02);
/// Metres from a pistol's grip to its muzzle, likewise.
const USUAL_MUZZLE: Vec3 = Vec3::new(0.0, 0.08, 0.17);
/// Radians below the barrel that a hand may point with its wrist at ease. A grip raked more is held diagonally.
const EASY_DROOP: f32 = 0.45;
/// Radians: the most diagonal that a grip may lie. Beyond it the little finger has nothing to close on.
const MOST_SLANT: f32 = 0.8;

/// Where the thumb goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ThumbPlace {
    /// Round the shaft, against the fingers.
    #[default]
    Opposed,
    /// Up the shaft, as on a sabre.
    Along,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Fist,
    Spine,
    Hook,
    /// Round another hand.
    Cup,
}

/// A pistol's barrel, along which the thumbs lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Barrel {
    pub muzzle: Vec3,
    /// Unit vectors.
    pub forward: Vec3,
    pub up: Vec3,
}

impl Barrel {
    /// In the item frame.
    pub fn of(item: &Item) -> Self {
        let muzzle = item.sockets.get("muzzle").copied().filter(|point| point.is_finite());
        Self { muzzle: muzzle.unwrap_or(USUAL_MUZZLE), forward: Vec3::Z, up: Vec3::Y }
    }

    fn moved(self, new_from_old: Affine3A) -> Self {
        let [forward, up] = [self.forward, self.up].map(|way| new_from_old.transform_vector3(way).normalize_or_zero());
        Self { muzzle: new_from_old.transform_point3(self.muzzle), forward, up }
    }
}

/// What a hand is to hold, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hold {
    /// For each digit, thumb first: 1 presses on the handle, and 0 stops about a centimetre short.
    pub firmness: [f32; 5],
    /// Where the thumb goes.
    pub thumb: ThumbPlace,
    pub(super) grip: Grip,
    pub(super) grip_from_hold: Affine3A,
    pub(super) style: Style,
    /// Radians by which the grip is turned about its axis, so that its working side leans out of the palm.
    pub(super) roll: f32,
    /// Radians by which the grip's upper end leans away from the wrist, so that it lies diagonally across the palm.
    pub(super) slant: f32,
    /// Radians by which the hand is swung round the grip, with its back leading, whichever hand it is.
    pub(super) swing: f32,
    /// In the item frame, as is all that follows.
    pub(super) trigger: Option<Vec3>,
    pub(super) barrel: Option<Barrel>,
    pub(super) cupped: Option<Cupped>,
    /// The Z of the back of a shield's board.
    pub(super) board: Option<f32>,
}

impl Hold {
    /// A plain fist round a grip.
    pub fn fist(grip: Grip) -> Self {
        Self {
            firmness: [1.0; 5],
            thumb: ThumbPlace::Opposed,
            grip,
            grip_from_hold: Affine3A::IDENTITY,
            style: Style::Fist,
            roll: 0.0,
            slant: 0.0,
            swing: 0.0,
            trigger: None,
            barrel: None,
            cupped: None,
            board: None,
        }
    }

    /// Three fingers hooked on a string, with an arrow's nock between the first two. The item frame is that arrow's.
    pub fn string() -> Self {
        let string = Grip::new(STRING_THICKNESS, STRING_THICKNESS, STRING_LENGTH);
        Self { style: Style::Hook, ..Self::fist(string) }
    }

    /// The way that an item's kind and data say to hold its main grip, numbered 0, or another.
    pub fn of(item: &Item, grip: usize) -> Option<Self> {
        let mut fist = Self::fist(item.grips.get(grip)?.clone());
        fist.firmness = item.firmness.unwrap_or([item.kind.habits().firmness; 5]);
        fist.thumb = item.thumb;
        let is_upright = fist.grip.axis.y.abs() > FRAC_1_SQRT_2;
        Some(match item.kind.habits().clasps[grip.min(1)] {
            Clasp::Hook => Self::string(),
            _ if fist.grip.form == GripForm::Spine => Self { style: Style::Spine, roll: SPINE_ROLL, ..fist },
            Clasp::Trigger => fist.with_trigger(item),
            Clasp::Cradle if is_upright => fist,
            Clasp::Cradle => Self { roll: CRADLE_ROLL, slant: CRADLE_SLANT, thumb: ThumbPlace::Along, ..fist },
            Clasp::BehindBoard => fist.behind_board(item),
            Clasp::Fist => fist,
        })
    }

    /// Every sound way to take an item's main grip, the usual one first.
    ///
    /// A shield may be on the fist or on the forearm. Those with the thumb towards the grip's axis come first.
    pub fn ways(item: &Item) -> Vec<Self> {
        match Self::of(item, 0) {
            Some(usual) if usual.board.is_some() => usual.ways_behind_board(),
            usual => usual.into_iter().collect(),
        }
    }

    fn with_trigger(self, item: &Item) -> Self {
        let usual_in_grip = USUAL_TRIGGER + Vec3::Z * self.grip.depth / 2.0;
        let usual = self.grip.item_from_grip().transform_point3(usual_in_grip);
        let trigger = item.sockets.get("trigger").copied().unwrap_or(usual);
        let slant = (self.grip.rake() - EASY_DROOP).clamp(0.0, MOST_SLANT);
        // On a raked grip the thumb goes over the top instead.
        let barrel = (slant == 0.0).then(|| Barrel::of(item));
        Self { trigger: Some(trigger).filter(|point| point.is_finite()), slant, barrel, ..self }
    }

    /// The same grip from further round. Either hand moves right-handedly about the grip's axis.
    pub fn turned(self, radians: f32) -> Self {
        self.moved(Affine3A::from_rotation_y(radians))
    }

    /// The same grip from further along its axis. Past the recorded surface, that is taken to go on as it ended.
    /// A hand on a trigger stays within reach of it.
    pub fn slid(self, metres: f32) -> Self {
        self.moved(Affine3A::from_translation(Vec3::Y * metres))
    }

    /// `motion` is in the grip's frame.
    fn moved(self, motion: Affine3A) -> Self {
        if motion.is_finite() { Self { grip_from_hold: motion * self.grip_from_hold, ..self } } else { self }
    }

    /// With its swing made part of its frame.
    pub(super) fn for_side(&self, side: Side) -> Self {
        let grip_from_hold = self.grip_from_hold * Affine3A::from_rotation_y(side.sign() * self.swing);
        Self { grip_from_hold, swing: 0.0, ..self.clone() }
    }

    pub(super) fn item_from_hold(&self) -> Affine3A {
        self.grip.item_from_grip() * self.grip_from_hold
    }

    /// With its points and directions taken from the item frame to another, for a hand to be solved in.
    pub(super) fn seen_from(&self, new_from_item: Affine3A) -> Self {
        let mut seen = self.clone();
        let under_guard = seen.cupped.as_mut().map(|cupped| &mut cupped.under_guard);
        for point in seen.trigger.iter_mut().chain(under_guard) {
            *point = new_from_item.transform_point3(*point);
        }
        seen.barrel = self.barrel.map(|barrel| barrel.moved(new_from_item));
        seen
    }

    /// Millimetres by which a digit stops short.
    pub(super) fn slack(&self, digit: usize) -> f32 {
        let firmness = self.firmness[digit];
        if firmness < 1.0 { LOOSEST * (1.0 - firmness.max(0.0)) } else { 0.0 }
    }
}
