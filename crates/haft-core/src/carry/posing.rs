//! What one load does with the arms in a frame. First every load plans, then the trunk turns, and then each poses.

use std::ops::Add;

use glam::Quat;

use super::Outfit;
use super::drawing::Drawing;
use super::holding::{Armful, Lead, Orders};
use super::load::{InHand, Load, Practice};
use super::passage::HANDING_TIME;
use super::reading::Reading;
use crate::pose::Posture;
use crate::{Action, Aim, Archery, PartRole, Rig, Side, StanceUse};

/// Seconds to reach for a stowed item and bring it out, or to put one away and bring the hand back.
const REACHING_TIME: f32 = 0.8;
/// The same where it must also leave a scabbard, for each metre of that.
const UNSHEATHING_TIME: f32 = 0.45;
/// Seconds to stoop for an item and rise with it.
const PICKING_TIME: f32 = 1.5;

/// What a frame asks of all of a character's loads.
pub struct Cue<'a> {
    pub action: &'a Action,
    /// In the model's space.
    pub aim: Option<Aim>,
    /// In the model's units.
    pub worn_depth: f32,
    pub seconds: f32,
    /// For each hand: whether an item is wanted in it, and whether it is still busy putting one away.
    pub is_wanted: [bool; 2],
    pub is_stowing: [bool; 2],
}

impl Cue<'_> {
    #[inline]
    fn is_free(&self, side: Side) -> bool {
        !(self.is_wanted[side as usize] || self.is_stowing[side as usize])
    }
}

impl Load {
    /// Whether it has nothing to do with either arm.
    #[inline]
    pub(super) fn is_at_rest(&self) -> bool {
        self.hand.is_none()
            && self.moving.is_none()
            && self.pickup.is_none()
            && !self.in_hands.iter().any(|it| it.passage.has_begun())
    }

    /// Whether a hand is on its way to put it back, or on its way from that.
    #[inline]
    pub(super) fn is_being_stowed_by(&self, side: Side) -> bool {
        self.hand.is_none() && self.in_hands[side as usize].passage.occupies_arm() && self.reach_time(side).is_some()
    }

    #[inline]
    fn reach_time(&self, side: Side) -> Option<f32> {
        if self.pickup.is_some() {
            return Some(PICKING_TIME).filter(|_| self.outfit.has_arms());
        }
        // From one hand to the other there is no home to reach for.
        let is_handed_over = self.hand == Some(side.other()) || self.in_hands[side.other() as usize].passage.has_item();
        self.outfit.routes(self.index, side)?.item.as_ref().filter(|_| !is_handed_over)?;
        Some(REACHING_TIME + self.fit().item().sheath.map_or(0.0, |sheath| UNSHEATHING_TIME * sheath.depth))
    }

    /// Moves its clocks on and reads the clip. It turns nothing.
    pub(super) fn plan(&mut self, posture: &mut Posture, cue: &Cue) -> Lead {
        self.moving.take_if(|moving| moving.1.ease(true, cue.seconds / HANDING_TIME) == 1.0);
        let may_reach = cue.action.stance != StanceUse::Never;
        for side in Side::BOTH {
            let mut passage = self.in_hands[side as usize].passage;
            let must_wait = may_reach && cue.is_stowing[side as usize] && !passage.has_item();
            // What is picked up to be stowed is first brought to hand.
            let is_lifting = self.pickup.is_some() && passage.has_begun();
            let is_wanted = is_lifting || self.hand == Some(side) && !must_wait;
            passage.advance(is_wanted, || self.reach_time(side).filter(|_| may_reach), cue.seconds);
            self.in_hands[side as usize].passage = passage;
        }
        if self.pickup.is_some() {
            let passages = self.in_hands.each_ref().map(|it| it.passage);
            let is_forsaken = self.hand.is_none() && !passages.iter().any(|it| it.has_begun());
            self.pickup.take_if(|_| is_forsaken || passages.iter().any(|it| it.is_complete()));
        }
        if let Practice::Loaded(gun) = &mut self.practice {
            gun.advance(cue.aim.is_some() && self.hand.is_some(), cue.seconds);
        }
        let is_drawn_by_clip = self.read_archery(posture, cue);
        for side in Side::BOTH {
            let orders = Orders { is_drawn_by_clip, ..self.orders(side, cue) };
            let in_hand = &mut self.in_hands[side as usize];
            if !in_hand.passage.has_begun() {
                *in_hand = InHand::default();
            } else if let Some(armful) = armful(posture.rig, &self.outfit, self.index, side) {
                in_hand.holding.plan(posture, armful, &orders);
            }
        }
        self.advance_shot(posture.rig, is_drawn_by_clip, cue);
        if self.is_at_rest() {
            self.practice.rest();
        }
        let aiming = Side::BOTH.into_iter().filter(|&side| self.in_hands[side as usize].holding.aimed() > 0.0);
        let lead =
            |side| Some(self.in_hands[side as usize].holding.lead(self.fit().handling(side)?, &self.orders(side, cue)));
        aiming.filter_map(lead).fold(Lead::default(), Lead::add)
    }

