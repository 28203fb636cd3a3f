//! Bows that rig themselves.

use glam::{Vec2, Vec3, vec3};
use haft_core::Bow;
use haft_io::{Model, Part};

use crate::bench::{Bench, Made, assert_near, build};
use crate::shapes::*;

const BRACE: f32 = 0.18;

//        ,--==--.          the grip is at the origin
//   .__/          \__.     the tips curl forward, away from the string
//     `-------------'
fn stave_rings() -> Vec<(Vec3, Vec2)> {
    let ring = |step: i32| {
        let (y, out) = (step as f32 / 100.0, step.abs() as f32 / 100.0);
        let bend = -BRACE * (out.min(0.58) / 0.58 * std::f32::consts::FRAC_PI_2).sin().powi(2)
            + 12.0 * (out - 0.58).max(0.0).powi(2);
        (vec3(0.0, y, bend), Vec2::new(0.015 - 0.012 * out, 0.018 - 0.021 * out))
    };
    (-65..=65).map(ring).collect()
}

fn unstrung() -> Model {
    painted([(tube(&stave_rings(), 12), WOOD)])
}

pub fn strung(has_serving: bool) -> Model {
    let string =
        |[low, high]: [f32; 2], radius| tube(&[low, high].map(|y| (vec3(0.0, y, -BRACE), Vec2::splat(radius))), 6);
    let serving = has_serving.then(|| (string([-0.09, 0.09], 0.005), Vec3::X));
    painted([(tube(&stave_rings(), 12), WOOD), (string([-0.58, 0.58], 0.002), Vec3::Z)].into_iter().chain(serving))
}

/// The strung bow as one closed surface of small cubes, as a scan or a remesh would give it.
fn fused() -> Model {
    const CELL: f32 = 0.003;
    let rings = stave_rings();
    let is_solid = |cell: glam::IVec3| {
        let at = cell.as_vec3() * CELL;
        let place = (at.y * 100.0 + 65.0).clamp(0.0, 129.99);
        let [(from, half), (to, _)] = [rings[place as usize], rings[place as usize + 1]];
        let offset = at - from.lerp(to, place.fract());
        let in_stave = at.y.abs() < 0.65 && (Vec2::new(offset.x, offset.z) / half).length() < 1.0;
        in_stave
            || at.y.abs() < 0.58
                && Vec2::new(at.x, at.z + BRACE).length() < if at.y.abs() < 0.09 { 0.0061 } else { 0.0031 }
    };
    let mut part = Part::default();
    let cells =
        (-7..=7).flat_map(|x| (-220..=220).flat_map(move |y| (-66..=8).map(move |z| glam::IVec3::new(x, y, z))));
    for cell in cells.filter(|&cell| is_solid(cell)) {
        let cube = block((cell.as_vec3() - 0.5) * CELL, (cell.as_vec3() + 0.5) * CELL);
        for (side, triangles) in cube.triangles.chunks(2).enumerate() {
            if !is_solid(cell + glam::IVec3::AXES[side / 2] * (side as i32 % 2 * 2 - 1)) {
                part.triangles
                    .extend(triangles.iter().map(|corners| corners.map(|corner| corner + part.positions.len() as u32)));
                part.positions.extend(&cube.positions);
            }
        }
    }
    painted([(part, WOOD)])
}

/// Each vertex, and its weight on the nock.
fn pulls(made: &Made) -> Vec<(Vec3, f32)> {
    let nock = made.model.bones.iter().position(|bone| bone.name == "nock").unwrap() as u16;
    let part = &made.model.parts[0];
    let pull =
        |it: &haft_io::Influence| (0..4).filter(|&slot| it.bones[slot] == nock).map(|slot| it.weights[slot]).sum();
    part.positions.iter().copied().zip(part.influences.iter().map(pull)).collect()
}

#[test]
fn a_fused_string_is_cut_out_and_a_recurve_s_tips_stay_whole() {
    let source = fused();
    let made = build(&source, "bow", "triangles = 6000");
    let seen = made.survey(6);
    let in_item = source.parts[0].positions.iter().map(|&it| made.report.item.source_to_item.transform_point3(it));
    for tip in in_item.filter(|it| it.y.abs() > 0.56).step_by(97) {
        assert!(seen.iter().any(|it| it.point.distance(tip) < 0.004), "{tip} is gone");
    }
    let near_string = |(at, _): &(Vec3, f32)| at.y.abs() < 0.42 && (at.z + BRACE).abs() < 0.012;
    assert!(
        pulls(&made).into_iter().filter(near_string).all(|(_, pull)| pull == 1.0),
        "some of the old string is left"
    );
    assert!(!made.model.materials[0].double_sided, "the cut left holes");
}

