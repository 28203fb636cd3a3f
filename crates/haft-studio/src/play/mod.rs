//! A small game on the range. It uses the plugin just as any game would.

mod fallen;
mod goblin;
mod missiles;
mod moving;
mod pack;
mod weapons;

use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};

use crate::state::Studio;
use crate::world::Directing;

pub const KEYS: &[(&str, &str)] = &[
    ("W A S D", "walk, or swim in the pool"),
    ("Mouse, arrows", "look"),
    ("Left button", "swing, cast, draw or fire"),
    ("Right button", "aim, or raise a guard"),
    ("1 to 9", "take an item"),
    ("R", "reload"),
    ("H", "draw or stow"),
    ("F", "drop, or pick up"),
    ("V", "first or third person"),
    ("Q E", "field of view"),
    ("G", "glider pack"),
    ("Tab", "free the mouse"),
    ("Esc", "stop"),
];

/// It exists only while playing.
#[derive(Resource, Default)]
pub struct Player {
    pub feet: Vec3,
    /// Radians from +Z, of the view and of the body.
    pub yaw: f32,
    pub heading: f32,
    pub pitch: f32,
    pub is_first_person: bool,
    pub is_walking: bool,
    pub is_aiming: bool,
    pub is_stowed: bool,
    pub has_pack: bool,
    /// While it is free, the mouse works the panels and not the game.
    pub is_mouse_free: bool,
    pub hits: u32,
    chosen: fallen::Whereabouts,
    deed: Option<weapons::Deed>,
}

/// Goes when play stops.
#[derive(Component, Default)]
struct Transient;

pub fn plugin(app: &mut App) {
    let playing = (
        (moving::steer, moving::place_camera, weapons::choose, fallen::drop_or_pick_up, weapons::wield).chain(),
        (goblin::arrive, goblin::shoot, pack::wear, missiles::fly, fallen::take_over, fallen::fall).chain(),
    );
    app.init_resource::<missiles::Looks>()
        .add_systems(PreUpdate, start_or_stop.after(InputSystems))
        .add_systems(Update, playing.chain().in_set(Directing).run_if(resource_exists::<Player>));
}

fn start_or_stop(
    mut studio: ResMut<Studio>,
    player: Option<ResMut<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    transients: Query<Entity, With<Transient>>,
    mut cursor: Single<&mut CursorOptions>,
    mut commands: Commands,
) {
    studio.is_playing &= !keys.just_pressed(KeyCode::Escape);
    let mut is_captured = false;
    match (player, studio.is_playing) {
        (Some(mut player), true) => {
            player.is_mouse_free ^= keys.just_pressed(KeyCode::Tab);
            is_captured = !player.is_mouse_free;
        }
        (None, true) => commands.insert_resource(Player { pitch: -0.08, ..default() }),
        (Some(_), false) => {
            commands.remove_resource::<Player>();
            transients.iter().for_each(|entity| commands.entity(entity).try_despawn());
        }
        (None, false) => {}
    }
    if cursor.visible == is_captured {
        cursor.visible = !is_captured;
        cursor.grab_mode = if is_captured { CursorGrabMode::Locked } else { CursorGrabMode::None };
    }
}
