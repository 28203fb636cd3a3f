//! A melee yard. Haft says what a weapon swept and how it left the hand, and Avian does the physics.
//!
//! `cargo run --release -p bevy_haft --example yard [CHARACTER]`

mod stage;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_haft::{Armoury, Carrying, Gear, GearEvent, HaftPlugin, ItemId, ItemModel, Place};
use stage::Play;

const SWING: Play = Play::Once(&["swing", "sword_attack", "slash", "attack"]);
/// Seconds.
const SWING_TIME: f32 = 1.0;
/// Metres a second: walking, what a throw adds to the hand's own speed, and the least that counts as a blow.
const WALK_SPEED: f32 = 1.5;
const THROW_SPEED: f32 = 6.0;
const BLOW_SPEED: f32 = 2.0;
/// The share of a weapon's speed that it gives to what it strikes.
const FOLLOW_THROUGH: f32 = 0.4;
/// Metres from the feet.
const PICKING_REACH: f32 = 0.9;

#[derive(Component, Default)]
struct Fighter {
    weapon: Option<ItemId>,
    swing_left: f32,
    /// What is added to the velocity of the weapon that it last let go of.
    throw: Vec3,
}

#[derive(Component)]
struct Crate;

/// An item that nobody has.
#[derive(Component)]
struct Loose;

fn main() -> AppExit {
    stage::app("W walk, A and D turn, Space swing, Q drop, T throw, E pick up")
        .add_plugins((HaftPlugin::with_catalogue("items/catalogue.json"), PhysicsPlugins::default()))
        .add_systems(Startup, (spawn_fighter, build_yard))
        .add_systems(Update, (steer, strike, let_go, take_over, pick_up, give_bodies).chain())
        .run()
}

fn spawn_fighter(mut commands: Commands, character: Res<stage::Character>, assets: Res<AssetServer>) {
    let mut carrying = Carrying::default();
    let fighter = Fighter { weapon: Some(carrying.add("axe", Place::Drawn)), ..default() };
    commands.spawn((character.at(Transform::IDENTITY, &assets), stage::IDLE, carrying, fighter));
    commands.spawn(stage::camera(Vec3::new(-3.6, 2.0, 2.2), Vec3::new(0.0, 0.8, 0.6)));
}

fn steer(
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    fighter: Single<(&mut Fighter, &mut Transform, &mut Play)>,
) {
    let (mut fighter, mut place, mut play) = fighter.into_inner();
    let held = |key| f32::from(keys.pressed(key)) * time.delta_secs();
    place.rotate_y(3.0 * (held(KeyCode::KeyA) - held(KeyCode::KeyD)));
    let step = place.local_z() * WALK_SPEED * held(KeyCode::KeyW);
    place.translation += step;

    fighter.swing_left -= time.delta_secs();
    if keys.just_pressed(KeyCode::Space) && fighter.swing_left <= 0.0 {
        fighter.swing_left = SWING_TIME;
    }
    let moving = if step == Vec3::ZERO { stage::IDLE } else { Play::Loop(&["walk"]) };
    play.set_if_neq(if fighter.swing_left > 0.0 { SWING } else { moving });
}

/// A sweep has no gaps, so no swing is too fast to hit.
fn strike(
    fighter: Single<(Entity, &Fighter)>,
    (gear, space, time): (Gear, SpatialQuery, Res<Time>),
    mut crates: Query<&mut LinearVelocity, With<Crate>>,
    mut gizmos: Gizmos,
) {
    let (character, fighter) = *fighter;
    let Some(sweep) = fighter.weapon.and_then(|weapon| gear.sweep(character, weapon)) else { return };
    let tips = Vec::from_iter(sweep.edges().map(|[_, tip]| tip));
    let velocity = (tips[tips.len() - 1] - tips[0]) / time.delta_secs();
    if !velocity.is_finite() || velocity.length() < BLOW_SPEED {
        return;
    }
    sweep.edges().for_each(|[base, tip]| gizmos.line(base, tip, Color::WHITE));
    for hull in sweep.hulls().filter_map(|points| Collider::convex_hull(points.collect())) {
        for struck in space.shape_intersections(&hull, Vec3::ZERO, Quat::IDENTITY, &default()) {
            crates.get_mut(struck).into_iter().for_each(|mut struck| struck.0 = FOLLOW_THROUGH * velocity);
        }
    }
}

