//! A small modelling kit.
//!
//! Everything is in millimetres and is drawn as on paper: X to the right, Y up, and Z towards the viewer.
//! Places round a ring are in turns. A `step` is the spacing of vertices.

pub mod field;
mod finish;
mod normals;
pub mod ornament;
mod path;
pub mod pattern;
mod piece;
mod rod;
mod shapes;
mod solid;

pub use finish::Finish;
pub use path::{Path, symmetric};
pub use piece::Piece;
pub use rod::Rod;
pub use shapes::{ball, block, lathe, plate, ring, slab, tube};
pub use solid::{Solid, fractions};

/// Rises smoothly from 0 at `from` to 1 at `to`, which may come in either order.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// 1 between `from` and `to`, fading to 0 at both over a distance of `fade`.
pub fn window(from: f32, to: f32, fade: f32, value: f32) -> f32 {
    smoothstep(from, from + fade, value) * smoothstep(to, to - fade, value)
}
