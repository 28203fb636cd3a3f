//! Everything that the demo, the examples and the studio start from.

use std::path::Path;
use std::{fs, io};

use crate::{Physique, first_person_arms, mannequin, write_set};

/// Puts the sample set in `folder/sources`, and `human.glb`, `goblin.glb` and `arms.glb` in `folder`.
///
/// They are there to be played with, so whatever already exists is left as it is.
pub fn write_demo(folder: &Path) -> io::Result<()> {
    let makers: [(_, fn(&Path) -> io::Result<()>); 4] = [
        ("sources", write_set),
        ("human.glb", |path| fs::write(path, mannequin(Physique::Human))),
        ("goblin.glb", |path| fs::write(path, mannequin(Physique::Goblin))),
        ("arms.glb", |path| fs::write(path, first_person_arms())),
    ];
    fs::create_dir_all(folder)?;
    for (name, make) in makers.into_iter().filter(|(name, _)| !folder.join(name).exists()) {
        let staging = tempfile::Builder::new().prefix(".haft-").tempdir_in(folder)?;
        make(&staging.path().join(name))?;
        fs::rename(staging.path().join(name), folder.join(name))?;
    }
    Ok(())
}
