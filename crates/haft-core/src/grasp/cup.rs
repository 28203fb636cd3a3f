//! The second hand on a pistol, which closes round the first as if that were part of the grip.

use std::f32::consts::TAU;

use glam::Vec3;

use super::gun::Barrel;
use super::hold::Style;
use crate::hand::{INDEX, bone};
use crate::{Grasp, Grip, GripSurface, Hand, Hold, Item};

/// Metres between the rings that record the first hand: a quarter of a finger's width.
const RING_SPACING: f32 = 0.005;
/// Rings above the grip's centre, and below it. They cover the largest hand.
const RINGS_EACH_WAY: usize = 32;
/// Radii in each ring. With more, some would fall between the samples of skin.
const SPOKES: usize = 36;

/// Radians below the barrel that the hand points. A shooter cams it down, which lays the thumb along the frame.
const DROOP: f32 = 0.4;
/// Radians: the most diagonal that the grip may lie.
const MOST_SLANT: f32 = 0.7;
/// Radians by which the heel of the palm is brought in to the grip, behind the first hand's fingertips.
const HEEL_IN: f32 = -0.05;
/// Radii of the trigger finger from its knuckle down to the second hand's, which then passes under the guard.
const BELOW_TRIGGER_FINGER: f32 = 2.0;

/// The first hand, as the second finds it.
#[derive(Clone, Debug)]
pub struct Cupped {
    /// Its skin, about the grip's axis.
    pub surface: GripSurface,
    /// In the item frame: the place beside which the second hand's index knuckle would rather be.
    pub under_guard: Vec3,
}

impl Hold {
    /// The other hand's hold of a pistol that `main` holds with `grasp`, solved at the same `item_scale`.
    pub(crate) fn cupping(item: &Item, main: &Hand, grasp: &Grasp, item_scale: f32) -> Self {
        let grip = item.grips.first().cloned().unwrap_or(Grip::new(0.0, 0.0, 0.0));
        let grip_from_item = grip.item_from_grip().inverse();
        let skin = main.flesh.points(&grasp.item_from_bones);
        let surface = surface_round(skin.map(|point| grip_from_item.transform_point3(point)));

        let index = &main.digits[INDEX][0];
        let knuckle = grasp.item_from_bones[bone(INDEX, 0)].transform_point3(index.start);
        let is_mitten = main.digits.len() == INDEX + 1;
        let drop = if is_mitten { 0.0 } else { BELOW_TRIGGER_FINGER * index.radius / item_scale };
        Self {
            style: Style::Cup,
            slant: (grip.rake() - DROOP).clamp(-MOST_SLANT, MOST_SLANT),
            roll: HEEL_IN,
            cupped: Some(Cupped { surface, under_guard: knuckle - grip.axis * drop }),
            barrel: Some(Barrel::of(item)),
            ..Self::fist(grip)
        }
    }
}

/// The furthest of some points in each direction from the Y axis.
fn surface_round(points: impl Iterator<Item = Vec3>) -> GripSurface {
    let mut rings = vec![vec![0; SPOKES]; 2 * RINGS_EACH_WAY + 1];
    for point in points {
        let ring = (point.y / RING_SPACING + RINGS_EACH_WAY as f32).round() as usize;
        let turns = (point.x.atan2(point.z) / TAU).rem_euclid(1.0);
        let spoke = (turns * SPOKES as f32).round() as usize % SPOKES;
        let radius = (point.with_y(0.0).length() / GripSurface::UNIT) as u16;
        if let Some(ring) = rings.get_mut(ring) {
            ring[spoke] = radius.max(ring[spoke]);
        }
    }
    GripSurface::new(RING_SPACING, rings)
}
