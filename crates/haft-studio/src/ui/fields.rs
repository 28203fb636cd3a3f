//! The Inspector's rows. Each shows a value and, when it is changed, asks for one key to be written.

use std::ops::RangeInclusive;

use bevy::prelude::Vec3;
use bevy_egui::egui::{CollapsingHeader, ComboBox, DragValue, Grid, Ui};
use toml_edit::Value;

use crate::editing::{Edit, File, number, numbers};

/// What a number is in, how far it may go, and how fast it is dragged.
#[derive(Clone)]
pub struct Unit(pub &'static str, pub RangeInclusive<f32>, pub f32);

impl Unit {
    pub const METRES: Self = Self(" m", -5.0..=5.0, 0.001);
    pub const DEGREES: Self = Self("°", -180.0..=180.0, 0.25);
    pub const SHARE: Self = Self("", 0.0..=1.0, 0.002);

    pub fn from(self, least: f32) -> Self {
        Self(self.0, least..=*self.1.end(), self.2)
    }

    /// Returns whether it was changed.
    pub fn drag(&self, ui: &mut Ui, value: &mut f32) -> bool {
        let decimals = (-self.2.log10()).ceil().max(0.0) as usize;
        let field = DragValue::new(value).suffix(self.0).range(self.1.clone()).speed(self.2).max_decimals(decimals);
        ui.add(field.clamp_existing_to_range(false).update_while_editing(false)).changed()
    }

    pub fn drag_each(&self, ui: &mut Ui, values: &mut [f32]) -> bool {
        values.iter_mut().fold(false, |is_changed, value| self.drag(ui, value) | is_changed)
    }
}

/// Rows for the keys of one file.
pub struct Rows<'a> {
    pub ui: &'a mut Ui,
    pub file: File,
    pub edits: &'a mut Vec<Edit>,
}

pub fn section(ui: &mut Ui, title: &str, file: File, edits: &mut Vec<Edit>, rows: impl FnOnce(&mut Rows)) {
    CollapsingHeader::new(title).default_open(true).show_unindented(ui, |ui| {
        Grid::new(title).num_columns(2).min_col_width(84.0).show(ui, |ui| rows(&mut Rows { ui, file, edits }));
    });
}

impl Rows<'_> {
    /// `reset` is the key to offer to remove, if the file has it.
    pub fn row(&mut self, label: &str, reset: Option<&str>, widgets: impl FnOnce(&mut Ui) -> Option<Edit>) {
        self.ui.label(label);
        self.ui.horizontal(|ui| {
            self.edits.extend(widgets(ui));
            let is_reset = |_: &&str| ui.small_button("⟲").on_hover_text("Leave this to Haft").clicked();
            self.edits.extend(reset.filter(is_reset).map(|key| self.file.reset(key)));
        });
        self.ui.end_row();
    }

    /// A row that writes no key itself.
    pub fn note<T>(&mut self, label: &str, reset: Option<&str>, widgets: impl FnOnce(&mut Ui) -> T) {
        self.row(label, reset, |ui| {
            widgets(ui);
            None
        });
    }

    pub fn number(&mut self, label: &str, key: &str, mut value: f32, unit: Unit, is_stated: bool) {
        let file = self.file;
        self.row(label, is_stated.then_some(key), |ui| unit.drag(ui, &mut value).then(|| file.set(key, number(value))));
    }

    pub fn vector(&mut self, label: &str, key: &str, mut value: Vec3, unit: Unit, is_stated: bool) {
        let file = self.file;
        self.row(label, is_stated.then_some(key), |ui| {
            unit.drag_each(ui, value.as_mut()).then(|| file.set(key, numbers(value)))
        });
    }

    pub fn choice<T>(
        &mut self,
        label: &str,
        key: &str,
        shown: &str,
        options: impl IntoIterator<Item = T>,
        is_stated: bool,
    ) where
        T: ToString + Into<Value>,
    {
        let file = self.file;
        self.row(label, is_stated.then_some(key), |ui| {
            let list = |ui: &mut Ui| {
                let is_picked =
                    |option: &T| ui.selectable_label(option.to_string() == shown, option.to_string()).clicked();
                options.into_iter().filter(is_picked).last()
            };
            Some(file.set(key, ComboBox::from_id_salt(key).selected_text(shown).show_ui(ui, list).inner??))
        });
    }
}
