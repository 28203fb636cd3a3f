//! What a loadout asks for that its items do not have.

use std::fmt;

use crate::{Carried, Item};

/// A wrong socket, part or clip, or a circle of attachments. Its text says what there is instead.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LoadoutError(pub(super) String);

impl fmt::Display for LoadoutError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for LoadoutError {}

impl LoadoutError {
    /// `item` has no `what` that is called `wanted`, but has `others`.
    pub(super) fn lacking<'a>(item: &str, what: &str, wanted: &str, others: impl Iterator<Item = &'a str>) -> Self {
        let instead = listed(others).map_or("it has none".to_owned(), |names| format!("it has {names}"));
        Self(format!("`{item}` has no {what} called `{wanted}`; {instead}"))
    }

    pub(super) fn of_controls(carried: &Carried, item: &Item) -> impl Iterator<Item = Self> {
        let (name, controls) = (&carried.name, &carried.controls);
        let jointed = || item.parts.iter().filter(|part| part.joint.is_some());
        let words = controls.travels.iter().map(|(word, _)| word);
        let unknown = words.filter(move |word| !jointed().any(|part| part.answers_to(word)));
        let of_parts = unknown.map(move |word| Self::lacking(name, "moving part", word, jointed().map(|it| &*it.name)));

        let clips = || item.clips.iter().map(|clip| &*clip.name);
        let unknown = controls.clip.iter().filter(move |(wanted, _)| !clips().any(|clip| clip == wanted));
        of_parts.chain(unknown.map(move |(wanted, _)| Self::lacking(name, "clip", wanted, clips())))
    }
}

/// `None` if there are none.
pub(super) fn listed<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    names.map(|name| format!("`{name}`")).reduce(|list, name| format!("{list}, {name}"))
}
