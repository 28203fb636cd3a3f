//! A self-loading pistol, muzzle to the right, with its bore on the X axis.

use glam::Vec3;

use crate::kit::Finish::{Gold, Steel, Wood};
use crate::kit::{Piece, Rod, block, pattern, plate, tube, window};

/// The handgun, whose slide, trigger, hammer and magazine are parts.
pub fn handgun() -> Piece {
    let mut piece = Piece::default();
    frame(&mut piece);
    slide(&mut piece);

    let trigger = Rod::new(&[[47.0, -24.0, 3.5, 3.0], [42.0, -38.0, 2.5, 3.0], [48.0, -51.0, 1.8, 3.0]]);
    piece.add_to_part("Trigger", Gold, trigger.squared(4.0).solid(0.8));
    let hammer = Rod::new(&[[-29.0, -16.0, 4.5, 3.0], [-33.0, 2.0, 3.5, 3.0], [-41.0, 8.0, 2.5, 3.0]]);
    piece.add_to_part("Hammer", Gold, hammer.squared(4.0).solid(0.8));

    let magazine = Rod::new(&[[2.0, -24.0, 15.0, 9.5], [-27.0, -121.0, 15.0, 9.5]]);
    piece.add_to_part("Magazine", Steel, magazine.squared(6.0).solid(1.5).shaded(|_| 2.2));
    let floor = block([-23.0, -3.5], [25.0, 3.5], 27.0).turned(Vec3::Z, -16.6).moved(-27.3, -122.0, 0.0);
    piece.add_to_part("Magazine", Gold, floor);
    piece
}

fn frame(piece: &mut Piece) {
    let outline = [[-26.0, -29.0], [148.0, -26.0], [150.0, -11.0], [-42.0, -11.0], [-42.0, -17.0]];
    piece.add(Steel, plate(&outline, 25.0).shaded(|_| 0.8));
    let barrel = tube(&[[4.5, 60.0], [6.8, 60.0], [6.8, 164.0], [4.5, 164.0]], 1.2);
    piece.add(Gold, barrel.turned(Vec3::Z, -90.0));

    let grip =
        Rod::new(&[[2.0, -24.0, 22.0, 13.5], [-12.0, -71.0, 23.5, 15.0], [-26.0, -118.0, 23.0, 14.0]]).squared(3.0);
    let chequer = |along: f32, around: f32| window(14.0, 90.0, 3.0, along) * pattern::plait(around * 14.0, along / 9.0);
    piece.add(Wood, grip.solid(0.8).carved(0.5, |at| chequer(at.along, at.around)));
    let guard = [[12.0, -57.0, 2.2, 4.5], [45.0, -61.0, 2.0, 4.5], [80.0, -59.0, 2.0, 4.5], [80.0, -24.0, 2.2, 4.5]];
    piece.add(Steel, Rod::new(&guard).squared(4.0).solid(1.2));
}

fn slide(piece: &mut Piece) {
    let mut add = |finish, solid| piece.add_to_part("Slide", finish, solid);
    add(Steel, plate(&[[-28.0, -10.5], [160.0, -10.5], [160.0, 13.0], [-25.0, 13.0]], 24.0).shaded(|_| 2.0));
    for rib in 0..6 {
        add(Steel, block([0.0, -7.0], [2.4, 9.0], 25.4).moved(-19.0 + 5.0 * rib as f32, 0.0, 0.0));
    }
    add(Gold, block([48.0, 2.0], [84.0, 13.4], 10.0).moved(0.0, 0.0, 7.4));
    add(Steel, block([-22.0, 12.0], [-14.0, 19.0], 5.0).moved(0.0, 0.0, 4.5).mirrored(Vec3::Z));
    add(Gold, block([146.0, 12.0], [154.0, 17.5], 2.6));
}
