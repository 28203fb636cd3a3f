//! A closed book's spine.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, Vec4};
use haft_core::{Grip, GripForm};

use super::axes::{Axes, HALF_SQUARE, sweep};
use super::cloud::{Cloud, Point};
use super::readings::{ODDS_OF_A_CLEAR_SIGN, Readings};
use super::signs::LEAST_SIZE;
use crate::geometry::numbers::{best_by, median, quantile};

/// Of the four edges, the spine is the one that is not sunk between the covers, looks like them, and is a long one.
pub fn readings(cloud: &Cloud) -> Readings {
    let [first, _, third] = cloud.principal_axes();
    let thin = cloud.flat_side(third);
    let along = along_an_edge(cloud, first.reject_from(thin).normalize(), thin);
    let across = thin.cross(along);
    let ways = [(along, across), (along, -across), (across, along), (across, -along)];
    Readings::of(ways.map(|(tip, side)| {
        (Axes::new(tip, side).with_tip_as_filed(), ODDS_OF_A_CLEAR_SIGN * spine_evidence(&cloud.upright(tip, side)))
    }))
}

/// The direction, within a quarter turn of `first` about `thin`, that the book's edges are most square to.
fn along_an_edge(cloud: &Cloud, first: Vec3, thin: Vec3) -> Vec3 {
    /// Directions tried, half a degree apart.
    const SWEEP: usize = 180;
    /// The sine, of about 6 degrees, past which surface is no more askew. So a round spine or a corner pulls no way.
    const MOST_ASKEW: f32 = 0.1;

    let rims = cloud.normals_across(thin, HALF_SQUARE);
    let squareness = |&way: &Vec3| {
        let askew = rims.iter().map(|normal| normal.dot(way).abs().min(normal.dot(thin.cross(way)).abs()));
        -askew.map(|sine| sine.min(MOST_ASKEW)).sum::<f32>()
    };
    best_by(sweep(first, thin.cross(first), FRAC_PI_2, SWEEP), squareness).unwrap_or(first)
}

/// How much the edge that faces -Z is like a spine.
fn spine_evidence(upright: &Cloud) -> f32 {
    /// Places along an edge at which it is looked at. A clasp covers only a few of them.
    const STATIONS: usize = 15;
    /// The share of the height at each end that has none, since corners may be capped.
    const CORNER: f32 = 0.1;
    /// What bulging by the book's thickness would count for, where a difference of 1 in look counts 1 against.
    const BULGE_WEIGHT: f32 = 3.0;
    /// The most of that thickness that counts either way, so that the other signs keep their say.
    const MOST_BULGE: f32 = 0.15;
    /// What the logarithm of the edge's length over the book's width counts for. More favours the longer edges.
    const LENGTH_WEIGHT: f32 = 0.5;

    let block = Block::of(upright);
    let cover_look = block.cover_look(upright);
    let station = |index: usize| {
        let share = CORNER + (1.0 - 2.0 * CORNER) * (index as f32 + 0.5) / STATIONS as f32;
        block.edge_at(upright, share)
    };
    let edges: Vec<_> = (0..STATIONS).filter_map(station).collect();
    let bulge = median(edges.iter().map(|edge| edge.bulge)).unwrap_or(0.0);
    let unlikeness = median(edges.iter().map(|edge| edge.look.distance(cover_look))).unwrap_or(0.0);
    let tallness = (block.height / upright.extent(Vec3::Z).max(LEAST_SIZE)).ln();
    BULGE_WEIGHT * bulge.clamp(-MOST_BULGE, MOST_BULGE) - unlikeness + LENGTH_WEIGHT * tallness
}

pub fn grip(upright: &Cloud) -> Grip {
    /// Metres. The most of a book, in from its spine, that counts as the grip.
    const DEEPEST: f32 = 0.04;
    /// The same as a share of its width, so that a small book is still held by its spine.
    const DEEPEST_SHARE: f32 = 0.25;

    let block = Block::of(upright);
    let [bottom, top] = upright.range(Vec3::Y);
    let [spine, _] = upright.range(Vec3::Z);
    let depth = DEEPEST.min(DEEPEST_SHARE * upright.extent(Vec3::Z));
    let mut grip = Grip::new(block.thickness, depth, block.height);
    grip.point = Vec3::new(block.middle, bottom.midpoint(top), spine + depth / 2.0);
    grip.form = GripForm::Spine;
    grip
}

/// The covers and pages of an upright book, without its studs and straps.
struct Block {
    /// The X of its middle page.
    middle: f32,
    thickness: f32,
    bottom: f32,
    height: f32,
}

/// One place on the edge that faces -Z.
struct Edge {
    /// The share of the thickness by which its middle stands out beyond the covers. Pages are sunk, and so negative.
    bulge: f32,
    /// That of its middle.
    look: Vec4,
}

impl Block {
    fn of(upright: &Cloud) -> Self {
        /// The quantiles of X at which the covers lie. Studs with less surface than they leave are passed over.
        const COVERS: [f32; 2] = [0.05, 0.95];

        let [left, right] = COVERS.map(|share| quantile(upright.places().map(|at| at.x), share).unwrap_or(0.0));
        let [bottom, top] = upright.range(Vec3::Y);
        Self { middle: left.midpoint(right), thickness: right - left, bottom, height: top - bottom }
    }

    fn in_thicknesses(&self, length: f32) -> f32 {
        length / self.thickness.max(LEAST_SIZE)
    }

    /// From 0 on the middle page to a half on either cover.
    fn off_middle(&self, point: &Point) -> f32 {
        self.in_thicknesses((point.at.x - self.middle).abs())
    }

    fn cover_look(&self, upright: &Cloud) -> Vec4 {
        /// Thicknesses from the middle beyond which surface that faces outwards is a cover.
        const OUTSIDE: f32 = 0.4;

        let faces_out = |point: &Point| point.normal.x * (point.at.x - self.middle) > 0.0;
        let covers = upright.only(|point| self.off_middle(point) > OUTSIDE && faces_out(point));
        let channel = |channel: usize| median(covers.0.iter().map(|point| point.look[channel])).unwrap_or(0.0);
        Vec4::from_array(std::array::from_fn(channel))
    }

    /// At a share of the height.
    fn edge_at(&self, upright: &Cloud, share: f32) -> Option<Edge> {
        /// The share of the height that is looked at above and below, so that the stations' bands about meet.
        const BAND: f32 = 0.03;
        /// Thicknesses from the middle within which is the middle of the edge.
        const MIDDLE: f32 = 0.15;
        /// Thicknesses from the middle beyond which is the edge of a cover.
        const COVER: f32 = 0.35;

        let level = self.bottom + self.height * share;
        let band = upright.only(|point| (point.at.y - level).abs() < BAND * self.height);
        let outermost = |is_in: fn(f32) -> bool| {
            best_by(band.0.iter().filter(|point| is_in(self.off_middle(point))), |point| -point.at.z)
        };
        let middle = outermost(|off| off < MIDDLE)?;
        let cover = outermost(|off| off > COVER)?;
        Some(Edge { bulge: self.in_thicknesses(cover.at.z - middle.at.z), look: middle.look })
    }
}
