//! Why a file's values do not fit their types. Serde reports each kind of misfit by its own call, with the parts apart.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected};

use crate::geometry::numbers::best_by;

/// Jaro's similarity. Words less alike than this are not worth suggesting.
const ALIKE: f32 = 0.72;
pub const HOW_TO_WRITE_VALUES: &str =
    "write text in straight quotes, and numbers bare with a decimal point and no unit, such as `length = 0.95`";

#[derive(Debug)]
pub struct Fault {
    pub cause: String,
    pub mend: String,
    /// Of the innermost key or value that is at fault.
    pub bytes: Option<Range<usize>>,
    /// The words that would have been understood.
    choices: &'static [&'static str],
}

impl Fault {
    fn new(cause: impl Display, mend: impl Display) -> Self {
        Self { cause: cause.to_string(), mend: mend.to_string(), bytes: None, choices: &[] }
    }

    fn unknown(what: &str, word: &str, choices: &'static [&'static str]) -> Self {
        let mend = match most_like(word, choices.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("use one of `{}`", choices.join("`, `")),
        };
        Self { choices, ..Self::new(format!("unknown {what} `{word}`"), mend) }
    }

    pub fn within(self, bytes: Range<usize>) -> Self {
        Self { bytes: self.bytes.or(Some(bytes)), ..self }
    }
}

impl de::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause, HOW_TO_WRITE_VALUES)
    }

    fn unknown_field(key: &str, keys: &'static [&'static str]) -> Self {
        Self::unknown("key", key, keys)
    }

    fn unknown_variant(word: &str, words: &'static [&'static str]) -> Self {
        Self::unknown("value", word, words)
    }

    fn missing_field(key: &'static str) -> Self {
        let mend = if key == "source" { "name the model, such as `source = \"sword.glb\"`" } else { "add it" };
        Self::new(format!("missing key `{key}`"), mend)
    }

    fn invalid_length(length: usize, wanted: &dyn Expected) -> Self {
        Self::new(format!("this list has a length of {length}"), format!("give {wanted}"))
    }

    fn invalid_value(found: Unexpected, wanted: &dyn Expected) -> Self {
        match found {
            Unexpected::Other(cause) => Self::new(cause, wanted),
            _ => Self::new(format!("{found} is out of range"), format!("give a value that fits {wanted}")),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.cause, self.mend)
    }
}

impl std::error::Error for Fault {}

/// Refuses a value in such a way that a [`Fault`] gets the cause and the mend apart.
pub fn refusal<E: de::Error>(cause: &str, mend: &str) -> E {
    E::invalid_value(Unexpected::Other(cause), &mend)
}

/// The names of an enum's values. Serde offers them when it is given none of them.
pub fn words_of<T: DeserializeOwned>() -> &'static [&'static str] {
    T::deserialize("".into_deserializer()).err().map_or(&[], |fault: Fault| fault.choices)
}

/// The candidate that `word` is most probably a slip for.
pub fn most_like<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |candidate: &&str| strsim::jaro(&word.to_lowercase(), &candidate.to_lowercase()) as f32;
    best_by(candidates, likeness).filter(|best| likeness(best) > ALIKE)
}
