//! Finds the grip on a shaft, from its width and colour.
//!
//! The shaft falls into stretches of even width and colour. Each is scored by the kind's rule.

use std::ops::Range;

use glam::{FloatExt, Vec3, Vec4};
use haft_core::Grip;

use super::placing::Found;
use super::profile::{Profile, SLICES, Slice, centre_line};
use super::signs::{LEAST_SIZE, Ramp};
use crate::geometry::numbers::{bell, best_by, median, ramp};

/// Metres across four fingers.
pub const HAND_WIDTH: f32 = 0.09;
/// A hand is taken to cover no more than this share of the length, so that a tiny item still has room for one.
const WIDEST_HAND: f32 = 0.25;
/// A stretch ends where the width changes by this factor.
const WIDTH_STEP: f32 = 1.3;
/// Or where the look changes by this much.
const LOOK_STEP: f32 = 0.13;
/// Metres added to two widths before they are compared, so that a trifling change in a very thin part ends nothing.
const WIDTH_PADDING: f32 = 1e-3;
/// Slices either side with which each is smoothed. More hide a coarser wrap, and a wider collar with it.
const SMOOTHING: usize = 2;

/// Where on the length a kind is usually held.
pub struct Habit {
    /// A share of the length from the butt.
    pub place: f32,
    /// How far from there a grip is still likely.
    pub latitude: f32,
    /// The same, for a wrap. A staff may be wrapped anywhere, but a band near a mace's head is an ornament.
    pub wrap_latitude: f32,
}

/// Towards the butt, for a swing.
pub const LOW_ON_THE_HAFT: Habit = Habit { place: 0.23, latitude: 0.2, wrap_latitude: 0.2 };
/// Where a hanging arm meets a staff whose butt is on the ground.
pub const WALKING_HOLD: Habit = Habit { place: 0.42, latitude: 0.25, wrap_latitude: 0.5 };
/// On the stub of a foregrip.
pub const BELOW_THE_CLAMP: Habit = Habit { place: 0.42, latitude: 0.2, wrap_latitude: 0.2 };
/// Close to the middle, so that a bow's limbs balance.
pub const MIDDLE_OF_THE_RISER: Habit = Habit { place: 0.5, latitude: 0.05, wrap_latitude: 0.1 };

/// A run of slices of even width and colour.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    slices: &'a [Slice],
    /// A share of the length, as is its end.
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
            let ratios = (slice.core.size + WIDTH_PADDING) / (core.size + WIDTH_PADDING);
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

    /// The one with the highest score, of those round each slice.
    fn best(slices: &'a [Slice], score: impl Fn(&Self) -> f32) -> Option<Self> {
        best_by((0..slices.len()).map(|seed| Self::round(slices, seed)), score)
    }

    fn share(self) -> f32 {
        self.end - self.start
    }

    fn middle(self) -> f32 {
        self.start.midpoint(self.end)
    }

    /// From 0 to 1: how much of a hand, `hand` of the length wide, fits on it.
    fn room(self, hand: f32) -> f32 {
        ramp(self.share(), 0.0, hand)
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
        let near = &slices[index.saturating_sub(SMOOTHING)..(index + SMOOTHING + 1).min(slices.len())];
        let middle = |value: &dyn Fn(&Slice) -> f32| median(near.iter().map(value)).unwrap_or(0.0);
        let mut slice = slices[index];
        slice.core.size = [0, 1].map(|axis| middle(&|slice| slice.core.size[axis])).into();
        slice.look = [0, 1, 2, 3].map(|channel| middle(&|slice| slice.look[channel])).into();
        slice
    };
    (0..slices.len()).map(smooth).collect()
}

fn hand_share(profile: &Profile) -> f32 {
    (HAND_WIDTH / profile.length).min(WIDEST_HAND)
}

