//! A crowd shares one anatomy and one set of grasps. Far items lose detail, and far hands are left to their clips.
//!
//! `cargo run --release -p bevy_haft --example crowd [CHARACTER]`

mod stage;

use bevy::prelude::*;
use bevy_haft::{Carrying, HaftPlugin, Place};
use stage::Play;

const RANKS: usize = 25;
const FILES: usize = 40;

fn main() -> AppExit {
    stage::app("1,000 armed characters. Up and Down move the camera")
        .add_plugins(HaftPlugin::with_catalogue("items/catalogue.json"))
        .add_systems(Startup, spawn)
        .add_systems(Update, dolly)
        .run()
}

fn spawn(mut commands: Commands, character: Res<stage::Character>, assets: Res<AssetServer>) {
    let weapons = ["sword", "axe", "staff", "bow", "pistol", "tome", "rifle", "halberd"];
    for index in 0..RANKS * FILES {
        let (rank, file) = ((index / FILES) as f32, (index % FILES) as f32 - FILES as f32 / 2.0);
        let mut carrying = Carrying::default().with(weapons[index % weapons.len()], Place::Drawn);
        carrying.left_handed = index % 9 == 0;
        let place = Transform::from_xyz(1.4 * file + 0.7 * (rank % 2.0), 0.0, -1.8 * rank);
        commands.spawn((character.at(place, &assets), Play::Loop(&["walk"]), carrying));
    }
    commands.spawn(stage::camera(Vec3::new(0.0, 2.6, 4.5), Vec3::new(0.0, 1.0, -3.0)));
}

fn dolly(keys: Res<ButtonInput<KeyCode>>, mut camera: Single<&mut Transform, With<Camera>>, time: Res<Time>) {
    let way = f32::from(keys.pressed(KeyCode::ArrowDown)) - f32::from(keys.pressed(KeyCode::ArrowUp));
    camera.translation.z += 6.0 * way * time.delta_secs();
}
