//! Items in hands: the faults that users of other tools have reported, and the states that a game can set.

use bevy::app::AnimationSystems;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_haft::{Carrying, HaftSystems, Place, Side, StanceUse};

use crate::game::{DEMO, Game, Mode};
use crate::rigs::{Copied, rerigged};

pub fn drawn(name: &str) -> Carrying {
    Carrying::default().with(name, Place::Drawn)
}

/// Metres from an item's grip to a hand's middle knuckle. In a fist it is about 5 cm.
pub fn gap(game: &Game, character: Entity, item: &str, hand: &str) -> f32 {
    game.place(character, item).translation.distance(game.place(character, &format!("{hand}HandMiddle1")).translation)
}

pub fn curl(game: &Game, character: Entity, hand: &str) -> f32 {
    let joint = |number| game.get::<Transform>(game.named(character, &format!("{hand}HandMiddle{number}")));
    (1..=3).map(|number| joint(number).rotation.angle_between(Quat::IDENTITY)).sum()
}

/// Seen from the wrist, without its scale.
fn in_hand(game: &Game, character: Entity, name: &str) -> Affine3A {
    let (_, rotation, translation) = game.place(character, "RightHand").to_scale_rotation_translation();
    Affine3A::from_rotation_translation(rotation, translation).inverse() * game.place(character, name)
}

#[test]
fn an_item_goes_in_either_hand_or_one_in_each() {
    let mut game = Game::new();
    let mut left_handed = drawn("sword");
    left_handed.left_handed = true;
    for (carrying, right, left) in [
        (drawn("sword"), Some("sword"), None),
        (drawn("tome"), None, Some("tome")),
        (left_handed, None, Some("sword")),
        (Carrying::default().with("axe", Place::LeftHand), None, Some("axe")),
        (drawn("sword").with("axe", Place::Drawn).with("pistol", Place::Drawn), Some("sword"), Some("axe")),
        (drawn("sword").with("axe", Place::RightHand), Some("axe"), Some("sword")),
    ] {
        let character = game.character("human.glb", carrying);
        for (hand, item) in [("Right", right), ("Left", left)] {
            assert_eq!(curl(&game, character, hand) > 0.5, item.is_some(), "{hand} hand, {item:?}");
            assert!(item.is_none_or(|item| gap(&game, character, item, hand) < 0.07), "{hand} hand, {item:?}");
        }
    }
}

#[test]
fn a_metre_stays_a_metre_under_any_armature_and_a_giant_can_scale_it() {
    for armature in [0.01, 100.0] {
        let copy = Copied::of_demo();
        rerigged(&copy.path().join("odd.glb"), |_| Affine3A::from_scale(Vec3::splat(armature)), 1.0);
        let mut game = copy.game(Mode::Headless);
        let character = game.character("odd.glb", drawn("sword"));
        assert!((game.place(character, "RightHand").x_axis.length() / armature - 1.0).abs() < 1e-3);
        assert!((game.place(character, "sword").y_axis.length() - 1.0).abs() < 1e-3);
        assert!(gap(&game, character, "sword", "Right") < 0.07);

        game.edit::<Transform>(character).scale = Vec3::splat(3.0);
        game.update();
        assert!((game.place(character, "sword").y_axis.length() - 3.0).abs() < 3e-3);
    }
}

#[test]
fn bone_axes_and_mirrors_change_nothing_in_the_world() {
    let (copy, mut random) = (Copied::of_demo(), fastrand::Rng::with_seed(5));
    let mut turn = || Quat::from_scaled_axis(Vec3::from_array([(); 3].map(|()| 4.0 * random.f32() - 2.0)));
    rerigged(&copy.path().join("turned.glb"), |_| Affine3A::from_quat(turn()), 1.0);
    rerigged(
        &copy.path().join("mirrored.glb"),
        |_| Affine3A::from_quat(turn()) * Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)),
        1.0,
    );
    let mut game = copy.game(Mode::Headless);
    let [plain, others @ ..] =
        ["human.glb", "turned.glb", "mirrored.glb"].map(|file| game.character(file, drawn("sword")));
    for other in others {
        assert!(game.place(plain, "sword").abs_diff_eq(game.place(other, "sword"), 0.01));
        for tip in ["RightHandThumb4", "RightHandIndex4", "RightHandPinky4"] {
            assert!(game.place(plain, tip).translation.distance(game.place(other, tip).translation) < 0.002, "{tip}");
        }
    }
}

