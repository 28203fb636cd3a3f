//! The folder of the images that a set's kept items share.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::replace_file;
use super::{in_folder, not_ours};
use crate::Error;
use crate::names::{SHARED, checksum};
use crate::stages::export::Files;

/// Where an image that an item's data name is, given the item's folder.
pub fn path_of(item_folder: &Path, file: &str) -> PathBuf {
    in_folder(&item_folder.join("..").join(SHARED), file)
}

/// A file's name holds its checksum, so one that is there already is either right or has been worked on.
pub fn add(out: &Path, images: &Files, is_forced: bool) -> Result<(), Error> {
    let folder = out.join(SHARED);
    for (name, bytes) in images {
        let path = folder.join(name);
        if folder.is_symlink() {
            return Err(not_ours(&folder));
        }
        match fs::read(&path) {
            Ok(found) if found == *bytes => continue,
            Ok(_) if !is_forced => return Err(super::guard::reworked(&path)),
            _ => fs::create_dir_all(&folder).and_then(|()| replace_file(&path, bytes)),
        }
        .map_err(|error| Error::writing(&path, error))?;
    }
    Ok(())
}

/// Deletes the images that no item uses, if they are as Haft wrote them. `used` are paths from `out`.
pub fn sweep<'a>(out: &Path, used: impl Iterator<Item = &'a String>) {
    let folder = out.join(SHARED);
    if folder.is_symlink() {
        return;
    }
    let used = BTreeSet::from_iter(used.map(|file| in_folder(&folder, file)));
    let is_ours = |path: &PathBuf| {
        let named = Path::new(path.file_stem().unwrap_or_default()).extension();
        named.is_some_and(|named| fs::read(path).is_ok_and(|bytes| *checksum(&bytes) == *named))
    };
    let found = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    // One that cannot be deleted does no harm, and the folder stays if anything is left in it.
    found.filter(|path| !used.contains(path)).filter(is_ours).for_each(|path| _ = fs::remove_file(path));
    _ = fs::remove_dir(&folder);
}
