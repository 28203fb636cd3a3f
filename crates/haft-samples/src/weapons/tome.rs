//! A closed tome, front cover on, with its spine along the Y axis.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec3, vec2, vec3};

use crate::kit::Finish::{Gold, Pale, Steel, Teal, Wood};
use crate::kit::ornament::{emblem, leaf, scroll};
use crate::kit::{Path, Piece, Rod, Solid, ball, pattern, slab, smoothstep, symmetric};

const WIDTH: f32 = 190.0;
const HALF_HEIGHT: f32 = 139.0;
/// The Z of a board's outer face. What is set on it brings the whole to about 45 mm.
const COVER: f32 = 20.5;
const BOARD: f32 = 5.0;
/// How far the spine bulges behind the boards.
const BULGE: f32 = 14.0;

/// The tome.
pub fn tome() -> Piece {
    let mut piece = Piece::default();
    pages(&mut piece);
    spine(&mut piece);
    boards(&mut piece);
    centrepiece(&mut piece);
    clasp(&mut piece);
    piece
}

fn pages(piece: &mut Piece) {
    let half = COVER - BOARD + 0.5;
    let block =
        slab(&Path::rectangle([0.0, 6.0 - HALF_HEIGHT], [WIDTH - 6.0, HALF_HEIGHT - 6.0], 2.0), 2.0 * half, 0.5, 1.3);
    let leaves = block.carved(0.7, |at| 0.8 * pattern::noise(at.position * vec3(0.012, 0.012, 0.8)).powi(2));
    // Rounding the back of a book hollows its fore-edge.
    let rounding = |point: Vec3| (1.0 - (point.z / half).powi(2)) * (BULGE - 3.0 - 6.0 * point.x / WIDTH);
    piece.add(Pale, leaves.warped(|point| point - Vec3::X * rounding(point)));
}

/// Bends what was drawn flat round the spine, from the back cover at negative X to the front.
fn on_spine(point: Vec3) -> Vec3 {
    const HALF_ARC: f32 = 27.0;
    let bent = point.x.clamp(-HALF_ARC, HALF_ARC);
    let (sin, cos) = (bent / HALF_ARC * FRAC_PI_2).sin_cos();
    vec3((point.x - bent).abs() - (BULGE + point.z) * cos, point.y, (COVER + 0.6 + point.z) * sin)
}

fn spine(piece: &mut Piece) {
    let across = |y: f32, half_width: f32, half_depth: f32| {
        Rod::new(&[[-43.0, y, half_width, half_depth], [43.0, y, half_width, half_depth]])
    };
    let hide = across(0.0, HALF_HEIGHT + 0.4, 2.0).squared(30.0).solid(1.6);
    piece.add(Teal, hide.moved(0.0, 0.0, -2.0).warped(on_spine));
    for y in [-128.0, -92.0, -46.0, 46.0, 92.0, 128.0] {
        let cord = across(y, 3.6, 1.8).solid(0.65).carved(0.5, |at| pattern::reeds(at.along / 4.0 + 3.0 * at.around));
        piece.add(Gold, cord.warped(on_spine));
    }
    for y in [-69.0, 0.0, 69.0] {
        let petals = (0..4).map(|petal| leaf(vec2(0.0, 0.0), 90.0 * petal as f32, 15.0, 0.0));
        piece.add(Gold, Solid::from_iter(petals).moved(0.0, y, 0.0).warped(on_spine));
    }
}

