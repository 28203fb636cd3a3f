//! Finds the spine, the head, the collarbones and the legs. Names for these vary too much to trust, so the skin says.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use crate::rig::Tree;
use crate::skeleton::cheapest;
use crate::{Arm, Side, Skin, Torso};

/// The most joints of a spine that are turned. More would look no smoother.
pub const SPINE_JOINTS: usize = 3;
/// Shares of the way from the hips down to the soles, where the skin is surely a thigh's, and surely a shin's.
const THIGH: Range<f32> = 0.2..0.4;
const SHIN: Range<f32> = 0.62..0.8;
/// The same, for where a knee and an ankle are.
const HIGHEST_KNEE: f32 = 0.38;
const ANKLE: f32 = 0.92;
/// Shares of the way from the elbow to the wrist at which a twist joint may lie.
const ALONG_FOREARM: Range<f32> = 0.2..0.95;

#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub thigh: usize,
    pub knee: usize,
    pub ankle: Option<usize>,
    /// A foot is often not below its knee at all, but driven from the root.
    pub ankle_in_model: Vec3,
}

/// Joints, as far as the rig has them.
#[derive(Clone, Debug, Default)]
pub struct Limbs {
    pub spine: Vec<usize>,
    pub neck: Option<usize>,
    pub head: Option<usize>,
    pub collarbones: [Option<usize>; 2],
    pub twists: [Option<usize>; 2],
    pub legs: [Option<Leg>; 2],
}

impl Limbs {
    pub fn find(tree: &Tree, skin: &Skin, arms: &[Option<Arm>; 2], torso: Option<&Torso>) -> Self {
        let [Some(right), Some(left)] = arms else { return Self::default() };
        let collarbones = [(right, left), (left, right)].map(|(arm, other)| {
            let above = tree.lineage(arm.shoulder).skip(1).take_while(|&joint| !tree.is_within(other.shoulder, joint));
            above.last().filter(|&joint| tree.distance(joint, arm.shoulder) > 0.0)
        });
        let of_arms = Self { collarbones, twists: [right, left].map(|arm| twist(tree, arm)), ..Self::default() };
        let Some(torso) = torso else { return of_arms };

        let vertices = Vertices::new(tree, skin, torso);
        let legs = Side::BOTH.map(|side| vertices.leg(side));
        let carries_arms = |joint: usize| tree.is_within(right.shoulder, joint);
        let carries_legs = |joint: usize| legs.iter().flatten().any(|leg| tree.is_within(leg.thigh, joint));
        let head = vertices.head(|joint| {
            let is_of_arm = |arm: &Arm| tree.is_within(joint, collarbones[arm.side as usize].unwrap_or(arm.shoulder));
            !(carries_arms(joint) || is_of_arm(right) || is_of_arm(left)) && tree.is_within(joint, torso.chest)
        });
        let neck = head.and_then(|head| tree.lineage(head).skip(1).take_while(|&it| !carries_arms(it)).last());
        let above_hips = tree.lineage(torso.chest).take_while(|&joint| joint != torso.hips && !carries_legs(joint));
        let spine = if tree.is_within(torso.chest, torso.hips) { evenly(above_hips.collect()) } else { Vec::new() };
        Self { spine, neck, head, legs, ..of_arms }
    }

    pub fn ankles(&self) -> impl Iterator<Item = usize> + use<> {
        self.legs.into_iter().filter_map(|leg| leg?.ankle)
    }

    /// Every one of them.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        let sided = self.collarbones.into_iter().chain(self.twists).flatten();
        let legs = self.legs.into_iter().flatten().flat_map(|leg| [leg.thigh, leg.knee]).chain(self.ankles());
        self.spine.iter().copied().chain(self.neck).chain(self.head).chain(sided).chain(legs)
    }
}

/// A few of a chain that is given from the top down, with both its ends, from the bottom up.
fn evenly(chain: Vec<usize>) -> Vec<usize> {
    let last = chain.len().saturating_sub(1);
    let picks = (0..SPINE_JOINTS).rev().filter_map(|pick| chain.get(pick * last / (SPINE_JOINTS - 1)));
    let mut picks: Vec<_> = picks.copied().collect();
    picks.dedup();
    picks
}

/// The joint nearest the wrist that moves the forearm's skin and lies along its bone.
fn twist(tree: &Tree, arm: &Arm) -> Option<usize> {
    let (elbow, bone) = (tree.at(arm.elbow), tree.at(arm.wrist) - tree.at(arm.elbow));
    let share = |joint: usize| (tree.at(joint) - elbow).dot(bone) / bone.length_squared();
    let is_on_bone = |joint: usize| (tree.at(joint) - elbow).reject_from(bone).length() < 0.05 * bone.length();
    let of_forearm = tree.joints().filter(|&it| tree.is_within(it, arm.elbow) && !tree.is_within(it, arm.wrist));
    let along = of_forearm.filter(|&it| tree.is_fleshed[it] && is_on_bone(it) && ALONG_FOREARM.contains(&share(it)));
    cheapest(along, |&joint| -share(joint))
}

