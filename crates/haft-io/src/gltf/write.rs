//! Writes a GLB.

use bytemuck::NoUninit;
use glam::{Affine3A, Mat4, Vec3};
use haft_core::Local;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::document::CLAMP_TO_EDGE;
use crate::{Alpha, Clip, Image, Map, Material, Model, Part, Track, Wrap};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const REPEAT: u32 = 10497;
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

/// A GLB in the making.
///
/// It holds what a built item needs: maps are untransformed, and the roughness map's green and blue are taken to hold
/// both roughness and metalness.
#[derive(Clone, Debug)]
pub struct Glb {
    pub(super) document: Value,
    pub(super) binary: Vec<u8>,
    /// The scene that shows.
    pub(super) scene: usize,
}

impl Glb {
    /// Starts a file whose default scene shows `model` as one mesh called `name`. Its first nodes are the model's bones.
    pub fn new(name: &str, model: &Model) -> Self {
        let mut glb = Self::with_looks(model);
        let mut node = json!({ "name": name, "mesh": glb.add_mesh(name, &model.parts) });
        if !model.bones.is_empty() {
            node["skin"] = glb.add_bones(model, &[], None).into();
        }
        glb.add_node(node, None);
        glb
    }

    /// Starts a file with a model's materials and images, and nothing in its scene.
    pub(crate) fn with_looks(model: &Model) -> Self {
        let document = json!({ "asset": { "version": "2.0", "generator": "Haft" }, "scene": 0, "scenes": [{}] });
        let mut glb = Self { document, binary: Vec::new(), scene: 0 };
        glb.add_looks(model, 0);
        glb
    }

    /// Adds a mesh that no scene shows, made of the model's materials. Returns its index in the file.
    pub fn add_mesh(&mut self, name: &str, parts: &[Part]) -> usize {
        let mesh = self.add_mesh_of(name, parts, 0);
        // Bevy drops the weights of a mesh that no node skins.
        if self.count("skins") > 0 {
            self.push("nodes", json!({ "name": name, "mesh": mesh, "skin": 0 }));
        }
        mesh
    }

    pub(super) fn add_mesh_of(&mut self, name: &str, parts: &[Part], first_material: usize) -> usize {
        let primitives: Vec<_> = parts.iter().map(|part| self.primitive(part, first_material)).collect();
        self.push("meshes", json!({ "name": name, "primitives": primitives }))
    }

    /// Gives a node a mesh, skinned to `joints` if there are any: each a node and its inverse bind matrix.
    pub(crate) fn show_mesh(&mut self, node: usize, name: &str, parts: &[Part], joints: &[(usize, Mat4)]) {
        self.document["nodes"][node]["mesh"] = self.add_mesh(name, parts).into();
        if !joints.is_empty() {
            self.document["nodes"][node]["skin"] = self.add_skin(joints).into();
        }
    }

    pub(crate) fn add_joint(&mut self, name: &str, local: Local, parent: Option<usize>) -> usize {
        self.add_node(node(name, local), parent)
    }

    /// Adds an empty node to the default scene.
    pub fn add_empty(&mut self, name: &str, model_from_node: Affine3A) {
        self.add_joint(name, Local::from_affine(model_from_node), None);
    }

    /// Adds an animation, whose tracks name the file's nodes. One that moves nothing is left out.
    pub fn add_clip(&mut self, clip: &Clip) {
        let mut animation = json!({ "name": clip.name });
        self.add_channels(&mut animation, &clip.tracks);
        if animation.get("channels").is_some() {
            self.push("animations", animation);
        }
    }

    /// The file.
    pub fn into_bytes(mut self) -> Vec<u8> {
        pad(&mut self.binary, 0);
        self.push("buffers", json!({ "byteLength": self.binary.len() }));

        let mut text = self.document.to_string().into_bytes();
        pad(&mut text, b' ');
        let size = |bytes: usize| (bytes as u32).to_le_bytes();
        let header = [*b"glTF", 2_u32.to_le_bytes(), size(28 + text.len() + self.binary.len())];
        let text_header = [size(text.len()), *b"JSON"];
        let binary_header = [size(self.binary.len()), *b"BIN\0"];
        [header.as_flattened(), text_header.as_flattened(), &text, binary_header.as_flattened(), &self.binary].concat()
    }

