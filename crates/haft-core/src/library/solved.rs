//! The cache of fits and outfits, and the work of filling it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, Weak};

use crate::carry::Outfit;
use crate::stance::Stances;
use crate::{Fit, Item, Occasion, Rig, Side, Stance, Strain, Style};

/// The first solve of some items on a rig. It takes tens of milliseconds, so run it off the frame.
#[derive(Debug)]
#[must_use = "the items do not show until it has run"]
pub struct Work {
    outfit: Arc<Outfit>,
    strains: Arc<Mutex<Strains>>,
}

impl Work {
    /// Solves them. Every character that waits for them takes them up in its next update.
    pub fn run(self) {
        self.outfit.solve();
        let mut strains = super::lock(&self.strains);
        for strain in self.outfit.strains() {
            if !strains.ever.contains(strain) {
                strains.ever.push(strain.clone());
            }
        }
    }
}

#[derive(Debug, Default)]
struct Strains {
    ever: Vec<Strain>,
    /// How many of those have been taken.
    told: usize,
}

/// Of an `Arc` that the value under this key keeps alive.
type Address = usize;

fn address<T>(shared: &Arc<T>) -> Address {
    Arc::as_ptr(shared).addr()
}

#[derive(Debug, Default)]
pub struct Solved {
    rigs: HashMap<Address, OfRig>,
    /// Items with attachments on them, each once, so that they too keep their fits.
    joined: Vec<Arc<Item>>,
    work: Vec<Work>,
    stances: Arc<Stances>,
    strains: Arc<Mutex<Strains>>,
}

#[derive(Debug)]
struct OfRig {
    rig: Arc<Rig>,
    /// By their items. They last as long as the rig, so that putting an item down does not forget its grasps.
    fits: HashMap<Address, Arc<Fit>>,
    /// Combinations are too many to keep, so these last while anyone has them on.
    outfits: HashMap<(Vec<Address>, Side), Weak<Outfit>>,
}

impl OfRig {
    /// Whether anything but this cache still has the rig.
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.rig) > 1 + self.fits.len()
    }
}

impl Solved {
    pub fn outfit(&mut self, rig: &Arc<Rig>, items: &[&Arc<Item>], main: Side) -> Arc<Outfit> {
        if !self.rigs.contains_key(&address(rig)) {
            self.rigs.retain(|_, of_rig| of_rig.is_in_use());
        }
        let empty = || OfRig { rig: rig.clone(), fits: HashMap::new(), outfits: HashMap::new() };
        let OfRig { fits, outfits, .. } = self.rigs.entry(address(rig)).or_insert_with(empty);
        let key = (items.iter().map(|item| address(item)).collect(), main);
        if let Some(outfit) = outfits.get(&key).and_then(Weak::upgrade) {
            return outfit;
        }
        let fit = |&item: &&Arc<Item>| {
            fits.entry(address(item))
                .or_insert_with(|| Arc::new(Fit::new(rig.clone(), item.clone()).with_stances(self.stances.clone())))
                .clone()
        };
        let outfit = Arc::new(Outfit::new(rig.clone(), items.iter().map(fit).collect(), main));
        outfits.retain(|_, outfit| outfit.strong_count() > 0);
        outfits.insert(key, Arc::downgrade(&outfit));
        match items.is_empty() {
            true => outfit.solve(),
            false => self.work.push(Work { outfit: outfit.clone(), strains: self.strains.clone() }),
        }
        outfit
    }

    pub fn shared(&mut self, joined: Item) -> Arc<Item> {
        let index = self.joined.iter().position(|known| **known == joined).unwrap_or_else(|| {
            self.joined.push(Arc::new(joined));
            self.joined.len() - 1
        });
        self.joined[index].clone()
    }

    pub fn take_work(&mut self) -> Vec<Work> {
        std::mem::take(&mut self.work)
    }

    pub fn take_strains(&self) -> Vec<Strain> {
        let Strains { ever, told } = &mut *super::lock(&self.strains);
        ever[std::mem::replace(told, ever.len())..].to_vec()
    }

    /// Forgets all that was solved with the old one.
    pub fn set_stance(&mut self, style: Style, occasion: Occasion, stance: Option<Stance>) {
        Arc::make_mut(&mut self.stances).0.insert((style, occasion), stance);
        self.rigs.clear();
    }

    /// Forgets the fits of all other items.
    pub fn keep_only<'a>(&mut self, items: impl Iterator<Item = &'a Arc<Item>>) {
        let kept: HashSet<_> = items.map(address).collect();
        self.joined.clear();
        self.rigs.values_mut().for_each(|of_rig| of_rig.fits.retain(|item, _| kept.contains(item)));
    }
}
