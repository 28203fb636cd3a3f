//! A flail, with its chain stretched out above its haft.

use glam::{Quat, Vec3};

use crate::kit::Finish::{Gold, Pale, Steel, Wood};
use crate::kit::{Piece, Rod, lathe, ring};

const HAFT: f32 = 400.0;
const LINKS: usize = 6;
/// From the middle of one link to that of the next.
const PITCH: f32 = 27.0;
const BALL: f32 = 36.0;

/// The flail, whose chain and ball are parts.
pub fn flail() -> Piece {
    let mut piece = Piece::default();
    let haft = Rod::new(&[[0.0, 0.0, 15.0, 15.0], [0.0, 200.0, 14.0, 14.0], [0.0, HAFT, 16.0, 16.0]]);
    piece.add(Wood, haft.solid(1.6));
    piece.add(Pale, haft.wrap(24.0, 150.0, 14.0));
    piece.add(Gold, haft.bands(&[12.0, 158.0, HAFT - 12.0], 16.0));
    piece.add(Steel, ring([9.0, 12.0], 3.6).moved(0.0, HAFT + 5.0, 0.0));

    let height = |link: usize| HAFT + 27.0 + PITCH * link as f32;
    for link in 0..LINKS {
        let link_solid = ring([9.0, 16.5], 3.0).turned(Vec3::Y, 90.0 * (link + 1) as f32).moved(0.0, height(link), 0.0);
        piece.add_to_part("Chain", Steel, link_solid.shaded(|_| 2.2));
    }
    let (eye, middle) = (height(LINKS) - 5.0, height(LINKS) + BALL);
    piece.add_to_part("Ball", Steel, ring([9.0, 11.0], 3.6).turned(Vec3::Y, 90.0).moved(0.0, eye, 0.0));
    let outline =
        [[0.0, -BALL], [0.5 * BALL, -BALL], [BALL, -0.5 * BALL], [BALL, 0.5 * BALL], [0.5 * BALL, BALL], [0.0, BALL]];
    piece.add_to_part("Ball", Steel, lathe(&outline, 1.4).moved(0.0, middle, 0.0).shaded(|_| 1.5));
    let rows =
        [(0.0, 1), (1.0, 5), (2.0, 5)].into_iter().flat_map(|(tilt, count)| (0..count).map(move |it| (tilt, it)));
    for (tilt, place) in rows {
        let turn =
            Quat::from_rotation_y((72.0 * place as f32 + 36.0 * tilt).to_radians()) * Quat::from_rotation_x(tilt);
        let spike = lathe(&[[8.0, BALL - 4.0], [0.0, BALL + 20.0]], 1.0).warped(|point| turn * point);
        piece.add_to_part("Ball", Gold, spike.moved(0.0, middle, 0.0));
    }
    piece
}
