//! The commands, run as a user runs them.

mod browser;
mod reviewing;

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
fn an_item_of_that_name_from_an_earlier_run_is_replaced_only_by_force() {
    let folder = workshop();
    fs::write(folder.path().join("hammer.obj"), hammer()).unwrap();
    assert!(haft(&folder, "build set/hammer.obj --draft --out items").0);
    let (succeeded, _, said) = haft(&folder, "build hammer.obj --draft --out items");
    assert!(!succeeded && said.matches("hammer.obj").count() >= 2 && said.contains("are both called"), "{said}");
    assert!(haft(&folder, "build hammer.obj --draft --out items --force").0);
    // A spec for the same model is the same item, and so is one whose files have moved.
    assert!(haft(&folder, "init hammer.obj").0 && haft(&folder, "build hammer.haft.toml --draft --out items").0);
    fs::rename(folder.path().join("hammer.haft.toml"), folder.path().join("set/hammer.haft.toml")).unwrap();
    assert!(haft(&folder, "build set --out items").0);
}

#[test]
fn a_bare_model_called_scene_is_named_after_its_folder() {
    let folder = workshop();
    fs::create_dir(folder.path().join("maul")).unwrap();
    fs::write(folder.path().join("maul/scene.obj"), hammer()).unwrap();
    assert!(haft(&folder, "build maul/scene.obj --draft --out items").0);
    assert!(folder.path().join("items/maul/maul.glb").is_file());
}

#[test]
fn check_fails_when_the_catalogue_is_out_of_step_and_a_build_mends_that() {
    let (folder, build) = (workshop(), "build set --out out");
    let catalogue = folder.path().join("out/catalogue.json");
    write_specs(&folder, 2, 0.6);
    assert!(haft(&folder, build).0);
    let before = fs::read(&catalogue).unwrap();
    write_specs(&folder, 1, 0.7);
    assert!(haft(&folder, build).0);
    fs::write(&catalogue, before).unwrap();
    fs::remove_dir_all(folder.path().join("out/item1")).unwrap();
    let (succeeded, said, _) = haft(&folder, "check out");
    assert!(!succeeded && said.contains("lacks the latest `item0`") && said.contains("lists `item1`"), "{said}");
    assert!(haft(&folder, build).0);
    assert_sound(&folder, 2);
}

/// The workshop, with `hero.glb` and a built `items/hammer`.
fn armoury() -> TempDir {
    let folder = workshop();
    fs::write(folder.path().join("hero.glb"), haft_samples::mannequin(haft_samples::Physique::Human)).unwrap();
    assert!(haft(&folder, "init set").0 && haft(&folder, "build set --out items").0);
    folder
}

#[test]
fn damaged_data_are_named_by_check_and_by_hold() {
    let folder = armoury();
    let path = folder.path().join("items/hammer/hammer.sockets.json");
    let sound: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    for (pointer, value, cause, can_be_held) in [
        ("/grips", "[]", "no grip", false),
        ("/grips/0/axis", "[0, 0, 0]", "no axis", false),
        ("/grips/0/point", "[1e39, 0, 0]", "no place", false),
        ("/kind", "\"bow\"", "the kind", false),
        ("/version", "2", "later Haft", false),
        ("/levels/0/mesh", "99", "levels of detail", true),
        ("/shapes/0/points", "[[0, 0, 0]]", "outside its shapes", true),
        ("/shapes/0/points", "[]", "1 to 24 points", true),
        ("/shapes/0/points/0", "[0, 9, 0]", "far from the mesh", true),
        ("/grips/0/surface/rings", "[]", "not the mesh's", true),
    ] {
        let mut damaged = sound.clone();
        *damaged.pointer_mut(pointer).unwrap() = serde_json::from_str(value).unwrap();
        fs::write(&path, damaged.to_string()).unwrap();
        let (succeeded, said, _) = haft(&folder, "check items/hammer");
        assert!(!succeeded && said.contains(cause), "{pointer}: {said}");
        let (succeeded, _, said) = haft(&folder, "hold hero.glb items/hammer --out posed.glb");
        assert!(succeeded == can_be_held && (succeeded || said.contains("hammer.sockets.json")), "{pointer}: {said}");
    }
}

