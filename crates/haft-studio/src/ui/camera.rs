//! The Inspector of the player's camera, and the project's layers.

use bevy_egui::egui::{Slider, TextEdit, Ui};
use bevy_haft::{ProjectFile, ViewmodelCamera};
use haft_studio::LayerChoice;

use super::Editor;
use super::fields::{Rows, Unit, section};
use crate::editing::{Edit, File, number};

pub fn inspect(ui: &mut Ui, Editor { studio, workspace, .. }: &mut Editor) {
    ui.heading("Camera").on_hover_text(workspace.project_file.path.display().to_string());
    let project = match &workspace.project {
        Ok(project) => project,
        Err(error) => return drop(ui.colored_label(ui.visuals().error_fg_color, error)),
    };
    let mut edits = Vec::new();
    section(ui, "The world, in white", File::Project, &mut edits, |rows| {
        let slider = Slider::new(&mut studio.world_field_of_view, 30.0..=120.0).suffix("°").fixed_decimals(0);
        rows.note("Field of view", None, |ui| ui.add(slider).on_hover_text("Your game sets this. It is not saved."));
    });
    section(ui, "The viewmodel, in amber", File::Project, &mut edits, |rows| pass(rows, project));
    section(ui, "Layers", File::Project, &mut edits, |rows| layers(rows, project));
    edits.into_iter().for_each(|edit| workspace.apply(edit));
}

fn pass(rows: &mut Rows, project: &ProjectFile) {
    let ViewmodelCamera { mut layer, mut field_of_view, near_clip, mut casts_shadows, .. } = project.viewmodel;
    // In a `[viewmodel]` table, no `layer` means none. So the table is never started without it.
    let stating =
        |layer: Option<usize>, edit: Edit| edit.and("viewmodel.layer", layer.map(|layer| (layer as i64).into()));
    let set = |key: &str, value: toml_edit::Value| stating(project.viewmodel.layer, File::Project.set(key, value));
    rows.row("Layer", None, |ui| {
        let is_changed = ui.add(LayerChoice::or_none(&mut layer, project)).changed();
        is_changed.then(|| stating(layer, File::Project.set("viewmodel.field_of_view", number(field_of_view))))
    });
    rows.row("Field of view", None, |ui| {
        let slider = Slider::new(&mut field_of_view, ViewmodelCamera::FIELDS_OF_VIEW).suffix("°");
        ui.add(slider.custom_formatter(|it, _| format!("{it:.0}")))
            .changed()
            .then(|| set("viewmodel.field_of_view", number(field_of_view.round())))
    });
    rows.row("Near clip", None, |ui| {
        let mut metres = near_clip;
        Unit::METRES.from(0.001).drag(ui, &mut metres).then(|| set("viewmodel.near_clip", number(metres)))
    });
    rows.row("Casts shadows", None, |ui| {
        ui.checkbox(&mut casts_shadows, "").changed().then(|| set("viewmodel.casts_shadows", casts_shadows.into()))
    });
}

fn layers(rows: &mut Rows, project: &ProjectFile) {
    let mut named = Vec::from_iter(project.layers.iter().map(|(name, &layer)| (layer, Some(name.as_str()))));
    named.sort_unstable();
    let free = (0..=ProjectFile::LAST_LAYER).find(|free| named.iter().all(|(layer, _)| layer != free));
    for (layer, old) in named.into_iter().chain(free.map(|layer| (layer, None))) {
        rows.row(&layer.to_string(), None, |ui| {
            // The name is written when the field is left, so that half a name never collides with another.
            let id = ui.id().with((layer, old));
            let mut name: String = ui.data(|data| data.get_temp(id)).unwrap_or(old.unwrap_or_default().to_owned());
            let field =
                ui.add(TextEdit::singleline(&mut name).id(id).hint_text("name another layer").desired_width(170.0));
            if field.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, name));
                return None;
            }
            ui.data_mut(|data| data.remove::<String>(id));
            let new = Some(name.trim()).filter(|name| !name.is_empty());
            (new != old && new.is_none_or(|new| project.layer(new).is_none()))
                .then(|| Edit::name_layer(layer, old, new))
        });
    }
}
