//! A closed book's spine.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec4};
use haft_core::{Grip, GripForm};

use super::axes::Axes;
use super::cloud::{Cloud, Point};
use crate::geometry::numbers::{best_by, median, quantile};

/// Places along an edge at which it is looked at. A clasp covers only a few of them.
const STATIONS: usize = 15;
/// Metres. The most of a book, in from its spine, that counts as the grip.
const DEEPEST_GRIP: f32 = 0.04;

/// Of the four edges, the spine is the one that is not sunk between the covers, looks like them, and is a long one.
pub fn axes(cloud: &Cloud) -> Axes {
    let [first, _, third] = cloud.principal_axes();
    let thin = cloud.flat_side(third);
    let first = first.reject_from(thin).normalize();
    let rims: Vec<_> = cloud.0.iter().map(|point| point.normal).filter(|normal| normal.dot(thin).abs() < 0.7).collect();
    let turned = |step| Vec2::from_angle(FRAC_PI_2 * step as f32 / 180.0);
    let sweep = (0..180).map(turned).map(|turn| first * turn.x + thin.cross(first) * turn.y);
    let squareness = |&way: &Vec3| {
        let askew = rims.iter().map(|normal| normal.dot(way).abs().min(normal.dot(thin.cross(way)).abs()));
        -askew.map(|sine| sine.min(0.1)).sum::<f32>()
    };
    let along = best_by(sweep, squareness).unwrap_or(first);

    let across = thin.cross(along);
    let mut scored = [(along, across), (along, -across), (across, along), (across, -along)]
        .map(|(tip, side)| (spine_evidence(&cloud.upright(tip, side)), Axes::new(tip, side)));
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored[0].1.with_side_evidence(scored[0].0 - scored[1].0).with_tip_as_filed()
}

/// The thickness of the covers and pages, without studs and straps: its least and greatest X.
fn block(upright: &Cloud) -> [f32; 2] {
    [0.05, 0.95].map(|share| quantile(upright.places().map(|at| at.x), share).unwrap_or(0.0))
}

/// How much the edge that faces -Z is like a spine.
fn spine_evidence(upright: &Cloud) -> f32 {
    let ([left, right], [bottom, top]) = (block(upright), upright.range(Vec3::Y));
    let thickness = (right - left).max(1e-6);
    let off_middle = |point: &Point| (point.at.x - left.midpoint(right)).abs() / thickness;
    let covers =
        upright.only(|point| off_middle(point) > 0.4 && point.normal.x * (point.at.x - left.midpoint(right)) > 0.0);
    let cover_look =
        Vec4::from([0, 1, 2, 3].map(|it| median(covers.0.iter().map(|point| point.look[it])).unwrap_or(0.0)));

    let station = |index: usize| {
        let height = bottom + (top - bottom) * (0.1 + 0.8 * (index as f32 + 0.5) / STATIONS as f32);
        let band = upright.only(|point| (point.at.y - height).abs() < 0.03 * (top - bottom));
        let outermost = |is_level: &dyn Fn(f32) -> bool| {
            best_by(band.0.iter().filter(|point| is_level(off_middle(point))), |point| -point.at.z).copied()
        };
        let (middle, cover) = (outermost(&|off| off < 0.15)?, outermost(&|off| off > 0.35)?);
        Some([(cover.at.z - middle.at.z) / thickness, middle.look.distance(cover_look)])
    };
    let stations: Vec<_> = (0..STATIONS).filter_map(station).collect();
    let [bulge, unlikeness] =
        [0, 1].map(|figure| median(stations.iter().map(|station| station[figure])).unwrap_or(0.0));
    3.0 * bulge.clamp(-0.15, 0.15) - unlikeness + 0.5 * ((top - bottom) / upright.extent(Vec3::Z).max(1e-6)).ln()
}

pub fn grip(upright: &Cloud) -> Grip {
    let ([left, right], [bottom, top]) = (block(upright), upright.range(Vec3::Y));
    let depth = DEEPEST_GRIP.min(upright.extent(Vec3::Z) / 4.0);
    let mut grip = Grip::new(right - left, depth, top - bottom);
    grip.point = Vec3::new(left.midpoint(right), bottom.midpoint(top), upright.range(Vec3::Z)[0] + depth / 2.0);
    grip.form = GripForm::Spine;
    grip
}
