//! Animation, as keys on bones.

use glam::{Quat, Vec3};
use haft_core::Local;

/// A named animation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// The name in the file.
    pub name: String,
    /// One for each bone that moves.
    pub tracks: Vec<Track>,
}

/// One bone's movement in its parent's space. Keys are seconds and values, in order, with straight lines between.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// An index into the bones or nodes that the clip belongs to.
    pub bone: usize,
    /// Empty if it stays where it rests.
    pub translations: Vec<(f32, Vec3)>,
    /// Empty if it does not turn.
    pub rotations: Vec<(f32, Quat)>,
    /// Empty if it keeps its size.
    pub scales: Vec<(f32, Vec3)>,
}

impl Clip {
    /// A clip of the given tracks.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), tracks }
    }

    /// Seconds to its last key.
    pub fn duration(&self) -> f32 {
        let ends = |track: &Track| {
            let times = [track.translations.last().map(|key| key.0), track.scales.last().map(|key| key.0)];
            times.into_iter().flatten().chain(track.rotations.last().map(|key| key.0)).fold(0.0, f32::max)
        };
        self.tracks.iter().map(ends).fold(0.0, f32::max)
    }

    /// Sets what it animates to how that is at a time. Before its first key and after its last, it holds still.
    pub fn sample(&self, seconds: f32, pose: &mut [Local]) {
        for track in &self.tracks {
            let Some(local) = pose.get_mut(track.bone) else { continue };
            local.translation = value_at(&track.translations, seconds, Vec3::lerp).unwrap_or(local.translation);
            local.rotation = value_at(&track.rotations, seconds, Quat::slerp).unwrap_or(local.rotation);
            local.scale = value_at(&track.scales, seconds, Vec3::lerp).unwrap_or(local.scale);
        }
    }
}

impl Track {
    /// A track of the given keys.
    pub fn new(bone: usize, translations: Vec<(f32, Vec3)>, rotations: Vec<(f32, Quat)>) -> Self {
        Self { bone, translations, rotations, scales: Vec::new() }
    }
}

fn value_at<T: Copy>(keys: &[(f32, T)], seconds: f32, between: fn(T, T, f32) -> T) -> Option<T> {
    let next = keys.partition_point(|key| key.0 <= seconds);
    let (before, after) = (keys.get(next.saturating_sub(1))?, keys.get(next).or(keys.last())?);
    Some(if after.0 > before.0 {
        between(before.1, after.1, (seconds - before.0) / (after.0 - before.0))
    } else {
        before.1
    })
}
