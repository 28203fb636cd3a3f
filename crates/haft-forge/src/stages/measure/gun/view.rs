//! What the network makes of a gun's side: which way it lies, and where its grip and its trigger are.
//!
//! The gun is fitted to the grid, so its size has no say. `training/views.py` makes the same view of invented guns.

use glam::{BVec2, IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::network::{self, Grid, OUTPUTS, SHRINK, places};
use crate::geometry::mesh::bounds;
use crate::geometry::numbers::{best_by, median};
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::signs::LEAST_SIZE;

const SIZE: UVec2 = UVec2::new(128, 64);
/// The share of the grid, along whichever side is reached first, that a gun fills.
const FILLED: f32 = 0.94;
/// The natural logarithm of the most by which a thickness is seen to differ from the median.
const THICKNESS_RANGE: f32 = 2.0;
/// Whether the muzzle is to the left, and whether the gun is upside down, in the order of the network's outputs.
pub const WAYS: [BVec2; 4] =
    [BVec2::new(false, false), BVec2::new(true, false), BVec2::new(false, true), BVec2::new(true, true)];
const TRIGGER: usize = WAYS.len();
/// Output cells from a peak within which all is one place. The largest grip is about three from end to middle.
const ONE_PLACE: f32 = 2.5;

/// Points are `(z, y)` in the cloud's space.
pub struct View {
    /// In each cell, the chance of the grip for each way, which all sum to 1, and then that of the trigger.
    chances: Grid<OUTPUTS>,
    middle: Vec2,
    /// The side of one of those cells.
    cell: f32,
}

pub struct Peak {
    pub point: Vec2,
    /// From 0 to 1, if the gun is upright with its muzzle to +Z.
    pub chance: f32,
}

impl View {
    /// `cloud` has its thin direction along X, and its bore along Z.
    pub fn of(cloud: &Cloud) -> Self {
        let [low, high] = bounds(cloud.places()).map(Vec3::zy);
        let (middle, cell) =
            (low.midpoint(high), ((high - low) / SIZE.as_vec2() / FILLED).max_element().max(LEAST_SIZE));
        let seen = seen(cloud.places().map(|at| (((at.zy() - middle) / cell + SIZE.as_vec2() / 2.0).as_uvec2(), at.x)));

        // The mean of four looks is the same whichever way the gun lay, and is less sure where they disagree.
        let looks: Vec<_> = WAYS.par_iter().map(|&way| flipped(&chances(&flipped(&seen, way)), way)).collect();
        let mean = |place: IVec2, output: usize| {
            let of_look = |(way, look): (usize, &Grid<OUTPUTS>)| {
                look.get(place).map_or(0.0, |it| it[if output == TRIGGER { output } else { output ^ way }])
            };
            looks.iter().enumerate().map(of_look).sum::<f32>() / looks.len() as f32
        };
        let chances = Grid::from_fn(SIZE / SHRINK, |place| std::array::from_fn(|output| mean(place, output)));
        Self { chances, middle, cell: cell * SHRINK as f32 }
    }

    /// For each of the [`WAYS`].
    pub fn chances_of_ways(&self) -> [f32; 4] {
        std::array::from_fn(|way| self.chances.cells.iter().map(|cell| cell[way]).sum())
    }

    /// From 0 to 1: the chance of the likeliest way and place together.
    pub fn sharpness(&self) -> f32 {
        let ways = self.chances_of_ways().into_iter().enumerate();
        ways.map(|(way, chance)| chance * self.peak(way, |_| 1.0).chance).fold(f32::MIN_POSITIVE, f32::max)
    }

    /// The likeliest place, and the likeliest other.
    pub fn grips(&self) -> [Peak; 2] {
        let first = self.peak(0, |_| 1.0);
        let second = self.peak(0, |point| f32::from(point.distance(first.point) > ONE_PLACE * self.cell));
        [first, second]
    }

    /// The likeliest height for a grip at some Z.
    pub fn grip_level_with(&self, along: f32) -> Vec2 {
        self.peak(0, |point| f32::from((point.x - along).abs() <= self.cell)).point.with_x(along)
    }

    /// The likeliest among the points that are allowed.
    pub fn trigger(&self, is_allowed: impl Fn(Vec2) -> bool) -> Vec2 {
        self.peak(TRIGGER, |point| f32::from(is_allowed(point))).point
    }

    fn peak(&self, output: usize, say: impl Fn(Vec2) -> f32) -> Peak {
        /// Cells from the highest over which the mean is taken: its eight neighbours.
        const SUMMIT: f32 = 1.5;

        let point =
            |place: IVec2| self.middle + (place.as_vec2() + 0.5 - self.chances.size.as_vec2() / 2.0) * self.cell;
        let all = places(self.chances.size).map(point).zip(self.chances.cells.iter().map(|cell| cell[output]));
        let cells = Vec::from_iter(all.clone().map(|(point, chance)| (point, chance * say(point))));
        let (highest, _) = *best_by(&cells, |(_, chance)| *chance).expect("the grid has cells");
        let sum_within = |reach: f32| {
            let near = cells.iter().filter(|(point, _)| point.distance(highest) < reach * self.cell);
            near.map(|(point, chance)| point.extend(1.0) * chance).sum::<Vec3>()
        };
        let (summit, total) = (sum_within(SUMMIT), all.map(|(_, chance)| chance).sum::<f32>());
        let point = Some(summit.truncate() / summit.z).filter(|it| it.is_finite()).unwrap_or(highest);
        Peak { point, chance: sum_within(ONE_PLACE).z / total.max(f32::MIN_POSITIVE) }
    }
}

/// From points, each a cell and an X: whether a cell is solid, and from -1 to 1 how thick it is against the rest.
fn seen(points: impl Iterator<Item = (UVec2, f32)>) -> Grid<2> {
    let mut grid = Grid::from_fn(SIZE, |_| [f32::INFINITY, f32::NEG_INFINITY]);
    for (place, across) in points {
        let place = place.min(SIZE - 1);
        let [low, high] = &mut grid.cells[(place.y * SIZE.x + place.x) as usize];
        (*low, *high) = (low.min(across), high.max(across));
    }
    let thickness = |&[low, high]: &[f32; 2]| (low <= high).then_some(high - low + LEAST_SIZE);
    let usual = median(grid.cells.iter().filter_map(thickness)).unwrap_or(1.0);
    let solid = |thickness: f32| [1.0, ((thickness / usual).ln() / THICKNESS_RANGE).clamp(-1.0, 1.0)];
    grid.cells.iter_mut().for_each(|cell| *cell = thickness(cell).map_or([0.0; 2], solid));
    grid
}

fn flipped<const N: usize>(grid: &Grid<N>, way: BVec2) -> Grid<N> {
    let last = grid.size.as_ivec2() - 1;
    Grid::from_fn(grid.size, |place| *grid.get(IVec2::select(way, last - place, place)).expect("it is inside"))
}

/// The network's odds, as one distribution for the grip and one for the trigger.
fn chances(seen: &Grid<2>) -> Grid<OUTPUTS> {
    let mut grid = network::run(seen);
    for outputs in [0..TRIGGER, TRIGGER..OUTPUTS] {
        let odds = || grid.cells.iter().flat_map(|cell| &cell[outputs.clone()]);
        let highest = odds().copied().fold(f32::MIN, f32::max);
        let total: f32 = odds().map(|odds| (odds - highest).exp()).sum();
        let values = grid.cells.iter_mut().flat_map(|cell| &mut cell[outputs.clone()]);
        values.for_each(|value| *value = (*value - highest).exp() / total);
    }
    grid
}
