//! Parts, attachments, and what leaves a character.

use bevy::prelude::*;
use bevy_haft::{Aim, Carrying, GearEvent, Happened, ItemId, Place};

use crate::events::{Heard, listening};
use crate::game::{Game, logged};

fn scoped_carbine() -> (Carrying, ItemId) {
    let mut carrying = Carrying::default();
    let carbine = carrying.add("carbine", Place::Drawn);
    carrying.mount("scope", carbine, "top_rail");
    carrying.aim = Some(Aim::Along(Vec3::Z));
    (carrying, carbine)
}

fn heard(game: &Game, what: Happened) -> Option<GearEvent> {
    game.world().resource::<Heard>().0.iter().find(|event| event.what == what).cloned()
}

#[test]
fn two_apps_agree_in_every_frame_of_a_shot_and_a_reload_and_the_state_stays_small() {
    let (mut carrying, carbine) = scoped_carbine();
    let mut games = [(); 2].map(|()| {
        let mut game = Game::new();
        let player = game.character("human.glb", carrying.clone());
        game.pose(player, "idle", 0.0);
        game.tick(90);
        (game, player)
    });
    carrying.item_mut(carbine).unwrap().controls().fire();
    carrying.item_mut(carbine).unwrap().controls().reload(1.0);
    let sent = serde_json::to_vec(&carrying).unwrap();
    assert!(sent.len() < 512, "{}", sent.len());
    for ((game, player), state) in games.iter_mut().zip([carrying, serde_json::from_slice(&sent).unwrap()]) {
        game.entity(*player).insert(state);
    }
    let mut lowest = f32::MAX;
    for _ in 0..70 {
        let [own, seen] = games.each_mut().map(|(game, player)| {
            game.update();
            ["Magazine", "Bolt", "scope", "LeftHand", "RightHandIndex2"].map(|name| game.place(*player, name))
        });
        assert_eq!(own, seen);
        lowest = lowest.min(own[3].translation.y);
    }
    assert!(lowest < 1.15, "the hand never went to the belt, but only down to {lowest}");
}

#[test]
fn a_spent_magazine_and_a_dropped_gun_can_be_spawned_where_they_left() {
    let (mut game, (carrying, carbine)) = (listening(), scoped_carbine());
    let player = game.character("human.glb", carrying);
    game.entity(player).insert(Transform::from_xyz(3.0, 0.0, -2.0).with_rotation(Quat::from_rotation_y(1.0)));
    game.tick(60);
    game.edit::<Carrying>(player).item_mut(carbine).unwrap().controls().reload(1.0);
    game.until(|game| heard(game, Happened::MagazineDropped).is_some());
    let (model, place) = heard(&game, Happened::MagazineDropped).unwrap().model().unwrap();
    assert!(place.translation.distance(game.place(player, "Magazine").translation.into()) < 1e-4);
    let magazine = game.spawn((model, place));
    game.until(|game| game.meshes(magazine).len() == 1);

    game.tick(90);
    let in_hand = game.place(player, "carbine");
    game.edit::<Carrying>(player).remove_item(carbine);
    game.tick(2);
    let (model, place) = heard(&game, Happened::Dropped).unwrap().model().unwrap();
    assert!(place.compute_affine().abs_diff_eq(in_hand, 1e-4) && game.get::<Carrying>(player).items.is_empty());
    let dropped = game.spawn((model, place));
    game.until(|game| game.meshes(dropped).len() >= 4);
}

#[test]
fn a_picked_up_item_shows_where_it_lay_and_then_sweeps_in_the_world() {
    let mut game = listening();
    let player = game.character("human.glb", Carrying::default());
    game.entity(player).insert(Transform::from_xyz(10.0, 0.0, 0.0));
    let lying = Transform::from_xyz(10.0, 0.02, 0.45).with_rotation(Quat::from_rotation_z(-1.57));
    let axe = game.edit::<Carrying>(player).pick_up("axe", lying);
    game.tick(2);
    assert!(game.place(player, "axe").abs_diff_eq(lying.compute_affine(), 1e-4));
    game.dress(player);
    game.tick(120);
    assert!(heard(&game, Happened::Taken(default())).is_some());

    game.edit::<Transform>(player).translation.x += 0.5;
    game.update();
    let tips = game.ask(move |gear| Vec::from_iter(gear.sweep(player, axe).unwrap().edges().map(|[_, tip]| tip)));
    assert!((tips[tips.len() - 1] - tips[0]).abs_diff_eq(Vec3::X * 0.5, 1e-3) && tips[0].x > 9.0, "{tips:?}");
}

#[test]
fn a_wrong_socket_is_logged_once_with_those_that_there_are() {
    let (mut game, (mut carrying, carbine)) = (Game::new(), scoped_carbine());
    carrying.mount("foregrip", carbine, "belly_rail");
    game.character("human.glb", carrying);
    game.tick(10);
    assert!(matches!(&logged("belly_rail")[..], [line] if line.contains("`under_rail`")));
}

#[test]
fn a_viewmodel_aims_through_its_scope_from_close_behind_it() {
    let (mut game, (mut carrying, carbine)) = (Game::new(), scoped_carbine());
    carrying.aim = None;
    let arms = game.character("arms.glb", carrying);
    let mut motion = bevy_haft::ViewmodelMotion::default();
    motion.aiming = true;
    game.entity(arms).insert(motion);
    game.tick(60);
    let sight = game.ask(move |gear| gear.socket_by_id(arms, carbine, "sight")).unwrap();
    assert!(sight.translation().abs_diff_eq(Vec3::Z * -0.09, 1e-3), "{}", sight.translation());
}
