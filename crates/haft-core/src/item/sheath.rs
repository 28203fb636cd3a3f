//! The way out of a scabbard or a holster.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::pose::Similarity;

/// The arc along which an item leaves its scabbard. While it is right in, the two have the same frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sheath {
    /// The middle of the opening.
    pub mouth: Vec3,
    /// The unit direction in which the item passes that on its way in.
    pub inwards: Vec3,
    /// The axis about which that direction turns further in, times the radians in a metre. Zero is straight.
    pub curvature: Vec3,
    /// Metres along the arc, after which the item is clear.
    pub depth: f32,
}

impl Sheath {
    /// An arc with the given figures.
    pub fn new(mouth: Vec3, inwards: Vec3, curvature: Vec3, depth: f32) -> Self {
        Self { mouth, inwards, curvature, depth }
    }

    /// From the item to the scabbard, once it is a `share` of the way out. A negative share goes on inwards.
    pub fn scabbard_from_item(&self, share: f32) -> Affine3A {
        self.drawn(share).to_affine()
    }

    pub(crate) fn drawn(&self, share: f32) -> Similarity {
        let distance = -self.depth * share;
        let half_turn = self.curvature * distance / 2.0;
        let half_angle = half_turn.length();
        let chord_over_arc = if half_angle > 0.0 { half_angle.sin() / half_angle } else { 1.0 };
        let chord = Quat::from_scaled_axis(half_turn) * self.inwards * distance * chord_over_arc;
        let turned = Similarity::IDENTITY.turned_about(self.mouth.into(), Quat::from_scaled_axis(2.0 * half_turn));
        Similarity::shift(chord.into()) * turned
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_far_end_of_a_quarter_circle_comes_out_through_the_mouth() {
        let sheath = Sheath::new(Vec3::Y * 0.1, Vec3::Y, Vec3::X, std::f32::consts::FRAC_PI_2);
        let (far_end, out) = (Vec3::new(0.0, 1.1, 1.0), sheath.scabbard_from_item(1.0));
        assert!(out.transform_point3(far_end).abs_diff_eq(sheath.mouth, 1e-5));
        assert!(out.transform_vector3(Vec3::Z).abs_diff_eq(sheath.inwards, 1e-5));
    }
}
