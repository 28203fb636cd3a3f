//! Aim in the world, and stances that a game changes.

use bevy::prelude::*;
use bevy_haft::{Aim, Armoury, Carrying, Occasion, Stance, Style};

use crate::game::Game;
use crate::holding::{drawn, gap};

#[test]
fn a_rifle_stays_on_its_target_in_the_very_frame_that_its_bearer_turns() {
    let mut game = Game::new();
    let (character, target) = (game.character("human.glb", drawn("rifle")), vec3(4.0, 3.0, 20.0));
    game.pose(character, "walk", 0.3);
    game.edit::<Carrying>(character).aim = Some(Aim::At(target));
    game.tick(30);
    for _ in 0..5 {
        game.edit::<Transform>(character).rotate_y(0.1);
        game.update();
        let muzzle = game.ask(move |gear| gear.socket(character, "rifle", "muzzle")).unwrap();
        assert!(muzzle.back().dot((target - muzzle.translation()).normalize()) > 0.9999);
        assert!(gap(&game, character, "rifle", "Right") < 0.07);
    }
}

#[test]
fn a_stance_that_the_game_sets_reaches_characters_who_are_already_armed() {
    let mut game = Game::new();
    let character = game.character("human.glb", drawn("rifle"));
    game.pose(character, "idle", 0.0);
    assert!(game.place(character, "rifle").z_axis.y < -0.2);
    let mut high = Stance::usual(Style::LongGun, Occasion::Carried).unwrap();
    high.side.y = 0.7;
    game.world_mut().resource_mut::<Armoury>().set_stance(Style::LongGun, Occasion::Carried, Some(high));
    game.dress(character);
    game.tick(30);
    assert!(game.place(character, "rifle").z_axis.y > 0.2);
}
