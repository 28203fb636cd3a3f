//! `haft init`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use haft_core::Kind;
use haft_forge::{SPEC_SUFFIX, Spec};
use miette::miette;

use crate::{Outcome, complain, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// Models, or folders of them.
    #[arg(required = true, value_name = "MODEL")]
    paths: Vec<PathBuf>,
    /// What they are [default: guessed from their names].
    #[arg(long)]
    kind: Option<Kind>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut is_well = true;
    for path in &arguments.paths {
        let models = if path.is_dir() { haft_forge::find_models(path)? } else { vec![path.clone()] };
        if models.is_empty() {
            return Err(miette!(
                help = "Haft reads GLB, glTF, FBX, OBJ, PLY and STL",
                "{}: there are no models here",
                path.display()
            ));
        }
        for model in models {
            is_well &= write_spec(&model, arguments.kind).inspect_err(complain).is_ok();
        }
    }
    Ok(is_well)
}

/// A spec that is already there is left alone.
fn write_spec(model: &Path, kind: Option<Kind>) -> miette::Result<()> {
    let path = model.with_file_name(format!("{}{SPEC_SUFFIX}", haft_forge::item_name_of(model)));
    if path.exists() {
        say(format!("Kept {}", path.display()));
        let is_other = |spec: &Spec| spec.source.canonicalize().ok() != model.canonicalize().ok();
        if let Some(Spec { source, .. }) = Spec::load(&path).ok().filter(is_other) {
            eprintln!("warning: {}: that spec is for {}. Rename one of them.", model.display(), source.display());
        }
        return Ok(());
    }
    let (text, warnings) = haft_forge::draft_spec(model, kind_of(model, kind)?)?;
    warnings.iter().for_each(|warning| eprintln!("warning: {}: {warning}", model.display()));
    create(&path, &text).map_err(|error| {
        miette!(
            help = "check that the folder can be written to and that its disk has room",
            "{}: {error}",
            path.display()
        )
    })?;
    say(format!("Wrote {}", path.display()));
    Ok(())
}

/// Half a spec would be kept by the next run as if it were the user's, so the file appears whole or not at all.
fn create(path: &Path, text: &str) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut fresh = tempfile::Builder::new().prefix(".haft-").make_in(folder, |path| fs::File::create_new(path))?;
    fresh.write_all(text.as_bytes())?;
    Ok(fresh.persist_noclobber(path).map(drop)?)
}

/// The kind that was given, or else the one that the model's name or its folder's suggests.
pub fn kind_of(model: &Path, given: Option<Kind>) -> miette::Result<Kind> {
    if !model.exists() {
        return Err(miette!(help = "check the path", "{}: there is no such file or folder", model.display()));
    }
    given.or_else(|| haft_forge::guess_kind_of(model)).ok_or_else(|| {
        let kinds = Vec::from_iter(Kind::ALL.iter().map(|kind| kind.name())).join(", ");
        miette!(
            help = format!("add `--kind` and one of {kinds}"),
            "{}: its name does not say what it is",
            model.display()
        )
    })
}
