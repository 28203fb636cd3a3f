//! The animations. Each is a function from a time in seconds to a pose.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Quat, Vec3, vec3};
use haft_io::{Clip, Track};

use super::METRES_PER_MILLIMETRE;
use super::head::CHEEK;
use super::pose::{Pose, attitude};
use super::skeleton::Side::{Left, Right};
use super::skeleton::{Side, Skeleton};
use crate::kit::{fractions, smoothstep};

const KEYS_PER_SECOND: f32 = 30.0;

/// Where the left wrist waits, from its shoulder in lengths of the arm, and the way that its elbow and thumb point.
const READY: Vec3 = vec3(0.14, -0.7, 0.42);
const READY_ELBOW: Vec3 = vec3(0.3, -0.2, -1.0);
const READY_THUMB: Vec3 = vec3(0.0, 0.9, 0.42);

/// How far the hips sink when standing, which unlocks the knees.
const SETTLED: Vec3 = vec3(0.0, -9.0, 0.0);

/// From the middle of a bow's grip to its string at rest.
const BRACE: f32 = 195.0;
/// From the human's wrist to the middle of what its fist holds, and to the hook of its fingers.
const FIST: f32 = 80.0;
const HOOK: f32 = 120.0;

pub type Motion = fn(&mut Pose, f32);

/// Each one's name, its seconds and its motion.
pub const CLIPS: &[(&str, f32, Motion)] = &[
    ("idle", 3.0, idle),
    ("walk", 1.0, walk),
    ("swing", 1.1, swing),
    ("cast", 1.4, |pose, time| cast(pose, Left, time)),
    ("cast_right", 1.4, |pose, time| cast(pose, Right, time)),
    ("aim", 1.0, aim),
    ("draw", 1.5, |pose, time| archer(pose, smoothstep(0.0, 1.0, time), 0.0)),
    ("loose", 0.6, |pose, time| archer(pose, 1.0, 1.0 - (1.0 - time / 0.6).powi(4))),
    ("swim", 1.6, swim),
];

/// Each clip keys every joint, so that none keeps a pose from the clip before.
pub fn keyed(skeleton: &Skeleton, motions: &[(&str, f32, Motion)]) -> impl Iterator<Item = Clip> {
    motions.iter().map(|&(name, seconds, motion)| {
        let times = fractions((seconds * KEYS_PER_SECOND).round() as usize).map(|fraction| fraction * seconds);
        let poses: Vec<_> = times.map(|time| (time, posed(skeleton, motion, time))).collect();
        Clip::new(name, (0..skeleton.joints.len()).map(|joint| track(joint, &poses)).collect())
    })
}

fn posed(skeleton: &Skeleton, motion: Motion, time: f32) -> Pose<'_> {
    let mut pose = Pose::new(skeleton);
    motion(&mut pose, time);
    pose
}

fn track(joint: usize, poses: &[(f32, Pose)]) -> Track {
    let mut rotations: Vec<(f32, Quat)> = Vec::new();
    for (time, pose) in poses {
        // Of a rotation's two quaternions, the nearer to the last, so that blending takes the short way.
        let (last, next) = (rotations.last().map_or(Quat::IDENTITY, |key| key.1), pose.rotations[joint]);
        rotations.push((*time, if last.dot(next) < 0.0 { -next } else { next }));
    }
    if rotations.iter().all(|key| key.1 == rotations[0].1) {
        rotations.drain(1..rotations.len() - 1);
    }
    let travel = poses.iter().map(|(time, pose)| (*time, pose.hips * METRES_PER_MILLIMETRE));
    Track::new(joint, if joint == 0 { travel.collect() } else { Vec::new() }, rotations)
}

/// A smooth curve through values at rising times. It starts and ends at rest, and never overshoots.
pub fn curve<const N: usize>(time: f32, times: [f32; N], values: [Vec3; N]) -> Vec3 {
    let slope = |key: usize| (values[key + 1] - values[key]) / (times[key + 1] - times[key]);
    let speed = |key: usize| {
        if key == 0 || key == N - 1 {
            return Vec3::ZERO;
        }
        let (before, after) = (slope(key - 1), slope(key));
        Vec3::select((before * after).cmpgt(Vec3::ZERO), 2.0 * before * after / (before + after), Vec3::ZERO)
    };
    let key = times.partition_point(|&start| start <= time).clamp(1, N - 1) - 1;
    let span = times[key + 1] - times[key];
    let t = ((time - times[key]) / span).clamp(0.0, 1.0);
    values[key].lerp(values[key + 1], smoothstep(0.0, 1.0, t))
        + (speed(key) * (1.0 - t) - speed(key + 1) * t) * t * (1.0 - t) * span
}

