//! The stages, in order.

use std::fmt;
use std::path::{Path, PathBuf};

use haft_core::Item;
use haft_io::Model;
use serde::{Deserialize, Serialize};

use crate::bake::{Pair, bake};
use crate::measure::{Measured, measure, section};
use crate::reduce::{Deviation, reduce};
use crate::source::{Layer, Source};
use crate::surface::Surface;
use crate::topology::Twins;
use crate::trace::Tracer;
use crate::unwrap::{Atlas, longest_useful_edge, unwrap};
use crate::{Error, Spec, export, import, proof, store};

/// A share of the item's length.
const OCCLUSION_REACH: f32 = 0.1;

/// What a build is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the source.
    Import,
    /// Welding it and repairing its faces.
    Clean,
    /// Finding its axes and grip.
    Measure,
    /// Bringing it within its budget.
    Reduce,
    /// Laying it out flat.
    Unwrap,
    /// Painting its maps.
    Bake,
    /// Encoding the GLB.
    Export,
    /// Loading the GLB again and drawing it.
    Prove,
}

impl Stage {
    /// Roughly how much of a large build is done as this stage starts, from 0 to 1.
    pub fn progress(self) -> f32 {
        match self {
            Self::Import => 0.0,
            Self::Clean => 0.05,
            Self::Measure => 0.12,
            Self::Reduce => 0.15,
            Self::Unwrap => 0.4,
            Self::Bake => 0.47,
            Self::Export => 0.87,
            Self::Prove => 0.92,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What a build measured of its own result. Lengths are metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figures {
    /// In the source, once cleaned.
    pub source_triangles: usize,
    /// In the item.
    pub triangles: usize,
    /// The most that it was allowed.
    pub triangle_budget: usize,
    /// Texels along a side of each map.
    pub texture: usize,
    /// On every surface that can be seen.
    pub texels_per_metre: f32,
    /// Separate pieces in the atlas.
    pub charts: usize,
    /// The share of the atlas that triangles cover.
    pub atlas_used: f32,
    /// Texels round each chart that are its own.
    pub padding: f32,
    /// From the source's surface to the item's, averaged by area.
    pub mean_error: f32,
    /// The same, at the worst point sampled.
    pub worst_error: f32,
}

/// A finished item, in memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The contents of its sockets file.
    pub item: Item,
    /// Its GLB.
    pub glb: Vec<u8>,
    /// Its proof sheet, as a PNG.
    pub proof: Vec<u8>,
    /// How it turned out.
    pub figures: Figures,
    /// What was missing or in doubt.
    pub warnings: Vec<String>,
    /// The files that it was made from.
    inputs: Vec<PathBuf>,
}

impl Built {
    /// Writes the item's folder inside `out`, and returns its path. Whatever happens, the folder is either as it was
    /// or whole and new. Files in it that Haft did not make are kept.
    pub fn save(&self, out: &Path) -> Result<PathBuf, Error> {
        let folder = out.join(&self.item.name);
        let sockets = serde_json::to_vec_pretty(&self.item).map_err(|error| Error::writing(&folder, error))?;
        let files = [(store::MODEL, &self.glb[..]), (store::SOCKETS, &sockets), (store::PROOF, &self.proof)];
        let inputs: Vec<_> = self.inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let outputs = files.iter().filter_map(|(suffix, _)| store::file_in(&folder, suffix).canonicalize().ok());
        if let Some(input) = outputs.into_iter().find(|output| inputs.contains(output)) {
            return Err(Error::new(
                &input,
                "the built item would replace this file of its own source",
                "choose another `--out`",
            ));
        }
        store::replace_folder(out, &self.item.name, &files).map_err(|error| Error::writing(&folder, error))?;
        Ok(folder)
    }
}

/// Builds the item that a spec describes, calling `on_stage` as each stage starts.
///
/// The result is the same bytes on any number of threads.
pub fn build(spec: &Spec, on_stage: impl Fn(Stage) + Sync) -> Result<Built, Error> {
    spec.validate()?;
    on_stage(Stage::Import);
    let imported = import::read(spec)?;
    Ok(Built { inputs: imported.files, ..forge(imported.model, spec, imported.warnings, &on_stage)? })
}

fn forge(
    model: Model,
    spec: &Spec,
    mut warnings: Vec<String>,
    on_stage: &(dyn Fn(Stage) + Sync),
) -> Result<Built, Error> {
    on_stage(Stage::Clean);
    let mut source = import::prepare(model, spec)?;

    on_stage(Stage::Measure);
    let Measured { item_from_source, mut grip, profile, doubts } = measure(&source, spec);
    warnings.extend(doubts);
    source.transform(item_from_source);
    source.make_normals();
    let (length, habits) = (source.shape.extent(), spec.kind.habits());
    let triangle_budget = spec.triangles.unwrap_or(habits.triangles.for_length(length)) as usize;
    let texture = spec.texture.unwrap_or(habits.texture) as usize;

    on_stage(Stage::Reduce);
    let (low, (source_tracer, ())) = rayon::join(
        || Low::new(&source, triangle_budget, texture, on_stage),
        || rayon::join(|| Tracer::new(&source.shape), || source.make_tangents()),
    );
    let low = low.ok_or_else(|| {
        let cause = format!("its pieces do not fit in a texture of {texture}");
        spec.error_at("texture", cause, "raise `texture`, or lower `triangles`")
    })?;

    on_stage(Stage::Bake);
    let pair = Pair {
        source: &source,
        source_tracer: &source_tracer,
        surface: &low.surface,
        surface_tracer: &low.tracer,
        surface_twins: &low.twins,
        deviations: &low.deviation.near_vertex,
    };
    let maps = bake(&pair, texture, spec.occlusion_reach.unwrap_or(OCCLUSION_REACH * length));

    on_stage(Stage::Export);
    section::resize(&mut grip, &low.tracer);
    let mut item = Item::new(&spec.name, spec.kind, grip);
    (item.source_to_item, item.bounds) = (item_from_source.into(), low.surface.mesh.bounds());
    let glb =
        export::glb(&item, &export::model(&spec.name, &low.surface, maps, export::needs_backs(&source, &low.twins)));

    on_stage(Stage::Prove);
    let reloaded = haft_io::read_bytes(&glb, Path::new(&format!("{}{}", spec.name, store::MODEL)))?.model;
    let figures = Figures {
        source_triangles: source.origins.len(),
        triangles: reloaded.triangle_count(),
        triangle_budget,
        texture,
        texels_per_metre: low.atlas.texels_per_metre,
        charts: low.atlas.chart_count,
        atlas_used: low.surface.uv_area(),
        padding: low.atlas.padding,
        mean_error: low.deviation.mean,
        worst_error: low.deviation.worst,
    };
    let proof = proof::sheet(reloaded, &item, &profile, &figures, &warnings).to_png();
    Ok(Built { item, glb, proof, figures, warnings, inputs: Vec::new() })
}

/// The reduced and unwrapped shape.
struct Low {
    surface: Surface,
    twins: Twins,
    tracer: Tracer,
    atlas: Atlas,
    deviation: Deviation,
}

impl Low {
    /// `None` if it does not fit in the texture.
    fn new(source: &Source, triangle_budget: usize, texture: usize, on_stage: &(dyn Fn(Stage) + Sync)) -> Option<Self> {
        let reduced = reduce(source, triangle_budget, longest_useful_edge(source.shape.area()));
        on_stage(Stage::Unwrap);
        let (twins, tracer) = (Twins::of(&reduced.mesh), Tracer::new(&reduced.mesh));
        let (atlas, deviation) = rayon::join(
            || unwrap(&reduced.mesh, &twins, &tracer, |triangle| reduced.layers[triangle] == Layer::Solid, texture),
            || Deviation::measure(&source.shape, &reduced.mesh, &tracer),
        );
        let atlas = atlas?;
        Some(Self { surface: Surface::new(reduced, &twins, &atlas), twins, tracer, atlas, deviation })
    }
}
