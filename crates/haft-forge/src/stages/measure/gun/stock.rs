//! Tells a long gun from a pistol, and finds the butt that goes in the shoulder.

use std::ops::Range;

use glam::Vec3;

use super::outline::Outline;
use crate::geometry::mesh::bounds;
use crate::stages::measure::cloud::Cloud;

/// Metres. The largest revolvers are shorter than this, and a sawn-off shotgun is longer.
const LONGEST_PISTOL: f32 = 0.45;
/// Square metres, seen from the side: about twice the largest revolver's. More is too heavy to hold out in one hand.
const BULKIEST_PISTOL: f32 = 0.045;
/// Metres from the grip back to a butt. Less is a pistol's tang, and more is a tube that lies over the shoulder.
const LENGTH_OF_STOCK: Range<f32> = 0.16..0.55;
/// Metres from the very back within which surface is the butt plate, which may slant or be hollowed.
const PLATE_DEPTH: f32 = 0.035;
/// Metres above and below the plate's middle over which its surface is found.
const PLATE_BAND: f32 = 0.01;

/// `cloud` is in the item frame.
pub fn is_long(cloud: &Cloud) -> bool {
    let outline = Outline::of(cloud);
    outline.size.x > LONGEST_PISTOL || outline.area() > BULKIEST_PISTOL
}

/// The middle of the butt plate, if the gun has a stock. `cloud` is in the item frame.
pub fn butt(cloud: &Cloud) -> Option<Vec3> {
    let [back, _] = cloud.range(Vec3::Z);
    if !LENGTH_OF_STOCK.contains(&-back) || !is_long(cloud) {
        return None;
    }
    let plate = cloud.only(|point| point.at.z < back + PLATE_DEPTH);
    let [low, high] = bounds(plate.places());
    let middle = low.midpoint(high);
    let level_with_middle = plate.places().filter(|at| (at.y - middle.y).abs() < PLATE_BAND);
    Some(middle.with_z(level_with_middle.map(|at| at.z).reduce(f32::min).unwrap_or(back)))
}
