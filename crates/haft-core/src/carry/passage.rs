//! An item's way between its home and one hand: the reach, the grab, and the way back.

use crate::easing::smoothstep;
use crate::stance::Stage;

/// Seconds for an item to pass to or from a hand with no reach, and for fingers to close or open.
pub const HANDING_TIME: f32 = 0.25;
/// The share of a passage at which the hand has the item. The way back takes longer, as it has a weight to turn.
const GRAB: f32 = 0.4;
/// The share at which the fingers start to close, so that they are nearly shut at the grab.
const CLOSING: f32 = 0.2;
/// The share below which a returning hand is all but where the clip has it.
const NEARLY_BACK: f32 = 0.1;
/// The share of the way back in which a stance comes to have the arm.
const TAKING_OVER: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Passage {
    /// 0 while the item is at home and the arm is free, and 1 while it is simply held.
    progress: f32,
    /// Whether the arm goes to the home. That is settled as it sets out.
    is_reach: bool,
}

impl Passage {
    pub fn at(is_held: bool) -> Self {
        Self { progress: is_held.into(), is_reach: false }
    }

    /// `reach_time` is the seconds that a whole passage takes, if the arm can make one. It may turn back at any time.
    #[inline]
    pub fn advance(&mut self, is_wanted: bool, reach_time: impl FnOnce() -> Option<f32>, seconds: f32) {
        if self.progress == f32::from(is_wanted) {
            return;
        }
        let time = reach_time();
        self.is_reach = time.is_some() && (self.is_reach || !self.is_under_way());
        let (from, step) = match time.filter(|_| self.is_reach) {
            Some(time) => (self.progress, seconds / time),
            None => (self.progress.max(GRAB), (1.0 - GRAB) * seconds / HANDING_TIME),
        };
        self.progress = if is_wanted { (from + step).min(1.0) } else { (from - step).max(0.0) };
        if !self.is_reach && self.progress <= GRAB {
            self.progress = 0.0;
        }
    }

    #[inline]
    pub fn is_under_way(self) -> bool {
        self.progress > 0.0 && self.progress < 1.0
    }

    /// Whether its arm is far enough along a route to be unable to set out on another.
    #[inline]
    pub fn occupies_arm(self) -> bool {
        self.progress > NEARLY_BACK
    }

    /// Whether it has anything to do with the arm.
    #[inline]
    pub fn has_begun(self) -> bool {
        self.progress > 0.0
    }

    #[inline]
    pub fn is_complete(self) -> bool {
        self.progress == 1.0
    }

    /// Whether the item moves with the hand.
    #[inline]
    pub fn has_item(self) -> bool {
        self.progress > GRAB
    }

    #[inline]
    pub fn is_gripping(self, is_wanted: bool) -> bool {
        match self.is_reach && self.is_under_way() {
            true => self.progress > if is_wanted { CLOSING } else { GRAB },
            false => is_wanted && self.progress > 0.0,
        }
    }

    /// How far the item has come from its home, from 0 to 1.
    #[inline]
    pub fn brought(self) -> f32 {
        smoothstep((self.progress - GRAB) / (1.0 - GRAB))
    }

    /// How much say whatever holds the item has over the arm.
    #[inline]
    pub fn influence(self) -> f32 {
        smoothstep((self.progress - GRAB) / (1.0 - GRAB) / TAKING_OVER)
    }

    /// `None` unless the arm is on its route.
    #[inline]
    pub fn stage(self) -> Option<Stage> {
        let stage = || match self.has_item() {
            true => Stage::Laden(self.brought()),
            false => Stage::Empty(smoothstep(1.0 - self.progress / GRAB)),
        };
        (self.is_reach && self.is_under_way()).then(stage)
    }
}
