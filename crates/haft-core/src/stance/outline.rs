//! The room that an item takes up, as a few dozen points spread over its shapes.

use glam::{Vec3, Vec3A};

use crate::Item;
use crate::body::Capsule;
use crate::skeleton::cheapest;

/// Enough that a spear has one every 4 cm, and a thigh cannot pass between two on a shield.
const POINTS: usize = 48;
/// The same, for one every 4 cm over a stock.
const STOCK_POINTS: usize = 20;
/// Metres behind the grip at which a stock is clear of the hand and the wrist.
const BEHIND_HAND: f32 = 0.12;
/// Shares of the way along each line between two corners of a shape, at which points are tried.
const STEPS: usize = 8;

/// In the item frame, and in metres.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Any first few of them are spread over all of it.
    pub points: Vec<Vec3A>,
    /// Round all of them.
    pub hull: Capsule,
}

impl Outline {
    pub fn of(item: &Item) -> Self {
        let mut tried = throughout(item);
        if tried.is_empty() {
            // A box is mostly air, so with no shapes the item is taken to be its own length.
            let [butt, tip] = item.bounds.map(|corner| corner * item.kind.length_axis());
            tried.extend(along(butt, tip, POINTS));
        }
        Self::round(spread(tried, POINTS), item.kind.length_axis().into())
    }

    /// Points over what is well behind the grip, closer together than an outline's.
    pub fn of_stock(item: &Item) -> Vec<Vec3A> {
        let is_behind = |point: &Vec3A| point.dot(item.kind.length_axis().into()) < -BEHIND_HAND;
        spread(throughout(item).into_iter().filter(is_behind).collect(), STOCK_POINTS)
    }

    /// With some more points of the item frame.
    pub fn with(&self, more: impl Iterator<Item = Vec3A>) -> Self {
        let axis = (self.hull.ends[1] - self.hull.ends[0]).normalize_or(Vec3A::Y);
        Self::round(self.points.iter().copied().chain(more).collect(), axis)
    }

    fn round(points: Vec<Vec3A>, axis: Vec3A) -> Self {
        let [low, high] = [Vec3A::min, Vec3A::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
        let half_length = axis * (high - low).dot(axis.abs()) / 2.0;
        let line = Capsule { ends: [-half_length, half_length].map(|end| low.midpoint(high) + end), radii: [0.0; 2] };
        let radius = points.iter().map(|&point| line.gap(point)).fold(0.0, f32::max);
        Self { points, hull: Capsule { radii: [radius; 2], ..line } }
    }
}

/// Many points in and on an item's shapes.
fn throughout(item: &Item) -> Vec<Vec3A> {
    let mut points = Vec::new();
    for corners in item.shapes.iter().map(|shape| &shape.points) {
        for (index, &from) in corners.iter().enumerate() {
            points.extend(corners[index..].iter().flat_map(|&to| along(from, to, STEPS)));
        }
    }
    points
}

fn along(from: Vec3, to: Vec3, steps: usize) -> impl Iterator<Item = Vec3A> {
    (0..=steps).map(move |step| from.lerp(to, step as f32 / steps as f32).into())
}

/// Each point chosen is the furthest from those before it, and the first the furthest from the grip.
fn spread(tried: Vec<Vec3A>, count: usize) -> Vec<Vec3A> {
    let mut gaps: Vec<_> = tried.iter().map(|point| point.length_squared()).collect();
    let choose = |_| {
        let chosen = tried[cheapest(0..tried.len(), |&index| -gaps[index])?];
        gaps.iter_mut().zip(&tried).for_each(|(gap, point)| *gap = gap.min(point.distance_squared(chosen)));
        Some(chosen)
    };
    (0..count).filter_map(choose).collect()
}
