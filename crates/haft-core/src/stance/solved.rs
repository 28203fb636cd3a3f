//! A stance as one body takes it with one item, and how that is put on the body as it moves.

use glam::{FloatExt, Quat, Vec3A};

use crate::Arm;
use crate::body::Body;
use crate::pose::{Posture, Similarity};

/// In arm's lengths. A wrist that the solved rotations bring this near needs no inverse kinematics.
const NEAR_ENOUGH: f32 = 2e-4;

#[derive(Clone, Copy, Debug)]
pub struct ArmPose {
    /// For each of [`Body::arm_links`], in its parent's space.
    pub rotations: [Quat; 5],
    pub item_from_wrist: Similarity,
    /// The way that the elbow points, in the body frame.
    pub elbow: Vec3A,
    /// Where the collarbone has brought the shoulder, in the same frame.
    pub shoulder: Vec3A,
}

/// In the body frame as the chest carries that.
#[derive(Clone, Copy, Debug)]
pub struct Solved {
    pub body_from_item: Similarity,
    /// What the item and the arms turn about where the trunk cannot turn far enough.
    pub pivot: Vec3A,
    /// Radians about +Y from the way that the character faces to the way that its chest does.
    pub turn: f32,
    /// As [`Stance::bend`](super::Stance::bend).
    pub bend: f32,
    /// That of the main grip, and then the other.
    pub main_arm: ArmPose,
    pub other_arm: Option<ArmPose>,
    /// The neck's rotation in its parent's space, and the head's in the body frame. `None` leaves both to the clip.
    pub head: Option<[Quat; 2]>,
    /// Metres from a bow's grip to its nock.
    pub draw_length: f32,
}

impl ArmPose {
    fn towards(&self, to: &Self, share: f32) -> Self {
        Self {
            rotations: std::array::from_fn(|joint| self.rotations[joint].lerp(to.rotations[joint], share)),
            item_from_wrist: self.item_from_wrist.towards(to.item_from_wrist, share),
            elbow: self.elbow.lerp(to.elbow, share),
            shoulder: self.shoulder.lerp(to.shoulder, share),
        }
    }

    /// Takes the pose by a `weight`, bent as is needed to have the wrist and the elbow as `wanted` in the model's space.
    pub fn take(&self, posture: &mut Posture, arm: &Arm, (wanted, elbow): (Similarity, Vec3A), weight: f32) {
        let Some(body) = posture.rig.body.as_ref().filter(|_| weight > 0.0) else { return };
        let links = body.arm_links(arm);
        let before = links.map(|link| link.map(|link| (link, posture.local(link).rotation)));
        for (link, rotation) in links.into_iter().zip(self.rotations) {
            link.into_iter().for_each(|link| posture.set_rotation(link, rotation));
        }
        match posture.at(arm.links[2]).distance(wanted.translation) < NEAR_ENOUGH * arm.length {
            true => posture.orient(arm.links[2], wanted.rotation),
            false => _ = posture.bring_wrist(arm, wanted, Some(elbow), 1.0),
        }
        for (link, before) in before.into_iter().flatten().filter(|_| weight < 1.0) {
            let taken = posture.local(link).rotation;
            posture.set_rotation(link, before.slerp(taken, weight));
        }
    }
}

impl Solved {
    pub fn towards(&self, to: &Self, share: f32) -> Self {
        let both = |[from, to]: [[Quat; 2]; 2]| [0, 1].map(|joint| from[joint].lerp(to[joint], share));
        Self {
            body_from_item: self.body_from_item.towards(to.body_from_item, share),
            pivot: self.pivot.lerp(to.pivot, share),
            turn: self.turn.lerp(to.turn, share),
            bend: self.bend.lerp(to.bend, share),
            main_arm: self.main_arm.towards(&to.main_arm, share),
            other_arm: self.other_arm.zip(to.other_arm).map(|(from, to)| from.towards(&to, share)),
            head: self.head.zip(to.head).map(|(from, to)| both([from, to])).or(to.head),
            draw_length: self.draw_length.lerp(to.draw_length, share),
        }
    }

    /// `model_from_body` is the turn of the body frame that the item is in.
    pub fn turn_head(&self, posture: &mut Posture, body: &Body, model_from_body: Quat, weight: f32) {
        let Some(([neck, head], mount)) = self.head.zip(body.on_head) else { return };
        let wanted = model_from_body * head * mount.joint_from_item.rotation.conjugate();
        let wanted = if weight < 1.0 { posture.place(mount.link).rotation.lerp(wanted, weight) } else { wanted };
        if let Some(link) = body.neck {
            let own = posture.local(link).rotation;
            posture.set_rotation(link, own.lerp(neck, weight));
        }
        posture.orient(mount.link, wanted);
    }
}
