//! Flattens a chart, cutting it where it is too long or lies over itself.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::charts::Chart;
use super::overlap::is_one_layer;
use super::relax::relaxed;
use super::signed_area;
use crate::geometry::mesh::{Mesh, at_corners};
use crate::geometry::numbers::{best_by, range, spread};
use crate::geometry::topology::{Groups, Sets, Twins};

/// Turns tried in a quarter circle, to find a chart's tightest box.
const TURNS: usize = 45;
/// A chart that fills less of its box than this, such as a hook or a ring, packs better in halves.
const LEAST_FILL: f32 = 0.3;
/// A share of the longest chart. Those shorter than this find a place whatever their shape.
const SMALL_CHART: f32 = 0.25;

/// A flat piece of the shape.
pub struct Island {
    /// The shape's triangles.
    pub triangles: Vec<u32>,
    /// For each of those, its corners among `points`.
    pub faces: Vec<[u32; 3]>,
    /// Metres, from the corner of the island's box, whose longer side is along X.
    pub points: Vec<Vec2>,
    /// The edges that belong to one face only.
    pub border: Vec<[u32; 2]>,
}

impl Island {
    pub fn corners(&self, face: usize) -> [Vec2; 3] {
        at_corners(&self.points, self.faces[face])
    }

    pub fn area(&self) -> f32 {
        (0..self.faces.len()).map(|face| signed_area(self.corners(face))).sum()
    }

    pub fn size(&self) -> Vec2 {
        self.points.iter().copied().fold(Vec2::ZERO, Vec2::max)
    }

    pub fn perimeter(&self) -> f32 {
        self.border.iter().map(|&[a, b]| self.points[a as usize].distance(self.points[b as usize])).sum()
    }

    /// Seen from along `axis`. Also returns where each point is on the shape.
    fn projected(mesh: &Mesh, triangles: Vec<u32>, axis: Vec3) -> (Self, Vec<Vec3>) {
        let (mut point_of, mut positions) = (FxHashMap::default(), Vec::new());
        let mut point = |vertex: u32| {
            *point_of.entry(vertex).or_insert_with(|| {
                positions.push(mesh.positions[vertex as usize]);
                positions.len() as u32 - 1
            })
        };
        let faces: Vec<_> =
            triangles.iter().map(|&triangle| mesh.triangles[triangle as usize].map(&mut point)).collect();
        let mut edges: Vec<_> = faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        let undirected = |&[a, b]: &[u32; 2]| (a.min(b), a.max(b));
        edges.sort_unstable_by_key(undirected);
        let shared = edges.chunk_by(|a, b| undirected(a) == undirected(b));
        let border = shared.filter(|edges| !matches!(edges, [a, b] if a != b)).flatten().copied().collect();

        let across = axis.any_orthonormal_vector();
        let flat = |offset: Vec3| Vec2::new(offset.dot(across), offset.dot(axis.cross(across)));
        let points = positions.iter().map(|&position| flat(position - positions[0])).collect();
        (Self { triangles, faces, points, border }, positions)
    }

    /// Turns it to its tightest box, and moves that to the origin.
    fn square_up(&mut self) {
        let outline: Vec<_> = self.border.iter().map(|&[start, _]| self.points[start as usize]).collect();
        let width = |direction: Vec2| spread(outline.iter().map(|point| point.dot(direction)));
        let edges = self.border.iter().map(|&[a, b]| self.points[b as usize] - self.points[a as usize]);
        let along_longest_edge = best_by(edges, |edge| edge.length()).and_then(Vec2::try_normalize);
        let sweep = (0..TURNS).map(|turn| Vec2::from_angle(std::f32::consts::FRAC_PI_2 * turn as f32 / TURNS as f32));
        let tightest = best_by(along_longest_edge.into_iter().chain(sweep), |&way| -width(way) * width(way.perp()));
        let along = tightest.map_or(Vec2::X, |way| if width(way) >= width(way.perp()) { way } else { way.perp() });
        self.points.iter_mut().for_each(|point| *point = Vec2::new(point.dot(along), point.dot(along.perp())));
        let corner = self.points.iter().copied().fold(Vec2::INFINITY, Vec2::min);
        self.points.iter_mut().for_each(|point| *point -= corner);
    }
}

