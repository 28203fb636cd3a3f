//! Bevy's picture of a built item against Haft's own proof of it.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_haft::{HaftPlugin, ItemModel};
use haft_forge::{Output, Spec};
use haft_io::{Glb, Material, Model, Part};

use crate::game::{Game, Mode, Picture};

/// Along each side of the plate.
const STUDS: f32 = 6.0;

/// A magenta square with shallow studs on both faces.
fn studded_plate() -> Vec<u8> {
    const CELLS: u32 = 144;
    let face = |side: f32| {
        let point = |index: u32| {
            let place = UVec2::new(index % (CELLS + 1), index / (CELLS + 1)).as_vec2() / CELLS as f32;
            let stud = (place * STUDS * TAU).map(|phase| 0.5 - 0.5 * phase.cos()).element_product();
            Vec3::new(side * (place.x - 0.5), place.y - 0.5, side * (0.04 + 0.02 * stud)) * 0.6
        };
        let corners = (0..CELLS * CELLS).map(|cell| cell + cell / CELLS);
        let triangles = corners.flat_map(|at| [[at, at + 1, at + CELLS + 2], [at, at + CELLS + 2, at + CELLS + 1]]);
        Part::new((0..(CELLS + 1).pow(2)).map(point).collect(), triangles.collect())
    };
    let model = Model::new(vec![face(1.0), face(-1.0)], vec![Material::plain(Vec3::new(0.6, 0.02, 0.6), 1.0, 0.0)]);
    Glb::new("plate", &model).into_bytes()
}

/// Which way the studs' bright sides face, right and down, in the top right picture of the plate. Its length is the
/// contrast, in levels.
fn lit_side(picture: &Picture) -> Vec2 {
    let places = (0..).map(|index| UVec2::new(index % picture.0.width(), index / picture.0.width()));
    let is_plate = |pixel: &IVec3| pixel.x > 60 && pixel.z > 60 && 3 * pixel.y < 2 * pixel.x;
    let plate: std::collections::HashMap<_, _> =
        places.zip(picture.pixels()).filter(|(_, pixel)| is_plate(pixel)).collect();
    let top = plate.keys().map(|place| place.y).min().unwrap() + 8;
    let corner = *plate.keys().filter(|place| place.y == top).max_by_key(|place| place.x).unwrap();
    let side = (0..corner.x).take_while(|&step| plate.contains_key(&(corner - UVec2::X * step))).count() as f32;
    let least = corner.as_vec2() + Vec2::new(1.0 - side, -8.0);
    let shares = plate.iter().map(|(place, pixel)| ((place.as_vec2() + 0.5 - least) / side, pixel.x as f32));
    let within = shares.filter(|(share, _)| share.min_element() > 0.0 && share.max_element() < 1.0);
    within.map(|(share, red)| -red * (share * STUDS * TAU).map(f32::sin)).sum::<Vec2>() / side.powi(2)
}

#[test]
fn relief_is_lit_from_the_same_side_as_on_the_proof() {
    let folder = tempfile::tempdir().unwrap();
    let (path, output) = (folder.path(), Output::new(folder.path()));
    std::fs::write(path.join("plate.glb"), studded_plate()).unwrap();
    for (name, compress) in [("plain", false), ("compressed", true)] {
        std::fs::write(path.join("haft.toml"), format!("compress = {compress}")).unwrap();
        let keys = "source = 'plate.glb'\nkind = 'shield'\ntip = [0, 1, 0]\nside = [0, 0, 1]\ngrip = [0, 0, 0]\n";
        // So few triangles that the studs are only in the normal map.
        let spec =
            Spec::parse(&format!("{keys}triangles = 32\ntexture = 256"), &path.join(format!("{name}.haft.toml")));
        output.update(&spec.unwrap()).unwrap();
    }
    output.write_catalogue().unwrap();

    let mut game = Game::with(path, Mode::Rendering, HaftPlugin::with_catalogue("catalogue.json"));
    let proof: Handle<Image> = game.world().load_asset("plain/plain.png");
    game.until(|game| game.world().resource::<Assets<Image>>().contains(&proof));
    let on_proof = lit_side(&Picture(game.world().resource::<Assets<Image>>().get(&proof).unwrap().clone()));
    assert!(on_proof.x < -0.5 && on_proof.y < -0.5, "the proof's key light is above and to the left: {on_proof}");

    let lens = Projection::from(OrthographicProjection { scale: 0.005, ..OrthographicProjection::default_3d() });
    let camera =
        game.camera(UVec2::splat(160), (lens, Transform::from_xyz(0.0, 0.0, -2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let key_light = Transform::from_xyz(-0.45, 0.7, 0.55).looking_at(Vec3::ZERO, Vec3::Y);
    game.spawn((DirectionalLight { illuminance: 4000.0, ..default() }, key_light, ChildOf(camera)));
    for name in ["plain", "compressed"] {
        let item = game.spawn(ItemModel(name.into()));
        game.until(|game| !game.meshes(item).is_empty());
        let in_bevy = lit_side(&game.picture(camera));
        assert!(in_bevy.length() > 1.0 && in_bevy.angle_to(on_proof).abs() < 0.3, "{name}: {in_bevy} and {on_proof}");
        game.entity(item).despawn();
    }
}
