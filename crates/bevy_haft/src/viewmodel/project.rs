//! The project file: the names of a game's render layers, and its camera's settings.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::ViewmodelCamera;
use crate::files::{DataFile, explain};

/// The contents of a project file, by custom `project.toml`. Load it as an asset, or read it with
/// [`ProjectFile::from_toml`].
///
/// ```
/// let project = bevy_haft::ProjectFile::from_toml("[layers]\nworld = 0\nweapons = 3")?;
/// let camera = bevy_haft::ViewmodelCamera::default().on_layer(project.layer("weapons"));
/// assert_eq!(camera.layer, Some(3));
/// # Ok::<(), String>(())
/// ```
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ProjectFile {
    /// The format version that it was saved in.
    pub version: u32,
    /// The number of each named layer.
    pub layers: BTreeMap<String, usize>,
    /// Settings to put on the player's camera.
    pub viewmodel: ViewmodelCamera,
}

impl Default for ProjectFile {
    fn default() -> Self {
        let layers = [("world".to_owned(), 0), ("viewmodel".to_owned(), ViewmodelCamera::DEFAULT_LAYER)];
        Self { version: Self::VERSION, layers: layers.into(), viewmodel: default() }
    }
}

impl ProjectFile {
    /// The format version that this release writes.
    pub const VERSION: u32 = 1;
    /// The highest layer that a file may name. Bevy spends a bit on every layer below the highest in use.
    pub const LAST_LAYER: usize = 255;

    /// Reads a file's text. The error gives the line, the cause and the mend.
    pub fn from_toml(text: &str) -> Result<Self, String> {
        let project: Self = haft_core::from_toml(text, Self::VERSION).map_err(explain)?;
        match project.layers.values().chain(&project.viewmodel.layer).find(|&&layer| layer > Self::LAST_LAYER) {
            Some(layer) => Err(format!("there is no layer {layer}; use one from 0 to {}", Self::LAST_LAYER)),
            None => Ok(project),
        }
    }

    /// The text to save.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a project is only names and numbers")
    }

    /// The layer of that name.
    pub fn layer(&self, name: &str) -> Option<usize> {
        self.layers.get(name).copied()
    }
}

impl DataFile for ProjectFile {
    fn parse(text: &str) -> Result<Self, String> {
        Self::from_toml(text)
    }
}
