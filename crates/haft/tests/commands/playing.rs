//! `hold --play` and `--mount`, on the sample carbine.

use std::fs;

use glam::{Affine3A, Vec3};
use haft_io::Character;
use serde_json::Value;

use crate::{armoury, haft};

/// Of the first node of that name, at a moment of the play.
fn place(posed: &Character, node: &str, seconds: f32) -> Affine3A {
    let mut pose = posed.node_pose.clone();
    posed.clips.iter().rfind(|clip| clip.name != "haft_grip").unwrap().sample(seconds, &mut pose);
    let node = posed.joints.iter().position(|joint| joint.name == node).unwrap();
    haft_core::Joint::lineage(&posed.joints, node).fold(Affine3A::IDENTITY, |below, it| pose[it].to_affine() * below)
}

#[test]
fn a_play_is_a_clip_in_which_the_parts_and_the_attachments_move() {
    let folder = armoury();
    haft_samples::write_set(&folder.path().join("samples")).unwrap();
    assert!(haft(&folder, "build samples/carbine.haft.toml samples/foregrip.haft.toml --out items --draft").0);
    let played = |flags: &str| {
        let (succeeded, said, complaint) =
            haft(&folder, &format!("hold hero.glb items/carbine {flags} --out posed.glb --json"));
        assert!(succeeded, "{complaint}");
        (Character::read(&folder.path().join("posed.glb")).unwrap(), serde_json::from_str::<Value>(&said).unwrap())
    };

    let (posed, report) = played("--play reload --mount under_rail=items/foregrip");
    let on_gun = |node, seconds| {
        Vec3::from((place(&posed, "carbine", seconds).inverse() * place(&posed, node, seconds)).translation)
    };
    let strayed = |node, seconds| on_gun(node, seconds).distance(on_gun(node, 0.0));
    assert!(posed.clips.iter().any(|clip| clip.name == "haft_reload"));
    assert!(strayed("Magazine", 1.2) > 0.15 && strayed("Magazine", 2.2) < 1e-3 && strayed("foregrip", 1.2) < 1e-3);
    assert!(report["items"][0]["contacts"][1]["palm_gap"].as_f64().unwrap() < 0.005, "{report}");

    let (posed, _) = played("--play pick-up");
    assert!(place(&posed, "carbine", 0.3).translation.y < 0.05 && place(&posed, "carbine", 1.6).translation.y > 0.8);

    fs::remove_file(folder.path().join("posed.glb")).unwrap();
    for (flags, words) in [
        ("items/carbine --mount rail=items/foregrip", "it has `butt`"),
        ("items/carbine --mount items/foregrip", "a socket and a folder"),
        ("items/hammer --play reload", "name a gun first"),
    ] {
        let (succeeded, _, said) = haft(&folder, &format!("hold hero.glb {flags} --out posed.glb"));
        let said = Vec::from_iter(said.split_whitespace().filter(|word| *word != "│")).join(" ");
        assert!(!succeeded && said.contains(words) && !folder.path().join("posed.glb").exists(), "{said}");
    }
}
