//! The closed fingers, as capsules that the thumb may rest on.

use glam::{Vec3A, Vec4};

use crate::grasp::closing::Closing;
use crate::hand::quad::Quad;
use crate::hand::{INDEX, THUMB, bone};

/// How many fingers, from the index outwards, a thumb can reach.
const WITHIN_REACH: usize = 2;
/// The share of a finger's measured radius that the thumb rests on. Less than all, as a finger is not quite round.
const FIRMNESS: f32 = 0.9;
/// Radii by which a fingertip's capsule is shorter than its bone, so that its round end stays inside the flesh.
const TIP_SHORTENING: f32 = 1.2;
/// The same for another segment, so that its end does not stand far out of a bent joint.
const JOINT_SHORTENING: f32 = 0.4;

pub struct Fingers(Vec<Capsule>);

/// Millimetres from a segment of the thumb.
#[derive(Clone, Copy)]
pub struct Gaps {
    pub to_handle: f32,
    pub to_finger: f32,
}

impl Gaps {
    pub fn least(self) -> f32 {
        self.to_handle.min(self.to_finger)
    }
}

impl Fingers {
    /// All of the index finger, and the outer segments of the next.
    pub fn near_thumb(closing: &Closing) -> Self {
        let mut capsules = Vec::new();
        for digit in closing.fingers().take(WITHIN_REACH) {
            let exposed = closing.segments(digit).filter(|&index| digit == INDEX || index > 0);
            capsules.extend(exposed.map(|index| Capsule::new(closing, digit, index)));
        }
        Self(capsules)
    }

    /// For one segment of the thumb. Its base is part of the palm, and is not kept off the fingers.
    pub fn gaps(&self, closing: &Closing, index: usize) -> Gaps {
        let capsules = if index > 0 { &self.0[..] } else { &[] };
        let [mut to_handle, mut to_finger] = [Vec4::splat(closing.hand.reach()); 2];
        for points in closing.skin(bone(THUMB, index)) {
            to_handle = to_handle.min(closing.handle.distances(points));
            to_finger = capsules.iter().fold(to_finger, |least, capsule| least.min(capsule.distances(points)));
        }
        let [to_handle, to_finger] = [to_handle, to_finger].map(|gaps| gaps.min_element() / closing.millimetre);
        Gaps { to_handle, to_finger }
    }
}

struct Capsule {
    start: Vec3A,
    span: Vec3A,
    /// One over the square of the span's length.
    per_square: f32,
    radius: f32,
}

impl Capsule {
    fn new(closing: &Closing, digit: usize, index: usize) -> Self {
        let segment = &closing.hand.digits[digit][index];
        let (middle, radius) = closing.hand.flesh.cores[bone(digit, index)];
        let grip_from_segment = closing.motions[bone(digit, index)] * segment.segment_from_hand.inverse();
        let shortening = if index == closing.last_segment(digit) { TIP_SHORTENING } else { JOINT_SHORTENING };
        let length = (segment.length - radius * shortening).max(0.0);
        let span = grip_from_segment.matrix3.z_axis * length;
        Self {
            start: grip_from_segment.transform_point3a(middle.into()),
            span,
            per_square: span.length_squared().max(f32::MIN_POSITIVE).recip(),
            radius: FIRMNESS * radius,
        }
    }

    #[inline]
    fn distances(&self, points: Quad) -> Vec4 {
        let offsets = points.less(self.start, Vec4::ONE);
        let shares = (offsets.dot(self.span) * self.per_square).max(Vec4::ZERO).min(Vec4::ONE);
        offsets.less(self.span, shares).lengths() - self.radius
    }
}
