//! Takes a source's animations of its nodes to movements of the item's parts.

use std::collections::BTreeSet;

use glam::{Affine3A, Quat, Vec3};
use haft_core::{Local, PartClip, PartTrack};
use haft_io::{Clip, Model, Track};

use super::{Member, members};
use crate::geometry::mesh::bounds;
use crate::geometry::numbers::best_by;

/// Between a clip's own keys, so that a part on a turning arm keeps to its arc.
const SAMPLES_A_SECOND: f32 = 30.0;
/// A longer clip has its samples further apart, so that a stray key at an absurd time cannot take all the memory.
const MOST_SAMPLES: f32 = 3600.0;
/// Seconds before a sudden step at which a key holds the old value.
const STEP_TIME: f32 = 1e-3;
/// A share of the model's size, or of a quaternion or a scale. A key that is this near to the line between its
/// neighbours is left out.
const SLACK: f32 = 1e-4;

type Key = (f32, Vec3, Quat, f32);

/// In the source's coordinates.
pub fn of(model: &Model, members: &[Member]) -> Vec<PartClip> {
    if model.clips.is_empty() {
        return Vec::new();
    }
    let (rest, body) = (rest_pose(model), body_node(model, members));
    let at_rest = places(model, &rest);
    let [low, high] = bounds(model.parts.iter().flat_map(|part| part.positions.iter().copied()));
    // A link of Haft's making goes with whatever it hangs from.
    let node_of = |part: Option<usize>| {
        let mut lineage = std::iter::successors(part, |&part| members[part].parent);
        lineage.find_map(|part| members[part].nodes.first().copied()).or(body)
    };
    let converted = |(number, clip): (usize, &Clip)| {
        let owners = std::iter::once(None).chain((0..members.len()).map(Some));
        let mut tracks = Vec::from_iter(owners.map(|part| PartTrack::new(part, Vec::new())));
        for seconds in times(clip) {
            let mut pose = rest.clone();
            clip.sample(seconds, &mut pose);
            let now = places(model, &pose);
            let motion = |part| node_of(part).map_or(Affine3A::IDENTITY, |node| now[node] * at_rest[node].inverse());
            for PartTrack { part, keys, .. } in &mut tracks {
                let above = part.map_or(Affine3A::IDENTITY, |part| motion(members[part].parent));
                let pivot = part.map_or(Vec3::ZERO, |part| members[part].pivot);
                let whole = key(seconds, above.inverse() * motion(*part), pivot, keys.last());
                keys.push(part.and_then(|part| members[part].weight).map_or(whole, |weight| weakened(whole, weight)));
            }
        }
        tracks.iter_mut().for_each(|track| thin(&mut track.keys, low.distance(high)));
        tracks.retain(|track| !track.keys.is_empty());
        let name = if clip.name.is_empty() { format!("clip_{number}") } else { clip.name.clone() };
        (!tracks.is_empty()).then(|| PartClip::new(name, tracks))
    };
    model.clips.iter().enumerate().filter_map(converted).collect()
}

fn weakened((seconds, shift, rotation, scale): Key, weight: f32) -> Key {
    (seconds, shift * weight, Quat::IDENTITY.slerp(rotation, weight), 1.0 + (scale - 1.0) * weight)
}

/// `new_from_old` must keep angles, and not mirror.
pub fn moved(clip: &PartClip, new_from_old: Affine3A) -> PartClip {
    let (turn, origin) =
        (Local::from_affine(new_from_old).rotation, new_from_old.inverse().transform_point3(Vec3::ZERO));
    let mut clip = clip.clone();
    for PartTrack { part, keys, .. } in &mut clip.tracks {
        for (_, shift, rotation, scale) in keys {
            // The item's own pivot is its origin, which is now another point.
            let of_origin = if part.is_none() { *rotation * origin * *scale - origin } else { Vec3::ZERO };
            *shift = new_from_old.transform_vector3(*shift + of_origin);
            *rotation = (turn * *rotation * turn.conjugate()).normalize();
        }
    }
    clip
}

