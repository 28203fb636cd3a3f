//! Where items go on the body. Rigs have no sockets for them, so each is laid on the skin in the reference pose, once.
//!
//! An item's [`Bulk`] starts at its slot's [`Spot`], and is lowered onto a [`Relief`](relief::Relief) of the [`Figure`]
//! and of the gear beneath it. A search moves and tilts it until it lies close and out of the limbs' way. In a frame it
//! then rides on the [`Sling`] that all gear on the back shares, or on a [`Hanger`](hanger::Hanger).

mod back;
mod bulk;
mod figure;
mod hanger;
mod lay;
mod quiver;
mod relief;
mod room;
mod sling;
mod slot;
mod spot;
mod stowed;

use self::bulk::Bulk;
use self::figure::Figure;
use self::lay::{Laid, lay};
use self::sling::Sling;
pub use self::slot::{Anchor, Slot, Stow};
use self::spot::Spot;
pub use self::stowed::Stowed;
use crate::skeleton::cheapest;
use crate::{Item, Rig, RigError, Side};

/// By how much less another slot must be in the way, for an item to leave the one that its kind prefers.
const WORTH_MOVING: f32 = 0.35;

impl Rig {
    /// Gives each item a place of its own, in order. An item gets `None` if every place that suits it is taken.
    ///
    /// It searches for a few milliseconds an item, so keep the result. A quiver leaves room for its arrows if its bow is
    /// among the items.
    pub fn stow(&self, items: &[&Item], main: Side) -> Result<Vec<Option<Stowed>>, RigError> {
        let figure = Figure::new(self, main, items)?;
        let mut slots = first_free_slots(items);
        let mut waiting: Vec<_> = (0..items.len()).filter(|&index| slots[index].is_some()).collect();
        let (mut beneath, mut order) = (Vec::new(), Vec::new());
        let mut has_moved = vec![false; items.len()];
        while let Some(index) = waiting.iter().copied().min_by_key(|&index| slots[index].map(Slot::layer)) {
            let (item, Some(slot)) = (items[index], slots[index]) else { break };
            let bulk = Bulk::of(item, items, &figure);
            let lay_in = |slot: Slot| lay(&figure, &Spot::new(&figure, item, slot), item, &bulk, &beneath);
            let laid = lay_in(slot);

            // Only slots that nothing wanted are tried, so no item loses its place to another's comfort.
            let may_move = !has_moved[index] && item.stow.slot != Some(slot) && laid.hindrance > WORTH_MOVING;
            let spare = Slot::choices(item).filter(|&other| may_move && !slots.contains(&Some(other)));
            let better = cheapest(spare.map(lay_in), |other: &Laid| other.hindrance);
            if let Some(better) = better.filter(|other| other.hindrance + WORTH_MOVING < laid.hindrance) {
                (slots[index], has_moved[index]) = (Some(better.slot), true);
                continue;
            }
            order.push(index);
            beneath.push(laid);
            waiting.retain(|&other| other != index);
        }
        let sling = Sling::new(&figure, beneath.iter().filter(|laid| !laid.slot.is_belted()));
        let mut stowed = vec![None; items.len()];
        for (index, laid) in order.into_iter().zip(&beneath) {
            stowed[index] = Some(Stowed::new(&figure, items[index], laid, sling));
        }
        Ok(stowed)
    }
}

fn first_free_slots(items: &[&Item]) -> Vec<Option<Slot>> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Slot::choices(item).find(|&slot| !slots.contains(&Some(slot))));
    }
    slots
}
