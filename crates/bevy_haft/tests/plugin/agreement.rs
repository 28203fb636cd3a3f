//! The plugin and `haft hold` give the same pose for the same input.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_haft::{Carrying, Place};
use haft_forge::{Figure, HoldOptions};
use haft_io::Character;
use serde_json::{Value, json};

use crate::game::Mode;
use crate::rigs::{Copied, amend};

/// Metres, and the same figure for each entry of a matrix.
const TOLERANCE: f32 = 2e-4;

fn node(document: &Value, name: &str) -> usize {
    document["nodes"].as_array().unwrap().iter().position(|node| node["name"] == name).unwrap()
}

/// Roles that no name would suggest: the chest is low, and the index and middle fingers have changed places.
fn give_roles(document: &mut Value) {
    let mut bones = json!({ "chest": { "node": node(document, "Spine1") } });
    for (role, name) in [("Index", "Middle"), ("Middle", "Ring"), ("Ring", "Pinky")] {
        for (part, number) in ["Proximal", "Intermediate", "Distal"].into_iter().zip(1..) {
            bones[format!("right{role}{part}")] =
                json!({ "node": node(document, &format!("RightHand{name}{number}")) });
        }
    }
    document["extensions"] = json!({ "VRMC_vrm": { "humanoid": { "humanBones": bones } } });
    document["extensionsUsed"] = json!(["VRMC_vrm"]);
}

/// Saved out of its bind pose, and with a fingertip that is a node but in no skin.
fn unsettle(document: &mut Value) {
    let (arm, last, tip) =
        (node(document, "LeftForeArm"), node(document, "RightHandIndex3"), document["nodes"].as_array().unwrap().len());
    document["nodes"][arm]["rotation"] = json!(Quat::from_rotation_y(0.6));
    document["nodes"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "name": "RightHandIndex3_end", "translation": [-0.02, -0.01, 0] }));
    document["nodes"][last]["children"].as_array_mut().unwrap().insert(0, json!(tip));
}

#[test]
fn the_plugin_poses_a_character_as_haft_hold_does() {
    let copy = Copied::of_demo();
    for (file, change) in [("roles.glb", give_roles as fn(&mut Value)), ("unsettled.glb", unsettle)] {
        std::fs::copy(copy.path().join("human.glb"), copy.path().join(file)).unwrap();
        amend(&copy.path().join(file), |document, _| change(document));
    }
    let mut game = copy.game(Mode::Headless);
    for (file, items, clip, is_left_handed) in [
        ("human.glb", &["bow", "sword"][..], "draw", false),
        ("human.glb", &["pistol", "tome", "axe"], "aim", true),
        ("human.glb", &["halberd"], "walk", false),
        ("human.glb", &["sword", "shield", "rifle"], "idle", true),
        ("roles.glb", &["sword", "tome", "staff"], "swing", false),
        ("unsettled.glb", &["axe"], "walk", false),
    ] {
        let (mut options, is_drawing) = (HoldOptions::default(), clip == "draw");
        (options.clip, options.time, options.draw) = (Some(clip.into()), 0.8, is_drawing.then_some(1.0));
        options.main = if is_left_handed { bevy_haft::Side::Left } else { bevy_haft::Side::Right };
        let folders = Vec::from_iter(items.iter().map(|item| copy.path().join("items").join(item)));
        let out = copy.path().join("posed.glb");
        Figure::load(&copy.path().join(file)).unwrap().hold(&folders, &options, &out).unwrap();
        let held = Character::read(&out).unwrap();

        let place = |item: &str| if is_drawing && item != "bow" { Place::Stowed } else { Place::Drawn };
        let mut carrying = items.iter().fold(Carrying::default(), |carrying, item| carrying.with(*item, place(item)));
        (carrying.string_held, carrying.left_handed) = (is_drawing, is_left_handed);
        let character = game.character(file, carrying);
        game.pose(character, clip, 0.8);
        game.tick(120);

        let joints = Character::read(&copy.path().join(file)).unwrap().joints;
        let names = joints.iter().map(|joint| joint.name.as_str()).chain(items.iter().copied());
        for name in names.filter(|name| !name.is_empty()) {
            let lineage =
                haft_core::Joint::lineage(&held.joints, held.joints.iter().position(|it| it.name == name).unwrap());
            let by_hold = lineage.fold(Affine3A::IDENTITY, |below, joint| held.node_pose[joint].to_affine() * below);
            assert!(game.place(character, name).abs_diff_eq(by_hold, TOLERANCE), "{name} of {file} in {clip}");
        }
        let chest = game.ask(move |gear| gear.rig(character).unwrap().describe().body.chest).unwrap();
        assert_eq!(chest, if file == "roles.glb" { "Spine1" } else { "Spine2" });
    }
}
