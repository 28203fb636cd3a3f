//! The places on a gun's surface where attachments go, where the trigger finger rests, and where shells leave.

use std::collections::BTreeMap;

use glam::Vec3;
use haft_core::Item;

use crate::geometry::numbers::{best_by, median};
use crate::stages::measure::cloud::Cloud;

/// Metres from a line within which the cloud's points are on it.
const PROBE: f32 = 0.004;
/// Metres ahead of the trigger: the middle of a receiver's top, and of its port.
const TO_RAIL: f32 = 0.03;
const TO_PORT: f32 = 0.025;
/// Metres either side of a rail's middle at which its height is taken, so that one sight or screw does not count.
const RAIL_STATIONS: [f32; 5] = [-0.03, -0.015, 0.0, 0.015, 0.03];
/// The share of the way from a pistol's trigger to its muzzle at which its rail is, clear of the guard.
const PISTOL_RAIL: f32 = 0.7;
/// Metres from the muzzle to the middle of a bayonet's handle.
const TO_LUG: Vec3 = Vec3::new(0.0, -0.026, -0.055);
/// Metres above the trigger at which a finger may rest, lowest first.
const REST_HEIGHTS: [f32; 3] = [0.022, 0.03, 0.04];

/// All is in the item frame. The sockets that a spec has `stated` count before the item's measured ones.
pub fn fittings(cloud: &Cloud, item: &Item, stated: &BTreeMap<String, Vec3>) -> Vec<(String, Vec3)> {
    let socket = |name: &str| stated.get(name).or(item.sockets.get(name)).copied().unwrap_or_default();
    let (muzzle, trigger) = (socket("muzzle"), socket("trigger"));
    let surface = |through: Vec3, way: Vec3| {
        let on_line = cloud.places().filter(|at| (at - through).reject_from_normalized(way).length() < PROBE);
        Some(through + way * (best_by(on_line, |at| at.dot(way))? - through).dot(way))
    };
    let rail = |ahead: f32, way: Vec3| {
        let heights = RAIL_STATIONS.iter().filter_map(|step| Some(surface(muzzle.with_z(ahead + step), way)?.y));
        Some(Vec3::new(muzzle.x, median(heights)?, ahead))
    };
    let under = item.grips.get(1).map_or(trigger.z + PISTOL_RAIL * (muzzle.z - trigger.z), |grip| grip.point.z);
    let found = [
        ("top_rail", rail(trigger.z + TO_RAIL, Vec3::Y)),
        ("under_rail", rail(under, Vec3::NEG_Y)),
        ("lug", Some(muzzle + TO_LUG)),
        ("finger_rest", REST_HEIGHTS.iter().find_map(|height| surface(trigger + Vec3::Y * height, Vec3::X))),
        ("ejection", surface(muzzle.with_z(trigger.z + TO_PORT), Vec3::NEG_X)),
    ];
    found.into_iter().filter_map(|(name, point)| Some((name.to_owned(), point?))).collect()
}
