//! Moves an arm so that its hand is where it is wanted, by two-bone inverse kinematics.

use glam::{Affine3A, Quat, Vec3};

use crate::skeleton::{frame, unscaled};
use crate::{Arm, Attachment, Grasp, Local, Rig};

/// The share of its length that an arm may straighten to. At the full length the elbow would snap.
const STRAIGHTEST: f32 = 0.9995;
/// Seconds over which steadying lets go.
const STEADYING_TIME: f32 = 0.12;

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
        let at = |pose: &[Local], joint| Vec3::from(self.model_from_joint(pose, joint).translation);
        let (wrist_now, wanted) =
            (unscaled(self.model_from_joint(pose, arm.wrist)), held.model_from_joint(model_from_item));
        let (shoulder, elbow, wrist) = (at(pose, arm.shoulder), at(pose, arm.elbow), Vec3::from(wrist_now.translation));
        let (upper, lower) = (shoulder.distance(elbow), elbow.distance(wrist));
        if !(wanted.is_finite() && weight > 0.0 && upper * lower > 0.0) {
            return 0.0;
        }
        let weight = weight.min(1.0);
        let target = wrist.lerp(wanted.translation.into(), weight);
        let (was_along, along) = ((wrist - shoulder).normalize_or(Vec3::X), (target - shoulder).normalize_or(Vec3::X));
        let span =
            shoulder.distance(target).max((upper - lower).abs() + 0.02 * upper).min(STRAIGHTEST * (upper + lower));

        let hint = self.tree.parents[arm.shoulder]
            .map_or(Affine3A::IDENTITY, |it| self.model_from_joint(pose, it))
            .transform_vector3(arm.elbow_hint);
        // A straight arm does not say which way it bends.
        let bent = (elbow - shoulder).reject_from_normalized(was_along)
            + hint.reject_from_normalized(was_along).normalize_or_zero() * 0.01 * upper;
        let swing = Quat::from_rotation_arc(was_along, along);
        let was_out = (swing * bent).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
        let out = elbow_in_model.and_then(|way| way.reject_from_normalized(along).try_normalize()).unwrap_or(was_out);
        let roll = Quat::from_axis_angle(along, weight * was_out.cross(out).dot(along).atan2(was_out.dot(out)));

        let forward = (upper * upper - lower * lower + span * span) / (2.0 * span);
        let to_elbow = along * forward + roll * was_out * (upper * upper - forward * forward).max(0.0).sqrt();
        let arc = |from: Vec3, to: Vec3| Quat::from_rotation_arc(from.normalize_or(along), to.normalize_or(along));
        let at_shoulder = arc(roll * swing * (elbow - shoulder), to_elbow) * roll * swing;
        let at_elbow = arc(at_shoulder * (wrist - elbow), along * span - to_elbow);
        let whole_turn = Quat::IDENTITY
            .slerp(Quat::from_mat3a(&(wanted.matrix3 * wrist_now.matrix3.transpose())).normalize(), weight);
        self.turn(pose, arm.shoulder, at_shoulder);
        self.turn(pose, arm.elbow, at_elbow);
        self.turn(pose, arm.wrist, whole_turn * (at_elbow * at_shoulder).inverse());
        (shoulder.distance(target) - span).abs()
    }

    /// Where what a hand holds is, in the model's space.
    pub fn held_place(&self, pose: &[Local], grasp: &Grasp) -> Affine3A {
        grasp.item().model_from_item(self.model_from_joint(pose, grasp.item().joint()))
    }

    /// From shoulder to wrist when it is straight, in the model's units.
    pub fn arm_length(&self, arm: &Arm) -> f32 {
        self.tree.distance(arm.shoulder, arm.elbow) + self.tree.distance(arm.elbow, arm.wrist)
    }

    /// A place for a held item, to [`Rig::reach`] for where no clip gives one. `None` on a rig with no body.
    ///
    /// Its grip is at `from_shoulder`, in arm's lengths. That, its `tip` and its `working_side` are all given as outwards
    /// on this arm's side, up, and forward.
    pub fn before_shoulder(
        &self,
        pose: &[Local],
        arm: &Arm,
        from_shoulder: Vec3,
        tip: Vec3,
        working_side: Vec3,
    ) -> Option<Affine3A> {
        let in_model = |vector| self.beside_body(arm, vector);
        let shoulder = Vec3::from(self.model_from_joint(pose, arm.shoulder).translation);
        let grip = shoulder + in_model(from_shoulder)? * self.arm_length(arm);
        Some(
            frame(grip, in_model(tip)?, in_model(working_side)?) * Affine3A::from_scale(Vec3::splat(self.item_scale())),
        )
    }

    /// A vector that is given as outwards on an arm's side, up, and forward, in the model's space.
    pub fn beside_body(&self, arm: &Arm, vector: Vec3) -> Option<Vec3> {
        let model_from_body = self.torso().ok()?.model_from_body;
        let outwards = model_from_body.inverse().transform_point3(self.tree.at(arm.shoulder)).x.signum();
        Some(model_from_body.transform_vector3(vector * Vec3::new(outwards, 1.0, 1.0)))
    }

    /// Turns a joint about itself by a rotation given in the model's space.
    fn turn(&self, pose: &mut [Local], joint: usize, turn_in_model: Quat) {
        let parent = self.tree.parents[joint]
            .map_or(Affine3A::IDENTITY, |parent| unscaled(self.model_from_joint(pose, parent)))
            .matrix3;
        let axis = parent.transpose() * turn_in_model.xyz() * parent.determinant().signum();
        pose[joint].rotation = (Quat::from_vec4(axis.extend(turn_in_model.w)) * pose[joint].rotation).normalize();
    }
}

/// Keeps a staff still while an attack plays. A staff is never swung: the spell leaves the other hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steadier {
    /// Where the staff was before the attack, from the hips' position.
    resting: Option<Affine3A>,
    weight: f32,
}

impl Steadier {
    /// Call it every frame, after animation. `seconds` have passed since the last.
    pub fn update(
        &mut self,
        rig: &Rig,
        pose: &mut [Local],
        arm: &Arm,
        staff: &Attachment,
        is_attacking: bool,
        seconds: f32,
    ) {
        // The staff goes with the body as it lunges, but does not turn with it.
        let hips = rig.torso().map_or(Vec3::ZERO, |torso| rig.model_from_joint(pose, torso.hips).translation.into());
        let step = seconds.max(0.0) / STEADYING_TIME;
        // It takes hold at once, as the staff is already where it is wanted.
        self.weight = if is_attacking { 1.0 } else { (self.weight - step).max(0.0) };
        match self.resting.filter(|_| self.weight > 0.0) {
            Some(resting) => {
                _ = rig.reach(pose, arm, staff, Affine3A::from_translation(hips) * resting, None, self.weight)
            }
            None => {
                self.resting = Some(
                    Affine3A::from_translation(-hips) * staff.model_from_item(rig.model_from_joint(pose, arm.wrist)),
                )
            }
        }
    }
}
