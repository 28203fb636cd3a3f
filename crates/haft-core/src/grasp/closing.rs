//! A hand in the act of closing: its bones, its skin, and how far that is from the handle.
//!
//! Everything here is in the grip's frame. Lengths called millimetres are on a hand scaled to a reach of 100.

use glam::{Affine3A, Quat, Vec3A, Vec4};

use super::handle::Handle;
use super::{FINGER_LIMITS, THUMB_LIMITS};
use crate::Hand;
use crate::hand::quad::Quad;
use crate::hand::{BONES, INDEX, PALM, THUMB, bone};

/// Millimetres that every hand's reach is taken to be, so that the same numbers suit a hand of any size.
const REACH: f32 = 100.0;
/// The thumb's first two segments have far more skin, and it folds, so this many times the patches are looked at.
const THUMB_PATCHES: [usize; 2] = [3, 2];
/// The same for each segment of a mitten, which is as wide as several fingers.
const MITTEN_PATCHES: usize = 3;

/// Millimetres that flesh is pressed in at each segment. It grows outwards, so one contact never stops the next joint.
const PRESS: [f32; 3] = [0.2, 0.5, 0.8];
/// Radians. The most that a joint turns between two looks, which is too little to step through anything.
const LONGEST_STEP: f32 = 0.45;
/// Radians. The least that it turns until it meets something, so that it does not creep up on a near miss.
const SHORTEST_STEP: f32 = 0.15;
/// A step swings the digit's tip this many times the gap, since skin seldom moves straight at the handle.
const STRIDE: f32 = 2.5;
/// Between a clear angle and a sunk one, the next look is within these shares of the way, so that each narrows it.
const BRACKET: [f32; 2] = [0.1, 0.9];
/// The most looks for one joint. If they run out, it stays at the last angle that was clear.
const MOST_STEPS: usize = 12;
/// Tolerances of gap that a straight joint is always given. More than 1, so that it at least tries to turn.
const STARTING_ROOM: f32 = 2.0;

/// How closely the skin is looked at. More patches miss less of it, and take longer.
#[derive(Clone, Copy)]
pub struct Detail {
    /// Patches of each segment of a digit.
    pub digit: usize,
    /// Patches of the palm.
    pub palm: usize,
    /// Millimetres within which a contact is good enough.
    pub tolerance: f32,
}