/// Holds a fist at an offset from its shoulder. The directions are given as if for the left arm.
fn hold(pose: &mut Pose, side: Side, offset: Vec3, elbow: Vec3, thumb: Vec3) {
    pose.wrist(side, pose.within_reach(side, side.mirror(offset)), side.mirror(elbow));
    pose.hand(side, side.mirror(thumb), pose.forearm(side));
}

/// Feet a little apart, with the left one ahead.
fn stand(pose: &mut Pose) {
    pose.foot(Left, vec3(45.0, 0.0, 70.0), 6.0, 0.0);
    pose.foot(Right, vec3(-45.0, 0.0, -60.0), -16.0, 0.0);
}

fn idle(pose: &mut Pose, time: f32) {
    let (sway, breath) = (time / 3.0 * TAU).sin_cos();
    let breath = 1.0 - breath;
    let shift = SETTLED + vec3(6.0 * sway, -2.0 * breath, 0.0);
    pose.trunk(shift, Vec3::ZERO, vec3(-breath, 0.0, 0.6 * sway), Vec3::Y * 2.0 * sway);
    stand(pose);
    for side in Side::BOTH {
        hold(pose, side, READY + Vec3::Y * 0.008 * breath, READY_ELBOW, READY_THUMB);
    }
}

fn walk(pose: &mut Pose, time: f32) {
    const STANCE: f32 = 0.6;
    const HALF_STRIDE: f32 = 290.0;
    let (sway, stride) = (time * TAU).sin_cos();
    let shift = vec3(14.0 * sway, -14.0 - 30.0 * stride * stride, 0.0);
    pose.trunk(shift, vec3(2.0, -6.0 * stride, 2.0 * sway), vec3(4.0, 5.0 * stride, 0.0), Vec3::X * 2.0);
    for (side, phase) in [(Left, time.fract()), (Right, (time + 0.5).fract())] {
        let swung = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
        let ahead = if phase < STANCE { 1.0 - 2.0 * phase / STANCE } else { -(swung * PI).cos() };
        let pitch = curve(phase, [0.0, 0.12, 0.34, 0.66, 1.0], [-15.0, 0.0, 0.0, 42.0, -15.0].map(Vec3::splat)).x;
        let step = vec3(0.0, 55.0 * (swung * PI).sin(), HALF_STRIDE * ahead - 20.0);
        pose.foot(side, step, side.mirror(Vec3::X).x * 5.0, pitch);

        let swing = -(phase * TAU).cos();
        let offset = vec3(0.14, -0.79 + 0.06 * swing, 0.3 + 0.17 * swing);
        hold(pose, side, offset, READY_ELBOW, vec3(0.0, 0.75 + 0.15 * swing, 0.62 - 0.2 * swing));
    }
}

/// A cut from above the right shoulder to the left hip.
fn swing(pose: &mut Pose, time: f32) {
    // Ready, lifting, wound up, striking, followed through, and ready again.
    let keyed = |values| curve(time, [0.0, 0.18, 0.38, 0.52, 0.68, 1.1], values);
    let chest = keyed([
        Vec3::ZERO,
        vec3(-2.0, -14.0, 0.0),
        vec3(-5.0, -32.0, 0.0),
        vec3(8.0, 12.0, 0.0),
        vec3(15.0, 36.0, 0.0),
        Vec3::ZERO,
    ]);
    pose.trunk(SETTLED + vec3(0.0, -0.8 * chest.y.abs(), 4.0 * chest.x), chest * 0.4, chest, chest * 0.2);
    stand(pose);

    let wrist =
        [READY, vec3(0.3, -0.15, 0.6), vec3(0.36, 0.46, 0.16), vec3(-0.02, 0.0, 0.93), vec3(-0.5, -0.58, 0.55), READY];
    let elbow = [
        READY_ELBOW,
        vec3(0.5, -1.0, -0.3),
        vec3(1.0, -0.6, 0.5),
        vec3(0.6, -1.0, 0.0),
        vec3(0.7, -0.7, -0.4),
        READY_ELBOW,
    ];
    let blade = [
        READY_THUMB,
        vec3(0.1, 1.0, -0.3),
        vec3(0.05, 0.3, -1.0),
        vec3(0.45, 0.75, 0.5),
        vec3(-0.3, 0.0, 1.0),
        READY_THUMB,
    ];
    hold(pose, Right, keyed(wrist), keyed(elbow), keyed(blade));
    let out_of_the_way = vec3(0.004 * chest.y, 0.003 * chest.y.abs(), -0.009 * chest.y);
    hold(pose, Left, READY + out_of_the_way, READY_ELBOW, READY_THUMB);
}

