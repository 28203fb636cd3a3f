//! Everything that one character carries, posed each frame from its animation and a little game state.

mod carrier;
mod drawing;
mod fit;
mod hands;
mod load;
mod outfit;
mod pieces;
mod stance;
mod steadier;

use std::sync::Arc;

pub use self::carrier::{Carrier, Placed};
pub use self::fit::Fit;
use self::fit::Handhold;
pub(crate) use self::hands::Fingers;
use self::hands::share_hands;
pub(crate) use self::load::Load;
pub(crate) use self::outfit::Outfit;
pub(crate) use self::pieces::{Base, Piece};
pub(crate) use self::stance::take as take_stance;
use crate::pose::Posture;
use crate::{Action, ItemId, Place, Rig, Side};

/// Seconds for an item to pass between its slot and a hand, and for the fingers to close or open.
const HANDING_TIME: f32 = 0.25;
/// Metres a second at which slung items give way to something worn.
const GIVING_WAY: f32 = 1.0;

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
    pub fn carry(&mut self, rig: &Rig, outfit: Arc<Outfit>, wishes: &[(ItemId, Place)]) {
        let places = Vec::from_iter(outfit.fits.iter().zip(wishes).map(|(fit, &(_, place))| (&**fit.item(), place)));
        let hands = share_hands(&places, outfit.main, Side::BOTH.map(|side| rig.hand_on(side).is_some()));

        // A game that makes its list anew may number it anew, so a name alone is the next best thing to an id.
        let mut before = std::mem::take(&mut self.loads);
        let mut kept = vec![None; wishes.len()];
        for needs_id in [true, false] {
            for ((kept, fit), &(id, _)) in kept.iter_mut().zip(&outfit.fits).zip(wishes).filter(|it| it.0.0.is_none()) {
                let is_same = |load: &Load| load.fit().item().name == fit.item().name && (load.id == id || !needs_id);
                *kept = before.iter().position(is_same).map(|index| before.remove(index));
            }
        }
        for (index, (kept, hand)) in kept.into_iter().zip(hands).enumerate() {
            let mut load = kept.unwrap_or_else(|| {
                self.last_serial = self.last_serial.wrapping_add(1);
                Load::new(self.last_serial, &outfit, index, hand)
            });
            load.refit(&outfit, index);
            (load.id, load.hand) = (wishes[index].0, hand);
            self.loads.push(load);
        }
        (self.main, self.awaited) = (outfit.main, Some(outfit));
    }

    /// Moves into the awaited outfit if that has been solved, and says whether it did.
    #[inline]
    pub fn take_up_outfit(&mut self) -> bool {
        let Some(outfit) = self.awaited.take_if(|outfit| outfit.homes().is_some()) else { return false };
        self.loads.iter_mut().enumerate().for_each(|(index, load)| load.move_into(&outfit, index));
        true
    }

    /// Whether nothing is waiting to be solved.
    pub fn is_ready(&self) -> bool {
        self.awaited.is_none()
    }

    /// Whether there has been a frame.
    pub fn has_begun(&self) -> bool {
        self.worn_depth.is_some()
    }

    /// Steadies a staff, levels a gun, and brings a second hand to its grip or to the string.
    pub fn pose_arms(&mut self, posture: &mut Posture, action: &Action, seconds: f32) {
        let seconds = if self.has_begun() { seconds.max(0.0) } else { f32::INFINITY };
        let (was, step) = (self.worn_depth.unwrap_or(0.0), GIVING_WAY * seconds);
        self.worn_depth = Some(action.worn_depth.max(0.0).clamp(was - step, was + step));

        let mut grips = Side::BOTH.map(|side| self.load_in(side).map(|load| (load, Handhold::MainGrip)));
        for (index, load) in self.loads.iter_mut().enumerate().filter(|(_, load)| load.is_ready()) {
            let other = load.hand.map(Side::other).filter(|&other| grips[other as usize].is_none());
            if let Some((handhold, other)) = load.pose_arms(posture, action, other.is_some(), seconds).zip(other) {
                grips[other as usize] = Some((index, handhold));
            }
        }
        for (side, grip) in Side::BOTH.into_iter().zip(grips) {
            let grip = grip.map(|(load, handhold)| (&self.loads[load], handhold)).filter(|(load, _)| load.is_ready());
            let wanted = grip.and_then(|(load, handhold)| load.fit().held(side, handhold));
            self.fingers[side as usize].ease(wanted.map(|held| &held.grasp), seconds / HANDING_TIME);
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
