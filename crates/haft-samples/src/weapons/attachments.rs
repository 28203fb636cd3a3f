//! What mounts on a gun. Each is drawn as it would be on one whose muzzle is to the right.

use glam::Vec3;

use crate::kit::Finish::{Gem, Gold, Steel, Wood};
use crate::kit::{Piece, Rod, block, lathe, pattern, tube, window};

/// A short sight that is open from end to end, with a glowing reticle.
pub fn scope() -> Piece {
    let mut piece = Piece::grained_along(Vec3::X);
    let outside = [[20.0, 0.0], [20.0, 22.0], [18.0, 28.0], [18.0, 76.0], [24.0, 96.0], [24.0, 120.0]];
    let inside = [[22.0, 120.0], [22.0, 98.0], [16.0, 76.0], [17.0, 0.0]];
    let rings = [34.0, 64.0].map(|at| tube(&[[17.0, at], [20.0, at], [20.0, at + 9.0], [17.0, at + 9.0]], 1.0));
    piece.add(Steel, tube(&[&outside[..], &inside].concat(), 1.0).turned(Vec3::Z, -90.0));
    rings.into_iter().for_each(|ring| piece.add(Gold, ring.turned(Vec3::Z, -90.0)));
    piece.add(Gold, lathe(&[[6.5, 17.0], [6.5, 25.0], [6.5, 25.0], [0.0, 25.5]], 0.7).moved(53.5, 0.0, 0.0));
    piece.add(Steel, block([32.0, -30.0], [75.0, -17.0], 12.0));
    piece.add(Steel, block([22.0, -36.0], [85.0, -29.0], 26.0));

    let hair = Rod::new(&[[0.0, 1.6, 0.22, 0.22], [0.0, 17.0, 0.45, 0.45]]).solid(1.0).moved(53.5, 0.0, 0.0);
    [90.0, 180.0, 270.0].into_iter().for_each(|degrees| piece.add(Gem, hair.clone().turned(Vec3::X, degrees)));
    piece
}

/// A can with a narrow collar behind.
pub fn suppressor() -> Piece {
    let mut piece = Piece::grained_along(Vec3::X);
    let can = tube(&[[5.0, 0.0], [11.0, 0.0], [11.0, 16.0], [17.5, 24.0], [17.5, 150.0], [5.0, 150.0]], 1.2);
    piece.add(Steel, can.turned(Vec3::Z, -90.0));
    for at in [28.0, 138.0] {
        piece
            .add(Gold, tube(&[[16.5, at], [18.3, at], [18.3, at + 6.0], [16.5, at + 6.0]], 1.0).turned(Vec3::Z, -90.0));
    }
    piece
}

/// An upright handle under a clamp.
pub fn foregrip() -> Piece {
    let mut piece = Piece::default();
    let handle = Rod::new(&[[0.0, -10.0, 14.0, 13.0], [0.0, -55.0, 17.0, 15.0], [0.0, -108.0, 15.0, 14.0]]);
    piece.add(
        Wood,
        handle.solid(1.0).carved(0.8, |at| window(14.0, 84.0, 4.0, at.along) * pattern::reeds(at.along / 10.0)),
    );
    piece.add(Gold, handle.band(handle.length() - 5.0, 8.0));
    piece.add(Steel, block([-27.0, -12.0], [27.0, 0.0], 28.0));
    piece
}