/// The chart as islands that do not overlap themselves and are no longer than `longest` metres.
pub fn islands(mesh: &Mesh, twins: &Twins, chart: Chart, longest: f32) -> Vec<Island> {
    let (mut pending, mut done) = (joined_groups(twins, &chart.triangles), Vec::new());
    while let Some(triangles) = pending.pop() {
        let axis = if let [only] = triangles[..] { mesh.normal(only as usize) } else { chart.axis };
        let (mut island, positions) = Island::projected(mesh, triangles, axis);
        let is_sound = island.faces.len() == 1 || settle(&mut island, &positions);
        island.square_up();
        let size = island.size();
        let is_sparse = size.x > SMALL_CHART * longest && island.area() < LEAST_FILL * size.x * size.y;
        let pieces = if !is_sound {
            Some(halves_in_space(mesh, &island.triangles))
        } else if size.x > longest || is_sparse {
            cut_across(&island, (size.x / longest).ceil().max(2.0))
        } else {
            None
        };
        if let Some(pieces) = pieces {
            pending.extend(pieces.iter().flat_map(|piece| joined_groups(twins, piece)));
        } else {
            // What cannot be cut, for want of triangles, is squeezed.
            island.points.iter_mut().for_each(|point| point.x *= (longest / size.x).min(1.0));
            done.push(island);
        }
    }
    done
}

/// Evens out the stretch of a projected island as far as that can be done without folding it. False if it overlaps
/// itself either way.
fn settle(island: &mut Island, positions: &[Vec3]) -> bool {
    let (projected, even) = (island.points.clone(), relaxed(&island.faces, positions, &island.points));
    [1.0, 0.7, 0.4, 0.0].into_iter().any(|share| {
        island.points = projected
            .iter()
            .zip(&even)
            .map(|(from, &to)| if share > 0.0 { from.lerp(to, share) } else { *from })
            .collect();
        is_one_layer(island)
    })
}

/// Cuts the first of `count` lengths off the island. `None` if that leaves either piece nearly as long as before.
fn cut_across(island: &Island, count: f32) -> Option<[Vec<u32>; 2]> {
    let length = island.size().x;
    let along = |face: usize| island.corners(face).map(|corner| corner.x);
    let (first, rest): (Vec<_>, Vec<_>) =
        (0..island.faces.len()).partition(|&face| along(face).iter().sum::<f32>() / 3.0 < length / count);
    let is_shorter =
        |faces: &Vec<usize>| spread(faces.iter().flat_map(|&face| along(face))) < (1.0 - 0.1 / count) * length;
    let pieces = [first, rest];
    pieces
        .iter()
        .all(is_shorter)
        .then(|| pieces.map(|faces| faces.iter().map(|&face| island.triangles[face]).collect()))
}

fn halves_in_space(mesh: &Mesh, triangles: &[u32]) -> [Vec<u32>; 2] {
    let place = |triangle: u32, axis: usize| mesh.centroid(triangle as usize)[axis];
    let size = [0, 1, 2].map(|axis| range(triangles.iter().map(|&it| place(it, axis)))).map(|[low, high]| high - low);
    let axis = Vec3::from(size).max_position();
    let mut first = triangles.to_vec();
    first.sort_by(|&a, &b| place(a, axis).total_cmp(&place(b, axis)));
    let second = first.split_off(first.len() / 2);
    [first, second]
}

/// The triangles, in groups that are joined by their edges.
fn joined_groups(twins: &Twins, triangles: &[u32]) -> Vec<Vec<u32>> {
    let place_of: FxHashMap<_, _> = triangles.iter().map(|&triangle| triangle as usize).zip(0..).collect();
    let mut sets = Sets::new(triangles.len());
    for (place, &triangle) in (0..).zip(triangles) {
        let joined = twins.neighbours(triangle as usize).filter_map(|(_, neighbour)| place_of.get(&neighbour));
        joined.for_each(|&other| sets.join(place, other));
    }
    let roots: Vec<_> = (0..triangles.len() as u32).map(|place| sets.find(place)).collect();
    let groups = Groups::new(roots.len(), roots.len(), |place| roots[place]);
    let filled = groups.iter().filter(|group| !group.is_empty());
    filled.map(|group| group.iter().map(|&place| triangles[place as usize]).collect()).collect()
}
