//! A map of how far things stand out from one side of the body.
//!
//! It has a frame of its own, with the body's origin and its +Y, and with +Z away from the body.

use glam::{Quat, Vec3A, Vec4};

/// Cells along each side. What lies beyond is counted in the outermost, which errs towards clearance.
pub const CELLS: usize = 160;

/// The heights that each cell keeps, in the order of their lanes.
#[derive(Clone, Copy)]
pub enum Layer {
    /// What nothing may pass through.
    Solid,
    /// What gear may rest on, as it moves with that gear.
    Bed,
    /// Where the limbs and the head go as they move.
    Limbs,
    /// Where gear on the belt goes as the waist turns.
    Gear,
}

pub struct Relief {
    relief_from_body: Quat,
    /// A cell's width, in the model's units.
    cell: f32,
    /// Row by row.
    heights: Vec<Vec4>,
}

impl Relief {
    pub fn new(relief_from_body: Quat, cell: f32) -> Self {
        Self { relief_from_body, cell, heights: vec![Vec4::NEG_INFINITY; CELLS * CELLS] }
    }

    /// The height of each [`Layer`] at a point of the relief's frame.
    #[inline]
    pub fn under(&self, point: Vec3A) -> Vec4 {
        let [column, row] = self.cell_at(point);
        self.heights[row * CELLS + column]
    }

    /// Raises every cell within `spread` cells of some points of the body frame.
    pub fn add_points(&mut self, points: impl IntoIterator<Item = Vec3A>, spread: f32, layers: &[Layer]) {
        let (only, reach) = (only(layers), spread * self.cell);
        for point in points {
            let point = self.relief_from_body * point;
            let ([left, bottom], [right, top]) = (self.cell_at(point - reach), self.cell_at(point + reach));
            for row in bottom..top + 1 {
                for heights in &mut self.heights[row * CELLS + left..row * CELLS + right + 1] {
                    *heights = heights.max(only + point.z);
                }
            }
        }
    }

    /// `centre` is in the body frame.
    pub fn add_ball(&mut self, centre: Vec3A, radius: f32, layer: Layer) {
        let (only, centre) = (only(&[layer]), self.relief_from_body * centre);
        let ([left, bottom], [right, top]) = (self.cell_at(centre - radius), self.cell_at(centre + radius));
        let middle_of = |index: usize| (index as f32 + 0.5 - CELLS as f32 / 2.0) * self.cell;
        for row in bottom..top + 1 {
            for column in left..right + 1 {
                let from_centre = glam::vec2(middle_of(column), middle_of(row)) - centre.truncate();
                let rise_squared = radius * radius - from_centre.length_squared();
                if rise_squared > 0.0 {
                    let heights = &mut self.heights[row * CELLS + column];
                    *heights = heights.max(only + (centre.z + rise_squared.sqrt()));
                }
            }
        }
    }

    #[inline]
    fn cell_at(&self, point: Vec3A) -> [usize; 2] {
        let place = point / self.cell + CELLS as f32 / 2.0;
        [(place.x as u32 as usize).min(CELLS - 1), (place.y as u32 as usize).min(CELLS - 1)]
    }
}

/// What, added to a height, leaves it in those layers alone.
fn only(layers: &[Layer]) -> Vec4 {
    let mut lanes = Vec4::NEG_INFINITY;
    layers.iter().for_each(|&layer| lanes[layer as usize] = 0.0);
    lanes
}
