//! Closing a hand.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};
use haft_core::{Grip, GripForm, GripSurface, Hold, Influence, Item, Kind, RigFile, Side, ThumbPlace};

use crate::body::{Body, GOBLIN, Holding, rod, turn};

const TIPS: [&str; 4] = ["RightHandIndex3", "RightHandMiddle3", "RightHandRing3", "RightHandPinky3"];

#[test]
fn every_fingertip_meets_the_handle_and_nothing_sinks() {
    for (body, diameter) in
        [Body::human(), Body::of(&GOBLIN)].iter().flat_map(|body| [0.022, 0.032, 0.042].map(|it| (body, it)))
    {
        let holding = body.holding(Side::Right, &rod(diameter));
        assert!(holding.gap(0..holding.skin.len(), diameter) > -0.002, "at {diameter}");
        assert!(TIPS.iter().all(|tip| holding.gap(body.flesh(tip), diameter) < 0.002), "at {diameter}");
        assert!(holding.gap(body.flesh("RightHand"), diameter) < 0.004, "at {diameter}");
    }
}

#[test]
fn bone_axes_turned_at_random_and_then_mirrored_change_nothing() {
    let usual = Body::human().holding(Side::Right, &rod(0.03));
    for (seed, mirror) in [(1, 1.0), (2, 1.0), (3, -1.0), (4, -1.0)] {
        let random = &mut fastrand::Rng::with_seed(seed);
        let body = Body::human().with_axes(|| {
            Affine3A::from_scale_rotation_translation(Vec3::new(mirror, 1.0, 1.0), turn(random), Vec3::ZERO)
        });
        assert!(body.holding(Side::Right, &rod(0.03)).distance_from(&usual, Affine3A::IDENTITY) < 0.001, "seed {seed}");
    }
}

#[test]
fn a_metre_stays_a_metre_on_a_scaled_armature_unless_a_giant_is_meant() {
    let usual = Body::human().holding(Side::Right, &rod(0.03));
    for scale in [0.01, 100.0] {
        let scaled =
            Body::human().with_axes(|| Affine3A::from_scale(Vec3::splat(scale))).holding(Side::Right, &rod(0.03));
        assert!(scaled.distance_from(&usual, Affine3A::IDENTITY) < 0.001);
        assert!((scaled.item.matrix3.determinant() - 1.0).abs() < 1e-3);
    }
    let giant = Body::human().moved(Affine3A::from_scale(Vec3::splat(2.0)));
    let rig = giant.rig();
    let grasp = rig.hand(Side::Right).unwrap().grasp(&rod(0.03), 2.0);
    let item = grasp.item().model_from_item(rig.model_from_joint(&giant.reference(), grasp.item().joint()));
    assert!(item.abs_diff_eq(Affine3A::from_scale(Vec3::splat(2.0)) * usual.item, 0.002));
}

#[test]
fn a_model_in_centimetres_gets_items_in_centimetres() {
    assert_eq!(Body::human().moved(Affine3A::from_scale(Vec3::splat(100.0))).rig().item_scale(), 100.0);
}

#[test]
fn a_mirrored_character_holds_the_mirrored_pose_and_an_unmirrored_item() {
    let mirror = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let [usual, mirrored] =
        [Body::human(), Body::human().moved(mirror)].map(|body| body.holding(Side::Right, &rod(0.03)));
    assert!(mirrored.distance_from(&usual, mirror) < 0.001);
    assert!(mirrored.item.matrix3.determinant() > 0.0);
}

#[test]
fn a_hand_bound_as_a_fist_opens_to_take_a_thick_handle() {
    let fist = Body::human().bound_in(&Body::human().holding(Side::Right, &rod(0.02)).pose);
    let holding = fist.holding(Side::Right, &rod(0.045));
    assert!(holding.gap(0..holding.skin.len(), 0.045) > -0.003);
    assert!(TIPS.iter().all(|tip| holding.gap(fist.flesh(tip), 0.045) < 0.003));
}

#[test]
fn a_clip_s_fist_is_replaced_and_fingers_stop_at_the_palm() {
    for (size, diameter) in [0.8, 1.2].into_iter().flat_map(|size| [0.008, 0.03, 0.06].map(|it| (size, it))) {
        let body = Body::human().moved(Affine3A::from_scale(Vec3::splat(size)));
        let (holding, mut clenched) = (body.holding(Side::Right, &rod(diameter)), body.reference());
        holding.grasp.joints().for_each(|joint| clenched[joint].rotation *= Quat::from_rotation_z(1.5));
        holding.grasp.apply(&mut clenched, 1.0);
        assert_eq!(clenched, holding.pose);

        // The mannequin's palm faces down.
        let palm: Vec<_> = body.flesh("RightHand").map(|vertex| holding.skin[vertex]).collect();
        for tip in TIPS.iter().flat_map(|tip| body.flesh(tip)).map(|vertex| holding.skin[vertex]) {
            let surface = palm
                .iter()
                .filter(|at| (*at - tip).with_y(0.0).length() < 0.003)
                .fold(f32::MAX, |low, at| low.min(at.y));
            assert!(tip.y - surface < 0.003, "{} into the palm, at {size} and {diameter}", tip.y - surface);
        }
    }
}

