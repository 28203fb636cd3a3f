//! An arrow, head up, with its nock at the origin.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3, vec3};

use crate::kit::Finish::{Gold, Pale, Steel, Teal, Wood};
use crate::kit::ornament::emblem;
use crate::kit::{Piece, Rod, Solid, fractions, lathe, pattern, smoothstep};

const RADIUS: f32 = 4.3;

/// The arrow.
pub fn arrow() -> Piece {
    let mut piece = Piece::default();
    let shaft = Rod::new(&[[0.0, 12.0, RADIUS, RADIUS], [0.0, 700.0, RADIUS, RADIUS]]);
    piece.add(Wood, shaft.solid(1.3));
    piece.add(Gold, shaft.bands(&[6.0, 172.0, 196.0, 672.0], 5.0));
    piece.add(Teal, shaft.sleeve(174.0, 194.0, 1.0, |_| 0.3));
    for (from, to) in [(9.0, 22.0), (146.0, 169.0), (648.0, 669.0)] {
        let thread = shaft.sleeve(from, to, 0.35, |_| 0.7);
        piece.add(Pale, thread.carved(0.35, |at| pattern::reeds(at.along / 2.2 + at.around)));
    }

    // The cock feather stands square to the nock's slot, so that it clears the bow.
    for (finish, degrees) in [(Teal, 0.0), (Pale, 120.0), (Pale, 240.0)] {
        piece.add(finish, vane().turned(Vec3::Y, degrees));
    }
    let prong = Rod::new(&[[3.2, 0.0, 0.8, 1.6], [3.7, 2.0, 1.6, 3.2], [3.6, 8.0, 1.6, 3.8], [2.2, 13.0, 2.0, 3.4]]);
    piece.add(Gold, prong.solid(0.5).mirrored(Vec3::X));
    piece.add(Gold, lathe(&[[0.0, 8.0], [4.6, 8.0], [5.0, 12.0], [4.6, 16.0]], 0.5));
    head(&mut piece);
    piece
}

/// A feather that stands out along +X.
fn vane() -> Solid {
    let feather = Solid::loft(fractions(240), 28, |along, around| {
        let height = 0.3 + 17.0 * smoothstep(-0.06, 0.1, along) * (1.0 - along.powf(2.6));
        let (sin, cos) = (around * TAU).sin_cos();
        let out = height * (0.5 + 0.5 * cos);
        vec3(RADIUS - 0.5 + out, 36.0.lerp(160.0, along) - 0.7 * out, 0.6 * sin)
    });
    feather.carved(0.15, |at| 0.55 * pattern::reeds(at.along * 40.0))
}

fn head(piece: &mut Piece) {
    let across = |around: f32| 4.0 * (around - 0.5).abs() - 1.0;
    let blade = Solid::loft(fractions(110), 64, |along, around| {
        let half_width = 0.1 + (3.0 + 14.0 * smoothstep(0.0, 0.2, along)) * (1.0 - along.powf(1.6));
        let height = (0.1 + 2.6 * (1.0 - along.powi(3))) * (2.0 - 2.0 * across(around).abs()).min(1.0);
        vec3(across(around) * half_width, 706.0.lerp(780.0, along), height.copysign(0.5 - around))
    });
    piece.add(Steel, blade.shaded(|at| 1.0 + 3.0 * smoothstep(0.48, 0.56, across(at.around).abs())));
    piece.add(Steel, lathe(&[[5.0, 686.0], [5.2, 698.0], [3.6, 708.0], [1.5, 718.0]], 0.7));
    emblem(piece, 7.5, |point| point + vec3(0.0, 726.0, 2.6));
}
