//! Closes the whole hand, looks it over, and tries again from elsewhere if it has a fault.
//!
//! A seat is searched for on little of the skin, and before the thumb has closed. So the first is sometimes poor.

use super::closing::Closing;
use super::search::Penalty;
use super::seat::{self, Approach};
use super::{Hold, Style, thumb, trigger};
use crate::hand::{INDEX, THUMB, bone};

/// Millimetres by which the deepest skin may be in the handle.
const SINKING: Penalty = Penalty { limit: 2.0, weight: 3.0 };
/// Millimetres, beyond its slack, by which the furthest fingertip may be off it. The same goes for the thumb's.
const TIP_GAP: Penalty = Penalty { limit: 2.0, weight: 1.0 };
/// Millimetres by which the palm may be off it.
const PALM_GAP: Penalty = Penalty { limit: 3.0, weight: 1.5 };
/// Millimetres by which the pad of the index finger may be off a trigger. Within this its tip still touches.
const TRIGGER_MISS: Penalty = Penalty { limit: 14.0, weight: 0.3 };
/// Millimetres within which a finger's segment touches.
const TOUCHING: f32 = 1.7;
/// The share of a firm fist's segments that should touch.
const FEW_TOUCHING: Penalty = Penalty { limit: 0.66, weight: 8.0 };
/// How much a seat's straying counts against it, beside these faults.
const STRAYING_WEIGHT: f32 = 0.15;

/// Leaves the hand in the first hold that has no fault, or else in the best.
pub fn close(closing: &mut Closing, hold: &Hold) {
    let (mut least, mut best, mut best_seat) = (f32::MAX, closing.clone(), None);
    for approach in Approach::ALL {
        let seat = seat::seat(closing, hold, approach, best_seat);
        let trigger = hold.trigger.filter(|_| !closing.is_mitten());
        let trigger_miss = trigger.map_or(0.0, |trigger| trigger::reach_for(closing, trigger));
        let thumb_gap = thumb::close(closing, hold);
        let short_of_marks = TIP_GAP.above(thumb_gap - hold.slack(THUMB)) + TRIGGER_MISS.above(trigger_miss);
        let faults = faults(closing, hold) + short_of_marks;
        let cost = faults + STRAYING_WEIGHT * seat.straying(hold);
        if best_seat.is_none() || cost < least {
            (least, best, best_seat) = (cost, closing.clone(), Some(seat));
        }
        if faults <= 0.0 {
            break;
        }
    }
    *closing = best;
}

fn faults(closing: &Closing, hold: &Hold) -> f32 {
    let palm = closing.palm_gap();
    let (mut deepest, mut widest_tip) = (-palm, 0.0_f32);
    let (mut segments, mut touching) = (0.0, 0.0);
    let gripping = seat::gripping(closing, hold);
    for digit in THUMB..gripping.end {
        let last = closing.last_segment(digit);
        for index in closing.segments(digit) {
            let gap = closing.gap(bone(digit, index));
            let is_in_guard = digit == INDEX && index == last && !gripping.contains(&digit);
            if !is_in_guard {
                deepest = deepest.max(-gap);
            }
            if gripping.contains(&digit) {
                let short = gap - hold.slack(digit);
                segments += 1.0;
                touching += f32::from(short < TOUCHING);
                widest_tip = widest_tip.max(if index == last { short } else { 0.0 });
            }
        }
    }
    let few_touching = if hold.style == Style::Fist { FEW_TOUCHING.below(touching / segments) } else { 0.0 };
    SINKING.above(deepest) + TIP_GAP.above(widest_tip) + PALM_GAP.above(palm) + few_touching
}
