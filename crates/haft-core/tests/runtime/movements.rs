//! Drawing, stowing and shooting, frame by frame.

use glam::Vec3;
use haft_core::{Happened, Place, Side, StanceUse};

use crate::armed::Armed;
use crate::body::{GOBLIN, HUMAN};
use crate::items::armoury;

/// Metres in a frame: a brisk arm. A pop is several times this.
const FASTEST: f32 = 0.13;

/// Runs frames of the idle clip, checks that nothing jumps, and lets `look` see each.
fn play(armed: &mut Armed, frames: usize, mut look: impl FnMut(&Armed)) {
    let idle = armed.clip("idle", 0.0);
    let points = |armed: &Armed| Vec::from_iter(armed.arms().into_iter().chain([armed.item().translation.into()]));
    for frame in 0..frames {
        let before = points(armed);
        armed.stage.run(1, Some(&idle));
        let steps = Vec::from_iter(points(armed).iter().zip(before).map(|(now, before)| now.distance(before)));
        assert!(
            steps.iter().all(|&step| step < FASTEST),
            "frame {frame} of {}: {steps:?}",
            armed.stage.loadout.items[0].name
        );
        look(armed);
    }
}

#[test]
fn a_hand_goes_to_a_stowed_item_and_brings_it_out_clear_of_the_body() {
    for item in armoury() {
        let mut armed = Armed::new(&HUMAN, &[&item.name], Place::Stowed);
        armed.settle("idle", 0.0);
        let (home, at_ease) = (armed.item(), armed.stage.pose.clone());
        let hand = if ["shield", "bow"].contains(&&*item.name) { Side::Left } else { Side::Right };
        for place in [Place::Drawn, Place::Stowed] {
            armed.stage.loadout.put(armed.id, place);
            let (mut nearest_while_home, mut deepest) = (f32::MAX, 0.0_f32);
            play(&mut armed, 75, |armed| {
                deepest = deepest.max(-armed.clearance());
                if armed.item().abs_diff_eq(home, 1e-4) {
                    let knuckle = home.inverse().transform_point3(armed.of(hand, "HandMiddle1"));
                    let gap = (item.bounds[0] - knuckle).max(knuckle - item.bounds[1]).max_element();
                    nearest_while_home = nearest_while_home.min(gap);
                }
            });
            assert!(nearest_while_home < 0.08, "the hand is {nearest_while_home} from the {} at its home", item.name);
            assert!(deepest < 0.016, "the {} goes {deepest} into the body", item.name);
        }
        assert_eq!(armed.stage.events, [(armed.id, Happened::Taken(hand)), (armed.id, Happened::Stowed)]);
        assert!(armed.stage.pose == at_ease && armed.item() == home);
    }
}

#[test]
fn a_change_of_mind_turns_the_hand_back_with_no_jump() {
    let random = &mut fastrand::Rng::with_seed(11);
    for character in [&*HUMAN, &*GOBLIN] {
        let mut armed = Armed::new(character, &["rifle", "sword"], Place::Stowed);
        armed.settle("idle", 0.0);
        for _ in 0..40 {
            let drawn = random.usize(..3);
            for (index, item) in armed.stage.loadout.items.iter_mut().enumerate() {
                item.place = if index == drawn { Place::Drawn } else { Place::Stowed };
            }
            play(&mut armed, random.usize(3..50), |_| {});
        }
    }
}

#[test]
fn a_hand_puts_one_item_away_before_it_takes_the_next() {
    let mut armed = Armed::new(&HUMAN, &["sword"], Place::Drawn);
    let pistol = armed.stage.loadout.add("pistol", Place::Stowed);
    armed.settle("idle", 0.0);
    armed.stage.loadout.put(armed.id, Place::Stowed);
    armed.stage.loadout.put(pistol, Place::Drawn);
    play(&mut armed, 100, |_| {});
    assert_eq!(armed.stage.events, [(armed.id, Happened::Stowed), (pistol, Happened::Taken(Side::Right))]);
}

#[test]
fn a_game_with_its_own_clips_gets_a_quick_blend_and_no_reach() {
    let mut armed = Armed::new(&HUMAN, &["sword"], Place::Stowed);
    armed.stage.loadout.action.stance = StanceUse::Never;
    armed.settle("idle", 0.0);
    let arms = armed.arms();
    armed.stage.loadout.put(armed.id, Place::Drawn);
    play(&mut armed, 16, |armed| assert_eq!(armed.arms(), arms));
    assert!(armed.gap(Side::Right, 0) < 0.07);
}

#[test]
fn an_archer_fetches_an_arrow_nocks_it_draws_and_follows_through() {
    let mut armed = Armed::new(&HUMAN, &["bow"], Place::Drawn);
    armed.settle("idle", 0.0);
    let arrows = |armed: &Armed| {
        let shown = armed.stage.wielder.latest().props().iter().filter(|it| it.is_shown && it.item.name == "bow.arrow");
        Vec::from_iter(shown.map(|arrow| arrow.transform.translation))
    };
    let mut story = Vec::new();
    armed.stage.loadout.action.is_string_held = true;
    play(&mut armed, 90, |armed| {
        let (fingers, update) = (armed.at("RightHandMiddle3"), armed.stage.wielder.latest());
        let has_arrow = arrows(armed).iter().any(|nock| nock.distance(fingers) < 0.05);
        let is_drawn = update.item(armed.id).unwrap().bones[4].translation.z < -0.35;
        story.push((has_arrow, update.missile().unwrap().is_shown, is_drawn));
    });
    story.dedup();
    assert_eq!(story, [(false, false, false), (true, false, false), (true, true, false), (true, true, true)]);

    let (anchor, bow) = (armed.at("RightHand"), armed.item());
    armed.stage.loadout.action.is_string_held = false;
    play(&mut armed, 10, |_| {});
    assert!(armed.at("RightHand").z < anchor.z - 0.02 && armed.item().abs_diff_eq(bow, 1e-3), "the bow stays up");
    play(&mut armed, 90, |_| {});
    assert!(armed.item().translation.y < armed.at("Hips").y + 0.1 && arrows(&armed).len() == 5);
}

#[test]
fn a_string_that_is_let_go_before_the_arrow_is_nocked_still_shoots_from_the_bow() {
    let mut armed = Armed::new(&HUMAN, &["bow"], Place::Drawn);
    armed.settle("idle", 0.0);
    armed.stage.loadout.action.is_string_held = true;
    play(&mut armed, 22, |_| {});
    let arrow = armed.stage.wielder.latest().missile().unwrap().clone();
    assert!(!arrow.is_shown && (arrow.transform.rotation * Vec3::Y).z > 0.95);
    armed.stage.loadout.action.is_string_held = false;
    play(&mut armed, 60, |_| {});
    assert_eq!(armed.stage.events, [Happened::Nocked(arrow.id), Happened::Loosed(arrow.id)].map(|it| (armed.id, it)));
}
