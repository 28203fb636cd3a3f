//! `haft demo`.

use std::path::PathBuf;

use miette::miette;

use crate::{Outcome, build};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to work in.
    #[arg(long, value_name = "DIR", default_value = "haft-demo")]
    out: PathBuf,
    /// Take a quick look, with small meshes and small maps.
    #[arg(long)]
    draft: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let sources = arguments.out.join("sources");
    // They are there to be played with, so a second run keeps any edits.
    if !sources.exists() {
        eprintln!("Making the sample models in {}", sources.display());
        let made = std::fs::create_dir_all(&arguments.out).and_then(|()| {
            let staging = tempfile::tempdir_in(&arguments.out)?;
            let fresh = staging.path().join("sources");
            std::fs::create_dir(&fresh)?;
            haft_samples::write_set(&fresh)?;
            std::fs::rename(fresh, &sources)
        });
        made.map_err(|error| miette!(help = "choose another `--out`", "{}: {error}", sources.display()))?;
    }
    let out = arguments.out.join("items");
    build::run(&build::Arguments { paths: vec![sources], out, draft: arguments.draft, ..Default::default() })
}
