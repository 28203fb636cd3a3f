//! The plugin's systems for 1,000 animated, armed characters. With no camera, none of them skips its fingers.

use std::time::Instant;

use bevy::app::AnimationSystems;
use bevy::prelude::*;
use bevy_haft::{Carrying, HaftSystems, Place};

use crate::game::Game;
use crate::median;

const CROWD: usize = 1000;
const FRAMES: usize = 200;

/// Four for each frame: before and after equipping, after animation, and after posing.
#[derive(Resource, Default)]
struct Marks(Vec<Instant>);

fn mark(world: &mut World) {
    world.resource_mut::<Marks>().0.push(Instant::now());
}

pub fn measure() {
    let mixed =
        [("sword", "swing"), ("axe", "walk"), ("staff", "cast"), ("pistol", "aim"), ("tome", "idle"), ("bow", "draw")];
    report("walking, each with one of six items drawn", &mixed.map(|(item, _)| (item, "walk")), &[]);
    report("each using one of them, with a sword stowed", &mixed, &["sword"]);
    report("all drawing bows, with a sword stowed", &mixed[5..], &["sword"]);
}

fn report(crowd: &str, roles: &[(&str, &str)], stowed: &[&str]) {
    let mut game = Game::new();
    game.init_resource::<Marks>().add_systems(
        PostUpdate,
        (
            mark.before(HaftSystems::Equip),
            mark.after(HaftSystems::Equip).before(AnimationSystems),
            mark.after(AnimationSystems).before(HaftSystems::Arms),
            mark.after(HaftSystems::Viewmodel).before(TransformSystems::Propagate),
        ),
    );
    let spawn = |&(item, clip)| {
        let drawn = Carrying::default().with(item, Place::Drawn);
        let mut carrying = stowed.iter().fold(drawn, |carrying, &item| carrying.with(item, Place::Stowed));
        (carrying.string_held, carrying.casting) = (clip == "draw", clip == "cast");
        let character = (game.scene("human.glb"), carrying);
        (game.spawn(character), clip)
    };
    let characters: Vec<_> = roles.iter().cycle().take(CROWD).map(spawn).collect();
    characters.iter().take(roles.len()).for_each(|&(character, _)| game.dress(character));
    for (index, &(character, clip)) in characters.iter().enumerate() {
        game.play(character, clip, |playing| _ = playing.seek_to(index as f32 / CROWD as f32).repeat());
    }
    game.tick(60);
    game.insert_resource(Marks::default());
    game.tick(FRAMES);

    let frames = game.world().resource::<Marks>().0.as_chunks::<4>().0;
    let haft =
        median(frames.iter().map(|[start, equipped, animated, posed]| (*equipped - *start) + (*posed - *animated)));
    let animation = median(frames.iter().map(|[_, equipped, animated, _]| *animated - *equipped));
    println!("{CROWD} characters, {crowd}:");
    println!("  Haft {haft:.2} ms a frame, Bevy's animation {animation:.2} ms, a ratio of {:.2}", haft / animation);
}
