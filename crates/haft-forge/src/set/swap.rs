//! Replaces an item's folder and the catalogue together. Whenever it is cut short, nothing is lost or mixed.
//!
//! Everything is first written to a staging folder, with links to the user's own files. From then on no step needs room
//! on the disk, and the staging folder never holds the only copy of anything of the user's.

use std::ffi::OsStr;
use std::path::Path;
use std::{fs, io};

use super::files::{move_into_place, write_through};

const STAGING: &str = ".haft-swap-";
/// Within it: the item's new folder, and its old one on a system that cannot exchange the two.
const FRESH: &str = "fresh";
const PREVIOUS: &str = "previous";

/// `files` go in `out/name`, and `beside` in `out`. Of what is in the folder now, all but the `made` files is kept.
pub fn replace_item<'a>(
    out: &Path,
    name: &str,
    files: impl Iterator<Item = &'a (String, Vec<u8>)>,
    made: &[String],
    beside: &[(&str, Vec<u8>)],
) -> io::Result<()> {
    let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(out)?;
    let (fresh, folder) = (staging.path().join(FRESH), out.join(name));
    fs::create_dir(&fresh)?;
    for (file, bytes) in files {
        write_through(&fresh.join(file), bytes)?;
    }
    stage(staging.path(), beside)?;
    if folder.is_dir() {
        link_contents(&folder, &fresh, &|file| made.iter().all(|made| file != made.as_str()))?;
        exchange(&fresh, &folder).or_else(|_| {
            let aside = staging.path().join(PREVIOUS).join(name);
            fs::create_dir(staging.path().join(PREVIOUS))?;
            fs::rename(&folder, &aside)?;
            fs::rename(&fresh, &folder).inspect_err(|_| _ = fs::rename(&aside, &folder))
        })?;
    } else {
        fs::rename(&fresh, &folder)?;
    }
    publish(staging.path(), out, beside)
}

/// Replaces files in `out` alone. One that is already right is left untouched, so that nothing watching it wakes.
pub fn replace_beside(out: &Path, mut beside: Vec<(&str, Vec<u8>)>) -> io::Result<()> {
    beside.retain(|(file, bytes)| !fs::read(out.join(file)).is_ok_and(|old| old == *bytes));
    let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(out)?;
    stage(staging.path(), &beside).and_then(|()| publish(staging.path(), out, &beside))
}

fn stage(staging: &Path, beside: &[(&str, Vec<u8>)]) -> io::Result<()> {
    beside.iter().try_for_each(|(file, bytes)| write_through(&staging.join(file), bytes))
}

fn publish(staging: &Path, out: &Path, beside: &[(&str, Vec<u8>)]) -> io::Result<()> {
    beside.iter().try_for_each(|(file, _)| move_into_place(&staging.join(file), &out.join(file)))
}

/// Clears up after builds that were killed. Call it with the folder locked.
pub fn recover(out: &Path) -> io::Result<()> {
    let is_staging = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(STAGING.as_bytes());
    for staging in fs::read_dir(out)?.flatten().filter(is_staging) {
        for aside in fs::read_dir(staging.path().join(PREVIOUS)).into_iter().flatten().flatten() {
            if !out.join(aside.file_name()).exists() {
                fs::rename(aside.path(), out.join(aside.file_name()))?;
            }
        }
        fs::remove_dir_all(staging.path())?;
    }
    Ok(())
}

fn link_contents(from: &Path, to: &Path, is_kept: &dyn Fn(&OsStr) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (old, new) = (entry.path(), to.join(entry.file_name()));
        if !is_kept(&entry.file_name()) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            fs::create_dir(&new)?;
            link_contents(&old, &new, &|_| true)?;
        } else {
            // Some file systems, such as exFAT, have no links.
            fs::hard_link(&old, &new).or_else(|_| fs::copy(&old, &new).map(drop))?;
        }
    }
    Ok(())
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
