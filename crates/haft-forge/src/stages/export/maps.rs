//! A baked item's maps as files of their own: block-compressed, or packed as an engine's materials take them.

use std::collections::BTreeMap;

use haft_core::{CompressedMaps, Item};
use haft_io::{Content, Image, Model};

use super::Files;
use crate::names::Suffix;
use crate::spec::Engine;

/// Makes an engine's texel from a baked one.
type Repack = fn([u8; 4]) -> [u8; 4];

const AS_BAKED: Repack = |texel| texel;
/// What ends each map's name, and how it is packed, in the order of [`Suffix::MAPS`].
const FOR_UNREAL: [(&str, Repack); 4] =
    [("BC", AS_BAKED), ("N", |[x, y, z, w]| [x, u8::MAX - y, z, w]), ("ORM", AS_BAKED), ("E", AS_BAKED)];
const FOR_UNITY: [(&str, Repack); 4] = [
    ("BaseMap", AS_BAKED),
    ("Normal", AS_BAKED),
    ("MaskMap", |[occlusion, roughness, metalness, _]| [metalness, occlusion, 0, u8::MAX - roughness]),
    ("Emission", AS_BAKED),
];

/// Also notes them in `item`.
pub fn compressed(item: &mut Item, folder: &str, model: &Model, engine: Option<Engine>) -> Files {
    let colour = if engine == Some(Engine::Godot) { Content::UnlabelledColour } else { Content::Colour };
    let contents = [colour, Content::Normals, Content::Data, colour];
    let (files, names) =
        each_map(item, model, |look, slot, image| (Suffix::MAPS[slot].after(look), image.to_ktx2(contents[slot])));
    let mut paths = names.into_iter().map(|names| {
        let [colour, normal, finish, emission] = names.map(|name| Some(format!("{folder}/{}", name?)));
        let mut paths = CompressedMaps::default();
        [paths.colour, paths.normal, paths.occlusion_roughness_metalness] =
            [colour, normal, finish].map(Option::unwrap_or_default);
        paths.emission = emission;
        paths
    });
    item.files.compressed = paths.next();
    item.variants.iter_mut().zip(paths).for_each(|(variant, paths)| variant.compressed = Some(paths));
    note(item, folder, &files);
    files
}

/// Also notes them in `item`. Godot takes the GLB's own.
pub fn loose(item: &mut Item, folder: &str, model: &Model, engine: Engine) -> Files {
    let (prefix, slots) = match engine {
        Engine::Unreal => ("T_", FOR_UNREAL),
        Engine::Unity => ("", FOR_UNITY),
        Engine::Godot => return Files::new(),
    };
    let (files, _) = each_map(item, model, |look, slot, image| {
        let (suffix, repack) = slots[slot];
        let repacked = Image { texels: image.texels.iter().copied().map(repack).collect(), ..*image };
        (format!("{prefix}{look}_{suffix}.png"), repacked.to_png())
    });
    note(item, folder, &files);
    files
}

fn note(item: &mut Item, folder: &str, files: &Files) {
    let paths = files.iter().map(|(name, _)| format!("{folder}/{name}"));
    let unlisted = Vec::from_iter(paths.filter(|path| item.files.all().all(|listed| listed != path)));
    item.files.others.extend(unlisted);
}

/// Makes a file of each image once, given the name of the first look that has it, and its slot there.
///
/// Also returns the names of the files in each slot, for the item and then for each variant.
fn each_map(
    item: &Item,
    model: &Model,
    file: impl Fn(&str, usize, &Image) -> (String, Vec<u8>),
) -> (Files, Vec<[Option<String>; 4]>) {
    let of_variants = model.variants.iter().map(|it| (format!("{}.{}", item.name, it.name), it.material_for(0)));
    let mut made = BTreeMap::new();
    let mut names = Vec::new();
    for (look, material) in std::iter::once((item.name.clone(), 0)).chain(of_variants) {
        let material = &model.materials[material];
        let maps = [material.colour_map, material.normal_map, material.roughness_map, material.emission_map];
        names.push(std::array::from_fn(|slot| {
            let image = maps[slot]?.image;
            Some(made.entry((image, slot)).or_insert_with(|| file(&look, slot, &model.images[image])).0.clone())
        }));
    }
    (made.into_values().collect(), names)
}
