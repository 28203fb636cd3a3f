//! The bars above and below the views.

use bevy_egui::egui::{Button, ComboBox, DragValue, Key, KeyboardShortcut, Modifiers, Slider, Ui};
use haft_core::Kind;

use super::Editor;
use super::dialogs::Wanted;
use crate::editing::File;
use crate::state::Holding;
use crate::trial::RELOAD_TIME;
use crate::world::actor::Actor;

fn command(ui: &mut Ui, label: &str, is_enabled: bool, modifiers: Modifiers, key: Key) -> bool {
    let shortcut = KeyboardShortcut::new(modifiers, key);
    let button = ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(ui.format_shortcut(&shortcut));
    // A text field has an undo of its own.
    let is_heard = is_enabled && (key == Key::S || !ui.text_edit_focused());
    button.clicked()
        || (is_heard
            && ui.input_mut(|input| input.modifiers.shift == modifiers.shift && input.consume_shortcut(&shortcut)))
}

pub fn tools(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal(|ui| {
        let label = if editor.studio.is_playing { "⏹ Stop" } else { "▶ Play" };
        editor.studio.is_playing ^= command(ui, label, true, Modifiers::COMMAND, Key::P);
        ui.separator();
        if ui
            .button("Open a model…")
            .on_hover_text("Makes it an item. You can also drop a file on the window.")
            .clicked()
        {
            editor.dialogs.pick(Wanted::Model, &editor.workspace.folder);
        }
        if ui.button("Open a character…").on_hover_text("A rigged model to try items on.").clicked() {
            editor.dialogs.pick(Wanted::Character, &editor.workspace.folder);
        }
        ui.separator();
        let may_have_edits = editor.workspace.edited().next().is_some() || ui.text_edit_focused();
        if command(ui, "Save", may_have_edits, Modifiers::COMMAND, Key::S) {
            editor.dialogs.save();
        }
        let undone = command(ui, "Undo", editor.workspace.can_undo(), Modifiers::COMMAND, Key::Z);
        let redone = command(ui, "Redo", editor.workspace.can_redo(), Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        let changed =
            undone.then(|| editor.workspace.undo()).or_else(|| redone.then(|| editor.workspace.redo())).flatten();
        if let Some(File::Spec(item) | File::Pose(item)) = changed {
            editor.studio.take_up(item);
        }
    });
}

pub fn status(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal_wrapped(|ui| {
        if let Some(complaint) = editor.studio.complaint.clone() {
            editor.studio.complaint.take_if(|_| ui.small_button("Dismiss").clicked());
            ui.colored_label(ui.visuals().error_fg_color, complaint);
        } else if let Some(activity) = editor.workshop.activity() {
            ui.spinner();
            ui.label(activity);
        } else {
            let unsaved: Vec<_> =
                editor.workspace.edited().filter_map(|file| file.path.file_name()?.to_str()).collect();
            ui.label(if unsaved.is_empty() {
                "All saved".to_owned()
            } else {
                format!("Not saved: {}", unsaved.join(", "))
            });
        }
    });
}

pub fn clip(ui: &mut Ui, Editor { studio, workspace, .. }: &mut Editor, actor: &Actor) {
    ui.horizontal(|ui| {
        let before = studio.holding;
        ui.selectable_value(&mut studio.holding, Holding::Held, "Held");
        ui.selectable_value(&mut studio.holding, Holding::Aimed, "Aimed");
        ui.selectable_value(&mut studio.holding, Holding::Stowed, "Stowed");
        let kind = workspace.entries.get(studio.item).and_then(|entry| entry.kind());
        let is_bow = kind == Some(Kind::Bow);
        let drawn = ui.add_enabled_ui(is_bow, |ui| ui.selectable_value(&mut studio.holding, Holding::Drawn, "Drawn"));
        drawn.inner.on_disabled_hover_text("Only a bow can be drawn.");
        if studio.holding == Holding::Drawn && !is_bow {
            studio.holding = Holding::Held;
        }
        if studio.holding == Holding::Drawn && before != Holding::Drawn {
            // The end of a draw is the part to look at.
            (studio.clip, studio.clip_time, studio.is_clip_running) = (None, f32::MAX, false);
        }
        if studio.holding == Holding::Aimed {
            ui.add(DragValue::new(&mut studio.aim.x).range(-120.0..=120.0).suffix("° left"));
            ui.add(DragValue::new(&mut studio.aim.y).range(-90.0..=90.0).suffix("° up"));
        }
        if kind == Some(Kind::Gun) && studio.holding != Holding::Stowed {
            if ui.button("Fire").clicked() {
                studio.trial.controls.fire();
            }
            if ui.button("Reload").clicked() {
                studio.trial.controls.reload(RELOAD_TIME);
            }
        }
        ui.separator();
        let Some((cued, seconds)) = actor.cued().or(actor.clips.first().map(|_| ("None", 0.0))) else {
            ui.weak("This character has no clips.");
            return;
        };
        ui.label("Clip");
        ComboBox::from_id_salt("clip").width(150.0).height(400.0).selected_text(cued).show_ui(ui, |ui| {
            ui.selectable_value(&mut studio.clip, None, "Suit the item");
            actor
                .clips
                .iter()
                .for_each(|(name, ..)| _ = ui.selectable_value(&mut studio.clip, Some(name.clone()), name));
        });
        studio.is_clip_running ^= ui.button(if studio.is_clip_running { "⏸" } else { "⏵" }).clicked();
        if seconds == 0.0 {
            return;
        }
        ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
        let mut time = studio.clip_time.min(seconds);
        if ui
            .add(Slider::new(&mut time, 0.0..=seconds).suffix(" s").custom_formatter(|it, _| format!("{it:.2}")))
            .changed()
        {
            (studio.clip_time, studio.is_clip_running) = (time, false);
        }
    });
}
