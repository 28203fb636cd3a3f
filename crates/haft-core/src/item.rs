//! What a build measured: the contents of a sockets file.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Bow, Grip, Kind, Stow, ThumbPlace};

/// A built item's data. Points and directions are in the item frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    /// The format version that the data was saved in.
    pub version: u32,
    /// The name of the item's folder and files.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Takes the source's scene coordinates to the item frame, before any reshaping.
    pub source_to_item: Mat4,
    /// The least and greatest corners of the box round the mesh.
    pub bounds: [Vec3; 2],
    /// The main grip, at the origin, and then any others.
    pub grips: Vec<Grip>,
    /// Named places, which are also empty nodes in the GLB.
    #[serde(default)]
    pub sockets: BTreeMap<String, Vec3>,
    /// How firmly each digit holds it, thumb first, from 0 to 1. By default, as its kind's habit is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub firmness: Option<[f32; 5]>,
    /// Where the thumb goes.
    #[serde(default)]
    pub thumb: ThumbPlace,
    /// How it is stowed.
    #[serde(default)]
    pub stow: Stow,
    /// From the finest, which the GLB's scene shows, to the coarsest.
    #[serde(default)]
    pub levels: Vec<Level>,
    /// Where its model is.
    #[serde(default)]
    pub files: Files,
    /// A bow's string and limbs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bow: Option<Bow>,
    /// The arrow of a bow's kit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrow: Option<Box<Item>>,
    /// The quiver of a bow's kit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quiver: Option<Box<Item>>,
}

impl Item {
    /// The format version that this release writes.
    pub const VERSION: u32 = 1;

    /// An item with one grip, and as yet no size and no sockets.
    pub fn new(name: impl Into<String>, kind: Kind, grip: Grip) -> Self {
        Self {
            version: Self::VERSION,
            name: name.into(),
            kind,
            source_to_item: Mat4::IDENTITY,
            bounds: [Vec3::ZERO; 2],
            grips: vec![grip],
            sockets: BTreeMap::new(),
            firmness: None,
            thumb: ThumbPlace::Opposed,
            stow: Stow::default(),
            levels: Vec::new(),
            files: Files::default(),
            bow: None,
            arrow: None,
            quiver: None,
        }
    }

    /// The item itself, and then its arrow and quiver if it has them.
    pub fn with_kit(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.arrow.as_deref()).chain(self.quiver.as_deref())
    }

    /// The point of a gun that goes on the crosshair: its `sight` socket, or else the top of it above the grip.
    pub fn sight(&self) -> Option<Vec3> {
        self.sockets.get("sight").copied().or((self.kind == Kind::Gun).then(|| self.bounds[1] * Vec3::Y))
    }

    /// The coarsest level whose error is under a pixel, where a metre covers so many.
    pub fn level_for(&self, pixels_per_metre: f32) -> usize {
        self.levels.iter().rposition(|level| level.error * pixels_per_metre < 1.0).unwrap_or(0)
    }

    /// Metres: the longest extent in the item frame.
    pub fn length(&self) -> f32 {
        (self.bounds[1] - self.bounds[0]).max_element()
    }
}

/// A level of detail. All of an item's levels share its materials and its skin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// An index into the GLB's meshes.
    pub mesh: u32,
    /// How many it has.
    pub triangles: u32,
    /// Metres: the furthest that it was found to stray from the source. Use it while this is under a pixel.
    pub error: f32,
}

impl Level {
    /// A level with the given figures.
    pub fn new(mesh: u32, triangles: u32, error: f32) -> Self {
        Self { mesh, triangles, error }
    }
}

/// Paths from the catalogue's folder, with forward slashes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Files {
    /// The GLB.
    pub model: String,
    /// The proof sheet.
    pub proof: String,
    /// Changes whenever the model's bytes do, so that a running game can tell when to load it again.
    #[serde(default)]
    pub checksum: String,
    /// Maps to use in place of the GLB's own, if the set asked for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compressed: Option<CompressedMaps>,
}

impl Files {
    /// Every path.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        let maps = self.compressed.iter().flat_map(|maps| {
            [&maps.colour, &maps.normal, &maps.occlusion_roughness_metalness].into_iter().chain(&maps.emission)
        });
        [&self.model, &self.proof].into_iter().chain(maps).map(String::as_str)
    }
}

/// Block-compressed KTX2 files with mips.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CompressedMaps {
    /// BC7, sRGB.
    pub colour: String,
    /// BC5: X and Y only.
    pub normal: String,
    /// BC7, linear.
    pub occlusion_roughness_metalness: String,
    /// BC7, sRGB, if anything glows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emission: Option<String>,
}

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
    /// A catalogue of the given items, in the format that this release writes.
    pub fn new(items: Vec<Item>) -> Self {
        Self { version: Item::VERSION, items }
    }

    /// The item of that name.
    pub fn get(&self, name: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.name == name)
    }
}
