//! The keys that dress a model: loose texture files, and colour variants.

use std::collections::BTreeMap;
use std::path::PathBuf;

use haft_io::MapRole;
use schemars::JsonSchema;
use serde::Deserialize;

use super::values::FilePath;

/// In the order that they are applied, so that a map of one channel overrules that channel of a packed one.
pub type MapFiles = BTreeMap<MapRole, PathBuf>;

/// Texture files that take the place of what a model's materials say.
#[derive(Clone, Debug, Default)]
pub struct LooseMaps {
    pub for_all: MapFiles,
    /// By the material's name.
    pub for_each: BTreeMap<String, MapFiles>,
}

/// Other colours for the same mesh.
#[derive(Clone, Debug)]
pub struct Recolour {
    /// A model of the same shape, in the same place. With none, the item's own is dressed anew.
    pub source: Option<PathBuf>,
    pub maps: LooseMaps,
}

impl LooseMaps {
    pub fn new(for_all: MapKeys, for_each: BTreeMap<String, MapKeys>) -> Self {
        let for_each = for_each.into_iter().map(|(name, keys)| (name, keys.into_files())).collect();
        Self { for_all: for_all.into_files(), for_each }
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.for_each.values_mut().chain([&mut self.for_all]).flat_map(MapFiles::values_mut)
    }

    pub fn has(&self, role: MapRole) -> bool {
        self.for_each.values().chain([&self.for_all]).any(|files| files.contains_key(&role))
    }

    pub fn is_empty(&self) -> bool {
        self.for_each.values().chain([&self.for_all]).all(MapFiles::is_empty)
    }
}

impl Recolour {
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.source.iter_mut().chain(self.maps.paths_mut())
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "maps")]
pub struct MapKeys {
    /// The base colour, or albedo.
    #[serde(alias = "color")]
    colour: Option<FilePath>,
    /// A normal map, read as `green` says, or a grey map of heights.
    normal: Option<FilePath>,
    /// White is rough.
    roughness: Option<FilePath>,
    /// White is smooth.
    gloss: Option<FilePath>,
    /// White is metal.
    metalness: Option<FilePath>,
    /// White is open to the sky.
    occlusion: Option<FilePath>,
    /// The light given off.
    emission: Option<FilePath>,
    /// Its alpha if it has one, or else white is solid.
    opacity: Option<FilePath>,
    /// Occlusion, roughness and metalness in red, green and blue, as for Unreal.
    orm: Option<FilePath>,
    /// Metalness in red and gloss in alpha, as for Unity.
    metal_gloss: Option<FilePath>,
}

impl MapKeys {
    fn into_files(self) -> MapFiles {
        let slots = [
            (MapRole::Colour, self.colour),
            (MapRole::Normal, self.normal),
            (MapRole::Roughness, self.roughness),
            (MapRole::Gloss, self.gloss),
            (MapRole::Metalness, self.metalness),
            (MapRole::Occlusion, self.occlusion),
            (MapRole::Emission, self.emission),
            (MapRole::Opacity, self.opacity),
            (MapRole::Orm, self.orm),
            (MapRole::MetalGloss, self.metal_gloss),
        ];
        slots.into_iter().filter_map(|(role, path)| Some((role, path?.0))).collect()
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct VariantKeys {
    /// A recoloured copy of the model, in the same place.
    source: Option<FilePath>,
    /// Texture files for all its materials.
    maps: MapKeys,
    /// Texture files for each material, by its name.
    materials: BTreeMap<String, MapKeys>,
}

impl VariantKeys {
    pub fn into_recolour(self) -> Recolour {
        Recolour { source: self.source.map(|path| path.0), maps: LooseMaps::new(self.maps, self.materials) }
    }
}
