//! A bow's axes and string.

use std::f32::consts::PI;

use glam::Vec3;
use haft_core::Grip;

use super::axes::{Axes, sweep};
use super::cloud::Cloud;
use super::handle::{self, MIDDLE_OF_THE_RISER};
use super::profile::Profile;
use super::readings::Readings;
use crate::geometry::mesh::bounds;
use crate::geometry::numbers::{best_by, median, quantile, range};

/// Slices of the length in which a string is looked for.
const SPANS: usize = 64;
/// A share of the bow's length. Anything thicker is no cord, even with its serving.
pub const THICKEST_CORD: f32 = 0.022;
/// A share of the bow's length. A cord runs free where it has this much air beside it.
const FREE_AIR: f32 = 0.012;
/// The least share of the slices in which a string runs free.
const LEAST_FREE_SHARE: f32 = 0.3;
/// A share of the bow's length. A thin thing this near to a line is on it. More lets a slender limb pass for a string.
const IN_LINE: f32 = 0.004;
/// A share of the bow's length. A line is tried only through thin things this far apart, as near ones aim it badly.
const SHORTEST_BASELINE: f32 = 0.25;

/// The straight line that a carved string follows, on an upright bow.
#[derive(Clone, Copy, Debug)]
pub struct Cord {
    /// The ends of the part that runs free of the limbs, lower first.
    pub ends: [Vec3; 2],
}

impl Cord {
    /// The point on its line at a height.
    pub fn at(&self, height: f32) -> Vec3 {
        self.ends[0].lerp(self.ends[1], (height - self.ends[0].y) / (self.ends[1].y - self.ends[0].y))
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        self.at(point.y).distance(point)
    }

    /// Looks for thin things in a row, in slices that also hold a limb. A recurve's tips are never in such a row.
    pub fn find(upright: &Cloud) -> Option<Self> {
        let [bottom, top] = upright.range(Vec3::Y);
        let length = top - bottom;
        let thin = thin_things(upright, bottom, length);
        let in_line =
            |cord: &Self| thin.iter().copied().filter(|&at| cord.distance(at) < IN_LINE * length).collect::<Vec<_>>();
        let pairs = thin.iter().flat_map(|&low| thin.iter().map(move |&high| Self { ends: [low, high] }));
        let long = pairs.filter(|cord| cord.ends[1].y - cord.ends[0].y > SHORTEST_BASELINE * length);
        let free = in_line(&best_by(long, |cord| in_line(cord).len() as f32)?);
        (free.len() as f32 >= LEAST_FREE_SHARE * SPANS as f32).then(|| Self::through(&free))
    }

    /// By least squares.
    fn through(points: &[Vec3]) -> Self {
        let centre = points.iter().sum::<Vec3>() / points.len() as f32;
        let trend: Vec3 = points.iter().map(|point| (point - centre) * (point.y - centre.y)).sum();
        let heights = range(points.iter().map(|point| point.y));
        Self { ends: heights.map(|height| centre + trend / trend.y * (height - centre.y)) }
    }
}

/// In each slice, the middle of every body that is no thicker than a cord and has less than half of its points.
fn thin_things(upright: &Cloud, bottom: f32, length: f32) -> Vec<Vec3> {
    let mut spans = vec![Vec::new(); SPANS];
    for at in upright.places() {
        let index = ((at.y - bottom) / length * SPANS as f32) as usize;
        spans[index.min(SPANS - 1)].push(at);
    }
    let mut thin = Vec::new();
    for points in &mut spans {
        points.sort_unstable_by(|a, b| a.z.total_cmp(&b.z));
        let bodies = points.chunk_by(|a, b| b.z - a.z < FREE_AIR * length);
        for body in bodies.filter(|body| 2 * body.len() < points.len()) {
            let [low, high] = bounds(body.iter().copied());
            if (high - low).with_y(0.0).max_element() < THICKEST_CORD * length {
                thin.push(low.midpoint(high));
            }
        }
    }
    thin
}

/// The limbs lie along the string, or from tip to tip, and the arrow flies from there towards the riser.
pub fn readings(cloud: &Cloud) -> Readings {
    /// The shares of the length in which a bow stands furthest from its string.
    const BELLY: [f32; 2] = [0.35, 0.65];
    /// What standing off by the whole length would count for. More never changes the answer, but doubts it less often.
    const BELLY_WEIGHT: f32 = 5.0;

    let [first, second, third] = cloud.principal_axes();
    let ends = limb_tips(cloud, first, second);
    let chord = (ends[1] - ends[0]).reject_from_normalized(third).normalize_or(first);
    let rough = Axes::new(chord, third.cross(chord));

    let upright = cloud.upright(rough.tip, rough.side);
    let ends = ends.map(|end| rough.source_from_item().transpose() * end);
    let cord = Cord::find(&upright).unwrap_or(Cord { ends });
    let profile = Profile::of(&upright);
    let middle = cord.at(profile.bottom + profile.length / 2.0);
    let belly = median(profile.over(BELLY).iter().map(|slice| slice.centre().z - middle.z)).unwrap_or(0.0);
    let tip = rough.source_from_item() * (cord.ends[1] - cord.ends[0]).normalize_or(Vec3::Y);
    Readings::only(Axes::new(tip, rough.side).with_tip_as_filed())
        .or_side_reversed(BELLY_WEIGHT * belly / profile.length)
}

/// The two points furthest apart in the plane of `first` and `second`.
fn limb_tips(cloud: &Cloud, first: Vec3, second: Vec3) -> [Vec3; 2] {
    /// Directions tried, a degree apart.
    const SWEEP: usize = 180;
    /// One point in this many is used to try them, for speed.
    const THINNING: usize = 4;

    let sparse = cloud.thinned(THINNING);
    let longest = best_by(sweep(first, second, PI, SWEEP), |&way| sparse.extent(way)).unwrap_or(first);
    [-1.0, 1.0].map(|end| best_by(cloud.places(), |at| end * at.dot(longest)).unwrap_or_default())
}

/// The profile without the string, whose serving would otherwise pull the grip towards it.
pub fn stave(upright: &Cloud) -> Profile {
    let Some(cord) = Cord::find(upright) else { return Profile::of(upright) };
    let clearance = THICKEST_CORD * upright.extent(Vec3::Y);
    let is_cord = |at: Vec3| (cord.ends[0].y..cord.ends[1].y).contains(&at.y) && cord.distance(at) < clearance;
    Profile::of(&upright.only(|point| !is_cord(point.at)))
}

pub fn grip(stave: &Profile) -> Option<Grip> {
    /// The shares of the length that are riser.
    const RISER: [f32; 2] = [0.4, 0.6];
    /// The quantile of the depths there that is the riser's own. It is low, since what crosses it only adds depth.
    const DEPTH_QUANTILE: f32 = 0.25;
    /// A slice this many times as deep holds something that crosses the riser, such as a nocked arrow.
    const CROSSED: f32 = 2.5;

    let usual = quantile(stave.over(RISER).iter().map(|slice| slice.outer.size.y), DEPTH_QUANTILE)?;
    let mut riser = stave.clone();
    riser.slices.retain(|slice| slice.outer.size.y < CROSSED * usual);
    let mut grip = handle::on_shaft(&riser, &MIDDLE_OF_THE_RISER)?;
    // A carved riser swells and dips, but the hand stays square to the arrow.
    grip.axis = Vec3::Y;
    Some(grip)
}
