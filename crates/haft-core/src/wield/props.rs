//! The things to draw.

use std::sync::Arc;

use super::Departure;
use super::events::rates;
use crate::carry::{Base, Load, Piece};
use crate::pose::Similarity;
use crate::{BowPose, Item, ItemId, Level, Local, Side, Slot};

/// Tells one of a character's props from the others. It is never given again, and an item that is rebuilt gets new ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropId(pub u32);

impl PropId {
    /// Moves on to one that has not been given.
    pub(super) fn next(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

/// One thing to draw: an item, a part of one, a scabbard, a quiver or an arrow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prop {
    /// From its meshes to the character's model. While it does not show, this is where it last did.
    pub transform: Local,
    /// Which prop it is.
    pub id: PropId,
    /// The carried item that it belongs to.
    pub owner: ItemId,
    /// Whether to draw it.
    pub is_shown: bool,
    /// Which of its [`levels`](Prop::levels) to draw.
    pub level: usize,
    /// The item whose GLB has its meshes.
    pub item: Arc<Item>,
    /// An index into that item's [`parts`](Item::parts). `None` is the item itself.
    pub part: Option<usize>,
    /// For each of the item's [`bones`](Item::bones), what takes the points that it moves from rest to where they are.
    pub bones: Box<[Local]>,
    /// Whether it is an item whose [`sight`](Item::sight) is not to be aimed by, as a scope on it has another.
    pub is_sight_replaced: bool,
    /// Its transform in the solve before the last, and the seconds between the two.
    pub(super) before: Local,
    pub(super) seconds: f32,
}

impl Prop {
    pub(super) fn new(id: PropId, owner: ItemId, piece: &Piece) -> Self {
        let bones = if piece.part.is_none() { piece.item.bones().len() } else { 0 };
        Self {
            transform: Local::IDENTITY,
            id,
            owner,
            is_shown: false,
            level: 0,
            item: piece.item.clone(),
            part: piece.part,
            bones: vec![Local::IDENTITY; bones].into(),
            is_sight_replaced: false,
            before: Local::IDENTITY,
            seconds: 0.0,
        }
    }

    /// Its meshes, from the finest to the coarsest.
    pub fn levels(&self) -> &[Level] {
        self.item.levels_of(self.part)
    }

    /// Returns how far it is seen to move, in the model's units. With no place it is hidden.
    #[inline]
    pub(super) fn move_to(&mut self, place: Option<Similarity>, is_hidden: bool, seconds: f32) -> f32 {
        let was_shown = std::mem::replace(&mut self.is_shown, place.is_some() && !is_hidden);
        let Some(place) = place else { return 0.0 };
        let now = place.to_local();
        (self.before, self.transform, self.seconds) = (if was_shown { self.transform } else { now }, now, seconds);
        self.before.translation.distance(now.translation)
    }

    /// As it last moved.
    pub(super) fn departure(&self) -> Departure {
        let (velocity, spin) = rates(self.before, self.transform, self.seconds);
        Departure { item: Some(self.item.clone()), part: self.part, transform: self.transform, velocity, spin }
    }

    pub(super) fn bend(&mut self, bent: &BowPose) {
        if let Some(bow) = &self.item.bow {
            self.bones.iter_mut().zip(bow.motions(bent)).for_each(|(bone, motion)| *bone = motion);
        }
    }
}

/// What a prop is attached to, for writing a pose to a file or hanging an effect beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bearing {
    /// The joint that it follows.
    pub joint: usize,
    /// Where it is stowed, if it is.
    pub slot: Option<Slot>,
    /// The hand on its main grip.
    pub hand: Option<Side>,
    /// The hand on its second grip.
    pub second_hand: Option<Side>,
}

impl Bearing {
    /// `wrist` is that of the hand that has the load. An attachment has no hand of its own.
    pub(super) fn of(load: &Load, piece: &Piece, wrist: Option<usize>, is_attachment: bool) -> Option<Self> {
        let homes = load.homes()?;
        let home = match (piece.base, wrist) {
            (Base::Quiver, _) => homes.quiver?,
            (Base::Scabbard, _) | (_, None) => homes.item?,
            (base, Some(joint)) => {
                let is_gripped = base == Base::Item && !is_attachment;
                let [hand, second_hand] = [load.holder(), load.second_hand()].map(|hand| hand.filter(|_| is_gripped));
                return Some(Self { joint, slot: None, hand, second_hand });
            }
        };
        Some(Self { joint: home.joint(), slot: Some(home.slot), hand: None, second_hand: None })
    }
}
