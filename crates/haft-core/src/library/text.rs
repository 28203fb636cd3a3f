//! Haft's data files, from their text.

use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::viewmodel::ViewmodelPose;
use crate::{Catalogue, Item, RigFile};

/// Why a file's text cannot be used. The caller knows the file's name, and adds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileError {
    /// What is wrong, and where in the text.
    pub cause: String,
    /// What the user can do about that.
    pub mend: String,
    /// Whether the file is sound, but from a later release.
    pub is_too_new: bool,
}

impl FileError {
    fn new(cause: impl fmt::Display, mend: &str) -> Self {
        Self { cause: cause.to_string().trim_end().to_owned(), mend: mend.to_owned(), is_too_new: false }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.cause, self.mend)
    }
}

impl std::error::Error for FileError {}

impl Catalogue {
    /// Reads the text of a `catalogue.json`.
    pub fn from_json(text: &str) -> Result<Self, FileError> {
        let catalogue: Self = from_json(text)?;
        catalogue.items.iter().try_for_each(check_is_sound)?;
        Ok(catalogue)
    }
}

impl Item {
    /// Reads the text of a sockets file.
    pub fn from_json(text: &str) -> Result<Self, FileError> {
        let item = from_json(text)?;
        check_is_sound(&item)?;
        Ok(item)
    }
}

impl RigFile {
    /// Reads the text of a rig file.
    pub fn from_toml(text: &str) -> Result<Self, FileError> {
        from_toml(text, Self::VERSION)
    }
}

impl ViewmodelPose {
    /// Reads the text of a pose file.
    pub fn from_toml(text: &str) -> Result<Self, FileError> {
        from_toml(text, Self::VERSION)
    }
}

/// Reads a TOML file of an engine's own by the rules of Haft's: its `version` is not past `known_version`, and its
/// numbers are finite.
pub fn from_toml<T: DeserializeOwned>(text: &str, known_version: u32) -> Result<T, FileError> {
    let malformed = |error: toml::de::Error| FileError::new(error, "correct that line");
    let untyped: toml::Value = toml::from_str(text).map_err(malformed)?;
    if !is_finite(&untyped) {
        return Err(FileError::new("one of its numbers is `nan` or infinite", "give a plain number"));
    }
    check_version(untyped.try_into().ok(), known_version)?;
    // From the text again, since only that has lines for an error to point at.
    toml::from_str(text).map_err(malformed)
}

const BUILD_AGAIN: &str = "build the item again";

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, FileError> {
    check_version(serde_json::from_str(text).ok(), Item::VERSION)?;
    serde_json::from_str(text).map_err(|error| FileError::new(error, BUILD_AGAIN))
}

/// The one key that a file of any release can be asked for.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Refuses a file from a later release, rather than misread it or fault its keys.
fn check_version(found: Option<Versioned>, known: u32) -> Result<(), FileError> {
    let Some(Versioned { version }) = found.filter(|found| found.version > known) else { return Ok(()) };
    let cause = format!("it is in format {version}, from a later Haft");
    Err(FileError { is_too_new: true, ..FileError::new(cause, "update Haft") })
}

fn is_finite(value: &toml::Value) -> bool {
    match value {
        toml::Value::Float(number) => (*number as f32).is_finite(),
        toml::Value::Array(values) => values.iter().all(is_finite),
        toml::Value::Table(table) => table.values().all(is_finite),
        _ => true,
    }
}

fn check_is_sound(item: &Item) -> Result<(), FileError> {
    let fault = item.with_kit().find_map(|item| Some(format!("in `{}`, {}", item.name, item.fault()?)));
    fault.map_or(Ok(()), |cause| Err(FileError::new(cause, BUILD_AGAIN)))
}
