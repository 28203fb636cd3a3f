//! A blade's point and cutting edge.

use glam::Vec3;

use super::Stood;
use crate::geometry::numbers::{mean, median};
use crate::stages::measure::axes::Axes;
use crate::stages::measure::cloud::{Cloud, Point, principal_axes};
use crate::stages::measure::profile::{Ends, Slice, median_centre, mirrored};
use crate::stages::measure::readings::Readings;
use crate::stages::measure::signs::LEAST_SIZE;

/// The shares of the length, from the butt, that are taken to be hilt.
const HILT: [f32; 2] = [0.02, 0.25];
/// Those that are taken to be blade, clear of the guard and the point.
const BLADE: [f32; 2] = [0.45, 0.95];

/// The point is the thin, flat end, far from the guard.
pub fn blade(cloud: &Cloud) -> Readings {
    let rough = Stood::new(cloud);
    // The flats say which way is thin, where a disc guard or side rings would mislead.
    let thin = principal_axes(rough.cloud.0.iter().map(|point| point.normal.with_y(0.0)))[0];
    let wide = rough.axes.source_from_item() * thin.cross(Vec3::Y);
    let stood = Stood::on(cloud, Axes::new(rough.axes.tip, wide));

    let point = point_evidence(&stood);
    let from_butt = |stretch| stood.profile.over(if point > 0.0 { stretch } else { mirrored(stretch) });
    let edge = cutting_edge_evidence(&stood.cloud, from_butt(HILT), from_butt(BLADE));
    Readings::only(stood.axes.with_side_leaning(edge)).or_tip_reversed(point)
}

/// Positive if the point is at the top. Each of four signs marks the hilt.
fn point_evidence(stood: &Stood) -> f32 {
    /// Where a hilt is thicker than a blade.
    const THICKNESS: Ends = Ends { stretch: [0.02, 0.3], quantile: 0.6 };
    /// Where it is rounder: the handle, without the pommel.
    const ROUNDNESS: Ends = Ends { stretch: [0.05, 0.25], quantile: 0.5 };
    /// The very ends, where a pommel is blunter than a point.
    const BLUNTNESS: Ends = Ends { stretch: [0.0, 0.03], quantile: 0.5 };
    /// The widest slice of nearly each half, which in the hilt's is the guard.
    const GUARD: Ends = Ends { stretch: [0.05, 0.45], quantile: 1.0 };
    /// What their sum is divided by. More never changes the answer, but puts it in doubt more often.
    const CAUTION: f32 = 3.0;

    let thickness = stood.top_excess(THICKNESS, |slice| slice.core.size.x);
    let roundness = stood.top_excess(ROUNDNESS, |slice| slice.core.size.x / slice.core.width().max(LEAST_SIZE));
    let bluntness = stood.top_excess(BLUNTNESS, |slice| slice.outer.size.element_sum());
    let guard = stood.top_excess(GUARD, |slice| slice.outer.width());
    -(thickness + roundness + bluntness + guard) / CAUTION
}

/// The edge is where the flats converge. On a blade of even thickness it is on the outside of the curve, or hangs
/// below the handle.
fn cutting_edge_evidence(cloud: &Cloud, hilt: &[Slice], blade: &[Slice]) -> f32 {
    /// The cosine from the thin direction within which surface is one of the flats.
    const FLAT: f32 = 0.6;
    /// What the flats' converging counts for, where a curve as deep as the blade is wide counts 1. It is the surest.
    const WEDGE_WEIGHT: f32 = 4.0;
    /// What hanging below the handle counts for, for each width of the blade.
    const DROP_WEIGHT: f32 = 0.3;
    /// The most widths of that which count, so that it only settles what the other signs leave open.
    const MOST_DROP: f32 = 0.5;

    let (Some(first), Some(last)) = (blade.first(), blade.last()) else { return 0.0 };
    let size = |axis: usize| median(blade.iter().map(|slice| slice.core.size[axis])).unwrap_or(0.0).max(LEAST_SIZE);
    let [thickness, width] = [0, 1].map(size);

    let on_flats = |point: &&Point| (first.height..last.height).contains(&point.at.y) && point.normal.x.abs() > FLAT;
    let wedge = mean(cloud.0.iter().filter(on_flats).map(|point| point.normal.z)) * width / thickness;

    let length = last.height - first.height + LEAST_SIZE;
    let chord = |slice: &Slice| first.centre().lerp(last.centre(), (slice.height - first.height) / length);
    let curve = mean(blade.iter().map(|slice| slice.centre().z - chord(slice).z)) / width;

    let drop = (median_centre(blade.iter()).z - median_centre(hilt.iter()).z) / width;
    WEDGE_WEIGHT * wedge + curve + DROP_WEIGHT * drop.clamp(-MOST_DROP, MOST_DROP)
}
