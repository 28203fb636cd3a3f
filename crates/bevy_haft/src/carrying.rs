//! What a character carries: the only state that a game saves or replicates.

use bevy::prelude::*;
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
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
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
}

/// One of the things that a character carries.
#[derive(Clone, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Carried {
    /// Its name in the catalogue.
    pub name: String,
    /// Where it is.
    pub place: Place,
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

impl Carrying {
    /// The same, with one more item. A name may be given twice, as for a dagger in each hand.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, place: Place) -> Self {
        self.items.push(Carried { name: name.into(), place });
        self
    }

    /// Moves the first item of that name, or adds one if there is none.
    pub fn put(&mut self, name: &str, place: Place) {
        match self.items.iter_mut().find(|item| item.name == name) {
            Some(item) => item.place = place,
            None => self.items.push(Carried { name: name.to_owned(), place }),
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

    /// Takes away every item of that name.
    pub fn remove(&mut self, name: &str) {
        self.items.retain(|item| item.name != name);
    }

    /// Where the first item of that name is.
    pub fn place_of(&self, name: &str) -> Option<Place> {
        self.items.iter().find(|item| item.name == name).map(|item| item.place)
    }
}
