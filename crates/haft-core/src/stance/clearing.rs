//! Keeps a held item out of a moving body, by turning it as little as will do.

use glam::{Quat, Vec3A};

use super::Outline;
use crate::body::Limb;
use crate::pose::{Posture, Similarity};

/// Metres from the skin at which an item starts to give way, so that it is never struck.
const CUSHION: f32 = 0.025;
/// Seconds in which a turn comes two thirds of the way to what is needed: when that is more, and when it is less.
const GIVING_TIME: f32 = 0.015;
const RELAXING_TIME: f32 = 0.12;
/// Radians. Turning further would look worse than touching.
const MOST: f32 = 0.6;
/// Radians in one push. A point near the pivot would otherwise ask for a huge one.
const LONGEST_PUSH: f32 = 0.2;
const MOST_PUSHES: usize = 5;
/// Radians. A turn this near to what is needed is made exactly that, so that every machine ends with the same.
const SETTLED: f32 = 1e-3;

/// A turn in the model's space, as its axis times its angle. It lasts between frames only to smooth it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nudge(Vec3A);

impl Nudge {
    /// The turn about `pivot` that takes an item clear of some limbs. `None` where there is no need.
    #[inline]
    pub fn clear(
        &mut self,
        posture: &mut Posture,
        limbs: [&[Limb]; 2],
        (outline, model_from_item): (&Outline, Similarity),
        pivot: Vec3A,
        seconds: f32,
    ) -> Option<Quat> {
        let (mut needed, mut turned) = (Vec3A::ZERO, model_from_item);
        for _ in 0..MOST_PUSHES {
            let Some(push) = push(posture, limbs, outline, turned, pivot) else { break };
            needed = (needed + push.clamp_length_max(LONGEST_PUSH)).clamp_length_max(MOST);
            turned = model_from_item.turned_about(pivot, Quat::from_scaled_axis(needed.into()));
        }
        let time = if needed.dot(self.0) >= self.0.length_squared() { GIVING_TIME } else { RELAXING_TIME };
        let lag = (self.0 - needed) / (1.0 + seconds / time);
        self.0 = if lag.length_squared() > SETTLED * SETTLED { needed + lag } else { needed };
        (self.0 != Vec3A::ZERO).then(|| Quat::from_scaled_axis(self.0.into()))
    }
}

/// The small turn that best takes out all the points that are too near.
#[inline]
fn push(
    posture: &mut Posture,
    limbs: [&[Limb]; 2],
    outline: &Outline,
    model_from_item: Similarity,
    pivot: Vec3A,
) -> Option<Vec3A> {
    let item_from_model = model_from_item.inverse();
    let (pivot, mut sum, mut stiffness) = (item_from_model.point(pivot), Vec3A::ZERO, 0.0);
    for limb in limbs.into_iter().flatten() {
        let limb = limb.capsule.moved(item_from_model * posture.place(limb.link).unscaled());
        if limb.gap_to(&outline.hull) > CUSHION {
            continue;
        }
        for &point in &outline.points {
            let (centre, radius) = limb.ball_nearest(point);
            if point.distance_squared(centre) < (radius + CUSHION).powi(2) {
                let (outwards, distance) = (point - centre).normalize_and_length();
                let depth = radius + CUSHION - distance;
                // It starts gently, and is whole by the time that the skin is reached.
                let (firmness, lever) = ((depth / CUSHION).min(1.0), (point - pivot).cross(outwards));
                sum += lever * depth * firmness * firmness;
                stiffness += lever.length_squared() * firmness;
            }
        }
    }
    (stiffness > 0.0).then(|| model_from_item.rotation * sum / (stiffness + CUSHION * CUSHION))
}