impl Detail {
    /// For trying many poses.
    pub const ROUGH: Self = Self { digit: 5, palm: 40, tolerance: 0.6 };
    /// For correcting the best of them.
    pub const MIDDLING: Self = Self { digit: 12, palm: 80, tolerance: 0.3 };
    /// For the pose that is kept.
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

#[derive(Clone)]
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
        let millimetre = hand.reach() / REACH;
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
        INDEX..self.hand.digits.len()
    }

    /// Whether one digit stands for all the fingers.
    pub fn is_mitten(&self) -> bool {
        self.fingers().len() == 1
    }

    pub fn segments(&self, digit: usize) -> std::ops::Range<usize> {
        0..self.hand.digits[digit].len()
    }

    pub fn last_segment(&self, digit: usize) -> usize {
        self.segments(digit).end - 1
    }

    /// The last segment that has skin of its own. On some gloves the joint beyond only shares in it.
    pub fn tip(&self, digit: usize) -> usize {
        let has_skin = |&index: &usize| !self.hand.flesh.patches[bone(digit, index)].is_empty();
        self.segments(digit).rfind(has_skin).unwrap_or(self.last_segment(digit))
    }

    /// Moves the whole hand, keeping its pose.
    pub fn place(&mut self, grip_from_hand: Affine3A) {
        self.grip_from_hand = grip_from_hand;
        self.hand_from_grip = grip_from_hand.inverse();
        self.motions[PALM] = grip_from_hand;
        (0..self.hand.digits.len()).for_each(|digit| self.set(digit, self.poses[digit]));
    }

    /// Poses one digit.
    pub fn set(&mut self, digit: usize, pose: DigitPose) {
        self.poses[digit] = pose;
        let segments = &self.hand.digits[digit];
        let mut grip_from_segment =
            self.grip_from_hand * Affine3A::from_rotation_translation(pose.base, segments[0].start);
        for (index, segment) in segments.iter().enumerate() {
            let (sine, cosine) = pose.bends[index].sin_cos();
            let axes = &mut grip_from_segment.matrix3;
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
        let motion = &self.motions[bone(digit, index)];
        [0.0, segment.length].map(|far| motion.transform_point3a(Vec3A::from(segment.start) + along * far))
    }

    /// The way that a segment's pad faces.
    pub fn pad(&self, digit: usize, index: usize) -> Vec3A {
        let in_hand = self.hand.digits[digit][index].segment_from_hand.matrix3.row(0);
        self.motions[bone(digit, index)].transform_vector3a(in_hand)
    }

    /// As much of a bone's skin as the detail asks for, where it now is.
    #[inline]
    pub fn skin(&self, bone: usize) -> impl Iterator<Item = Quad> {
        let Detail { palm, digit, .. } = self.detail;
        let of_first_bones = [palm, THUMB_PATCHES[0] * digit, THUMB_PATCHES[1] * digit];
        let of_finger = if self.is_mitten() { MITTEN_PATCHES * digit } else { digit };
        let count = of_first_bones.get(bone).copied().unwrap_or(of_finger);
        self.hand.flesh.patches[bone].iter().take(count).map(|patch| patch.at(&self.motions))
    }

    /// Millimetres from a bone's skin to the handle.
    pub fn gap(&self, bone: usize) -> f32 {
        self.least(self.skin(bone).map(|points| self.handle.distances(points)))
    }

    /// Millimetres from the palm to the handle. A mitten's first segment is part of its palm.
    pub fn palm_gap(&self) -> f32 {
        let gap = self.gap(PALM);
        if self.is_mitten() { gap.min(self.gap(bone(INDEX, 0))) } else { gap }
    }

    /// The least of some distances, in millimetres.
    #[inline]
    pub fn least(&self, distances: impl Iterator<Item = Vec4>) -> f32 {
        distances.fold(Vec4::splat(self.hand.reach()), Vec4::min).min_element() / self.millimetre
    }

    /// Millimetres from a fingertip's skin to the handle, or to the palm if that is nearer.
    pub fn fingertip_gap(&self, bone: usize) -> f32 {
        self.least(self.skin(bone).map(|points| {
            let in_hand = points.transformed(&self.hand_from_grip, Vec4::ONE);
            self.handle.distances(points).min(in_hand.x - self.hand.flesh.palm_heights(in_hand))
        }))
    }

    /// Turns one joint from straight until `gap`, in millimetres, closes or the joint reaches its limit.
    pub fn bend(&mut self, digit: usize, index: usize, gap: impl Fn(&Self) -> f32) {
        let limit = if digit == THUMB { THUMB_LIMITS } else { FINGER_LIMITS }[index];
        let beyond = &self.hand.digits[digit][index..];
        let lever = beyond.iter().map(|segment| segment.length).sum::<f32>() / self.millimetre;
        let tolerance = self.detail.tolerance;
        let gap_at = |this: &mut Self, angle: f32| {
            let mut pose = this.poses[digit];
            pose.bends[index] = angle;
            this.set(digit, pose);
            gap(this)
        };
        // Flesh at the crease may touch from the start. That stops the joint only if turning presses it further.
        let straight = gap_at(self, 0.0);
        let press_at = |gap: f32| PRESS[index].max(STARTING_ROOM * tolerance - gap);
        let mut press = press_at(straight);
        let mut clear = Look { angle: 0.0, gap: straight + press };
        let mut sunk = None;
        for _ in 0..MOST_STEPS {
            if clear.gap < tolerance || clear.angle >= limit {
                break;
            }
            let angle = match sunk {
                None => clear.onwards(lever).min(limit),
                Some(sunk) => clear.towards(sunk),
            };
            let gap = gap_at(self, angle);
            // Once it has come clear, it may not sink that far again.
            if sunk.is_none() {
                press = press.min(press_at(gap));
            }
            let look = Look { angle, gap: gap + press };
            if look.gap > -tolerance {
                clear = look;
            } else {
                sunk = Some(look);
            }
        }
        self.poses[digit].bends[index] = clear.angle;
        self.set(digit, self.poses[digit]);
    }
}

/// A joint, tried at one angle.
#[derive(Clone, Copy)]
struct Look {
    /// Radians.
    angle: f32,
    /// Millimetres left until its flesh is fully pressed.
    gap: f32,
}

impl Look {
    /// The next angle to try while nothing has been met. `lever` is the millimetres of digit beyond the joint.
    fn onwards(self, lever: f32) -> f32 {
        self.angle + (STRIDE * self.gap / lever).clamp(SHORTEST_STEP, LONGEST_STEP)
    }

    /// The angle at which the gap would close, if it changed evenly from here to `sunk`.
    fn towards(self, sunk: Self) -> f32 {
        let share = self.gap / (self.gap - sunk.gap);
        self.angle + (sunk.angle - self.angle) * share.clamp(BRACKET[0], BRACKET[1])
    }
}
