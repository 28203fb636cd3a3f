//! A book's surface, filled in between the directions in which it was recorded.
//!
//! A cover runs almost straight away from the spine, so radii that are blended would bulge far out of it.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::GripSurface;

/// Spokes made from each recorded one. With fewer, a cover is out by a millimetre under the fingertips.
const REFINEMENT: usize = 4;
/// The most spokes that are worth filling in between.
const MOST_SPOKES: usize = 64;

/// With straight lines between the recorded points, and covers that go on level towards the fore-edge.
pub fn filled_in(surface: &GripSurface) -> GripSurface {
    let ring = |ring: &Vec<u16>| match ring.len() {
        spokes if spokes > MOST_SPOKES => ring.clone(),
        spokes => (0..spokes * REFINEMENT).map(|spoke| radius(ring, spoke) as u16).collect(),
    };
    GripSurface::new(surface.spacing, surface.rings.iter().map(ring).collect())
}

/// In the plane of a ring, where X is towards the fore-edge and Y is out of a cover.
fn radius(ring: &[u16], fine_spoke: usize) -> f32 {
    let way = |spoke: f32| Vec2::from_angle(TAU * spoke / ring.len() as f32);
    let point = |spoke: usize| way(spoke as f32) * f32::from(ring[spoke % ring.len()]);
    let before = fine_spoke / REFINEMENT;
    if fine_spoke.is_multiple_of(REFINEMENT) {
        return ring[before].into();
    }
    let (from, chord) = match before {
        0 => (point(1), Vec2::X),
        _ if before == ring.len() - 1 => (point(before), Vec2::X),
        _ => (point(before), point(before + 1) - point(before)),
    };
    from.perp_dot(chord) / way(fine_spoke as f32 / REFINEMENT as f32).perp_dot(chord)
}
