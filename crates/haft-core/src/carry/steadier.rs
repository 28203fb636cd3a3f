//! Keeps a staff still while a spell is cast. A staff is never swung: the spell leaves the other hand.

use glam::{Affine3A, Vec3};

use crate::{Arm, Grasp, Local, Rig};

/// Seconds over which steadying lets go.
const STEADYING_TIME: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steadier {
    /// Where the staff was before the cast, from the hips' position.
    resting: Option<Affine3A>,
    weight: f32,
}

impl Steadier {
    pub fn update(&mut self, rig: &Rig, pose: &mut [Local], arm: &Arm, staff: &Grasp, is_casting: bool, seconds: f32) {
        // The staff goes with the body as it lunges, but does not turn with it.
        let hips = rig.torso().map_or(Vec3::ZERO, |torso| rig.model_from_joint(pose, torso.hips).translation.into());
        // It takes hold at once, as the staff is already where it is wanted.
        self.weight = if is_casting { 1.0 } else { (self.weight - seconds.max(0.0) / STEADYING_TIME).max(0.0) };
        match self.resting.filter(|_| self.weight > 0.0) {
            Some(resting) => {
                rig.reach(pose, arm, staff.item(), Affine3A::from_translation(hips) * resting, None, self.weight);
            }
            None => self.resting = Some(Affine3A::from_translation(-hips) * rig.held_place(pose, staff)),
        }
    }
}
