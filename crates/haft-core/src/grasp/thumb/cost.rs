//! How poorly a thumb lies: mostly millimetres of gap and sinking, and a little for lying oddly.

use glam::Vec3A;

use super::fingers::Fingers;
use super::{Angles, EASY_TWIST, limited};
use crate::grasp::closing::Closing;
use crate::grasp::gun::Barrel;
use crate::grasp::search::Penalty;
use crate::grasp::{Hold, Style, ThumbPlace};
use crate::hand::{INDEX, THUMB};

/// Radians by which the last joint may bend more than the one before it, past which the tip looks hooked.
const LONE_LAST_JOINT: Penalty = Penalty { limit: 0.5, weight: 1.5 };
/// The cost of a radian outside an angle's range. The pose stops at the range, so this leads the search back.
const OUT_OF_RANGE_WEIGHT: f32 = 10.0;

/// The cost of the thumb as it now lies, having been posed by `angles`.
pub fn of_pose(closing: &Closing, hold: &Hold, fingers: &Fingers, angles: Angles) -> f32 {
    let tip = Tip::of(closing);
    let awkwardness = match (hold.thumb, hold.barrel) {
        _ if hold.style == Style::Spine => on_a_cover(closing, &tip),
        (ThumbPlace::Along, _) => along_the_shaft(closing, &tip),
        (ThumbPlace::Opposed, Some(barrel)) => beside_the_frame(closing, hold, &tip, barrel),
        (ThumbPlace::Opposed, None) => round_the_shaft(closing, &tip),
    };
    let [_, _, twist, ..] = angles;
    let [_, first, second] = closing.poses[THUMB].bends;
    let out_of_range: f32 = angles.iter().zip(limited(angles)).map(|(angle, within)| (angle - within).abs()).sum();
    contact(closing, hold, fingers)
        + awkwardness
        + (twist - EASY_TWIST).abs()
        + LONE_LAST_JOINT.above(second - first)
        + OUT_OF_RANGE_WEIGHT * out_of_range
}

fn contact(closing: &Closing, hold: &Hold, fingers: &Fingers) -> f32 {
    /// Millimetres that a segment may sink into the handle.
    const INTO_HANDLE: Penalty = Penalty { limit: 0.3, weight: 6.0 };
    /// Millimetres that it may sink into a finger, which gives as well.
    const INTO_FINGER: Penalty = Penalty { limit: 0.5, weight: 2.5 };
    /// The cost of a millimetre, beyond its slack, between the tip and whatever is nearest.
    const TIP_GAP_WEIGHT: f32 = 3.0;
    /// The cost of a millimetre between the handle and each segment before the tip, which draws them gently in.
    const INNER_GAP_WEIGHTS: [f32; 2] = [0.1, 0.3];
    /// Millimetres beyond which such a gap costs no more.
    const WIDEST_COUNTED: f32 = 15.0;

    let mut cost = 0.0;
    let tip = closing.tip(THUMB);
    for index in closing.segments(THUMB).take(tip + 1) {
        let gaps = fingers.gaps(closing, index);
        cost += INTO_HANDLE.above(-gaps.to_handle) + INTO_FINGER.above(-gaps.to_finger);
        cost += if index == tip {
            TIP_GAP_WEIGHT * (gaps.least() - hold.slack(THUMB)).max(0.0)
        } else {
            INNER_GAP_WEIGHTS[index] * gaps.to_handle.clamp(0.0, WIDEST_COUNTED)
        };
    }
    cost
}

/// The thumb's last segment, in the grip's frame.
struct Tip {
    start: Vec3A,
    end: Vec3A,
    /// The unit vector that it points along.
    heading: Vec3A,
    /// Millimetres up the handle from the index knuckle to its end.
    above_index: f32,
}

impl Tip {
    fn of(closing: &Closing) -> Self {
        let [start, end] = closing.ends(THUMB, closing.last_segment(THUMB));
        let [index_knuckle, _] = closing.ends(INDEX, 0);
        let above_index = (end.y - index_knuckle.y) / closing.millimetre;
        Self { start, end, heading: (end - start).normalize_or_zero(), above_index }
    }
}

/// On the cover across from the fingers, pointing away from the spine.
fn on_a_cover(closing: &Closing, tip: &Tip) -> f32 {
    /// The cost of pointing at a right angle to that way.
    const ASTRAY_WEIGHT: f32 = 10.0;
    /// Millimetres past the book's middle page, up to which each earns 1. They bring the tip round the spine.
    const ACROSS: f32 = 8.0;
    /// Millimetres in from the grip's centre, up to which the tip earns more the further it is on the cover.
    const INWARDS: f32 = 15.0;
    /// What each of those earns.
    const INWARDS_WEIGHT: f32 = 0.3;

    let end = tip.end / closing.millimetre;
    ASTRAY_WEIGHT * (1.0 - tip.heading.z) - end.x.min(ACROSS) - INWARDS_WEIGHT * end.z.min(INWARDS)
}

