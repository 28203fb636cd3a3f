//! The axes of things built along a line: blades, hafted things, staffs, arrows and quivers.

mod arrow;
mod blade;
mod hafted;
mod quiver;

use std::f32::consts::PI;

use glam::{Affine3A, Vec3};

pub use self::arrow::arrow;
pub use self::blade::blade;
pub use self::hafted::{hafted, staff};
pub use self::quiver::quiver;
use super::axes::{Axes, sweep};
use super::cloud::{Cloud, principal_axes};
use super::profile::{Ends, Profile, Slice, centre_line, median_centre};
use crate::geometry::numbers::{best_by, contrast, median};

/// Beyond this many shaft radii from the centre line is a head or a vane.
const CLEAR_OF_SHAFT: f32 = 1.4;

/// Directions tried in the model's main plane. A double axe may be wider than it is long.
const SWEEP: usize = 24;
/// One point in this many is used to try them, for speed.
const THINNING: usize = 6;
/// A share of the length that is added to every slice's width, so that a few hair-thin ones cannot outvote the rest.
const WIDTH_PADDING: f32 = 0.05;
/// Times that the best direction is turned on to the line through its slices. Each slices it more squarely.
const STRAIGHTENINGS: usize = 2;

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
        let mut axes = slenderest(cloud);
        for _ in 0..STRAIGHTENINGS {
            let plain = Profile::of(&cloud.upright(axes.tip, axes.side)).plain_slices();
            axes = Axes::new(axes.source_from_item() * centre_line(&plain), axes.side);
        }
        let centred = Self::on(cloud, axes).cloud;
        let widest = principal_axes(centred.places().map(|at| at.with_y(0.0)))[0];
        Self::on(cloud, Axes::new(axes.tip, axes.source_from_item() * widest))
    }

    fn on(cloud: &Cloud, axes: Axes) -> Self {
        let upright = cloud.upright(axes.tip, axes.side);
        let plain = Profile::of(&upright).plain_slices();
        let cloud = upright.moved(Affine3A::from_translation(-median_centre(plain.iter())));
        let shaft_radius = median(plain.iter().map(|slice| slice.outer.width() / 2.0)).unwrap_or(0.0);
        Self { axes, profile: Profile::of(&cloud), cloud, shaft_radius }
    }

    /// From -1 to 1, as `value` is smaller or larger at the top than at the bottom.
    fn top_excess(&self, ends: Ends, value: impl Fn(&Slice) -> f32) -> f32 {
        let [bottom, top] = self.profile.at_both_ends(ends, value);
        contrast(top, bottom)
    }
}

/// Along the centre line, either way up.
pub fn profile(cloud: &Cloud) -> Profile {
    Stood::new(cloud).profile
}

/// Roughly the way up in which the most slices are narrow.
fn slenderest(cloud: &Cloud) -> Axes {
    let [first, second, third] = cloud.principal_axes();
    let sparse = cloud.thinned(THINNING);
    let slenderness = |&tip: &Vec3| {
        let Profile { slices, length, .. } = Profile::of(&sparse.upright(tip, third.cross(tip)));
        // By its area, a haft counts for more than the still thinner arms of a pick.
        slices.iter().map(|slice| slice.area.sqrt() * length / (slice.outer.width() + WIDTH_PADDING * length)).sum()
    };
    let tip = best_by(sweep(first, second, PI, SWEEP), slenderness).unwrap_or(first);
    Axes::new(tip, third.cross(tip))
}