/// The narrow, round stretch behind the guard. On a long hilt the main hand is the upper one.
pub fn on_hilt(profile: &Profile) -> Option<Found> {
    /// The share of the length, from the butt, in which a hilt is looked for.
    const LONGEST_HILT: f32 = 0.5;
    /// Hand widths of room that the hand is given at the hilt's upper end. More holds it further from the guard.
    const HAND_ROOM: f32 = 1.5;
    /// The share of the best score above which another stretch puts the grip in doubt.
    const CLOSE: f32 = 0.7;
    /// The share of the length between it and the best, at least. Nearer, it is the same hilt beyond a band.
    const APART: f32 = 0.06;

    let (slices, hand) = (smoothed(profile), hand_share(profile));
    let hilt = &slices[..slices.partition_point(|slice| slice.along < LONGEST_HILT)];
    let best = Stretch::best(hilt, |stretch| hilt_score(profile, stretch))?;
    let is_apart = |other: &Stretch| other.start > best.end + APART || other.end < best.start - APART;
    let rival_score = |other: &Stretch| f32::from(is_apart(other)) * hilt_score(profile, other);
    let rival =
        Stretch::best(hilt, rival_score).filter(|other| rival_score(other) > CLOSE * hilt_score(profile, &best));
    let grip_in = |stretch: Stretch| grip_on(profile, stretch, stretch.place_near(1.0, HAND_ROOM * hand));
    let under_guard = guard_above(profile, best).filter(|guard| guard - best.end > hand);
    let grip =
        under_guard.and_then(|guard| at(profile, guard - HAND_ROOM * hand / 2.0)).unwrap_or_else(|| grip_in(best));
    Some(Found { grip, rival: rival.map(|rival| grip_in(rival).point) })
}

/// The share of the length at which a guard starts, if nothing but more handle lies between it and a stretch.
fn guard_above(profile: &Profile, stretch: Stretch) -> Option<f32> {
    /// How many times as wide as the stretch a waisted or swelling handle may become, and a guard is at least.
    const SWELL: f32 = 1.7;
    const GUARD: f32 = 2.5;
    /// Its thickness as a share of its width, below which a slice is blade.
    const ROUND: f32 = 0.5;

    let is_handle =
        |it: &&Slice| it.outer.width() < SWELL * stretch.width && it.core.size.min_element() > ROUND * it.core.width();
    let above = profile.between(stretch.end, 1.0);
    let beyond = &above[above.iter().take_while(is_handle).count()..];
    let is_guarded = beyond.iter().take(2 * SMOOTHING).any(|slice| slice.outer.width() > GUARD * stretch.width);
    beyond.first().filter(|_| is_guarded).map(|slice| slice.along)
}

/// How much a stretch is like the handle of a blade.
fn hilt_score(profile: &Profile, stretch: &Stretch) -> f32 {
    /// Its thickness as a share of its width. A blade is flat, and a handle is not.
    const ROUND: Ramp = Ramp { none: 0.15, full: 0.6 };
    /// Added to that sign, so that a flat tang can still win. More makes roundness matter less.
    const FLAT_CREDIT: f32 = 0.3;
    /// The share of the length above it in which a guard is looked for.
    const TO_GUARD: f32 = 0.15;
    /// How many times as wide as the stretch the widest slice there is.
    const GUARDED: Ramp = Ramp { none: 1.0, full: 1.8 };
    /// Added to that sign, so that a knife with no guard can still win. More makes a guard matter less.
    const UNGUARDED_CREDIT: f32 = 0.5;
    /// The share of the length up to which its middle may lie at no cost.
    const USUAL_PLACE: f32 = 0.18;
    /// The share beyond that at which it scores about a third.
    const LATITUDE: f32 = 0.2;

    let roundness = |slice: &Slice| slice.core.size.min_element() / slice.core.width().max(LEAST_SIZE);
    let round = ROUND.at(median(stretch.slices.iter().map(roundness)).unwrap_or(0.0));
    let above = profile.between(stretch.end, stretch.end + TO_GUARD);
    let widest_above = above.iter().map(|slice| slice.outer.width()).fold(0.0, f32::max);
    let guarded = GUARDED.at(widest_above / stretch.width);
    let low = bell((stretch.middle() - USUAL_PLACE).max(0.0), LATITUDE);
    stretch.room(hand_share(profile)) * (FLAT_CREDIT + round) * (UNGUARDED_CREDIT + guarded) * low
}

/// The middle of the wrap, or else the plain stretch nearest to the habit.
pub fn on_shaft(profile: &Profile, habit: &Habit) -> Option<Grip> {
    /// The wrappedness, from 0 to 1, above which a stretch is held as a wrap.
    const WRAPPED: f32 = 0.5;
    /// Hand widths. A shorter wrap is held by its middle, and a longer one as near to the habit as it allows.
    const LONG_WRAP: f32 = 3.0;
    /// Hand widths of room that the hand is given, which keeps it off the ends of a stretch.
    const HAND_ROOM: f32 = 1.2;
    /// How many times as wide as the shaft a stretch is. A wrap is a little wider, and a head much wider.
    const SLIM: Ramp = Ramp { none: 3.0, full: 1.7 };
    /// Added to that sign, so that the other signs still choose where nothing is slim.
    const STOUT_CREDIT: f32 = 0.01;

    let (slices, hand) = (smoothed(profile), hand_share(profile));
    let plain = profile.plain_slices();
    let shaft_width = median(plain.iter().map(|slice| slice.core.width()))?;
    let place = |stretch: &Stretch| {
        let is_short_wrap = wrappedness(stretch, &plain, hand) > WRAPPED && stretch.share() < LONG_WRAP * hand;
        if is_short_wrap { stretch.middle() } else { stretch.place_near(habit.place, HAND_ROOM * hand) }
    };
    let score = |stretch: &Stretch| {
        let slimness = SLIM.at(stretch.width / shaft_width) + STOUT_CREDIT;
        let wrapped = wrappedness(stretch, &plain, hand);
        let latitude = habit.latitude.lerp(habit.wrap_latitude, wrapped);
        let usual = bell(place(stretch) - habit.place, latitude);
        stretch.room(hand) * slimness * (1.0 + wrapped) * usual
    };
    let best = Stretch::best(&slices, score)?;
    Some(grip_on(profile, best, place(&best)))
}

