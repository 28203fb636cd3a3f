//! How heavy an item is, and where its weight lies.
//!
//! Game art is far thicker than steel, so its volume only shares out a total that comes from its kind and its length.

use glam::{Quat, Vec3};
use haft_core::{Kind, Mass};

use crate::Spec;
use crate::geometry::mesh::Spot;
use crate::geometry::numbers::best_by;
use crate::geometry::source::Source;
use crate::geometry::trace::{Ray, Tracer};
use crate::stages::measure::cloud::{basis, principal_axes};

/// Lines through the item's box. This many put the centre of a thin staff within about a millimetre.
const COLUMNS: f32 = 20_000.0;
const SKIN_SAMPLES: usize = 4000;
/// Metres. Every surface is this thick, so that an open sheet weighs something.
const SKIN: f32 = 0.0005;
/// Tonnes in a cubic metre: of wood or leather, and of steel.
const DENSITIES: [f32; 2] = [0.7, 7.8];

/// A point and its share of the weight, in any unit.
type Lump = (Vec3, f32);

/// `source` is in the item frame.
pub fn mass(source: &Source, tracer: &Tracer, spec: &Spec) -> Mass {
    let kilograms = spec.mass.unwrap_or_else(|| usual_kilograms(spec.kind, source.shape.extent()));
    let skin_volume = SKIN * source.shape.area() / SKIN_SAMPLES as f32;
    let of_skin = |spot| (source.shape.point(spot), skin_volume * density(source, spot));
    let mut lumps = solid_lumps(source, tracer);
    lumps.extend(source.shape.scatter(SKIN_SAMPLES).into_iter().map(of_skin));

    let total: f32 = lumps.iter().map(|(_, weight)| weight).sum();
    let centre = lumps.iter().map(|&(point, weight)| point * (weight / total)).sum::<Vec3>();
    let arms = || lumps.iter().map(|&(point, weight)| (point - centre) * (kilograms * weight / total).sqrt());
    let turn = least_turn_to(principal_axes(arms()));
    let moment = |axis: Vec3| arms().map(|arm| arm.cross(turn * axis).length_squared()).sum();
    Mass::new(kilograms, centre, Vec3::AXES.map(moment).into(), turn)
}

/// What a real one of the kind's usual length weighs, and the power of the length by which that changes.
fn usual_kilograms(kind: Kind, length: f32) -> f32 {
    let (kilograms, power) = match kind {
        Kind::Blade => (1.1, 1.4),
        Kind::Staff => (1.6, 1.5),
        Kind::Bow => (0.7, 1.0),
        Kind::Arrow => (0.03, 1.0),
        Kind::Quiver => (0.7, 2.0),
        Kind::Tome => (1.2, 3.0),
        Kind::Gun => (1.7, 0.9),
        Kind::Shield => (3.5, 2.0),
        Kind::Prop => (0.6, 1.3),
        Kind::Scope | Kind::Suppressor | Kind::Scabbard => (0.45, 1.2),
        Kind::Foregrip => (0.1, 1.0),
        _ => (1.1, 1.2),
    };
    kilograms * (length / kind.habits().usual_length).powf(power)
}

fn density(source: &Source, spot: Spot) -> f32 {
    let [plain, metal] = DENSITIES;
    plain + (metal - plain) * source.paint(spot).metalness.clamp(0.0, 1.0)
}

/// From lines through the item's thinnest way. Pieces that overlap count once.
fn solid_lumps(source: &Source, tracer: &Tracer) -> Vec<Lump> {
    let [low, high] = source.shape.bounds();
    let size = high - low;
    let [through, across, along] = [0, 1, 2].map(|step| Vec3::AXES[(size.min_position() + step) % 3]);
    let pitch = (size.dot(across) * size.dot(along) / COLUMNS).sqrt().max(size.max_element() / COLUMNS);
    let steps = |way: Vec3| {
        let count = (size.dot(way) / pitch).ceil().max(1.0);
        (0..count as usize).map(move |step| way * pitch * (step as f32 + 0.5 - count / 2.0))
    };
    let lines = steps(across).flat_map(|first| steps(along).map(move |second| low.midpoint(high) + first + second));
    let runs = lines.flat_map(|origin| solid_runs(source, tracer, Ray::through(origin, through, f32::MAX)));
    runs.map(|(point, weight)| (point, weight * pitch * pitch)).collect()
}

/// Two lumps for each run of a line inside the item. There are none if the line leaves by a hole.
fn solid_runs(source: &Source, tracer: &Tracer, line: Ray) -> Vec<Lump> {
    let hits = tracer.all_hits(line);
    let (mut lumps, mut entered) = (Vec::new(), Vec::new());
    for (index, hit) in hits.iter().enumerate() {
        if let Some(&density) = entered.last() {
            let length = hit.distance - hits[index - 1].distance;
            // Gauss's two points have the inertia of the whole run.
            let at = |side: f32| line.origin + line.direction * (hit.distance - length * (0.5 + side / 12_f32.sqrt()));
            lumps.extend([-1.0, 1.0].map(|side| (at(side), density * length / 2.0)));
        }
        match hit.is_entry {
            true => entered.push(density(source, hit.spot)),
            false => _ = entered.pop(),
        }
    }
    if entered.is_empty() { lumps } else { Vec::new() }
}

/// Each of the item's axes goes to the nearest of `axes`, so that an engine which takes no turn is nearly right.
fn least_turn_to(axes: [Vec3; 3]) -> Quat {
    let both_ways = || axes.into_iter().flat_map(|axis| [axis, -axis]);
    let tip = best_by(both_ways(), |axis| axis.y).unwrap_or(Vec3::Y);
    let side = best_by(both_ways().filter(|axis| axis.dot(tip).abs() < 0.5), |axis| axis.z).unwrap_or(Vec3::Z);
    Quat::from_mat3(&basis(tip, side)).normalize()
}
