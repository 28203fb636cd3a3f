//! A first-person range: aim through a scope, fire and reload. The arms have no clip for any of it.
//!
//! `cargo run --release -p bevy_haft --example range`

mod stage;

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy_haft::{
    Carrying, GearEvent, HaftPlugin, Happened, ItemId, Place, Placement, StanceUse, ViewmodelCamera, ViewmodelMotion,
    ViewmodelPose, Viewmodels,
};

const ATTACHMENTS: [(KeyCode, &str, &str); 3] = [
    (KeyCode::Digit1, "scope", "top_rail"),
    (KeyCode::Digit2, "suppressor", "muzzle"),
    (KeyCode::Digit3, "foregrip", "under_rail"),
];
const MAGAZINE: u32 = 10;
/// Seconds.
const RELOAD_TIME: f32 = 2.2;
/// Radians of the world's field of view: at the hip, and aiming.
const LENS: [f32; 2] = [1.2, 0.45];
/// Metres.
const PLATE_RADIUS: f32 = 0.3;

/// The game counts the rounds. Haft shows the shots, and says when a magazine has gone home.
#[derive(Component)]
struct Gun {
    id: ItemId,
    rounds: u32,
}

#[derive(Component)]
struct Plate;

/// Metres and radians a second.
#[derive(Component)]
struct Falling {
    velocity: Vec3,
    spin: Vec3,
}

#[derive(Resource)]
struct Shell(Mesh3d, MeshMaterial3d<StandardMaterial>);

fn main() -> AppExit {
    stage::app("Mouse look, right button aim, left button fire, R reload, 1 scope, 2 suppressor, 3 foregrip")
        .add_plugins(HaftPlugin::with_catalogue("items/catalogue.json"))
        .add_systems(Startup, (spawn_player, build_range))
        .add_systems(Update, (look, mount, shoot, listen, fall).chain())
        .run()
}

fn spawn_player(mut commands: Commands, assets: Res<AssetServer>) {
    let mut carrying = Carrying::default();
    let id = carrying.add("carbine", Place::Drawn);
    carrying.mount("scope", id, "top_rail");
    carrying.stance = StanceUse::Always;

    let mut pose = ViewmodelPose::default();
    // These arms were modelled round the eye, facing glTF's forward, which is a camera's back.
    pose.hip = Placement::new(Vec3::ZERO, Quat::from_rotation_y(PI));
    let arms = (stage::model("arms.glb", Transform::IDENTITY, &assets), stage::IDLE, ViewmodelMotion::new(pose));
    commands
        .spawn((Camera3d::default(), ViewmodelCamera::default(), Transform::from_xyz(0.0, 1.65, 0.0)))
        .with_child((arms, carrying, Gun { id, rounds: MAGAZINE }));
}

fn mount(keys: Res<ButtonInput<KeyCode>>, arms: Single<(&mut Carrying, &Gun)>) {
    let (mut carrying, gun) = arms.into_inner();
    for (_, name, socket) in ATTACHMENTS.into_iter().filter(|&(key, ..)| keys.just_pressed(key)) {
        match carrying.place_of(name) {
            Some(_) => carrying.remove(name),
            None => _ = carrying.mount(name, gun.id, socket),
        }
    }
}

fn shoot(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    arms: Single<(&mut Carrying, &mut Gun, &mut ViewmodelMotion)>,
    eye: Single<&Transform, With<Camera>>,
    plates: Query<(Entity, &Transform), With<Plate>>,
    mut commands: Commands,
) -> Result {
    let (mut carrying, mut gun, mut motion) = arms.into_inner();
    motion.aiming = buttons.pressed(MouseButton::Right) && gun.rounds > 0;
    if keys.just_pressed(KeyCode::KeyR) {
        gun.rounds = 0;
        carrying.item_mut(gun.id).ok_or("no gun")?.controls().reload(RELOAD_TIME);
    }
    if buttons.just_pressed(MouseButton::Left) && gun.rounds > 0 {
        gun.rounds -= 1;
        carrying.item_mut(gun.id).ok_or("no gun")?.controls().fire();
        motion.kick(0.5);
        let miss = |plate: &Transform| (plate.translation - eye.translation).reject_from(*eye.forward()).length();
        for (plate, _) in plates.iter().filter(|(_, plate)| miss(plate) < PLATE_RADIUS) {
            commands.entity(plate).insert(Falling { velocity: 2.0 * eye.forward(), spin: -8.0 * eye.right() });
        }
    }
    Ok(())
}

fn listen(
    mut events: MessageReader<GearEvent>,
    (mut gun, camera): (Single<&mut Gun>, Single<Entity, With<Camera>>),
    (viewmodels, shell): (Viewmodels, Res<Shell>),
    mut commands: Commands,
) {
    for event in events.read() {
        if event.what == Happened::MagazineSeated {
            gun.rounds = MAGAZINE;
        }
        let Some(departure) = &event.departure else { continue };
        // What leaves a viewmodel is drawn by the world's lens from then on, so it starts where it seemed to be.
        let start = viewmodels.apparent_point(*camera, departure.transform.translation).0;
        let place = Transform::from_translation(start).with_rotation(departure.transform.rotation);
        let mut left = commands.spawn((place, Falling { velocity: departure.velocity, spin: departure.spin }));
        match event.model() {
            Some((magazine, _)) => left.insert(magazine),
            None => left.insert((shell.0.clone(), shell.1.clone())),
        };
    }
}

fn fall(mut things: Query<(&mut Transform, &mut Falling)>, time: Res<Time>) {
    for (mut place, mut falling) in things.iter_mut().filter(|(place, _)| place.translation.y > 0.02) {
        falling.velocity.y -= 9.8 * time.delta_secs();
        place.translation += falling.velocity * time.delta_secs();
        place.translation.y = place.translation.y.max(0.01);
        place.rotate(Quat::from_scaled_axis(falling.spin * time.delta_secs()));
    }
}

fn look(
    mouse: Res<AccumulatedMouseMotion>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera>>,
    motion: Single<&ViewmodelMotion>,
) {
    let (mut eye, mut projection) = camera.into_inner();
    let fov = LENS[0].lerp(LENS[1], motion.aim_blend());
    let ((yaw, pitch, _), turn) = (eye.rotation.to_euler(EulerRot::YXZ), mouse.delta * -0.0025 * fov);
    eye.rotation = Quat::from_euler(EulerRot::YXZ, yaw + turn.x, (pitch + turn.y).clamp(-1.5, 1.5), 0.0);
    *projection = PerspectiveProjection { fov, ..default() }.into();
}

fn build_range(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut facing_the_player = |radius, length| {
        Mesh3d(meshes.add(Cylinder::new(radius, length).mesh().build().rotated_by(Quat::from_rotation_x(FRAC_PI_2))))
    };
    let brass = materials.add(StandardMaterial { metallic: 1.0, ..Color::srgb(0.9, 0.7, 0.3).into() });
    commands.insert_resource(Shell(facing_the_player(0.005, 0.04), MeshMaterial3d(brass)));

    let plate = (facing_the_player(PLATE_RADIUS, 0.02), MeshMaterial3d(materials.add(Color::srgb(0.85, 0.25, 0.15))));
    for lane in -3..=3_i8 {
        let place = Transform::from_xyz(2.5 * f32::from(lane), 1.65, -14.0 - 3.0 * f32::from(lane.abs()));
        commands.spawn((Plate, plate.clone(), place));
    }
}