#[test]
fn hold_shares_out_hands_and_slots_as_a_game_does() {
    let folder = armoury();
    let line = "hold hero.glb items/hammer items/hammer items/hammer --out posed.glb --json";
    let report: Value = serde_json::from_str(&haft(&folder, line).1).unwrap();
    let bones = report["items"].as_array().unwrap().iter().map(|item| item["bone"].as_str().unwrap());
    assert_eq!(Vec::from_iter(bones), ["RightHand", "LeftHand", "Spine2"]);
    assert!(haft(&folder, "hold hero.glb items/hammer --draw 1 --out posed.glb").2.contains("nothing is drawn"));
    let crowded = format!("hold hero.glb{} --out posed.glb", " items/hammer".repeat(7));
    assert!(haft(&folder, &crowded).2.contains("no free place for `hammer`"));
}

/// Where the item is in a file that `hold` wrote: in the file's own pose, or at a moment of one of its clips.
fn gun_in(folder: &TempDir, clip: Option<(&str, f32)>) -> glam::Affine3A {
    let posed = haft_io::Character::read(&folder.path().join("posed.glb")).unwrap();
    let mut pose = posed.node_pose.clone();
    if let Some((name, seconds)) = clip {
        posed.clips.iter().find(|it| it.name == name).unwrap().sample(seconds, &mut pose);
    }
    let item = posed.joints.iter().position(|joint| joint.name == "hammer").unwrap();
    haft_core::Joint::lineage(&posed.joints, item)
        .fold(glam::Affine3A::IDENTITY, |below, it| pose[it].to_affine() * below)
}

#[test]
fn hold_aims_and_bakes_that_into_every_frame_of_every_clip() {
    let folder = armoury();
    assert!(haft(&folder, "build set/hammer.obj --kind gun --draft --force --out guns").0);
    let hold = |flags: &str| haft(&folder, &format!("hold hero.glb guns/hammer --out posed.glb {flags}"));
    let [yaw, pitch] = [-30_f32, 20.0].map(f32::to_radians);
    let way = glam::vec3a(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());

    assert!(hold("--aim=-30,20 --clip walk --time 0.4").0);
    let still = gun_in(&folder, None);
    assert!(still.z_axis.dot(way) > 0.9999);

    assert!(hold("--aim -30,20 --bake").0);
    assert!(gun_in(&folder, Some(("walk", 0.4))).abs_diff_eq(still, 2e-3));
    for at in [("idle", 1.234), ("walk", 0.0), ("walk", 0.71), ("cast", 0.5)] {
        assert!(gun_in(&folder, Some(at)).z_axis.dot(way) > 0.999, "{at:?}");
    }
    assert!(gun_in(&folder, Some(("walk", 0.0))).abs_diff_eq(gun_in(&folder, Some(("walk", 1.0))), 1e-3), "it loops");
    let [before, after] =
        ["hero.glb", "posed.glb"].map(|file| haft_io::Character::read(&folder.path().join(file)).unwrap());
    let names = |character: &haft_io::Character| Vec::from_iter(character.clips.iter().map(|clip| clip.name.clone()));
    assert_eq!(names(&before), names(&after));
    let mut channels =
        Vec::from_iter(after.clips[1].tracks.iter().map(|it| (it.bone, it.rotations.is_empty(), it.scales.is_empty())));
    channels.sort();
    assert!(channels.windows(2).all(|pair| pair[0] != pair[1]), "glTF allows a joint one channel of each kind");

    for (flags, cause) in [
        ("--aim=10", "give a yaw"),
        ("--aim=0,91", "give a yaw"),
        ("--aim=nan,0", "give a yaw"),
        ("--bake --clip wlak", "`walk`"),
    ] {
        let (succeeded, _, said) = hold(flags);
        assert!(!succeeded && said.contains(cause), "{said}");
    }
}

