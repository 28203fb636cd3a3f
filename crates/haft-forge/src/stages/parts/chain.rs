//! Makes what swings into links: one for a lantern, one for each ring of a chain, and a few bones for a strap.

use glam::Vec3;
use haft_io::{Influence, Model};
use rustc_hash::FxHashMap;

use super::members::all_parts;
use super::{Member, mesh_on, roles, wholly_on};
use crate::geometry::mesh::{Mesh, bounds};
use crate::geometry::numbers::{best_by, median, ramp};
use crate::geometry::topology::Sets;
use crate::geometry::trace::Tracer;

const SAMPLES: usize = 3000;
/// Times as long as it is wide. Anything stouter swings as one.
const SLENDER: f32 = 3.5;
/// More cost time in every frame, and hang no better.
const MOST_LINKS: usize = 16;
/// Enough for a strap to curve.
const STRAP_LINKS: usize = 8;
/// A share of a chain's length, within which something touches it.
const TOUCHING: f32 = 0.15;
/// A piece whose radius is under this share of a neighbour's is a stud or a spike on that one.
const STUD: f32 = 0.7;
/// Times its neighbour's radius, within which such a piece lies.
const STUD_REACH: f32 = 1.5;

/// A ball round one ring, or round a stretch of strap.
#[derive(Clone, Copy)]
struct Bead {
    centre: Vec3,
    radius: f32,
}

impl Bead {
    fn round(points: impl IntoIterator<Item = Vec3>) -> Self {
        let [low, high] = bounds(points);
        Self { centre: low.midpoint(high), radius: (high - low).max_element() / 2.0 }
    }

    fn joint_with(self, next: Self) -> Vec3 {
        self.centre.lerp(next.centre, self.radius / (self.radius + next.radius).max(f32::MIN_POSITIVE))
    }
}

pub fn hang_all(model: &mut Model, members: &mut Vec<Member>) {
    for index in 0..members.len() {
        let Member { name, stated, hang, .. } = &members[index];
        let is_named_so = roles::is_named_to_swing(name) && stated.joints().next().is_none();
        if hang.is_none() && stated.swings.unwrap_or(is_named_so) {
            hang_one(model, members, index);
        }
    }
}

fn hang_one(model: &mut Model, members: &mut Vec<Member>, index: usize) {
    let (mesh, pivot) = (mesh_on(model, Some(index)), members[index].pivot);
    let points = mesh.scatter_points(SAMPLES);
    let middle = Bead::round(points.iter().copied()).centre;
    let is_bone = members[index].nodes.iter().any(|&node| model.bones.iter().any(|bone| bone.node == Some(node)));
    if is_bone || points.is_empty() {
        let next = members.iter().find(|member| member.parent == Some(index)).map(|member| member.pivot);
        members[index].hang = next.or((!points.is_empty()).then_some(middle)).map(|end| [pivot, end]);
        return;
    }
    let top = fixing(&points, pivot, &mesh_on(model, members[index].parent));
    let far = best_by(points.iter().copied(), |point| point.distance(top)).unwrap_or(top);
    let (along, length) = (far - top).normalize_and_length();
    let half_width = median(points.iter().map(|point| (point - top).reject_from_normalized(along).length()));
    let rings = rings(&mesh, top);
    if rings.is_none() && 2.0 * SLENDER * half_width.unwrap_or(0.0) > length {
        members[index].hang = Some([top, middle]);
        return;
    }

    let beads = rings.as_ref().map_or_else(|| stretches(&points, top, length), |rings| rings.beads.clone());
    let weight = weight_on(model, members, index, far, length);
    let end = if weight.is_some() { far } else { beads[beads.len() - 1].centre };
    let between = beads.windows(2).map(|pair| pair[0].joint_with(pair[1]));
    let joints = Vec::from_iter([top].into_iter().chain(between).chain([end]));
    let links = Vec::from_iter(std::iter::once(index).chain(members.len()..).take(beads.len()));

    members[index].hang = Some([joints[0], joints[1]]);
    for (number, ends) in joints.windows(2).enumerate().skip(1) {
        members.push(Member {
            name: format!("{}_{}", members[index].name, number + 1),
            parent: Some(links[number - 1]),
            pivot: ends[0],
            has_mesh: rings.is_some(),
            hang: Some([ends[0], ends[1]]),
            ..Member::default()
        });
    }
    if let Some((weight, centre)) = weight {
        (members[weight].parent, members[weight].hang) = (links.last().copied(), Some([far, centre]));
    }
    for part in all_parts(model) {
        let own = part.influences.iter_mut().zip(&part.positions).filter(|(it, _)| **it == wholly_on(Some(index)));
        for (influence, &point) in own {
            *influence = match &rings {
                Some(rings) => wholly_on(Some(links[rings.bead_of(point)])),
                None => along_strap(&beads, &links, top, point),
            };
        }
    }
}

/// Where it is fixed: at the artist's pivot if that is where it meets its `bearer`, or else where it comes nearest.
fn fixing(points: &[Vec3], pivot: Vec3, bearer: &Mesh) -> Vec3 {
    let tracer = (!bearer.triangles.is_empty()).then(|| Tracer::new(bearer));
    let gap = |point: Vec3| {
        let nearest = tracer.as_ref().and_then(|tracer| tracer.nearest(point, f32::MAX, |_| true));
        nearest.map_or(pivot, |spot| bearer.point(spot)).distance(point)
    };
    let near = TOUCHING * Bead::round(points.iter().copied()).radius;
    let is_meant = gap(pivot) < near && points.iter().any(|point| point.distance(pivot) < near);
    if is_meant { pivot } else { best_by(points.iter().copied(), |&point| -gap(point)).unwrap_or(pivot) }
}

