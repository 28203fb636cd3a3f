//! Leaves out the nodes and meshes that a spec excludes.

use haft_io::Model;

use super::mend_of_unknown;
use crate::{Error, Spec};

/// Each word must name something in the item's own source.
pub fn check_words(model: &Model, spec: &Spec) -> Result<(), Error> {
    let is_unknown = |word: &&String| {
        let word = Word::new(word, model);
        !names_in(model).any(|name| word.names(name))
    };
    let Some(word) = spec.exclude.iter().find(is_unknown) else { return Ok(()) };
    let cause = format!("the model has no node or mesh called `{word}`");
    Err(spec.error_at("exclude", cause, mend_of_unknown(word, names_in(model).map(String::as_str))))
}

pub fn apply(model: &mut Model, spec: &Spec) -> Result<(), Error> {
    if spec.exclude.is_empty() {
        return Ok(());
    }
    let words = Vec::from_iter(spec.exclude.iter().map(|word| Word::new(word, model)));
    let is_kept = |names: &[String]| !names.iter().any(|name| words.iter().any(|word| word.names(name)));
    model.retain_parts(|part| is_kept(&part.names));
    model.markers.retain(|marker| is_kept(&marker.names));
    if model.parts.is_empty() {
        return Err(spec.error_at("exclude", "nothing of the model is left", "exclude less"));
    }
    Ok(())
}

/// Names what is called exactly that or, if nothing is, whatever has it in its name.
struct Word {
    in_lower_case: String,
    is_whole_name: bool,
}

impl Word {
    fn new(word: &str, model: &Model) -> Self {
        let in_lower_case = word.to_lowercase();
        let mut of_meshes = model.all_parts().flat_map(|part| &part.names);
        Self { is_whole_name: of_meshes.any(|name| name.to_lowercase() == in_lower_case), in_lower_case }
    }

    fn names(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        if self.is_whole_name { name == self.in_lower_case } else { name.contains(&self.in_lower_case) }
    }
}

fn names_in(model: &Model) -> impl Iterator<Item = &String> {
    model.all_parts().flat_map(|part| &part.names).chain(model.markers.iter().flat_map(|marker| &marker.names))
}