fn let_go(keys: Res<ButtonInput<KeyCode>>, fighter: Single<(&mut Fighter, &mut Carrying, &Transform)>) {
    let (mut fighter, mut carrying, place) = fighter.into_inner();
    if let Some(weapon) = fighter.weapon.take_if(|_| keys.any_just_pressed([KeyCode::KeyQ, KeyCode::KeyT])) {
        carrying.remove_item(weapon);
        let speed = if keys.just_pressed(KeyCode::KeyT) { THROW_SPEED } else { 0.0 };
        fighter.throw = (*place.local_z() + Vec3::Y / 2.0) * speed;
    }
}

/// The weapon goes on as it was moving in the hand.
fn take_over(mut events: MessageReader<GearEvent>, fighter: Single<&Fighter>, mut commands: Commands) {
    for event in events.read() {
        let Some((model, departure)) = event.model().zip(event.departure.as_ref()) else { continue };
        // Avian wants the velocity of the centre of mass.
        let centre = departure.item.as_ref().and_then(|item| item.mass).map_or(Vec3::ZERO, |mass| mass.centre);
        let velocity = departure.velocity + departure.spin.cross(departure.transform.rotation * centre);
        commands.spawn((Loose, model, LinearVelocity(velocity + fighter.throw), AngularVelocity(departure.spin)));
    }
}

fn pick_up(
    keys: Res<ButtonInput<KeyCode>>,
    fighter: Single<(&mut Fighter, &mut Carrying, &Transform)>,
    items: Query<(Entity, &ItemModel, &Transform), With<Loose>>,
    mut commands: Commands,
) {
    let (mut fighter, mut carrying, feet) = fighter.into_inner();
    let is_near = |(.., place): &(_, _, &Transform)| place.translation.distance(feet.translation) < PICKING_REACH;
    let is_wanted = keys.just_pressed(KeyCode::KeyE) && fighter.weapon.is_none();
    if let Some((entity, model, &place)) = items.iter().find(is_near).filter(|_| is_wanted) {
        fighter.weapon = Some(carrying.pick_up(&model.0, place));
        commands.entity(entity).despawn();
    }
}

/// Every item was built with its convex shapes and its mass.
fn give_bodies(
    items: Query<(Entity, &ItemModel), (With<Loose>, Without<Collider>)>,
    armoury: Res<Armoury>,
    mut commands: Commands,
) {
    for (entity, model) in &items {
        let Some((item, mass)) = armoury.get(&model.0).and_then(|item| Some((item, item.mass?))) else { continue };
        let hulls = item.shapes.iter().filter_map(|shape| Collider::convex_hull(shape.points.clone()));
        let collider = Collider::compound(hulls.map(|hull| (Vec3::ZERO, Quat::IDENTITY, hull)).collect());
        let inertia = AngularInertia::new_with_local_frame(mass.moments, mass.turn);
        let weight = (Mass(mass.kilograms), CenterOfMass(mass.centre), inertia);
        commands.entity(entity).insert((RigidBody::Dynamic, collider, weight, AngularDamping(1.5)));
    }
}

fn build_yard(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((RigidBody::Static, Collider::cuboid(100.0, 1.0, 100.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    let shape = Cuboid::from_length(0.35);
    let looks = (Mesh3d(meshes.add(shape)), MeshMaterial3d(materials.add(Color::srgb(0.55, 0.38, 0.2))));
    for (column, row) in (-1..=1_i8).flat_map(|column| (0..4_u8).map(move |row| (column, row))) {
        let place = Transform::from_xyz(0.4 * f32::from(column), 0.35 * (f32::from(row) + 0.5), 1.1);
        commands.spawn((Crate, RigidBody::Dynamic, Collider::from(shape), looks.clone(), place));
    }
    for (name, across) in [("flail", -0.4), ("sword", -1.4), ("torch", 1.0)] {
        let place = Transform::from_xyz(across, 0.1, 0.3).with_rotation(Quat::from_rotation_z(1.57));
        commands.spawn((Loose, ItemModel(name.into()), place));
    }
}
