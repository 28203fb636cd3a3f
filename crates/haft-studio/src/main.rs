//! Haft Studio: tune an item in a hand, then play with it.
//!
//! [`editing`] holds the user's files and knows nothing of the window. [`workshop`] builds them in the background,
//! [`world`] shows the result, [`play`] takes that over while playing, and [`ui`] draws the panels.

mod editing;
mod play;
mod state;
mod tour;
mod trial;
mod ui;
mod workshop;
mod world;

use std::path::PathBuf;

use bevy::asset::io::AssetSourceBuilder;
use bevy::prelude::*;
use bevy_haft::HaftPlugin;
use clap::Parser;

use self::editing::Workspace;
use self::workshop::Workshop;

/// Tune an item in a hand, then play with it.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A folder of specs [default: the sample set, made in haft-demo].
    folder: Option<PathBuf>,
    /// The folder that saved items are built into [default: FOLDER/items].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A rigged model to try items on [default: the mannequin].
    #[arg(long, value_name = "MODEL")]
    character: Option<PathBuf>,
    /// Save pictures of editing and of playing in this folder, and quit.
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

fn main() -> AppExit {
    app(Arguments::parse()).map_or_else(
        |message| {
            eprintln!("error: {message}");
            AppExit::error()
        },
        |mut app| app.run(),
    )
}

fn app(arguments: Arguments) -> Result<App, String> {
    let folder = arguments.folder.clone().unwrap_or_else(|| "haft-demo".into());
    if arguments.folder.is_none() {
        haft_samples::write_demo(&folder).map_err(|error| editing::cannot_write(&folder, &error))?;
    }
    let workspace = Workspace::open(&folder)?;
    let mut workshop = Workshop::new(&arguments.out.unwrap_or_else(|| folder.join("items")))?;
    arguments.character.into_iter().for_each(|path| workshop.open_character(path));

    let [items, scratch] =
        [workshop.items_folder(), workshop.scratch_folder()].map(|it| it.to_string_lossy().into_owned());
    let window =
        Window { title: format!("Haft Studio: {}", folder.display()), resolution: (1440, 810).into(), ..default() };
    let plugins = DefaultPlugins
        .set(AssetPlugin { file_path: items, watch_for_changes_override: Some(false), ..default() })
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::WARN, ..default() });
    let mut app = App::new();
    app.register_asset_source(workshop::SCRATCH, AssetSourceBuilder::platform_default(&scratch, None))
        .insert_resource(state::Studio::new(&workspace))
        .insert_resource(workspace)
        .insert_resource(workshop)
        .add_plugins((plugins, world::WorldPlugin, HaftPlugin::default(), workshop::plugin, play::plugin, ui::plugin));
    arguments.pictures.into_iter().for_each(|folder| tour::add_to(&mut app, folder));
    Ok(app)
}
