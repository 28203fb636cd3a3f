//! A TOML file's text, kept so that errors can point into it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::Error;
use crate::numbers::best_by;

/// Jaro's similarity. Words less alike than this are not worth suggesting.
const ALIKE: f32 = 0.72;

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub path: PathBuf,
    pub contents: String,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let contents = std::fs::read_to_string(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::InvalidData => {
                Error::new(path, "it is not UTF-8 text", "save it as UTF-8, as TOML requires")
            }
            _ => Error::reading(path, error),
        })?;
        Ok(Self { path: path.to_owned(), contents })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(&self.contents).map_err(|error| {
            let (cause, mend) = explain(error.message());
            Error::new(&self.path, cause, mend).at(&self.contents, error.span().filter(|span| span.end > 0))
        })
    }

    pub fn error_at(&self, key: &str, cause: impl Display, mend: impl Display) -> Error {
        let table = toml::de::DeTable::parse(&self.contents).ok();
        let span = table.as_ref().and_then(|table| Some(table.get_ref().get(key)?.span()));
        Error::new(&self.path, cause, mend).at(&self.contents, span)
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
    let mend = if message.starts_with("missing key") {
        "a spec needs two lines, such as `source = \"sword.glb\"` and `kind = \"blade\"`"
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
