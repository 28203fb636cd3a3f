//! Writes materials, and the textures and images that they use.

use std::collections::HashMap;

use glam::{Affine2, Vec3, Vec4};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Glb;
use super::document::{
    BASIS, CLAMP_TO_EDGE, EMISSIVE_STRENGTH, MIRRORED_REPEAT, NEAREST, SPECULAR_GLOSSINESS, TEXTURE_TRANSFORM,
    TRANSMISSION, UNLIT, VARIANTS, WEBP,
};
use super::filed::Entry;
use crate::{Alpha, ImageFile, Map, Material, Model, Wrap};

const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const REPEAT: u32 = 10497;

/// The textures that some materials use, in the order that they are to be added to a file.
struct Textures {
    /// The file's index of the first.
    first: usize,
    /// Each an index into the model's images, and a sampler.
    list: Vec<(usize, Value)>,
    /// For each of the model's images, a name from its first use.
    names: Vec<String>,
}

impl Textures {
    fn index(&mut self, image: usize, sampler: Value, name: String) -> usize {
        if self.names[image].is_empty() {
            self.names[image] = name;
        }
        let texture = (image, sampler);
        let place = self.list.iter().position(|known| *known == texture).unwrap_or(self.list.len());
        if place == self.list.len() {
            self.list.push(texture);
        }
        self.first + place
    }
}

impl Glb {
    /// Adds all of a model's materials, in order. `address` gives the URI of each image that is to stay outside the file.
    pub(super) fn add_looks(&mut self, model: &Model, address: &mut dyn FnMut(&ImageFile) -> Option<String>) {
        let names = vec![String::new(); model.images.len()];
        let mut textures = Textures { first: self.count("textures"), list: Vec::new(), names };
        for material in &model.materials {
            self.push("materials", entry(material, &mut textures));
        }
        let mut used = Vec::from_iter(textures.list.iter().map(|&(image, _)| image));
        used.sort_unstable();
        used.dedup();
        let files: Vec<_> = used.par_iter().map(|&image| file_of(model, image)).collect();
        let (mut added, mut source_of_digest) = (Vec::new(), HashMap::new());
        for (file, &image) in files.iter().zip(&used) {
            let name = if file.name.is_empty() { &textures.names[image] } else { &file.name };
            let source =
                source_of_digest.entry(file.digest).or_insert_with(|| self.add_image(file, name, address(file)));
            added.push((*source, name, file.extension()));
        }
        for (image, sampler) in textures.list {
            let (source, name, format) = added[used.partition_point(|&other| other < image)];
            self.add_texture(name, source, format, sampler);
        }
    }

    pub(super) fn add_variants(&mut self) {
        if !self.variants.is_empty() {
            let names = Vec::from_iter(self.variants.iter().map(|variant| json!({ "name": variant.name })));
            self.document["extensions"][VARIANTS] = json!({ "variants": names });
        }
    }

    fn add_image(&mut self, file: &ImageFile, name: &str, uri: Option<String>) -> usize {
        let format = file.extension().map(|extension| if extension == "jpg" { "jpeg" } else { extension });
        let mut image = json!({ "name": name, "mimeType": format!("image/{}", format.unwrap_or_default()) });
        match uri {
            Some(uri) => image["uri"] = uri.into(),
            None => image["bufferView"] = self.add_view(&file.bytes, None).into(),
        }
        self.push("images", image)
    }

    fn add_texture(&mut self, name: &str, source: usize, format: Option<&str>, sampler: Value) {
        let mut texture = json!({ "name": name, "sampler": self.push_once("samplers", sampler) });
        match [("webp", WEBP), ("ktx2", BASIS)].into_iter().find(|&(own, _)| Some(own) == format) {
            Some((_, extension)) => {
                texture["extensions"][extension] = json!({ "source": source });
                self.push_once("extensionsRequired", extension.into());
            }
            None => texture["source"] = source.into(),
        }
        self.push("textures", texture);
    }
}

/// The image's own file, if it is unchanged and glTF can hold that, or else a PNG.
fn file_of(model: &Model, image: usize) -> ImageFile {
    let digest = model.images[image].digest();
    match model.image_files.iter().find(|file| file.digest == digest) {
        Some(file) if file.extension().is_some() => file.clone(),
        other => ImageFile::png(other.map_or("", |file| &file.name), &model.images[image]),
    }
}

