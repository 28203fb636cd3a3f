//! Shares a turn towards a target among the hips, the spine and the arms, each within its range.

use std::f32::consts::PI;

use glam::{FloatExt, Quat, Vec3A};

use crate::body::{Body, SPINE_JOINTS};
use crate::easing::smoothstep;
use crate::pose::{Posture, Similarity, arc};

/// Radians that a joint, or several, make freely, and the limit that they then approach ever more slowly.
struct Range(f32, f32);

/// Radians that the chest turns from the feet, with the hips helping, before the arms take any of it.
pub const FREE_TWIST: f32 = 64_f32.to_radians();
const TWIST: Range = Range(FREE_TWIST, 76_f32.to_radians());
/// Radians of that which the spine makes alone, and the share of the rest that the hips take.
const SPINE_ALONE: f32 = 30_f32.to_radians();
const HIPS_SHARE: f32 = 0.57;
/// The spine alone, on top of a clip's own twist.
const STEERING: Range = Range(SPINE_ALONE, 50_f32.to_radians());
/// The chest against the hips, forwards or back.
const BEND: Range = Range(35_f32.to_radians(), 55_f32.to_radians());
/// The arms against the chest: sideways, and up or down.
const ARMS_ROUND: Range = Range(28_f32.to_radians(), 42_f32.to_radians());
const ARMS_UP: Range = Range(50_f32.to_radians(), 65_f32.to_radians());
/// The share of a change of pitch that the chest takes in a clip that aims.
const PITCH_SHARE: f32 = 0.65;
/// Radians from straight behind within which an aim returns to the front, so that it never jumps from side to side.
const BLIND: f32 = 1.0;
/// The same from straight up or down.
const OVERHEAD: f32 = 0.1;
/// The share of a leaning chest's tilt that a carried item does not follow.
const KEPT_LEVEL: f32 = 0.8;
/// The sine of the slope from the knees to the chest, from a swimmer's, for whom nothing is kept level, to a crouch.
const STANDING: [f32; 2] = [0.35, 0.7];
/// The head against where it was, in a glance, and the shares of that turn which the head makes at all and the neck takes.
const GLANCE: Range = Range(20_f32.to_radians(), 35_f32.to_radians());
const HEAD_SHARE: f32 = 0.6;
const NECK_SHARE: f32 = 0.45;

impl Range {
    #[inline]
    fn limit(&self, angle: f32) -> f32 {
        let (past, room) = (angle.abs() - self.0, self.1 - self.0);
        if past <= 0.0 { angle } else { (self.0 + room * past / (room + past)).copysign(angle) }
    }
}

/// Radians by which a frame that is given in the body's axes leans forward, about its own side-to-side axis.
#[inline]
fn lean_of(rotation: Quat) -> f32 {
    (-(rotation * Vec3A::Z).y).atan2((rotation * Vec3A::Y).y)
}

/// Turns the trunk, by a `weight`, so that the chest is `turn` radians round from a direction in the model's space,
/// and takes a share of its pitch, `bend`.
///
/// Returns the way that the character then faces, as nearly as it can: +Z is that way, and +Y is upright. On a rig with
/// no spine nothing is turned, and only the arms' range counts.
pub fn turn_trunk(posture: &mut Posture, body: &Body, aim: Vec3A, [turn, bend]: [f32; 2], weight: f32) -> Quat {
    let model_from_body = body.model_from_body.rotation;
    let aim = model_from_body.conjugate() * aim;
    let level = aim.with_y(0.0).length();
    let in_body = |posture: &mut Posture, mount| model_from_body.conjugate() * posture.on(mount).rotation;
    let [hips, chest] =
        [&body.on_hips, &body.on_chest].map(|on| on.as_ref().map_or(Quat::IDENTITY, |it| in_body(posture, it)));
    let bends = !body.spine.is_empty();

    // The side-to-side axis still shows which way a swimmer is heading.
    let across = if bends { hips } else { chest } * Vec3A::X;
    let heading = (-across.z).atan2(across.x);
    let yaw = (aim.x * across.x + aim.z * across.z).atan2(aim.z * across.x - aim.x * across.z);
    let yaw = steadied(yaw, level);
    let pitch = aim.y.atan2(level);

    let (mut twist, mut lean) = (0.0, lean_of(chest));
    if bends {
        let hips_lean = lean_of(hips);
        twist = TWIST.limit(yaw + turn);
        lean = hips_lean + BEND.limit(lean.lerp(-pitch, bend) - hips_lean);
        let faced = Quat::from_rotation_y(heading + twist - turn) * Quat::from_rotation_x(lean);
        turn_hips(posture, body, weight * HIPS_SHARE * (twist - twist.clamp(-SPINE_ALONE, SPINE_ALONE)));
        bend_spine(posture, body, model_from_body * faced * Quat::from_rotation_y(turn), weight);
    }
    let by_chest = twist - turn;
    let (yaw, pitch) = (by_chest + ARMS_ROUND.limit(yaw - by_chest), ARMS_UP.limit(pitch + lean) - lean);
    model_from_body * Quat::from_rotation_y(heading + yaw) * Quat::from_rotation_x(-pitch)
}

