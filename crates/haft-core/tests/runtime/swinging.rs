//! Chains, and props that hang or stay upright.

use glam::{Affine3A, Vec3};
use haft_core::{Place, Side};

use crate::armed::Armed;
use crate::stage::TICK;

/// Where the chain is fixed and where each link ends, in the model's space.
fn chain(armed: &Armed) -> [Vec3; 5] {
    std::array::from_fn(|index| {
        let motion = index.checked_sub(1).and_then(|link| armed.stage.motion(armed.id, ["1", "2", "3", "ball"][link]));
        (armed.item() * motion.unwrap_or_default()).transform_point3(Vec3::Y * (0.3 + 0.08 * index as f32))
    })
}

#[test]
fn a_chain_hangs_at_rest_flies_out_in_a_swing_and_never_parts() {
    let mut armed = Armed::idle("flail", Place::Drawn);
    let hang = |armed: &Armed| (chain(armed)[4] - chain(armed)[0]).angle_between(Vec3::NEG_Y).to_degrees();
    assert!(hang(&armed) < 10.0, "{}", hang(&armed));
    let mut widest = 0.0_f32;
    for frame in 0..60 {
        armed.step(&armed.clip("swing", frame as f32 * TICK));
        assert!(chain(&armed).windows(2).all(|ends| (ends[0].distance(ends[1]) - 0.08).abs() < 1e-3));
        widest = widest.max(hang(&armed));
    }
    (0..3).for_each(|_| armed.settle("idle", 0.0));
    assert!(widest > 60.0 && hang(&armed) < 10.0, "{widest} and then {}", hang(&armed));
}

#[test]
fn a_lantern_hangs_lags_as_its_bearer_sets_off_and_ignores_a_leap_across_the_world() {
    let mut armed = Armed::idle("lantern", Place::Drawn);
    let (idle, foot) = (armed.clip("idle", 0.0), |armed: &Armed| armed.item().transform_vector3(Vec3::NEG_Y));
    assert!(foot(&armed).y < -0.99 && armed.gap(Side::Right, 0).min(armed.gap(Side::Left, 0)) < 0.07);
    for frame in 1..8 {
        armed.stage.wielder.stand_at(Affine3A::from_translation(Vec3::Z * frame as f32 * TICK));
        armed.step(&idle);
    }
    assert!(foot(&armed).z < -0.15, "{}", foot(&armed));
    armed.stage.wielder.stand_at(Affine3A::from_translation(Vec3::X * 500.0));
    armed.step(&idle);
    assert!(foot(&armed).y < -0.99);
}

#[test]
fn a_lantern_that_is_picked_up_never_swings_far() {
    let mut armed = Armed::idle("torch", Place::Stowed);
    let idle = armed.clip("idle", 0.0);
    armed.id = armed.stage.loadout.pick_up("lantern", Vec3::new(0.0, 0.28, 0.45), glam::Quat::IDENTITY);
    for frame in 0..150 {
        armed.step(&idle);
        let tilt = armed.item().transform_vector3(Vec3::Y).angle_between(Vec3::Y).to_degrees();
        assert!(tilt < 50.0, "frame {frame}: {tilt}°");
    }
}

#[test]
fn a_torch_stays_upright_and_off_the_body_through_a_walk() {
    let mut armed = Armed::idle("torch", Place::Drawn);
    for frame in 0..120 {
        armed.step(&armed.clip("walk", frame as f32 * TICK % 1.0));
        let tilt = armed.item().transform_vector3(Vec3::Y).angle_between(Vec3::Y).to_degrees();
        assert!(tilt < 15.0 && armed.clearance() > 0.0, "frame {frame}: {tilt}°");
    }
}

#[test]
fn a_chain_that_is_picked_up_lies_still_until_then_and_stays_above_the_ground() {
    let mut armed = Armed::idle("torch", Place::Stowed);
    let idle = armed.clip("idle", 0.0);
    armed.id = armed.stage.loadout.pick_up("flail", Vec3::new(-0.2, 0.03, 0.5), glam::Quat::from_rotation_z(-1.57));
    for frame in 0..120 {
        armed.step(&idle);
        let ball = chain(&armed)[4];
        assert!(ball.y > 0.0 && (frame > 15 || ball.distance(Vec3::new(0.42, 0.03, 0.5)) < 0.01), "{frame}: {ball}");
    }
}
