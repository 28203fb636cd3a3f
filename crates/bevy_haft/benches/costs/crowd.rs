//! The plugin's systems for crowds of animated, armed characters, beside Bevy's animation in the same frames.

use std::time::{Duration, Instant};

use bevy::app::AnimationSystems;
use bevy::prelude::*;
use bevy_haft::{Aim, Carrying, HaftSystems, Place};

use crate::game::Game;
use crate::median;

const CROWD: usize = 1000;
const FIELD: usize = 10_000;
/// Metres between neighbours in the field.
const SPACING: f32 = 1.5;

/// An item to draw, and a clip to play.
type Role = (&'static str, &'static str);

/// The one item that is aimed, and where.
const SHOULDERED: (Role, Aim) = (("rifle", "walk"), Aim::At(Vec3::new(20.0, 10.0, 200.0)));

const MIXED: [Role; 6] =
    [("sword", "swing"), ("axe", "walk"), ("staff", "cast"), ("pistol", "aim"), ("tome", "idle"), ("bow", "draw")];

/// Four for each frame: before and after equipping, after animation, and after posing.
#[derive(Resource, Default)]
struct Marks(Vec<Instant>);

fn mark(world: &mut World) {
    world.resource_mut::<Marks>().0.push(Instant::now());
}

pub fn timed_game() -> Game {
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
    game
}

/// Haft's time and the animation's, in each frame that `play` runs.
pub fn times(game: &mut Game, play: impl FnOnce(&mut Game)) -> (Vec<Duration>, Vec<Duration>) {
    game.insert_resource(Marks::default());
    play(game);
    let frames = game.world().resource::<Marks>().0.as_chunks::<4>().0.iter();
    frames
        .map(|&[start, equipped, animated, posed]| (equipped - start + (posed - animated), animated - equipped))
        .unzip()
}

/// With no camera, nothing is left out for any of them.
pub fn measure() {
    for (title, roles, stowed) in [
        ("walking, each with one of six items drawn", &MIXED.map(|(item, _)| (item, "walk"))[..], &[][..]),
        ("each using one of them, with a sword stowed", &MIXED, &["sword"]),
        ("all drawing bows, with a sword stowed", &MIXED[5..], &["sword"]),
        ("walking, all aiming rifles from the shoulder, with a sword stowed", &[SHOULDERED.0], &["sword"]),
    ] {
        let mut game = muster(CROWD, roles, stowed);
        report(&format!("{CROWD} characters, {title}"), times(&mut game, |game| game.tick(100)));
    }
}

/// The camera is above the middle of one edge, and pans across.
pub fn measure_field() {
    let mut game = muster(FIELD, &MIXED, &["sword"]);
    let eye = Vec3::new(SPACING * FIELD.isqrt() as f32 / 2.0, 8.0, -5.0);
    let camera = game.camera(
        UVec2::new(1920, 1080),
        Transform::from_translation(eye).looking_to(Vec3::new(0.0, -0.2, 1.0), Vec3::Y),
    );
    game.tick(10);
    let pan = |game: &mut Game| {
        for _ in 0..60 {
            game.edit::<Transform>(camera).rotate_y(0.003);
            game.update();
        }
    };
    report(
        &format!("A camera over a field of {FIELD}, each using an item, with a sword stowed"),
        times(&mut game, pan),
    );
}

fn muster(count: usize, roles: &[Role], stowed: &[&str]) -> Game {
    let (mut game, side) = (timed_game(), count.isqrt());
    let spawn = |(index, &(item, clip)): (usize, &Role)| {
        let drawn = Carrying::default().with(item, Place::Drawn);
        let mut carrying = stowed.iter().fold(drawn, |carrying, &item| carrying.with(item, Place::Stowed));
        (carrying.string_held, carrying.casting) = (clip == "draw", clip == "cast");
        carrying.aim = ((item, clip) == SHOULDERED.0).then_some(SHOULDERED.1);
        let place = Transform::from_xyz(SPACING * (index % side) as f32, 0.0, SPACING * (index / side) as f32);
        let character = (game.scene("human.glb"), carrying, place);
        (game.spawn(character), clip)
    };
    let characters: Vec<_> = roles.iter().cycle().take(count).enumerate().map(spawn).collect();
    characters.iter().take(roles.len()).for_each(|&(character, _)| game.dress(character));
    for (index, &(character, clip)) in characters.iter().enumerate() {
        game.play(character, clip, |playing| _ = playing.seek_to(index as f32 / count as f32).repeat());
    }
    game.tick(60);
    game
}

fn report(title: &str, (haft, animation): (Vec<Duration>, Vec<Duration>)) {
    let [haft, animation] = [haft, animation].map(median);
    println!("{title}:");
    println!("  Haft {haft:.2} ms a frame, Bevy's animation {animation:.2} ms, a ratio of {:.3}", haft / animation);
}
