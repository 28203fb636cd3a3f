//! Solves the thumb, whose base turns about two axes, after the fingers have closed.
//!
//! A thumb is posed by five angles, in radians: its base's spread, lift and twist, and then its two bends.

mod cost;
mod fingers;

use glam::{Quat, Vec3};

use self::fingers::Fingers;
use super::closing::{Closing, Detail, DigitPose};
use super::search::Descent;
use super::{Hold, Style, THUMB_LIMITS, ThumbPlace};
use crate::Hand;
use crate::hand::THUMB;

type Angles = [f32; 5];

/// Radians: the least and the most of each angle.
const RANGES: [[f32; 2]; 5] = [
    [-0.05, 1.15], // Spread, towards the index finger's side.
    [0.0, 1.25],   // Lift, out of the palm.
    [-0.5, 1.0],   // Twist, about its own length.
    [0.0, THUMB_LIMITS[1]],
    [0.0, THUMB_LIMITS[2]],
];
/// Radians of twist in a thumb at ease.
const EASY_TWIST: f32 = 0.3;
/// Radians of twist that turn the pad to a handle, so that bending wraps it.
const WRAPPING_TWIST: f32 = 0.75;

/// Opposed and open, as when a hand is about to take something.
const OUT_OF_THE_WAY: Angles = [0.5, 0.85, WRAPPING_TWIST, 0.0, 0.0];
/// Folded loosely across the palm.
const TUCKED: Angles = [0.4, 0.5, 0.2, 0.45, 0.5];

/// Radians of spread and of lift from which an opposed thumb is closed. Each is another way round the handle.
const STARTS_OPPOSED: [[f32; 2]; 7] =
    [[0.2, 0.8], [0.5, 0.6], [0.45, 1.0], [0.8, 0.8], [0.75, 0.35], [0.1, 1.1], [0.2, 0.5]];
/// The same for a thumb laid along the shaft, which is spread wide and lifted little.
const STARTS_ALONG: [[f32; 2]; 7] =
    [[0.6, 0.3], [0.75, 0.3], [0.9, 0.3], [0.6, 0.5], [0.75, 0.5], [0.9, 0.5], [0.75, 0.7]];
/// The same for the second hand on a pistol, whose thumb lies nearly flat.
const STARTS_CUPPING: [[f32; 2]; 7] =
    [[0.5, 0.1], [0.7, 0.1], [0.9, 0.1], [0.5, 0.35], [0.7, 0.35], [0.9, 0.35], [0.7, 0.55]];
/// Open, and in the plane of the palm.
const FLAT: Angles = [0.6, 0.1, EASY_TWIST, 0.0, 0.0];
/// Each stage of easing looks at more skin than the one before, and moves the angles by fewer radians.
const EASING: [(Detail, Descent<5>); 3] = [
    (Detail::ROUGH, Descent { steps: [0.16, 0.16, 0.3, 0.25, 0.3], rounds: 2 }),
    (Detail::MIDDLING, Descent { steps: [0.07, 0.07, 0.25, 0.12, 0.16], rounds: 1 }),
    (Detail::FINE, Descent { steps: [0.035, 0.035, 0.0, 0.07, 0.09], rounds: 1 }),
];
/// For a thumb that has no handle to close on.
const FREE_SEARCH: Descent<5> = Descent { steps: [0.2, 0.2, 0.25, 0.2, 0.2], rounds: 5 };
/// The most ways in that are eased. A further one is tried only while the tip is left in the air.
const TRIES: usize = 3;
/// Millimetres, beyond its slack, within which the tip has landed on the handle or a finger.
const LANDED: f32 = 1.0;

/// The thumb while a seat is tried.
pub fn out_of_the_way(hand: &Hand, hold: &Hold) -> DigitPose {
    posed(hand, if hold.style == Style::Cup { FLAT } else { OUT_OF_THE_WAY })
}

/// The thumb of a hand on a string.
pub fn tucked(hand: &Hand) -> DigitPose {
    posed(hand, TUCKED)
}

