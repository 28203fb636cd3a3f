//! How often a character is solved. In between, its joints are not even read, and the last update stands.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::Detail;

/// Metres a second. Gear is taken to move at least as fast as a walker's hand, since it may start to at any time.
const HAND_SPEED: f32 = 1.0;
/// Seconds. Events and blends are never later than this, even for a character that nobody sees.
const LONGEST_WAIT: f32 = 0.125;
/// Turns of the golden ratio spread any number of characters evenly through a wait.
const GOLDEN_TURN: u32 = 0x9E37_79B9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// Seconds since the last solve.
    owed: f32,
    /// How much of the wait is over, from 0 to 1.
    phase: f32,
    /// The model's units a second, of the fastest prop. The wait is as long as that takes to cross a pixel.
    speed: f32,
    was_seen: bool,
}

impl Pace {
    /// A crowd that arrives at once does not then all solve in the same frames.
    pub fn staggered() -> Self {
        static TURNS: AtomicU32 = AtomicU32::new(0);
        let phase = TURNS.fetch_add(GOLDEN_TURN, Ordering::Relaxed) as f32 / u32::MAX as f32;
        Self { owed: 0.0, phase, speed: f32::INFINITY, was_seen: false }
    }

    /// Says how far the fastest prop went in the `seconds` of a solve. `scale` is the model's units in a metre.
    #[inline]
    pub fn note(&mut self, distance: f32, seconds: f32, scale: f32) {
        self.speed = (HAND_SPEED * scale).max(if seconds > 0.0 { distance / seconds } else { 0.0 });
    }

    /// The seconds to solve for, if it is time to.
    #[inline]
    pub fn due(&mut self, seconds: f32, detail: Detail, is_urgent: bool) -> Option<f32> {
        let seconds = seconds.max(0.0);
        let pixels_a_second = if detail.is_seen { self.speed * detail.pixels_per_unit } else { 0.0 };
        let step = seconds * pixels_a_second.max(LONGEST_WAIT.recip());
        self.owed += seconds;
        // With time stopped, a pose may still be changing under an editor's hand.
        let is_every_frame = step >= 1.0 || seconds == 0.0;
        self.phase += if is_every_frame { 0.0 } else { step };
        let has_come_into_view = detail.is_seen && !self.was_seen;
        self.was_seen = detail.is_seen;
        let is_due = is_every_frame || is_urgent || has_come_into_view || self.phase >= 1.0;
        self.phase -= f32::from(self.phase >= 1.0);
        is_due.then(|| std::mem::take(&mut self.owed))
    }
}
