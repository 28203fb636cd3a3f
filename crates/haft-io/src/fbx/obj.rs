//! An OBJ and its material files, put into the form that ufbx reads.

use std::borrow::Cow;

use crate::files::{Files, without_mark};

/// ufbx knows these keywords only as they are here, and the others that Haft uses in lower case.
const KEYWORDS: [&str; 9] = ["Ka", "Kd", "Ke", "Ns", "Pc", "Pm", "Pr", "Ps", "Tr"];

/// The model as UTF-8, since ufbx passes over the name of a material file that is not.
pub fn model(bytes: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(bytes);
    if text.contains(" #") { Cow::Owned(text.split_inclusive('\n').map(with_whole_name).collect()) } else { text }
}

/// The model with each vertex that has no colour made white, on the scale that the others use.
pub fn coloured_throughout(text: &str) -> String {
    let numbers_of = |line: &str| -> Option<Vec<f32>> {
        let mut words = line.split_whitespace();
        (words.next() == Some("v")).then(|| words.map_while(|word| word.parse().ok()).collect())
    };
    let channels = text.lines().filter_map(numbers_of).filter(|numbers| numbers.len() >= 6);
    let white = channels.flat_map(|numbers| numbers.into_iter().skip(3)).fold(1.0, f32::max);
    let coloured = |line: &str| match numbers_of(line).as_deref() {
        Some([x, y, z] | [x, y, z, _]) => format!("v {x} {y} {z} {white} {white} {white}\n"),
        _ => format!("{line}\n"),
    };
    text.lines().map(coloured).collect()
}

/// The files on a `mtllib` line, as one text. A name may have spaces in it, so only the extension ends it.
pub fn materials(line: &str, files: &Files, warnings: &mut Vec<String>) -> String {
    let mut text = String::new();
    for name in line.split_inclusive(".mtl ").map(str::trim) {
        match files.read_named(name) {
            Ok(bytes) => text.extend(String::from_utf8_lossy(without_mark(&bytes)).split('\n').map(in_usual_case)),
            Err(error) => {
                warnings.push(format!("the material file `{name}` was left out: {error}. Put it beside the model."));
            }
        }
    }
    text
}

fn in_usual_case(line: &str) -> String {
    let (keyword, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line, ""));
    let keyword = keyword.to_lowercase();
    let (prefix, stem) = keyword.strip_prefix("map_").map_or(("", &*keyword), |stem| ("map_", stem));
    let stem = KEYWORDS.into_iter().find(|known| known.eq_ignore_ascii_case(stem)).unwrap_or(stem);
    // ufbx would take the option for part of the number.
    let rest = rest.trim_start().trim_start_matches("-halo ");
    with_whole_name(&format!("{prefix}{stem} {rest}\n")).into_owned()
}

/// 3ds Max calls materials `Material #25` and so on. ufbx would take the numbers for comments, and merge them all.
fn with_whole_name(line: &str) -> Cow<'_, str> {
    let is_name = line.starts_with("usemtl") || line.starts_with("newmtl");
    let numbered =
        line.split_once(" #").filter(|(_, rest)| is_name && rest.starts_with(|it: char| it.is_ascii_digit()));
    numbered.map_or(line.into(), |(name, number)| format!("{name}_#{number}").into())
}

/// Warnings of the materials that faces use, and that the `materials` do not define. Those are empty only if no file was
/// read, which has a warning of its own.
pub fn undefined(scene: &ufbx::Scene, materials: &str) -> Vec<String> {
    let names = materials.lines().filter_map(|line| Some(line.strip_prefix("newmtl ")?.split(" #").next()?.trim()));
    // Blender writes these two for a face with no material.
    let defined = Vec::from_iter(names.chain(["None", "(null)"]));
    let used = scene.materials.iter().map(|material| &*material.element.name);
    let warning = |name| format!("the material `{name}` is grey, as the material file lacks it. Export both again.");
    used.filter(|name| !materials.is_empty() && !defined.contains(name)).map(warning).collect()
}
