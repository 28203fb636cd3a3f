//! Loads Haft's data files as assets.

use std::marker::PhantomData;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// An asset that is one text file.
pub trait DataFile: Asset + Sized {
    /// The error gives the cause and the mend. Bevy adds the file's name.
    fn parse(text: &str) -> Result<Self, String>;
}

/// The one key that a file of any release can be asked for.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Refuses a file from a later release, rather than misread it or fault its keys.
fn check_version(found: Option<Versioned>, known: u32) -> Result<(), String> {
    let Some(Versioned { version }) = found.filter(|found| found.version > known) else { return Ok(()) };
    Err(format!("it is in format {version}, from a later Haft; update bevy_haft"))
}

/// A catalogue or a sockets file.
#[cfg(feature = "held")]
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    check_version(serde_json::from_str(text).ok(), haft_core::Item::VERSION)?;
    serde_json::from_str(text).map_err(|error| format!("{error}; use the file as `haft build` wrote it"))
}

/// TOML allows `nan` and `inf`, which no file of Haft's has a use for.
pub fn parse_toml<T: DeserializeOwned>(text: &str, known_version: u32) -> Result<T, String> {
    fn is_finite(value: &toml::Value) -> bool {
        match value {
            toml::Value::Float(number) => (*number as f32).is_finite(),
            toml::Value::Array(values) => values.iter().all(is_finite),
            toml::Value::Table(table) => table.values().all(is_finite),
            _ => true,
        }
    }
    let untyped: toml::Value = toml::from_str(text).map_err(|error| error.to_string())?;
    if !is_finite(&untyped) {
        return Err("one of its numbers is `nan` or infinite; give a plain number".to_owned());
    }
    check_version(untyped.try_into().ok(), known_version)?;
    // From the text again, since only that has lines for an error to point at.
    toml::from_str(text).map_err(|error| error.to_string())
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
