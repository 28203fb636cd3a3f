//! The hand that has no item of its own, lent to the other's second grip.

use glam::FloatExt;

use super::handling::Handling;
use super::holding::Layer;
use super::passage::HANDING_TIME;
use crate::Arm;
use crate::easing::Eased;
use crate::pose::{Posture, Similarity};

/// In arm's lengths. A second grip that a clip puts further than this from the shoulder is not taken, and one that it
/// takes this much further is let go.
const FURTHEST_GRIP: f32 = 1.06;
const HANGING_ON: f32 = 0.06;

#[derive(Clone, Copy, Debug, Default)]
pub struct Lending {
    weight: Eased,
    pub is_on_grip: bool,
}

impl Lending {
    /// Brings an arm to or from the second grip of an item that is in its place, following the item's stances.
    /// `pumped` is the travel of any pump.
    #[inline]
    pub fn update(
        &mut self,
        posture: &mut Posture,
        arm: &Arm,
        handling: &Handling,
        layers: &[Option<Layer>; 2],
        (is_offered, pumped): (bool, f32),
        seconds: f32,
    ) {
        let Some(second) = &handling.other else { return };
        let mut model_from_item = posture.on(&handling.main.mount);
        model_from_item.translation = model_from_item.point(handling.pump * pumped);
        let poses = layers.iter().flatten().filter_map(|layer| Some((layer.solved.other_arm.as_ref()?, layer.weight)));
        let in_grip = second.mount.joint_from_item.inverse();
        let wrist = model_from_item
            * poses.clone().fold(in_grip, |before, (pose, weight)| before.towards(pose.item_from_wrist, weight));

        let furthest = (FURTHEST_GRIP + if self.is_on_grip { HANGING_ON } else { 0.0 }) * arm.length;
        let is_in_stance = poses.clone().next().is_some();
        self.is_on_grip =
            is_offered && (is_in_stance || wrist.translation.distance(posture.at(arm.links[0])) < furthest);
        let weight = self.weight.ease(self.is_on_grip, seconds / HANDING_TIME);
        bring_other_wrist(posture, arm, layers, wrist, weight);
    }
}

/// Brings the other arm's wrist to a place, by way of that arm's pose in each of an item's stances.
#[inline]
pub fn bring_other_wrist(
    posture: &mut Posture,
    arm: &Arm,
    layers: &[Option<Layer>; 2],
    wrist: Similarity,
    weight: f32,
) {
    let mut left_to_clip = 1.0;
    for layer in layers.iter().flatten() {
        let Some(pose) = &layer.solved.other_arm else { continue };
        layer.take(posture, pose, arm, wrist, weight);
        left_to_clip *= 1.0 - layer.weight;
    }
    if left_to_clip > 0.0 {
        // Joints that are blended stray from the grip. A hand that is wholly lent is brought right back to it.
        posture.bring_wrist(arm, wrist, None, weight * left_to_clip.lerp(1.0, weight));
    }
}
