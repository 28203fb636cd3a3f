//! Points on a hand's skin that move exactly as the skin does.

use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::quad::{Quad, wholes};
use super::{BONES, Segment, THUMB, bone};
use crate::Skin;

/// In hand reaches. Fine enough that no corner of an item fits between two samples.
const SPACING: f32 = 0.036;
/// In hand reaches. The forearm, and the backs of fingers, are no concern of a grip.
const BEHIND_WRIST: f32 = 1.15;
/// Cells along each side of the map of the palm's surface, which covers two reaches.
const PALM_CELLS: usize = 20;

/// A point of skin, as the sum of what each of up to three bones makes of it.
#[derive(Clone, Copy, Debug)]
struct Sample {
    /// For each bone, a weighted point and then its weight.
    terms: [Vec4; 3],
    bones: [u8; 3],
}

/// Four samples, and each bone that moves any of them, with their weighted points and their weights.
#[derive(Clone, Debug)]
pub struct Patch(Vec<(usize, Quad, Vec4)>);

impl Patch {
    fn new(samples: &[Sample]) -> Self {
        let of_bone = |bone: usize| {
            let terms = [0, 1, 2, 3].map(|place| {
                let Sample { terms, bones } = samples[place % samples.len()];
                (0..3).filter(|&term| usize::from(bones[term]) == bone).map(|term| terms[term]).sum()
            });
            let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: weights } =
                Mat4::from_cols(terms[0], terms[1], terms[2], terms[3]).transpose();
            (weights != Vec4::ZERO).then_some((bone, Quad { x, y, z }, weights))
        };
        Self((0..BONES).filter_map(of_bone).collect())
    }

    /// `motions` take each bone from the reference pose to where it is wanted.
    #[inline]
    pub fn at(&self, motions: &[Affine3A; BONES]) -> Quad {
        self.0.iter().fold(Quad::default(), |sum, &(bone, points, weights)| {
            sum.plus(points.transformed(&motions[bone % BONES], weights))
        })
    }
}

impl Sample {
    /// Keeps the three bones that count most.
    fn from_sums(sums: &[Vec4; BONES]) -> Self {
        let mut order: [usize; BONES] = std::array::from_fn(|bone| bone);
        order.sort_by(|&a, &b| sums[b].w.total_cmp(&sums[a].w));
        let mut terms = [0, 1, 2].map(|rank| sums[order[rank]]);
        terms[0] += order[3..].iter().map(|&bone| sums[bone]).sum::<Vec4>();
        // A bone that hardly counts would cost as much time as one that does.
        for slight in (1..3).filter(|&rank| sums[order[rank]].w < 0.015) {
            (terms[0], terms[slight]) = (terms[0] + terms[slight], Vec4::ZERO);
        }
        Self { terms, bones: [0, 1, 2].map(|rank| order[rank] as u8) }
    }

    fn rest(&self) -> Vec3 {
        self.terms.iter().sum::<Vec4>().truncate()
    }
}

#[derive(Clone, Debug)]
pub struct Flesh {
    /// For each bone, the samples that it moves most. Any first few are evenly spread, and face the way that it grips.
    pub patches: [Vec<Patch>; BONES],
    /// For each bone, the middle of its skin's cross-section in its own frame, and the least radius there.
    pub cores: [(Vec3, f32); BONES],
    /// How far the palm's surface stands out along X, by rows of Z.
    palm: Vec<f32>,
    reach: f32,
}

impl Flesh {
    pub fn new(
        skin: &Skin,
        bone_of: &[Option<usize>],
        digits: &[Vec<Segment>],
        hand_from_model: Affine3A,
        reach: f32,
    ) -> Self {
        let mut all = scatter(skin, bone_of, hand_from_model, reach);
        if all.is_empty() {
            all = capsules(digits, reach);
        }
        let mut samples: [Vec<Sample>; BONES] = Default::default();
        let (mut palm, mut cores) = (vec![f32::MIN; PALM_CELLS * PALM_CELLS], [(Vec3::ZERO, 0.0); BONES]);
        for sample in all.into_iter().filter(|sample| sample.rest().z > -BEHIND_WRIST * reach) {
            // The web and the ball of the thumb are the thumb's to keep clear, however little of them it moves.
            let thumb_base = bone(THUMB, 0);
            let is_thumbs =
                sample.bones[0] == 0 && usize::from(sample.bones[1]) == thumb_base && sample.terms[1].w > 0.15;
            samples[if is_thumbs { thumb_base } else { usize::from(sample.bones[0]) }].push(sample);
        }
        for point in samples[0].iter().map(Sample::rest) {
            let cell = palm_cells(point.into(), reach)[0];
            palm[cell] = palm[cell].max(point.x);
        }
        samples[0].retain(|sample| sample.rest().x > -0.05 * reach);
        spread_evenly(&mut samples[0], |_| 1.0);
        for (digit, segments) in digits.iter().enumerate() {
            for (index, segment) in segments.iter().enumerate() {
                cores[bone(digit, index)] = core(segment, &samples[bone(digit, index)]);
                // A thumb may touch with its side as well as its pad.
                let bias = if digit == THUMB { 0.2 } else { 0.42 };
                let padness =
                    |point: Vec3| segment.segment_from_hand.transform_point3(point).truncate().normalize_or_zero().x;
                spread_evenly(&mut samples[bone(digit, index)], |point| (1.0 - bias + bias * padness(point)).powi(2));
            }
        }
        Self { patches: samples.map(|samples| samples.chunks(4).map(Patch::new).collect()), cores, palm, reach }
    }

