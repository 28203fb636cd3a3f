//! STL, binary or text.

use std::borrow::Cow;
use std::io::Cursor;

use glam::Vec3;

use crate::error::Fault;
use crate::files::without_mark;
use crate::{Material, Model, Part, limits};

pub(crate) fn read(bytes: &[u8]) -> Result<Model, Fault> {
    // A binary file has a header of 84 bytes, which ends in its count of triangles, and then 50 bytes for each.
    let stated = bytes.get(80..84).map_or(0, bytemuck::pod_read_unaligned::<u32>) as usize;
    let is_binary = bytes.len().saturating_sub(84) / 50 == stated || !without_mark(bytes).starts_with(b"solid");
    let plain: Cow<[u8]> = if is_binary {
        limits::check_triangles(stated.min(bytes.len() / 50))?;
        // CAD programs start a binary header with "solid" too, which the parser would take for text.
        if bytes.starts_with(b"solid") { [&[0], &bytes[1..]].concat().into() } else { bytes.into() }
    } else {
        // The parser wants UTF-8, and the solid's name may be in any code page.
        String::from_utf8_lossy(without_mark(bytes)).into_owned().into_bytes().into()
    };
    let mesh =
        stl_io::read_stl(&mut Cursor::new(plain)).map_err(|error| Fault::damaged(format!("bad STL: {error}")))?;
    let positions = mesh.vertices.iter().map(|vertex| Vec3::from(vertex.0)).collect();
    let triangles = mesh.faces.iter().map(|face| face.vertices.map(|index| index as u32)).collect();
    Ok(Model::new(vec![Part::new(positions, triangles)], vec![Material::default()]))
}
