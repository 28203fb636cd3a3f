//! Things that are held and are not weapons, each standing upright.

use glam::Vec3;

use crate::kit::Finish::{Gem, Gold, Pale, Steel, Teal, Wood};
use crate::kit::{Piece, Rod, lathe, pattern, ring};

/// A stave with a bound head and a cold flame.
pub fn torch() -> Piece {
    let mut piece = Piece::default();
    let stave = Rod::new(&[[0.0, 0.0, 12.0, 12.0], [0.0, 220.0, 15.0, 15.0], [0.0, 400.0, 19.0, 19.0]]);
    piece.add(Wood, stave.solid(1.6));
    piece.add(Teal, stave.wrap(60.0, 180.0, 14.0));
    piece.add(Gold, stave.bands(&[8.0, 318.0], 12.0));
    let head = Rod::new(&[[0.0, 326.0, 21.0, 21.0], [0.0, 375.0, 29.0, 29.0], [0.0, 420.0, 27.0, 27.0]]);
    piece.add(Pale, head.solid(1.6).with(head.wrap(2.0, 92.0, 16.0)));
    let flame = lathe(&[[18.0, 416.0], [34.0, 445.0], [12.0, 485.0], [0.0, 520.0]], 1.4);
    piece.add(Gem, flame.carved(4.0, |at| pattern::reeds(5.0 * at.around + at.along / 60.0)));
    piece
}

/// An enamelled mug, whose handle is too small for a fist.
pub fn mug() -> Piece {
    let mut piece = Piece::default();
    let body = Rod::new(&[[0.0, 0.0, 35.0, 35.0], [0.0, 40.0, 38.0, 38.0], [0.0, 105.0, 38.0, 38.0]]);
    piece.add(Teal, body.hollow(4.0, 1.2));
    piece.add(Gold, body.sleeve(99.0, 105.0, 0.8, |_| 0.8));
    let handle = [[-36.0, 84.0, 4.0, 6.0], [-72.0, 90.0, 4.0, 6.0], [-72.0, 36.0, 4.0, 6.0], [-35.0, 26.0, 4.0, 6.0]];
    piece.add(Gold, Rod::new(&handle).solid(1.0));
    piece
}

/// A lantern that hangs from a bail.
pub fn lantern() -> Piece {
    let mut piece = Piece::default();
    piece.add(Steel, lathe(&[[62.0, 0.0], [62.0, 14.0], [62.0, 14.0], [50.0, 26.0]], 1.6).shaded(|_| 1.6));
    piece.add(Gem, lathe(&[[40.0, 24.0], [50.0, 80.0], [40.0, 140.0]], 2.0));
    let roof = [[58.0, 138.0], [58.0, 146.0], [58.0, 146.0], [22.0, 176.0], [20.0, 190.0], [0.0, 194.0]];
    piece.add(Steel, lathe(&roof, 1.6).shaded(|_| 1.6));
    let bar = Rod::new(&[[52.0, 20.0, 3.0, 3.0], [56.0, 80.0, 3.0, 3.0], [52.0, 142.0, 3.0, 3.0]]).solid(1.6);
    (0..6).for_each(|place| piece.add(Gold, bar.clone().turned(Vec3::Y, 60.0 * place as f32)));

    let half = [[54.0, 146.0, 2.5, 2.5], [64.0, 220.0, 2.5, 2.5], [60.0, 268.0, 2.5, 2.5], [0.0, 268.0, 2.5, 2.5]];
    piece.add(Gold, Rod::new(&half).solid(1.2).mirrored(Vec3::X));
    piece.add(Gold, ring([5.0; 2], 2.0).turned(Vec3::Y, 90.0).moved(56.0, 148.0, 0.0).mirrored(Vec3::X));
    piece
        .add(Wood, Rod::new(&[[-44.0, 267.0, 9.0, 9.0], [0.0, 267.0, 12.0, 12.0], [44.0, 267.0, 9.0, 9.0]]).solid(1.2));
    piece
}
