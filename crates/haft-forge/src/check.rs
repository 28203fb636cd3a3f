//! Measures a built item again, from its files alone.

use std::path::Path;

use haft_core::{Grip, GripForm};

use crate::measure::section::Section;
use crate::source::Source;
use crate::trace::Tracer;
use crate::{Error, store};

/// Metres by which data and mesh may differ, or the share of the measurement if that is more.
const TOLERANCE: f32 = 0.0015;
const TOLERANCE_SHARE: f32 = 0.05;

/// Lists the ways in which the data in an item's folder disagree with its mesh. None means that it is sound.
pub fn check(folder: &Path) -> Result<Vec<String>, Error> {
    let item = store::load_item(folder)?;
    let imported = haft_io::read(&store::file_in(folder, store::MODEL))?;
    let mesh = Source::new(imported.model).shape;
    let mut faults = imported.warnings;
    let bounds = mesh.bounds();
    if (0..2).any(|corner| !bounds[corner].abs_diff_eq(item.bounds[corner], TOLERANCE)) {
        let [[low, high], [said_low, said_high]] = [bounds, item.bounds];
        faults.push(format!(
            "the mesh runs from {low:.3} to {high:.3}, but the data say {said_low:.3} to {said_high:.3}"
        ));
    }
    if item.grips.first().is_none_or(|grip| grip.point.length() > TOLERANCE) {
        faults.push("the main grip is not at the origin".to_owned());
    }
    let tracer = Tracer::new(&mesh);
    for (number, grip) in (1..).zip(&item.grips) {
        faults.extend(grip_faults(grip, &tracer).into_iter().map(|fault| format!("grip {number} {fault}")));
    }
    Ok(faults)
}

pub fn grip_faults(grip: &Grip, tracer: &Tracer) -> Vec<String> {
    if grip.form == GripForm::Notional {
        return Vec::new();
    }
    let Some(section) = Section::of(grip, tracer) else { return vec!["is not on the mesh".to_owned()] };
    let fault = |(word, said, [behind, ahead]): (&str, f32, [f32; 2])| {
        let slack = TOLERANCE.max(TOLERANCE_SHARE * said);
        let [said_mm, behind_mm, ahead_mm] = [said, behind, ahead].map(|metres| 1e3 * metres);
        ([-behind, ahead].iter().any(|wall| (wall - said / 2.0).abs() > slack)).then(|| {
            format!("is said to be {said_mm:.1} mm {word}, but the mesh runs from {behind_mm:.1} to {ahead_mm:.1} mm")
        })
    };
    [("thick", grip.thickness, section.across), ("deep", grip.depth, section.forward)]
        .into_iter()
        .filter_map(fault)
        .collect()
}
