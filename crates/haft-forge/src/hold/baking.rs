//! Plays a clip through with the hold on, and writes what that changed back into the clip.

use std::collections::BTreeMap;

use glam::Vec3;
use haft_core::Local;
use haft_io::{Clip, Glb, Hung, Track};

use super::Figure;
use super::actor::Actor;
use super::posing::Posed;

/// A clip's own keys fall between these, so they must be close enough for a second hand to keep to its grip.
const KEYS_A_SECOND: f32 = 60.0;
/// A longer clip has its keys further apart, so that a file's stray key at an absurd time cannot take all the memory.
const MOST_KEYS: f32 = 36_000.0;
/// Seconds of a loop that are played before its first key, so that its ends meet.
const RUN_UP: f32 = 2.0;
/// In a joint's own units. Values that differ by less are the same, but for rounding.
const SAME: f32 = 1e-6;
/// The same for a clip's two ends, which an animator matches less exactly.
const LOOPED: f32 = 1e-2;

/// A clip with the hold in every frame.
pub struct Take {
    /// Each with its time in seconds.
    pub frames: Vec<(f32, Posed)>,
}

impl Take {
    /// `actor` has not yet been in any pose, and `first` is any pose that the same actor gave.
    pub fn new(figure: &Figure, mut actor: Actor, first: &Posed, clip: &Clip) -> Self {
        let duration = clip.duration();
        let steps = (duration * KEYS_A_SECOND).ceil().min(MOST_KEYS) as usize;
        let step = duration / steps.max(1) as f32;
        let [start, end] = [0.0, duration].map(|seconds| figure.pose_in(clip, seconds));
        let is_loop =
            start.iter().zip(&end).all(|(start, end)| start.rotation.dot(end.rotation).abs() > 1.0 - LOOPED * LOOPED);
        let run_up = if is_loop && steps > 0 { (RUN_UP * KEYS_A_SECOND) as usize } else { 0 };
        for early in (1..=run_up).rev() {
            actor.act(&mut figure.pose_in(clip, duration - step * (early % steps) as f32), step);
        }
        let frame = |index: usize| {
            let seconds = if index == steps { duration } else { step * index as f32 };
            let mut pose = figure.pose_in(clip, seconds);
            let update = actor.act(&mut pose, step);
            (seconds, first.clone().moved(pose, update))
        };
        Self { frames: (0..=steps).map(frame).collect() }
    }

    /// `beneath` gives the pose that the arms are laid over, at so many seconds.
    pub fn of_play(mut actor: Actor, first: &Posed, duration: f32, beneath: impl Fn(f32) -> Vec<Local>) -> Self {
        let frame = |index: usize| {
            let seconds = index as f32 / KEYS_A_SECOND;
            let mut pose = beneath(seconds);
            let update = actor.act(&mut pose, f32::from(index > 0) / KEYS_A_SECOND);
            (seconds, first.clone().moved(pose, update))
        };
        Self { frames: (0..=(duration * KEYS_A_SECOND).ceil() as usize).map(frame).collect() }
    }

    /// `hung` has the nodes of each prop's copies.
    pub fn write(&self, figure: &Figure, glb: &mut Glb, clip: usize, hung: &[Vec<Hung>]) {
        let own = |seconds| Some(figure.pose_in(&figure.character.clips[clip], seconds));
        glb.overlay_clip(clip, &self.tracks(figure, &Vec::from_iter(figure.rig.driven_joints()), own, hung));
    }

    /// For a clip of its own.
    pub fn whole_tracks(&self, figure: &Figure, hung: &[Vec<Hung>]) -> Vec<Track> {
        let filed = &figure.character.node_pose;
        let is_moved = |&joint: &usize| self.frames.iter().any(|(_, posed)| posed.pose[joint] != filed[joint]);
        self.tracks(figure, &Vec::from_iter((0..filed.len()).filter(is_moved)), |_| None, hung)
    }

    /// `own` gives the pose that a clip has already, at so many seconds.
    fn tracks(
        &self,
        figure: &Figure,
        joints: &[usize],
        own: impl Fn(f32) -> Option<Vec<Local>>,
        hung: &[Vec<Hung>],
    ) -> Vec<Track> {
        let mut keys = BTreeMap::<usize, Keys>::new();
        for (seconds, posed) in &self.frames {
            let own = own(*seconds);
            for &joint in joints {
                keys.entry(joint).or_default().add(*seconds, posed.pose[joint], own.as_ref().map(|own| own[joint]));
            }
            for (prop, copies) in posed.props.iter().zip(hung) {
                let copies = copies.iter().zip(posed.on_joint(figure, prop));
                for (node, local) in copies.flat_map(|(copy, place)| copy.pose(&prop.model, place, &prop.bone_motions))
                {
                    keys.entry(node).or_default().add(*seconds, local, None);
                }
            }
        }
        keys.into_iter().map(|(node, keys)| keys.into_track(node)).collect()
    }
}

/// One node, through a take.
#[derive(Default)]
struct Keys {
    track: Track,
    /// Whether its translation, its rotation and its scale ever differ from the clip's own.
    is_changed: [bool; 3],
}

impl Keys {
    fn add(&mut self, seconds: f32, local: Local, in_clip: Option<Local>) {
        let Track { translations, rotations, scales, .. } = &mut self.track;
        // Some engines go the long way round between keys of opposite sign.
        let is_flipped = rotations.last().is_some_and(|(_, last)| last.dot(local.rotation) < 0.0);
        translations.push((seconds, local.translation));
        rotations.push((seconds, if is_flipped { -local.rotation } else { local.rotation }.normalize()));
        scales.push((seconds, local.scale));
        self.is_changed[0] |= in_clip.is_none_or(|own| own.translation != local.translation);
        self.is_changed[1] |= in_clip.is_none_or(|own| own.rotation != local.rotation);
        // A part is hidden by its scale.
        self.is_changed[2] |= in_clip.map_or(local.scale == Vec3::ZERO, |own| own.scale != local.scale);
    }

    fn into_track(self, node: usize) -> Track {
        let (mut track, [moves, turns, grows]) = (self.track, self.is_changed);
        track.bone = node;
        thin(&mut track.translations, moves, |one, other| one.abs_diff_eq(other, SAME));
        thin(&mut track.rotations, turns, |one, other| one.abs_diff_eq(other, SAME));
        thin(&mut track.scales, grows, |one, other| one.abs_diff_eq(other, SAME));
        track
    }
}

/// Leaves no keys where the clip's own will do, and only the first and the last where nothing moves.
fn thin<T: Copy>(keys: &mut Vec<(f32, T)>, is_changed: bool, is_same: impl Fn(T, T) -> bool) {
    if !is_changed {
        keys.clear();
    } else if keys.len() > 2 && keys.iter().all(|key| is_same(key.1, keys[0].1)) {
        keys.drain(1..keys.len() - 1);
    }
}