/// A few ways in are each closed as a finger is. The best is then eased, in all five of its angles at once.
/// Returns the millimetres from its tip to the handle or a finger.
pub fn close(closing: &mut Closing, hold: &Hold) -> f32 {
    let thumb = Thumb { fingers: Fingers::near_thumb(closing), hold };
    let ways_in = thumb.ways_in(closing);
    let (mut least, mut best) = (f32::MAX, ways_in[0]);
    for start in ways_in.into_iter().take(TRIES) {
        let eased = thumb.eased(closing, start);
        let cost = thumb.try_angles(closing, eased);
        if cost < least {
            (least, best) = (cost, eased);
        }
        if thumb.tip_gap(closing) < hold.slack(THUMB) + LANDED {
            break;
        }
    }
    closing.set(THUMB, posed(closing.hand, best));
    thumb.tip_gap(closing)
}

/// Moves the thumb from its opposed pose until some cost is least, and returns that.
pub fn settle(closing: &mut Closing, cost: impl Fn(&Closing) -> f32) -> f32 {
    let mut try_angles = |angles: Angles, _| {
        closing.set(THUMB, posed(closing.hand, angles));
        cost(closing)
    };
    let best = FREE_SEARCH.run(OUT_OF_THE_WAY, &mut try_angles);
    try_angles(best, f32::MAX)
}

/// Each angle brought within its range.
fn limited(angles: Angles) -> Angles {
    std::array::from_fn(|index| angles[index].clamp(RANGES[index][0], RANGES[index][1]))
}

fn posed(hand: &Hand, angles: Angles) -> DigitPose {
    let [spread, lift, twist, first, second] = limited(angles);
    let rest = Quat::from_mat3a(&hand.digits[THUMB][0].segment_from_hand.matrix3).inverse();
    let wanted = Quat::from_rotation_x(-spread) * Quat::from_rotation_y(lift) * Vec3::Z;
    let swing = Quat::from_rotation_arc((rest * Vec3::Z).normalize(), wanted.normalize());
    let base = swing * rest * Quat::from_rotation_z(-twist);
    DigitPose { base: base.normalize(), bends: [0.0, first, second] }
}

struct Thumb<'a> {
    /// Those that it may come to rest on.
    fingers: Fingers,
    hold: &'a Hold,
}

impl Thumb<'_> {
    /// The thumb closed from each of its starts, cheapest first.
    fn ways_in(&self, closing: &mut Closing) -> [Angles; 7] {
        let starts = match self.hold.thumb {
            _ if self.hold.style == Style::Cup => STARTS_CUPPING,
            ThumbPlace::Along => STARTS_ALONG,
            ThumbPlace::Opposed => STARTS_OPPOSED,
        };
        let wraps = self.hold.thumb == ThumbPlace::Opposed && self.hold.style == Style::Fist;
        let twist = if wraps { WRAPPING_TWIST } else { EASY_TWIST };
        closing.detail = Detail::ROUGH;
        let mut priced = starts.map(|[spread, lift]| {
            let angles = self.closed_from(closing, [spread, lift, twist]);
            (self.try_angles(closing, angles), angles)
        });
        priced.sort_by(|a, b| a.0.total_cmp(&b.0));
        priced.map(|(_, angles)| angles)
    }

    /// Bends it from a base until it meets the handle or a finger.
    fn closed_from(&self, closing: &mut Closing, [spread, lift, twist]: [f32; 3]) -> Angles {
        closing.set(THUMB, posed(closing.hand, [spread, lift, twist, 0.0, 0.0]));
        let last = closing.last_segment(THUMB);
        for joint in 1..=last {
            closing.bend(THUMB, joint, |closing| {
                let gaps = (joint..=last).map(|index| self.fingers.gaps(closing, index).least());
                gaps.fold(f32::MAX, f32::min)
            });
        }
        let [_, first, second] = closing.poses[THUMB].bends;
        [spread, lift, twist, first, second]
    }

    fn eased(&self, closing: &mut Closing, mut angles: Angles) -> Angles {
        for (detail, descent) in EASING {
            closing.detail = detail;
            angles = descent.run(angles, |tried, _| self.try_angles(closing, tried));
        }
        angles
    }

    /// Poses the thumb, and returns the cost of that.
    fn try_angles(&self, closing: &mut Closing, angles: Angles) -> f32 {
        closing.set(THUMB, posed(closing.hand, angles));
        cost::of_pose(closing, self.hold, &self.fingers, angles)
    }

    fn tip_gap(&self, closing: &Closing) -> f32 {
        self.fingers.gaps(closing, closing.tip(THUMB)).least()
    }
}
