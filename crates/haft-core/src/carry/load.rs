//! One carried item, from frame to frame.

use std::sync::Arc;

use super::HANDING_TIME;
use super::drawing::{Drawing, Hands};
use super::fit::{Fit, Handhold, Held};
use super::outfit::{Homes, Outfit};
use super::steadier::Steadier;
use crate::easing::Eased;
use crate::item::habits::Manner;
use crate::pose::{Posture, Similarity};
use crate::{Action, Archery, BowPose, ItemId, Side, Stowed};

/// In arm's lengths. A second grip further than this from the shoulder is let go, not pointed at.
const FURTHEST_SECOND_GRIP: f32 = 1.12;

/// Where a load is this frame, in the model's space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Whereabouts {
    /// `None` while it is stowed on a rig with no body, or with no free slot.
    pub item: Option<Similarity>,
    pub quiver: Option<Similarity>,
    /// The arrow on the string, while that is held.
    pub arrow: Option<Similarity>,
}

#[derive(Clone, Debug)]
pub struct Load {
    pub id: ItemId,
    /// Which of a character's loads it is, even if the game gives it another id.
    pub serial: u32,
    outfit: Arc<Outfit>,
    /// Into the outfit.
    index: usize,
    /// The hand that has it, or is taking it.
    pub hand: Option<Side>,
    /// The other hand, while that is on its second grip or taking it.
    pub second_hand: Option<Side>,
    /// How far it is in the right hand and in the left.
    in_hand: [Eased; 2],
    /// The same for the hand on its second grip.
    on_second_grip: [Eased; 2],
    practice: Practice,
    /// The homes that it is leaving, since another item came or went, and how far it has got.
    moving: Option<Box<(Homes, Eased)>>,
}

/// What an item's [`Manner`] has to remember.
#[derive(Clone, Debug)]
enum Practice {
    Swung,
    Levelled,
    Steadied(Box<Steadier>),
    /// Empty until the bow is first in a hand.
    Strung(Box<Option<Drawing>>),
}

impl Practice {
    fn of(fit: &Fit) -> Self {
        match fit.item().kind.habits().manner {
            _ if fit.item().bow.is_some() => Self::Strung(Box::default()),
            Manner::Levelled => Self::Levelled,
            Manner::Steadied => Self::Steadied(Box::default()),
            Manner::Swung => Self::Swung,
        }
    }
}

impl Load {
    /// It starts where it is wanted.
    pub(super) fn new(serial: u32, outfit: &Arc<Outfit>, index: usize, hand: Option<Side>) -> Self {
        Self {
            id: ItemId::default(),
            serial,
            outfit: outfit.clone(),
            index,
            hand,
            second_hand: None,
            in_hand: Side::BOTH.map(|side| Eased::at(hand == Some(side))),
            on_second_grip: Default::default(),
            practice: Practice::of(&outfit.fits[index]),
            moving: None,
        }
    }

    #[inline]
    pub fn fit(&self) -> &Arc<Fit> {
        &self.outfit.fits[self.index]
    }

    /// `None` until it has been solved.
    #[inline]
    pub fn homes(&self) -> Option<&Homes> {
        Some(&self.outfit.homes()?[self.index])
    }

    #[inline]
    pub fn is_ready(&self) -> bool {
        self.homes().is_some()
    }

    /// Whether it has left every hand.
    pub fn is_put_away(&self) -> bool {
        self.hand.is_none() && self.in_hand == [Eased::at(false); 2]
    }

    /// An item that was rebuilt starts afresh, and waits for its new fit.
    pub(super) fn refit(&mut self, outfit: &Arc<Outfit>, index: usize) {
        if !Arc::ptr_eq(self.fit(), &outfit.fits[index]) {
            (self.outfit, self.index) = (outfit.clone(), index);
            (self.practice, self.moving) = (Practice::of(self.fit()), None);
        }
    }

    /// `outfit` is solved, and has the same fit at `index`.
    pub(super) fn move_into(&mut self, outfit: &Arc<Outfit>, index: usize) {
        let before = self.homes().copied();
        (self.outfit, self.index) = (outfit.clone(), index);
        if let Some(before) = before.filter(|before| Some(before) != self.homes()) {
            self.moving = Some(Box::new((before, Eased::at(false))));
        }
    }

    /// How a bow is bent, if it is or has been in a hand.
    #[inline]
    pub fn bent(&self) -> Option<BowPose> {
        Some(self.drawing()?.bent)
    }

    #[inline]
    fn drawing(&self) -> Option<&Drawing> {
        if let Practice::Strung(drawing) = &self.practice { drawing.as_ref().as_ref() } else { None }
    }

