//! Everything that one character carries, posed each frame from its animation and a little game state.

mod arms_alone;
mod carrier;
mod drawing;
mod fit;
mod gun;
mod handling;
mod hands;
mod holding;
mod lending;
mod load;
mod outfit;
mod passage;
mod pickup;
mod pieces;
mod posing;
mod reading;
mod steadier;

use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A};

pub use self::carrier::{Carrier, Placed};
pub(crate) use self::drawing::Shot;
pub use self::fit::Fit;
pub(crate) use self::gun::Gunplay;
pub(crate) use self::hands::Fingers;
use self::hands::share_hands;
use self::holding::Lead;
pub(crate) use self::load::{Load, Whereabouts};
pub(crate) use self::outfit::Outfit;
pub(crate) use self::passage::HANDING_TIME;
use self::pickup::Pickup;
pub(crate) use self::pieces::{Base, Piece};
use self::posing::Cue;
use crate::pose::{Posture, Similarity};
use crate::stance::turn_trunk;
use crate::{Action, Aim, ItemId, Place, Rig, Side};

/// Metres a second at which slung items give way to something worn.
const GIVING_WAY: f32 = 1.0;

/// What is wanted of one of an outfit's items.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    pub id: ItemId,
    pub place: Place,
    /// Where in the world it is to be picked up from, if it is new.
    pub lay_at: Option<(Vec3, Quat)>,
    /// Whether it was carried before just as it was built, so that only its attachments can have changed.
    pub is_same_item: bool,
}

/// One character's loads and hands: all the state that lasts between frames.
#[derive(Clone, Debug, Default)]
pub(crate) struct Burden {
    pub main: Side,
    pub loads: Vec<Load>,
    pub fingers: [Fingers; 2],
    /// What the loads are to be part of, once it is solved.
    awaited: Option<Arc<Outfit>>,
    /// Metres. `None` until the first frame, in which nothing blends.
    worn_depth: Option<f32>,
    last_serial: u32,
}

impl Burden {
    /// `wishes` has one entry for each of the outfit's fits. Items that were carried before blend to their new places.
    pub fn carry(&mut self, rig: &Rig, outfit: Arc<Outfit>, wishes: &[Wish]) {
        let places = Vec::from_iter(outfit.fits.iter().zip(wishes).map(|(fit, wish)| (&**fit.item(), wish.place)));
        let hands = share_hands(&places, outfit.main, Side::BOTH.map(|side| rig.hand_on(side).is_some()));

        // A game that makes its list anew may number it anew, so a name alone is the next best thing to an id.
        let mut before = std::mem::take(&mut self.loads);
        let mut kept = vec![None; wishes.len()];
        for needs_id in [true, false] {
            for ((kept, fit), wish) in kept.iter_mut().zip(&outfit.fits).zip(wishes).filter(|it| it.0.0.is_none()) {
                let may_be = |id| id == wish.id || !needs_id && wish.lay_at.is_none();
                let is_same = |load: &Load| load.fit().item().name == fit.item().name && may_be(load.id);
                *kept = before.iter().position(is_same).map(|index| before.remove(index));
            }
        }
        for (index, (kept, hand)) in kept.into_iter().zip(hands).enumerate() {
            let mut load = kept.unwrap_or_else(|| {
                self.last_serial = self.last_serial.wrapping_add(1);
                let load = Load::new(self.last_serial, &outfit, index, hand);
                let lay_at = wishes[index].lay_at.filter(|_| self.has_begun() && hand.is_some());
                match lay_at.and_then(|(position, rotation)| Pickup::new(position, rotation)) {
                    Some(pickup) => load.lying(pickup),
                    None => load,
                }
            });
            load.hand = hand;
            load.refit(&outfit, index, wishes[index].is_same_item);
            load.id = wishes[index].id;
            self.loads.push(load);
        }
        (self.main, self.awaited) = (outfit.main, Some(outfit));
    }

    /// Moves into the awaited outfit if that has been solved, and then says whether anything in hand is held anew.
    #[inline]
    pub fn take_up_outfit(&mut self) -> Option<bool> {
        let outfit = self.awaited.take_if(|outfit| outfit.homes().is_some())?;
        Some(self.loads.iter_mut().enumerate().fold(false, |any, (index, load)| load.move_into(&outfit, index) || any))
    }

    /// Says where the world is, for whatever lies in it.
    pub fn place_pickups(&mut self, model_from_world: Similarity, item_scale: f32) {
        let pickups = self.loads.iter_mut().filter_map(|load| load.pickup.as_mut());
        pickups.for_each(|pickup| pickup.place(model_from_world, item_scale));
    }

    /// Whether nothing is waiting to be solved.
    pub fn is_ready(&self) -> bool {
        self.awaited.is_none()
    }

    /// Whether there has been a frame.
    pub fn has_begun(&self) -> bool {
        self.worn_depth.is_some()
    }

    /// Turns the trunk and the arms to suit what is in hand. `aim` is the action's, in the model's space.
    pub fn pose(&mut self, posture: &mut Posture, action: &Action, aim: Option<Aim>, seconds: f32) {
        let seconds = if self.has_begun() { seconds.max(0.0) } else { f32::INFINITY };
        let (was, step) = (self.worn_depth.unwrap_or(0.0), GIVING_WAY * seconds);
        self.worn_depth = Some(action.worn_depth.max(0.0).clamp(was - step, was + step));
        let cue = Cue {
            action,
            aim,
            worn_depth: self.worn_depth(posture.rig),
            seconds,
            is_wanted: Side::BOTH.map(|side| self.load_in(side).is_some()),
            is_stowing: Side::BOTH.map(|side| self.loads.iter().any(|load| load.is_being_stowed_by(side))),
        };

        let mut lead = Lead::default();
        for load in self.loads.iter_mut().filter(|load| !load.is_at_rest() && load.is_ready()) {
            lead = lead + load.plan(posture, &cue);
        }
        let facing = posture.rig.body.as_ref().filter(|_| lead.weight > 0.0).map_or(Quat::IDENTITY, |body| {
            turn_trunk(
                posture,
                body,
                lead.aim.normalize_or(Vec3A::Z),
                (lead.trunk / lead.weight).into(),
                lead.weight.min(1.0),
            )
        });
        self.loads.iter_mut().filter(|load| load.is_being_picked_up()).for_each(|load| load.stoop(posture));
        for load in self.loads.iter_mut().filter(|load| !load.is_at_rest() && load.is_ready()) {
            load.pose(posture, &cue, facing);
        }
        for side in Side::BOTH {
            let wanted = self.loads.iter().find_map(|load| load.grasp(side));
            self.fingers[side as usize].ease(wanted, seconds / HANDING_TIME);
        }
    }

    /// In the model's units.
    #[inline]
    pub fn worn_depth(&self, rig: &Rig) -> f32 {
        self.worn_depth.unwrap_or(0.0) * rig.item_scale()
    }

    /// The hand that a spell leaves from: one with no item of its own, and the dominant one if both are empty.
    pub fn casting_hand(&self, rig: &Rig) -> Option<Side> {
        let is_empty = |&side: &Side| rig.hand_on(side).is_some() && self.load_in(side).is_none();
        [self.main, self.main.other()].into_iter().find(is_empty)
    }

    fn load_in(&self, side: Side) -> Option<usize> {
        self.loads.iter().position(|load| load.hand == Some(side))
    }
}
