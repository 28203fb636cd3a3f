//! Lays a shape out in one square, with no overlaps.
//!
//! The shape is divided into charts that each face one way, each chart is flattened, and all are packed at the largest
//! scale that fits.

mod charts;
mod flatten;
mod overlap;
mod pack;
mod relax;
mod stencil;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use self::flatten::Island;
use crate::geometry::mesh::Mesh;
use crate::geometry::topology::Twins;
use crate::geometry::trace::{Ray, Tracer};

/// The share of the square that charts are expected to fill.
pub const EXPECTED_USE: f32 = 0.7;
/// A share of the square's side. Longer charts are cut, as they would pack badly or set the scale for all.
const LONGEST_CHART: f32 = 0.8;
/// The scale of a chart that no one can see, such as the part of a haft inside its head.
const HIDDEN_SCALE: f32 = 0.25;
/// The most triangles of a chart that are tried for a view of the outside.
const LOOKOUTS: usize = 64;
/// With fewer texels than this for each chart, a map is mostly padding.
const TEXELS_PER_CHART: usize = 256;

pub struct Atlas {
    /// For each triangle's corners, from 0 to 1, with V running down the image.
    pub uvs: Vec<[Vec2; 3]>,
    /// For each triangle.
    pub charts: Vec<u32>,
    pub chart_count: usize,
    /// Texels along a side.
    pub size: usize,
    pub texels_per_metre: f32,
    /// Texels. Each chart has at least this border to itself.
    pub padding: f32,
}

/// Metres. Longer edges get in the way of cutting charts to fit the square.
pub fn longest_useful_edge(area: f32) -> f32 {
    0.5 * longest_chart(area)
}

fn longest_chart(area: f32) -> f32 {
    LONGEST_CHART * (area / EXPECTED_USE).sqrt()
}

/// Takes the first size, in texels, from `least` to `most` that has room for the charts. `None` if none has.
///
/// `is_opaque` says which triangles hide others.
pub fn unwrap(
    mesh: &Mesh,
    twins: &Twins,
    tracer: &Tracer,
    is_opaque: impl Fn(usize) -> bool + Sync,
    [least, most]: [usize; 2],
) -> Option<Atlas> {
    let longest = longest_chart(mesh.area());
    let flatten = |chart| flatten::islands(mesh, twins, chart, longest);
    let mut islands: Vec<Island> = charts::divide(mesh, twins).into_par_iter().flat_map_iter(flatten).collect();
    let extent = mesh.extent();
    islands.par_iter_mut().filter(|island| !is_visible(island, mesh, tracer, &is_opaque, extent)).for_each(|island| {
        island.points.iter_mut().for_each(|point| *point *= HIDDEN_SCALE);
    });

    let sizes = std::iter::successors(Some(least), |size| Some(2 * size)).take_while(|&size| size <= most);
    let mut roomy = sizes.filter(|&size| size == most || size * size >= TEXELS_PER_CHART * islands.len());
    let (size, layout) = roomy.find_map(|size| Some((size, pack::pack(&islands, size)?)))?;
    let (mut uvs, mut charts) = (vec![[Vec2::ZERO; 3]; mesh.triangles.len()], vec![0; mesh.triangles.len()]);
    for (index, (island, square_from_island)) in islands.iter().zip(&layout.placements).enumerate() {
        for (face, &triangle) in island.triangles.iter().enumerate() {
            let corners = island.corners(face).map(|point| square_from_island.transform_point2(point));
            uvs[triangle as usize] = corners.map(|corner| Vec2::new(corner.x, 1.0 - corner.y));
            charts[triangle as usize] = index as u32;
        }
    }
    let pack::Layout { texels_per_metre, padding, .. } = layout;
    Some(Atlas { uvs, charts, chart_count: islands.len(), size, texels_per_metre, padding })
}

fn is_visible(island: &Island, mesh: &Mesh, tracer: &Tracer, is_opaque: &impl Fn(usize) -> bool, extent: f32) -> bool {
    const WAYS: [Vec3; 7] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let mut lookouts = island.triangles.iter().step_by(island.triangles.len().div_ceil(LOOKOUTS));
    lookouts.any(|&triangle| {
        let (centroid, normal) = (mesh.centroid(triangle as usize), mesh.normal(triangle as usize));
        let points = mesh.corners(triangle as usize).map(|corner| corner.lerp(centroid, 0.1));
        // The back counts too, as a sheet may be drawn from both sides.
        let directions = [normal, -normal].into_iter().flat_map(|side| WAYS.map(|way| (side + 0.9 * way).normalize()));
        directions
            .flat_map(|direction| [centroid, points[0], points[1], points[2]].map(|point| (point, direction)))
            .any(|(point, direction)| {
                let ray = Ray { near: 1e-5 * extent, ..Ray::ahead(point, direction) };
                !tracer.is_blocked(ray, |hit| is_opaque(hit.spot.triangle as usize))
            })
    })
}

/// Positive when anticlockwise.
pub fn signed_area([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp_dot(c - a) / 2.0
}
