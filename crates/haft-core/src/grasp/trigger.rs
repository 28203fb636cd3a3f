//! Lays the index finger on a trigger or along the frame, once the others have closed.

use glam::{Affine3A, FloatExt, Quat, Vec3, Vec3A};

use super::closing::{Closing, Detail, DigitPose};
use super::search::Descent;
use super::{FINGER_LIMITS, Hold};
use crate::hand::{INDEX, MIDDLE, bone};
use crate::{Item, PartRole};

/// Radians by which the finger may spread towards the thumb's side. It hardly goes the other way, where the rest are.
const SPREADS: [f32; 2] = [-0.1, 0.75];
/// Radians: the most that its middle joint bends, which is a little less than in a fist.
const MOST_MIDDLE_BEND: f32 = 1.5;
/// The share of the middle joint's bend that the last joint takes, as one tendon bends both.
const LAST_JOINT_SHARE: f32 = 0.6;
/// Radians of spread, of bend at the knuckle and of bend at the middle joint, from which the search starts.
const START: [f32; 3] = [0.3, 0.2, 0.6];
/// Radians, for the same three.
const SEARCH: Descent<3> = Descent { steps: [0.2, 0.2, 0.3], rounds: 4 };
/// The share of the way along the last segment at which it meets the trigger: the middle of the pad.
const PAD: f32 = 0.55;
/// The cost of a millimetre sunk into the gun, where a millimetre from the trigger costs 1.
const SINKING_WEIGHT: f32 = 4.0;
/// Millimetres. Deeper sinking costs no more, so a finger with no way round the gun still reaches its trigger.
const DEEPEST_COUNTED: f32 = 8.0;
/// Metres from the trigger to where a finger rests on the frame, where none was measured.
const USUAL_REST: Vec3 = Vec3::new(0.0, 0.022, 0.0);
/// Metres that a finger goes back with a trigger that does not move.
const USUAL_PULL: f32 = 0.006;
/// Radians, as for [`START`]: a finger that is all but straight.
const STRAIGHT: [f32; 3] = [0.3, 0.1, 0.12];
/// The cost of a radian by which a resting finger's middle joint is from that. It must not look hooked.
const HOOKING_WEIGHT: f32 = 25.0;
/// The cost of a millimetre by which its pad is too high or too low, where one off the frame costs 1.
const HEIGHT_WEIGHT: f32 = 0.5;

/// Where the trigger finger goes, besides the trigger.
#[derive(Clone, Copy, Debug)]
pub struct Fingering {
    /// Where the trigger is when pressed.
    pressed: Vec3,
    /// A point on each side of the frame, and the way that is up there.
    rests: [Vec3; 2],
    up: Vec3,
}

impl Fingering {
    /// In the item frame.
    pub fn of(item: &Item, trigger: Vec3) -> Self {
        let moved = item.part_for(PartRole::Trigger).map(|(_, joint)| joint.at(1.0));
        let pressed = moved.map_or(trigger - Vec3::Z * USUAL_PULL, |motion| motion.point(trigger.into()).into());
        let usual = (trigger + USUAL_REST).with_x(item.grips[0].thickness / 2.0);
        let rest = item.sockets.get("finger_rest").copied().filter(|point| point.is_finite()).unwrap_or(usual);
        Self { pressed, rests: [rest, rest.with_x(-rest.x)], up: Vec3::Y }
    }

    pub fn moved(self, new_from_old: Affine3A) -> Self {
        let [pressed, right, left] =
            [self.pressed, self.rests[0], self.rests[1]].map(|it| new_from_old.transform_point3(it));
        Self { pressed, rests: [right, left], up: new_from_old.transform_vector3(self.up).normalize_or_zero() }
    }
}

