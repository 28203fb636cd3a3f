//! Builds small models made in code, and judges the files that come out.

mod baking;
mod bench;
mod bows;
#[path = "../../build/digest.rs"]
mod digest;
mod doubting;
mod guns;
mod hands;
mod hulls;
mod layers;
mod measuring;
mod meshes;
mod safety;
mod sets;
mod shapes;
mod specs;
