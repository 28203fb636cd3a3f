//! What a part's name and its box say that it is. Boxes are in the item frame, in metres.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use haft_core::{Kind, PartRole};
use haft_io::Model;

use crate::Spec;
use crate::geometry::mesh::bounds;
use crate::spec::words_in;

const ROLE_WORDS: [(PartRole, &str); 7] = [
    (PartRole::Trigger, "trigger"),
    (PartRole::Hammer, "hammer cock"),
    (PartRole::Cylinder, "cylinder drum chamber mag magazine"),
    (PartRole::Magazine, "magazine mag clip drum"),
    (PartRole::Slide, "slide slider"),
    (PartRole::Bolt, "bolt charging"),
    (PartRole::Pump, "pump forend"),
];
/// With one of these, a name is that of something beside the moving part.
const BESIDE: &str = "guard well release catch stop lock pin screw button housing";
const SWINGING: &str = "chain rope cord tassel charm pendant lantern";
/// What a chain may have at its end.
const WEIGHTS: &str = "ball weight head";
/// What modelling programs call things.
const MEANINGLESS: &str = "object mesh node cube box cylinder plane poly surface polysurface part p geo shape low high";

/// Across and along a revolver's cylinder.
const CYLINDER_WIDTH: Range<f32> = 0.025..0.09;
const CYLINDER_LENGTH: Range<f32> = 0.025..0.1;
/// The least of a cylinder's width and height as a share of the other.
const ROUND: f32 = 0.85;
/// The longest side of a trigger or a hammer, and of a magazine or a bolt, which is larger than a screw.
const LEVER: Range<f32> = 0.008..0.09;
const BLOCK: Range<f32> = 0.025..0.45;
/// From the grip. A trigger, a hammer and a cylinder lie within this.
const LOCK_REACH: f32 = 0.2;
/// Across a trigger or a hammer, at most.
const LEVER_WIDTH: f32 = 0.015;
/// A gun shorter than this is a pistol, whose slide is over this share of its length.
const PISTOL: f32 = 0.35;
const SLIDE_SHARE: f32 = 0.6;
/// A node that is more than this share of the model in both length and height is the item, whatever it is called.
const WHOLE: f32 = 0.8;

fn has_any(name: &str, words: &str) -> bool {
    words_in(name).iter().any(|word| words.split(' ').any(|telling| telling == word))
}

pub fn is_named_to_swing(name: &str) -> bool {
    has_any(name, SWINGING) && !has_any(name, WEIGHTS)
}

/// For a part of a gun. One whose name says nothing is judged by its box alone.
pub fn role_of(name: &str, own: [Vec3; 2], whole: [Vec3; 2]) -> Option<PartRole> {
    let says_nothing = words_in(name).iter().all(|word| has_any(word, MEANINGLESS));
    let by_shape =
        ROLE_WORDS.into_iter().map(|(role, _)| role).find(|&it| could_be(it, own) && must_be(it, own, whole));
    named_role(name, own).or(by_shape.filter(|_| says_nothing))
}

fn named_role(name: &str, own: [Vec3; 2]) -> Option<PartRole> {
    let named = ROLE_WORDS.into_iter().filter(|(_, words)| has_any(name, words) && !has_any(name, BESIDE));
    named.map(|(role, _)| role).find(|&role| could_be(role, own))
}

fn could_be(role: PartRole, [low, high]: [Vec3; 2]) -> bool {
    let (size, middle) = (high - low, low.midpoint(high));
    let is_in_lock = middle.length() < LOCK_REACH;
    match role {
        PartRole::Trigger => LEVER.contains(&size.max_element()) && is_in_lock,
        PartRole::Hammer => LEVER.contains(&size.max_element()) && is_in_lock && middle.y > 0.0,
        PartRole::Cylinder => {
            let is_round = size.x.min(size.y) > ROUND * size.x.max(size.y);
            let is_sized = CYLINDER_WIDTH.contains(&size.x) && CYLINDER_LENGTH.contains(&size.z);
            is_round && is_sized && is_in_lock && low.y > 0.0 && middle.z > 0.0
        }
        PartRole::Slide => high.y > 0.0 && size.z > size.y,
        PartRole::Pump => low.z > 0.0 && size.z > size.y,
        _ => BLOCK.contains(&size.max_element()),
    }
}

/// Of a box that [`could_be`] one.
fn must_be(role: PartRole, [low, high]: [Vec3; 2], whole: [Vec3; 2]) -> bool {
    let (size, middle, length) = (high - low, low.midpoint(high), whole[1].z - whole[0].z);
    let is_lever = size.x < LEVER_WIDTH && middle.x.abs() < LEVER_WIDTH && size.y > size.x;
    match role {
        PartRole::Trigger => is_lever && low.z > 0.0 && size.y > size.z && middle.y < whole[1].y / 2.0,
        PartRole::Hammer => is_lever && low.z < 0.0 && middle.y > whole[1].y / 2.0,
        PartRole::Cylinder => true,
        PartRole::Magazine => size.y > size.z && size.z > size.x && low.y < 0.0 && high.y > 0.0 && middle.z > -size.z,
        PartRole::Slide => length < PISTOL && size.z > SLIDE_SHARE * length && low.y > 0.0,
        _ => false,
    }
}

/// The `parts` line that would keep what looks as if it moves, if anything does that is not a part already.
pub fn parts_line(model: &Model, kind: Kind, item_from_model: Affine3A) -> Option<String> {
    let mut boxes = BTreeMap::<usize, [Vec3; 2]>::new();
    let is_fused = |part: &&haft_io::Part| part.influences.iter().all(|it| it.strongest() == 0);
    for part in model.parts.iter().filter(is_fused) {
        let own = bounds(part.positions.iter().map(|&point| item_from_model.transform_point3(point)));
        for node in part.node.into_iter().flat_map(|node| model.lineage(node)) {
            boxes.entry(node).and_modify(|so_far| *so_far = bounds([*so_far, own].concat())).or_insert(own);
        }
    }
    let [low, high] = bounds(boxes.values().flatten().copied());
    boxes.retain(|_, own| (own[1] - own[0]).yz().cmplt(WHOLE * (high - low).yz()).any());

    let name = |node: usize| model.nodes[node].name.as_str();
    let has_chain = boxes.keys().any(|&node| is_named_to_swing(name(node)));
    let moves = |node: usize| {
        let Some(&own) = boxes.get(&node) else { return false };
        let has_role = kind == Kind::Gun && named_role(name(node), own).is_some();
        has_role || is_named_to_swing(name(node)) || has_chain && kind == Kind::Hafted && has_any(name(node), WEIGHTS)
    };
    // An exporter may give a part's mesh a node of its own, named after the part.
    let is_copy =
        |node: usize| model.lineage(node).skip(1).any(|above| moves(above) && name(node).contains(name(above)));
    let moving = boxes.keys().copied().filter(|&node| moves(node) && !is_copy(node)).map(name);
    let names = Vec::from_iter(std::collections::BTreeSet::from_iter(moving));
    (kind != Kind::Bow && !names.is_empty()).then(|| format!("parts = {}", toml::Value::from(names)))
}

/// `model` is in the item frame. A spec that lists parts has made its choice.
pub fn fusing_warning(model: &Model, spec: &Spec) -> Option<String> {
    let line = spec.parts.is_none().then(|| parts_line(model, spec.kind, Affine3A::IDENTITY))??;
    Some(format!("what looks like moving parts was fused. To keep them, set `{line}`. To fuse them, set `parts = []`."))
}