/// `side` casts, and the other hand holds a staff or a tome.
fn cast(pose: &mut Pose, side: Side, time: f32) {
    // Ready, gathered, thrust out, held, and ready again.
    let keyed = |values| curve(time, [0.0, 0.42, 0.62, 0.95, 1.4], values);
    let thrust = vec3(8.0, -26.0, 0.0);
    let chest =
        keyed([Vec3::ZERO, vec3(-4.0, 18.0, 0.0), thrust, thrust, Vec3::ZERO]) * vec3(1.0, side.mirror(Vec3::X).x, 1.0);
    pose.trunk(SETTLED + vec3(0.0, -0.8 * chest.y.abs(), 6.0 * chest.x), chest * 0.4, chest, chest * 0.1);
    stand(pose);

    let raised = smoothstep(0.0, 0.42, time) * smoothstep(1.4, 0.95, time);
    let staff = READY_THUMB.lerp(vec3(0.05, 1.0, 0.1), raised);
    hold(pose, if side == Left { Right } else { Left }, READY.lerp(vec3(0.3, -0.42, 0.56), raised), READY_ELBOW, staff);

    let out = vec3(-0.08, 0.02, 0.96);
    let wrist = keyed([READY, vec3(0.06, -0.22, 0.42), out, out, READY]);
    let elbow = READY_ELBOW.lerp(vec3(0.6, -1.0, -0.3), raised);
    pose.wrist(side, pose.within_reach(side, side.mirror(wrist)), side.mirror(elbow));
    let fingers = pose.forearm(side).lerp(vec3(0.0, 1.0, 0.35), raised);
    pose.hand(side, side.mirror(READY_THUMB.lerp(Vec3::NEG_X, raised)), fingers);
}

fn aim(pose: &mut Pose, _: f32) {
    pose.trunk(SETTLED, Vec3::Y * 12.0, Vec3::Y * 25.0, Vec3::ZERO);
    stand(pose);
    pose.wrist(Right, pose.within_reach(Right, vec3(0.1, 0.12, 0.96)), vec3(-0.6, -1.0, 0.0));
    pose.hand(Right, vec3(0.0, 1.0, -0.16), Vec3::Z);
    hold(pose, Left, vec3(0.16, -0.92, 0.1), READY_ELBOW, vec3(0.0, 0.35, 1.0));
}

/// Side on, shooting along +Z. `drawn` and `loosed` each run from 0 to 1.
fn archer(pose: &mut Pose, drawn: f32, loosed: f32) {
    let scale = pose.skeleton.scale;
    // The chest starts half turned, or the right hand could not reach the string.
    let chest = vec3(3.0, (-38.0).lerp(-78.0, drawn) - 4.0 * loosed, 0.0);
    pose.trunk(SETTLED * 2.5, Vec3::Y * (-45.0).lerp(-58.0, drawn), chest, Vec3::Y * -10.0);
    pose.foot(Left, vec3(-50.0, 0.0, 190.0), -40.0, 0.0);
    pose.foot(Right, vec3(50.0, 0.0, -170.0), -80.0, 0.0);

    let head = pose.skeleton.index("Head");
    let cheek = pose.position(head) + pose.orientation(head) * Right.mirror(CHEEK) * scale.head;
    // The bow's wrist is below the arrow's line and to its left, as far out as the arm goes.
    let shoulder = pose.within_reach(Left, Vec3::ZERO);
    let arm = pose.within_reach(Left, Vec3::Z * 0.99).distance(shoulder);
    let aside = (cheek + vec3(25.0, -60.0, 0.0) - shoulder).truncate();
    let bow = shoulder + aside.extend((arm * arm - aside.length_squared()).sqrt());
    pose.wrist(Left, bow + vec3(10.0, -14.0, 0.0) * loosed, vec3(1.0, -0.7, 0.0));
    pose.hand(Left, vec3(0.0, 1.0, 0.12 * loosed), Vec3::Z);

    let string = cheek.with_z(bow.z + FIST * scale.hand - BRACE);
    let hook = string.lerp(cheek, drawn) + vec3(-30.0, -10.0, -100.0) * scale.arm * loosed;
    let fingers = vec3(0.45.lerp(0.1, drawn), 0.0, 1.0).normalize();
    let wrist = hook - (fingers * HOOK + Vec3::X * 36.0) * scale.hand;
    pose.wrist(Right, wrist, vec3(-1.0, 0.0, -0.5).lerp(vec3(-0.5, 0.1, -1.0), drawn));
    pose.hand(Right, Vec3::Y, fingers);
}

