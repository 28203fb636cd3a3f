//! An item's grasps on one rig, each solved when it is first wanted.

use std::sync::{Arc, OnceLock};

use crate::{Grasp, Hold, Item, Rig, Side, Slot};

/// What a hand closes on.
#[derive(Clone, Copy)]
pub(super) enum Part {
    MainGrip,
    SecondGrip,
    String,
}

/// One item on one rig. Share it among all characters of that model, so that each grasp is solved once.
#[derive(Debug)]
pub struct Fit {
    rig: Arc<Rig>,
    item: Arc<Item>,
    grasps: [[OnceLock<Option<Arc<Grasp>>>; 3]; 2],
    /// Of the item and of its quiver, for each dominant hand and each slot.
    pub(super) clearances: [[[OnceLock<f32>; Slot::ALL.len()]; 2]; 2],
}

impl Fit {
    /// Solves nothing yet.
    pub fn new(rig: Arc<Rig>, item: Arc<Item>) -> Self {
        Self { rig, item, grasps: Default::default(), clearances: Default::default() }
    }

    /// The item's data.
    pub fn item(&self) -> &Arc<Item> {
        &self.item
    }

    /// `None` if the rig has no such hand, or the item no such part.
    pub(super) fn grasp(&self, side: Side, part: Part) -> Option<&Arc<Grasp>> {
        let solve = || {
            let hold = match part {
                Part::MainGrip => Hold::of(&self.item, 0),
                Part::SecondGrip => Hold::of(&self.item, 1),
                Part::String => self.item.bow.map(|_| Hold::string()),
            };
            Some(Arc::new(self.rig.hand(side).ok()?.grasp(&hold?, self.rig.item_scale())))
        };
        self.grasps[side as usize][part as usize].get_or_init(solve).as_ref()
    }
}
