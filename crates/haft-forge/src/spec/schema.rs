//! The spec's JSON Schema, derived from [`Keys`]. Only the values that have a reader of their own are described here.

use haft_core::Kind;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::fault::words_of;
use super::keys::Keys;
use super::limits::TEXTURE;
use super::values::AXES;

/// The JSON Schema of a spec file, for an editor to complete and check specs with.
pub fn spec_schema() -> String {
    let settings = SchemaSettings::draft07();
    let dialect = settings.meta_schema.clone();
    let mut generator = settings.into_generator();
    let keys = generator.subschema_for::<Keys>();
    let mut schema = json_schema!({
        "$schema": dialect,
        "title": "A Haft spec: NAME.haft.toml",
        "allOf": [keys],
        // A part of a kit has the same keys, but needs no `kind`.
        "required": ["source", "kind"],
        "definitions": generator.take_definitions(true),
    });
    RecursiveTransform(as_in_toml).transform(&mut schema);
    format!("{:#}", schema.as_value())
}

/// TOML has no null and one size of number, and what is left out of a spec is mostly measured.
fn as_in_toml(schema: &mut Schema) {
    schema.remove("default");
    schema.remove("format");
    if let Some(Value::Array(types)) = schema.get("type") {
        let not_null = types.iter().find(|name| *name != "null").cloned();
        schema.insert("type".to_owned(), not_null.into());
    }
    if let Some(Value::Array(forms)) = schema.get_mut("anyOf") {
        forms.retain(|form| form["type"] != "null");
    }
}

pub fn word<T: DeserializeOwned>(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": words_of::<T>() })
}

pub fn kind(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": Vec::from_iter(Kind::ALL.iter().map(|kind| kind.name())) })
}

pub fn texture(_: &mut SchemaGenerator) -> Schema {
    let [least, most] = TEXTURE.map(u32::ilog2);
    json_schema!({ "enum": Vec::from_iter((least..=most).map(|power| 1_u32 << power)) })
}

pub fn vector(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<[f32; 3]>()
}

pub fn direction(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [{ "enum": AXES.map(|(name, _)| name) }, vector(generator)] })
}

pub fn place(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [share(), vector(generator)] })
}

pub fn firmness(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [share(), shares(5)] })
}

pub fn span(_: &mut SchemaGenerator) -> Schema {
    shares(2)
}

fn share() -> Schema {
    json_schema!({ "type": "number", "minimum": 0, "maximum": 1 })
}

fn shares(count: usize) -> Schema {
    json_schema!({ "type": "array", "items": share(), "minItems": count, "maxItems": count })
}
