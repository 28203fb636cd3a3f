//! What engines find in an item's files.

use glam::{Vec3, vec3};
use haft_core::Item;
use haft_io::{Image, Model};

use crate::bench::{Bench, IN_PLACE, Made, assert_near, build};
use crate::shapes::*;

/// Fine enough to have levels of detail.
fn mace() -> Model {
    painted([(rod([0.0, 0.6], 0.014, 0.014), WOOD), (ball(Vec3::Y * 0.6, 0.05, 24), STEEL)])
}

fn for_set(set: &str) -> (Bench, Made) {
    let bench = Bench::new();
    bench.write("haft.toml", set);
    let made = bench.build(&mace(), "hafted", "texture = 64\ntriangles = 1500");
    (bench, made)
}

fn names<'a>(made: &'a Made, nodes: &serde_json::Value) -> Vec<&'a str> {
    nodes.as_array().unwrap().iter().map(|node| made.names("nodes")[node.as_u64().unwrap() as usize]).collect()
}

fn roots(made: &Made) -> Vec<&str> {
    names(made, &made.document["scenes"][0]["nodes"])
}

fn children(made: &Made) -> Vec<&str> {
    names(made, &made.document["nodes"][0]["children"])
}

fn loose(bench: &Bench, name: &str) -> Image {
    Image::from_signed_png(&std::fs::read(bench.path(&format!("out/item/{name}"))).unwrap()).unwrap().0
}

#[test]
fn sockets_are_under_the_mesh_and_textures_have_names() {
    let (_, made) = for_set("");
    assert_eq!((roots(&made), children(&made)), (vec!["item"], vec!["SOCKET_grip", "SOCKET_head"]));
    assert_eq!(made.names("images"), ["item_colour", "item_normal", "item_orm"]);
    assert_eq!(made.report.item.version, Item::FIRST_VERSION);
}

#[test]
fn a_bow_has_no_node_outside_its_scene_and_tells_the_first_release_to_update() {
    let made = build(&crate::bows::strung(false), "bow", "triangles = 2000");
    let skinned = made.document["nodes"].as_array().unwrap().iter().filter(|node| node.get("skin").is_some());
    assert!(made.report.item.levels.len() > 1 && skinned.count() == 1);
    assert_eq!(made.report.item.version, 2);
}

#[test]
fn a_set_for_unreal_has_its_names_and_its_green_down() {
    let (bench, made) = for_set("engine = 'Unreal'");
    assert_eq!(roots(&made)[..2], ["LOD0_item", "LOD1_item"]);
    assert!(roots(&made).contains(&"UCX_LOD0_item_00") && children(&made) == ["SOCKET_grip", "SOCKET_head"]);
    let own = &made.image(made.model.materials[0].normal_map).texels;
    assert!(loose(&bench, "T_item_N.png").texels.iter().zip(own).all(|(theirs, own)| theirs[1] == 255 - own[1]));

    bench.write("haft.toml", "");
    bench.build(&mace(), "hafted", "");
    assert!(!bench.path("out/item/T_item_N.png").exists());
}

#[test]
fn a_set_for_unity_has_its_names_and_its_mask_map() {
    let (bench, made) = for_set("engine = 'unity'");
    assert!(roots(&made)[..2] == ["item_LOD0", "item_LOD1"] && children(&made).contains(&"item_Collider_00"));
    let [occlusion, roughness, metalness, _] = made.image(made.model.materials[0].roughness_map).texels[0];
    assert_eq!(loose(&bench, "item_MaskMap.png").texels[0], [metalness, occlusion, 0, 255 - roughness]);
}

#[test]
fn a_set_for_godot_has_its_hulls_and_a_colour_map_that_it_can_load() {
    const BC7_UNORM: u8 = 145;
    let (bench, made) = for_set("engine = 'godot'\ncompress = true");
    assert!(roots(&made) == ["item"] && children(&made).contains(&"item_00-convcolonly"));
    assert_eq!(made.model.aside.len(), made.report.item.shapes.len());
    assert_eq!(std::fs::read(bench.path("out/item/item.colour.ktx2")).unwrap()[12], BC7_UNORM);
}

#[test]
fn a_bar_has_the_centre_and_the_inertia_that_the_textbook_gives() {
    let size = vec3(0.04, 1.0, 0.2);
    let mass = build(&painted([(block(Vec3::ZERO, size), WOOD)]), "blade", &format!("{IN_PLACE}mass = 3"))
        .report
        .item
        .mass
        .unwrap();
    assert!(mass.kilograms == 3.0 && mass.centre.distance(size / 2.0) < 0.003, "{mass:?}");
    for axis in Vec3::AXES {
        let wanted = 3.0 * (size.length_squared() - size.dot(axis).powi(2)) / 12.0;
        assert_near((mass.inertia() * axis).dot(axis) / wanted, 1.0, 0.04);
    }
}

#[test]
fn a_metal_head_draws_the_centre_of_mass_to_itself() {
    let height = |metalness| {
        let mut model = mace();
        model.materials[1].metalness = metalness;
        let mass = build(&model, "hafted", &format!("{IN_PLACE}mesh = 'keep'")).report.item.mass.unwrap();
        assert_near(mass.kilograms, 1.1, 0.01);
        mass.centre.y
    };
    assert_near(height(0.0), 0.47, 0.02);
    assert_near(height(1.0), 0.58, 0.02);
}
