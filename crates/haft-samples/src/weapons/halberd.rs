//! A halberd, point up and edge to the right, with its foot at the origin.

use glam::{Vec3, vec2, vec3};

use super::bit::Bit;
use crate::kit::Finish::{Gold, Pale, Steel, Teal, Wood};
use crate::kit::ornament::{emblem, scroll, vine};
use crate::kit::{Path, Piece, Rod, Solid, ball, lathe, pattern, smoothstep, window};

/// The height of the middle of the socket.
const EYE: f32 = 1560.0;
const POINT: f32 = 1900.0;
const SHAFT_RADIUS: f32 = 15.0;

/// The halberd.
pub fn halberd() -> Piece {
    let mut piece = Piece::default();
    shaft(&mut piece);
    socket(&mut piece);
    bit(&mut piece);
    spikes(&mut piece);
    piece
}

fn shaft(piece: &mut Piece) {
    let shaft = Rod::new(&[56.0, EYE].map(|y| [0.0, y, SHAFT_RADIUS, SHAFT_RADIUS]));
    piece.add(Wood, shaft.solid(3.2));
    piece.add(Pale, shaft.wrap(534.0, 694.0, 20.0));
    piece.add(Gold, shaft.bands(&[12.0, 526.0, 702.0], 18.0));

    let foot = lathe(&[[4.0, 0.0], [13.0, 28.0], [16.5, 64.0]], 1.2);
    let foot = foot.carved(1.2, |at| window(2.0, 62.0, 8.0, at.along) * pattern::reeds(at.around * 10.0));
    piece.add(Steel, foot.shaded(|_| 1.5));

    let tassel = lathe(&[[15.0, -196.0], [31.0, -200.0], [29.0, -150.0], [20.0, -118.0], [16.0, -112.0]], 1.4);
    let tassel = tassel.carved(2.4, |at| smoothstep(108.0, 84.0, at.along) * pattern::reeds(at.around * 22.0));
    piece.add(Teal, tassel.moved(0.0, EYE, 0.0));
}

fn socket(piece: &mut Piece) {
    let rings = [[-112.0, 17.0, 17.0], [-50.0, 17.0, 16.5], [0.0, 23.0, 18.0], [50.0, 17.0, 15.0], [84.0, 11.0, 11.0]];
    let socket = Rod::new(&rings.map(|[y, width, depth]| [0.0, EYE + y, width, depth]));
    piece.add(Steel, socket.solid(2.0));
    piece.add(Gold, socket.bands(&[6.0, socket.length() - 6.0], 18.0));
    emblem(piece, 18.0, socket.face(112.0));
    let rivets = [34.0, 56.0].map(|along| ball(3.4).warped(socket.face(along)));
    piece.add_to_both_faces(Gold, Solid::from_iter(rivets));
}

/// A crescent, whose horns sweep back towards the shaft.
fn bit(piece: &mut Piece) {
    let horn = |way: f32, reach: f32| {
        let points = [[12.0, 34.0], [56.0, 22.0], [104.0, 42.0], [122.0, 0.66 * reach], [112.0, reach]];
        Path::rounded(&points.map(|[x, y]| [x, EYE + way * y]))
    };
    let bit = Bit { top: horn(1.0, 132.0), beard: horn(-1.0, 156.0), belly: vec2(78.0, 0.0) };
    piece.add(Steel, bit.steel(90, 160));

    let climbing = vine(44.0, 22.0).turned(Vec3::Z, 8.0).moved(138.0, EYE + 24.0, 0.0);
    let hanging = vine(54.0, 22.0).turned(Vec3::Z, 172.0).moved(138.0, EYE - 30.0, 0.0);
    let inlay = Solid::from_iter([bit.border(), climbing, hanging]);
    piece.add_to_both_faces(Gold, inlay.warped(|point| bit.on_cheek(point)));
    emblem(piece, 27.0, |point| bit.on_cheek(point + vec3(122.0, EYE - 3.0, 0.0)));
}

/// The spear on top, and the beak behind.
fn spikes(piece: &mut Piece) {
    let ground = |rod: Rod| {
        let to_edge = |around: f32| ((2.0 * around).fract() - 0.5).abs();
        rod.squared(1.0).solid(1.6).shaded(move |at| 1.2 + 3.0 * smoothstep(0.26, 0.2, to_edge(at.around)))
    };
    let spear = Rod::new(&[
        [0.0, EYE + 76.0, 9.0, 9.0],
        [0.0, EYE + 104.0, 12.0, 8.0],
        [0.0, EYE + 134.0, 36.0, 8.0],
        [0.0, EYE + 220.0, 20.0, 6.0],
        [0.0, POINT, 0.4, 0.4],
    ]);
    let beak = Rod::new(&[
        [-12.0, EYE, 30.0, 12.0],
        [-48.0, EYE + 4.0, 17.0, 8.0],
        [-96.0, EYE - 6.0, 15.0, 6.0],
        [-146.0, EYE - 50.0, 0.4, 0.4],
    ]);
    piece.add(Steel, ground(spear).with(ground(beak)));
    let scrolls = [(18.0, 165.0, -1.0), (-16.0, 200.0, 1.0)]
        .map(|(up, heading, way)| scroll(vec2(-34.0, EYE + up), heading, 110.0, way, 3.2));
    piece.add(Gold, Solid::from_iter(scrolls));
}
