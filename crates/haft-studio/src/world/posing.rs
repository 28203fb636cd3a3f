//! Makes the world show what is being edited.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy_haft::{Aim, Armoury, Carrying, Gear, ItemModel, Place, ShadowOnlyFor, ShowFrustums, ViewmodelMotion};
use haft_core::{Kind, Side};

use super::actor::{Actor, Timing, arms_stance, clips, ready_with};
use super::range::RACK_END;
use super::{Cast, EDITOR_LAYER};
use crate::editing::{Workspace, arms_pose};
use crate::state::{Focus, Holding, Selected, Studio};
use crate::workshop::Workshop;

/// While editing, the player's camera stands beside the character, so that neither hides the other.
const CAMERA_STAND: Vec3 = vec3(1.9, 1.6, 0.3);
const RACK_PLACES: usize = 9;

/// One of the set's items, standing behind the character to be clicked on.
#[derive(Component)]
pub struct OnRack(pub usize);

/// What holds whether editing or playing: the character's file, the camera's settings, and the item's poses.
pub fn follow_files(
    (studio, workspace, workshop): (Res<Studio>, Res<Workspace>, Res<Workshop>),
    cast: Res<Cast>,
    mut actors: Query<(&mut Actor, &mut Transform)>,
    mut motion: Single<&mut ViewmodelMotion>,
    server: Res<AssetServer>,
    mut commands: Commands,
) -> Result {
    let (mut actor, mut place) = actors.get_mut(cast.body)?;
    if actor.file.path().is_none_or(|path| path.to_string() != workshop.character.file) {
        *actor = Actor::new(server.load(&workshop.character.file));
        place.scale = Vec3::splat(workshop.character.figure.rig().item_scale().recip());
    }
    let settings = workspace.project.as_ref().map(|project| project.viewmodel.clone()).unwrap_or_default();
    commands
        .entity(cast.scene_camera)
        .insert(RenderLayers::from_iter([0, EDITOR_LAYER].into_iter().chain(settings.layer)));
    let mut camera = commands.entity(cast.player_camera);
    match studio.selected {
        Selected::Camera => camera.insert((settings, ShowFrustums)),
        _ => camera.insert(settings).remove::<ShowFrustums>(),
    };
    motion.pose =
        workspace.entries.get(studio.item).and_then(|entry| entry.pose.clone().ok()).unwrap_or_else(arms_pose);
    Ok(())
}

/// The item in hand, once it has been built.
fn in_hand<'a>(studio: &Studio, workspace: &Workspace, armoury: &'a Armoury) -> Option<&'a haft_core::Item> {
    armoury.get(&workspace.entries.get(studio.item)?.name)
}

pub fn show_item(
    (mut studio, workspace, armoury): (ResMut<Studio>, Res<Workspace>, Res<Armoury>),
    (cast, gear): (Res<Cast>, Gear),
    mut actors: Query<(&mut Actor, &mut Carrying, &mut Transform, &mut Visibility)>,
    time: Res<Time>,
) -> Result {
    let item = in_hand(&studio, &workspace, &armoury);
    let (kind, [body, arms]) = (item.map(|item| item.kind), actors.get_many_mut([cast.body, cast.arms])?);
    let is_drawing = studio.holding == Holding::Drawn && kind == Some(Kind::Bow);
    let carrying = |place, aim, stance| {
        let mut carrying = item.iter().fold(Carrying::default(), |carrying, item| carrying.with(&item.name, place));
        (carrying.string_held, carrying.aim, carrying.stance) = (is_drawing, aim, stance);
        item.into_iter().for_each(|item| studio.trial.apply(&mut carrying, item, &armoury));
        carrying
    };

    let (mut actor, mut carried, _, mut visibility) = arms;
    carried.set_if_neq(carrying(Place::Drawn, None, arms_stance(item)));
    visibility.set_if_neq(Visibility::Inherited);
    let (clip, timing) = if is_drawing { (clips::DRAW, Timing::Once) } else { (ready_with(item), Timing::At(0.0)) };
    actor.play(clip, timing);

    let (mut actor, mut carried, mut place, _) = body;
    let turn = Quat::from_euler(EulerRot::YXZ, studio.aim.x.to_radians(), -studio.aim.y.to_radians(), 0.0);
    let ahead = gear.rig(cast.body).map(|rig| rig.facing().transform_vector3(turn * Vec3::Z));
    let aim = ahead.filter(|_| studio.holding == Holding::Aimed).map(Aim::Along);
    let wanted = if studio.holding == Holding::Stowed { Place::Stowed } else { Place::Drawn };
    carried.set_if_neq(carrying(wanted, aim, default()));
    (place.translation, place.rotation) = default();
    if let Some((_, seconds)) = actor.cued().filter(|_| studio.is_clip_running) {
        studio.clip_time = (studio.clip_time + time.delta_secs()) % seconds.max(0.01);
    }
    match &studio.clip {
        Some(clip) => actor.play(&[clip], Timing::At(studio.clip_time)),
        None => actor.play(if is_drawing { clips::DRAW } else { clips::IDLE }, Timing::At(studio.clip_time)),
    }
    Ok(())
}

