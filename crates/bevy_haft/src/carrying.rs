//! What a character carries: the only state that a game saves or replicates.

use bevy::prelude::*;
use haft_core::{Controls, ItemId, Mounting};
use serde::{Deserialize, Serialize};

/// Put this on a skinned humanoid, or on any entity above it, to say what it carries.
///
/// Every machine works out fingers, strings and arrows from this and the animation, so it is all that needs to cross a
/// network. Players and NPCs use it alike.
///
/// ```
/// use bevy_haft::{Carrying, Place};
///
/// let mut carrying = Carrying::default().with("sword", Place::Drawn).with("bow", Place::Stowed);
/// carrying.draw_only("bow");
/// assert_eq!(carrying.place_of("sword"), Some(Place::Stowed));
/// ```
#[derive(Component, Clone, Debug, Default, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Carrying {
    /// Earlier items have first choice of hands and of places on the body.
    pub items: Vec<Carried>,
    /// Mirrors which hand takes what, and where things are stowed.
    pub left_handed: bool,
    /// Whether the free hand has the string of a drawn bow.
    pub string_held: bool,
    /// While a spell is cast, a staff is held still and a second hand leaves its grip.
    pub casting: bool,
    /// Metres by which something worn, such as a glider pack, stands off the back. What is slung there gives way.
    pub worn_depth: f32,
    /// Raises what is in hand and points it there. `None` carries it.
    #[reflect(default)]
    pub aim: Option<Aim>,
    /// Whether Haft's stances or the clip have the arms.
    #[reflect(default)]
    pub stance: StanceUse,
    /// Kept so that no id is given twice.
    #[reflect(default)]
    last_id: u32,
}

/// Ids say which item is which, not what is carried, and so are not compared.
impl PartialEq for Carrying {
    fn eq(&self, other: &Self) -> bool {
        let state = |it: &Self| (it.left_handed, it.string_held, it.casting, it.worn_depth, it.aim, it.stance);
        self.items == other.items && state(self) == state(other)
    }
}

/// One of the things that a character carries.
#[derive(Clone, Debug, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Carried {
    /// Its name in the catalogue.
    pub name: String,
    /// Where it is.
    pub place: Place,
    #[serde(default)]
    #[reflect(default)]
    id: u32,
    /// Most items have none of this, and it then costs a network one byte.
    #[serde(default)]
    #[reflect(default)]
    pub(crate) extras: Option<Extras>,
}

/// What only some items have.
#[derive(Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Extras {
    pub mounting: Option<Mounting>,
    pub lay_at: Option<(Vec3, Quat)>,
    pub controls: Controls,
}

impl PartialEq for Carried {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.place, &self.extras) == (&other.name, other.place, &other.extras)
    }
}

/// No number that is not finite is ever let in.
impl Eq for Carried {}

impl Carried {
    /// Tells it from the character's other items for as long as it is carried, even from one of the same name.
    pub fn id(&self) -> ItemId {
        ItemId(self.id)
    }

    /// For firing it, reloading it and moving its parts.
    pub fn controls(&mut self) -> &mut Controls {
        &mut self.extras.get_or_insert_default().controls
    }

    /// The item and the socket that it is mounted on, if it is.
    pub fn mounting(&self) -> Option<&Mounting> {
        self.extras.as_ref()?.mounting.as_ref()
    }

    /// Moves it on to another item's socket, or with `None` back to its `place`.
    pub fn set_mounting(&mut self, mounting: Option<Mounting>) {
        self.extras.get_or_insert_default().mounting = mounting;
    }
}

/// Where a carried item is. One that finds no free hand stays stowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Place {
    /// On the body.
    #[default]
    Stowed,
    /// In the hand that its kind goes in, or in the other if that one is full.
    Drawn,
    /// In the right hand, whatever its kind.
    RightHand,
    /// In the left hand, whatever its kind.
    LeftHand,
}

