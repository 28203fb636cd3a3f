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
        smoothstep(self.0)
    }
}

/// 0 up to 0 and 1 from 1, with no corner at either.
#[inline]
pub(crate) fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
