//! The places on an item that a game asks for.

use std::collections::BTreeMap;

use glam::Vec3;
use haft_core::{Grip, Kind};

use super::cloud::Cloud;
use super::profile::Profile;
use crate::geometry::numbers::{best_by, median};

/// A slice this many times as wide as the shaft is part of a head.
const HEAD_WIDTH: f32 = 1.25;
/// The share of a quiver's girth below which what is left is arrows standing in it.
const QUIVER_BODY: f32 = 0.7;

/// `cloud` and `profile` are in the item frame. `vertices` give the exact point, where the cloud is too sparse.
pub fn measure(kind: Kind, grip: &Grip, cloud: &Cloud, profile: &Profile, vertices: &[Vec3]) -> BTreeMap<String, Vec3> {
    let furthest = |way: Vec3| best_by(vertices.iter().copied(), |vertex| vertex.dot(way)).unwrap_or_default();
    let found = match kind {
        Kind::Blade => vec![("tip", furthest(Vec3::Y))],
        Kind::Hafted | Kind::Staff => vec![("head", head(cloud, profile))],
        Kind::Gun => [("muzzle", muzzle(cloud, profile))]
            .into_iter()
            .chain(super::gun::trigger(cloud, grip).map(|at| ("trigger", at)))
            .collect(),
        Kind::Arrow => {
            let fletching =
                best_by(cloud.places().filter(|at| at.y < 0.4 * profile.length), |at| at.z).unwrap_or_default();
            vec![("nock", Vec3::ZERO), ("head", furthest(Vec3::Y)), ("fletching", fletching.with_x(0.0))]
        }
        Kind::Quiver => vec![("mouth", mouth(profile))],
        _ => Vec::new(),
    };
    found.into_iter().map(|(name, point)| (name.to_owned(), point)).collect()
}

/// The middle of what glows at the top, or else of the wide part there, or else the very end.
fn head(cloud: &Cloud, profile: &Profile) -> Vec3 {
    let top = cloud.only(|point| point.at.y > profile.bottom + 0.6 * profile.length);
    let shaft = median(profile.plain_slices().iter().map(|slice| slice.outer.width())).unwrap_or(0.0);
    let is_wide = |at: Vec3| profile.slice_at(at.y).outer.width() > HEAD_WIDTH * shaft;
    let choices = [top.only(|point| point.glows), top.only(|point| is_wide(point.at))];
    let chosen = choices.into_iter().find(|points| points.0.len() > cloud.0.len() / 1000);
    chosen.map_or_else(|| profile.centre_at(profile.bottom + profile.length), |points| points.centre())
}

/// Medians, so that a front sight does not lift it off the bore.
fn muzzle(cloud: &Cloud, profile: &Profile) -> Vec3 {
    let front = profile.bottom + profile.length;
    let crown = cloud.only(|point| point.at.z > front - 0.01 * profile.length);
    let middle = |axis: usize| median(crown.places().map(|at| at[axis])).unwrap_or(0.0);
    Vec3::new(middle(0), middle(1), front)
}

fn mouth(profile: &Profile) -> Vec3 {
    let girth = |slice: &super::profile::Slice| slice.core.size.min_element();
    let body = median(profile.between(0.3, 0.7).iter().map(girth)).unwrap_or(0.0);
    let rim = profile.between(0.6, 1.0).iter().take_while(|slice| girth(slice) > QUIVER_BODY * body).last();
    let height = rim.map_or(profile.bottom + profile.length, |slice| slice.height);
    profile.centre_near(height - 0.03, 0.02).with_y(height)
}