/// The part that hangs from a chain's `far` end, and its middle.
fn weight_on(model: &Model, members: &[Member], chain: usize, far: Vec3, length: f32) -> Option<(usize, Vec3)> {
    (0..members.len()).filter(|&index| index != chain && members[chain].parent != Some(index)).find_map(|index| {
        let Member { parent, stated, hang, .. } = &members[index];
        let is_free = hang.is_none() && stated.swings != Some(false) && stated.joints().next().is_none();
        let points =
            is_free.then(|| mesh_on(model, Some(index)).scatter_points(SAMPLES)).filter(|it| !it.is_empty())?;
        let bead = Bead::round(points);
        let touches = bead.centre.distance(far) < bead.radius + TOUCHING * length;
        (*parent == Some(chain) || touches && stated.parent.is_none()).then_some((index, bead.centre))
    })
}

/// The separate pieces of a chain, from the top down.
struct Rings {
    beads: Vec<Bead>,
    /// By the bits of a vertex's place.
    bead_at: FxHashMap<[u32; 3], usize>,
}

impl Rings {
    /// A coarser level's vertices may lie elsewhere.
    fn bead_of(&self, point: Vec3) -> usize {
        let nearest = || best_by(0..self.beads.len(), |&bead| -self.beads[bead].centre.distance(point));
        self.bead_at.get(&bits(point)).copied().or_else(nearest).unwrap_or(0)
    }
}

fn bits(point: Vec3) -> [u32; 3] {
    (point + 0.0).to_array().map(f32::to_bits)
}

/// `None` unless it is made of several.
fn rings(mesh: &Mesh, top: Vec3) -> Option<Rings> {
    let (mut sets, mut first_at) = (Sets::new(mesh.positions.len()), FxHashMap::default());
    (0..).zip(&mesh.positions).for_each(|(vertex, &it)| sets.join(vertex, *first_at.entry(bits(it)).or_insert(vertex)));
    mesh.triangles.iter().for_each(|&[a, b, c]| [b, c].into_iter().for_each(|other| sets.join(a, other)));
    let mut by_set = std::collections::BTreeMap::<_, Vec<_>>::new();
    (0..).zip(&mesh.positions).for_each(|(vertex, &point)| by_set.entry(sets.find(vertex)).or_default().push(point));

    let mut pieces = Vec::from_iter(by_set.into_values().map(|points| (Bead::round(points.iter().copied()), points)));
    pieces.sort_by(|a, b| b.0.radius.total_cmp(&a.0.radius));
    let mut rings = Vec::<(Bead, Vec<Vec3>)>::new();
    for (bead, points) in pieces {
        let bears_it = |(ring, _): &&mut (Bead, _)| {
            let is_stud = bead.radius < STUD * ring.radius;
            bead.centre.distance(ring.centre) < ring.radius * if is_stud { STUD_REACH } else { STUD }
        };
        match rings.iter_mut().find(bears_it) {
            Some((_, ring)) => ring.extend(points),
            None => rings.push((bead, points)),
        }
    }
    rings.sort_by(|a, b| a.0.centre.distance(top).total_cmp(&b.0.centre.distance(top)));
    let links = Vec::from_iter(rings.chunks(rings.len().div_ceil(MOST_LINKS)));
    let points_of = |link: usize| links[link].iter().flat_map(|(_, points)| points.iter().copied());
    (rings.len() > 2).then(|| Rings {
        beads: (0..links.len()).map(|link| Bead::round(points_of(link))).collect(),
        bead_at: (0..links.len()).flat_map(|link| points_of(link).map(move |point| (bits(point), link))).collect(),
    })
}

/// Even stretches of a strap, from the top down.
fn stretches(points: &[Vec3], top: Vec3, length: f32) -> Vec<Bead> {
    let stretch_of = |point: &Vec3| ((point.distance(top) / length * STRAP_LINKS as f32) as usize).min(STRAP_LINKS - 1);
    let bead = |stretch| Bead::round(points.iter().copied().filter(|point| stretch_of(point) == stretch));
    (0..STRAP_LINKS).map(bead).filter(|bead| bead.centre.is_finite()).collect()
}

/// Shared between the two links whose middles it lies between.
fn along_strap(beads: &[Bead], links: &[usize], top: Vec3, point: Vec3) -> Influence {
    let below = beads.partition_point(|bead| bead.centre.distance(top) < point.distance(top));
    let [upper, lower] = [below.saturating_sub(1), below.min(beads.len() - 1)];
    let share = ramp(point.distance(top), beads[upper].centre.distance(top), beads[lower].centre.distance(top));
    let [from, to] = [upper, lower].map(|bead| wholly_on(Some(links[bead])));
    match share {
        _ if upper == lower => from,
        1.0 => to,
        _ => Influence { bones: [from.bones[0], to.bones[0], 0, 0], weights: [1.0 - share, share, 0.0, 0.0] },
    }
}
