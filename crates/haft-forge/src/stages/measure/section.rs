//! A grip's cross-section, by rays through the mesh.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use haft_core::{Grip, GripForm, GripSurface};

use crate::geometry::numbers::{best_by, median};
use crate::geometry::trace::{Hit, Ray, Tracer};

/// Metres either side of the centre, along the grip, over which measurements are taken and their median kept.
pub const SPAN: f32 = 0.01;
/// Measurements in that span. Their median passes over a stud or a groove that fewer than half of them meet.
const STATIONS: usize = 9;
/// Metres aside for each metre along that measurements drift, so that few fall in a crack between mirrored halves.
const DRIFT: f32 = 0.1;
/// Metres. Nothing further from a grip's centre is part of it.
const REACH: f32 = 0.25;
/// Metres. Less air than this lies between a wrap and its tang; more, and a finger may fit.
const SNUG: f32 = 0.004;
/// The cosine from +Z within which a grip is a fore-end. The most level of stocks' wrists is further off.
const ALONG_BARREL: f32 = 0.99;
/// Metres from a fore-end's axis within which all is one to a hand: the barrel, a tube and the shell round them.
const FORE_END: f32 = 0.05;
/// Metres. Hits closer than this that face the same way are one: a ray through an edge meets both its triangles.
const SAME_HIT: f32 = 1e-6;
/// A wall on the other side, up to this many times as far as the nearest, is the same hollow handle's.
const FURTHEST_OPPOSITE_WALL: f32 = 3.0;
/// The share of the way to the middle that each step moves a grip. They shorten, so as not to swing to and fro.
const CENTRING_STEPS: [f32; 8] = [1.0, 1.0, 0.6, 0.6, 0.6, 0.4, 0.4, 0.4];

/// Metres between the rings of a grip's surface: a quarter of a finger's width.
const RING_SPACING: f32 = 0.005;
/// Rings above the centre, and below it. They cover the largest hand, with its thumb laid along the shaft.
const RINGS_EACH_WAY: i32 = 24;
/// Spacings from a ring at which it is measured. It takes the most, so that a thin guard cannot fall between two.
const RING_BAND: [f32; 3] = [-1.0 / 3.0, 0.0, 1.0 / 3.0];
/// Radii in each ring. More follow a square handle's corners better, and make the sockets file longer.
const SPOKES: usize = 24;
/// Metres from a grip's axis. No part of a hand is further.
const FINGER_REACH: f32 = 0.16;

/// Where the surface is, as distances from the grip's point: behind and ahead along each of its two cross directions.
#[derive(Clone, Copy, Debug)]
struct Section {
    across: [f32; 2],
    forward: [f32; 2],
}

impl Section {
    /// `None` if the grip is notional, or if there is nothing there.
    fn of(grip: &Grip, tracer: &Tracer) -> Option<Self> {
        let walls = |direction: Vec3, pick: fn(&[Hit]) -> Option<[f32; 2]>| {
            let offsets = (0..STATIONS).map(|station| SPAN * (2.0 * station as f32 / (STATIONS - 1) as f32 - 1.0));
            let drifting = grip.axis + DRIFT * grip.axis.cross(direction);
            let rays = offsets.map(|offset| Ray::through(grip.point + drifting * offset, direction, REACH));
            let spans: Vec<_> = rays.filter_map(|ray| pick(&tracer.all_hits(ray))).collect();
            Some([median(spans.iter().map(|span| span[0]))?, median(spans.iter().map(|span| span[1]))?])
        };
        match grip.form {
            GripForm::Handle | GripForm::Body | GripForm::Bail => {
                let held = if is_fore_end(grip) { fore_end } else { solid };
                Some(Self { across: walls(grip.across(), held)?, forward: walls(grip.forward(), held)? })
            }
            GripForm::Spine => {
                let [back, _] = walls(grip.forward(), outermost)?;
                Some(Self { across: walls(grip.across(), outermost)?, forward: [back, back + grip.depth] })
            }
            _ => None,
        }
    }

    /// From the grip's point to the middle of the section.
    fn offset(&self, grip: &Grip) -> Vec3 {
        grip.across() * self.across[0].midpoint(self.across[1])
            + grip.forward() * self.forward[0].midpoint(self.forward[1])
    }

    /// Thickness, then depth.
    fn size(&self) -> [f32; 2] {
        [self.across, self.forward].map(|[behind, ahead]| ahead - behind)
    }
}