/// The node that the item itself moves with: the one that all its bones are below, or else that of its largest plain mesh.
pub fn body_node(model: &Model, members: &[Member]) -> Option<usize> {
    let bones = || model.bones.iter().filter_map(|bone| bone.node);
    if let Some(first) = bones().next() {
        return model.lineage(first).find(|&top| bones().all(|bone| model.lineage(bone).any(|node| node == top)));
    }
    let plain =
        model.parts.iter().filter(|part| part.node.is_some_and(|it| members::above(model, members, it).is_none()));
    let size = |[low, high]: [Vec3; 2]| low.distance(high);
    best_by(plain, |part| size(bounds(part.positions.iter().copied())))?.node
}

/// Whether any clip takes a node from where it rests.
pub fn moves(model: &Model, node: usize) -> bool {
    let Local { translation, rotation, scale } = model.nodes[node].rest;
    let differs =
        |keys: &[(f32, Vec3)], rest: Vec3| keys.iter().any(|key| key.1.distance(rest) > SLACK * rest.length());
    model.clips.iter().flat_map(|clip| &clip.tracks).filter(|track| track.bone == node).any(|track| {
        let turns = track.rotations.iter().any(|key| (key.1 * rotation.conjugate()).xyz().length() > SLACK);
        turns || differs(&track.translations, translation) || differs(&track.scales, scale)
    })
}

pub fn rest_pose(model: &Model) -> Vec<Local> {
    model.nodes.iter().map(|node| node.rest).collect()
}

/// Where each node is in the model.
pub fn places(model: &Model, pose: &[Local]) -> Vec<Affine3A> {
    let place = |node| model.lineage(node).fold(Affine3A::IDENTITY, |below, node| pose[node].to_affine() * below);
    (0..pose.len()).map(place).collect()
}

/// Rising, from 0.
fn times(clip: &Clip) -> Vec<f32> {
    let steps = (clip.duration() * SAMPLES_A_SECOND).ceil().clamp(1.0, MOST_SAMPLES);
    let mut times = Vec::from_iter((0..=steps as usize).map(|step| clip.duration() * step as f32 / steps));
    for Track { translations, rotations, scales, .. } in &clip.tracks {
        let of_vectors = [translations, scales].map(|keys| Vec::from_iter(keys.iter().map(|key| key.0)));
        for own in of_vectors.into_iter().chain([rotations.iter().map(|key| key.0).collect()]) {
            times.extend(own.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0] - STEP_TIME));
            times.extend(own);
        }
    }
    // The bits of numbers that are not negative are in their order.
    let unique = BTreeSet::from_iter(times.into_iter().map(|seconds| (seconds.max(0.0) + 0.0).to_bits()));
    unique.into_iter().map(f32::from_bits).collect()
}

fn key(seconds: f32, motion: Affine3A, pivot: Vec3, before: Option<&Key>) -> Key {
    // Below a part that has shrunk to nothing, there is no telling.
    let motion = if motion.is_finite() { motion } else { Affine3A::IDENTITY };
    let Local { rotation, scale, .. } = Local::from_affine(motion);
    let is_flipped = before.map_or(Quat::IDENTITY, |key| key.2).dot(rotation) < 0.0;
    let rotation = if is_flipped { -rotation } else { rotation };
    (seconds, motion.transform_point3(pivot) - pivot, rotation, scale.abs().element_sum() / 3.0)
}

/// Leaves none if nothing moves.
fn thin(keys: &mut Vec<Key>, size: f32) {
    let is_near = |key: &Key, shift: Vec3, rotation: Quat, scale: f32| {
        key.1.distance(shift) < SLACK * size && key.2.abs_diff_eq(rotation, SLACK) && (key.3 - scale).abs() < SLACK
    };
    if keys.iter().all(|key| is_near(key, Vec3::ZERO, Quat::IDENTITY, 1.0)) {
        return keys.clear();
    }
    let is_straight = |run: &[Key]| {
        let (from, to) = (run[0], run[run.len() - 1]);
        run.iter().all(|key| {
            let share = (key.0 - from.0) / (to.0 - from.0);
            is_near(key, from.1.lerp(to.1, share), from.2.slerp(to.2, share), from.3 + (to.3 - from.3) * share)
        })
    };
    let mut kept = vec![0];
    for next in 2..keys.len() {
        if !is_straight(&keys[kept[kept.len() - 1]..=next]) {
            kept.push(next - 1);
        }
    }
    kept.extend((keys.len() > 1).then(|| keys.len() - 1));
    *keys = kept.into_iter().map(|index| keys[index]).collect();
}
