//! Gives the pipeline a digest of its own code, so that any change to it makes earlier items out of date.

mod digest;

use std::path::Path;

/// From this crate's folder. A package from a registry has only the first, and its version stands for the rest.
const SOURCES: [&str; 4] = ["src", "../haft-io/src", "../haft-core/src", "../../Cargo.lock"];

fn main() -> std::io::Result<()> {
    let sources = Vec::from_iter(SOURCES.into_iter().map(Path::new).filter(|source| source.exists()));
    for source in &sources {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    println!("cargo::rustc-env=HAFT_SOURCE_DIGEST={}", digest::of(&sources)?);
    Ok(())
}
