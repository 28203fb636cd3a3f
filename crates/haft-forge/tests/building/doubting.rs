//! What a build says when it is unsure, and that it says so whenever its answer could have been another.

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, vec3};
use haft_core::{Item, Kind};
use haft_forge::{Quality, draft_specs};
use haft_io::{Model, Part};

use crate::bench::{Bench, build};
use crate::guns::*;
use crate::shapes::*;

/// Its ends are alike.
fn pole() -> Model {
    painted([(rod([0.0, 1.7], 0.015, 0.015), WOOD)])
}

fn upside_down(model: Model) -> Model {
    moved(model, Affine3A::from_rotation_z(std::f32::consts::PI))
}

fn tip_in_source(item: &Item) -> Vec3 {
    item.source_to_item.inverse().transform_vector3(Vec3::Y).normalize()
}

#[test]
fn a_doubt_names_the_lines_that_settle_it_and_each_does() {
    let report = build(&moved(pole(), Affine3A::from_scale(Vec3::splat(100.0))), "staff", "").report;
    let lines = Vec::from_iter(report.item.doubts.iter().map(|doubt| Vec::from_iter(doubt.lines())));
    assert_eq!(lines, [&["length = 1.7"][..], &["tip = \"+y\"", "tip = \"-y\""]]);
    assert_eq!(report.warnings, Vec::from_iter(report.item.doubts.iter().map(ToString::to_string)));

    for (line, up) in lines[1].iter().zip([1.0, -1.0]) {
        let settled = build(&pole(), "staff", line).report;
        assert!(settled.warnings.is_empty() && settled.item.doubts.is_empty());
        assert!(tip_in_source(&settled.item).y * up > 0.99);
    }
}

#[test]
fn the_names_of_parts_decide_what_the_shape_leaves_open_but_overturn_nothing_clear() {
    let named = |mut model: Model, mut part: Part| {
        part.material = model.materials.len();
        model.parts.push(part);
        model.materials.push_mut(model.materials[0].clone()).name = "Staff_Head01".to_owned();
        build(&model, "staff", "").report.item
    };
    assert!(tip_in_source(&named(pole(), rod([0.1, 0.3], 0.0151, 0.0151))).y < -0.99);
    let misnamed = named(staff(), rod([0.1, 0.3], 0.0151, 0.0151));
    assert!(tip_in_source(&misnamed).y > 0.99 && misnamed.doubts.is_empty());
}

#[test]
fn a_model_in_doubt_is_told_how_its_pack_lies() {
    let bench = Bench::new();
    let models = [upside_down(staff()), upside_down(staff()), pole()];
    let paths = [0, 1, 2].map(|index| bench.path(&format!("staff_{index}.glb")));
    (0..).zip(&models).for_each(|(index, model)| bench.add_model(&format!("staff_{index}.glb"), model));
    let drafts = Vec::from_iter(draft_specs(&paths.each_ref().map(|it| it.as_path()), None).into_iter().flatten());
    assert!(!drafts[0].0.contains("likely") && drafts[2].0.contains("likely.tip = \"-y\""), "{}", drafts[2].0);

    let spec = bench.add_spec("pole", &format!("texture = 32\n{}", drafts[2].0)).unwrap();
    let item = bench.run(&spec).unwrap().report.item;
    assert!(tip_in_source(&item).y < -0.99);
    assert_eq!(item.doubts[0].about, "tip", "a pack is evidence, and no proof");
}

#[test]
fn a_kind_is_guessed_from_the_shape_where_the_name_is_silent_and_is_called_a_guess() {
    let book = painted([(block(Vec3::ZERO, vec3(0.05, 0.28, 0.2)), LEATHER)]);
    let long_staff = painted([(rod([0.0, 1.7], 0.016, 0.016), WOOD), (ball(Vec3::Y * 1.7, 0.06, 10), STEEL)]);
    let bench = Bench::new();
    for (model, kind) in [
        (sword(), Kind::Blade),
        (axe(), Kind::Hafted),
        (pickaxe(), Kind::Hafted),
        (long_staff, Kind::Staff),
        (arrow(), Kind::Arrow),
        (quiver(), Kind::Quiver),
        (book, Kind::Tome),
        (rifle([]), Kind::Gun),
        (gun([]), Kind::Gun),
        (crossbow(), Kind::Gun),
        (heater(strap(0.0)), Kind::Shield),
    ] {
        bench.add_model("m16.glb", &moved(model, askew(4)));
        let (text, warnings) = draft_specs(&[&bench.path("m16.glb")], None).remove(0).unwrap();
        assert!(text.contains(&format!("kind = \"{kind}\"")) && text.contains("a guess"), "not a {kind}: {text}");
        assert!(warnings[0].contains("a guess from its shape"));
    }
}

