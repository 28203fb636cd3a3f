//! A bow draws while its string is held, and the game flies the same arrow that was on it.
//!
//! `cargo run --release -p bevy_haft --example archer [CHARACTER]`

mod stage;

use bevy::prelude::*;
use bevy_haft::{Carrying, Gear, HaftPlugin, Place};
use stage::Play;

/// Metres a second: slow enough to watch.
const ARROW_SPEED: f32 = 14.0;

#[derive(Component)]
struct Flying(Vec3);

fn main() -> AppExit {
    stage::app("Hold Space to draw, and let go to loose")
        .add_plugins(HaftPlugin::with_catalogue("items/catalogue.json"))
        .add_systems(Startup, spawn)
        .add_systems(Update, (shoot, fly).chain())
        .run()
}

fn spawn(mut commands: Commands, character: Res<stage::Character>, assets: Res<AssetServer>) {
    let carrying = Carrying::default().with("bow", Place::Drawn);
    commands.spawn((character.at(Transform::IDENTITY, &assets), stage::IDLE, carrying));
    commands.spawn(stage::camera(Vec3::new(-2.9, 1.6, 0.2), Vec3::new(0.0, 1.25, 0.8)));
}

fn shoot(
    keys: Res<ButtonInput<KeyCode>>,
    archer: Single<(Entity, &mut Carrying, &mut Play)>,
    gear: Gear,
    mut commands: Commands,
) {
    let (archer, mut carrying, mut play) = archer.into_inner();
    if keys.just_pressed(KeyCode::Space) {
        // A character with no such clip draws the bow all the same.
        (carrying.string_held, *play) = (true, Play::Once(&["draw"]));
    }
    if keys.just_released(KeyCode::Space) {
        (carrying.string_held, *play) = (false, Play::Once(&["loose"]));
        if let Some(arrow) = gear.arrow(archer) {
            commands.spawn((Flying(arrow.transform.up() * ARROW_SPEED), arrow.model, arrow.transform));
        }
    }
}

fn fly(mut arrows: Query<(&mut Transform, &mut Flying)>, time: Res<Time>) {
    for (mut arrow, mut velocity) in arrows.iter_mut().filter(|(arrow, _)| arrow.translation.y > 0.2) {
        velocity.0.y -= 9.8 * time.delta_secs();
        arrow.translation += velocity.0 * time.delta_secs();
        let turn = Quat::from_rotation_arc(*arrow.up(), velocity.0.normalize());
        arrow.rotate(turn);
    }
}
