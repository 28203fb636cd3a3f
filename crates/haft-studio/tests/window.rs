//! The real program, in a real window. `scripts/test` provides a display where there is none.

use std::fs;
use std::process::Command;

const STUDIO: &str = env!("CARGO_BIN_EXE_haft-studio");

#[test]
fn the_studio_builds_a_set_edits_it_and_plays_in_third_and_first_person() {
    let (folder, samples) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    haft_samples::write_set(samples.path()).unwrap();
    // Nothing else in the studio is this colour.
    let mut bow = haft_io::read(&samples.path().join("bow.glb")).unwrap().model;
    bow.materials.fill(haft_io::Material::plain([1.0, 0.0, 1.0].into(), 1.0, 0.0));
    bow.parts.iter_mut().for_each(|part| part.colours.clear());
    fs::write(samples.path().join("bow.glb"), haft_io::Glb::new("bow", &bow).into_bytes()).unwrap();
    let spec = format!(
        "source = '{}'\nkind = 'bow'\ntriangles = 800\ntexture = 64\n",
        samples.path().join("bow.glb").display()
    );
    fs::write(folder.path().join("bow.haft.toml"), &spec).unwrap();

    let output = Command::new(STUDIO).arg(folder.path()).arg("--pictures").arg(samples.path()).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !log.contains("ERROR") && !log.contains("bevy_haft"), "{log}");
    assert!(folder.path().join("items/bow/bow.glb").is_file());
    assert_eq!(fs::read_to_string(folder.path().join("bow.haft.toml")).unwrap(), spec);

    let [editing, third, first] = ["editing", "third_person", "first_person"]
        .map(|name| image::open(samples.path().join(format!("studio_{name}.jpg"))).unwrap().into_rgb8());
    let is_bow = |&&image::Rgb([red, green, blue]): &&image::Rgb<u8>| red.min(blue).saturating_sub(green) > 50;
    let [editing, third, first] = [editing, third, first].map(|picture| picture.pixels().filter(is_bow).count());
    assert!(editing > 300 && third > 300, "the bow covers {editing} pixels while edited and {third} in play");
    assert!(first > 2 * third, "in first person it is close to the eye, and covers {first} pixels to {third}");
}

#[test]
fn a_folder_that_is_not_there_is_named() {
    let output = Command::new(STUDIO).arg("no/such/folder").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("no/such/folder: there is no such folder"));
}
