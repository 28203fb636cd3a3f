//! Catalogues, the cache of fits, and the rig builder.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use haft_core::{Catalogue, Influence, Item, Library, Loadout, Part, Place, RigBuilder, RigFile, Side, Wielder};

use crate::body::{Body, pose_at};
use crate::items::{bow_with_kit, staff, sword};

#[test]
fn a_later_catalogue_hides_an_earlier_one_even_when_that_is_loaded_again() {
    let (mut library, mut longer) = (Library::default(), sword());
    (longer.bounds[1].y, longer.files.checksum) = (2.0, "other".into());
    let base = Catalogue::new(vec![sword(), bow_with_kit()]);
    assert!(library.add_catalogue("base", &base).is_empty());
    let bow = library.get("bow").unwrap().item.clone();
    assert!(
        matches!(&library.add_catalogue("mod", &Catalogue::new(vec![longer.clone()]))[..], [it] if *it.item == longer)
    );
    assert!(library.add_catalogue("base", &base).is_empty());

    let sources = library.entries().map(|it| format!("{} of {} in {}", it.item.name, it.owner.name, it.source));
    let expected =
        ["blade of blade in mod", "bow of bow in base", "bow.arrow of bow in base", "bow.quiver of bow in base"];
    assert_eq!(Vec::from_iter(sources), expected);
    assert!(Arc::ptr_eq(&bow, &library.get("bow").unwrap().item));
}

#[test]
fn a_missing_name_is_told_once_and_only_while_it_is_missing() {
    let mut library = Library::default();
    assert!(["staff", "lance", "lance"].iter().all(|name| library.look_up(name).is_none()));
    library.add_catalogue("items/catalogue.json", &Catalogue::new(vec![staff()]));
    let told = Vec::from_iter(library.take_unknown().iter().map(ToString::to_string));
    assert!(matches!(&told[..], [it] if it.contains("`lance`") && it.contains("items/catalogue.json")), "{told:?}");
    assert!(library.look_up("lance").is_none() && library.take_unknown().is_empty());
}

#[test]
fn a_crowd_shares_one_solve_and_a_model_that_is_gone_is_forgotten() {
    let (mut library, mut loadout) = (Library::default(), Loadout::default());
    library.add_item("sword", &sword());
    loadout.add("sword", Place::Drawn);
    let arm = |count: usize| {
        let mut crowd = vec![Wielder::new(Arc::new(Body::human().rig())); count];
        crowd.iter_mut().for_each(|wielder| _ = wielder.equip(&loadout, &library));
        assert_eq!(library.take_work().len(), 1);
        Arc::downgrade(crowd[0].rig())
    };
    let first = arm(50);
    arm(1);
    assert!(first.upgrade().is_none());
}

#[test]
fn a_file_that_cannot_be_used_says_why() {
    let faulty = |spoil: fn(&mut Item)| {
        let mut item = sword();
        spoil(&mut item);
        Catalogue::from_json(&serde_json::to_string(&Catalogue::new(vec![item])).unwrap()).unwrap_err().cause
    };
    assert_eq!(faulty(|item| item.grips.clear()), "in `blade`, there is no grip");
    let circle = faulty(|item| {
        item.parts = vec![Part::new("loop", Vec3::ZERO, Vec::new())];
        item.parts[0].parent = Some(0);
    });
    assert!(circle.contains("before its parent"));
    assert!(Catalogue::from_json(r#"{ "version": 99, "items": {} }"#).unwrap_err().is_too_new);
    assert!(RigFile::from_toml("version = 2\nwings = 2").unwrap_err().is_too_new);
    assert!(RigFile::from_toml("item_scale = nan").unwrap_err().cause.contains("nan"));
    assert!(RigFile::from_toml("\n\nwings = 2").unwrap_err().cause.contains("line 3"));
}

/// The human as an engine might have it: saved in mid-swing, with its mesh in millimetres and its skin's joints reversed.
fn builder(name: impl Fn(usize, &str) -> String) -> RigBuilder {
    let (body, mut builder) = (Body::human(), RigBuilder::default());
    for (index, (joint, saved)) in body.joints.iter().zip(pose_at("swing", 0.5)).enumerate() {
        let is_top = joint.name == "Hips";
        builder.add_joint(name(index, &joint.name), joint.parent, if is_top { joint.reference } else { saved });
    }
    let model_from_mesh =
        Affine3A::from_scale_rotation_translation(Vec3::splat(0.001), Quat::from_rotation_x(1.0), Vec3::X);
    let bound = body.world(&body.reference()).into_iter().map(|place| place.inverse() * model_from_mesh);
    let skin = builder.add_skin(bound.enumerate().rev());
    let last = body.joints.len() as u16 - 1;
    let reversed =
        |it: &Influence| Influence { bones: it.bones.map(|bone| last - bone), weights: it.weights.map(|it| it * 2.0) };
    let positions = body.skin.positions.iter().map(|&at| model_from_mesh.inverse().transform_point3(at));
    builder.add_mesh(
        skin,
        positions.collect(),
        body.skin.influences.iter().map(reversed).collect(),
        body.skin.triangles,
    );
    builder
}

#[test]
fn the_builder_finds_the_pose_and_the_skin_that_a_character_was_bound_in() {
    let (body, builder) = (Body::human(), builder(|_, name| name.to_owned()));
    let skin = builder.skin().unwrap();
    assert!(skin.positions.iter().zip(&body.skin.positions).all(|(found, truth)| found.distance(*truth) < 1e-4));
    assert!(
        skin.influences.iter().zip(&body.skin.influences).all(|(found, truth)| found.strongest() == truth.strongest())
    );
    assert_eq!(builder.build().unwrap().describe(), body.rig().describe());

    let mut stray = builder.clone();
    stray.add_mesh(0, vec![Vec3::ZERO], vec![Influence::rigid(999)], Vec::new());
    assert!(stray.build().unwrap_err().cause.contains("does not match"));
}

#[test]
fn roles_overrule_what_is_found_and_a_rig_file_overrules_roles() {
    let (body, mut builder) = (Body::human(), builder(|index, _| format!("bone{index}")));
    let [hips, lower, upper] = ["Hips", "Spine", "Spine1"].map(|name| body.joint(name));
    for extensions in [
        serde_json::json!({ "VRM": { "humanoid": { "humanBones": [{ "bone": "chest", "node": upper }] } } }),
        serde_json::json!({ "VRMC_vrm": { "humanoid": { "humanBones": { "chest": { "node": upper } } } } }),
    ] {
        assert_eq!(RigBuilder::vrm_roles(&extensions), [("chest".to_owned(), upper)]);
    }
    builder.add_role("chest", upper);
    let chest = |builder: &RigBuilder| builder.build().unwrap().torso().map(|it| (it.hips, it.chest)).unwrap();
    assert_eq!(chest(&builder), (hips, upper));
    builder.set_file(RigFile::from_toml(&format!("[body]\nchest = 'bone{lower}'")).unwrap());
    assert_eq!(chest(&builder), (hips, lower));
    assert!(builder.build().unwrap().hand(Side::Left).is_ok());
}
