//! What a game needs for hits, trails, drops and pick-ups.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, vec3};
use haft_core::{Happened, Place, Side, Sweep};

use crate::armed::Armed;
use crate::stage::TICK;

#[test]
fn a_sweep_follows_the_arc_of_a_quarter_turn_about_the_shoulder() {
    let armed = Armed::idle("sword", Place::Drawn);
    let sword = &armed.stage.library.get("sword").unwrap().item;
    let [from, to] = [0.0, FRAC_PI_2].map(|turn| Affine3A::from_rotation_x(turn) * Affine3A::from_translation(Vec3::Y));
    let sweep = Sweep::of_item(sword, from, to);
    let edges = Vec::from_iter(sweep.edges());
    assert!(edges.iter().all(|[base, tip]| (base.length() - 1.06).abs() < 1e-3 && (tip.length() - 1.85).abs() < 1e-3));
    assert!(edges.windows(2).all(|pair| pair[0][1].midpoint(pair[1][1]).length() > 1.84), "a step cuts the arc");
    assert!(
        edges[0][1].abs_diff_eq(Vec3::Y * 1.85, 1e-4) && edges[edges.len() - 1][1].abs_diff_eq(Vec3::Z * 1.85, 1e-4)
    );
    assert_eq!(sweep.hulls().count(), edges.len() - 1);
    assert!(sweep.hulls().flatten().all(|point| point.length() > 1.05), "the hilt does not strike");
}

#[test]
fn sweeps_join_up_from_frame_to_frame_and_a_flail_strikes_with_its_ball() {
    for (name, length) in [("sword", 0.79), ("flail", 0.16)] {
        let (mut armed, mut last_tip) = (Armed::idle(name, Place::Drawn), None::<Vec3>);
        for frame in 0..50 {
            armed.step(&armed.clip("swing", frame as f32 * TICK));
            let places = [frame, frame + 1].map(|frame| Affine3A::from_translation(Vec3::X * 0.05 * frame as f32));
            let edges = Vec::from_iter(armed.stage.wielder.latest().sweep(armed.id, places).unwrap().edges());
            assert!(last_tip.is_none_or(|tip| tip.distance(edges[0][1]) < 1e-3), "{name} {frame}");
            assert!(edges.iter().all(|[base, tip]| (base.distance(*tip) - length).abs() < 1e-3), "{name}");
            last_tip = edges.last().map(|[_, tip]| *tip);
        }
    }
}

#[test]
fn an_item_leaves_the_hand_with_its_pose_its_velocity_and_its_collider() {
    let mut armed = Armed::idle("sword", Place::Drawn);
    let places = Vec::from_iter((0..24).map(|frame| {
        armed.step(&armed.clip("swing", frame as f32 * TICK));
        armed.item()
    }));
    armed.stage.loadout.remove(armed.id);
    armed.stage.run(1, None);
    assert_eq!(armed.stage.story(), [Happened::Dropped]);

    let left = armed.stage.departures.remove(0);
    let velocity = Vec3::from(places[23].translation - places[22].translation) / TICK;
    assert!(left.transform.to_affine() == places[23] && left.shapes().count() == 1);
    assert!(velocity.length() > 0.5 && left.velocity.abs_diff_eq(velocity, 1e-3) && left.spin.length() > 1.0);
    let running = [0.0, 0.1].map(|ahead| Affine3A::from_translation(Vec3::Z * ahead));
    assert!(left.in_world(running, 0.02).velocity.abs_diff_eq(velocity + Vec3::Z * 5.0, 1e-2));
}

#[test]
fn an_arrow_leaves_along_the_aim_and_faster_from_a_fuller_draw() {
    let [half, full] = [0.5, 1.0].map(|share| {
        let mut armed = Armed::idle("bow", Place::Drawn);
        armed.aim(Vec3::Z);
        (armed.stage.loadout.action.is_string_held, armed.stage.loadout.action.draw_share) = (true, Some(share));
        armed.settle("idle", 0.0);
        armed.stage.loadout.action.is_string_held = false;
        armed.settle("idle", 0.0);
        armed.stage.departures[0].velocity
    });
    assert!(full.angle_between(Vec3::Z) < 0.03 && (35.0..70.0).contains(&full.length()), "{full}");
    assert!(half.length() < 0.7 * full.length());
}

#[test]
fn a_hand_takes_an_item_from_exactly_where_it_lies_and_the_feet_stay() {
    let world_from_model = Affine3A::from_rotation_translation(Quat::from_rotation_y(1.0), vec3(5.0, 2.0, -3.0));
    for (name, lay_at) in
        [("sword", vec3(-0.1, 0.02, 0.45)), ("rifle", vec3(0.0, 0.02, 0.4)), ("carbine", vec3(-0.3, 0.9, 0.5))]
    {
        let mut armed = Armed::idle("torch", Place::Stowed);
        let (idle, feet) = (armed.clip("idle", 0.0), |armed: &Armed| Side::BOTH.map(|side| armed.of(side, "Foot")));
        let (stood, lying) = (feet(&armed), Affine3A::from_rotation_translation(Quat::from_rotation_z(-1.57), lay_at));
        let (_, rotation, position) = (world_from_model * lying).to_scale_rotation_translation();
        armed.stage.wielder.stand_at(world_from_model);
        armed.id = armed.stage.loadout.pick_up(name, position, rotation);
        let mut before = lying;
        for frame in 0..150 {
            let stride = armed.step(&idle);
            let is_taken = !armed.stage.events.is_empty();
            assert!(stride < 0.08 && armed.item().translation.distance(before.translation) < 0.08, "{name} {frame}");
            assert!(if is_taken { armed.gap(Side::Right, 0) < 0.08 } else { armed.item().abs_diff_eq(lying, 1e-4) });
            assert!(feet(&armed).into_iter().zip(stood).all(|(foot, stood)| foot.distance(stood) < 2e-3));
            let far_end = armed.item().transform_point3(if name == "sword" { Vec3::Y * 0.85 } else { Vec3::Z * 0.65 });
            assert!(far_end.y > 0.0, "{name} is {far_end} in frame {frame}");
            before = armed.item();
        }
        assert_eq!(armed.stage.story(), [Happened::Taken(Side::Right)]);
        assert!(armed.item().abs_diff_eq(Armed::idle(name, Place::Drawn).item(), 0.02), "{name}");
    }
}
