//! Item data, and the per-frame maths for everything a game character holds. No files, no engine, no threads.
//!
//! # Holding an item
//!
//! ```
//! use glam::Affine3A;
//! use haft_core::{Grasp, Hold, Item, Joint, Local, Rig, RigError, RigFile, Side, Skin};
//!
//! /// Once for each character model and item.
//! fn prepare(joints: &[Joint], skin: &Skin, sword: &Item) -> Result<(Rig, Option<Grasp>), RigError> {
//!     let rig = Rig::new(joints, skin, &RigFile::default())?;
//!     let hand = rig.hand(Side::Right)?;
//!     let grasp = Hold::of(sword, 0).map(|hold| hand.grasp(&hold, rig.item_scale()));
//!     Ok((rig, grasp))
//! }
//!
//! /// Every frame, after animation. Returns where the sword is, in the model's space.
//! fn hold(rig: &Rig, grasp: &Grasp, pose: &mut [Local]) -> Affine3A {
//!     grasp.apply(pose, 1.0);
//!     grasp.item().model_from_item(rig.model_from_joint(pose, grasp.item().joint()))
//! }
//! ```
//!
//! [`Rig::reach`] brings a second hand to its grip, [`Archery`] draws a bow, [`Steadier`] keeps a staff still, and
//! [`Rig::stow`] hangs items on the body. None of the per-frame calls allocates.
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
