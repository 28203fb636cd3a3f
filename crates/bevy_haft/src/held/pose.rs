//! Each frame: lets each character's carrier pose its arms and fingers, and puts its items in their places.

use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use haft_core::{Action, Local as Joint, Side};

use super::joints::{FingerJoint, Room, local_of, transform_of};
use super::model::Model;
use super::outfit::{Outfit, Prop};
use super::screen::Screens;
use crate::Carrying;

/// A hand that covers fewer pixels than this from wrist to knuckle is left to its clip.
const SMALLEST_HAND: f32 = 2.0;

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
    mut room: Local<Room>,
) {
    for (outfit, carrying) in &mut characters {
        room.make_for(&outfit);
        let Outfit { anatomy, joints, body, carrier, shown, arms, .. } = outfit.into_inner();
        let mut action = Action::default();
        if let Some(&Carrying { string_held, casting, worn_depth, .. }) = carrying {
            (action.is_string_held, action.is_casting, action.worn_depth) = (string_held, casting, worn_depth);
        }
        anatomy.body_joints().zip(&*body).for_each(|(joint, &local)| room.pose[joint] = local);
        let place = |pose: &mut [Joint]| carrier.place(pose, &action, time.delta_secs());
        arms.edit(&anatomy.arm_joints, joints, &mut transforms, &mut room, place);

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

/// Poses the hands that are opening or closing, and hands those that have closed over to their [`FingerJoint`]s.
pub fn close_fingers(
    mut characters: Query<&mut Outfit>,
    (mut transforms, mut finger_joints): (Query<&mut Transform>, Query<&mut FingerJoint>),
    places: Query<&GlobalTransform>,
    seen: Query<(&InheritedVisibility, &ViewVisibility)>,
    screens: Res<Screens>,
    mut room: Local<Room>,
) {
    for outfit in &mut characters {
        // What was seen and where are the last frame's, which a new character did not have.
        let is_judged = !outfit.is_added() && !screens.is_empty();
        room.make_for(&outfit);
        let Outfit { anatomy, root, meshes, joints, carrier, fingers, .. } = outfit.into_inner();
        // Meshes that a game has swapped for others say nothing of whether the character is seen.
        let worn = || seen.iter_many(&*meshes).filter(|(is_worn, _)| is_worn.get()).map(|(_, is_seen)| is_seen.get());
        let is_unseen = is_judged && worn().reduce(|a, b| a || b) == Some(false);

        for (side, (overrides, held)) in Side::BOTH.into_iter().zip(fingers) {
            let is_in_use = !(carrier.is_open(side) && overrides.is_empty() && held.is_none());
            let Some(hand) = is_in_use.then(|| anatomy.rig.hand(side).ok()).flatten() else { continue };
            let is_small = |place| hand.reach() * screens.pixels_per_unit(place, 20.0 * hand.reach()) < SMALLEST_HAND;
            let is_skipped = is_unseen || (is_judged && places.get(*root).is_ok_and(is_small));
            let settled = carrier.settled_grasp(side).filter(|_| !is_skipped);
            let is_as_before = settled.map(Arc::as_ptr) == held.as_ref().map(Arc::as_ptr);
            let digits = &anatomy.finger_joints[side as usize];
            if !is_skipped && (settled.is_none() || !is_as_before) {
                for joint in hand.joints() {
                    _ = transforms.get(joints[joint]).map(|now| room.pose[joint] = local_of(now));
                }
                overrides.edit(digits, joints, &mut transforms, &mut room, |pose| carrier.close_fingers(pose, side));
            }
            if !is_as_before {
                *held = settled.cloned();
                for &joint in digits {
                    _ = finger_joints
                        .get_mut(joints[joint])
                        .map(|mut it| it.0 = settled.map(|_| transform_of(room.pose[joint])));
                }
            }
        }
    }
}
