//! `--pictures`: sets up a few scenes in turn, saves a picture of the window at each, and quits.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy_haft::Armoury;

use crate::editing::Workspace;
use crate::play::Player;
use crate::state::{Orbit, Studio};
use crate::trial::Mount;
use crate::workshop::Workshop;

/// The clock is the tour's own, so that its pictures are alike on any machine.
const TICK: Duration = Duration::from_millis(125);
/// Enough for models to load, hands to close and a bow to be drawn.
const FRAMES_A_SCENE: u32 = 28;

struct Stop {
    file: &'static str,
    /// Of the sample set.
    item: &'static str,
    /// Whether it is played, and if so whether in first person.
    first_person: Option<bool>,
    button: Option<MouseButton>,
}

const STOPS: [Stop; 3] = [
    Stop { file: "studio_editing.jpg", item: "carbine", first_person: None, button: None },
    Stop { file: "studio_third_person.jpg", item: "bow", first_person: Some(false), button: Some(MouseButton::Left) },
    Stop { file: "studio_first_person.jpg", item: "carbine", first_person: Some(true), button: None },
];

/// Of the sample set. They are mounted on any gun.
const ATTACHMENTS: [&str; 3] = ["scope", "suppressor", "foregrip"];

#[derive(Resource)]
struct Tour {
    folder: PathBuf,
    frame: u32,
}

pub fn add_to(app: &mut App, folder: PathBuf) {
    let is_ready = |workshop: Res<Workshop>, workspace: Res<Workspace>, shots: Query<(), With<Screenshot>>| {
        workshop.has_built_all_saved(&workspace) && workshop.activity().is_none() && shots.is_empty()
    };
    app.insert_resource(Tour { folder, frame: 0 })
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .add_systems(Update, advance.run_if(is_ready).before(crate::world::Directing));
}

fn advance(
    mut tour: ResMut<Tour>,
    (mut studio, workspace, armoury): (ResMut<Studio>, Res<Workspace>, Res<Armoury>),
    player: Option<ResMut<Player>>,
    mut smoothings: Query<&mut Msaa, With<Camera3d>>,
    mut buttons: ResMut<ButtonInput<MouseButton>>,
    mut exit: MessageWriter<AppExit>,
    mut commands: Commands,
) -> Result {
    let Some(stop) = STOPS.get((tour.frame / FRAMES_A_SCENE) as usize) else {
        exit.write(AppExit::Success);
        return Ok(());
    };
    studio.take_up(workspace.entries.iter().position(|entry| entry.name == stop.item).unwrap_or(0));
    let gun = armoury.get(stop.item).filter(|item| item.kind == haft_core::Kind::Gun);
    studio.trial.mounts = ATTACHMENTS.iter().filter_map(|name| Mount::usual(armoury.get(name)?, gun?)).collect();
    studio.is_playing = stop.first_person.is_some();
    studio.orbit = Orbit { distance: if studio.is_playing { 2.4 } else { 1.9 }, pan: Vec3::Y * 0.2, ..studio.orbit };
    if let Some((mut player, is_first_person)) = player.zip(stop.first_person) {
        (player.is_first_person, player.feet.z) = (is_first_person, 2.0);
    }
    match stop.button {
        Some(button) => buttons.press(button),
        None => buttons.release_all(),
    }
    // Only the frames that are kept need to look their best.
    let is_kept = tour.frame % FRAMES_A_SCENE >= FRAMES_A_SCENE - 4;
    smoothings.iter_mut().for_each(|mut it| _ = it.set_if_neq(if is_kept { Msaa::Sample4 } else { Msaa::Off }));
    tour.frame += 1;
    if tour.frame.is_multiple_of(FRAMES_A_SCENE) {
        std::fs::create_dir_all(&tour.folder)?;
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(tour.folder.join(stop.file)));
    }
    Ok(())
}