/// What a character aims at, in the world. Its trunk, its head and its arms turn, as far as they can; its feet do not.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aim {
    /// A direction, of any length.
    Along(Vec3),
    /// A point.
    At(Vec3),
}

/// Whether Haft's stances or the clip hold what is in hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StanceUse {
    /// A clip that holds the item well, or is doing something with that arm, is left alone.
    #[default]
    Auto,
    /// The stance, whatever the clip does.
    Always,
    /// The clip. Items also pass between the body and the hand with no reach, as suits a game's own clips for that.
    Never,
}

impl Carrying {
    /// The same, with one more item. A name may be given twice, as for a dagger in each hand.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, place: Place) -> Self {
        self.add(name, place);
        self
    }

    /// Adds an item, and returns its id.
    pub fn add(&mut self, name: impl Into<String>, place: Place) -> ItemId {
        self.add_with(name.into(), place, None)
    }

    /// Adds an item on one of another's sockets, such as a scope on a gun's `top_rail`.
    pub fn mount(&mut self, name: impl Into<String>, host: ItemId, socket: impl Into<String>) -> ItemId {
        let mounting = Some(Mounting::new(host, socket));
        self.add_with(name.into(), Place::Stowed, Some(Extras { mounting, ..default() }))
    }

    /// Adds an item that lies in the world. The character stoops as need be, and a hand takes it from there.
    ///
    /// It shows where it lies from the next frame, so despawn the game's own copy of it now.
    pub fn pick_up(&mut self, name: impl Into<String>, lies_at: Transform) -> ItemId {
        let lay_at = lies_at.is_finite().then_some((lies_at.translation, lies_at.rotation));
        self.add_with(name.into(), Place::Drawn, Some(Extras { lay_at, ..default() }))
    }

    fn add_with(&mut self, name: String, place: Place, extras: Option<Extras>) -> ItemId {
        self.last_id = ItemId(self.last_id).next(self.items.iter().map(Carried::id)).0;
        self.items.push(Carried { name, place, id: self.last_id, extras });
        ItemId(self.last_id)
    }

    /// The item with that id, such as to move it.
    pub fn item_mut(&mut self, id: ItemId) -> Option<&mut Carried> {
        self.items.iter_mut().find(|item| item.id() == id)
    }

    /// Takes away the one item with that id, and all that is mounted on it. If it was in a hand, it is
    /// [dropped](crate::Happened::Dropped).
    pub fn remove_item(&mut self, id: ItemId) -> Option<Carried> {
        let removed = self.items.remove(self.items.iter().position(|item| item.id() == id)?);
        while let Some(attachment) = self.items.iter().find(|item| item.mounting().is_some_and(|it| it.host == id)) {
            self.remove_item(attachment.id());
        }
        Some(removed)
    }

    /// Moves the first item of that name, or adds one if there is none.
    pub fn put(&mut self, name: &str, place: Place) {
        match self.items.iter_mut().find(|item| item.name == name) {
            Some(item) => item.place = place,
            None => _ = self.add(name, place),
        }
    }

    /// Draws one item and stows the rest.
    pub fn draw_only(&mut self, name: &str) {
        self.stow_all();
        self.put(name, Place::Drawn);
    }

    /// Empties both hands.
    pub fn stow_all(&mut self) {
        self.items.iter_mut().for_each(|item| item.place = Place::Stowed);
    }

    /// Takes away every item of that name, and all that is mounted on them.
    pub fn remove(&mut self, name: &str) {
        let named = self.items.iter().filter(|item| item.name == name).map(Carried::id);
        let hosts =
            Vec::from_iter(named.filter(|&id| self.items.iter().filter_map(Carried::mounting).any(|it| it.host == id)));
        hosts.into_iter().for_each(|host| _ = self.remove_item(host));
        self.items.retain(|item| item.name != name);
    }

    /// Where the first item of that name is.
    pub fn place_of(&self, name: &str) -> Option<Place> {
        self.items.iter().find(|item| item.name == name).map(|item| item.place)
    }
}
