//! The axes of things built along a line: blades, hafted things, staffs, arrows and quivers.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::axes::Axes;
use super::cloud::{Cloud, Point, principal_axes};
use super::profile::{Profile, Slice, centre_line, median_centre};
use crate::geometry::numbers::{best_by, contrast, mean, median, quantile, range, spread};

/// Directions tried in the model's main plane. A double axe may be wider than it is long.
const SWEEP: usize = 24;
/// Metres. Nothing longer is a wand or a screwdriver, whose thick end is its handle.
const LONGEST_WAND: f32 = 0.45;
/// Metres. A hand does not close on anything wider.
const WIDEST_HANDLE: f32 = 0.06;
/// Beyond this many shaft radii from the centre line is a head or a vane.
const CLEAR_OF_SHAFT: f32 = 1.4;

/// A model stood on its centre line, either way up, with its widest spread along Z.
struct Stood {
    axes: Axes,
    /// With the centre line as the Y axis.
    cloud: Cloud,
    profile: Profile,
    shaft_radius: f32,
}

impl Stood {
    fn new(cloud: &Cloud) -> Self {
        let [first, second, third] = cloud.principal_axes();
        let sparse = cloud.thinned(6);
        let turned = (0..SWEEP).map(|step| Vec2::from_angle(PI * step as f32 / SWEEP as f32));
        let slenderness = |&tip: &Vec3| {
            let profile = Profile::of(&sparse.upright(tip, third.cross(tip)));
            profile.slices.iter().map(|slice| profile.length / (slice.outer.width() + 0.05 * profile.length)).sum()
        };
        let tip = best_by(turned.map(|turn| first * turn.x + second * turn.y), slenderness).unwrap_or(first);
        let mut axes = Axes::new(tip, third.cross(tip));
        for _ in 0..2 {
            let line = centre_line(&Profile::of(&cloud.upright(axes.tip, axes.side)).plain_slices());
            axes = Axes::new(axes.source_from_item() * line, axes.side);
        }
        let centred = Self::on(cloud, axes).cloud;
        let widest = principal_axes(centred.places().map(|at| at.with_y(0.0)))[0];
        Self::on(cloud, Axes::new(axes.tip, axes.source_from_item() * widest))
    }

    fn on(cloud: &Cloud, axes: Axes) -> Self {
        let upright = cloud.upright(axes.tip, axes.side);
        let plain = Profile::of(&upright).plain_slices();
        let cloud = upright.moved(glam::Affine3A::from_translation(-median_centre(plain.iter())));
        let shaft_radius = median(plain.iter().map(|slice| slice.outer.width() / 2.0)).unwrap_or(0.0);
        Self { axes, profile: Profile::of(&cloud), cloud, shaft_radius }
    }

    /// From -1 to 1, as `value` is smaller or larger at the top than at the bottom.
    fn top_excess(&self, stretch: [f32; 2], share: f32, value: impl Fn(&Slice) -> f32) -> f32 {
        let [bottom, top] = self.profile.at_both_ends(stretch, share, value);
        contrast(top, bottom)
    }

    /// Positive if +Z is an edge or a face rather than a poll or a spike: if it is the taller at its far end.
    fn edge_evidence(&self) -> f32 {
        let bite = |side: f32| {
            let reach = range(self.cloud.places().map(|at| at.z * side))[1];
            // The outside of a hook's bend is no face.
            if reach - self.shaft_radius < 0.3 * (self.cloud.extent(Vec3::Z) - reach - self.shaft_radius) {
                return 0.0;
            }
            let far_end =
                self.cloud.places().filter(|at| at.z * side > (0.8 * reach).max(CLEAR_OF_SHAFT * self.shaft_radius));
            let mut rows: Vec<_> = far_end.map(|at| (at.y / self.profile.length * 200.0) as i32).collect();
            rows.sort_unstable();
            rows.dedup();
            rows.len() as f32 * (reach - self.shaft_radius).max(0.0).sqrt()
        };
        contrast(bite(1.0), bite(-1.0))
    }
}

/// The point is the thin, flat end, far from the guard.
pub fn blade(cloud: &Cloud) -> Axes {
    let rough = Stood::new(cloud);
    // The flats say which way is thin, where a disc guard or side rings would mislead.
    let thin = principal_axes(rough.cloud.0.iter().map(|point| point.normal.with_y(0.0)))[0];
    let stood = Stood::on(cloud, Axes::new(rough.axes.tip, rough.axes.source_from_item() * thin.cross(Vec3::Y)));

    let thickness = stood.top_excess([0.02, 0.3], 0.6, |slice| slice.core.size.x);
    let roundness = stood.top_excess([0.05, 0.25], 0.5, |slice| slice.core.size.x / slice.core.width().max(1e-6));
    let bluntness = stood.top_excess([0.0, 0.03], 0.5, |slice| slice.outer.size.element_sum());
    let guard = stood.top_excess([0.05, 0.45], 1.0, |slice| slice.outer.width());
    let tip_evidence = -(thickness + roundness + bluntness + guard) / 3.0;

    let [hilt, blade] = if tip_evidence > 0.0 { [[0.02, 0.25], [0.45, 0.95]] } else { [[0.75, 0.98], [0.05, 0.55]] };
    let [hilt, blade] = [hilt, blade].map(|[start, end]| stood.profile.between(start, end));
    stood.axes.with_tip_evidence(tip_evidence).with_side_leaning(cutting_edge_evidence(&stood.cloud, hilt, blade))
}

