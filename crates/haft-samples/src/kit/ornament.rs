//! The family's ornaments. Each is drawn flat and half sunk in Z = 0, to be warped on to a surface.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3};

use super::{Finish, Piece, Rod, Solid, fractions, lathe, smoothstep};

/// Sets the emblem, a gold star of eight points in a ring on teal enamel, into a face and into the one behind.
pub fn emblem(piece: &mut Piece, radius: f32, place: impl Fn(Vec3) -> Vec3) {
    for (finish, solid) in lone_emblem(radius) {
        piece.add_to_both_faces(finish, solid.warped(&place));
    }
}

/// The enamel and the gold of one [emblem].
pub fn lone_emblem(radius: f32) -> [(Finish, Solid); 2] {
    // Large emblems are flatter, so that they stay inlays.
    let size = Vec3::new(radius, radius, radius.min(16.0));
    let field = lathe(&[[0.0, -0.1], [0.8, -0.1], [0.8, 0.04], [0.8, 0.04], [0.0, 0.04]], 0.08).turned(Vec3::X, 90.0);
    let ring = Solid::hoop(fractions(80).skip(1), 14, |along, around| {
        let section = Vec2::from_angle(around * TAU) * 0.075;
        (Vec2::from_angle(along * TAU) * (0.8 + section.x)).extend(0.04 + section.y)
    });
    [(Finish::Teal, field), (Finish::Gold, ring.with(star()))]
        .map(|(finish, solid)| (finish, solid.warped(|point| point * size)))
}

/// A faceted star, of radius about 1.
fn star() -> Solid {
    let corner = |index: f32| {
        let radius = [1.08, 0.29, 0.62, 0.29][index as usize % 4];
        Vec2::from_angle(index / 16.0 * TAU) * radius
    };
    Solid::loft(fractions(12), 48, |along, around| {
        let (index, height) = (around * 16.0, 2.0 * along - 1.0);
        let outline = corner(index.floor()).lerp(corner(index.floor() + 1.0), index.fract());
        (outline * (1.0 - 0.99 * height.abs())).extend(0.08 + 0.19 * height)
    })
}

/// The points of a line that sets off at `heading` radians and coils ever tighter, through `coil` radians in all.
fn spiral(start: Vec2, heading: f32, length: f32, coil: f32) -> Vec<Vec2> {
    const STEPS: usize = 120;
    let advance = |point: &mut Vec2, t: f32| {
        let here = *point;
        *point += Vec2::from_angle(heading + coil * (0.45 * t + 0.55 * t.powi(3))) * length / STEPS as f32;
        Some(here)
    };
    fractions(STEPS).scan(start, advance).collect()
}

/// A tendril that ends in a bud. It sets off at `heading` degrees and coils anticlockwise if `way` is 1, or back if -1.
pub fn scroll(start: Vec2, heading: f32, length: f32, way: f32, radius: f32) -> Solid {
    let swell = |t: f32| 1.0.lerp(0.55, t) + 0.65 * smoothstep(0.86, 0.96, t);
    let rounded_end = |t: f32| (1.0 - ((t - 0.96) / 0.0402).max(0.0).powi(2)).sqrt();
    let points = spiral(start, heading.to_radians(), length, way * 8.0);
    Rod::wire(&points, |t| radius * swell(t) * rounded_end(t)).solid(length / 60.0)
}

/// A pointed leaf with a ridge, which sets off at `heading` degrees and bends through `bend` degrees.
pub fn leaf(start: Vec2, heading: f32, length: f32, bend: f32) -> Solid {
    let points = spiral(start, heading.to_radians(), length, bend.to_radians());
    let half_width = |t: f32| length * (0.008 + 0.14 * (t * PI).sin().max(0.0).powf(1.3));
    Rod::wire(&points, half_width).squared(1.4).solid(length / 18.0).warped(|point| point.with_z(point.z * 0.55))
}

/// A vine that climbs the Y axis from the origin, scrolling to each side in turn and narrowing as it goes.
pub fn vine(length: f32, width: f32) -> Solid {
    let bends = (length / (0.8 * width)).round();
    let size = |t: f32| width * 1.0.lerp(0.7, t);
    let stem = |t: f32| Vec2::new(0.3 * size(t) * (t * bends * PI).sin(), length * t * (1.15 - 0.15 * t));
    let heading = |t: f32| (stem(t + 1e-3) - stem(t)).to_angle().to_degrees();
    let radius = |t: f32| size(t) * 0.045;

    let shoots = (0..bends as usize).map(|bend| {
        let way = if bend % 2 == 0 { 1.0 } else { -1.0 };
        let [fork, axil] = [0.08, 0.62].map(|phase| (bend as f32 + phase) / bends);
        let tendril = scroll(stem(fork), 90.0 + way * 62.0, size(fork) * 1.3, -way, radius(fork) * 0.9);
        tendril.with(leaf(stem(axil), 90.0 - way * 8.0, size(axil) * 0.55, -way * 35.0))
    });
    let points: Vec<_> = fractions(bends as usize * 40).map(stem).collect();
    let tip = leaf(stem(0.995), heading(1.0), size(1.0) * 0.8, 90.0 - heading(1.0));
    shoots.chain([Rod::wire(&points, radius).solid(width / 20.0), tip]).collect()
}
