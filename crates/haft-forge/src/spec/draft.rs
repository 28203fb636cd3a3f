//! Writes a first spec for a model, holding what was measured.

use std::path::Path;

use glam::Vec3;
use haft_core::Kind;

use super::{Spec, nearest_axis_name};
use crate::measure::measure;
use crate::{Error, import};

/// Words that give a kind away. A crossbow is held like a gun.
const WORDS: [(Kind, &str); 9] = [
    (Kind::Quiver, "quiver"),
    (Kind::Arrow, "arrow bolt"),
    (Kind::Gun, "gun pistol revolver rifle musket blaster carbine smg crossbow launcher flintlock"),
    (Kind::Bow, "bow recurve"),
    (Kind::Shield, "shield buckler targe"),
    (Kind::Tome, "tome book grimoire codex"),
    (Kind::Staff, "staff spear halberd glaive pike polearm poleaxe lance trident scythe javelin naginata"),
    (Kind::Blade, "blade sword dagger knife sabre saber katana rapier scimitar machete cutlass claymore dirk falchion"),
    (
        Kind::Hafted,
        "hafted axe hatchet mace hammer club torch wand pick crowbar shovel wrench maul bat sceptre scepter",
    ),
];

/// What to call a model's item: its file's name or, where that is `scene` or `model` as asset shops have it, its folder's.
pub fn item_name_of(model: &Path) -> String {
    let stem = model.file_stem().unwrap_or_default().to_string_lossy();
    let is_generic = ["scene", "model"].iter().any(|generic| stem.eq_ignore_ascii_case(generic));
    folder_name(model).filter(|_| is_generic).unwrap_or(stem.into_owned())
}

/// The kind that a model's file name suggests, or else its folder's.
pub fn guess_kind_of(model: &Path) -> Option<Kind> {
    guess_kind(&item_name_of(model)).or_else(|| guess_kind(&folder_name(model)?))
}

fn folder_name(model: &Path) -> Option<String> {
    Some(model.canonicalize().ok()?.parent()?.file_name()?.to_string_lossy().into_owned())
}

/// The kind that a name such as `Elven_LongBow02` suggests. The last telling word wins, but what follows "of" is
/// ignored: `dagger_of_the_axe_king` is a blade.
pub fn guess_kind(name: &str) -> Option<Kind> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().map(|letter| if letter.is_alphabetic() { letter } else { ' ' }));
    }
    // Longer words also count as the end of a compound, as in "longsword", but "combat" is no bat.
    let tells =
        |word: &str, telling: &str| word == telling || word.ends_with(telling) && !matches!(telling, "bat" | "pike");
    let kind_of =
        |word: &str| WORDS.iter().find(|(_, words)| words.split(' ').any(|it| tells(word, it))).map(|entry| entry.0);
    let words = spaced.split_whitespace().take_while(|&word| word != "of");
    words.filter_map(|word| kind_of(word).or_else(|| kind_of(word.strip_suffix('s')?))).last()
}

/// The text of a commented spec for a model, to be saved beside it, and any warnings.
pub fn draft_spec(model: &Path, kind: Kind) -> Result<(String, Vec<String>), Error> {
    let spec = Spec::new(model, kind);
    let imported = import::read(&spec)?;
    let source = import::prepare(imported.model, &spec)?;
    let measured = measure(&source, &spec);
    let in_item = source.shape.positions.iter().map(|&position| measured.item_from_source.transform_point3(position));
    let [low, high] = crate::mesh::bounds(in_item);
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
