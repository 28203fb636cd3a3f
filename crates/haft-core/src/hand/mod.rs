//! A hand, measured once, in a frame of its own.
//!
//! The hand frame's origin is the middle of the knuckles. +Y runs along them towards the index finger, +Z away from the
//! wrist, and +X out of the palm. For a left hand it is therefore a mirrored frame, and both hands are solved alike.

mod flesh;
pub(crate) mod quad;

use glam::{Affine3A, Mat3A, Vec3};

pub(crate) use self::flesh::Flesh;
use crate::rig::{Digits, Tree};
use crate::skeleton::{aimed, frame, unscaled};
use crate::{Attachment, HandRoles, Local, Side, Skin};

/// The palm, and three bones for each of five digits.
pub(crate) const BONES: usize = 16;
pub(crate) const THUMB: usize = 0;

/// The index among a hand's bones of one segment of a digit. The palm's is 0.
pub(crate) const fn bone(digit: usize, segment: usize) -> usize {
    1 + 3 * digit + segment
}

/// One bone of a digit, in the reference pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub joint: usize,
    pub start: Vec3,
    pub length: f32,
    pub radius: f32,
    /// Takes the hand frame to the segment's own, in which +Z runs along it and +X is the side of its pad.
    pub segment_from_hand: Affine3A,
}

/// A joint that a grasp sets, and what is needed to work out its new place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posed {
    pub joint: usize,
    /// The hand's bones that it and its parent move with.
    pub bones: [usize; 2],
    pub reference: Local,
    pub hand_from_parent: Affine3A,
    /// Whether it is the wrist's sibling, and so does not follow the wrist unless it is made to.
    pub is_beside_wrist: bool,
}

/// A hand's joints and the shape of its flesh.
#[derive(Clone, Debug)]
pub struct Hand {
    wrist: usize,
    side: Side,
    shaped_as: Side,
    reach: f32,
    /// Across the fingers.
    pub(crate) breadth: f32,
    model_from_hand: Affine3A,
    pub(crate) model_from_wrist: Affine3A,
    pub(crate) wrist_reference: Local,
    /// The thumb, and then the fingers from the index outwards.
    pub(crate) digits: Vec<Vec<Segment>>,
    pub(crate) posed: Vec<Posed>,
    pub(crate) flesh: Flesh,
}

impl Hand {
    pub(crate) fn new(tree: &Tree, skin: &Skin, found: &Digits, side: Side) -> Self {
        let ([away, indexwards], centre) = (found.directions(tree), found.knuckles_centre(tree));
        let shaped_as = found.shaped_as(tree, side);
        let mut model_from_hand = frame(centre, indexwards, away);
        model_from_hand.matrix3.x_axis *= shaped_as.sign();

        let chains: Vec<_> = std::iter::once(&found.thumb).chain(&found.fingers).collect();
        let bone_of = bones_of_joints(tree, found.wrist, &chains);
        let mut vertices = vec![Vec::new(); BONES];
        for (position, influence) in skin.positions.iter().zip(&skin.influences) {
            bone_of[influence.strongest()].into_iter().for_each(|bone| vertices[bone].push(*position));
        }
        if let [_, mitten] = chains[..] {
            model_from_hand =
                squared_to_mitten(model_from_hand, &vertices[bone(1, 0)..bone(1, mitten.len().min(3))].concat());
        }
        let hand_from_model = model_from_hand.inverse();
        vertices.iter_mut().flatten().for_each(|vertex| *vertex = hand_from_model.transform_point3(*vertex));
        let across = vertices[bone(1, 0)..].iter().flatten().map(|vertex| vertex.y);
        let flesh = across.clone().reduce(f32::max).zip(across.reduce(f32::min)).map(|(high, low)| high - low);
        let reach = tree.distance(found.wrist, found.fingers[0][0]);
        let breadth = flesh.unwrap_or(0.9 * reach);
        // A cartoon's hand may be far broader than it is long.
        let reach = reach.max(0.65 * breadth);
        let digit =
            |(digit, chain): (usize, &&Vec<usize>)| segments(tree, chain, digit, &vertices, hand_from_model, reach);
        let digits: Vec<_> = chains.iter().enumerate().map(digit).collect();
        Self {
            wrist: found.wrist,
            side,
            shaped_as,
            reach,
            breadth,
            model_from_hand,
            model_from_wrist: tree.model_from_joint[found.wrist],
            wrist_reference: tree.locals[found.wrist],
            posed: posed_joints(tree, found.wrist, &chains, &bone_of, hand_from_model),
            flesh: Flesh::new(skin, &bone_of, &digits, hand_from_model, reach),
            digits,
        }
    }

    /// The joint that held items follow.
    pub fn wrist(&self) -> usize {
        self.wrist
    }

