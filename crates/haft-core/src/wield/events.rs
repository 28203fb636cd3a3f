//! The moments that a game would play a sound for.

use crate::carry::{Load, Shot};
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
    shot: Shot,
}

impl Told {
    /// `missile` finds the arrow that it shoots.
    pub fn catch_up(
        &mut self,
        load: &Load,
        is_string_held: bool,
        missile: impl Fn() -> Option<PropId>,
    ) -> impl Iterator<Item = Event> {
        let (item, hand, shot) = (load.id, load.holder(), load.shot());
        let handed = (hand != self.hand).then(|| hand.map_or(Happened::Stowed, Happened::Taken));
        // A bow that is put away with its string still held shoots nothing.
        let is_loosed = self.shot != Shot::None && shot == Shot::None && !is_string_held;
        let is_nocked = self.shot != Shot::Nocked && (shot == Shot::Nocked || is_loosed);
        let nocked = is_nocked.then(&missile).flatten().map(Happened::Nocked);
        let loosed = is_loosed.then(&missile).flatten().map(Happened::Loosed);
        *self = Self { hand, shot };
        handed.into_iter().chain(nocked).chain(loosed).map(move |what| Event { item, what })
    }
}
