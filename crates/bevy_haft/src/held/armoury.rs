//! The items that a game's catalogues name.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bevy::asset::AssetPath;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use haft_core::{Catalogue, Item};

use crate::files::{DataFile, parse_json};

#[derive(Asset, TypePath)]
pub struct CatalogueFile(Catalogue);

impl DataFile for CatalogueFile {
    fn parse(text: &str) -> Result<Self, String> {
        parse_json(text).map(Self)
    }
}

/// The data of every item in the game's catalogues. It holds no meshes: those load while an item is shown.
#[derive(Resource, Debug, Default)]
pub struct Armoury {
    catalogues: Vec<(AssetPath<'static>, Option<Handle<CatalogueFile>>)>,
    entries: BTreeMap<String, Entry>,
    is_loaded: bool,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub item: Arc<Item>,
    /// The sockets file of the item, or of the bow whose kit it is.
    pub sockets_file: AssetPath<'static>,
}

impl Armoury {
    /// Adds a `catalogue.json`. Its items replace any of the same names in earlier ones.
    pub fn load(&mut self, path: impl Into<AssetPath<'static>>) {
        self.catalogues.push((path.into(), None));
        self.is_loaded = false;
    }

    /// Whether every catalogue has been read, or has failed to be.
    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// The item of that name. A bow's kit is `NAME.arrow` and `NAME.quiver`.
    pub fn get(&self, name: &str) -> Option<&Item> {
        Some(&self.entry(name)?.item)
    }

    /// Every item, kits included, in order of their names.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.entries.values().map(|entry| &*entry.item)
    }

    pub(super) fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name)
    }

    /// An item whose data is unchanged keeps its `Arc`, and so its solved grasps. A rebuilt one's meshes load again.
    fn restock(&mut self, files: &Assets<CatalogueFile>, server: &AssetServer) {
        let mut entries = BTreeMap::new();
        for (path, handle) in &self.catalogues {
            for owner in handle.as_ref().and_then(|it| files.get(it)).into_iter().flat_map(|file| &file.0.items) {
                let sockets_file = beside(path, Path::new(&owner.files.model).with_extension("sockets.json"));
                entries.extend(owner.with_kit().map(|item| {
                    let kept = self.entry(&item.name).map(|entry| entry.item.clone()).filter(|old| **old == *item);
                    let item = kept.unwrap_or_else(|| Arc::new(item.clone()));
                    (item.name.clone(), Entry { item, sockets_file: sockets_file.clone() })
                }));
            }
        }
        let is_rebuilt = |new: &&Entry| self.get(&new.item.name).is_some_and(|old| old.files != new.item.files);
        let rebuilt: HashSet<_> = entries.values().filter(is_rebuilt).map(|entry| &entry.sockets_file).collect();
        rebuilt.into_iter().for_each(|path| server.reload(path));
        self.entries = entries;
    }
}

/// A file in the same folder and asset source as another. A `#` in its name stays part of the name.
pub(super) fn beside(path: &AssetPath, file: impl AsRef<Path>) -> AssetPath<'static> {
    AssetPath::from_path_buf(path.path().with_file_name("").join(file)).with_source(path.source().clone_owned())
}

pub fn stock(
    mut armoury: ResMut<Armoury>,
    mut events: MessageReader<AssetEvent<CatalogueFile>>,
    files: Res<Assets<CatalogueFile>>,
    server: Res<AssetServer>,
) {
    let has_news = events.read().count() > 0;
    if !armoury.is_loaded {
        let mut is_settled = true;
        for (path, handle) in &mut armoury.bypass_change_detection().catalogues {
            let handle = handle.get_or_insert_with(|| server.load(path.clone()));
            is_settled &= files.contains(&*handle) || server.load_state(&*handle).is_failed();
        }
        if !is_settled {
            return;
        }
        armoury.is_loaded = true;
    } else if !has_news {
        return;
    }
    armoury.restock(&files, &server);
}

/// The names that have been asked for in vain, so that each is logged once.
#[derive(Resource, Default)]
pub struct Unknown(HashSet<String>);

impl Unknown {
    pub(super) fn look_up<'a>(&mut self, armoury: &'a Armoury, name: &str) -> Option<&'a Entry> {
        let entry = armoury.entry(name);
        if entry.is_none() && armoury.is_loaded && self.0.insert(name.to_owned()) {
            let paths = Vec::from_iter(armoury.catalogues.iter().map(|(path, _)| path.to_string())).join(" or ");
            if paths.is_empty() {
                warn!("the item `{name}` is not shown, as no catalogue is loaded; use `HaftPlugin::with_catalogue`");
            } else {
                warn!("the item `{name}` is not shown, as it is not in {paths}; correct its name, or build it there");
            }
        }
        entry
    }
}
