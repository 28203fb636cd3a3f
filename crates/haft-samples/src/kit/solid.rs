//! Closed surfaces, and what can be done to one.

use glam::{Quat, Vec3};

/// How dark the bottom of a full-depth cut is, from dirt that no polishing reaches.
const GRIME: f32 = 0.72;

/// A place on a surface.
#[derive(Clone, Copy)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Where its ring lies, in the measure that the shape was made in.
    pub along: f32,
    /// Turns round its ring.
    pub around: f32,
    /// Multiplies the colour of the finish.
    pub shade: f32,
}

/// Closed surfaces that face outwards.
#[derive(Clone, Default)]
pub struct Solid {
    /// The corners of the triangles.
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// From 0 to 1 inclusive, in equal steps.
pub fn fractions(steps: usize) -> impl DoubleEndedIterator<Item = f32> + Clone {
    (0..=steps).map(move |step| step as f32 / steps as f32)
}

impl Solid {
    /// Skins a ring of `sides` points at each station, and caps both ends. `point` takes a station and turns.
    pub fn loft(stations: impl Iterator<Item = f32>, sides: usize, point: impl Fn(f32, f32) -> Vec3) -> Self {
        let mut solid = Self::tube(stations, sides, point);
        let last = solid.vertices.len() - sides;
        solid.cap(0, sides, false);
        solid.cap(last, sides, true);
        solid.facing_outwards()
    }

    /// As [`Self::loft`], but the last ring is joined to the first, which leaves a hole through the middle.
    pub fn hoop(stations: impl Iterator<Item = f32>, sides: usize, point: impl Fn(f32, f32) -> Vec3) -> Self {
        let mut solid = Self::tube(stations, sides, point);
        solid.bridge(solid.vertices.len() - sides, 0, sides);
        solid.facing_outwards()
    }

    /// Both, as one.
    pub fn with(mut self, other: Self) -> Self {
        let offset = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| corner + offset)));
        self
    }

    /// Moves every point. The mapping may mirror.
    pub fn warped(mut self, mapping: impl Fn(Vec3) -> Vec3) -> Self {
        self.vertices.iter_mut().for_each(|vertex| vertex.position = mapping(vertex.position));
        self.facing_outwards()
    }

    /// Shifts it.
    pub fn moved(self, x: f32, y: f32, z: f32) -> Self {
        self.warped(|point| point + Vec3::new(x, y, z))
    }

    /// Turns it about an axis through the origin.
    pub fn turned(self, axis: Vec3, degrees: f32) -> Self {
        let rotation = Quat::from_axis_angle(axis, degrees.to_radians());
        self.warped(|point| rotation * point)
    }

    /// It and its reflection in the plane square to `axis`.
    pub fn mirrored(self, axis: Vec3) -> Self {
        self.clone().with(self.warped(|point| point.reflect(axis)))
    }

    /// Cuts into it. `cut` runs from 0, untouched, to 1 at the full `depth`. Cuts are darker than what stands proud.
    pub fn carved(mut self, depth: f32, cut: impl Fn(Vertex) -> f32) -> Self {
        let normals = self.smooth_normals();
        for (vertex, normal) in self.vertices.iter_mut().zip(normals) {
            let cut = cut(*vertex);
            vertex.position -= normal * depth * cut;
            vertex.shade *= 1.0 - GRIME * cut;
        }
        self
    }

    /// Lightens or darkens it.
    pub fn shaded(mut self, shade: impl Fn(Vertex) -> f32) -> Self {
        self.vertices.iter_mut().for_each(|vertex| vertex.shade *= shade(*vertex));
        self
    }

    /// A unit normal for each vertex, with no creases.
    pub fn smooth_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for &corners in &self.triangles {
            let area = self.area_vector(corners);
            corners.into_iter().for_each(|corner| sums[corner as usize] += area);
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
    }

    /// A triangle's normal, as long as its area.
    pub fn area_vector(&self, corners: [u32; 3]) -> Vec3 {
        let [a, b, c] = corners.map(|corner| self.vertices[corner as usize].position);
        (b - a).cross(c - a) / 2.0
    }

    /// What it encloses. Negative if it is inside out.
    pub fn volume(&self) -> f64 {
        let position = |corner: u32| self.vertices[corner as usize].position;
        let cone = |corners: [u32; 3]| (position(corners[0]) - position(0)).dot(self.area_vector(corners)) / 3.0;
        self.triangles.iter().map(|&corners| f64::from(cone(corners))).sum()
    }

    /// Whether every edge is walked once in each direction.
    #[cfg(test)]
    pub fn is_closed(&self) -> bool {
        let mut edges: Vec<_> = self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        edges.sort_unstable();
        edges.is_sorted_by(|a, b| a < b) && edges.iter().all(|&(from, to)| edges.binary_search(&(to, from)).is_ok())
    }

    fn tube(stations: impl Iterator<Item = f32>, sides: usize, point: impl Fn(f32, f32) -> Vec3) -> Self {
        let places = stations.flat_map(|along| fractions(sides).take(sides).map(move |around| (along, around)));
        let vertex = |(along, around)| Vertex { position: point(along, around), along, around, shade: 1.0 };
        let mut solid = Self { vertices: places.map(vertex).collect(), triangles: Vec::new() };
        for ring in (sides..solid.vertices.len()).step_by(sides) {
            solid.bridge(ring - sides, ring, sides);
        }
        solid
    }

    fn bridge(&mut self, from: usize, to: usize, sides: usize) {
        for side in 0..sides {
            let next = (side + 1) % sides;
            let [a, b, c, d] = [from + side, from + next, to + next, to + side].map(|corner| corner as u32);
            self.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }

    fn cap(&mut self, ring: usize, sides: usize, is_last: bool) {
        let position = self.vertices[ring..][..sides].iter().map(|vertex| vertex.position).sum::<Vec3>() / sides as f32;
        let centre = self.vertices.len() as u32;
        self.vertices.push(Vertex { position, ..self.vertices[ring] });
        for side in 0..sides {
            let [a, b] = [side, (side + 1) % sides].map(|side| (ring + side) as u32);
            self.triangles.push(if is_last { [a, b, centre] } else { [b, a, centre] });
        }
    }

    fn facing_outwards(mut self) -> Self {
        if self.volume() < 0.0 {
            self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        self
    }
}

impl FromIterator<Self> for Solid {
    fn from_iter<I: IntoIterator<Item = Self>>(solids: I) -> Self {
        solids.into_iter().fold(Self::default(), Self::with)
    }
}
