//! What an item was last built from, kept in its folder so that the next build can skip it.
//!
//! This is a cache. One that cannot be read only costs a rebuild.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use haft_core::Item;
use serde::{Deserialize, Serialize};

use super::in_folder;
use crate::{Figures, Report, Spec};

pub const FILE: &str = ".haft-build.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Of the spec's settings and Haft's version.
    settings: String,
    /// The spec or the bare model, and the output folder, as they were then called.
    spec: String,
    out: String,
    source: String,
    /// Of each file that was made, by name.
    sizes: BTreeMap<String, u64>,
    inputs: Vec<Stamp>,
    figures: Figures,
    kit: BTreeMap<String, Figures>,
    warnings: Vec<String>,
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

fn real(path: &Path) -> String {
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

impl Record {
    pub fn new(spec: &Spec, inputs: Vec<Stamp>, report: &Report, files: &[(String, Vec<u8>)]) -> Self {
        let sizes = files.iter().map(|(name, bytes)| (name.clone(), bytes.len() as u64)).collect();
        let Report { figures, kit, warnings, .. } = report.clone();
        Self {
            settings: settings(spec),
            spec: real(spec.path()),
            out: String::new(),
            source: real(&spec.source),
            sizes,
            inputs,
            figures,
            kit,
            warnings,
        }
    }

    pub fn saved_in(self, out: &Path) -> Self {
        Self { out: real(out), ..self }
    }

    /// The two specs, if an `earlier` item of the same name came from another spec and model, and that spec is still
    /// there. In a copy of a project the earlier record speaks of the original, and says nothing.
    pub fn namesakes<'a>(&'a self, earlier: &'a Self) -> Option<[&'a str; 2]> {
        let is_other = earlier.spec != self.spec && earlier.source != self.source && earlier.out == self.out;
        (is_other && Path::new(&earlier.spec).is_file()).then_some([&earlier.spec, &self.spec])
    }

    /// Whether every file that was made is still there, at its size.
    pub fn is_whole(&self, folder: &Path) -> bool {
        self.sizes.iter().all(|(file, &size)| fs::metadata(in_folder(folder, file)).is_ok_and(|now| now.len() == size))
    }

    pub fn load(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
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

    pub fn into_report(self, item: Item) -> Report {
        Report { item, figures: self.figures, kit: self.kit, warnings: self.warnings }
    }
}
