//! Hooks the fingers on a bow's string. That needs no search: the string lies in the crook of the last joint.

use glam::{Affine3A, Quat, Vec3};

use super::closing::{Closing, DigitPose};
use super::thumb;
use crate::hand::{INDEX, MIDDLE, THUMB};
use crate::skeleton::frame;

/// How many fingers, from the index outwards, are on the string.
const STRING_FINGERS: usize = 3;
/// Radians, from the knuckle outwards, for a finger on the string.
const HOOKED: [f32; 3] = [0.2, 1.15, 0.7];
/// Radians, for the little finger, which curls out of the way.
const CURLED: [f32; 3] = [0.6, 1.4, 0.8];
/// The share of the way along a finger's last segment at which the string lies. More moves it towards the tip.
const CROOK: f32 = 0.1;

/// Leaves the hand on the string, with the nock between its first two fingers.
pub fn hook(closing: &mut Closing) {
    for digit in closing.fingers() {
        let bends = if digit <= STRING_FINGERS { HOOKED } else { CURLED };
        closing.poses[digit] = DigitPose { base: Quat::IDENTITY, bends };
    }
    closing.poses[THUMB] = thumb::tucked(closing.hand);
    closing.place(Affine3A::IDENTITY);

    let second_finger = if closing.is_mitten() { INDEX } else { MIDDLE };
    let nock = crook(closing, INDEX).midpoint(crook(closing, second_finger));
    // The arrow points away from the wrist, with its cock feather out of the palm.
    closing.place(frame(nock, Vec3::Z, Vec3::X).inverse());
}

/// Where a string lies on a hooked finger's skin.
fn crook(closing: &Closing, digit: usize) -> Vec3 {
    let last = closing.last_segment(digit);
    let [start, end] = closing.ends(digit, last);
    let on_bone = Vec3::from(start.lerp(end, CROOK));
    on_bone - Vec3::Z * closing.hand.digits[digit][last].radius
}