fn entry(material: &Material, textures: &mut Textures) -> Value {
    let name_of = |role: &str| format!("{}_{role}", material.name).trim_start_matches('_').to_owned();
    let mut filed_texture = |image, sampler| textures.index(image, sampler, name_of(role_of(material, image)));
    let other_extensions = match material.filed.as_ref().map(|filed| filed.entry_for(material, &mut filed_texture)) {
        Some(Entry::Whole(entry)) => return entry,
        Some(Entry::Extensions(extensions)) => extensions,
        None => json!({}),
    };
    let mut reference = |map: Option<Map>| map.map(|map| reference(map, filed_texture(map.image, sampler(map))));
    let share = |value: f32| value.clamp(0.0, 1.0);
    let strength = material.emission.max_element().max(1.0);
    let colour = material.colour.clamp(Vec4::ZERO, Vec4::ONE);
    let mut entry = json!({
        "name": material.name,
        "doubleSided": material.double_sided,
        "pbrMetallicRoughness": {
            "baseColorFactor": colour,
            "baseColorTexture": reference(material.colour_map),
            "roughnessFactor": share(material.roughness),
            "metallicFactor": share(material.metalness),
            "metallicRoughnessTexture": reference(material.roughness_map),
        },
        "normalTexture": reference(material.normal_map),
        "occlusionTexture": reference(material.occlusion_map),
        "emissiveFactor": material.emission.max(Vec3::ZERO) / strength,
        "emissiveTexture": reference(material.emission_map),
        "extensions": other_extensions,
    });
    if material.normal_map.is_some() && material.normal_scale != 1.0 {
        entry["normalTexture"]["scale"] = material.normal_scale.into();
    }
    match material.alpha {
        Alpha::Opaque => {}
        Alpha::Mask(cutoff) => (entry["alphaMode"], entry["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
        Alpha::Blend => entry["alphaMode"] = "BLEND".into(),
    }
    let extensions = &mut entry["extensions"];
    if strength > 1.0 {
        extensions[EMISSIVE_STRENGTH] = json!({ "emissiveStrength": strength });
    }
    if material.transmission > 0.0 {
        let map = reference(material.transmission_map);
        extensions[TRANSMISSION] = json!({ "transmissionFactor": material.transmission, "transmissionTexture": map });
    }
    if let Some(shine) = &material.specular_glossiness {
        extensions[SPECULAR_GLOSSINESS] = json!({
            "diffuseFactor": colour,
            "diffuseTexture": reference(material.colour_map),
            "specularFactor": shine.factor.truncate(),
            "glossinessFactor": shine.factor.w,
            "specularGlossinessTexture": reference(shine.map),
        });
    }
    drop_blanks(&mut entry);
    if material.unlit {
        entry["extensions"][UNLIT] = json!({});
    }
    entry
}

fn role_of(material: &Material, image: usize) -> &'static str {
    let roles = [
        (material.colour_map, "colour"),
        (material.normal_map, "normal"),
        (material.roughness_map, "orm"),
        (material.occlusion_map, "occlusion"),
        (material.emission_map, "emission"),
    ];
    roles.into_iter().find(|(map, _)| map.is_some_and(|map| map.image == image)).map_or("map", |(_, role)| role)
}

fn sampler(map: Map) -> Value {
    let [wrap_s, wrap_t] = map.wrap.map(|wrap| match wrap {
        Wrap::Repeat => REPEAT,
        Wrap::Mirror => MIRRORED_REPEAT,
        Wrap::Clamp => CLAMP_TO_EDGE,
    });
    let magnified = if map.blocky { NEAREST } else { LINEAR };
    json!({ "magFilter": magnified, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": wrap_s, "wrapT": wrap_t })
}

fn reference(map: Map, texture: usize) -> Value {
    let mut reference = json!({ "index": texture, "texCoord": (map.uv_set > 0).then_some(map.uv_set) });
    if map.image_from_uv != Affine2::IDENTITY && map.image_from_uv.matrix2.determinant() != 0.0 {
        let Affine2 { matrix2, translation } = map.image_from_uv;
        let along_u = matrix2.x_axis.normalize();
        let scale = [matrix2.x_axis.length(), along_u.perp_dot(matrix2.y_axis)];
        let transform = json!({ "offset": translation, "rotation": -along_u.to_angle(), "scale": scale });
        reference["extensions"][TEXTURE_TRANSFORM] = transform;
    }
    reference
}

/// glTF has no null, and an empty list of extensions says nothing.
fn drop_blanks(value: &mut Value) {
    let Value::Object(fields) = value else { return };
    fields.values_mut().for_each(drop_blanks);
    fields.retain(|key, field| !field.is_null() && (key != "extensions" || *field != json!({})));
}