pub fn show_viewmodel(
    studio: Res<Studio>,
    cast: Res<Cast>,
    mut motion: Single<&mut ViewmodelMotion>,
    mut commands: Commands,
) {
    motion.preview = Some(studio.preview);
    if let Some(moved) = studio.moved {
        (motion.pose.hip, motion.preview) = (moved, Some(0.0));
    }
    let lens = PerspectiveProjection { fov: studio.world_field_of_view.to_radians(), ..default() };
    let stand = Transform::from_translation(CAMERA_STAND).with_rotation(Quat::from_rotation_y(PI));
    commands.entity(cast.player_camera).insert((stand, Projection::from(lens)));
    commands.entity(cast.body).remove::<ShadowOnlyFor>();
}

pub fn stock_rack(
    (workspace, armoury): (Res<Workspace>, Res<Armoury>),
    rack: Query<Entity, With<OnRack>>,
    mut stocked: Local<Vec<(String, Vec3)>>,
    mut commands: Commands,
) {
    let bounds = |name: &String| armoury.get(name).map_or(Vec3::NAN, |item| item.bounds[0]);
    let wanted: Vec<_> =
        workspace.entries.iter().take(RACK_PLACES).map(|entry| (entry.name.clone(), bounds(&entry.name))).collect();
    let built =
        |items: &[(String, Vec3)]| Vec::from_iter(items.iter().cloned().enumerate().filter(|(_, it)| it.1.is_finite()));
    if built(&wanted) == built(&stocked) {
        return;
    }
    rack.iter().for_each(|item| commands.entity(item).despawn());
    for (index, (name, least)) in built(&wanted) {
        let place = Transform::from_translation(RACK_END + vec3(-0.45 * index as f32, -least.y, 0.0));
        commands.spawn((OnRack(index), ItemModel(name), place.with_rotation(Quat::from_rotation_y(FRAC_PI_2))));
    }
    *stocked = wanted;
}

pub fn orbit(
    (studio, workspace): (Res<Studio>, Res<Workspace>),
    cast: Res<Cast>,
    gear: Gear,
    places: Query<&GlobalTransform>,
    mut transforms: Query<&mut Transform>,
) -> Result {
    let at = |entity: Option<Entity>| Some(places.get(entity?).ok()?.translation());
    let item = at(workspace.entries.get(studio.item).and_then(|entry| gear.item(cast.body, &entry.name)));
    let rig = gear.rig(cast.body);
    let hand = rig.and_then(|rig| Side::BOTH.into_iter().find_map(|side| rig.hand(side).ok()));
    let middle = rig.and_then(|rig| rig.torso().ok()).map(|torso| torso.hips).or(hand.map(|hand| hand.wrist()));
    let body = at(middle.and_then(|joint| gear.joint(cast.body, joint))).unwrap_or(Vec3::Y) + Vec3::Y * 0.15;
    let focus = match studio.orbit.focus {
        Focus::Body => body,
        Focus::Hand => item.unwrap_or(body),
        Focus::Eye => places.get(cast.player_camera)?.transform_point(Vec3::NEG_Z * 0.7),
    };
    let rotation = studio.orbit.rotation();
    let from = focus + studio.orbit.pan + rotation * Vec3::Z * studio.orbit.distance;
    *transforms.get_mut(cast.scene_camera)? = Transform::from_translation(from).with_rotation(rotation);
    Ok(())
}