#[test]
fn the_serving_does_not_move_the_grip_and_keeps_its_colour() {
    let [plain, served] = [false, true].map(|has_serving| build(&strung(has_serving), "bow", "texture = 256"));
    for made in [&plain, &served] {
        let grip = made.report.item.source_to_item.inverse().transform_point3(Vec3::ZERO);
        assert!(grip.with_y(0.0).length() < 0.001 && grip.y.abs() < 0.01, "{grip}");
        assert_near(made.report.item.bow.unwrap().brace_height, f64::from(BRACE) - 0.018, 0.002);
    }
    let seen = served.survey(20);
    let on_string = |from: f32, to: f32| {
        seen.iter().filter(move |it| (it.point.z + BRACE).abs() < 0.005 && (from..to).contains(&it.point.y.abs()))
    };
    assert!(on_string(0.0, 0.06).count() > 0 && on_string(0.0, 0.06).all(|it| it.colour.x > it.colour.z));
    assert!(on_string(0.13, 0.4).all(|it| it.colour.z > 0.9));
}

#[test]
fn a_bow_with_no_string_gets_one_between_its_tips() {
    let bow = build(&moved(unstrung(), askew(4)), "bow", "length = 1.3").report.item.bow.unwrap();
    assert!(bow.string_ends[0].y > 0.6 && bow.string_ends[1].y < -0.6 && bow.brace_height > 0.1, "{bow:?}");
}

#[test]
fn at_full_draw_the_string_is_two_straight_lines_from_the_tips_and_the_riser_is_still() {
    let made = build(&strung(true), "bow", "");
    assert_eq!(Vec::from_iter(made.model.bones.iter().map(|bone| bone.name.as_str())), Bow::BONES);
    let (bow, part) = (made.report.item.bow.unwrap(), &made.model.parts[0]);
    let skin = bow.skin(&bow.pose(bow.full_draw()));
    let drawn = |vertex: usize| part.influences[vertex].blend(&skin).transform_point3(part.positions[vertex]);
    let joints =
        [bow.full_draw(), skin[2].transform_point3(bow.string_ends[0]), skin[3].transform_point3(bow.string_ends[1])];
    let pulls = pulls(&made);
    let string = part.triangles.iter().filter(|corners| corners.iter().any(|&it| pulls[it as usize].1 > 0.0));
    assert!(string.flatten().all(|&vertex| joints.iter().any(|joint| joint.distance(drawn(vertex as usize)) < 0.003)));
    for (vertex, (at, _)) in pulls.iter().enumerate() {
        let follows_tip = at.y > 0.57 && drawn(vertex).distance(skin[2].transform_point3(*at)) < 1e-4;
        let is_still = drawn(vertex).distance(*at) < 1e-6;
        assert!(if at.length() < 0.1 { is_still } else { at.y <= 0.57 || follows_tip }, "{at}");
    }
}

#[test]
fn a_kit_is_one_entry_and_a_short_arrow_is_warned_of() {
    let bench = Bench::new();
    bench.add_model("arrow.glb", &arrow());
    bench.add_model("quiver.glb", &quiver());
    let kit = |length: f32| {
        format!(
            "texture = 64\narrow = {{ source = 'arrow.glb', length = {length}, texture = 64 }}\nquiver = 'quiver.glb'"
        )
    };
    std::fs::write(bench.path("haft.toml"), "budgets.quiver.texture = 64").unwrap();
    assert!(bench.build(&strung(false), "bow", &kit(0.5)).report.warnings[0].contains("too short for the draw"));
    assert_eq!(bench.build(&strung(false), "bow", &kit(0.8)).report.warnings, [""; 0]);

    bench.output().write_catalogue().unwrap();
    let catalogue: haft_core::Catalogue =
        serde_json::from_slice(&std::fs::read(bench.path("out/catalogue.json")).unwrap()).unwrap();
    let [bow] = &catalogue.items[..] else { panic!("{} entries", catalogue.items.len()) };
    assert_eq!(Vec::from_iter(bow.with_kit().map(|part| part.kind.name())), ["bow", "arrow", "quiver"]);
    assert!(bow.with_kit().all(|part| bench.path("out").join(&part.files.model).is_file()));
}

#[test]
fn a_bow_s_proof_shows_it_at_full_draw() {
    let bench = Bench::new();
    bench.build(&strung(false), "bow", "mesh = 'keep'");
    let sheet = haft_io::Image::from_signed_png(&std::fs::read(bench.path("out/item/item.png")).unwrap()).unwrap().0;
    // The close-ups are along the foot of the sheet, on grey.
    let close_ups = sheet.texels.chunks(sheet.width).skip(760).flat_map(|row| &row[..1200]);
    assert!(close_ups.filter(|[red, _, blue, _]| red.saturating_sub(*blue) > 40).count() > 2000);
}