/// Breaststroke, posed upright and then laid on its front.
fn swim(pose: &mut Pose, time: f32) {
    // Gliding, arms spread, arms pulled in, legs drawn up, kicking, and gliding again.
    let keyed = |values| curve(time, [0.0, 0.4, 0.7, 0.95, 1.2, 1.6], values);
    let arch = keyed([-4.0, -8.0, -20.0, -14.0, -5.0, -4.0].map(|lean| Vec3::X * lean));
    pose.trunk(Vec3::ZERO, Vec3::ZERO, arch, Vec3::X * -48.0);

    let (ahead, trailing) = (vec3(-0.14, 0.95, 0.2), vec3(-25.0, -45.0, 0.0));
    let wrist = keyed([
        ahead,
        vec3(0.62, 0.62, 0.3),
        vec3(0.18, 0.06, 0.55),
        vec3(-0.18, 0.42, 0.38),
        vec3(-0.15, 0.88, 0.22),
        ahead,
    ]);
    let foot = keyed([
        trailing,
        trailing,
        vec3(0.0, 60.0, -170.0),
        vec3(90.0, 370.0, -290.0),
        vec3(270.0, 70.0, -100.0),
        trailing,
    ]);
    for side in Side::BOTH {
        pose.wrist(side, pose.within_reach(side, side.mirror(wrist)), side.mirror(vec3(1.0, -0.4, -0.1)));
        let fingers = pose.forearm(side) + Vec3::Y * 0.6;
        pose.hand(side, side.mirror(Vec3::Z.cross(side.mirror(fingers))), fingers);
        pose.foot(side, side.mirror(foot), side.mirror(Vec3::X).x * 15.0, 62.0);
    }
    pose.rotations[0] = attitude(Vec3::X * 78.0) * pose.rotations[0];
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Physique;

    const PHYSIQUES: [Physique; 2] = [Physique::Human, Physique::Goblin];

    #[test]
    fn no_joint_jumps_between_keys_and_loops_end_as_they_start() {
        for skeleton in PHYSIQUES.map(Skeleton::new) {
            for clip in keyed(&skeleton, CLIPS) {
                for Track { bone, rotations, .. } in &clip.tracks {
                    let place = format!("{} in {}", skeleton.joints[*bone].name, clip.name);
                    assert!(rotations.windows(2).all(|keys| keys[0].1.angle_between(keys[1].1) < 0.7), "{place}");
                    let returns = rotations[0].1.angle_between(rotations[rotations.len() - 1].1) < 0.01;
                    assert!(returns || ["draw", "loose"].contains(&clip.name.as_str()), "{place}");
                }
            }
        }
    }

    #[test]
    fn the_drawing_hand_goes_from_the_string_to_the_cheek() {
        for skeleton in PHYSIQUES.map(Skeleton::new) {
            let [braced, drawn] =
                [0.0, 1.0].map(|drawn| posed(&skeleton, |pose, drawn| archer(pose, drawn, 0.0), drawn));
            let hook = skeleton.sided(Right, "HandMiddle2");
            let behind_bow = braced.position(skeleton.sided(Left, "HandMiddle1")).z - braced.position(hook).z;
            assert!((160.0..210.0).contains(&behind_bow), "{behind_bow}");
            let cheek = drawn.position(skeleton.index("Head")) + Right.mirror(CHEEK) * skeleton.scale.head;
            assert!(drawn.position(hook).distance(cheek) < 40.0);
        }
    }
}
