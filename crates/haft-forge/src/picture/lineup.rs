//! A whole set in one picture, side by side at true size.

use glam::{Affine3A, Mat3, Quat, Vec3};
use haft_core::Item;
use haft_io::{Image, Model};

use super::panel::backdrop;
use super::{Canvas, Frame, PAPER, Scene, colour, fitted};
use crate::geometry::mesh::bounds;

const PICTURE: Frame = Frame::new(0.0, 0.0, 1800.0, 1080.0);
/// The share of the picture that the set may fill. It has no caption to leave room for.
const FILL: f32 = 0.92;
/// Metres between items.
const GAP: f32 = 0.1;

/// Each stands upright and turned a little from its best side. Short ones stand above each other.
pub fn lineup(mut items: Vec<(&Item, Model)>) -> Image {
    items.sort_by(|a, b| b.0.length().total_cmp(&a.0.length()));
    let tallest = items.first().map_or(0.0, |(item, _)| item.length());
    let mut scene = Model::default();
    let (mut left, mut column) = (0.0, Vec3::ZERO);
    for (item, mut model) in items {
        let side_on = if item.kind.habits().on_page[0] == Vec3::X { 0.0 } else { std::f32::consts::FRAC_PI_2 };
        let is_long_gun = item.grips.len() > 1 && item.kind.length_axis() != Vec3::Y;
        let stood_up =
            if is_long_gun { Quat::from_rotation_arc(item.kind.length_axis(), Vec3::Y) } else { Quat::IDENTITY };
        let turn = Quat::from_rotation_y(side_on - 0.25) * stood_up;
        let mut parts = std::mem::take(&mut model.parts);
        let [low, high] = bounds(parts.iter().flat_map(|part| &part.positions).map(|&position| turn * position));
        if column.y + high.y - low.y > tallest {
            (left, column) = (left + column.x + GAP, Vec3::ZERO);
        }
        let corner = Vec3::new(left + (column.x - high.x + low.x).max(0.0) / 2.0, column.y, 0.0);
        parts.iter_mut().for_each(|part| part.transform(Affine3A::from_rotation_translation(turn, corner - low)));
        column = Vec3::new(column.x.max(high.x - low.x), column.y + high.y - low.y + GAP, 0.0);
        scene.append(parts, model);
    }
    let scene = Scene::new(scene, false);
    let mut view = fitted(PICTURE, Mat3::IDENTITY, scene.source.shape.positions.iter().copied());
    let [low, high] = scene.source.shape.bounds();
    view.pixels_per_metre = (PICTURE.size * FILL / (high - low).truncate()).min_element();
    let mut canvas = Canvas::new(PICTURE.size.x as usize, PICTURE.size.y as usize, colour(PAPER));
    backdrop(&mut canvas, PICTURE);
    scene.draw(&view, &mut canvas);
    canvas.into_image()
}
