//! Every item that a game knows, and all that has been solved for those items on its rigs.

mod assembly;
mod fault;
mod solved;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use self::assembly::{Assembly, lends};
pub use self::fault::LoadoutError;
use self::solved::Solved;
pub use self::solved::Work;
pub use self::text::{FileError, from_toml};
use crate::carry::{Outfit, Piece};
use crate::{Carried, Catalogue, Item, Loadout, Occasion, Rig, Side, Stance, Strain, Style};

/// A game's catalogues, merged, and the cache of fits. Make one, and share it among all characters and threads.
#[derive(Debug, Default)]
pub struct Library {
    /// In the order that they were first added.
    shelves: Vec<Shelf>,
    entries: BTreeMap<String, Entry>,
    /// Counts the changes to entries and stances, so that a character can tell when to look its items up again.
    revision: u64,
    solved: Mutex<Solved>,
    unknown: Mutex<Untold<String>>,
    faults: Mutex<Untold<LoadoutError>>,
}

#[derive(Debug)]
struct Shelf {
    source: Arc<str>,
    entries: BTreeMap<String, Entry>,
}

/// An item in a [`Library`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its data. While those are unchanged, so is the `Arc`.
    pub item: Arc<Item>,
    /// The catalogue that it is from, as that was called. The item's [`files`](Item::files) are relative to it.
    pub source: Arc<str>,
    /// The item whose kit it is, or else itself. The two are built, and so best loaded, together.
    pub owner: Arc<Item>,
    pub(crate) pieces: Arc<[Piece]>,
}

/// A name that was asked for and is in no catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownItem {
    /// The name.
    pub name: String,
    /// The catalogues that were searched.
    pub sources: Vec<String>,
}

impl fmt::Display for UnknownItem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the item `{}` is not shown, as ", self.name)?;
        match self.sources.is_empty() {
            true => write!(formatter, "no catalogue is loaded"),
            false => {
                write!(formatter, "it is not in {}; correct its name, or build it there", self.sources.join(" or "))
            }
        }
    }
}

/// What the engine is to be told, each thing once.
#[derive(Debug)]
struct Untold<T> {
    ever: BTreeSet<T>,
    untold: Vec<T>,
}

impl<T> Default for Untold<T> {
    fn default() -> Self {
        Self { ever: BTreeSet::new(), untold: Vec::new() }
    }
}

impl<T: Clone + Ord> Untold<T> {
    fn note(&mut self, news: T) {
        if self.ever.insert(news.clone()) {
            self.untold.push(news);
        }
    }
}

impl Library {
    /// Adds a catalogue, or replaces the one that has the same `source`, which is usually its path.
    ///
    /// Its items hide any of the same names in earlier catalogues. Returns the items that were known before and whose
    /// files have changed, so that their meshes can be loaded again.
    pub fn add_catalogue(&mut self, source: &str, catalogue: &Catalogue) -> Vec<Entry> {
        self.shelve(source, catalogue.items.iter().map(|item| (item.name.as_str(), item)))
    }

    /// Adds a lone item, which loadouts then call `name`.
    pub fn add_item(&mut self, name: &str, item: &Item) {
        self.shelve(name, [(name, item)]);
    }