#[test]
fn hold_and_rig_never_write_over_what_they_are_made_from() {
    let folder = armoury();
    let path = |name: &str| folder.path().join(name);
    // The same hero, with a texture in a file of its own.
    let hero = fs::read(path("hero.glb")).unwrap();
    let text_end = 20 + u32::from_le_bytes(hero[12..16].try_into().unwrap()) as usize;
    let mut document: Value = serde_json::from_slice(&hero[20..text_end]).unwrap();
    (document["buffers"][0]["uri"], document["images"]) =
        ("skin.bin".into(), serde_json::json!([{ "uri": "skin.png" }]));
    fs::write(path("skin.gltf"), document.to_string()).unwrap();
    fs::write(path("skin.bin"), &hero[text_end + 8..]).unwrap();
    fs::copy(path("items/hammer/hammer.png"), path("skin.png")).unwrap();
    fs::write(path("art.png"), "mine").unwrap();
    fs::copy(path("hero.glb"), path("walk.glb")).unwrap();
    fs::copy(path("items/hammer/hammer.glb"), path("maul.glb")).unwrap();
    assert!(haft(&folder, "build maul.glb --draft --out items").0);

    for (line, file) in [
        ("hold hero.glb items/hammer --out hero.glb", "hero.glb"),
        ("hold skin.gltf items/hammer --out skin.glb", "skin.png"),
        ("hold hero.glb items/hammer --out items/hammer/hammer.glb", "items/hammer/hammer.glb"),
        ("hold hero.glb items/maul --out maul.glb", "maul.glb"),
        ("hold hero.glb items/hammer --out set/hammer.haft.toml", "set/hammer.haft.toml"),
        ("hold hero.glb items/hammer --out art.glb", "art.png"),
        ("rig hero.glb walk.glb --out walk.glb", "walk.glb"),
    ] {
        let (before, (succeeded, _, said)) = (fs::read(path(file)).unwrap(), haft(&folder, line));
        assert!(!succeeded && said.contains(file) && fs::read(path(file)).unwrap() == before, "{line}: {said}");
    }
}

#[test]
fn hold_replaces_only_a_picture_that_it_made() {
    let folder = armoury();
    let (line, picture) = ("hold hero.glb items/hammer --out posed.glb", folder.path().join("posed.png"));
    assert!(haft(&folder, line).0 && haft(&folder, line).0);
    let own = fs::read(&picture).unwrap();
    let blank = haft_io::Image::from_fn(1600, 1040, |_, _| [255; 4]).to_png();
    let proof = fs::read(folder.path().join("items/hammer/hammer.png")).unwrap();
    let (mut sheet, software) = haft_io::Image::from_signed_png(&own).unwrap();

    // The first release drew the same sheet, and did not sign it.
    fs::write(&picture, sheet.to_png()).unwrap();
    assert!(haft(&folder, line).0 && fs::read(&picture).unwrap() == own);

    let resaved = sheet.to_signed_png("A paint program");
    sheet.texels[500 * 1600 + 400] = [255, 0, 0, 255];
    let drawn_on = sheet.to_signed_png(&software.unwrap());
    let others = [("a blank", blank), ("a proof", proof), ("resaved", resaved), ("drawn on", drawn_on)];
    for (name, other) in others {
        fs::write(&picture, &other).unwrap();
        let (succeeded, _, said) = haft(&folder, line);
        assert!(!succeeded && said.contains("posed.png") && fs::read(&picture).unwrap() == other, "{name}: {said}");
    }
}

