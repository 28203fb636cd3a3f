//! Which hand takes which item, and how its fingers pass from one to the next.

use std::sync::Arc;

use crate::easing::Eased;
use crate::{Grasp, Item, Local, Role, Side};

/// Where an item is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// On the body.
    Stowed,
    /// In the hand that its kind goes in, or in the other if that one is full.
    Drawn,
    /// In this hand.
    In(Side),
}

/// A hand for each item that gets one. Named hands are served first, then usual ones, and then any that is left.
pub(super) fn share_hands(wishes: &[(&Item, Place)], main: Side, mut is_free: [bool; 2]) -> Vec<Option<Side>> {
    let mut hands = vec![None; wishes.len()];
    for round in 0..3 {
        for (hand, (item, place)) in hands.iter_mut().zip(wishes).filter(|(hand, _)| hand.is_none()) {
            let usual = item.kind.habits().hand.map(|role| if role == Role::Off { main.other() } else { main });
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

/// The grasp that a hand is closing into, and those that it is still opening from.
#[derive(Clone, Debug, Default)]
pub(super) struct Fingers(Vec<(Arc<Grasp>, Eased)>);

impl Fingers {
    pub fn ease(&mut self, wanted: Option<&Arc<Grasp>>, step: f32) {
        if let Some(new) = wanted.filter(|wanted| !self.0.iter().any(|(grasp, _)| Arc::ptr_eq(grasp, wanted))) {
            self.0.push((new.clone(), Eased::default()));
        }
        self.0.retain_mut(|(grasp, weight)| {
            let is_wanted = wanted.is_some_and(|wanted| Arc::ptr_eq(grasp, wanted));
            weight.ease(is_wanted, step) > 0.0 || is_wanted
        });
    }

    pub fn settled(&self) -> Option<&Arc<Grasp>> {
        match &self.0[..] {
            [(grasp, weight)] if weight.get() == 1.0 && grasp.is_all_below_wrist() => Some(grasp),
            _ => None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, pose: &mut [Local]) {
        self.0.iter().for_each(|(grasp, weight)| grasp.apply(pose, weight.get()));
    }
}
