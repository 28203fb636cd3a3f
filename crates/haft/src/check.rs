//! `haft check`.

use std::path::PathBuf;

use haft_forge::Output;
use serde_json::json;

use crate::{Outcome, counted, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// An output folder, or one item's folder.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print each item's faults as JSON.
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let output = Output::new(&arguments.folder);
    let mut folders = output.item_folders()?;
    if folders.is_empty() {
        folders.push(arguments.folder.clone());
    }
    let faults =
        |folder: &PathBuf| haft_forge::check(folder).unwrap_or_else(|error| vec![format!("{error}; {}", error.mend())]);
    let stale_catalogue = output.check_catalogue().filter(|(_, faults)| !faults.is_empty());
    let checked = folders.iter().map(|folder| (folder.clone(), faults(folder))).chain(stale_catalogue);
    let checked: Vec<_> = checked.map(|(path, faults)| (path.display().to_string(), faults)).collect();
    let unsound = checked.iter().filter(|(_, faults)| !faults.is_empty()).count();
    if arguments.json {
        let entries = checked.iter().map(|(folder, faults)| json!({ "path": folder, "faults": faults }));
        say(format!("{:#}", json!({ "items": Vec::from_iter(entries) })));
    } else {
        for (folder, faults) in &checked {
            say(format!("{} {folder}", if faults.is_empty() { "ok  " } else { "FAIL" }));
            faults.iter().for_each(|fault| say(format!("       {fault}")));
        }
        say(format!("{} checked, {unsound} to build again", counted(folders.len(), "item")));
    }
    Ok(unsound == 0)
}
