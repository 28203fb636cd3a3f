//! Finds the grip on a shaft, from its width and colour.
//!
//! The shaft falls into stretches of even width and colour. Each is scored by the kind's rule.

use glam::{FloatExt, Vec3, Vec4};
use haft_core::Grip;

use super::profile::{Profile, SLICES, Slice, centre_line};
use crate::geometry::numbers::{bell, best_by, median, ramp};

/// Metres across four fingers.
pub const HAND_WIDTH: f32 = 0.09;
/// A stretch ends where the width changes by this factor.
const WIDTH_STEP: f32 = 1.3;
/// Or where the look changes by this much.
const LOOK_STEP: f32 = 0.13;
/// Radians. A grip that slants less keeps the item's own axis, and one that slants more was measured wrongly.
const SLANTS: std::ops::Range<f32> = 4_f32.to_radians()..30_f32.to_radians();

/// Where on the length a kind is usually held.
pub struct Habit {
    /// A share of the length from the butt.
    pub place: f32,
    /// How far from there a grip is still likely.
    pub latitude: f32,
    /// The same, for a wrap. A staff may be wrapped anywhere, but a band near a mace's head is an ornament.
    pub wrap_latitude: f32,
}

pub const LOW_ON_THE_HAFT: Habit = Habit { place: 0.23, latitude: 0.2, wrap_latitude: 0.2 };
/// Where a hanging arm meets a staff whose butt is on the ground.
pub const WALKING_HOLD: Habit = Habit { place: 0.42, latitude: 0.25, wrap_latitude: 0.5 };
pub const MIDDLE_OF_THE_RISER: Habit = Habit { place: 0.5, latitude: 0.05, wrap_latitude: 0.1 };

#[derive(Clone, Copy)]
struct Stretch<'a> {
    slices: &'a [Slice],
    start: f32,
    end: f32,
    width: f32,
    look: Vec4,
}

impl<'a> Stretch<'a> {
    /// The longest run round one slice that stays like it.
    fn round(slices: &'a [Slice], seed: usize) -> Self {
        let Slice { core, look, .. } = slices[seed];
        let is_alike = |slice: &&Slice| {
            let ratios = (slice.core.size + 1e-3) / (core.size + 1e-3);
            ratios.max(ratios.recip()).max_element() < WIDTH_STEP && slice.look.distance(look) < LOOK_STEP
        };
        let before = slices[..seed].iter().rev().take_while(is_alike).count();
        let after = slices[seed + 1..].iter().take_while(is_alike).count();
        let slices = &slices[seed - before..=seed + after];
        let half = 0.5 / SLICES as f32;
        Self {
            slices,
            start: slices[0].along - half,
            end: slices[before + after].along + half,
            width: core.width(),
            look,
        }
    }

    fn share(self) -> f32 {
        self.end - self.start
    }

    fn middle(self) -> f32 {
        self.start.midpoint(self.end)
    }

    /// The place nearest to `wanted` at which a hand, `hand` of the length wide, lies wholly on it.
    fn place_near(self, wanted: f32, hand: f32) -> f32 {
        let slack = (self.share() - hand).max(0.0) / 2.0;
        wanted.clamp(self.middle() - slack, self.middle() + slack)
    }
}

/// Each slice averaged with its neighbours, so that the turns of a wrap do not break it up.
fn smoothed(profile: &Profile) -> Vec<Slice> {
    let slices = &profile.slices;
    let smooth = |index: usize| {
        let near = &slices[index.saturating_sub(2)..(index + 3).min(slices.len())];
        let middle = |value: &dyn Fn(&Slice) -> f32| median(near.iter().map(value)).unwrap_or(0.0);
        let mut slice = slices[index];
        slice.core.size = [0, 1].map(|axis| middle(&|slice| slice.core.size[axis])).into();
        slice.look = [0, 1, 2, 3].map(|channel| middle(&|slice| slice.look[channel])).into();
        slice
    };
    (0..slices.len()).map(smooth).collect()
}

fn hand_share(profile: &Profile) -> f32 {
    (HAND_WIDTH / profile.length).min(0.25)
}

