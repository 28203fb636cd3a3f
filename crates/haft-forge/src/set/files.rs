//! The files in an output folder, which are only ever replaced whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

/// What follows an item's name in the name of one of its files.
#[derive(Clone, Copy)]
pub struct Suffix(&'static str);

impl Suffix {
    pub const MODEL: Self = Self(".glb");
    pub const SOCKETS: Self = Self(".sockets.json");
    pub const PROOF: Self = Self(".png");
    /// In the order of the model's images.
    pub const MAPS: [Self; 4] = [Self(".colour.ktx2"), Self(".normal.ktx2"), Self(".orm.ktx2"), Self(".emission.ktx2")];

    pub fn after(self, name: &str) -> String {
        format!("{name}{}", self.0)
    }
}

/// Every file that a build of this name could make. Anything else in its folder is the user's.
pub fn made_names(name: &str) -> impl Iterator<Item = String> {
    let suffixes = || [Suffix::MODEL, Suffix::SOCKETS, Suffix::PROOF].into_iter().chain(Suffix::MAPS);
    let of_part = move |part| suffixes().map(move |suffix| suffix.after(&format!("{name}{part}")));
    ["", ".arrow", ".quiver"].into_iter().flat_map(of_part).chain([super::record::FILE.to_owned()])
}

/// Where a file that an item's data name is, given the item's folder. The name cannot lead out of it.
pub fn in_folder(folder: &Path, file: &str) -> PathBuf {
    folder.join(Path::new(file).file_name().unwrap_or_default())
}

/// Indented, with each list of numbers on one line.
pub fn json(value: &impl Serialize) -> Vec<u8> {
    let pretty = serde_json::to_string_pretty(value).expect("these types have only strings for keys");
    let mut text = String::new();
    let mut follows_number = false;
    for line in pretty.lines() {
        let is_number = line.trim_start().starts_with(|first: char| first == '-' || first.is_ascii_digit());
        let joiner = if text.is_empty() || is_number != follows_number {
            ""
        } else if is_number {
            " "
        } else {
            "\n"
        };
        text.extend([joiner, if is_number || follows_number { line.trim_start() } else { line }]);
        follows_number = is_number;
    }
    (text + "\n").into_bytes()
}

/// Leaves a file that is already right untouched, so that nothing watching it wakes.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let staging = tempfile::Builder::new().prefix(".haft-").tempdir_in(path.parent().unwrap_or(Path::new(".")))?;
    let fresh = staging.path().join("file");
    write_through(&fresh, bytes)?;
    move_into_place(&fresh, path)
}

/// Both must be on one file system.
pub fn move_into_place(fresh: &Path, path: &Path) -> io::Result<()> {
    fs::rename(fresh, path)?;
    // Bevy's watcher ignores a rename, but not a change of time.
    fs::File::options().write(true).open(path)?.set_modified(std::time::SystemTime::now())
}

pub fn write_through(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = fs::File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}
