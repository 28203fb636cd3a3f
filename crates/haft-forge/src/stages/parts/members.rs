//! Chooses the nodes that become parts: those that the spec names, a skin's bones, and whatever a clip moves.

use std::collections::BTreeSet;

use glam::Vec3;
use haft_core::Item;
use haft_io::{Influence, Model, Part};

use super::{MOST_PARTS, Member, clips, keeps_motion, named, wholly_on};
use crate::spec::StatedPart;
use crate::stages::import::mend_of_unknown;
use crate::{Error, Spec};

/// Weights that were saved in eight bits differ by less.
const SAME_WEIGHT: f32 = 0.01;

/// Also weights the model to them.
pub fn find(model: &mut Model, spec: &Spec) -> Result<Vec<Member>, Error> {
    let stated = spec.parts.iter().flatten().map(|part| stated_member(model, part, spec));
    let mut members = stated.collect::<Result<Vec<_>, _>>()?;
    let keeps_motion = keeps_motion(model, spec);
    if keeps_motion {
        add_own(model, &mut members);
    }
    let places = clips::places(model, &clips::rest_pose(model));
    for index in 0..members.len() {
        let node = members[index].nodes[0];
        members[index].pivot = Vec3::from(places[node].translation);
        members[index].parent = match &members[index].stated.parent {
            Some(parent) => Some(named(&members, parent, "parts", spec)?),
            None => model.lineage(node).filter_map(|node| above(model, &members, node)).find(|&it| it != index),
        };
    }
    weigh(model, &members, keeps_motion);
    (0..members.len()).for_each(|index| members[index].weight = harden(model, &members, index));
    Ok(members)
}

/// The part that a node is, or hangs below.
pub fn above(model: &Model, members: &[Member], node: usize) -> Option<usize> {
    model.lineage(node).find_map(|node| members.iter().position(|member| member.nodes.contains(&node)))
}

/// Also gives each a name of its own, which is how engines tell nodes and bones apart.
pub fn put_parents_first(model: &mut Model, members: &mut Vec<Member>, spec: &Spec) -> Result<(), Error> {
    if members.len() > MOST_PARTS {
        let cause = format!("it has {} parts and bones, and the limit is {MOST_PARTS}", members.len());
        return Err(spec.error_at("parts", cause, "list fewer, or fuse them all with `parts = []`"));
    }
    let lineage = |index| std::iter::successors(Some(index), |&index: &usize| members[index].parent);
    if let Some(endless) = (0..members.len()).find_map(|index| lineage(index).nth(members.len())) {
        let circle = BTreeSet::from_iter(lineage(endless).take(members.len()).map(|index| &members[index].name));
        let cause = format!("these parts ride on each other in a circle: {:?}", Vec::from_iter(circle));
        return Err(spec.error_at("parts", cause, "remove the `parent` of one of them"));
    }
    let mut order = Vec::from_iter(0..members.len());
    order.sort_by_key(|&index| lineage(index).count());
    let mut renumbered = vec![0; order.len()];
    order.iter().enumerate().for_each(|(new, &old)| renumbered[old] = new);

    let mut taken = BTreeSet::from([Item::ROOT_BONE.to_owned(), String::new()]);
    let moved = |&old: &usize| {
        let Member { name, parent, .. } = &members[old];
        let mut names = std::iter::once(name.clone()).chain((2..).map(|copy| format!("{name}_{copy}")));
        let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        Member { name, parent: parent.map(|parent| renumbered[parent]), ..members[old].clone() }
    };
    *members = order.iter().map(moved).collect();
    let bone = |old: u16| old.checked_sub(1).map_or(0, |part| renumbered[usize::from(part)] as u16 + 1);
    all_parts(model).flat_map(|part| &mut part.influences).for_each(|it| it.bones = it.bones.map(bone));
    Ok(())
}

pub fn all_parts(model: &mut Model) -> impl Iterator<Item = &mut Part> {
    model.parts.iter_mut().chain(model.aside.iter_mut().map(|aside| &mut aside.part))
}

/// The nodes that have a drawn mesh on them or below them.
pub fn drawn_nodes(model: &Model) -> BTreeSet<usize> {
    model.parts.iter().filter_map(|part| part.node).flat_map(|node| model.lineage(node)).collect()
}

