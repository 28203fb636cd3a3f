//! Solids bound to joints.

use haft_io::{Influence, Part};

use super::METRES_PER_MILLIMETRE;
use crate::kit::Solid;

/// A share smaller than this is dropped, so that a finger does not tug at its neighbour.
const LEAST_SHARE: f32 = 0.02;

/// The surfaces of one material, and what moves each vertex.
#[derive(Default)]
pub struct Skin {
    solid: Solid,
    influences: Vec<Influence>,
}

impl Skin {
    /// Adds a solid that follows one joint.
    pub fn add_rigid(&mut self, solid: Solid, joint: usize) {
        let influences = vec![influence(vec![(joint, 1.0)]); solid.vertices.len()];
        self.add(solid, influences);
    }

    /// Adds a solid, with an influence for each of its vertices.
    pub fn add(&mut self, solid: Solid, influences: Vec<Influence>) {
        self.influences.extend(influences);
        self.solid = std::mem::take(&mut self.solid).with(solid);
    }

    /// The skin, in metres.
    pub fn into_part(self, material: usize) -> Part {
        let normals = self.solid.smooth_normals();
        let positions = self.solid.vertices.iter().map(|vertex| vertex.position * METRES_PER_MILLIMETRE);
        let mut part = Part::new(positions.collect(), self.solid.triangles);
        (part.material, part.normals, part.influences) = (material, normals, self.influences);
        part
    }
}

/// The four greatest of some joints' shares, scaled to sum to 1.
pub fn influence(mut shares: Vec<(usize, f32)>) -> Influence {
    shares.retain(|&(_, share)| share >= LEAST_SHARE);
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares.truncate(4);
    let total: f32 = shares.iter().map(|&(_, share)| share).sum();
    let mut influence = Influence::default();
    for (slot, (joint, share)) in shares.into_iter().enumerate() {
        (influence.bones[slot], influence.weights[slot]) = (joint as u16, share / total);
    }
    influence
}
