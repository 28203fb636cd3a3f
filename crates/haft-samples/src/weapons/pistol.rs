//! A flintlock pistol, muzzle to the right, with its bore on the X axis and its breech at the origin.

use glam::Vec3;

use super::flintlock::flintlock;
use crate::kit::Finish::{Gold, Pale, Steel, Wood};
use crate::kit::ornament::vine;
use crate::kit::{Piece, Rod, ball, lathe, pattern, window};

const MUZZLE: f32 = 222.0;

/// The pistol.
pub fn pistol() -> Piece {
    let mut piece = Piece::grained_along(Vec3::X);
    barrel(&mut piece);
    stock(&mut piece);
    flintlock(&mut piece);
    piece
}

fn barrel(piece: &mut Piece) {
    let barrel = Rod::new(&[
        [-4.0, 0.0, 13.0, 13.0],
        [120.0, 0.0, 10.5, 10.5],
        [195.0, 0.0, 10.0, 10.0],
        [MUZZLE, 0.0, 13.0, 13.0],
    ]);
    let fluted = barrel
        .hollow(4.0, 0.7)
        .carved(0.7, |at| window(14.0, 84.0, 4.0, at.along) * (1.0 - pattern::reeds(at.around * 12.0)) * 0.7);
    piece.add(Steel, fluted.shaded(|at| if at.along > barrel.length() + 3.0 { 0.2 } else { 1.3 }));
    piece.add(Gold, barrel.bands(&[6.0, 90.0, barrel.length() - 5.0], 9.0));
    let inlay = vine(92.0, 11.0).warped(barrel.face(98.0)).turned(Vec3::X, -28.0);
    piece.add_to_both_faces(Gold, inlay);
    piece.add(Gold, ball(2.4).moved(MUZZLE - 17.0, 12.0, 0.0));

    let ramrod = lathe(&[[2.6, 90.0], [2.6, 192.0], [2.6, 192.0], [4.6, 202.0], [4.6, 205.0], [0.0, 206.0]], 0.7);
    piece.add(Steel, ramrod.shaded(|_| 2.0).turned(Vec3::Z, -90.0).moved(0.0, -19.0, 0.0));
}

/// One piece of wood, from the nose under the barrel to the butt.
fn stock(piece: &mut Piece) {
    let stock = Rod::new(&[
        [168.0, -13.0, 10.0, 11.5],
        [90.0, -14.0, 11.5, 13.5],
        [44.0, -14.0, 15.0, 16.0],
        [0.0, -12.0, 21.0, 16.5],
        [-34.0, -20.0, 19.0, 14.5],
        [-52.0, -56.0, 19.0, 13.0],
        [-68.0, -98.0, 19.0, 13.0],
        [-83.0, -138.0, 19.5, 13.5],
    ])
    .squared(2.3);
    let end = stock.length();
    let plait = |along: f32, around: f32| window(14.0, 98.0, 2.0, along) * pattern::plait(around * 4.0, along / 21.0);
    piece.add(Wood, stock.solid(0.78).carved(1.1, |at| plait(at.along, at.around)));
    piece.add(Pale, stock.wrap(end - 106.0, end - 6.0, 10.0));
    piece.add(Gold, stock.bands(&[4.0, end - 109.0, end - 4.5], 9.0));

    let cap = lathe(&[[20.0, 1.0], [26.0, -6.0], [20.0, -17.0], [5.0, -20.0], [5.0, -24.0], [0.0, -25.0]], 0.6);
    let cap = cap.carved(1.2, |at| window(2.0, 32.0, 4.0, at.along) * pattern::reeds(at.around * 18.0));
    piece.add(Gold, cap.warped(|point| point.with_z(point.z * 0.76)).turned(Vec3::Z, -20.5).moved(-83.0, -138.0, 0.0));
}
