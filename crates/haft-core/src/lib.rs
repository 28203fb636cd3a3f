//! Item data for everything a game character holds. No files, no engine, no threads.
//!
//! # The item frame
//!
//! Metres, right-handed, as in glTF. The origin is the centre of the main grip, **+Y runs to the tip and +Z is the
//! working side**. In a hand, +Y leaves past the index finger and +Z faces away from the wrist. [`Kind`] says what
//! those words mean for each kind of item.

mod bow;
mod grip;
mod item;
mod kind;

pub use bow::{Bow, BowPose};
pub use grip::{Grip, GripForm, GripSurface};
pub use item::{Catalogue, CompressedMaps, Files, Item, Level};
pub use kind::{Habits, Kind, Role, TriangleBudget, UnknownKind};
