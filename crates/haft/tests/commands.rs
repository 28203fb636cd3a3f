//! The commands, run as a user runs them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A square bar, 0.6 m long, with a block on its upper end.
fn hammer() -> String {
    let block = |x: f32, [bottom, top]: [f32; 2], z: f32| {
        let corner =
            |bits: usize| format!("v {} {} {}\n", [-x, x][bits & 1], [bottom, top][bits >> 1 & 1], [-z, z][bits >> 2]);
        (0..8).map(corner).collect::<String>()
            + "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n"
    };
    block(0.014, [0.0, 0.56], 0.016) + &block(0.03, [0.53, 0.6], 0.08)
}

/// A folder with `set/hammer.obj` in it, whose items get small maps.
fn workshop() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("set")).unwrap();
    fs::write(folder.path().join("set/hammer.obj"), hammer()).unwrap();
    fs::write(folder.path().join("set/haft.toml"), "budgets.all.texture = 64").unwrap();
    folder
}

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_haft"));
    command.current_dir(folder).args(line.split(' '));
    command
}

/// Whether it succeeded, and what it printed to each stream.
fn haft(folder: &TempDir, line: &str) -> (bool, String, String) {
    let output = command(folder.path(), line).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn statuses(json: &str) -> Vec<String> {
    let json: Value = serde_json::from_str(json).unwrap();
    json["items"].as_array().unwrap().iter().map(|item| item["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_folder_is_initialised_built_once_and_checked() {
    let folder = workshop();
    assert!(haft(&folder, "init set").1.contains("Wrote"));
    assert!(haft(&folder, "init set").1.contains("Kept"));
    assert_eq!(statuses(&haft(&folder, "build set --out items --json").1), ["built"]);
    assert_eq!(statuses(&haft(&folder, "build set --out items --json").1), ["unchanged"]);
    assert_eq!(statuses(&haft(&folder, "build set --out items --json --force").1), ["built"]);
    assert_eq!(statuses(&haft(&folder, "build set --out items --json --draft").1), ["built"]);
    assert!(haft(&folder, "check items").0 && haft(&folder, "check items/hammer").0);
}

#[test]
fn check_fails_when_the_data_and_the_mesh_disagree() {
    let folder = workshop();
    assert!(haft(&folder, "build set/hammer.obj --kind hafted --draft --out items").0);
    let path = folder.path().join("items/hammer/hammer.sockets.json");
    let mut sockets: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    sockets["grips"][0]["thickness"] = 0.04.into();
    fs::write(path, sockets.to_string()).unwrap();
    let (succeeded, said, _) = haft(&folder, "check items");
    assert!(!succeeded && said.contains("40.0 mm thick") && said.contains("the mesh is 28.0 mm"), "{said}");
}

#[test]
fn one_bad_item_does_not_stop_the_rest() {
    let folder = workshop();
    haft(&folder, "init set");
    fs::write(folder.path().join("set/broken.haft.toml"), "source = 'hammer.obj'\nkind = 'hafted'\nlenght = 1")
        .unwrap();
    let (succeeded, json, said) = haft(&folder, "build set --out items --json");
    assert!(!succeeded && said.contains("broken.haft.toml:3") && said.contains("did you mean `length`?"), "{said}");
    assert_eq!(statuses(&json), ["failed", "built"]);
    assert!(fs::read_to_string(folder.path().join("items/catalogue.json")).unwrap().contains("hammer/hammer.glb"));
}

#[test]
fn strict_turns_a_warning_into_a_failure_and_writes_nothing() {
    let folder = workshop();
    fs::write(folder.path().join("set/hammer.obj"), format!("mtllib lost.mtl\n{}", hammer())).unwrap();
    haft(&folder, "init set");
    assert!(!haft(&folder, "build set --out items --strict").0 && !folder.path().join("items/hammer").exists());
    let (succeeded, _, said) = haft(&folder, "build set --out items");
    assert!(succeeded && said.contains("lost.mtl"));
    assert!(!haft(&folder, "build set --out items --strict").0, "an unchanged item still has its warning");
}

#[test]
fn two_items_of_one_name_are_an_error_that_names_both() {
    let folder = workshop();
    haft(&folder, "init set");
    let (succeeded, _, said) = haft(&folder, "build set set/hammer.obj --out items");
    assert!(!succeeded && said.contains("hammer.haft.toml and set/hammer.obj"), "{said}");
}

#[test]
fn watch_builds_again_when_a_spec_is_saved() {
    let folder = workshop();
    let save = |length| {
        fs::write(
            folder.path().join("set/a.haft.toml"),
            format!("source = 'hammer.obj'\nkind = 'hafted'\nlength = {length}"),
        )
    };
    save("0.5").unwrap();
    let mut child = command(folder.path(), "build set --out items --watch")
        .stderr(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let stderr = BufReader::new(child.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let says = |words: &str| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(120)).ok())
            .any(|line| line.contains(words))
    };
    let has_rebuilt = says("Watching") && save("0.75").is_ok() && says("0.75 m");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(has_rebuilt);
}

#[test]
fn the_demo_is_a_set_like_any_other_and_its_mannequins_hold_it() {
    let folder = workshop();
    let (succeeded, said, warned) = haft(&folder, "demo --draft --out .");
    assert!(succeeded && said.contains("index.html") && !warned.contains("warning"), "{warned}");
    assert!(haft(&folder, "check items").0);

    // On an archery clip the bow hand closes twice, and glTF allows a joint one channel of each kind.
    let archer = haft_io::Character::read(&folder.path().join("goblin_archer.glb")).unwrap();
    assert_eq!(archer.clips.last().map(|clip| clip.tracks.len()), Some(2 * 2 * 15));

    // A second bow takes no code.
    let bow = fs::read_to_string(folder.path().join("sources/bow.haft.toml")).unwrap();
    fs::write(folder.path().join("sources/short bow.haft.toml"), bow.replace("length = 1.3", "length = 1.0")).unwrap();
    let built = statuses(&haft(&folder, "build sources --out items --draft --json").1);
    assert_eq!((built.len(), built.iter().filter(|status| *status == "built").count()), (7, 1));

    for line in
        ["human.glb items/sword items/tome --clip swing --time 0.4", "goblin.glb items/bow --draw 0.8 --left-handed"]
    {
        let report: Value =
            serde_json::from_str(&haft(&folder, &format!("hold {line} --out posed.glb --json")).1).unwrap();
        let contact = &report["items"][0]["contacts"][0];
        assert!(contact["hand"] == "right" && contact["sinking"].as_f64().unwrap() < 0.003, "{report}");
        assert!(contact["tip_gaps"].as_array().unwrap().iter().all(|gap| gap.as_f64().unwrap() < 0.005), "{report}");
        let posed = haft_io::Character::read(&folder.path().join("posed.glb")).unwrap();
        assert_eq!(
            posed.clips.last().map(|clip| (clip.name.as_str(), clip.tracks.len())),
            Some(("haft_grip", 2 * 2 * 15))
        );
        let item = posed.joints.iter().find(|joint| report["items"][0]["name"] == joint.name).unwrap();
        assert_eq!(posed.joints[item.parent.unwrap()].name, "RightHand");
    }
}

#[test]
fn what_rig_prints_is_a_rig_file_and_clips_are_gathered_by_joint_name() {
    let folder = workshop();
    for name in ["hero.glb", "moves.glb"] {
        fs::write(folder.path().join(name), haft_samples::mannequin(haft_samples::Physique::Goblin)).unwrap();
    }
    let found = haft(&folder, "rig hero.glb").1;
    fs::write(folder.path().join("hero.rig.toml"), found.replace("chest = \"Spine2\"", "chest = \"Spine1\"")).unwrap();
    assert!(haft(&folder, "rig hero.glb moves.glb --out whole.glb").1.contains("chest = \"Spine1\""));
    assert_eq!(haft_io::Character::read(&folder.path().join("whole.glb")).unwrap().clips.len(), 14);
    assert!(haft(&folder, "rig hero.glb --out hero.glb").2.contains("the character's own file"));
    assert!(haft(&folder, "rig set/hammer.obj").2.contains("holds no rig"));
}
