//! The largest inputs that are read. Each is well above real use, and past it a file is refused.

use crate::error::Fault;

/// Bytes in one file.
pub const FILE_BYTES: u64 = 4 << 30;
/// Triangles in a model, counting every instance.
pub const TRIANGLES: usize = 50_000_000;
/// Texels along a side of a source texture.
pub const TEXTURE_SIDE: u32 = 16_384;
/// Texels in all of a model's textures: 8 GiB once decoded.
pub const TEXELS: u64 = 2 << 30;
/// Bytes that reading an FBX or OBJ may take, for each of the scene and the work on it.
pub const FBX_MEMORY: u64 = 16 << 30;
/// Levels in a node tree.
pub const NODE_DEPTH: usize = 512;

pub(crate) fn check_triangles(count: usize) -> Result<(), Fault> {
    if count > TRIANGLES {
        let cause = format!("it has {count} triangles or more, and the limit is {TRIANGLES}");
        return Err(Fault::new(cause, "decimate it in the program that made it"));
    }
    Ok(())
}
