//! `haft demo`.

use std::path::{Path, PathBuf};

use haft_forge::{Figure, HoldOptions, Output};

use miette::miette;

use crate::{Outcome, build, say};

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
    if !sources.exists() {
        eprintln!("Making the sample models in {}", sources.display());
    }
    haft_samples::write_demo(&arguments.out)
        .map_err(|error| miette!(help = "choose another `--out`", "{}: {error}", arguments.out.display()))?;
    let out = arguments.out.join("items");
    let is_built = build::run(&build::Arguments {
        paths: vec![sources],
        out: out.clone(),
        draft: arguments.draft,
        ..Default::default()
    })?;
    if is_built {
        let lineup = arguments.out.join("set.png");
        Output::new(&out).write_lineup(&lineup)?;
        say(format!("Open {}", lineup.display()));
        dress_mannequins(&arguments.out, &out)?;
    }
    Ok(is_built)
}

fn dress_mannequins(folder: &Path, items: &Path) -> miette::Result<()> {
    let scenes: [(_, _, _, &[_]); 2] = [
        ("adventurer", "human.glb", None, &["sword", "tome", "bow", "staff", "pistol"]),
        ("goblin_archer", "goblin.glb", Some(1.0), &["bow", "axe"]),
    ];
    for (name, body, draw, carried) in scenes {
        let body = folder.join(body);
        let mut options = HoldOptions::default();
        (options.clip, options.time, options.draw) =
            (Some(if draw.is_some() { "draw" } else { "idle" }.to_owned()), 1.0, draw);
        let folders = Vec::from_iter(carried.iter().map(|item| items.join(item)));
        let report = Figure::load(&body)?.hold(&folders, &options, &folder.join(format!("{name}.glb")))?;
        say(format!("Open {}", report.picture.display()));
    }
    Ok(())
}
