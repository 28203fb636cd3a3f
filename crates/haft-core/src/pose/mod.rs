//! The few joints that a frame reads and turns, and the arithmetic for that.

mod links;
mod posture;
mod reach;
mod similarity;

pub(crate) use self::links::{Link, LinkSet, Links};
pub(crate) use self::posture::{Mount, Posture};
pub(crate) use self::similarity::{Similarity, arc};
