//! Closes one finger on the handle, joint by joint.

use super::FINGER_LIMITS;
use super::closing::Closing;
use super::search::Penalty;
use crate::hand::bone;

/// Millimetres that a closed finger's segment may sink into the handle before that is a fault.
const SINKING: Penalty = Penalty { limit: 1.2, weight: 4.0 };
/// Millimetres, beyond its slack, that the tip may stay off the handle.
const TIP_GAP: Penalty = Penalty { limit: 1.0, weight: 3.0 };
/// The same for the other segments, whose gaps matter far less.
const INNER_GAP: Penalty = Penalty { limit: 1.0, weight: 0.3 };
/// A finger whose faults cost less than this is left as it is. Lower tries more changes, for less gain.
const SLIGHT_FAULT: f32 = 2.0;

const KNUCKLE: usize = 0;
const MIDDLE_JOINT: usize = 1;
/// A joint, and the radians by which its bend is changed, in the order tried. Most open it, to let the tip come round.
const EASINGS: [(usize, f32); 7] = [
    (KNUCKLE, -0.15),
    (MIDDLE_JOINT, -0.2),
    (KNUCKLE, -0.35),
    (MIDDLE_JOINT, 0.12),
    (KNUCKLE, 0.1),
    (KNUCKLE, -0.6),
    (MIDDLE_JOINT, -0.5),
];

/// Closes a finger from flat, until each joint stops `slack` millimetres short of contact.
pub fn close(closing: &mut Closing, digit: usize, slack: f32) {
    close_from(closing, digit, KNUCKLE, slack);
}

/// If a closed finger's tip has been left off the handle, tries whether easing one of the joints before it helps.
pub fn land_tip(closing: &mut Closing, digit: usize, slack: f32) {
    let last = closing.last_segment(digit);
    let closed = closing.poses[digit];
    let (mut least, mut best) = (fault(closing, digit, slack), closed);
    for (joint, change) in EASINGS.into_iter().filter(|&(joint, _)| joint < last) {
        if least < SLIGHT_FAULT {
            break;
        }
        closing.poses[digit] = closed;
        closing.poses[digit].bends[joint] = (closed.bends[joint] + change).clamp(0.0, FINGER_LIMITS[joint]);
        close_from(closing, digit, joint + 1, slack);
        let found = fault(closing, digit, slack);
        if found < least {
            (least, best) = (found, closing.poses[digit]);
        }
    }
    closing.set(digit, best);
}

/// The cost of a finger's gaps and sinking.
fn fault(closing: &Closing, digit: usize, slack: f32) -> f32 {
    let last = closing.last_segment(digit);
    let of_segment = |index: usize| {
        let gap = closing.gap(bone(digit, index));
        let falling_short = if index == last { TIP_GAP } else { INNER_GAP };
        SINKING.above(-gap) + falling_short.above(gap - slack)
    };
    closing.segments(digit).map(of_segment).sum()
}

/// Straightens the joints from `first` outwards, and bends each in turn until a segment beyond it touches.
fn close_from(closing: &mut Closing, digit: usize, first: usize, slack: f32) {
    closing.poses[digit].bends[first..].fill(0.0);
    let last = closing.last_segment(digit);
    for joint in first..=last {
        let is_knuckle = joint == KNUCKLE;
        let slack = if is_knuckle { 0.0 } else { slack };
        closing.bend(digit, joint, |closing| {
            let gap = |index: usize| {
                let bone = bone(digit, index);
                if index == last && !is_knuckle { closing.fingertip_gap(bone) } else { closing.gap(bone) }
            };
            (joint..=last).map(gap).fold(f32::MAX, f32::min) - slack
        });
    }
}
