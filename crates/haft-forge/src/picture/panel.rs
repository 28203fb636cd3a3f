//! One framed and captioned view on a sheet.

use glam::{Mat3, Vec2, Vec3};

use super::{Canvas, FAINT_INK, Frame, Scene, View, colour};
use crate::geometry::mesh::bounds;

/// The share of a frame's width and height that a whole item fills.
pub const FILL: Vec2 = Vec2::new(0.94, 0.82);

pub fn backdrop(canvas: &mut Canvas, frame: Frame) {
    let (middle, corner) = (colour(0x484D56), colour(0x2A2D33));
    canvas.fill(frame, |place| middle.lerp(corner, 2.0 * place.distance_squared(Vec2::splat(0.5))));
}

/// The view that just holds `points`.
pub fn fitted(frame: Frame, model_from_camera: Mat3, points: impl Iterator<Item = Vec3>) -> View {
    let [low, high] = bounds(points.map(|point| model_from_camera.transpose() * point));
    let pixels_per_metre = (frame.size * FILL / (high - low).truncate().max(Vec2::splat(1e-4))).min_element();
    View { frame, centre: model_from_camera * low.midpoint(high), model_from_camera, pixels_per_metre }
}

pub fn picture(canvas: &mut Canvas, scene: &Scene, view: &View, name: &str) {
    backdrop(canvas, view.frame);
    scene.draw(view, canvas);
    caption(canvas, view.frame, name);
}

pub fn caption(canvas: &mut Canvas, frame: Frame, words: &str) {
    canvas.text(words, frame.corner + Vec2::new(11.0, 21.0), 0.0, 17.0, Vec3::ZERO);
    canvas.text(words, frame.corner + Vec2::new(10.0, 20.0), 0.0, 17.0, colour(FAINT_INK));
}
