//! The items that a game's catalogues name.

use std::path::Path;

use bevy::asset::AssetPath;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use haft_core::{Catalogue, Entry, Item, Library, Occasion, Stance, Style};

use crate::files::{DataFile, explain};

#[derive(Asset, TypePath)]
pub struct CatalogueFile(Catalogue);

impl DataFile for CatalogueFile {
    fn parse(text: &str) -> Result<Self, String> {
        Catalogue::from_json(text).map(Self).map_err(explain)
    }
}

/// The data of every item in the game's catalogues. It holds no meshes: those load while an item is shown.
#[derive(Resource, Debug, Default)]
pub struct Armoury {
    catalogues: Vec<(AssetPath<'static>, Option<Handle<CatalogueFile>>)>,
    pub(super) library: Library,
    is_loaded: bool,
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

    /// The item of that name. Kit is `NAME.arrow`, `NAME.quiver` or `NAME.scabbard`.
    pub fn get(&self, name: &str) -> Option<&Item> {
        Some(&self.library.get(name)?.item)
    }

    /// Every item, kits and variants included, in order of their names.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.library.entries().map(|entry| &*entry.item)
    }

    /// Replaces one of Haft's [usual](Stance::usual) stances for every character. `None` leaves that to the clip.
    pub fn set_stance(&mut self, style: Style, occasion: Occasion, stance: Option<Stance>) {
        self.library.set_stance(style, occasion, stance);
    }

    /// The file that an item's meshes are loaded by: its own sockets file, or that of the item whose kit it is.
    pub(super) fn sockets_file(&self, entry: &Entry) -> Option<AssetPath<'static>> {
        let (catalogue, _) = self.catalogues.iter().find(|(path, _)| path.to_string() == *entry.source)?;
        Some(beside(catalogue, Path::new(&entry.owner.files.model).with_extension("sockets.json")))
    }

    fn restock(&mut self, files: &Assets<CatalogueFile>, server: &AssetServer) {
        // One that failed keeps its place in the order, for when it is mended.
        let (failed, mut rebuilt) = (Catalogue::new(Vec::new()), Vec::new());
        for (path, handle) in &self.catalogues {
            let catalogue = handle.as_ref().and_then(|it| files.get(it)).map_or(&failed, |file| &file.0);
            rebuilt.extend(self.library.add_catalogue(&path.to_string(), catalogue));
        }
        let paths: HashSet<_> = rebuilt.iter().filter_map(|entry| self.sockets_file(entry)).collect();
        paths.into_iter().for_each(|path| server.reload(path));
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

/// Starts the solves that characters have asked for, and logs what they cannot have.
pub fn attend(armoury: Res<Armoury>) {
    for work in armoury.library.take_work() {
        AsyncComputeTaskPool::get().spawn(async move { work.run() }).detach();
    }
    armoury.library.take_strains().iter().for_each(|strain| warn!("{strain}"));
    armoury.library.take_faults().iter().for_each(|fault| error!("{fault}"));
    // While a catalogue is on its way, a name may yet turn up.
    for unknown in armoury.is_loaded.then(|| armoury.library.take_unknown()).into_iter().flatten() {
        match unknown.sources.is_empty() {
            true => warn!("{unknown}; use `HaftPlugin::with_catalogue`"),
            false => warn!("{unknown}"),
        }
    }
}
