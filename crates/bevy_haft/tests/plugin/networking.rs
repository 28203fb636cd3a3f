//! One component is all that crosses a network. The order of Haft's systems is fixed, so machines agree.

use bevy::prelude::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_haft::{Aim, Carrying, HaftPlugin, Place};
use serde::de::DeserializeSeed;

use crate::game::{DEMO, Game, Mode};
use crate::holding::drawn;

fn archer() -> Carrying {
    let mut carrying = drawn("bow").with("sword", Place::Stowed).with("staff", Place::Stowed);
    (carrying.string_held, carrying.worn_depth) = (true, 0.1);
    carrying.aim = Some(Aim::Along(vec3(0.123_456_7, 0.234_567_8, 0.945_678_9)));
    carrying
}

#[test]
fn two_apps_with_the_same_state_and_animation_show_the_same_pose() {
    // One comes to the state through play. The other joins late, and is only told the result.
    let (mut host, mut guest) = (Game::new(), Game::new());
    let player = host.character("human.glb", drawn("sword"));
    host.pose(player, "swim", 0.3);
    host.entity(player).insert(archer());
    host.pose(player, "draw", 1.2);

    let sent = serde_json::to_vec(host.get::<Carrying>(player)).unwrap();
    assert!(sent.len() < 384);
    let replica = guest.character("human.glb", serde_json::from_slice(&sent).unwrap());
    guest.pose(replica, "draw", 1.2);

    let [own, seen] = [(&mut host, player), (&mut guest, replica)].map(|(game, character)| {
        game.dress(character);
        game.tick(180);
        let place = |it| {
            Some((game.world().get::<Name>(it)?.to_string(), game.get::<GlobalTransform>(it).affine().to_cols_array()))
        };
        let mut places: Vec<_> = game.below(character).into_iter().filter_map(place).collect();
        places.sort_by(|a, b| a.partial_cmp(b).unwrap());
        places
    });
    assert!(own.len() > 75);
    assert_eq!(own, seen);
}

#[test]
fn a_server_holds_and_reflects_the_state_with_no_renderer_and_no_meshes() {
    let mut server = App::new();
    server.add_plugins((MinimalPlugins, HaftPlugin::with_catalogue("items/catalogue.json"))).finish();
    let player = server.world_mut().spawn(archer()).id();
    server.update();
    assert!(!server.world().contains_resource::<Assets<Mesh>>() && server.world().get::<Children>(player).is_none());

    let registry = server.world().resource::<AppTypeRegistry>().read();
    let component = registry.get_type_data::<ReflectComponent>(std::any::TypeId::of::<Carrying>()).unwrap();
    let state = component.reflect(server.world().entity(player)).unwrap();
    let sent = serde_json::to_value(ReflectSerializer::new(state.as_partial_reflect(), &registry)).unwrap();
    let received = ReflectDeserializer::new(&registry).deserialize(sent).unwrap();
    assert_eq!(Carrying::from_reflect(&*received), Some(archer()));
}

#[test]
fn a_server_with_rendering_plugins_poses_nothing() {
    let mut server = Game::with(&DEMO, Mode::Headless, HaftPlugin::for_server());
    let player = (server.scene("human.glb"), archer());
    let player = server.spawn(player);
    server.tick(30);
    assert!(server.meshes(player).len() == 2 && server.ask(move |gear| gear.rig(player).is_none()));
}

#[test]
fn a_saved_copy_of_what_haft_spawned_does_not_come_back() {
    let mut game = Game::new();
    let player = game.character("human.glb", drawn("sword"));
    let (sword, registry) = (game.named(player, "sword"), game.world().resource::<AppTypeRegistry>().clone());
    let saved = DynamicWorldBuilder::from_world(game.world(), &registry.read())
        .deny_component::<ChildOf>()
        .deny_component::<Children>()
        .extract_entity(sword)
        .build();
    let mut copies = bevy::ecs::entity::EntityHashMap::default();
    saved.write_to_world(game.world_mut(), &mut copies).unwrap();
    game.update();
    assert!(game.world().get_entity(copies[&sword]).is_err() && game.world().get_entity(sword).is_ok());
}

#[test]
fn no_two_of_our_systems_are_in_an_ambiguous_order() {
    let mut game = Game::new();
    game.update();
    let schedule = game.get_schedule(PostUpdate).unwrap();
    let name = |key| schedule.systems().unwrap().find(|system| system.0 == key).unwrap().1.name().to_string();
    let ours: Vec<_> =
        schedule.systems().unwrap().map(|system| system.0).filter(|&key| name(key).starts_with("bevy_haft")).collect();
    assert!(ours.len() > 15);
    let among_ours =
        schedule.graph().conflicting_systems().iter().filter(|(a, b, _)| ours.contains(a) && ours.contains(b));
    assert_eq!(Vec::from_iter(among_ours.map(|&(a, b, _)| [name(a), name(b)])), Vec::<[String; 2]>::new());
}
