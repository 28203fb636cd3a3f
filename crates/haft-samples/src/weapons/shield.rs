//! A heater shield, seen from the front, with its handle behind the origin. It is drawn flat and then bowed.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3, vec2, vec3};

use crate::kit::Finish::{Gold, Pale, Steel, Teal, Wood};
use crate::kit::ornament::{lone_emblem, scroll, vine};
use crate::kit::{Finish, Path, Piece, Rod, Solid, ball, fractions, lathe, slab, smoothstep, symmetric};

/// How far the leather stands in front of the middle of the board.
const FACE: f32 = 7.0;
/// How far the handle's axis lies behind it, which leaves room for a gloved fist.
const HANDLE: f32 = 66.0;
const STUDS: usize = 26;

/// The shield.
pub fn shield() -> Piece {
    let mut piece = Piece::default();
    board(&mut piece);
    device(&mut piece);
    handle(&mut piece);
    piece
}

fn add_bowed(piece: &mut Piece, finish: Finish, flat: Solid) {
    piece.add(finish, flat.warped(|point| point - Vec3::Z * (point.x.powi(2) / 1400.0 + point.y.powi(2) / 9000.0)));
}

fn outline() -> Path {
    let half = [
        [0.0, -380.0],
        [150.0, -290.0],
        [258.0, -70.0],
        [250.0, 270.0],
        [250.0, 270.0],
        [120.0, 270.0],
        [0.0, 310.0],
        [0.0, 310.0],
    ];
    Path::rounded(&symmetric(&half, |[x, y]| [-x, y]))
}

/// The outline, drawn in towards the handle.
fn inset(scale: f32) -> Path {
    let outline = outline();
    Path::straight(outline.stations(3.0).map(|along| outline.at(along) * scale))
}

/// Wood behind and leather in front, bound in steel.
fn board(piece: &mut Piece) {
    add_bowed(piece, Wood, planks());
    add_bowed(piece, Teal, slab(&inset(0.98), 4.0, 1.0, 4.0).moved(0.0, 0.0, FACE - 2.0));

    add_bowed(piece, Steel, Rod::edging(&outline(), 10.0).solid(3.5).shaded(|_| 1.8));
    add_bowed(piece, Gold, Rod::edging(&inset(0.86), 2.6).solid(2.4).moved(0.0, 0.0, FACE));

    let line = inset(0.925);
    let places = fractions(STUDS).skip(1).map(|fraction| line.at_fraction(fraction));
    add_bowed(piece, Gold, places.map(|place| ball(6.0).moved(place.x, place.y, FACE - 1.0)).collect());
}

fn planks() -> Solid {
    const HALF_WIDTH: f32 = 248.0;
    const PLANK: f32 = 71.0;
    /// Vertices down each face.
    const ROWS: usize = 24;

    let outline = outline();
    let edge: Vec<_> = outline.stations(2.0).map(|along| outline.at(along)).collect();
    let column = |x: f32| {
        let heights = edge.iter().filter(|point| (point.x - x).abs() < 2.0).map(|point| point.y);
        [heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max)]
    };
    let columns: Vec<_> = fractions(200).map(|t| HALF_WIDTH * (2.0 * t - 1.0)).map(|x| (x, column(x))).collect();
    let board = Solid::loft((0..columns.len()).map(|index| index as f32), 2 * ROWS, |index, around| {
        let (x, [bottom, top]) = columns[index as usize];
        let (sin, cos) = (around * TAU).sin_cos();
        vec3(x, bottom.lerp(top, 0.5 + 0.5 * cos), 5.5 * (sin * 8.0).clamp(-1.0, 1.0))
    });
    board.carved(1.6, |at| smoothstep(0.05, 0.01, ((at.position.x / PLANK).rem_euclid(1.0) - 0.5).abs()))
}

/// The emblem, with a vine below it and one to each side.
fn device(piece: &mut Piece) {
    const MIDDLE: f32 = 70.0;
    let boss =
        lathe(&[[0.0, -2.0], [104.0, -2.0], [104.0, -2.0], [102.0, 7.0], [92.0, 7.0], [92.0, 7.0], [0.0, 7.0]], 5.0);
    add_bowed(piece, Steel, boss.shaded(|_| 1.8).turned(Vec3::X, 90.0).moved(0.0, MIDDLE, FACE));
    for (finish, solid) in lone_emblem(104.0) {
        let in_relief = solid.warped(|point| point.with_z(point.z * 4.0));
        add_bowed(piece, finish, in_relief.moved(0.0, MIDDLE, FACE + 7.0));
    }

    let below = vine(190.0, 84.0).turned(Vec3::Z, 180.0).moved(0.0, MIDDLE - 102.0, 0.0);
    let beside = [
        vine(70.0, 52.0).turned(Vec3::Z, -52.0).moved(82.0, MIDDLE + 62.0, 0.0),
        scroll(vec2(96.0, MIDDLE - 36.0), -8.0, 250.0, -1.0, 4.2),
        scroll(vec2(102.0, MIDDLE - 6.0), -12.0, 150.0, 1.0, 3.6),
    ];
    add_bowed(piece, Gold, below.with(Solid::from_iter(beside).mirrored(Vec3::X)).moved(0.0, 0.0, FACE));
}

/// An upright bar, wrapped, between two steel stays.
fn handle(piece: &mut Piece) {
    let bar = Rod::new(&[[0.0, -84.0, 13.0, 13.0], [0.0, 84.0, 13.0, 13.0]]);
    piece.add(Wood, bar.solid(3.0).moved(0.0, 0.0, -HANDLE));
    piece.add(Pale, bar.wrap(14.0, 154.0, 20.0).moved(0.0, 0.0, -HANDLE));
    piece.add(Gold, bar.bands(&[9.0, 159.0], 18.0).moved(0.0, 0.0, -HANDLE));

    let stay = Rod::new(&[
        [HANDLE, 78.0, 11.0, 12.0],
        [HANDLE, 104.0, 8.0, 11.0],
        [30.0, 116.0, 6.0, 11.0],
        [3.0, 136.0, 7.0, 15.0],
    ]);
    let stay = stay.squared(3.0).solid(2.0).turned(Vec3::Y, 90.0);
    piece.add(Steel, stay.shaded(|_| 1.8).mirrored(Vec3::Y));

    let batten = slab(&Path::rectangle([-195.0, 118.0], [195.0, 156.0], 5.0), 8.0, 2.0, 4.0);
    add_bowed(piece, Wood, batten.shaded(|_| 0.6).moved(0.0, 0.0, -7.0).mirrored(Vec3::Y));
    let nails = [-175.0, -90.0, 90.0, 175.0].map(|x| ball(5.0).moved(x, 137.0, -10.0));
    add_bowed(piece, Gold, Solid::from_iter(nails).mirrored(Vec3::Y));
}
