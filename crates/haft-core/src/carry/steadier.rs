//! Keeps a staff still while a spell is cast. A staff is never swung: the spell leaves the other hand.

use glam::Vec3A;

use super::Fit;
use crate::Side;
use crate::pose::{Posture, Similarity};

/// Seconds over which steadying lets go.
const STEADYING_TIME: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steadier {
    /// The hand that the rest was remembered in.
    hand: Option<Side>,
    /// Where the staff was before the cast, from the hips' position.
    resting: Option<Similarity>,
    weight: f32,
}

impl Steadier {
    pub fn update(&mut self, posture: &mut Posture, fit: &Fit, hand: Option<Side>, is_casting: bool, seconds: f32) {
        if hand != self.hand {
            *self = Self { hand, ..Self::default() };
        }
        let rig = posture.rig;
        let Some((staff, arm)) = hand.and_then(|side| Some((&fit.handling(side)?.main, rig.arm_on(side)?))) else {
            return;
        };
        // The staff goes with the body as it lunges, but does not turn with it.
        let hips = rig.torso.as_ref().map_or(Vec3A::ZERO, |torso| posture.at(torso.hips_link));
        // It takes hold at once, as the staff is already where it is wanted.
        self.weight = if is_casting { 1.0 } else { (self.weight - seconds / STEADYING_TIME).max(0.0) };
        match self.resting.filter(|_| self.weight > 0.0) {
            Some(resting) => _ = posture.reach(arm, &staff.mount, Similarity::shift(hips) * resting, None, self.weight),
            None => self.resting = Some(Similarity::shift(-hips) * posture.on(&staff.mount)),
        }
    }
}
