//! Tells a shield's face from its back. The face bulges and is adorned, and the back has the handles.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::board::{Board, Column};
use crate::geometry::numbers::{contrast, mean, quantile};
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::signs::Ramp;

/// What each sign counts for when it is full. Together they are a clear sign at most, and none but a bulge settles it alone.
const BULGE_WEIGHT: f32 = 0.3;
const HANDLES_WEIGHT: f32 = 0.25;
const ORNAMENT_WEIGHT: f32 = 0.15;
const BOSS_WEIGHT: f32 = 0.15;

/// Positive if the face is towards `face`. `cloud` is centred.
pub fn evidence(cloud: &Cloud, tip: Vec3, face: Vec3) -> f32 {
    /// Points added to each side's count of handle, so that a few strays against none are weak evidence.
    const STRAY_POINTS: f32 = 100.0;
    /// The same, for squares of ornament.
    const STRAY_SQUARES: f32 = 15.0;

    let upright = cloud.upright(tip, face);
    let sides = [Board::of(&cloud.upright(tip, -face)), Board::of(&upright)];
    let more_in_front = |count: &dyn Fn(&Board) -> f32| contrast(count(&sides[0]), count(&sides[1]));
    let handles = -more_in_front(&|side| side.bridges().0.len() as f32 + STRAY_POINTS);
    let ornament = more_in_front(&|side| adorned_squares(side) as f32 + STRAY_SQUARES);
    let boss = boss(&sides[0]) - boss(&sides[1]);
    BULGE_WEIGHT * bulge(&upright) + HANDLES_WEIGHT * handles + ORNAMENT_WEIGHT * ornament + BOSS_WEIGHT * boss
}

/// From -1 to 1: how far both sides of the board slope back towards its edge. A step, as at a raised rim, has no say.
fn bulge(upright: &Cloud) -> f32 {
    /// The cosine from Z beyond which surface is a step.
    const GENTLE: f32 = 0.7;
    /// The mean sine of the slope, about six degrees, that is a full sign.
    const CLEAR_SLOPE: f32 = 0.1;

    let gentle = upright.0.iter().filter(|point| point.normal.z.abs() > GENTLE);
    let slope = mean(gentle.map(|it| it.normal.xy().dot(it.at.xy().normalize_or_zero()) * it.normal.z.signum()));
    (slope / CLEAR_SLOPE).clamp(-1.0, 1.0)
}

/// Those at an edge in the relief or the colour.
fn adorned_squares(side: &Board) -> usize {
    /// A share of a square's side. A square this far out of line with its neighbours is at an edge.
    const STEP: f32 = 0.4;
    /// How unlike two neighbours look where there is one.
    const CHANGE_OF_LOOK: f32 = 0.15;

    let back = |place: IVec2| side.columns.get(&place).filter(|it| it.bridge().is_empty()).map(Column::back);
    let is_edge = |place: IVec2, step: IVec2| {
        let [before, here, after] = [back(place - step)?, back(place)?, back(place + step)?];
        let is_step = (before.at.z.midpoint(after.at.z) - here.at.z).abs() > STEP * side.cell;
        Some(is_step || before.look.distance(after.look) > CHANGE_OF_LOOK)
    };
    side.columns.keys().filter(|&&place| IVec2::AXES.iter().any(|&step| is_edge(place, step) == Some(true))).count()
}

/// From 0 to 1: how far the very middle stands out of the ring round it.
fn boss(side: &Board) -> f32 {
    /// Squares from the middle within which is the boss, and between which is the ring.
    const BOSS: [f32; 2] = [0.0, 3.0];
    const RING: [f32; 2] = [9.0, 12.0];
    /// Squares by which it stands out.
    const PROUD: Ramp = Ramp { none: 0.5, full: 2.0 };
    /// The share of the middle that must stand out, so that a handle across it is no boss.
    const MOST: f32 = 0.85;

    let depth = |[inner, outer]: [f32; 2], share: f32| {
        let ring = side.columns.iter().filter(|(place, _)| (inner..outer).contains(&(place.as_vec2() + 0.5).length()));
        quantile(ring.map(|(_, column)| column.back().at.z), share)
    };
    depth(RING, 0.5).zip(depth(BOSS, MOST)).map_or(0.0, |(ring, boss)| PROUD.at((ring - boss) / side.cell))
}
