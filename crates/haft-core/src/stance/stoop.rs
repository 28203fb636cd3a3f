//! Brings a shoulder within reach of something low or far, by leaning and crouching. The feet stay where they are.

use glam::{Quat, Vec3A};

use super::aim::{bend_spine, glance};
use crate::Arm;
use crate::body::{Body, Limb};
use crate::easing::smoothstep;
use crate::pose::{Link, Posture, arc};

/// The share of its length that an arm reaches at ease.
const EASY_REACH: f32 = 0.94;
/// Radians: the most that the trunk leans, and the share of that which the hips take from the spine.
const MOST_LEAN: f32 = 1.4;
const HIPS_SHARE: f32 = 0.62;
/// Radians by which the chest turns about the spine, to lower the reaching shoulder.
const MOST_TWIST: f32 = 0.4;
/// A spine bends all along, which is much like one hinge this share of the way from the hips to the shoulders.
const WAIST: f32 = 0.45;
/// A body leans before it crouches, and so has made all its lean by this share of a stoop.
const LEANING_FIRST: f32 = 0.75;
/// In leg's lengths: the furthest that the hips sink, and that they go back to balance a lean.
const DEEPEST: f32 = 0.68;
const BACKWARDS: f32 = 0.14;
/// Depths of stoop that are tried, between which the reach changes evenly enough.
const TRIALS: usize = 16;
/// The share of the lean that the other arm does not follow. With all of it, that would hang through a knee.
const LEFT_HANGING: f32 = 0.5;
/// Outwards and forward: the way that a knee points.
const KNEE_OUT: f32 = 0.35;

/// A stoop towards one place, in the model's space.
struct Stoop {
    hips: Vec3A,
    up: Vec3A,
    /// Level, and of unit length.
    towards: Vec3A,
    /// How far the hips sink and go back in the deepest one.
    sinking: Vec3A,
    /// Radians about the spine, in the deepest one.
    twist: f32,
}

impl Stoop {
    /// The hips' shift, their turn and the chest's turn, at a `depth` from 0 to 1.
    fn at(&self, depth: f32) -> (Vec3A, [Quat; 2]) {
        let lean = glam::Vec3::from(self.up.cross(self.towards)) * MOST_LEAN * (depth / LEANING_FIRST).min(1.0);
        let chest = Quat::from_scaled_axis(lean) * Quat::from_axis_angle(self.up.into(), self.twist * depth);
        (self.sinking * depth, [Quat::from_scaled_axis(lean * HIPS_SHARE), chest])
    }

    /// The least depth that brings the wrist's place within `reach`, or else the one that comes nearest.
    fn depth_for(&self, shoulder: Vec3A, wrist: Vec3A, reach: f32) -> f32 {
        let to_waist = WAIST * (shoulder - self.hips).project_onto_normalized(self.up);
        let shortfall = |depth: f32| {
            let (shift, [of_hips, of_chest]) = self.at(depth);
            let moved = self.hips + shift + of_hips * to_waist + of_chest * (shoulder - self.hips - to_waist);
            moved.distance(wrist) - reach
        };
        let mut best = (0.0, shortfall(0.0));
        for depth in (1..=TRIALS).map(|trial| trial as f32 / TRIALS as f32) {
            match shortfall(depth) {
                _ if best.1 <= 0.0 => break,
                short if short <= 0.0 => best = (best.0 + (depth - best.0) * best.1 / (best.1 - short), short),
                short if short < best.1 => best = (depth, short),
                _ => {}
            }
        }
        best.0
    }
}

