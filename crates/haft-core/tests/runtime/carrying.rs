//! Second hands, staffs, bows and stowing.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, vec3};
use haft_core::{Action, Archery, Carrier, Fit, Grip, Hold, Item, Kind, Local, Place, Placed, Rig, Side, Slot};

use crate::body::{Body, GOBLIN, pose_at, rod, turn};
use crate::items::{bow, item, staff, sword};

/// The human, with one item drawn.
fn wielding(item: Item) -> (Arc<Rig>, Carrier) {
    let rig = Arc::new(Body::human().rig());
    let mut carrier = Carrier::new(rig.clone());
    carrier.carry(&[(Arc::new(Fit::new(rig.clone(), item.into())), Place::Drawn)], Side::Right);
    (rig, carrier)
}

fn placed(carrier: &mut Carrier, pose: &mut [Local], action: Action) -> Placed {
    carrier.place(pose, &action, 0.02);
    *carrier.placed().next().unwrap().1
}

fn archery(rig: &Rig, side: Side) -> (Archery, f32) {
    let grasp = rig.hand(side).unwrap().grasp(&Hold::of(&bow(), 0).unwrap(), 1.0);
    (Archery::new(&bow(), &grasp, side).unwrap(), grasp.knuckle_height())
}

#[test]
fn a_second_hand_reaches_its_grip_whatever_the_bone_axes_and_the_item_follows_the_arm() {
    let random = &mut fastrand::Rng::with_seed(3);
    for scale in [vec3(1.0, 1.0, 1.0), vec3(-0.01, 0.01, 0.01)] {
        let body =
            Body::human().with_axes(|| Affine3A::from_scale_rotation_translation(scale, turn(random), Vec3::ZERO));
        let rig = body.rig();
        let (arm, grasp) = (rig.arm(Side::Left).unwrap(), rig.hand(Side::Left).unwrap().grasp(&rod(0.03), 1.0));
        for _ in 0..20 {
            let wanted = Affine3A::from_rotation_translation(
                turn(random),
                vec3(0.1, 1.25, 0.25) + turn(random) * Vec3::X * 0.08,
            );
            let mut pose = body.reference();
            assert!(rig.reach(&mut pose, arm, grasp.item(), wanted, None, 1.0) < 1e-4);
            assert!(grasp.item().model_from_item(rig.model_from_joint(&pose, arm.wrist)).abs_diff_eq(wanted, 2e-3));
            assert!(pose.iter().zip(body.reference()).all(|(posed, rest)| posed.translation == rest.translation));
        }
        let mut pose = body.reference();
        assert!(rig.reach(&mut pose, arm, grasp.item(), Affine3A::from_translation(Vec3::Z * 9.0), None, 1.0) > 8.0);
        assert!(pose.iter().all(|local| local.rotation.is_normalized()));
    }
}

#[test]
fn a_staff_barely_moves_while_an_attack_plays_and_the_spell_leaves_the_free_palm() {
    let (rig, carrier) = wielding(staff());
    let [swung, steadied] = [false, true].map(|is_casting| {
        let (mut carrier, mut action) = (carrier.clone(), Action::default());
        let mut head = |mut pose: Vec<Local>, action| {
            placed(&mut carrier, &mut pose, action).item.unwrap().transform_point3(Vec3::Y * 0.6)
        };
        let idle = head(pose_at("idle", 0.0), action);
        action.is_casting = is_casting;
        (0..50).map(|frame| head(pose_at("swing", 0.02 * frame as f32), action).distance(idle)).fold(0.0, f32::max)
    });
    assert!(swung > 0.8 && steadied < 0.12, "{swung} and {steadied}");
    assert_eq!(carrier.casting_hand(), Some(Side::Left));

    let palm = rig.hand(Side::Left).unwrap().palm();
    let at_rest = palm.model_from_item(rig.model_from_joint(rig.reference_pose(), palm.joint()));
    assert!(at_rest.matrix3.z_axis.y < -0.95 && at_rest.translation.x > 0.7, "the mannequin's palms face down");
}

#[test]
fn a_staff_that_is_drawn_again_in_mid_cast_forgets_where_it_was_steadied() {
    let rig = Arc::new(Body::human().rig());
    let fit = Arc::new(Fit::new(rig.clone(), staff().into()));
    let (mut casting, mut carrier) = (Action::default(), Carrier::new(rig));
    casting.is_casting = true;
    let mut after = |place, clip, action| {
        carrier.carry(&[(fit.clone(), place)], Side::Right);
        (0..30).map(|_| placed(&mut carrier, &mut pose_at(clip, 0.4), action)).last().unwrap().item.unwrap()
    };
    let unsteadied = after(Place::Drawn, "idle", Action::default());
    let earlier = after(Place::Drawn, "swing", Action::default());
    assert!(after(Place::Drawn, "idle", casting).y_axis.dot(earlier.y_axis) > 0.99);
    after(Place::Stowed, "idle", casting);
    assert!(
        after(Place::Drawn, "idle", casting).abs_diff_eq(unsteadied, 1e-3) && !earlier.abs_diff_eq(unsteadied, 0.1)
    );
}

