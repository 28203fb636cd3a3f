//! STL, binary or text.

use std::io::Cursor;

use glam::Vec3;

use crate::error::Fault;
use crate::{Material, Model, Part};

pub(crate) fn read(bytes: &[u8]) -> Result<Model, Fault> {
    let mesh =
        stl_io::read_stl(&mut Cursor::new(bytes)).map_err(|error| Fault::damaged(format!("bad STL: {error}")))?;
    let positions = mesh.vertices.iter().map(|vertex| Vec3::from(vertex.0)).collect();
    let triangles = mesh.faces.iter().map(|face| face.vertices.map(|index| index as u32)).collect();
    Ok(Model::new(vec![Part::new(positions, triangles)], vec![Material::default()]))
}