/// Stoops by a `weight`, so that an arm's wrist can come to a place in the model's space.
pub fn stoop(posture: &mut Posture, body: &Body, arm: &Arm, wrist: Vec3A, weight: f32) {
    let Some(on_hips) = body.on_hips.filter(|_| weight > 0.0) else { return };
    let (hips, [up, forward]) =
        (posture.at(on_hips.link), [Vec3A::Y, Vec3A::Z].map(|it| body.model_from_body.rotation * it));
    // Leaning forward also does for what is at the feet, or a little behind.
    let aside = (wrist - posture.at(arm.links[0])).reject_from_normalized(up);
    let towards = (aside.reject_from_normalized(forward) + forward * aside.dot(forward).max(arm.length)).normalize();

    let legs = crouching_legs(posture, body);
    let leg_length = legs.map_or(0.0, |[[thigh, shin], _]| thigh.capsule.length() + shin.capsule.length());
    let lowness = smoothstep(((hips - wrist).dot(up) + arm.length / 2.0) / leg_length.max(f32::MIN_POSITIVE));
    let sinking = -(up * DEEPEST * lowness + towards * BACKWARDS) * leg_length;
    let stoop = Stoop { hips, up, towards, sinking, twist: -MOST_TWIST * body.towards(arm.side) };
    let (shift, [of_hips, of_chest]) =
        stoop.at(weight * stoop.depth_for(posture.at(arm.links[0]), wrist, EASY_REACH * arm.length));

    let chest = of_chest * body.chest(posture).rotation;
    let other_shoulder =
        posture.rig.arm_on(arm.side.other()).map(|it| (it.links[0], posture.place(it.links[0]).rotation));
    if let Some(legs) = legs {
        let standing = [0, 1].map(|side| Standing::of(posture, legs[side], body.ankles[side]));
        let rotation = posture.place(on_hips.link).rotation;
        posture.orient(on_hips.link, of_hips * rotation);
        posture.shift_hips(on_hips.link, shift);
        let across = body.model_from_body.rotation * Vec3A::X * body.right * KNEE_OUT;
        standing.into_iter().zip([across, -across]).for_each(|(leg, outwards)| leg.bend(posture, forward + outwards));
    }
    bend_spine(posture, body, chest, 1.0);
    glance(posture, body, wrist + towards * arm.length, weight);
    if let Some((link, before)) = other_shoulder {
        let carried = posture.place(link).rotation;
        posture.orient(link, carried.slerp(before, LEFT_HANGING));
    }
}

/// Both thighs and shins, if the hips carry them and the chest.
fn crouching_legs(posture: &Posture, body: &Body) -> Option<[[Limb; 2]; 2]> {
    let (legs, carried) = ([body.legs[0]?, body.legs[1]?], posture.rig.links[body.on_hips?.link].subtree);
    (carried.has(body.on_chest?.link) && legs.iter().all(|[thigh, _]| carried.has(thigh.link))).then_some(legs)
}

/// A leg as the clip has it, in the model's space.
struct Standing {
    links: [Link; 2],
    /// The hip, the knee and the ankle.
    joints: [Vec3A; 3],
    rotations: [Quat; 2],
    foot: Option<(Link, Quat)>,
}

impl Standing {
    fn of(posture: &mut Posture, [thigh, shin]: [Limb; 2], ankle: Option<Link>) -> Self {
        let [hip, knee] = [thigh, shin].map(|limb| posture.place(limb.link).unscaled());
        let foot = ankle.map(|link| (link, posture.place(link)));
        let ankle = foot.map_or(knee.point(shin.capsule.ends[1]), |(_, place)| place.translation);
        Self {
            links: [thigh.link, shin.link],
            joints: [hip.translation, knee.translation, ankle],
            rotations: [hip.rotation, knee.rotation],
            foot: foot.map(|(link, place)| (link, place.rotation)),
        }
    }

    /// Brings the ankle back to where it was, from where the hip now is.
    fn bend(&self, posture: &mut Posture, knee_way: Vec3A) {
        let [was_hip, was_knee, ankle] = self.joints;
        let (hip, upper, lower) = (posture.at(self.links[0]), was_hip.distance(was_knee), was_knee.distance(ankle));
        let (along, span) = (ankle - hip).normalize_and_length();
        let down_thigh = ((upper * upper - lower * lower + span * span) / (2.0 * span)).clamp(-upper, upper);
        // The clip's own knee has its way until the leg has shortened.
        let shortening = (was_hip.distance(ankle) - span).abs();
        let was_out = (was_knee - was_hip).reject_from(ankle - was_hip);
        let out = (was_out + knee_way * shortening).reject_from_normalized(along).normalize_or_zero();
        let knee = hip + along * down_thigh + out * (upper * upper - down_thigh * down_thigh).sqrt();
        if !knee.is_finite() {
            return;
        }
        posture.orient(self.links[0], arc(was_knee - was_hip, knee - hip) * self.rotations[0]);
        posture.orient(self.links[1], arc(ankle - was_knee, ankle - knee) * self.rotations[1]);
        self.foot.into_iter().for_each(|(link, rotation)| posture.orient(link, rotation));
    }
}
