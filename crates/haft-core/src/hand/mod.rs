//! A hand, measured once, in a frame of its own.
//!
//! The hand frame's origin is the middle of the knuckles. +Y runs along them towards the index finger, +Z away from the
//! wrist, and +X out of the palm. For a left hand it is therefore a mirrored frame, and both hands are solved alike.

mod flesh;
pub(crate) mod quad;
mod sample;
mod segment;

use glam::{Affine3A, Vec2, Vec3};

pub(crate) use self::flesh::Flesh;
use self::segment::{Segment, segments};
use crate::rig::{Digits, Tree};
use crate::skeleton::{aimed, frame};
use crate::{Attachment, HandRoles, Local, Side, Skin};

/// The most segments of a digit that bend.
const SEGMENTS: usize = 3;
/// The palm, and the segments of five digits.
pub(crate) const BONES: usize = 1 + 5 * SEGMENTS;
/// The palm's index among the bones.
pub(crate) const PALM: usize = 0;

// Indices among the digits.
pub(crate) const THUMB: usize = 0;
pub(crate) const INDEX: usize = 1;
pub(crate) const MIDDLE: usize = 2;

/// A hand's breadth, as a share of the way from wrist to index knuckle, where there is no skin to measure.
const USUAL_BREADTH: f32 = 0.9;
/// A hand's reach is at least this share of its breadth, since a cartoon's may be far broader than it is long.
const LEAST_REACH: f32 = 0.65;
/// Hand reaches from the knuckles back to the middle of the palm.
const PALM_MIDDLE: f32 = 0.35;
/// Radians: the most that a mitten's flesh may turn the frame that its thumb gave. A round one could point any way.
const MOST_MITTEN_TURN: f32 = 0.7;

/// The index among a hand's bones of one segment of a digit.
pub(crate) const fn bone(digit: usize, segment: usize) -> usize {
    1 + SEGMENTS * digit + segment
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
        let [away, indexwards] = found.directions(tree);
        let shaped_as = found.shaped_as(tree, side);
        let mut model_from_hand = frame(found.knuckles_centre(tree), indexwards, away);
        model_from_hand.matrix3.x_axis *= shaped_as.sign();

        let chains: Vec<_> = std::iter::once(&found.thumb).chain(&found.fingers).collect();
        let bone_of = bones_of_joints(tree, found.wrist, &chains);
        let mut vertices = vec![Vec::new(); BONES];
        for (position, influence) in skin.positions.iter().zip(&skin.influences) {
            bone_of[influence.strongest()].into_iter().for_each(|bone| vertices[bone].push(*position));
        }
        if let [_, mitten] = chains[..] {
            let flesh = vertices[bone(INDEX, 0)..bone(INDEX, mitten.len().min(SEGMENTS))].concat();
            model_from_hand = squared_to_mitten(model_from_hand, &flesh);
        }
        let hand_from_model = model_from_hand.inverse();
        vertices.iter_mut().flatten().for_each(|vertex| *vertex = hand_from_model.transform_point3(*vertex));

        let to_knuckle = tree.distance(found.wrist, found.fingers[0][0]);
        let breadth = breadth_of_fingers(&vertices).unwrap_or(USUAL_BREADTH * to_knuckle);
        let reach = to_knuckle.max(LEAST_REACH * breadth);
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
        let middle = Vec3::new(0.0, 0.0, -PALM_MIDDLE * self.reach);
        let height = self.flesh.palm_heights(middle.into()).x.max(0.0);
        let point = self.model_from_hand.transform_point3(middle.with_x(height));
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

/// From each bone's vertices, in the hand frame. `None` if the fingers have no skin.
fn breadth_of_fingers(vertices: &[Vec<Vec3>]) -> Option<f32> {
    let across = vertices[bone(INDEX, 0)..].iter().flatten().map(|vertex| vertex.y);
    Some(across.clone().reduce(f32::max)? - across.reduce(f32::min)?)
}

/// The joints of a chain that bend: up to three, and not its bare tip.
fn bending<'a>(tree: &Tree, chain: &'a [usize]) -> &'a [usize] {
    let last = chain.iter().take(SEGMENTS).rposition(|&joint| tree.is_fleshed[joint] && !tree.meanings[joint].is_tip);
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
            own[above].get_or_insert(PALM);
        }
    }
    let is_loose_metacarpal = |joint: usize| {
        tree.parents[joint] == tree.parents[wrist]
            && tree.meanings[joint].is_digit()
            && tree.distance(joint, wrist) < tree.distance(chains[INDEX][0], wrist)
    };
    for joint in tree.joints().filter(|&joint| joint == wrist || is_loose_metacarpal(joint)) {
        own[joint].get_or_insert(PALM);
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
            bones: [own, parent.and_then(|parent| bone_of[parent]).unwrap_or(PALM)],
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
    let centre = points.iter().sum::<Vec2>() / points.len().max(1) as f32;
    // Doubling each angle makes opposite directions agree.
    let offsets = points.iter().map(|point| (point - centre).perp());
    let doubled: Vec2 = offsets.map(|offset| offset.rotate(offset)).sum();
    let angle = (doubled.to_angle() / 2.0).clamp(-MOST_MITTEN_TURN, MOST_MITTEN_TURN);
    let turn = Affine3A::from_rotation_z(angle);
    let to_middle = turn.inverse().transform_point3(centre.extend(0.0)) * Vec3::Y;
    model_from_hand * turn * Affine3A::from_translation(to_middle)
}
