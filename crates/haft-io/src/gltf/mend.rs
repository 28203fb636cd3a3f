//! Mends the numbers that exporters leave against the specification, in a file that is being written again.

use std::collections::BTreeSet;

use glam::Vec3;
use serde_json::json;

use super::document::Primitive;
use super::primitive::{ARRAY_BUFFER, unit};
use super::write::FLOAT;
use super::{Glb, Gltf};
use crate::error::Fault;

/// By how much the sum of a vertex's weights may be off 1, for each that is not zero. The validator allows this.
const WEIGHT_SLACK: f32 = 2e-7;

impl Gltf<'_> {
    /// `glb` has this file's accessors under their own indices.
    pub(super) fn mend(&self, glb: &mut Glb) -> Result<(), Fault> {
        let primitives = || self.document.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let attributes = BTreeSet::from_iter(primitives().flat_map(|primitive| &primitive.attributes));
        for (name, &accessor) in attributes {
            if glb.is_stored_plainly(accessor) && glb.document["accessors"][accessor]["componentType"] == FLOAT {
                self.mend_attribute(name, accessor, glb)?;
            }
        }
        for sets in BTreeSet::from_iter(primitives().map(weight_sets)) {
            if sets.iter().all(|&accessor| glb.is_stored_plainly(accessor)) {
                self.mend_weights(&sets, glb)?;
            }
        }
        for accessor in self.document.skins.iter().filter_map(|skin| skin.inverse_bind_matrices) {
            let view = glb.document["accessors"][accessor]["bufferView"].as_u64();
            if view.is_some_and(|view| !glb.document["bufferViews"][view as usize]["byteStride"].is_null()) {
                glb.replace_accessor(accessor, &self.floats(accessor)?, None);
            }
        }
        Ok(())
    }

    fn mend_attribute(&self, name: &str, accessor: usize, glb: &mut Glb) -> Result<(), Fault> {
        let stored = self.floats(accessor)?;
        let mut values = stored.clone();
        match name {
            "POSITION" => glb.bound(accessor, &values),
            "NORMAL" => values.as_chunks_mut().0.iter_mut().for_each(make_unit),
            "TANGENT" => {
                for [direction @ .., sign] in values.as_chunks_mut::<4>().0 {
                    make_unit(direction);
                    *sign = 1_f32.copysign(*sign);
                }
            }
            "COLOR_0" => values.iter_mut().for_each(|channel| *channel = channel.clamp(0.0, 1.0)),
            _ => {}
        }
        if name != "POSITION" {
            values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        }
        if values != stored {
            glb.replace_accessor(accessor, &values, Some(ARRAY_BUFFER));
        }
        Ok(())
    }

    fn mend_weights(&self, accessors: &[usize], glb: &mut Glb) -> Result<(), Fault> {
        let mut sets = accessors.iter().map(|&accessor| self.floats(accessor)).collect::<Result<Vec<_>, _>>()?;
        let mut is_changed = false;
        for vertex in 0..sets.iter().map(|set| set.len() / 4).min().unwrap_or(0) {
            let weights = sets.iter_mut().flat_map(|set| &mut set[4 * vertex..][..4]);
            is_changed |= normalise(&mut Vec::from_iter(weights));
        }
        for (&accessor, set) in accessors.iter().zip(&sets).filter(|_| is_changed) {
            glb.replace_accessor(accessor, set, Some(ARRAY_BUFFER));
        }
        Ok(())
    }
}

impl Glb {
    /// One that Draco holds has no view.
    fn is_stored_plainly(&self, accessor: usize) -> bool {
        self.document["accessors"][accessor]["bufferView"].is_u64()
    }

    /// With as many elements as it had, of the same shape.
    fn replace_accessor(&mut self, accessor: usize, values: &[f32], target: Option<u32>) {
        let view = self.add_view(bytemuck::cast_slice(values), target);
        let old = &mut self.document["accessors"][accessor];
        *old = json!({ "bufferView": view, "componentType": FLOAT, "count": old["count"], "type": old["type"] });
    }

    fn bound(&mut self, accessor: usize, positions: &[f32]) {
        let positions = || positions.as_chunks().0.iter().copied().map(Vec3::from);
        let entry = &mut self.document["accessors"][accessor];
        (entry["min"], entry["max"]) = (json!(positions().reduce(Vec3::min)), json!(positions().reduce(Vec3::max)));
    }
}

fn weight_sets(primitive: &Primitive) -> Vec<usize> {
    (0..).map_while(|set| primitive.attributes.get(&format!("WEIGHTS_{set}")).copied()).collect()
}

fn make_unit(vector: &mut [f32; 3]) {
    *vector = unit(Vec3::from(*vector)).unwrap_or(Vec3::Y).into();
}

/// Says whether they were in need of it.
fn normalise(weights: &mut [&mut f32]) -> bool {
    let total: f32 = weights.iter().map(|weight| weight.max(0.0)).sum();
    let slack = WEIGHT_SLACK * weights.iter().filter(|weight| ***weight != 0.0).count() as f32;
    if (total - 1.0).abs() < slack && weights.iter().all(|weight| **weight >= 0.0) {
        return false;
    }
    for (place, weight) in weights.iter_mut().enumerate() {
        **weight = if total > 0.0 { weight.max(0.0) / total } else { f32::from(place == 0) };
    }
    true
}
