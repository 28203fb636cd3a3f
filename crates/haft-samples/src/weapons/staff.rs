//! A short staff, head up, with its foot at the origin.

use std::f32::consts::TAU;

use glam::{Vec3, vec2, vec3};

use crate::kit::Finish::{Gem, Gold, Pale, Steel, Wood};
use crate::kit::ornament::{emblem, leaf, scroll};
use crate::kit::{Piece, Rod, Solid, lathe, pattern, symmetric, window};

/// The height of the gem's widest part.
const GEM: f32 = 1020.0;

/// The staff.
pub fn staff() -> Piece {
    let mut piece = Piece::default();
    shaft(&mut piece);
    head(&mut piece);
    piece
}

/// Below the wrap it is plain and of one thickness, so that it can be stretched.
fn shaft(piece: &mut Piece) {
    let shaft = Rod::new(&[[0.0, 0.0, 14.0, 14.0], [0.0, 920.0, 14.0, 14.0]]);
    let plain = Rod::new(&[[0.0, 40.0, 14.0, 14.0], [0.0, 830.0, 14.0, 14.0]]);
    piece.add(Wood, plain.solid(1.4));
    piece.add(Pale, shaft.wrap(700.0, 830.0, 13.0));
    piece.add(Gold, shaft.bands(&[62.0, 694.0, 836.0], 13.0));

    let foot = lathe(&[[6.0, 0.0], [13.0, 30.0], [15.5, 58.0]], 0.7);
    piece.add(
        Steel,
        foot.carved(1.2, |at| window(2.0, 56.0, 8.0, at.along) * pattern::reeds(at.around * 10.0)).shaded(|_| 1.5),
    );

    let neck = Rod::new(&[[0.0, 828.0, 14.0, 14.0], [0.0, 880.0, 15.0, 15.0], [0.0, 916.0, 20.0, 17.0]]);
    let plait = neck
        .solid(0.55)
        .carved(1.7, |at| window(14.0, 76.0, 3.0, at.along) * pattern::plait(at.around * 4.0, at.along / 26.0));
    piece.add(Wood, plait);
    piece.add(Gold, neck.band(81.0, 13.0));
}

/// Two horns that rise from a medallion and close over the gem.
fn head(piece: &mut Piece) {
    let horn = Rod::new(&[
        [6.0, 920.0, 13.0, 12.0],
        [34.0, 950.0, 13.0, 12.0],
        [72.0, 986.0, 12.0, 10.0],
        [74.0, 1044.0, 9.0, 8.0],
        [44.0, 1084.0, 5.5, 5.0],
        [14.0, 1100.0, 0.3, 0.3],
    ]);
    let twisted = horn
        .solid(0.6)
        .carved(1.5, |at| window(30.0, 146.0, 4.0, at.along) * pattern::reeds(7.0 * at.around + at.along / 15.0));
    piece.add(Wood, twisted.mirrored(Vec3::X));
    let fittings = [
        horn.band(148.0, 9.0),
        horn.sleeve(150.0, horn.length(), 0.6, |_| 0.9),
        scroll(vec2(20.0, 924.0), 32.0, 84.0, -1.0, 4.2),
        scroll(vec2(12.0, 984.0), 52.0, 68.0, -1.0, 2.6),
        leaf(vec2(60.0, 972.0), 22.0, 50.0, 55.0),
        leaf(vec2(72.0, 1004.0), 48.0, 46.0, 45.0),
    ];
    piece.add(Gold, Solid::from_iter(fittings).mirrored(Vec3::X));

    let boss = symmetric(&[[0.0, -16.0], [23.0, -16.0], [23.0, -16.0], [29.0, -10.0], [29.0, 0.0]], |[radius, y]| {
        [radius, -y]
    });
    piece.add(Steel, lathe(&boss, 0.8).turned(Vec3::X, 90.0).moved(0.0, 938.0, 0.0));
    emblem(piece, 24.0, |point| point + vec3(0.0, 938.0, 16.0));

    let cup = lathe(&[[12.0, 962.0], [5.0, 972.0], [13.0, 980.0], [15.0, 990.0], [15.0, 990.0], [0.0, 988.0]], 0.5);
    piece.add(Gold, cup.carved(0.9, |at| window(10.0, 30.0, 3.0, at.along) * pattern::reeds(at.around * 12.0)));
    piece.add(Gem, gem().shaded(|at| 0.1 + 0.3 * at.along));
}

fn gem() -> Solid {
    // Each ring is a radius and a height. Six sides meet sharply enough to be facets.
    const RINGS: [(f32, f32); 4] = [(4.0, -38.0), (23.0, -14.0), (23.0, 26.0), (0.2, 52.0)];
    Solid::loft((0..RINGS.len()).map(|ring| ring as f32), 6, |ring, around| {
        let ((radius, height), (sin, cos)) = (RINGS[ring as usize], (around * TAU).sin_cos());
        vec3(radius * cos, GEM + height, radius * sin)
    })
}
