//! Tells the meshes that a game draws from those that it does not: hidden ones, colliders and coarser levels of detail.

use glam::Vec3;

use crate::{Model, Part};

/// Unreal's prefixes for a convex hull, a box, a capsule and a sphere.
const COLLIDER_PREFIXES: [&str; 5] = ["ucx", "mcdcx", "ubx", "ucp", "usp"];
/// Godot's suffixes for what it does not draw, and what artists write where an engine has no rule.
const COLLIDER_WORDS: [&str; 10] = [
    "colonly",
    "convcolonly",
    "navmesh",
    "occonly",
    "collision",
    "collisions",
    "collider",
    "colliders",
    "hitbox",
    "colmesh",
];
/// These also stand for other things, such as "colour", and count only on a mesh that lies over the rest.
const DOUBTFUL_COLLIDER_WORDS: [&str; 4] = ["col", "coll", "phys", "physics"];
/// Godot's suffixes for a mesh that is drawn, and gets a collider too.
const DRAWN_SUFFIXES: [&str; 2] = ["-col", "-convcol"];
/// Two meshes stand for the same thing if each corner of one's box is within this share of its size from the other's.
const SAME_BOX: f32 = 0.15;

/// A mesh that is not drawn with the others.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aside {
    /// The mesh.
    pub part: Part,
    /// Why not.
    pub reason: Undrawn,
}

/// Why a mesh is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Undrawn {
    /// The file hides it, or something above it.
    Hidden,
    /// It is named as a shape for physics.
    Collider,
    /// It is in this level of detail, and there is a finer one.
    Level(u32),
}

impl Model {
    /// Its parts, and then those that are set aside.
    pub fn all_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().chain(self.aside.iter().map(|aside| &aside.part))
    }

    /// Keeps some of [all its parts](Model::all_parts), and decides afresh which of those are drawn. Some always are.
    pub fn retain_parts(&mut self, is_kept: impl FnMut(&Part) -> bool) {
        self.parts.extend(self.aside.drain(..).map(|aside| aside.part));
        self.parts.retain(is_kept);
        self.set_aside(colliders(&self.parts));
        // Levels go before what is hidden, since some exporters hide all but one, and that one may be coarse.
        self.set_aside(coarser_levels(&self.parts));
        self.set_aside(self.parts.iter().map(|part| part.is_hidden.then_some(Undrawn::Hidden)).collect());
    }

    /// The artist's own levels of detail after the finest, each with the parts that all levels share.
    pub fn coarser_levels(&self) -> Vec<Vec<Part>> {
        let mut reasons = Vec::from_iter(self.aside.iter().map(|aside| aside.reason));
        reasons.retain(|reason| matches!(reason, Undrawn::Level(_)));
        reasons.sort();
        reasons.dedup();
        let is_any_numbered = self.parts.iter().any(|part| level_of(part).is_some());
        let level = |reason| {
            let own = Vec::from_iter(self.aside.iter().filter(|it| it.reason == reason).map(|it| it.part.clone()));
            let is_shared = |part: &&Part| match is_any_numbered {
                true => level_of(part).is_none(),
                false => !own.iter().any(|coarse| stands_for(coarse, part)) && !have_same_box(&own, &self.parts),
            };
            let shared = Vec::from_iter(self.parts.iter().filter(is_shared).cloned());
            [own, shared].concat()
        };
        reasons.into_iter().map(level).collect()
    }

    /// Takes one reason for each part, and does nothing if that would leave none.
    fn set_aside(&mut self, reasons: Vec<Option<Undrawn>>) {
        if reasons.iter().all(Option::is_some) {
            return;
        }
        for (part, reason) in std::mem::take(&mut self.parts).into_iter().zip(reasons) {
            match reason {
                Some(reason) => self.aside.push(Aside { part, reason }),
                None => self.parts.push(part),
            }
        }
    }
}

