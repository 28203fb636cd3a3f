//! How heavy an item is, and where its weight lies.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// An item as a rigid body, in the item frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mass {
    /// The whole item's.
    pub kilograms: f32,
    /// The point that it balances on.
    pub centre: Vec3,
    /// Kilogram square metres: its inertia about each of its principal axes, through the centre.
    pub moments: Vec3,
    /// Takes those axes to the item's.
    pub turn: Quat,
}

impl Mass {
    /// A body with the given figures.
    pub fn new(kilograms: f32, centre: Vec3, moments: Vec3, turn: Quat) -> Self {
        Self { kilograms, centre, moments, turn }
    }

    /// Its inertia tensor about the centre, in the item's axes.
    pub fn inertia(&self) -> Mat3 {
        let item_from_principal = Mat3::from_quat(self.turn);
        item_from_principal * Mat3::from_diagonal(self.moments) * item_from_principal.transpose()
    }
}
