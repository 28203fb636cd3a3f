//! Curves on the page.

use glam::{Vec2, Vec4, Vec4Swizzles};

/// Each pass doubles the points. After six, no facet shows at sculpt density.
const ROUNDING_PASSES: usize = 6;

/// A curve in the XY plane, measured by distance along it. Each point carries two more numbers, which vary with it.
#[derive(Clone)]
pub struct Path {
    points: Vec<Vec4>,
    distances: Vec<f32>,
}

/// A symmetric figure's points, from half of them and their reflections. The last is on the mirror, and is given once.
pub fn symmetric<T: Copy>(half: &[T], reflect: impl Fn(T) -> T) -> Vec<T> {
    half.iter().copied().chain(half.iter().rev().skip(1).map(|&point| reflect(point))).collect()
}

impl Path {
    /// Straight lines between points.
    pub fn straight(points: impl IntoIterator<Item = Vec4>) -> Self {
        let mut points: Vec<_> = points.into_iter().collect();
        points.dedup_by(|a, b| a.xy().distance(b.xy()) < 1e-3);
        let mut distances = vec![0.0];
        for (index, pair) in points.windows(2).enumerate() {
            distances.push(distances[index] + pair[0].xy().distance(pair[1].xy()));
        }
        Self { points, distances }
    }

    /// A curve from the first point to the last that rounds the corners between. A point given twice stays sharp.
    pub fn rounded<const N: usize>(points: &[[f32; N]]) -> Self {
        let padded = |point: &[f32; N]| Vec4::from_array(std::array::from_fn(|axis| *point.get(axis).unwrap_or(&0.0)));
        let mut points: Vec<_> = points.iter().map(padded).collect();
        for _ in 0..ROUNDING_PASSES {
            let (first, last) = (points[0], points[points.len() - 1]);
            let cuts = points.windows(2).flat_map(|pair| [0.25, 0.75].map(|t| pair[0].lerp(pair[1], t)));
            points = [first].into_iter().chain(cuts).chain([last]).collect();
        }
        Self::straight(points)
    }

    /// A closed rectangle, anticlockwise, whose corners are rounded over a distance of `corner`.
    pub fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2], corner: f32) -> Self {
        let (middle, reach) = (left.midpoint(right), 2.0 * corner);
        let start = [[middle, bottom]];
        let corners = [
            [[right - reach, bottom], [right, bottom], [right, bottom + reach]],
            [[right, top - reach], [right, top], [right - reach, top]],
            [[left + reach, top], [left, top], [left, top - reach]],
            [[left, bottom + reach], [left, bottom], [left + reach, bottom]],
        ];
        Self::rounded(&[&start, corners.as_flattened(), &start].concat())
    }

    /// A closed figure through its corners, each rounded over a distance of `corner`.
    pub fn polygon(corners: &[[f32; 2]], corner: f32) -> Self {
        let at = |index: usize| Vec2::from(corners[index % corners.len()]);
        let start = at(0).midpoint(at(1));
        let rounded = (1..=corners.len()).flat_map(|index| {
            let towards = |other: Vec2| at(index).move_towards(other.midpoint(at(index)), 2.0 * corner);
            [towards(at(index - 1)), at(index), towards(at(index + 1))]
        });
        Self::rounded(&Vec::from_iter([start].into_iter().chain(rounded).chain([start]).map(|point| point.to_array())))
    }

    /// From end to end.
    pub fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    /// The point at a distance from the start, or the nearer end.
    pub fn at(&self, distance: f32) -> Vec4 {
        let next = self.distances.partition_point(|&known| known < distance).clamp(1, self.points.len() - 1);
        let (from, to) = (self.distances[next - 1], self.distances[next]);
        self.points[next - 1].lerp(self.points[next], ((distance - from) / (to - from)).clamp(0.0, 1.0))
    }

    /// The point at a fraction of the length.
    pub fn at_fraction(&self, fraction: f32) -> Vec2 {
        self.at(fraction * self.length()).xy()
    }

    /// The unit vector to the right of the way that it runs.
    pub fn right(&self, distance: f32) -> Vec2 {
        // Taken over a span, so that it turns smoothly from one straight piece to the next.
        let span = (self.length() / 100.0).min(2.0);
        let distance = distance.clamp(0.0, self.length());
        (self.at(distance - span) - self.at(distance + span)).xy().normalize().perp()
    }

    /// Evenly spaced distances, from one end to the other.
    pub fn stations(&self, step: f32) -> impl Iterator<Item = f32> {
        super::fractions((self.length() / step).ceil() as usize).map(|fraction| fraction * self.length())
    }
}
