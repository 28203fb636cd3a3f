//! Items with no meshes, made to measure.

use glam::{Vec3, vec3};
use haft_core::{Bow, Grip, Item, Kind, Shape};

pub fn item(kind: Kind, low: Vec3, high: Vec3) -> Item {
    let mut item = Item::new(kind.name(), kind, Grip::new(0.03, 0.035, 0.12));
    item.bounds = [low, high];
    item
}

pub fn sword() -> Item {
    item(Kind::Blade, vec3(-0.02, -0.1, -0.09), vec3(0.02, 0.85, 0.09))
}

pub fn staff() -> Item {
    item(Kind::Staff, vec3(-0.03, -1.0, -0.03), vec3(0.03, 0.7, 0.03))
}

pub fn bow() -> Item {
    let (mut bow, mut shape) = (item(Kind::Bow, vec3(-0.02, -0.65, -0.18), vec3(0.02, 0.65, 0.02)), Bow::default());
    (shape.nocking_point, shape.draw_length) = (vec3(0.0, 0.05, -0.18), 0.7);
    shape.string_ends = [0.6, -0.6].map(|height| vec3(0.0, height, -0.18));
    shape.limb_roots = [0.12, -0.12].map(|height| Vec3::Y * height);
    shape.arrow_rests = [0.015, -0.015].map(|side| vec3(side, 0.05, 0.0));
    bow.bow = Some(shape);
    bow
}

pub fn bow_with_kit() -> Item {
    let [mut arrow, mut quiver] = [
        item(Kind::Arrow, vec3(-0.01, 0.0, -0.01), vec3(0.01, 0.75, 0.01)),
        item(Kind::Quiver, vec3(-0.05, -0.3, -0.04), vec3(0.05, 0.3, 0.04)),
    ];
    (arrow.name, quiver.name) = ("bow.arrow".into(), "bow.quiver".into());
    let mut bow = bow();
    (bow.arrow, bow.quiver) = (Some(arrow.into()), Some(quiver.into()));
    bow
}

pub fn pistol() -> Item {
    item(Kind::Gun, vec3(-0.02, -0.06, -0.04), vec3(0.02, 0.09, 0.18))
}

/// An item made of boxes, each given by its least and its greatest corner.
fn solid(name: &str, kind: Kind, boxes: &[[Vec3; 2]], second_grip: Option<(Vec3, Vec3)>) -> Item {
    let corners = || boxes.iter().flatten().copied();
    let mut item = item(kind, corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max));
    let corner = |[low, high]: [Vec3; 2], at: usize| Vec3::select([1, 2, 4].map(|bit| at & bit != 0).into(), high, low);
    item.shapes = boxes.iter().map(|&both| Shape::new((0..8).map(|at| corner(both, at)).collect())).collect();
    item.grips.extend(second_grip.map(|(point, axis)| {
        let mut grip = Grip::new(0.033, 0.033, 0.12);
        (grip.point, grip.axis) = (point, axis);
        grip
    }));
    item.name = name.into();
    item
}

fn shaft(from: f32, to: f32) -> [Vec3; 2] {
    [vec3(-0.016, from, -0.016), vec3(0.016, to, 0.016)]
}

fn gun(name: &str, barrel: f32, stock: &[[Vec3; 2]], second_grip: Option<(Vec3, Vec3)>) -> Item {
    let boxes = [shaft(-0.05, 0.05), [vec3(-0.016, 0.05, -0.03), vec3(0.016, 0.09, barrel)]];
    let mut gun = solid(name, Kind::Gun, &Vec::from_iter(boxes.into_iter().chain(stock.iter().copied())), second_grip);
    gun.grips[0].axis = vec3(0.0, 0.95, 0.31).normalize();
    gun.sockets.extend([("muzzle".into(), vec3(0.0, 0.07, barrel)), ("sight".into(), vec3(0.0, 0.11, 0.0))]);
    gun
}

/// One for each style.
pub fn armoury() -> Vec<Item> {
    let stock =
        [[vec3(-0.016, 0.06, -0.3), vec3(0.016, 0.09, -0.03)], [vec3(-0.016, -0.02, -0.3), vec3(0.016, 0.09, -0.27)]];
    let board = [vec3(-0.26, -0.4, 0.06), vec3(0.26, 0.25, 0.09)];
    vec![
        solid("sword", Kind::Blade, &[shaft(-0.08, 0.85)], None),
        solid("greatsword", Kind::Blade, &[shaft(-0.2, 1.1)], Some((Vec3::Y * -0.11, Vec3::Y))),
        solid("halberd", Kind::Staff, &[shaft(-0.5, 1.4)], Some((Vec3::Y * 0.42, Vec3::Y))),
        solid("shield", Kind::Shield, &[board], None),
        gun("rifle", 0.65, &stock, Some((vec3(0.0, 0.05, 0.28), Vec3::Z))),
        gun("pistol", 0.17, &[], None),
        gun("cupped", 0.17, &[], Some((Vec3::ZERO, Vec3::Y))),
        bow_with_kit(),
    ]
}