/// Moves a grip to the middle of what it lies in, and gives it that size. Where it lies in nothing it becomes notional.
pub fn centre(grip: &mut Grip, tracer: &Tracer) {
    // On a twisted handle each move changes what the rays meet, so the best place is kept.
    let mut best = (f32::INFINITY, grip.point);
    for step in CENTRING_STEPS {
        let Some(offset) = Section::of(grip, tracer).map(|section| section.offset(grip)) else { break };
        if offset.length() < best.0 {
            best = (offset.length(), grip.point);
        }
        grip.point += offset * step;
    }
    grip.point = best.1;
    resize(grip, tracer);
}

/// Records the size of what a grip lies in and the surface round it, without moving it.
pub fn survey(grip: &mut Grip, tracer: &Tracer) {
    resize(grip, tracer);
    let item_from_grip = grip.item_from_grip();
    let radius = |height: f32, turn: f32| {
        let outwards = item_from_grip.transform_vector3(Quat::from_rotation_y(turn) * Vec3::Z);
        let on_axis = item_from_grip.transform_point3(Vec3::Y * height);
        let hits = tracer.all_hits(Ray::through(on_axis, outwards, REACH));
        let body = match grip.form {
            GripForm::Spine => outermost(&hits),
            _ if is_fore_end(grip) => fore_end(&hits),
            _ => solid(&hits),
        };
        body.filter(|body| body[0] < SNUG).map_or(0.0, |body| body[1].clamp(0.0, FINGER_REACH))
    };
    let recorded = |ring: i32, spoke: usize| {
        let turn = TAU * spoke as f32 / SPOKES as f32;
        let radii = RING_BAND.map(|offset| radius((ring as f32 + offset) * RING_SPACING, turn));
        let most = radii.into_iter().fold(0.0, f32::max);
        (most / GripSurface::UNIT).round() as u16
    };
    let ring = |ring: i32| (0..SPOKES).map(|spoke| recorded(ring, spoke)).collect();
    let rings = || (-RINGS_EACH_WAY..=RINGS_EACH_WAY).map(ring).collect();
    grip.surface = (grip.form != GripForm::Notional).then(|| GripSurface::new(RING_SPACING, rings()));
}

fn resize(grip: &mut Grip, tracer: &Tracer) {
    match Section::of(grip, tracer) {
        Some(section) => [grip.thickness, grip.depth] = section.size(),
        // Neither needs a surface all round to be held.
        None if matches!(grip.form, GripForm::Pinch | GripForm::Bail) => {}
        None => grip.form = GripForm::Notional,
    }
}

/// Whether a grip lies along a gun's barrel.
pub fn is_fore_end(grip: &Grip) -> bool {
    grip.form == GripForm::Handle && grip.axis.z > ALONG_BARREL
}

/// Every body that comes near the ray's origin, as one.
fn fore_end(hits: &[Hit]) -> Option<[f32; 2]> {
    let near = bodies(hits).into_iter().filter(|body| body[0].max(-body[1]) < FORE_END);
    near.reduce(|first, last| [first[0], last[1]]).or_else(|| solid(hits))
}

fn outermost(hits: &[Hit]) -> Option<[f32; 2]> {
    Some([hits.first()?.distance, hits.last()?.distance])
}

/// The body that the ray's origin is in or nearest to, however many overlapping parts make it up.
fn solid(hits: &[Hit]) -> Option<[f32; 2]> {
    let bodies = bodies(hits);
    let gap = |body: &[f32; 2]| body[0].max(-body[1]);
    let nearest = best_by(bodies.iter().copied(), |body| -gap(body))?;
    // In a hollow handle there is a wall about as near on the other side.
    let is_in_air = gap(&nearest) > 0.0;
    let is_opposite =
        |body: &[f32; 2]| body[0] * nearest[0] < 0.0 && gap(body) < FURTHEST_OPPOSITE_WALL * gap(&nearest);
    let opposite = best_by(bodies.iter().filter(|body| is_in_air && is_opposite(body)), |body| -gap(body));
    Some(opposite.map_or(nearest, |other| [nearest[0].min(other[0]), nearest[1].max(other[1])]))
}

/// Where a ray enters and leaves each body. Parts that overlap or fit snugly are one.
fn bodies(hits: &[Hit]) -> Vec<[f32; 2]> {
    let mut bodies = Vec::<[f32; 2]>::new();
    let mut depth = 0;
    let mut previous: Option<&Hit> = None;
    for hit in hits {
        let is_same = |last: &Hit| last.is_entry == hit.is_entry && hit.distance - last.distance < SAME_HIT;
        if previous.replace(hit).is_some_and(is_same) {
            continue;
        }
        match bodies.last_mut() {
            Some(body) if !hit.is_entry || depth > 0 || hit.distance - body[1] < SNUG => body[1] = hit.distance,
            _ => bodies.push([hit.distance; 2]),
        }
        depth = if hit.is_entry { depth + 1 } else { (depth - 1).max(0) };
    }
    bodies
}
