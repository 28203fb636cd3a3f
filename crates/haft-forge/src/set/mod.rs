//! An output folder: its items, what they were made from, and the catalogue of them all.

mod files;
mod page;
mod record;

use std::fs;
use std::path::{Path, PathBuf};

use haft_core::{Catalogue, Item};

pub use self::files::{Suffix, in_folder, json, replace_file};
pub use self::record::{Record, Stamp};
use crate::spec::is_spec_path;
use crate::{Built, Error, Report, Spec};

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

/// Reads the sockets file in an item's folder.
pub fn load_item(folder: &Path) -> Result<Item, Error> {
    let named = folder.canonicalize().map_err(|error| Error::reading(folder, error))?;
    let path = folder.join(Suffix::SOCKETS.after(&named.file_name().unwrap_or_default().to_string_lossy()));
    let text =
        fs::read_to_string(&path).map_err(|error| Error::new(&path, error, "name a folder that `haft build` made"))?;
    let item: Item = serde_json::from_str(&text).map_err(|error| Error::new(&path, error, "build the item again"))?;
    if item.version > Item::VERSION {
        return Err(Error::new(&path, format!("it is in format {}, from a later Haft", item.version), "update Haft"));
    }
    Ok(item)
}

/// The folder that items are built into.
#[derive(Clone, Debug)]
pub struct Output(PathBuf);

impl Output {
    /// The folder need not exist yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The folders in it that hold an item, in order of their names.
    pub fn item_folders(&self) -> Result<Vec<PathBuf>, Error> {
        let entries = fs::read_dir(&self.0).map_err(|error| Error::reading(&self.0, error))?.flatten();
        let has_item = |entry: &fs::DirEntry| {
            entry.path().join(Suffix::SOCKETS.after(&entry.file_name().to_string_lossy())).is_file()
        };
        let mut folders: Vec<_> = entries.filter(has_item).map(|entry| entry.path()).collect();
        folders.sort();
        Ok(folders)
    }

    /// The last build's report, if nothing that the item is made from has changed since and its files are all there.
    pub fn current(&self, spec: &Spec) -> Option<Report> {
        let folder = self.0.join(&spec.name);
        let record = Record::load(&folder).filter(|record| record.is_current(spec))?;
        let item = load_item(&folder).ok()?;
        let is_whole = item.with_kit().flat_map(|item| item.files.all()).all(|file| in_folder(&folder, file).is_file());
        is_whole.then(|| record.into_report(item))
    }

    /// Builds and saves an item unless it is [current](Output::current).
    pub fn update(&self, spec: &Spec) -> Result<Report, Error> {
        self.current(spec)
            .map_or_else(|| crate::build(spec, |_| {}).and_then(|built| self.save(&built).map(|_| built.report)), Ok)
    }

    /// The files whose change may call for a new build of a spec, whether they exist or not.
    pub fn inputs(&self, spec: &Spec) -> Vec<PathBuf> {
        let recorded = Record::load(&self.0.join(&spec.name)).into_iter().flat_map(Record::into_paths);
        recorded.chain(spec.named_files()).collect()
    }

    /// Writes an item's folder, and returns its path. Whatever happens, the folder is either as it was or whole and
    /// new. Files in it that Haft did not make are kept.
    pub fn save(&self, built: &Built) -> Result<PathBuf, Error> {
        let name = &built.report.item.name;
        let folder = self.0.join(name);
        let inputs: Vec<_> = built.record.paths().filter_map(|input| input.canonicalize().ok()).collect();
        let mut replaced = files::made_names(name).filter_map(|file| folder.join(file).canonicalize().ok());
        if let Some(input) = replaced.find(|file| inputs.contains(file)) {
            return Err(Error::new(
                &input,
                "the built item would replace this file of its own source",
                "choose another `--out`",
            ));
        }
        let data =
            [(Suffix::SOCKETS.after(name), json(&built.report.item)), (record::FILE.to_owned(), json(&built.record))];
        let _lock = self.lock()?;
        files::replace_folder(&self.0, name, built.files.iter().chain(&data))
            .map_err(|error| Error::writing(&folder, error))?;
        Ok(folder)
    }

    /// Writes `catalogue.json` and `index.html` for every item in the folder, and returns the page's path.
    pub fn write_catalogue(&self) -> Result<PathBuf, Error> {
        let _lock = self.lock()?;
        let load = |folder: &PathBuf| Ok((load_item(folder)?, Record::load(folder)));
        let entries = self.item_folders()?.iter().map(load).collect::<Result<Vec<_>, Error>>()?;
        let catalogue = Catalogue::new(entries.iter().map(|(item, _)| item.clone()).collect());
        let reports: Vec<_> =
            entries.into_iter().filter_map(|(item, record)| Some(record?.into_report(item))).collect();
        let page = self.0.join("index.html");
        for (path, bytes) in
            [(&self.0.join("catalogue.json"), json(&catalogue)), (&page, page::render(&reports).into_bytes())]
        {
            files::replace_file(path, &bytes).map_err(|error| Error::writing(path, error))?;
        }
        Ok(page)
    }

    /// Draws every item in the folder side by side at true size, as a PNG at `path`.
    pub fn write_lineup(&self, path: &Path) -> Result<(), Error> {
        let folders = self.item_folders()?;
        let items = folders.iter().map(|folder| load_item(folder)).collect::<Result<Vec<_>, _>>()?;
        let parts =
            folders.iter().zip(&items).flat_map(|(folder, item)| item.with_kit().map(move |part| (folder, part)));
        let models =
            parts.map(|(folder, part)| Ok((part, haft_io::read(&in_folder(folder, &part.files.model))?.model)));
        let picture = crate::proof::lineup(models.collect::<Result<_, Error>>()?);
        replace_file(path, &picture.to_png()).map_err(|error| Error::writing(path, error))
    }

    /// Keeps other builds out of the folder until it is dropped.
    fn lock(&self) -> Result<fs::File, Error> {
        let locked = fs::create_dir_all(&self.0)
            .and_then(|()| fs::File::create(self.0.join(".haft-lock")))
            .and_then(|file| file.lock().map(|()| file));
        locked.map_err(|error| Error::writing(&self.0, error))
    }
}
