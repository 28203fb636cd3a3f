//! The ways to take a shield, and how a hand keeps behind its board.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::closing::Closing;
use crate::{Grip, GripForm, Hold, Item, Shape, Side};

/// Radians by which a strapped hand is swung, back first, towards the board. A fist's wrist is cocked by the rest.
const STRAPPED_SWING: f32 = 1.15;
/// Radians: the most that it swings less, where the board curves round behind the grip. Shapes overstate that.
const MOST_CURVE: f32 = 0.4;
/// Metres from the front of a handle to the knuckles of a usual hand on it, when strapped.
const STRAPPED_ROOM: f32 = 0.036;
/// Metres. A build finds no handle that stands less far than this off the board.
const LEAST_ROOM: f32 = 0.014;
/// Metres. A thicker handle is a batten or the board itself, and the hand closes behind it.
const THICKEST_HANDLE: f32 = 0.07;
/// Metres across the handle that is imagined there.
const IMAGINED_HANDLE: f32 = 0.03;
/// Metres that knuckles are pressed into the board, so that they touch although its place is only roughly known.
const PRESS: f32 = 0.003;
/// Metres: the most that a hand is backed away from the board, which presses its fingers into the handle.
const MOST_BACKING: f32 = 0.006;
/// The same on a strap, which the fingers hide, and the metres of depth under which a handle is one.
const MOST_BACKING_ON_A_STRAP: f32 = 0.016;
const SUPPLE: f32 = 0.008;

/// Metres from the grip at which the board is looked for, clear of the handle.
const PROBE_RADIUS: f32 = 0.09;
/// The same to one side, where the board may end sooner.
const TOWARDS_THE_RIM: [f32; 3] = [PROBE_RADIUS, 0.065, 0.045];
/// Places round the grip at which it is looked for.
const PROBES: usize = 8;
/// The share of those that may find something before the board: a handle, a strap, or a shape that bridges to one.
const OBSTRUCTED_SHARE: f32 = 0.7;
/// The most corners of a shape that are read, since the time goes as their cube. A build gives it fewer.
const MOST_CORNERS: usize = 32;

/// The back of a shield, near its grip.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    /// Its Z in the item frame.
    back: f32,
    /// Radians by which it curves back towards an arm on the -X side of the grip's frame, and on the +X side.
    curves: [f32; 2],
    is_strapped: bool,
}

impl Board {
    /// `None` if the grip's place or size is not finite.
    fn at(back: f32, item: &Item, grip: &Grip) -> Option<Self> {
        let curve = |side: f32| {
            let slope = |radius: f32| {
                let there = back_of_item(item, grip.point.xy() + grip.across().xy() * side * radius)?;
                Some((back - there).atan2(radius).clamp(0.0, MOST_CURVE))
            };
            TOWARDS_THE_RIM.into_iter().find_map(slope).unwrap_or(0.0)
        };
        back.is_finite().then(|| Self { back, curves: [-1.0, 1.0].map(curve), is_strapped: false })
    }

    /// Metres by which a point of the item frame is past it. Round an imagined handle it is taken to be flat.
    fn depth_of(self, point: Vec3, grip: &Grip) -> f32 {
        let aside = (point - grip.point).dot(grip.across());
        let curve = if grip.form == GripForm::Notional { 0.0 } else { self.curves[usize::from(aside > 0.0)] };
        point.z - (self.back - aside.abs() * curve.tan())
    }

    /// The turn of a hold that lays a strapped arm along the board. It goes the other way for the other hand.
    pub fn swing(self, grip_from_hold: Affine3A, side: Side) -> Affine3A {
        let to_elbow = grip_from_hold.transform_vector3(Vec3::NEG_X * side.sign());
        let swing = if self.is_strapped { STRAPPED_SWING - self.curves[usize::from(to_elbow.x > 0.0)] } else { 0.0 };
        Affine3A::from_rotation_y(side.sign() * swing)
    }
}

