//! The list of what can be selected, and the little that there is to say of the character.

use bevy_egui::egui::{RichText, Ui};

use super::Editor;
use super::dialogs::Wanted;
use crate::state::Selected;

pub fn show(ui: &mut Ui, Editor { studio, workspace, workshop, .. }: &mut Editor) {
    ui.with_layout(bevy_egui::egui::Layout::top_down_justified(bevy_egui::egui::Align::LEFT), |ui| {
        ui.heading("Items");
        for (index, entry) in workspace.entries.iter().enumerate() {
            let number = if studio.is_playing && index < 9 { format!("{}  ", index + 1) } else { String::new() };
            let name = RichText::new(format!("{number}{}{}", entry.name, if entry.is_edited() { " •" } else { "" }));
            let name = match workshop.result(entry) {
                None => name.weak(),
                Some(Err(_)) => name.color(ui.visuals().error_fg_color),
                Some(Ok(_)) if index == studio.item => name.strong(),
                Some(Ok(_)) => name,
            };
            if ui.selectable_label(index == studio.item && studio.selected == Selected::Item, name).clicked() {
                studio.choose_item(index);
            }
        }
        if workspace.entries.is_empty() {
            ui.weak("None yet. Drop a model here.");
        }
        ui.add_space(12.0);
        ui.heading("Scene");
        for (selected, name) in
            [(Selected::Character, "Character"), (Selected::Camera, "Camera"), (Selected::Viewmodel, "Viewmodel")]
        {
            if ui.selectable_label(studio.selected == selected, name).clicked() {
                studio.select(selected);
            }
        }
    });
}

pub fn inspect_character(ui: &mut Ui, editor: &mut Editor) {
    let character = &editor.workshop.character;
    ui.heading(&character.name);
    if ui.button("Open another…").clicked() {
        editor.dialogs.pick(Wanted::Character, &editor.workspace.folder);
    }
    character.figure.warnings().iter().for_each(|warning| _ = ui.colored_label(ui.visuals().warn_fg_color, warning));
    ui.separator();
    ui.label(
        "What Haft found in it. To correct that, save it as NAME.rig.toml beside the model, and open the model again.",
    );
    ui.label(RichText::new(character.figure.describe()).monospace().small());
}
