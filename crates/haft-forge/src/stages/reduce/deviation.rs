//! How far a reduced shape strays from its source.

use glam::Vec3;
use rayon::prelude::*;

use crate::geometry::mesh::Mesh;
use crate::geometry::numbers::{mean, range};
use crate::geometry::trace::Tracer;

/// Metres, from points on the source to the nearest point of the reduced shape.
pub struct Deviation {
    pub mean: f32,
    pub worst: f32,
    /// For each reduced vertex, the worst on the triangles round it.
    pub near_vertex: Vec<f32>,
}

impl Deviation {
    /// About `count` points spread by area, and up to as many vertices, which find the tips of small things.
    pub fn sample_points(source: &Mesh, count: usize) -> [Vec<Vec3>; 2] {
        let by_area = source.scatter(count).into_iter().map(|spot| source.point(spot));
        [by_area.collect(), source.positions.iter().step_by(source.positions.len().div_ceil(count)).copied().collect()]
    }

    /// `tracer` is of `reduced`.
    pub fn measure([by_area, vertices]: &[Vec<Vec3>; 2], reduced: &Mesh, tracer: &Tracer) -> Self {
        let gap = |&point| {
            let spot = tracer.nearest(point, f32::MAX, |_| true)?;
            Some((spot.triangle, reduced.point(spot).distance(point)))
        };
        let gaps: Vec<_> = by_area.par_iter().chain(vertices).filter_map(gap).collect();
        let mut near_vertex = vec![0.0_f32; reduced.positions.len()];
        for &(triangle, gap) in &gaps {
            for vertex in reduced.triangles[triangle as usize] {
                near_vertex[vertex as usize] = near_vertex[vertex as usize].max(gap);
            }
        }
        let distances = gaps.iter().map(|&(_, gap)| gap);
        Self { mean: mean(distances.clone().take(by_area.len())), worst: range(distances)[1], near_vertex }
    }

    /// Takes in the faces that stand off the source where no point of it is nearest to them. Returns how far the
    /// faces stand off, averaged by area. `tracer` is of `source`.
    pub fn widen_to_overhangs(&mut self, reduced: &Mesh, source: &Mesh, tracer: &Tracer) -> f32 {
        let gap = |triangle| {
            let middle = reduced.centroid(triangle);
            tracer.nearest(middle, f32::MAX, |_| true).map_or(0.0, |spot| source.point(spot).distance(middle))
        };
        let gaps: Vec<_> = (0..reduced.triangles.len()).into_par_iter().map(gap).collect();
        for (corners, &gap) in reduced.triangles.iter().zip(&gaps) {
            for &vertex in corners {
                self.near_vertex[vertex as usize] = self.near_vertex[vertex as usize].max(gap);
            }
        }
        let volumes = gaps.iter().enumerate().map(|(triangle, gap)| gap * reduced.area_vector(triangle).length());
        volumes.sum::<f32>() / reduced.area()
    }
}
