//! Stowed gear on a moving body.

use glam::{Quat, Vec3};
use haft_core::{Local, Place};

use crate::armed::Armed;
use crate::body::{GOBLIN, HUMAN};

/// The idle clip with the thighs raised and the back bent.
fn crouch(armed: &Armed) -> Vec<Local> {
    let mut pose = armed.clip("idle", 0.0);
    for (joint, radians) in [
        ("LeftUpLeg", -1.4),
        ("RightUpLeg", -1.4),
        ("LeftLeg", 1.9),
        ("RightLeg", 1.9),
        ("Spine", 0.3),
        ("Spine1", 0.3),
    ] {
        pose[armed.body.joint(joint)].rotation *= Quat::from_rotation_x(radians);
    }
    pose
}

#[test]
fn each_item_rests_on_the_body_through_a_walk_a_crouch_and_a_swim() {
    for (character, item) in [&*HUMAN, &*GOBLIN]
        .into_iter()
        .flat_map(|it| ["sword", "halberd", "shield", "rifle", "pistol"].map(|item| (it, item)))
    {
        let mut armed = Armed::new(character, &[item], Place::Stowed);
        let poses = [armed.clip("walk", 0.25), armed.clip("walk", 0.75), armed.clip("swim", 0.4), crouch(&armed)];
        for (index, pose) in poses.iter().enumerate() {
            armed.stage.run(1, Some(pose));
            // A swimmer's arms go where they will.
            let clearance = armed.clearance_but_for(&["Hand", "Arm"]);
            assert!((-0.012..0.045).contains(&clearance), "{item} in pose {index}: {clearance}");
        }
    }
}

#[test]
fn gear_on_the_back_lies_in_layers_that_never_cross() {
    let mut armed = Armed::new(&HUMAN, &["shield", "halberd", "rifle", "greatsword"], Place::Stowed);
    for pose in [armed.clip("walk", 0.25), crouch(&armed)] {
        armed.stage.run(1, Some(&pose));
        let props = armed.stage.wielder.latest().props();
        let boxes =
            props.iter().flat_map(|prop| prop.item.shapes.iter().map(move |it| (prop, it.points[0], it.points[7])));
        for ((one, from, to), (other, low, high)) in
            boxes.clone().flat_map(|one| boxes.clone().map(move |other| (one, other)))
        {
            let other_from_one = other.transform.to_affine().inverse() * one.transform.to_affine();
            let diagonal = (0..=200).map(|step| other_from_one.transform_point3(from.lerp(to, step as f32 / 200.0)));
            let is_inside = |point: Vec3| point.cmpgt(low).all() && point.cmplt(high).all();
            assert!(
                one.id == other.id || !diagonal.into_iter().any(is_inside),
                "{} crosses {}",
                one.item.name,
                other.item.name
            );
        }
    }
}
