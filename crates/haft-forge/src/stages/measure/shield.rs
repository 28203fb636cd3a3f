//! A shield's face, top and handle.

use glam::{Vec2, Vec3, Vec3Swizzles};
use haft_core::{Grip, GripForm};
use rustc_hash::FxHashMap;

use super::axes::{Axes, HALF_SQUARE};
use super::cloud::{Cloud, Point};
use super::handle::HAND_WIDTH;
use super::signs::LEAST_SIZE;
use crate::geometry::numbers::{best_by, contrast, mean, median};

/// Metres. A handle stands at least this far off the board, for the fingers.
const FINGER_ROOM: f32 = 0.014;
/// Metres across the handle that a shield with none is taken to have.
const NOTIONAL_HANDLE: f32 = 0.03;
/// Columns of the grid through which the board is looked at, along its length.
const COLUMNS: f32 = 60.0;

/// The face bulges, and the handles are behind it. The top is the wider end, or on a round shield as it was filed.
pub fn axes(cloud: &Cloud) -> Axes {
    /// A shield whose width is more than this share of its length is round, and its shape shows no top.
    const ROUND: f32 = 0.92;
    /// A share of the length. If the centre of its surface is nearer than this to half way, its ends are alike.
    const BALANCED: f32 = 0.015;
    /// What a bulge of the shield's whole depth counts for.
    const BULGE_WEIGHT: f32 = 2.0;
    /// What handles on one side alone count for. It is less, since ornament may stand off the face as well.
    const HANDLES_WEIGHT: f32 = 0.5;

    let [first, second, face] = cloud.principal_axes();
    let upright = cloud.upright(first, face);
    let centre = upright.centre();
    let size = Vec2::new(upright.extent(Vec3::X), upright.extent(Vec3::Y));

    let axes = if size.x > ROUND * size.y {
        let on_board = [Vec3::Y, Vec3::Z].map(|up| up.reject_from_normalized(face));
        let as_filed = on_board.into_iter().find(|up| up.length() > HALF_SQUARE);
        Axes::new(as_filed.map_or(second, Vec3::normalize), face)
    } else {
        let [bottom, top] = upright.range(Vec3::Y);
        let top_heaviness = (centre.y - bottom.midpoint(top)) / size.y;
        let axes = Axes::new(first * top_heaviness.signum(), face);
        if top_heaviness.abs() < BALANCED { axes.with_tip_as_filed() } else { axes }
    };
    let bulge = bulge(&upright, centre, size);
    axes.with_side_evidence(BULGE_WEIGHT * bulge + HANDLES_WEIGHT * handles_behind(cloud, first, face))
}

/// A share of the depth: how far the middle stands in front of the rim.
fn bulge(upright: &Cloud, centre: Vec3, size: Vec2) -> f32 {
    /// The share of the way to the edge within which is the middle.
    const MIDDLE: f32 = 0.4;
    /// The share beyond which is the rim.
    const RIM: f32 = 0.75;

    let depth_where = |is_in: fn(f32) -> bool| {
        let ring = upright.places().filter(|&at| is_in((2.0 * (at - centre).xy() / size).length()));
        median(ring.map(|at| at.z)).unwrap_or(centre.z)
    };
    let middle = depth_where(|radius| radius < MIDDLE);
    let rim = depth_where(|radius| radius > RIM);
    (middle - rim) / upright.extent(Vec3::Z).max(LEAST_SIZE)
}

/// From -1 to 1, as more stands off the board towards `face` or away from it.
fn handles_behind(cloud: &Cloud, tip: Vec3, face: Vec3) -> f32 {
    /// Points added to each side's count, so that a few strays against none are weak evidence.
    const PADDING: f32 = 100.0;

    let [behind, before] = [face, -face].map(|side| standing_off(&cloud.upright(tip, side)).0.len() as f32 + PADDING);
    contrast(behind, before)
}

