//! What every search here is made of: costs, and a way down them.
//!
//! A cost has no unit, and only the ratios of its weights matter much. A weight is the cost of one millimetre, one
//! radian or one whole share, so raising it makes the hand give up more of everything else to avoid that fault.

/// A choice must cost this much less to be taken, so that rounding never decides between two equal ones.
const MARGIN: f32 = 0.01;
/// The most steps that one value takes in one round, which bounds both the time and how far it strays.
const STEPS_IN_A_ROUND: usize = 3;

/// A cost that is nothing up to a limit, and grows evenly beyond it.
#[derive(Clone, Copy)]
pub struct Penalty {
    pub limit: f32,
    /// The cost of each unit beyond the limit.
    pub weight: f32,
}

impl Penalty {
    /// For a value that should be no more than the limit.
    pub fn above(self, value: f32) -> f32 {
        self.weight * (value - self.limit).max(0.0)
    }

    /// For a value that should be no less than the limit.
    pub fn below(self, value: f32) -> f32 {
        self.weight * (self.limit - value).max(0.0)
    }
}

/// How far a search looks.
#[derive(Clone, Copy)]
pub struct Descent<const N: usize> {
    /// The first step for each value. One whose step is zero is left alone.
    pub steps: [f32; N],
    /// Each further round halves the steps.
    pub rounds: usize,
}

impl<const N: usize> Descent<N> {
    /// Moves each value in turn, either way, while that lowers the cost; then halves the steps and goes round again.
    /// `cost` is also given the figure to beat.
    pub fn run(self, mut values: [f32; N], mut cost: impl FnMut([f32; N], f32) -> f32) -> [f32; N] {
        let mut steps = self.steps;
        let mut least = cost(values, f32::MAX);
        for _ in 0..self.rounds {
            for index in (0..N).filter(|&index| steps[index] != 0.0) {
                for way in [1.0, -1.0] {
                    let before = least;
                    for _ in 0..STEPS_IN_A_ROUND {
                        let mut tried = values;
                        tried[index] += way * steps[index];
                        match cost(tried, least - MARGIN) {
                            found if found < least - MARGIN => (least, values) = (found, tried),
                            _ => break,
                        }
                    }
                    if least < before {
                        break;
                    }
                }
            }
            steps = steps.map(|step| step / 2.0);
        }
        values
    }
}
