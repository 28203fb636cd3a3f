//! Finds a gun's trigger: the metal that the finger meets, near where the network puts it.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::outline::Outline;
use super::view::View;
use crate::geometry::numbers::{bell, best_by};
use crate::stages::measure::cloud::Cloud;

/// Metres ahead of the grip's centre within which a finger reaches, and then above it.
const AHEAD: Range<f32> = 0.0..0.12;
const ABOVE: Range<f32> = -0.04..0.09;
/// Metres from the network's place at which a place scores about a third.
const LATITUDE: f32 = 0.012;
/// Metres of air ahead of the metal that a fingertip needs. The gap behind a trigger has less.
const FINGER_ROOM: f32 = 0.014;
/// What a place scores that is right under the frame, at the trigger's root.
const CRAMPED: f32 = 0.15;

/// On a gun that has none, it is on the front of the grip. `cloud` is in the item frame.
pub fn trigger(cloud: &Cloud) -> Vec3 {
    let outline = Outline::of(cloud);
    let is_in_reach = |point: Vec2| AHEAD.contains(&point.x) && ABOVE.contains(&point.y);
    let expected = View::of(cloud).trigger(is_in_reach);
    let step = Vec2::X * outline.cell;
    let room = |&metal: &Vec2| {
        let steps = (FINGER_ROOM / outline.cell).ceil().max(2.0);
        let is_air = |&ahead: &u32| !outline.is_solid(metal + step * ahead as f32);
        (1..=steps as u32).take_while(is_air).count() as f32 / steps
    };
    let faces = outline.centres().filter(|&it| is_in_reach(it) && outline.is_solid(it) && room(&it) > 0.0);
    let headroom = |face: Vec2| {
        let is_cramped = outline.is_solid(face + Vec2::new(FINGER_ROOM, FINGER_ROOM));
        if is_cramped { CRAMPED } else { 1.0 }
    };
    let score = |face: &Vec2| room(face).powi(2) * headroom(*face) * bell(face.distance(expected), LATITUDE);
    let best = best_by(faces, score);
    let Vec2 { x: ahead, y: up } = best.map_or(expected, |face| face + step / 2.0);
    Vec3::new(0.0, up, ahead)
}
