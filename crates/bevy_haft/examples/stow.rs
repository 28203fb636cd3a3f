//! Gear finds its own places on the body, stays there through a swim, and gives way to a pack.
//!
//! `cargo run --release -p bevy_haft --example stow [CHARACTER]`

mod stage;

use bevy::prelude::*;
use bevy_haft::{Carrying, HaftPlugin, Place};
use stage::Play;

const ITEMS: [(KeyCode, &str); 6] = [
    (KeyCode::Digit1, "sword"),
    (KeyCode::Digit2, "bow"),
    (KeyCode::Digit3, "staff"),
    (KeyCode::Digit4, "tome"),
    (KeyCode::Digit5, "pistol"),
    (KeyCode::Digit6, "shield"),
];

fn main() -> AppExit {
    stage::app("1 to 6 draw or stow, S swim, P make room for a pack")
        .add_plugins(HaftPlugin::with_catalogue("items/catalogue.json"))
        .add_systems(Startup, spawn)
        .add_systems(Update, control)
        .run()
}

fn spawn(mut commands: Commands, character: Res<stage::Character>, assets: Res<AssetServer>) {
    let carrying = ITEMS.iter().fold(Carrying::default(), |carrying, (_, name)| carrying.with(*name, Place::Stowed));
    commands.spawn((character.at(Transform::IDENTITY, &assets), stage::IDLE, carrying));
    commands.spawn(stage::camera(Vec3::new(0.0, 1.6, 3.2), Vec3::Y * 1.1));
}

fn control(
    keys: Res<ButtonInput<KeyCode>>,
    character: Single<(&mut Carrying, &mut Play, &mut Transform)>,
    time: Res<Time>,
) {
    let (mut carrying, mut play, mut place) = character.into_inner();
    place.rotate_y(0.5 * time.delta_secs());
    for (_, name) in ITEMS.into_iter().filter(|&(key, _)| keys.just_pressed(key)) {
        if carrying.place_of(name) == Some(Place::Stowed) { carrying.draw_only(name) } else { carrying.stow_all() }
    }
    if keys.just_pressed(KeyCode::KeyS) {
        carrying.stow_all();
        *play = if *play == stage::IDLE { Play::Loop(&["swim"]) } else { stage::IDLE };
    }
    if keys.just_pressed(KeyCode::KeyP) {
        carrying.worn_depth = if carrying.worn_depth > 0.0 { 0.0 } else { 0.18 };
    }
}
