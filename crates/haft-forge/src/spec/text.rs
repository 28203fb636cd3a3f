//! A TOML file's text, kept so that errors can point into it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use haft_core::FileError;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::fault::HOW_TO_WRITE_VALUES;
use super::reader::Reader;
use crate::Error;

/// Bytes.
const LONGEST: u64 = 1 << 20;

#[derive(Clone, Default)]
pub struct Text {
    pub path: PathBuf,
    pub contents: String,
    /// The table in the file that keys are looked for in, if not the top one.
    pub table: Option<&'static str>,
}

/// Shows nothing, so that a spec's `Debug` text is its settings alone, whatever its comments and layout.
impl std::fmt::Debug for Text {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, Error> {
        if std::fs::metadata(path).is_ok_and(|file| file.len() > LONGEST) {
            return Err(Error::new(
                path,
                format!("it is over the limit of {LONGEST} bytes"),
                "check that this is the file that you meant",
            ));
        }
        let contents = std::fs::read_to_string(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::InvalidData => {
                Error::new(path, "it is not UTF-8 text", "save it as UTF-8, as TOML requires")
            }
            _ => Error::reading(path, error),
        })?;
        Ok(Self { path: path.to_owned(), contents, table: None })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let top = DeTable::parse(&self.contents)
            .map_err(|error| self.error(error.message(), self.mend_of_syntax(error.span()), error.span()))?;
        let top = Spanned::new(top.span(), DeValue::Table(top.into_inner()));
        T::deserialize(Reader(top)).map_err(|fault| self.error(&fault.cause, &fault.mend, fault.bytes))
    }

    fn error(&self, cause: &str, mend: &str, bytes: Option<Range<usize>>) -> Error {
        // The top table has no bytes of its own.
        Error::new(&self.path, cause, mend).at(&self.contents, bytes.filter(|bytes| bytes.end > 0))
    }

    /// A backslash on the line where parsing stopped is most likely a Windows path's.
    fn mend_of_syntax(&self, bytes: Option<Range<usize>>) -> &'static str {
        let before = bytes.and_then(|bytes| self.contents.get(..bytes.end)).unwrap_or_default();
        match before.lines().next_back() {
            Some(line) if line.contains('\\') => "write a path with forward slashes, or in single quotes",
            _ => HOW_TO_WRITE_VALUES,
        }
    }

    /// As the runtime reads it. Where that finds a line at fault, the error points at the line.
    pub fn parse_as<T: DeserializeOwned>(&self, read: fn(&str) -> Result<T, FileError>) -> Result<T, Error> {
        read(&self.contents).map_err(|error| {
            let pointed = (!error.is_too_new).then(|| self.parse::<T>().err()).flatten();
            pointed.unwrap_or_else(|| Error::in_text(&self.path, error))
        })
    }

    /// The bytes of a key's value.
    pub fn find(&self, key: &str) -> Option<Range<usize>> {
        let top = DeTable::parse(&self.contents).ok()?.into_inner();
        let Some(table) = self.table else { return Some(top.get(key)?.span()) };
        let table = top.get(table)?;
        Some(table.get_ref().get(key).unwrap_or(table).span())
    }
}
