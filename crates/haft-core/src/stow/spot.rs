//! How an item would lie in a slot if nothing were in its way.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec2, Vec3A};

use super::{Figure, Slot};
use crate::Item;
use crate::item::habits::{AtHip, OnBack};
use crate::pose::Similarity;

/// Shares of the way from the seat up to the shoulders.
const BELT: f32 = 0.14;
const SMALL_OF_BACK: f32 = 0.25;
const MIDDLE_OF_BACK: f32 = 0.6;
/// In heights of the trunk: how far from the spine an item hangs behind a hip.
const BEHIND_HIP: f32 = 0.25;
/// In heights of the trunk: from the middle of the back to a grip that stands over a shoulder.
const UP_TO_GRIP: f32 = 0.55;
/// Radians from upright, for what lies across the back and across the small of it.
const BACK_SLANT: f32 = 0.5;
const QUIVER_SLANT: f32 = 1.1;
/// Radians by which the lower end trails: of a blade or a quiver, and of what hangs nearly straight.
const TRAILING: f32 = 0.6;
const HANGING: f32 = 0.17;
/// Radians by which what hangs behind a hip is turned to follow its curve.
const ROUND_HIP: f32 = 0.45;
/// Metres from a blade's grip to where its scabbard hangs from the belt.
const TO_THROAT: f32 = 0.12;
/// Shares of the way from the origin to the top, at which the belt holds a haft and a quiver.
const UNDER_HEAD: f32 = 0.62;
const UNDER_MOUTH: f32 = 0.5;

/// Points and turns are in the frame of a [`Relief`](super::relief::Relief), unless they say otherwise.
pub struct Spot {
    pub slot: Slot,
    pub body_from_relief: Quat,
    /// Whether it lies on the side of the body, and not behind it.
    pub is_at_side: bool,
    /// The point of the item that its strap holds, in the item frame.
    pub strap_in_item: Vec3A,
    /// Where that point goes.
    pub at: Vec2,
    /// Each way of standing the item upright with its flat side to the body, best first.
    pub uprights: Vec<Quat>,
    /// The sign of X on the slot's own side, or at a hip forwards. A positive slant leans the top that way.
    pub towards: f32,
    /// Radians about the line out of the body, and about the item's length.
    pub slant: f32,
    pub roll: f32,
}

impl Spot {
    pub fn new(figure: &Figure, item: &Item, slot: Slot) -> Self {
        let outwards = figure.body.towards(slot.side(figure.main));
        let is_at_side = matches!(slot, Slot::OffHip | Slot::MainHip);
        let blank = Self {
            slot,
            body_from_relief: Quat::from_rotation_y(if is_at_side { outwards * FRAC_PI_2 } else { PI }),
            is_at_side,
            strap_in_item: Vec3A::ZERO,
            at: Vec2::ZERO,
            uprights: Vec::new(),
            towards: -outwards,
            slant: 0.0,
            roll: 0.0,
        };
        if slot.is_belted() { blank.on_belt(figure, item) } else { blank.on_back(figure, item) }
    }

    fn on_belt(self, figure: &Figure, item: &Item) -> Self {
        let (along_belt, top) = (Vec3A::X * self.towards, Vec3A::Y * item.bounds[1].y);
        let (strap_in_item, upright, slant) = match item.kind.habits().at_hip {
            AtHip::Trailing => (Vec3A::Y * TO_THROAT, turn(Vec3A::NEG_Y, along_belt), TRAILING),
            AtHip::ByItsHead => (top * UNDER_HEAD, turn(Vec3A::Y, -along_belt), HANGING),
            AtHip::Holstered => (middle(item) * Vec3A::Y, turn(along_belt, Vec3A::NEG_Y), HANGING),
            AtHip::SpineUp => (middle(item) * Vec3A::Y, turn(along_belt, Vec3A::NEG_Y), 0.0),
            AtHip::MouthUp => (top * UNDER_MOUTH, Quat::IDENTITY, TRAILING),
        };
        let hung = Self { strap_in_item, uprights: vec![upright], ..self };
        let (across, slant, roll) =
            if hung.is_at_side { (figure.seat.z, slant, 0.0) } else { (BEHIND_HIP * figure.height, 0.0, ROUND_HIP) };
        Self { at: Vec2::new(across * hung.towards, figure.level(BELT)), slant, roll, ..hung }
    }

    fn on_back(self, figure: &Figure, item: &Item) -> Self {
        let habits = item.kind.habits();
        let (level, slant) = match self.slot {
            Slot::SmallOfBack => (SMALL_OF_BACK, QUIVER_SLANT),
            Slot::Back => (MIDDLE_OF_BACK, 0.0),
            _ => (MIDDLE_OF_BACK, BACK_SLANT),
        };
        let ways = [Vec3A::X * self.towards, Vec3A::X * -self.towards];
        let uprights = match habits.on_back {
            OnBack::TipUp => ways.map(|way| turn(Vec3A::Y, -way)).to_vec(),
            OnBack::TipDown => ways.map(|way| turn(Vec3A::NEG_Y, way)).to_vec(),
            OnBack::MuzzleDown => vec![turn(ways[1], Vec3A::NEG_Y)],
            OnBack::FaceOut => vec![Quat::IDENTITY],
        };
        let mut strap_in_item = if habits.is_lopsided { middle(item) } else { middle(item) * Vec3A::Y };
        let mut at = Vec2::Y * figure.level(level);
        if self.slot.is_on_upper_back() && matches!(habits.on_back, OnBack::TipDown | OnBack::MuzzleDown) {
            // A long item is strapped above its middle, and a short one above the middle of the back.
            let (axis, up_to_grip) = (Vec3A::from(habits.length_axis), UP_TO_GRIP * figure.height);
            let below_grip = strap_in_item.dot(axis).min(up_to_grip / figure.item_scale);
            strap_in_item += axis * (below_grip - strap_in_item.dot(axis));
            at += Vec2::new(slant.sin() * self.towards, slant.cos()) * (up_to_grip - below_grip * figure.item_scale);
        }
        Self { strap_in_item, at, uprights, slant, ..self }
    }
}

fn middle(item: &Item) -> Vec3A {
    item.bounds[0].midpoint(item.bounds[1]).into()
}

/// What takes an item's +Y and +Z to two directions.
fn turn(tip: Vec3A, working_side: Vec3A) -> Quat {
    Similarity::frame(Vec3A::ZERO, tip, working_side).rotation
}