/// The same surface, with about half of its triangles cut in three about some point.
fn recut(mut model: Model, random: &mut fastrand::Rng) -> Model {
    for part in &mut model.parts {
        let (mut positions, mut triangles) = (part.positions.clone(), Vec::new());
        for &[a, b, c] in &part.triangles {
            if random.bool() {
                triangles.push([a, b, c]);
                continue;
            }
            let [first, second, third] = [a, b, c].map(|corner| positions[corner as usize]);
            let shares = 0.1 + 0.8 * Vec2::new(random.f32(), random.f32());
            let inner = positions.len() as u32;
            positions.push(first.lerp(second, shares.x).lerp(third, shares.y));
            triangles.extend([[a, b, inner], [b, c, inner], [c, a, inner]]);
        }
        random.shuffle(&mut triangles);
        let material = part.material;
        *part = Part::new(positions, triangles);
        part.material = material;
    }
    model
}

#[test]
fn no_scale_triangulation_or_turn_changes_an_answer_without_a_doubt() {
    const TRIALS: usize = 3;

    let magazine = block(vec3(-0.012, -0.1, 0.11), vec3(0.012, 0.05, 0.17));
    // Each has its kind, its length, and whether its two sides differ.
    let cases = [
        (sword(), "blade", 1.0, false),
        (axe(), "hafted", 0.6, true),
        (pickaxe(), "hafted", 0.9, false),
        (staff(), "staff", 1.1, false),
        (pole(), "staff", 1.7, false),
        (gun([]), "gun", 0.22, true),
        (rifle([magazine]), "gun", 1.0, true),
        (crossbow(), "gun", 1.0, true),
        (heater(strap(0.0)), "shield", 0.7, true),
        (heater([]), "shield", 0.7, true),
    ];
    let (mut random, mut sure) = (fastrand::Rng::with_seed(15), 0);
    for (model, kind, length, has_sides) in &cases {
        let bench = Bench::new();
        let measure = |model: &Model, length: f32, file_from_upright: Affine3A| {
            bench.add_model("item.glb", &moved(model.clone(), file_from_upright));
            let text = format!("source = 'item.glb'\nkind = '{kind}'\ntexture = 64\nlength = {length}");
            let mut spec = bench.add_spec("item", &text).unwrap();
            spec.quality = Quality::Draft;
            let item = haft_forge::build(&spec, |_| {}).unwrap().report.item;
            ((item.source_to_item * Mat4::from(file_from_upright)).inverse(), item.doubts.is_empty())
        };
        let (first, is_first_sure) = measure(model, *length, Affine3A::IDENTITY);
        for _ in 0..TRIALS {
            let stated = length * (0.7 + 0.7 * random.f32());
            let units = Affine3A::from_scale(Vec3::splat(10_f32.powf(-4.0 * random.f32())));
            let turn = Affine3A::from_quat(Quat::from_rotation_y(6.0 * random.f32())) * askew(random.u64(..));
            let (other, is_sure) = measure(&recut(model.clone(), &mut random), stated, units * turn);
            if !(is_first_sure && is_sure) {
                continue;
            }
            sure += 1;
            let cosine = |axis| first.transform_vector3(axis).angle_between(other.transform_vector3(axis)).cos();
            let shift = first.w_axis.distance(other.w_axis) / length;
            assert!(cosine(Vec3::Y) > 0.99, "a {kind} of {stated} m has another tip");
            assert!(cosine(Vec3::Z) > 0.99 || !has_sides, "a {kind} of {stated} m has another side");
            assert!(shift < 0.08, "the grip of a {kind} of {stated} m has moved by {shift} of its length");
        }
    }
    assert!(sure >= (cases.len() - 3) * TRIALS, "only {sure} were sure, and a doubt on everything tells nothing");
}
