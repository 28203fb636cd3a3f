//! The changes that the studio can make, and the keys that each one writes.

use bevy::prelude::*;
use bevy_haft::Placement;
use haft_core::Item;
use haft_forge::{Direction, Spec};
use toml_edit::Value;

/// Which of the files that are being edited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum File {
    Spec(usize),
    Pose(usize),
    Project,
}

/// Values for some keys of one file, or `None` to remove them. It is undone as one step.
pub struct Edit {
    pub file: File,
    pub changes: Vec<(Vec<String>, Option<Value>)>,
}

/// To a tenth of a millimetre, so that the file stays readable.
pub fn number(value: f32) -> Value {
    ((f64::from(value) * 1e4).round() / 1e4 + 0.0).into()
}

pub fn numbers<const N: usize>(values: impl Into<[f32; N]>) -> Value {
    values.into().into_iter().map(number).collect()
}

impl File {
    /// `keys` are joined by dots.
    pub fn set(self, keys: &str, value: impl Into<Value>) -> Edit {
        Edit { file: self, changes: Vec::new() }.and(keys, Some(value.into()))
    }

    /// `None` unless it is a key and a value, as a doubt's lines are.
    pub fn write_line(self, line: &str) -> Option<Edit> {
        let (key, value) = line.split_once(" = ")?;
        Some(self.set(key, value.parse::<Value>().ok()?))
    }

    pub fn reset(self, keys: &str) -> Edit {
        Edit { file: self, changes: Vec::new() }.and(keys, None)
    }
}

impl Edit {
    pub fn and(mut self, keys: &str, value: Option<Value>) -> Self {
        self.changes.push((keys.split('.').map(str::to_owned).collect(), value));
        self
    }

    /// Reverses the item's +Y, which is its `"tip"`, or its +Z, which is its `"side"`.
    pub fn flip(item: usize, key: &str, spec: &Spec, built: &Item) -> Self {
        let (stated, axis) = if key == "tip" { (spec.tip, Vec3::Y) } else { (spec.side, Vec3::Z) };
        // The build may not have caught up with the last flip.
        let in_source = match stated {
            Some(Direction::Exact(vector)) => vector,
            _ => built.source_to_item.inverse().transform_vector3(axis),
        };
        File::Spec(item).set(key, numbers(-in_source.normalize()))
    }

    /// `pose` is `"hip"` or `"aim"`.
    pub fn store_pose(item: usize, pose: &str, place: Placement) -> Self {
        let turn = place.turn.map(|degrees| (degrees * 100.0).round() / 100.0);
        File::Pose(item)
            .set(&format!("{pose}.position"), numbers(place.position))
            .and(&format!("{pose}.turn"), Some(numbers(turn)))
    }

    /// Gives a layer a name in place of any that it had. With no new name it is forgotten. Names may hold dots.
    pub fn name_layer(layer: usize, old: Option<&str>, new: Option<&str>) -> Self {
        let named = [(old, None), (new, Some((layer as i64).into()))].into_iter();
        let change = |(name, value): (Option<&str>, _)| Some((vec!["layers".to_owned(), name?.to_owned()], value));
        Self { file: File::Project, changes: named.filter_map(change).collect() }
    }
}
