//! How a mesh's triangles join.

use glam::Vec3;

use crate::geometry::mesh::{Mesh, NONE};

/// More faces than this on one edge are left unjoined, as pairing them takes quadratic time.
const MOST_FACES_ON_AN_EDGE: usize = 16;

/// The numbers `0..count`, gathered under small integer keys.
pub struct Groups {
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Groups {
    pub fn new(count: usize, key_count: usize, key: impl Fn(usize) -> u32) -> Self {
        let mut starts = vec![0; key_count + 1];
        (0..count).for_each(|member| starts[key(member) as usize] += 1);
        (1..=key_count).for_each(|key| starts[key] += starts[key - 1]);
        let mut members = vec![0; count];
        for member in (0..count).rev() {
            let start = &mut starts[key(member) as usize];
            *start -= 1;
            members[*start as usize] = member as u32;
        }
        Self { starts, members }
    }

    /// In ascending order.
    pub fn get(&self, key: usize) -> &[u32] {
        &self.members[self.starts[key] as usize..self.starts[key + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.starts.len() - 1).map(|key| self.get(key))
    }
}

/// Sets of numbers that can be joined. Each is known by its least member.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

/// For each half-edge, the one on the other side of the same edge.
pub struct Twins(Vec<u32>);

impl Twins {
    /// Two faces on an edge are joined however they are wound. Where there are more, those that continue each other
    /// most smoothly are.
    pub fn of(mesh: &Mesh) -> Self {
        let count = 3 * mesh.triangles.len();
        let by_lower_end = Groups::new(count, mesh.positions.len(), |edge| {
            let [start, end] = mesh.ends(edge);
            start.min(end)
        });
        let mut twins = Self(vec![NONE; count]);
        let mut by_higher_end = Vec::new();
        for edges in by_lower_end.iter() {
            by_higher_end.clear();
            by_higher_end.extend(edges.iter().map(|&edge| {
                let [start, end] = mesh.ends(edge as usize);
                (start.max(end), edge)
            }));
            by_higher_end.sort_unstable();
            for shared in by_higher_end.chunk_by(|a, b| a.0 == b.0) {
                match *shared {
                    [(_, a), (_, b)] => twins.join(a, b),
                    [_, _, _, ..] if shared.len() <= MOST_FACES_ON_AN_EDGE => twins.join_smoothest(mesh, shared),
                    _ => {}
                }
            }
        }
        twins
    }

    #[inline]
    pub fn get(&self, edge: usize) -> Option<usize> {
        (self.0[edge] != NONE).then_some(self.0[edge] as usize)
    }

    /// Each of the triangle's half-edges that has a twin, and the triangle beyond it.
    pub fn neighbours(&self, triangle: usize) -> impl Iterator<Item = (usize, usize)> {
        (3 * triangle..3 * triangle + 3).filter_map(|edge| Some((edge, self.get(edge)? / 3)))
    }

    /// The half-edges that have no twin.
    pub fn borders(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&edge| self.0[edge] == NONE)
    }

    fn join(&mut self, a: u32, b: u32) {
        (self.0[a as usize], self.0[b as usize]) = (b, a);
    }

    fn join_smoothest(&mut self, mesh: &Mesh, shared: &[(u32, u32)]) {
        let edges = || shared.iter().map(|&(_, edge)| edge as usize);
        let pairs = edges().flat_map(|a| edges().map(move |b| (a, b)));
        let mut opposed: Vec<_> = pairs.filter(|&(a, b)| a < b && mesh.ends(a) != mesh.ends(b)).collect();
        let fold = |&(a, b): &(usize, usize)| -mesh.normal(a / 3).dot(mesh.normal(b / 3));
        opposed.sort_by(|a, b| fold(a).total_cmp(&fold(b)));
        for (a, b) in opposed {
            if self.0[a] == NONE && self.0[b] == NONE {
                self.join(a as u32, b as u32);
            }
        }
    }
}

/// The half-edge after this one in its triangle, which starts where this one ends.
#[inline]
pub fn next_edge(edge: usize) -> usize {
    edge - edge % 3 + (edge + 1) % 3
}

/// A unit normal for each corner, shared across every edge that `is_smooth` accepts between two triangles.
///
/// Large faces count for more, which keeps a flat beside a bevel flat.
pub fn corner_normals(mesh: &Mesh, twins: &Twins, is_smooth: impl Fn(usize, usize) -> bool) -> Vec<[Vec3; 3]> {
    let count = 3 * mesh.triangles.len();
    let mut fans = Sets::new(count);
    for edge in 0..count {
        let opposed = twins.get(edge).filter(|&twin| mesh.ends(edge) != mesh.ends(twin));
        if let Some(twin) = opposed.filter(|twin| is_smooth(edge / 3, twin / 3)) {
            fans.join(edge as u32, next_edge(twin) as u32);
        }
    }
    let mut sums = vec![Vec3::ZERO; count];
    for triangle in 0..mesh.triangles.len() {
        let (points, area) = (mesh.corners(triangle), mesh.area_vector(triangle));
        for corner in 0..3 {
            let [a, b] = [1, 2].map(|step| (points[(corner + step) % 3] - points[corner]).normalize_or_zero());
            sums[fans.find((3 * triangle + corner) as u32) as usize] += area * a.dot(b).clamp(-1.0, 1.0).acos();
        }
    }
    let mut normal = |corner: usize| sums[fans.find(corner as u32) as usize].try_normalize();
    (0..mesh.triangles.len())
        .map(|triangle| [0, 1, 2].map(|corner| normal(3 * triangle + corner).unwrap_or_else(|| mesh.normal(triangle))))
        .collect()
}
