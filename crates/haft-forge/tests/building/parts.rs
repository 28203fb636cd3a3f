//! Moving parts, and a source's own skin and clips.

use glam::{Affine3A, Quat, Vec3, vec3};
use haft_core::{Item, Local, Part, PartJoint, PartRole};
use haft_io::{Bone, Character, Clip, Glb, Influence, Model, Track};

use crate::bench::{Bench, IN_PLACE, Made, assert_near};
use crate::guns::gun;
use crate::shapes::*;

const ALL: &str = "parts = ['Slide', 'Trigger', 'Mag']\n";
const WAYS: [&str; 2] = ["mesh = 'keep'\n", "triangles = 3000\n"];

fn pistol([slide, trigger, magazine]: [&str; 3]) -> Model {
    let mut dense_magazine = rod([-0.075, 0.05], 0.009, 0.014);
    dense_magazine.transform(Affine3A::from_quat(Quat::from_rotation_x(0.35)));
    gun([
        named(block(vec3(-0.014, 0.095, -0.03), vec3(0.014, 0.12, 0.18)), slide),
        named(block(vec3(-0.003, 0.02, 0.05), vec3(0.003, 0.05, 0.056)), trigger),
        named(dense_magazine, magazine),
        ball(vec3(0.0, 0.06, 0.17), 0.015, 48),
    ])
}

fn built(settings: &str) -> Result<Made, haft_forge::Error> {
    Bench::new().build_nodes(&pistol(["Slide", "Trigger", "Mag"]), "gun", &format!("{IN_PLACE}{settings}"))
}

fn part<'a>(item: &'a Item, name: &str) -> &'a Part {
    item.parts.iter().find(|part| part.name == name).unwrap()
}

#[test]
fn named_nodes_stay_nodes_in_their_places_and_in_every_level() {
    for way in WAYS {
        let made = built(&format!("{way}{ALL}")).unwrap();
        let item = &made.report.item;
        assert!(item.version == Item::VERSION && made.report.warnings.is_empty(), "{:?}", made.report.warnings);
        assert!(item.parts.iter().all(|part| part.levels.len() == item.levels.len()));
        let on_slide = made.model.parts.iter().filter(|part| made.model.nodes[part.node.unwrap()].name == "Slide");
        let corners = || on_slide.clone().flat_map(|part| part.positions.iter().copied());
        assert!(corners().fold(Vec3::MAX, Vec3::min).abs_diff_eq(vec3(-0.014, 0.095, -0.03), 1e-3), "{way}");
        assert!(corners().fold(Vec3::MIN, Vec3::max).abs_diff_eq(vec3(0.014, 0.12, 0.18), 1e-3), "{way}");
    }
}

#[test]
fn a_part_keeps_its_pivot_however_the_model_lay() {
    let (model, pivot) = (pistol(["Slide", "Trigger", "Mag"]), vec3(0.0, 0.049, 0.053));
    let mut glb = Glb::unfurnished(&model, |_| None);
    for mut own in model.parts.clone() {
        let name = own.names.first().cloned().unwrap_or_default();
        let place = Affine3A::from_translation(if name == "Trigger" { pivot } else { Vec3::ZERO });
        own.transform(place.inverse());
        let mesh = glb.store_mesh(&name, &[own]);
        glb.place(&name, Some(mesh), None, askew(2) * place);
    }
    let bench = Bench::new();
    bench.write("item.glb", glb.into_bytes());
    let [tip, side] = [Vec3::Y, Vec3::Z].map(|axis| askew(2).transform_vector3(axis));
    let spec =
        format!("source = 'item.glb'\nkind = 'gun'\nlength = 0.23\nmesh = 'keep'\ntip = {tip}\nside = {side}\n{ALL}");
    let item = bench.run(&bench.add_spec("item", &spec).unwrap()).unwrap().report.item;
    let (trigger, wanted) =
        (part(&item, "Trigger"), item.source_to_item.transform_point3(askew(2).transform_point3(pivot)));
    assert!(trigger.pivot.abs_diff_eq(wanted, 1e-4));
    assert!(matches!(trigger.joint, Some(PartJoint::Hinges { centre, .. }) if centre.abs_diff_eq(wanted, 1e-4)));
}

