//! A source's own animations, as movements of an item's parts.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::pose::Similarity;

/// One of the source's own animations. The GLB has it too, under the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PartClip {
    /// Its name in the source.
    pub name: String,
    /// One for each part that moves.
    pub tracks: Vec<PartTrack>,
}

/// One part's movement against its parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PartTrack {
    /// An index into [`Item::parts`](crate::Item::parts). `None` is the item itself, which a hand does not let move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
    /// In order, with straight lines between: the seconds, a shift in metres, and a turn and a scale about the pivot.
    pub keys: Vec<(f32, Vec3, Quat, f32)>,
}

impl PartClip {
    /// A clip of the given tracks.
    pub fn new(name: impl Into<String>, tracks: Vec<PartTrack>) -> Self {
        Self { name: name.into(), tracks }
    }

    /// Seconds to its last key.
    pub fn duration(&self) -> f32 {
        self.tracks.iter().filter_map(|track| Some(track.keys.last()?.0)).fold(0.0, f32::max)
    }

    /// `None` if it does not move that part.
    pub(crate) fn motion_of(&self, part: usize, seconds: f32) -> Option<Similarity> {
        let keys = &self.tracks.iter().find(|track| track.part == Some(part))?.keys;
        let next = keys.partition_point(|key| key.0 <= seconds);
        let (before, after) = (keys.get(next.saturating_sub(1))?, keys.get(next).or(keys.last())?);
        let [from, to] = [before, after].map(|&(_, shift, rotation, scale)| Similarity {
            rotation,
            translation: shift.into(),
            scale,
        });
        Some(if after.0 > before.0 { from.towards(to, (seconds - before.0) / (after.0 - before.0)) } else { from })
    }
}

impl PartTrack {
    /// A track of the given keys.
    pub fn new(part: Option<usize>, keys: Vec<(f32, Vec3, Quat, f32)>) -> Self {
        Self { part, keys }
    }
}
