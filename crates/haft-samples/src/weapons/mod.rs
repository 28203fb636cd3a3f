//! The weapons, one to a file, each drawn side on in millimetres, and the parts that some share.

mod arrow;
mod attachments;
mod axe;
mod bit;
mod bow;
mod carbine;
mod flail;
mod flintlock;
mod halberd;
mod handgun;
mod pistol;
mod props;
mod quiver;
mod rifle;
mod shield;
mod staff;
mod sword;
mod tome;

pub use arrow::arrow;
pub use attachments::{foregrip, scope, suppressor};
pub use axe::axe;
pub use bow::bow;
pub use carbine::carbine;
pub use flail::flail;
pub use halberd::halberd;
pub use handgun::handgun;
pub use pistol::pistol;
pub use props::{lantern, mug, torch};
pub use quiver::quiver;
pub use rifle::rifle;
pub use shield::shield;
pub use staff::staff;
pub use sword::sword;
pub use tome::tome;
