//! Lines, labels and knobs drawn over the Scene view, at places in the world.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, CursorIcon, FontId, Painter, Pos2, Response, Sense, Ui};

const KNOB_RADIUS: f32 = 6.0;

pub struct Overlay<'a> {
    pub ui: &'a Ui,
    pub rect: egui::Rect,
    pub camera: &'a Camera,
    pub eye: &'a GlobalTransform,
}

/// Light words on a dark patch, which can be read over anything.
pub fn caption(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) {
    let words = painter.layout_no_wrap(text.to_owned(), FontId::proportional(12.5), colour);
    let rect = anchor.anchor_size(at, words.size());
    painter.rect_filled(rect.expand2(egui::vec2(3.0, 1.0)), 3.0, Color32::from_black_alpha(215));
    painter.galley(rect.min, words, colour);
}

impl Overlay<'_> {
    fn painter(&self) -> Painter {
        self.ui.painter_at(self.rect)
    }

    /// `None` behind the camera.
    pub fn pixel(&self, point: Vec3) -> Option<Pos2> {
        let ndc = self.camera.world_to_ndc(self.eye, point).filter(|ndc| ndc.z > 0.0)?;
        Some(self.rect.center() + egui::vec2(ndc.x, -ndc.y) * self.rect.size() / 2.0)
    }

    pub fn ray(&self, pixel: Pos2) -> Option<Ray3d> {
        let ndc = (pixel - self.rect.center()) / self.rect.size() * 2.0;
        let near = self.camera.ndc_to_world(self.eye, Vec3::new(ndc.x, -ndc.y, 1.0))?;
        Some(Ray3d::new(self.eye.translation(), Dir3::new(near - self.eye.translation()).ok()?))
    }

    /// The move, square to the view and as far off as `point`, that covers these pixels.
    pub fn across_view(&self, point: Vec3, pixels: egui::Vec2) -> Vec3 {
        let depth = (point - self.eye.translation()).dot(*self.eye.forward());
        let metres_a_pixel = 2.0 * depth / (self.camera.clip_from_view().y_axis.y * self.rect.height());
        (self.eye.right() * pixels.x - self.eye.up() * pixels.y) * metres_a_pixel
    }

    /// Metres that cover so many pixels there, for things that keep their size on screen.
    pub fn metres(&self, point: Vec3, pixels: f32) -> f32 {
        self.across_view(point, egui::vec2(pixels, 0.0)).length()
    }

    pub fn line(&self, from: Vec3, to: Vec3, width: f32, colour: Color32) {
        if let Some((from, to)) = self.pixel(from).zip(self.pixel(to)) {
            self.painter().line_segment([from, to], (width, colour));
        }
    }

    /// A dot, and words at the end of a leader that is `offset` long.
    pub fn note(&self, point: Vec3, offset: egui::Vec2, text: &str, colour: Color32) {
        let Some(pixel) = self.pixel(point) else { return };
        self.painter().circle(pixel, 3.5, colour, (1.0, Color32::BLACK));
        if !text.is_empty() {
            self.painter().line_segment([pixel, pixel + offset], (1.0, colour));
            caption(&self.painter(), pixel + offset, Align2::LEFT_CENTER, text, colour);
        }
    }

    pub fn knob(&self, name: &str, point: Vec3, colour: Color32, sense: Sense) -> Option<Response> {
        let pixel = self.pixel(point)?;
        let area = egui::Rect::from_center_size(pixel, egui::Vec2::splat(3.0 * KNOB_RADIUS)).intersect(self.rect);
        let response = self.ui.interact(area, self.ui.id().with(name), sense);
        let radius = if response.hovered() || response.dragged() { KNOB_RADIUS + 2.0 } else { KNOB_RADIUS };
        self.painter().circle(pixel, radius, colour, (1.5, Color32::BLACK));
        caption(&self.painter(), pixel + egui::vec2(13.0, 0.0), Align2::LEFT_CENTER, name, colour);
        Some(response)
    }

    /// A knob that stands for `value`, which grows by 1 as it is dragged by `axis`. Returns the new value, if any.
    pub fn slider(&self, name: &str, point: Vec3, axis: Vec3, value: f32, colour: Color32) -> Option<f32> {
        const STEP: f32 = 0.01;
        let response = self.knob(name, point, colour, Sense::drag())?.on_hover_cursor(CursorIcon::Grab);
        if response.drag_started() {
            let on_screen = (self.pixel(point + axis * STEP)? - self.pixel(point)?) / STEP;
            self.ui.data_mut(|data| data.insert_temp(response.id, (value, on_screen)));
        }
        let (start, on_screen): (f32, egui::Vec2) = self.ui.data(|data| data.get_temp(response.id))?;
        let dragged = response.total_drag_delta().filter(|_| response.drag_delta() != egui::Vec2::ZERO)?;
        // An axis that points at the camera would otherwise fly off.
        Some(start + dragged.dot(on_screen) / on_screen.length_sq().max(self.metres(point, 3.0).powi(-2)))
    }

    /// Three sliders, for the parts of a vector.
    pub fn arrows(&self, names: [&str; 3], point: Vec3, axes: [Vec3; 3], value: Vec3) -> Option<Vec3> {
        let mut moved = None;
        for (part, colour) in AXIS_COLOURS.into_iter().enumerate() {
            let tip = point + axes[part].normalize() * self.metres(point, 60.0);
            self.line(point, tip, 2.0, colour);
            if let Some(new) = self.slider(names[part], tip, axes[part], value[part], colour) {
                moved.insert(value)[part] = new;
            }
        }
        moved
    }
}

/// As on a proof sheet.
pub const AXIS_COLOURS: [Color32; 3] =
    [Color32::from_rgb(255, 122, 112), Color32::from_rgb(126, 224, 138), Color32::from_rgb(116, 180, 255)];
