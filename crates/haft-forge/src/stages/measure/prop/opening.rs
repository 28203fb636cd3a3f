//! Finds the hole of a handle or a bail, by looking through an upright model along X.

use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::geometry::mesh::bounds;
use crate::geometry::numbers::best_by;
use crate::stages::measure::cloud::Cloud;

/// Cells along the model's longer side. With more, a thin wire would have gaps between its points.
const CELLS: f32 = 72.0;
/// Fewer are a chink.
const FEWEST_CELLS: usize = 12;
/// A share of the width. A hole whose middle is further than this from the model's is beside its body.
const ASIDE: f32 = 0.22;
/// A share of the height. A bail's hole reaches to within this of the top.
const NEAR_TOP: f32 = 0.15;

#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Side,
    Top,
}

/// Its corners are in Z and Y.
#[derive(Clone, Copy)]
pub struct Opening {
    pub site: Site,
    pub low: Vec2,
    pub high: Vec2,
    pub area: f32,
}

impl Opening {
    pub fn size(self) -> Vec2 {
        self.high - self.low
    }

    pub fn middle(self) -> Vec2 {
        self.low.midpoint(self.high)
    }
}

/// The largest that is beside the body or over it. A lantern's windows are neither.
pub fn find(cloud: &Cloud) -> Option<Opening> {
    let [low, high] = bounds(cloud.places()).map(Vec3Swizzles::zy);
    let (size, cell) = (high - low, (high - low).max_element() / CELLS);
    // A margin all round joins the outside into one region.
    let counts = (size / cell).as_ivec2().max(IVec2::ZERO) + 3;
    let index =
        |at: IVec2| (at.cmpge(IVec2::ZERO).all() && at.cmplt(counts).all()).then(|| (at.y * counts.x + at.x) as usize);
    let mut is_taken = vec![false; counts.element_product() as usize];
    cloud.places().filter_map(|at| index(((at.zy() - low) / cell).as_ivec2() + 1)).for_each(|it| is_taken[it] = true);

    let mut region_from = |seed: IVec2| {
        let (mut pending, mut region) = (vec![seed], Vec::new());
        while let Some(at) = pending.pop() {
            if index(at).is_some_and(|index| !std::mem::replace(&mut is_taken[index], true)) {
                region.push(at);
                pending.extend([IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| at + step));
            }
        }
        region
    };
    let seeds = (0..counts.y).flat_map(|row| (0..counts.x).map(move |column| IVec2::new(column, row)));
    let holes = seeds.map(&mut region_from).skip(1).filter(|region| region.len() >= FEWEST_CELLS);
    let opening = |region: Vec<IVec2>| {
        let first = low + (region.iter().copied().reduce(IVec2::min)? - 1).as_vec2() * cell;
        let last = low + region.iter().copied().reduce(IVec2::max)?.as_vec2() * cell;
        let is_aside = (first.midpoint(last).x - low.midpoint(high).x).abs() > ASIDE * size.x;
        let site = if is_aside { Site::Side } else { (high.y - last.y < NEAR_TOP * size.y).then_some(Site::Top)? };
        Some(Opening { site, low: first, high: last, area: region.len() as f32 * cell * cell })
    };
    best_by(holes.filter_map(opening), |opening| opening.area)
}
