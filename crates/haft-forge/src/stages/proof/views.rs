//! The pictures of the item on its proof sheet.

use glam::{Mat3, Vec2, Vec3};
use haft_core::{Grip, Item, Kind};

use super::GRIP_INK;
use crate::geometry::mesh::bounds;
use crate::picture::{Canvas, Frame, Scene, View, colour, fitted, picture};
use crate::spec::nearest_axis_name;

const AXIS_INKS: [(Vec3, &str, u32); 3] =
    [(Vec3::X, "+X", 0xFF7A70), (Vec3::Y, "+Y", 0x7EE08A), (Vec3::Z, "+Z", 0x74B4FF)];

fn camera(right: Vec3, up: Vec3) -> Mat3 {
    Mat3::from_cols(right, up, right.cross(up))
}

/// From each side. Long things lie down with their tips still to the right, and the rest stand as they are held.
pub fn cameras(kind: Kind) -> [Mat3; 2] {
    let [right, up] = kind.habits().on_page;
    [camera(right, up), if up == Vec3::Y { camera(-right, up) } else { camera(right, -up) }]
}

pub fn both_sides(canvas: &mut Canvas, frame: Frame, scene: &Scene, item: &Item) {
    let split_along = |axis| {
        [0, 1].map(|side| fitted(frame.part(axis, side, 2, 10.0), cameras(item.kind)[side], item.bounds.into_iter()))
    };
    let (abreast, stacked) = (split_along(0), split_along(1));
    let views = if abreast[0].pixels_per_metre > stacked[0].pixels_per_metre { abreast } else { stacked };
    for view in &views {
        picture(
            canvas,
            scene,
            view,
            &format!("from {}", nearest_axis_name(view.model_from_camera.z_axis).to_uppercase()),
        );
    }
    item.grips.iter().for_each(|grip| mark_grip(canvas, &views[0], grip));
    mark_axes(canvas, &views[0]);
    mark_sight_line(canvas, &views[0], item);
    for (name, &point) in &item.sockets {
        let pixel = views[0].pixel(point);
        canvas.line(pixel, pixel, 6.0, colour(GRIP_INK));
        // Near the grip, the place above is the axes'.
        let is_crowded = pixel.distance(views[0].pixel(Vec3::ZERO)) < 90.0;
        canvas.text(name, pixel + Vec2::Y * if is_crowded { 48.0 } else { -12.0 }, 0.5, 17.0, colour(GRIP_INK));
    }
}

/// The grip and the far end, from three quarters.
pub fn close_ups(canvas: &mut Canvas, frame: Frame, scene: &Scene, item: &Item) {
    let [side, other_side] = cameras(item.kind);

    let along = item.kind.length_axis();
    let reach = (0.2 * item.length()).max(0.07);
    let far_end = item.bounds[1].dot(along) - reach;
    // A shield's grip is on its back.
    let grip_side = if item.kind == Kind::Shield { other_side } else { side };
    for (index, (name, middle, camera)) in
        [("grip", 0.0, grip_side), ("far end", far_end, side)].into_iter().enumerate()
    {
        let shape = &scene.source.shape;
        let points = shape.scatter(4000).into_iter().map(|spot| shape.point(spot));
        let near = points.filter(|point| (point.dot(along) - middle).abs() < reach).chain([along * middle]);
        picture(canvas, scene, &fitted(frame.part(0, index, 2, 10.0), camera * three_quarters(), near), name);
    }
}

/// From the side, and its upper tip from three quarters.
pub fn drawn_bow(canvas: &mut Canvas, frame: Frame, drawn: &Scene, item: &Item) {
    let (points, side) = (&drawn.source.shape.positions, cameras(item.kind)[0]);
    let top = bounds(points.iter().copied())[1].y;
    let tip = points.iter().copied().filter(|point| point.y > 0.72 * top);
    let views = [
        ("at full draw", fitted(frame.part(0, 0, 2, 10.0), side, points.iter().copied())),
        ("upper tip at full draw", fitted(frame.part(0, 1, 2, 10.0), side * three_quarters(), tip)),
    ];
    views.iter().for_each(|(name, view)| picture(canvas, drawn, view, name));
}

fn three_quarters() -> Mat3 {
    Mat3::from_rotation_y(0.5) * Mat3::from_rotation_x(-0.45)
}

/// A bracket at each end of the usable length, as wide as the grip.
fn mark_grip(canvas: &mut Canvas, view: &View, grip: &Grip) {
    let sideways = view.model_from_camera.z_axis.cross(grip.axis).normalize_or_zero();
    let width = sideways.dot(grip.across()).abs() * grip.thickness + sideways.dot(grip.forward()).abs() * grip.depth;
    let clearance = width / 2.0 + 5.0 / view.pixels_per_metre;
    for side in [-1.0, 1.0] {
        let ends = [-0.5, 0.5].map(|end| grip.point + grip.axis * end * grip.length + sideways * side * clearance);
        canvas.line(view.pixel(ends[0]), view.pixel(ends[1]), 1.5, colour(GRIP_INK));
        for end in ends {
            let tick = end + sideways * side * 7.0 / view.pixels_per_metre;
            canvas.line(view.pixel(end), view.pixel(tick), 1.5, colour(GRIP_INK));
        }
    }
    canvas.line(view.pixel(grip.point), view.pixel(grip.point), 7.0, colour(GRIP_INK));
}

/// In dashes, from the grip to above the muzzle.
fn mark_sight_line(canvas: &mut Canvas, view: &View, item: &Item) {
    const DASHES: usize = 40;

    let Some(&sight) = item.sockets.get("sight") else { return };
    let along = |step: usize| view.pixel(sight.lerp(sight.with_z(item.bounds[1].z), step as f32 / (2 * DASHES) as f32));
    (0..DASHES).for_each(|dash| canvas.line(along(2 * dash), along(2 * dash + 1), 1.0, colour(GRIP_INK)));
}

fn mark_axes(canvas: &mut Canvas, view: &View) {
    let origin = view.pixel(Vec3::ZERO);
    for (axis, name, ink) in AXIS_INKS {
        let Some(way) = (view.pixel(axis) - origin).try_normalize() else { continue };
        canvas.arrow(origin + way * 5.0, origin + way * 58.0, colour(ink));
        let beside = if way.x.abs() > 0.5 { Vec2::new(12.0, -8.0) } else { Vec2::new(18.0, 8.0) };
        canvas.text(name, origin + way * 58.0 + beside, 0.5, 18.0, colour(ink));
    }
}
