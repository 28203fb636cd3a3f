//! A flintlock rifle, muzzle to the right, with its bore on the X axis and its breech at the origin.

use glam::Vec3;

use super::flintlock::flintlock;
use crate::kit::Finish::{Gold, Pale, Steel, Wood};
use crate::kit::ornament::{emblem, vine};
use crate::kit::{Path, Piece, Rod, ball, lathe, pattern, slab, window};

const MUZZLE: f32 = 690.0;
/// The height of the line through the sights.
const SIGHT_LINE: f32 = 23.0;

/// The rifle.
pub fn rifle() -> Piece {
    let mut piece = Piece::grained_along(Vec3::X);
    barrel(&mut piece);
    sights(&mut piece);
    fore_end(&mut piece);
    stock(&mut piece);
    flintlock(&mut piece);
    piece
}

fn barrel(piece: &mut Piece) {
    let barrel = Rod::new(&[
        [-4.0, 0.0, 13.0, 13.0],
        [300.0, 0.0, 11.0, 11.0],
        [630.0, 0.0, 10.0, 10.0],
        [MUZZLE, 0.0, 12.5, 12.5],
    ]);
    let bored = barrel.hollow(4.5, 2.2);
    piece.add(Steel, bored.shaded(|at| if at.along > barrel.length() + 3.0 { 0.2 } else { 1.3 }));
    piece.add(Gold, barrel.bands(&[6.0, barrel.length() - 5.0], 9.0));

    let ramrod = lathe(&[[3.0, 440.0], [3.0, 650.0], [3.0, 650.0], [5.0, 662.0], [5.0, 666.0], [0.0, 667.0]], 1.4);
    piece.add(Steel, ramrod.shaded(|_| 2.0).turned(Vec3::Z, -90.0).moved(0.0, -17.0, 0.0));
    let pipe = lathe(&[[5.0, 570.0], [6.5, 573.0], [4.5, 582.0], [6.5, 591.0], [5.0, 594.0]], 0.9);
    piece.add(Gold, pipe.turned(Vec3::Z, -90.0).moved(0.0, -16.0, 0.0));
}

/// A notch between two leaves, and a bead on a ramp.
fn sights(piece: &mut Piece) {
    let leaf = [[96.0, 8.0], [140.0, 8.0], [138.0, 15.0], [112.0, 16.0], [104.0, SIGHT_LINE + 8.0], [96.0, 8.0]];
    piece.add_to_both_faces(Gold, slab(&Path::rounded(&leaf), 4.0, 0.8, 1.6).moved(0.0, 0.0, 4.0));

    let ramp = [[0.0, 8.0], [36.0, 8.0], [34.0, 16.0], [10.0, 14.0], [4.0, SIGHT_LINE + 3.0], [0.0, 8.0]];
    piece.add(Gold, slab(&Path::rounded(&ramp), 3.0, 0.7, 1.6).moved(MUZZLE - 52.0, 0.0, 0.0));
    piece.add(Gold, ball(2.2).moved(MUZZLE - 47.0, SIGHT_LINE - 2.0, 0.0));
}

/// Reeded where the second hand goes.
fn fore_end(piece: &mut Piece) {
    let fore_end = Rod::new(&[
        [20.0, -13.0, 17.5, 16.0],
        [100.0, -15.0, 17.0, 17.0],
        [250.0, -15.0, 17.5, 19.0],
        [380.0, -13.0, 14.5, 16.0],
        [460.0, -12.0, 12.0, 13.5],
    ])
    .squared(2.4);
    let reeds = |along: f32, around: f32| window(150.0, 310.0, 6.0, along) * pattern::reeds(around * 16.0);
    piece.add(Wood, fore_end.solid(1.2).carved(1.1, |at| reeds(at.along, at.around)));
    piece.add(Gold, fore_end.band(fore_end.length() - 6.0, 13.0));
    piece.add_to_both_faces(Gold, vine(76.0, 15.0).warped(fore_end.face(326.0)));
}

/// From the lock, through a wrapped wrist, to the butt plate.
fn stock(piece: &mut Piece) {
    let stock = Rod::new(&[
        [44.0, -14.0, 16.0, 16.0],
        [0.0, -12.0, 21.0, 16.5],
        [-32.0, -19.0, 19.5, 15.0],
        [-64.0, -42.0, 18.5, 14.5],
        [-104.0, -66.0, 19.5, 15.0],
        [-150.0, -74.0, 33.0, 17.0],
        [-215.0, -80.0, 47.0, 19.0],
        [-290.0, -88.0, 57.0, 20.5],
        [-360.0, -95.0, 64.0, 21.0],
    ])
    .squared(2.4);
    let end = stock.length();
    piece.add(Wood, stock.solid(2.4));
    piece.add(Pale, stock.wrap(84.0, 172.0, 15.0));
    piece.add(Gold, stock.sleeve(end - 22.0, end - 8.0, 1.2, |_| 1.2));

    let plate = Rod::new(&[[-351.0, -94.1, 66.0, 23.0], [-363.0, -95.3, 67.0, 23.5], [-368.0, -95.8, 63.0, 20.0]]);
    piece.add(Steel, plate.squared(2.4).solid(1.7).shaded(|_| 1.6));

    emblem(piece, 27.0, stock.face(end - 64.0));
    let towards_lock = vine(96.0, 32.0).turned(Vec3::Z, 180.0);
    piece.add_to_both_faces(Gold, towards_lock.warped(stock.face(end - 92.0)));
}
