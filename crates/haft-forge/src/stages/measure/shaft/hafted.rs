//! The head of a hafted thing or a staff, and the side of it that strikes.

use glam::Vec3;

use super::{CLEAR_OF_SHAFT, Stood};
use crate::geometry::numbers::{contrast, range};
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::profile::{Ends, Profile, Slice};
use crate::stages::measure::readings::{ODDS_OF_A_CLEAR_SIGN, Readings};

/// The head is the bulky end, unless the whole thing is a wand, which only its true `length` can tell.
pub fn hafted(cloud: &Cloud, length: f32) -> Readings {
    /// Nearly the widest slice towards each end, which finds even a short head.
    const BULK: Ends = Ends { stretch: [0.0, 0.4], quantile: 0.95 };
    /// An ordinary slice towards each end, which passes over a wand's short ornament and finds its long handle.
    const GIRTH: Ends = Ends { stretch: [0.05, 0.4], quantile: 0.4 };
    /// The contrast of girths, about a sixth thicker, from which a wand has a handle. With less, its bulk decides.
    const CLEAR_HANDLE: f32 = 0.08;

    let stood = Stood::new(cloud);
    let bulk = stood.top_excess(BULK, width);
    let girth = stood.top_excess(GIRTH, width);
    let as_wand = if is_wand(&stood.profile, length) && girth.abs() > CLEAR_HANDLE { -girth - bulk } else { 0.0 };
    let readings = Readings::only(stood.axes.with_side_leaning(edge_evidence(&stood))).or_tip_reversed(bulk);
    readings.hinted(|axes| ODDS_OF_A_CLEAR_SIGN * as_wand * axes.tip.dot(stood.axes.tip) / 2.0)
}

/// The head is the end that is wide for longer.
pub fn staff(cloud: &Cloud) -> Readings {
    /// Nearly the widest slice at each end.
    const WIDEST: Ends = Ends { stretch: [0.0, 0.25], quantile: 0.95 };
    /// A width that a head keeps up, and a short ferrule does not.
    const KEPT_UP: Ends = Ends { stretch: [0.0, 0.2], quantile: 0.7 };

    let stood = Stood::new(cloud);
    let evidence = stood.top_excess(WIDEST, width) + stood.top_excess(KEPT_UP, width);
    Readings::only(stood.axes.with_side_leaning(edge_evidence(&stood))).or_tip_reversed(evidence)
}

fn width(slice: &Slice) -> f32 {
    slice.outer.width()
}

/// Whether it is a wand or a screwdriver, whose thick end is its handle.
fn is_wand(profile: &Profile, length: f32) -> bool {
    /// Metres. Nothing longer is one.
    const LONGEST: f32 = 0.45;
    /// Metres. A hand does not close on anything wider.
    const WIDEST_HANDLE: f32 = 0.06;
    /// A share of the length. Anything wider is a head, however small the whole thing is.
    const STOUTEST: f32 = 0.2;

    let [_, widest] = range(profile.slices.iter().map(width));
    length < LONGEST && widest / profile.length < STOUTEST.min(WIDEST_HANDLE / length)
}

/// Positive if +Z is an edge or a face rather than a poll or a spike: if it is the taller at its far end.
fn edge_evidence(stood: &Stood) -> f32 {
    contrast(bite(stood, 1.0), bite(stood, -1.0))
}

/// How tall one side's far end is, and a little of how far it stands out. `side` is the sign of its Z.
fn bite(stood: &Stood, side: f32) -> f32 {
    /// A side that stands out less than this share of what the other does is no face, like the outside of a hook.
    const LEAST_STANDING_OUT: f32 = 0.3;
    /// The share of a side's reach beyond which is its far end.
    const FAR_END: f32 = 0.8;
    /// Rows in the model's length. Height is the count of those filled, so the air between two spikes is not in it.
    const ROWS: f32 = 200.0;

    let Stood { cloud, profile, shaft_radius, .. } = stood;
    let [_, reach] = range(cloud.places().map(|at| at.z * side));
    let stands_out = reach - shaft_radius;
    let other_stands_out = cloud.extent(Vec3::Z) - reach - shaft_radius;
    if stands_out < LEAST_STANDING_OUT * other_stands_out {
        return 0.0;
    }
    let start = (FAR_END * reach).max(CLEAR_OF_SHAFT * shaft_radius);
    let far_end = cloud.places().filter(|at| at.z * side > start);
    let mut rows: Vec<_> = far_end.map(|at| (at.y / profile.length * ROWS) as i32).collect();
    rows.sort_unstable();
    rows.dedup();
    rows.len() as f32 * stands_out.max(0.0).sqrt()
}
