//! A glider pack, which what is slung on the back must make room for.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_haft::Gear;

use super::{Player, Transient};
use crate::world::Cast;

/// Metres that it stands off the back.
pub const DEPTH: f32 = 0.15;
/// Metres from a spine to the skin behind it.
const BACK: f32 = 0.1;

#[derive(Component)]
#[require(Transient)]
pub struct Pack;

pub fn wear(
    player: Res<Player>,
    worn: Option<Single<Entity, With<Pack>>>,
    cast: Res<Cast>,
    gear: Gear,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    match (worn, player.has_pack.then(|| place_on_chest(&gear, cast.body)).flatten()) {
        (Some(pack), None) => commands.entity(*pack).despawn(),
        (None, Some((chest, place))) => {
            let [leather, canvas] = [Color::srgb(0.33, 0.2, 0.11), Color::srgb(0.8, 0.42, 0.16)].map(|colour| {
                MeshMaterial3d(materials.add(StandardMaterial { perceptual_roughness: 0.9, ..colour.into() }))
            });
            let (bag, furled) = (meshes.add(Cuboid::new(0.26, 0.32, DEPTH)), meshes.add(Capsule3d::new(0.04, 0.62)));
            let mut pack = commands.spawn((Pack, Mesh3d(bag), leather, place, ChildOf(chest)));
            for side in [-1.0, 1.0] {
                let wing =
                    Transform::from_xyz(0.19 * side, -0.04, 0.0).with_rotation(Quat::from_rotation_z(0.14 * side));
                pack.with_child((Mesh3d(furled.clone()), canvas.clone(), wing));
            }
        }
        _ => {}
    }
}

fn place_on_chest(gear: &Gear, body: Entity) -> Option<(Entity, Transform)> {
    let rig = gear.rig(body)?;
    let (torso, arm) = (rig.torso().ok()?, rig.arm(haft_core::Side::Right).ok()?);
    let [chest, shoulder] = [torso.chest, arm.shoulder].map(|joint| rig.model_from_joint(rig.reference_pose(), joint));
    let model_from_body = torso.model_from_body * Affine3A::from_scale(Vec3::splat(rig.item_scale()));
    let height = model_from_body.inverse().transform_point3a(shoulder.translation).y;
    let model_from_pack = model_from_body * Affine3A::from_translation(vec3(0.0, 0.72 * height, -BACK - DEPTH / 2.0));
    Some((gear.joint(body, torso.chest)?, Transform::from_matrix((chest.inverse() * model_from_pack).into())))
}
