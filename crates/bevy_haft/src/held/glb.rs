//! An item's GLB, amended where Bevy's own loader would read it wrongly or wastefully.

use bevy::prelude::*;
use serde_json::{Value, json};

const REPEAT: u64 = 10497;
/// Each only says that an image is in some format. Bevy refuses the extension, but reads the format.
const IMAGE_EXTENSIONS: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];

pub struct Glb<'a> {
    file: gltf::Glb<'a>,
    document: Value,
}

impl<'a> Glb<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let file = gltf::Glb::from_slice(bytes)?;
        let document = Value::Object(serde_json::from_slice(&file.json)?);
        let mut glb = Self { file, document };
        glb.skin_every_level();
        glb.name_images_plainly();
        Ok(glb)
    }

    /// Bevy decodes every image in a file, so one whose maps are to be replaced is loaded without them.
    pub fn drop_textures(&mut self) {
        self.drop_lists(&["images", "textures"]);
        self.document.get_mut("materials").into_iter().for_each(drop_texture_references);
    }

    /// Whether all its maps do.
    pub fn repeats(&self) -> bool {
        list(&self.document["samplers"]).all(|sampler| sampler["wrapS"] == REPEAT)
    }

    /// The index of a primitive's material, in one of the file's variants or as it usually is.
    pub fn material(&self, mesh: usize, primitive: usize, variant: Option<usize>) -> Option<usize> {
        let primitive = &self.document["meshes"][mesh]["primitives"][primitive];
        let mut mappings = list(&primitive["extensions"]["KHR_materials_variants"]["mappings"]);
        let worn = variant.and_then(|variant| mappings.find(|it| list(&it["variants"]).any(|index| *index == variant)));
        Some(worn.unwrap_or(primitive)["material"].as_u64()? as usize)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(gltf::Glb { json: serde_json::to_vec(&self.document)?.into(), ..self.file.clone() }.to_vec()?)
    }

    /// Bevy drops the weights of a mesh that no node skins, and a coarser level has no node.
    fn skin_every_level(&mut self) {
        let meshes = list(&self.document["meshes"]).enumerate();
        let weighted = meshes.filter(|(_, mesh)| mesh["primitives"][0]["attributes"].get("JOINTS_0").is_some());
        let added = Vec::from_iter(weighted.map(|(mesh, _)| json!({ "mesh": mesh, "skin": 0 })));
        self.document
            .get_mut("nodes")
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|nodes| nodes.extend(added.clone()));
    }

    fn name_images_plainly(&mut self) {
        for texture in self.document.get_mut("textures").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(source) = IMAGE_EXTENSIONS.iter().find_map(|name| texture["extensions"][name].get("source")) {
                texture["source"] = source.clone();
            }
        }
        // A build requires no others.
        self.drop_lists(&["extensionsRequired"]);
    }

    fn drop_lists(&mut self, names: &[&str]) {
        self.document
            .as_object_mut()
            .into_iter()
            .for_each(|lists| lists.retain(|name, _| !names.contains(&name.as_str())));
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// glTF and its extensions end the name of every reference to a texture so.
fn drop_texture_references(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(drop_texture_references),
        Value::Object(fields) => {
            fields.retain(|key, _| !key.ends_with("Texture"));
            fields.values_mut().for_each(drop_texture_references);
        }
        _ => {}
    }
}
