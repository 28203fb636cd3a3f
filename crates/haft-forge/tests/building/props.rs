//! Props and attachments: which way up they stand, and how they are held or mounted.

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use haft_core::{GripForm, Item, Style};
use haft_io::{Model, Part};

use crate::bench::{assert_near, build};
use crate::guns::{FORE_END, rifle, shifted};
use crate::shapes::*;

fn steel(parts: impl IntoIterator<Item = Part>) -> Model {
    painted(parts.into_iter().map(|part| (part, STEEL)))
}

/// Each ring is a height and a radius.
fn turned(rings: &[[f32; 2]]) -> Part {
    tube(&Vec::from_iter(rings.iter().map(|&[height, radius]| (Vec3::Y * height, Vec2::splat(radius)))), 24)
}

/// Open at the top, with a handle that has so much room for fingers.
fn tankard(height: f32, room: [f32; 2]) -> Model {
    let (wall, [across, along]) = (0.04, room);
    let [low, high] = [-1.0, 1.0].map(|way| (height + way * along) / 2.0);
    steel([
        turned(&[[0.0, 0.0], [0.0, wall], [height, wall], [height, 0.036], [0.006, 0.036], [0.006, 0.0]]),
        block(vec3(-0.007, low - 0.01, wall - 0.002), vec3(0.007, low, wall + across)),
        block(vec3(-0.007, high, wall - 0.002), vec3(0.007, high + 0.01, wall + across)),
        block(vec3(-0.007, low - 0.01, wall + across), vec3(0.007, high + 0.01, wall + across + 0.012)),
    ])
}

fn lantern() -> Model {
    let upright = |side: f32| block(vec3(-0.003, 0.15, side - 0.003), vec3(0.003, 0.28, side + 0.003));
    let bar = block(vec3(-0.006, 0.27, -0.06), vec3(0.006, 0.282, 0.06));
    steel([turned(&[[0.0, 0.0], [0.0, 0.07], [0.16, 0.065], [0.2, 0.0]]), upright(-0.06), upright(0.06), bar])
}

fn built_askew(model: Model, kind: &str, length: f32, seed: u64) -> (Item, Vec3) {
    let made = build(&moved(model, askew(seed)), kind, &format!("mesh = 'keep'\nlength = {length}"));
    assert!(made.report.warnings.iter().all(|warning| !warning.contains("wide")), "{:?}", made.report.warnings);
    let up = made.report.item.source_to_item.transform_vector3(askew(seed).transform_vector3(Vec3::Y));
    (made.report.item, up.normalize())
}

#[test]
fn a_props_shape_says_which_way_up_it_is_and_how_it_is_held() {
    let bottle = steel([turned(&[[0.0, 0.0], [0.0, 0.035], [0.18, 0.035], [0.23, 0.013], [0.3, 0.013], [0.3, 0.0]])]);
    let cases = [
        ("mug", tankard(0.1, [0.02, 0.04]), 0.112, GripForm::Body, Style::Upright, 0.08),
        ("tankard", tankard(0.15, [0.04, 0.09]), 0.15, GripForm::Handle, Style::Upright, 0.014),
        ("bottle", bottle, 0.3, GripForm::Body, Style::Upright, 0.07),
        ("lantern", lantern(), 0.282, GripForm::Bail, Style::Hanging, 0.012),
    ];
    for (seed, (name, model, length, form, style, thickness)) in (1..).zip(cases) {
        let (item, up) = built_askew(model, "prop", length, seed);
        assert!(
            up.y > 0.995 && item.grips[0].form == form && Style::of(&item) == style,
            "{name}: {up}, {:?}",
            item.grips[0].form
        );
        assert_near(item.grips[0].thickness, thickness, 0.005);
    }
    let (key, _) = built_askew(steel([block(vec3(-0.002, 0.0, -0.012), vec3(0.002, 0.06, 0.012))]), "prop", 0.06, 5);
    assert!(key.grips[0].form == GripForm::Pinch && !key.is_upright);
}

#[test]
fn the_spec_overrules_how_a_prop_is_held() {
    let settings = "mesh = 'keep'\nhold = 'body'\nupright = false";
    let item = build(&tankard(0.15, [0.04, 0.09]), "prop", settings).report.item;
    assert!(item.grips[0].form == GripForm::Body && Style::of(&item) == Style::OneHanded);
}

#[test]
fn a_scope_sits_on_its_foot_and_is_looked_into_at_its_narrow_end() {
    let mut barrel = turned(&[[0.0, 0.0], [0.0, 0.016], [0.14, 0.016], [0.17, 0.024], [0.2, 0.024], [0.2, 0.0]]);
    barrel.transform(Affine3A::from_quat(Quat::from_rotation_x(1.571)));
    let foot = block(vec3(-0.012, -0.036, 0.05), vec3(0.012, -0.014, 0.12));
    let (scope, up) = built_askew(steel([barrel, foot]), "scope", 0.2, 6);
    let from_foot = scope.sockets["sight"] - scope.sockets["mount"];
    assert!(up.y > 0.995 && from_foot.abs_diff_eq(vec3(0.0, 0.036, -0.085), 0.003), "{up}, {from_foot}");
}

#[test]
fn a_guns_rails_lie_on_its_top_and_under_its_fore_end() {
    let item =
        build(&rifle([shifted(ball(Vec3::ZERO, 0.004, 6), vec3(0.0, 0.1, 0.1))]), "gun", "mesh = 'keep'").report.item;
    let in_source = |socket: &str| item.source_to_item.inverse().transform_point3(item.sockets[socket]);
    assert_near(in_source("top_rail").y, 0.095, 0.002);
    assert_near(in_source("under_rail").y, FORE_END[0].y.into(), 0.002);
}
