//! Moves an arm so that its hand is where it is wanted, by two-bone inverse kinematics.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::similarity::arc;
use super::{Mount, Posture, Similarity};
use crate::skeleton::unscaled;
use crate::{Arm, Attachment, Local, Rig};

/// The share of its length that an arm may straighten to. At the full length the elbow would snap.
const STRAIGHTEST: f32 = 0.9995;
/// A share of the upper arm by which a folded arm stays open, so that it still has a plane.
const MOST_FOLDED: f32 = 0.02;
/// A share of the upper arm. An elbow less bent than this goes the way that the rig's own would.
const BARELY_BENT: f32 = 0.01;

impl Rig {
    /// Turns the shoulder, elbow and wrist so that what is `held` comes to `model_from_item`, wholly at a `weight` of 1.
    ///
    /// The elbow stays on the side that the pose had it, or turns towards `elbow_in_model` if that is given. A place out
    /// of reach is pointed at. Returns by how far the wrist falls short.
    pub fn reach(
        &self,
        pose: &mut [Local],
        arm: &Arm,
        held: &Attachment,
        model_from_item: Affine3A,
        elbow_in_model: Option<Vec3>,
        weight: f32,
    ) -> f32 {
        let (now, wanted) = (unscaled(self.model_from_joint(pose, arm.wrist)), held.model_from_joint(model_from_item));
        let turn = Quat::from_mat3a(&(wanted.matrix3 * now.matrix3.transpose())).normalize();
        Posture::edit(self, pose, |posture| {
            let rotation = turn * posture.place(arm.links[2]).rotation;
            let wrist = Similarity { rotation, translation: wanted.translation, scale: 1.0 };
            posture.bring_wrist(arm, wrist, elbow_in_model.map(Vec3A::from), weight)
        })
    }

    /// A vector that is given as outwards on an arm's side, up, and forward, in the model's space.
    pub fn beside_body(&self, arm: &Arm, vector: Vec3) -> Option<Vec3> {
        let torso = self.torso.as_ref()?;
        let outwards = torso.right * arm.side.sign();
        Some(torso.model_from_body.transform_vector3(vector * Vec3::new(outwards, 1.0, 1.0)))
    }
}

impl Posture<'_> {
    /// As [`Rig::reach`], for what is on a mount on the arm's wrist.
    #[inline]
    pub fn reach(
        &mut self,
        arm: &Arm,
        held: &Mount,
        model_from_item: Similarity,
        elbow_in_model: Option<Vec3A>,
        weight: f32,
    ) -> f32 {
        self.bring_wrist(arm, model_from_item * held.joint_from_item.inverse(), elbow_in_model, weight)
    }

    /// The way that an arm's elbow points, in the model's space and square to the line from its shoulder to its wrist.
    #[inline]
    pub fn elbow_way(&mut self, arm: &Arm) -> Vec3A {
        let [shoulder, elbow, wrist] = arm.links.map(|link| self.at(link));
        let (upper_arm, along) = (elbow - shoulder, (wrist - shoulder).normalize_or(Vec3A::X));
        // A straight arm does not say which way it bends.
        let hint = self.above(arm.links[0]).vector(arm.elbow_hint.into()).reject_from_normalized(along);
        upper_arm.reject_from_normalized(along) + hint.normalize_or_zero() * BARELY_BENT * upper_arm.length()
    }

    /// As [`Posture::reach`], for the wrist itself.
    pub fn bring_wrist(&mut self, arm: &Arm, wanted: Similarity, elbow_in_model: Option<Vec3A>, weight: f32) -> f32 {
        if !(weight > 0.0 && wanted.translation.is_finite() && wanted.rotation.is_finite()) {
            return 0.0;
        }
        let [shoulder, elbow, wrist] = arm.links.map(|link| self.place(link));
        let (upper_arm, forearm) = (elbow.translation - shoulder.translation, wrist.translation - elbow.translation);
        let (upper, lower) = (upper_arm.length(), forearm.length());
        if !(upper * lower).is_normal() {
            return 0.0;
        }
        let target = wrist.towards(wanted, weight);
        let to_target = target.translation - shoulder.translation;
        let (was_along, along) = ((upper_arm + forearm).normalize_or(Vec3A::X), to_target.normalize_or(Vec3A::X));
        let shortest = (upper - lower).abs() + MOST_FOLDED * upper;
        let span = to_target.length().max(shortest).min(STRAIGHTEST * (upper + lower));

        let swing = arc(was_along, along);
        let was_out = (swing * self.elbow_way(arm)).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
        let out = elbow_in_model.and_then(|way| way.reject_from_normalized(along).try_normalize());
        let roll = out.map_or(Quat::IDENTITY, |out| roll_about(along, was_out, out, weight));

        let forward = (upper * upper - lower * lower + span * span) / (2.0 * span);
        let to_elbow = along * forward + roll * was_out * (upper * upper - forward * forward).max(0.0).sqrt();
        let whole_arm = roll * swing;
        let at_shoulder = arc(whole_arm * upper_arm, to_elbow) * whole_arm;
        let at_elbow = arc(at_shoulder * forearm, along * span - to_elbow) * at_shoulder;
        self.orient(arm.links[0], at_shoulder * shoulder.rotation);
        self.orient(arm.links[1], at_elbow * elbow.rotation);
        self.orient(arm.links[2], target.rotation);
        (to_target.length() - span).abs()
    }
}

/// A `share` of the turn about `axis` between two unit vectors that are square to it.
fn roll_about(axis: Vec3A, from: Vec3A, to: Vec3A, share: f32) -> Quat {
    if share >= 1.0 && from.dot(to) > -0.99 {
        return arc(from, to);
    }
    Quat::from_axis_angle(axis.into(), share.min(1.0) * from.cross(to).dot(axis).atan2(from.dot(to)))
}
