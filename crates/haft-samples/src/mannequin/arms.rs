//! The human's arms alone, as a first-person game has them. The eye is at the origin, looking along +Z.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::clips::{Motion, curve};
use super::pose::Pose;
use super::skeleton::Side::{self, Left, Right};
use crate::kit::smoothstep;

/// Where the left wrist waits, low in the view, and the way that its elbow and thumb point.
const READY: Vec3 = vec3(215.0, -215.0, 400.0);
const READY_ELBOW: Vec3 = vec3(0.5, -1.0, -0.2);
const READY_THUMB: Vec3 = vec3(-0.12, 1.0, 0.22);
/// Out of sight.
const LOWERED: Vec3 = vec3(240.0, -560.0, 220.0);

pub const CLIPS: &[(&str, f32, Motion)] = &[
    ("idle", 3.0, idle),
    ("swing", 0.7, swing),
    ("cast", 1.0, |pose, time| cast(pose, Left, time)),
    ("cast_right", 1.0, |pose, time| cast(pose, Right, time)),
    ("aim", 1.0, aim),
    ("draw", 1.5, |pose, time| archer(pose, smoothstep(0.2, 1.0, time), 0.0)),
    ("loose", 0.6, |pose, time| archer(pose, 1.0, 1.0 - (1.0 - time / 0.6).powi(4))),
];

/// Everything is given as if for the left arm.
fn hold(pose: &mut Pose, side: Side, wrist: Vec3, thumb: Vec3) {
    pose.wrist(side, side.mirror(wrist), side.mirror(READY_ELBOW));
    pose.hand(side, side.mirror(thumb), pose.forearm(side));
}

fn idle(pose: &mut Pose, time: f32) {
    let breath = Vec3::Y * 3.0 * (time / 3.0 * TAU).sin();
    Side::BOTH.into_iter().for_each(|side| hold(pose, side, READY + breath, READY_THUMB));
}

fn swing(pose: &mut Pose, time: f32) {
    // Ready, wound up, striking, followed through, and ready again.
    let keyed = |values| curve(time, [0.0, 0.17, 0.29, 0.4, 0.7], values);
    let wrist = [READY, vec3(330.0, -40.0, 330.0), vec3(60.0, -130.0, 480.0), vec3(-170.0, -330.0, 360.0), READY];
    let blade = [READY_THUMB, vec3(0.6, 1.0, -0.35), vec3(0.3, 0.7, 0.8), vec3(-0.75, 0.05, 0.8), READY_THUMB];
    hold(pose, Right, keyed(wrist), keyed(blade));
    hold(pose, Left, READY.lerp(LOWERED, smoothstep(0.0, 0.2, time) * smoothstep(0.7, 0.4, time)), READY_THUMB);
}

fn cast(pose: &mut Pose, side: Side, time: f32) {
    // Ready, gathered, thrust out, held, and ready again.
    let out = vec3(120.0, -150.0, 490.0);
    let wrist = curve(time, [0.0, 0.25, 0.42, 0.65, 1.0], [READY, vec3(190.0, -190.0, 300.0), out, out, READY]);
    let raised = smoothstep(0.0, 0.3, time) * smoothstep(1.0, 0.65, time);
    Side::BOTH.into_iter().for_each(|side| hold(pose, side, READY, READY_THUMB));
    pose.wrist(side, side.mirror(wrist), side.mirror(READY_ELBOW));
    let fingers = pose.forearm(side).lerp(vec3(0.0, 1.0, 0.4), raised);
    pose.hand(side, side.mirror(READY_THUMB.lerp(Vec3::NEG_X, raised)), fingers);
}

/// A pistol in the right hand.
fn aim(pose: &mut Pose, _: f32) {
    pose.wrist(Right, vec3(-160.0, -150.0, 400.0), Right.mirror(READY_ELBOW));
    pose.hand(Right, vec3(0.0, 1.0, -0.16), Vec3::Z);
    hold(pose, Left, LOWERED, READY_THUMB);
}

/// The bow is canted and a little to the right, with its arrow pointing at the middle of the view.
fn archer(pose: &mut Pose, drawn: f32, loosed: f32) {
    let cant = vec3(-0.28, 1.0, 0.0);
    pose.wrist(Left, vec3(-15.0, -150.0 - 15.0 * loosed, 490.0), vec3(1.0, -0.8, 0.0));
    pose.hand(Left, cant, Vec3::Z);
    let wrist =
        vec3(-100.0, -105.0, 260.0).lerp(vec3(-125.0, -110.0, -130.0), drawn) + vec3(-50.0, -20.0, -40.0) * loosed;
    pose.wrist(Right, wrist, vec3(-1.0, -0.4, -0.2));
    pose.hand(Right, cant, vec3(0.15, 0.0, 1.0));
}
