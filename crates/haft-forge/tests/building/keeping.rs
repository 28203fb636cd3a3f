//! Finished art, which is only moved and measured.

use std::fs;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use haft_core::{Item, Kind};
use haft_forge::{Spec, draft_spec};
use haft_io::{Image, Map, Model};

use crate::bench::{Bench, IN_PLACE, assert_near};
use crate::shapes::*;

const KEEP: &str = "mesh = 'keep'\n";

/// With a noisy texture, second UVs and vertex colours.
fn finished_sword() -> Model {
    let mut model = unwrapped_sword();
    let random = std::cell::RefCell::new(fastrand::Rng::with_seed(1));
    model.images.push(Image::from_fn(128, 64, |_, _| [random.borrow_mut().u8(..), 90, 40, 255]));
    model.materials[0].colour_map = Some(Map::new(0));
    for part in &mut model.parts {
        part.uv_sets.push(part.uv_sets[0].iter().map(|uv| 3.0 - *uv).collect());
        part.colours = vec![glam::Vec4::new(1.0, 0.2, 1.0, 1.0); part.positions.len()];
    }
    model
}

/// Each corner's place and its UVs, in order.
fn corners(model: &Model) -> Vec<(Vec3, Vec<Vec2>)> {
    let corners =
        model.parts.iter().flat_map(|part| part.triangles.as_flattened().iter().map(move |&it| (part, it as usize)));
    corners
        .map(|(part, vertex)| (part.positions[vertex], part.uv_sets.iter().map(|uvs| uvs[vertex]).collect()))
        .collect()
}

/// OBJs that share one texture.
fn pack(bench: &Bench, names: &[&str]) -> Vec<Spec> {
    let model = finished_sword();
    let triangle = |corners: &[(Vec3, Vec<Vec2>)]| {
        let lines =
            corners.iter().map(|(at, uvs)| format!("v {} {} {}\nvt {} {}\n", at.x, at.y, at.z, uvs[0].x, uvs[0].y));
        String::from_iter(lines) + "f -3/-3 -2/-2 -1/-1\n"
    };
    let obj =
        "mtllib pack.mtl\nusemtl atlas\n".to_owned() + &String::from_iter(corners(&model).chunks(3).map(triangle));
    bench.write("pack.mtl", "newmtl atlas\nmap_Kd pack atlas.png\n");
    bench.write("pack atlas.png", model.images[0].to_signed_png("the artist's own"));
    names.iter().for_each(|name| bench.write(&format!("{name}.obj"), &obj));
    names
        .iter()
        .map(|name| bench.add_spec(name, &format!("source = '{name}.obj'\nkind = 'blade'\n{KEEP}")).unwrap())
        .collect()
}

#[test]
fn a_kept_model_is_moved_into_the_item_frame_and_is_otherwise_as_it_was() {
    let source = moved(finished_sword(), askew(3));
    let bench = Bench::with(&source);
    let made = bench.blade(&format!("{KEEP}length = 1")).unwrap();
    let (item, figures) = (&made.report.item, &made.report.figures);
    assert_eq!(made.model.triangle_count(), source.triangle_count());
    for ((theirs, their_uvs), (ours, our_uvs)) in corners(&source).into_iter().zip(corners(&made.model)) {
        assert!(item.source_to_item.transform_point3(theirs).distance(ours) < 1e-4 && their_uvs == our_uvs);
    }
    assert!(made.model.images == source.images && made.model.parts[0].colours[0] == source.parts[0].colours[0]);
    assert_near(item.sockets["tip"].y, 0.89, 0.02);
    assert_near(item.grips[0].thickness, 0.024, 0.002);
    assert!(figures.is_kept && made.report.warnings.is_empty() && item.version == Item::VERSION);

    let [before, after] = ["item.glb", "out/item/item.glb"].map(|file| fs::metadata(bench.path(file)).unwrap().len());
    assert!(after < before + before / 10 && figures.texture_bytes == 128 * 64 * 4 * 4 / 3);
}

#[test]
fn a_pack_keeps_one_copy_of_its_texture_until_no_item_needs_it() {
    let bench = Bench::new();
    let specs = pack(&bench, &["dirk", "sword"]);
    let [dirk, sword] = [0, 1].map(|index| bench.run(&specs[index]).unwrap().report.item.files.shared);
    assert!(dirk.len() == 1 && dirk == sword);
    let shared = bench.path("out").join(&dirk[0]);
    assert_eq!(fs::read(&shared).unwrap(), fs::read(bench.path("pack atlas.png")).unwrap());

    fs::remove_file(&shared).unwrap();
    assert!(
        bench.output().current(&specs[0]).is_none() && !haft_forge::check(&bench.path("out/dirk")).unwrap().is_empty()
    );
    bench.output().update(&specs[0]).unwrap();
    bench.write("out/haft-textures/notes.txt", "mine");
    for (name, is_needed) in [("dirk", true), ("sword", false)] {
        bench.output().remove(name).and_then(|()| bench.output().write_catalogue()).unwrap();
        assert_eq!(shared.exists(), is_needed);
    }
    assert!(bench.path("out/haft-textures/notes.txt").exists());
}

