//! Each frame: copies a few joints out, lets the carrier pose them, and copies them back.

use bevy::math::Affine3A;
use bevy::prelude::*;
use haft_core::{Action, Local as Joint, Side};

use super::model::Model;
use super::outfit::{Outfit, Prop};
use super::screen::Screens;
use crate::Carrying;

/// A hand that covers fewer pixels than this from wrist to knuckle is left to its clip.
const SMALLEST_HAND: f32 = 2.0;

pub fn local_of(transform: &Transform) -> Joint {
    Joint { translation: transform.translation, rotation: transform.rotation, scale: transform.scale }
}

fn transform_of(Joint { translation, rotation, scale }: Joint) -> Transform {
    Transform { translation, rotation, scale }
}

/// For some joints, what the clip had and what Haft wrote over it.
///
/// A clip need not key every joint, and there may be no clip at all. Whatever is found just as Haft left it was not
/// animated, and so still has its earlier value underneath.
#[derive(Default)]
pub struct Overrides(Vec<[Joint; 2]>);

impl Overrides {
    fn read(&self, joints: &[usize], entities: &[Entity], transforms: &Query<&mut Transform>, pose: &mut [Joint]) {
        for (index, &joint) in joints.iter().enumerate() {
            let Ok(now) = transforms.get(entities[joint]).map(local_of) else { continue };
            pose[joint] = self.0.get(index).map_or(now, |[clip, written]| Joint {
                translation: if now.translation == written.translation { clip.translation } else { now.translation },
                rotation: if now.rotation == written.rotation { clip.rotation } else { now.rotation },
                scale: if now.scale == written.scale { clip.scale } else { now.scale },
            });
        }
    }

    /// Lets `change` work on the clip's pose of these joints, and writes the result.
    fn edit(
        &mut self,
        joints: &[usize],
        entities: &[Entity],
        transforms: &mut Query<&mut Transform>,
        pose: &mut [Joint],
        change: impl FnOnce(&mut [Joint]),
    ) {
        self.read(joints, entities, transforms, pose);
        let was_written = !self.0.is_empty();
        self.0.clear();
        self.0.extend(joints.iter().map(|&joint| [pose[joint]; 2]));
        change(pose);
        let is_changed = joints.iter().zip(&self.0).any(|(&joint, [clip, _])| pose[joint] != *clip);
        if is_changed || was_written {
            for (&joint, [_, written]) in joints.iter().zip(&mut self.0) {
                *written = pose[joint];
                _ = transforms.get_mut(entities[joint]).map(|mut it| it.set_if_neq(transform_of(*written)));
            }
        }
        if !is_changed {
            self.0.clear();
        }
    }
}

/// Room for one character's pose, of which only the joints in use are filled in.
fn room_for<'a>(outfit: &Outfit, pose: &'a mut Vec<Joint>) -> &'a mut [Joint] {
    pose.resize(pose.len().max(outfit.joints.len()), Joint::IDENTITY);
    pose
}

impl Prop {
    fn put(
        &mut self,
        place: Option<Affine3A>,
        transforms: &mut Query<&mut Transform>,
        shown: &mut Query<&mut Visibility>,
    ) {
        if let Some((place, mut transform)) = place.zip(transforms.get_mut(self.entity).ok()) {
            transform.set_if_neq(transform_of(Joint::from_affine(place)));
        }
        if std::mem::replace(&mut self.is_visible, place.is_some()) != place.is_some() {
            let visibility = if self.is_visible { Visibility::Inherited } else { Visibility::Hidden };
            _ = shown.get_mut(self.entity).map(|mut it| *it = visibility);
        }
    }
}

pub fn place_items(
    mut characters: Query<(&mut Outfit, Option<&Carrying>)>,
    mut transforms: Query<&mut Transform>,
    mut visibilities: Query<&mut Visibility>,
    models: Query<(&Model, &GlobalTransform)>,
    time: Res<Time>,
    mut pose: Local<Vec<Joint>>,
) {
    for (outfit, carrying) in &mut characters {
        let pose = room_for(&outfit, &mut pose);
        let Outfit { anatomy, joints, carrier, shown, arms, .. } = outfit.into_inner();
        let mut action = Action::default();
        if let Some(&Carrying { string_held, casting, worn_depth, .. }) = carrying {
            (action.is_string_held, action.is_casting, action.worn_depth) = (string_held, casting, worn_depth);
        }
        Overrides::default().read(&anatomy.trunk_joints, joints, &transforms, pose);
        let place = |pose: &mut [Joint]| carrier.place(pose, &action, time.delta_secs());
        arms.edit(&anatomy.arm_joints, joints, &mut transforms, pose, place);

        for (shown, (item, placed)) in shown.iter_mut().zip(carrier.placed()) {
            shown.entity.put(placed.item, &mut transforms, &mut visibilities);
            shown.quiver.iter_mut().for_each(|quiver| quiver.put(placed.quiver, &mut transforms, &mut visibilities));
            if let Some(arrow) = &mut shown.arrow {
                if placed.is_loosed {
                    shown.loosed = models.get(arrow.entity).ok().map(|(_, last_seen)| *last_seen);
                }
                arrow.put(placed.arrow, &mut transforms, &mut visibilities);
            }
            if let Some((bent, bow)) = placed.bow.filter(|&bent| shown.bow != Some(bent)).zip(item.bow) {
                let Ok((model, _)) = models.get(shown.entity.entity) else { continue };
                for (&bone, motion) in model.bones.iter().zip(bow.skin(&bent)) {
                    _ = transforms.get_mut(bone).map(|mut it| it.set_if_neq(transform_of(Joint::from_affine(motion))));
                }
                shown.bow = Some(bent);
            }
        }
    }
}

pub fn close_fingers(
    mut characters: Query<&mut Outfit>,
    mut transforms: Query<&mut Transform>,
    places: Query<&GlobalTransform>,
    seen: Query<&ViewVisibility>,
    screens: Res<Screens>,
    mut pose: Local<Vec<Joint>>,
) {
    for outfit in &mut characters {
        // Both of these are the last frame's, which a new character did not have.
        let is_judged = !outfit.is_added() && !screens.is_empty();
        if is_judged && !seen.iter_many(&outfit.meshes).any(|mesh| mesh.get()) {
            continue;
        }
        let pose = room_for(&outfit, &mut pose);
        let Outfit { anatomy, root, joints, carrier, fingers, .. } = outfit.into_inner();
        for (side, overrides) in Side::BOTH.into_iter().zip(fingers) {
            let is_in_use = !(carrier.is_open(side) && overrides.0.is_empty());
            let Some(hand) = is_in_use.then(|| anatomy.rig.hand(side).ok()).flatten() else { continue };
            let pixels = |place| hand.reach() * screens.pixels_per_unit(place, 20.0 * hand.reach());
            if is_judged && places.get(*root).is_ok_and(|place| pixels(place) < SMALLEST_HAND) {
                continue;
            }
            Overrides::default().read(&[hand.wrist()], joints, &transforms, pose);
            let close = |pose: &mut [Joint]| carrier.close_fingers(pose, side);
            overrides.edit(&anatomy.finger_joints[side as usize], joints, &mut transforms, pose, close);
        }
    }
}
