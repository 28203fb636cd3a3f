//! A list of items on one rig, and the place of each on the body.

use std::sync::{Arc, OnceLock};

use super::Fit;
use crate::{Item, Rig, Side, Slot, Stowed};

/// Where an item and its quiver are stowed. They keep those places while the item is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Homes {
    pub item: Option<Stowed>,
    pub quiver: Option<Stowed>,
}

/// It says nothing of what is in which hand, so drawing and stowing solve nothing new.
#[derive(Debug)]
pub struct Outfit {
    rig: Arc<Rig>,
    pub fits: Vec<Arc<Fit>>,
    pub main: Side,
    homes: OnceLock<Vec<Homes>>,
}

impl Outfit {
    pub fn new(rig: Arc<Rig>, fits: Vec<Arc<Fit>>, main: Side) -> Self {
        Self { rig, fits, main, homes: OnceLock::new() }
    }

    /// One for each fit. `None` until they are found.
    #[inline]
    pub fn homes(&self) -> Option<&[Homes]> {
        self.homes.get().map(Vec::as_slice)
    }

    /// Afterwards no frame has anything to solve.
    pub fn solve(&self) {
        self.fits.iter().for_each(|fit| fit.solve());
        self.find_homes();
    }

    /// Makes it ready to wear. Any grasp that is not yet solved will be when it is first wanted.
    pub fn find_homes(&self) {
        self.homes.get_or_init(|| self.stow());
    }

    fn stow(&self) -> Vec<Homes> {
        let mut worn: (Vec<&Item>, Vec<_>) = Default::default();
        for fit in &self.fits {
            let with_quiver = std::iter::once(&**fit.item()).chain(fit.item().quiver.as_deref());
            worn.extend(with_quiver.zip(&fit.clearances[self.main as usize]));
        }
        let clearance =
            |index: usize, slot: Slot, measure: &dyn Fn() -> f32| *worn.1[index][slot as usize].get_or_init(measure);
        let mut places = self.rig.stow_remembering(&worn.0, self.main, clearance).unwrap_or_default().into_iter();
        let homes = |fit: &Arc<Fit>| Homes {
            item: places.next().flatten(),
            quiver: fit.item().quiver.as_ref().and_then(|_| places.next()?),
        };
        self.fits.iter().map(homes).collect()
    }
}
