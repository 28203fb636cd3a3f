//! The Inspector of the viewmodel: the pose file of the item in hand.

use bevy_egui::egui::{Button, Slider, Ui};
use bevy_haft::{Placement, ViewmodelPose};

use super::Editor;
use super::fields::{Rows, Unit, section};
use crate::editing::{Edit, File};
use crate::state::Studio;

const POSITION: Unit = Unit("", -5.0..=5.0, 0.001);
const RATE: Unit = Unit(" a second", 0.1..=60.0, 0.1);

/// `current` is where the arms now are.
pub fn inspect(ui: &mut Ui, Editor { studio, workspace, .. }: &mut Editor, current: Placement) {
    let Some(entry) = workspace.entries.get(studio.item) else {
        return drop(ui.label("Poses belong to an item. Open a model first."));
    };
    ui.heading(format!("Viewmodel with {}", entry.name)).on_hover_text(entry.pose_file.path.display().to_string());
    let pose = match &entry.pose {
        Ok(pose) => pose,
        Err(error) => return drop(ui.colored_label(ui.visuals().error_fg_color, error)),
    };
    let (file, mut edits) = (File::Pose(studio.item), Vec::new());
    if !studio.is_playing {
        section(ui, "Current place", file, &mut edits, |rows| place(rows, studio, current));
        for (label, key, preview) in
            [("Use current place as Hip", "hip", 0.0), ("Use current place as Aim", "aim", 1.0)]
        {
            if ui.button(label).clicked() {
                edits.push(Edit::store_pose(studio.item, key, current));
                (studio.moved, studio.preview) = (None, preview);
            }
        }
        studio
            .moved
            .take_if(|_| ui.add(Button::new("Put it back")).on_hover_text("This place is not stored yet.").clicked());
    }
    section(ui, "Hip and aim", file, &mut edits, |rows| poses(rows, studio.item, pose));
    section(ui, "Walk bob", file, &mut edits, |rows| {
        rows.number("Lateral", "bob.lateral", pose.bob.lateral, Unit::METRES.from(0.0), false);
        rows.number("Vertical", "bob.vertical", pose.bob.vertical, Unit::METRES.from(0.0), false);
        rows.number("Full speed", "bob.full_speed", pose.bob.full_speed, Unit(" m/s", 0.1..=30.0, 0.05), false);
        rows.number("Stride", "bob.stride", pose.bob.stride, Unit(" m", 0.2..=10.0, 0.01), false);
    });
    section(ui, "Sway", file, &mut edits, |rows| {
        rows.number("Lag", "sway.lag", pose.sway.lag, Unit("° at 100°/s", -20.0..=20.0, 0.05), false);
        rows.number("Limit", "sway.limit", pose.sway.limit, Unit::DEGREES.from(0.0), false);
    });
    section(ui, "Recoil", file, &mut edits, |rows| {
        rows.number("Push", "recoil.push", pose.recoil.push, Unit::METRES, false);
        rows.number("Tip", "recoil.tip", pose.recoil.tip, Unit::DEGREES, false);
        rows.number("Recovery", "recoil.recovery", pose.recoil.recovery, RATE, false);
    });
    edits.into_iter().for_each(|edit| workspace.apply(edit));
}

fn place(rows: &mut Rows, studio: &mut Studio, current: Placement) {
    rows.note("Preview", None, |ui| {
        ui.label("Hip");
        if ui.add(Slider::new(&mut studio.preview, 0.0..=1.0).show_value(false)).changed() {
            studio.moved = None;
        }
        ui.label("Aim");
    });
    let (mut place, mut is_moved) = (studio.moved.unwrap_or(current), false);
    rows.note("Position", None, |ui| is_moved |= POSITION.drag_each(ui, place.position.as_mut()));
    rows.note("Turn", None, |ui| is_moved |= Unit::DEGREES.drag_each(ui, place.turn.as_mut()));
    if is_moved {
        studio.moved = Some(place);
    }
}

fn placement(rows: &mut Rows, item: usize, title: &str, mut place: Placement) {
    let store = |place| Edit::store_pose(item, &title.to_lowercase(), place);
    rows.row(&format!("{title} position"), None, |ui| {
        POSITION.drag_each(ui, place.position.as_mut()).then(|| store(place))
    });
    rows.row(&format!("{title} turn"), None, |ui| {
        Unit::DEGREES.drag_each(ui, place.turn.as_mut()).then(|| store(place))
    });
}

fn poses(rows: &mut Rows, item: usize, pose: &ViewmodelPose) {
    placement(rows, item, "Hip", pose.hip);
    rows.note("Aim", pose.aim.map(|_| "aim"), |ui| {
        ui.weak(if pose.aim.is_some() { "As stored" } else { "Along the sight" })
    });
    pose.aim.into_iter().for_each(|aim| placement(rows, item, "Aim", aim));
    rows.number("Aim speed", "aim_speed", pose.aim_speed, RATE, false);
    rows.number("Steadiness", "aim_steadiness", pose.aim_steadiness, Unit::SHARE, false);
}
