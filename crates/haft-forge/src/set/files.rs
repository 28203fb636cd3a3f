//! Writes files, which are only ever replaced whole.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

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

pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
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
