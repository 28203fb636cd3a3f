//! A model as plain arrays.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};

use haft_core::Influence;

use crate::error::Fault;
use crate::{Image, Material, limits};

/// Triangles and their materials, all in one space.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// The meshes.
    pub parts: Vec<Part>,
    /// What parts are made of.
    pub materials: Vec<Material>,
    /// What materials' maps read.
    pub images: Vec<Image>,
    /// What skinned parts follow.
    pub bones: Vec<Bone>,
}

/// Triangles of one material. Each vertex array is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Part {
    /// The names of its mesh, its node and that node's ancestors.
    pub names: Vec<String>,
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
}

/// A joint of a skin, at rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// The name of its node.
    pub name: String,
    /// An index into the model's bones.
    pub parent: Option<usize>,
    /// Where it is in the model.
    pub model_from_bone: Affine3A,
}

impl Bone {
    /// A bone at `point_in_model`, with the model's axes.
    pub fn new(name: impl Into<String>, parent: Option<usize>, point_in_model: Vec3) -> Self {
        Self { name: name.into(), parent, model_from_bone: Affine3A::from_translation(point_in_model) }
    }
}

impl Model {
    /// A model with no images and no bones.
    pub fn new(parts: Vec<Part>, materials: Vec<Material>) -> Self {
        Self { parts, materials, ..Self::default() }
    }

    /// Adds parts that are made of another model's materials.
    pub fn append(&mut self, parts: Vec<Part>, Self { materials, images, .. }: Self) {
        self.parts
            .extend(parts.into_iter().map(|part| Part { material: part.material + self.materials.len(), ..part }));
        self.materials.extend(materials.into_iter().map(|material| material.with_images_from(self.images.len())));
        self.images.extend(images);
    }

    /// Triangles in all parts.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    pub(crate) fn validate(&self) -> Result<(), Fault> {
        if self.parts.is_empty() {
            return Err(Fault::new(
                "it has no faces",
                "export a surface: mesh a point cloud, or convert curves, first",
            ));
        }
        limits::check_triangles(self.triangle_count())?;
        if let Some(material) = self.materials.iter().find(|material| !material.is_finite()) {
            let cause = format!("a number in its material `{}` is NaN or infinite", material.name);
            return Err(Fault::new(cause, "mend that material, and export the model again"));
        }
        self.parts.iter().try_for_each(Part::validate)
    }

    /// Exporters do leave such faults on a few faces, so they do not stop a build.
    pub(crate) fn uv_warning(&self) -> Option<String> {
        let lacks_uvs = |part: &&Part| {
            let material = &self.materials[part.material];
            let is_sound = |uvs: &Vec<Vec2>| !uvs.is_empty() && uvs.iter().all(|uv| uv.is_finite());
            [material.colour_map, material.normal_map]
                .iter()
                .flatten()
                .any(|map| !part.uv_sets.get(map.uv_set).is_some_and(is_sound))
        };
        let name = &self.materials[self.parts.iter().find(lacks_uvs)?.material].name;
        Some(format!(
            "the UVs that the material `{name}` reads are missing or NaN. Unwrap its faces, and export it again."
        ))
    }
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

    fn validate(&self) -> Result<(), Fault> {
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
        if lengths.into_iter().chain(self.uv_sets.iter().map(Vec::len)).any(|length| length != 0 && length != count) {
            return Err(Fault::damaged("a mesh's vertex attributes differ in number"));
        }
        Ok(())
    }
}

/// The triangles of a convex polygon.
pub(crate) fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]])
}