    /// The wrist, and every joint that a grasp sets.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.wrist).chain(self.posed.iter().map(|posed| posed.joint))
    }

    /// The joints that a grasp sets, in the order of [`Grasp::joints`](crate::Grasp::joints).
    pub(crate) fn grasped_joints(&self) -> impl Iterator<Item = usize> {
        let those = |is_beside_wrist| self.posed.iter().filter(move |posed| posed.is_beside_wrist == is_beside_wrist);
        those(false).chain(those(true)).map(|posed| posed.joint)
    }

    /// Which hand it is.
    pub fn side(&self) -> Side {
        self.side
    }

    /// Its size, in the model's units: from the wrist to the index knuckle, or more for a very broad hand.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// Each digit's joints and the radius of its flesh there: the thumb, and then the fingers from the index outwards.
    pub fn digits(&self) -> impl Iterator<Item = impl Iterator<Item = (usize, f32)>> {
        self.digits.iter().map(|segments| segments.iter().map(|segment| (segment.joint, segment.radius)))
    }

    /// The middle of the palm's surface, with +Z out of it and +Y towards the fingers: where a spell leaves from.
    pub fn palm(&self) -> Attachment {
        let middle = Vec3::new(0.0, 0.0, -0.35 * self.reach);
        let point =
            self.model_from_hand.transform_point3(middle.with_x(self.flesh.palm_heights(middle.into()).x.max(0.0)));
        let [out, towards_fingers] = [Vec3::X, Vec3::Z].map(|axis| self.model_from_hand.transform_vector3(axis));
        Attachment::new(self.wrist, self.model_from_wrist, aimed(point, out, towards_fingers))
    }

    /// Differs from [`Hand::side`] on a mirrored model.
    pub(crate) fn shaped_as(&self) -> Side {
        self.shaped_as
    }

    pub(crate) fn model_from_hand(&self) -> Affine3A {
        self.model_from_hand
    }

    pub(crate) fn roles(&self, name: impl Fn(usize) -> String) -> HandRoles {
        let mut chains = self.digits().map(|digit| digit.map(|(joint, _)| name(joint)).collect());
        HandRoles {
            wrist: Some(name(self.wrist)),
            thumb: chains.next().unwrap_or_default(),
            fingers: chains.collect(),
            ..HandRoles::default()
        }
    }
}

/// The joints of a chain that bend: up to three, and not its bare tip.
fn bending<'a>(tree: &Tree, chain: &'a [usize]) -> &'a [usize] {
    let last = chain.iter().take(3).rposition(|&joint| tree.is_fleshed[joint] && !tree.meanings[joint].is_tip);
    &chain[..=last.unwrap_or(0)]
}

/// For each joint, the hand's bone that carries it. Correctives and tips go with the joint above them.
fn bones_of_joints(tree: &Tree, wrist: usize, chains: &[&Vec<usize>]) -> Vec<Option<usize>> {
    let mut own = vec![None; tree.parents.len()];
    for (digit, chain) in chains.iter().enumerate() {
        let last = bending(tree, chain).len() - 1;
        chain.iter().enumerate().for_each(|(segment, &joint)| own[joint] = Some(bone(digit, segment.min(last))));
        // A metacarpal that is not under the wrist is still part of the palm.
        for above in tree.lineage(chain[0]).skip(1).take_while(|&above| !tree.is_within(wrist, above)) {
            own[above].get_or_insert(0);
        }
    }
    let is_loose_metacarpal = |joint: usize| {
        tree.parents[joint] == tree.parents[wrist]
            && tree.meanings[joint].is_digit()
            && tree.distance(joint, wrist) < tree.distance(chains[1][0], wrist)
    };
    for joint in tree.joints().filter(|&joint| joint == wrist || is_loose_metacarpal(joint)) {
        own[joint].get_or_insert(0);
    }
    tree.joints().map(|joint| tree.lineage(joint).find_map(|above| own[above])).collect()
}

/// Everything from the wrist to the last joint of each digit, so that none of a clip's curl is left.
fn posed_joints(
    tree: &Tree,
    wrist: usize,
    chains: &[&Vec<usize>],
    bone_of: &[Option<usize>],
    hand_from_model: Affine3A,
) -> Vec<Posed> {
    let on_the_way =
        |joint: usize| chains.iter().any(|chain| bending(tree, chain).iter().any(|&it| tree.is_within(it, joint)));
    let posed = |joint: usize| {
        let (own, parent) = (bone_of[joint].filter(|_| joint != wrist)?, tree.parents[joint]);
        let is_beside_wrist = parent == tree.parents[wrist];
        (is_beside_wrist || on_the_way(joint)).then(|| Posed {
            joint,
            bones: [own, parent.and_then(|parent| bone_of[parent]).unwrap_or(0)],
            reference: tree.locals[joint],
            hand_from_parent: hand_from_model
                * parent.map_or(Affine3A::IDENTITY, |parent| tree.model_from_joint[parent]),
            is_beside_wrist,
        })
    };
    tree.joints().filter_map(posed).collect()
}

