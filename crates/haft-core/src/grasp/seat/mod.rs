//! Finds where in the palm a handle lies best, by trying places and closing the fingers on each.

mod cost;
mod palm;

use std::ops::Range;

use glam::Quat;

use super::closing::{Closing, Detail};
use super::search::{Descent, Penalty};
use super::{Hold, Style, finger};
use crate::hand::{INDEX, MIDDLE};
use crate::skeleton::cheapest;

/// Radians that a knuckle bends in a comfortable fist.
const USUAL_KNUCKLE: f32 = 0.9;
/// Millimetres that the index knuckle sits below a trigger, so that the finger reaches up a little for it.
const BELOW_TRIGGER: f32 = 14.0;

/// Millimetres that the hand may slide from its home, either way along the handle.
const SLIDE: Freedom = Freedom { most: 27.0, weight: 0.12 };
/// Radians that the handle may lean towards the wrist or away from it.
const SLANT: Freedom = Freedom { most: 0.45, weight: 8.0 };
/// Radians that it may lean into the palm or out of it.
const LIFT: Freedom = Freedom { most: 0.3, weight: 8.0 };

/// Millimetres of depth, about the line of the knuckles. The search starts from the best of them.
const FIST_DEPTHS: [f32; 3] = [-7.0, 3.0, 13.0];
/// The same for a book's spine, and for a mitten. Both hold further out, under the fingers.
const OUTER_DEPTHS: [f32; 3] = [-30.0, -15.0, 0.0];
/// The same for a hand round another, whose fingertips lie in the hollow of its palm.
const CUP_DEPTHS: [f32; 3] = [14.0, 22.0, 30.0];
/// Millimetres of depth that such a hand should have at least. With less, its fingers do not come round the front.
const SHALLOW_CUP: Penalty = Penalty { limit: 16.0, weight: 2.5 };
/// Radians that a hand on a gun may lean the way that bends its wrist, before that costs more than other leaning.
const DROOPING: Penalty = Penalty { limit: 0.05, weight: 90.0 };
/// Millimetres that a hand may slide down a gun's grip before its finger starts to fall short of the trigger.
const OFF_TRIGGER: Penalty = Penalty { limit: 4.0, weight: 0.3 };
/// Millimetres of depth and of slide, and radians of slant and of lift.
const ROUGH_SEARCH: Descent<4> = Descent { steps: [5.0, 9.0, 0.13, 0.09], rounds: 2 };
/// The same, about a seat that is nearly right.
const CLOSER_SEARCH: Descent<4> = Descent { steps: [2.5, 4.0, 0.07, 0.06], rounds: 1 };
/// The same, for the depth alone.
const DEPTH_SEARCH: Descent<4> = Descent { steps: [3.0, 0.0, 0.0, 0.0], rounds: 1 };

/// The most times that the best seat is laid, each with the knuckles as the time before left them.
const FINAL_LAYINGS: usize = 2;
/// Millimetres. A palm this near the handle's surface, once the fingers have closed, need not be laid again.
const SETTLED_PALM: f32 = 1.5;

/// Where a search for a seat starts.
#[derive(Clone, Copy)]
pub enum Approach {
    /// At the usual depths, plus so many millimetres of depth and of slide, and radians of slant.
    Afresh([f32; 3]),
    /// At the best seat so far, looking at more of the skin.
    Closer,
}

impl Approach {
    /// In the order tried. The second fresh start is out towards the fingers, which suits a handle too big for the hand.
    pub const ALL: [Self; 4] =
        [Self::Afresh([0.0; 3]), Self::Afresh([-22.0, -8.0, 0.0]), Self::Afresh([5.0, 0.0, 0.25]), Self::Closer];
}

/// One way in which a seat may stray from the plainest.
struct Freedom {
    /// How far, either way.
    most: f32,
    /// The cost of each unit, so that it strays only for a better hold.
    weight: f32,
}

impl Freedom {
    fn limited(&self, amount: f32) -> f32 {
        amount.clamp(-self.most, self.most)
    }

    fn cost(&self, amount: f32) -> f32 {
        self.weight * amount.abs()
    }
}

/// A handle's place in the hand.
#[derive(Clone, Copy)]
pub struct Seat {
    /// Millimetres from the knuckles towards the wrist.
    depth: f32,
    /// Millimetres up the handle at which the hand would rather be.
    home: f32,
    /// Millimetres by which it is moved up from there.
    slide: f32,
    /// Radians by which the handle's upper end leans away from the wrist.
    slant: f32,
    /// Radians by which its upper end leans out of the palm.
    lift: f32,
}

