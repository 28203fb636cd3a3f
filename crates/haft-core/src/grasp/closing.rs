//! A hand in the act of closing: its bones, its skin, and how far that is from the handle.
//!
//! Everything here is in the grip's frame. Lengths called millimetres are on a hand scaled to a reach of 100.

use glam::{Affine3A, Quat, Vec3A, Vec4};

use super::handle::Handle;
use super::{FINGER_LIMITS, THUMB_LIMITS};
use crate::Hand;
use crate::hand::quad::Quad;
use crate::hand::{BONES, THUMB, bone};

/// Millimetres that flesh is pressed in at each segment. It grows outwards, so one contact never stops the next joint.
const PRESS: [f32; 3] = [0.2, 0.5, 0.8];
/// Radians. The most that a joint turns between two looks, which is too little to step through anything.
const LONGEST_STEP: f32 = 0.45;
const MOST_STEPS: usize = 12;
/// A choice must cost this much less to be taken, so that rounding never decides between two equal ones.
const MARGIN: f32 = 0.01;

/// How many of each bone's patches are looked at.
#[derive(Clone, Copy)]
pub struct Detail {
    pub digit: usize,
    pub palm: usize,
    /// Millimetres within which a contact is good enough.
    pub tolerance: f32,
}

impl Detail {
    pub const ROUGH: Self = Self { digit: 5, palm: 40, tolerance: 0.6 };
    pub const MIDDLING: Self = Self { digit: 12, palm: 80, tolerance: 0.3 };
    pub const FINE: Self = Self { digit: 26, palm: 160, tolerance: 0.15 };
}

/// Where a digit starts out pointing, and how far each of its joints has bent.
#[derive(Clone, Copy, Debug)]
pub struct DigitPose {
    /// Takes the first segment's own frame to the hand's, before any bend.
    pub base: Quat,
    /// Radians.
    pub bends: [f32; 3],
}

pub struct Closing<'a> {
    pub hand: &'a Hand,
    pub handle: &'a Handle,
    pub detail: Detail,
    /// The model's units in one millimetre.
    pub millimetre: f32,
    pub grip_from_hand: Affine3A,
    hand_from_grip: Affine3A,
    pub poses: [DigitPose; 5],
    /// For each bone, from the hand frame in the reference pose to the grip's frame now.
    pub motions: [Affine3A; BONES],
}

impl<'a> Closing<'a> {
    pub fn new(hand: &'a Hand, handle: &'a Handle) -> Self {
        let identity = Affine3A::IDENTITY;
        let poses = [DigitPose { base: Quat::IDENTITY, bends: [0.0; 3] }; 5];
        let millimetre = hand.reach() / 100.0;
        Self {
            hand,
            handle,
            detail: Detail::ROUGH,
            millimetre,
            grip_from_hand: identity,
            hand_from_grip: identity,
            poses,
            motions: [identity; BONES],
        }
    }

    pub fn fingers(&self) -> std::ops::Range<usize> {
        1..self.hand.digits.len()
    }

    pub fn segments(&self, digit: usize) -> std::ops::Range<usize> {
        0..self.hand.digits[digit].len()
    }

    /// Moves the whole hand, keeping its pose.
    pub fn place(&mut self, grip_from_hand: Affine3A) {
        (self.grip_from_hand, self.hand_from_grip, self.motions[0]) =
            (grip_from_hand, grip_from_hand.inverse(), grip_from_hand);
        (0..self.hand.digits.len()).for_each(|digit| self.set(digit, self.poses[digit]));
    }

    pub fn set(&mut self, digit: usize, pose: DigitPose) {
        self.poses[digit] = pose;
        let segments = &self.hand.digits[digit];
        let mut grip_from_segment =
            self.grip_from_hand * Affine3A::from_rotation_translation(pose.base, segments[0].start);
        for (index, segment) in segments.iter().enumerate() {
            let ((sine, cosine), axes) = (pose.bends[index].sin_cos(), &mut grip_from_segment.matrix3);
            (axes.x_axis, axes.z_axis) =
                (axes.x_axis * cosine - axes.z_axis * sine, axes.z_axis * cosine + axes.x_axis * sine);
            self.motions[bone(digit, index)] = grip_from_segment * segment.segment_from_hand;
            grip_from_segment.translation += grip_from_segment.matrix3.z_axis * segment.length;
        }
    }

    /// The start and end of a segment's bone.
    pub fn ends(&self, digit: usize, index: usize) -> [Vec3A; 2] {
        let segment = &self.hand.digits[digit][index];
        let along = segment.segment_from_hand.matrix3.row(2);
        [0.0, segment.length]
            .map(|far| self.motions[bone(digit, index)].transform_point3a(Vec3A::from(segment.start) + along * far))
    }

    /// The way that a segment's pad faces.
    pub fn pad(&self, digit: usize, index: usize) -> Vec3A {
        self.motions[bone(digit, index)]
            .transform_vector3a(self.hand.digits[digit][index].segment_from_hand.matrix3.row(0))
    }

    #[inline]
    pub fn skin(&self, bone: usize) -> impl Iterator<Item = Quad> {
        // The first two segments of the thumb have far more skin than the others, and it folds.
        let count = [self.detail.palm, 3 * self.detail.digit, 2 * self.detail.digit]
            .get(bone)
            .copied()
            .unwrap_or(self.detail.digit);
        self.hand.flesh.patches[bone].iter().take(count).map(|patch| patch.at(&self.motions))
    }

    /// Millimetres from a bone's skin to the handle.
    pub fn gap(&self, bone: usize) -> f32 {
        self.least(self.skin(bone).map(|points| self.handle.distances(points)))
    }

