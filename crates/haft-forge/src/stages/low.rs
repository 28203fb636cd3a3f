//! The source brought within its budget and laid out flat: what the maps are baked onto.

use haft_core::Item;

use super::bake::Pair;
use super::reduce::{Deviation, reduce};
use super::surface::Surface;
use super::unwrap::{Atlas, longest_useful_edge, unwrap};
use crate::Stage;
use crate::geometry::source::Source;
use crate::geometry::topology::Twins;
use crate::geometry::trace::Tracer;
use crate::spec::Budget;

/// Points of the source at which the reduction's error is measured.
const ERROR_SAMPLES: usize = 60_000;
/// A share of a bow's length. Longer edges would show as corners when its limbs bend.
const LONGEST_BENDING_EDGE: f32 = 0.05;

/// The reduced and unwrapped shape.
pub struct Low {
    pub surface: Surface,
    pub twins: Twins,
    pub deviation: Deviation,
    pub tracer: Tracer,
    pub atlas: Atlas,
}

impl Low {
    /// Fails with the key whose budget is too small, and why.
    pub fn new(
        source: &Source,
        item: &Item,
        budget: &Budget,
        on_stage: &(dyn Fn(Stage) + Sync),
    ) -> Result<Self, (&'static str, &'static str)> {
        let bendable = item.bow.map_or(f32::MAX, |_| LONGEST_BENDING_EDGE * source.shape.extent());
        let reduced = reduce(source, budget.triangles, longest_useful_edge(source.shape.area()).min(bendable));
        if !(1..=budget.triangles).contains(&reduced.mesh.triangles.len()) {
            return Err(("triangles", "no shape is left at so few triangles"));
        }
        on_stage(Stage::Unwrap);
        let (twins, tracer) = (Twins::of(&reduced.mesh), Tracer::new(&reduced.mesh));
        let (atlas, deviation) = rayon::join(
            || unwrap(&reduced.mesh, &twins, &tracer, |triangle| reduced.layers[triangle].is_opaque(), budget.texture),
            || Deviation::measure(&Deviation::sample_points(&source.shape, ERROR_SAMPLES), &reduced.mesh, &tracer),
        );
        let atlas = atlas.ok_or(("texture", "its pieces do not fit in so small a texture"))?;
        Ok(Self { surface: Surface::new(reduced, &twins, &atlas), twins, tracer, atlas, deviation })
    }

    pub fn paired_with<'a>(&'a self, source: &'a Source, source_tracer: &'a Tracer) -> Pair<'a> {
        Pair {
            source,
            source_tracer,
            surface: &self.surface,
            surface_tracer: &self.tracer,
            surface_twins: &self.twins,
            deviations: &self.deviation.near_vertex,
        }
    }
}
