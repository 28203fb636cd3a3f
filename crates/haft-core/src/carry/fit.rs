//! An item's grasps and stances on one rig, each solved once.

use std::sync::{Arc, OnceLock};

use super::handling::Handling;
use super::outfit::Wardrobe;
use crate::stance::Stances;
use crate::{Item, Rig, Side};

/// One item on one rig. Share it among all characters of that model, so that each grasp is solved once.
#[derive(Debug)]
pub struct Fit {
    rig: Arc<Rig>,
    item: Arc<Item>,
    /// `None` for a [`Carrier`](crate::Carrier), which turns nothing but arms.
    stances: Option<Arc<Stances>>,
    /// By the hand on the main grip.
    handlings: [OnceLock<Option<Handling>>; 2],
    /// The homes found for lists of items that begin with this one.
    pub(super) wardrobe: Wardrobe,
}

impl Fit {
    /// Solves nothing yet.
    pub fn new(rig: Arc<Rig>, item: Arc<Item>) -> Self {
        let (handlings, wardrobe) = Default::default();
        Self { rig, item, stances: None, handlings, wardrobe }
    }

    pub(crate) fn with_stances(self, stances: Arc<Stances>) -> Self {
        Self { stances: Some(stances), ..self }
    }

    /// The item's data.
    pub fn item(&self) -> &Arc<Item> {
        &self.item
    }

    /// Whether the whole body takes part, and not only the arms.
    #[inline]
    pub(super) fn has_stances(&self) -> bool {
        self.stances.is_some()
    }

    /// `None` if the rig has no such hand.
    #[inline]
    pub(super) fn handling(&self, side: Side) -> Option<&Handling> {
        let solve = || Handling::solve(&self.rig, &self.item, self.stances.as_deref(), side);
        self.handlings[side as usize].get_or_init(solve).as_ref()
    }
}
