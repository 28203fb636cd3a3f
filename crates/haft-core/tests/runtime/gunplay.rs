//! Shots and reloads.

use glam::{Affine3A, Quat, Vec3, vec3};
use haft_core::Happened::*;
use haft_core::{Detail, PartClip, PartTrack, Place, Side, StanceUse};

use crate::armed::Armed;
use crate::body::ARMS;
use crate::items::STROKE;

const WHOLE_RELOAD: [haft_core::Happened; 5] =
    [MagazineOut, MagazineDropped, MagazineFetched, MagazineSeated, Reloaded];

fn shift(armed: &Armed, part: &str) -> Vec3 {
    armed.stage.motion(armed.id, part).unwrap().translation.into()
}

fn in_item(armed: &Armed, joint: &str) -> Vec3 {
    armed.item().inverse().transform_point3(armed.at(joint))
}

#[test]
fn a_shot_cycles_the_action_and_throws_a_shell_to_the_right() {
    let mut armed = Armed::idle("carbine", Place::Drawn);
    let (idle, mut furthest) = (armed.clip("idle", 0.0), 0.0_f32);
    armed.stage.controls(armed.id).fire();
    for _ in 0..30 {
        armed.step(&idle);
        furthest = furthest.max(shift(&armed, "Action").dot(STROKE.normalize()));
    }
    assert!(furthest > 0.95 * STROKE.length() && shift(&armed, "Action").length() < 1e-4);
    assert_eq!(armed.stage.story(), [Fired, Ejected]);
    let shell = &armed.stage.departures[0];
    assert!(shell.item.is_none() && armed.item().inverse().transform_vector3(shell.velocity).x < -1.0);
}

#[test]
fn the_finger_lies_along_the_frame_until_it_is_wanted_on_the_trigger() {
    let mut armed = Armed::idle("carbine", Place::Drawn);
    let resting = in_item(&armed, "RightHandIndex3");
    armed.aim(Vec3::Z);
    armed.settle("idle", 0.0);
    let ready = in_item(&armed, "RightHandIndex3");
    armed.stage.controls(armed.id).set_travel("trigger", Some(1.0));
    armed.settle("idle", 0.0);
    let pressing = in_item(&armed, "RightHandIndex3");
    assert!(resting.y > ready.y + 0.008 && pressing.z < ready.z - 0.001, "{resting}, {ready}, {pressing}");
}

#[test]
fn the_other_hand_rides_a_pump() {
    let mut armed = Armed::idle("shotgun", Place::Drawn);
    let before = in_item(&armed, "LeftHand");
    armed.stage.controls(armed.id).set_travel("Action", Some(1.0));
    armed.settle("idle", 0.0);
    assert!((in_item(&armed, "LeftHand") - before).distance(STROKE) < 0.005);
}

#[test]
fn a_travel_comes_before_the_items_own_clip_and_that_before_its_role() {
    let mut armed = Armed::idle("carbine", Place::Drawn);
    let mut gun = (*armed.stage.library.get("carbine").unwrap().item).clone();
    let keys = [0.0, 1.0].map(|seconds| (seconds, Vec3::X * seconds, Quat::IDENTITY, 1.0));
    gun.clips.push(PartClip::new("strip", vec![PartTrack::new(Some(2), keys.into())]));
    armed.stage.library.add_item("carbine", &gun);
    armed.stage.controls(armed.id).set_clip(Some(("strip", 0.25)));
    armed.stage.controls(armed.id).fire();
    armed.stage.run(2, None);
    assert!(shift(&armed, "Action").abs_diff_eq(Vec3::X * 0.25, 1e-4));
    armed.stage.controls(armed.id).set_travel("BOLT", Some(0.5));
    armed.stage.run(1, None);
    assert!(shift(&armed, "Action").abs_diff_eq(STROKE / 2.0, 1e-4));
}