/// The human, with the skin of each joint whose name starts with `from` given to the joint `to`.
fn hero_with_skin_moved(from: &str, to: &str) -> Vec<u8> {
    let mut glb = haft_samples::mannequin(haft_samples::Physique::Human);
    let text_end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let document: Value = serde_json::from_slice(&glb[20..text_end]).unwrap();
    let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let joints = document["skins"][0]["joints"].as_array().unwrap();
    let names = Vec::from_iter(joints.iter().map(|node| document["nodes"][number(node)]["name"].as_str().unwrap()));
    let heir = names.iter().position(|&name| name == to).unwrap();
    for primitive in document["meshes"].as_array().unwrap().iter().flat_map(|it| it["primitives"].as_array().unwrap()) {
        let accessor = &document["accessors"][number(&primitive["attributes"]["JOINTS_0"])];
        let view = &document["bufferViews"][number(&accessor["bufferView"])];
        let bytes = &mut glb[text_end + 8 + number(&view["byteOffset"])..][..number(&view["byteLength"])];
        // There are under 256 joints, so each index is in its first byte, whether it has one or two.
        let width = bytes.len() / (4 * number(&accessor["count"]));
        let moved = bytes.iter_mut().step_by(width).filter(|joint| names[usize::from(**joint)].starts_with(from));
        moved.for_each(|joint| *joint = heir as u8);
    }
    glb
}

#[test]
fn a_part_of_a_hand_with_no_skin_is_not_said_to_touch() {
    let (folder, line) = (armoury(), "hold hero.glb items/hammer --out posed.glb");
    // Left to itself, Haft would not take joints with no skin for a finger.
    fs::write(folder.path().join("hero.rig.toml"), haft(&folder, "rig hero.glb").1).unwrap();
    let contact_with = |from: &str, to: &str| {
        fs::write(folder.path().join("hero.glb"), hero_with_skin_moved(from, to)).unwrap();
        let (_, json, said) = haft(&folder, &format!("{line} --json"));
        serde_json::from_str::<Value>(&json).expect(&said)["items"][0]["contacts"][0].clone()
    };
    let measured =
        |contact: &Value| Vec::from_iter(contact["tip_gaps"].as_array().unwrap().iter().map(Value::is_number));

    let mitten = contact_with("RightHandPinky", "RightHandRing1");
    assert_eq!(measured(&mitten), [true, true, true, true, false], "{mitten}");
    assert!(haft(&folder, line).1.contains("no skin"));

    let stiff_tip = contact_with("RightHandIndex3", "RightHandIndex2");
    assert_eq!(measured(&stiff_tip), [true; 5], "the fingertip is on the segment before: {stiff_tip}");

    let bare = contact_with("RightHand", "RightForeArm");
    assert!(bare["palm_gap"].is_null() && measured(&bare) == [false; 5], "{bare}");
    assert!(haft(&folder, line).1.contains("palm no skin"));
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

    // No sample's spec counts its hands.
    let catalogue: Value =
        serde_json::from_slice(&fs::read(folder.path().join("items/catalogue.json")).unwrap()).unwrap();
    let those = |is_so: fn(&Value) -> bool| {
        let items = catalogue["items"].as_array().unwrap().iter().filter(|item| is_so(item));
        Vec::from_iter(items.map(|item| item["name"].as_str().unwrap()))
    };
    assert_eq!(those(|item| item["grips"][1].is_object()), ["halberd", "rifle"]);
    assert_eq!(those(|item| item["sockets"]["butt"].is_array()), ["rifle"]);
    assert_eq!(those(|item| item["grips"][0]["form"] == "notional"), [""; 0]);

    // On an archery clip the bow hand closes twice, and glTF allows a joint one channel of each kind.
    let archer = haft_io::Character::read(&folder.path().join("goblin_archer.glb")).unwrap();
    assert_eq!(archer.clips.last().map(|clip| clip.tracks.len()), Some(2 * 2 * 15));

    // A second bow takes no code.
    let bow = fs::read_to_string(folder.path().join("sources/bow.haft.toml")).unwrap();
    fs::write(folder.path().join("sources/short bow.haft.toml"), bow.replace("length = 1.3", "length = 1.0")).unwrap();
    let built = statuses(&haft(&folder, "build sources --out items --draft --json").1);
    assert_eq!((built.len(), built.iter().filter(|status| *status == "built").count()), (10, 1));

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
    assert_eq!(haft_io::Character::read(&folder.path().join("whole.glb")).unwrap().clips.len(), 18);

    assert!(haft(&folder, "rig set/hammer.obj").2.contains("holds no rig"));
}

