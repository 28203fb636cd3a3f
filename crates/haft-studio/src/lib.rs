//! The parts of Haft Studio that suit other editors too. The studio itself is the `haft-studio` program.

use bevy_egui::egui::{ComboBox, Response, Ui, Widget, emath::Numeric};
use bevy_haft::ProjectFile;

/// Edits any integer field as a choice among a project's named render layers.
///
/// ```
/// # use bevy_egui::egui::Ui;
/// # use haft_studio::LayerChoice;
/// fn inspect(ui: &mut Ui, project: &bevy_haft::ProjectFile, minimap: &mut u8, decals: &mut Option<u32>) {
///     ui.add(LayerChoice::new(minimap, project));
///     ui.add(LayerChoice::or_none(decals, project));
/// }
/// ```
#[must_use = "add it to a `Ui`"]
pub struct LayerChoice<'a, N> {
    field: Field<'a, N>,
    project: &'a ProjectFile,
}

enum Field<'a, N> {
    Required(&'a mut N),
    Optional(&'a mut Option<N>),
}

impl<'a, N: Numeric> LayerChoice<'a, N> {
    /// For a field that always has a layer.
    pub fn new(layer: &'a mut N, project: &'a ProjectFile) -> Self {
        Self { field: Field::Required(layer), project }
    }

    /// For a field that may have none.
    pub fn or_none(layer: &'a mut Option<N>, project: &'a ProjectFile) -> Self {
        Self { field: Field::Optional(layer), project }
    }
}

impl<N: Numeric> Widget for LayerChoice<'_, N> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (before, may_be_none) = match &self.field {
            Field::Required(layer) => (Some(layer.to_f64() as usize), false),
            Field::Optional(layer) => (layer.map(|layer| layer.to_f64() as usize), true),
        };
        let title = |layer: Option<usize>| {
            let name = self.project.layers.iter().find(|&(_, &number)| Some(number) == layer);
            layer.map_or("None".to_owned(), |layer| format!("{layer}: {}", name.map_or("unnamed", |(name, _)| name)))
        };
        let fitting = self.project.layers.values().filter(|&&layer| layer as f64 <= N::MAX.to_f64());
        let choices: std::collections::BTreeSet<_> =
            fitting.copied().map(Some).chain(may_be_none.then_some(None)).collect();
        let mut chosen = before;
        let list =
            |ui: &mut Ui| choices.iter().for_each(|&layer| _ = ui.selectable_value(&mut chosen, layer, title(layer)));
        let mut response =
            ComboBox::from_id_salt(ui.next_auto_id()).selected_text(title(before)).show_ui(ui, list).response;
        if chosen != before {
            response.mark_changed();
            match (self.field, chosen.map(|layer| N::from_f64(layer as f64))) {
                (Field::Optional(field), chosen) => *field = chosen,
                (Field::Required(field), chosen) => *field = chosen.unwrap_or(*field),
            }
        }
        response
    }
}