    /// Moves the arms to suit it. Returns what the other hand then closes on, if `is_other_free` and it is needed.
    pub(super) fn pose_arms(
        &mut self,
        posture: &mut Posture,
        action: &Action,
        is_other_free: bool,
        seconds: f32,
    ) -> Option<Handhold> {
        let step = seconds / HANDING_TIME;
        self.moving.take_if(|moving| moving.1.ease(true, step) == 1.0);
        for side in Side::BOTH {
            self.in_hand[side as usize].ease(self.hand == Some(side), step);
        }
        let fit = &self.outfit.fits[self.index];
        match &mut self.practice {
            Practice::Strung(drawing) => {
                let share = (action.is_string_held && is_other_free).then(|| action.draw_share.unwrap_or(1.0));
                return draw(drawing, fit, self.hand, posture, share, seconds).then_some(Handhold::String);
            }
            Practice::Steadied(steadier) => steadier.update(posture, fit, self.hand, action.is_casting, seconds),
            Practice::Levelled | Practice::Swung => {}
        }
        self.second_hand = None;
        for side in Side::BOTH {
            let (is_held, in_hand) = (self.hand == Some(side), self.in_hand[side as usize].get());
            let on_second_grip = &mut self.on_second_grip[side as usize];
            let main = (is_held || in_hand > 0.0).then(|| fit.held(side, Handhold::MainGrip)).flatten();
            let Some(main) = main else {
                *on_second_grip = Eased::at(false);
                continue;
            };
            if let (Practice::Levelled, Some(arm)) = (&self.practice, posture.rig.arm_on(side)) {
                let levelled = posture.on(&main.mount) * main.grasp.levelling();
                posture.reach(arm, &main.mount, levelled, None, in_hand);
            }
            let is_offered = is_held && is_other_free && !action.is_casting;
            if lend_hand(posture, fit, main, side.other(), is_offered, on_second_grip, step) {
                self.second_hand = Some(side.other());
            }
        }
        self.second_hand.map(|_| Handhold::SecondGrip)
    }

    /// Ask once every arm is where it will be. `worn_depth` is in the model's units.
    #[inline]
    pub fn whereabouts(&self, posture: &mut Posture, worn_depth: f32) -> Whereabouts {
        let Some(homes) = self.homes() else { return Whereabouts::default() };
        let on_body = |posture: &mut Posture, home: fn(&Homes) -> &Option<Stowed>| {
            let place = home(homes).as_ref()?.on(posture, worn_depth);
            let leaving = self.moving.as_ref().and_then(|moving| Some((home(&moving.0).as_ref()?, moving.1.get())));
            Some(leaving.map_or(place, |(before, share)| before.on(posture, worn_depth).towards(place, share)))
        };
        let weights = self.in_hand.map(Eased::get);
        let on_body_weight = 1.0 - weights[0] - weights[1];
        let mut item = (on_body_weight > 0.0).then(|| on_body(posture, |homes| &homes.item)).flatten();
        let mut so_far = if item.is_some() { on_body_weight } else { 0.0 };
        for (side, weight) in Side::BOTH.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
            let Some(held) = self.fit().held(side, Handhold::MainGrip) else { continue };
            let in_hand = posture.on(&held.mount);
            so_far += weight;
            item = Some(item.map_or(in_hand, |before| before.towards(in_hand, weight / so_far)));
        }
        // With nowhere to go, it does not linger in a hand that is taking something else.
        let item = item.filter(|_| homes.item.is_some() || self.hand.is_some());
        let arrow = self.drawing().and_then(|drawing| Some(item? * drawing.bow_from_arrow?));
        Whereabouts { item, quiver: on_body(posture, |homes| &homes.quiver), arrow }
    }
}

/// Brings the hand on `side` to or from the second grip. Returns whether it is wanted there.
fn lend_hand(
    posture: &mut Posture,
    fit: &Fit,
    main: &Held,
    side: Side,
    is_offered: bool,
    weight: &mut Eased,
    step: f32,
) -> bool {
    let Some((second, arm)) = fit.held(side, Handhold::SecondGrip).zip(posture.rig.arm_on(side)) else { return false };
    let model_from_item = posture.on(&main.mount);
    let wrist = (model_from_item * second.mount.joint_from_item.inverse()).translation;
    let is_wanted = is_offered && wrist.distance(posture.at(arm.links[0])) < FURTHEST_SECOND_GRIP * arm.length;
    posture.reach(arm, &second.mount, model_from_item, None, weight.ease(is_wanted, step));
    is_wanted
}

/// Returns whether the string is held.
fn draw(
    drawing: &mut Option<Drawing>,
    fit: &Fit,
    hand: Option<Side>,
    posture: &mut Posture,
    share: Option<f32>,
    seconds: f32,
) -> bool {
    if let Some(side) = hand.filter(|&side| drawing.as_ref().is_none_or(|drawing| drawing.bow_side != side)) {
        let archery = fit.held(side, Handhold::MainGrip).and_then(|held| Archery::new(fit.item(), &held.grasp, side));
        *drawing = archery.map(|archery| Drawing::new(archery, side));
    }
    let Some(drawing) = drawing else { return false };
    let on_bow = fit.held(drawing.bow_side, Handhold::MainGrip);
    let Some((on_bow, on_string)) = on_bow.zip(fit.held(drawing.bow_side.other(), Handhold::String)) else {
        return false;
    };
    let share = hand.and(share).map(|share| if share >= 0.0 { share.min(1.0) } else { 0.0 });
    drawing.update(posture, Hands { on_bow: &on_bow.mount, on_string: &on_string.mount }, share, seconds);
    share.is_some()
}
