//! The steps of a build. `pipeline.rs` puts them in order.

pub mod bake;
mod bow;
mod clean;
pub mod export;
pub mod frame;
pub mod import;
mod levels;
pub mod low;
pub mod measure;
pub mod proof;
pub mod recipe;
mod reduce;
mod reshape;
pub mod shapes;
mod socket_turn;
mod surface;
mod unwrap;
