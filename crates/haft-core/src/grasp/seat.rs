//! Finds where in the palm a handle lies best, by trying places and closing the fingers on each.

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

use super::closing::{Closing, Detail, DigitPose, descend};
use super::{Hold, Style, thumb};
use crate::hand::quad::Quad;
use crate::hand::{THUMB, bone};
use crate::skeleton::cheapest;

/// Radians, in a comfortable fist.
const USUAL_KNUCKLE: f32 = 0.9;
/// Millimetres that the palm is pressed in.
const PALM_PRESS: f32 = 0.5;

/// A handle's place in the hand.
#[derive(Clone, Copy)]
struct Seat {
    /// Millimetres from the knuckles towards the wrist.
    depth: f32,
    /// Millimetres by which the hand is moved up the handle.
    slide: f32,
    /// Radians by which the handle's upper end leans away from the wrist.
    slant: f32,
    /// Radians by which its upper end leans out of the palm.
    lift: f32,
}

impl Seat {
    fn new([depth, slide, slant, lift]: [f32; 4], home: f32) -> Self {
        Self {
            depth,
            slide: home + slide.clamp(-27.0, 27.0),
            slant: slant.clamp(-0.45, 0.45),
            lift: lift.clamp(-0.3, 0.3),
        }
    }
}

/// Leaves the hand on the handle with its fingers closed.
pub fn seat(closing: &mut Closing, hold: &Hold) {
    // The index finger reaches up a little for a trigger.
    let home =
        hold.trigger.map_or(0.0, |trigger| (trigger.y - closing.hand.digits[1][0].start.y) / closing.millimetre - 14.0);
    let mut knuckles = [USUAL_KNUCKLE; 5];
    let mut cost = |closing: &mut Closing, values: [f32; 4], to_beat: f32| {
        let seat = Seat::new(values, home);
        let straying = 0.12 * (seat.slide - home).abs() + 8.0 * seat.slant.abs() + 8.0 * seat.lift.abs();
        lay_in_palm(closing, seat, hold, [USUAL_KNUCKLE; 5]);
        let cost = straying + close_fingers(closing, hold, to_beat - straying);
        if cost < to_beat {
            knuckles = closing.poses.map(|pose| pose.bends[0]);
        }
        cost
    };
    let is_mitten = closing.fingers().len() == 1;
    let depths = if hold.style == Style::Spine || is_mitten { [-30.0, -15.0, 0.0] } else { [-7.0, 3.0, 13.0] };
    let start = cheapest(depths.map(|depth| [depth, 0.0, 0.0, 0.0]), |&values| cost(closing, values, f32::MAX));
    let rough =
        descend(start.unwrap_or_default(), [5.0, 9.0, 0.13, 0.09], 2, |values, to_beat| cost(closing, values, to_beat));
    // What few samples missed shows up now, so the depth is given one more chance.
    closing.detail = Detail::MIDDLING;
    let best = descend(rough, [3.0, 0.0, 0.0, 0.0], 1, |values, to_beat| cost(closing, values, to_beat));

    closing.detail = Detail::FINE;
    for _ in 0..2 {
        lay_in_palm(closing, Seat::new(best, home), hold, knuckles);
        gripping(closing, hold).for_each(|digit| closing.close_finger(digit, hold.slack(digit)));
        knuckles = closing.poses.map(|pose| pose.bends[0]);
        if closing.gap(0).abs() < 1.5 {
            break;
        }
    }
    gripping(closing, hold).for_each(|digit| closing.land_fingertip(digit, hold.slack(digit)));
}

/// The palm is fitted with the knuckles bent by `knuckles`, a guess at how they will end, as that moves its pads.
fn lay_in_palm(closing: &mut Closing, seat: Seat, hold: &Hold, knuckles: [f32; 5]) {
    // Fingers turn about the handle's own direction, and so stay side by side as they wrap it.
    let lean = Quat::from_rotation_x(seat.slant) * Quat::from_rotation_z(-seat.lift);
    for digit in closing.fingers() {
        closing.poses[digit] = DigitPose { base: lean, bends: [knuckles[digit], 0.0, 0.0] };
    }
    closing.poses[THUMB] = thumb::out_of_the_way(closing.hand);

    // The handle comes in towards the palm until it touches.
    let turn = lean * Quat::from_rotation_y(hold.roll);
    let millimetre = closing.millimetre;
    let axis_at = |height: f32| Vec3::new(height, -seat.slide, -seat.depth) * millimetre;
    let grip_from_hand = |height: f32| Affine3A::from_rotation_translation(turn, axis_at(height)).inverse();
    let (flat, outwards) = (grip_from_hand(0.0), turn.inverse() * Vec3A::X * closing.millimetre);
    closing.place(flat);
    let mut height = 90.0;
    // Where the fingers carry the palm's skin too, the palm is still at least as thick as they nearly are.
    let under_handle = Vec3::new(0.7 * closing.hand.digits[1][0].radius, 0.0, -seat.depth * millimetre);
    let mut near: Vec<_> = closing.skin(0).chain([flat.transform_point3(under_handle).into()]).collect();
    for _ in 0..8 {
        let distances = |points: Quad| closing.handle.distances(points.less(outwards, Vec4::splat(height)));
        let gap = closing.least(near.iter().map(|&points| distances(points)));
        if (gap + PALM_PRESS).abs() < closing.detail.tolerance {
            break;
        }
        if gap < 12.0 {
            near.retain(|&points| distances(points).min_element() < (2.0 * gap.abs() + 8.0) * closing.millimetre);
        }
        height -= (gap + PALM_PRESS).clamp(-6.0, 30.0);
    }
    closing.place(grip_from_hand(height));
}

