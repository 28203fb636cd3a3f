//! A material just as a glTF file had it, so that it can be written again with nothing lost.

use serde_json::Value;

use super::document::{EMISSIVE_STRENGTH, METADATA, SPECULAR_GLOSSINESS, TRANSMISSION, UNLIT};
use crate::Material;
use crate::error::Fault;

/// The extensions that a [`Material`] has fields for.
const MODELLED: [&str; 4] = [EMISSIVE_STRENGTH, SPECULAR_GLOSSINESS, TRANSMISSION, UNLIT];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Filed {
    /// Its references to textures count `textures`.
    entry: Value,
    /// Each an index into the model's images, and a sampler.
    textures: Vec<(usize, Value)>,
    /// What it was read as. While a material is still that, `entry` says all of it.
    as_read: Material,
}

impl Filed {
    /// `texture` gives the image and the sampler of one of the file's textures, if it has an image.
    pub(super) fn new(
        mut entry: Value,
        as_read: Material,
        mut texture: impl FnMut(usize) -> Result<Option<(usize, Value)>, Fault>,
    ) -> Result<Self, Fault> {
        let (mut textures, mut outcome) = (Vec::new(), Ok(()));
        renumber_textures(&mut entry, &mut |index| {
            let found = texture(index).map_err(|fault| outcome = Err(fault)).ok()??;
            textures.push(found);
            Some(textures.len() - 1)
        });
        outcome.map(|()| Self { entry, textures, as_read })
    }

    pub fn other_extensions(&self) -> impl Iterator<Item = (&String, &Value)> {
        let extensions = self.entry["extensions"].as_object().into_iter().flatten();
        extensions.filter(|(name, _)| !MODELLED.contains(&name.as_str()) && *name != METADATA)
    }

    pub fn with_images_from(mut self, first: usize) -> Self {
        self.textures.iter_mut().for_each(|(image, _)| *image += first);
        Self { as_read: self.as_read.with_images_from(first), ..self }
    }

    /// The whole entry, if `material` is still as it was read, and otherwise only the extensions that it has no fields for.
    ///
    /// `texture` gives the written file's index for an image and a sampler.
    pub(super) fn entry_for(&self, material: &Material, mut texture: impl FnMut(usize, Value) -> usize) -> Entry {
        let is_unchanged = Material { filed: None, ..material.clone() } == self.as_read;
        let others = || self.other_extensions().map(|(name, value)| (name.clone(), value.clone())).collect();
        let mut entry = if is_unchanged { self.entry.clone() } else { others() };
        renumber_textures(&mut entry, &mut |slot| {
            let (image, sampler) = self.textures[slot].clone();
            Some(texture(image, sampler))
        });
        if is_unchanged { Entry::Whole(entry) } else { Entry::Extensions(entry) }
    }
}

pub(super) enum Entry {
    Whole(Value),
    Extensions(Value),
}

/// glTF and its extensions end the name of every reference to a texture so. One that gets no new index is dropped.
fn renumber_textures(value: &mut Value, new_of_old: &mut dyn FnMut(usize) -> Option<usize>) {
    let Value::Object(fields) = value else { return };
    fields.retain(|key, field| match field["index"].as_u64() {
        Some(old) if key.ends_with("Texture") => {
            new_of_old(old as usize).map(|new| field["index"] = new.into()).is_some()
        }
        _ => {
            if key != "extras" {
                renumber_textures(field, new_of_old);
            }
            true
        }
    });
}