impl Seat {
    fn new([depth, slide, slant, lift]: [f32; 4], home: f32) -> Self {
        Self { depth, home, slide: SLIDE.limited(slide), slant: SLANT.limited(slant), lift: LIFT.limited(lift) }
    }

    fn values(self) -> [f32; 4] {
        [self.depth, self.slide, self.slant, self.lift]
    }

    /// The cost of not lying square in the hand, at its home.
    pub fn straying(self, hold: &Hold) -> f32 {
        let is_cup = hold.style == Style::Cup;
        let is_on_gun = is_cup || hold.trigger.is_some() || hold.slant > 0.0;
        let drooping = if is_on_gun { DROOPING.above(-self.slant) } else { 0.0 };
        let shallow = if is_cup { SHALLOW_CUP.below(self.depth) } else { 0.0 };
        let off_trigger = if hold.trigger.is_some() { OFF_TRIGGER.above(-self.slide) } else { 0.0 };
        SLIDE.cost(self.slide) + SLANT.cost(self.slant) + LIFT.cost(self.lift) + drooping + shallow + off_trigger
    }
}

/// Leaves the hand on the handle with its fingers closed.
/// `best` is the best seat of those found by other approaches.
pub fn seat(closing: &mut Closing, hold: &Hold, approach: Approach, best: Option<Seat>) -> Seat {
    let (seat, mut knuckles) = search(closing, hold, approach, best);
    closing.detail = Detail::FINE;
    for _ in 0..FINAL_LAYINGS {
        palm::lay(closing, seat, hold, knuckles);
        for digit in gripping(closing, hold) {
            finger::close(closing, digit, hold.slack(digit));
        }
        knuckles = knuckle_bends(closing);
        if closing.palm_gap().abs() < SETTLED_PALM {
            break;
        }
    }
    for digit in gripping(closing, hold) {
        finger::land_tip(closing, digit, hold.slack(digit));
    }
    seat
}

/// The cheapest seat, and how far the knuckles bend on it.
fn search(closing: &mut Closing, hold: &Hold, approach: Approach, best: Option<Seat>) -> (Seat, [f32; 5]) {
    let home = home(closing, hold);
    let mut knuckles = [USUAL_KNUCKLE; 5];
    let mut try_seat = |closing: &mut Closing, values: [f32; 4], to_beat: f32| {
        let seat = Seat::new(values, home);
        let straying = seat.straying(hold);
        palm::lay(closing, seat, hold, [USUAL_KNUCKLE; 5]);
        let cost = straying + cost::of_closing(closing, hold, to_beat - straying);
        if cost < to_beat {
            knuckles = knuckle_bends(closing);
        }
        cost
    };

    let (rough, finishing) = match approach {
        Approach::Afresh([deeper, slide, slant]) => {
            closing.detail = Detail::ROUGH;
            let starts = usual_depths(closing, hold).map(|depth| [depth + deeper, slide, slant, 0.0]);
            let start = cheapest(starts, |&values| try_seat(closing, values, f32::MAX)).unwrap_or_default();
            (ROUGH_SEARCH.run(start, |values, to_beat| try_seat(closing, values, to_beat)), DEPTH_SEARCH)
        }
        Approach::Closer => (best.map(Seat::values).unwrap_or_default(), CLOSER_SEARCH),
    };
    // What few samples missed shows up now, so the seat is given one more chance.
    closing.detail = Detail::MIDDLING;
    let found = finishing.run(rough, |values, to_beat| try_seat(closing, values, to_beat));
    (Seat::new(found, home), knuckles)
}

fn usual_depths(closing: &Closing, hold: &Hold) -> [f32; 3] {
    match hold.style {
        Style::Cup => CUP_DEPTHS,
        Style::Fist if !closing.is_mitten() => FIST_DEPTHS,
        _ => OUTER_DEPTHS,
    }
}

/// Millimetres up the handle at which the hand would rather be.
fn home(closing: &Closing, hold: &Hold) -> f32 {
    let knuckle = Quat::from_rotation_x(-hold.slant) * closing.hand.digits[INDEX][0].start;
    if let Some(cupped) = &hold.cupped {
        return (cupped.under_guard.y - knuckle.y) / closing.millimetre;
    }
    let Some(trigger) = hold.trigger else { return 0.0 };
    (trigger.y - knuckle.y) / closing.millimetre - BELOW_TRIGGER
}

fn knuckle_bends(closing: &Closing) -> [f32; 5] {
    closing.poses.map(|pose| pose.bends[0])
}

/// The fingers that close on the handle. A trigger finger has other work.
pub fn gripping(closing: &Closing, hold: &Hold) -> Range<usize> {
    let fingers = closing.fingers();
    if hold.trigger.is_some() && !closing.is_mitten() { MIDDLE..fingers.end } else { fingers }
}