/// Pointing up the shaft, beyond the index finger, and straight.
fn along_the_shaft(closing: &Closing, tip: &Tip) -> f32 {
    /// The cost of pointing at a right angle to the shaft.
    const ASTRAY_WEIGHT: f32 = 20.0;
    /// Millimetres above the index knuckle, up to which the tip earns more the higher it is.
    const HEIGHT: f32 = 20.0;
    /// What each of those earns.
    const HEIGHT_WEIGHT: f32 = 0.5;
    /// The cost of a radian at the last joint, so that the pad lies on the shaft and not the tip.
    const BEND_WEIGHT: f32 = 4.0;

    let [_, _, last_bend] = closing.poses[THUMB].bends;
    ASTRAY_WEIGHT * (1.0 - tip.heading.y) - HEIGHT_WEIGHT * tip.above_index.min(HEIGHT) + BEND_WEIGHT * last_bend
}

/// On the side of a pistol that its first hand leaves bare, pointing at the target, and below the slide.
fn beside_the_frame(closing: &Closing, hold: &Hold, tip: &Tip, barrel: Barrel) -> f32 {
    /// The cost of pointing at a right angle to the barrel.
    const ASTRAY_WEIGHT: f32 = 20.0;
    /// The cost of a radian at the last joint.
    const BEND_WEIGHT: f32 = 4.0;
    /// Millimetres that the top of the thumb should be below the bore, where a slide would not strike it.
    const UNDER_BORE: Penalty = Penalty { limit: 6.0, weight: 1.5 };
    /// Millimetres below the bore past which it would be among the fingers.
    const TOO_LOW: Penalty = Penalty { limit: 16.0, weight: 0.8 };
    /// Millimetres that the first hand's thumb should come past the middle of the gun.
    const NOT_ACROSS: Penalty = Penalty { limit: 10.0, weight: 1.0 };

    let last = closing.last_segment(THUMB);
    let radius = closing.hand.digits[THUMB][last].radius;
    let depth = |point: Vec3A| (Vec3A::from(barrel.muzzle) - point).dot(barrel.up.into());
    let under_bore = depth(tip.start).min(depth(tip.end)) - radius;
    let not_across = if hold.style == Style::Cup { 0.0 } else { NOT_ACROSS.below(tip.end.x / closing.millimetre) };
    ASTRAY_WEIGHT * (1.0 - tip.heading.dot(barrel.forward.into()))
        + BEND_WEIGHT * closing.poses[THUMB].bends[last]
        + UNDER_BORE.below(under_bore / closing.millimetre)
        + TOO_LOW.above((depth(tip.end) - radius) / closing.millimetre)
        + not_across
}

/// Round to the side across from the palm with its pad inwards, pointing down or across, and no higher than the index
/// finger.
fn round_the_shaft(closing: &Closing, tip: &Tip) -> f32 {
    /// The sine of the angle by which the tip would rather point down the handle.
    const USUAL_DIP: f32 = 0.3;
    /// The cost of that sine being out by 1, either way.
    const DIP_WEIGHT: f32 = 4.0;
    /// The sine of the dip past which it points along the handle more than it should, and costs much more.
    const STEEP_DIP: Penalty = Penalty { limit: 0.65, weight: 12.0 };
    /// Millimetres above the index knuckle, where a guard is likely to be.
    const TOO_HIGH: Penalty = Penalty { limit: 0.0, weight: 0.25 };
    /// Radians that the tip should come round the handle from the wrist's side: about a quarter turn.
    const NOT_ROUND: Penalty = Penalty { limit: 1.5, weight: 8.0 };
    /// The cosine of the most that the pad should face away from the handle's axis: about 45 degrees.
    const PAD_ASIDE: Penalty = Penalty { limit: 0.7, weight: 5.0 };
    /// Radians that the two bends add up to in a thumb that is neither stiff nor clenched.
    const EASY_CURL: [f32; 2] = [0.8, 1.3];
    /// The cost of a radian outside those.
    const CURL_WEIGHT: f32 = 2.0;

    let dip = -tip.heading.y;
    let round_handle = tip.end.x.atan2(-tip.end.z);
    let inwards = -tip.start.midpoint(tip.end).with_y(0.0).normalize_or_zero();
    let pad = closing.pad(THUMB, closing.last_segment(THUMB));
    let [_, first, second] = closing.poses[THUMB].bends;
    let curl = first + second;
    DIP_WEIGHT * (dip - USUAL_DIP).abs()
        + STEEP_DIP.above(dip)
        + TOO_HIGH.above(tip.above_index)
        + NOT_ROUND.below(round_handle)
        + PAD_ASIDE.below(pad.dot(inwards))
        + CURL_WEIGHT * (curl - curl.clamp(EASY_CURL[0], EASY_CURL[1])).abs()
}
