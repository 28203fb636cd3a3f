//! `index.html`: the set at a glance. The template escapes every value, so users' names stay text.

use haft_core::Item;
use minijinja::{Environment, Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::geometry::numbers::grouped;
use crate::{Figures, Report};

pub fn render(reports: &[Report]) -> String {
    let parts = || {
        reports.iter().flat_map(|report| {
            let figures = move |item: &Item| report.kit.get(item.kind.name()).unwrap_or(&report.figures);
            report.item.with_kit().map(move |item| (report, item, figures(item)))
        })
    };
    let page = context! {
        cards => Vec::from_iter(parts().map(|(report, item, figures)| card(report, item, figures))),
        items => reports.len(),
        triangles => grouped(parts().map(|(_, _, figures)| figures.triangles).sum()),
        memory => megabytes(parts().map(|(_, _, figures)| figures.texture_bytes).sum()),
        warnings => reports.iter().map(|report| report.warnings.len()).sum::<usize>(),
    };
    Environment::new()
        .render_named_str("index.html", include_str!("index.html"), page)
        .expect("the template is built in")
}

fn card(report: &Report, item: &Item, figures: &Figures) -> Value {
    let is_kit = item.name != report.item.name;
    let levels = item.levels.iter().map(|level| grouped(level.triangles as usize));
    context! {
        name => item.name.as_str(),
        kind => item.kind.name(),
        part_of => if is_kit { report.item.name.as_str() } else { "" },
        length => format!("{:.2}", item.length()),
        proof => link(&item.files.proof),
        model => link(&item.files.model),
        triangles => grouped(figures.triangles),
        budget => grouped(figures.triangle_budget),
        share => 100 * figures.triangles / figures.triangle_budget.max(1),
        levels => Vec::from_iter(levels).join(" › "),
        texture => figures.texture,
        memory => megabytes(figures.texture_bytes),
        is_compressed => item.files.compressed.is_some(),
        error => format!("{:.2}", 1e3 * figures.worst_error),
        warnings => if is_kit { Vec::new() } else { report.warnings.clone() },
    }
}

fn link(path: &str) -> String {
    Vec::from_iter(path.split('/').map(|step| utf8_percent_encode(step, NON_ALPHANUMERIC).to_string())).join("/")
}

fn megabytes(bytes: usize) -> String {
    format!("{:.1}", bytes as f64 / f64::from(1 << 20))
}
