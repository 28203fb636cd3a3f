//! Shells, spent magazines and dropped items, which fall as they left the player. A dropped item can be picked up.

use bevy::prelude::*;
use bevy_haft::{Armoury, Departure, GearEvent, Happened, ItemModel, Viewmodels};

use super::missiles::{GRAVITY, Looks};
use super::{Player, Transient};
use crate::editing::Workspace;
use crate::state::Studio;
use crate::world::{Cast, range};

/// Metres from the feet.
const PICKING_REACH: f32 = 0.9;
/// Metres from the ground to the middle of what lies on it.
const LYING_HEIGHT: f32 = 0.02;
/// Seconds for which a shell or a magazine lies about.
const LITTER_TIME: f32 = 8.0;
/// In a second, what has landed tips over by all but e to the minus this.
const TOPPLING: f32 = 14.0;

#[derive(Component)]
#[require(Transient)]
pub struct Fallen {
    velocity: Vec3,
    spin: Vec3,
    seconds_left: f32,
}

/// Where the chosen item is, when it is not simply carried.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Whereabouts {
    #[default]
    Carried,
    Dropped,
    PickedUp(Transform),
}

/// On a whole item.
#[derive(Component)]
pub struct Lying;

pub fn drop_or_pick_up(
    (mut player, mut studio): (ResMut<Player>, ResMut<Studio>),
    (keys, workspace): (Res<ButtonInput<KeyCode>>, Res<Workspace>),
    lying: Query<(Entity, &ItemModel, &Transform), With<Lying>>,
    mut commands: Commands,
) {
    if player.is_mouse_free || !keys.just_pressed(KeyCode::KeyF) {
        return;
    }
    if player.chosen != Whereabouts::Dropped && !player.is_stowed {
        player.chosen = Whereabouts::Dropped;
        return;
    }
    let is_near = |(.., place): &(_, _, &Transform)| place.translation.distance(player.feet) < PICKING_REACH;
    let Some((entity, model, &place)) = lying.iter().find(is_near) else { return };
    studio.take_up(workspace.entries.iter().position(|entry| entry.name == model.0).unwrap_or_default());
    (player.chosen, player.is_stowed) = (Whereabouts::PickedUp(place), false);
    commands.entity(entity).despawn();
}

pub fn take_over(
    mut events: MessageReader<GearEvent>,
    (player, cast, looks): (Res<Player>, Res<Cast>, Res<Looks>),
    viewmodels: Viewmodels,
    mut commands: Commands,
) {
    let shooter = if player.is_first_person { cast.arms } else { cast.body };
    // Taking another item from the list also takes one from the hand.
    let has_let_go = player.chosen == Whereabouts::Dropped;
    for event in events.read() {
        let Some(Departure { transform, velocity, spin, .. }) = event.departure else { continue };
        let mut place = Transform::from_translation(transform.translation).with_rotation(transform.rotation);
        if event.character == cast.arms {
            place.translation = viewmodels.apparent_point(cast.player_camera, place.translation).0;
        }
        let falling = |seconds_left| (place, Fallen { velocity, spin, seconds_left });
        match (event.what, event.model()) {
            (Happened::Ejected, _) if event.character == shooter => {
                commands.spawn((looks.shell(), falling(LITTER_TIME)));
            }
            (Happened::MagazineDropped, Some((model, _))) if event.character == shooter => {
                commands.spawn((model, falling(LITTER_TIME)));
            }
            (Happened::Dropped, Some((model, _))) if event.character == cast.body && has_let_go => {
                commands.spawn((model, falling(f32::INFINITY), Lying));
            }
            _ => {}
        }
    }
}

pub fn fall(
    mut fallen: Query<(Entity, &mut Transform, &mut Fallen, Option<&ItemModel>)>,
    (armoury, time): (Res<Armoury>, Res<Time>),
    mut commands: Commands,
) {
    let seconds = time.delta_secs();
    for (entity, mut place, mut fallen, model) in &mut fallen {
        fallen.seconds_left -= seconds;
        if fallen.seconds_left < 0.0 {
            commands.entity(entity).despawn();
        }
        let floor = range::footing(place.translation) + LYING_HEIGHT;
        if place.translation.y > floor {
            fallen.velocity.y -= GRAVITY * seconds;
            place.translation = (place.translation + fallen.velocity * seconds).max(Vec3::MIN.with_y(floor));
            place.rotate(Quat::from_scaled_axis(fallen.spin * seconds));
            continue;
        }
        let size = model.and_then(|model| armoury.get(&model.0)).map(|item| item.bounds[1] - item.bounds[0]);
        let thin_way = place.rotation * Vec3::AXES[size.map_or(0, Vec3::min_position)];
        let flat = Quat::from_rotation_arc_colinear(thin_way, Vec3::Y) * place.rotation;
        place.rotation.smooth_nudge(&flat.normalize(), TOPPLING, seconds);
    }
}