/// The edge is where the flats converge. On a blade of even thickness it is on the outside of the curve, or hangs
/// below the handle.
fn cutting_edge_evidence(cloud: &Cloud, hilt: &[Slice], blade: &[Slice]) -> f32 {
    let (Some(first), Some(last)) = (blade.first(), blade.last()) else { return 0.0 };
    let size = |axis: usize| median(blade.iter().map(|slice| slice.core.size[axis])).unwrap_or(0.0).max(1e-6);
    let on_flats = |point: &&Point| (first.height..last.height).contains(&point.at.y) && point.normal.x.abs() > 0.6;
    let wedge = mean(cloud.0.iter().filter(on_flats).map(|point| point.normal.z)) * size(1) / size(0);
    let chord = |slice: &Slice| {
        first.centre().lerp(last.centre(), (slice.height - first.height) / (last.height - first.height + 1e-6))
    };
    let curve = mean(blade.iter().map(|slice| slice.centre().z - chord(slice).z)) / size(1);
    let drop = (median_centre(blade.iter()).z - median_centre(hilt.iter()).z) / size(1);
    4.0 * wedge + curve + 0.3 * drop.clamp(-0.5, 0.5)
}

/// The head is the bulky end, unless the whole thing is a wand.
pub fn hafted(cloud: &Cloud) -> Axes {
    let stood = Stood::new(cloud);
    let bulk = stood.top_excess([0.0, 0.4], 0.95, |slice| slice.outer.width());
    let girth = stood.top_excess([0.05, 0.4], 0.4, |slice| slice.outer.width());
    let widest = range(stood.profile.slices.iter().map(|slice| slice.outer.width()))[1];
    let is_wand = stood.profile.length < LONGEST_WAND && widest < WIDEST_HANDLE.min(0.2 * stood.profile.length);
    // A wand's ornament is short, and its handle long.
    let evidence = if is_wand && girth.abs() > 0.08 { -girth } else { bulk };
    stood.axes.with_tip_evidence(evidence).with_side_leaning(stood.edge_evidence())
}

/// The head is the end that is wide for longer.
pub fn staff(cloud: &Cloud) -> Axes {
    let stood = Stood::new(cloud);
    let width = |slice: &Slice| slice.outer.width();
    let evidence = stood.top_excess([0.0, 0.25], 0.95, width) + stood.top_excess([0.0, 0.2], 0.7, width);
    stood.axes.with_tip_evidence(evidence).with_side_leaning(stood.edge_evidence())
}

/// The butt is the blunt end, with the more surface and the longer run of it clear of the shaft.
pub fn arrow(cloud: &Cloud) -> Axes {
    let stood = Stood::new(cloud);
    let ends = [stood.profile.between(0.0, 0.3), stood.profile.between(0.7, 1.0)];
    let [bottom, top] = ends.map(|slices| slices.iter().map(|slice| slice.area).sum::<f32>());
    let is_wide = |slice: &&Slice| slice.outer.width() > 2.0 * CLEAR_OF_SHAFT * stood.shaft_radius;
    let [low_run, high_run] = ends.map(|slices| slices.iter().filter(is_wide).count() as f32 + 2.0);
    let bluntness = stood.top_excess([0.0, 0.01], 0.5, |slice| slice.outer.size.min_element());
    let evidence = -(contrast(top, bottom) + contrast(high_run, low_run) + bluntness) / 2.0;

    let is_vane =
        |point: &Point| point.at.y * evidence < 0.0 && point.at.xz().length() > CLEAR_OF_SHAFT * stood.shaft_radius;
    let side = cock_feather(&stood.cloud.only(is_vane)).unwrap_or(Vec3::Z);
    Axes::new(stood.axes.tip, stood.axes.source_from_item() * side).with_tip_evidence(evidence)
}

/// The direction of the vane that looks least like the others.
fn cock_feather(vanes: &Cloud) -> Option<Vec3> {
    const TRIED: usize = 72;
    let vane = |step: usize| {
        let way = Vec2::from_angle(TAU * step as f32 / TRIED as f32);
        vanes.only(|point| point.at.xz().normalize_or_zero().dot(way) > 0.97)
    };
    let look = |cloud: &Cloud| cloud.0.iter().map(|point| point.look).sum::<glam::Vec4>() / cloud.0.len().max(1) as f32;
    let usual = look(vanes);
    let oddest = best_by((0..TRIED).map(vane), |vane| vane.0.len() as f32 * (0.1 + look(vane).distance(usual)))?;
    oddest.centre().with_y(0.0).try_normalize()
}

/// The mouth is the wider end, and is hollow or has arrows standing in it. The belt loop faces the body.
pub fn quiver(cloud: &Cloud) -> Axes {
    let stood = Stood::new(cloud);
    let radius = median(stood.profile.slices.iter().map(|slice| slice.core.size.min_element() / 2.0)).unwrap_or(0.0);
    let [low, high] = range(stood.cloud.places().filter(|at| at.xz().length() < 0.4 * radius).map(|at| at.y));
    let Profile { bottom, length, .. } = stood.profile;
    let hollowness = if low <= high { ((bottom + length - high) - (low - bottom)) / length } else { 0.0 };
    let width = stood.top_excess([0.0, 0.3], 0.8, |slice| slice.outer.size.element_sum());
    let surface = stood.top_excess([0.0, 0.3], 0.7, |slice| slice.area);

    let across = stood.cloud.places().map(|at| at.x);
    let bulge = |share| quantile(across.clone(), share).unwrap_or(0.0);
    let loop_side = (bulge(0.99) + bulge(0.01) - 2.0 * bulge(0.5)) / spread(across.clone()).max(1e-6);
    let flat_side = stood.axes.source_from_item().x_axis;
    Axes::new(stood.axes.tip, flat_side)
        .with_tip_evidence(3.0 * hollowness + width + surface)
        .with_side_leaning(-loop_side)
}