/// The finger's poses by even steps, from along the frame to the trigger where it is, and on to pressing that.
pub fn stroke(mut closing: Closing, hold: &Hold, [arriving, pressing]: [usize; 2]) -> Vec<DigitPose> {
    let Some(fingering) = hold.fingering.filter(|_| arriving > 0 && !closing.is_mitten()) else { return Vec::new() };
    let resting = closing.poses[INDEX];
    closing.detail = Detail::MIDDLING;
    // Before it was spread, it lay as the next finger does.
    let base = closing.poses[MIDDLE].base;
    let spread = -(base.conjugate() * resting.base).to_scaled_axis().x;
    let mut search = |start: [f32; 3], cost: &dyn Fn(&Closing) -> f32| {
        let best = SEARCH.run(start, |angles, _| {
            closing.set(INDEX, posed(base, angles));
            cost(&closing)
        });
        posed(base, best)
    };
    let pressed = search([spread, resting.bends[0], resting.bends[1]], &|closing| cost(closing, fingering.pressed));
    let aside = search(STRAIGHT, &|closing| cost_of_rest(closing, &fingering));

    let between = |from: DigitPose, to: DigitPose, share: f32| DigitPose {
        base: from.base.slerp(to.base, share),
        bends: std::array::from_fn(|joint| from.bends[joint].lerp(to.bends[joint], share)),
    };
    let arriving = (0..arriving).map(|step| between(aside, resting, step as f32 / arriving as f32));
    arriving.chain((0..=pressing).map(|step| between(resting, pressed, step as f32 / pressing as f32))).collect()
}

fn cost_of_rest(closing: &Closing, Fingering { rests, up, .. }: &Fingering) -> f32 {
    // In the grip's frame, the palm is towards -X.
    let [near, far] = if rests[0].x < rests[1].x { *rests } else { [rests[1], rests[0]] }.map(Vec3A::from);
    let (outwards, last) = ((near - far).normalize_or(Vec3A::NEG_X), closing.last_segment(INDEX));
    let gap = |point: Vec3A, segment: usize| (point - near).dot(outwards) - closing.hand.digits[INDEX][segment].radius;
    let [start, end] = closing.ends(INDEX, last);
    let pad = start.lerp(end, PAD);
    let sunk: f32 = closing.segments(INDEX).map(|index| (-gap(closing.ends(INDEX, index)[1], index)).max(0.0)).sum();
    let astray = gap(pad, last).abs() + HEIGHT_WEIGHT * (pad - near).dot((*up).into()).abs() + SINKING_WEIGHT * sunk;
    astray / closing.millimetre + HOOKING_WEIGHT * (closing.poses[INDEX].bends[1] - STRAIGHT[2]).abs()
}

/// Lays the pad of the index finger on a point of the grip's frame, without passing through the gun.
/// Returns the millimetres by which it misses.
pub fn reach_for(closing: &mut Closing, trigger: Vec3) -> f32 {
    let base = closing.poses[INDEX].base;
    closing.detail = Detail::MIDDLING;
    let best = SEARCH.run(START, |angles, _| {
        closing.set(INDEX, posed(base, angles));
        cost(closing, trigger)
    });
    closing.set(INDEX, posed(base, best));
    closing.detail = Detail::FINE;
    miss(closing, trigger)
}

fn posed(base: Quat, [spread, knuckle, middle]: [f32; 3]) -> DigitPose {
    let spread = spread.clamp(SPREADS[0], SPREADS[1]);
    let knuckle = knuckle.clamp(0.0, FINGER_LIMITS[0]);
    let middle = middle.clamp(0.0, MOST_MIDDLE_BEND);
    DigitPose { base: base * Quat::from_rotation_x(-spread), bends: [knuckle, middle, LAST_JOINT_SHARE * middle] }
}

fn miss(closing: &Closing, trigger: Vec3) -> f32 {
    let last = closing.last_segment(INDEX);
    let [start, end] = closing.ends(INDEX, last);
    let before_trigger = Vec3A::from(trigger) + Vec3A::Z * closing.hand.digits[INDEX][last].radius;
    start.lerp(end, PAD).distance(before_trigger) / closing.millimetre
}

fn cost(closing: &Closing, trigger: Vec3) -> f32 {
    let last = closing.last_segment(INDEX);
    // Inside the guard the recorded surface is the guard's own, so the last segment is not held to it.
    let sunk = |index: usize| (-closing.gap(bone(INDEX, index))).clamp(0.0, DEEPEST_COUNTED);
    miss(closing, trigger) + (0..last).map(|index| SINKING_WEIGHT * sunk(index)).sum::<f32>()
}
