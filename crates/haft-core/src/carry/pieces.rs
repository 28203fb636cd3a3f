//! All that there is to draw of one carried item.

use std::sync::Arc;

use super::load::Whereabouts;
use crate::Item;
use crate::pose::Similarity;

/// What a piece moves with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Item,
    Quiver,
    Scabbard,
    /// The arrow on the string.
    Missile,
}

/// The item, an item of its kit, or a part of either.
#[derive(Debug)]
pub struct Piece {
    pub item: Arc<Item>,
    pub part: Option<usize>,
    pub base: Base,
    /// `None` for the base itself.
    base_from_piece: Option<Similarity>,
    /// Whether it is the arrow that a hand takes from the quiver.
    is_fetched: bool,
}

impl Piece {
    /// The item itself first, and then its parts.
    pub fn all_of(item: &Arc<Item>) -> Vec<Self> {
        let kit = [&item.arrow, &item.quiver, &item.scabbard];
        let [arrow, quiver, scabbard] = kit.map(|kit| kit.as_deref().cloned().map(Arc::new));
        let mut pieces = Vec::from_iter(Self::with_parts(item, Base::Item, None));
        pieces.extend(arrow.iter().flat_map(|arrow| Self::with_parts(arrow, Base::Missile, None)));
        pieces.extend(quiver.iter().flat_map(|quiver| Self::with_parts(quiver, Base::Quiver, None)));
        pieces.extend(scabbard.iter().flat_map(|scabbard| Self::with_parts(scabbard, Base::Scabbard, None)));
        if let Some(arrow) = &arrow {
            for (index, quiver_from_arrow) in item.arrows_in_quiver().map(Similarity::from_affine).enumerate() {
                let sheaved = Self::with_parts(arrow, Base::Quiver, Some(quiver_from_arrow));
                pieces.extend(sheaved.map(|piece| Self { is_fetched: index == 0 && piece.part.is_none(), ..piece }));
            }
        }
        pieces
    }

    fn with_parts(item: &Arc<Item>, base: Base, base_from_item: Option<Similarity>) -> impl Iterator<Item = Self> {
        let parts = item.parts.iter().enumerate().map(move |(index, part)| {
            let base_from_part = base_from_item.unwrap_or(Similarity::IDENTITY) * Similarity::shift(part.pivot.into());
            Self {
                item: item.clone(),
                part: Some(index),
                base,
                base_from_piece: Some(base_from_part),
                is_fetched: false,
            }
        });
        std::iter::once(Self {
            item: item.clone(),
            part: None,
            base,
            base_from_piece: base_from_item,
            is_fetched: false,
        })
        .chain(parts)
    }

    /// In the model's space. `None` while it does not show. `motions` are those of the item's parts.
    #[inline]
    pub fn place(&self, whereabouts: &Whereabouts, motions: &[Similarity]) -> Option<Similarity> {
        if self.is_fetched && whereabouts.fetched.is_some() {
            return whereabouts.fetched;
        }
        let model_from_base = match self.base {
            Base::Item => match self.part.and_then(|part| motions.get(part)) {
                Some(&motion) => whereabouts.item.filter(|_| motion.scale != 0.0).map(|item| item * motion),
                None => whereabouts.item,
            },
            Base::Quiver => whereabouts.quiver,
            Base::Scabbard => whereabouts.scabbard,
            Base::Missile => whereabouts.arrow,
        }?;
        Some(self.base_from_piece.map_or(model_from_base, |base_from_piece| model_from_base * base_from_piece))
    }
}
