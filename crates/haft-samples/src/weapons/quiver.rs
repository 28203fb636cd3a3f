//! An empty quiver, mouth up, with its foot at the origin and its belt loop behind.

use glam::{Vec3, vec3};

use crate::kit::Finish::{Gold, Pale, Steel, Teal, Wood};
use crate::kit::ornament::{emblem, vine};
use crate::kit::{Piece, Rod, ball, lathe, pattern, window};

const WALL: f32 = 4.5;

/// The quiver.
pub fn quiver() -> Piece {
    let mut piece = Piece::default();
    let body = Rod::new(&[
        [0.0, 24.0, 35.0, 28.0],
        [0.0, 200.0, 40.0, 31.0],
        [0.0, 480.0, 47.0, 35.0],
        [0.0, 580.0, 54.0, 41.0],
    ]);
    let wood = body.hollow(WALL, 1.25).carved(2.0, |at| {
        let panels = window(16.0, 96.0, 4.0, at.along) + window(466.0, 540.0, 4.0, at.along);
        panels * pattern::plait(at.around * 7.0, at.along / 40.0)
    });
    piece.add(Wood, wood.shaded(|at| if at.along > body.length() + 1.0 { 0.4 } else { 1.0 }));
    piece.add(Teal, body.sleeve(104.0, 402.0, 3.0, |_| 0.8));
    piece.add(
        Pale,
        body.sleeve(408.0, 452.0, 0.7, |_| 2.2).carved(1.4, |at| pattern::winding(at.along / 12.0 + at.around)),
    );
    piece.add(Gold, body.bands(&[8.0, 102.0, 402.0, 458.0, body.length() - 9.0], 18.0));

    emblem(&mut piece, 34.0, |point| body.face(346.0)(point + Vec3::Z * 0.8));
    let trailing = |point: Vec3| body.face(312.0)(vec3(point.x, -point.y, point.z + 0.6));
    piece.add_to_both_faces(Gold, vine(164.0, 42.0).warped(trailing));

    let foot = lathe(&[[0.0, 0.0], [18.0, 1.0], [35.0, 12.0], [37.0, 26.0]], 1.0);
    let foot = foot.carved(1.8, |at| window(10.0, 48.0, 8.0, at.along) * pattern::reeds(at.around * 20.0));
    piece.add(Steel, foot.shaded(|_| 1.5).warped(|point| point.with_z(point.z * 0.8)));
    belt_loop(&mut piece);
    piece
}

/// Drawn side on, standing out along +X, then turned to the back.
fn belt_loop(piece: &mut Piece) {
    let strap = [[35.0, 416.0], [38.0, 440.0], [56.0, 452.0], [60.0, 510.0], [42.0, 528.0], [39.0, 556.0]];
    let strap = Rod::new(&strap.map(|[x, y]| [x, y, 2.6, 15.0])).squared(5.0);
    piece.add(Teal, strap.solid(1.0).turned(Vec3::Y, 90.0));
    for along in [12.0, strap.length() - 12.0] {
        let seat = strap.centre(along);
        piece.add(Gold, ball(4.0).moved(seat.x + 1.5, seat.y, 7.0).mirrored(Vec3::Z).turned(Vec3::Y, 90.0));
    }
}