/// Every item is whole, and the catalogue lists just what is there.
fn assert_sound(folder: &TempDir, count: usize) {
    let (is_sound, _, complaints) = haft(folder, "check out");
    assert!(is_sound, "{complaints}");
    let read = |file: String| {
        serde_json::from_slice::<Value>(&fs::read(folder.path().join("out").join(file)).unwrap()).unwrap()
    };
    let catalogue = read("catalogue.json".into());
    assert_eq!(catalogue["items"].as_array().unwrap().len(), count);
    for item in catalogue["items"].as_array().unwrap() {
        assert_eq!(*item, read(format!("{0}/{0}.sockets.json", item["name"].as_str().unwrap())));
    }
}

fn write_specs(folder: &TempDir, count: usize, length: f32) {
    for number in 0..count {
        let spec = format!("source = 'hammer.obj'\nkind = 'hafted'\nlength = {length}");
        fs::write(folder.path().join(format!("set/item{number}.haft.toml")), spec).unwrap();
    }
}

#[test]
fn two_builds_into_one_folder_leave_it_whole_and_in_step() {
    let folder = workshop();
    write_specs(&folder, 4, 0.6);
    let lines = ["build set --out out --force", "build set --out out --draft"];
    let builds =
        lines.map(|line| command(folder.path(), line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    assert!(builds.map(|mut build| build.wait().unwrap().success()) == [true; 2]);
    assert_sound(&folder, 4);
}

/// How far a save has come, by what is in its staging folder.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Saving {
    No,
    WritingFiles,
    LinkingNotes,
    /// The staging folder holds the item that was replaced.
    ClearingUp,
}

#[test]
fn a_build_killed_while_it_saves_loses_nothing() {
    // So many that linking them, and later unlinking them, lasts long enough to be caught at.
    const NOTES: usize = 2000;
    const ATTEMPTS: usize = 20;
    let folder = workshop();
    write_specs(&folder, 1, 0.6);
    assert!(haft(&folder, "build set --out out").0);
    let out = folder.path().join("out");
    let notes = Vec::from_iter((0..NOTES).map(|number| out.join(format!("item0/notes/{number}.txt"))));
    fs::create_dir(out.join("item0/notes")).unwrap();
    notes.iter().for_each(|note| fs::write(note, "mine").unwrap());
    let sockets = || fs::read(out.join("item0/item0.sockets.json")).ok();
    let progress = |before: &Option<Vec<u8>>| {
        let mut entries = fs::read_dir(&out).unwrap().flatten();
        match entries.find(|entry| entry.file_name().to_string_lossy().starts_with(".haft-swap")) {
            None => Saving::No,
            Some(_) if sockets() != *before => Saving::ClearingUp,
            Some(staging) if staging.path().join("fresh/notes").exists() => Saving::LinkingNotes,
            Some(_) => Saving::WritingFiles,
        }
    };
    let mut length = 0.6;
    for wanted in [Saving::WritingFiles, Saving::LinkingNotes, Saving::ClearingUp] {
        let is_caught = |_| {
            length += 0.005;
            write_specs(&folder, 1, length);
            let before = sockets();
            let mut build = command(folder.path(), "build set --out out").stderr(Stdio::null()).spawn().unwrap();
            while progress(&before) < wanted && build.try_wait().unwrap().is_none() {}
            build.kill().and_then(|()| build.wait()).unwrap();
            let killed_at = progress(&before);

            let are_notes_whole = || notes.iter().all(|note| fs::read(note).is_ok_and(|text| text == b"mine"));
            assert!(haft(&folder, "check out/item0").0 && are_notes_whole(), "killed at {killed_at:?}");
            assert!(haft(&folder, "build set --out out").0 && are_notes_whole(), "mended from {killed_at:?}");
            assert!(progress(&before) == Saving::No && sockets() != before, "mended from {killed_at:?}");
            assert_sound(&folder, 1);
            killed_at == wanted
        };
        assert!((0..ATTEMPTS).any(is_caught), "no build was killed at {wanted:?}");
    }
}

/// A limit on the size of a file fails a write just as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_item_as_it_was() {
    let folder = workshop();
    write_specs(&folder, 1, 0.6);
    assert!(haft(&folder, "build set --out out").0);
    let before = fs::read(folder.path().join("out/item0/item0.glb")).unwrap();
    write_specs(&folder, 1, 0.7);
    let script = "trap '' XFSZ; ulimit -f 40; exec \"$0\" build set --out out";
    let output =
        Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_haft")]).current_dir(&folder).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("disk has room"));
    assert_eq!(fs::read(folder.path().join("out/item0/item0.glb")).unwrap(), before);
    assert_sound(&folder, 1);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error_and_no_panic() {
    let folder = armoury();
    for line in ["schema", "completions bash", "check items", "rig hero.glb"] {
        let output = command(folder.path(), line).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert!(output.status.code() == Some(1) && output.stderr.starts_with(b"error: standard output"), "{line}");
    }
}

#[test]
fn completions_name_the_flags_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (is_done, script, _) = haft(&workshop(), &format!("completions {shell}"));
        assert!(is_done && script.contains("left-handed"), "{shell}");
    }
}

