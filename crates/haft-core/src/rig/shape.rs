//! Finds hands in a skeleton whose names say nothing: a joint from which three to six chains fan out one way.

use super::{Digits, Tree};
use crate::skeleton::cheapest;

/// The cosine within which every digit's end lies of their mean, from the wrist. Limbs spread wider.
const FAN: f32 = 0.3;
/// Joints in the longest path from a wrist to a fingertip.
const DEEPEST: usize = 8;

/// The likeliest first.
pub fn hands(tree: &Tree) -> Vec<Digits> {
    let fans: Vec<_> = tree.joints().filter(|&joint| fan(tree, joint).is_some()).collect();
    let outermost =
        fans.iter().filter(|&&joint| !fans.iter().any(|&other| other != joint && tree.is_within(joint, other)));
    let mut hands: Vec<_> = outermost.filter_map(|&joint| hand_at(tree, wrist_above(tree, joint))).collect();
    // Toes, hair and skirts fan out too, but with no digit set apart from the rest.
    hands.sort_by(|a, b| thumbness(tree, b).total_cmp(&thumbness(tree, a)));
    hands
}

pub fn hand_at(tree: &Tree, wrist: usize) -> Option<Digits> {
    let mut chains = chains(tree, wrist, 0)?;
    let heading = |chain: &Vec<usize>| (tree.at(chain[chain.len() - 1]) - tree.at(wrist)).normalize_or_zero();
    let usual = chains.iter().map(heading).sum::<glam::Vec3>();
    let thumb = chains.remove(cheapest(0..chains.len(), |&chain| heading(&chains[chain]).dot(usual))?);
    Digits::new(tree, wrist, thumb, chains)
}

fn fan(tree: &Tree, joint: usize) -> Option<Vec<Vec<usize>>> {
    let chains = chains(tree, joint, 0)?;
    let headings: Vec<_> =
        chains.iter().map(|chain| (tree.at(chain[chain.len() - 1]) - tree.at(joint)).normalize_or_zero()).collect();
    let usual = headings.iter().sum::<glam::Vec3>().normalize_or_zero();
    let is_fan = (3..=6).contains(&chains.len()) && headings.iter().all(|heading| heading.dot(usual) > FAN);
    (is_fan && limbs(tree, joint).count() > 1).then_some(chains)
}

/// The children that carry on to further joints. A lone leaf is a tip or a corrective.
fn limbs(tree: &Tree, joint: usize) -> impl Iterator<Item = usize> {
    tree.children[joint]
        .iter()
        .copied()
        .filter(|&child| !tree.children[child].is_empty() && !tree.meanings[child].is_helper)
}

/// The unbranched runs that end below a joint. `None` if it goes too deep to be a hand.
fn chains(tree: &Tree, joint: usize, depth: usize) -> Option<Vec<Vec<usize>>> {
    let mut found = Vec::new();
    for limb in limbs(tree, joint) {
        let mut below = if depth < DEEPEST { chains(tree, limb, depth + 1)? } else { return None };
        match &mut below[..] {
            [] => {
                below.push(vec![limb, cheapest(tree.children[limb].iter().copied(), |&it| -tree.distance(limb, it))?])
            }
            [only] => only.insert(0, limb),
            _ => {}
        }
        found.extend(below);
    }
    Some(found)
}

/// The digits' common parent may be in mid-palm, with the wrist about as far behind it as the knuckles are ahead.
fn wrist_above(tree: &Tree, joint: usize) -> usize {
    let (Some(parent), Some(hand)) = (tree.parents[joint], hand_at(tree, joint)) else { return joint };
    let length = |chain: &Vec<usize>| tree.distance(joint, chain[chain.len() - 1]);
    let to_fingertips = hand.fingers.iter().map(length).fold(0.0, f32::max);
    if (0.1..0.95).contains(&(tree.distance(parent, joint) / to_fingertips)) { parent } else { joint }
}

fn thumbness(tree: &Tree, hand: &Digits) -> f32 {
    let reach = hand.knuckles_centre(tree).distance(tree.at(hand.wrist)).max(f32::MIN_POSITIVE);
    let is_fleshed = hand.fingers.iter().flatten().any(|&joint| tree.is_fleshed[joint]);
    let joints = hand.fingers.iter().map(|chain| chain.len().min(3)).sum::<usize>();
    f32::from(is_fleshed) * joints as f32 * (1.1 - tree.distance(hand.thumb[0], hand.wrist) / reach)
}
