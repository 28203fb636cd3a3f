//! Writes a first spec for a model, holding what was measured.

use std::path::Path;

use glam::Vec3;
use haft_core::Kind;

use crate::Error;
use crate::spec::{Spec, nearest_axis_name};
use crate::stages::import;
use crate::stages::measure::measure;

/// The text of a commented spec for a model, to be saved beside it, and any warnings.
pub fn draft_spec(model: &Path, kind: Kind) -> Result<(String, Vec<String>), Error> {
    let spec = Spec::new(model, kind);
    let imported = import::read(&spec)?;
    let source = import::prepare(imported.model, &spec)?;
    let measured = measure(&source, &spec);
    let in_item = source.shape.positions.iter().map(|&position| measured.item_from_source.transform_point3(position));
    let [low, high] = crate::geometry::mesh::bounds(in_item);
    let length = (high - low).max_element();
    let source_from_item = measured.item_from_source.inverse();
    let [tip, side] = [Vec3::Y, Vec3::Z].map(|axis| source_from_item.transform_vector3(axis).normalize());
    let along = -low.dot(kind.length_axis()) / (high - low).dot(kind.length_axis());

    let mut names: Vec<_> =
        source.model.parts.iter().filter_map(|part| part.names.first()).map(|name| format!("{name:?}")).collect();
    names.dedup();
    let meshes =
        if (2..=12).contains(&names.len()) { format!("; its meshes are {}", names.join(", ")) } else { String::new() };
    let file_name = toml::Value::from(model.file_name().unwrap_or_default().to_string_lossy().as_ref());
    let kinds: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
    let (habits, grip) = (kind.habits(), &measured.grips[0]);
    let lines = [
        (format!("source = {file_name}"), "relative to this file".to_owned()),
        (format!("kind = \"{kind}\""), kinds.join(", ")),
        (format!("length = {length:.3}"), "metres".to_owned()),
        (String::new(), "Below is what was measured or is usual. Remove a line's first `#` to overrule it.".to_owned()),
        (format!("# tip = \"{}\"", nearest_axis_name(tip)), format!("becomes +Y; exactly {tip:.3}")),
        (format!("# side = \"{}\"", nearest_axis_name(side)), format!("becomes +Z; exactly {side:.3}")),
        (
            format!("# grip = {along:.3}"),
            format!("of the length from the butt; {:.0} by {:.0} mm there", 1e3 * grip.thickness, 1e3 * grip.depth),
        ),
        (
            format!("# triangles = {}", habits.triangles.for_length(length)),
            format!("the source has {}", source.origins.len()),
        ),
        (format!("# texture = {}", habits.texture), "texels along a side".to_owned()),
        ("# exclude = []".to_owned(), format!("nodes or meshes to leave out{meshes}")),
    ];
    let line = |(setting, comment): (String, String)| match setting.is_empty() {
        true => format!("\n# {comment}\n"),
        false => format!("{setting:24} # {comment}\n"),
    };
    Ok((lines.map(line).concat(), [imported.warnings, measured.doubts].concat()))
}
