//! Closes a hand on an item. One solve gives both the fingers' pose and the item's place, so they cannot drift apart.

mod attempts;
mod book;
mod closing;
mod cup;
mod finger;
mod gun;
mod handle;
mod hold;
mod hook;
mod pinch;
mod search;
mod seat;
mod shield;
mod thumb;
mod trigger;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use self::closing::Closing;
use self::handle::Handle;
use self::hold::Style;
pub use self::hold::{Hold, ThumbPlace};
use crate::hand::{BONES, INDEX, Posed};
use crate::pose::Similarity;
use crate::{Attachment, Hand, Local, Side};

/// Radians: the most that each joint of a finger bends, from the knuckle outwards.
const FINGER_LIMITS: [f32; 3] = [90_f32.to_radians(), 100_f32.to_radians(), 80_f32.to_radians()];
/// The same for the thumb, from the base outwards. The base swings rather than bends.
const THUMB_LIMITS: [f32; 3] = [0.0, 55_f32.to_radians(), 80_f32.to_radians()];
/// Radians: the most that a wrist is bent to level a gun.
const WRIST_BEND: f32 = 0.6;
/// A share of a bone's length. A joint that has moved less has only turned, and the rest is rounding.
const UNMOVED: f32 = 1e-3;

/// A hand closed on an item. Solve it once for each rig and item, and share it.
#[derive(Clone, Debug)]
pub struct Grasp {
    /// Joints that move with the wrist, and then its siblings, whose transforms here are from the wrist.
    joints: Vec<(usize, Local)>,
    below_wrist: usize,
    item: Attachment,
    bends: [[f32; 3]; 5],
    knuckle_height: f32,
    /// The hand frame's +Z, which runs away from the wrist, in the item frame.
    pointing: Vec3,
    /// For each of the hand's bones, from the hand frame in the reference pose to the item frame.
    item_from_bones: Arc<[Affine3A; BONES]>,
}

impl Hand {
    /// Seats the grip in the palm and closes each digit until its flesh meets it.
    ///
    /// `item_scale` is the model's units in a metre of the item: usually [`Rig::item_scale`](crate::Rig::item_scale).
    /// A grip too wide for the hand leaves it open.
    pub fn grasp(&self, hold: &Hold, item_scale: f32) -> Grasp {
        self.grasp_gun(hold, item_scale, [0; 2]).0
    }

    /// Also gives the same grasp with its finger at some `steps`: from along the frame to the trigger, and on to
    /// pressing that. There are none if the hold has no trigger, or the hand no finger for one.
    pub(crate) fn grasp_gun(&self, hold: &Hold, item_scale: f32, steps: [usize; 2]) -> (Grasp, Vec<Grasp>) {
        let hold = &hold.for_side(self.shaped_as());
        let size = Vec3::new(self.shaped_as().sign(), 1.0, 1.0) * item_scale;
        let grip_from_item = Affine3A::from_scale(size) * hold.item_from_hold().inverse();
        let handle = Handle::new(hold, item_scale, self.shaped_as() == Side::Left);
        let mut closing = Closing::new(self, &handle);
        let seen = hold.seen_from(grip_from_item);
        match hold.style {
            Style::Hook => hook::hook(&mut closing),
            Style::Pinch => pinch::pinch(&mut closing, hold.grip.thickness * item_scale),
            _ => {
                attempts::close(&mut closing, &seen);
                shield::rest_behind(&mut closing, &seen, grip_from_item);
            }
        }
        let grasp = self.as_closed(&closing, grip_from_item, item_scale);
        let poses = trigger::stroke(closing.clone(), &seen, steps);
        let step = |pose| {
            closing.set(INDEX, pose);
            Grasp {
                item_from_bones: grasp.item_from_bones.clone(),
                ..self.as_closed(&closing, grip_from_item, item_scale)
            }
        };
        let steps = poses.into_iter().map(step).collect();
        (grasp, steps)
    }

