//! How a posed hand's skin meets an item's mesh. It shares nothing with the solver, so it is a check on it.

use glam::{Affine3A, Vec3};
use haft_core::{Hand, Joint, Side};
use haft_io::{Character, Part};
use rayon::prelude::*;
use serde::Serialize;

use crate::geometry::mesh::{Mesh, Spot};
use crate::geometry::trace::{Ray, Tracer};

const SAMPLES: usize = 8000;

/// Metres, at the item's true size. A gap is infinite where there is no skin to measure from, which is `null` in JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Contact {
    /// Which hand.
    pub hand: Side,
    /// How deep the skin goes into the item, at its deepest.
    pub sinking: f32,
    /// From the palm to the item.
    pub palm_gap: f32,
    /// From each digit's last segment that has skin to the item, thumb first. A thumb may rest on the fingers instead.
    pub tip_gaps: Vec<f32>,
    /// How deep each digit goes into the item, thumb first.
    pub digit_sinkings: Vec<f32>,
}

impl Contact {
    /// The item's `parts` are already in the character's space, at `scale` times its size.
    pub(super) fn measure(
        character: &Character,
        motions: &[Affine3A],
        hand: &Hand,
        parts: &[Part],
        scale: f32,
    ) -> Self {
        let skin = &character.skin;
        let digits: Vec<Vec<_>> = hand.digits().map(|digit| digit.map(|(joint, _)| joint).collect()).collect();
        let owner_of_joint = |joint: usize| {
            let mut lineage = Joint::lineage(&character.joints, joint);
            let on_digit = lineage.clone().find(|joint| digits.iter().any(|digit| digit.contains(joint)));
            on_digit.or_else(|| lineage.any(|joint| hand.joints().any(|it| it == joint)).then_some(hand.wrist()))
        };
        let owners: Vec<_> = (0..character.joints.len()).map(owner_of_joint).collect();
        let owner = |vertex: u32| owners[skin.influences[vertex as usize].strongest()];
        let posed = skin
            .positions
            .iter()
            .zip(&skin.influences)
            .map(|(&at, influence)| influence.blend(motions).transform_point3(at));
        let triangles =
            skin.triangles.iter().copied().filter(|corners| corners.iter().any(|&vertex| owner(vertex).is_some()));
        let flesh = Mesh { positions: posed.collect(), triangles: triangles.collect() };

        let mut item = Mesh::default();
        parts.iter().for_each(|part| item.append(&part.positions, &part.triangles));
        let tracer = Tracer::new(&item);
        let sample = |spot: Spot| {
            let nearest_corner = spot.mix([Vec3::X, Vec3::Y, Vec3::Z]).max_position();
            (
                owner(flesh.triangles[spot.triangle as usize][nearest_corner]),
                flesh.point(spot),
                signed_gap(&item, &tracer, flesh.point(spot)),
            )
        };
        let samples: Vec<_> = flesh.scatter(SAMPLES).into_par_iter().map(sample).collect();
        let of = |joint: usize| samples.iter().filter(move |sample| sample.0 == Some(joint));
        let gap = |joint: usize| of(joint).map(|sample| sample.2).fold(f32::INFINITY, f32::min).max(0.0);
        let tip = |digit: &Vec<usize>| digit.iter().copied().rfind(|&joint| of(joint).next().is_some());
        let mut tip_gaps: Vec<_> = digits.iter().map(|digit| tip(digit).map_or(f32::INFINITY, gap)).collect();
        let on_fingers = || digits[1..].iter().flatten().flat_map(|&joint| of(joint));
        let on_thumb_tip = tip(&digits[0]).into_iter().flat_map(of);
        let to_fingers = on_thumb_tip.flat_map(|thumb| on_fingers().map(|finger| thumb.1.distance(finger.1)));
        tip_gaps[0] = to_fingers.fold(tip_gaps[0], f32::min);
        let sinking =
            |digit: &Vec<usize>| digit.iter().flat_map(|&joint| of(joint)).fold(0.0_f32, |most, it| most.max(-it.2));
        Self {
            hand: hand.side(),
            digit_sinkings: digits.iter().map(|digit| sinking(digit) / scale).collect(),
            sinking: samples.iter().fold(0.0_f32, |most, sample| most.max(-sample.2)) / scale,
            palm_gap: gap(hand.wrist()) / scale,
            tip_gaps: tip_gaps.into_iter().map(|gap| gap / scale).collect(),
        }
    }
}

impl std::fmt::Display for Contact {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let said = |gap: f32, unit: &str| match gap.is_finite() {
            true => format!("{:.1}{unit}", 1e3 * gap),
            false => "no skin".to_owned(),
        };
        let last_measured = self.tip_gaps.iter().rposition(|gap| gap.is_finite());
        let unit_after = |digit: usize| if Some(digit) == last_measured { " mm" } else { "" };
        let tips = self.tip_gaps.iter().enumerate().map(|(digit, &gap)| said(gap, unit_after(digit)));
        let (palm, tips) = (said(self.palm_gap, " mm"), Vec::from_iter(tips).join(", "));
        write!(formatter, "sinks {:.1} mm; gaps: palm {palm}, thumb and fingertips {tips}", 1e3 * self.sinking)
    }
}

/// Negative inside, where it is the distance to the nearest wall that the point is behind.
fn signed_gap(item: &Mesh, tracer: &Tracer, point: Vec3) -> f32 {
    const WAYS: [Vec3; 3] = [Vec3::new(0.8, 0.36, 0.48), Vec3::new(-0.6, 0.48, 0.64), Vec3::new(0.0, -0.8, 0.6)];
    let leaves = |way: Vec3| {
        tracer.all_hits(Ray::ahead(point, way)).iter().map(|hit| if hit.is_entry { -1 } else { 1 }).sum::<i32>() > 0
    };
    let is_inside = WAYS.into_iter().flat_map(|way| [way, -way]).filter(|&way| leaves(way)).count() > 3;
    let is_behind = |triangle: usize| item.area_vector(triangle).dot(item.corners(triangle)[0] - point) > 0.0;
    let nearest = tracer.nearest(point, f32::MAX, |triangle| !is_inside || is_behind(triangle));
    let sign = if is_inside { -1.0 } else { 1.0 };
    nearest.map_or(f32::INFINITY, |spot| sign * item.point(spot).distance(point))
}
