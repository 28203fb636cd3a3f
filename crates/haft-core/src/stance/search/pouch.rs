//! Finds how a hand takes a fresh magazine from the front of the belt.

use glam::{Quat, Vec3, Vec3A};

use super::arm::Rest;
use super::least_squares::minimise;
use crate::pose::Similarity;
use crate::stance::Solved;
use crate::{Rig, Side};

/// In arm's lengths, outwards, up and forward from the hips. It is inside any belly, which then puts it on the skin.
const AT_BELT: Vec3A = Vec3A::new(0.22, 0.12, 0.17);
/// The same from a first-person eye, well out of its view.
const BELOW_VIEW: Vec3A = Vec3A::new(0.35, -0.95, 0.25);
const ELBOW: Vec3A = Vec3A::new(0.7, -0.2, -1.0);
/// What counts as one fault: arm's lengths from that place, radians from upright, and radians of the elbow's swivel.
const GIVES: [f32; 7] = [0.06, 0.04, 0.06, 0.5, 0.8, 0.5, 0.6];
/// In arm's lengths: how deep something is in the trunk for one fault, and the room that a magazine needs.
const SUNK: f32 = 0.01;
const ROOM: f32 = 0.07;

/// In the body frame as the hips carry that.
#[derive(Clone, Copy, Debug)]
pub struct Pouch {
    pub wrist: Similarity,
    pub elbow: Vec3A,
}

impl Pouch {
    /// For the hand on `side`, which in `stance` holds the point `held` of the item frame.
    pub fn find(rig: &Rig, side: Side, stance: &Solved, held: Vec3) -> Option<Self> {
        let body = rig.body.as_ref()?;
        let (arm, sided) = (Rest::new(rig, body, side)?, Vec3A::new(body.towards(side), 1.0, 1.0));
        let wanted = if body.on_hips.is_some() { AT_BELT } else { BELOW_VIEW } * sided * body.arm_length;
        let held_from_wrist = Similarity::shift((-held).into()) * stance.other_arm?.item_from_wrist;
        let trial = |&[x, y, z, tilt_x, turn, tilt_z, swivel]: &[f32; 7]| {
            let rotation = Quat::from_scaled_axis(Vec3::new(tilt_x, turn, tilt_z));
            let translation = wanted + Vec3A::new(x, y, z) * body.arm_length;
            let wrist = Similarity { rotation, translation, scale: stance.body_from_item.scale } * held_from_wrist;
            (translation, wrist, arm.reach(Similarity::IDENTITY, wrist, ELBOW * sided, swivel))
        };
        let faults = |guess: &[f32; 7], faults: &mut Vec<f32>| {
            let (magazine, _, reached) = trial(guess);
            faults.extend(guess.iter().zip(GIVES).map(|(departure, give)| departure / give));
            arm.add_faults(&reached, faults);
            let of_magazine = (ROOM * body.arm_length - body.trunk.gap(magazine)).max(0.0);
            let depths = [of_magazine, reached.depth_in(&body.trunk, Similarity::IDENTITY)];
            faults.extend(depths.map(|depth| depth / (SUNK * body.arm_length)));
        };
        let (_, wrist, reached) = trial(&minimise([0.0; 7], &[0, 1, 2, 3, 4, 5, 6], faults).0);
        Some(Self { wrist, elbow: reached.elbow_way() })
    }
}
