//! Everything that one character carries, posed each frame from its animation and a little game state.

mod drawing;
mod fit;
mod hands;
mod load;
mod stance;
mod steadier;

use std::sync::Arc;

pub use self::fit::Fit;
use self::fit::Part;
pub use self::hands::Place;
use self::hands::{Fingers, share_hands};
use self::load::Load;
pub use self::load::Placed;
use crate::{Grasp, Item, Local, Rig, Side, Slot};

/// Seconds for an item to pass between its slot and a hand, and for the fingers to close or open.
const HANDING_TIME: f32 = 0.25;
/// Metres a second at which slung items give way to something worn.
const GIVING_WAY: f32 = 1.0;

/// What a character is doing with what it carries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// Whether the free hand has a drawn bow's string.
    pub is_string_held: bool,
    /// How much of the draw is made, from 0 to 1. By default, all that the clip makes, or else a full one.
    pub draw_share: Option<f32>,
    /// While a spell is cast, a staff is held still and a second hand leaves its grip.
    pub is_casting: bool,
    /// Metres by which something worn, such as a glider pack, stands off the back.
    pub worn_depth: f32,
}

/// One character's items. Each frame, after animation, call [`Carrier::place`] and then [`Carrier::close_fingers`].
#[derive(Clone, Debug)]
pub struct Carrier {
    rig: Arc<Rig>,
    main: Side,
    loads: Vec<Load>,
    fingers: [Fingers; 2],
    /// `None` until the first frame, in which nothing blends.
    worn_depth: Option<f32>,
}

impl Carrier {
    /// A character that carries nothing.
    pub fn new(rig: Arc<Rig>) -> Self {
        Self { rig, main: Side::Right, loads: Vec::new(), fingers: Default::default(), worn_depth: None }
    }

    /// Says what is carried, whenever that changes. `main` is the dominant hand.
    ///
    /// An item that was carried before blends to its new place, and one that finds no free hand is stowed. Slots go in
    /// the order given, and an item keeps its slot while it is drawn.
    pub fn carry(&mut self, items: &[(Arc<Fit>, Place)], main: Side) {
        let wishes = Vec::from_iter(items.iter().map(|(fit, place)| (&**fit.item(), *place)));
        let hands = share_hands(&wishes, main, Side::BOTH.map(|side| self.rig.hand(side).is_ok()));
        let mut worn: (Vec<&Item>, Vec<_>) = Default::default();
        for (fit, _) in items {
            let parts = std::iter::once(&**fit.item()).chain(fit.item().quiver.as_deref());
            worn.extend(parts.zip(&fit.clearances[main as usize]));
        }
        let clearance =
            |index: usize, slot: Slot, measure: &dyn Fn() -> f32| *worn.1[index][slot as usize].get_or_init(measure);
        let mut slots = self.rig.stow_remembering(&worn.0, main, clearance).unwrap_or_default().into_iter();

        let mut before = std::mem::take(&mut self.loads);
        for ((fit, _), hand) in items.iter().zip(hands) {
            let kept = before.iter().position(|load| load.fit.item().name == fit.item().name);
            let mut load = kept.map_or_else(|| Load::new(fit.clone(), hand), |kept| before.remove(kept));
            load.refit(fit);
            (load.placed.hand, load.placed.home) = (hand, slots.next().flatten());
            load.placed.quiver_home = fit.item().quiver.as_ref().and_then(|_| slots.next()?);
            self.loads.push(load);
        }
        self.main = main;
    }

    /// For a character with no clip: moves its arms so that both hands can be on a drawn bow or a two-handed item. Call
    /// it on the reference pose, before [`Carrier::place`].
    pub fn take_stance(&self, pose: &mut [Local], action: &Action) {
        for side in Side::BOTH.into_iter().filter(|side| self.load_in(side.other()).is_none()) {
            let Some(Load { fit, .. }) = self.load_in(side).map(|load| &self.loads[load]) else { continue };
            match fit.item().bow {
                Some(_) if action.is_string_held => stance::archer(&self.rig, pose, fit, side),
                Some(_) => None,
                None => stance::two_handed(&self.rig, pose, fit, side),
            };
        }
    }

    /// Steadies a staff, levels a gun, brings a second hand to its grip or to the string, and places every item.
    ///
    /// It reads the joints from the wrists up to the root, and turns only shoulders, elbows and wrists. `seconds` have
    /// passed since the last call.
    pub fn place(&mut self, pose: &mut [Local], action: &Action, seconds: f32) {
        let seconds = if self.worn_depth.is_some() { seconds } else { f32::INFINITY };
        let (was, step) = (self.worn_depth.unwrap_or(0.0), GIVING_WAY * seconds.max(0.0));
        let worn_depth = *self.worn_depth.insert(action.worn_depth.max(0.0).clamp(was - step, was + step));

        let mut grips = Side::BOTH.map(|side| self.load_in(side).map(|load| (load, Part::MainGrip)));
        for (index, load) in self.loads.iter_mut().enumerate() {
            let other = load.placed.hand.map(Side::other).filter(|&other| grips[other as usize].is_none());
            if let Some((part, other)) = load.pose_arms(&self.rig, pose, action, other.is_some(), seconds).zip(other) {
                grips[other as usize] = Some((index, part));
            }
        }
        for (side, grip) in Side::BOTH.into_iter().zip(grips) {
            let wanted = grip.and_then(|(load, part)| self.loads[load].fit.grasp(side, part));
            self.fingers[side as usize].ease(wanted, seconds / HANDING_TIME);
        }
        for load in &mut self.loads {
            load.place(&self.rig, pose, action.is_string_held, worn_depth * self.rig.item_scale());
        }
    }

    /// Replaces one hand's fingers. It may be skipped for a character that is too small to see.
    pub fn close_fingers(&self, pose: &mut [Local], side: Side) {
        self.fingers[side as usize].apply(pose);
    }

    /// The grasp that a hand has fully closed into, if its fingers then owe nothing to the pose. An engine need not
    /// read them before [`Carrier::close_fingers`].
    pub fn settled_grasp(&self, side: Side) -> Option<&Arc<Grasp>> {
        self.fingers[side as usize].settled()
    }

    /// Whether a hand's fingers are wholly the clip's.
    pub fn is_open(&self, side: Side) -> bool {
        self.fingers[side as usize].is_open()
    }

    /// Each item and where it is, in the order that they were given.
    pub fn placed(&self) -> impl Iterator<Item = (&Arc<Item>, &Placed)> {
        self.loads.iter().map(|load| (load.fit.item(), &load.placed))
    }

    /// The hand that a spell leaves from: one with no item of its own, and the dominant one if both are empty.
    pub fn casting_hand(&self) -> Option<Side> {
        let is_empty = |&side: &Side| self.rig.hand(side).is_ok() && self.load_in(side).is_none();
        [self.main, self.main.other()].into_iter().find(is_empty)
    }

    fn load_in(&self, side: Side) -> Option<usize> {
        self.loads.iter().position(|load| load.placed.hand == Some(side))
    }
}