#[test]
fn the_solve_replaces_a_fist_clip_on_small_and_large_hands() {
    fn clench(mut joints: Query<(&Name, &mut Transform)>) {
        for (_, mut joint) in joints.iter_mut().filter(|(name, _)| name.starts_with("RightHand") && name.len() > 9) {
            joint.rotation = Quat::from_rotation_z(1.7);
        }
    }
    for size in [0.8, 1.2] {
        let copy = Copied::of_demo();
        rerigged(&copy.path().join("sized.glb"), |_| Affine3A::IDENTITY, size);
        let [open, clenched] = [false, true].map(|is_clenched| {
            let mut game = copy.game(Mode::Headless);
            game.add_systems(PostUpdate, clench.run_if(move || is_clenched).in_set(AnimationSystems));
            ["axe", "bow.arrow", "staff"].map(|item| {
                let character = game.character("sized.glb", drawn(item));
                (curl(&game, character, "Right"), in_hand(&game, character, "RightHandMiddle4").translation)
            })
        });
        assert_eq!(open, clenched);
        assert!(open.iter().all(|&(curl, _)| curl < 3.0 * 1.7));
    }
}

#[test]
fn an_item_is_in_the_hand_after_one_update_and_follows_a_games_own_ik() {
    fn fling(mut joints: Query<(&Name, &mut Transform)>, mut ticks: Local<f32>) {
        *ticks += 1.0;
        for (name, mut joint) in &mut joints {
            match name.as_str() {
                "Hips" => joint.translation.x = *ticks % 7.0,
                "RightForeArm" => joint.rotate_y(0.8),
                _ => {}
            }
        }
    }
    let mut game = Game::new();
    let character = game.character("human.glb", drawn("sword"));
    game.pose(character, "swing", 0.4);
    let (seat, animated) = (in_hand(&game, character, "sword"), game.place(character, "RightHand").translation);
    game.add_systems(PostUpdate, fling.after(AnimationSystems).before(HaftSystems::Arms));
    for _ in 0..3 {
        game.update();
        assert!(game.place(character, "RightHand").translation.distance(animated) > 0.2);
        assert!(in_hand(&game, character, "sword").abs_diff_eq(seat, 1e-4));
    }
}

#[test]
fn drawing_and_stowing_blend_and_give_the_fingers_back() {
    for clip in [None, Some("idle")] {
        let mut game = Game::new();
        let character = game.character("human.glb", Carrying::default().with("sword", Place::Stowed));
        clip.inspect(|clip| game.pose(character, clip, 0.5));
        let state = |game: &Game| (game.place(character, "sword").translation, curl(game, character, "Right"));
        let before = state(&game);
        for place in [Place::Drawn, Place::Stowed] {
            game.edit::<Carrying>(character).put("sword", place);
            let mut path = vec![state(&game)];
            for _ in 0..60 {
                game.update();
                path.push(state(&game));
            }
            let (way, bend) = (path[0].0.distance(path[60].0), (path[0].1 - path[60].1).abs());
            assert!(way > 0.2 && bend > 1.0);
            let is_small = |step: &[(Vec3A, f32)]| {
                step[0].0.distance(step[1].0) < way / 6.0 && (step[0].1 - step[1].1).abs() < bend / 6.0
            };
            assert!(path.windows(2).all(is_small), "{path:?}");
        }
        assert_eq!(state(&game), before);

        game.edit::<Carrying>(character).put("sword", Place::Drawn);
        game.tick(60);
        let sword = game.named(character, "sword");
        game.entity(character).remove::<Carrying>();
        game.tick(20);
        assert_eq!(curl(&game, character, "Right"), before.1);
        assert!(game.world().get_entity(sword).is_err());
    }
}

#[test]
fn an_item_stowed_while_swimming_hangs_as_one_stowed_on_land() {
    let on_land = {
        let mut game = Game::new();
        let character = game.character("human.glb", Carrying::default().with("sword", Place::Stowed));
        game.pose(character, "idle", 0.0);
        game.place(character, "sword")
    };
    // This app first meets the rig in mid-stroke.
    let mut game = Game::new();
    let swimmer = game.scene("human.glb");
    let swimmer = game.spawn(swimmer);
    game.until(|game| !game.meshes(swimmer).is_empty());
    game.pose(swimmer, "swim", 0.7);
    game.entity(swimmer).insert(drawn("sword"));
    game.dress(swimmer);
    game.edit::<Carrying>(swimmer).stow_all();
    game.tick(60);
    assert!(game.place(swimmer, "sword").translation.distance(game.place(swimmer, "Hips").translation) < 0.35);
    game.pose(swimmer, "idle", 0.0);
    assert!(game.place(swimmer, "sword").abs_diff_eq(on_land, 1e-4));
}

