//! Puts an artist's scabbard round its blade.

use glam::{Affine3A, Quat, Vec3};

use super::Blade;
use crate::Spec;
use crate::geometry::mesh::bounds;
use crate::geometry::numbers::{best_by, median, range};
use crate::geometry::source::Source;
use crate::geometry::trace::{Ray, Tracer};
use crate::spec::Size;
use crate::stages::measure::cloud::{Cloud, basis, principal_axes};

/// Points of the blade that are tried in it.
const TRIAL_POINTS: usize = 400;
/// The share of those that a scabbard hides if it fits.
const FITTING: f32 = 0.9;
/// Times the blade's length: what a scabbard is made where its own size is not believable, and the sizes that are.
const USUAL_LENGTH: f32 = 1.04;
const BELIEVABLE: std::ops::Range<f32> = 0.9..1.5;
/// The share of its length, from the tip, that gives a scabbard's line. Straps and buckles are nearer the mouth.
const PLAIN: f32 = 0.7;
/// Metres and radians by which it is first nudged, and how many times that is halved.
const NUDGE: [f32; 2] = [0.008, 0.03];
const HALVINGS: i32 = 4;
/// Metres. A point of the blade that is this deep inside counts in full.
const WELL_INSIDE: f32 = 0.002;

/// It is left where it lies if it was modelled round the blade. Otherwise it is tried each way round.
pub fn profile_from_source(source: &Source, blade: &Blade, spec: &Spec, warnings: &mut Vec<String>) -> Affine3A {
    let points = Vec::from_iter(blade.points.iter().copied().step_by(blade.points.len().div_ceil(TRIAL_POINTS)));
    let trial = Trial { tracer: Tracer::new(&source.shape), points };
    let as_modelled = blade.item_from_profile.inverse() * blade.item_from_source;
    if trial.hidden_share(as_modelled, 0.0) > FITTING {
        return as_modelled;
    }

    let (cloud, [mouth, tip]) = (Cloud::of(source), blade.span);
    let [long, wide, _] = cloud.principal_axes();
    let (filed_length, as_blade) = (cloud.extent(long), blade.item_from_source.matrix3.x_axis.length());
    let believable = BELIEVABLE.contains(&(as_blade * filed_length / (tip - mouth))).then_some(Size::Scale(as_blade));
    let scale =
        spec.size().or(believable).unwrap_or(Size::Length(USUAL_LENGTH * (tip - mouth))).scale_for(filed_length);
    let blade_from_own = own_frame(&trial.points, Vec3::Y, Vec3::Z);
    let ways = [long, -long].into_iter().flat_map(|inwards| [wide, -wide].map(|side| (inwards, side)));
    let seated = ways.map(|(inwards, side)| {
        let scaled = Vec::from_iter(cloud.places().map(|point| point * scale));
        let laid =
            blade_from_own * own_frame(&scaled, inwards, side).inverse() * Affine3A::from_scale(Vec3::splat(scale));
        let [low, _] = bounds(cloud.places().map(|point| laid.transform_point3(point)));
        trial.nudged(Affine3A::from_translation(Vec3::Y * (mouth - low.y)) * laid, Vec3::Y * mouth.midpoint(tip))
    });
    let best = best_by(seated, |&place| trial.hidden_share(place, WELL_INSIDE)).unwrap_or(as_modelled);
    let hidden = trial.hidden_share(best, 0.0);
    if hidden < FITTING {
        warnings.push(format!(
            "{:.0}% of the blade shows through it. Model the two together, with the blade sheathed, or set its `length`.",
            100.0 * (1.0 - hidden)
        ));
    }
    best
}

/// Through the middle of the plain part of some points, with +Y roughly `inwards` and +Z roughly to one `side`.
fn own_frame(points: &[Vec3], inwards: Vec3, side: Vec3) -> Affine3A {
    let [start, end] = range(points.iter().map(|point| point.dot(inwards)));
    let plain = || points.iter().copied().filter(|point| point.dot(inwards) > end - PLAIN * (end - start));
    let middle = Vec3::from([0, 1, 2].map(|axis| median(plain().map(|point| point[axis])).unwrap_or(0.0)));
    let axes = principal_axes(plain().map(|point| point - middle));
    let nearest = |way: Vec3| best_by(axes.into_iter().flat_map(|it| [it, -it]), |axis| axis.dot(way)).unwrap_or(way);
    Affine3A::from_mat3_translation(basis(nearest(inwards), nearest(side)), middle)
}

struct Trial {
    /// Of the scabbard, in its source's coordinates.
    tracer: Tracer,
    points: Vec<Vec3>,
}

impl Trial {
    /// Of the blade's points, those with the scabbard on all four sides. Any that are within `margin` of showing count less.
    fn hidden_share(&self, profile_from_source: Affine3A, margin: f32) -> f32 {
        let source_from_profile = profile_from_source.inverse();
        let cover = |&point: &Vec3| {
            let depth = |way: Vec3| {
                let (direction, units_in_a_metre) = source_from_profile.transform_vector3(way).normalize_and_length();
                let hits = self.tracer.all_hits(Ray::ahead(source_from_profile.transform_point3(point), direction));
                hits.last().map_or(0.0, |hit| (hit.distance / units_in_a_metre / margin).min(1.0))
            };
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(depth).into_iter().fold(1.0, f32::min)
        };
        self.points.iter().map(cover).sum::<f32>() / self.points.len() as f32
    }

    /// Shifted across the blade, and turned about its `middle`, for as long as that hides more.
    fn nudged(&self, start: Affine3A, middle: Vec3) -> Affine3A {
        let turned = |turn| Affine3A::from_rotation_translation(turn, middle - turn * middle);
        let mut best = (self.hidden_share(start, WELL_INSIDE), start);
        for [metres, radians] in (0..=HALVINGS).map(|halvings| NUDGE.map(|size| size * 0.5_f32.powi(halvings))) {
            loop {
                let moves = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
                    .map(|way| [Affine3A::from_translation(way * metres), turned(Quat::from_axis_angle(way, radians))]);
                let tried =
                    moves.into_iter().flatten().map(|it| (self.hidden_share(it * best.1, WELL_INSIDE), it * best.1));
                let Some(better) = best_by(tried, |it| it.0).filter(|it| it.0 > best.0) else { break };
                best = better;
            }
        }
        best.1
    }
}
