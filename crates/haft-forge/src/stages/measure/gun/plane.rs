//! Finds the plane that a gun is mirrored in, and the line of its bore in that plane.

use std::f32::consts::PI;

use glam::Vec3;

use crate::geometry::numbers::{bell, best_by};
use crate::stages::measure::axes::sweep;
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::mirror::Mirror;
use crate::stages::measure::signs::Ramp;

/// The odds that the whole surface being mirrored would give.
const MIRRORED_ODDS: f32 = 40.0;
/// The cosine, of about eight degrees, within which two planes are one.
const SAME_PLANE: f32 = 0.99;
/// The odds of the thinnest direction, and of the flattest. Only a crossbow, or a gun with a magazine at its side, is wider than it is tall.
const SIDE_ODDS: f32 = 3.0;
/// A plane with lower odds than this against the best is not looked at.
const HOPELESS: f32 = -6.0;

/// Unit vectors, either way round.
pub struct Plane {
    pub across: Vec3,
    pub bore: Vec3,
    pub odds: f32,
}

/// Those that are at all likely. A perfect mirror's normal is a principal axis, but a box or a lever on one side upsets those.
pub fn planes(cloud: &Cloud) -> Vec<Plane> {
    let [first, second, third] = cloud.principal_axes();
    let mirror = Mirror::new(cloud, cloud.extent(first));
    let mut candidates: Vec<(Vec3, Vec3, f32)> = Vec::new();
    for (across, length, prior) in [
        (flattest(cloud, second, third), first, SIDE_ODDS),
        (third, first, SIDE_ODDS),
        (second, first, 0.0),
        (first, second, 0.0),
    ] {
        if candidates.iter().all(|(other, _, _)| other.dot(across).abs() < SAME_PLANE) {
            let length = length.reject_from(across).normalize_or(length);
            candidates.push((across, length, prior + MIRRORED_ODDS * mirror.likeness(across)));
        }
    }
    let best = candidates.iter().map(|&(_, _, odds)| odds).fold(f32::MIN, f32::max);
    let likely = candidates.into_iter().filter(|&(_, _, odds)| odds - best > HOPELESS);
    let plane =
        |(across, length, odds)| Plane { across, bore: bore(cloud, length, across.cross(length), across), odds };
    likely.map(plane).collect()
}

/// The direction between two others that the most surface faces squarely. `cloud` is centred.
///
/// Surface counts by how far it is above or below the middle, so that a grip's sides outweigh a tube's facets.
fn flattest(cloud: &Cloud, first: Vec3, second: Vec3) -> Vec3 {
    /// Directions tried, three degrees apart.
    const TRIED: usize = 60;
    /// The cosine, of about five degrees, within which surface faces one of them.
    const SQUARELY: f32 = 0.996;

    let weighted_normal = |way: Vec3| {
        let up = way.cross(first.cross(second));
        let facing = cloud.0.iter().filter(|point| point.normal.dot(way).abs() > SQUARELY);
        facing.map(|point| point.normal * point.normal.dot(way).signum() * point.at.dot(up).powi(2)).sum::<Vec3>()
    };
    let best = best_by(sweep(first, second, PI, TRIED).map(weighted_normal), |sum| sum.length());
    best.and_then(Vec3::try_normalize).unwrap_or(second)
}

/// The direction, either way round, between `length` and `height` that the most surface runs along.
fn bore(cloud: &Cloud, length: Vec3, height: Vec3, thin: Vec3) -> Vec3 {
    /// The cosine from `thin` past which surface is a flat side. That runs along every direction tried, so is left out.
    const FLAT_SIDE: f32 = 0.85;
    /// The sine of the angle between a surface and the direction tried. It counts within about two degrees.
    const RUNS_ALONG: Ramp = Ramp { none: 0.03, full: 0.0 };
    /// Degrees from `length` at which surface counts about a third as much, so that a barrel beats a grip.
    const LATITUDE: f32 = 60.0;
    /// Whole degrees that are tried either side of `length`.
    const SWEEP: i32 = 45;
    /// Each degree either side of the best of them is then tried in this many steps.
    const FINE_STEPS: i32 = 10;

    let rims = cloud.normals_across(thin, FLAT_SIDE);
    let direction = |degrees: f32| length * degrees.to_radians().cos() + height * degrees.to_radians().sin();
    let support = |&degrees: &f32| {
        let bore = direction(degrees);
        let along: f32 = rims.iter().map(|normal| RUNS_ALONG.at(normal.dot(bore).abs())).sum();
        along * bell(degrees, LATITUDE)
    };
    let coarse = best_by((-SWEEP..=SWEEP).map(|step| step as f32), support).unwrap_or(0.0);
    let fine_step = 1.0 / FINE_STEPS as f32;
    let nearby = (-FINE_STEPS..=FINE_STEPS).map(|step| coarse + fine_step * step as f32);
    direction(best_by(nearby, support).unwrap_or(coarse))
}
