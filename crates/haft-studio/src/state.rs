//! What the user is looking at. None of it is saved.

use bevy::prelude::*;
use bevy_haft::Placement;

use crate::editing::Workspace;
use crate::trial::Trial;

#[derive(Resource, Default)]
pub struct Studio {
    /// The item in the hand, as an index into the workspace's.
    pub item: usize,
    pub selected: Selected,
    pub holding: Holding,
    pub trial: Trial,
    /// Degrees to the character's left and up, while it is aiming.
    pub aim: Vec2,
    /// `None` picks one to suit the item.
    pub clip: Option<String>,
    pub clip_time: f32,
    pub is_clip_running: bool,
    /// From hip to aim.
    pub preview: f32,
    /// Where the viewmodel has been dragged to, until that is stored or given up.
    pub moved: Option<Placement>,
    /// Degrees.
    pub world_field_of_view: f32,
    pub orbit: Orbit,
    pub is_playing: bool,
    /// The last thing that went wrong.
    pub complaint: Option<String>,
}

/// What the Inspector shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Selected {
    #[default]
    Item,
    Character,
    Camera,
    Viewmodel,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Holding {
    #[default]
    Held,
    Aimed,
    Stowed,
    Drawn,
}

/// The Scene view's camera.
#[derive(Clone, Copy, Default)]
pub struct Orbit {
    pub focus: Focus,
    pub pan: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Focus {
    #[default]
    Body,
    Hand,
    Eye,
}

impl Orbit {
    pub fn on(focus: Focus) -> Self {
        let (yaw, pitch, distance) = match focus {
            Focus::Body => (-0.75, -0.14, 3.0),
            Focus::Hand => (-0.1, -0.15, 0.42),
            Focus::Eye => (2.15, -0.25, 3.1),
        };
        Self { focus, pan: Vec3::ZERO, yaw, pitch, distance }
    }

    /// Moves round to look from this way.
    pub fn look_from(&mut self, way: Vec3) {
        (self.yaw, self.pitch) = (way.x.atan2(way.z), (-way.normalize_or_zero().y.asin()).clamp(-1.2, 0.5));
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }
}

impl Studio {
    pub fn new(workspace: &Workspace) -> Self {
        let item = workspace.first_of(haft_core::Kind::Blade).unwrap_or(0);
        Self { item, world_field_of_view: 70.0, orbit: Orbit::on(Focus::Body), ..default() }
    }

    /// A dragged place and a trial belong to the item that they were made with.
    pub fn take_up(&mut self, item: usize) {
        if item != self.item {
            (self.item, self.moved, self.trial) = (item, None, Trial::default());
        }
    }

    pub fn choose_item(&mut self, item: usize) {
        self.take_up(item);
        self.select(Selected::Item);
    }

    /// The view moves only if what is selected is somewhere else.
    pub fn select(&mut self, selected: Selected) {
        let is_at_eye = matches!(selected, Selected::Camera | Selected::Viewmodel);
        if is_at_eye != (self.orbit.focus == Focus::Eye) {
            self.orbit = Orbit::on(if is_at_eye { Focus::Eye } else { Focus::Body });
        }
        self.selected = selected;
    }
}
