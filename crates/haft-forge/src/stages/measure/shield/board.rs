//! Looks at the back of a shield through a grid, to tell its board from what stands off it.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::geometry::numbers::mean;
use crate::stages::measure::cloud::{Cloud, Point};
use crate::stages::measure::signs::LEAST_SIZE;

/// Metres. A handle stands at least this far off the board, for the fingers.
pub const FINGER_ROOM: f32 = 0.014;
/// Metres. What stands further off is no handle, but such as the feathers of an arrow that is stuck there.
const WIDEST_GAP: f32 = 0.1;
/// Metres. What is deeper is the board itself, under something that overhangs it.
const DEEPEST_HANDLE: f32 = 0.1;
/// Columns of the grid along the shield's length.
const COLUMNS: f32 = 60.0;
/// Squares either way that are round a square: more than twice a handle's width.
const AROUND: i32 = 7;

/// The points in one square of the grid, from back to front. Never empty.
#[derive(Default)]
pub struct Column(Vec<Point>);

impl Column {
    /// Those behind a gap that fingers could pass through.
    pub fn bridge(&self) -> &[Point] {
        let is_air = |pair: &[Point]| {
            let face_each_other = pair[0].normal.z > 0.0 && pair[1].normal.z < 0.0;
            face_each_other && (FINGER_ROOM..WIDEST_GAP).contains(&(pair[1].at.z - pair[0].at.z))
        };
        let within_handle = |&gap: &usize| self.0[gap].at.z - self.0[0].at.z < DEEPEST_HANDLE;
        &self.0[..self.0.windows(2).position(is_air).filter(within_handle).map_or(0, |gap| gap + 1)]
    }

    /// What is seen from behind.
    pub fn back(&self) -> Point {
        self.0[0]
    }

    pub fn points(&self) -> &[Point] {
        &self.0
    }
}

pub struct Board {
    /// Metres along a side of a square.
    pub cell: f32,
    pub columns: FxHashMap<IVec2, Column>,
}

impl Board {
    /// `upright` has the side to be looked at towards -Z.
    pub fn of(upright: &Cloud) -> Self {
        let cell = upright.extent(Vec3::Y).max(LEAST_SIZE) / COLUMNS;
        let mut columns = FxHashMap::<_, Column>::default();
        for &point in &upright.0 {
            columns.entry((point.at.xy() / cell).floor().as_ivec2()).or_default().0.push(point);
        }
        columns.values_mut().for_each(|column| column.0.sort_by(|a, b| a.at.z.total_cmp(&b.at.z)));
        Self { cell, columns }
    }

    /// Those that fingers can get behind. The rest are the wall of a hollow board, or a board under an ornament.
    pub fn bridges(&self) -> Cloud {
        /// The share of the squares round a handle that lie deeper than it, at least. In a boss's hollow they are few.
        const OPEN: f32 = 0.12;
        /// The share that are bridged too, at most. More is a crest that stands off the face.
        const NARROW: f32 = 0.45;

        let is_handle = |&(&place, column): &(&IVec2, &Column)| {
            let Some(underside) = column.bridge().last() else { return false };
            let share =
                |is_counted: &dyn Fn(&Column) -> bool| mean(self.around(place).map(|it| f32::from(is_counted(it))));
            let is_open = share(&|other| other.back().at.z > underside.at.z + FINGER_ROOM / 2.0) > OPEN;
            is_open && share(&|other| !other.bridge().is_empty()) < NARROW
        };
        Cloud(self.columns.iter().filter(is_handle).flat_map(|(_, column)| column.bridge()).copied().collect())
    }

    pub fn around(&self, place: IVec2) -> impl Iterator<Item = &Column> {
        let rows = (-AROUND..=AROUND).flat_map(|row| (-AROUND..=AROUND).map(move |column| IVec2::new(column, row)));
        rows.filter_map(move |offset| self.columns.get(&(place + offset)))
    }
}
