//! From a baked surface to a GLB.

use glam::{Affine3A, Mat3, Vec3};
use haft_core::Item;
use haft_io::{Alpha, Glb, Map, Material, Model};

use crate::bake::Maps;
use crate::source::{Layer, Source};
use crate::surface::Surface;
use crate::topology::Twins;

/// Starts the name of each socket's node. Unreal makes a socket of any node so named.
const SOCKET_PREFIX: &str = "SOCKET_";

/// One part for each layer, all sharing the maps.
pub fn model(name: &str, surface: &Surface, maps: Maps, is_double_sided: bool) -> Model {
    let mut model = Model::default();
    model.images = vec![maps.colour, maps.normal, maps.occlusion_roughness_metalness];
    let mut material = Material::plain(Vec3::ONE, 1.0, 1.0);
    (material.colour_map, material.normal_map) = (Some(Map::new(0)), Some(Map::new(1)));
    [material.occlusion_map, material.roughness_map, material.metalness_map] =
        [0, 1, 2].map(|it| Some(Map::new(2).channel(it)));
    if let Some((image, strength)) = maps.emission {
        (material.emission, material.emission_map) = (Vec3::splat(strength), Some(Map::new(model.images.len())));
        model.images.push(image);
    }
    material.double_sided = is_double_sided;
    for layer in Layer::ALL {
        let Some(mut part) = surface.part(layer) else { continue };
        (material.name, material.alpha) = match layer {
            Layer::Solid => (name.to_owned(), Alpha::Opaque),
            Layer::CutOut => (format!("{name}_cut_out"), Alpha::Mask(0.5)),
            Layer::SeeThrough => (format!("{name}_see_through"), Alpha::Blend),
        };
        part.material = model.materials.len();
        model.parts.push(part);
        model.materials.push(material.clone());
    }
    model
}

/// Backs cost fill rate, so they are drawn only if the source drew them and the shape has an opening to see them by.
pub fn needs_backs(source: &Source, twins: &Twins) -> bool {
    twins.borders().next().is_some()
        && source.model.parts.iter().any(|part| source.model.materials[part.material].double_sided)
}

pub fn glb(item: &Item, model: &Model) -> Vec<u8> {
    let mut glb = Glb::new(&item.name, model);
    for (index, grip) in item.grips.iter().enumerate() {
        let name = if index == 0 { "grip".to_owned() } else { format!("grip_{}", index + 1) };
        let item_from_grip =
            Affine3A::from_mat3_translation(Mat3::from_cols(grip.across(), grip.axis, grip.forward()), grip.point);
        glb.add_empty(&format!("{SOCKET_PREFIX}{name}"), item_from_grip);
    }
    for (name, &point) in &item.sockets {
        glb.add_empty(&format!("{SOCKET_PREFIX}{name}"), Affine3A::from_translation(point));
    }
    glb.into_bytes()
}
