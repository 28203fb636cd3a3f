//! Where arrows stand in a quiver.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};

use crate::Item;
use crate::skeleton::frame;

/// Enough to read as a sheaf.
const ARROWS: usize = 5;
/// Metres of an arrow that stand out of its quiver.
const SHOWING: f32 = 0.2;
/// The most of an arrow's length that stands out. More would look about to fall.
const MOST_SHOWING: f32 = 0.6;
/// Metres between the heads and the quiver's lowest point, so that they do not show through it.
const ABOVE_BOTTOM: f32 = 0.02;
/// Metres by which each nock stands higher than another, as no sheaf is level.
const STAGGER: f32 = 0.008;
/// How far the nocks are from the quiver's axis as a share of its width, and the heads as a share of that.
const SPREAD: f32 = 0.3;

impl Item {
    /// For a bow with a whole kit, where a few arrows stand in the quiver, nocks out, in the quiver's item frame.
    pub fn arrows_in_quiver(&self) -> impl Iterator<Item = Affine3A> {
        self.arrow.as_deref().zip(self.quiver.as_deref()).into_iter().flat_map(|(arrow, quiver)| {
            let mouth = quiver.sockets.get("mouth").copied().unwrap_or(quiver.bounds[1] * Vec3::Y);
            let bottom = quiver.bounds[0].y;
            let standing = (mouth.y + SHOWING).max(bottom + ABOVE_BOTTOM + arrow.length());
            let nock_height = standing.min(mouth.y + MOST_SHOWING * arrow.length());
            let width = quiver.grips.first().map_or(Vec3::ZERO, |grip| Vec3::new(grip.thickness, 0.0, grip.depth));
            (0..ARROWS).map(move |index| {
                let outwards = Quat::from_rotation_y(TAU * index as f32 / ARROWS as f32) * Vec3::Z;
                let from_axis = outwards * width * SPREAD;
                let nock = (mouth + from_axis).with_y(nock_height + STAGGER * (index * 2 % ARROWS) as f32);
                frame(nock, (from_axis * SPREAD).with_y(bottom) - nock, outwards)
            })
        })
    }
}
