//! A shield's face, top and handle.

use glam::{Vec2, Vec3, Vec3Swizzles};
use haft_core::{Grip, GripForm};
use rustc_hash::FxHashMap;

use super::axes::Axes;
use super::cloud::{Cloud, Point};
use super::handle::HAND_WIDTH;
use crate::geometry::numbers::{best_by, contrast, mean, median};

/// Metres. A handle stands at least this far off the board, for the fingers.
const FINGER_ROOM: f32 = 0.014;
/// Metres across the handle that a shield with none is taken to have.
const NOTIONAL_HANDLE: f32 = 0.03;
/// Columns of the grid through which the board is looked at, along its length.
const COLUMNS: f32 = 60.0;

/// The face bulges, and the handles are behind it. The top is the wider end, or on a round shield as it was filed.
pub fn axes(cloud: &Cloud) -> Axes {
    let [first, second, face] = cloud.principal_axes();
    let upright = cloud.upright(first, face);
    let (centre, size) = (upright.centre(), Vec2::new(upright.extent(Vec3::X), upright.extent(Vec3::Y)));
    let depth_where = |is_in: &dyn Fn(f32) -> bool| {
        let ring = upright.places().filter(|&at| is_in((2.0 * (at - centre).xy() / size).length()));
        median(ring.map(|at| at.z)).unwrap_or(centre.z)
    };
    let bulge = (depth_where(&|radius| radius < 0.4) - depth_where(&|radius| radius > 0.75))
        / upright.extent(Vec3::Z).max(1e-6);
    let [behind, before] = [face, -face].map(|side| standing_off(&cloud.upright(first, side)).0.len() as f32 + 100.0);

    let is_round = size.x > 0.92 * size.y;
    let axes = if is_round {
        let as_filed =
            [Vec3::Y, Vec3::Z].map(|up| up.reject_from_normalized(face)).into_iter().find(|up| up.length() > 0.7);
        Axes::new(as_filed.map_or(second, Vec3::normalize), face)
    } else {
        let [bottom, top] = upright.range(Vec3::Y);
        let top_heaviness = (centre.y - bottom.midpoint(top)) / size.y;
        let axes = Axes::new(first * top_heaviness.signum(), face);
        if top_heaviness.abs() < 0.015 { axes.with_tip_as_filed() } else { axes }
    };
    axes.with_side_evidence(2.0 * bulge + 0.5 * contrast(behind, before))
}

/// The points behind the board that have room for fingers between it and them.
fn standing_off(upright: &Cloud) -> Cloud {
    let cell = upright.extent(Vec3::Y).max(1e-6) / COLUMNS;
    let mut points = upright.0.clone();
    let column = |point: &Point| (point.at.xy() / cell).floor().as_ivec2().to_array();
    points.sort_by(|a, b| column(a).cmp(&column(b)).then(a.at.z.total_cmp(&b.at.z)));
    let behind_a_gap = |points: &[Point]| {
        let is_air = |pair: &[Point]| {
            pair[1].at.z - pair[0].at.z > FINGER_ROOM && pair[0].normal.z > 0.0 && pair[1].normal.z < 0.0
        };
        points[..points.windows(2).position(is_air).map_or(0, |gap| gap + 1)].to_vec()
    };
    Cloud(points.chunk_by(|a, b| column(a) == column(b)).flat_map(behind_a_gap).collect())
}

pub fn grip(upright: &Cloud) -> Grip {
    let centre = upright.centre();
    let loose = standing_off(upright);
    let mut counts = FxHashMap::<_, usize>::default();
    let block = |at: Vec3| (at.xy() / HAND_WIDTH).round().as_ivec2();
    loose.places().for_each(|at| *counts.entry(block(at)).or_default() += 1);
    let candidates = loose.places().filter(|&at| counts[&block(at)] >= 20);
    let Some(nearest) = best_by(candidates, |at| -at.xy().distance(centre.xy())) else {
        let back = upright.places().filter(|at| at.xy().distance(centre.xy()) < HAND_WIDTH / 2.0).map(|at| at.z);
        let mut grip = Grip::new(NOTIONAL_HANDLE, NOTIONAL_HANDLE, HAND_WIDTH);
        grip.point = centre.with_z(back.fold(centre.z, f32::min) - FINGER_ROOM - NOTIONAL_HANDLE / 2.0);
        grip.form = GripForm::Notional;
        return grip;
    };
    // Walk from its nearest point to its middle.
    let around = |middle: Vec3| loose.only(|point| point.at.distance(middle) < 0.8 * HAND_WIDTH);
    let handle = around((0..6).fold(nearest, |middle, _| around(middle).centre()));
    let along = handle.principal_axes()[0].with_z(0.0).normalize_or(Vec3::Y);
    let middle = handle.centre();
    let mut grip = Grip::new(NOTIONAL_HANDLE, NOTIONAL_HANDLE, handle.extent(along).max(0.01));
    grip.axis = along * along.dot(Vec3::new(0.5, 1.0, 0.0)).signum();
    grip.point = middle.with_z(mean(handle.places().filter(|at| (at - middle).dot(along).abs() < 0.02).map(|at| at.z)));
    grip
}
