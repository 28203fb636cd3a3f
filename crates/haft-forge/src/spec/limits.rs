//! The least and greatest of each number in a spec. Both the checks and the schema read them here.
//!
//! They are `f64` because the schema is JSON, where the `f32` nearest to 0.1 would shut out 0.1.

/// Metres: from a ring to a ship's mast.
pub const LENGTH: [f64; 2] = [0.01, 20.0];
/// Metres.
pub const OCCLUSION_REACH: [f64; 2] = [0.0, LENGTH[1]];
/// Metres: from a toy's to a giant's.
pub const DRAW: [f64; 2] = [0.1, 2.0];
/// Kilograms: from a dart to a siege ram.
pub const MASS: [f64; 2] = [0.001, 1000.0];
/// Times as thick.
pub const GIRTH: [f64; 2] = [0.1, 10.0];
pub const HANDS: [u32; 2] = [1, 2];
pub const TRIANGLES: [u32; 2] = [32, 1_000_000];
/// Texels along a side, and a power of two.
pub const TEXTURE: [u32; 2] = [32, 8192];
