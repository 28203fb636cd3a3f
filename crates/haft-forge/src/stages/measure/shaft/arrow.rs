//! An arrow's head and cock feather.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{CLEAR_OF_SHAFT, Stood};
use crate::geometry::numbers::{best_by, contrast};
use crate::stages::measure::axes::Axes;
use crate::stages::measure::cloud::{Cloud, Point, mean_look};
use crate::stages::measure::profile::{Ends, Slice, mirrored};
use crate::stages::measure::readings::Readings;

/// The butt is the blunt end, with the more surface and the longer run of it clear of the shaft.
pub fn arrow(cloud: &Cloud) -> Readings {
    let stood = Stood::new(cloud);
    let evidence = head_evidence(&stood);
    let is_vane = |point: &Point| {
        let is_in_rear_half = point.at.y * evidence < 0.0;
        is_in_rear_half && point.at.xz().length() > CLEAR_OF_SHAFT * stood.shaft_radius
    };
    let side = cock_feather(&stood.cloud.only(is_vane)).unwrap_or(Vec3::Z);
    Readings::only(Axes::new(stood.axes.tip, stood.axes.source_from_item() * side)).or_tip_reversed(evidence)
}

/// Positive if the head is at the top. Each of three signs marks the butt.
fn head_evidence(stood: &Stood) -> f32 {
    /// The shares of the length, from either end, that hold all of the vanes or all of the head.
    const END: [f32; 2] = [0.0, 0.3];
    /// Slices added to each end's count of wide ones, so that one against none is weak evidence.
    const RUN_PADDING: f32 = 2.0;
    /// The very ends, where a nock is blunter than a point.
    const BLUNTNESS: Ends = Ends { stretch: [0.0, 0.01], quantile: 0.5 };
    /// What the signs' sum is divided by. More never changes the answer, but puts it in doubt more often.
    const CAUTION: f32 = 2.0;

    let ends = [END, mirrored(END)].map(|stretch| stood.profile.over(stretch));
    let [bottom_area, top_area] = ends.map(|slices| slices.iter().map(|slice| slice.area).sum::<f32>());
    let is_wide = |slice: &&Slice| slice.outer.width() > 2.0 * CLEAR_OF_SHAFT * stood.shaft_radius;
    let [bottom_run, top_run] = ends.map(|slices| slices.iter().filter(is_wide).count() as f32 + RUN_PADDING);
    let bluntness = stood.top_excess(BLUNTNESS, |slice| slice.outer.size.min_element());
    -(contrast(top_area, bottom_area) + contrast(top_run, bottom_run) + bluntness) / CAUTION
}

/// The direction of the vane that looks least like the others.
fn cock_feather(vanes: &Cloud) -> Option<Vec3> {
    /// Directions tried round the shaft.
    const TRIED: usize = 72;
    /// The cosine of the angle, about 14 degrees, from such a direction within which points are of one vane.
    const ONE_VANE: f32 = 0.97;
    /// Added to each vane's distance from the usual look, so that where all look alike the fullest is taken.
    const LEAST_ODDNESS: f32 = 0.1;

    let vane = |step: usize| {
        let way = Vec2::from_angle(TAU * step as f32 / TRIED as f32);
        vanes.only(|point| point.at.xz().normalize_or_zero().dot(way) > ONE_VANE)
    };
    let usual = mean_look(&vanes.0);
    let oddness = |vane: &Cloud| LEAST_ODDNESS + mean_look(&vane.0).distance(usual);
    let oddest = best_by((0..TRIED).map(vane), |vane| vane.0.len() as f32 * oddness(vane))?;
    oddest.centre().with_y(0.0).try_normalize()
}
