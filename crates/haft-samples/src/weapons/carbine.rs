//! A carbine, muzzle to the right, with its bore on the X axis.

use glam::Vec3;

use crate::kit::Finish::{Gold, Steel, Teal, Wood};
use crate::kit::{Piece, Rod, ball, block, pattern, plate, tube, window};

const MUZZLE: f32 = 470.0;

/// The carbine, whose bolt, trigger and magazine are parts.
pub fn carbine() -> Piece {
    let mut piece = Piece::grained_along(Vec3::X);
    receiver(&mut piece);
    furniture(&mut piece);

    let trigger = Rod::new(&[[4.0, -26.0, 3.5, 3.0], [-1.0, -41.0, 2.5, 3.0], [5.0, -54.0, 1.8, 3.0]]);
    piece.add_to_part("Trigger", Gold, trigger.squared(4.0).solid(0.8));
    piece.add_to_part("Bolt", Gold, block([30.0, -5.0], [112.0, 11.0], 6.0).moved(0.0, 0.0, 15.0));
    piece.add_to_part("Bolt", Gold, ball(6.5).moved(100.0, 3.0, 25.0));

    let magazine =
        Rod::new(&[[88.0, -14.0, 29.0, 11.5], [90.0, -110.0, 29.0, 11.5], [108.0, -185.0, 29.0, 11.5]]).squared(7.0);
    let ribs = |along: f32| window(60.0, 160.0, 4.0, along) * pattern::reeds(along / 20.0);
    piece.add_to_part("Magazine", Teal, magazine.solid(1.6).carved(0.8, |at| ribs(at.along)));
    piece.add_to_part(
        "Magazine",
        Gold,
        magazine.sleeve(magazine.length() - 9.0, magazine.length() - 1.0, 1.0, |_| 1.2),
    );
    piece
}

fn receiver(piece: &mut Piece) {
    // It is cut away behind the grip, for the web of the hand.
    let outline = [[-68.0, -30.0], [152.0, -30.0], [152.0, 22.0], [-80.0, 22.0], [-92.0, 12.0], [-92.0, -12.0]];
    piece.add(Steel, plate(&outline, 32.0));
    piece.add(Steel, plate(&[[52.0, -60.0], [126.0, -52.0], [126.0, -26.0], [52.0, -26.0]], 29.0));
    piece.add(Steel, block([-76.0, 21.0], [148.0, 28.0], 20.0).shaded(|_| 1.8));
    let guard = [[-42.0, -61.0, 2.2, 5.0], [0.0, -65.0, 2.0, 5.0], [40.0, -64.0, 2.0, 5.0], [56.0, -55.0, 2.2, 5.0]];
    piece.add(Steel, Rod::new(&guard).squared(4.0).solid(1.2));

    let crown = MUZZLE - 26.0;
    let barrel = [[4.0, 340.0], [9.0, 340.0], [8.0, crown], [10.5, crown], [10.5, MUZZLE], [4.0, MUZZLE]];
    piece.add(Steel, tube(&barrel, 1.6).turned(Vec3::Z, -90.0).shaded(|_| 1.4));
    piece.add_to_both_faces(Gold, block([-74.0, 27.0], [-66.0, 40.0], 5.0).moved(0.0, 0.0, 4.5));
    piece.add(Gold, plate(&[[376.0, 6.0], [400.0, 6.0], [392.0, 36.0], [387.0, 36.0]], 3.0));
}

fn furniture(piece: &mut Piece) {
    let fore_end =
        Rod::new(&[[150.0, -5.0, 23.0, 18.0], [260.0, -4.0, 21.5, 19.0], [366.0, -3.0, 18.0, 16.0]]).squared(2.8);
    let reeds = |along: f32, around: f32| window(24.0, 190.0, 6.0, along) * pattern::reeds(around * 14.0);
    piece.add(Wood, fore_end.solid(1.4).carved(1.0, |at| reeds(at.along, at.around)));
    piece.add(Gold, fore_end.bands(&[6.0, fore_end.length() - 6.0], 10.0));

    let grip =
        Rod::new(&[[-50.0, -26.0, 20.0, 13.5], [-67.0, -82.0, 21.5, 15.0], [-86.0, -138.0, 21.0, 14.0]]).squared(2.8);
    piece.add(Wood, grip.solid(1.4));
    let stock = [
        [-90.0, 0.0, 13.0, 13.0],
        [-160.0, -6.0, 17.0, 14.0],
        [-250.0, -18.0, 30.0, 16.0],
        [-320.0, -42.0, 57.0, 19.0],
    ];
    let stock = Rod::new(&stock).squared(2.8);
    piece.add(Wood, stock.solid(2.4));
    piece.add(Teal, stock.sleeve(stock.length() - 16.0, stock.length() - 0.5, 1.4, |_| 1.5));
}