/// Each vertex in the body's frame with the joint that moves it most. On a bare skeleton the joints stand in for them.
struct Vertices<'a> {
    tree: &'a Tree,
    torso: &'a Torso,
    all: Vec<(Vec3A, usize)>,
}

impl<'a> Vertices<'a> {
    fn new(tree: &'a Tree, skin: &Skin, torso: &'a Torso) -> Self {
        let body_from_model = torso.model_from_body.inverse();
        let on_skin = skin.positions.iter().zip(&skin.influences).map(|(&at, it)| (at, it.strongest()));
        let bones = tree.joints().filter(|_| skin.positions.is_empty()).filter_map(|it| Some((it, tree.parents[it]?)));
        let on_bones = bones.flat_map(|(joint, parent)| {
            [0.25, 0.5, 0.75].map(|share| (tree.at(parent).lerp(tree.at(joint), share), parent))
        });
        let all = on_skin.chain(on_bones).map(|(at, joint)| (body_from_model.transform_point3a(at.into()), joint));
        Self { tree, torso, all: all.collect() }
    }

    /// The joint that moves the most of some vertices.
    fn owner(&self, is_counted: impl Fn(Vec3A, usize) -> bool) -> Option<usize> {
        let mut counts = vec![0; self.tree.parents.len()];
        self.all.iter().filter(|&&(at, joint)| is_counted(at, joint)).for_each(|&(_, joint)| counts[joint] += 1);
        cheapest(self.tree.joints().filter(|&joint| counts[joint] > 0), |&joint| -counts[joint] as f32)
    }

    fn head(&self, may_be: impl Fn(usize) -> bool) -> Option<usize> {
        let named = self.tree.joints().filter(|&joint| self.tree.meanings[joint].is_head() && may_be(joint));
        let allowed: Vec<_> = self.tree.joints().map(&may_be).collect();
        cheapest(named, |&joint| self.tree.lineage(joint).count() as f32)
            .or_else(|| self.owner(|at, joint| at.y > self.torso.height && allowed[joint]))
    }

    fn leg(&self, side: Side) -> Option<Leg> {
        let (tree, torso) = (self.tree, self.torso);
        let is_low: Vec<_> = tree.joints().map(|joint| !tree.is_within(joint, torso.chest)).collect();
        let soles = self.all.iter().filter(|it| is_low[it.1]).map(|it| it.0.y).fold(0.0, f32::min);
        let is_of_leg = |joint: usize| is_low[joint] && !tree.is_within(torso.chest, joint);
        let owner_of = |band: Range<f32>| {
            let is_there = |at: Vec3A| at.x * torso.right * side.sign() > 0.0 && band.contains(&(at.y / soles));
            self.owner(|at, joint| is_there(at) && is_of_leg(joint))
        };
        let body_from_model = torso.model_from_body.inverse();
        let in_body = |joint: usize| body_from_model.transform_point3(tree.at(joint));
        let shin = owner_of(SHIN)?;
        let knee = tree.lineage(shin).take_while(|&it| is_of_leg(it) && in_body(it).y / soles > HIGHEST_KNEE).last()?;
        // A thigh may start with a twist joint below it or a pelvic bone above it. Its own joint is out to the side.
        let is_out = |joint: usize| in_body(joint).x.abs() > 0.4 * in_body(knee).x.abs().min(0.2 * torso.height);
        let thigh =
            tree.lineage(knee).skip(1).take_while(|&it| is_of_leg(it) && is_out(it)).last().or(owner_of(THIGH))?;
        let below = tree.joints().filter(|&joint| joint != knee && tree.is_within(joint, knee));
        let is_of_foot = |joint: &usize| *joint != knee && in_body(*joint).y / soles > SHIN.end;
        let foot = cheapest(below, |&joint| (in_body(joint).y / soles - ANKLE).abs()).filter(is_of_foot);
        let ankle = foot.and_then(|foot| tree.lineage(foot).take_while(is_of_foot).last());
        let ankle_in_body = foot.map_or(in_body(knee).with_y(ANKLE * soles), in_body);
        let ankle_in_model = torso.model_from_body.transform_point3(ankle_in_body);
        (thigh != knee).then_some(Leg { thigh, knee, ankle, ankle_in_model })
    }
}
