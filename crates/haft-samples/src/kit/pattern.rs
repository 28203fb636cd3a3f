//! Patterns for carving and colouring. Each runs from 0 to 1, and repeats or varies once in each unit.

use std::f32::consts::PI;

use glam::{FloatExt, IVec3, Vec3};

use super::smoothstep;

/// Rounded ridges side by side: 0 on their crests and 1 between them.
pub fn reeds(across: f32) -> f32 {
    1.0 - ((across * PI).sin().powi(2) + 0.01).powf(0.4).min(1.0)
}

/// Turns of a strip, each of which laps over the one before.
pub fn winding(across: f32) -> f32 {
    let across = across.rem_euclid(1.0);
    let (edge, slope, tuck) =
        (smoothstep(0.14, 0.0, across), smoothstep(0.14, 1.0, across), smoothstep(0.82, 1.0, across));
    edge + 0.35 * slope + 0.65 * tuck
}

/// Diagonal ribbons woven over and under each other: 0 on top and 1 in the gaps.
pub fn plait(u: f32, v: f32) -> f32 {
    let ribbon = |across: f32, along: f32| {
        let off_centre = (across.rem_euclid(1.0) - 0.5).abs();
        let section = smoothstep(0.38, 0.24, off_centre);
        // Level, but for a dive under every other ribbon that it meets.
        let dive = (-((along + across.floor()) * PI).sin()).max(0.0);
        section * (1.0 - 0.9 * dive)
    };
    1.0 - ribbon(u + v, u - v).max(ribbon(u - v, u + v + 1.0))
}

/// Smooth value noise.
pub fn noise(point: Vec3) -> f32 {
    let cell = point.floor();
    let blend = (point - cell).map(|t| smoothstep(0.0, 1.0, t));
    let corner = |x, y, z| hash(cell.as_ivec3() + IVec3::new(x, y, z));
    let edge = |y, z| corner(0, y, z).lerp(corner(1, y, z), blend.x);
    let face = |z| edge(0, z).lerp(edge(1, z), blend.y);
    face(0).lerp(face(1), blend.z)
}

/// Noise with finer noise on it.
pub fn mottle(point: Vec3) -> f32 {
    0.55 * noise(point) + 0.3 * noise(point * 2.3) + 0.15 * noise(point * 5.1)
}

fn hash(cell: IVec3) -> f32 {
    let stir = |state: u32, value: i32| {
        let state = (state ^ value.cast_unsigned()).wrapping_mul(0x9E37_79B1);
        state ^ (state >> 15)
    };
    stir(cell.to_array().into_iter().fold(1, stir), 0) as f32 / u32::MAX as f32
}