    /// glTF forbids empty lists, so each is made by its first entry.
    pub(super) fn push(&mut self, list: &str, entry: Value) -> usize {
        push(&mut self.document[list], entry)
    }

    pub(super) fn count(&self, list: &str) -> usize {
        self.document[list].as_array().map_or(0, Vec::len)
    }

    pub(super) fn add_node(&mut self, node: Value, parent: Option<usize>) -> usize {
        let index = self.push("nodes", node);
        match parent {
            Some(parent) => push(&mut self.document["nodes"][parent]["children"], index.into()),
            None => push(&mut self.document["scenes"][self.scene]["nodes"], index.into()),
        };
        index
    }

    pub(super) fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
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

    fn primitive(&mut self, part: &Part, first_material: usize) -> Value {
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
        json!({ "attributes": attributes, "indices": indices, "material": first_material + part.material })
    }

    pub(super) fn add_channels(&mut self, animation: &mut Value, tracks: &[Track]) {
        for track in tracks {
            self.add_channel(animation, track.bone, "translation", "VEC3", &track.translations);
            self.add_channel(animation, track.bone, "rotation", "VEC4", &track.rotations);
            self.add_channel(animation, track.bone, "scale", "VEC3", &track.scales);
        }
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

    /// Adds a texture for each of the model's images, the first of which will be `first_texture`, and its materials.
    pub(super) fn add_looks(&mut self, model: &Model, first_texture: usize) {
        let is_clamped =
            model.materials.iter().filter_map(|material| material.colour_map).all(|map| map.wrap == [Wrap::Clamp; 2]);
        let wrap = if is_clamped { CLAMP_TO_EDGE } else { REPEAT };
        let sampler = json!({ "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": wrap, "wrapT": wrap });
        let sampler = (!model.images.is_empty()).then(|| self.push("samplers", sampler));
        for png in model.images.par_iter().map(Image::to_png).collect::<Vec<_>>() {
            let view = self.add_view(&png, None);
            let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
            self.push("textures", json!({ "source": image, "sampler": sampler }));
        }
        model
            .materials
            .iter()
            .for_each(|material| self.add_material(&material.clone().with_images_from(first_texture)));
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
            if !self.document["extensionsUsed"].as_array().is_some_and(|used| used.contains(&EMISSIVE_STRENGTH.into()))
            {
                self.push("extensionsUsed", EMISSIVE_STRENGTH.into());
            }
        }
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => (entry["alphaMode"], entry["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
            Alpha::Blend => entry["alphaMode"] = "BLEND".into(),
        }
        self.push("materials", entry);
    }

    /// Adds a node for each bone, moved by its motion if it has one, and returns their skin. Parents must come first.
    pub(super) fn add_bones(&mut self, model: &Model, motions: &[Affine3A], holder: Option<usize>) -> usize {
        let first = self.count("nodes");
        let mut joints = Vec::new();
        for (bone, local) in model.bones.iter().zip(bone_locals(model, motions)) {
            let node = self.add_joint(&bone.name, local, bone.parent.map(|parent| first + parent).or(holder));
            joints.push((node, Mat4::from(bone.model_from_bone.inverse())));
        }
        self.add_skin(&joints)
    }

    fn add_skin(&mut self, joints: &[(usize, Mat4)]) -> usize {
        let (nodes, inverses): (Vec<_>, Vec<_>) = joints.iter().copied().unzip();
        let inverses = self.add_accessor(&inverses, "MAT4", FLOAT, None);
        self.push("skins", json!({ "joints": nodes, "inverseBindMatrices": inverses }))
    }
}

/// Each bone in its parent's space, moved by its motion if it has one.
pub(super) fn bone_locals<'a>(model: &'a Model, motions: &'a [Affine3A]) -> impl Iterator<Item = Local> + 'a {
    let posed = |bone: usize| motions.get(bone).copied().unwrap_or_default() * model.bones[bone].model_from_bone;
    let parents = model.bones.iter().map(move |bone| bone.parent.map_or(Affine3A::IDENTITY, posed));
    parents.enumerate().map(move |(bone, parent)| Local::from_affine(parent.inverse() * posed(bone)))
}

pub(super) fn node(name: &str, Local { translation, rotation, scale }: Local) -> Value {
    json!({ "name": name, "translation": translation, "rotation": rotation, "scale": scale })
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
