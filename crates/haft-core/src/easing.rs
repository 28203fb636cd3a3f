//! Smooth changes that take the same time at any frame rate.

/// A weight that moves between 0 and 1, starting and ending gently.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Eased(f32);

impl Eased {
    pub fn at(is_on: bool) -> Self {
        Self(is_on.into())
    }

    /// Moves by `step`, a share of the whole way, and returns the new weight.
    pub fn ease(&mut self, is_on: bool, step: f32) -> f32 {
        let step = step.max(0.0);
        self.0 = if is_on { (self.0 + step).min(1.0) } else { (self.0 - step).max(0.0) };
        self.get()
    }

    pub fn get(self) -> f32 {
        self.0 * self.0 * (3.0 - 2.0 * self.0)
    }
}
