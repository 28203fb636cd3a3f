//! How far a reduced shape strays from its source.

use rayon::prelude::*;

use crate::mesh::Mesh;
use crate::numbers::{mean, range};
use crate::trace::Tracer;

/// Points spread by area, and as many again of the source's own vertices, which find the tips of small things.
const SAMPLES: usize = 60_000;

/// Metres, from points on the source to the nearest point of the reduced shape.
pub struct Deviation {
    pub mean: f32,
    pub worst: f32,
    /// For each reduced vertex, the worst on the triangles round it.
    pub near_vertex: Vec<f32>,
}

impl Deviation {
    /// `tracer` is of `reduced`.
    pub fn measure(source: &Mesh, reduced: &Mesh, tracer: &Tracer) -> Self {
        let mut points: Vec<_> = source.scatter(SAMPLES).into_iter().map(|spot| source.point(spot)).collect();
        let by_area = points.len();
        points.extend(source.positions.iter().step_by(source.positions.len().div_ceil(SAMPLES)));
        let gap = |&point| {
            let spot = tracer.nearest(point, f32::MAX, |_| true)?;
            Some((spot.triangle, reduced.point(spot).distance(point)))
        };
        let gaps: Vec<_> = points.par_iter().filter_map(gap).collect();
        let mut near_vertex = vec![0.0_f32; reduced.positions.len()];
        for &(triangle, gap) in &gaps {
            for vertex in reduced.triangles[triangle as usize] {
                near_vertex[vertex as usize] = near_vertex[vertex as usize].max(gap);
            }
        }
        let distances = gaps.iter().map(|&(_, gap)| gap);
        Self { mean: mean(distances.clone().take(by_area)), worst: range(distances)[1], near_vertex }
    }
}
