//! A quiver's mouth, and the side of it that hangs against the body.

use glam::Vec3Swizzles;

use super::Stood;
use crate::geometry::numbers::{median, quantile, range, spread};
use crate::stages::measure::axes::Axes;
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::profile::{Ends, Profile};
use crate::stages::measure::readings::Readings;
use crate::stages::measure::signs::LEAST_SIZE;

/// Where the mouth is wider than the foot.
const WIDTH: Ends = Ends { stretch: [0.0, 0.3], quantile: 0.8 };
/// Where it has more surface, from its lining or its arrows.
const SURFACE: Ends = Ends { stretch: [0.0, 0.3], quantile: 0.7 };
/// What being hollow for the whole length counts for, where each of those counts 1 at most.
const HOLLOW_WEIGHT: f32 = 3.0;
/// The share of the radius within which points are on the centre line, and not on a wall.
const CENTRE: f32 = 0.4;
/// The quantiles of the points that are taken as the two sides. A loop with less surface than they leave is missed.
const SIDES: [f32; 2] = [0.01, 0.99];

/// The mouth is the wider end, and is hollow or has arrows standing in it. The belt loop faces the body.
pub fn quiver(cloud: &Cloud) -> Readings {
    let stood = Stood::new(cloud);
    let width = stood.top_excess(WIDTH, |slice| slice.outer.size.element_sum());
    let surface = stood.top_excess(SURFACE, |slice| slice.area);
    let flat_side = stood.axes.source_from_item().x_axis;
    let axes = Axes::new(stood.axes.tip, flat_side).with_side_leaning(-loop_evidence(&stood));
    Readings::only(axes).or_tip_reversed(HOLLOW_WEIGHT * hollowness(&stood) + width + surface)
}

/// A share of the length: how much further the centre line runs clear from the top than from the bottom.
fn hollowness(stood: &Stood) -> f32 {
    let Profile { ref slices, bottom, length } = stood.profile;
    let radius = median(slices.iter().map(|slice| slice.core.size.min_element() / 2.0)).unwrap_or(0.0);
    let on_centre_line = stood.cloud.places().filter(|at| at.xz().length() < CENTRE * radius);
    let [low, high] = range(on_centre_line.map(|at| at.y));
    let (clear_above, clear_below) = (bottom + length - high, low - bottom);
    if low <= high { (clear_above - clear_below) / length } else { 0.0 }
}

/// Positive if it stands out further from its middle towards +X than towards -X.
fn loop_evidence(stood: &Stood) -> f32 {
    let across = stood.cloud.places().map(|at| at.x);
    let [left, right] = SIDES.map(|share| quantile(across.clone(), share).unwrap_or(0.0));
    let middle = median(across.clone()).unwrap_or(0.0);
    (right + left - 2.0 * middle) / spread(across).max(LEAST_SIZE)
}
