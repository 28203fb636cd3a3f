//! Which of glTF's extensions Haft understands, and which a document uses.

use std::collections::BTreeSet;

use serde_json::Value;

use super::document::{BASIS, Document, LIGHTS, METADATA, TEXTURE_TRANSFORM, WEBP};
use crate::error::Fault;

/// These are read in full, or say nothing of how a model looks at rest.
const READ: [&str; 12] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
    "KHR_animation_pointer",
    "MSFT_lod",
    TEXTURE_TRANSFORM,
    WEBP,
    BASIS,
    METADATA,
];
/// Starts the name of each of Khronos's that adds to a material, which is whole without it.
const OF_MATERIALS: &str = "KHR_materials_";

/// The specification has a client refuse a file that requires what it does not know.
pub fn check_are_understood(document: &Document) -> Result<(), Fault> {
    let unknown = document.extensions_required.iter().find(|name| !is_read(name) && *name != LIGHTS);
    unknown.map_or(Ok(()), |name| {
        Err(Fault::new(format!("it requires the extension `{name}`, which Haft cannot read"), "export it without that"))
    })
}

fn is_read(name: &str) -> bool {
    READ.contains(&name) || name.starts_with(OF_MATERIALS)
}

/// What the document has that no model holds.
pub fn unread(document: &Document) -> Vec<String> {
    let has_targets = document.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|it| !it.targets.is_empty());
    let mut channels = document.animations.iter().flat_map(|animation| &animation.channels);
    let moves_more = channels.any(|channel| channel.target.node.is_none());
    let features = [(has_targets, "morph targets"), (moves_more, "animations of anything but nodes")];
    let of_materials = BTreeSet::from_iter(document.materials.iter().flat_map(used_in));
    let extensions = document.extensions_used.iter().filter(|name| !is_read(name) && !of_materials.contains(*name));
    let features = features.into_iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name.to_owned());
    features
        .chain(extensions.map(|name| if name == LIGHTS { "lights".to_owned() } else { format!("`{name}`") }))
        .collect()
}

/// The names of the extensions in some part of a document.
pub fn used_in(value: &Value) -> BTreeSet<String> {
    match value {
        Value::Array(values) => values.iter().flat_map(used_in).collect(),
        Value::Object(fields) => {
            let own = fields.get("extensions").and_then(Value::as_object).into_iter().flat_map(|it| it.keys().cloned());
            let inner = fields.iter().filter(|(key, _)| *key != "extras").flat_map(|(_, value)| used_in(value));
            own.chain(inner).collect()
        }
        _ => BTreeSet::new(),
    }
}
