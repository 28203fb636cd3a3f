//! A gun's bore, grips, trigger, sights and butt, from its side.
//!
//! A [network](network) says which way it lies and roughly where the hand goes. Rules on its [`Outline`](outline::Outline)
//! then fit a real hand there.

mod fittings;
mod grip;
mod network;
mod outline;
mod plane;
mod sight;
mod stock;
mod support;
mod trigger;
mod view;

use glam::Vec2;
use haft_core::Kind;

pub use self::fittings::fittings;
pub use self::grip::{grip, grip_at};
use self::plane::{Plane, planes};
pub use self::sight::sight;
pub use self::stock::{butt, is_long};
pub use self::support::support;
pub use self::trigger::trigger;
use self::view::{View, WAYS};
use super::axes::Axes;
use super::cloud::Cloud;
use super::profile::Profile;
use super::readings::Readings;

/// What the network's odds are multiplied by. It is surer of real guns than it has a right to be, having seen none.
const TRUST: f32 = 0.8;
/// How much it counts for a plane that one place in it looks like a grip. Seen from above, a gun shows none.
const GRIP_IN_SIGHT: f32 = 3.0;

/// Four ways round, in each plane that it may be mirrored in.
pub fn readings(cloud: &Cloud) -> Readings {
    Readings::of(planes(cloud).into_iter().flat_map(|Plane { across, bore, odds }| {
        let up = bore.cross(across).normalize();
        let view = View::of(&cloud.upright(up, bore));
        let odds = odds + GRIP_IN_SIGHT * view.sharpness().ln();
        WAYS.into_iter().zip(view.chances_of_ways()).map(move |(way, chance)| {
            let signs = Vec2::select(way, Vec2::NEG_ONE, Vec2::ONE);
            (Axes::new(up * signs.y, bore * signs.x), odds + TRUST * chance.max(f32::MIN_POSITIVE).ln())
        })
    }))
}

/// From 0 to 1: how sure the network is of one way and one place for a grip. It is unsure of what is no gun.
pub fn likeness(cloud: &Cloud) -> f32 {
    let Axes { tip, side } = readings(cloud).best();
    View::of(&cloud.upright(tip, side)).sharpness()
}

/// Slices from the butt to the muzzle, in which Z is downwards.
pub fn profile(upright: &Cloud) -> Profile {
    Profile::of(&upright.moved(Profile::from_item(Kind::Gun)))
}