    /// The X of the palm's surface under each point. Very low beyond its edge.
    #[inline]
    pub fn palm_heights(&self, points: Quad) -> Vec4 {
        palm_cells(points, self.reach).map(|cell| self.palm[cell]).into()
    }
}

/// Points off the map fall in the cells round its edge, which the palm never reaches.
#[inline]
fn palm_cells(points: Quad, reach: f32) -> [usize; 4] {
    let cell = |place: Vec4| {
        (place * (PALM_CELLS as f32 / (2.0 * reach))).max(Vec4::ZERO).min(Vec4::splat(PALM_CELLS as f32 - 0.5))
    };
    wholes(wholes(cell(points.z + 1.5 * reach)).0 * PALM_CELLS as f32 + cell(points.y + reach)).1
}

fn core(segment: &Segment, samples: &[Sample]) -> (Vec3, f32) {
    let points = samples.iter().map(|sample| segment.segment_from_hand.transform_point3(sample.rest()));
    let middle =
        points.filter(|point| (0.4..0.75).contains(&(point.z / segment.length))).map(|point| point.with_z(0.0));
    let bounds = middle.clone().reduce(Vec3::min).zip(middle.reduce(Vec3::max));
    bounds.map_or((Vec3::ZERO, segment.radius), |(low, high)| {
        (low.midpoint(high), (high - low).truncate().min_element() / 2.0)
    })
}

/// A lattice on each triangle, thinned to one sample in each small cube.
fn scatter(skin: &Skin, bone_of: &[Option<usize>], hand_from_model: Affine3A, reach: f32) -> Vec<Sample> {
    let is_of_hand = |&vertex: &u32| bone_of[skin.influences[vertex as usize].strongest()].is_some();
    let mut taken = std::collections::BTreeSet::new();
    let mut samples = Vec::new();
    for corners in skin.triangles.iter().filter(|corners| corners.iter().any(is_of_hand)) {
        let points = corners.map(|vertex| hand_from_model.transform_point3(skin.positions[vertex as usize]));
        let longest = (0..3).map(|side| points[side].distance(points[(side + 1) % 3])).fold(0.0, f32::max);
        let steps = (1.5 * longest / (SPACING * reach)).clamp(1.0, 60.0) as u32;
        for shares in (0..=steps)
            .flat_map(|a| (0..=steps - a).map(move |b| [a, b, steps - a - b].map(|it| it as f32 / steps as f32)))
        {
            let point: Vec3 = (0..3).map(|corner| points[corner] * shares[corner]).sum();
            // The odd offset keeps the cubes' walls off the planes that models are built on.
            if !taken.insert((point / (SPACING * reach) + 0.371).floor().as_ivec3().to_array()) {
                continue;
            }
            let mut sums = [Vec4::ZERO; BONES];
            for corner in 0..3 {
                for (joint, weight) in skin.influences[corners[corner] as usize].shares() {
                    sums[bone_of[joint].unwrap_or(0)] += points[corner].extend(1.0) * weight * shares[corner];
                }
            }
            samples.push(Sample::from_sums(&sums));
        }
    }
    samples
}

/// Flesh for a bare skeleton: a tube round each segment, and a flat palm.
fn capsules(digits: &[Vec<Segment>], reach: f32) -> Vec<Sample> {
    let rigid = |bone: usize, point: Vec3| Sample {
        terms: [point.extend(1.0), Vec4::ZERO, Vec4::ZERO],
        bones: [bone as u8, 0, 0],
    };
    let half_width = digits[1][0].start.y.abs().max(0.25 * reach) + digits[1][0].radius;
    let palm = (0..21 * 21).map(|it| {
        Vec3::new(0.12 * reach, half_width * ((it % 21) as f32 / 10.0 - 1.0), -0.045 * reach * (it / 21) as f32)
    });
    let mut samples: Vec<_> = palm.map(|point| rigid(0, point)).collect();
    for (digit, segments) in digits.iter().enumerate() {
        for (index, segment) in segments.iter().enumerate() {
            let is_last = index + 1 == segments.len();
            let point = |it: usize| {
                let along = segment.length * (it / 12) as f32 / 8.0;
                let past_end = if is_last { (along + segment.radius - segment.length).max(0.0) } else { 0.0 };
                let girth = (segment.radius.powi(2) - past_end.powi(2)).max(0.0).sqrt();
                (glam::Vec2::from_angle(std::f32::consts::TAU * it as f32 / 12.0) * girth).extend(along)
            };
            let hand_from_segment = segment.segment_from_hand.inverse();
            samples
                .extend((0..9 * 12).map(|it| rigid(bone(digit, index), hand_from_segment.transform_point3(point(it)))));
        }
    }
    samples
}

/// Orders samples so that each is the furthest from those before it, with distance counted at its `importance`.
fn spread_evenly(samples: &mut [Sample], importance: impl Fn(Vec3) -> f32) {
    let mut notes: Vec<_> = samples.iter().map(|sample| (sample.rest(), importance(sample.rest()), 1e18_f32)).collect();
    // No grasp reads further than this, and a body wrongly weighted to a hand would take minutes to order.
    for next in 0..samples.len().min(1024) {
        let furthest = crate::skeleton::cheapest(next..notes.len(), |&it| -notes[it].1 * notes[it].2).unwrap_or(next);
        samples.swap(next, furthest);
        notes.swap(next, furthest);
        let chosen = notes[next].0;
        notes[next..].iter_mut().for_each(|note| note.2 = note.2.min(note.0.distance(chosen)));
    }
}
