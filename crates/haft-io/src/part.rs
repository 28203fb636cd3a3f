//! Triangles of one material, as plain arrays.

use std::collections::HashMap;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};
use haft_core::Influence;

use crate::error::Fault;

/// Triangles of one material. Each vertex array is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Part {
    /// The names of its mesh, its node and that node's ancestors.
    pub names: Vec<String>,
    /// An index into the model's nodes, where it has any.
    pub node: Option<usize>,
    /// An index into the model's materials.
    pub material: usize,
    /// Vertex indices, anticlockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Unit vectors.
    pub normals: Vec<Vec3>,
    /// Whether the file asks for flat shading where it gives no normals.
    pub faceted: bool,
    /// Unit vectors along U, each with the sign that makes `normal × tangent` point up the image.
    pub tangents: Vec<Vec4>,
    /// Sets of texture coordinates. V runs down the image.
    pub uv_sets: Vec<Vec<Vec2>>,
    /// Linear colour and opacity, which multiply the material's.
    pub colours: Vec<Vec4>,
    /// The bones that move each vertex.
    pub influences: Vec<Influence>,
    /// Whatever else a glTF file says of each vertex, such as a second colour.
    pub(crate) others: Vec<Attribute>,
    /// Whether the file hides it.
    pub(crate) is_hidden: bool,
    /// The level of detail that the file's own structure puts it in, whatever it is called.
    pub(crate) level: Option<u32>,
}

/// Numbers for each vertex that mean nothing to Haft.
#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub name: String,
    /// Numbers for one vertex.
    pub width: usize,
    pub values: Vec<f32>,
}

impl Part {
    /// Bare triangles of the first material.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// Moves it. A mirroring transform leaves its faces and its relief facing outwards.
    pub fn transform(&mut self, new_from_old: Affine3A) {
        if new_from_old != Affine3A::IDENTITY {
            self.deform(|_, _| new_from_old);
        }
    }

    /// Moves each vertex by the transform for its index and position.
    pub fn deform(&mut self, new_from_old: impl Fn(usize, Vec3) -> Affine3A) {
        let mut mirrored_vertices = 0;
        for (vertex, position) in self.positions.iter_mut().enumerate() {
            let transform = new_from_old(vertex, *position);
            *position = transform.transform_point3(*position);
            let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
            let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
            let handedness = x.dot(cofactors.x_axis).signum();
            mirrored_vertices += usize::from(handedness < 0.0);
            if let Some(normal) = self.normals.get_mut(vertex) {
                *normal = (cofactors * *normal).normalize_or_zero() * handedness;
            }
            if let Some(tangent) = self.tangents.get_mut(vertex) {
                *tangent = (transform.matrix3 * tangent.truncate()).normalize_or_zero().extend(tangent.w * handedness);
            }
        }
        if 2 * mirrored_vertices > self.positions.len() {
            self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
    }

    /// Some of its vertices in a new order, and `triangles` that count those.
    pub fn picked(&self, vertices: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        let pick_other = |other: &Attribute| {
            let rows = Vec::from_iter(other.values.chunks_exact(other.width));
            Attribute { name: other.name.clone(), width: other.width, values: pick(&rows, vertices).concat() }
        };
        Self {
            names: self.names.clone(),
            triangles,
            positions: pick(&self.positions, vertices),
            normals: pick(&self.normals, vertices),
            tangents: pick(&self.tangents, vertices),
            uv_sets: self.uv_sets.iter().map(|uvs| pick(uvs, vertices)).collect(),
            colours: pick(&self.colours, vertices),
            influences: pick(&self.influences, vertices),
            others: self.others.iter().map(pick_other).collect(),
            ..*self
        }
    }

    /// The same triangles, on as few vertices as can hold them.
    pub fn compacted(&self) -> Self {
        let (mut new_of_key, mut old_of_new) = (HashMap::new(), Vec::new());
        let mut renumber = |old: u32| {
            *new_of_key.entry(self.bits_of(old as usize)).or_insert_with(|| {
                old_of_new.push(old);
                old_of_new.len() as u32 - 1
            })
        };
        let triangles = self.triangles.iter().map(|corners| corners.map(&mut renumber)).collect();
        self.picked(&old_of_new, triangles)
    }

    /// Takes in another part's triangles, if the two can be drawn as one. Says whether they can.
    pub fn absorb(&mut self, other: &Self) -> bool {
        if self.layout() != other.layout() {
            return false;
        }
        let first = self.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.tangents.extend(&other.tangents);
        self.colours.extend(&other.colours);
        self.influences.extend(&other.influences);
        self.uv_sets.iter_mut().zip(&other.uv_sets).for_each(|(own, other)| own.extend(other));
        self.others.iter_mut().zip(&other.others).for_each(|(own, other)| own.values.extend(&other.values));
        true
    }

    /// The names of the attributes that it holds for a glTF file, and that mean nothing to Haft.
    pub fn other_attributes(&self) -> impl Iterator<Item = &str> {
        self.others.iter().map(|other| other.name.as_str())
    }

    /// Its node, its material, and which attributes it has.
    fn layout(&self) -> impl PartialEq + '_ {
        let lacks =
            [self.normals.len(), self.tangents.len(), self.colours.len(), self.influences.len()].map(|it| it == 0);
        let lacks_uvs = Vec::from_iter(self.uv_sets.iter().map(Vec::is_empty));
        let others = Vec::from_iter(self.others.iter().map(|other| (&other.name, other.width)));
        (self.node, self.material, lacks, lacks_uvs, others)
    }

