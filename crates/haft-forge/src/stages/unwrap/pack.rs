//! Packs islands into the square by their outlines, at the largest scale that fits.

use glam::{Affine2, Vec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::EXPECTED_USE;
use super::flatten::Island;
use super::stencil::Stencil;

/// Cells along a side of the grid that islands are placed on, unless the square has fewer texels or very many islands.
const GRID: usize = 512;
/// Texels round each island. The most keeps the third mip's filtering within the island's own colours; the least
/// keeps the top level's.
const PADDING: [f32; 2] = [1.0, 12.0];
/// The share of the square that padding may take before it is thinned.
const PADDING_SHARE: f32 = 0.13;
/// Rounds of two trial scales each. The result is then within about a hundredth of the best.
const ROUNDS: usize = 3;
/// By this round the scale is so small that each island is all padding.
const LAST_ROUND: usize = 24;

pub struct Layout {
    /// For each island, to the unit square.
    pub placements: Vec<Affine2>,
    pub texels_per_metre: f32,
    pub padding: f32,
}

/// `size` is in texels. `None` if there is not room for the islands' padding alone.
pub fn pack(islands: &[Island], size: usize) -> Option<Layout> {
    let cells = size.min(GRID.max(8 * islands.len().isqrt()));
    // Scales are in squares a metre.
    let area: f32 = islands.iter().map(Island::area).sum();
    let mut guess = (EXPECTED_USE / area).sqrt();
    let perimeter = islands.iter().map(Island::perimeter).sum::<f32>() * guess;
    let padding = (PADDING_SHARE * size as f32 / perimeter).clamp(PADDING[0], PADDING[1]);

    let mut order: Vec<_> = (0..islands.len()).collect();
    let bulk: Vec<_> = islands.iter().map(Island::size).map(|size| size.x * (size.y + 0.1 * size.x)).collect();
    order.sort_by(|&a, &b| bulk[b].total_cmp(&bulk[a]));

    let attempt = |scale: f32| (scale, place_all(islands, &order, cells, scale, padding * cells as f32 / size as f32));
    let mut best: Option<(f32, Vec<Affine2>)> = None;
    for round in 0..LAST_ROUND {
        let margin = 0.04 / (1 + round) as f32;
        let trials: Vec<_> = [guess * (1.0 - margin), guess * (1.0 + margin)].into_par_iter().map(attempt).collect();
        guess = trials.iter().map(|(scale, trial)| scale / trial.height.powf(0.55)).sum::<f32>() / 2.0;
        for (scale, trial) in trials {
            if trial.height <= 1.0 && best.as_ref().is_none_or(|best| scale > best.0) {
                best = Some((scale, trial.placements));
            }
        }
        match best {
            Some(_) if round + 1 >= ROUNDS => break,
            None if round > 0 => guess *= 0.99_f32.powi((round * round) as i32),
            _ => {}
        }
    }
    best.map(|(scale, placements)| Layout { placements, texels_per_metre: scale * size as f32, padding })
}

struct Trial {
    placements: Vec<Affine2>,
    /// The share of the square's height that was needed, which may pass 1.
    height: f32,
}

fn place_all(islands: &[Island], order: &[usize], cells: usize, scale: f32, padding: f32) -> Trial {
    let mut sheet = Sheet::new(cells);
    let mut placements = vec![Affine2::IDENTITY; islands.len()];
    for &island in order {
        let turns = Stencil::turns(&islands[island], scale * cells as f32, padding);
        let Some((stencil, [x, y])) = sheet.lowest_place(&turns) else { return Trial { placements, height: 1.5 } };
        sheet.take(stencil, x, y);
        let corner = Affine2::from_translation(Vec2::new(x as f32, y as f32));
        placements[island] = Affine2::from_scale(Vec2::splat(1.0 / cells as f32)) * corner * stencil.cells_from_island;
    }
    Trial { placements, height: sheet.top as f32 / cells as f32 }
}

/// A strip as wide as the square and twice as high.
struct Sheet {
    width: usize,
    /// For each cell, how many free cells start there and run rightwards; or, negated, how many taken ones.
    runs: Vec<i16>,
    /// For each row, its longest run of free cells.
    longest: Vec<usize>,
    /// The rows in use.
    top: usize,
    /// For each size of box, the rows below which an island that size has already failed to fit. Others of the size
    /// start from there, or thousands of small islands would each search the whole sheet.
    floors: FxHashMap<[usize; 2], usize>,
}

impl Sheet {
    fn new(width: usize) -> Self {
        let row: Vec<_> = (1..=width as i16).rev().collect();
        Self {
            width,
            runs: row.repeat(2 * width),
            longest: vec![width; 2 * width],
            top: 0,
            floors: FxHashMap::default(),
        }
    }

    /// The turn and the place that leave the island's top lowest.
    fn lowest_place<'a>(&mut self, turns: &'a [Stencil; 4]) -> Option<(&'a Stencil, [usize; 2])> {
        let (mut best, mut ceiling) = (None, self.longest.len() + 1);
        let size = |stencil: &Stencil| [stencil.width, stencil.height];
        let floors = turns.each_ref().map(|stencil| self.floors.get(&size(stencil)).copied().unwrap_or(0));
        for (stencil, floor) in turns.iter().zip(floors) {
            let mut rows = floor..if stencil.width <= self.width { ceiling.saturating_sub(stencil.height) } else { 0 };
            if let Some(place) = rows.find_map(|y| Some([self.leftmost_fit(stencil, y)?, y])) {
                (best, ceiling) = (Some((stencil, place)), place[1] + stencil.height);
            }
            self.floors.insert(size(stencil), rows.start.saturating_sub(1));
        }
        best
    }

    fn leftmost_fit(&self, stencil: &Stencil, y: usize) -> Option<usize> {
        if stencil.runs.iter().any(|run| self.longest[y + run.row] < run.columns.len()) {
            return None;
        }
        // The run that last failed is tried first, as it is likeliest to fail again.
        let (mut x, mut index, mut fitted) = (0, 0, 0);
        while fitted < stencil.runs.len() {
            let run = &stencil.runs[index];
            let here = self.runs[(y + run.row) * self.width + x + run.columns.start];
            if here >= run.columns.len() as i16 {
                fitted += 1;
                index = if index + 1 == stencil.runs.len() { 0 } else { index + 1 };
            } else {
                (x, fitted) = (x + usize::from(here.unsigned_abs()), 0);
                if x + stencil.width > self.width {
                    return None;
                }
            }
        }
        Some(x)
    }

    fn take(&mut self, stencil: &Stencil, x: usize, y: usize) {
        for run in &stencil.runs {
            self.runs[(y + run.row) * self.width + x..][run.columns.clone()].fill(-1);
        }
        for row in y..y + stencil.height {
            let cells = &mut self.runs[row * self.width..][..self.width];
            let mut right = cells.get(x + stencil.width).copied().unwrap_or(0);
            for column in (0..x + stencil.width).rev() {
                right = if cells[column] > 0 { right.max(0) + 1 } else { right.min(0) - 1 };
                if std::mem::replace(&mut cells[column], right) == right && column < x {
                    break;
                }
            }
            self.longest[row] = cells.iter().fold(0, |longest, &run| run.max(longest)) as usize;
        }
        self.top = self.top.max(y + stencil.height);
    }
}
