//! Finds each hand's wrist and digits, and which way its palm faces.

use std::collections::BTreeMap;

use glam::Vec3;

use super::names::{Digit, Part};
use super::{RigError, RigFile, Side, Tree, shape};
use crate::skeleton::cheapest;

/// A joint nearer the wrist than this share of the next one's distance is a metacarpal, not a knuckle.
/// The second is for a chain with more joints than a finger has.
const METACARPAL_SHARE: [f32; 2] = [0.48, 0.58];
/// Joints within this many usual bone lengths of each other are in one hand.
const HAND_SPAN: f32 = 4.0;
/// How far the shape must say that a hand is the other one before its name is disbelieved, in hand reaches.
const TRUST_IN_NAMES: f32 = 0.12;

/// A hand's joints. Each chain runs outwards, and may go on past its last fleshed joint to a tip.
#[derive(Clone, Debug)]
pub struct Digits {
    pub wrist: usize,
    pub thumb: Vec<usize>,
    /// From the index finger outwards, each from its knuckle.
    pub fingers: Vec<Vec<usize>>,
}

impl Digits {
    /// From chains that may start with metacarpals, with the fingers in any order.
    pub(super) fn new(tree: &Tree, wrist: usize, thumb: Vec<usize>, mut fingers: Vec<Vec<usize>>) -> Option<Self> {
        for chain in &mut fingers {
            let share =
                METACARPAL_SHARE[usize::from(chain.iter().filter(|&&joint| tree.is_fleshed[joint]).count() > 3)];
            while matches!(chain[..], [first, next, ..] if tree.distance(wrist, first) < share * tree.distance(wrist, next))
            {
                chain.remove(0);
            }
        }
        fingers.retain(|chain| chain.iter().any(|&joint| tree.is_fleshed[joint]));
        let beside_index = *thumb.get(1).or(thumb.first())?;
        let pairs = fingers.iter().flat_map(|a| fingers.iter().map(move |b| [a[0], b[0]]));
        let ends = cheapest(pairs, |&[a, b]| -tree.distance(a, b))?;
        let across = (tree.at(ends[1]) - tree.at(ends[0])).normalize_or_zero();
        let along = (tree.at(ends[0]).midpoint(tree.at(ends[1])) - tree.at(wrist)).normalize_or_zero();
        let away_from_thumb =
            across * (tree.at(wrist) - tree.at(beside_index)).dot(across.reject_from_normalized(along)).signum();
        fingers.sort_by(|a, b| tree.at(a[0]).dot(away_from_thumb).total_cmp(&tree.at(b[0]).dot(away_from_thumb)));
        fingers.truncate(4);
        Some(Self { wrist, thumb, fingers })
    }

    pub fn knuckles_centre(&self, tree: &Tree) -> Vec3 {
        tree.at(self.fingers[0][0]).midpoint(tree.at(self.fingers[self.fingers.len() - 1][0]))
    }

    /// Unit vectors: away from the wrist, and towards the index finger's side along the knuckles.
    pub fn directions(&self, tree: &Tree) -> [Vec3; 2] {
        let (wrist, centre) = (tree.at(self.wrist), self.knuckles_centre(tree));
        let away = (centre - wrist).normalize_or(Vec3::Z);
        // A mitten has no line of knuckles, so its thumb shows the way.
        let thumbwards = (tree.at(self.thumb[self.thumb.len() - 1]) - wrist).reject_from_normalized(away);
        let along_knuckles = (tree.at(self.fingers[0][0]) - centre).try_normalize();
        [away, along_knuckles.or(thumbwards.try_normalize()).unwrap_or_else(|| away.any_orthonormal_vector())]
    }

    /// Positive if it is shaped like a right hand: the thumb lies, and the fingers curl, on the side of the palm.
    fn rightness(&self, tree: &Tree) -> f32 {
        let ([away, indexwards], centre) = (self.directions(tree), self.knuckles_centre(tree));
        let palmwards_if_right =
            indexwards.cross(away).normalize_or_zero() / centre.distance(tree.at(self.wrist)).max(f32::MIN_POSITIVE);
        let height = |joint: usize| (tree.at(joint) - centre).dot(palmwards_if_right);
        let curl = self.fingers.iter().map(|chain| height(chain[chain.len() - 1]) - height(chain[0]));
        // A mitten's plane was taken from its thumb, which therefore says nothing here.
        let thumb = self.thumb.iter().filter(|_| self.fingers.len() > 1).map(|&joint| height(joint));
        thumb.sum::<f32>() / self.thumb.len() as f32 + curl.sum::<f32>() / self.fingers.len() as f32
    }

    /// The way that it is shaped. A mirrored model's right hand is a left one.
    pub fn shaped_as(&self, tree: &Tree, named: Side) -> Side {
        let trust = TRUST_IN_NAMES * if self.fingers.len() == 1 { 3.0 } else { 1.0 };
        if self.rightness(tree) * named.sign() < -trust { named.other() } else { named }
    }

    /// By most of its joints' names, as one or two are sometimes wrong, or else by its shape.
    fn side(&self, tree: &Tree) -> Side {
        let joints = self.fingers.iter().flatten().chain(&self.thumb).chain([&self.wrist]);
        let votes: f32 = joints.filter_map(|&joint| tree.meanings[joint].side).map(Side::sign).sum();
        if votes + self.rightness(tree).clamp(-0.5, 0.5) >= 0.0 { Side::Right } else { Side::Left }
    }
}

