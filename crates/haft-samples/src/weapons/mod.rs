//! The weapons, one to a file, each drawn side on in millimetres, and the parts that some share.

mod arrow;
mod axe;
mod bit;
mod bow;
mod flintlock;
mod halberd;
mod pistol;
mod quiver;
mod rifle;
mod shield;
mod staff;
mod sword;
mod tome;

pub use arrow::arrow;
pub use axe::axe;
pub use bow::bow;
pub use halberd::halberd;
pub use pistol::pistol;
pub use quiver::quiver;
pub use rifle::rifle;
pub use shield::shield;
pub use staff::staff;
pub use sword::sword;
pub use tome::tome;
