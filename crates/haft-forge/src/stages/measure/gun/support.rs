//! Finds where the second hand holds a long gun, from the line of its underside.

use std::ops::Range;

use glam::{Vec2, Vec3};
use haft_core::Grip;

use super::outline::Outline;
use crate::geometry::numbers::{bell, best_by, median, spread};
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::handle::HAND_WIDTH;
use crate::stages::measure::signs::Ramp;

/// Metres ahead of the main grip. Nearer is the trigger guard, and further is beyond an arm's reach.
const WITHIN_REACH: Range<f32> = 0.12..0.5;
/// Metres ahead of the main grip at which the hand would rather be.
const USUAL_REACH: f32 = 0.31;
/// Metres from there at which a place scores about a third.
const REACH_LATITUDE: f32 = 0.13;
/// Metres from the muzzle back to the hand's middle, at least, which keeps the fingers behind it.
const BEHIND_MUZZLE: f32 = 0.06;

/// Metres either side of a place along the gun at which its underside is looked at: the hand, and a little room.
const UNDER_HAND: [f32; 7] = [-0.054, -0.036, -0.018, 0.0, 0.018, 0.036, 0.054];
/// Metres by which the underside rises and falls there. A fore-end tapers, where a magazine or a bipod makes a step.
const EVEN: Ramp = Ramp { none: 0.06, full: 0.004 };
/// Metres from the bore down to the underside. What hangs lower is a magazine or a box of ammunition.
const SHALLOW: Ramp = Ramp { none: 0.2, full: 0.09 };
/// Metres from side to side. A bare barrel is thinner than a fore-end.
const STOUT: Ramp = Ramp { none: 0.0, full: 0.04 };
/// The same. A crossbow's prod and a drum are too wide for a hand.
const SLIM: Ramp = Ramp { none: 0.16, full: 0.08 };
/// Metres above the underside at which that is looked at: as far as fingers come up.
const FINGER_HEIGHTS: [f32; 5] = [0.012, 0.024, 0.036, 0.048, 0.06];
/// Added to those signs together, so that reach still chooses where every place has a fault.
const FAULTY_CREDIT: f32 = 0.01;
/// Metres above the underside at which a fore-end's width is taken.
const INTO_FORE_END: f32 = 0.012;
/// Metres above the underside at which the grip's axis lies at most, however deep the gun is there.
const HIGHEST_AXIS: f32 = 0.025;
/// The quality under which a fore-end is no place for a hand, and the magazine is held instead.
const POOR_FORE_END: f32 = 0.05;

/// Metres ahead of the middle of what hangs below the gun, and behind it, at which there must be air.
const BESIDE_POST: f32 = 0.05;
/// Metres that it hangs below what is there. A hand stop is shorter.
const SHORTEST_POST: f32 = 0.06;
/// Metres. A stick magazine is longer than any foregrip.
const LONGEST_FOREGRIP: f32 = 0.14;
/// Metres across a foregrip, either way. A bipod's leg is thinner.
const FOREGRIP_WIDTH: Range<f32> = 0.02..0.055;
/// Its thickness as a share of its depth, at least. A magazine is flatter.
const FOREGRIP_ROUNDNESS: f32 = 0.65;

/// An upright foregrip, or else the best place on the fore-end, or else the magazine. `cloud` is in the item frame.
pub fn support(cloud: &Cloud) -> Option<Grip> {
    let outline = Outline::of(cloud);
    let places = || outline.column_middles().filter(|ahead| WITHIN_REACH.contains(ahead));
    let posts = || places().filter_map(|ahead| post(&outline, ahead));
    let nearest_usual = |grip: &Grip| comfort(grip.point.z);

    let muzzle = outline.corner.x + outline.size.x;
    let behind_muzzle = places().filter(|ahead| ahead + BEHIND_MUZZLE < muzzle);
    let fore_ends = behind_muzzle.filter_map(|ahead| ForeEnd::at(&outline, ahead));
    let fore_end = best_by(fore_ends, |it| comfort(it.point.x) * (it.quality + FAULTY_CREDIT));
    let is_sound = fore_end.as_ref().is_some_and(|it| it.quality > POOR_FORE_END);

    let upright = best_by(posts().filter(|post| is_foregrip(post) || !is_sound), nearest_usual);
    upright.or(fore_end.map(|it| it.grip(&outline)))
}

/// From 0 to 1, for a hand so many metres ahead of the main one.
fn comfort(ahead: f32) -> f32 {
    bell(ahead - USUAL_REACH, REACH_LATITUDE)
}

/// A fist at the top of whatever hangs below the gun there, with air ahead of it and behind it.
fn post(outline: &Outline, ahead: f32) -> Option<Grip> {
    let [behind, in_front] = [-1.0, 1.0].map(|way| outline.underside(ahead + way * BESIDE_POST));
    let top = behind?.min(in_front.unwrap_or(f32::INFINITY));
    let length = top - outline.underside(ahead)?;
    let in_fist = Vec2::new(ahead, top - length.min(HAND_WIDTH) / 2.0);
    let [back, front] = [-Vec2::X, Vec2::X].map(|way| outline.run(in_fist, way, 2.0 * BESIDE_POST));
    let mut grip = Grip::new(outline.thickness(in_fist), back + front, length);
    grip.point = outline.middle(in_fist + Vec2::X * (front - back) / 2.0);
    (length > SHORTEST_POST && grip.thickness > 0.0).then_some(grip)
}

fn is_foregrip(post: &Grip) -> bool {
    let is_hand_sized = FOREGRIP_WIDTH.contains(&post.thickness) && FOREGRIP_WIDTH.contains(&post.depth);
    is_hand_sized && post.length < LONGEST_FOREGRIP && post.thickness > FOREGRIP_ROUNDNESS * post.depth
}

/// A hand tried under the barrel.
struct ForeEnd {
    /// In the outline, just inside the underside.
    point: Vec2,
    thickness: f32,
    /// From 0 to 1.
    quality: f32,
}

impl ForeEnd {
    fn at(outline: &Outline, ahead: f32) -> Option<Self> {
        let point = Vec2::new(ahead, outline.underside(ahead)? + INTO_FORE_END);
        let undersides = UNDER_HAND.map(|offset| {
            let along = ahead + offset;
            Vec2::new(along, outline.underside(along).unwrap_or(outline.bore_height))
        });
        let thicknesses = undersides.map(|below| outline.thickness(below + Vec2::Y * INTO_FORE_END));
        let thickness = median(thicknesses)?;
        let under_fingers = undersides.iter().flat_map(|&below| FINGER_HEIGHTS.map(|up| below + Vec2::Y * up));
        let widest = under_fingers.map(|place| outline.thickness(place)).fold(0.0, f32::max);
        let quality = EVEN.at(spread(undersides.map(|below| below.y)))
            * SHALLOW.at(outline.bore_height + INTO_FORE_END - point.y)
            * STOUT.at(thickness)
            * SLIM.at(widest);
        Some(Self { point, thickness, quality })
    }

    fn grip(&self, outline: &Outline) -> Grip {
        let underside = self.point - Vec2::Y * INTO_FORE_END;
        let depth = outline.run(underside, Vec2::Y, 2.0 * HIGHEST_AXIS);
        let mut grip = Grip::new(self.thickness.max(0.0), depth, HAND_WIDTH);
        (grip.point, grip.axis) = (outline.middle(underside + Vec2::Y * depth / 2.0), Vec3::Z);
        grip
    }
}