/// The right hand and the left.
pub fn find(tree: &Tree, file: &RigFile) -> Result<[Option<Digits>; 2], RigError> {
    let mut found = by_names(tree);
    if found.is_empty() {
        found = shape::hands(tree);
    }
    let mut hands = [None, None];
    for digits in found {
        let side = digits.side(tree);
        hands[if hands[side as usize].is_none() { side } else { side.other() } as usize].get_or_insert(digits);
    }
    for side in Side::BOTH {
        let (roles, found) = (file.side(side), hands[side as usize].take());
        let chain = |names: &Vec<String>| names.iter().map(|name| tree.named(name)).collect::<Result<Vec<_>, _>>();
        let mut thumb = chain(&roles.thumb)?;
        let mut fingers =
            roles.fingers.iter().filter(|names| !names.is_empty()).take(4).map(chain).collect::<Result<Vec<_>, _>>()?;
        let mut wrist = tree.named_if_any(roles.wrist.as_ref())?;
        if let Some(found) = found.or_else(|| shape::hand_at(tree, wrist?)) {
            wrist = wrist.or(Some(found.wrist));
            thumb = if thumb.is_empty() { found.thumb } else { thumb };
            fingers = if fingers.is_empty() { found.fingers } else { fingers };
        }
        let wrist = wrist.or_else(|| wrist_of(tree, &fingers));
        let is_whole =
            |&wrist: &usize| !thumb.is_empty() && fingers.first().is_some_and(|it| tree.distance(wrist, it[0]) > 0.0);
        hands[side as usize] = wrist.filter(is_whole).map(|wrist| Digits { wrist, thumb, fingers });
    }
    Ok(hands)
}

fn by_names(tree: &Tree) -> Vec<Digits> {
    let digit_of = |joint: usize| match tree.meanings[joint].part {
        Some(part @ Part::Digit(digit)) if tree.meanings[joint].is(part) => Some((joint, digit)),
        _ => None,
    };
    let mut left: Vec<_> = tree.joints().filter_map(digit_of).collect();
    let nearest_other = |&(joint, _): &(usize, Digit)| {
        left.iter().map(|&(other, _)| tree.distance(joint, other)).filter(|&gap| gap > 0.0).fold(f32::MAX, f32::min)
    };
    let mut gaps: Vec<_> = left.iter().map(nearest_other).collect();
    gaps.sort_by(f32::total_cmp);
    let span = gaps.get(gaps.len() * 3 / 4).map_or(0.0, |gap| HAND_SPAN * gap);

    let mut hands = Vec::new();
    while let Some(first) = left.pop() {
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&(joint, _)) = group.get(done) {
            group.extend(left.extract_if(.., |&mut (other, _)| tree.distance(joint, other) < span));
            done += 1;
        }
        // Two hands that rest together are told apart by their names.
        let on = |side| Vec::from_iter(group.iter().copied().filter(|it| tree.meanings[it.0].side == Some(side)));
        let pair: Vec<_> = Side::BOTH.into_iter().filter_map(|side| hand_of(tree, &on(side))).collect();
        hands.extend(if pair.len() == 2 { pair } else { Vec::from_iter(hand_of(tree, &group)) });
    }
    // A spare or proxy skeleton moves no skin, and comes last.
    hands.sort_by_key(|hand| (!tree.is_fleshed[hand.thumb[hand.thumb.len() / 2]], hand.wrist));
    hands
}

fn hand_of(tree: &Tree, group: &[(usize, Digit)]) -> Option<Digits> {
    let mut chains = BTreeMap::<Digit, Vec<usize>>::new();
    for &(joint, digit) in group {
        // A mitten's "Fingers" may carry on from its "MiddleHand".
        let above = group.iter().find(|&&(other, it)| it != Digit::Unnumbered && tree.is_within(joint, other));
        chains.entry(above.filter(|_| digit == Digit::Unnumbered).map_or(digit, |it| it.1)).or_default().push(joint);
    }
    let thumb = chains.pop_first().filter(|(digit, _)| matches!(digit, Digit::Thumb | Digit::Numbered(0 | 1)))?.1;
    let mut fingers: Vec<_> = chains.into_values().collect();
    let depth = |joint: &usize| tree.lineage(*joint).count();
    fingers.iter_mut().for_each(|chain| chain.sort_by_key(depth));
    let wrist = wrist_of(tree, &fingers)?;
    // Siblings have no order but their distance.
    let in_order = |mut chain: Vec<usize>| {
        chain.sort_by(|a, b| {
            depth(a).cmp(&depth(b)).then(tree.distance(wrist, *a).total_cmp(&tree.distance(wrist, *b)))
        });
        chain
    };
    Digits::new(tree, wrist, in_order(thumb), fingers.into_iter().map(in_order).collect())
}

/// A joint so named above the fingers, or beside them; else the point that they all start from, or their parent.
fn wrist_of(tree: &Tree, fingers: &[Vec<usize>]) -> Option<usize> {
    let roots: Vec<_> = fingers.iter().map(|chain| chain[0]).collect();
    let parent = tree.common_parent(&roots);
    let above = parent.into_iter().flat_map(|parent| tree.lineage(parent).take(3));
    let beside = tree.joints().filter(|&joint| tree.parents[joint] == tree.parents[*roots.first().unwrap_or(&joint)]);
    let named = |part| {
        let candidates: Vec<_> = above.clone().chain(beside.clone()).filter(|&it| tree.meanings[it].is(part)).collect();
        // A mesh or the model's own node may be called "hand" too.

        candidates.iter().copied().find(|&joint| tree.is_fleshed[joint]).or(candidates.first().copied())
    };
    let start_together = || {
        let span = tree.distance(*roots.first()?, *fingers[0].last()?);
        (roots.len() > 1 && roots.iter().all(|&root| tree.distance(root, roots[0]) < 0.02 * span))
            .then(|| roots[roots.len() / 2])
    };
    named(Part::Wrist).or_else(|| named(Part::Palm)).or_else(start_together).or(parent)
}
