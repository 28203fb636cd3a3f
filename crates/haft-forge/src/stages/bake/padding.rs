//! Fills the whole map outwards from the charts, so that no filter or mip ever reads an empty texel.

use super::coverage::Coverage;

/// Further than any map is wide, and near enough that its square does not overflow.
const FAR_AWAY: [i16; 2] = [-20_000; 2];

/// For each texel, the index of the nearest baked one, which may be itself.
///
/// Each texel takes the best of what its neighbours have found, in one sweep down the map and one up.
pub fn nearest_baked(coverage: &Coverage) -> Vec<u32> {
    let size = coverage.size;
    let own = |x: usize, y: usize| if coverage.is_baked(y * size + x) { [x as i16, y as i16] } else { FAR_AWAY };
    let mut nearest: Vec<_> = (0..size).flat_map(|y| (0..size).map(move |x| own(x, y))).collect();
    let sweeps = (0..size).map(|y| (y, y.saturating_sub(1))).chain((0..size - 1).rev().map(|y| (y, y + 1)));
    for (y, previous_row) in sweeps {
        let mut consider = |x: usize, others: [usize; 2]| {
            let square =
                |[column, row]: [i16; 2]| (i32::from(column) - x as i32).pow(2) + (i32::from(row) - y as i32).pow(2);
            if !coverage.is_baked(y * size + x) {
                for other in others {
                    if square(nearest[other]) < square(nearest[y * size + x]) {
                        nearest[y * size + x] = nearest[other];
                    }
                }
            }
        };
        (0..size).for_each(|x| consider(x, [previous_row * size + x, y * size + x.saturating_sub(1)]));
        (0..size - 1).rev().for_each(|x| consider(x, [previous_row * size + x + 1, y * size + x + 1]));
    }
    nearest.into_iter().map(|[x, y]| y.max(0) as u32 * size as u32 + x.max(0) as u32).collect()
}
