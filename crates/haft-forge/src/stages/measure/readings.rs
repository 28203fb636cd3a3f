//! The rival ways of standing a model up, and how likely each is.
//!
//! Odds are natural logarithms, so that independent evidence adds. Only their differences mean anything.

use glam::Vec3;

use super::axes::{Axes, HALF_SQUARE, RUNS_ITS_WAY};
use crate::geometry::numbers::best_by;
use crate::spec::Direction;

/// The odds that a rule's evidence of 1 gives, which is a clear sign. So evidence under about 0.1 settles nothing.
pub const ODDS_OF_A_CLEAR_SIGN: f32 = 22.0;
/// A rival with more than this chance puts the answer in doubt.
const WORTH_A_LOOK: f32 = 0.1;
/// A rival whose shape's odds are within this of the best's is in the running, whatever the hints say. It is more than
/// another scatter of points could change them by.
const TOSS_UP: f32 = 0.7;
/// The cosine, of about 12 degrees, within which two directions are one answer.
const SAME_ANSWER: f32 = 0.978;

#[derive(Clone, Copy)]
struct Reading {
    axes: Axes,
    /// From the shape, however it lay in its file.
    shape_odds: f32,
    /// From everything else.
    hint_odds: f32,
}

impl Reading {
    fn odds(&self) -> f32 {
        self.shape_odds + self.hint_odds
    }
}

/// Never empty.
#[derive(Clone)]
pub struct Readings(Vec<Reading>);

/// The other directions that one of the axes may have.
pub struct Rivalry {
    /// Likeliest first.
    pub rivals: Vec<Vec3>,
    /// That the one taken is right, from 0 to 1.
    pub chance: f32,
    /// Whether the shape alone would have given another.
    pub is_against_shape: bool,
}

impl Readings {
    /// Each with its odds. There must be one at least.
    pub fn of(readings: impl IntoIterator<Item = (Axes, f32)>) -> Self {
        Self(readings.into_iter().map(|(axes, shape_odds)| Reading { axes, shape_odds, hint_odds: 0.0 }).collect())
    }

    pub fn only(axes: Axes) -> Self {
        Self::of([(axes, 0.0)])
    }

    /// Adds each with its tip reversed. Positive evidence is for the tip as it is.
    pub fn or_tip_reversed(self, evidence: f32) -> Self {
        self.or(evidence, |axes| Axes { tip: -axes.tip, ..axes })
    }

    /// The same, for the side.
    pub fn or_side_reversed(self, evidence: f32) -> Self {
        self.or(evidence, |axes| Axes { side: -axes.side, ..axes })
    }

    fn or(self, evidence: f32, change: fn(Axes) -> Axes) -> Self {
        let lead = ODDS_OF_A_CLEAR_SIGN * evidence;
        let rival = |it: &Reading| Reading { axes: change(it.axes), shape_odds: it.shape_odds - lead, ..*it };
        Self(self.0.iter().copied().chain(self.0.iter().map(rival)).collect())
    }

    /// Adds evidence that would not hold if the same shape were filed in another way or at another size.
    pub fn hinted(mut self, odds: impl Fn(Axes) -> f32) -> Self {
        self.0.iter_mut().for_each(|reading| reading.hint_odds += odds(reading.axes));
        self
    }

    /// Those that agree with what a spec says. Where none does, it is left to [`Axes::overruled`].
    pub fn allowed_by(&self, tip: Option<Direction>, side: Option<Direction>) -> Self {
        self.with_axis_near(tip, |axes| axes.tip).with_axis_near(side, |axes| axes.side)
    }

    fn with_axis_near(&self, stated: Option<Direction>, axis: fn(Axes) -> Vec3) -> Self {
        let Some(stated) = stated.map(|it| it.vector().normalize()) else { return self.clone() };
        // On a diagonal model several axes run its way, and the name of the nearest axis to one must mean that one.
        let near = |cosine: f32| Vec::from_iter(self.0.iter().copied().filter(|it| axis(it.axes).dot(stated) > cosine));
        [HALF_SQUARE, RUNS_ITS_WAY].map(near).into_iter().find(|it| !it.is_empty()).map_or_else(|| self.clone(), Self)
    }

    pub fn best(&self) -> Axes {
        self.best_by(Reading::odds).axes
    }

    fn best_by(&self, odds: fn(&Reading) -> f32) -> Reading {
        *best_by(&self.0, |reading| odds(reading)).expect("there is always a reading")
    }

    /// `None` if the best reading's `axis` is sure.
    ///
    /// A hint is never proof, so whatever it overturns, or decides alone, is in doubt. That is why no turn of a file
    /// silently changes an answer.
    pub fn rivalry(&self, axis: fn(Axes) -> Vec3) -> Option<Rivalry> {
        let (best, by_shape) = (self.best_by(Reading::odds), self.best_by(|it| it.shape_odds));
        let is_same = |one: Vec3, other: Vec3| one.dot(other) > SAME_ANSWER;
        let weight = |reading: &Reading| (reading.odds() - best.odds()).exp();
        let chance_of = |direction: Vec3| {
            let alike = self.0.iter().filter(|reading| is_same(axis(reading.axes), direction));
            alike.map(weight).sum::<f32>() / self.0.iter().map(weight).sum::<f32>()
        };
        let mut answers = vec![axis(best.axes)];
        for reading in &self.0 {
            let direction = axis(reading.axes);
            let is_likely = chance_of(direction) > WORTH_A_LOOK || reading.shape_odds > by_shape.shape_odds - TOSS_UP;
            if is_likely && !answers.iter().any(|&answer| is_same(answer, direction)) {
                answers.push(direction);
            }
        }
        let taken = answers.remove(0);
        answers.sort_by(|&one, &other| chance_of(other).total_cmp(&chance_of(one)));
        let rivalry = Rivalry {
            rivals: answers,
            chance: chance_of(taken),
            is_against_shape: best.shape_odds < by_shape.shape_odds - TOSS_UP,
        };
        (!rivalry.rivals.is_empty()).then_some(rivalry)
    }
}