fn boards(piece: &mut Piece) {
    let board = slab(&Path::rectangle([0.0, -HALF_HEIGHT], [WIDTH, HALF_HEIGHT], 3.0), BOARD, 1.2, 3.5);
    piece.add_to_both_faces(Wood, board.moved(0.0, 0.0, COVER - BOARD / 2.0));

    let (left, right, top) = (29.0, WIDTH - 13.0, HALF_HEIGHT - 13.0);
    let uprights = [left, right].map(|x| rail([x, -top], [x, top]));
    let frame = Solid::from_iter(uprights).with(rail([left - 13.0, top], [right, top]).mirrored(Vec3::Y));
    piece.add_to_both_faces(Wood, frame.moved(0.0, 0.0, COVER));

    let panel = Path::rectangle([left + 12.0, 12.0 - top], [right - 12.0, top - 12.0], 3.0);
    piece.add_to_both_faces(Teal, slab(&panel, 2.0, 0.5, 3.0).moved(0.0, 0.0, COVER - 0.6));
    piece.add_to_both_faces(Gold, Rod::edging(&panel, 1.5).solid(2.2).moved(0.0, 0.0, COVER + 0.4));

    let boss = ball(10.5).warped(|point| point * vec3(1.0, 1.0, 0.2) + vec3(left, top, COVER + 1.8));
    let corner = corner().moved(WIDTH + 1.0, HALF_HEIGHT + 1.0, COVER - 1.6);
    piece.add_to_both_faces(Gold, corner.with(boss).mirrored(Vec3::Y));
}

/// A guard for a top right corner at the origin, with a spray of leaves on it.
fn corner() -> Solid {
    let half = [[0.0, 0.0], [-46.0, 0.0], [-46.0, 0.0], [-42.0, -22.0], [-27.0, -19.0], [-34.0, -34.0], [-34.0, -34.0]];
    let plate = slab(&Path::rounded(&symmetric(&half, |[x, y]| [y, x])), 8.0, 1.0, 1.6).shaded(|_| 0.75);
    let spray = [(184.0, 20.0), (225.0, 0.0), (266.0, -20.0)]
        .map(|(heading, bend)| leaf(vec2(-5.0, -5.0), heading, 31.0, bend));
    plate.with(Solid::from_iter(spray).warped(|point| point.with_z(4.0 + 0.5 * point.z)))
}

/// A side of the cover's frame: a low moulding carved with a plait.
fn rail([x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) -> Solid {
    Rod::new(&[[x, y, 11.5, 2.1], [to_x, to_y, 11.5, 2.1]]).solid(0.95).carved(1.5, |at| {
        let (across, facing) = (at.around * TAU).sin_cos();
        smoothstep(0.2, 0.45, facing) * pattern::plait(0.5 + 0.5 * across, at.along / 23.0)
    })
}

fn centrepiece(piece: &mut Piece) {
    let on_cover = |point: Vec3| point + vec3(103.0, 0.0, COVER + 0.2);
    emblem(piece, 46.0, |point| on_cover(point.with_z(point.z * 0.7)));
    let quarter = [
        scroll(vec2(0.0, 50.0), 72.0, 96.0, -1.0, 1.9),
        leaf(vec2(3.0, 72.0), 68.0, 36.0, -50.0),
        leaf(vec2(30.0, 75.0), 5.0, 28.0, 70.0),
        leaf(vec2(30.0, 30.0), 40.0, 28.0, 25.0),
    ];
    let flourish = Solid::from_iter(quarter).mirrored(Vec3::X).with(leaf(vec2(0.0, 66.0), 90.0, 40.0, 0.0));
    let flourish = flourish.mirrored(Vec3::Y).warped(|point| on_cover(point.with_z(point.z * 0.7)));
    piece.add_to_both_faces(Gold, flourish);
}

/// Drawn from above, as a strap round the fore-edge, then stood up.
fn clasp(piece: &mut Piece) {
    let (start, edge, face) = (WIDTH - 26.0, WIDTH + 2.5, COVER + 1.4);
    let half = [[start, face], [edge - 6.0, face], [edge, face], [edge, face - 6.0], [edge, 0.0]];
    let strap =
        Rod::new(&symmetric(&half.map(|[x, y]| [x, y, 1.2, 12.0]), |[x, y, width, depth]| [x, -y, width, depth]))
            .squared(6.0);
    piece.add(Gold, strap.solid(0.8).with(strap.band(strap.length() / 2.0, 10.0)).turned(Vec3::X, 90.0));
    let catch = ball(8.0).warped(|point| point * vec3(1.0, 1.0, 0.2) + vec3(WIDTH - 14.0, 0.0, face + 1.0));
    piece.add_to_both_faces(Steel, catch);
}
