//! An item's folder on disk, which is only ever replaced whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use haft_core::Item;

use crate::Error;

pub const MODEL: &str = ".glb";
pub const SOCKETS: &str = ".sockets.json";
pub const PROOF: &str = ".png";
/// How the names of the files that a build makes end. Anything else in an item's folder is the user's.
const MADE: [&str; 3] = [MODEL, SOCKETS, PROOF];

/// One of the files in an item's folder, which are named after it.
pub fn file_in(folder: &Path, suffix: &str) -> PathBuf {
    let named = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let mut name = named.file_name().unwrap_or_default().to_owned();
    name.push(suffix);
    folder.join(name)
}

/// Reads the sockets file in an item's folder.
pub fn load_item(folder: &Path) -> Result<Item, Error> {
    let path = file_in(folder, SOCKETS);
    let text = fs::read_to_string(&path).map_err(|error| Error::reading(&path, error))?;
    let item: Item = serde_json::from_str(&text).map_err(|error| Error::new(&path, error, "build the item again"))?;
    if item.version > Item::VERSION {
        return Err(Error::new(&path, format!("it is in format {}, from a later Haft", item.version), "update Haft"));
    }
    Ok(item)
}

/// Writes `files`, each a suffix and its bytes, beside the item's folder, and then swaps them in.
pub fn replace_folder(out: &Path, name: &str, files: &[(&str, &[u8])]) -> io::Result<()> {
    fs::create_dir_all(out)?;
    let staging = tempfile::Builder::new().prefix(".haft-").tempdir_in(out)?;
    let (fresh, folder) = (staging.path().join(name), out.join(name));
    fs::create_dir(&fresh)?;
    for (suffix, bytes) in files {
        let mut file = fs::File::create(fresh.join(format!("{name}{suffix}")))?;
        file.write_all(bytes)?;
        file.sync_all()?;
    }
    if !folder.is_dir() {
        return fs::rename(&fresh, &folder);
    }
    // From here the staging folder may hold the user's files, so it is removed only once it is empty.
    let staging = staging.keep();
    swap(&fresh, &folder)?;
    for entry in fs::read_dir(&fresh)? {
        let entry = entry?;
        if MADE.iter().any(|suffix| entry.file_name() == format!("{name}{suffix}").as_str()) {
            fs::remove_file(entry.path())?;
        } else {
            fs::rename(entry.path(), folder.join(entry.file_name()))?;
        }
    }
    fs::remove_dir(fresh)?;
    fs::remove_dir(staging)
}

/// In one step where the system can. Elsewhere the folder is missing for an instant, but never mixed.
fn swap(fresh: &Path, folder: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, fresh, CWD, folder, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    let aside = fresh.with_file_name(".previous");
    fs::rename(folder, &aside)?;
    fs::rename(fresh, folder).inspect_err(|_| _ = fs::rename(&aside, folder))?;
    fs::rename(aside, fresh)
}
