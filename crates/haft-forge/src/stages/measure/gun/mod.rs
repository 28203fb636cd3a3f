//! A gun's bore, grips, trigger and butt, from its outline seen from the side.

mod grip;
mod outline;
mod prod;
mod stock;
mod support;
mod trigger;

use glam::Vec3;
use haft_core::Kind;

pub use self::grip::{grip, grip_near};
use self::outline::Outline;
use self::prod::{Prod, prod};
pub use self::stock::{butt, is_long};
pub use self::support::support;
pub use self::trigger::trigger;
use super::axes::Axes;
use super::cloud::Cloud;
use super::profile::{Ends, Profile, median_centre};
use super::signs::{LEAST_SIZE, Ramp};
use crate::geometry::numbers::{bell, best_by, contrast};

/// The bore runs along the most surface. Of the four ways round, the right one has a grip below the bore and to the
/// rear, and its slim end in front.
pub fn axes(cloud: &Cloud) -> Axes {
    if let Some(prod) = prod(cloud) {
        return crossbow_axes(cloud, &prod);
    }
    let [first, second, third] = cloud.principal_axes();
    let thin = cloud.flat_side(third);
    let length = second.cross(thin).normalize_or(first);
    let height = second.reject_from(thin).normalize_or(second);
    let bore = bore(cloud, length, height, thin);

    let ways = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
    let mut scored = ways.map(|[up, forward]| {
        let axes = Axes::new(thin.cross(bore).normalize() * up, bore * forward);
        (plausibility(&cloud.upright(axes.tip, axes.side)), axes)
    });
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best_score, best) = scored[0];
    let lead_over_reversed = |axis: fn(&Axes) -> Vec3| {
        let rival = scored.iter().find(|(_, other)| axis(other).dot(axis(&best)) < 0.0);
        rival.map_or(1.0, |(score, _)| best_score - score)
    };
    best.with_tip_evidence(lead_over_reversed(|axes| axes.tip)).with_side_evidence(lead_over_reversed(|axes| axes.side))
}

/// The prod is in front, so only which way is up is left to find.
fn crossbow_axes(cloud: &Cloud, &Prod { across, forward }: &Prod) -> Axes {
    let bore = bore(cloud, forward, across.cross(forward), across);
    let up = across.cross(bore);
    let [upright, inverted] = [up, -up].map(|tip| plausibility(&cloud.upright(tip, bore)));
    Axes::new(up, bore).with_tip_evidence(upright - inverted)
}

/// Slices from the butt to the muzzle, in which Z is downwards.
pub fn profile(upright: &Cloud) -> Profile {
    Profile::of(&upright.moved(Profile::from_item(Kind::Gun)))
}

/// The direction, either way round, between `length` and `height` that the most surface runs along.
fn bore(cloud: &Cloud, length: Vec3, height: Vec3, thin: Vec3) -> Vec3 {
    /// The cosine from `thin` past which surface is a flat side. That runs along every direction tried, so is left out.
    const FLAT_SIDE: f32 = 0.85;
    /// The sine of the angle between a surface and the direction tried. It counts within about two degrees.
    const RUNS_ALONG: Ramp = Ramp { none: 0.03, full: 0.0 };
    /// Degrees from `length` at which surface counts about a third as much, so that a barrel beats a grip.
    const LATITUDE: f32 = 60.0;
    /// Whole degrees that are tried either side of `length`.
    const SWEEP: i32 = 45;
    /// Each degree either side of the best of them is then tried in this many steps.
    const FINE_STEPS: i32 = 10;

    let rims = cloud.normals_across(thin, FLAT_SIDE);
    let direction = |degrees: f32| length * degrees.to_radians().cos() + height * degrees.to_radians().sin();
    let support = |&degrees: &f32| {
        let bore = direction(degrees);
        let along: f32 = rims.iter().map(|normal| RUNS_ALONG.at(normal.dot(bore).abs())).sum();
        along * bell(degrees, LATITUDE)
    };
    let coarse = best_by((-SWEEP..=SWEEP).map(|step| step as f32), support).unwrap_or(0.0);
    let fine_step = 1.0 / FINE_STEPS as f32;
    let nearby = (-FINE_STEPS..=FINE_STEPS).map(|step| coarse + fine_step * step as f32);
    direction(best_by(nearby, support).unwrap_or(coarse))
}

/// How much it is like a gun this way round: it has a grip, and its butt is taller and lower than its muzzle.
fn plausibility(upright: &Cloud) -> f32 {
    /// Where the heights of the two ends are compared.
    const TALLNESS: Ends = Ends { stretch: [0.0, 0.2], quantile: 0.6 };
    /// What that counts for, where a perfect grip counts 1.
    const TALLNESS_WEIGHT: f32 = 0.6;
    /// The very ends, where a long gun's butt plate is far taller than its muzzle. A pistol may end in a spur.
    const PLATE: Ends = Ends { stretch: [0.0, 0.02], quantile: 0.5 };
    /// The shares of the length whose middle is the butt's level.
    const BUTT: [f32; 2] = [0.0, 0.15];
    /// The same for the muzzle.
    const MUZZLE: [f32; 2] = [0.9, 1.0];

    let profile = profile(upright);
    let grip = grip::best(&Outline::of(upright)).map_or(0.0, |(score, _)| score);
    let [butt, muzzle] = profile.at_both_ends(TALLNESS, |slice| slice.outer.size.y);
    let [butt_drop, muzzle_drop] = [BUTT, MUZZLE].map(|stretch| median_centre(profile.over(stretch).iter()).z);
    let droop = (butt_drop - muzzle_drop) / upright.extent(Vec3::Y).max(LEAST_SIZE);
    let [plate, crown] = profile.at_both_ends(PLATE, |slice| slice.outer.size.y);
    let stocked = (1.0 - grip::PISTOL_SIZED.at(profile.length)) * contrast(plate, crown);
    grip + TALLNESS_WEIGHT * (contrast(butt, muzzle) + stocked) + droop
}
