//! Puts a spec's loose texture files into a model's materials.

use std::collections::{BTreeMap, BTreeSet};

use haft_io::{Model, Stamp, Variant};

use super::{check_exists, mend_of_unknown};
use crate::names::is_variant_name;
use crate::spec::{Green, LooseMaps, MapFiles};
use crate::{Error, Spec};

/// Returns the files as they were found.
pub fn add_maps(model: &mut Model, maps: &LooseMaps, spec: &Spec) -> Result<Vec<Stamp>, Error> {
    let worn = used_materials(model).into_iter().map(|material| (material, material)).collect();
    Wardrobe { model, worn, spec, keys: ["maps", "materials"] }.dress(maps)
}

/// A variant that starts as the model now looks.
pub fn add_variant(model: &mut Model, name: &str, maps: &LooseMaps, spec: &Spec) -> Result<Vec<Stamp>, Error> {
    let mut worn = BTreeMap::new();
    for usual in used_materials(model) {
        worn.insert(usual, model.materials.len());
        model.materials.push(model.materials[usual].clone());
    }
    let stamps = Wardrobe { model, worn: worn.clone(), spec, keys: ["variants"; 2] }.dress(maps)?;
    worn.retain(|&usual, &mut copy| model.materials[usual] != model.materials[copy]);
    for &copy in worn.values() {
        model.materials[copy].name += &format!(".{name}");
    }
    model.variants.push(Variant::new(name, worn));
    Ok(stamps)
}

/// Makes the names of a file's own variants fit for loadouts and files. The spec's overrule those of the same name.
pub fn settle_variant_names(model: &mut Model, spec: &Spec) {
    let mut taken = BTreeSet::from_iter(spec.variants.keys().map(|name| name.to_lowercase()));
    model.variants.retain(|variant| !taken.contains(&variant.name.to_lowercase()));
    for (number, Variant { name, .. }) in (1..).zip(&mut model.variants) {
        if !is_variant_name(name) {
            *name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        }
        while !is_variant_name(name) || !taken.insert(name.to_lowercase()) {
            *name += &format!("_{number}");
        }
    }
}

pub fn turn_green_up(model: &mut Model, green: Green) {
    let normal_maps =
        model.materials.iter().filter_map(|material| material.normal_map).filter(|_| green == Green::Down);
    for image in BTreeSet::from_iter(normal_maps.map(|map| map.image)) {
        model.images[image].texels.iter_mut().for_each(|texel| texel[1] = u8::MAX - texel[1]);
    }
}

fn used_materials(model: &Model) -> BTreeSet<usize> {
    model.all_parts().map(|part| part.material).collect()
}

struct Wardrobe<'a> {
    model: &'a mut Model,
    /// For each material that a part has, the one that is to take its maps.
    worn: BTreeMap<usize, usize>,
    spec: &'a Spec,
    /// What an error points at: for the maps of all materials, and for those of one.
    keys: [&'static str; 2],
}

impl Wardrobe<'_> {
    fn dress(mut self, maps: &LooseMaps) -> Result<Vec<Stamp>, Error> {
        let mut stamps = self.add(&maps.for_all, self.worn.keys().copied().collect(), self.keys[0])?;
        for (name, files) in &maps.for_each {
            stamps.extend(self.add(files, self.called(name)?, self.keys[1])?);
        }
        Ok(stamps)
    }

    fn called(&self, wanted: &str) -> Result<Vec<usize>, Error> {
        let name_of = |&material: &usize| self.model.materials[material].name.as_str();
        let is_called = |material: &usize| name_of(material).to_lowercase() == wanted.to_lowercase();
        let found = Vec::from_iter(self.worn.keys().copied().filter(is_called));
        if found.is_empty() {
            let cause = format!("the model has no material called `{wanted}`");
            return Err(self.spec.error_at(
                self.keys[1],
                cause,
                mend_of_unknown(wanted, self.worn.keys().map(name_of)),
            ));
        }
        Ok(found)
    }

    fn add(&mut self, files: &MapFiles, usual: Vec<usize>, key: &str) -> Result<Vec<Stamp>, Error> {
        let mut parts = self.model.parts.iter().filter(|part| usual.contains(&part.material));
        if !files.is_empty() && parts.any(|part| part.uv_sets.first().is_none_or(Vec::is_empty)) {
            let mend = "export the model with its UVs, or name the materials that have them under `[materials.NAME]`";
            return Err(self.spec.error_at(key, "a mesh that these maps are for has no UVs", mend));
        }
        let worn = Vec::from_iter(usual.iter().map(|usual| self.worn[usual]));
        let mut stamps = Vec::new();
        for (&role, path) in files {
            check_exists(self.spec, key, path)?;
            stamps.extend(self.model.add_map(path, role, &worn)?);
        }
        Ok(stamps)
    }
}