#[test]
fn a_grip_wider_than_the_hand_leaves_it_open() {
    let bends = Body::human().holding(Side::Right, &rod(0.4)).grasp.bends();
    assert!(bends[1..].iter().all(|finger| finger.iter().sum::<f32>() < 1.0), "{bends:?}");
}

#[test]
fn no_input_gives_a_nan_or_passes_a_joint_s_limit() {
    let (rig, random) = (Body::human().rig(), &mut fastrand::Rng::with_seed(7));
    for round in 0..120 {
        let mut size = || random.choice([0.0, -1.0, 1e-4, 0.01, 0.03, 0.08, 5.0, f32::NAN, f32::INFINITY]).unwrap();
        let mut grip = Grip::new(size(), size(), size());
        let firmness = [(); 5].map(|()| 20.0 * size());
        grip.form = [GripForm::Handle, GripForm::Spine][round / 60];
        let mut ring = || Vec::from_iter((0..round % 7).map(|_| random.u16(..900)));
        grip.surface = (round % 3 == 0).then(|| GripSurface::new(0.005, (0..round % 5).map(|_| ring()).collect()));
        let mut item = Item::new("thing", [Kind::Blade, Kind::Gun, Kind::Arrow, Kind::Bow][round % 4], grip);
        item.firmness = Some(firmness);

        let (grasp, mut pose) = (
            rig.hand(Side::BOTH[round % 2]).unwrap().grasp(&Hold::of(&item, 0).unwrap(), 1.0),
            rig.reference_pose().to_vec(),
        );
        grasp.apply(&mut pose, random.choice([0.3, 1.0, 7.0, f32::NAN]).unwrap());
        assert!(
            pose.iter().all(|local| local.to_affine().is_finite())
                && grasp.item().model_from_item(Affine3A::IDENTITY).is_finite(),
            "{item:?}"
        );
        for (digit, bends) in grasp.bends().into_iter().enumerate() {
            let limits = if digit == 0 { [0.0, 55.0, 80.0] } else { [90.0, 100.0, 80.0] }.map(f32::to_radians);
            assert!(bends.iter().zip(limits).all(|(bend, limit)| (0.0..=limit).contains(bend)), "{bends:?}");
        }
    }
}

#[test]
fn firmness_loosens_one_finger_and_a_weight_eases_the_whole_hand() {
    let (body, mut hold) = (Body::human(), rod(0.03));
    hold.firmness[4] = 0.4;
    let holding = body.holding(Side::Right, &hold);
    assert!(holding.gap(body.flesh(TIPS[3]), 0.03) > 0.004 && holding.gap(body.flesh(TIPS[0]), 0.03) < 0.001);

    let joint = body.joint("RightHandMiddle2");
    let turned = [0.0, 0.5, 1.0].map(|weight| {
        let mut pose = body.reference();
        holding.grasp.apply(&mut pose, weight);
        pose[joint].rotation.angle_between(body.joints[joint].reference.rotation)
    });
    assert!(turned[0] < 1e-3 && (turned[1] / turned[2] - 0.5).abs() < 0.02 && turned[2] > 0.5, "{turned:?}");
}

#[test]
fn an_opposed_thumb_wraps_a_thick_handle_instead_of_curling_beside_it() {
    for (body, diameter) in
        [Body::human(), Body::of(&GOBLIN)].iter().flat_map(|body| [0.025, 0.034, 0.042].map(|it| (body, it)))
    {
        let holding = body.holding(Side::Right, &rod(diameter));
        let tip = (holding.item.inverse() * body.world(&holding.pose)[body.joint("RightHandThumb4")]).translation;
        // From the side of the wrist, past which the palm is at -90 degrees.
        let round = tip.x.atan2(-tip.z).to_degrees();
        assert!(round > 70.0, "{round} degrees round a handle of {diameter}");
    }
}

#[test]
fn a_thumb_laid_along_the_shaft_ends_higher_than_an_opposed_one() {
    let body = Body::human();
    let [opposed, along] = [ThumbPlace::Opposed, ThumbPlace::Along].map(|thumb| {
        let mut hold = rod(0.03);
        hold.thumb = thumb;
        let holding = body.holding(Side::Right, &hold);
        (holding.item.inverse() * body.world(&holding.pose)[body.joint("RightHandThumb4")]).translation.y
    });
    assert!(along > opposed + 0.025, "{along} and {opposed}");
}

#[test]
fn the_index_finger_lies_on_the_trigger() {
    let (body, trigger) = (Body::human(), Vec3::new(0.0, 0.045, 0.04));
    let mut pistol = Item::new("pistol", Kind::Gun, Grip::new(0.03, 0.042, 0.1));
    pistol.sockets.insert("trigger".to_owned(), trigger);
    let holding = body.holding(Side::Left, &Hold::of(&pistol, 0).unwrap());
    assert!(
        body.flesh("LeftHandIndex3")
            .any(|vertex| holding.skin[vertex].distance(holding.item.transform_point3(trigger)) < 0.005)
    );
}