/// The narrow, round stretch behind the guard. On a long hilt the main hand is the upper one.
pub fn on_hilt(profile: &Profile) -> Option<Grip> {
    let (slices, hand) = (smoothed(profile), hand_share(profile));
    let hilt = &slices[..slices.partition_point(|slice| slice.along < 0.5)];
    let widest =
        |start: f32, end: f32| profile.between(start, end).iter().fold(0.0_f32, |most, it| most.max(it.outer.width()));
    let score = |stretch: &Stretch| {
        let roundness = median(stretch.slices.iter().map(|it| it.core.size.min_element() / it.core.width().max(1e-6)));
        let guard = ramp(widest(stretch.end, stretch.end + 0.15) / stretch.width, 1.0, 1.8);
        let room = ramp(stretch.share(), 0.0, hand);
        room * (0.3 + ramp(roundness.unwrap_or(0.0), 0.15, 0.6))
            * (0.5 + guard)
            * bell((stretch.middle() - 0.18).max(0.0), 0.2)
    };
    let best = best_by((0..hilt.len()).map(|seed| Stretch::round(hilt, seed)), score)?;
    Some(grip_on(profile, best, best.place_near(1.0, 1.5 * hand)))
}

/// The middle of the wrap, or else the plain stretch nearest to the habit.
pub fn on_shaft(profile: &Profile, habit: &Habit) -> Option<Grip> {
    let (slices, hand) = (smoothed(profile), hand_share(profile));
    let plain = profile.plain_slices();
    let shaft_width = median(plain.iter().map(|slice| slice.core.width()))?;
    // A wrap looks unlike most of the shaft, and covers no great part of it.
    let wrappedness = |stretch: &Stretch| {
        let unlike =
            plain.iter().filter(|slice| slice.look.truncate().distance(stretch.look.truncate()) > LOOK_STEP).count();
        ramp(unlike as f32 / plain.len() as f32, 0.5, 0.65) * ramp(stretch.share(), 0.5 * hand, 0.9 * hand)
    };
    let place = |stretch: &Stretch| {
        let is_short_wrap = wrappedness(stretch) > 0.5 && stretch.share() < 3.0 * hand;
        if is_short_wrap { stretch.middle() } else { stretch.place_near(habit.place, 1.2 * hand) }
    };
    let score = |stretch: &Stretch| {
        let slimness = ramp(stretch.width / shaft_width, 3.0, 1.7) + 0.01;
        let room = ramp(stretch.share(), 0.0, hand);
        room * slimness
            * (1.0 + wrappedness(stretch))
            * bell(place(stretch) - habit.place, habit.latitude.lerp(habit.wrap_latitude, wrappedness(stretch)))
    };
    let best = best_by((0..slices.len()).map(|seed| Stretch::round(&slices, seed)), score)?;
    Some(grip_on(profile, best, place(&best)))
}

/// The start and end, as shares of the length, of the longest even stretch that is not a wrap or a head.
pub fn plain_shaft(profile: &Profile) -> [f32; 2] {
    let slices = smoothed(profile);
    let longest = best_by((0..slices.len()).map(|seed| Stretch::round(&slices, seed)), |stretch| stretch.share());
    // Its end slices may hold the edge of a fitting.
    let inset = |stretch: Stretch| (1.5 / SLICES as f32).min(stretch.share() / 4.0);
    longest.map_or([0.0, 1.0], |stretch| [stretch.start + inset(stretch), stretch.end - inset(stretch)])
}

/// The grip at a given share of the length.
pub fn at(profile: &Profile, along: f32) -> Option<Grip> {
    let slices = smoothed(profile);
    let nearest = best_by(0..slices.len(), |&index| -(slices[index].along - along).abs())?;
    Some(grip_on(profile, Stretch::round(&slices, nearest), along))
}

fn grip_on(profile: &Profile, stretch: Stretch, along: f32) -> Grip {
    let (height, hand) = (profile.bottom + along * profile.length, hand_share(profile));
    let size = |axis: usize| median(stretch.slices.iter().map(|slice| slice.core.size[axis])).unwrap_or(0.0);
    let room = (2.0 * (along - stretch.start).min(stretch.end - along)).max(stretch.share().min(hand));
    let mut grip = Grip::new(size(0), size(1), room * profile.length);
    grip.point = profile.centre_near(height, 0.6 * hand * profile.length);
    let under_hand: Vec<_> =
        stretch.slices.iter().copied().filter(|slice| (slice.along - along).abs() < 0.7 * hand).collect();
    let line = centre_line(&under_hand);
    if under_hand.len() >= 6 && SLANTS.contains(&line.angle_between(Vec3::Y)) {
        grip.axis = line;
    }
    grip
}