impl Hold {
    /// On the fist, as a buckler is: the face is away from the wrist, whichever way the handle lies.
    pub(super) fn behind_board(mut self, item: &Item) -> Self {
        let grip = &self.grip;
        let half_depth = grip.depth / 2.0;
        let back = if grip.thickness > THICKEST_HANDLE {
            let back = grip.point.z - half_depth;
            let point = grip.point.with_z(back - LEAST_ROOM - IMAGINED_HANDLE / 2.0);
            let size = Grip::new(IMAGINED_HANDLE, IMAGINED_HANDLE, grip.length);
            self.grip = Grip { point, axis: grip.axis, form: GripForm::Notional, ..size };
            back
        } else {
            let nearest = grip.point.z + half_depth + LEAST_ROOM;
            back_of_board(item, grip).map_or(nearest, |back| back.max(nearest))
        };
        let to_face = self.grip.across().z.atan2(self.grip.forward().z);
        Self { board: Board::at(back, item, &self.grip), ..self }.turned(to_face)
    }

    /// This hold on the fist, and the same on the forearm if there is room, each with the thumb either way.
    pub(super) fn ways_behind_board(self) -> Vec<Self> {
        let roomy = self.board.filter(|board| self.has_room_for_strapping(board.back));
        let strapped = roomy.map(|board| Self { board: Some(Board { is_strapped: true, ..board }), ..self.clone() });
        let upright: Vec<_> = std::iter::once(self).chain(strapped).collect();
        let reversed = |hold: &Self| {
            let grip_from_hold = hold.grip_from_hold * Affine3A::from_rotation_z(PI);
            Self { grip_from_hold, ..hold.clone() }
        };
        upright.iter().cloned().chain(upright.iter().map(reversed)).collect()
    }

    fn has_room_for_strapping(&self, back: f32) -> bool {
        let front = self.grip.point.z + self.grip.depth / 2.0;
        self.grip.form == GripForm::Notional || back - front + PRESS + MOST_BACKING >= STRAPPED_ROOM
    }
}

/// Backs a closed hand out of the board. One with no handle to hold is also brought up to it.
pub fn rest_behind(closing: &mut Closing, hold: &Hold, grip_from_item: Affine3A) {
    let Some(board) = hold.board else { return };
    let item_from_grip = grip_from_item.inverse();
    let skin = closing.hand.flesh.points(&closing.motions);
    let depths = skin.map(|point| board.depth_of(item_from_grip.transform_point3(point), &hold.grip));
    let Some(sunk) = depths.reduce(f32::max).map(|deepest| deepest - PRESS) else { return };
    let most = if hold.grip.depth < SUPPLE { MOST_BACKING_ON_A_STRAP } else { MOST_BACKING };
    let backing = if hold.grip.form == GripForm::Notional { sunk } else { sunk.clamp(0.0, most) };
    let shift = grip_from_item.transform_vector3(Vec3::NEG_Z * backing);
    closing.place(Affine3A::from_translation(shift) * closing.grip_from_hand);
}

/// The Z of the board's back, round the grip. The shapes contain the board, so it is seldom nearer than this.
fn back_of_board(item: &Item, grip: &Grip) -> Option<f32> {
    let probe = |index: usize| {
        let place = grip.point.xy() + Vec2::from_angle(TAU * index as f32 / PROBES as f32) * PROBE_RADIUS;
        back_of_item(item, place)
    };
    let mut backs: Vec<_> = (0..PROBES).filter_map(probe).collect();
    backs.sort_by(f32::total_cmp);
    backs.get((OBSTRUCTED_SHARE * backs.len() as f32) as usize).copied()
}

fn back_of_item(item: &Item, place: Vec2) -> Option<f32> {
    item.shapes.iter().filter_map(|shape| back_of(shape, place)).reduce(f32::min)
}

/// The least Z of a shape at some X and Y, which is that of one of the triangles between its corners.
fn back_of(shape: &Shape, place: Vec2) -> Option<f32> {
    let corners = &shape.points[..shape.points.len().min(MOST_CORNERS)];
    let pairs = (0..corners.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let triangles = pairs.flat_map(|(a, b)| (0..b).map(move |c| [corners[a], corners[b], corners[c]]));
    triangles.filter_map(|triangle| height_on(triangle, place)).reduce(f32::min)
}

fn height_on(triangle: [Vec3; 3], place: Vec2) -> Option<f32> {
    let [a, b, c] = triangle.map(|corner| corner.xy() - place);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let shares = areas / areas.element_sum();
    shares.cmpge(Vec3::ZERO).all().then(|| shares.dot(triangle.map(|corner| corner.z).into()))
}
