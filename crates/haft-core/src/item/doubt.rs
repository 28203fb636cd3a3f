//! What a build was unsure of.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that a build could not tell for sure, and that one line of the item's spec settles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The key of the spec that it concerns: `tip`, `side`, `grip` or `length`.
    pub about: String,
    /// The reason, as a clause.
    pub why: String,
    /// The line that confirms the item as it was built.
    pub settle: String,
    /// The lines that would build it in the other likely ways, likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<String>,
}

impl Doubt {
    /// A doubt with no rivals.
    pub fn new(about: impl Into<String>, why: impl Into<String>, settle: impl Into<String>) -> Self {
        Self { about: about.into(), why: why.into(), settle: settle.into(), rivals: Vec::new() }
    }

    /// Every line that would settle it, the built one first.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.settle).chain(&self.rivals).map(String::as_str)
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { about, why, settle, rivals } = self;
        let otherwise = match rivals.is_empty() {
            true => "the true value".to_owned(),
            false => format!("`{}`", rivals.join("` or `")),
        };
        write!(formatter, "the {about} is in doubt: {why}. Set `{settle}` if it is right, or else {otherwise}.")
    }
}
