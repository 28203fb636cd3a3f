//! Bevy decodes every image in a GLB that it loads, so one whose maps are to be replaced is loaded without them.

use bevy::prelude::*;
use gltf::Glb;
use serde_json::Value;

/// The same file, with no textures.
pub fn untextured(glb: &[u8]) -> Result<Vec<u8>> {
    let glb = Glb::from_slice(glb)?;
    let mut document: serde_json::Map<String, Value> = serde_json::from_slice(&glb.json)?;
    document.retain(|list, _| list != "images" && list != "textures");
    document.get_mut("materials").into_iter().for_each(drop_textures);
    Ok(Glb { json: serde_json::to_vec(&document)?.into(), ..glb }.to_vec()?)
}

/// glTF and its extensions end the name of every reference to a texture so.
fn drop_textures(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(drop_textures),
        Value::Object(fields) => {
            fields.retain(|key, _| !key.ends_with("Texture"));
            fields.values_mut().for_each(drop_textures);
        }
        _ => {}
    }
}
