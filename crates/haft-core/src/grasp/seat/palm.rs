//! Brings a handle in towards the palm until it touches.

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

use super::Seat;
use crate::grasp::closing::{Closing, DigitPose};
use crate::grasp::{Hold, Style, thumb};
use crate::hand::quad::Quad;
use crate::hand::{INDEX, PALM, THUMB, bone};

/// Millimetres that the palm is pressed in.
const PRESS: f32 = 0.5;
/// Millimetres out of the palm at which the handle's axis starts: clear of it, for any handle that a hand can enclose.
const START_HEIGHT: f32 = 90.0;
/// Millimetres between the palm's bones and a wider handle, at the start.
const START_GAP: f32 = 40.0;
/// Radians: the most that fingers lean towards the little finger. They cross a more diagonal handle obliquely.
const MOST_FINGER_SLANT: f32 = 0.45;
/// The most times that the handle is moved.
const MOST_STEPS: usize = 8;
/// Millimetres that it may come in at one step, since distances far from its surface are only roughly right.
const LONGEST_ADVANCE: f32 = 30.0;
/// Millimetres that it may back out at one step.
const LONGEST_RETREAT: f32 = 6.0;
/// The palm stands out at least this share of the index finger's radius, even where the fingers carry its skin.
const LEAST_THICKNESS: f32 = 0.7;

/// Millimetres of gap within which skin that is too far off to touch is dropped, to save time.
const NEARLY_TOUCHING: f32 = 12.0;
/// Skin is kept that is within this many times the gap...
const KEPT_GAPS: f32 = 2.0;
/// ...and this many millimetres more. Too few, and the skin that would have touched first is lost.
const KEPT_MARGIN: f32 = 8.0;

/// The palm is fitted with the knuckles bent by `knuckles`, a guess at how they will end, as that moves its pads.
pub fn lay(closing: &mut Closing, seat: Seat, hold: &Hold, knuckles: [f32; 5]) {
    let lean = |slant: f32| Quat::from_rotation_x(slant) * Quat::from_rotation_z(-seat.lift);
    let slant = hold.slant + seat.slant;
    // Fingers turn about the handle's own direction as far as they can, and so stay side by side as they wrap it.
    let base = lean(slant.min(MOST_FINGER_SLANT));
    for digit in closing.fingers() {
        closing.poses[digit] = DigitPose { base, bends: [knuckles[digit], 0.0, 0.0] };
    }
    closing.poses[THUMB] = thumb::out_of_the_way(closing.hand, hold);

    let turn = lean(slant) * Quat::from_rotation_y(hold.roll);
    let millimetre = closing.millimetre;
    let diagonal = Quat::from_rotation_x(hold.slant);
    let axis_at = |height: f32| diagonal * Vec3::new(height, -seat.home - seat.slide, -seat.depth) * millimetre;
    let grip_from_hand = |height: f32| Affine3A::from_rotation_translation(turn, axis_at(height)).inverse();
    closing.place(grip_from_hand(0.0));

    let least_thickness = LEAST_THICKNESS * closing.hand.digits[INDEX][0].radius;
    let under_handle = Vec3::new(least_thickness, 0.0, -seat.depth * millimetre);
    let under_handle = closing.grip_from_hand.transform_point3(under_handle);
    let mut skin: Vec<_> = closing.skin(PALM).chain([under_handle.into()]).collect();
    if hold.style == Style::Cup {
        // The ball of the thumb lies on the other hand too, and cannot move out of its way.
        skin.extend(closing.skin(bone(THUMB, 0)));
    }
    if closing.is_mitten() {
        // A mitten may hinge so near the wrist that its first segment is most of the palm.
        let guessed = closing.poses[INDEX];
        closing.set(INDEX, DigitPose { bends: [0.0; 3], ..guessed });
        skin.extend(closing.skin(bone(INDEX, 0)));
        closing.set(INDEX, guessed);
    }
    let outwards = turn.inverse() * Vec3A::X * millimetre;
    closing.place(grip_from_hand(touching_height(closing, skin, outwards)));
}

/// How many of `outwards`, which is a millimetre long, the handle must move from where it is so as to rest on `skin`.
fn touching_height(closing: &Closing, mut skin: Vec<Quad>, outwards: Vec3A) -> f32 {
    let mut height = clear_height(closing, outwards);
    for _ in 0..MOST_STEPS {
        let distances = |points: Quad| closing.handle.distances(points.less(outwards, Vec4::splat(height)));
        let gap = closing.least(skin.iter().map(|&points| distances(points)));
        let to_go = gap + PRESS;
        if to_go.abs() < closing.detail.tolerance {
            break;
        }
        if gap < NEARLY_TOUCHING {
            let furthest = (KEPT_GAPS * gap.abs() + KEPT_MARGIN) * closing.millimetre;
            skin.retain(|&points| distances(points).min_element() < furthest);
        }
        height -= to_go.clamp(-LONGEST_RETREAT, LONGEST_ADVANCE);
    }
    height
}

/// How many of `outwards` the handle must move so as to be well clear of the palm.
fn clear_height(closing: &Closing, outwards: Vec3A) -> f32 {
    let knuckles = closing.grip_from_hand.translation - outwards * START_HEIGHT;
    let gap = closing.least([closing.handle.distances(Vec3::from(knuckles).into())].into_iter());
    START_HEIGHT + (START_GAP - gap).max(0.0)
}
