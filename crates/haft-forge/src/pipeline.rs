//! The stages, in order.

use std::collections::BTreeMap;

use haft_core::{Item, Kind};

use crate::bake::{Pair, bake};
use crate::export::{Exported, export};
use crate::frame::{Framed, frame};
use crate::measure::{measure, section};
use crate::reduce::{Deviation, reduce};
use crate::set::{Record, Stamp, Suffix};
use crate::source::Source;
use crate::spec::Budget;
use crate::surface::Surface;
use crate::topology::Twins;
use crate::trace::Tracer;
use crate::unwrap::{Atlas, longest_useful_edge, unwrap};
use crate::{Error, Figures, Report, Spec, Stage, import, proof};

/// Points of the source at which the reduction's error is measured.
const ERROR_SAMPLES: usize = 60_000;
/// A share of a bow's length. Longer edges would show as corners when its limbs bend.
const LONGEST_BENDING_EDGE: f32 = 0.05;
/// Metres by which a drawn arrow should pass the front of the riser.
const ARROW_OVERHANG: f32 = 0.02;

/// A finished item, in memory. [`Output::save`](crate::Output::save) puts it on disk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// Its data, figures and warnings.
    pub report: Report,
    /// Its models, proofs and compressed maps, each with its file name.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    pub(crate) record: Record,
}

/// Builds the item that a spec describes, and its kit, calling `on_stage` as each stage of each starts.
///
/// The result is the same bytes on any number of threads.
pub fn build(spec: &Spec, on_stage: impl Fn(Stage) + Sync) -> Result<Built, Error> {
    spec.validate()?;
    let Forged { mut item, figures, mut warnings, mut files, mut inputs } = forge(spec, &spec.name, &on_stage)?;
    let mut kit = BTreeMap::new();
    for part in spec.kit_as_built() {
        let forged = forge(&part, &spec.name, &on_stage)?;
        warnings.extend(forged.warnings.iter().map(|warning| format!("in its {}, {warning}", part.kind)));
        files.extend(forged.files);
        inputs.extend(forged.inputs);
        kit.insert(part.kind.to_string(), forged.figures);
        *if part.kind == Kind::Arrow { &mut item.arrow } else { &mut item.quiver } = Some(Box::new(forged.item));
    }
    warnings.extend(short_arrow_warning(&item));
    let report = Report { item, figures, kit, warnings };
    Ok(Built { record: Record::new(spec, inputs, &report, &files), report, files })
}

/// One model, built.
struct Forged {
    item: Item,
    figures: Figures,
    warnings: Vec<String>,
    files: Vec<(String, Vec<u8>)>,
    inputs: Vec<Stamp>,
}

/// `folder` is the name of the folder that its files will be in.
fn forge(spec: &Spec, folder: &str, on_stage: &(dyn Fn(Stage) + Sync)) -> Result<Forged, Error> {
    on_stage(Stage::Import);
    let imported = import::read(spec)?;
    let mut warnings = imported.warnings;

    on_stage(Stage::Clean);
    let (source, inputs) = rayon::join(
        || import::prepare(imported.model, spec),
        || imported.files.iter().map(|path| Stamp::of(path)).collect(),
    );
    let mut source = source?;

    on_stage(Stage::Measure);
    let measured = measure(&source, spec);
    let Framed { mut item, profile, ruler } = frame(&mut source, measured, spec, &mut warnings)?;
    let budget = spec.budget(source.shape.extent());

    on_stage(Stage::Reduce);
    let (low, (source_tracer, ())) = rayon::join(
        || Low::new(&source, &item, &budget, on_stage),
        || rayon::join(|| Tracer::new(&source.shape), || source.make_tangents()),
    );
    let low = low.map_err(|(key, cause)| spec.error_at(key, cause, format!("raise `{key}`")))?;
    item.bounds = low.surface.mesh.bounds();
    item.grips.iter_mut().for_each(|grip| section::survey(grip, &low.tracer));

    on_stage(Stage::Bake);
    let maps = bake(&low.paired_with(&source, &source_tracer), &budget);

    on_stage(Stage::Export);
    let Exported { mut files, texture_bytes } = export(&mut item, folder, &low, maps, &source, &budget);

    on_stage(Stage::Prove);
    let reloaded = haft_io::read_bytes(&files[0].1, files[0].0.as_ref())?.model;
    let figures = Figures {
        source_triangles: source.origins.len(),
        triangles: reloaded.triangle_count(),
        triangle_budget: budget.triangles,
        texture: budget.texture,
        texture_bytes,
        texels_per_metre: low.atlas.texels_per_metre,
        charts: low.atlas.chart_count,
        atlas_used: low.surface.uv_area(),
        padding: low.atlas.padding,
        mean_error: low.deviation.mean,
        worst_error: low.deviation.worst,
        ruler,
    };
    let sheet = proof::sheet(reloaded, &item, &profile, &figures, &warnings, budget.is_draft);
    files.push((Suffix::PROOF.after(&item.name), sheet.to_png()));
    Ok(Forged { item, figures, warnings, files, inputs })
}

fn short_arrow_warning(item: &Item) -> Option<String> {
    let (bow, arrow) = (item.bow?, item.arrow.as_ref()?);
    let needed = bow.draw_length + bow.arrow_rests[0].z + item.grips[0].depth / 2.0 + ARROW_OVERHANG;
    let length = arrow.length();
    (length < needed).then(|| {
        format!("the arrow is {length:.2} m long, too short for the draw. Give it `stretch = {{ to = {:.2} }}`, or lower `draw`.", needed + 0.01)
    })
}

/// The reduced and unwrapped shape.
pub struct Low {
    pub surface: Surface,
    pub twins: Twins,
    pub deviation: Deviation,
    tracer: Tracer,
    atlas: Atlas,
}

impl Low {
    /// Fails with the key whose budget is too small, and why.
    fn new(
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

    fn paired_with<'a>(&'a self, source: &'a Source, source_tracer: &'a Tracer) -> Pair<'a> {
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
