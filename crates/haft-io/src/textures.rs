//! Gathers a model's images, decodes them side by side, and works round those that are missing.

use std::fmt::Display;

use glam::Vec3;
use rayon::prelude::*;

use crate::{Image, Map, Material, Model};

/// Images that have been named but not yet decoded.
#[derive(Default)]
pub(crate) struct Textures(Vec<Encoded>);

struct Encoded {
    name: String,
    bytes: Result<Vec<u8>, String>,
}

impl Textures {
    /// The index of the image called `name`, which is fetched the first time.
    pub fn index<E: Display>(&mut self, name: &str, fetch: impl FnOnce() -> Result<Vec<u8>, E>) -> usize {
        self.0.iter().position(|encoded| encoded.name == name).unwrap_or_else(|| {
            self.0.push(Encoded { name: name.to_owned(), bytes: fetch().map_err(|error| error.to_string()) });
            self.0.len() - 1
        })
    }

    /// Returns a warning for each image that was lost.
    pub fn decode_into(mut self, model: &mut Model) -> Vec<String> {
        let mut texels = 0;
        for Encoded { name, bytes } in &mut self.0 {
            texels += bytes.as_ref().ok().and_then(|bytes| Image::texels_in(bytes, name)).unwrap_or(0);
            if texels > crate::limits::TEXELS {
                *bytes = Err(format!("with it the textures pass the limit of {} texels", crate::limits::TEXELS));
            }
        }
        let decode = |Encoded { name, bytes }| {
            let image = bytes.and_then(|bytes| Image::decode(&bytes, &name).map_err(|error| error.to_string()));
            image.map_err(|cause| {
                format!("the texture `{name}` was left out: {cause}. Put a readable copy beside the model.")
            })
        };
        let decoded: Vec<_> = self.0.into_par_iter().map(decode).collect();
        for material in &mut model.materials {
            forget_lost_maps(material, |map| decoded[map.image].is_err());
        }
        let warnings = decoded.iter().filter_map(|image| image.as_ref().err().cloned()).collect();
        let blank = |_| Image::from_fn(1, 1, |_, _| [u8::MAX; 4]);
        model.images = decoded.into_iter().map(|image| image.unwrap_or_else(blank)).collect();
        warnings
    }
}

/// The factor under a map is usually 1, which alone would make a glowing white metal, so clay's values stand in.
fn forget_lost_maps(material: &mut Material, is_lost: impl Fn(&Map) -> bool) {
    let clay = Material::default();
    let lose = |map: &mut Option<Map>| map.take_if(|map| is_lost(map)).is_some();
    if lose(&mut material.colour_map) {
        material.colour *= clay.colour;
    }
    if lose(&mut material.roughness_map) {
        material.roughness *= clay.roughness;
    }
    if lose(&mut material.metalness_map) {
        material.metalness = clay.metalness;
    }
    if lose(&mut material.emission_map) {
        material.emission = Vec3::ZERO;
    }
    if material.specular_glossiness.as_mut().is_some_and(|shine| lose(&mut shine.map)) {
        (material.specular_glossiness, material.roughness, material.metalness) = (None, clay.roughness, clay.metalness);
    }
    lose(&mut material.normal_map);
    lose(&mut material.occlusion_map);
}