#[test]
fn roles_and_joints_come_from_names_or_else_from_shapes() {
    for names in [["Slide", "Trigger", "Mag"], ["Cube.001", "Cube.002", "Object7"]] {
        let settings = format!("{IN_PLACE}mesh = 'keep'\nparts = {names:?}");
        let item = Bench::new().build_nodes(&pistol(names), "gun", &settings).unwrap().report.item;
        let [slide, trigger, magazine] = names.map(|name| part(&item, name));
        let roles = [PartRole::Slide, PartRole::Trigger, PartRole::Magazine].map(Some);
        assert_eq!([slide.role, trigger.role, magazine.role], roles, "{names:?}");
        assert!(matches!(slide.joint, Some(PartJoint::Slides(way)) if way.normalize() == Vec3::NEG_Z));
        assert!(matches!(trigger.joint, Some(PartJoint::Hinges { centre, turn }) if centre.y > 0.044 && turn.x > 0.0));
        let Some(PartJoint::ComesOff(out)) = magazine.joint else { panic!() };
        assert!(out.angle_between(Quat::from_rotation_x(0.35) * Vec3::NEG_Y) < 0.05, "it leaves by the side: {out}");
        assert_near(out.length(), 0.125, 0.015);
    }
}

#[test]
fn the_spec_overrules_a_role_and_a_joint_and_puts_a_socket_on_a_part() {
    let settings = "mesh = 'keep'\nsockets.port = { point = [0, 0.12, 0.05], part = 'slide' }\n\
        parts = [{ name = 'Slide', role = 'bolt', hinges = [0, 0, 90] }, { name = 'Mag', role = 'none' }]";
    let item = built(settings).unwrap().report.item;
    let (slide, magazine) = (part(&item, "Slide"), part(&item, "Mag"));
    assert!(slide.role == Some(PartRole::Bolt) && magazine.role.is_none() && magazine.joint.is_none());
    assert!(matches!(slide.joint, Some(PartJoint::Hinges { turn, .. }) if (turn.z - 1.571).abs() < 1e-3));
    assert_eq!(item.parts[item.socket("port").unwrap().part.unwrap()].name, "Slide");
}

#[test]
fn fusing_what_looks_as_if_it_moves_is_reported_with_a_line_that_keeps_it() {
    let warnings = built("mesh = 'keep'").unwrap().report.warnings;
    let line = warnings[0].split('`').nth(1).unwrap();
    assert_eq!(built(&format!("mesh = 'keep'\n{line}")).unwrap().report.item.parts.len(), 3, "{line}");
    let fused = built("mesh = 'keep'\nparts = []").unwrap().report;
    assert!(fused.warnings.is_empty() && fused.item.parts.is_empty());
}

#[test]
fn a_wrong_part_or_a_circle_of_them_is_refused_with_what_there_is() {
    for (settings, words) in [
        ("parts = ['Barrel']", ["no node or bone called `Barrel`", "Trigger"]),
        (
            "parts = ['Slide', 'Mag']\nsockets.a = { point = [0, 0, 0], part = 'Bolt' }",
            ["no part called `Bolt`", "Mag"],
        ),
        ("parts = [{ name = 'Slide', parent = 'Mag' }, { name = 'Mag', parent = 'Slide' }]", ["circle", "Slide"]),
        ("parts = [{ name = 'Slide', role = 'lever' }]", ["`lever` is not a role", "cylinder"]),
        ("parts = [{ name = 'Slide', slides = [0, 0, 1], swings = true }]", ["more than one joint", "hinges"]),
        ("parts = ['Slide', 'slide']", ["listed twice", "remove"]),
    ] {
        let error = built(settings).err().unwrap();
        let said = format!("{error} {}", error.mend());
        assert!(words.iter().all(|word| said.contains(word)) && said.contains("item.haft.toml"), "{said}");
    }
}

#[test]
fn an_item_may_be_all_parts() {
    let halves = [([-0.1, 0.1], "Lower"), ([0.1, 0.4], "Upper")]
        .map(|(span, name)| (named(rod(span, 0.015, 0.015), name), WOOD));
    for way in WAYS {
        let settings = format!("{IN_PLACE}{way}parts = ['Lower', 'Upper']");
        let made = Bench::new().build_nodes(&painted(halves.clone()), "hafted", &settings).unwrap();
        assert_near(made.vertices().map(|it| it.y).fold(0.0, f32::max), 0.4, 1e-3);
        assert_eq!(made.report.item.parts.len(), 2);
    }
}

#[test]
fn a_strap_becomes_links_that_hang_one_from_another_with_its_weight_at_the_end() {
    let pieces = [
        rod([-0.1, 0.3], 0.015, 0.015),
        named(rod([0.3, 0.55], 0.005, 0.005), "Rope"),
        named(ball(Vec3::Y * 0.58, 0.035, 12), "Ball"),
    ];
    let settings = format!("{IN_PLACE}mesh = 'keep'\nparts = ['Rope', 'Ball']");
    let item =
        Bench::new().build_nodes(&painted(pieces.map(|it| (it, STEEL))), "hafted", &settings).unwrap().report.item;
    let mut height = 0.3;
    for (index, link) in item.parts.iter().enumerate() {
        let Some(PartJoint::Swings { from, to }) = link.joint else { panic!("{link:?}") };
        assert!(link.parent == index.checked_sub(1) && (from.y - height).abs() < 0.012 && to.y > from.y, "{link:?}");
        height = to.y;
    }
    assert!(item.parts.len() > 4 && item.parts.last().unwrap().name == "Ball");
}

