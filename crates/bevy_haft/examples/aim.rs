//! One value aims a whole body, while its legs go on with any clip. No pose here was authored.
//!
//! `cargo run --release -p bevy_haft --example aim [CHARACTER]`

mod stage;

use bevy::prelude::*;
use bevy_haft::{Aim, Carrying, HaftPlugin, Place};
use stage::Play;

const LOADOUTS: [(KeyCode, &[&str]); 5] = [
    (KeyCode::Digit1, &["rifle"]),
    (KeyCode::Digit2, &["pistol"]),
    (KeyCode::Digit3, &["bow"]),
    (KeyCode::Digit4, &["halberd"]),
    (KeyCode::Digit5, &["sword", "shield"]),
];

#[derive(Component)]
struct Target;

fn main() -> AppExit {
    stage::app("1 rifle, 2 pistol, 3 bow, 4 halberd, 5 sword and shield. Hold A to lower, W to walk, Space to draw")
        .add_plugins(HaftPlugin::with_catalogue("items/catalogue.json"))
        .add_systems(Startup, spawn)
        .add_systems(Update, control)
        .run()
}

fn spawn(
    mut commands: Commands,
    (character, assets): (Res<stage::Character>, Res<AssetServer>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    commands.spawn((
        character.at(Transform::IDENTITY, &assets),
        stage::IDLE,
        Carrying::default().with("rifle", Place::Drawn),
    ));
    commands.spawn((Target, Mesh3d(meshes.add(Sphere::new(0.06))), MeshMaterial3d(materials.add(Color::WHITE))));
    commands.spawn(stage::camera(Vec3::new(-3.2, 1.7, 2.6), Vec3::new(0.0, 1.25, 0.8)));
}

fn control(
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    character: Single<(&mut Carrying, &mut Play)>,
    mut target: Single<&mut Transform, With<Target>>,
) {
    let (mut carrying, mut play) = character.into_inner();
    for (_, names) in LOADOUTS.into_iter().filter(|&(key, _)| keys.just_pressed(key)) {
        carrying.stow_all();
        names.iter().for_each(|name| carrying.put(name, Place::Drawn));
    }
    let turn = 0.6 * time.elapsed_secs();
    target.translation = Vec3::new(1.8 * turn.sin(), 1.4 + (1.7 * turn).cos(), 2.4);
    carrying.aim = (!keys.pressed(KeyCode::KeyA)).then_some(Aim::At(target.translation));
    carrying.string_held = keys.pressed(KeyCode::Space);
    play.set_if_neq(if keys.pressed(KeyCode::KeyW) { Play::Loop(&["walk"]) } else { stage::IDLE });
}
