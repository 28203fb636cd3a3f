//! A strung recurve bow that shoots to the right, with the middle of its grip at the origin.

use glam::{Vec3, vec2};

use crate::kit::Finish::{Gold, Pale, Steel, Teal, Wood};
use crate::kit::ornament::{emblem, leaf, scroll, vine};
use crate::kit::{Piece, Rod, Solid, pattern, symmetric, window};

/// The string's X: 180 mm behind the back of the grip.
const STRING: f32 = -199.0;
/// The height at which the string has run into the limb.
const NOCK: f32 = 578.0;

/// The lower half of the stave, from its tip to the middle of the grip.
const LIMB: [[f32; 4]; 11] = [
    [-138.0, -646.0, 4.0, 4.0],
    [-166.0, -642.0, 6.5, 7.0],
    [-196.0, -614.0, 7.5, 8.5],
    [-203.0, -566.0, 8.0, 10.0],
    [-170.0, -500.0, 9.0, 13.0],
    [-96.0, -400.0, 10.5, 17.0],
    [-30.0, -270.0, 13.0, 20.0],
    [-2.0, -160.0, 16.0, 17.0],
    [2.0, -104.0, 25.0, 15.0],
    [0.0, -62.0, 16.5, 13.0],
    [0.0, 0.0, 17.0, 13.0],
];

/// The bow.
pub fn bow() -> Piece {
    let mut piece = Piece::default();
    let stave = Rod::new(&symmetric(&LIMB, |[x, y, width, depth]| [x, -y, width, depth])).squared(2.5);
    let middle = stave.length() / 2.0;

    let wood = stave.solid(1.25).carved(2.0, |at| {
        let out = (at.along - middle).abs();
        window(168.0, 300.0, 3.0, out) * pattern::plait(at.around * 4.0, out / 33.0)
    });
    piece.add(Wood, wood);
    piece.add(Pale, stave.wrap(middle - 58.0, middle + 58.0, 13.0));
    for way in [-1.0, 1.0] {
        emblem(&mut piece, 18.0, stave.face(middle + way * 108.0));
    }
    limb_fittings(&mut piece, &stave);
    string(&mut piece);
    piece
}

/// Drawn on the upper limb and mirrored to the lower.
fn limb_fittings(piece: &mut Piece, stave: &Rod) {
    let (middle, end) = (stave.length() / 2.0, stave.length());
    let bands = [(63.0, 12.0), (160.0, 14.0), (308.0, 14.0), (540.0, 12.0), (end - middle - 84.0, 10.0)];
    let tip = stave.centre(end - 3.0);
    let gold = bands.into_iter().map(|(out, width)| stave.band(middle + out, width)).chain([
        vine(196.0, 21.0).warped(stave.face(middle + 316.0)).mirrored(Vec3::Z),
        stave.sleeve(end - 80.0, end, 1.0, |_| 0.8),
        scroll(tip, 2.0, 62.0, -1.0, 5.0),
        scroll(vec2(12.0, 150.0), 62.0, 70.0, -1.0, 3.6),
        leaf(vec2(10.0, 160.0), 96.0, 66.0, 14.0),
    ]);
    piece.add(Gold, Solid::from_iter(gold).mirrored(Vec3::Y));
    piece.add(Steel, stave.sleeve(middle + 544.0, end - 86.0, 1.2, |_| 0.7).mirrored(Vec3::Y));
}

fn string(piece: &mut Piece) {
    let string = Rod::wire(&[vec2(STRING, -NOCK), vec2(STRING, NOCK)], |_| 1.5);
    piece.add(Pale, string.solid(1.6).carved(0.2, |at| 0.6 * pattern::reeds(2.0 * at.around + at.along / 12.0)));
    let serving = Rod::wire(&[vec2(STRING, -70.0), vec2(STRING, 70.0)], |_| 2.3);
    piece.add(Teal, serving.solid(0.4).carved(0.25, |at| pattern::reeds(at.around + at.along / 2.4)));
}
