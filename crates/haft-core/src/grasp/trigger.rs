//! Lays the index finger on a trigger, once the others have closed.

use glam::{Quat, Vec3, Vec3A};

use super::FINGER_LIMITS;
use super::closing::{Closing, Detail, DigitPose};
use super::search::Descent;
use crate::hand::{INDEX, bone};

/// Radians by which the finger may spread towards the thumb's side. It hardly goes the other way, where the rest are.
const SPREADS: [f32; 2] = [-0.1, 0.75];
/// Radians: the most that its middle joint bends, which is a little less than in a fist.
const MOST_MIDDLE_BEND: f32 = 1.5;
/// The share of the middle joint's bend that the last joint takes, as one tendon bends both.
const LAST_JOINT_SHARE: f32 = 0.6;
/// Radians of spread, of bend at the knuckle and of bend at the middle joint, from which the search starts.
const START: [f32; 3] = [0.3, 0.2, 0.6];
/// Radians, for the same three.
const SEARCH: Descent<3> = Descent { steps: [0.2, 0.2, 0.3], rounds: 4 };
/// The share of the way along the last segment at which it meets the trigger: the middle of the pad.
const PAD: f32 = 0.55;
/// The cost of a millimetre sunk into the gun, where a millimetre from the trigger costs 1.
const SINKING_WEIGHT: f32 = 4.0;
/// Millimetres. Deeper sinking costs no more, so a finger with no way round the gun still reaches its trigger.
const DEEPEST_COUNTED: f32 = 8.0;

/// Lays the pad of the index finger on a point of the grip's frame, without passing through the gun.
/// Returns the millimetres by which it misses.
pub fn reach_for(closing: &mut Closing, trigger: Vec3) -> f32 {
    let base = closing.poses[INDEX].base;
    closing.detail = Detail::MIDDLING;
    let best = SEARCH.run(START, |angles, _| {
        closing.set(INDEX, posed(base, angles));
        cost(closing, trigger)
    });
    closing.set(INDEX, posed(base, best));
    closing.detail = Detail::FINE;
    miss(closing, trigger)
}

fn posed(base: Quat, [spread, knuckle, middle]: [f32; 3]) -> DigitPose {
    let spread = spread.clamp(SPREADS[0], SPREADS[1]);
    let knuckle = knuckle.clamp(0.0, FINGER_LIMITS[0]);
    let middle = middle.clamp(0.0, MOST_MIDDLE_BEND);
    DigitPose { base: base * Quat::from_rotation_x(-spread), bends: [knuckle, middle, LAST_JOINT_SHARE * middle] }
}

fn miss(closing: &Closing, trigger: Vec3) -> f32 {
    let last = closing.last_segment(INDEX);
    let [start, end] = closing.ends(INDEX, last);
    let before_trigger = Vec3A::from(trigger) + Vec3A::Z * closing.hand.digits[INDEX][last].radius;
    start.lerp(end, PAD).distance(before_trigger) / closing.millimetre
}

fn cost(closing: &Closing, trigger: Vec3) -> f32 {
    let last = closing.last_segment(INDEX);
    // Inside the guard the recorded surface is the guard's own, so the last segment is not held to it.
    let sunk = |index: usize| (-closing.gap(bone(INDEX, index))).clamp(0.0, DEEPEST_COUNTED);
    miss(closing, trigger) + (0..last).map(|index| SINKING_WEIGHT * sunk(index)).sum::<f32>()
}
