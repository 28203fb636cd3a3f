//! Item data for everything a game character holds. No files, no engine, no threads.
//!
//! # The item frame
//!
//! Metres, right-handed, as in glTF. The origin is the centre of the main grip, **+Y runs to the tip and +Z is the
//! working side**. In a hand, +Y leaves past the index finger and +Z faces away from the wrist. [`Kind`] says what
//! those words mean for each kind of item.

mod archery;
mod bow;
mod grasp;
mod grip;
mod hand;
mod item;
mod kind;
mod reach;
mod rig;
mod skeleton;
mod stow;

pub use archery::Archery;
pub use bow::{Bow, BowPose};
pub use grasp::{FINGER_LIMITS, Grasp, Hold, THUMB_LIMITS, ThumbPlace};
pub use grip::{Grip, GripForm, GripSurface};
pub use hand::Hand;
pub use item::{Catalogue, CompressedMaps, Files, Item, Level};
pub use kind::{Habits, Kind, Role, TriangleBudget, UnknownKind};
pub use reach::Steadier;
pub use rig::{Arm, BodyRoles, HandRoles, Rig, RigError, RigFile, Side, Torso};
pub use skeleton::{Attachment, Influence, Joint, Local, Skin};
pub use stow::{Anchor, Slot, Stow, Stowed};
