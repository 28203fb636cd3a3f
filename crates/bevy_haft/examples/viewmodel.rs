//! First-person arms that never clip a wall or stretch with the field of view. Walk into the wall to see.
//!
//! `cargo run --release -p bevy_haft --example viewmodel`

mod stage;

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy_haft::{Carrying, HaftPlugin, Place, Placement, ViewmodelCamera, ViewmodelMotion, ViewmodelPose};

fn main() -> AppExit {
    stage::app("WASD walk, mouse look, right button aim, left button fire, Q and E change the field of view")
        .add_plugins(HaftPlugin::with_catalogue("items/catalogue.json"))
        .add_systems(Startup, (spawn_player, build_walls))
        .add_systems(Update, (walk, shoot))
        .run()
}

fn spawn_player(mut commands: Commands, assets: Res<AssetServer>) {
    let mut pose = ViewmodelPose::default();
    // These arms were modelled round the eye, facing glTF's forward, which is a camera's back.
    pose.hip = Placement::new(Vec3::ZERO, Quat::from_rotation_y(std::f32::consts::PI));
    let arms = (stage::model("arms.glb", Transform::IDENTITY, &assets), stage::Play::Loop(&["aim"]));
    commands
        .spawn((Camera3d::default(), ViewmodelCamera::default(), Transform::from_xyz(0.0, 1.65, 4.0)))
        .with_child((arms, ViewmodelMotion::new(pose), Carrying::default().with("pistol", Place::Drawn)));
}

fn shoot(buttons: Res<ButtonInput<MouseButton>>, mut gun: Single<&mut ViewmodelMotion>) {
    gun.aiming = buttons.pressed(MouseButton::Right);
    if buttons.just_pressed(MouseButton::Left) {
        gun.kick(1.0);
    }
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<AccumulatedMouseMotion>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera>>,
    time: Res<Time>,
) {
    let (mut eye, mut projection) = camera.into_inner();
    let axis = |less, more| (f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))) * time.delta_secs();
    let (yaw, pitch, _) = eye.rotation.to_euler(EulerRot::YXZ);
    let turn = mouse.delta * -0.003;
    eye.rotation = Quat::from_euler(EulerRot::YXZ, yaw + turn.x, (pitch + turn.y).clamp(-1.5, 1.5), 0.0);
    let step = Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    eye.translation += Quat::from_rotation_y(yaw) * step * 4.0;
    eye.translation.z = eye.translation.z.max(0.3);
    if let Projection::Perspective(lens) = &mut *projection {
        lens.fov = (lens.fov + axis(KeyCode::KeyQ, KeyCode::KeyE)).clamp(0.5, 2.0);
    }
}

fn build_walls(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let brick = MeshMaterial3d(materials.add(Color::srgb(0.6, 0.42, 0.34)));
    let wall = (Vec3::new(6.0, 2.8, 0.2), Vec3::new(0.0, 1.4, 0.0));
    let roof = (Vec3::new(2.5, 0.15, 3.0), Vec3::new(1.75, 2.8, 1.4));
    for (size, middle) in [wall, roof] {
        commands.spawn((
            Mesh3d(meshes.add(Cuboid::from_size(size))),
            brick.clone(),
            Transform::from_translation(middle),
        ));
    }
}
