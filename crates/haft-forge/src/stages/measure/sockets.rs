//! The places on an item that a game asks for.

use std::collections::BTreeMap;

use glam::Vec3;
use haft_core::Kind;

use super::cloud::Cloud;
use super::profile::{Profile, Slice};
use super::{attachment, gun};
use crate::geometry::mesh::Mesh;
use crate::geometry::numbers::{best_by, median};

/// All are in the item frame. The `mesh` gives the exact point, where the cloud is too sparse.
pub fn measure(kind: Kind, cloud: &Cloud, profile: &Profile, mesh: &Mesh) -> BTreeMap<String, Vec3> {
    let furthest = |way: Vec3| best_by(mesh.positions.iter().copied(), |vertex| vertex.dot(way)).unwrap_or_default();
    let found = match kind {
        Kind::Blade => vec![("tip", furthest(Vec3::Y))],
        Kind::Hafted | Kind::Staff => vec![("head", head(cloud, profile))],
        Kind::Gun => {
            let muzzle = muzzle(cloud, profile);
            let mut found =
                vec![("muzzle", muzzle), ("trigger", gun::trigger(cloud)), ("sight", gun::sight(cloud, mesh, muzzle))];
            found.extend(gun::butt(cloud).map(|at| ("butt", at)));
            found
        }
        Kind::Arrow => {
            vec![("nock", Vec3::ZERO), ("head", furthest(Vec3::Y)), ("fletching", fletching(cloud, profile))]
        }
        Kind::Quiver => vec![("mouth", mouth(profile))],
        Kind::Prop => vec![("top", profile.centre_at(profile.bottom + profile.length))],
        Kind::Scope | Kind::Suppressor | Kind::Foregrip => attachment::sockets(kind, cloud),
        _ => Vec::new(),
    };
    found.into_iter().map(|(name, point)| (name.to_owned(), point)).collect()
}

/// The middle of what glows at the top, or else of the wide part there, or else the very end.
fn head(cloud: &Cloud, profile: &Profile) -> Vec3 {
    /// The share of the length above which a head is looked for, so that a wide grip or butt is not taken for it.
    const TOP: f32 = 0.6;
    /// A slice this many times as wide as the shaft is part of a head.
    const HEAD_WIDTH: f32 = 1.25;
    /// A head has more than one in this many of the model's points. Fewer are a speck.
    const SPECK: usize = 1000;

    let top = cloud.only(|point| point.at.y > profile.bottom + TOP * profile.length);
    let shaft = median(profile.plain_slices().iter().map(|slice| slice.outer.width())).unwrap_or(0.0);
    let is_wide = |at: Vec3| profile.slice_at(at.y).outer.width() > HEAD_WIDTH * shaft;
    let choices = [top.only(|point| point.glows), top.only(|point| is_wide(point.at))];
    let chosen = choices.into_iter().find(|points| points.0.len() > cloud.0.len() / SPECK);
    chosen.map_or_else(|| profile.centre_at(profile.bottom + profile.length), |points| points.centre())
}

/// Medians, so that a front sight does not lift it off the bore.
fn muzzle(cloud: &Cloud, profile: &Profile) -> Vec3 {
    /// The share of the length, back from the very front, that is the end of the barrel.
    const CROWN: f32 = 0.01;

    let front = profile.bottom + profile.length;
    let crown = cloud.only(|point| point.at.z > front - CROWN * profile.length);
    let middle = |axis: usize| median(crown.places().map(|at| at[axis])).unwrap_or(0.0);
    Vec3::new(middle(0), middle(1), front)
}

/// The outermost point of the cock feather.
fn fletching(cloud: &Cloud, profile: &Profile) -> Vec3 {
    /// The share of the length, from the nock, in which it is looked for, so that a broad head is not taken for it.
    const REAR: f32 = 0.4;

    let rear = cloud.places().filter(|at| at.y < REAR * profile.length);
    best_by(rear, |at| at.z).unwrap_or_default().with_x(0.0)
}

/// The middle of a quiver's rim.
fn mouth(profile: &Profile) -> Vec3 {
    /// The shares of the length that give the body's girth, clear of its foot and of any arrows.
    const BODY: [f32; 2] = [0.3, 0.7];
    /// Those in which the rim is looked for, from the bottom up.
    const TOP: [f32; 2] = [0.6, 1.0];
    /// The share of the body's girth below which what is left is arrows standing in it.
    const ARROWS: f32 = 0.7;
    /// Metres below the rim at which its centre is taken, since the rim itself may be cut on a slant.
    const BELOW_RIM: f32 = 0.03;
    /// Metres either side of there whose slices count.
    const BAND: f32 = 0.02;

    let girth = |slice: &Slice| slice.core.size.min_element();
    let body = median(profile.over(BODY).iter().map(girth)).unwrap_or(0.0);
    let rim = profile.over(TOP).iter().take_while(|slice| girth(slice) > ARROWS * body).last();
    let height = rim.map_or(profile.bottom + profile.length, |slice| slice.height);
    profile.centre_near(height - BELOW_RIM, BAND).with_y(height)
}