#[test]
fn the_index_finger_reaches_the_trigger_from_the_wrist_of_a_stock() {
    let (mut wrist, trigger) = (Grip::new(0.032, 0.042, 0.1), Vec3::new(0.0, -0.005, 0.075));
    wrist.axis = Quat::from_rotation_x(68_f32.to_radians()) * Vec3::Y;
    let mut rifle = Item::new("rifle", Kind::Gun, wrist);
    rifle.sockets.insert("trigger".to_owned(), trigger);
    let body = Body::human();
    let holding = body.holding(Side::Right, &Hold::of(&rifle, 0).unwrap());
    let to_trigger = |vertex: usize| holding.skin[vertex].distance(holding.item.transform_point3(trigger));
    let miss = body.flesh("RightHandIndex3").map(to_trigger).fold(f32::MAX, f32::min);
    assert!(miss < 0.005, "{miss}");
}

#[test]
fn a_book_s_round_spine_lies_in_the_palm_and_its_covers_under_the_fingers() {
    const HALF_THICKNESS: f32 = 0.028;
    // The spine is a half round about the grip's axis.
    let gap = |at: Vec3| at.x.hypot(at.z.min(0.0)) - HALF_THICKNESS;
    let radius = |spoke: u8| {
        let (sine, cosine) = (TAU * f32::from(spoke) / 24.0).sin_cos();
        let to_surface = if cosine > 0.0 { HALF_THICKNESS / sine.abs() } else { HALF_THICKNESS };
        (to_surface.min(0.16) / GripSurface::UNIT) as u16
    };
    let mut spine = Grip::new(2.0 * HALF_THICKNESS, 2.0 * HALF_THICKNESS, 0.2);
    spine.form = GripForm::Spine;
    spine.surface = Some(GripSurface::new(0.005, vec![(0..24).map(radius).collect(); 49]));

    let body = Body::human();
    let holding = body.holding(Side::Right, &Hold::of(&Item::new("tome", Kind::Tome, spine), 0).unwrap());
    let gap_of = |joint: &str| {
        let in_item = body.flesh(joint).map(|vertex| holding.item.inverse().transform_point3(holding.skin[vertex]));
        in_item.map(gap).fold(f32::MAX, f32::min)
    };
    for joint in TIPS.into_iter().chain(["RightHand"]) {
        assert!((-0.002..0.003).contains(&gap_of(joint)), "{joint} is {} off", gap_of(joint));
    }
}

/// The right hand as one chain, whose first joint is just past the wrist and so carries the palm.
fn short_wristed_mitten() -> Body {
    let human = Body::human();
    let [wrist, first, second, third] =
        ["", "Middle1", "Middle2", "Middle3"].map(|it| human.joint(&format!("RightHand{it}")));
    let world = human.world(&human.reference());
    let [at_wrist, knuckle, middle] = [wrist, first, second].map(|joint| Vec3::from(world[joint].translation));
    let hinges = [(first, at_wrist.lerp(knuckle, 0.35)), (second, knuckle), (third, middle)];

    let mut mitten = human.clone();
    for (influence, &at) in mitten.skin.influences.iter_mut().zip(&human.skin.positions) {
        let name = &human.joints[influence.strongest()].name;
        if name.starts_with("RightHand") && !name.contains("Thumb") {
            let passed = hinges.iter().rfind(|(_, hinge)| (at - *hinge).dot(knuckle - at_wrist) > 0.0);
            *influence = Influence::rigid(passed.map_or(wrist, |hinge| hinge.0) as u16);
        }
    }
    mitten.rerigged(|_, world| hinges.into_iter().for_each(|(joint, at)| world[joint].translation = at.into()))
}

#[test]
fn a_handle_lies_on_a_mitten_that_hinges_near_the_wrist_and_not_in_it() {
    let body = short_wristed_mitten();
    let roles = "[right]\nwrist = 'RightHand'\nthumb = ['RightHandThumb1', 'RightHandThumb2', 'RightHandThumb3']\n\
                 fingers = [['RightHandMiddle1', 'RightHandMiddle2', 'RightHandMiddle3']]";
    let rig = body.try_rig(&RigFile::from_toml(roles).unwrap()).unwrap();
    for diameter in [0.022, 0.032, 0.042] {
        let (grasp, mut pose) = (rig.hand(Side::Right).unwrap().grasp(&rod(diameter), 1.0), body.reference());
        grasp.apply(&mut pose, 1.0);
        let item = grasp.item().model_from_item(rig.model_from_joint(&pose, grasp.item().joint()));
        let holding = Holding { skin: body.skinned(&pose), grasp, pose, item };
        for joint in ["RightHandMiddle1", "RightHandMiddle3"] {
            let gap = holding.gap(body.flesh(joint), diameter);
            assert!(gap.abs() < 0.002, "{joint} is {gap} off a handle of {diameter}");
        }
    }
}
