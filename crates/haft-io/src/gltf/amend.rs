//! Changes to a GLB that was read rather than made: its data gathered, its nodes posed, and items hung on it.

use glam::Affine3A;
use haft_core::Local;
use serde_json::{Value, json};

use super::write::{Glb, node};
use crate::Model;

impl Glb {
    /// Takes over a document. Its buffer views must then be adopted, in order.
    pub(crate) fn continuing(mut document: Value, scene: usize) -> Self {
        // Views are stored decoded.
        for list in ["extensionsUsed", "extensionsRequired"] {
            document[list]
                .as_array_mut()
                .into_iter()
                .for_each(|names| names.retain(|name| !is_meshopt(name.as_str().unwrap_or(""))));
        }
        document["buffers"].take();
        document
            .as_object_mut()
            .into_iter()
            .for_each(|lists| lists.retain(|_, list| !list.is_null() && *list != json!([])));
        if document["scenes"].get(scene).is_none() {
            let nodes = document["nodes"].as_array().map_or(&[][..], Vec::as_slice);
            let children = nodes.iter().filter_map(|node| node["children"].as_array()).flatten();
            let children: std::collections::HashSet<_> = children.filter_map(Value::as_u64).collect();
            let roots = Vec::from_iter((0..nodes.len() as u64).filter(|node| !children.contains(node)));
            document["scenes"] = json!([{ "nodes": roots }]);
            return Self { document, binary: Vec::new(), scene: 0 };
        }
        Self { document, binary: Vec::new(), scene }
    }

    pub(crate) fn adopt_view(&mut self, old: &Value, bytes: &[u8]) {
        let index = self.add_view(bytes, None);
        for key in ["byteStride", "target", "name"].into_iter().filter(|key| !old[key].is_null()) {
            self.document["bufferViews"][index][key] = old[key].clone();
        }
    }

    pub(crate) fn embed_image(&mut self, index: usize, bytes: &[u8]) {
        let kind = image::guess_format(bytes).map_or("image/ktx2", |format| format.to_mime_type());
        let view = self.add_view(bytes, None);
        self.document["images"][index] = json!({ "bufferView": view, "mimeType": kind });
    }

    /// Puts a node somewhere else in its parent's space.
    pub fn set_node(&mut self, index: usize, local: Local) {
        if let Some(fields) = self.document["nodes"].get_mut(index).and_then(Value::as_object_mut) {
            fields.remove("matrix");
            fields.extend(
                node("", local)
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(key, value)| (key.clone(), value.clone()))
                    .filter(|it| it.0 != "name"),
            );
        }
    }

    /// Hangs a built item from a node, at each of `places`, under a new node whose `extras.haft_item` is its name.
    ///
    /// `motions` take each of its bones, if it has any, from rest to the pose that it is to be saved in.
    pub fn hang_item(&mut self, name: &str, model: &Model, parent: usize, places: &[Affine3A], motions: &[Affine3A]) {
        let (first_material, first_image) = (self.count("materials"), self.count("textures"));
        self.add_looks(model, first_image);
        let mesh = self.add_mesh_of(name, &model.parts, first_material);
        for &parent_from_item in places {
            let mut holder = node(name, Local::from_affine(parent_from_item));
            holder["extras"] = json!({ "haft_item": name });
            let holder = self.add_node(holder, Some(parent));
            let mut shown = json!({ "name": format!("{name}.mesh"), "mesh": mesh });
            if !model.bones.is_empty() {
                shown["skin"] = self.add_bones(model, motions, Some(holder)).into();
            }
            self.add_node(shown, Some(holder));
        }
    }
}

fn is_meshopt(extension: &str) -> bool {
    extension.ends_with("_meshopt_compression")
}
