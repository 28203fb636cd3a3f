//! Measures each bone of a digit: which way it runs, which way its pad faces, and how thick it is.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::{THUMB, bending, bone};
use crate::rig::Tree;
use crate::skeleton::unscaled;

/// The way that a relaxed thumb's pad faces: mostly towards the little finger, and somewhat out of the palm.
const THUMB_PAD: Vec3 = Vec3::new(0.45, -0.9, 0.0);
/// Hand reaches, from the knuckle outwards: a finger's radii where there is no skin to measure.
const FINGER_RADII: [f32; 3] = [0.105, 0.09, 0.078];
/// The same for the thumb.
const THUMB_RADII: [f32; 3] = [0.16, 0.13, 0.12];
/// Hand reaches: the length of the segment that is imagined before a digit's first, and copied if that has no skin.
const USUAL_LENGTH: f32 = 0.3;
/// A last segment is at least this share as long as the one before it, even if its flesh ends behind its joint.
const SHORTEST_TIP: f32 = 0.1;
/// The cosine of the angle from the pad or the nail within which skin gives the radius. Less lets in the sides.
const PAD_OR_NAIL: f32 = 0.6;

/// One bone of a digit, in the reference pose.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub joint: usize,
    pub start: Vec3,
    pub length: f32,
    pub radius: f32,
    /// Takes the hand frame to the segment's own, in which +Z runs along it and +X is the side of its pad.
    pub segment_from_hand: Affine3A,
}

/// The segments of one digit. `vertices` are those of each of the hand's bones, in the hand frame.
pub fn segments(
    tree: &Tree,
    chain: &[usize],
    digit: usize,
    vertices: &[Vec<Vec3>],
    hand_from_model: Affine3A,
    reach: f32,
) -> Vec<Segment> {
    let at = |joint: usize| hand_from_model.transform_point3(tree.at(joint));
    let joints = bending(tree, chain);
    let usual_radii = if digit == THUMB { THUMB_RADII } else { FINGER_RADII };
    let from_wrist = (at(joints[0]) + Vec3::Z * reach).normalize_or(Vec3::Z);
    let mut previous = from_wrist * USUAL_LENGTH * reach;
    let mut previous_pad = None::<Vec3>;
    let segment = |(index, &joint): (usize, &usize)| {
        let (start, flesh) = (at(joint), &vertices[bone(digit, index)]);
        let span = match joints.get(index + 1) {
            Some(&next) => at(next) - start,
            None => to_tip(start, chain.get(index + 1).map(|&tip| at(tip)), flesh, previous),
        };
        let along = span.normalize_or(Vec3::Z);

        // A finger bends about the line of the knuckles. A thumb's pad faces across the palm, and turns as it bends.
        let carried = previous_pad.map(|pad| Quat::from_rotation_arc(previous.normalize_or(along), along) * pad);
        let facing = if digit == THUMB { carried.unwrap_or(THUMB_PAD) } else { Vec3::Y.cross(along) };
        let pad = facing.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        (previous, previous_pad) = (span, Some(pad));

        let hand_from_segment = Affine3A {
            matrix3: Mat3A::from_cols(pad.into(), along.cross(pad).into(), along.into()),
            translation: start.into(),
        };
        Segment {
            joint,
            start,
            length: span.length(),
            radius: radius(flesh, start, along, pad).unwrap_or(usual_radii[index] * reach),
            segment_from_hand: unscaled(hand_from_segment).inverse(),
        }
    };
    joints.iter().enumerate().map(segment).collect()
}

/// The median distance from the bone to its pad and its nail alone, since a mitten is far wider than it is thick.
fn radius(flesh: &[Vec3], start: Vec3, along: Vec3, pad: Vec3) -> Option<f32> {
    let offsets = flesh.iter().map(|vertex| (vertex - start).reject_from_normalized(along));
    let is_pad_or_nail = |offset: &Vec3| offset.dot(pad).abs() > PAD_OR_NAIL * offset.length();
    let mut distances: Vec<_> = offsets.filter(is_pad_or_nail).map(Vec3::length).collect();
    distances.sort_by(f32::total_cmp);
    distances.get(distances.len() / 2).copied()
}

/// From a digit's last joint to the end of its flesh. A tip joint gives only the direction, as it may lie anywhere.
fn to_tip(start: Vec3, tip: Option<Vec3>, flesh: &[Vec3], previous: Vec3) -> Vec3 {
    let offsets = flesh.iter().map(|vertex| vertex - start);
    let to_tip_joint = tip.and_then(|tip| (tip - start).try_normalize());
    let through_flesh = offsets.clone().sum::<Vec3>().try_normalize();
    let way = to_tip_joint.or(through_flesh).unwrap_or(previous.normalize_or(Vec3::Z));
    let length = offsets.map(|offset| offset.dot(way)).reduce(f32::max).unwrap_or(previous.length());
    way * length.max(SHORTEST_TIP * previous.length())
}
