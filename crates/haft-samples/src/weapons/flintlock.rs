//! The lock and trigger that the guns share, for a bore on the X axis whose breech is at the origin.

use glam::{Vec3, vec2, vec3};

use crate::kit::Finish::{Gold, Pale, Steel};
use crate::kit::ornament::{emblem, leaf, scroll, vine};
use crate::kit::{Path, Piece, Rod, Solid, lathe, slab};

/// Fits them to a stock that is about 33 mm thick at the breech, and 42 mm deep.
pub fn flintlock(piece: &mut Piece) {
    lock_plate(piece);
    lock(piece);
    trigger(piece);
}

fn lock_plate(piece: &mut Piece) {
    const FACE: f32 = 17.5;
    let plate = [
        [-30.0, -22.0],
        [-4.0, -30.0],
        [44.0, -24.0],
        [66.0, -15.0],
        [46.0, -5.0],
        [0.0, 2.0],
        [-22.0, -6.0],
        [-30.0, -22.0],
    ];
    let plate = Path::rounded(&plate);
    piece.add(Steel, slab(&plate, 2.0 * FACE, 1.5, 1.3));
    let edging = Rod::edging(&plate, 1.2).solid(0.8).moved(0.0, 0.0, -0.8);
    let trim = edging.with(vine(34.0, 13.0).turned(Vec3::Z, -90.0).moved(15.0, -14.5, 0.0));
    piece.add_to_both_faces(Gold, trim.moved(0.0, 0.0, FACE));
    emblem(piece, 12.5, |point| point + vec3(2.0, -14.0, FACE));
}

/// The cock and the frizzen, on the right of the breech.
fn lock(piece: &mut Piece) {
    let flat = |points: &[[f32; 4]]| Rod::new(points).squared(4.0).solid(0.5);
    let cock = flat(&[
        [-10.0, -2.0, 6.0, 3.0],
        [-24.0, 12.0, 4.5, 3.0],
        [-20.0, 26.0, 3.5, 3.0],
        [-8.0, 31.0, 5.0, 4.0],
        [4.0, 28.0, 4.5, 5.0],
    ]);
    let frizzen = flat(&[[36.0, 5.0, 2.5, 5.0], [22.0, 9.0, 2.2, 6.0], [21.0, 24.0, 2.0, 6.5], [28.0, 39.0, 1.0, 4.0]]);
    let flint = flat(&[[0.0, 29.0, 2.6, 4.4], [13.0, 25.0, 0.6, 4.4]]);
    let pan = lathe(&[[0.0, -3.0], [7.0, -2.0], [9.0, 5.0], [9.0, 5.0], [0.0, 4.0]], 0.6).moved(22.0, 0.0, 0.0);
    let screw = lathe(&[[1.6, 0.0], [1.6, 8.0], [4.2, 9.0], [3.4, 14.0], [0.0, 15.0]], 0.4).turned(Vec3::Z, -14.0);
    let gold = [
        pan,
        screw.moved(-4.0, 29.0, 0.0),
        scroll(vec2(-19.0, 22.0), 120.0, 34.0, 1.0, 2.4),
        leaf(vec2(34.0, 5.0), 5.0, 18.0, 50.0),
    ];
    piece.add(Steel, cock.with(frizzen).shaded(|_| 2.2).moved(0.0, 0.0, 13.0));
    piece.add(Pale, flint.shaded(|_| 0.5).moved(0.0, 0.0, 13.0));
    piece.add(Gold, Solid::from_iter(gold).moved(0.0, 0.0, 13.0));
}

fn trigger(piece: &mut Piece) {
    let blade =
        Rod::new(&[[2.0, -28.0, 3.5, 3.0], [-5.0, -43.0, 2.2, 3.5], [-3.0, -54.0, 1.8, 3.5], [4.0, -59.0, 1.0, 2.5]]);
    piece.add(Steel, blade.squared(3.0).solid(0.5).shaded(|_| 2.2));
    let guard = [[48.0, -27.0], [32.0, -33.0], [34.0, -56.0], [10.0, -69.0], [-16.0, -62.0], [-24.0, -42.0]];
    let guard = Rod::new(&guard.map(|[x, y]| [x, y, 1.9, 5.5])).squared(3.0).solid(0.5);
    piece.add(Gold, guard.with(scroll(vec2(32.0, -46.0), 10.0, 30.0, 1.0, 1.8)));
}