#[test]
fn with_no_clip_a_stance_brings_both_hands_to_a_two_handed_item() {
    for (kind, rake, point, axis) in [
        (Kind::Staff, 0.0, Vec3::Y * 0.45, Vec3::Y),
        (Kind::Blade, 0.0, Vec3::Y * -0.11, Vec3::Y),
        (Kind::Gun, 0.4, vec3(0.0, 0.06, 0.3), Vec3::Z),
    ] {
        let (mut item, mut second) = (item(kind, Vec3::splat(-0.3), Vec3::splat(0.6)), Grip::new(0.03, 0.03, 0.1));
        (item.grips[0].axis, second.point, second.axis) = (Quat::from_rotation_x(rake) * Vec3::Y, point, axis);
        item.grips.push(second);
        let (rig, mut carrier) = wielding(item);
        let mut pose = rig.reference_pose().to_vec();
        assert_eq!(placed(&mut carrier.clone(), &mut pose.clone(), Action::default()).second_hand, None);

        carrier.take_stance(&mut pose, &Action::default());
        let placed = placed(&mut carrier, &mut pose, Action::default());
        let (item, knuckle) =
            (placed.item.unwrap(), rig.model_from_joint(&pose, Body::human().joint("LeftHandMiddle1")));
        assert_eq!(placed.second_hand, Some(Side::Left));
        assert!(item.transform_point3(point).distance(knuckle.translation.into()) < 0.06, "{kind}");
        assert!(kind != Kind::Gun || item.z_axis.y.abs() < 0.01, "the muzzle is level");
    }
}

#[test]
fn a_share_of_the_draw_is_made_on_a_clip_or_in_a_stance() {
    for clip in [Some("draw"), None] {
        let [none, half, whole] = [f32::NAN, 0.5, 7.0].map(|share| {
            let ((rig, mut carrier), mut action) = (wielding(bow()), Action::default());
            (action.is_string_held, action.draw_share) = (true, Some(share));
            let mut pose = clip.map_or(rig.reference_pose().to_vec(), |clip| pose_at(clip, 1.2));
            if clip.is_none() {
                carrier.take_stance(&mut pose, &action);
            }
            -placed(&mut carrier, &mut pose, action).bow.unwrap().nock.z
        });
        // Side on, the hand falls short of a string at rest.
        assert!(none < 0.35 && (half - 0.18_f32.midpoint(whole)).abs() < 0.005 && whole > 0.6, "{none} {half} {whole}");
    }
}

#[test]
fn the_arrow_shows_only_in_the_draw_and_runs_from_the_nock_over_the_knuckle() {
    for (rig, side) in [(Body::human().rig(), Side::Left), (Body::of(&GOBLIN).rig(), Side::Right)] {
        let ((mut archery, knuckle), fingers) = (archery(&rig, side), vec3(0.02, 0.07, -0.6));
        assert_eq!(archery.arrow(), None);
        assert_eq!(archery.update(Some(fingers), 0.01).nock, fingers);
        let arrow = archery.arrow().unwrap();
        let at_riser = arrow.transform_point3(Vec3::Y * 0.6 / arrow.matrix3.y_axis.z);
        assert!(
            arrow.transform_point3(Vec3::ZERO) == fingers
                && (at_riser.y - knuckle - 0.004).abs() < 1e-3
                && (0.025..0.07).contains(&knuckle)
        );
        assert!((-at_riser.x * side.sign() - 0.019).abs() < 1e-3 && -arrow.matrix3.z_axis.x * side.sign() > 0.99);
        let squared =
            archery.aligned(Affine3A::IDENTITY, vec3(0.2, 0.3, -0.5)).inverse().transform_point3(vec3(0.2, 0.3, -0.5));
        assert!(squared.truncate().abs_diff_eq(glam::Vec2::new(0.0, 0.05), 1e-4));
        archery.update(None, 0.01);
        assert_eq!((archery.arrow(), archery.last_arrow()), (None, arrow));
    }
}

