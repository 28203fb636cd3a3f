//! An output folder: its items, what they were made from, and the catalogue of them all.

mod files;
mod page;
mod record;
mod swap;

use std::fs;
use std::path::{Path, PathBuf};

use haft_core::{Catalogue, Item};

pub use self::files::{Suffix, in_folder, json, replace_file};
pub use self::record::{Record, Stamp};
use crate::spec::is_spec_path;
use crate::{Built, Error, Report, Spec};

const CATALOGUE: &str = "catalogue.json";
const PAGE: &str = "index.html";

/// Whether an item's folder could have this name, and be inside the output folder on every system.
pub fn is_item_name(name: &str) -> bool {
    let is_taken = [CATALOGUE, PAGE].iter().any(|file| name.eq_ignore_ascii_case(file));
    let has_bad_letter = name.contains(|letter: char| letter.is_control() || r#"/\:*?|"#.contains(letter));
    !(name.is_empty() || name.starts_with('.') || name.ends_with(['.', ' ']) || has_bad_letter || is_taken)
}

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

    /// Writes an item's folder and brings the catalogue into step, and returns the folder's path. Whatever happens, the
    /// folder is either as it was or whole and new. Files in it that Haft did not make are kept.
    pub fn save(&self, built: &Built) -> Result<PathBuf, Error> {
        let item = &built.report.item;
        let folder = self.0.join(&item.name);
        if !is_item_name(&item.name) || folder.is_symlink() {
            return Err(Error::new(
                &folder,
                "this is a link, or is not in the output folder",
                "choose another `--out`",
            ));
        }
        let data = [(Suffix::SOCKETS.after(&item.name), json(item)), (record::FILE.to_owned(), json(&built.record))];
        let files = || built.files.iter().chain(&data);
        let _lock = self.lock()?;
        let made = made_in(&folder, &item.name);
        let inputs: Vec<_> = built.record.paths().filter_map(|input| input.canonicalize().ok()).collect();
        for file in files().map(|(file, _)| file).chain(&made) {
            let Ok(path) = folder.join(file).canonicalize() else { continue };
            if inputs.contains(&path) {
                let cause = "the built item would replace this file of its own source";
                return Err(Error::new(&path, cause, "choose another `--out`"));
            }
            if !made.contains(file) {
                return Err(not_ours(&path));
            }
        }
        self.check_listings()?;
        // A damaged neighbour must not stop this one. `write_catalogue` reports it.
        let listings = self.listings(Some(built)).unwrap_or_default();
        swap::replace_item(&self.0, &item.name, files(), &made, &listings)
            .map_err(|error| Error::writing(&folder, error))?;
        Ok(folder)
    }

    /// Writes `catalogue.json` and `index.html` for every item in the folder, and returns the page's path.
    pub fn write_catalogue(&self) -> Result<PathBuf, Error> {
        let _lock = self.lock()?;
        self.check_listings()?;
        for (file, bytes) in self.listings(None)? {
            let path = self.0.join(file);
            replace_file(&path, &bytes).map_err(|error| Error::writing(&path, error))?;
        }
        Ok(self.0.join(PAGE))
    }

    /// The catalogue and the page, as they will be once `arriving` is saved.
    fn listings(&self, arriving: Option<&Built>) -> Result<Vec<(&'static str, Vec<u8>)>, Error> {
        let replaced = arriving.map(|built| self.0.join(&built.report.item.name));
        let staying = self.item_folders()?.into_iter().filter(|folder| Some(folder) != replaced.as_ref());
        let load = |folder: PathBuf| Ok((load_item(&folder)?, Record::load(&folder)));
        let mut entries = staying.map(load).collect::<Result<Vec<_>, Error>>()?;
        entries.extend(arriving.map(|built| (built.report.item.clone(), Some(built.record.clone()))));
        entries.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        let catalogue = Catalogue::new(entries.iter().map(|(item, _)| item.clone()).collect());
        let reports: Vec<_> =
            entries.into_iter().filter_map(|(item, record)| Some(record?.into_report(item))).collect();
        Ok(vec![(CATALOGUE, json(&catalogue)), (PAGE, page::render(&reports).into_bytes())])
    }

    /// Both names are common, and `--out` may be a folder that has its own.
    fn check_listings(&self) -> Result<(), Error> {
        let signs: [(_, &[_]); 2] = [(CATALOGUE, &["\"version\"", "\"items\""]), (PAGE, &["content=\"Haft\""])];
        for (file, signs) in signs {
            let path = self.0.join(file);
            let is_foreign = |bytes: Vec<u8>| {
                !bytes.is_empty() && !signs.iter().all(|sign| String::from_utf8_lossy(&bytes).contains(sign))
            };
            if fs::read(&path).is_ok_and(is_foreign) {
                return Err(not_ours(&path));
            }
        }
        Ok(())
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
            .and_then(|()| fs::File::options().write(true).create(true).truncate(false).open(self.0.join(".haft-lock")))
            .and_then(|file| file.lock().and_then(|()| swap::recover(&self.0)).map(|()| file));
        locked.map_err(|error| Error::writing(&self.0, error))
    }
}

/// The files in an item's folder that Haft made: those that its data name or, if those are damaged, any that it could.
fn made_in(folder: &Path, name: &str) -> Vec<String> {
    let possible = files::made_names(name);
    let Ok(item) = load_item(folder) else {
        return possible.filter(|_| folder.join(record::FILE).exists()).collect();
    };
    let named = item.with_kit().flat_map(|part| part.files.all()).map(|file| in_folder(folder, file));
    let named: Vec<_> =
        named.chain([Suffix::SOCKETS.after(name).as_str(), record::FILE].map(|it| folder.join(it))).collect();
    possible.filter(|file| named.contains(&folder.join(file))).collect()
}

fn not_ours(path: &Path) -> Error {
    Error::new(path, "Haft did not make this file, and will not replace it", "move it, or choose another `--out`")
}
