//! A TOML file's text, kept so that errors can point into it.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::Error;
use crate::geometry::numbers::best_by;

/// Jaro's similarity. Words less alike than this are not worth suggesting.
const ALIKE: f32 = 0.72;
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
        toml::from_str(&self.contents).map_err(|error| {
            let (cause, mend) = explain(error.message());
            Error::new(&self.path, cause, mend).at(&self.contents, error.span().filter(|span| span.end > 0))
        })
    }

    /// As [`Text::parse`], for a file that says which version of its format it is in.
    pub fn parse_up_to<T: DeserializeOwned>(&self, known_version: u32) -> Result<T, Error> {
        Error::check_version(&self.path, toml::from_str(&self.contents).ok(), known_version)?;
        self.parse()
    }

    /// The bytes of a key's value.
    pub fn find(&self, key: &str) -> Option<std::ops::Range<usize>> {
        let top = toml::de::DeTable::parse(&self.contents).ok()?.into_inner();
        let Some(table) = self.table else { return Some(top.get(key)?.span()) };
        let table = top.get(table)?;
        Some(table.get_ref().get(key).unwrap_or(table).span())
    }
}

/// Splits the parser's message into a cause and a mend.
fn explain(message: &str) -> (String, String) {
    let message = message.replace(" field `", " key `").replace(" variant `", " value `");
    let mut quoted = message.split('`').skip(1).step_by(2);
    if let Some((cause, expected)) = message.split_once(", expected ").filter(|_| message.starts_with("unknown")) {
        let suggestion = quoted.next().and_then(|word| most_like(word, quoted));
        return (
            cause.to_owned(),
            suggestion.map_or(format!("use {expected}"), |word| format!("did you mean `{word}`?")),
        );
    }
    if let Some((cause, mend)) = message.split_once("; ") {
        return (cause.to_owned(), mend.to_owned());
    }
    let mend = if message.starts_with("missing key `source`") {
        "name the model, such as `source = \"sword.glb\"`"
    } else if message.starts_with("missing key") {
        "add it"
    } else if message.contains("escape") || message.contains("unicode") {
        "write a path with forward slashes, or in single quotes"
    } else {
        "write text in straight quotes, and numbers bare with a decimal point and no unit, such as `length = 0.95`"
    };
    (message, mend.to_owned())
}

/// The candidate that `word` is most probably a slip for.
pub fn most_like<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |candidate: &&str| strsim::jaro(&word.to_lowercase(), &candidate.to_lowercase()) as f32;
    best_by(candidates, likeness).filter(|best| likeness(best) > ALIKE)
}
