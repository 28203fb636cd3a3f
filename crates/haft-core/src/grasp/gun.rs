//! How a gun's two grips lie in the hands, so that neither wrist need break to aim it.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Affine3A, Vec3};

use super::trigger::Fingering;
use crate::{Grip, GripSurface, Hold, Item, ThumbPlace};

/// Radians by which the wrist comes round behind a pistol, so that the thumb can lie along its other side.
const PISTOL_ROLL: f32 = 0.2;
/// Radians by which a fore-end is turned, so that it lies in an upturned palm.
const CRADLE_ROLL: f32 = -1.5;
/// Radians by which the hand under a fore-end points towards the muzzle, as its forearm comes from behind.
const CRADLE_SLANT: f32 = 0.7;
/// Metres from the middle of a grip's front strap to the trigger, where none was measured.
const USUAL_TRIGGER: Vec3 = Vec3::new(0.0, 0.035, 0.02);
/// Metres from a pistol's grip to its muzzle, likewise.
const USUAL_MUZZLE: Vec3 = Vec3::new(0.0, 0.08, 0.17);
/// Radians below the barrel that a hand may point with its wrist at ease. A grip raked more is held diagonally.
const EASY_DROOP: f32 = 0.45;
/// Radians: the most diagonal that a grip may lie. Beyond it the little finger has nothing to close on.
const MOST_SLANT: f32 = 0.8;
/// Metres. A gun that reaches further than this behind its grip has a stock.
const LONGEST_BUTT: f32 = 0.15;

/// A pistol's barrel, along which the thumbs lie.
#[derive(Clone, Copy, Debug)]
pub struct Barrel {
    pub muzzle: Vec3,
    /// Unit vectors.
    pub forward: Vec3,
    pub up: Vec3,
}

impl Barrel {
    /// In the item frame.
    pub fn of(item: &Item) -> Self {
        let muzzle = item.sockets.get("muzzle").copied().filter(|point| point.is_finite());
        Self { muzzle: muzzle.unwrap_or(USUAL_MUZZLE), forward: Vec3::Z, up: Vec3::Y }
    }

    pub fn moved(self, new_from_old: Affine3A) -> Self {
        let [forward, up] = [self.forward, self.up].map(|way| new_from_old.transform_vector3(way).normalize_or_zero());
        Self { muzzle: new_from_old.transform_point3(self.muzzle), forward, up }
    }
}

impl Hold {
    /// With the index finger out on the trigger.
    pub(super) fn with_trigger(mut self, item: &Item) -> Self {
        let usual_in_grip = USUAL_TRIGGER + Vec3::Z * self.grip.depth / 2.0;
        let usual = self.grip.item_from_grip().transform_point3(usual_in_grip);
        let trigger = item.sockets.get("trigger").copied().unwrap_or(usual);
        self.trigger = Some(trigger).filter(|point| point.is_finite());
        self.fingering = self.trigger.map(|trigger| Fingering::of(item, trigger));

        let droop = self.grip.rake() - EASY_DROOP;
        if droop <= 0.0 {
            return Self { roll: PISTOL_ROLL, barrel: Some(Barrel::of(item)), ..self };
        }
        if self.grip.point.z - item.bounds[0].z > LONGEST_BUTT {
            carry_on_into_stock(&mut self.grip);
        }
        Self { slant: droop.min(MOST_SLANT), ..self }
    }

    /// Under a fore-end. An upright foregrip is left in its fist.
    pub(super) fn cradling(self) -> Self {
        if self.grip.axis.y.abs() > FRAC_1_SQRT_2 {
            return self;
        }
        Self { roll: CRADLE_ROLL, slant: CRADLE_SLANT, thumb: ThumbPlace::Along, ..self }
    }
}

/// A surface is recorded only while the grip's axis is in the wood. The stock goes on, with its comb level.
fn carry_on_into_stock(grip: &mut Grip) {
    let rise = grip.axis.y / grip.axis.z;
    let Some(GripSurface { spacing, rings }) = &mut grip.surface else { return };
    let rise_per_ring = (rise * *spacing / GripSurface::UNIT) as u16;
    for ring in (0..rings.len() / 2).rev() {
        if rings[ring].iter().all(|&radius| radius == 0) {
            rings[ring] = rings[ring + 1].clone();
            let rear_spoke = rings[ring].len() / 2;
            if let Some(comb) = rings[ring].get_mut(rear_spoke) {
                *comb = comb.saturating_add(rise_per_ring);
            }
        }
    }
}
