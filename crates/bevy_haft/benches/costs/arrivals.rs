//! The worst frame while 100 pairs of rig and item, none of them met before, appear at once.

use std::time::{Duration, Instant};

use bevy_haft::{Carrying, Place};

use crate::crowd::{timed_game, times};
use crate::game::DEMO;

const RIGS: usize = 20;
const ITEMS: [&str; 5] = ["sword", "axe", "staff", "pistol", "bow"];

pub fn measure() {
    let mut game = timed_game();
    let mut characters = Vec::new();
    for rig in 0..RIGS {
        // To Bevy and to Haft, a copy is another model.
        let file = format!("copy_{rig}.glb");
        std::fs::copy(DEMO.join("human.glb"), DEMO.join(&file)).unwrap();
        characters.extend(ITEMS.map(|item| (game.character(&file, Carrying::default()), item)));
    }
    characters.iter().for_each(|&(character, item)| game.edit::<Carrying>(character).put(item, Place::Drawn));

    let start = Instant::now();
    let (frames, _) = times(&mut game, |game| {
        game.update();
        characters.iter().for_each(|&(it, _)| game.until(|game| game.ask(move |gear| gear.is_ready(it))));
    });
    let milliseconds = |time: Duration| 1e3 * time.as_secs_f64();
    let (worst, all) = (milliseconds(*frames.iter().max().unwrap()), milliseconds(start.elapsed()));
    println!("{} new pairs of rig and item at once:", characters.len());
    println!(
        "  Haft {worst:.2} ms in its worst frame, and all are in place after {all:.0} ms and {} frames",
        frames.len()
    );
}
