//! A list of items on one rig, and the place of each on the body.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::Fit;
use crate::{Item, Rig, Side, Stowed};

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
        let Some(first) = self.fits.first() else { return Vec::new() };
        if let Some(homes) = first.wardrobe.recall(self) {
            return homes;
        }
        let with_quivers = self.fits.iter().flat_map(|fit| [Some(&**fit.item()), fit.item().quiver.as_deref()]);
        let worn: Vec<&Item> = with_quivers.flatten().collect();
        let mut places = self.rig.stow(&worn, self.main).unwrap_or_default().into_iter();
        let homes_of = |fit: &Arc<Fit>| Homes {
            item: places.next().flatten(),
            quiver: fit.item().quiver.as_ref().and_then(|_| places.next()?),
        };
        let homes: Vec<_> = self.fits.iter().map(homes_of).collect();
        first.wardrobe.remember(self, homes.clone());
        homes
    }
}

/// The last few outfits' homes. A [`Carrier`](crate::Carrier) makes a new outfit at every draw, and must not search again.
#[derive(Debug, Default)]
pub struct Wardrobe(Mutex<VecDeque<Remembered>>);

#[derive(Debug)]
struct Remembered {
    /// Weak, as the first of them owns this.
    fits: Vec<Weak<Fit>>,
    main: Side,
    homes: Vec<Homes>,
}

impl Wardrobe {
    /// Enough for the kinds of character in a crowd, without growing as a player's inventory changes.
    const MOST: usize = 16;

    fn recall(&self, outfit: &Outfit) -> Option<Vec<Homes>> {
        let has_same_fits = |it: &Remembered| it.fits.iter().map(Weak::as_ptr).eq(outfit.fits.iter().map(Arc::as_ptr));
        let all = self.0.lock().ok()?;
        all.iter().find(|it| it.main == outfit.main && has_same_fits(it)).map(|it| it.homes.clone())
    }

    fn remember(&self, outfit: &Outfit, homes: Vec<Homes>) {
        let Ok(mut all) = self.0.lock() else { return };
        all.push_front(Remembered { fits: outfit.fits.iter().map(Arc::downgrade).collect(), main: outfit.main, homes });
        all.truncate(Self::MOST);
    }
}
