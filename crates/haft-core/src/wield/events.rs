//! The moments that a game would play a sound for.

use crate::carry::Load;
use crate::{ItemId, PropId, Side};

/// Something that happened to a carried item in the last update. What a character arrives with makes none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The item.
    pub item: ItemId,
    /// What happened to it.
    pub what: Happened,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Happened {
    /// This hand took it.
    Taken(Side),
    /// It left the hand for its place on the body.
    Stowed,
    /// This arrow went on its string.
    Nocked(PropId),
    /// This arrow left its string. The prop's transform is still the place that it left from.
    Loosed(PropId),
}

/// What the game has been told of one load.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Told {
    hand: Option<Side>,
    pub is_nocked: bool,
}

impl Told {
    /// `nocked` says whether an arrow is on the string, and `missile` finds that arrow.
    pub fn catch_up(
        &mut self,
        load: &Load,
        is_nocked: bool,
        is_string_held: bool,
        missile: impl Fn() -> Option<PropId>,
    ) -> impl Iterator<Item = Event> {
        let hand = if load.is_put_away() { None } else { load.hand.or(self.hand) };
        let handed = (hand != self.hand).then(|| hand.map_or(Happened::Stowed, Happened::Taken));
        let shot = match (self.is_nocked, is_nocked) {
            (false, true) => missile().map(Happened::Nocked),
            // A bow that is put away with its string still held shoots nothing.
            (true, false) if !is_string_held => missile().map(Happened::Loosed),
            _ => None,
        };
        *self = Self { hand, is_nocked };
        let item = load.id;
        handed.into_iter().chain(shot).map(move |what| Event { item, what })
    }
}
