//! Where an item's meshes and maps are.

use serde::{Deserialize, Serialize};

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

    /// The last of some levels whose error is under a pixel, where a metre covers so many.
    pub(crate) fn coarsest(levels: &[Self], pixels_per_metre: f32) -> usize {
        levels.iter().rposition(|level| level.error * pixels_per_metre < 1.0).unwrap_or(0)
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
    /// A strip of equal pictures: the item as it was built, and then as each rival of each doubt would have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
    /// Changes whenever the model's bytes do, so that a running game can tell when to load it again.
    #[serde(default)]
    pub checksum: String,
    /// Maps to use in place of the GLB's own, if the set asked for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compressed: Option<CompressedMaps>,
    /// The maps again as loose files, named and packed for the set's engine, and its variants' compressed maps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<String>,
    /// The images that the GLB shares with the rest of its set. These alone lie outside the item's folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<String>,
}

impl Files {
    /// Every path in the item's own folder.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        let own = [&self.model, &self.proof].into_iter().chain(&self.review).chain(&self.others);
        own.map(String::as_str).chain(self.compressed.iter().flat_map(|maps| maps.each().into_iter().flatten()))
    }
}

/// Other colours for an item's meshes. Its materials are in the GLB, under `KHR_materials_variants`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variant {
    /// What the spec or the source calls it.
    pub name: String,
    /// What stands in for the item's own [compressed maps](Files::compressed).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compressed: Option<CompressedMaps>,
}

impl Variant {
    /// One with no compressed maps.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), compressed: None }
    }
}

/// Block-compressed KTX2 files with mips. A path is empty where the item has no such map.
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

impl CompressedMaps {
    /// Each path that there is, in the order of the fields.
    pub fn each(&self) -> [Option<&str>; 4] {
        let emission = self.emission.as_deref().unwrap_or_default();
        [&self.colour, &self.normal, &self.occlusion_roughness_metalness, emission]
            .map(|path| Some(path).filter(|path| !path.is_empty()))
    }
}
