//! Who made a model, and on what terms.

use serde_json::{Map, Value};

use super::document::{Document, METADATA};

/// What a glTF file says of its makers: its copyright, its asset's extras and its XMP metadata. A written file says it again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Credit {
    of_asset: Map<String, Value>,
    packets: Option<Value>,
}

impl Credit {
    pub(super) fn of(document: &Document) -> Self {
        let stated = |key: &str| Some((key.to_owned(), document.asset.get(key)?.clone()));
        let mut of_asset = Map::from_iter(["copyright", "extras"].into_iter().filter_map(stated));
        let packet = document.asset["extensions"].get(METADATA);
        of_asset.extend(packet.map(|packet| ("extensions".to_owned(), Value::from_iter([(METADATA, packet.clone())]))));
        Self { of_asset, packets: document.extensions.get(METADATA).cloned() }
    }

    pub(super) fn write_into(&self, document: &mut Value) {
        self.of_asset.iter().for_each(|(key, value)| document["asset"][key] = value.clone());
        if let Some(packets) = &self.packets {
            document["extensions"][METADATA] = packets.clone();
        }
    }
}
