//! Holding with the whole body. A [`Stance`] says where an item goes, a search finds how one body best gets it there,
//! and each frame replays that on the moving body.

mod aim;
mod clearing;
mod outline;
mod route;
mod search;
mod solved;
mod stoop;
mod strain;
mod table;
mod usual;

pub(crate) use self::aim::{glance, steer, turn_trunk, upright};
pub(crate) use self::clearing::Nudge;
pub(crate) use self::outline::Outline;
pub(crate) use self::route::{Route, Stage};
pub(crate) use self::search::{Errand, Pouch, Problem, Solution};
pub(crate) use self::solved::{ArmPose, Solved};
pub(crate) use self::stoop::stoop;
pub use self::strain::Strain;
pub(crate) use self::table::Stances;
pub use self::table::{Gaze, ItemPoint, Landmark, Occasion, Stance, Style};
