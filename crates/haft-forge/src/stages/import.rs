//! From a spec to a clean source.

use haft_io::{Import, Model};

use crate::Error;
use crate::geometry::source::Source;
use crate::spec::{Green, Spec, most_like};
use crate::stages::clean::clean;

pub fn read(spec: &Spec) -> Result<Import, Error> {
    if !spec.source.is_file() {
        let folder = spec.source.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut beside: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        beside.sort();
        let wanted = spec.source.file_name().unwrap_or_default().to_string_lossy();
        let mend =
            most_like(&wanted, beside.iter().map(String::as_str).filter(|name| haft_io::is_model_path(name.as_ref())))
                .map_or("give the model's path from the spec's folder".to_owned(), |name| {
                    format!("did you mean `{name}`?")
                });
        return Err(spec.error_at("source", format!("there is no file {}", spec.source.display()), mend));
    }
    Ok(haft_io::read(&spec.source)?)
}

/// Leaves out what the spec excludes, and cleans the rest.
pub fn prepare(mut model: Model, spec: &Spec) -> Result<Source, Error> {
    let mut is_excluded = vec![false; model.parts.len()];
    for word in &spec.exclude {
        let matches = named(&model, word);
        if !matches.contains(&true) {
            let names: std::collections::BTreeSet<_> =
                model.parts.iter().flat_map(|part| &part.names).map(String::as_str).collect();
            let mend = match most_like(word, names.iter().copied()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("its names are {:?}", Vec::from_iter(names.iter().take(20))),
            };
            return Err(spec.error_at("exclude", format!("the model has no node or mesh called `{word}`"), mend));
        }
        is_excluded.iter_mut().zip(matches).for_each(|(is_excluded, matches)| *is_excluded |= matches);
    }
    model.parts = model
        .parts
        .into_iter()
        .zip(is_excluded)
        .filter(|(_, is_excluded)| !is_excluded)
        .map(|(part, _)| part)
        .collect();
    if model.parts.is_empty() {
        return Err(spec.error_at("exclude", "nothing of the model is left", "exclude less"));
    }
    if spec.green == Green::Down {
        let mut normal_maps: Vec<_> =
            model.materials.iter().filter_map(|material| Some(material.normal_map?.image)).collect();
        normal_maps.sort_unstable();
        normal_maps.dedup();
        for image in normal_maps {
            model.images[image].texels.iter_mut().for_each(|texel| texel[1] = u8::MAX - texel[1]);
        }
    }
    clean(model).filter(|source| source.shape.area().is_normal()).ok_or_else(|| {
        Error::new(&spec.source, "none of its faces has any area", "check its scale, and export it again")
    })
}

/// Which parts a word names: those called exactly that or, if none is, those whose names contain it.
fn named(model: &Model, word: &str) -> Vec<bool> {
    let word = word.to_lowercase();
    let those = |is_match: &dyn Fn(&str) -> bool| -> Vec<bool> {
        model.parts.iter().map(|part| part.names.iter().any(|name| is_match(&name.to_lowercase()))).collect()
    };
    Some(those(&|name| name == word))
        .filter(|exact| exact.contains(&true))
        .unwrap_or_else(|| those(&|name| name.contains(&word)))
}