/// A trigger finger has other work.
fn gripping(closing: &Closing, hold: &Hold) -> std::ops::Range<usize> {
    let fingers = closing.fingers();
    if hold.trigger.is_some() && fingers.len() > 1 { 2..fingers.end } else { fingers }
}

/// Closes the fingers and returns how poor a hold that is: mostly millimetres of gap and sinking, and a little for odd
/// angles. It gives up once that passes `to_beat`.
fn close_fingers(closing: &mut Closing, hold: &Hold, to_beat: f32) -> f32 {
    let sinking = |gap: f32| (-gap - 1.0).clamp(0.0, 12.0);
    let mut cost: f32 = closing
        .segments(THUMB)
        .zip([5.0, 2.0])
        .map(|(index, weight)| weight * sinking(closing.gap(bone(THUMB, index))))
        .sum();
    for digit in gripping(closing, hold) {
        if cost > to_beat {
            return cost;
        }
        closing.close_finger(digit, hold.slack(digit));
        let last = closing.segments(digit).end - 1;
        for index in closing.segments(digit) {
            let gap = closing.gap(bone(digit, index));
            let short = (gap - if index > 0 { hold.slack(digit) } else { 0.0 } - 0.7).clamp(0.0, 15.0);
            cost += 5.0 * sinking(gap) + if index == last { 2.0 * short } else { 0.5 * short.min(2.0) + 0.15 * short };
        }
        if hold.style != Style::Spine {
            let [knuckle, middle, outer] = closing.poses[digit].bends;
            let flatness = (USUAL_KNUCKLE - knuckle).max(0.0);
            // One tendon bends both outer joints, so the last never bends far on its own.
            cost += flatness * (1.5 + 4.0 * flatness)
                + 2.5 * (outer - middle - 0.1).max(0.0)
                + 1.5 * (0.8 - middle).max(0.0);
        }
    }
    let palm = if cost > to_beat { 0.0 } else { closing.gap(0) };
    cost + 6.0 * sinking(palm) + 3.5 * (palm - 0.4).clamp(0.0, 10.0)
}

/// Lays the pad of the index finger on a point of the grip's frame, without passing through the gun.
pub fn reach_for_trigger(closing: &mut Closing, trigger: Vec3) {
    const INDEX: usize = 1;
    let (base, last) = (closing.poses[INDEX].base, closing.segments(INDEX).end - 1);
    let pose = |[spread, knuckle, middle]: [f32; 3]| DigitPose {
        base: base * Quat::from_rotation_x(-spread.clamp(-0.1, 0.75)),
        bends: [knuckle.clamp(0.0, super::FINGER_LIMITS[0]), middle.clamp(0.0, 1.5), 0.6 * middle.clamp(0.0, 1.5)],
    };
    closing.detail = Detail::ROUGH;
    let radius = closing.hand.digits[INDEX][last].radius;
    let best = descend([0.3, 0.2, 0.6], [0.2, 0.2, 0.3], 4, |values, _| {
        closing.set(INDEX, pose(values));
        let [start, end] = closing.ends(INDEX, last);
        let miss = start.lerp(end, 0.55).distance(Vec3A::from(trigger) + Vec3A::Z * radius) / closing.millimetre;
        // Inside the guard the recorded surface is the guard's own, so the last segment is not held to it.
        miss + (0..last).map(|index| 2.0 * (-closing.gap(bone(INDEX, index))).clamp(0.0, 8.0)).sum::<f32>()
    });
    closing.set(INDEX, pose(best));
    closing.detail = Detail::FINE;
}
