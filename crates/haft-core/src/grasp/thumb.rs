//! Solves the thumb, whose base turns about two axes, after the fingers have closed.

use glam::{Quat, Vec3, Vec3A, Vec4};

use super::closing::{Closing, Detail, DigitPose, descend};
use super::{Hold, Style, THUMB_LIMITS, ThumbPlace};
use crate::Hand;
use crate::hand::quad::Quad;
use crate::hand::{THUMB, bone};

/// Radians. The base's range: towards the index finger's side, out of the palm, and turned about its own length.
const RANGE: [[f32; 2]; 3] = [[-0.05, 1.15], [0.0, 1.25], [-0.5, 1.0]];
/// The share of a finger's measured radius that the thumb rests on. Less than all, as a finger is not quite round.
const FINGER_FIRMNESS: f32 = 0.9;

/// Spreads and lifts of the base from which the thumb is closed.
const STARTS_OPPOSED: [[f32; 2]; 7] =
    [[0.2, 0.8], [0.5, 0.6], [0.45, 1.0], [0.8, 0.8], [0.75, 0.35], [0.1, 1.1], [0.2, 0.5]];
const STARTS_ALONG: [[f32; 2]; 7] =
    [[0.6, 0.3], [0.75, 0.3], [0.9, 0.3], [0.6, 0.5], [0.75, 0.5], [0.9, 0.5], [0.75, 0.7]];
/// Radians that the base starts turned by: at ease, and with the pad to a handle, so that bending wraps it.
const EASY_TWIST: f32 = 0.3;
const WRAPPING_TWIST: f32 = 0.75;
/// Each stage of easing: how closely it looks, its first step in radians for each of the five angles, and its rounds.
const EASING: [(Detail, [f32; 5], usize); 3] = [
    (Detail::ROUGH, [0.16, 0.16, 0.3, 0.25, 0.3], 2),
    (Detail::MIDDLING, [0.07, 0.07, 0.25, 0.12, 0.16], 1),
    (Detail::FINE, [0.035, 0.035, 0.0, 0.07, 0.09], 1),
];
/// The most ways in that are eased. A further one is tried only while the tip is left in the air.
const TRIES: usize = 3;

/// The base pointed by `[spread, lift, twist]`, with no bend.
fn straight(hand: &Hand, values: [f32; 3]) -> DigitPose {
    let [spread, lift, twist] = std::array::from_fn(|axis| values[axis].clamp(RANGE[axis][0], RANGE[axis][1]));
    let rest = Quat::from_mat3a(&hand.digits[THUMB][0].segment_from_hand.matrix3).inverse();
    let wanted = Quat::from_rotation_x(-spread) * Quat::from_rotation_y(lift) * Vec3::Z;
    let base = Quat::from_rotation_arc((rest * Vec3::Z).normalize(), wanted.normalize())
        * rest
        * Quat::from_rotation_z(-twist);
    DigitPose { base: base.normalize(), bends: [0.0; 3] }
}

/// Opposed and open, as when a hand is about to take something.
pub fn out_of_the_way(hand: &Hand) -> DigitPose {
    straight(hand, [0.5, 0.85, WRAPPING_TWIST])
}

/// Folded loosely across the palm.
pub fn tucked(hand: &Hand) -> DigitPose {
    DigitPose { bends: [0.0, 0.45, 0.5], ..straight(hand, [0.4, 0.5, 0.2]) }
}

pub fn close(closing: &mut Closing, hold: &Hold) {
    let near_fingers =
        closing.fingers().take(2).flat_map(|digit| closing.segments(digit).map(move |index| (digit, index)));
    let capsule = |(digit, index): (usize, usize)| Capsule::new(closing, digit, index);
    let fingers: Vec<_> = near_fingers.filter(|&(digit, index)| digit == 1 || index > 0).map(capsule).collect();

    let thumb = Thumb { fingers, hold };

    // A few ways in are each closed as a finger is. The best is then eased, in all five of its angles at once.
    closing.detail = Detail::ROUGH;
    let starts = if hold.thumb == ThumbPlace::Along { STARTS_ALONG } else { STARTS_OPPOSED };
    let twist =
        if hold.thumb == ThumbPlace::Opposed && hold.style == Style::Fist { WRAPPING_TWIST } else { EASY_TWIST };
    let mut starts = starts.map(|[spread, lift]| {
        let angles = thumb.closed_from(closing, [spread, lift, twist]);
        (thumb.cost(closing, angles), angles)
    });
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut best = (f32::MAX, starts[0].1);
    for (_, start) in starts.into_iter().take(TRIES) {
        let eased = EASING.into_iter().fold(start, |angles, (detail, steps, rounds)| {
            closing.detail = detail;
            descend(angles, steps, rounds, |angles, _| thumb.cost(closing, angles))
        });
        best = Some((thumb.cost(closing, eased), eased)).filter(|tried| tried.0 < best.0).unwrap_or(best);
        let [to_handle, to_finger] = thumb.gaps(closing, closing.segments(THUMB).end - 1);
        if to_handle.min(to_finger) < hold.slack(THUMB) + 1.0 {
            break;
        }
    }
    closing.set(THUMB, posed(closing.hand, best.1));
}

/// From the base's three angles and the two bends.
fn posed(hand: &Hand, [spread, lift, twist, first, second]: [f32; 5]) -> DigitPose {
    let bends = [0.0, first.clamp(0.0, THUMB_LIMITS[1]), second.clamp(0.0, THUMB_LIMITS[2])];
    DigitPose { bends, ..straight(hand, [spread, lift, twist]) }
}