    /// Bends the body to an item that is being picked up.
    pub(super) fn stoop(&mut self, posture: &mut Posture) {
        let (Some(pickup), fit) = (&mut self.pickup, &self.outfit.fits[self.index]) else { return };
        for side in Side::BOTH {
            let stage = self.in_hands[side as usize].passage.stage();
            if let Some((stage, it)) = stage.zip(armful(posture.rig, &self.outfit, self.index, side)) {
                pickup.stoop(posture, (it.body, it.arm), (&fit.item().grips[0], it.handling), stage);
            }
        }
    }

    /// `facing` is what became of the leads.
    pub(super) fn pose(&mut self, posture: &mut Posture, cue: &Cue, facing: Quat) {
        if let Practice::Steadied(steadier) = &mut self.practice {
            let hand = self.hand.filter(|&side| self.in_hands[side as usize].passage.is_complete());
            steadier.update(posture, &self.outfit.fits[self.index], hand, cue.action.is_casting, cue.seconds);
        }
        for side in Side::BOTH {
            if self.in_hands[side as usize].passage.has_begun() {
                self.pose_with(side, posture, cue, facing);
            }
        }
    }

    fn pose_with(&mut self, side: Side, posture: &mut Posture, cue: &Cue, facing: Quat) {
        let (rig, fit, orders) = (posture.rig, &self.outfit.fits[self.index], self.orders(side, cue));
        let Some(handling) = fit.handling(side) else { return };
        let in_hand = &mut self.in_hands[side as usize];
        let drawing = self.practice.drawing().filter(|drawing| drawing.bow_side == side);
        if !in_hand.holding.hides_clip(&orders) {
            if let Some(arm) = rig.arm_on(side).filter(|_| handling.levelling.is_some()) {
                let levelled = handling.as_meant(posture);
                posture.reach(arm, &handling.main.mount, levelled, None, orders.influence);
            }
            let must_raise = handling.aimed.is_none() || cue.action.stance == StanceUse::Never;
            drawing.into_iter().for_each(|drawing| drawing.pose_bow_arm(posture, handling, must_raise));
        }
        let layers = armful(rig, &self.outfit, self.index, side)
            .map_or([None; 2], |armful| in_hand.holding.pose(posture, armful, &orders, facing));

        let (stage, routes) = (in_hand.passage.stage(), self.outfit.routes(self.index, side));
        let wrist_from_item = stage.and_then(|stage| {
            let (limbs, in_grip) = (rig.body.as_ref().zip(rig.arm_on(side))?, handling.main.mount.joint_from_item);
            if let Some(pickup) = &self.pickup {
                return Some(pickup.follow(posture, limbs, (self.fit().item(), in_grip), stage));
            }
            let home = self.at_home(posture, |homes| &homes.item, cue.worn_depth)?;
            Some(routes?.item.as_ref()?.follow(posture, limbs, home, in_grip, stage))
        });
        let quiver = drawing.filter(|drawing| drawing.is_fetching()).and_then(|_| {
            let (route, quiver_from_arrow) = routes?.arrow.as_ref()?;
            Some((route, self.at_home(posture, |homes| &homes.quiver, cue.worn_depth)? * *quiver_from_arrow))
        });

        let in_hand = &mut self.in_hands[side as usize];
        in_hand.wrist_from_item = wrist_from_item.filter(|_| in_hand.passage.has_item());
        match (self.practice.drawing_mut(), rig.arm_on(side.other())) {
            (Some(drawing), _) if drawing.bow_side == side => {
                drawing.pose_string(posture, handling, &layers, quiver, cue.seconds)
            }
            (None, Some(other_arm)) => {
                // A clip that is swinging it in one hand has its own use for the other.
                let is_swung = in_hand.holding.reading() == Reading::Busy
                    && !in_hand.holding.is_taken()
                    && cue.action.stance == StanceUse::Auto;
                let is_there = self.hand == Some(side) && orders.influence == 1.0;
                let is_offered = is_there && cue.is_free(side.other()) && !cue.action.is_casting && !is_swung;
                let pumped =
                    if let Practice::Loaded(gun) = &self.practice { gun.firing.travel(PartRole::Pump) } else { 0.0 };
                in_hand.lending.update(posture, other_arm, handling, &layers, (is_offered, pumped), cue.seconds);
            }
            _ => {}
        }
        if let Practice::Loaded(gun) = &mut self.practice
            && gun.reloading.is_showing()
        {
            let other = rig.arm_on(side.other()).filter(|_| cue.is_free(side.other()));
            let influence = if cue.action.stance == StanceUse::Never { 0.0 } else { orders.influence };
            gun.reloading.pose(posture, handling, side, other.map(|arm| (arm, in_hand.lending.is_on_grip)), influence);
        }
    }

