//! Which way a model points, and how a spec overrules that.

use glam::{Mat3, Vec2, Vec3};

use super::cloud::basis;
use crate::geometry::numbers::best_by;
use crate::spec::Direction;

/// About the cosine, and the sine, of 45 degrees. It parts the nearly parallel from the nearly square.
pub const HALF_SQUARE: f32 = 0.7;
/// Which way is up in a file: +Y, leaning so that a model laid along Z or X has an answer too.
const UP_AS_FILED: Vec3 = Vec3::new(0.2, 1.0, 0.4);
/// The cosine from a hint within which an axis runs its way. Every direction is within 0.577 of some named axis.
pub const RUNS_ITS_WAY: f32 = 0.55;

/// Unit vectors, in the source's axes.
#[derive(Clone, Copy)]
pub struct Axes {
    /// Becomes +Y.
    pub tip: Vec3,
    /// Becomes +Z.
    pub side: Vec3,
}

impl Axes {
    pub fn new(tip: Vec3, side: Vec3) -> Self {
        Self { tip, side: basis(tip, side).z_axis }
    }

    /// Reverses the side if the evidence for it is negative. Weak evidence only means that both sides are alike.
    pub fn with_side_leaning(self, evidence: f32) -> Self {
        Self { side: self.side * evidence.signum(), ..self }
    }

    /// For a model whose ends are alike: the tip is the end that was higher in the file.
    pub fn with_tip_as_filed(self) -> Self {
        Self { tip: self.tip * self.tip.dot(UP_AS_FILED).signum(), ..self }
    }

    pub fn source_from_item(self) -> Mat3 {
        basis(self.tip, self.side)
    }

    pub fn overruled(mut self, tip: Option<Direction>, side: Option<Direction>) -> Self {
        let measured = [self.tip, self.side, self.tip.cross(self.side)];
        if let Some(tip) = tip {
            let tip = resolve(tip, &measured);
            self = Self::new(tip, if tip.dot(self.side).abs() > HALF_SQUARE { measured[0] } else { self.side });
        }
        if let Some(side) = side {
            let side = resolve(side, &[self.side, self.tip.cross(self.side)]);
            // An exact side holds against a tip that is not exact.
            let yields = !matches!(tip, Some(Direction::Exact(_))) && self.tip.dot(side).abs() < HALF_SQUARE;
            self = Self::new(if yields { basis(side, self.tip).z_axis } else { self.tip }, side);
        }
        self
    }
}

/// Directions at even steps from `first` towards `second`, which is square to it, stopping a step short of `angle`.
pub fn sweep(first: Vec3, second: Vec3, angle: f32, steps: usize) -> impl Iterator<Item = Vec3> {
    let turns = (0..steps).map(move |step| Vec2::from_angle(angle * step as f32 / steps as f32));
    turns.map(move |turn| first * turn.x + second * turn.y)
}

/// A hint picks the first of the measured axes that runs at all its way, either way round. On a diagonal model two may,
/// and the name of the axis nearest to a measured one must then still mean that one.
fn resolve(direction: Direction, measured: &[Vec3]) -> Vec3 {
    match direction {
        Direction::Exact(vector) => vector.normalize(),
        Direction::Hint(hint) => {
            let nearest = best_by(measured, |axis| axis.dot(hint).abs().min(RUNS_ITS_WAY)).unwrap_or(&hint);
            nearest * nearest.dot(hint).signum()
        }
    }
}
