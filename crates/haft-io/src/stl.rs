//! STL, binary or text.

use std::io::Cursor;

use glam::Vec3;

use crate::error::Fault;
use crate::{Material, Model, Part, limits};

pub(crate) fn read(bytes: &[u8]) -> Result<Model, Fault> {
    // A binary file has a header of 84 bytes, which ends in its count of triangles, and then 50 bytes for each.
    let stated = bytes.get(80..84).map_or(0, bytemuck::pod_read_unaligned::<u32>) as usize;
    limits::check_triangles(if bytes.len().saturating_sub(84) / 50 == stated { stated } else { 0 })?;
    let mesh =
        stl_io::read_stl(&mut Cursor::new(bytes)).map_err(|error| Fault::damaged(format!("bad STL: {error}")))?;
    let positions = mesh.vertices.iter().map(|vertex| Vec3::from(vertex.0)).collect();
    let triangles = mesh.faces.iter().map(|face| face.vertices.map(|index| index as u32)).collect();
    Ok(Model::new(vec![Part::new(positions, triangles)], vec![Material::default()]))
}
