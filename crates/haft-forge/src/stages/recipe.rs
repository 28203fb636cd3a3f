//! What an item is made from, in a form that can tell later whether any of it has changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::Spec;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    /// Of the spec's settings and Haft's version.
    settings: String,
    /// The spec or the bare model, as it was then called.
    pub spec: String,
    pub source: String,
    inputs: Vec<Stamp>,
}

impl Recipe {
    pub fn new(spec: &Spec, inputs: Vec<Stamp>) -> Self {
        Self { settings: settings(spec), spec: real(spec.path()), source: real(&spec.source), inputs }
    }

    pub fn is_current(&self, spec: &Spec) -> bool {
        self.settings == settings(spec) && self.inputs.iter().all(Stamp::is_current)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(|stamp| stamp.path.as_ref())
    }

    pub fn into_paths(self) -> impl Iterator<Item = PathBuf> {
        self.inputs.into_iter().map(|stamp| stamp.path.into())
    }
}

/// A file as it was, or that it was missing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stamp {
    path: String,
    size_and_time: Option<(u64, SystemTime)>,
    contents: Option<String>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self {
            path: absolute.to_string_lossy().into_owned(),
            size_and_time: size_and_time(path),
            contents: contents(path),
        }
    }

    /// A file is read only if its time has changed, as a checkout or a copy does without changing it.
    fn is_current(&self) -> bool {
        // One that was missing may have turned up in another case.
        let path = haft_io::locate(self.path.as_ref()).unwrap_or_else(|| self.path.clone().into());
        size_and_time(&path) == self.size_and_time || contents(&path) == self.contents
    }
}

pub fn real(path: &Path) -> String {
    path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into_owned()
}

fn size_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?.max(SystemTime::UNIX_EPOCH)))
}

fn contents(path: &Path) -> Option<String> {
    Some(blake3::Hasher::new().update_reader(fs::File::open(path).ok()?).ok()?.finalize().to_string())
}

fn settings(spec: &Spec) -> String {
    blake3::hash(format!("{} {:?}", env!("CARGO_PKG_VERSION"), spec.with_absolute_sources()).as_bytes()).to_string()
}
