//! The convex shapes of an item, judged with no code of the build's.

use glam::{Vec2, Vec3, vec3};
use haft_core::Shape;

use crate::bench::{Made, build, build_in_place};
use crate::shapes::*;

/// Metres from a point to a shape, to within a tenth of a millimetre, by shifting weight between its corners.
fn gap(shape: &Shape, point: Vec3) -> f32 {
    let corners = Vec::from_iter(shape.points.iter().map(|&corner| (corner - point).as_dvec3()));
    let mut shares = vec![1.0 / corners.len() as f64; corners.len()];
    let mut nearest: glam::DVec3 = corners.iter().sum::<glam::DVec3>() / corners.len() as f64;
    for _ in 0..200_000 {
        let by_height =
            |first: &usize, second: &usize| corners[*first].dot(nearest).total_cmp(&corners[*second].dot(nearest));
        let best = (0..corners.len()).min_by(by_height).unwrap();
        let worst = (0..corners.len()).filter(|&corner| shares[corner] > 0.0).max_by(by_height).unwrap();
        let at_least = corners[best].dot(nearest.normalize_or_zero()).max(0.0);
        if nearest.length() - at_least < 1e-4 {
            break;
        }
        let way = corners[best] - corners[worst];
        let step = (-nearest.dot(way) / way.length_squared()).min(shares[worst]);
        shares[best] += step;
        shares[worst] -= step;
        nearest += step * way;
    }
    nearest.length() as f32
}

/// Asserts that the shapes are few, round and contain the mesh, and that each point of `air` is 5 mm clear of them.
#[track_caller]
fn assert_hugged(made: &Made, air: &[Vec3]) {
    let shapes = &made.report.item.shapes;
    assert!((1..=8).contains(&shapes.len()) && shapes.iter().all(|shape| (4..=24).contains(&shape.points.len())));
    assert!(shapes.iter().flat_map(|shape| &shape.points).all(|&point| (point * 1e4).round() / 1e4 == point));
    let surface = made.survey(3);
    for seen in surface.iter().step_by(1 + surface.len() / 600) {
        assert!(shapes.iter().any(|shape| gap(shape, seen.point) < 0.001), "{} is outside", seen.point);
    }
    for &point in air {
        assert!(shapes.iter().all(|shape| gap(shape, point) > 0.005), "the air at {point} is swallowed");
    }
}

#[test]
fn a_block_is_one_shape_of_its_own_corners() {
    let made = build_in_place(&painted([(block(vec3(-0.02, -0.1, -0.03), vec3(0.02, 0.5, 0.03)), STEEL)]), "");
    let [shape] = &made.report.item.shapes[..] else { panic!("{:?}", made.report.item.shapes) };
    assert!(shape.points.len() == 8 && shape.points.iter().all(|point| point.x.abs() == 0.02 && point.z.abs() == 0.03));
}

#[test]
fn the_air_round_a_guard_and_under_an_axe_s_head_stays_free() {
    let beside_sword = [vec3(0.0, 0.225, 0.04), vec3(0.0, 0.225, -0.04), vec3(0.0, 0.14, 0.03), vec3(0.012, 0.5, 0.0)];
    assert_hugged(&build_in_place(&sword(), ""), &beside_sword);
    assert_hugged(&build_in_place(&axe(), ""), &[vec3(0.0, 0.42, 0.035), vec3(0.0, 0.3, -0.028)]);
}

#[test]
fn the_air_between_a_gun_s_grip_magazine_and_stock_stays_free() {
    let blocks = [
        block(vec3(-0.02, 0.0, -0.35), vec3(0.02, 0.06, 0.2)),
        block(vec3(-0.01, 0.03, 0.2), vec3(0.01, 0.05, 0.55)),
        block(vec3(-0.015, -0.11, -0.02), vec3(0.015, 0.0, 0.02)),
        block(vec3(-0.012, -0.16, 0.1), vec3(0.012, 0.0, 0.16)),
        block(vec3(-0.02, -0.09, -0.35), vec3(0.02, 0.0, -0.25)),
    ];
    let made = build_in_place(&painted(blocks.map(|block| (block, STEEL))), "");
    assert_hugged(&made, &[vec3(0.0, -0.04, 0.06), vec3(0.0, -0.04, -0.12), vec3(0.0, 0.0, 0.3)]);
}

#[test]
fn the_hollow_of_a_domed_shield_stays_free() {
    let dome =
        sheet(48, 12, |u, v| (Vec2::from_angle(std::f32::consts::TAU * u) * 0.4 * v).extend(0.12 * (1.0 - v * v)));
    let made = build_in_place(&painted([(dome, WOOD)]), "");
    assert_hugged(&made, &[vec3(0.0, 0.0, 0.06), vec3(0.1, 0.1, 0.03), vec3(0.0, 0.0, 0.14)]);
}

#[test]
fn a_bow_s_string_is_a_thin_shape_of_its_own() {
    let ring = |step: i32| {
        let height = step as f32 / 20.0;
        (vec3(0.0, 0.6 * height, -0.2 * height * height), Vec2::splat(0.015 - 0.007 * height.abs()))
    };
    let stave = tube(&Vec::from_iter((-20..=20).map(ring)), 12);
    let made = build(&painted([(stave, WOOD)]), "bow", "tip = [0, 1, 0]\nside = [0, 0, 1]\ngrip = [0, 0, 0]");
    let midway = [-0.45_f32, -0.3, 0.0, 0.3, 0.45].map(|height| vec3(0.0, height, -0.1 - 0.1 * (height / 0.6).powi(2)));
    assert_hugged(&made, &midway);
    let nock = made.report.item.bow.unwrap().nocking_point;
    let string = made.report.item.shapes.iter().find(|shape| gap(shape, nock) < 0.001).unwrap();
    assert!(string.points.iter().all(|point| (*point - nock).with_y(0.0).length() < 0.004));
}

#[test]
fn a_ball_and_a_flat_sheet_are_wrapped_closely() {
    let made = build_in_place(&painted([(ball(Vec3::ZERO, 0.1, 40), STEEL)]), "triangles = 7000");
    assert_hugged(&made, &[]);
    assert!(made.report.item.shapes.iter().flat_map(|shape| &shape.points).all(|point| point.length() < 0.125));
    let flat = sheet(4, 4, |u, v| vec3(0.0, v, 0.2 * u));
    assert_hugged(&build_in_place(&painted([(flat, STEEL)]), ""), &[vec3(0.006, 0.5, 0.1), vec3(0.0, 0.5, 0.206)]);
}
