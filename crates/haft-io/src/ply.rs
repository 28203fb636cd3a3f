//! PLY, with vertex colours or with a texture as MeshLab and scanners name one.

use std::io::Read;

use glam::{Vec2, Vec3, Vec4};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use crate::error::Fault;
use crate::files::{Files, without_mark};
use crate::image::linear_colour;
use crate::model::fan;
use crate::textures::Textures;
use crate::{Map, Material, Model, Part, limits};

#[derive(Default)]
struct Vertex {
    position: Vec3,
    normal: Option<Vec3>,
    uv: Option<Vec2>,
    srgba: Option<Vec4>,
}

impl PropertyAccess for Vertex {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let value = property.to_f32_lossy().unwrap_or_default();
        let share = match property {
            Property::Float(_) | Property::Double(_) => value,
            Property::UShort(_) => value / f32::from(u16::MAX),
            _ => value / f32::from(u8::MAX),
        };
        match name.trim_start_matches("diffuse_") {
            "x" => self.position.x = value,
            "y" => self.position.y = value,
            "z" => self.position.z = value,
            "nx" => self.normal.get_or_insert_default().x = value,
            "ny" => self.normal.get_or_insert_default().y = value,
            "nz" => self.normal.get_or_insert_default().z = value,
            "s" | "u" | "texture_u" => self.uv.get_or_insert_default().x = value,
            "t" | "v" | "texture_v" => self.uv.get_or_insert_default().y = 1.0 - value,
            "red" | "r" => self.srgba.get_or_insert(Vec4::ONE).x = share,
            "green" | "g" => self.srgba.get_or_insert(Vec4::ONE).y = share,
            "blue" | "b" => self.srgba.get_or_insert(Vec4::ONE).z = share,
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

#[derive(Default)]
struct Face {
    corners: Vec<u32>,
    /// U and V for each corner.
    uvs: Vec<f32>,
    texture: usize,
}

impl PropertyAccess for Face {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match (name, property) {
            // A list with a negative index becomes a face that is out of range, which is reported as such.
            ("vertex_indices" | "vertex_index", list) => self.corners = list.to_u32_list().unwrap_or(vec![u32::MAX; 3]),
            ("texcoord", Property::ListFloat(uvs)) => self.uvs = uvs,
            ("texnumber", number) => self.texture = number.to_f32_lossy().unwrap_or_default() as usize,
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

pub(crate) fn read(bytes: &[u8], files: &Files, textures: &mut Textures) -> Result<Model, Fault> {
    // After its first line, the parser's message is a dump of its own state.
    let bad =
        |error| Fault::damaged(format!("bad PLY: {error}").lines().next().unwrap_or_default().trim_end_matches('.'));
    // The parser wants UTF-8, and a comment may be in any code page.
    let bytes = without_mark(bytes);
    let (header, body) = bytes.split_at(bytes.windows(10).position(|word| word == b"end_header").unwrap_or(0));
    let header = String::from_utf8_lossy(header);
    let mut reader = Reader::new(header.as_bytes().chain(body));
    let header = Parser::<Face>::new().read_header(&mut reader).map_err(bad)?;
    limits::check_triangles(header.elements.get("face").map_or(0, |faces| faces.count))?;
    let (mut vertices, mut faces) = (Vec::<Vertex>::new(), Vec::<Face>::new());
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        if element.name == "vertex" {
            vertices = Parser::new().read_payload_for_element(&mut reader, element, &header).map_err(bad)?;
        } else {
            faces.extend(Parser::<Face>::new().read_payload_for_element(&mut reader, element, &header).map_err(bad)?);
        }
    }

    let is_coloured = vertices.first().is_some_and(|vertex| vertex.srgba.is_some());
    let names = header.comments.iter().filter_map(|comment| comment.strip_prefix("TextureFile")).map(str::trim);
    let textured = |name| {
        let colour_map = Some(Map::new(textures.index(name, || files.read_named(name))));
        Material { colour_map, ..Material::for_bare_mesh(true) }
    };
    let mut materials: Vec<_> = names.map(textured).collect();
    if materials.is_empty() {
        materials.push(Material::for_bare_mesh(is_coloured));
    }
    let parts = if faces.iter().any(|face| !face.uvs.is_empty()) {
        parts_with_corner_uvs(&vertices, &faces, materials.len())?
    } else {
        vec![part(vertices.iter(), faces.iter().flat_map(|face| fan(&face.corners)).collect())]
    };
    Ok(Model::new(parts, materials))
}

fn part<'a>(vertices: impl Iterator<Item = &'a Vertex> + Clone, triangles: Vec<[u32; 3]>) -> Part {
    Part {
        normals: vertices.clone().filter_map(|vertex| vertex.normal.map(Vec3::normalize_or_zero)).collect(),
        uv_sets: vec![vertices.clone().filter_map(|vertex| vertex.uv).collect()],
        colours: vertices.clone().filter_map(|vertex| vertex.srgba.map(linear_colour)).collect(),
        ..Part::new(vertices.map(|vertex| vertex.position).collect(), triangles)
    }
}

/// One part for each texture, with a vertex for each corner.
fn parts_with_corner_uvs(vertices: &[Vertex], faces: &[Face], texture_count: usize) -> Result<Vec<Part>, Fault> {
    let part_for = |material| {
        let (mut corners, mut uvs, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        for face in faces.iter().filter(|face| face.texture.min(texture_count - 1) == material) {
            let renumbered: Vec<u32> = (corners.len() as u32..).take(face.corners.len()).collect();
            triangles.extend(fan(&renumbered));
            for (corner, &index) in face.corners.iter().enumerate() {
                let missing = || Fault::damaged(format!("a face uses vertex {index}, which the file lacks"));
                corners.push(vertices.get(index as usize).ok_or_else(missing)?);
                let uv = face.uvs.get(2 * corner..2 * corner + 2);
                uvs.push(uv.map_or(Vec2::ZERO, |uv| Vec2::new(uv[0], 1.0 - uv[1])));
            }
        }
        Ok(Part { material, uv_sets: vec![uvs], ..part(corners.into_iter(), triangles) })
    };
    (0..texture_count).map(part_for).collect()
}
