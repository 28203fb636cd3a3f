//! Makes a recoloured copy of a kept model into a change of materials.

use std::collections::BTreeMap;

use glam::{Vec2, Vec4};
use haft_io::{Model, Variant};

use crate::geometry::mesh::{Spot, at_corners};
use crate::geometry::source::Source;
use crate::geometry::trace::Tracer;

/// A share of the model's size, of a map's side, or of a colour's range. Exporters round by less.
const SLACK: f32 = 2e-3;
const MIDDLE: Vec2 = Vec2::splat(1.0 / 3.0);

/// Fails with how the two differ in more than their materials.
pub fn add_variant(model: &mut Model, name: &str, other: Model) -> Result<(), &'static str> {
    let (own, other) = (Source::new(model.clone()), Source::new(other));
    let (tracer, reach) = (Tracer::new(&other.shape), SLACK * own.shape.extent());
    let mut swaps = BTreeMap::new();
    for triangle in (0..own.origins.len()).filter(|&triangle| own.shape.has_area(triangle)) {
        let here = Spot { triangle: triangle as u32, weights: MIDDLE };
        let faces_alike = |rival| other.shape.normal(rival).dot(own.shape.normal(triangle)) > 0.0;
        let nearest = |accept: &dyn Fn(usize) -> bool| tracer.nearest(own.shape.point(here), reach, accept);
        // Where faces lie on one another, only the order in the file tells them apart.
        let there = nearest(&|rival| rival == triangle).or_else(|| nearest(&faces_alike));
        let there = there.ok_or("it has another shape, or lies elsewhere")?;
        let worn = other.material(there.triangle as usize);
        let is_textured = other.model.materials[worn].maps().next().is_some();
        if is_textured && !uv_at(&own, here).abs_diff_eq(uv_at(&other, there), SLACK) {
            return Err("its UVs differ");
        }
        if !colour_at(&own, here).abs_diff_eq(colour_at(&other, there), SLACK) {
            return Err("its vertex colours differ");
        }
        let worn = model.materials.len() + worn;
        if *swaps.entry(own.material(triangle)).or_insert(worn) != worn {
            return Err("its materials cover other faces");
        }
    }
    model.append(Vec::new(), other.model);
    model.variants.push(Variant::new(name, swaps));
    Ok(())
}

fn uv_at(source: &Source, spot: Spot) -> Vec2 {
    source.corner_uvs(spot.triangle as usize).map_or(Vec2::ZERO, |uvs| spot.mix(uvs))
}

fn colour_at(source: &Source, spot: Spot) -> Vec4 {
    let origin = source.origins[spot.triangle as usize];
    let colours = &source.model.parts[origin.part as usize].colours;
    if colours.is_empty() { Vec4::ONE } else { spot.mix(at_corners(colours, origin.vertices)) }
}