/// A mitten's thumb only roughly shows which way is across it. Its flesh is widest that way.
fn squared_to_mitten(model_from_hand: Affine3A, vertices: &[Vec3]) -> Affine3A {
    let hand_from_model = model_from_hand.inverse();
    let points: Vec<_> = vertices.iter().map(|&vertex| hand_from_model.transform_point3(vertex).truncate()).collect();
    let centre = points.iter().sum::<glam::Vec2>() / points.len().max(1) as f32;
    // Doubling each angle makes opposite directions agree.
    let doubled: glam::Vec2 =
        points.iter().map(|point| (point - centre).perp()).map(|offset| offset.rotate(offset)).sum();
    let turn = Affine3A::from_rotation_z((doubled.to_angle() / 2.0).clamp(-0.7, 0.7));
    model_from_hand * turn * Affine3A::from_translation(turn.inverse().transform_point3(centre.extend(0.0)) * Vec3::Y)
}

fn segments(
    tree: &Tree,
    chain: &[usize],
    digit: usize,
    vertices: &[Vec<Vec3>],
    hand_from_model: Affine3A,
    reach: f32,
) -> Vec<Segment> {
    let at = |joint: usize| hand_from_model.transform_point3(tree.at(joint));
    let joints = bending(tree, chain);
    let mut previous = (at(joints[0]) + Vec3::Z * reach).normalize_or(Vec3::Z) * 0.3 * reach;
    let mut pad = None::<Vec3>;
    let segment = |(index, &joint): (usize, &usize)| {
        let (start, flesh) = (at(joint), &vertices[bone(digit, index)]);
        let span = match joints.get(index + 1) {
            Some(&next) => at(next) - start,
            None => to_tip(start, chain.get(index + 1).map(|&tip| at(tip)), flesh, previous),
        };
        let (along, length) = (span.normalize_or(Vec3::Z), span.length());
        // A finger bends about the line of the knuckles. A thumb's pad faces across the palm, and turns as it bends.
        let carried = pad.map(|pad| glam::Quat::from_rotation_arc(previous.normalize_or(along), along) * pad);
        let facing = if digit == THUMB { carried.unwrap_or(THUMB_PAD) } else { Vec3::Y.cross(along) };
        let facing = facing.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        (previous, pad) = (span, Some(facing));
        let hand_from_segment = Affine3A {
            matrix3: Mat3A::from_cols(facing.into(), along.cross(facing).into(), along.into()),
            translation: start.into(),
        };
        // From pad to nail, since a mitten is far wider than it is thick.
        let offsets = flesh.iter().map(|vertex| (vertex - start).reject_from_normalized(along));
        let mut gaps: Vec<_> =
            offsets.filter(|offset| offset.dot(facing).abs() > 0.6 * offset.length()).map(Vec3::length).collect();
        gaps.sort_by(f32::total_cmp);
        let usual = if digit == THUMB { THUMB_RADII } else { FINGER_RADII }[index] * reach;
        Segment {
            joint,
            start,
            length,
            radius: gaps.get(gaps.len() / 2).copied().unwrap_or(usual),
            segment_from_hand: unscaled(hand_from_segment).inverse(),
        }
    };
    joints.iter().enumerate().map(segment).collect()
}

/// The way that a relaxed thumb's pad faces: mostly towards the little finger, and somewhat out of the palm.
const THUMB_PAD: Vec3 = Vec3::new(0.45, -0.9, 0.0);
/// In hand reaches, from the base outwards, where there is no skin to measure.
const FINGER_RADII: [f32; 3] = [0.105, 0.09, 0.078];
const THUMB_RADII: [f32; 3] = [0.16, 0.13, 0.12];

/// From a digit's last joint to the end of its flesh. A tip joint gives only the direction, as it may lie anywhere.
fn to_tip(start: Vec3, tip: Option<Vec3>, flesh: &[Vec3], previous: Vec3) -> Vec3 {
    let through_flesh = flesh.iter().map(|vertex| vertex - start).sum::<Vec3>().try_normalize();
    let way =
        tip.and_then(|tip| (tip - start).try_normalize()).or(through_flesh).unwrap_or(previous.normalize_or(Vec3::Z));
    way * flesh
        .iter()
        .map(|vertex| (vertex - start).dot(way))
        .reduce(f32::max)
        .unwrap_or(previous.length())
        .max(0.1 * previous.length())
}
