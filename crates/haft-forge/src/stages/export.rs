//! From a baked surface to the files that an engine reads.

use glam::Vec3;
use haft_core::{Bow, CompressedMaps, Item, Level};
use haft_io::{Alpha, Content, Glb, Map, Material, Model, Part, Wrap};

use crate::geometry::source::{Layer, Source};
use crate::names::{Suffix, checksum};
use crate::spec::Budget;
use crate::stages::bake::Maps;
use crate::stages::bow;
use crate::stages::levels::{chain, triangle_count};
use crate::stages::low::Low;
use crate::stages::surface::Surface;

/// Starts the name of each socket's node. Unreal makes a socket of any node so named.
const SOCKET_PREFIX: &str = "SOCKET_";
/// In the order of the model's images.
const CONTENTS: [Content; 4] = [Content::Colour, Content::Normals, Content::Data, Content::Colour];

pub struct Exported {
    /// Names and bytes, the GLB first.
    pub files: Vec<(String, Vec<u8>)>,
    pub texture_bytes: usize,
}

/// Also notes the files and the levels of detail in `item`.
pub fn export(item: &mut Item, folder: &str, low: &Low, maps: Maps, source: &Source, budget: &Budget) -> Exported {
    // Backs cost fill rate, so they are drawn only if the source drew them and there is an opening to see them by.
    let drew_backs = source.model.parts.iter().any(|part| source.model.materials[part.material].double_sided);
    let model = model(item, &low.surface, maps, drew_backs && low.twins.borders().next().is_some());
    let is_string = |part: &Part, vertex: usize| item.bow.is_some_and(|bow| is_at_nock(&bow, part, vertex));
    let coarser = || if budget.is_draft { Vec::new() } else { chain(&model.parts, &source.shape, is_string) };
    let (mut glb, coarser) = rayon::join(|| Glb::new(&item.name, &model), coarser);

    item.levels = vec![Level::new(0, model.triangle_count() as u32, low.deviation.worst)];
    for (number, level) in (1..).zip(coarser) {
        let mesh = glb.add_mesh(&format!("{}_LOD{number}", item.name), &level.parts);
        let error = level.error.max(item.levels[number - 1].error);
        item.levels.push(Level::new(mesh as u32, triangle_count(&level.parts) as u32, error));
    }
    add_sockets(&mut glb, item);

    let path = |suffix: Suffix| format!("{folder}/{}", suffix.after(&item.name));
    let mut files = vec![(Suffix::MODEL.after(&item.name), glb.into_bytes())];
    (item.files.model, item.files.proof) = (path(Suffix::MODEL), path(Suffix::PROOF));
    item.files.review = Some(path(Suffix::REVIEW));
    item.files.checksum = checksum(&files[0].1);
    if budget.compress {
        let maps = model.images.iter().zip(CONTENTS).zip(Suffix::MAPS);
        files.extend(maps.map(|((image, content), suffix)| (suffix.after(&item.name), image.to_ktx2(content))));
        let mut paths = CompressedMaps::default();
        let emission;
        [paths.colour, paths.normal, paths.occlusion_roughness_metalness, emission] = Suffix::MAPS.map(path);
        paths.emission = (model.images.len() == Suffix::MAPS.len()).then_some(emission);
        item.files.compressed = Some(paths);
    }
    let bytes_per_texel = if budget.compress { 1 } else { 4 };
    Exported { files, texture_bytes: model.images.len() * budget.texture.pow(2) * bytes_per_texel * 4 / 3 }
}

/// A straight string would otherwise lose the ring that it bends at.
fn is_at_nock(bow: &Bow, part: &Part, vertex: usize) -> bool {
    part.influences[vertex] == bow::influence(bow, bow.nocking_point, true)
}

/// One part for each way of drawing, all sharing the maps.
fn model(item: &Item, surface: &Surface, maps: Maps, is_double_sided: bool) -> Model {
    let mut model = Model::default();
    model.images = vec![maps.colour, maps.normal, maps.occlusion_roughness_metalness];
    model.bones = item.bow.as_ref().map(bow::bones).unwrap_or_default();
    let mut material = Material::plain(Vec3::ONE, 1.0, 1.0);
    let mut colour_map = Map::new(0);
    colour_map.wrap = [Wrap::Clamp; 2];
    (material.colour_map, material.normal_map) = (Some(colour_map), Some(Map::new(1)));
    [material.occlusion_map, material.roughness_map, material.metalness_map] =
        [0, 1, 2].map(|it| Some(Map::new(2).channel(it)));
    if let Some((image, strength)) = maps.emission {
        (material.emission, material.emission_map) = (Vec3::splat(strength), Some(Map::new(model.images.len())));
        model.images.push(image);
    }
    material.double_sided = is_double_sided;
    let ways: [(&[Layer], _, _); 3] = [
        (&[Layer::Solid, Layer::Cord], "", Alpha::Opaque),
        (&[Layer::CutOut], "_cut_out", Alpha::Mask(0.5)),
        (&[Layer::SeeThrough], "_see_through", Alpha::Blend),
    ];
    for (layers, suffix, alpha) in ways {
        let skin = |point, layer| Some(bow::influence(item.bow.as_ref()?, point, layer == Layer::Cord));
        let Some(mut part) = surface.part(layers, skin) else { continue };
        (material.name, material.alpha) = (format!("{}{suffix}", item.name), alpha);
        part.material = model.materials.len();
        model.parts.push(part);
        model.materials.push(material.clone());
    }
    model
}

fn add_sockets(glb: &mut Glb, item: &Item) {
    for (index, grip) in item.grips.iter().enumerate() {
        let name = if index == 0 { "grip".to_owned() } else { format!("grip_{}", index + 1) };
        glb.add_empty(&format!("{SOCKET_PREFIX}{name}"), grip.item_from_grip());
    }
    for (name, socket) in item.sockets.keys().filter_map(|name| Some((name, item.socket(name)?))) {
        glb.add_empty(&format!("{SOCKET_PREFIX}{name}"), socket.item_from_socket);
    }
}
