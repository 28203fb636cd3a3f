//! A one-handed sword, point up, with the middle of its grip at the origin.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3, vec2, vec3};

use crate::kit::Finish::{Gold, Pale, Steel, Wood};
use crate::kit::ornament::{emblem, leaf, scroll, vine};
use crate::kit::{Path, Piece, Rod, Solid, fractions, lathe, pattern, slab, smoothstep, symmetric, window};

const SHOULDER: f32 = 76.0;
const POINT: f32 = 822.0;
/// Where the edge's bevel starts, as a fraction of the way out from the middle of the blade.
const BEVEL: f32 = 0.62;

/// The sword.
pub fn sword() -> Piece {
    let mut piece = Piece::default();
    blade(&mut piece);
    guard(&mut piece);
    grip(&mut piece);
    pommel(&mut piece);
    piece
}

fn half_width(y: f32) -> f32 {
    let waisted = 29.0 - 5.5 * smoothstep(100.0, 300.0, y) + 3.0 * smoothstep(330.0, 640.0, y);
    let into_point = ((y - 640.0) / (POINT - 640.0)).max(0.0);
    (waisted * (1.0 - into_point.powf(2.4))).max(0.1)
}

/// How far the face stands from the blade's middle plane. `out` runs from 0 in the middle to 1 at an edge.
fn face_height(y: f32, out: f32) -> f32 {
    let spine = 4.2.lerp(3.0, smoothstep(SHOULDER, POINT, y)) * (half_width(y) / 22.0).min(1.0).sqrt();
    let section = (1.25 - 0.4 * out).min((1.0 - out) / (1.0 - BEVEL));
    spine * (section - 0.75 * fuller(y, out))
}

fn fuller(y: f32, out: f32) -> f32 {
    let width = 0.54 * smoothstep(700.0, 380.0, y).sqrt() + 1e-3;
    (1.0 - (out / width).powi(2)).max(0.0) * smoothstep(700.0, 560.0, y)
}

fn blade(piece: &mut Piece) {
    let across = |around: f32| 4.0 * (around - 0.5).abs() - 1.0;
    let steel = Solid::loft(fractions(440).map(|t| SHOULDER.lerp(POINT, t)), 160, |y, around| {
        let height = face_height(y, across(around).abs());
        vec3(across(around) * half_width(y), y, height.copysign((around * TAU).sin()))
    });
    let honed = steel.shaded(|at| {
        let out = across(at.around).abs();
        1.15 - 0.6 * fuller(at.along, out).sqrt() + 3.0 * smoothstep(BEVEL - 0.03, BEVEL + 0.02, out)
    });
    piece.add(Steel, honed);

    let on_face = |point: Vec3| point + Vec3::Z * face_height(point.y, point.x.abs() / half_width(point.y));
    piece.add_to_both_faces(Gold, vine(250.0, 25.0).moved(0.0, 126.0, 0.0).warped(on_face));
}

fn guard(piece: &mut Piece) {
    let quillon = Rod::new(&[
        [0.0, 78.0, 11.0, 11.0],
        [34.0, 74.0, 8.0, 9.0],
        [68.0, 76.0, 6.0, 7.0],
        [94.0, 88.0, 8.5, 8.0],
        [108.0, 108.0, 5.0, 5.0],
        [109.0, 126.0, 0.3, 0.3],
    ]);
    let twisted = quillon
        .solid(0.6)
        .carved(1.1, |at| window(18.0, 72.0, 4.0, at.along) * pattern::reeds(6.0 * at.around + at.along / 9.0));
    let arm = [
        twisted,
        quillon.band(76.0, 7.0),
        scroll(vec2(88.0, 87.0), 95.0, 62.0, 1.0, 3.4),
        scroll(vec2(24.0, 82.0), 15.0, 70.0, 1.0, 3.4),
        scroll(vec2(84.0, 80.0), -5.0, 50.0, -1.0, 3.0),
    ];
    piece.add(Gold, Solid::from_iter(arm).mirrored(Vec3::X));

    let shield = [[0.0, 54.0], [20.0, 62.0], [31.0, 86.0], [12.0, 104.0], [0.0, 128.0], [0.0, 128.0]];
    let outline = Path::rounded(&symmetric(&shield, |[x, y]| [-x, y]));
    piece.add(Gold, slab(&outline, 21.0, 3.0, 1.0));
    let inset = slab(&outline, 26.0, 1.5, 1.0).warped(|point| (point - Vec3::Y * 84.0) * 0.86 + Vec3::Y * 84.0);
    piece.add(Steel, inset);
    piece.add_to_both_faces(Gold, leaf(vec2(0.0, 99.0), 90.0, 17.0, 0.0).moved(0.0, 0.0, 11.2));
    emblem(piece, 18.0, |point| point + vec3(0.0, 81.0, 11.2));
}

fn grip(piece: &mut Piece) {
    let core = Rod::new(&[[0.0, -70.0, 12.5, 11.0], [0.0, 0.0, 16.0, 13.5], [0.0, 66.0, 13.0, 11.0]]);
    piece.add(Wood, core.solid(2.0));
    piece.add(Pale, core.wrap(12.0, 120.0, 11.0));
    piece.add(Gold, core.bands(&[8.0, 124.0], 11.0));
}

fn pommel(piece: &mut Piece) {
    const MIDDLE: f32 = -93.0;
    let wheel = [[0.0, -11.0], [20.0, -11.0], [20.0, -11.0], [23.0, -6.0], [27.0, -5.0], [27.0, 0.0]];
    let wheel = symmetric(&wheel, |[radius, y]| [radius, -y]);
    let milled = lathe(&wheel, 0.75)
        .carved(0.9, |at| smoothstep(5.0, 3.5, at.position.y.abs()) * pattern::reeds(at.around * 36.0));
    piece.add(Gold, milled.turned(Vec3::X, 90.0).moved(0.0, MIDDLE, 0.0));
    piece.add(Gold, lathe(&[[7.0, -116.0], [8.0, -122.0], [3.0, -123.0], [4.0, -126.0], [0.0, -128.0]], 0.5));
    emblem(piece, 19.0, |point| point + vec3(0.0, MIDDLE, 11.0));
}
