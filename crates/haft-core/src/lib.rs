//! Item data, and the per-frame maths for everything a game character holds. No files, no engine, no threads.
//!
//! # Carrying items
//!
//! ```
//! use std::sync::Arc;
//! use haft_core::{Action, Carrier, Fit, Item, Joint, Local, Place, Rig, RigError, RigFile, Side, Skin};
//!
//! /// Make one `Rig` for each model and one `Fit` for each item on it, and share them.
//! fn arm(joints: &[Joint], skin: &Skin, sword: Arc<Item>) -> Result<Carrier, RigError> {
//!     let rig = Arc::new(Rig::new(joints, skin, &RigFile::default())?);
//!     let fit = Arc::new(Fit::new(rig.clone(), sword));
//!     let mut carrier = Carrier::new(rig);
//!     carrier.carry(&[(fit, Place::Drawn)], Side::Right);
//!     Ok(carrier)
//! }
//!
//! /// Every frame, after animation.
//! fn pose(carrier: &mut Carrier, pose: &mut [Local], seconds: f32) {
//!     carrier.place(pose, &Action::default(), seconds);
//!     Side::BOTH.into_iter().for_each(|side| carrier.close_fingers(pose, side));
//!     for (item, placed) in carrier.placed() {
//!         println!("{} is at {:?} in the model's space", item.name, placed.item);
//!     }
//! }
//! ```
//!
//! A [`Carrier`] is made of parts that also work alone. [`Hand::grasp`] closes a hand, [`Rig::reach`] brings it to a
//! place, [`Archery`] draws a bow, and [`Rig::stow`] hangs items on the body. [`viewmodel`] moves a first-person weapon.
//!
//! # The item frame
//!
//! Metres, right-handed, as in glTF. The origin is the centre of the main grip, **+Y runs to the tip and +Z is the
//! working side**. In a hand, +Y leaves past the index finger and +Z faces away from the wrist. [`Kind`] says what
//! those words mean for each kind of item.

mod archery;
mod carry;
mod easing;
mod grasp;
mod hand;
mod item;
mod reach;
mod rig;
mod skeleton;
mod stow;
pub mod viewmodel;

pub use archery::Archery;
pub use carry::{Action, Carrier, Fit, Place, Placed};
pub use grasp::{Grasp, Hold, ThumbPlace};
pub use hand::Hand;
pub use item::{
    Bow, BowPose, Catalogue, CompressedMaps, Files, Grip, GripForm, GripSurface, Habits, Item, Kind, Level, Part, Role,
    Shape, Socket, SocketFrame, TriangleBudget, UnknownKind,
};
pub use rig::{Arm, BodyRoles, HandRoles, Rig, RigError, RigFile, Side, Torso};
pub use skeleton::{Attachment, Influence, Joint, Local, Skin};
pub use stow::{Anchor, Slot, Stow, Stowed};