fn colliders(parts: &[Part]) -> Vec<Option<Undrawn>> {
    let has_word = |part: &Part, among: &[&str]| {
        let names = part.names.iter().filter(|name| !DRAWN_SUFFIXES.iter().any(|it| name.to_lowercase().ends_with(it)));
        names.flat_map(|name| words(name)).any(|word| among.contains(&word.as_str()))
    };
    let has_prefix =
        |name: &String| matches!(&words(name)[..], [first, ..] if COLLIDER_PREFIXES.contains(&first.as_str()));
    let is_plain = |part: &Part| {
        // A USP is also a pistol, whose slide is not a sphere.
        let is_usp = part.names.iter().any(|name| name.to_lowercase().starts_with("usp"));
        has_word(part, &COLLIDER_WORDS) || part.names.iter().any(has_prefix) && (!is_usp || is_ball(part))
    };
    let is_doubtful = |part: &Part| has_word(part, &DOUBTFUL_COLLIDER_WORDS);
    let others = parts.iter().filter(|part| !is_plain(part) && !is_doubtful(part));
    let do_doubtful_count = have_same_box(parts.iter().filter(|part| is_doubtful(part)), others);
    let is_collider = |part: &Part| is_plain(part) || do_doubtful_count && is_doubtful(part);
    parts.iter().map(|part| is_collider(part).then_some(Undrawn::Collider)).collect()
}

fn coarser_levels(parts: &[Part]) -> Vec<Option<Undrawn>> {
    let levels = Vec::from_iter(parts.iter().map(level_of));
    let Some(least) = levels.iter().flatten().copied().min() else { return vec![None; parts.len()] };
    let those_in = |level| parts.iter().zip(&levels).filter(move |(_, own)| **own == level).map(|(part, _)| part);
    // The finest level often goes without a number.
    let is_unnumbered_finer = have_same_box(those_in(None), those_in(Some(least)))
        || those_in(Some(least)).any(|coarse| those_in(None).any(|fine| stands_for(coarse, fine)));
    let finest = if is_unnumbered_finer { 0 } else { least };
    levels.iter().map(|level| level.filter(|&level| level > finest).map(Undrawn::Level)).collect()
}

fn level_of(part: &Part) -> Option<u32> {
    part.level.or_else(|| part.names.iter().find_map(|name| Some(split_level(name)?.1)))
}

/// Whether `coarse` has the name of `fine` but for its level, or else its place.
fn stands_for(coarse: &Part, fine: &Part) -> bool {
    let mut stems = coarse.names.iter().filter_map(|name| split_level(name)).map(|(stem, _)| stem);
    stems.any(|stem| fine.names.iter().take(2).any(|name| words(name) == stem)) || have_same_box([coarse], [fine])
}

/// The rest of a name's words, and the number after its "LOD".
fn split_level(name: &str) -> Option<(Vec<String>, u32)> {
    let mut words = words(name);
    let is_level = |pair: &[String]| pair[0] == "lod" && pair[1].parse::<u32>().is_ok();
    // In `LOD1_sword_lod0`, what stands at an end of the name is an engine's mark, and the rest is the artist's name.
    let place = if words.get(..2).is_some_and(is_level) { 0 } else { words.windows(2).rposition(is_level)? };
    let level = words.drain(place..place + 2).nth(1)?.parse().ok()?;
    Some((words, level))
}

/// In lower case. A word ends at a mark, where a capital follows a small letter, and between letters and digits.
fn words(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.chars());
    let is_joined = |a: &char, b: &char| {
        a.is_ascii_digit() && b.is_ascii_digit()
            || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    let runs = letters.chunk_by(is_joined).filter(|run| run[0].is_alphanumeric());
    runs.map(|run| String::from_iter(run).to_lowercase()).collect()
}

fn bounds<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Option<[Vec3; 2]> {
    let points = parts.into_iter().flat_map(|part| &part.positions);
    points.map(|&point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

fn have_same_box<'a>(a: impl IntoIterator<Item = &'a Part>, b: impl IntoIterator<Item = &'a Part>) -> bool {
    let Some(a) = bounds(a) else { return false };
    let Some(b) = bounds(b) else { return false };
    let slack = SAME_BOX * a[0].distance(a[1]);
    a[0].distance(b[0]) <= slack && a[1].distance(b[1]) <= slack
}

fn is_ball(part: &Part) -> bool {
    let Some([low, high]) = bounds([part]) else { return false };
    (high - low).min_element() > (1.0 - SAME_BOX) * (high - low).max_element()
}
