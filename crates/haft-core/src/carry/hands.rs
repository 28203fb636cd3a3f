//! Which hand takes which item, and how its fingers pass from one to the next.

use std::sync::Arc;

use crate::easing::Eased;
use crate::{Grasp, Item, Place, Side};

/// A hand that changes items faster than it can open forgets the oldest beyond these, which has all but faded.
const MOST_GRASPS: usize = 3;

/// A hand for each item that gets one. Named hands are served first, then usual ones, and then any that is left.
pub(super) fn share_hands(wishes: &[(&Item, Place)], main: Side, mut is_free: [bool; 2]) -> Vec<Option<Side>> {
    let mut hands = vec![None; wishes.len()];
    for round in 0..3 {
        for (hand, (item, place)) in hands.iter_mut().zip(wishes).filter(|(hand, _)| hand.is_none()) {
            let usual = item.kind.habits().hand.map(|role| role.side(main));
            let wanted = match (round, place) {
                (0, &Place::In(side)) => Some(side),
                (1, Place::Drawn) => usual,
                (2, Place::Drawn) => usual.map(Side::other),
                _ => None,
            };
            *hand = wanted.filter(|&side| std::mem::take(&mut is_free[side as usize]));
        }
    }
    hands
}

/// The grasp that a hand is closing into, and those that it is still opening from, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Fingers([Option<(Arc<Grasp>, Eased)>; MOST_GRASPS]);

impl Fingers {
    #[inline]
    pub fn ease(&mut self, wanted: Option<&Arc<Grasp>>, step: f32) {
        let is_wanted = |grasp: &Arc<Grasp>| wanted.is_some_and(|wanted| Arc::ptr_eq(grasp, wanted));
        // A trigger finger moves by steps, with no blend that would let the clip's fingers through.
        for (grasp, _) in self.0.iter_mut().flatten() {
            if let Some(step) = wanted.filter(|wanted| !is_wanted(grasp) && wanted.is_step_of(grasp)) {
                *grasp = step.clone();
            }
        }
        if let Some(new) = wanted.filter(|_| !self.0.iter().flatten().any(|(grasp, _)| is_wanted(grasp))) {
            let free = self.0.iter().position(Option::is_none).unwrap_or_else(|| {
                self.0.rotate_left(1);
                MOST_GRASPS - 1
            });
            self.0[free] = Some((new.clone(), Eased::default()));
        }
        for index in (0..MOST_GRASPS).rev() {
            let is_spent =
                |(grasp, weight): &mut (_, Eased)| weight.ease(is_wanted(grasp), step) == 0.0 && !is_wanted(grasp);
            if self.0[index].take_if(is_spent).is_some() {
                self.0[index..].rotate_left(1);
            }
        }
    }

    /// The grasp that the hand has fully closed into, if its fingers then owe nothing to the pose.
    #[inline]
    pub fn settled(&self) -> Option<&Arc<Grasp>> {
        match &self.0 {
            [Some((grasp, weight)), None, ..] if weight.get() == 1.0 && grasp.is_all_below_wrist() => Some(grasp),
            _ => None,
        }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.0[0].is_none()
    }

    /// Each with its weight, in the order that they are laid over the clip.
    pub fn grasps(&self) -> impl Iterator<Item = (&Grasp, f32)> {
        self.0.iter().flatten().map(|(grasp, weight)| (&**grasp, weight.get()))
    }
}
