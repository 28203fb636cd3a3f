//! What a game can ask about carried items.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use haft_core::{Rig, Side};

use super::ItemModel;
use super::outfit::{Outfit, Shown};

/// Questions about a character, which is the entity that has [`Carrying`](crate::Carrying).
///
/// Places are in the world, and are as fresh as Bevy's global transforms: in [`Update`], they are what is on screen.
/// Every answer is `None` until the character's model and the catalogues have loaded.
#[derive(SystemParam)]
pub struct Gear<'w, 's> {
    outfits: Query<'w, 's, &'static Outfit>,
    places: Query<'w, 's, &'static GlobalTransform>,
}

/// An arrow for a game to fly. Spawn both fields on one entity, and it is the same arrow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrow {
    /// The bow's own arrow.
    pub model: ItemModel,
    /// Its nock is at the origin, and it points along +Y.
    pub transform: Transform,
}

impl Gear<'_, '_> {
    /// The entity that shows a carried item, such as to hang a flame on. It is replaced if the item is rebuilt.
    pub fn item(&self, character: Entity, item: &str) -> Option<Entity> {
        Some(self.shown(character, item)?.entity.entity)
    }

    /// Where one of an item's sockets is, such as `"muzzle"`, with the item's axes.
    pub fn socket(&self, character: Entity, item: &str, socket: &str) -> Option<GlobalTransform> {
        let shown = self.shown(character, item).filter(|shown| shown.entity.is_visible)?;
        Some(
            *self.places.get(shown.entity.entity).ok()? * Transform::from_translation(*shown.item.sockets.get(socket)?),
        )
    }

    /// The hand that a spell leaves from, and the middle of its palm, with +Z out of it. It is the hand with no item of
    /// its own, or the dominant one if both are empty.
    pub fn casting_hand(&self, character: Entity) -> Option<(Side, GlobalTransform)> {
        let outfit = self.outfits.get(character).ok()?;
        let side = outfit.carrier.casting_hand()?;
        let palm = outfit.anatomy.rig.hand(side).ok()?.palm();
        let [root, wrist] =
            self.places.get_many([outfit.root, outfit.joints[palm.joint()]]).ok()?.map(|it| it.affine());
        Some((side, (root * palm.model_from_item(root.inverse() * wrist)).into()))
    }

    /// The arrow on the string, or else the last one loosed, where it left it.
    ///
    /// Ask as you let go of the string, and the arrow flies on with no frame missed.
    pub fn arrow(&self, character: Entity) -> Option<Arrow> {
        let bows = || self.outfits.get(character).into_iter().flat_map(|outfit| &outfit.shown);
        let nocked = |bow: &Shown| self.places.get(bow.arrow.as_ref().filter(|arrow| arrow.is_visible)?.entity).ok();
        let (bow, place) = bows()
            .find_map(|bow| Some((bow, nocked(bow)?)))
            .or_else(|| bows().find_map(|bow| Some((bow, bow.loosed.as_ref()?))))?;
        Some(Arrow { model: ItemModel(bow.item.arrow.as_ref()?.name.clone()), transform: place.compute_transform() })
    }

    /// The anatomy that was found. All characters of one model share it.
    pub fn rig(&self, character: Entity) -> Option<&Rig> {
        Some(&self.outfits.get(character).ok()?.anatomy.rig)
    }

    /// The entity of one of that rig's joints, such as for a game's own IK.
    pub fn joint(&self, character: Entity, joint: usize) -> Option<Entity> {
        self.outfits.get(character).ok()?.joints.get(joint).copied()
    }

    /// Of two with one name, the one in a hand.
    fn shown(&self, character: Entity, item: &str) -> Option<&Shown> {
        let outfit = self.outfits.get(character).ok()?;
        let named = outfit.shown.iter().zip(outfit.carrier.placed()).filter(|(shown, _)| shown.item.name == item);
        named.min_by_key(|(_, (_, placed))| placed.hand.is_none()).map(|(shown, _)| shown)
    }
}