    /// Everything about one vertex.
    fn bits_of(&self, vertex: usize) -> Vec<u32> {
        let mut numbers = self.positions[vertex].to_array().to_vec();
        numbers.extend(self.normals.get(vertex).into_iter().flat_map(Vec3::to_array));
        numbers
            .extend([&self.tangents, &self.colours].into_iter().flat_map(|it| it.get(vertex)).flat_map(Vec4::to_array));
        numbers.extend(self.uv_sets.iter().flat_map(|uvs| uvs.get(vertex)).flat_map(Vec2::to_array));
        numbers.extend(
            self.influences.get(vertex).into_iter().flat_map(|it| [it.bones.map(f32::from), it.weights]).flatten(),
        );
        numbers.extend(self.others.iter().flat_map(|other| &other.values[vertex * other.width..][..other.width]));
        numbers.into_iter().map(f32::to_bits).collect()
    }

    pub(crate) fn validate(&self) -> Result<(), Fault> {
        let count = self.positions.len();
        if let Some(index) = self.triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
            return Err(Fault::damaged(format!("a face uses vertex {index}, but its mesh has only {count}")));
        }
        if !self.positions.iter().all(|position| position.is_finite()) {
            return Err(Fault::new(
                "a vertex is at NaN or infinity",
                "delete it, or mend the node or bone that moves it, and export the model again",
            ));
        }
        if !self.colours.iter().all(|colour| colour.is_finite()) {
            return Err(Fault::new("a vertex's colour is NaN or infinite", "paint it, and export the model again"));
        }
        let lengths = [self.normals.len(), self.tangents.len(), self.colours.len(), self.influences.len()];
        let of_others = self.others.iter().map(|other| other.values.len() / other.width);
        let mut lengths = lengths.into_iter().chain(self.uv_sets.iter().map(Vec::len)).chain(of_others);
        if lengths.any(|length| length != 0 && length != count) {
            return Err(Fault::damaged("a mesh's vertex attributes differ in number"));
        }
        Ok(())
    }
}

/// Empty if there are no such values.
fn pick<T: Copy>(values: &[T], vertices: &[u32]) -> Vec<T> {
    vertices.iter().filter_map(|&vertex| values.get(vertex as usize).copied()).collect()
}
