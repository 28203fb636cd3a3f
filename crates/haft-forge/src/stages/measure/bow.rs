//! A bow's axes and string.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use haft_core::Grip;

use super::axes::Axes;
use super::cloud::Cloud;
use super::handle::{self, MIDDLE_OF_THE_RISER};
use super::profile::Profile;
use crate::geometry::numbers::{best_by, median, quantile, range};

/// Slices of the length in which a string is looked for.
const SPANS: usize = 64;
/// A share of the bow's length. Anything thicker is no cord, even with its serving.
pub const THICKEST_CORD: f32 = 0.022;
/// A share of the bow's length. A cord runs free where it has this much air beside it.
const FREE_AIR: f32 = 0.012;
/// The least share of the slices in which a string runs free.
const LEAST_FREE_SHARE: f32 = 0.3;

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
        let mut spans = vec![Vec::new(); SPANS];
        upright
            .places()
            .for_each(|at| spans[(((at.y - bottom) / length * SPANS as f32) as usize).min(SPANS - 1)].push(at));
        let mut thin = Vec::new();
        for points in &mut spans {
            points.sort_unstable_by(|a, b| a.z.total_cmp(&b.z));
            let bodies: Vec<_> = points.chunk_by(|a, b| b.z - a.z < FREE_AIR * length).collect();
            for body in bodies.iter().filter(|body| 2 * body.len() < points.len()) {
                let [low, high] = crate::geometry::mesh::bounds(body.iter().copied());
                if (high - low).with_y(0.0).max_element() < THICKEST_CORD * length {
                    thin.push(low.midpoint(high));
                }
            }
        }
        let in_line =
            |cord: &Self| thin.iter().copied().filter(|&at| cord.distance(at) < 0.004 * length).collect::<Vec<_>>();
        let pairs = thin.iter().flat_map(|&low| thin.iter().map(move |&high| Self { ends: [low, high] }));
        let long = pairs.filter(|cord| cord.ends[1].y - cord.ends[0].y > 0.25 * length);
        let free = in_line(&best_by(long, |cord| in_line(cord).len() as f32)?);
        (free.len() as f32 >= LEAST_FREE_SHARE * SPANS as f32).then(|| Self::through(&free))
    }

    /// By least squares.
    fn through(points: &[Vec3]) -> Self {
        let centre = points.iter().sum::<Vec3>() / points.len() as f32;
        let trend: Vec3 = points.iter().map(|point| (point - centre) * (point.y - centre.y)).sum();
        Self {
            ends: range(points.iter().map(|point| point.y))
                .map(|height| centre + trend / trend.y * (height - centre.y)),
        }
    }
}

/// The limbs lie along the string, or from tip to tip, and the arrow flies from there towards the riser.
pub fn axes(cloud: &Cloud) -> Axes {
    let [first, second, third] = cloud.principal_axes();
    let sweep =
        (0..180).map(|step| Vec2::from_angle(PI * step as f32 / 180.0)).map(|turn| first * turn.x + second * turn.y);
    let sparse = cloud.thinned(4);
    let longest = best_by(sweep, |&way| sparse.extent(way)).unwrap_or(first);
    let ends = [-1.0, 1.0].map(|end| best_by(cloud.places(), |at| end * at.dot(longest)).unwrap_or_default());
    let chord = (ends[1] - ends[0]).reject_from_normalized(third).normalize_or(first);
    let rough = Axes::new(chord, third.cross(chord));

    let upright = cloud.upright(rough.tip, rough.side);
    let ends = ends.map(|end| rough.source_from_item().transpose() * end);
    let cord = Cord::find(&upright).unwrap_or(Cord { ends });
    let profile = Profile::of(&upright);
    let middle = cord.at(profile.bottom + profile.length / 2.0);
    let belly = median(profile.between(0.35, 0.65).iter().map(|slice| slice.centre().z - middle.z)).unwrap_or(0.0);
    let tip = rough.source_from_item() * (cord.ends[1] - cord.ends[0]).normalize_or(Vec3::Y);
    Axes::new(tip, rough.side).with_side_evidence(5.0 * belly / profile.length).with_tip_as_filed()
}

/// The profile without the string, whose serving would otherwise pull the grip towards it.
pub fn stave(upright: &Cloud) -> Profile {
    let Some(cord) = Cord::find(upright) else { return Profile::of(upright) };
    let clearance = THICKEST_CORD * upright.extent(Vec3::Y);
    let is_cord = |at: Vec3| (cord.ends[0].y..cord.ends[1].y).contains(&at.y) && cord.distance(at) < clearance;
    Profile::of(&upright.only(|point| !is_cord(point.at)))
}

pub fn grip(stave: &Profile) -> Option<Grip> {
    // A slice far deeper than the riser holds something that crosses it, such as a nocked arrow.
    let usual = quantile(stave.between(0.4, 0.6).iter().map(|slice| slice.outer.size.y), 0.25)?;
    let mut riser = stave.clone();
    riser.slices.retain(|slice| slice.outer.size.y < 2.5 * usual);
    let mut grip = handle::on_shaft(&riser, &MIDDLE_OF_THE_RISER)?;
    // A carved riser swells and dips, but the hand stays square to the arrow.
    grip.axis = Vec3::Y;
    Some(grip)
}
