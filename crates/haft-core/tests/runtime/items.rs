//! Items with no meshes, made to measure.

use glam::{Vec3, vec3};
use haft_core::{Bow, Grip, GripForm, Item, Kind, Level, Part, PartJoint, PartRole, Shape, Sheath};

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

fn block([low, high]: [Vec3; 2]) -> Shape {
    Shape::new((0..8).map(|at| Vec3::select([1, 2, 4].map(|bit| at & bit != 0).into(), high, low)).collect())
}

/// An item made of boxes, each given by its least and its greatest corner.
fn solid(name: &str, kind: Kind, boxes: &[[Vec3; 2]], second_grip: Option<(Vec3, Vec3)>) -> Item {
    let corners = || boxes.iter().flatten().copied();
    let mut item = item(kind, corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max));
    item.shapes = boxes.iter().copied().map(block).collect();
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

fn rifle(name: &str) -> Item {
    let stock =
        [[vec3(-0.016, 0.06, -0.3), vec3(0.016, 0.09, -0.03)], [vec3(-0.016, -0.02, -0.3), vec3(0.016, 0.09, -0.27)]];
    gun(name, 0.65, &stock, Some((vec3(0.0, 0.05, 0.28), Vec3::Z)))
}

fn add_part(item: &mut Item, name: &str, role: Option<PartRole>, joint: PartJoint, corners: [Vec3; 2]) {
    let (mut part, mut shape) = (Part::new(name, corners[0], vec![Level::new(1, 12, 0.0)]), block(corners));
    (part.role, part.joint, shape.part) = (role, Some(joint), Some(item.parts.len()));
    item.parts.push(part);
    item.shapes.push(shape);
}

pub const STROKE: Vec3 = vec3(0.0, 0.0, -0.06);

/// A rifle with a `Trigger`, a `Magazine`, and an `Action` that has the given role.
fn working_gun(name: &str, action: PartRole) -> Item {
    let mut gun = rifle(name);
    let (trigger, rail) = (vec3(0.0, 0.03, 0.065), vec3(0.0, 0.09, 0.08));
    let sockets = [("trigger", trigger), ("top_rail", rail), ("under_rail", vec3(0.0, 0.05, 0.3))];
    gun.sockets.extend(sockets.map(|(name, point)| (name.to_owned(), point)));
    let pull = PartJoint::Hinges { centre: trigger + Vec3::Y * 0.02, turn: Vec3::X * 0.3 };
    add_part(&mut gun, "Trigger", Some(PartRole::Trigger), pull, [trigger - 0.003, trigger + 0.003]);
    let magazine = [vec3(-0.012, -0.1, 0.12), vec3(0.012, 0.06, 0.17)];
    add_part(&mut gun, "Magazine", Some(PartRole::Magazine), PartJoint::ComesOff(Vec3::Y * -0.04), magazine);
    add_part(&mut gun, "Action", Some(action), PartJoint::Slides(STROKE), [rail - 0.01, rail]);
    gun
}

fn attachment(kind: Kind, corners: [Vec3; 2], sockets: &[(&str, Vec3)]) -> Item {
    let mut item = solid(kind.name(), kind, &[corners], None);
    item.sockets.extend(sockets.iter().map(|&(name, point)| (name.to_owned(), point)));
    item
}

/// Three links and a ball, each 8 cm long, straight up from the end of the haft.
fn flail() -> Item {
    let mut flail = solid("flail", Kind::Hafted, &[shaft(-0.08, 0.3)], None);
    for (index, name) in ["1", "2", "3", "ball"].into_iter().enumerate() {
        let [from, to] = [index, index + 1].map(|link| Vec3::Y * (0.3 + 0.08 * link as f32));
        add_part(&mut flail, name, None, PartJoint::Swings { from, to }, shaft(from.y, to.y));
        (flail.parts[index].parent, flail.parts[index].pivot) = (index.checked_sub(1), from);
    }
    flail.bounds[1].y = 0.62;
    flail
}

fn prop(name: &str, form: GripForm, corners: [Vec3; 2]) -> Item {
    let mut prop = solid(name, Kind::Prop, &[corners], None);
    (prop.grips[0].form, prop.is_upright) = (form, form != GripForm::Bail);
    prop.grips[0].axis = if form == GripForm::Bail { Vec3::Z } else { Vec3::Y };
    prop
}

fn sabre() -> Item {
    let mut sabre = solid("sabre", Kind::Blade, &[shaft(-0.08, 0.75)], None);
    sabre.sheath = Some(Sheath::new(Vec3::Y * 0.08, Vec3::Y, Vec3::X * 0.4, 0.68));
    sabre.scabbard = Some(solid("sabre.scabbard", Kind::Scabbard, &[shaft(0.08, 0.77)], None).into());
    sabre
}

/// One for each style of weapon.
pub fn armoury() -> Vec<Item> {
    let board = [vec3(-0.26, -0.4, 0.06), vec3(0.26, 0.25, 0.09)];
    vec![
        solid("sword", Kind::Blade, &[shaft(-0.08, 0.85)], None),
        solid("greatsword", Kind::Blade, &[shaft(-0.2, 1.1)], Some((Vec3::Y * -0.11, Vec3::Y))),
        solid("halberd", Kind::Staff, &[shaft(-0.5, 1.4)], Some((Vec3::Y * 0.42, Vec3::Y))),
        solid("shield", Kind::Shield, &[board], None),
        rifle("rifle"),
        gun("pistol", 0.17, &[], None),
        gun("cupped", 0.17, &[], Some((Vec3::ZERO, Vec3::Y))),
        bow_with_kit(),
    ]
}

/// The armoury, and whatever has parts, mounts, hangs or is sheathed.
pub fn everything() -> Vec<Item> {
    let (small, below) = ([Vec3::splat(-0.02), Vec3::splat(0.02)], Vec3::Y * -0.06);
    let others = [
        working_gun("carbine", PartRole::Bolt),
        working_gun("shotgun", PartRole::Pump),
        attachment(Kind::Scope, small, &[("mount", below), ("sight", Vec3::Z * -0.02)]),
        attachment(Kind::Suppressor, small, &[("mount", Vec3::Z * -0.07), ("muzzle", Vec3::Z * 0.07)]),
        attachment(Kind::Foregrip, shaft(-0.05, 0.06), &[("mount", Vec3::Y * 0.06)]),
        flail(),
        prop("torch", GripForm::Handle, shaft(-0.1, 0.4)),
        prop("lantern", GripForm::Bail, [vec3(-0.06, -0.28, -0.06), vec3(0.06, -0.08, 0.06)]),
        sabre(),
    ];
    armoury().into_iter().chain(others).collect()
}
