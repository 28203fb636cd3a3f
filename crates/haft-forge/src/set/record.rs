//! What an item was last built from, kept in its folder so that the next build can skip it.
//!
//! This is a cache. One that cannot be read only costs a rebuild.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use haft_core::Item;
use serde::{Deserialize, Serialize};

use super::in_folder;
use crate::stages::recipe::{Recipe, real};
use crate::{Built, Figures, Report};

pub const FILE: &str = ".haft-build.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub recipe: Recipe,
    /// The output folder, as it was then called.
    out: String,
    /// Of each file that was made, by name.
    sizes: BTreeMap<String, u64>,
    figures: Figures,
    kit: BTreeMap<String, Figures>,
    warnings: Vec<String>,
}

impl Record {
    pub fn new(built: &Built, out: &Path) -> Self {
        let sizes = built.files.iter().map(|(name, bytes)| (name.clone(), bytes.len() as u64)).collect();
        let Report { figures, kit, warnings, .. } = built.report.clone();
        Self { recipe: built.recipe.clone(), out: real(out), sizes, figures, kit, warnings }
    }

    /// The two specs, if an `earlier` item of the same name came from another spec and model, and that spec is still
    /// there. In a copy of a project the earlier record speaks of the original, and says nothing.
    pub fn namesakes<'a>(&'a self, earlier: &'a Self) -> Option<[&'a str; 2]> {
        let (first, second) = (&earlier.recipe, &self.recipe);
        let is_other = first.spec != second.spec && first.source != second.source && earlier.out == self.out;
        (is_other && Path::new(&first.spec).is_file()).then_some([&first.spec, &second.spec])
    }

    /// Whether the spec of an item in `out` is gone. In a copy of a project the record cannot tell.
    pub fn is_orphan(&self, out: &Path) -> bool {
        !Path::new(&self.recipe.spec).exists() && real(out) == self.out
    }

    /// Whether every file that was made is still there, at its size.
    pub fn is_whole(&self, folder: &Path) -> bool {
        self.sizes.iter().all(|(file, &size)| fs::metadata(in_folder(folder, file)).is_ok_and(|now| now.len() == size))
    }

    pub fn load(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    /// Of the files that were made in the item's folder.
    pub fn into_file_names(self) -> impl Iterator<Item = String> {
        self.sizes.into_keys().filter(|name| Path::new(name).file_name().is_some_and(|own| *own == **name))
    }

    pub fn into_paths(self) -> impl Iterator<Item = PathBuf> {
        self.recipe.into_paths()
    }

    pub fn into_report(self, item: Item) -> Report {
        Report { item, figures: self.figures, kit: self.kit, warnings: self.warnings }
    }
}