#[test]
fn a_lone_model_holds_its_own_textures_unless_its_set_says_otherwise() {
    for (set, shared) in [("", 0), ("share_textures = true", 1)] {
        let bench = Bench::new();
        bench.write("haft.toml", set);
        assert_eq!(bench.run(&pack(&bench, &["dirk"])[0]).unwrap().report.item.files.shared.len(), shared);
    }
}

#[test]
fn a_shared_texture_that_has_been_painted_on_is_not_replaced() {
    let bench = Bench::new();
    let specs = pack(&bench, &["dirk", "sword"]);
    let shared = format!("out/{}", bench.run(&specs[0]).unwrap().report.item.files.shared[0]);
    bench.add_swatch(&shared, [9; 4]);
    assert!(bench.run(&specs[1]).err().unwrap().to_string().contains("changed since"));
}

#[test]
fn a_kept_bow_gets_its_string_and_bones() {
    let bench = Bench::with(&crate::bows::strung(false));
    let made =
        bench.run(&bench.add_spec("bow", &format!("source = 'item.glb'\nkind = 'bow'\n{KEEP}")).unwrap()).unwrap();
    let bow = made.report.item.bow.unwrap();
    assert_eq!(made.model.bones.len(), 5);
    assert_eq!(made.model.parts[0].triangles.len(), crate::bows::strung(false).parts[0].triangles.len());

    let (skin, string) = (bow.skin(&bow.pose(bow.full_draw())), made.model.parts.last().unwrap());
    let drawn = string.positions.iter().zip(&string.influences).map(|(&at, it)| it.blend(&skin).transform_point3(at).z);
    assert_near(drawn.fold(0.0, f32::min), bow.full_draw().z.into(), 0.005);
}

#[test]
fn an_artist_s_levels_are_kept_and_what_is_not_is_named() {
    let mut model =
        painted([16, 6, 4].map(|sides| (tube(&[0.0, 1.0].map(|y| (Vec3::Y * y, Vec2::splat(0.015))), sides), STEEL)));
    model.parts =
        model.parts.into_iter().zip(["rod_LOD0", "rod_LOD1", "UCX_rod"]).map(|(it, name)| named(it, name)).collect();
    let bench = Bench::new();
    bench.write("item.glb", scene(&model, &[]));
    let report = bench.blade(&format!("{IN_PLACE}{KEEP}")).unwrap().report;
    assert_eq!(Vec::from_iter(report.item.levels.iter().map(|level| level.triangles)), [96, 36]);
    assert_near(report.item.levels[1].error, 0.002, 0.0005);
    assert!(matches!(&report.warnings[..], [only] if only.contains("`UCX_rod`") && !only.contains("LOD")));

    assert!(bench.blade(IN_PLACE).unwrap().report.warnings[0].contains("`rod_LOD1`"));
    assert_eq!(bench.blade(&format!("{IN_PLACE}accept_losses = true")).unwrap().report.warnings, [""; 0]);
}

#[test]
fn an_artist_s_sockets_overrule_the_measured_ones_and_the_spec_overrules_those() {
    let turned = Affine3A::from_rotation_translation(Quat::from_rotation_x(1.0), vec3(0.0, 0.5, 0.02));
    let at = |height: f32| Affine3A::from_translation(Vec3::Y * height);
    let empties =
        [("SOCKET_Trail.001", turned), ("socket_Tip", at(0.8)), ("SOCKET_grip", at(0.09)), ("SOCKET_gem", at(0.0))];
    let bench = Bench::new();
    bench.write("item.glb", scene(&sword(), &empties));
    for mesh in [KEEP, "texture = 32\n"] {
        let item = bench
            .blade(&format!("{mesh}tip = [0, 1, 0]\nside = [0, 0, 1]\nsockets.gem = [0, 0.19, 0]"))
            .unwrap()
            .report
            .item;
        assert_eq!(Vec::from_iter(item.sockets.keys()), ["Trail", "gem", "tip"]);
        assert!(
            item.sockets["tip"].distance(Vec3::Y * 0.71) < 1e-4 && item.sockets["gem"].distance(Vec3::Y * 0.1) < 1e-4
        );
        assert!(item.socket("Trail").unwrap().item_from_socket.abs_diff_eq(at(-0.09) * turned, 1e-4));
    }
}

#[test]
fn a_first_spec_keeps_a_model_that_is_within_its_budget() {
    let dense = painted([(rod([0.0, 0.5], 0.015, 0.015), WOOD), (ball(Vec3::Y * 0.5, 0.05, 90), STEEL)]);
    for (model, is_kept) in [(axe(), true), (dense, false)] {
        let bench = Bench::with(&model);
        let text = draft_spec(&bench.path("item.glb"), Kind::Hafted).unwrap().0;
        assert_eq!(text.contains("\nmesh = \"keep\""), is_kept, "{text}");
    }
}

#[test]
fn what_keeping_cannot_do_is_named() {
    let bench = Bench::with(&finished_sword());
    assert!(bench.blade(&format!("{KEEP}texture = 64")).unwrap().report.warnings[0].contains("kept at 128"));
    assert!(bench.refusal(&format!("{KEEP}triangles = 100")).contains("over 100"));
    assert!(bench.refusal(&format!("{KEEP}low = 'item.glb'")).contains("no use for `low`"));
}