fn stated_member(model: &Model, stated: &StatedPart, spec: &Spec) -> Result<Member, Error> {
    let mut candidates = drawn_nodes(model);
    candidates.extend(model.bones.iter().filter_map(|bone| bone.node));
    let (wanted, name_of) = (without_level(&stated.name), |&node: &usize| model.nodes[node].name.as_str());
    let called = |is_it: &dyn Fn(&str) -> bool| candidates.iter().find(|node| is_it(name_of(node))).copied();
    let of_mesh = || model.parts.iter().find(|part| part.names.first() == Some(&stated.name))?.node;
    let found = called(&|name| name == stated.name).or_else(|| called(&|name| without_level(name) == wanted));
    let Some(first) = found.or_else(of_mesh) else {
        let names = candidates.iter().map(name_of).filter(|name| !name.is_empty());
        let mend = match names.clone().next() {
            Some(_) => mend_of_unknown(&stated.name, names),
            None => "export it as glTF or FBX, with each part as a named object".to_owned(),
        };
        return Err(spec.error_at("parts", format!("the model has no node or bone called `{}`", stated.name), mend));
    };
    let of_levels = model.aside.iter().filter_map(|aside| aside.part.node).flat_map(|node| model.lineage(node));
    let namesakes = candidates.iter().copied().filter(|node| name_of(node) == name_of(&first));
    let others = namesakes.chain(of_levels.filter(|node| without_level(name_of(node)) == wanted));
    let is_as_filed = name_of(&first).to_lowercase() == stated.name.to_lowercase();
    Ok(Member {
        name: if is_as_filed { name_of(&first) } else { &stated.name }.to_owned(),
        nodes: std::iter::once(first).chain(others).collect(),
        has_mesh: true,
        stated: stated.clone(),
        ..Member::default()
    })
}

/// In lower case, and with no `_LOD0` at its end or `LOD0_` at its start.
fn without_level(name: &str) -> String {
    let is_mark = |word: &str| word.strip_prefix("lod").is_some_and(|number| number.parse::<u8>().is_ok());
    let name = name.trim().to_lowercase();
    let mut words = Vec::from_iter(name.split(['_', '.', ' ', '-']));
    words.retain(|word| !is_mark(word));
    words.join("_")
}

fn add_own(model: &Model, members: &mut Vec<Member>) {
    let is_skinned = model.parts.iter().any(|part| !part.influences.is_empty());
    let bones = model.bones.iter().filter(|_| is_skinned).filter_map(|bone| Some((bone.node?, false)));
    let rigid = model.parts.iter().filter(|part| part.influences.is_empty()).filter_map(|part| part.node);
    let bearers = BTreeSet::from_iter(rigid.flat_map(|node| model.lineage(node)));
    let of_body = Vec::from_iter(clips::body_node(model, members).into_iter().flat_map(|node| model.lineage(node)));
    let moving = bearers.into_iter().filter(|node| !of_body.contains(node) && clips::moves(model, *node));
    for (node, has_mesh) in bones.chain(moving.map(|node| (node, true))) {
        if members.len() < MOST_PARTS && members.iter().all(|member| !member.nodes.contains(&node)) {
            let name = model.nodes[node].name.clone();
            members.push(Member { name, nodes: vec![node], has_mesh, ..Member::default() });
        }
    }
}

fn weigh(model: &mut Model, members: &[Member], keeps_skin: bool) {
    let bone_of = |node: Option<usize>| wholly_on(node.and_then(|node| above(model, members, node)));
    let of_bones = Vec::from_iter(model.bones.iter().map(|bone| bone_of(bone.node).bones[0]));
    let of_parts = Vec::from_iter(model.all_parts().map(|part| bone_of(part.node)));
    for (part, rigid) in all_parts(model).zip(of_parts) {
        let renumbered = |it: &Influence| {
            let is_used = |slot: usize| it.weights[slot] > 0.0;
            let bones =
                std::array::from_fn(|slot| if is_used(slot) { of_bones[usize::from(it.bones[slot])] } else { 0 });
            Influence { bones, ..*it }
        };
        part.influences = match part.influences.is_empty() || !keeps_skin {
            _ if members.is_empty() => Vec::new(),
            true => vec![rigid; part.positions.len()],
            false => part.influences.iter().map(renumbered).collect(),
        };
    }
}

/// Artists often weight a whole gun to one bone, and then a slide to its own as well. Such a piece is as rigid as any,
/// and is given to its own bone alone. Returns the weight that it had there.
fn harden(model: &mut Model, members: &[Member], index: usize) -> Option<f32> {
    let (bone, parent) = (index + 1, wholly_on(members[index].parent).strongest());
    let weight_on =
        |it: &Influence, bone| it.shares().filter(|share| share.0 == bone).map(|share| share.1).sum::<f32>();
    let mut own = Vec::from_iter(all_parts(model).flat_map(|part| &mut part.influences));
    own.retain(|it| weight_on(it, bone) > 0.0);
    let weight = weight_on(own.first()?, bone);
    let is_alike = |it: &Influence| {
        (weight_on(it, bone) - weight).abs() + (weight_on(it, parent) + weight - 1.0).abs() < SAME_WEIGHT
    };
    let is_last = members.iter().all(|member| member.parent != Some(index));
    if !(is_last && weight < 1.0 && own.iter().all(|it| is_alike(it))) {
        return None;
    }
    own.into_iter().for_each(|it| *it = wholly_on(Some(index)));
    Some(weight)
}
