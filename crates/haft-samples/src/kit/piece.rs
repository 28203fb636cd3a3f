//! A weapon being put together.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use haft_io::{Model, Part};
use rayon::prelude::*;

use super::{Finish, Solid, normals};

/// Solids, gathered by their finish.
#[derive(Default)]
pub struct Piece {
    /// By the part that they are of, which is empty for the weapon itself.
    solids: BTreeMap<(&'static str, Finish), Solid>,
    grain_from_drawing: Quat,
}

impl Piece {
    /// An empty piece whose wood and steel have their grain along `axis`, in place of Y.
    pub fn grained_along(axis: Vec3) -> Self {
        Self { grain_from_drawing: Quat::from_rotation_arc(axis, Vec3::Y), ..Self::default() }
    }

    /// Adds a solid.
    pub fn add(&mut self, finish: Finish, solid: Solid) {
        self.add_to_part("", finish, solid);
    }

    /// Adds a solid to a moving part.
    pub fn add_to_part(&mut self, part: &'static str, finish: Finish, solid: Solid) {
        let gathered = self.solids.remove(&(part, finish)).unwrap_or_default();
        self.solids.insert((part, finish), gathered.with(solid));
    }

    /// Adds a solid to the front, and its reflection to the back.
    pub fn add_to_both_faces(&mut self, finish: Finish, solid: Solid) {
        self.add(finish, solid.mirrored(Vec3::Z));
    }

    /// All that there is of each finish.
    #[cfg(test)]
    pub fn solids(&self) -> impl Iterator<Item = &Solid> {
        self.solids.values()
    }

    /// One mesh for each finish of each part, with normals and vertex colours. Each is named after its part.
    pub fn into_model(self) -> Model {
        let solids: Vec<_> = self.solids.iter().enumerate().collect();
        let parts = solids.into_par_iter().map(|(material, (&key, solid))| self.part(material, key, solid));
        Model::new(parts.collect(), self.solids.keys().map(|(_, finish)| finish.material()).collect())
    }

    fn part(&self, material: usize, (name, finish): (&str, Finish), solid: &Solid) -> Part {
        let (mut part, origins) = normals::with_creases(solid);
        let colour = |origin: usize| {
            let vertex = solid.vertices[origin];
            (finish.tint(self.grain_from_drawing * vertex.position) * vertex.shade).min(Vec3::ONE).extend(1.0)
        };
        part.colours = origins.into_iter().map(colour).collect();
        (part.material, part.names) = (material, vec![name.to_owned()]);
        part
    }
}
