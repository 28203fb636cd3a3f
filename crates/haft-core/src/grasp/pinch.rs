//! Closes the thumb and the index finger on something small. The item then goes wherever their pads have met.

use glam::{Quat, Vec3A};

use super::closing::{Closing, DigitPose};
use super::thumb;
use crate::hand::{INDEX, THUMB};
use crate::skeleton::{cheapest, frame};

/// Radians, from the knuckle outwards, for an index finger whose pad meets the thumb's.
const PINCHING: [f32; 3] = [0.8, 0.65, 0.3];
/// Shares of that which are tried, for thicker things and other hands.
const CURLS: [f32; 7] = [0.55, 0.7, 0.85, 1.0, 1.1, 1.2, 1.3];
/// Radians, for the other fingers, which curl into the palm and out of the item's way.
const CURLED: [f32; 3] = [1.25, 1.5, 0.75];
/// The share of the way along a last segment at which its pad is.
const PAD: f32 = 0.65;
/// The cost of a curl that is a whole share from the usual one, where a millimetre between pad and item costs 1.
const ODD_CURL_WEIGHT: f32 = 6.0;
/// The cost of a thumb's pad that faces the same way as the finger's, likewise.
const TURNED_AWAY_WEIGHT: f32 = 3.0;

/// Leaves the grip between the two pads, with its +Z running on from the fingertip. `thickness` is in the model's units.
pub fn pinch(closing: &mut Closing, thickness: f32) {
    for digit in closing.fingers() {
        closing.poses[digit] = DigitPose { base: Quat::IDENTITY, bends: CURLED };
    }
    closing.place(glam::Affine3A::IDENTITY);
    let tried = CURLS.map(|curl| {
        closing.set(INDEX, DigitPose { base: Quat::IDENTITY, bends: PINCHING.map(|bend| bend * curl) });
        let (pad, facing) = pad_of(closing, INDEX);
        let cost = thumb::settle(closing, |closing| {
            let (thumb_pad, thumb_facing) = pad_of(closing, THUMB);
            let miss = thumb_pad.distance(pad + facing * thickness) / closing.millimetre;
            miss + TURNED_AWAY_WEIGHT * (1.0 + thumb_facing.dot(facing))
        });
        (closing.poses, cost + ODD_CURL_WEIGHT * (curl - 1.0).abs())
    });
    closing.poses = cheapest(tried, |&(_, cost)| cost).map_or(closing.poses, |(poses, _)| poses);
    closing.place(glam::Affine3A::IDENTITY);

    let (pad, facing) = pad_of(closing, INDEX);
    let [start, end] = closing.ends(INDEX, closing.last_segment(INDEX));
    let along = (end - start).normalize_or(Vec3A::Z);
    let middle = pad + facing * thickness / 2.0;
    closing.place(frame(middle.into(), along.cross(facing).into(), along.into()).inverse());
}

/// The middle of a digit's pad, on its skin, and the way that it faces.
fn pad_of(closing: &Closing, digit: usize) -> (Vec3A, Vec3A) {
    let last = closing.last_segment(digit);
    let ([start, end], facing) = (closing.ends(digit, last), closing.pad(digit, last));
    (start.lerp(end, PAD) + facing * closing.hand.digits[digit][last].radius, facing)
}
