//! How poor a hold a seat gives: mostly millimetres of gap and sinking, and a little for odd angles.

use super::{USUAL_KNUCKLE, gripping};
use crate::grasp::closing::{Closing, DigitPose};
use crate::grasp::search::Penalty;
use crate::grasp::{Hold, Style, finger};
use crate::hand::{INDEX, THUMB, bone};

/// Millimetres that flesh may give before it counts as sinking.
const GIVE: f32 = 1.0;
/// Millimetres of sinking beyond which more costs no more, so that one buried segment cannot outweigh all the rest.
const DEEPEST_COUNTED: f32 = 12.0;
/// The cost of a millimetre sunk, for the open thumb's first two segments. Its tip can bend out of the way.
const THUMB_SINKING_WEIGHTS: [f32; 2] = [5.0, 2.0];
/// The same, for each segment of a finger.
const FINGER_SINKING_WEIGHT: f32 = 5.0;
/// The same, for the palm.
const PALM_SINKING_WEIGHT: f32 = 6.0;

/// A finger's segment, off the handle by more than its slack.
const FINGER_GAP: Gap = Gap { touching: 0.7, widest: 15.0 };
/// The cost of a millimetre of that at the tip.
const TIP_GAP_WEIGHT: f32 = 2.0;
/// The same at another segment. It is small, since straight bones cannot lie all along a round handle.
const INNER_GAP_WEIGHT: f32 = 0.15;
/// Such a segment's first millimetres of gap, this many, cost more: a near miss is worth closing.
const NEAR_MISS: f32 = 2.0;
/// How much more each of them costs.
const NEAR_MISS_WEIGHT: f32 = 0.5;
/// The palm, off the handle once the fingers have closed.
const PALM_GAP: Gap = Gap { touching: 0.4, widest: 10.0 };
/// The cost of a millimetre of that.
const PALM_GAP_WEIGHT: f32 = 3.5;

/// The cost of a radian by which a knuckle is flatter than usual. Raising it makes a fist of a claw.
const FLAT_KNUCKLE_WEIGHT: f32 = 1.5;
/// The cost of the square of that, which tells against a very flat one.
const FLAT_KNUCKLE_SQUARED_WEIGHT: f32 = 4.0;
/// Radians by which the last joint may bend more than the middle one. One tendon bends both, so it is few.
const LONE_LAST_JOINT: Penalty = Penalty { limit: 0.1, weight: 2.5 };
/// Radians that the middle joint should bend at least, so that the finger wraps the handle.
const STRAIGHT_MIDDLE_JOINT: Penalty = Penalty { limit: 0.8, weight: 1.5 };

/// The part of a gap that counts.
struct Gap {
    /// Millimetres that still count as touching.
    touching: f32,
    /// Millimetres beyond those, past which a miss is a miss.
    widest: f32,
}

impl Gap {
    fn counted(&self, gap: f32) -> f32 {
        (gap - self.touching).clamp(0.0, self.widest)
    }
}

/// Closes the fingers and returns the cost of that hold. It gives up once that passes `to_beat`.
pub fn of_closing(closing: &mut Closing, hold: &Hold, to_beat: f32) -> f32 {
    let mut cost = of_open_thumb(closing);
    if !gripping(closing, hold).contains(&INDEX) {
        cost += of_trigger_finger(closing);
    }
    for digit in gripping(closing, hold) {
        if cost > to_beat {
            return cost;
        }
        finger::close(closing, digit, hold.slack(digit));
        for index in closing.segments(digit) {
            cost += of_segment(closing, hold, digit, index);
        }
        // Fingers lie flat on a book's cover.
        if hold.style != Style::Spine {
            cost += of_bends(closing.poses[digit].bends);
        }
    }
    let palm = if cost > to_beat { 0.0 } else { closing.palm_gap() };
    cost + PALM_SINKING_WEIGHT * sinking(palm) + PALM_GAP_WEIGHT * PALM_GAP.counted(palm)
}

/// The millimetres of sinking that count.
fn sinking(gap: f32) -> f32 {
    (-gap - GIVE).clamp(0.0, DEEPEST_COUNTED)
}

fn of_open_thumb(closing: &Closing) -> f32 {
    let weighted = closing.segments(THUMB).zip(THUMB_SINKING_WEIGHTS);
    weighted.map(|(index, weight)| weight * sinking(closing.gap(bone(THUMB, index)))).sum()
}

/// It must at least be able to lie straight along the frame.
fn of_trigger_finger(closing: &mut Closing) -> f32 {
    closing.set(INDEX, DigitPose { bends: [0.0; 3], ..closing.poses[INDEX] });
    FINGER_SINKING_WEIGHT * sinking(closing.gap(bone(INDEX, 0)))
}

fn of_segment(closing: &Closing, hold: &Hold, digit: usize, index: usize) -> f32 {
    let gap = closing.gap(bone(digit, index));
    let slack = if index > 0 { hold.slack(digit) } else { 0.0 };
    let short = FINGER_GAP.counted(gap - slack);
    let falling_short = if index == closing.last_segment(digit) {
        TIP_GAP_WEIGHT * short
    } else {
        NEAR_MISS_WEIGHT * short.min(NEAR_MISS) + INNER_GAP_WEIGHT * short
    };
    FINGER_SINKING_WEIGHT * sinking(gap) + falling_short
}

fn of_bends([knuckle, middle, last]: [f32; 3]) -> f32 {
    let flatness = (USUAL_KNUCKLE - knuckle).max(0.0);
    let flat_knuckle = flatness * (FLAT_KNUCKLE_WEIGHT + FLAT_KNUCKLE_SQUARED_WEIGHT * flatness);
    flat_knuckle + LONE_LAST_JOINT.above(last - middle) + STRAIGHT_MIDDLE_JOINT.below(middle)
}
