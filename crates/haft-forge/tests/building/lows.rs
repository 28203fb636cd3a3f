//! Baking onto an artist's own mesh and UVs.

use glam::{Affine3A, Vec2, Vec3, vec3};
use haft_io::{Model, Part, Wrap};

use crate::bench::{Bench, IN_PLACE, Made};
use crate::shapes::*;

/// A plate that is flat, or has a ridge down each half. It lies from X = 0 to `side`, and is one metre long.
fn half(side: f32, is_sculpt: bool) -> Part {
    let steps = if is_sculpt { 40 } else { 1 };
    let ridge = |u: f32| if is_sculpt { 0.004 * (std::f32::consts::PI * u).sin() } else { 0.0 };
    let mut part = sheet(steps, steps, |u, v| vec3(0.05 * u, v, ridge(u)));
    part.uv_sets[0].iter_mut().for_each(|uv| *uv = 0.05 + 0.9 * *uv);
    part.transform(Affine3A::from_scale(vec3(side, 1.0, 1.0)));
    part
}

/// Both halves have the same UVs, but for `shift`.
fn mirrored_low(shift: f32) -> Model {
    let mut left = half(-1.0, false);
    left.uv_sets[0].iter_mut().for_each(|uv| uv.x += shift);
    painted([(left, STEEL), (half(1.0, false), STEEL)])
}

fn bake(left_colour: Vec3, low: &Model) -> Result<Made, haft_forge::Error> {
    let bench = Bench::with(&painted([(half(-1.0, true), left_colour), (half(1.0, true), Vec3::X)]));
    bench.add_model("low.glb", low);
    bench.blade(&format!("{IN_PLACE}low = 'low.glb'\ntexture = 128"))
}

#[test]
fn both_halves_of_a_mirrored_low_get_the_sculpt_s_slopes() {
    let made = bake(Vec3::X, &mirrored_low(0.0)).unwrap();
    assert_eq!((made.model.triangle_count(), &made.report.warnings[..]), (4, &[][..]));
    for seen in made.survey(8).iter().filter(|seen| (0.003..0.047).contains(&seen.point.x.abs())) {
        let across = seen.point.x.abs() / 0.05;
        let slope = 0.004 * std::f32::consts::PI / 0.05 * (std::f32::consts::PI * across).cos() * seen.point.x.signum();
        assert!(seen.normal.angle_between(vec3(-slope, 0.0, 1.0)) < 0.03, "{seen:?}");
        assert!(seen.uv.distance(0.05 + 0.9 * Vec2::new(across, 1.0 - seen.point.y)) < 1e-4, "{seen:?}");
    }
}

#[test]
fn a_copy_that_is_moved_off_the_square_keeps_its_uvs_and_gives_way_to_the_one_on_it() {
    let made = bake(Vec3::Z, &mirrored_low(1.0)).unwrap();
    let map = made.model.materials[0].colour_map;
    assert!(made.model.parts[0].uv_sets[0].iter().any(|uv| uv.x > 1.0) && map.unwrap().wrap == [Wrap::Repeat; 2]);
    assert!(made.image(map).texels.iter().filter(|texel| texel[2] > 0).count() < 128 * 128 / 10);
    assert!(made.report.warnings[0].contains("% of `low` shares its UVs"), "{:?}", made.report.warnings);
}

#[test]
fn a_low_that_lies_elsewhere_or_has_no_uvs_is_refused() {
    let refusal = |low: &Model| bake(Vec3::X, low).err().unwrap().to_string();
    assert!(
        refusal(&moved(mirrored_low(0.0), Affine3A::from_scale(Vec3::splat(100.0)))).contains("100.00 times its size")
    );
    let mut bare = mirrored_low(0.0);
    bare.parts.iter_mut().for_each(|part| part.uv_sets.clear());
    assert!(refusal(&bare).contains("no UVs"));
}

#[test]
fn a_bow_s_new_string_is_painted_where_its_low_has_room() {
    let mut low = crate::bows::strung(false);
    low.parts[0].uv_sets[0].iter_mut().for_each(|uv| uv.x *= 0.7);
    let bench = Bench::with(&crate::bows::strung(false));
    bench.add_model("low.glb", &low);
    let spec = bench.add_spec("bow", "source = 'item.glb'\nkind = 'bow'\nlow = 'low.glb'\ntexture = 128").unwrap();
    let (string, stave): (Vec<_>, Vec<_>) =
        bench.run(&spec).unwrap().survey(2).into_iter().partition(|seen| seen.uv.x > 0.71);
    assert!(!string.is_empty() && string.iter().all(|seen| seen.colour.z > 0.9));
    assert!(stave.iter().all(|seen| seen.colour.z < 0.5));
}
