//! A list of items on one rig, and the place of each on the body.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use glam::Affine3A;

use super::Fit;
use crate::body::Limb;
use crate::pose::{Mount, Posture, Similarity};
use crate::stance::{Errand, Outline, Route};
use crate::{Item, Rig, Side, Stowed, Strain};

/// Where an item and its quiver are stowed. They keep those places while the item is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Homes {
    pub item: Option<Stowed>,
    pub quiver: Option<Stowed>,
}

/// For an item and the hand on its main grip.
#[derive(Debug, Default)]
pub struct Routes {
    pub item: Option<Route>,
    /// That of the other hand to a bow's quiver, and the place in that of the arrow which it takes.
    pub arrow: Option<(Route, Similarity)>,
}

/// It says nothing of what is in which hand, so drawing and stowing solve nothing new.
#[derive(Debug)]
pub struct Outfit {
    rig: Arc<Rig>,
    pub fits: Vec<Arc<Fit>>,
    pub main: Side,
    homes: OnceLock<Vec<Homes>>,
    /// For each fit and each side. A [`Carrier`](crate::Carrier) has none.
    routes: OnceLock<Vec<[Routes; 2]>>,
    quivers: OnceLock<Vec<Limb>>,
}

impl Outfit {
    pub fn new(rig: Arc<Rig>, fits: Vec<Arc<Fit>>, main: Side) -> Self {
        Self { rig, fits, main, homes: OnceLock::new(), routes: OnceLock::new(), quivers: OnceLock::new() }
    }

    /// One for each fit. `None` until they are found.
    #[inline]
    pub fn homes(&self) -> Option<&[Homes]> {
        self.homes.get().map(Vec::as_slice)
    }

    #[inline]
    pub fn routes(&self, fit: usize, side: Side) -> Option<&Routes> {
        Some(&self.routes.get()?[fit][side as usize])
    }

    /// Whether its rig can reach for anything.
    pub fn has_arms(&self) -> bool {
        self.rig.body.is_some()
    }

    /// The room that its quivers take up.
    #[inline]
    pub fn quivers(&self) -> &[Limb] {
        self.quivers.get().map_or(&[], Vec::as_slice)
    }

    /// Afterwards no frame has anything to solve.
    pub fn solve(&self) {
        let homes = self.stow();
        let routes =
            self.fits.iter().zip(&homes).map(|(fit, homes)| Side::BOTH.map(|side| self.find_routes(fit, homes, side)));
        self.routes.get_or_init(|| routes.collect());
        self.quivers.get_or_init(|| {
            self.fits.iter().zip(&homes).filter_map(|(fit, homes)| self.room_of_quiver(fit, homes)).collect()
        });
        self.homes.get_or_init(|| homes);
    }

    /// Those of each item in the hand that its kind goes in. The other hand's are their mirror images.
    pub fn strains(&self) -> impl Iterator<Item = &Strain> {
        let handlings = self.fits.iter().filter_map(|fit| fit.handling(fit.item().kind.habits().hand?.side(self.main)));
        handlings.flat_map(|handling| &handling.strains)
    }

    /// From a stowed item to the model, in the reference pose.
    fn at_rest(&self, home: Stowed) -> Similarity {
        home.on(&mut Posture::new(&self.rig, &|joint| self.rig.reference_pose()[joint]), 0.0)
    }

    fn room_of_quiver(&self, fit: &Fit, homes: &Homes) -> Option<Limb> {
        let (home, quiver) = homes.quiver.zip(fit.item().quiver.as_deref())?;
        let Mount { link, joint_from_item } = Mount::at(&self.rig, self.rig.links.of(home.joint()), self.at_rest(home));
        Some(Limb { link, capsule: Outline::of(quiver).hull.moved(joint_from_item) })
    }

    fn find_routes(&self, fit: &Fit, homes: &Homes, side: Side) -> Routes {
        let (rig, Some(handling)) = (&*self.rig, fit.handling(side)) else { return Routes::default() };
        let item = homes.item.and_then(|home| {
            let errand =
                Errand::new(rig, side, &handling.outline, self.at_rest(home), handling.main.mount.joint_from_item)?;
            Some(errand.ending_in(handling.carried.as_ref(), true).solve(fit.item().sheath))
        });
        let arrow = homes.quiver.and_then(|home| {
            let quiver_from_arrow = Similarity::from_affine(fit.item().arrows_in_quiver().next()?);
            let (outline, in_grip) =
                (Outline::of(fit.item().arrow.as_ref()?), handling.other.as_ref()?.mount.joint_from_item);
            let errand = Errand::new(rig, side.other(), &outline, self.at_rest(home) * quiver_from_arrow, in_grip)?;
            Some((
                errand.ending_in(handling.readied.as_ref().or(handling.aimed.as_ref()), false).solve(None),
                quiver_from_arrow,
            ))
        });
        Routes { item, arrow }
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
        let sheathed = Vec::from_iter(self.fits.iter().map(|fit| sheathed(fit.item())));
        let with_quivers = sheathed.iter().flat_map(|item| [Some(&**item), item.quiver.as_deref()]);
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

/// With its scabbard on it, if it has one.
fn sheathed(item: &Item) -> Cow<'_, Item> {
    let mut sheathed = Cow::Borrowed(item);
    item.scabbard.iter().for_each(|scabbard| sheathed.to_mut().absorb(scabbard, Affine3A::IDENTITY));
    sheathed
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