/// The points behind the board that have room for fingers between it and them.
fn standing_off(upright: &Cloud) -> Cloud {
    let cell = upright.extent(Vec3::Y).max(LEAST_SIZE) / COLUMNS;
    let mut points = upright.0.clone();
    let column = |point: &Point| (point.at.xy() / cell).floor().as_ivec2().to_array();
    points.sort_by(|a, b| column(a).cmp(&column(b)).then(a.at.z.total_cmp(&b.at.z)));
    let is_air = |pair: &[Point]| {
        let face_each_other = pair[0].normal.z > 0.0 && pair[1].normal.z < 0.0;
        face_each_other && pair[1].at.z - pair[0].at.z > FINGER_ROOM
    };
    let behind_a_gap = |points: &[Point]| {
        let count = points.windows(2).position(is_air).map_or(0, |gap| gap + 1);
        points[..count].to_vec()
    };
    Cloud(points.chunk_by(|a, b| column(a) == column(b)).flat_map(behind_a_gap).collect())
}

/// On the handle nearest to the centre, or where one would be.
pub fn grip(upright: &Cloud) -> Grip {
    let centre = upright.centre();
    match nearest_handle(upright, centre) {
        Some(handle) => grip_on(&handle),
        None => notional_grip(upright, centre),
    }
}

fn nearest_handle(upright: &Cloud, centre: Vec3) -> Option<Cloud> {
    /// Points in a square of a hand's width. Fewer are strays, and no handle.
    const FEWEST_POINTS: usize = 20;
    /// Hand widths from a handle's middle within which points are part of it. More may take in the next strap.
    const RADIUS: f32 = 0.8;
    /// Steps from its nearest point to its middle, each to the centre of what is round the last.
    const STEPS: usize = 6;

    let loose = standing_off(upright);
    let square = |at: Vec3| (at.xy() / HAND_WIDTH).round().as_ivec2();
    let mut counts = FxHashMap::<_, usize>::default();
    loose.places().for_each(|at| *counts.entry(square(at)).or_default() += 1);
    let candidates = loose.places().filter(|&at| counts[&square(at)] >= FEWEST_POINTS);
    let nearest = best_by(candidates, |at| -at.xy().distance(centre.xy()))?;

    let around = |middle: Vec3| loose.only(|point| point.at.distance(middle) < RADIUS * HAND_WIDTH);
    let middle = (0..STEPS).fold(nearest, |middle, _| around(middle).centre());
    Some(around(middle))
}

fn grip_on(handle: &Cloud) -> Grip {
    /// Metres. A grip is given at least this length, even on a stud.
    const SHORTEST: f32 = 0.01;
    /// Which way along a handle is up. It leans, so that a level handle has an answer too.
    const UPWARDS: Vec3 = Vec3::new(0.5, 1.0, 0.0);
    /// Metres either side of its middle over which its depth is taken, clear of the ends that bend to the board.
    const ARCH: f32 = 0.02;

    let along = handle.principal_axes()[0].with_z(0.0).normalize_or(Vec3::Y);
    let middle = handle.centre();
    let arch = handle.places().filter(|at| (at - middle).dot(along).abs() < ARCH);
    let mut grip = Grip::new(NOTIONAL_HANDLE, NOTIONAL_HANDLE, handle.extent(along).max(SHORTEST));
    grip.axis = along * along.dot(UPWARDS).signum();
    grip.point = middle.with_z(mean(arch.map(|at| at.z)));
    grip
}

/// Behind the centre of the board, with room for the fingers.
fn notional_grip(upright: &Cloud, centre: Vec3) -> Grip {
    let under_hand = upright.places().filter(|at| at.xy().distance(centre.xy()) < HAND_WIDTH / 2.0);
    let back = under_hand.map(|at| at.z).fold(centre.z, f32::min);
    let mut grip = Grip::new(NOTIONAL_HANDLE, NOTIONAL_HANDLE, HAND_WIDTH);
    grip.point = centre.with_z(back - FINGER_ROOM - NOTIONAL_HANDLE / 2.0);
    grip.form = GripForm::Notional;
    grip
}
