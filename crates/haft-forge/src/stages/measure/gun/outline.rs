//! A gun seen from the side.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::geometry::mesh::bounds;
use crate::geometry::numbers::median;
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::signs::LEAST_SIZE;

/// Cells in the grid: enough to see a trigger guard's opening, and few enough for each to catch several points.
const CELLS: f32 = 4000.0;
/// The most cells along one side, which only a very slender model reaches.
const MOST_COLUMNS: f32 = 400.0;
/// The share of the length, back from the muzzle, that is taken to be barrel alone.
const BARREL: f32 = 0.1;
/// The thickness where there is nothing. Any negative number would do.
const AIR: f32 = -1.0;

/// A grid with the muzzle to the right. Points in it are `(z, y)`, in metres.
pub struct Outline {
    pub corner: Vec2,
    pub size: Vec2,
    /// The length of a cell's side.
    pub cell: f32,
    pub columns: usize,
    pub bore_height: f32,
    /// For each cell, its least and greatest X. Reversed where it is empty.
    spans: Vec<[f32; 2]>,
}

impl Outline {
    pub fn of(upright: &Cloud) -> Self {
        let [corner, far_corner] = bounds(upright.places()).map(Vec3::zy);
        let size = far_corner - corner;
        let finest = (size.max_element() / MOST_COLUMNS).max(LEAST_SIZE);
        let cell = (size.element_product() / CELLS).sqrt().max(finest);
        let [columns, rows] = [size.x, size.y].map(|side| (side / cell) as usize + 1);
        let barrel = upright.places().filter(|at| at.z > far_corner.x - BARREL * size.x);
        let bore_height = median(barrel.map(|at| at.y)).unwrap_or(0.0);
        let spans = vec![[f32::INFINITY, f32::NEG_INFINITY]; columns * rows];
        let mut outline = Self { corner, size, cell, columns, bore_height, spans };
        for at in upright.places() {
            if let Some(index) = outline.index(at.zy()) {
                let [low, high] = outline.spans[index];
                outline.spans[index] = [low.min(at.x), high.max(at.x)];
            }
        }
        outline
    }

    fn index(&self, point: Vec2) -> Option<usize> {
        let cells = (point - self.corner) / self.cell;
        let (column, row) = (cells.x as usize, cells.y as usize);
        let index = row * self.columns + column;
        (cells.min_element() >= 0.0 && column < self.columns && index < self.spans.len()).then_some(index)
    }

    /// The middle of every cell.
    pub fn centres(&self) -> impl Iterator<Item = Vec2> {
        (0..self.spans.len()).map(|index| {
            let cell = Vec2::new((index % self.columns) as f32, (index / self.columns) as f32);
            self.corner + (cell + 0.5) * self.cell
        })
    }

    /// The Z of the middle of every column.
    pub fn column_middles(&self) -> impl Iterator<Item = f32> {
        self.centres().take(self.columns).map(|centre| centre.x)
    }

    /// The Y of the lowest solid at some Z.
    pub fn underside(&self, along: f32) -> Option<f32> {
        let mut heights =
            (0..self.spans.len() / self.columns).map(|row| self.corner.y + (row as f32 + 0.5) * self.cell);
        heights.find(|&height| self.is_solid(Vec2::new(along, height)))
    }

    /// Square metres of solid.
    pub fn area(&self) -> f32 {
        self.spans.iter().filter(|[low, high]| low < high).count() as f32 * self.cell * self.cell
    }

    /// Half way through the gun at a point on the grid. In air, its X is zero.
    pub fn middle(&self, point: Vec2) -> Vec3 {
        let [low, high] = self.span(point).filter(|[low, high]| low <= high).unwrap_or_default();
        Vec3::new(low.midpoint(high), point.y, point.x)
    }

    /// The least and the greatest X at a point on the grid.
    fn span(&self, point: Vec2) -> Option<[f32; 2]> {
        self.index(point).map(|index| self.spans[index])
    }

    /// Negative where there is nothing.
    pub fn thickness(&self, point: Vec2) -> f32 {
        self.span(point).map_or(AIR, |[low, high]| (high - low).max(AIR))
    }

    pub fn is_solid(&self, point: Vec2) -> bool {
        self.thickness(point) >= 0.0
    }

    /// How far the solid goes from `start`, up to `furthest`. It steps over single cells that no point landed in.
    pub fn run(&self, start: Vec2, way: Vec2, furthest: f32) -> f32 {
        let is_air = |step: usize| !self.is_solid(start + way * self.cell * step as f32);
        let most = (furthest / self.cell) as usize;
        let steps = (1..most).find(|&step| is_air(step) && is_air(step + 1)).unwrap_or(most);
        (steps as f32 - 0.5) * self.cell
    }
}
