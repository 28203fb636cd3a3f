//! A small convolutional network. `training/fit.py` lays it out in the same way, and fits it on invented guns alone.

use std::sync::LazyLock;

use glam::{IVec2, UVec2};

/// The channels of the view, and after each of the two layers that halve it.
const CHANNELS: [usize; 3] = [2, 16, 32];
/// Cells between the taps of each later layer, which adds to what it was given. Together they see the whole gun.
const DILATIONS: [i32; 7] = [1, 2, 4, 8, 6, 3, 1];
/// Cells of the view along a side of one cell of the output.
pub const SHRINK: u32 = 4;
/// The grip for each of four ways that the gun may lie, and then the trigger.
pub const OUTPUTS: usize = 5;
const TAPS: usize = 9;

static WEIGHTS: LazyLock<Vec<f32>> =
    LazyLock::new(|| include_bytes!("network.f32").as_chunks().0.iter().copied().map(f32::from_le_bytes).collect());

/// Row by row from the bottom, with so many channels in each cell.
#[derive(Clone)]
pub struct Grid<const CHANNELS: usize> {
    pub size: UVec2,
    pub cells: Vec<[f32; CHANNELS]>,
}

impl<const N: usize> Grid<N> {
    pub fn from_fn(size: UVec2, cell: impl FnMut(IVec2) -> [f32; N]) -> Self {
        Self { size, cells: places(size).map(cell).collect() }
    }

    pub fn get(&self, place: IVec2) -> Option<&[f32; N]> {
        let is_inside = place.cmpge(IVec2::ZERO).all() && place.as_uvec2().cmplt(self.size).all();
        is_inside.then(|| &self.cells[(place.y * self.size.x as i32 + place.x) as usize])
    }

    /// Takes its kernel and its biases from the front of `weights`.
    fn convolved<const M: usize>(&self, weights: &mut &[f32], stride: u32, dilation: i32) -> Grid<M> {
        let layer = weights.split_off(..(TAPS * N + 1) * M).expect("the weights are of this layout");
        let (biases, kernel) = layer.as_chunks::<M>().0.split_last().expect("a layer has biases");
        Grid::from_fn(self.size / stride, |place| {
            let mut sums = *biases;
            for (tap, rows) in places(UVec2::splat(3)).zip(kernel.chunks_exact(N)) {
                let Some(inputs) = self.get(place * stride as i32 + (tap - 1) * dilation) else { continue };
                for (input, row) in inputs.iter().zip(rows) {
                    sums = std::array::from_fn(|output| sums[output] + input * row[output]);
                }
            }
            sums
        })
    }

    fn rectified(mut self) -> Self {
        self.cells.as_flattened_mut().iter_mut().for_each(|value| *value = value.max(0.0));
        self
    }
}

/// In the order of a grid's cells.
pub fn places(size: UVec2) -> impl Iterator<Item = IVec2> + Clone {
    (0..size.y as i32).flat_map(move |row| (0..size.x as i32).map(move |column| IVec2::new(column, row)))
}

/// The odds of each output in each cell.
pub fn run(view: &Grid<{ CHANNELS[0] }>) -> Grid<OUTPUTS> {
    let weights = &mut WEIGHTS.as_slice();
    let halved = view.convolved::<{ CHANNELS[1] }>(weights, 2, 1).rectified();
    let mut features = halved.convolved::<{ CHANNELS[2] }>(weights, 2, 1).rectified();
    for dilation in DILATIONS {
        let additions = features.convolved::<{ CHANNELS[2] }>(weights, 1, dilation).rectified();
        let pairs = features.cells.as_flattened_mut().iter_mut().zip(additions.cells.as_flattened());
        pairs.for_each(|(feature, addition)| *feature += addition);
    }
    let odds = features.convolved(weights, 1, 1);
    debug_assert!(weights.is_empty(), "the weights are of this layout");
    odds
}