#[test]
fn the_schema_has_just_the_keys_and_words_that_a_spec_takes() {
    let schema: Value = serde_json::from_str(&haft(&workshop(), "schema").1).unwrap();
    let spec = &schema["definitions"]["spec"];
    let offered = |line: &str| {
        let error = haft_forge::Spec::parse(&format!("source = 'a.glb'\n{line}"), "a.haft.toml".as_ref()).unwrap_err();
        std::collections::BTreeSet::from_iter(error.mend().split('`').skip(1).step_by(2).map(str::to_owned))
    };
    let keys = &spec["properties"];
    for (table, prefix) in
        [(spec, ""), (&keys["stow"], "stow."), (&keys["stretch"], "stretch."), (&keys["girth"], "girth.")]
    {
        let properties = table["properties"].as_object().unwrap();
        assert_eq!(offered(&format!("{prefix}qqq = 1")), properties.keys().cloned().collect());
        for (key, property) in properties.iter().filter(|(key, it)| it["enum"][0].is_string() && *key != "kind") {
            let words = property["enum"].as_array().unwrap().iter().map(|word| word.as_str().unwrap().to_owned());
            assert_eq!(offered(&format!("{prefix}{key} = 'qqq'")), words.collect());
        }
    }
    assert!(keys.as_object().unwrap().values().all(|key| key["description"].is_string()));
    assert!(!schema.to_string().contains("\"null\""), "TOML has none");
    for key in ["length", "triangles", "occlusion_reach", "draw"] {
        let is_taken = |value: f64| {
            let text = format!("source = 'a.glb'\nkind = 'bow'\n{key} = {value}");
            haft_forge::Spec::parse(&text, "a.haft.toml".as_ref()).is_ok()
        };
        let [least, most] = ["minimum", "maximum"].map(|end| keys[key][end].as_f64().unwrap());
        assert_eq!([least - 1.0, least, most, most + 1.0].map(is_taken), [false, true, true, false], "{key}");
    }
    assert_eq!(keys["kind"]["enum"], serde_json::json!(haft_core::Kind::ALL));
    assert_eq!(
        keys["stow"]["properties"]["slot"]["enum"],
        Value::from_iter(haft_core::Slot::ALL.iter().map(|it| it.name()))
    );
}

#[test]
fn the_manuals_specs_are_read_without_error() {
    for page in ["README.md", "docs/spec.md", "docs/bows.md", "docs/stowing.md"] {
        let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
        for snippet in text.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let (folder, head) = (workshop(), "source = 'hammer.obj'\nkind = 'hafted'\n");
            let spec = if snippet.contains("[budgets") {
                fs::write(folder.path().join("set/haft.toml"), snippet).unwrap();
                head.to_owned()
            } else {
                head.repeat(usize::from(!snippet.contains("source ="))) + snippet
            };
            haft_forge::Spec::parse(&spec, &folder.path().join("set/a.haft.toml")).unwrap();
        }
    }
}
