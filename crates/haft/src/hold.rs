//! `haft hold`.

use std::path::PathBuf;

use haft_core::{Side, StanceUse};
use haft_forge::{Carried, Figure, HoldOptions, HoldReport};

use crate::{Outcome, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A character: GLB, glTF, VRM or FBX.
    rig: PathBuf,
    /// Built items. Each takes the hand that its kind says, or else the other, and is stowed if both are full.
    #[arg(required = true, value_name = "ITEM_FOLDER")]
    items: Vec<PathBuf>,
    /// The GLB to write. A picture goes beside it.
    #[arg(long, value_name = "POSED.glb")]
    out: PathBuf,
    /// Put the first item in this hand, whatever its kind.
    #[arg(long)]
    hand: Option<Hand>,
    /// Mirror everything.
    #[arg(long, conflicts_with = "hand")]
    left_handed: bool,
    /// Pose the body with one of its clips.
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Seconds into the clip.
    #[arg(long, default_value_t = 0.0, requires = "clip", value_parser = |text: &str| within(text, f32::MAX))]
    time: f32,
    /// Stow everything.
    #[arg(long)]
    stow: bool,
    /// Draw the bow this far, from 0 to 1.
    #[arg(long, conflicts_with = "stow", value_name = "0..1", value_parser = |text: &str| within(text, 1.0))]
    draw: Option<f32>,
    /// Aim what is held: degrees to the character's left, and up.
    #[arg(long, conflicts_with = "stow", value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = aim)]
    aim: Option<[f32; 2]>,
    /// When Haft's stances take the arms from the clip.
    #[arg(long, value_enum, default_value_t)]
    stance: Stance,
    /// Write the clip, or every clip, again with the hold in each frame.
    #[arg(long, conflicts_with = "time")]
    bake: bool,
    /// Mount another item on a socket of the first. It may be given several times.
    #[arg(long, value_name = "SOCKET=ITEM_FOLDER", value_parser = mount)]
    mount: Vec<(String, PathBuf)>,
    /// Do this with the first item, and write it as a new clip.
    #[arg(long, value_enum, conflicts_with_all = ["bake", "stow", "draw"])]
    play: Option<Play>,
    /// Print the offsets and gaps as JSON.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Hand {
    Right,
    Left,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Stance {
    /// Unless the clip holds the item well, or is doing something with that arm.
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Play {
    Fire,
    Reload,
    Draw,
    Stow,
    PickUp,
}

fn mount(text: &str) -> Result<(String, PathBuf), String> {
    let both = text.split_once('=').map(|(socket, folder)| (socket.to_owned(), folder.into()));
    both.ok_or("give a socket and a folder, such as `--mount top_rail=items/scope`".to_owned())
}

fn aim(text: &str) -> Result<[f32; 2], String> {
    let degrees = |text: &str, most: f32| text.trim().parse().ok().filter(|angle: &f32| angle.abs() <= most);
    let both = text.split_once(',').and_then(|(yaw, pitch)| Some([degrees(yaw, 180.0)?, degrees(pitch, 90.0)?]));
    both.ok_or("give a yaw from -180 to 180 and a pitch from -90 to 90, such as `--aim=25,-15`".to_owned())
}

fn within(text: &str, most: f32) -> Result<f32, String> {
    let wanted = if most == f32::MAX { "of 0 or more".to_owned() } else { format!("from 0 to {most}") };
    text.parse().ok().filter(|value| (0.0..=most).contains(value)).ok_or(format!("give a number {wanted}"))
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut options = HoldOptions::default();
    options.hand = arguments.hand.map(|hand| if matches!(hand, Hand::Left) { Side::Left } else { Side::Right });
    options.main = if arguments.left_handed { Side::Left } else { Side::Right };
    (options.clip, options.time) = (arguments.clip.clone(), arguments.time);
    (options.stow, options.draw) = (arguments.stow, arguments.draw);
    (options.aim, options.bake) = (arguments.aim, arguments.bake);
    options.stance = match arguments.stance {
        Stance::Auto => StanceUse::Auto,
        Stance::Always => StanceUse::Always,
        Stance::Never => StanceUse::Never,
    };
    options.mounts.clone_from(&arguments.mount);
    options.play = arguments.play.map(|play| match play {
        Play::Fire => haft_forge::Play::Fire,
        Play::Reload => haft_forge::Play::Reload,
        Play::Draw => haft_forge::Play::Draw,
        Play::Stow => haft_forge::Play::Stow,
        Play::PickUp => haft_forge::Play::PickUp,
    });
    let report = Figure::load(&arguments.rig)?.hold(&arguments.items, &options, &arguments.out)?;
    report.warnings.iter().for_each(|warning| eprintln!("warning: {}: {warning}", arguments.rig.display()));
    if arguments.json {
        say(format!("{:#}", serde_json::json!(report)));
    } else {
        print(&report);
    }
    Ok(true)
}

fn print(report: &HoldReport) {
    for Carried { name, bone, translation, rotation, scale, contacts, .. } in &report.items {
        say(format!("{name} follows {bone}: translation {translation:.5}, rotation {rotation:.5}, scale {scale:.5}"));
        contacts.iter().for_each(|contact| say(format!("  the {} hand {contact}", contact.hand)));
    }
    say(format!("Open {}", report.picture.display()));
}
