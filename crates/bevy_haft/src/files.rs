//! Loads Haft's data files as assets.

use std::marker::PhantomData;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use haft_core::FileError;

/// An asset that is one text file.
pub trait DataFile: Asset + Sized {
    /// The error gives the cause and the mend. Bevy adds the file's name.
    fn parse(text: &str) -> Result<Self, String>;
}

/// The cause and the mend, in the plugin's own terms.
pub fn explain(error: FileError) -> String {
    if error.is_too_new { format!("{}; update bevy_haft", error.cause) } else { error.to_string() }
}

/// The asset that an event says has changed.
pub fn modified<A: Asset>(event: &AssetEvent<A>) -> Option<AssetId<A>> {
    if let AssetEvent::Modified { id } = event { Some(*id) } else { None }
}

pub fn register<A: DataFile>(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>().register_asset_loader(Loader::<A>(PhantomData));
    }
}

pub async fn read_text(reader: &mut dyn Reader) -> Result<String> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text; save it as UTF-8")?)
}

/// Claims no extension, so that a game's own JSON and TOML loaders keep theirs. Bevy finds it by the asset's type.
#[derive(TypePath)]
struct Loader<A>(PhantomData<fn() -> A>);

impl<A: DataFile> AssetLoader for Loader<A> {
    type Asset = A;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<A> {
        Ok(A::parse(&read_text(reader).await?)?)
    }
}
