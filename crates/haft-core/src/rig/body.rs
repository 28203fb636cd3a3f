//! Finds the arms and the trunk, working inwards from the hands.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use super::names::Part;
use super::{RigError, RigFile, Side, Tree};
use crate::Hand;
use crate::body::Limbs;
use crate::pose::{Link, Links};
use crate::skeleton::{cheapest, frame};

/// An arm's three joints. Twist joints may lie between them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arm {
    /// Where the upper arm starts.
    pub shoulder: usize,
    /// Where the forearm starts.
    pub elbow: usize,
    /// Where the hand starts.
    pub wrist: usize,
    /// The way that the elbow points when nothing else says, in the space of the shoulder's parent.
    pub(crate) elbow_hint: Vec3,
    pub(crate) side: Side,
    /// From shoulder to wrist when it is straight, in the model's units.
    pub(crate) length: f32,
    /// Of the shoulder, the elbow and the wrist.
    pub(crate) links: [Link; 3],
}

/// The trunk, measured in the reference pose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Torso {
    /// Carries the belt.
    pub hips: usize,
    /// Carries the back.
    pub chest: usize,
    /// The body's own frame: its origin is at the hips, +Y is up and +Z is forward.
    pub model_from_body: Affine3A,
    pub(crate) hips_link: Link,
    /// Along X, which way the character's right is: -1 unless the model is mirrored.
    pub(crate) right: f32,
    /// From the hips up to the shoulders.
    pub(crate) height: f32,
    /// Points on a trunk of usual build, in the body's frame. They stand in where a skeleton has no skin.
    pub(crate) surface: Vec<Vec3>,
}

pub fn arms(tree: &Tree, hands: &[Option<Hand>; 2], file: &RigFile) -> Result<[Option<Arm>; 2], RigError> {
    let mut arms = [None; 2];
    for side in Side::BOTH {
        let Some(hand) = &hands[side as usize] else { continue };
        let (wrist, other) = (hand.wrist(), hands[side.other() as usize].as_ref().map(Hand::wrist));
        let path: Vec<_> = tree
            .lineage(wrist)
            .skip(1)
            .take_while(|&it| other.is_none_or(|other| !tree.is_within(other, it)))
            .collect();
        // The highest of each name, since twist joints below it share the name.
        let named = |part| path.iter().copied().rfind(|&joint| tree.meanings[joint].is(part));
        let shaped = by_proportion(tree, &path, hand);
        let roles = file.side(side);
        let shoulder = tree.named_if_any(roles.shoulder.as_ref())?.or(named(Part::UpperArm)).or(shaped.map(|it| it[0]));
        let elbow = tree.named_if_any(roles.elbow.as_ref())?.or(named(Part::Forearm)).or(shaped.map(|it| it[1]));
        let Some((shoulder, elbow)) = shoulder.zip(elbow) else { continue };
        if tree.is_within(wrist, elbow)
            && tree.is_within(elbow, shoulder)
            && tree.distance(shoulder, elbow) * tree.distance(elbow, wrist) > 0.0
        {
            // With the thumb up, the elbow points down and back.
            let hint = -hand.model_from_hand().transform_vector3(Vec3::Y);
            let parent_from_model =
                tree.parents[shoulder].map_or(Affine3A::IDENTITY, |it| tree.model_from_joint[it].inverse());
            let length = tree.distance(shoulder, elbow) + tree.distance(elbow, wrist);
            let elbow_hint = parent_from_model.transform_vector3(hint);
            arms[side as usize] = Some(Arm { shoulder, elbow, wrist, elbow_hint, side, length, links: [0; 3] });
        }
    }
    Ok(arms)
}

/// Gathers the anatomy's joints into links, and tells the arms and the trunk which are theirs.
pub fn link(
    tree: &Tree,
    hands: &[Option<Hand>; 2],
    limbs: &Limbs,
    arms: &mut [Option<Arm>; 2],
    torso: &mut Option<Torso>,
) -> Links {
    let joints_of = |arm: &Arm| [arm.shoulder, arm.elbow, arm.wrist];
    let wrists = hands.iter().flatten().map(Hand::wrist);
    let trunk = torso.iter().flat_map(|torso| [torso.hips, torso.chest]).chain(limbs.joints());
    let links = Links::new(tree, wrists.chain(trunk).chain(arms.iter().flatten().flat_map(joints_of)).collect());
    arms.iter_mut().flatten().for_each(|arm| arm.links = joints_of(arm).map(|joint| links.of(joint)));
    torso.iter_mut().for_each(|torso| torso.hips_link = links.of(torso.hips));
    links
}