#[test]
fn a_reload_keeps_the_magazine_in_the_hand_and_ends_where_it_began_in_first_person_and_third() {
    let mut in_view = Armed::new(&ARMS, &["carbine"], Place::Drawn);
    in_view.stage.loadout.action.stance = StanceUse::Always;
    in_view.settle("idle", 0.0);
    for mut armed in [Armed::idle("carbine", Place::Drawn), in_view] {
        let (idle, before, mut furthest) = (armed.clip("idle", 0.0), armed.arms(), 0.0_f32);
        armed.stage.controls(armed.id).reload(2.0);
        for frame in 0..121 {
            let stride = armed.step(&idle);
            assert!(stride < 0.05 && armed.wrist_bend(Side::Left) < 70.0, "frame {frame}: {stride} m");
            let Some(motion) = armed.stage.motion(armed.id, "Magazine") else { continue };
            let (travel, foot) = (motion.translation.length(), motion.transform_point3(vec3(0.0, -0.04, 0.145)));
            assert!(travel < 1e-4 || foot.distance(in_item(&armed, "LeftHandMiddle1")) < 0.08, "frame {frame}");
            furthest = furthest.max(travel);
        }
        assert_eq!(armed.stage.story(), WHOLE_RELOAD);
        assert!(furthest > 0.15 && armed.stage.departures[0].part == Some(1));
        armed.settle("idle", 0.0);
        assert!(before.into_iter().zip(armed.arms()).all(|(from, to)| from.distance(to) < 1e-3));
        assert!(armed.stage.motion(armed.id, "Magazine").unwrap().abs_diff_eq(Affine3A::IDENTITY, 1e-4));
    }
}

#[test]
fn a_reload_tells_its_story_once_however_short_and_however_far_away() {
    let mut unseen = Detail::FULL;
    (unseen.is_seen, unseen.pixels_per_unit) = (false, 1.0);
    for (seconds, detail) in [(0.0, Detail::FULL), (f32::NAN, Detail::FULL), (0.1, unseen), (1.5, unseen)] {
        let mut armed = Armed::idle("carbine", Place::Drawn);
        armed.stage.detail = detail;
        armed.stage.controls(armed.id).reload(seconds);
        armed.settle("idle", 0.0);
        assert_eq!(armed.stage.story(), WHOLE_RELOAD, "{seconds} s");
        assert!(armed.arms().iter().all(|joint| joint.is_finite()));
    }
}

#[test]
fn a_reload_that_is_broken_off_leaves_the_magazine_in_the_gun() {
    for is_stowed in [false, true] {
        let mut armed = Armed::idle("carbine", Place::Drawn);
        let idle = armed.clip("idle", 0.0);
        armed.stage.controls(armed.id).reload(2.0);
        armed.stage.run(50, Some(&idle));
        match is_stowed {
            true => armed.stage.loadout.put(armed.id, Place::Stowed),
            false => armed.stage.controls(armed.id).cancel_reload(),
        }
        assert!((0..150).all(|_| armed.step(&idle) < 0.09));
        assert_eq!(armed.stage.story()[..3], [MagazineOut, MagazineDropped, ReloadCancelled]);
        assert!(shift(&armed, "Magazine").length() < 1e-4);
    }
}

#[test]
fn a_games_own_reload_clip_keeps_the_arms_and_still_gets_its_events() {
    let [mut reloading, mut still] = [(); 2].map(|()| Armed::idle("carbine", Place::Drawn));
    for armed in [&mut reloading, &mut still] {
        armed.stage.loadout.action.stance = StanceUse::Never;
        armed.settle("idle", 0.0);
    }
    reloading.stage.controls(reloading.id).reload(1.0);
    for _ in 0..70 {
        [&mut reloading, &mut still].into_iter().for_each(|armed| _ = armed.step(&armed.clip("idle", 0.0)));
        assert_eq!(reloading.arms(), still.arms());
    }
    assert_eq!(reloading.stage.story(), WHOLE_RELOAD);
}

#[test]
fn one_who_joins_late_sees_no_old_shot_or_reload() {
    let mut host = Armed::idle("carbine", Place::Drawn);
    host.stage.controls(host.id).fire();
    host.stage.controls(host.id).reload(1.0);
    host.settle("idle", 0.0);
    let mut guest = Armed::new(host.character, &["carbine"], Place::Drawn);
    guest.stage.loadout = serde_json::from_str(&serde_json::to_string(&host.stage.loadout).unwrap()).unwrap();
    guest.settle("idle", 0.0);
    assert!(guest.stage.events.is_empty() && guest.item().abs_diff_eq(host.item(), 1e-5));
}

#[test]
fn a_hand_that_slides_back_along_the_fore_end_stops_short_of_the_magazine() {
    let [past_nothing, past_magazine] = ["rifle", "carbine"].map(|name| {
        let mut armed = Armed::new(&ARMS, &[name], Place::Drawn);
        armed.stage.loadout.action.stance = StanceUse::Always;
        armed.settle("idle", 0.0);
        in_item(&armed, "LeftHand").z
    });
    assert!(past_nothing < 0.16 && past_magazine > 0.17, "{past_nothing}, {past_magazine}");
}
