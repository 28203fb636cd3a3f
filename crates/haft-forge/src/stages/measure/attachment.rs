//! The axes and sockets of what mounts on a gun: a scope, a suppressor or a foregrip.

use glam::Vec3;
use haft_core::Kind;

use super::axes::Axes;
use super::cloud::{Cloud, principal_axes};
use super::readings::Readings;
use crate::geometry::mesh::bounds;
use crate::geometry::numbers::{contrast, mean};

/// Shares of the extent: what counts as an end, and as its very face.
const END: f32 = 0.12;
const FACE: f32 = 0.03;
/// The cosine within which a surface faces straight down.
const LEVEL: f32 = 0.95;
/// The odds for a way up, for each share of the surface that is then a level sole. A clamp has a few hundredths.
const SOLE: f32 = 400.0;
/// The odds for a way up, for each share of the height by which the bulk then stands above the middle.
const RAISED: f32 = 30.0;

pub fn readings(kind: Kind, cloud: &Cloud) -> Readings {
    let [long, wide, _] = cloud.principal_axes();
    if kind == Kind::Foregrip {
        let wider_end = contrast(girth_at_end(cloud, long), girth_at_end(cloud, -long));
        let clamp = end(cloud, long * wider_end.signum(), END);
        let middle = clamp.centre();
        let along_rail = principal_axes(clamp.places().map(|at| (at - middle).reject_from(long)))[0];
        return Readings::only(Axes::new(long, along_rail)).or_tip_reversed(wider_end);
    }
    // A mount tilts the whole, but not the walls of the tube.
    let bore = principal_axes(cloud.normals_across(long, LEVEL / 2.0).into_iter())[2];
    let wider_end = contrast(girth_at_end(cloud, bore), girth_at_end(cloud, -bore));
    let up = cloud.flat_side(wide).reject_from(bore).normalize_or(wide);
    if kind == Kind::Suppressor {
        return Readings::only(Axes::new(up, bore).with_tip_as_filed()).or_side_reversed(wider_end);
    }
    let ways_up = [up, -up, up.cross(bore), bore.cross(up)];
    Readings::of(ways_up.map(|up| (Axes::new(up, bore), odds_of_sitting(cloud, up)))).or_side_reversed(wider_end)
}

/// The `cloud` is in the item frame.
pub fn sockets(kind: Kind, cloud: &Cloud) -> Vec<(&'static str, Vec3)> {
    let face = |way: Vec3| {
        let [low, high] = bounds(end(cloud, way, FACE).places());
        low.midpoint(high).reject_from(way) + way * cloud.range(way)[1]
    };
    match kind {
        Kind::Scope => vec![("mount", face(Vec3::NEG_Y)), ("sight", face(Vec3::NEG_Z))],
        Kind::Suppressor => vec![("mount", face(Vec3::NEG_Z)), ("muzzle", face(Vec3::Z))],
        _ => vec![("mount", face(Vec3::Y))],
    }
}

fn odds_of_sitting(cloud: &Cloud, up: Vec3) -> f32 {
    let [bottom, top] = cloud.range(up);
    let is_sole = |at: Vec3, normal: Vec3| at.dot(up) < bottom + END * (top - bottom) && normal.dot(up) < -LEVEL;
    let sole = mean(cloud.0.iter().map(|point| f32::from(is_sole(point.at, point.normal))));
    SOLE * sole + RAISED * (cloud.centre().dot(up) - bottom.midpoint(top)) / (top - bottom)
}

/// The last `share` of it, going one `way`.
fn end(cloud: &Cloud, way: Vec3, share: f32) -> Cloud {
    let [least, most] = cloud.range(way);
    cloud.only(|point| point.at.dot(way) >= most - share * (most - least))
}

fn girth_at_end(cloud: &Cloud, way: Vec3) -> f32 {
    let end = end(cloud, way, END);
    let middle = end.centre();
    mean(end.places().map(|at| (at - middle).reject_from(way).length()))
}
