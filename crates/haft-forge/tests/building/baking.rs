//! What ends up in the maps.

use glam::{Vec2, Vec3, Vec4, vec3};
use haft_io::{Alpha, Image, Part};

use crate::bench::{Made, assert_near, bilinear, build_in_place};
use crate::shapes::*;

#[test]
fn black_and_white_halves_stay_apart_down_to_the_third_mip() {
    let mut stepped = ball(Vec3::ZERO, 0.2, 48);
    stepped.positions.iter_mut().for_each(|position| *position = (*position * 100.0).round() / 100.0);
    let half = |side: f32| {
        let is_in = |corners: &&[u32; 3]| {
            corners.iter().map(|&it| stepped.positions[it as usize].y).sum::<f32>().signum() == side
        };
        (
            Part::new(stepped.positions.clone(), stepped.triangles.iter().filter(is_in).copied().collect()),
            Vec3::splat(side.max(0.0)),
        )
    };
    let made = build_in_place(&painted([half(-1.0), half(1.0)]), "triangles = 300\ntexture = 1024");
    let seen = made.survey(6);
    let mut mip = made.image(made.model.materials[0].colour_map).clone();
    for level in 0..=3 {
        for it in seen.iter().filter(|it| it.point.y.abs() > 0.04) {
            let found = bilinear(&mip, it.uv).x;
            assert!((found - f32::from(it.point.y > 0.0)).abs() < 0.1, "{found} at {} in mip {level}", it.point);
        }
        let mean = |x: usize, y: usize| bilinear(&mip, (Vec2::new(x as f32, y as f32) + 0.5) * 2.0 / mip.width as f32);
        mip = Image::from_fn(mip.width / 2, mip.width / 2, |x, y| {
            (mean(x, y) * 255.0).round().to_array().map(|it| it as u8)
        });
    }
}

#[test]
fn a_white_cube_at_64_pixels_is_white_at_every_texel() {
    let made = build_in_place(&painted([(block(Vec3::splat(-0.2), Vec3::splat(0.2)), Vec3::ONE)]), "texture = 64");
    assert!(made.image(made.model.materials[0].colour_map).texels.iter().all(|&texel| texel == [255; 4]));
}

#[test]
fn a_guard_a_millimetre_from_a_blade_does_not_stain_it() {
    let blade =
        tube(&Vec::from_iter((0..=60).map(|it| (Vec3::Y * (it as f32 / 100.0 - 0.3), Vec2::new(0.004, 0.04)))), 48);
    let guard = ball(vec3(0.035, 0.0, 0.0), 0.03, 30);
    let seen =
        build_in_place(&painted([(blade, Vec3::Z), (guard, Vec3::X)]), "triangles = 150\ntexture = 256").survey(20);
    for it in seen {
        let is_guard = it.point.x > 0.0048 || it.point.x > 0.002 && it.facing.x < -0.5;
        assert!(if is_guard { it.colour.z } else { it.colour.x } < 0.1, "{it:?}");
    }
}

#[test]
fn a_thin_plate_keeps_a_colour_on_each_side() {
    let wave = |u: f32, v: f32| vec3(u - 0.5, v - 0.5, 0.01 * (9.0 * u).sin() * (7.0 * v).sin()) * 0.5;
    let front = sheet(40, 40, |u, v| wave(u, v) + Vec3::Z * 0.0003);
    let back = sheet(40, 40, |u, v| wave(1.0 - u, v) - Vec3::Z * 0.0003);
    for it in build_in_place(&painted([(front, Vec3::X), (back, Vec3::Z)]), "triangles = 100").survey(10) {
        assert!(if it.facing.z > 0.0 { it.colour.z } else { it.colour.x } < 0.02, "{it:?}");
    }
}

fn quad() -> Part {
    sheet(1, 1, |u, v| vec3(u - 0.5, v - 0.5, 0.0))
}

/// The normals must lean away from each dome's centre.
#[track_caller]
fn assert_domes(made: &Made, centre_of: impl Fn(Vec3) -> Vec3) {
    for it in made.survey(14).iter().filter(|it| (it.point - centre_of(it.point)).abs().max_element() < 0.46) {
        let wanted = (it.point - centre_of(it.point)).with_z(0.6).normalize();
        assert!(it.normal.angle_between(wanted) < 2_f32.to_radians(), "{it:?}");
    }
}

#[test]
fn a_dome_is_baked_with_green_up() {
    assert_domes(&build_in_place(&with_relief(quad(), dome(1.0)), ""), |_| Vec3::ZERO);
}

#[test]
fn a_spec_key_flips_a_source_whose_green_is_down() {
    assert_domes(&build_in_place(&with_relief(quad(), dome(-1.0)), "green = 'down'"), |_| Vec3::ZERO);
}

#[test]
fn a_dome_with_stored_tangents_shades_like_one_without() {
    let mut part = quad();
    part.tangents = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 4];
    assert_domes(&build_in_place(&with_relief(part, dome(1.0)), ""), |_| Vec3::ZERO);
}

//  u: 0 ---- 1 ---- 0
//     |  ()  |  ()  |
//     +------+------+
#[test]
fn mirrored_uvs_give_the_same_relief_on_both_sides() {
    let mut part = sheet(2, 1, |u, v| vec3(2.0 * u - 1.0, v - 0.5, 0.0));
    part.uv_sets[0].iter_mut().for_each(|uv| uv.x = 1.0 - (2.0 * uv.x - 1.0).abs());
    assert_domes(&build_in_place(&with_relief(part, dome(1.0)), ""), |point| Vec3::X * 0.5 * point.x.signum());
}

#[test]
fn the_foot_of_a_wall_is_half_shaded_and_beyond_its_reach_nothing_is() {
    let wall = block(vec3(-0.5, -0.5, 0.0), vec3(0.0, 0.5, 0.3));
    let seen =
        build_in_place(&painted([(quad(), STEEL), (wall, STEEL)]), "texture = 512\nocclusion_reach = 0.25").survey(200);
    let floor = || seen.iter().filter(|it| it.point.z.abs() < 1e-4 && it.facing.z > 0.9 && it.point.y.abs() < 0.2);
    let foot: Vec<_> = floor().filter(|it| (0.009..0.016).contains(&it.point.x)).map(|it| it.occlusion).collect();
    assert_near(foot.iter().sum::<f32>() / foot.len() as f32, 0.53, 0.03);
    assert!(floor().filter(|it| it.point.x > 0.28).all(|it| it.occlusion > 0.99));
}

#[test]
fn a_glowing_glass_gem_keeps_its_glow_and_its_own_primitive() {
    let mut model = staff();
    let gem = &mut model.materials[2];
    (gem.alpha, gem.colour.w, gem.emission) = (Alpha::Blend, 0.4, vec3(0.0, 3.0, 0.0));
    let made = build_in_place(&model, "triangles = 300");
    let [solid, glass] = [0, 1].map(|part| &made.model.materials[made.model.parts[part].material]);
    assert_eq!((solid.alpha, glass.alpha), (Alpha::Opaque, Alpha::Blend));
    assert!(made.model.parts[1].positions.iter().all(|position| position.y > 0.97));
    for it in made.survey(3).iter().filter(|it| !(0.97..1.001).contains(&it.point.y)) {
        let glow = glass.emission * bilinear(made.image(glass.emission_map), it.uv).truncate();
        let is_gem = it.point.y > 1.0;
        assert_near(glow.y, if is_gem { 3.0 } else { 0.0 }, 0.05);
        assert_near(it.colour.w, if is_gem { 0.4 } else { 1.0 }, 0.02);
    }
}
