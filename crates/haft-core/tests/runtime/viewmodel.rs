//! A viewmodel's aim, bob, sway and recoil.

use glam::{Quat, Vec3};
use haft_core::viewmodel::{Motion, Placement, Sight, ViewmodelPose};

/// Plays frames of the given lengths. `eye` gives its place and its yaw in degrees, at a time in seconds.
fn played(frames: impl IntoIterator<Item = f64>, is_aiming: bool, eye: impl Fn(f64) -> (Vec3, f64)) -> Motion {
    let (mut motion, mut time) = (Motion::default(), 0.0);
    for seconds in std::iter::once(0.0).chain(frames) {
        time += seconds;
        let (place, yaw) = eye(time);
        let facing = Quat::from_rotation_y(((yaw + 180.0).rem_euclid(360.0) - 180.0).to_radians() as f32);
        motion.update(&ViewmodelPose::default(), place, facing, is_aiming, seconds as f32);
    }
    motion
}

fn at(rate: f64, seconds: f64) -> impl Iterator<Item = f64> {
    std::iter::repeat_n(1.0 / rate, (rate * seconds).round() as usize)
}

fn shown(motion: &Motion) -> Placement {
    motion.placement(&ViewmodelPose::default(), None, motion.aim_blend())
}

#[track_caller]
fn assert_alike(a: Placement, b: Placement) {
    assert!(a.position.abs_diff_eq(b.position, 2e-4) && a.turn.abs_diff_eq(b.turn, 0.02), "{a:?} and {b:?}");
}

fn walk(time: f64) -> Vec3 {
    Vec3::X * (4.0 * time) as f32
}

#[test]
fn motion_is_the_same_at_any_frame_rate_through_a_hitch_and_as_yaw_wraps() {
    let eye = |time| (walk(time), 150.0 + 180.0 * time);
    for is_aiming in [false, true] {
        let wanted = shown(&played(at(60.0, 0.4), is_aiming, eye));
        assert_alike(shown(&played(at(15.0, 0.4), is_aiming, eye)), wanted);
        assert_alike(shown(&played(at(240.0, 0.4), is_aiming, eye)), wanted);
        assert_alike(shown(&played([0.25].into_iter().chain(at(60.0, 0.15)), is_aiming, eye)), wanted);
    }
}

#[test]
fn a_walk_after_a_day_of_play_is_the_same_walk() {
    const DAY: f64 = 86_400.0;
    // A whole number of strides, there and back, and then a rest.
    let pacing = |time: f64| walk(1.3 - (time.rem_euclid(2.6) - 1.3).abs());
    let start = (DAY / 2.6).floor() * 2.6;
    let eye = |time: f64| (if time < start { pacing(time) } else { walk((time - start - 2.6).max(0.0)) }, 0.0);
    let heights = |before: usize, eye: &dyn Fn(f64) -> (Vec3, f64)| {
        let mut motion = played(std::iter::repeat_n(0.26, before).chain(at(60.0, 2.0)), false, eye);
        let (now, pose) = (eye(0.26 * before as f64 + 2.0).0, ViewmodelPose::default());
        let sideways = |frame: usize| {
            motion.update(&pose, now + walk(frame as f64 / 60.0), Quat::IDENTITY, false, 1.0 / 60.0);
            shown(&motion).position.x
        };
        // Three strides, whose size and roughness are the same wherever in a stride they start.
        let path: Vec<_> = (1..=117).map(sideways).collect();
        let jerk = path.windows(3).map(|it| (it[0] - 2.0 * it[1] + it[2]).abs()).fold(0.0, f32::max);
        (path.iter().copied().fold(0.0, f32::max), jerk)
    };
    let (fresh, late) = (heights(0, &|time| (walk(time), 0.0)), heights((start / 0.26) as usize + 10, &eye));
    assert!((fresh.0 - late.0).abs() < 1e-4 && (fresh.1 - late.1).abs() < 1e-5, "{fresh:?} and {late:?}");
}

#[test]
fn sway_lags_in_proportion_up_to_its_limit_and_aiming_steadies_it() {
    let pose = ViewmodelPose::default();
    let lag = |rate: f64, is_aiming| -shown(&played(at(60.0, 2.0), is_aiming, |time| (Vec3::ZERO, rate * time))).turn.y;
    assert!((lag(200.0, false) - 2.0 * pose.sway.lag).abs() < 0.01);
    assert!((lag(900.0, false) - pose.sway.limit).abs() < 0.01);
    assert!((lag(200.0, true) - 2.0 * pose.sway.lag * (1.0 - pose.aim_steadiness)).abs() < 0.01);
}

#[test]
fn bob_comes_once_a_stride_in_proportion_to_ground_speed() {
    let pose = ViewmodelPose::default();
    for (speed, share) in [(2.0, 0.5), (4.0, 1.0), (8.0, 1.0)] {
        // Climbing adds nothing.
        let eye = |time: f64| (Vec3::new(speed, 1.0, 0.0) * time as f32, 0.0);
        for (strides, sideways, up) in [(6.0, 0.0, 1.0), (6.25, 1.0, -1.0), (6.75, -1.0, -1.0)] {
            let frames = std::iter::repeat_n(f64::from(strides * pose.bob.stride / speed) / 100.0, 100);
            let wanted = Vec3::new(sideways * pose.bob.lateral, up * pose.bob.vertical, 0.0) * share;
            assert!(shown(&played(frames, false, eye)).position.abs_diff_eq(pose.hip.position + wanted, 1e-4));
        }
    }
}

#[test]
fn a_teleport_does_not_jolt_it() {
    let steady = shown(&played(at(60.0, 1.0), false, |time| (walk(time), 0.0)));
    for (jump, turn) in [(Vec3::new(50.0, 3.0, 0.0), 170.0), (Vec3::Z, 0.0), (Vec3::ZERO, 90.0)] {
        let eye = |time| if time > 0.96 { (walk(time) + jump, turn) } else { (walk(time), 0.0) };
        assert_alike(shown(&played(at(60.0, 1.0), false, eye)), steady);
    }
}

#[test]
fn aiming_takes_one_over_its_speed_and_is_eased() {
    let blend = |share: f64| played([share / 6.0], true, |_| (Vec3::ZERO, 0.0)).aim_blend();
    assert!(blend(0.1) < 0.05 && (blend(0.5) - 0.5).abs() < 1e-3 && blend(0.95) < 1.0 && blend(1.001) == 1.0);
}

#[test]
fn a_kick_pushes_back_tips_up_about_the_sight_and_settles() {
    let (pose, sight) = (ViewmodelPose::default(), Sight::new(Vec3::new(0.1, 0.0, -0.5), None));
    let mut motion = Motion::default();
    let mut after = |kick: f32, seconds: f32| {
        motion.kick(kick);
        motion.update(&pose, Vec3::ZERO, Quat::IDENTITY, false, seconds);
        let placement = motion.placement(&pose, Some(sight), 0.0);
        (placement.position + placement.rotation() * sight.point - pose.hip.position - sight.point, placement.turn.x)
    };
    for (kick, seconds, left) in
        [(2.0, 0.016, 2.0), (0.0, 1.0 / pose.recoil.recovery, 2.0 / std::f32::consts::E), (f32::NAN, 5.0, 0.0)]
    {
        let (moved, tipped) = after(kick, seconds);
        assert!(
            moved.abs_diff_eq(Vec3::Z * pose.recoil.push * left, 1e-5)
                && (tipped - pose.recoil.tip * left).abs() < 1e-3
        );
    }
}
