//! Any hand closes on any item. One component says what is held.
//!
//! `cargo run --release -p bevy_haft --example hold [CHARACTER]`

mod stage;

use bevy::prelude::*;
use bevy_haft::{Carrying, HaftPlugin, Place};

fn main() -> AppExit {
    stage::app("1 sword, 2 axe, 3 staff, 4 tome, 5 pistol, 6 bow, 7 sword and shield, 8 rifle, 9 halberd, 0 nothing, H change hands")
        .add_plugins(HaftPlugin::with_catalogue("items/catalogue.json"))
        .add_systems(Startup, spawn)
        .add_systems(Update, choose)
        .run()
}

fn spawn(mut commands: Commands, character: Res<stage::Character>, assets: Res<AssetServer>) {
    let carrying = Carrying::default().with("sword", Place::Drawn);
    commands.spawn((character.at(Transform::IDENTITY, &assets), stage::IDLE, carrying));
    commands.spawn(stage::camera(Vec3::new(-1.1, 1.5, 2.1), Vec3::Y * 1.2));
}

fn choose(keys: Res<ButtonInput<KeyCode>>, mut carrying: Single<&mut Carrying>) {
    for key in keys.get_just_pressed() {
        let names: &[&str] = match key {
            KeyCode::Digit0 => &[],
            KeyCode::Digit1 => &["sword"],
            KeyCode::Digit2 => &["axe"],
            KeyCode::Digit3 => &["staff"],
            KeyCode::Digit4 => &["tome"],
            KeyCode::Digit5 => &["pistol"],
            KeyCode::Digit6 => &["bow"],
            KeyCode::Digit7 => &["sword", "shield"],
            KeyCode::Digit8 => &["rifle"],
            KeyCode::Digit9 => &["halberd"],
            other => {
                carrying.left_handed ^= *other == KeyCode::KeyH;
                continue;
            }
        };
        carrying.items.clear();
        names.iter().for_each(|name| carrying.put(name, Place::Drawn));
    }
}