/// A blade that folds at a height of 0.3, through a right angle in one second.
fn folding_sword() -> Vec<u8> {
    let mut model = sword();
    model.bones = vec![Bone::new("hilt", None, Vec3::ZERO), Bone::new("fold", Some(0), Vec3::Y * 0.3)];
    for part in &mut model.parts {
        part.influences = part.positions.iter().map(|point| Influence::rigid(u16::from(point.y > 0.3))).collect();
    }
    let mut glb = Glb::new("sword", &model);
    let turns = vec![(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_x(1.571))];
    glb.add_clip(&Clip::new("shut", vec![Track::new(1, Vec::new(), turns)]));
    glb.into_bytes()
}

#[test]
fn a_sources_own_skin_and_clips_survive_keeping_and_baking() {
    for way in WAYS {
        let bench = Bench::new();
        bench.write("item.glb", folding_sword());
        let made = bench.blade(&format!("{IN_PLACE}{way}texture = 64")).unwrap();
        assert!(made.report.warnings.is_empty() && made.names("animations") == ["shut"], "{:?}", made.report.warnings);
        assert_near(made.report.item.clips[0].duration(), 1.0, 1e-3);

        let played = Character::read(&bench.path("out/item/item.glb")).unwrap();
        let mut pose: Vec<Local> = played.node_pose.clone();
        played.clips[0].sample(1.0, &mut pose);
        let fold = played.joints.iter().position(|joint| joint.name == "fold").unwrap();
        let lineage = haft_core::Joint::lineage(&played.joints, fold);
        let place = lineage.fold(Affine3A::IDENTITY, |below, joint| pose[joint].to_affine() * below);
        assert!(place.transform_point3(Vec3::Y).abs_diff_eq(vec3(0.0, 0.3, 1.0), 5e-3), "{way}");
        for (point, weights) in played.skin.positions.iter().zip(&played.skin.influences) {
            // The blade has no vertex between these heights until a bake cuts it.
            let wanted = ((point.y - 0.2) / 0.7).clamp(0.0, 1.0);
            let weight = weights.shares().find(|share| share.0 == fold).map_or(0.0, |share| share.1);
            assert!((weight - wanted).abs() < 0.01, "{way}: {point} has {weights:?}");
        }
    }
}

#[test]
fn a_bone_that_shares_a_whole_piece_with_its_parent_gets_a_role_and_moves_it_as_far_as_before() {
    let mut model = pistol(["Slide", "", "Mag"]);
    model.bones = vec![
        Bone::new("Gun", None, Vec3::ZERO),
        Bone::new("Slide", Some(0), Vec3::ZERO),
        Bone::new("Mag", Some(0), Vec3::ZERO),
    ];
    for part in &mut model.parts {
        let own = model.bones.iter().position(|bone| part.names.contains(&bone.name));
        let shared = own.map(|bone| Influence { bones: [0, bone as u16, 0, 0], weights: [0.5, 0.5, 0.0, 0.0] });
        part.influences = vec![shared.unwrap_or(Influence::rigid(0)); part.positions.len()];
    }
    let (bench, mut glb) = (Bench::new(), Glb::new("pistol", &model));
    glb.add_clip(&Clip::new("rack", vec![Track::new(1, vec![(0.0, Vec3::ZERO), (1.0, Vec3::Z * -0.08)], Vec::new())]));
    bench.write("item.glb", glb.into_bytes());
    let spec = bench.add_spec("item", &format!("source = 'item.glb'\nkind = 'gun'\nmesh = 'keep'\n{IN_PLACE}"));
    let item = bench.run(&spec.unwrap()).unwrap().report.item;
    assert_eq!(part(&item, "Slide").role, Some(PartRole::Slide));
    assert!(matches!(part(&item, "Mag").joint, Some(PartJoint::ComesOff(out)) if out.length() > 0.1), "it has a well");
    assert_near(item.clips[0].tracks[0].keys.last().unwrap().1.z, -0.04, 1e-4);
}

#[test]
fn the_second_grip_is_on_the_pump_however_far_ahead_that_is() {
    let pump = named(block(vec3(-0.02, 0.04, 0.5), vec3(0.02, 0.075, 0.64)), "Pump");
    let settings = format!("{IN_PLACE}mesh = 'keep'\nparts = ['Pump']");
    let item = Bench::new().build_nodes(&crate::guns::rifle([pump]), "gun", &settings).unwrap().report.item;
    assert!((0.53..0.6).contains(&item.grips[1].point.z), "{}", item.grips[1].point);
}
