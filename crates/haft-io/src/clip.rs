//! Animation, as keys on bones.

use glam::{Quat, Vec3};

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
}

impl Clip {
    /// A clip of the given tracks.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), tracks }
    }
}

impl Track {
    /// A track of the given keys.
    pub fn new(bone: usize, translations: Vec<(f32, Vec3)>, rotations: Vec<(f32, Quat)>) -> Self {
        Self { bone, translations, rotations }
    }
}
