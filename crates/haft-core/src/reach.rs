//! Moves an arm so that its hand is where it is wanted, by two-bone inverse kinematics.

use glam::{Affine3A, Quat, Vec3};

use crate::skeleton::{frame, unscaled};
use crate::{Arm, Attachment, Grasp, Local, Rig};

/// The share of its length that an arm may straighten to. At the full length the elbow would snap.
const STRAIGHTEST: f32 = 0.9995;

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
        // The trunk is walked once. All that follows is a few joints below it.
        let trunk = self.tree.parents[arm.shoulder];
        let model_from_trunk = trunk.map_or(Affine3A::IDENTITY, |joint| self.model_from_joint(pose, joint));
        let joints = [arm.shoulder, arm.elbow, arm.wrist];
        let (mut above, mut parents, mut places) =
            ((trunk, model_from_trunk), [model_from_trunk; 3], [model_from_trunk; 3]);
        for (index, joint) in joints.into_iter().enumerate() {
            let between = self.tree.lineage(joint).skip(1).take_while(|&it| Some(it) != above.0);
            parents[index] = between
                .map(|it| pose[it].to_affine())
                .reduce(|below, it| it * below)
                .map_or(above.1, |it| above.1 * it);
            places[index] = parents[index] * pose[joint].to_affine();
            above = (Some(joint), places[index]);
        }
        let [shoulder, elbow, wrist] = places.map(|place| Vec3::from(place.translation));
        let (wrist_now, wanted) = (unscaled(places[2]), held.model_from_joint(model_from_item));
        let (upper, lower) = (shoulder.distance(elbow), elbow.distance(wrist));
        if !(wanted.is_finite() && weight > 0.0 && upper * lower > 0.0) {
            return 0.0;
        }
        let weight = weight.min(1.0);
        let target = wrist.lerp(wanted.translation.into(), weight);
        let (was_along, along) = ((wrist - shoulder).normalize_or(Vec3::X), (target - shoulder).normalize_or(Vec3::X));
        let span =
            shoulder.distance(target).max((upper - lower).abs() + 0.02 * upper).min(STRAIGHTEST * (upper + lower));

        let hint = model_from_trunk.transform_vector3(arm.elbow_hint);
        // A straight arm does not say which way it bends.
        let bent = (elbow - shoulder).reject_from_normalized(was_along)
            + hint.reject_from_normalized(was_along).normalize_or_zero() * 0.01 * upper;
        let swing = Quat::from_rotation_arc(was_along, along);
        let was_out = (swing * bent).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
        let out = elbow_in_model.and_then(|way| way.reject_from_normalized(along).try_normalize());
        let roll = out.map_or(Quat::IDENTITY, |out| {
            Quat::from_axis_angle(along, weight * was_out.cross(out).dot(along).atan2(was_out.dot(out)))
        });

        let forward = (upper * upper - lower * lower + span * span) / (2.0 * span);
        let to_elbow = along * forward + roll * was_out * (upper * upper - forward * forward).max(0.0).sqrt();
        let arc = |from: Vec3, to: Vec3| Quat::from_rotation_arc(from.normalize_or(along), to.normalize_or(along));
        let at_shoulder = arc(roll * swing * (elbow - shoulder), to_elbow) * roll * swing;
        let at_elbow = arc(at_shoulder * (wrist - elbow), along * span - to_elbow);
        let whole_turn = Quat::from_mat3a(&(wanted.matrix3 * wrist_now.matrix3.transpose())).normalize();
        let whole_turn = if weight < 1.0 { Quat::IDENTITY.slerp(whole_turn, weight) } else { whole_turn };
        // Each turn is taken back to before those above it, where the parents are as they were measured.
        let above_wrist = at_elbow * at_shoulder;
        let turns = [at_shoulder, at_shoulder.inverse() * above_wrist, above_wrist.inverse() * whole_turn];
        for ((joint, parent), turn) in joints.into_iter().zip(parents).zip(turns) {
            let parent = unscaled(parent).matrix3;
            let axis = parent.transpose() * turn.xyz() * parent.determinant().signum();
            pose[joint].rotation = (Quat::from_vec4(axis.extend(turn.w)) * pose[joint].rotation).normalize();
        }
        (shoulder.distance(target) - span).abs()
    }

    /// Where what a hand holds is, in the model's space.
    pub(crate) fn held_place(&self, pose: &[Local], grasp: &Grasp) -> Affine3A {
        grasp.item().model_from_item(self.model_from_joint(pose, grasp.item().joint()))
    }

    /// From shoulder to wrist when it is straight, in the model's units.
    pub(crate) fn arm_length(&self, arm: &Arm) -> f32 {
        self.tree.distance(arm.shoulder, arm.elbow) + self.tree.distance(arm.elbow, arm.wrist)
    }

    /// A place for a held item, to [`Rig::reach`] for where no clip gives one. `None` on a rig with no body.
    ///
    /// Its grip is at `from_shoulder`, in arm's lengths. That, its `tip` and its `working_side` are all given as outwards
    /// on this arm's side, up, and forward.
    pub(crate) fn before_shoulder(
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
}