/// From 0 to 1. A wrap looks unlike most of the `plain` shaft, and is long enough for a hand.
fn wrappedness(stretch: &Stretch, plain: &[Slice], hand: f32) -> f32 {
    /// The share of the plain slices that are of another colour.
    const UNLIKE_MOST: Ramp = Ramp { none: 0.5, full: 0.65 };
    /// Hand widths. Anything shorter is a band or a collar.
    const LONG_ENOUGH: Ramp = Ramp { none: 0.5, full: 0.9 };

    let is_unlike = |slice: &&Slice| slice.look.truncate().distance(stretch.look.truncate()) > LOOK_STEP;
    let unlike = plain.iter().filter(is_unlike).count() as f32 / plain.len() as f32;
    UNLIKE_MOST.at(unlike) * ramp(stretch.share(), LONG_ENOUGH.none * hand, LONG_ENOUGH.full * hand)
}

/// The start and end, as shares of the length, of the longest even stretch that is not a wrap or a head.
pub fn plain_shaft(profile: &Profile) -> [f32; 2] {
    /// Slices left off each end of it, which may hold the edge of a fitting.
    const INSET: f32 = 1.5;
    /// The most of it that is left off each end, so that a short stretch keeps its middle half.
    const MOST_INSET: f32 = 0.25;

    let slices = smoothed(profile);
    let Some(longest) = Stretch::best(&slices, |stretch| stretch.share()) else { return [0.0, 1.0] };
    let inset = (INSET / SLICES as f32).min(MOST_INSET * longest.share());
    [longest.start + inset, longest.end - inset]
}

/// The grip at a given share of the length.
pub fn at(profile: &Profile, along: f32) -> Option<Grip> {
    let slices = smoothed(profile);
    let nearest = best_by(0..slices.len(), |&index| -(slices[index].along - along).abs())?;
    Some(grip_on(profile, Stretch::round(&slices, nearest), along))
}

fn grip_on(profile: &Profile, stretch: Stretch, along: f32) -> Grip {
    /// Hand widths either side of the grip whose slices give its centre: a little more than the hand covers.
    const CENTRING: f32 = 0.6;

    let (height, hand) = (profile.bottom + along * profile.length, hand_share(profile));
    let size = |axis: usize| median(stretch.slices.iter().map(|slice| slice.core.size[axis])).unwrap_or(0.0);
    let to_nearer_end = (along - stretch.start).min(stretch.end - along);
    let room = (2.0 * to_nearer_end).max(stretch.share().min(hand));
    let mut grip = Grip::new(size(0), size(1), room * profile.length);
    grip.point = profile.centre_near(height, CENTRING * hand * profile.length);
    grip.axis = slanted_axis(stretch, along, hand).unwrap_or(grip.axis);
    grip
}

/// The line of the handle under the hand, if that is surely not the item's own axis.
fn slanted_axis(stretch: Stretch, along: f32, hand: f32) -> Option<Vec3> {
    /// Hand widths either side of the grip whose slices give its line.
    const UNDER_HAND: f32 = 0.7;
    /// Fewer slices than this give no line worth trusting.
    const FEWEST_SLICES: usize = 6;
    /// Radians. A grip that slants less keeps the item's own axis, and one that slants more was measured wrongly.
    const SLANTS: Range<f32> = 4_f32.to_radians()..30_f32.to_radians();

    let is_under_hand = |slice: &Slice| (slice.along - along).abs() < UNDER_HAND * hand;
    let under_hand: Vec<_> = stretch.slices.iter().copied().filter(is_under_hand).collect();
    let line = centre_line(&under_hand);
    (under_hand.len() >= FEWEST_SLICES && SLANTS.contains(&line.angle_between(Vec3::Y))).then_some(line)
}