/// The shoulder and elbow that make the longest two bones of about equal length.
fn by_proportion(tree: &Tree, path: &[usize], hand: &Hand) -> Option<[usize; 2]> {
    let pairs =
        (0..path.len()).flat_map(|elbow| path[elbow + 1..].iter().map(move |&shoulder| [shoulder, path[elbow]]));
    let lengths =
        |&[shoulder, elbow]: &[usize; 2]| [tree.distance(shoulder, elbow), tree.distance(elbow, hand.wrist())];
    let believable =
        pairs.filter(|pair| lengths(pair).iter().all(|length| (0.8..6.0).contains(&(length / hand.reach()))));
    cheapest(believable, |pair| {
        let [upper, lower] = lengths(pair);
        (upper - lower).abs() - upper.min(lower)
    })
}

pub fn torso(
    tree: &Tree,
    hands: &[Option<Hand>; 2],
    arms: &[Option<Arm>; 2],
    file: &RigFile,
) -> Result<Option<Torso>, RigError> {
    let (hips, chest) = (tree.named_if_any(file.body.hips.as_ref())?, tree.named_if_any(file.body.chest.as_ref())?);
    let ([Some(right), Some(left)], Some(right_hand)) = (arms, &hands[0]) else { return Ok(None) };
    let between_arms = tree.common_parent(&[right.shoulder, left.shoulder]);
    let Some(chest) = chest.or_else(|| tree.lineage(between_arms?).find(|&it| !tree.meanings[it].is(Part::Neck)))
    else {
        return Ok(None);
    };
    let below = || tree.lineage(chest).skip(1);
    let lowest_fleshed = || below().filter(|&joint| tree.is_fleshed[joint]).last();
    let Some(hips) = hips.or(below().find(|&it| tree.meanings[it].is(Part::Hips))).or_else(lowest_fleshed) else {
        return Ok(None);
    };

    let shoulders = [right.shoulder, left.shoulder].map(|joint| tree.at(joint));
    let spine = shoulders[0].midpoint(shoulders[1]) - tree.at(hips);
    // A spine curves, so a figure that plainly stands along an axis is taken to stand exactly so.
    let axis = Vec3::AXES[spine.abs().max_position()];
    let up = if spine.normalize_or_zero().dot(axis).abs() > 0.95 { axis * spine.dot(axis).signum() } else { spine };
    let rightwards = if right_hand.shaped_as() == Side::Right { -1.0 } else { 1.0 };
    let model_from_body = frame(tree.at(hips), up, ((shoulders[0] - shoulders[1]) * rightwards).cross(up));
    let body_from_model = model_from_body.inverse();
    let height = body_from_model.transform_vector3(spine).y;
    if height <= 0.0 {
        return Ok(None);
    }

    let surface = usual_trunk(height, shoulders[0].distance(shoulders[1]));
    Ok(Some(Torso { hips, chest, hips_link: 0, model_from_body, right: rightwards, height, surface }))
}

/// Points on an oval column, from below the hips up to the shoulders.
fn usual_trunk(height: f32, shoulder_width: f32) -> Vec<Vec3> {
    /// Shares of the shoulders' width: half a person's width and half their depth.
    const HALF_WIDTH: f32 = 0.45;
    const HALF_DEPTH: f32 = 0.32;
    /// Points round it, and rings between the hips and the shoulders. They are too close for gear to fall between.
    const ROUND: i32 = 48;
    const RINGS: i32 = 24;
    let size = Vec3::new(HALF_WIDTH * shoulder_width, height, HALF_DEPTH * shoulder_width);
    let ring = |level: i32| {
        let outline = (0..ROUND).map(|step| Vec2::from_angle(TAU * step as f32 / ROUND as f32));
        outline.map(move |way| Vec3::new(way.x, level as f32 / RINGS as f32, way.y) * size)
    };
    (-RINGS / 2..=RINGS).flat_map(ring).collect()
}
