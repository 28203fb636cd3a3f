//! A digest of source code that is the same for every checkout of it.

use std::path::Path;
use std::{fs, io};

/// What an editor or a file browser leaves beside the code has none of these, or is hidden.
const CODE: [&str; 2] = ["rs", "lock"];
/// Fitted weights, which are no text.
const WEIGHTS: &str = "f32";

/// Of the files at and under `sources`, whatever their times and line endings, and wherever those folders are.
pub fn of(sources: &[&Path]) -> io::Result<String> {
    let mut digest = blake3::Hasher::new();
    for entry in sources.iter().flat_map(|source| walkdir::WalkDir::new(source).sort_by_file_name()) {
        let entry = entry?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let bytes = match entry.path().extension().and_then(|it| it.to_str()).filter(|_| !is_hidden) {
            Some(WEIGHTS) => fs::read(entry.path())?,
            Some(own) if CODE.contains(&own) => fs::read_to_string(entry.path())?.replace("\r\n", "\n").into_bytes(),
            _ => continue,
        };
        digest.update(entry.file_name().as_encoded_bytes());
        digest.update(blake3::hash(&bytes).as_bytes());
    }
    Ok(digest.finalize().to_hex()[..16].to_owned())
}
