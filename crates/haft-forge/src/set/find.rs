//! Searches a folder for what can be built.

use std::path::{Path, PathBuf};

use super::record;
use crate::Error;
use crate::spec::is_spec_path;

/// The specs in a folder and the folders below it, in order of their paths.
pub fn find_specs(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    find(folder, is_spec_path)
}

/// As [`find_specs`], for models. Those that Haft built are left out.
pub fn find_models(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    find(folder, |path| haft_io::is_model_path(path) && !path.with_file_name(record::FILE).exists())
}

fn find(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    let paths =
        entries.map(|entry| entry.map(walkdir::DirEntry::into_path).map_err(|error| Error::reading(folder, error)));
    paths.filter(|path| path.as_ref().map_or(true, |path| is_wanted(path))).collect()
}
