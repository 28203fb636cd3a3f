//! Choosing files, and the questions that keep an edit from being lost.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::egui::{Align2, Context, Modal, Ui};
use egui_file_dialog::{FileDialog, Filter};

use super::Editor;
use crate::workshop::Workshop;

#[derive(Clone, Copy)]
pub enum Wanted {
    Model,
    Character,
}

#[derive(Resource, Default)]
pub struct Dialogs {
    picking: Option<(Wanted, FileDialog)>,
    last_folder: Option<PathBuf>,
    is_saving: bool,
    is_closing: bool,
}

impl Dialogs {
    pub fn pick(&mut self, wanted: Wanted, folder: &Path) {
        let (title, extensions) = match wanted {
            Wanted::Model => ("Open a model", vec!["glb", "gltf", "fbx", "obj", "ply", "stl"]),
            Wanted::Character => ("Open a character", vec!["glb", "gltf", "fbx", "vrm"]),
        };
        let is_listed = move |path: &Path| {
            path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
        };
        let mut dialog = FileDialog::new()
            .title(title)
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .initial_directory(self.last_folder.clone().unwrap_or_else(|| folder.to_owned()))
            .add_file_filter("Models", Filter::new(is_listed))
            .default_file_filter("Models");
        dialog.pick_file();
        self.picking = Some((wanted, dialog));
    }

    pub fn save(&mut self) {
        self.is_saving = true;
    }
}

pub fn hear_the_window(
    mut closes: MessageReader<WindowCloseRequested>,
    mut drops: MessageReader<FileDragAndDrop>,
    (mut dialogs, mut workshop): (ResMut<Dialogs>, ResMut<Workshop>),
    mut studio: ResMut<crate::state::Studio>,
) {
    if closes.read().count() > 0 {
        (dialogs.is_closing, studio.is_playing) = (true, false);
    }
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            workshop.open_dropped(path_buf.clone());
        }
    }
}

/// Returns the index of the answer that was clicked. Escape gives the last.
fn ask(context: &Context, title: &str, files: &[PathBuf], answers: &[&str]) -> Option<usize> {
    let contents = |ui: &mut Ui| {
        ui.heading(title);
        files.iter().for_each(|file| _ = ui.label(file.display().to_string()));
        ui.add_space(8.0);
        ui.horizontal(|ui| answers.iter().enumerate().filter(|(_, answer)| ui.button(**answer).clicked()).last()).inner
    };
    let modal = Modal::new("question".into()).show(context, contents);
    modal.inner.map(|(index, _)| index).or(modal.should_close().then_some(answers.len() - 1))
}

/// Returns whether the studio is to quit.
pub fn show(context: &Context, Editor { studio, workspace, workshop, dialogs }: &mut Editor) -> bool {
    let picked = dialogs.picking.as_mut().and_then(|(wanted, dialog)| {
        dialog.update(context);
        Some((*wanted, dialog.take_picked()?))
    });
    if let Some((wanted, path)) = picked {
        dialogs.last_folder = path.parent().map(Path::to_owned);
        match wanted {
            Wanted::Model => studio.complaint = workspace.add_model(&path).map(|item| studio.choose_item(item)).err(),
            Wanted::Character => workshop.open_character(path),
        }
    }
    if (dialogs.is_saving || dialogs.is_closing) && context.text_edit_focused() {
        // A field gives up what was typed in the frame after it is left.
        context.memory_mut(|memory| memory.stop_text_input());
    } else if dialogs.is_saving {
        let (conflicts, title) = (workspace.conflicts(), "Another program has changed these files");
        let answer =
            if conflicts.is_empty() { Some(0) } else { ask(context, title, &conflicts, &["Overwrite them", "Cancel"]) };
        if answer == Some(0) {
            studio.complaint = workspace.save().err();
        }
        dialogs.is_saving = answer.is_none();
        dialogs.is_closing &= answer.is_none() || workspace.edited().next().is_none();
    } else if dialogs.is_closing && studio.moved.is_some() {
        match ask(context, "The viewmodel's new place is not stored as Hip or Aim", &[], &["Leave it", "Cancel"]) {
            Some(0) => studio.moved = None,
            answer => dialogs.is_closing = answer.is_none(),
        }
    } else if dialogs.is_closing && workspace.edited().next().is_none() && !workshop.has_built_all_saved(workspace) {
        match ask(context, "Building what was saved, and then quitting", &[], &["Quit now", "Cancel"]) {
            Some(0) => return true,
            answer => dialogs.is_closing = answer.is_none(),
        }
    } else if dialogs.is_closing {
        let unsaved = Vec::from_iter(workspace.edited().map(|file| file.path.clone()));
        let answers = ["Save and quit", "Quit without saving", "Cancel"];
        match if unsaved.is_empty() { Some(1) } else { ask(context, "Save your edits?", &unsaved, &answers) } {
            Some(0) => dialogs.is_saving = true,
            Some(1) => {
                workspace.discard();
                return true;
            }
            answer => dialogs.is_closing = answer.is_none(),
        }
    }
    false
}
