//! The stages, in order.

use std::collections::BTreeMap;

use haft_core::{Item, Kind};
use haft_io::Stamp;

use crate::geometry::trace::Tracer;
use crate::names::Suffix;
use crate::picture::Scene;
use crate::stages::bake::bake;
use crate::stages::export::{Exported, export};
use crate::stages::frame::{Framed, frame};
use crate::stages::low::Low;
use crate::stages::measure::{measure, section};
use crate::stages::proof::review;
use crate::stages::recipe::Recipe;
use crate::stages::shapes::shapes;
use crate::stages::{import, proof};
use crate::{Error, Figures, Report, Spec, Stage};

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
    pub(crate) recipe: Recipe,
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
    Ok(Built { recipe: Recipe::new(spec, inputs), report, files })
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
    let mut source = import::prepare(imported.model, spec)?;

    on_stage(Stage::Measure);
    let measured = measure(&source, spec);
    let Framed { mut item, item_from_rivals, profile, ruler } = frame(&mut source, measured, spec, &mut warnings)?;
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
    let (maps, shapes) =
        rayon::join(|| bake(&low.paired_with(&source, &source_tracer), &budget), || shapes(&low.surface));
    item.shapes = shapes;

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
    let scene = Scene::new(reloaded, budget.is_draft);
    let (sheet, strip) = rayon::join(
        || proof::sheet(&scene, &item, &profile, &figures, &warnings, budget.is_draft).to_png(),
        || review::strip(&scene, &item, &item_from_rivals).to_png(),
    );
    files.extend([(Suffix::PROOF.after(&item.name), sheet), (Suffix::REVIEW.after(&item.name), strip)]);
    Ok(Forged { item, figures, warnings, files, inputs: imported.stamps })
}

fn short_arrow_warning(item: &Item) -> Option<String> {
    let (bow, arrow) = (item.bow?, item.arrow.as_ref()?);
    let needed = bow.draw_length + bow.arrow_rests[0].z + item.grips[0].depth / 2.0 + ARROW_OVERHANG;
    let length = arrow.length();
    (length < needed).then(|| {
        format!("the arrow is {length:.2} m long, too short for the draw. Give it `stretch = {{ to = {:.2} }}`, or lower `draw`.", needed + 0.01)
    })
}
