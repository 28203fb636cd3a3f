//! What the maps are baked onto: the source brought within its budget and laid out flat, or an artist's own mesh.

mod artist;

use haft_core::Item;

use super::bake::Pair;
use super::reduce::{Deviation, reduce};
use super::surface::Surface;
use super::unwrap::{Atlas, longest_useful_edge, unwrap};
use crate::Stage;
use crate::geometry::mesh::Mesh;
use crate::geometry::source::Source;
use crate::geometry::topology::Twins;
use crate::geometry::trace::Tracer;
use crate::spec::Budget;

/// Points of the source at which the reduction's error is measured.
const ERROR_SAMPLES: usize = 60_000;
/// A share of a bow's length. Longer edges would show as corners when its limbs bend.
const LONGEST_BENDING_EDGE: f32 = 0.05;
/// A share of the item's length. A mesh that is further than this from the source, on average, is not a copy of it.
const FURTHEST_COPY: f32 = 0.03;

/// A cause and a mend.
type Fault = (String, &'static str);

/// The reduced and unwrapped shape.
pub struct Low {
    pub surface: Surface,
    pub twins: Twins,
    pub deviation: Deviation,
    pub tracer: Tracer,
    pub atlas: Atlas,
}

impl Low {
    /// Maps have `size` texels along a side, or more if the charts need that and the budget has it.
    ///
    /// Fails with the key whose budget is too small, and why.
    pub fn new(
        source: &Source,
        item: &Item,
        budget: &Budget,
        size: usize,
        on_stage: &(dyn Fn(Stage) + Sync),
    ) -> Result<Self, (&'static str, &'static str)> {
        let bendable = item.bow.map_or(f32::MAX, |_| LONGEST_BENDING_EDGE * source.shape.extent());
        let reduced = reduce(source, budget.triangles, longest_useful_edge(source.shape.area()).min(bendable));
        if !(1..=budget.triangles).contains(&reduced.mesh.triangles.len()) {
            return Err(("triangles", "no shape is left at so few triangles"));
        }
        on_stage(Stage::Unwrap);
        let (twins, tracer) = (Twins::of(&reduced.mesh), Tracer::new(&reduced.mesh));
        let is_opaque = |triangle: usize| reduced.layers[triangle].is_opaque();
        let (atlas, deviation) = rayon::join(
            || unwrap(&reduced.mesh, &twins, &tracer, is_opaque, [size, budget.texture]),
            || Deviation::measure(&Deviation::sample_points(&source.shape, ERROR_SAMPLES), &reduced.mesh, &tracer),
        );
        let atlas = atlas.ok_or(("texture", "its pieces do not fit in so small a texture"))?;
        Ok(Self { surface: Surface::new(reduced, &twins, &atlas), twins, tracer, atlas, deviation })
    }

    /// For a source that it was not made from.
    pub fn deviation_from(&self, source: &Source, source_tracer: &Tracer) -> Result<Deviation, Fault> {
        deviation_between(&self.surface.mesh, &self.tracer, source, source_tracer)
    }

    pub fn paired_with<'a>(&'a self, source: &'a Source, source_tracer: &'a Tracer, apart: &'a Deviation) -> Pair<'a> {
        Pair {
            source,
            source_tracer,
            surface: &self.surface,
            surface_tracer: &self.tracer,
            surface_twins: &self.twins,
            deviations: &apart.near_vertex,
        }
    }
}

fn deviation_between(
    mesh: &Mesh,
    tracer: &Tracer,
    source: &Source,
    source_tracer: &Tracer,
) -> Result<Deviation, Fault> {
    let mut deviation = Deviation::measure(&Deviation::sample_points(&source.shape, ERROR_SAMPLES), mesh, tracer);
    let overhang = deviation.widen_to_overhangs(mesh, &source.shape, source_tracer);
    let (share, sizes) = (deviation.mean.max(overhang) / source.shape.extent(), mesh.extent() / source.shape.extent());
    if share > FURTHEST_COPY {
        let cause =
            format!("it lies {:.0}% of its length from the source, at {sizes:.2} times its size", 100.0 * share);
        return Err((cause, "export both from one scene, with the same units and axes"));
    }
    Ok(deviation)
}
