//! Walking, swimming and looking.

use std::f32::consts::PI;

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy_haft::{Gear, ShadowOnlyFor, ViewmodelMotion};

use super::Player;
use crate::state::Studio;
use crate::world::{Cast, range};

/// Metres a second, on foot and in the water or in the middle of a deed.
const SPEEDS: [f32; 2] = [2.6, 1.2];
/// Metres. It is less than an arm, so a viewmodel is often deep in a wall.
const RADIUS: f32 = 0.25;
const RADIANS_A_PIXEL: f32 = 0.003;
/// From the eye, in its own space.
const OVER_THE_SHOULDER: Vec3 = vec3(0.6, -0.2, 2.1);
/// The share of the world's field of view that aiming takes away.
const ZOOM: f32 = 0.25;

pub fn steer(
    mut player: ResMut<Player>,
    mut studio: ResMut<Studio>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<AccumulatedMouseMotion>,
    time: Res<Time>,
) {
    use KeyCode::*;
    let is_listening = !player.is_mouse_free;
    let axis = |less, more| f32::from(is_listening) * (f32::from(keys.pressed(more)) - f32::from(keys.pressed(less)));
    let (seconds, dragged) = (time.delta_secs(), mouse.delta * f32::from(is_listening) * RADIANS_A_PIXEL);
    player.yaw += 1.5 * seconds * axis(ArrowRight, ArrowLeft) - dragged.x;
    player.pitch = (player.pitch + seconds * axis(ArrowDown, ArrowUp) - dragged.y).clamp(-1.4, 1.4);
    player.is_first_person ^= is_listening && keys.just_pressed(KeyV);
    player.has_pack ^= is_listening && keys.just_pressed(KeyG);
    studio.world_field_of_view = (studio.world_field_of_view + 40.0 * seconds * axis(KeyQ, KeyE)).clamp(30.0, 120.0);

    let way = Quat::from_rotation_y(player.yaw) * vec3(axis(KeyD, KeyA), 0.0, axis(KeyS, KeyW)).normalize_or_zero();
    let is_slowed = range::is_water(player.feet) || player.deed.is_some();
    // One axis at a time, so that it slides along a wall.
    for step in [Vec3::X, Vec3::Z].map(|axis| axis * way * SPEEDS[usize::from(is_slowed)] * seconds) {
        let hop = step.clamp_length_max(RADIUS);
        let hops = (step.length() / RADIUS).ceil();
        for _ in 0..hops as usize {
            let next = player.feet + hop.clamp_length_max(step.length() / hops);
            player.feet = if range::is_clear(next, RADIUS) { next } else { player.feet };
        }
    }
    let footing = range::footing(player.feet);
    player.feet.y.smooth_nudge(&footing, 8.0, seconds);
    player.is_walking = way != Vec3::ZERO;

    let faces_the_way = player.is_walking && player.deed.is_none() && !player.is_aiming && !player.is_first_person;
    let wanted = if faces_the_way { way.x.atan2(way.z) } else { player.yaw };
    player.heading += Rot2::radians(wanted - player.heading).as_radians() * (1.0 - (-14.0 * seconds).exp());
}

pub fn place_camera(
    (player, studio): (Res<Player>, Res<Studio>),
    cast: Res<Cast>,
    gear: Gear,
    mut transforms: Query<&mut Transform>,
    motion: Single<&ViewmodelMotion>,
    mut commands: Commands,
) -> Result {
    let [mut body, mut camera] = transforms.get_many_mut([cast.body, cast.player_camera])?;
    (body.translation, body.rotation) = (player.feet, Quat::from_rotation_y(player.heading));

    // Eyes are about a seventh higher than shoulders.
    let shoulder = gear.rig(cast.body).and_then(|rig| {
        let arm = rig.arm(haft_core::Side::Right).ok().filter(|_| rig.torso().is_ok())?;
        Some(rig.model_from_joint(rig.reference_pose(), arm.shoulder).translation.y / rig.item_scale())
    });
    let eye = player.feet.with_y((player.feet.y + 1.15 * shoulder.unwrap_or(1.42)).max(0.25));
    camera.rotation = Quat::from_euler(EulerRot::YXZ, player.yaw + PI, player.pitch, 0.0);
    let boom = Dir3::new_and_length(camera.rotation * OVER_THE_SHOULDER).ok().filter(|_| !player.is_first_person);
    camera.translation = boom.map_or(eye, |(way, length)| {
        eye + way * range::hit(Ray3d::new(eye, way), length).map_or(length, |(distance, _)| distance - 0.2)
    });

    let fov = (studio.world_field_of_view * (1.0 - ZOOM * motion.aim_blend())).to_radians();
    commands.entity(cast.player_camera).insert(Projection::from(PerspectiveProjection { fov, ..default() }));
    if player.is_first_person {
        commands.entity(cast.body).insert(ShadowOnlyFor(cast.player_camera));
        commands.entity(cast.arms).insert(Visibility::Inherited);
    } else {
        commands.entity(cast.body).remove::<ShadowOnlyFor>();
        commands.entity(cast.arms).insert(Visibility::Hidden);
    }
    Ok(())
}
