//! How many hands an item is for, and where the second goes.

use glam::{Mat4, Vec2, Vec3, vec3};
use haft_core::{Grip, Item};
use haft_io::Model;

use crate::bench::{assert_near, build};
use crate::guns::*;
use crate::shapes::*;

fn item(model: &Model, kind: &str, settings: &str) -> Item {
    build(model, kind, settings).report.item
}

fn in_source(item: &Item, point_in_item: Vec3) -> Vec3 {
    item.source_to_item.inverse().transform_point3(point_in_item)
}

#[track_caller]
fn second(item: &Item) -> &Grip {
    assert_eq!(item.grips.len(), 2);
    assert!(item.grips[1].surface.is_some());
    &item.grips[1]
}

fn spear() -> Model {
    let head = [(1.6, 0.015), (1.68, 0.04), (1.9, 0.001)].map(|(up, half)| (Vec3::Y * up, Vec2::new(half / 6.0, half)));
    painted([(rod([0.0, 1.62], 0.016, 0.016), WOOD), (tube(&head, 4), STEEL)])
}

/// 1.3 m long, with so many metres of hilt above a pommel that ends 0.05 m up.
fn long_sword(hilt: f32) -> Model {
    let guard = 0.05 + hilt;
    let blade =
        [(guard, 0.028), (1.2, 0.02), (1.3, 0.0005)].map(|(up, half)| (Vec3::Y * up, Vec2::new(half / 8.0, half)));
    painted([
        (ball(Vec3::Y * 0.03, 0.03, 8), STEEL),
        (rod([0.05, guard], 0.013, 0.016), LEATHER),
        (block(vec3(-0.012, guard, -0.13), vec3(0.012, guard + 0.025, 0.13)), STEEL),
        (tube(&blade, 4), STEEL),
    ])
}

#[test]
fn a_rifle_is_held_behind_its_trigger_and_under_its_fore_end_however_it_lay() {
    for seed in 0..3 {
        let item = item(&moved(rifle([]), askew(seed)), "gun", "length = 1");
        let upright_from_item = (item.source_to_item * Mat4::from(askew(seed))).inverse();
        let [main, support, butt] =
            [Vec3::ZERO, second(&item).point, item.sockets["butt"]].map(|it| upright_from_item.transform_point3(it));
        assert!(main.length() < 0.03, "the grip is at {main}");
        assert!(support.cmpgt(FORE_END[0]).all() && support.cmplt(FORE_END[1]).all(), "the second is at {support}");
        assert!((0.25..0.4).contains(&item.grips[1].point.z) && item.grips[1].axis == Vec3::Z);
        assert_near(item.grips[1].thickness, 0.044, 0.001);
        assert!(butt.distance(BUTT) < 0.005, "the butt is at {butt}");
    }
}

#[test]
fn the_second_hand_keeps_clear_of_a_magazine() {
    let magazine = block(vec3(-0.012, -0.1, 0.24), vec3(0.012, 0.05, 0.31));
    let item = item(&rifle([magazine]), "gun", "");
    let support = in_source(&item, second(&item).point);
    assert!(support.z > 0.31 + 0.045 && support.y > FORE_END[0].y, "the second is at {support}");
}

#[test]
fn an_upright_foregrip_is_taken_in_a_fist() {
    let middle = vec3(0.0, -0.005, 0.36);
    let item = item(&rifle([shifted(rod([-0.05, 0.05], 0.016, 0.017), middle)]), "gun", "");
    assert!(in_source(&item, second(&item).point).distance(middle) < 0.012);
    assert_eq!(item.grips[1].axis, Vec3::Y);
}

#[test]
fn a_crossbow_lies_level_with_its_prod_in_front() {
    let item = item(&crossbow(), "gun", "");
    let [up, forward] = [Vec3::Y, Vec3::Z].map(|axis| item.source_to_item.transform_vector3(axis));
    assert!(up.y > 0.99 && forward.z > 0.99, "up is {up}, and forward is {forward}");
    assert!(second(&item).point.z < 0.45);
}

#[test]
fn a_pistol_has_no_butt_and_is_cupped_only_if_the_spec_asks() {
    let [usual, cupped] = ["", "hands = 2"].map(|hands| item(&gun([]), "gun", hands));
    assert!(usual.grips.len() == 1 && !usual.sockets.contains_key("butt"));
    assert_eq!(second(&cupped), &cupped.grips[0]);
}

#[test]
fn a_spear_is_for_two_hands_and_a_staff_as_long_is_not() {
    let spear = item(&spear(), "staff", "");
    assert!((0.35..0.5).contains(&second(&spear).point.y));
    assert_near(spear.grips[1].thickness, 0.032, 0.001);
    assert_eq!(item(&staff(), "staff", "stretch = { to = 1.9 }").grips.len(), 1);
}

#[test]
fn a_hilt_is_for_two_hands_only_if_both_fists_fit() {
    let item = |hilt: f32| item(&long_sword(hilt), "blade", "");
    assert_eq!(item(0.13).grips.len(), 1);
    let great = item(0.26);
    let [upper, lower] = [Vec3::ZERO, second(&great).point].map(|point| in_source(&great, point).y);
    assert!(
        upper < 0.31 - 0.045 && lower > 0.05 + 0.045 && (0.09..0.11).contains(&(upper - lower)),
        "{upper}, {lower}"
    );
}

#[test]
fn the_spec_overrules_the_count() {
    assert_eq!(item(&spear(), "staff", "hands = 1").grips.len(), 1);
    assert_eq!(item(&axe(), "hafted", "").grips.len(), 1);
    let axe = item(&axe(), "hafted", "hands = 2");
    let height = in_source(&axe, second(&axe).point).y;
    assert!((0.25..0.45).contains(&height), "the second hand is {height} m up, and not on the bare haft");
}

#[test]
fn the_hands_stay_a_shoulder_s_width_apart_on_a_stretched_shaft() {
    let item = item(&staff(), "staff", "hands = 2\ngrip = 0.69\nstretch = { to = 2.0 }");
    assert!((0.35..0.5).contains(&-second(&item).point.y));
}
