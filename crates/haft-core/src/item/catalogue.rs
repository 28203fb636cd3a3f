//! The list of a set's items.

use serde::{Deserialize, Serialize};

use crate::Item;

/// Every item of a set: the contents of `catalogue.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Catalogue {
    /// The format version that it was saved in.
    pub version: u32,
    /// In order of their names.
    pub items: Vec<Item>,
}

impl Catalogue {
    /// A catalogue of the given items, in the earliest format that they all fit.
    pub fn new(items: Vec<Item>) -> Self {
        Self { version: items.iter().map(|item| item.version).fold(Item::FIRST_VERSION, u32::max), items }
    }

    /// The item of that name.
    pub fn get(&self, name: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.name == name)
    }
}
