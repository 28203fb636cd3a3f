//! The weapons, one to a file, each drawn side on in millimetres.

mod arrow;
mod axe;
mod bow;
mod pistol;
mod quiver;
mod staff;
mod sword;
mod tome;

pub use arrow::arrow;
pub use axe::axe;
pub use bow::bow;
pub use pistol::pistol;
pub use quiver::quiver;
pub use staff::staff;
pub use sword::sword;
pub use tome::tome;
