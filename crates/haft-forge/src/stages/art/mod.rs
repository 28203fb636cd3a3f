//! The meshes and materials that an item ships with: the artist's own, or baked ones.

mod baked;
mod kept;
mod materials;
mod recolour;
mod resolution;

use haft_core::Item;
use haft_io::Model;

use super::frame::Fitting;
use super::levels::Level;
use super::mass::mass;
use super::measure::section::survey;
use super::shapes::shapes;
use crate::geometry::mesh::Mesh;
use crate::geometry::source::{Layer, Source};
use crate::geometry::trace::Tracer;
use crate::spec::Budget;
use crate::{Spec, Stage};

/// In the item frame.
pub struct Art {
    /// The finest level, with every level's materials.
    pub model: Model,
    pub coarser: Vec<Level>,
    /// Metres from the source's surface to the finest level's: averaged by area, and at worst.
    pub errors: [f32; 2],
    pub texturing: Texturing,
}

/// As [`Figures`](crate::Figures) has them.
#[derive(Clone, Copy, Default)]
pub struct Texturing {
    pub size: usize,
    pub texels_per_metre: f32,
    pub charts: usize,
    pub atlas_used: f32,
    pub padding: f32,
}

/// What both ways of making art start from. Each also gives the item what only its finished mesh can tell.
pub struct Workshop<'a> {
    pub spec: &'a Spec,
    pub budget: Budget,
    /// Cleaned, and in the item frame.
    pub source: &'a Source,
    pub fitting: &'a Fitting,
    pub on_stage: &'a (dyn Fn(Stage) + Sync),
}

/// An item's finest mesh, as its grips and its physics see it.
struct Body<'a> {
    mesh: &'a Mesh,
    layers: &'a [Layer],
    tracer: &'a Tracer,
}

impl Workshop<'_> {
    fn embody(&self, item: &mut Item, body: Body, source_tracer: &Tracer) {
        item.bounds = body.mesh.bounds();
        item.grips.iter_mut().for_each(|grip| survey(grip, body.tracer));
        item.shapes = shapes(body.mesh, body.layers);
        item.mass = Some(mass(self.source, source_tracer, self.spec));
    }

    /// An artist's mesh is never reduced, so it can only be refused. A set's budget does not bind it.
    fn check_triangles(&self, count: usize, what: &str) -> Result<(), crate::Error> {
        let Some(most) = self.spec.triangles.filter(|&most| count > most as usize) else { return Ok(()) };
        let cause = format!("{what} has {count} triangles, which is over {most}");
        Err(self.spec.error_at("triangles", cause, "raise `triangles` or remove it, or let Haft reduce the source"))
    }
}
