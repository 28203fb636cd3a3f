//! Aim at directions and points, within the body's range and beyond it.

use glam::{Affine3A, Quat, Vec3, vec3};
use haft_core::{Aim, Place};

use crate::armed::{Armed, towards};
use crate::body::{GOBLIN, HUMAN};

fn degrees_off(armed: &Armed, way: Vec3) -> f32 {
    let pointing = Vec3::from(armed.item().z_axis);
    pointing.cross(way).length().atan2(pointing.dot(way)).to_degrees()
}

#[test]
fn what_shoots_points_exactly_where_it_is_aimed_in_any_clip() {
    for (character, item) in
        [&*HUMAN, &*GOBLIN].into_iter().flat_map(|it| ["rifle", "pistol", "cupped", "bow"].map(|item| (it, item)))
    {
        let mut armed = Armed::new(character, &[item], Place::Drawn);
        armed.stage.loadout.action.is_string_held = true;
        for (clip, yaw, pitch) in
            [("idle", 0.0, 0.0), ("walk", 25.0, -40.0), ("walk", -25.0, 50.0), ("aim", 20.0, 15.0)]
        {
            armed.aim(towards(yaw, pitch));
            armed.settle(clip, 0.3);
            assert!(
                degrees_off(&armed, towards(yaw, pitch)) < 0.5,
                "{item} in {clip}: {}",
                degrees_off(&armed, towards(yaw, pitch))
            );
        }
    }
}

#[test]
fn the_spine_and_the_head_share_a_turn_and_the_feet_stay_planted() {
    let mut armed = Armed::new(&HUMAN, &["rifle"], Place::Drawn);
    let mut after = |yaw| {
        armed.aim(towards(yaw, 0.0));
        armed.settle("idle", 0.0);
        let heading = |joint| armed.stage.joint(armed.body.joint(joint)).matrix3.z_axis;
        (["Hips", "Spine2", "Head"].map(heading), ["LeftFoot", "RightFoot"].map(|joint| armed.at(joint)))
    };
    let [(ahead, feet), (aside, feet_aside)] = [0.0, -50.0].map(&mut after);
    let [hips, chest, head] = [0, 1, 2].map(|joint| ahead[joint].angle_between(aside[joint]).to_degrees());
    assert!(hips > 5.0 && chest > hips && head > chest && head > 45.0, "{hips} {chest} {head}");
    assert!(aside[0].angle_between(aside[1]).to_degrees() < 51.0);
    assert!(feet.iter().zip(feet_aside).all(|(foot, aside)| foot.distance(aside) < 0.01));
}

#[test]
fn an_aim_that_sweeps_right_round_and_overhead_never_makes_a_joint_jump() {
    for item in ["rifle", "bow", "shield"] {
        let mut armed = Armed::new(&HUMAN, &[item], Place::Drawn);
        armed.aim(Vec3::Z);
        armed.settle("idle", 0.0);
        let (idle, mut before) = (armed.clip("idle", 0.0), armed.arms());
        let round = (0..720).map(|step| towards(step as f32 / 2.0, 0.0));
        for way in round.chain((0..720).map(|step| towards(0.0, step as f32 / 2.0))) {
            armed.aim(way);
            armed.stage.run(1, Some(&idle));
            let now = armed.arms();
            let step = (0..4).map(|joint| now[joint].distance(before[joint])).fold(0.0, f32::max);
            assert!(step < 0.05, "{item} towards {way}: {step}");
            before = now;
        }
    }
}

#[test]
fn a_point_is_hit_by_the_bore_wherever_the_character_stands() {
    let world_from_model = Affine3A::from_rotation_translation(Quat::from_rotation_y(2.0), vec3(5.0, 1.0, -3.0));
    for target_in_model in [vec3(0.5, 1.0, 3.0), vec3(-10.0, 8.0, 40.0)] {
        let mut armed = Armed::new(&HUMAN, &["rifle"], Place::Drawn);
        armed.stage.loadout.action.aim = Some(Aim::At(world_from_model.transform_point3(target_in_model)));
        armed.stage.wielder.stand_at(world_from_model);
        armed.settle("walk", 0.3);
        let to_target = target_in_model - armed.item().transform_point3(vec3(0.0, 0.07, 0.65));
        assert!(degrees_off(&armed, to_target) < 0.5, "{}", degrees_off(&armed, to_target));
    }
}

#[test]
fn an_aim_that_says_nothing_is_no_aim() {
    let mut armed = Armed::new(&HUMAN, &["rifle"], Place::Drawn);
    armed.settle("idle", 0.0);
    let carried = armed.stage.pose.clone();
    for aim in [Aim::Along(Vec3::ZERO), Aim::Along(Vec3::NAN), Aim::At(Vec3::INFINITY)] {
        armed.stage.loadout.action.aim = Some(aim);
        armed.settle("idle", 0.0);
        assert!(armed.stage.pose == carried, "{aim:?}");
    }
}
