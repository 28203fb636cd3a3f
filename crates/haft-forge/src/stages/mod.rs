//! The steps of a build. `pipeline.rs` puts them in order.

pub mod art;
mod bake;
mod bow;
mod clean;
pub mod export;
pub mod frame;
pub mod import;
mod levels;
mod low;
mod mass;
pub mod measure;
pub mod parts;
pub mod proof;
pub mod recipe;
mod reduce;
mod reshape;
pub mod scabbard;
pub mod shapes;
mod socket_turn;
mod surface;
mod unwrap;
