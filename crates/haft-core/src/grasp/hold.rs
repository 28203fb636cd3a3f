//! What a hand is to hold, and how: all that can be decided without knowing the hand.
//!
//! A hold has a frame of its own, in which the hand is solved. It is the grip's, turned and slid to where the hand is.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::cup::Cupped;
use super::gun::Barrel;
use super::shield::Board;
use super::trigger::Fingering;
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
/// Radians by which something round is turned in the hand, so that a handle on its -Z is in the gap opposite the palm.
const BODY_ROLL: f32 = -std::f32::consts::FRAC_PI_2;
/// Its thickness as a share of its depth, above which a body is round.
const ROUND: f32 = 0.7;
/// Metres. A shorter bail has no room for four fingers.
const SHORTEST_BAIL: f32 = 0.06;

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
    /// Between the thumb and the index finger.
    Pinch,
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
    /// In the item frame, as is all that follows.
    pub(super) trigger: Option<Vec3>,
    pub(super) fingering: Option<Fingering>,
    pub(super) barrel: Option<Barrel>,
    pub(super) cupped: Option<Cupped>,
    pub(super) board: Option<Board>,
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
            trigger: None,
            fingering: None,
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
        let Grip { form, thickness, depth, length, .. } = fist.grip;
        let is_small_ring = form == GripForm::Bail && length < SHORTEST_BAIL;
        let is_round_body = form == GripForm::Body && thickness > ROUND * depth;
        Some(match item.kind.habits().clasps[grip.min(1)] {
            Clasp::Hook => Self::string(),
            _ if fist.grip.form == GripForm::Spine => Self { style: Style::Spine, roll: SPINE_ROLL, ..fist },
            _ if fist.grip.form == GripForm::Pinch => Self { style: Style::Pinch, ..fist },
            _ if is_small_ring => Self { style: Style::Pinch, ..fist },
            _ if is_round_body => Self { roll: BODY_ROLL, ..fist },
            Clasp::Trigger => fist.with_trigger(item),
            Clasp::Cradle => fist.cradling(),
            Clasp::BehindBoard => fist.behind_board(item),
            Clasp::Fist => fist,
        })
    }

    /// Every sound way to take an item's main grip, the usual one first.
    ///
    /// A shield may be on the fist or on the forearm. Those with the thumb towards the grip's axis come first.
    pub(crate) fn ways(item: &Item) -> Vec<Self> {
        match Self::of(item, 0) {
            Some(usual) if usual.board.is_some() => usual.ways_behind_board(),
            usual => usual.into_iter().collect(),
        }
    }

    /// The same grip from further round. Either hand moves right-handedly about the grip's axis.
    pub(crate) fn turned(self, radians: f32) -> Self {
        self.moved(Affine3A::from_rotation_y(radians))
    }

    /// The same grip from further along its axis. Past the recorded surface, that is taken to go on as it ended.
    /// A hand on a trigger stays within reach of it.
    pub(crate) fn slid(self, metres: f32) -> Self {
        self.moved(Affine3A::from_translation(Vec3::Y * metres))
    }

    /// `motion` is in the grip's frame.
    fn moved(self, motion: Affine3A) -> Self {
        if motion.is_finite() { Self { grip_from_hold: motion * self.grip_from_hold, ..self } } else { self }
    }

    /// As one hand takes it, which may differ from the other.
    pub(super) fn for_side(&self, side: Side) -> Self {
        let swing = self.board.map_or(Affine3A::IDENTITY, |board| board.swing(self.grip_from_hold, side));
        Self { grip_from_hold: self.grip_from_hold * swing, ..self.clone() }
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
        seen.fingering = self.fingering.map(|fingering| fingering.moved(new_from_item));
        seen.barrel = self.barrel.map(|barrel| barrel.moved(new_from_item));
        seen
    }

    /// Millimetres by which a digit stops short.
    pub(super) fn slack(&self, digit: usize) -> f32 {
        let firmness = self.firmness[digit];
        if firmness < 1.0 { LOOSEST * (1.0 - firmness.max(0.0)) } else { 0.0 }
    }
}
