//! Writes a GLB.

use bytemuck::NoUninit;
use glam::{Affine3A, Mat4, Vec3};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::document::CLAMP_TO_EDGE;
use crate::{Alpha, Clip, Image, Map, Material, Model, Part};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

/// A GLB in the making.
///
/// It holds what a built item needs: maps are clamped and untransformed, and the roughness map's green and blue are
/// taken to hold both roughness and metalness.
#[derive(Debug)]
pub struct Glb {
    document: Value,
    binary: Vec<u8>,
    scene_roots: Vec<usize>,
}

impl Glb {
    /// Starts a file whose default scene shows `model` as one mesh called `name`.
    pub fn new(name: &str, model: &Model) -> Self {
        let document = json!({ "asset": { "version": "2.0", "generator": "Haft" }, "scene": 0 });
        let mut glb = Self { document, binary: Vec::new(), scene_roots: Vec::new() };
        glb.add_images(&model.images);
        model.materials.iter().for_each(|material| glb.add_material(material));
        let mut node = json!({ "name": name, "mesh": glb.add_mesh(name, &model.parts) });
        if !model.bones.is_empty() {
            node["skin"] = glb.add_skin(model).into();
        }
        glb.add_root(node);
        glb
    }

    /// Adds a mesh that no scene shows, made of the model's materials. Returns its index in the file.
    pub fn add_mesh(&mut self, name: &str, parts: &[Part]) -> usize {
        let primitives: Vec<_> = parts.iter().map(|part| self.primitive(part)).collect();
        self.push("meshes", json!({ "name": name, "primitives": primitives }))
    }

    /// Adds an empty node to the default scene.
    pub fn add_empty(&mut self, name: &str, model_from_node: Affine3A) {
        self.add_root(node(name, model_from_node));
    }

    /// Adds an animation of the model's bones.
    pub fn add_clip(&mut self, clip: &Clip) {
        let mut animation = json!({ "name": clip.name });
        for track in &clip.tracks {
            self.add_channel(&mut animation, track.bone, "translation", "VEC3", &track.translations);
            self.add_channel(&mut animation, track.bone, "rotation", "VEC4", &track.rotations);
        }
        self.push("animations", animation);
    }

    /// The file.
    pub fn into_bytes(mut self) -> Vec<u8> {
        pad(&mut self.binary, 0);
        self.push("buffers", json!({ "byteLength": self.binary.len() }));
        self.push("scenes", json!({ "nodes": self.scene_roots }));
        let mut text = self.document.to_string().into_bytes();
        pad(&mut text, b' ');
        let size = |bytes: usize| (bytes as u32).to_le_bytes();
        let header = [*b"glTF", 2_u32.to_le_bytes(), size(28 + text.len() + self.binary.len())];
        let text_header = [size(text.len()), *b"JSON"];
        let binary_header = [size(self.binary.len()), *b"BIN\0"];
        [header.as_flattened(), text_header.as_flattened(), &text, binary_header.as_flattened(), &self.binary].concat()
    }

    /// glTF forbids empty lists, so each is made by its first entry.
    fn push(&mut self, list: &str, entry: Value) -> usize {
        push(&mut self.document[list], entry)
    }

    fn add_root(&mut self, node: Value) {
        let index = self.push("nodes", node);
        self.scene_roots.push(index);
    }

    fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        pad(&mut self.binary, 0);
        let mut view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend_from_slice(bytes);
        self.push("bufferViews", view)
    }

    fn add_accessor<T: NoUninit>(&mut self, values: &[T], shape: &str, component: u32, target: Option<u32>) -> usize {
        let view = self.add_view(bytemuck::cast_slice(values), target);
        let accessor = json!({ "bufferView": view, "count": values.len(), "type": shape, "componentType": component });
        self.push("accessors", accessor)
    }

    fn add_attribute<T: NoUninit>(&mut self, values: &[T], shape: &str, component: u32) -> Option<usize> {
        (!values.is_empty()).then(|| self.add_accessor(values, shape, component, Some(ARRAY_BUFFER)))
    }

    fn primitive(&mut self, part: &Part) -> Value {
        let position = self.add_accessor(&part.positions, "VEC3", FLOAT, Some(ARRAY_BUFFER));
        let accessor = &mut self.document["accessors"][position];
        accessor["min"] = json!(part.positions.iter().copied().reduce(Vec3::min));
        accessor["max"] = json!(part.positions.iter().copied().reduce(Vec3::max));

        let (joints, weights): (Vec<_>, Vec<_>) = part.influences.iter().map(|it| (it.bones, it.weights)).unzip();
        let attributes = [
            ("POSITION", Some(position)),
            ("NORMAL", self.add_attribute(&part.normals, "VEC3", FLOAT)),
            ("TANGENT", self.add_attribute(&part.tangents, "VEC4", FLOAT)),
            ("TEXCOORD_0", part.uv_sets.first().and_then(|uvs| self.add_attribute(uvs, "VEC2", FLOAT))),
            ("COLOR_0", self.add_attribute(&part.colours, "VEC4", FLOAT)),
            ("JOINTS_0", self.add_attribute(&joints, "VEC4", UNSIGNED_SHORT)),
            ("WEIGHTS_0", self.add_attribute(&weights, "VEC4", FLOAT)),
        ];
        let attributes: Value = attributes.into_iter().filter_map(|(name, index)| Some((name, index?))).collect();

        let corners = part.triangles.as_flattened();
        let indices = if part.positions.len() <= u16::MAX.into() {
            let short: Vec<_> = corners.iter().map(|&corner| corner as u16).collect();
            self.add_accessor(&short, "SCALAR", UNSIGNED_SHORT, Some(ELEMENT_ARRAY_BUFFER))
        } else {
            self.add_accessor(corners, "SCALAR", UNSIGNED_INT, Some(ELEMENT_ARRAY_BUFFER))
        };
        json!({ "attributes": attributes, "indices": indices, "material": part.material })
    }

    fn add_channel<T: NoUninit>(
        &mut self,
        animation: &mut Value,
        node: usize,
        path: &str,
        shape: &str,
        keys: &[(f32, T)],
    ) {
        let (times, values): (Vec<_>, Vec<_>) = keys.iter().copied().unzip();
        let (Some(first), Some(last)) = (times.first(), times.last()) else { return };
        let input = self.add_accessor(&times, "SCALAR", FLOAT, None);
        self.document["accessors"][input]["min"] = json!([first]);
        self.document["accessors"][input]["max"] = json!([last]);
        let sampler = json!({ "input": input, "output": self.add_accessor(&values, shape, FLOAT, None) });
        let sampler = push(&mut animation["samplers"], sampler);
        push(&mut animation["channels"], json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }

    /// Textures are numbered as the images are.
    fn add_images(&mut self, images: &[Image]) {
        for png in images.par_iter().map(Image::to_png).collect::<Vec<_>>() {
            let view = self.add_view(&png, None);
            let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
            self.push("textures", json!({ "source": image, "sampler": 0 }));
            self.document["samplers"] = json!([{
                "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE,
            }]);
        }
    }

    fn add_material(&mut self, material: &Material) {
        let set_map = |holder: &mut Value, key: &str, map: Option<Map>| {
            if let Some(map) = map {
                holder[key] = json!({ "index": map.image });
            }
        };
        let mut pbr = json!({
            "baseColorFactor": material.colour,
            "roughnessFactor": material.roughness,
            "metallicFactor": material.metalness,
        });
        set_map(&mut pbr, "baseColorTexture", material.colour_map);
        set_map(&mut pbr, "metallicRoughnessTexture", material.roughness_map);
        let mut entry =
            json!({ "name": material.name, "doubleSided": material.double_sided, "pbrMetallicRoughness": pbr });
        set_map(&mut entry, "normalTexture", material.normal_map);
        set_map(&mut entry, "occlusionTexture", material.occlusion_map);
        set_map(&mut entry, "emissiveTexture", material.emission_map);
        let strength = material.emission.max_element().max(1.0);
        entry["emissiveFactor"] = json!(material.emission / strength);
        if strength > 1.0 {
            entry["extensions"] = json!({ EMISSIVE_STRENGTH: { "emissiveStrength": strength } });
            self.document["extensionsUsed"] = json!([EMISSIVE_STRENGTH]);
        }
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => (entry["alphaMode"], entry["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
            Alpha::Blend => entry["alphaMode"] = "BLEND".into(),
        }
        self.push("materials", entry);
    }

    /// Must come before any other node, so that nodes are numbered as the bones are.
    fn add_skin(&mut self, model: &Model) -> usize {
        for bone in &model.bones {
            let model_from_parent =
                bone.parent.map_or(Affine3A::IDENTITY, |parent| model.bones[parent].model_from_bone);
            self.push("nodes", node(&bone.name, model_from_parent.inverse() * bone.model_from_bone));
        }
        for (index, bone) in model.bones.iter().enumerate() {
            match bone.parent {
                Some(parent) => _ = push(&mut self.document["nodes"][parent]["children"], index.into()),
                None => self.scene_roots.push(index),
            }
        }
        let inverses: Vec<_> = model.bones.iter().map(|bone| Mat4::from(bone.model_from_bone.inverse())).collect();
        let inverses = self.add_accessor(&inverses, "MAT4", FLOAT, None);
        self.push("skins", json!({ "joints": Vec::from_iter(0..model.bones.len()), "inverseBindMatrices": inverses }))
    }
}

fn node(name: &str, parent_from_node: Affine3A) -> Value {
    let (scale, rotation, translation) = parent_from_node.to_scale_rotation_translation();
    json!({ "name": name, "translation": translation, "rotation": rotation.normalize(), "scale": scale })
}

fn push(list: &mut Value, entry: Value) -> usize {
    match list.as_array_mut() {
        Some(entries) => {
            entries.push(entry);
            entries.len() - 1
        }
        None => {
            *list = json!([entry]);
            0
        }
    }
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}
