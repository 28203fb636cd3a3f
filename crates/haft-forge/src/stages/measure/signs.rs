//! What the rules are made of. Each reads several signs from a shape, and weighs them together.

use crate::geometry::numbers::ramp;

/// Metres. A smaller size is taken as this before it divides anything, so that a flat model still gives finite signs.
pub const LEAST_SIZE: f32 = 1e-6;

/// Turns a measurement into a sign from 0 to 1. Moving its ends together makes the judgement more abrupt.
#[derive(Clone, Copy)]
pub struct Ramp {
    /// The measurement that gives 0.
    pub none: f32,
    /// The one that gives 1. It may be the lesser.
    pub full: f32,
}

impl Ramp {
    pub fn at(self, value: f32) -> f32 {
        ramp(value, self.none, self.full)
    }
}