#[test]
fn a_loosed_string_comes_to_rest_alike_at_any_frame_rate() {
    let at_rest = archery(&Body::human().rig(), Side::Left).0;
    let after = |seconds: f32, rate: f32| {
        let mut archery = at_rest;
        archery.update(Some(vec3(0.0, 0.05, -0.7)), 0.0);
        (0..(seconds * rate).round() as usize).map(|_| archery.update(None, rate.recip())).last().unwrap().nock
    };
    let [slow, usual, fast] = [15.0, 60.0, 240.0].map(|rate| after(1.0 / 15.0, rate));
    assert!(slow.distance(usual) < 1e-4 && fast.distance(usual) < 1e-4 && (usual.z + 0.18).abs() > 0.005);
    assert_eq!(after(1.0, 60.0), vec3(0.0, 0.05, -0.18));
}

/// Where each item's grip and tip are in a pose.
fn stowed(rig: &Rig, items: &[&Item], main: Side, pose: &[Local], worn_depth: f32) -> Vec<[Vec3; 2]> {
    let placed = rig
        .stow(items, main)
        .unwrap()
        .into_iter()
        .flatten()
        .map(|it| it.model_from_item(rig.model_from_joint(pose, it.joint()), worn_depth));
    placed
        .zip(items)
        .map(|(placed, item)| [Vec3::ZERO, Vec3::Y * item.bounds[1].y].map(|point| placed.transform_point3(point)))
        .collect()
}

#[test]
fn items_lie_just_off_the_skin_and_mirror_for_a_left_handed_character() {
    for (body, is_taller_than_staff) in [(Body::human(), true), (Body::of(&GOBLIN), false)] {
        let rig = body.rig();
        let [right, left] =
            Side::BOTH.map(|main| stowed(&rig, &[&sword(), &bow(), &staff()], main, rig.reference_pose(), 0.0));
        assert!(
            right
                .concat()
                .iter()
                .zip(left.concat())
                .all(|(right, left)| right.distance(left * vec3(-1.0, 1.0, 1.0)) < 0.12),
            "each side is searched afresh, so a long item's tip may be a hand from its mirror image"
        );
        let [[hilt, point], [riser, limb], [shaft, head]] = right[..] else { panic!("{right:?}") };
        assert!(hilt.x > 0.1 && point.y < hilt.y && point.z < hilt.z, "a blade trails from the left hip");
        assert!(riser.z < -0.05 && shaft.z < -0.05, "a bow and a staff are slung behind");
        assert!(limb.x * head.x < 0.0 || !is_taller_than_staff, "each has a diagonal of the back");
        let nearest = |[from, to]: [Vec3; 2]| {
            (0..60)
                .flat_map(|step| {
                    body.skin.positions.iter().map(move |at| at.distance(from.lerp(to, step as f32 / 60.0)))
                })
                .fold(1.0, f32::min)
        };
        assert!((0.008..0.05).contains(&nearest([hilt, point])), "{}", nearest([hilt, point]));
    }
}

#[test]
fn two_items_never_take_one_slot() {
    let swords = vec![sword(); 8];
    let slots: Vec<_> = Body::human()
        .rig()
        .stow(&Vec::from_iter(&swords), Side::Right)
        .unwrap()
        .iter()
        .map(|it| it.map(|it| it.slot))
        .collect();
    let taken: std::collections::HashSet<_> = slots.iter().flatten().collect();
    assert_eq!((slots[0], slots[7], taken.len()), (Some(Slot::OffHip), None, slots.iter().flatten().count()));
}

#[test]
fn a_stowed_item_follows_a_swimmer_and_is_not_stretched_by_a_scaled_bone() {
    let rig = Body::human().rig();
    let chest = rig.torso().unwrap().chest;
    let from_chest = |pose: &[Local]| {
        let (_, rotation, translation) = rig.model_from_joint(pose, chest).to_scale_rotation_translation();
        stowed(&rig, &[&staff()], Side::Right, pose, 0.0)[0].map(|point| rotation.inverse() * (point - translation))
    };
    let mut swimming = pose_at("swim", 0.4);
    swimming[chest].scale *= 1.3;
    assert!(
        rig.model_from_joint(&swimming, chest).to_scale_rotation_translation().1.angle_between(Quat::IDENTITY) > 1.0
    );
    assert!(
        from_chest(&swimming)
            .iter()
            .zip(from_chest(rig.reference_pose()))
            .all(|(swimming, standing)| swimming.distance(standing) < 1e-4)
    );
}

#[test]
fn a_pack_moves_what_is_on_the_back_and_nothing_else() {
    let rig = Body::human().rig();
    let [bare, packed] =
        [0.0, 0.25].map(|depth| stowed(&rig, &[&sword(), &bow()], Side::Right, rig.reference_pose(), depth));
    assert_eq!(packed[0], bare[0]);
    assert!((packed[1][0] - bare[1][0]).abs_diff_eq(Vec3::NEG_Z * 0.25, 1e-4));
}
