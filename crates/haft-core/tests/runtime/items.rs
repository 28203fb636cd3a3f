//! Items with no meshes, made to measure.

use glam::{Vec3, vec3};
use haft_core::{Bow, Grip, Item, Kind};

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