    #[inline]
    fn orders(&self, side: Side, cue: &Cue) -> Orders {
        let (is_held, drawing) = (self.hand == Some(side), self.practice.drawing());
        Orders {
            aim: cue.aim.filter(|_| is_held),
            stance: cue.action.stance,
            is_raised: is_held && drawing.is_some_and(Drawing::is_engaged),
            is_drawn_by_clip: false,
            pull: drawing.map_or(1.0, Drawing::drawn),
            influence: self.in_hands[side as usize].passage.influence(),
            seconds: cue.seconds,
        }
    }

    /// Returns whether it is a bow that the clip is drawing.
    #[inline]
    fn read_archery(&mut self, posture: &mut Posture, cue: &Cue) -> bool {
        let (holder, fit) = (self.holder(), &self.outfit.fits[self.index]);
        let Practice::Strung(drawing) = &mut self.practice else { return false };
        if let Some(side) = holder.filter(|&side| drawing.as_ref().as_ref().is_none_or(|it| it.bow_side != side)) {
            let archery = fit.handling(side).and_then(|handling| Archery::new(fit.item(), &handling.main.grasp, side));
            **drawing = archery.map(|archery| Drawing::new(archery, side));
        }
        let Some(drawing) = drawing.as_mut() else { return false };
        let side = drawing.bow_side;
        let Some(handling) = fit.handling(side).filter(|handling| handling.other.is_some()) else { return false };
        let is_held =
            cue.action.is_string_held && self.hand == Some(side) && holder == Some(side) && cue.is_free(side.other());
        let share = cue.action.draw_share.map_or(1.0, |share| if share >= 0.0 { share.min(1.0) } else { 0.0 });
        drawing.read(posture, handling, is_held.then_some(share), cue.aim.is_some())
    }

    #[inline]
    fn advance_shot(&mut self, rig: &Rig, is_drawn_by_clip: bool, cue: &Cue) {
        let Some(drawing) = self.practice.drawing_mut() else { return };
        let side = drawing.bow_side;
        let has_stance = armful(rig, &self.outfit, self.index, side).is_some_and(|it| it.handling.aimed.is_some());
        if has_stance && cue.action.stance != StanceUse::Never {
            let holding = &self.in_hands[side as usize].holding;
            let may_fetch = self.outfit.routes(self.index, side).is_some_and(|routes| routes.arrow.is_some());
            let is_archery = holding.reading() == Reading::Holds;
            drawing.advance(is_archery, may_fetch, is_archery || holding.aimed() == 1.0, cue.seconds);
        } else {
            drawing.advance(is_drawn_by_clip, false, true, cue.seconds);
        }
    }
}

/// `None` where only the clip has any say.
#[inline]
fn armful<'a>(rig: &'a Rig, outfit: &'a Outfit, index: usize, side: Side) -> Option<Armful<'a>> {
    let fit = &outfit.fits[index];
    let body = rig.body.as_ref().filter(|_| fit.has_stances())?;
    Some(Armful { body, arm: rig.arm_on(side)?, handling: fit.handling(side)?, quivers: outfit.quivers() })
}