    /// The item of that name. Kit is `NAME.arrow`, `NAME.quiver` or `NAME.scabbard`, and a variant is `NAME.VARIANT`.
    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name)
    }

    /// As [`Library::get`], and a name that is not found is noted for [`Library::take_unknown`].
    pub fn look_up(&self, name: &str) -> Option<&Entry> {
        let entry = self.get(name);
        if entry.is_none() {
            lock(&self.unknown).note(name.to_owned());
        }
        entry
    }

    /// As [`Library::look_up`], but `NAME/PART` also gives the index of one of that item's parts.
    pub fn look_up_part(&self, name: &str) -> Option<(&Entry, Option<usize>)> {
        let Some((item, wanted)) = name.split_once('/') else { return Some((self.look_up(name)?, None)) };
        let entry = self.look_up(item)?;
        let names = || entry.item.parts.iter().map(|part| part.name.as_str());
        let part = names().position(|name| name == wanted);
        if part.is_none() {
            lock(&self.faults).note(LoadoutError::lacking(item, "part", wanted, names()));
        }
        Some((entry, Some(part?)))
    }

    /// Every item, kits and variants included, in order of their names.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// The names that have been asked for in vain and are still missing, for the engine to log. Each is given once.
    pub fn take_unknown(&self) -> Vec<UnknownItem> {
        let missing =
            std::mem::take(&mut lock(&self.unknown).untold).into_iter().filter(|name| self.get(name).is_none());
        let sources = || self.shelves.iter().map(|shelf| shelf.source.to_string()).collect();
        missing.map(|name| UnknownItem { name, sources: sources() }).collect()
    }

    /// The wrong sockets, parts and clips that a loadout names, and its circles of attachments.
    pub fn check(&self, loadout: &Loadout) -> Vec<LoadoutError> {
        let (known, mut faults) = (self.known(&loadout.items, Self::get), Vec::new());
        Assembly::all(&loadout.items, &known, &mut faults);
        faults.extend(known.iter().flat_map(|(carried, entry)| LoadoutError::of_controls(carried, &entry.item)));
        faults
    }

    /// The same faults in the loadouts that characters have been given, for the engine to log. Each is given once.
    pub fn take_faults(&self) -> Vec<LoadoutError> {
        std::mem::take(&mut lock(&self.faults).untold)
    }

    /// The stances that some body can only nearly take, for the engine to log. Each is given once, after its [`Work`].
    pub fn take_strains(&self) -> Vec<Strain> {
        lock(&self.solved).take_strains()
    }

    /// Replaces one of Haft's [usual](Stance::usual) stances for every character. `None` leaves that to the clip.
    pub fn set_stance(&mut self, style: Style, occasion: Occasion, stance: Option<Stance>) {
        self.revision += 1;
        lock(&self.solved).set_stance(style, occasion, stance);
    }

    /// What must be solved before newly equipped items can show. Run each, on any thread.
    pub fn take_work(&self) -> Vec<Work> {
        lock(&self.solved).take_work()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Each with the one item that a body handles it as. Whatever is left out is noted for the engine.
    pub(crate) fn assemble<'a>(&'a self, items: &'a [Carried]) -> Vec<(Assembly<'a>, Arc<Item>)> {
        let mut faults = Vec::new();
        let assemblies = Assembly::all(items, &self.known(items, Self::look_up), &mut faults);
        faults.into_iter().for_each(|fault| lock(&self.faults).note(fault));
        let with_whole = |assembly: Assembly<'a>| {
            let whole = assembly.joined().map(|whole| lock(&self.solved).shared(whole));
            let whole = whole.unwrap_or_else(|| assembly.0[0].entry.item.clone());
            (assembly, whole)
        };
        assemblies.into_iter().map(with_whole).collect()
    }

    /// Notes for the engine whatever an item's controls name that it lacks.
    pub(crate) fn check_controls(&self, carried: &Carried, item: &Item) {
        LoadoutError::of_controls(carried, item).for_each(|fault| lock(&self.faults).note(fault));
    }

    fn known<'a>(
        &'a self,
        items: &'a [Carried],
        find: fn(&'a Self, &str) -> Option<&'a Entry>,
    ) -> Vec<(&'a Carried, &'a Entry)> {
        items.iter().filter_map(|carried| Some((carried, find(self, &carried.name)?))).collect()
    }

    /// Shared with every character of that rig who carries the same. It may still be waiting for its [`Work`].
    pub(crate) fn outfit(&self, rig: &Arc<Rig>, items: &[&Arc<Item>], main: Side) -> Arc<Outfit> {
        lock(&self.solved).outfit(rig, items, main)
    }

    fn shelve<'a>(&mut self, source: &str, owners: impl IntoIterator<Item = (&'a str, &'a Item)>) -> Vec<Entry> {
        let place = self.shelves.iter().position(|shelf| *shelf.source == *source).unwrap_or_else(|| {
            self.shelves.push(Shelf { source: source.into(), entries: BTreeMap::new() });
            self.shelves.len() - 1
        });
        self.shelves[place].restock(owners);
        let merged = self.shelves.iter().flat_map(|shelf| shelf.entries.clone()).collect();
        let before = std::mem::replace(&mut self.entries, merged);
        self.revision += 1;
        lock(&self.solved).keep_only(self.entries.values().map(|entry| &entry.item));

        let is_rebuilt = |(name, entry): &(&String, &Entry)| {
            before.get(*name).is_some_and(|earlier| earlier.item.files != entry.item.files)
        };
        self.entries.iter().filter(is_rebuilt).map(|(_, entry)| entry.clone()).collect()
    }
}

impl Shelf {
    fn restock<'a>(&mut self, owners: impl IntoIterator<Item = (&'a str, &'a Item)>) {
        let before = std::mem::take(&mut self.entries);
        // An item that keeps its `Arc` keeps its solved grasps.
        let shared = |name: &str, item: &Item| {
            let kept = before.get(name).filter(|entry| *entry.item == *item);
            kept.map_or_else(|| Arc::new(item.clone()), |entry| entry.item.clone())
        };
        for (name, owner) in owners {
            let owner = shared(name, owner);
            let kit = owner.with_kit().skip(1).map(|item| (item.name.as_str(), shared(&item.name, item)));
            for (name, item) in kit.chain([(name, owner.clone())]) {
                let names = item.variants.iter().map(|variant| format!("{name}.{}", variant.name));
                let variants = names.zip(item.in_each_variant()).map(|(name, item)| (shared(&name, &item), name));
                for (item, name) in variants.chain([(item.clone(), name.to_owned())]) {
                    let pieces = Piece::all_of(&item).into();
                    self.entries
                        .insert(name, Entry { item, source: self.source.clone(), owner: owner.clone(), pieces });
                }
            }
        }
    }
}

/// No change to these is ever left half made, so a panic elsewhere does not spoil them.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