#[test]
fn what_is_slung_gives_way_to_a_glider_pack_and_returns() {
    let mut game = Game::new();
    let character =
        game.character("human.glb", Carrying::default().with("staff", Place::Stowed).with("sword", Place::Stowed));
    let places = |game: &Game| ["staff", "sword"].map(|item| game.place(character, item).translation);
    let before = places(&game);
    game.edit::<Carrying>(character).worn_depth = 0.2;
    game.tick(20);
    assert!(places(&game)[0].abs_diff_eq(before[0] - Vec3A::Z * 0.2, 1e-3));
    assert_eq!(places(&game)[1], before[1]);
    game.edit::<Carrying>(character).worn_depth = 0.0;
    game.tick(20);
    assert_eq!(places(&game), before);
}

#[test]
fn a_staff_stays_still_while_the_free_hand_casts() {
    let mut game = Game::new();
    let character = game.character("human.glb", drawn("staff"));
    let moved = |game: &mut Game, is_casting| {
        game.edit::<Carrying>(character).casting = false;
        game.pose(character, "cast", 0.0);
        game.tick(20);
        let before = game.place(character, "staff").y_axis;
        game.edit::<Carrying>(character).casting = is_casting;
        game.pose(character, "cast", 0.7);
        game.place(character, "staff").y_axis.angle_between(before)
    };
    assert!(moved(&mut game, false) > 0.2);
    assert!(moved(&mut game, true) < 0.01);

    let (side, palm) = game.ask(move |gear| gear.casting_hand(character)).unwrap();
    assert_eq!(side, Side::Left);
    assert!(palm.translation_vec3a().distance(game.place(character, "LeftHandMiddle1").translation) < 0.07);
    assert!(palm.back().z > 0.7, "the palm faces forward");
    let head = game.ask(move |gear| gear.socket(character, "staff", "head")).unwrap().translation();
    assert!(game.place(character, "staff").inverse().transform_point3(head).y > 0.15);
    assert!(game.ask(move |gear| gear.socket(character, "staff", "muzzle")).is_none());
}

#[test]
fn a_second_hand_takes_its_grip_only_while_it_is_free_and_in_the_clips_reach() {
    let copy = Copied::of_demo();
    copy.build("staff", "stretch = { to = 1.7 }\nsecond_grip = 0.7\ngrip = 0.8");
    let mut game = copy.game(Mode::Headless);
    let character = game.character("human.glb", drawn("staff"));
    let second = game.world().resource::<bevy_haft::Armoury>().get("staff").unwrap().grips[1].point;
    let is_on_grip = |game: &mut Game| {
        game.tick(20);
        let knuckle = game.place(character, "LeftHandMiddle1").translation;
        game.place(character, "staff").transform_point3(second).distance(knuckle.into()) < 0.08
    };
    assert!(is_on_grip(&mut game), "a stance brings it within reach");
    game.edit::<Carrying>(character).stance = StanceUse::Never;
    game.tick(20);
    assert!(!is_on_grip(&mut game), "in a T-pose it is out of reach");
    assert!(curl(&game, character, "Left") < 0.01);
    game.pose(character, "swing", 0.68);
    assert!(is_on_grip(&mut game) && curl(&game, character, "Left") > 1.5);
    game.edit::<Carrying>(character).put("tome", Place::Drawn);
    game.dress(character);
    assert!(!is_on_grip(&mut game));
}

#[test]
fn far_and_unseen_characters_skip_their_fingers_but_not_their_items() {
    let mut game = Game::with(&DEMO, Mode::Headless, bevy_haft::HaftPlugin::with_catalogue("items/catalogue.json"));
    let character = game.character("human.glb", drawn("sword"));
    game.pose(character, "idle", 0.0);
    let (closed, camera) = (curl(&game, character, "Right"), game.camera(UVec2::new(1280, 720), ()));
    for (distance, is_closed) in [(3.0, true), (200.0, false), (-3.0, false), (10.0, true)] {
        game.edit::<Transform>(camera).translation = Vec3::new(0.0, 1.0, distance);
        game.tick(10);
        assert_eq!(curl(&game, character, "Right") == closed, is_closed, "from {distance} m");
        assert!(gap(&game, character, "sword", "Right") < 0.07);
    }
    // A cut finds them closed in its very first frame.
    game.edit::<Transform>(camera).translation.z = -3.0;
    game.tick(10);
    game.edit::<Transform>(camera).translation.z = 3.0;
    game.update();
    assert_eq!(curl(&game, character, "Right"), closed);
    // Armour may take the place of the meshes that a character was first seen by.
    for mesh in game.meshes(character) {
        game.entity(mesh).insert(Visibility::Hidden);
    }
    game.tick(3);
    assert_eq!(curl(&game, character, "Right"), closed);
}