    fn as_closed(&self, closing: &Closing, grip_from_item: Affine3A, item_scale: f32) -> Grasp {
        let hand_from_grip = closing.grip_from_hand.inverse();
        let hand_from_item = hand_from_grip * grip_from_item;
        let motions = closing.motions.map(|motion| hand_from_grip * motion);
        let solved = |posed: &Posed| {
            let [own, parent] = posed.bones.map(|bone| motions[bone]);
            let motion = posed.hand_from_parent.inverse() * parent.inverse() * own * posed.hand_from_parent;
            let mut local = posed.reference.moved(motion);
            let offset = posed.reference.translation;
            if posed.is_beside_wrist {
                local = local.moved(rigid(self.wrist_reference).inverse());
            } else if local.translation.abs_diff_eq(offset, UNMOVED * offset.length()) {
                // A joint that only turns keeps its bone's length to the last bit.
                local.translation = offset;
            }
            (posed.joint, local)
        };
        let (beside, below): (Vec<_>, Vec<_>) = self.posed.iter().partition(|posed| posed.is_beside_wrist);
        let item_from_grip = grip_from_item.inverse();
        let index = &self.digits[INDEX][0];
        Grasp {
            below_wrist: below.len(),
            joints: below.into_iter().chain(beside).map(solved).collect(),
            item: Attachment::new(self.wrist(), self.model_from_wrist, self.model_from_hand() * hand_from_item),
            bends: closing.poses.map(|pose| pose.bends),
            pointing: hand_from_item.inverse().transform_vector3(Vec3::Z),
            item_from_bones: Arc::new(closing.motions.map(|motion| item_from_grip * motion)),
            knuckle_height: (closing.ends(INDEX, 0)[0].y + index.radius) / item_scale,
        }
    }
}

fn rigid(local: Local) -> Affine3A {
    Affine3A::from_rotation_translation(local.rotation, local.translation)
}

impl Grasp {
    /// Replaces a clip's fingers, wholly at a `weight` of 1 and not at all at 0. Call it after everything else that
    /// moves the hand, and before any corrective joints are driven.
    #[inline]
    pub fn apply(&self, pose: &mut [Local], weight: f32) {
        if weight.is_nan() || weight <= 0.0 {
            return;
        }
        let wrist = pose[self.item.joint()];
        for (&(joint, _), closed) in self.joints.iter().zip(self.closed(wrist)) {
            blend(&mut pose[joint], closed, weight);
        }
    }

    /// As [`Grasp::apply`], on the hand's joints alone, in the order of [`Grasp::joints`].
    pub(crate) fn blend_into<'a>(&self, joints: impl Iterator<Item = &'a mut Local>, wrist: Local, weight: f32) {
        if weight > 0.0 {
            joints.zip(self.closed(wrist)).for_each(|(joint, closed)| blend(joint, closed, weight));
        }
    }

    /// Each joint in its parent's space, with the wrist where it is given.
    #[inline]
    fn closed(&self, wrist: Local) -> impl Iterator<Item = Local> {
        let (below, beside) = self.joints.split_at(self.below_wrist);
        let beside = beside.iter().map(move |&(_, local)| local.moved(rigid(wrist)));
        below.iter().map(|&(_, local)| local).chain(beside)
    }

    /// One of its joints, by its place in [`Grasp::joints`], if they are all below the wrist.
    #[inline]
    pub(crate) fn local(&self, index: usize) -> Local {
        self.joints[index].1
    }

    /// A clip aims the hand, and a raked grip would point the muzzle above its mark. This turn of the item mends that.
    pub(crate) fn levelling(&self) -> Similarity {
        let raise = (-self.pointing.y).atan2(self.pointing.z).clamp(-WRIST_BEND, WRIST_BEND);
        Similarity { rotation: Quat::from_rotation_x(raise), ..Similarity::IDENTITY }
    }

    /// Whether the two differ only in their trigger fingers.
    #[inline]
    pub(crate) fn is_step_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.item_from_bones, &other.item_from_bones)
    }

    pub(crate) fn is_all_below_wrist(&self) -> bool {
        self.below_wrist == self.joints.len()
    }

    /// The item's place on the wrist.
    pub fn item(&self) -> &Attachment {
        &self.item
    }

    /// The joints that [`Grasp::apply`] sets.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().map(|&(joint, _)| joint)
    }

    /// Radians from flat at each joint of each digit, thumb first.
    pub fn bends(&self) -> [[f32; 3]; 5] {
        self.bends
    }

    /// Metres up the grip to the top of the index knuckle, where an arrow rests.
    pub fn knuckle_height(&self) -> f32 {
        self.knuckle_height
    }
}

#[inline]
fn blend(from: &mut Local, to: Local, weight: f32) {
    *from = if weight >= 1.0 {
        to
    } else {
        let (translation, scale) = (from.translation.lerp(to.translation, weight), from.scale.lerp(to.scale, weight));
        Local { translation, rotation: from.rotation.lerp(to.rotation, weight), scale }
    };
}