    /// The least of some distances, in millimetres.
    #[inline]
    pub fn least(&self, distances: impl Iterator<Item = Vec4>) -> f32 {
        distances.fold(Vec4::splat(self.hand.reach()), Vec4::min).min_element() / self.millimetre
    }

    /// Millimetres from a fingertip's skin to the handle, or to the palm if that is nearer.
    fn fingertip_gap(&self, bone: usize) -> f32 {
        self.least(self.skin(bone).map(|points| {
            let in_hand = points.transformed(&self.hand_from_grip, Vec4::ONE);
            self.handle.distances(points).min(in_hand.x - self.hand.flesh.palm_heights(in_hand))
        }))
    }

    /// Closes a finger from flat, joint by joint, until each stops `slack` millimetres short of contact.
    pub fn close_finger(&mut self, digit: usize, slack: f32) {
        self.close_from(digit, 0, slack);
    }

    /// If a closed finger's tip has been left off the handle, tries whether easing one of the joints before it helps.
    pub fn land_fingertip(&mut self, digit: usize, slack: f32) {
        let last = self.segments(digit).end - 1;
        let fault = |this: &Self| {
            let gaps = this.segments(digit).map(|index| (index, this.gap(bone(digit, index))));
            gaps.map(|(index, gap)| {
                4.0 * (-gap - 1.2).max(0.0) + (gap - slack - 1.0).max(0.0) * if index == last { 3.0 } else { 0.3 }
            })
            .sum::<f32>()
        };
        let (closed, mut best) = (self.poses[digit], (fault(self), self.poses[digit]));
        let tries = [(0, -0.15), (1, -0.2), (0, -0.35), (1, 0.12), (0, 0.1), (0, -0.6), (1, -0.5)];
        for (index, change) in tries.into_iter().filter(|&(index, _)| index < last) {
            if best.0 < 2.0 {
                break;
            }
            self.poses[digit] = closed;
            self.poses[digit].bends[index] = (closed.bends[index] + change).clamp(0.0, FINGER_LIMITS[index]);
            self.close_from(digit, index + 1, slack);
            best = Some((fault(self), self.poses[digit])).filter(|tried| tried.0 < best.0).unwrap_or(best);
        }
        self.set(digit, best.1);
    }

    fn close_from(&mut self, digit: usize, first: usize, slack: f32) {
        self.poses[digit].bends[first..].fill(0.0);
        let last = self.segments(digit).end - 1;
        for index in first..=last {
            let gap_of = |this: &Self, it: usize| {
                if it == last && index > 0 { this.fingertip_gap(bone(digit, it)) } else { this.gap(bone(digit, it)) }
            };
            let gap = |this: &Self| {
                let gaps = (index..=last).map(|it| gap_of(this, it));
                gaps.fold(f32::MAX, f32::min) - if index > 0 { slack } else { 0.0 }
            };
            self.bend(digit, index, gap);
        }
    }

    /// Turns one joint from straight until `gap`, in millimetres, closes or the joint reaches its limit.
    pub fn bend(&mut self, digit: usize, index: usize, gap: impl Fn(&Self) -> f32) {
        let limit = if digit == THUMB { THUMB_LIMITS } else { FINGER_LIMITS }[index];
        let lever: f32 =
            self.hand.digits[digit][index..].iter().map(|segment| segment.length).sum::<f32>() / self.millimetre;
        let gap_at = |this: &mut Self, angle: f32| {
            let mut pose = this.poses[digit];
            pose.bends[index] = angle;
            this.set(digit, pose);
            gap(this)
        };
        // Flesh at the crease may touch from the start. That stops the joint only if turning presses it further.
        let straight = gap_at(self, 0.0);
        let press = PRESS[index].max(2.0 * self.detail.tolerance - straight);
        let mut clear = (0.0, straight + press);
        let mut sunk = None::<(f32, f32)>;
        for _ in 0..MOST_STEPS {
            if clear.1 < self.detail.tolerance || clear.0 >= limit {
                break;
            }
            let angle = match sunk {
                None => (clear.0 + (2.5 * clear.1 / lever).clamp(0.15, LONGEST_STEP)).min(limit),
                Some(sunk) => clear.0 + (sunk.0 - clear.0) * (clear.1 / (clear.1 - sunk.1)).clamp(0.1, 0.9),
            };
            match gap_at(self, angle) + press {
                gap if gap > -self.detail.tolerance => clear = (angle, gap),
                gap => sunk = Some((angle, gap)),
            }
        }
        self.poses[digit].bends[index] = clear.0;
        self.set(digit, self.poses[digit]);
    }
}

/// Moves each value in turn, either way, while that lowers the cost; then halves the steps and goes round again.
/// `cost` is also given the figure to beat.
pub fn descend<const N: usize>(
    mut values: [f32; N],
    mut steps: [f32; N],
    rounds: usize,
    mut cost: impl FnMut([f32; N], f32) -> f32,
) -> [f32; N] {
    let mut least = cost(values, f32::MAX);
    for _ in 0..rounds {
        for index in (0..N).filter(|&index| steps[index] != 0.0) {
            for way in [1.0, -1.0] {
                let before = least;
                for _ in 0..3 {
                    let mut tried = values;
                    tried[index] += way * steps[index];

                    match cost(tried, least - MARGIN) {
                        found if found < least - MARGIN => (least, values) = (found, tried),
                        _ => break,
                    }
                }
                if least < before {
                    break;
                }
            }
        }
        steps = steps.map(|step| step / 2.0);
    }
    values
}