struct Thumb<'a> {
    /// Those that it may come to rest on.
    fingers: Vec<Capsule>,
    hold: &'a Hold,
}

impl Thumb<'_> {
    /// Millimetres from a segment to the handle, and to the fingers.
    fn gaps(&self, closing: &Closing, index: usize) -> [f32; 2] {
        let fingers = if index > 0 { &self.fingers[..] } else { &[] };
        let nearer = |[handle, finger]: [Vec4; 2], points: Quad| {
            [
                handle.min(closing.handle.distances(points)),
                fingers.iter().fold(finger, |least, it| least.min(it.distances(points))),
            ]
        };
        let least = closing.skin(bone(THUMB, index)).fold([Vec4::splat(closing.hand.reach()); 2], nearer);
        least.map(|gaps| gaps.min_element() / closing.millimetre)
    }

    /// Bends it from a base until it meets the handle or a finger.
    fn closed_from(&self, closing: &mut Closing, base @ [spread, lift, twist]: [f32; 3]) -> [f32; 5] {
        closing.set(THUMB, straight(closing.hand, base));
        let last = closing.segments(THUMB).end - 1;
        for index in 1..=last {
            closing.bend(THUMB, index, |closing| {
                (index..=last).flat_map(|it| self.gaps(closing, it)).fold(f32::MAX, f32::min)
            });
        }
        let [_, first, second] = closing.poses[THUMB].bends;
        [spread, lift, twist, first, second]
    }

    /// Mostly millimetres of gap and sinking, and a little for lying oddly.
    fn cost(&self, closing: &mut Closing, angles: [f32; 5]) -> f32 {
        closing.set(THUMB, posed(closing.hand, angles));
        let (last, hold) = (closing.segments(THUMB).end - 1, self.hold);
        let mut contact = 0.0;
        for index in 0..=last {
            let [handle, finger] = self.gaps(closing, index);
            contact += 6.0 * (-handle - 0.3).max(0.0) + 2.5 * (-finger - 0.5).max(0.0);
            contact += if index == last {
                3.0 * (handle.min(finger) - hold.slack(THUMB)).max(0.0)
            } else {
                [0.1, 0.3][index] * handle.clamp(0.0, 15.0)
            };
        }
        let ranges = RANGE.into_iter().chain([[0.0, THUMB_LIMITS[1]], [0.0, THUMB_LIMITS[2]]]);
        let outside_range: f32 =
            angles.iter().zip(ranges).map(|(angle, [low, high])| (angle - angle.clamp(low, high)).abs()).sum();

        let [start, end] = closing.ends(THUMB, last);
        let heading = (end - start).normalize_or_zero();
        let above_index = (end.y - closing.ends(1, 0)[0].y) / closing.millimetre;
        let bends = closing.poses[THUMB].bends;
        let awkwardness = match hold.thumb {
            _ if hold.style == Style::Spine => {
                let tip = end / closing.millimetre;
                10.0 * (1.0 - heading.z) - tip.x.min(8.0) - 0.3 * tip.z.min(15.0)
            }
            ThumbPlace::Along => 20.0 * (1.0 - heading.y) - 0.5 * above_index.min(20.0) + 4.0 * bends[2],
            // Round to the side across from the palm with its pad inwards, pointing down or across, and no higher than the
            // index finger.
            ThumbPlace::Opposed => {
                let round_handle = end.x.atan2(-end.z);
                let inwards = -start.midpoint(end).with_y(0.0).normalize_or_zero();
                let curl = bends[1] + bends[2];
                4.0 * (heading.y + 0.3).abs()
                    + 12.0 * (-heading.y - 0.65).max(0.0)
                    + 0.25 * above_index.max(0.0)
                    + 8.0 * (1.5 - round_handle).max(0.0)
                    + 5.0 * (0.7 - closing.pad(THUMB, last).dot(inwards)).max(0.0)
                    + 2.0 * (curl - curl.clamp(0.8, 1.3)).abs()
            }
        };
        contact
            + awkwardness
            + (angles[2] - EASY_TWIST).abs()
            + 1.5 * (bends[2] - bends[1] - 0.5).max(0.0)
            + 10.0 * outside_range
    }
}

struct Capsule {
    start: Vec3A,
    span: Vec3A,
    per_square: f32,
    radius: f32,
}

impl Capsule {
    fn new(closing: &Closing, digit: usize, index: usize) -> Self {
        let (segment, (middle, radius)) =
            (&closing.hand.digits[digit][index], closing.hand.flesh.cores[bone(digit, index)]);
        let grip_from_segment = closing.motions[bone(digit, index)] * segment.segment_from_hand.inverse();
        let is_tip = index + 1 == closing.segments(digit).end;
        let span =
            grip_from_segment.matrix3.z_axis * (segment.length - radius * if is_tip { 1.2 } else { 0.4 }).max(0.0);
        let per_square = span.length_squared().max(f32::MIN_POSITIVE).recip();
        Self {
            start: grip_from_segment.transform_point3a(middle.into()),
            span,
            per_square,
            radius: FINGER_FIRMNESS * radius,
        }
    }

    #[inline]
    fn distances(&self, points: Quad) -> Vec4 {
        let offsets = points.less(self.start, Vec4::ONE);
        offsets.less(self.span, (offsets.dot(self.span) * self.per_square).max(Vec4::ZERO).min(Vec4::ONE)).lengths()
            - self.radius
    }
}