/// Turns a clip that already points an item `from` one direction towards `aim`, both in the model's space.
///
/// Returns what is left of the turn for the arms to make.
pub fn steer(posture: &mut Posture, body: &Body, from: Vec3A, aim: Vec3A, weight: f32) -> Quat {
    let model_from_body = body.model_from_body.rotation;
    let [from, aim] = [from, aim].map(|way| model_from_body.conjugate() * way);
    let (heading, level) = (from.x.atan2(from.z), aim.with_y(0.0).length());
    let yaw = steadied((aim.x * from.z - aim.z * from.x).atan2(aim.x * from.x + aim.z * from.z), level);
    let pitch = aim.y.atan2(level) - from.y.atan2(from.with_y(0.0).length());
    let turn = |yaw: f32, pitch: f32| {
        let in_body = Quat::from_rotation_y(heading + weight * yaw) * Quat::from_rotation_x(-weight * pitch);
        model_from_body * in_body * (model_from_body * Quat::from_rotation_y(heading)).conjugate()
    };
    let (mut twist, mut bend) = (0.0, 0.0);
    if !body.spine.is_empty() {
        (twist, bend) = (STEERING.limit(yaw), BEND.limit(PITCH_SHARE * pitch));
        let chest = body.chest(posture).rotation;
        bend_spine(posture, body, turn(twist, bend) * chest, 1.0);
    }
    turn(twist + ARMS_ROUND.limit(yaw - twist), bend + ARMS_UP.limit(pitch - bend)) * turn(twist, bend).conjugate()
}

/// Turns the head part of the way to a point in the model's space, by a `weight`. Eyes would do the rest.
pub fn glance(posture: &mut Posture, body: &Body, point: Vec3A, weight: f32) {
    let Some(head) = &body.on_head else { return };
    let whole = arc(posture.on(head).rotation * Vec3A::Z, point - posture.at(head.link)).to_scaled_axis();
    let turn = whole.normalize_or_zero() * GLANCE.limit(HEAD_SHARE * whole.length()) * weight;
    let before = posture.place(head.link).rotation;
    if let Some(neck) = body.neck {
        let rotation = posture.place(neck).rotation;
        posture.orient(neck, Quat::from_scaled_axis(NECK_SHARE * turn) * rotation);
    }
    posture.orient(head.link, Quat::from_scaled_axis(turn) * before);
}

/// A yaw that has no jump straight behind, nor overhead where `level`, the aim's length along the ground, is nothing.
#[inline]
fn steadied(yaw: f32, level: f32) -> f32 {
    yaw * smoothstep((PI - yaw.abs()) / BLIND) * smoothstep(level / OVERHEAD)
}

/// The knees and all below them stay as the clip has them.
fn turn_hips(posture: &mut Posture, body: &Body, angle: f32) {
    let (Some(hips), [Some(right), Some(left)], true) = (body.on_hips, &body.legs, angle != 0.0) else { return };
    let before = [right, left].map(|leg| leg.map(|limb| posture.place(limb.link)));
    let turn = Quat::from_axis_angle(body.model_from_body.rotation * glam::Vec3::Y, angle);
    let rotation = posture.place(hips.link).rotation;
    posture.orient(hips.link, turn * rotation);
    for ([thigh, shin], [was_hip, was_knee]) in [right, left].into_iter().zip(before) {
        let swing = arc(was_knee.translation - was_hip.translation, was_knee.translation - posture.at(thigh.link));
        posture.orient(thigh.link, swing * was_hip.rotation);
        posture.orient(shin.link, was_knee.rotation);
    }
}

/// Each joint takes an equal share of what is left, so that the chest's body frame ends at `wanted`.
pub fn bend_spine(posture: &mut Posture, body: &Body, wanted: Quat, weight: f32) {
    let Some(chest) = &body.on_chest else { return };
    let whole = wanted * posture.on(chest).rotation.conjugate();
    let whole = if weight < 1.0 { Quat::IDENTITY.lerp(whole, weight) } else { whole };
    let mut before = [Quat::IDENTITY; SPINE_JOINTS];
    before.iter_mut().zip(&body.spine).for_each(|(before, &link)| *before = posture.place(link).rotation);
    for ((&link, before), done) in body.spine.iter().zip(before).zip(1..) {
        posture.orient(link, Quat::IDENTITY.lerp(whole, done as f32 / body.spine.len() as f32) * before);
    }
}

/// The turn that keeps a carried item nearly level when the chest leans, as in a sprint or a crouch.
#[inline]
pub fn upright(posture: &mut Posture, body: &Body, chest: Similarity) -> Quat {
    let [Some([_, right]), Some([_, left])] = &body.legs else { return Quat::IDENTITY };
    let knees = posture.at(right.link).midpoint(posture.at(left.link));
    let up = body.model_from_body.rotation * Vec3A::Y;
    let rise = (chest.point(body.landmarks.breastbone) - knees).normalize_or_zero().dot(up);
    let standing = smoothstep((rise - STANDING[0]) / (STANDING[1] - STANDING[0]));
    Quat::IDENTITY.lerp(arc(chest.rotation * Vec3A::Y, up), KEPT_LEVEL * standing)
}
