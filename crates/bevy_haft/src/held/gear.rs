//! What a game can ask about carried items.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use haft_core::{ItemId, Prop, Rig, Side, Sweep, Update};

use super::ItemModel;
use super::armed::{Armed, Unjointed, Wardrobe};

/// Questions about a character, which is the entity that has [`Carrying`](crate::Carrying).
///
/// Places are in the world, and are as fresh as Bevy's global transforms: in [`Update`], they are what is on screen.
/// Every answer is `None` until the character's model and the catalogues have loaded.
#[derive(SystemParam)]
pub struct Gear<'w, 's> {
    characters: Query<'w, 's, (&'static Armed, &'static Wardrobe), Without<Unjointed>>,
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
    /// Whether all that a character carries is in place. An item that is new to its model takes a few frames.
    pub fn is_ready(&self, character: Entity) -> bool {
        self.armed(character).is_some_and(|armed| armed.wielder.is_ready())
    }

    /// The entity that shows a carried item, such as to hang a flame on. It is replaced if the item is rebuilt.
    ///
    /// Of two with one name, it is the one in a hand.
    pub fn item(&self, character: Entity, item: &str) -> Option<Entity> {
        self.entity(character, self.update(character)?.named(item)?)
    }

    /// As [`Gear::item`], by the item's id.
    pub fn item_by_id(&self, character: Entity, item: ItemId) -> Option<Entity> {
        self.entity(character, self.update(character)?.item(item)?)
    }

    /// Where one of an item's sockets is, such as `"muzzle"`. It has the item's axes unless its spec turned it.
    pub fn socket(&self, character: Entity, item: &str, socket: &str) -> Option<GlobalTransform> {
        self.socket_by_id(character, self.update(character)?.named(item)?.owner, socket)
    }

    /// As [`Gear::socket`], by the item's id.
    pub fn socket_by_id(&self, character: Entity, item: ItemId, socket: &str) -> Option<GlobalTransform> {
        let (prop, prop_from_socket) = self.update(character)?.socket(item, socket)?;
        Some((self.place(character, prop)?.affine() * prop_from_socket).into())
    }

    /// What an item's blade or head passed through between the last two frames, for a game's own hits and trails.
    pub fn sweep(&self, character: Entity, item: ItemId) -> Option<Sweep<'_>> {
        let armed = self.armed(character)?;
        armed.wielder.latest().sweep(item, [armed.place_before, self.places.get(armed.root).ok()?.affine()])
    }

    /// The hand that a spell leaves from, and the middle of its palm, with +Z out of it. It is the hand with no item of
    /// its own, or the dominant one if both are empty.
    pub fn casting_hand(&self, character: Entity) -> Option<(Side, GlobalTransform)> {
        let armed = self.armed(character)?;
        let side = armed.wielder.latest().casting_hand()?;
        let palm = armed.wielder.rig().hand(side).ok()?.palm();
        let [root, wrist] = self.places.get_many([armed.root, armed.joints[palm.joint()]]).ok()?.map(|it| it.affine());
        Some((side, (root * palm.model_from_item(root.inverse() * wrist)).into()))
    }

    /// The arrow on the string, or else the last one loosed, where it left it.
    ///
    /// Ask as you let go of the string, and the arrow flies on with no frame missed.
    pub fn arrow(&self, character: Entity) -> Option<Arrow> {
        let update = self.update(character)?;
        let nocked = update.missile().and_then(|prop| Some((prop.id, *self.place(character, prop)?)));
        let (prop, place) = nocked.or(self.characters.get(character).ok()?.1.loosed)?;
        Some(Arrow { model: ItemModel(update.prop(prop)?.item.name.clone()), transform: place.compute_transform() })
    }

    /// The anatomy that was found. All characters of one model share it.
    pub fn rig(&self, character: Entity) -> Option<&Rig> {
        Some(self.armed(character)?.wielder.rig())
    }

    /// The entity of one of that rig's joints, such as for a game's own IK.
    pub fn joint(&self, character: Entity, joint: usize) -> Option<Entity> {
        self.armed(character)?.joints.get(joint).copied().filter(|&entity| entity != Entity::PLACEHOLDER)
    }

    fn armed(&self, character: Entity) -> Option<&Armed> {
        self.characters.get(character).ok().map(|(armed, _)| armed).filter(|armed| armed.has_begun)
    }

    fn update(&self, character: Entity) -> Option<Update<'_>> {
        Some(self.armed(character)?.wielder.latest())
    }

    fn entity(&self, character: Entity, prop: &Prop) -> Option<Entity> {
        self.characters.get(character).ok()?.1.entity(prop.id)
    }

    fn place(&self, character: Entity, prop: &Prop) -> Option<&GlobalTransform> {
        self.places.get(self.entity(character, prop)?).ok()
    }
}
