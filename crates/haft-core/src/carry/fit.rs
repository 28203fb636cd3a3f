//! An item's grasps on one rig, each solved once.

use std::sync::{Arc, OnceLock};

use super::outfit::Wardrobe;
use super::pieces::Piece;
use crate::pose::Mount;
use crate::{Grasp, Hold, Item, Rig, Side};

/// What a hand closes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handhold {
    MainGrip,
    SecondGrip,
    String,
}

impl Handhold {
    const ALL: [Self; 3] = [Self::MainGrip, Self::SecondGrip, Self::String];
}

/// A hand on a handhold.
#[derive(Debug)]
pub(crate) struct Held {
    pub grasp: Arc<Grasp>,
    /// The item's place on the wrist.
    pub mount: Mount,
}

/// One item on one rig. Share it among all characters of that model, so that each grasp is solved once.
#[derive(Debug)]
pub struct Fit {
    rig: Arc<Rig>,
    item: Arc<Item>,
    held: [[OnceLock<Option<Held>>; Handhold::ALL.len()]; 2],
    pub(crate) pieces: Vec<Piece>,
    /// The homes found for lists of items that begin with this one.
    pub(super) wardrobe: Wardrobe,
}

impl Fit {
    /// Solves nothing yet.
    pub fn new(rig: Arc<Rig>, item: Arc<Item>) -> Self {
        Self { rig, pieces: Piece::all_of(&item), item, held: Default::default(), wardrobe: Default::default() }
    }

    /// The item's data.
    pub fn item(&self) -> &Arc<Item> {
        &self.item
    }

    /// Solves all that any later frame could want, in either hand.
    pub(super) fn solve(&self) {
        for side in Side::BOTH {
            Handhold::ALL.into_iter().for_each(|handhold| _ = self.held(side, handhold));
        }
    }

    /// `None` if the rig has no such hand, or the item no such handhold.
    #[inline]
    pub(super) fn held(&self, side: Side, handhold: Handhold) -> Option<&Held> {
        self.held[side as usize][handhold as usize].get_or_init(|| self.close(side, handhold)).as_ref()
    }

    fn close(&self, side: Side, handhold: Handhold) -> Option<Held> {
        let hold = match handhold {
            Handhold::MainGrip => Hold::of(&self.item, 0),
            Handhold::SecondGrip => Hold::of(&self.item, 1),
            Handhold::String => self.item.bow.map(|_| Hold::string()),
        };
        let grasp = self.rig.hand_on(side)?.grasp(&hold?, self.rig.item_scale());
        Some(Held { mount: Mount::new(&self.rig, grasp.item()), grasp: Arc::new(grasp) })
    }
}
