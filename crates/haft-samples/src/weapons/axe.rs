//! A bearded axe, head up and edge to the right, with its butt at the origin.

use glam::{Vec3, vec2, vec3};

use super::bit::Bit;
use crate::kit::Finish::{Gold, Pale, Steel, Wood};
use crate::kit::ornament::{emblem, scroll, vine};
use crate::kit::{Path, Piece, Rod, Solid, lathe, pattern, window};

/// The height of the middle of the socket.
const EYE: f32 = 570.0;

/// The axe.
pub fn axe() -> Piece {
    let mut piece = Piece::default();
    haft(&mut piece);
    socket(&mut piece);
    bit(&mut piece);
    piece
}

fn haft(piece: &mut Piece) {
    let haft = Rod::new(&[
        [0.0, 16.0, 16.0, 13.0],
        [0.0, 100.0, 15.0, 12.5],
        [0.0, 200.0, 15.5, 12.5],
        [0.0, 400.0, 17.0, 13.5],
        [0.0, 600.0, 16.0, 13.0],
    ]);
    let plaited = |along: f32| window(356.0, 500.0, 3.0, along);
    let wood = haft.solid(0.9).carved(1.6, |at| plaited(at.along) * pattern::plait(at.around * 4.0, at.along / 28.8));
    piece.add(Wood, wood);
    piece.add(Pale, haft.wrap(24.0, 170.0, 13.0));
    piece.add(Gold, haft.bands(&[18.0, 176.0, 350.0], 13.0));
    piece.add_to_both_faces(Gold, vine(132.0, 22.0).warped(|point| haft.face(344.0)(point.with_y(-point.y))));

    let butt = lathe(&[[0.0, 0.0], [14.0, 2.0], [25.0, 12.0], [21.0, 23.0], [16.0, 28.0]], 0.6);
    let butt = butt.carved(1.4, |at| window(8.0, 38.0, 5.0, at.along) * pattern::reeds(at.around * 16.0));
    piece.add(Steel, butt.shaded(|_| 1.5).warped(|point| point.with_z(point.z * 0.85)));
}

fn socket(piece: &mut Piece) {
    let socket = Rod::new(&[[0.0, EYE - 46.0, 19.0, 15.5], [0.0, EYE, 25.0, 18.5], [0.0, EYE + 38.0, 19.0, 15.5]]);
    piece.add(Steel, socket.solid(1.2));
    piece.add(Gold, socket.bands(&[5.0, 78.0], 12.0));
    emblem(piece, 19.0, socket.face(43.0));

    let finial = lathe(&[[17.0, 606.0], [16.0, 616.0], [5.0, 620.0], [10.0, 628.0], [5.0, 635.0], [0.0, 646.0]], 0.6);
    piece.add(Gold, finial.warped(|point| point.with_z(point.z * 0.85)));

    let poll = Rod::new(&[[-16.0, EYE, 19.0, 12.0], [-36.0, EYE, 12.0, 10.0], [-54.0, EYE, 18.0, 14.0]]).squared(5.0);
    piece.add(Steel, poll.solid(0.9));
    piece.add(Gold, poll.band(33.0, 9.0));
}

fn bit(piece: &mut Piece) {
    let from_eye = |points: &[[f32; 2]]| Path::rounded(&Vec::from_iter(points.iter().map(|&[x, y]| [x, EYE + y])));
    let bit = Bit {
        top: from_eye(&[[12.0, 28.0], [60.0, 18.0], [120.0, 38.0], [160.0, 80.0]]),
        beard: from_eye(&[[12.0, -30.0], [62.0, -22.0], [100.0, -54.0], [104.0, -104.0], [112.0, -142.0]]),
        belly: vec2(42.0, -8.0),
    };
    piece.add(Steel, bit.steel(160, 280));

    let inlay = [
        bit.border(),
        vine(44.0, 25.0).turned(Vec3::Z, 90.0).moved(92.0, EYE - 4.0, 0.0),
        scroll(vec2(127.0, EYE + 5.0), 45.0, 50.0, 1.0, 1.4),
        vine(42.0, 20.0).turned(Vec3::Z, 172.0).moved(121.0, EYE - 36.0, 0.0),
    ];
    piece.add_to_both_faces(Gold, Solid::from_iter(inlay).warped(|point| bit.on_cheek(point)));
    emblem(piece, 27.0, |point| bit.on_cheek(point + vec3(118.0, EYE - 13.0, 0.0)));
}
