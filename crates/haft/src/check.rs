//! `haft check`.

use std::path::{Path, PathBuf};

use haft_core::Doubt;
use haft_forge::Output;
use serde_json::json;

use crate::{Outcome, counted, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// An output folder, or one item's folder.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also fail an item that has an open doubt.
    #[arg(long)]
    strict: bool,
    /// Print each item's faults and doubts as JSON.
    #[arg(long)]
    json: bool,
}

/// An item's folder, or the catalogue.
struct Checked {
    path: PathBuf,
    faults: Vec<String>,
    /// Each with the name of the item, or of the part of its kit, that it concerns.
    doubts: Vec<(String, Doubt)>,
}

impl Checked {
    fn item(folder: &Path) -> Self {
        let faults = haft_forge::check(folder).unwrap_or_else(|error| vec![format!("{error}; {}", error.mend())]);
        let item = haft_forge::load_item(folder);
        let parts = item.iter().flat_map(|item| item.with_kit());
        let doubts = parts.flat_map(|part| part.doubts.iter().map(|doubt| (part.name.clone(), doubt.clone())));
        Self { path: folder.to_owned(), faults, doubts: doubts.collect() }
    }

    fn passes(&self, strict: bool) -> bool {
        self.faults.is_empty() && (self.doubts.is_empty() || !strict)
    }

    fn to_json(&self) -> serde_json::Value {
        let doubts = Vec::from_iter(self.doubts.iter().map(|(name, doubt)| json!({ "item": name, "doubt": doubt })));
        json!({ "path": self.path.display().to_string(), "faults": self.faults, "doubts": doubts })
    }

    fn print(&self, strict: bool) {
        say(format!("{} {}", if self.passes(strict) { "ok  " } else { "FAIL" }, self.path.display()));
        self.faults.iter().for_each(|fault| say(format!("       {fault}")));
        self.doubts.iter().for_each(|(name, doubt)| say(format!("       in `{name}`, {doubt}")));
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    let output = Output::new(&arguments.folder);
    let mut folders = output.item_folders()?;
    if folders.is_empty() {
        folders.push(arguments.folder.clone());
    }
    let stale_catalogue = output.check_catalogue().filter(|(_, faults)| !faults.is_empty());
    let stale_catalogue = stale_catalogue.map(|(path, faults)| Checked { path, faults, doubts: Vec::new() });
    let checked = Vec::from_iter(folders.iter().map(|folder| Checked::item(folder)).chain(stale_catalogue));
    if arguments.json {
        say(format!("{:#}", json!({ "items": Vec::from_iter(checked.iter().map(Checked::to_json)) })));
    } else {
        checked.iter().for_each(|it| it.print(arguments.strict));
        let unsound = checked.iter().filter(|it| !it.faults.is_empty()).count();
        let doubted = checked.iter().filter(|it| !it.doubts.is_empty()).count();
        say(format!("{} checked, {unsound} to build again, {doubted} in doubt", counted(folders.len(), "item")));
    }
    Ok(checked.iter().all(|it| it.passes(arguments.strict)))
}
