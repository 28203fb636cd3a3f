//! The small pictures that a set's page shows: an item as it was built, and as each rival reading would have it.

use glam::{Affine3A, Mat3, Vec2, Vec3};
use haft_core::{Item, Kind};
use haft_io::Image;

use super::GRIP_INK;
use super::views::cameras;
use crate::picture::{Canvas, Frame, PAPER, Scene, View, colour, fitted};

/// Pixels in each picture.
pub const TILE: Vec2 = Vec2::new(480.0, 300.0);
/// The page has the same colour behind them, so that it can crop them.
const BACKDROP: u32 = 0x41464F;
/// Pixels across the dot that marks a hand.
const DOT: f32 = 13.0;

/// The pictures, side by side.
pub fn strip(scene: &Scene, item: &Item, item_from_rivals: &[Affine3A]) -> Image {
    let count = 1 + item_from_rivals.len();
    let whole = Frame::new(0.0, 0.0, TILE.x * count as f32, TILE.y);
    let mut canvas = Canvas::new(whole.size.x as usize, whole.size.y as usize, colour(BACKDROP));

    let built = as_built(item);
    scene.draw(&built, &mut canvas);
    item.grips.iter().for_each(|grip| mark_hand(&mut canvas, &built, grip.point));
    for (index, item_from_rival) in (1..).zip(item_from_rivals) {
        let (_, turn, grip) = item_from_rival.to_scale_rotation_translation();
        let camera = Mat3::from_quat(turn) * built.model_from_camera;
        let view = fitted(whole.part(0, index, count, 0.0), camera, scene.source.shape.positions.iter().copied());
        scene.draw(&view, &mut canvas);
        mark_hand(&mut canvas, &view, grip);
    }
    canvas.into_image()
}

/// The first picture's view, which has the item's bounds in its middle.
pub fn as_built(item: &Item) -> View {
    fitted(Frame::new(0.0, 0.0, TILE.x, TILE.y), cameras(item.kind)[0], item.bounds.into_iter())
}

/// How a kind looks in a picture that is right.
pub fn right_way(kind: Kind) -> &'static str {
    match kind {
        Kind::Gun => "muzzle to the right, sights up",
        Kind::Shield => "upright, with its face towards you",
        Kind::Tome => "spine to the left",
        Kind::Bow => "string below",
        Kind::Quiver => "mouth up",
        Kind::Prop | Kind::Foregrip => "top up, and any handle to the left",
        Kind::Scope | Kind::Suppressor => "front to the right, top up",
        _ => "point or head to the right",
    }
}

fn mark_hand(canvas: &mut Canvas, view: &View, point: Vec3) {
    let pixel = view.pixel(point);
    // The dark rim shows it on gold too.
    canvas.line(pixel, pixel, DOT + 4.0, colour(PAPER));
    canvas.line(pixel, pixel, DOT, colour(GRIP_INK));
}
