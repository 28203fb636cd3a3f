//! Bows, strings and arrows.

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use bevy_haft::{Armoury, Carrying, ItemModel};

use crate::game::Game;
use crate::holding::drawn;

/// Where the string's middle is in the world, and how many metres it is drawn.
fn nock(game: &Game, archer: Entity) -> (Vec3, f32) {
    let rest = game.world().resource::<Armoury>().get("bow").unwrap().bow.unwrap().nocking_point;
    let nock = game.place(archer, "nock").transform_point3(rest);
    (nock, nock.distance(game.place(archer, "bow").transform_point3(rest)))
}

fn at_full_draw(game: &mut Game, file: &str, clip: &str) -> Entity {
    let archer = game.character(file, drawn("bow"));
    game.pose(archer, clip, 1.2);
    assert!(nock(game, archer).1 < 1e-4 && game.ask(move |gear| gear.arrow(archer)).is_none());
    game.edit::<Carrying>(archer).string_held = true;
    game.tick(70);
    archer
}

#[test]
fn the_string_is_in_the_fingers_with_or_without_an_archery_clip() {
    let mut game = Game::new();
    for (file, clip) in [("human.glb", "draw"), ("goblin.glb", "draw"), ("human.glb", "idle"), ("arms.glb", "draw")] {
        let archer = at_full_draw(&mut game, file, clip);
        let (nock, pulled) = nock(&game, archer);
        assert!(pulled > 0.2, "{file} in {clip} draws {pulled} m");
        assert!(nock.distance(game.place(archer, "RightHandMiddle3").translation.into()) < 0.035, "{file} in {clip}");
        let arrow = game.ask(move |gear| gear.arrow(archer)).unwrap().transform;
        assert!(arrow.translation.distance(nock) < 1e-3 && arrow.up().z > 0.9, "{file} in {clip}: {arrow:?}");
    }
}

#[test]
fn the_loosed_arrow_is_the_one_that_was_on_the_string() {
    let mut game = Game::new();
    let archer = at_full_draw(&mut game, "human.glb", "draw");
    let nocked = game.ask(move |gear| gear.arrow(archer)).unwrap();
    let arrows = |game: &Game| {
        let is_arrow = |&it: &Entity| game.world().get::<ItemModel>(it) == Some(&nocked.model);
        game.below(archer).into_iter().filter(is_arrow).filter(|&it| game.get::<InheritedVisibility>(it).get()).count()
    };
    let before = arrows(&game);
    game.edit::<Carrying>(archer).string_held = false;
    game.edit::<Transform>(archer).translation.x = 5.0;
    game.tick(30);
    assert_eq!(arrows(&game), before - 1);
    assert!(nock(&game, archer).1 < 1e-4);

    let loosed = game.ask(move |gear| gear.arrow(archer)).unwrap();
    assert_eq!((&loosed.model, loosed.transform), (&nocked.model, nocked.transform));
    let flying = game.spawn((loosed.model, loosed.transform));
    game.update();
    let in_quiver = game.meshes(game.named(archer, "bow.arrow"))[0];
    assert_eq!(game.get::<Mesh3d>(game.meshes(flying)[0]), game.get::<Mesh3d>(in_quiver));
}

#[test]
fn a_drawn_string_shows_when_only_the_nock_is_in_view() {
    let mut game = Game::new();
    let archer = at_full_draw(&mut game, "human.glb", "draw");
    let (nock, string) = (nock(&game, archer).0, game.meshes(game.named(archer, "bow"))[0]);
    let lens = Projection::from(PerspectiveProjection { fov: 0.2, ..default() });
    let place = Transform::from_translation(nock - Vec3::X * 0.4).looking_at(nock, Vec3::Y);
    let camera = game.camera(UVec2::splat(64), (lens, place));
    game.tick(2);
    assert!(game.get::<ViewVisibility>(string).get());
    // It is still culled from a view that passes behind the nock.
    game.edit::<Transform>(camera).translation.z -= 0.3;
    game.tick(2);
    assert!(!game.get::<ViewVisibility>(string).get());

    let at_full_draw = game.get::<Aabb>(string).min().z;
    game.edit::<Carrying>(archer).string_held = false;
    game.tick(30);
    assert!(game.get::<Aabb>(string).min().z > at_full_draw + 0.1, "the bounds follow the string home");
}
