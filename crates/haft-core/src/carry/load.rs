//! One carried item, from frame to frame.

use std::sync::Arc;

use glam::Affine3A;

use super::drawing::{Drawing, Hands};
use super::fit::{Fit, Part};
use super::steadier::Steadier;
use super::{Action, HANDING_TIME};
use crate::easing::{Eased, between};
use crate::{Archery, BowPose, Kind, Local, Rig, Side, Stowed};

/// In arm's lengths. A second grip further than this from the shoulder is let go, not pointed at.
const FURTHEST_SECOND_GRIP: f32 = 1.12;

/// Where a carried item and its kit are this frame, in the model's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placed {
    /// `None` while it is stowed on a rig with no body, or with no free slot.
    pub item: Option<Affine3A>,
    /// The hand that has it, or is taking it.
    pub hand: Option<Side>,
    /// The other hand, while that is on its second grip or taking it.
    pub second_hand: Option<Side>,
    /// Its place on the body, which it keeps while it is drawn.
    pub home: Option<Stowed>,
    /// How a bow is bent, if it is or has been in a hand.
    pub bow: Option<BowPose>,
    /// A bow's quiver.
    pub quiver: Option<Affine3A>,
    /// That quiver's place on the body.
    pub quiver_home: Option<Stowed>,
    /// The arrow on the string, while that is held.
    pub arrow: Option<Affine3A>,
    /// True on the one frame in which the string is let go.
    pub is_loosed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Load {
    pub fit: Arc<Fit>,
    pub placed: Placed,
    /// How far it is in the right hand and in the left.
    in_hand: [Eased; 2],
    /// The same for the hand on its second grip.
    on_second_grip: [Eased; 2],
    steadier: Steadier,
    drawing: Option<Box<(Side, Drawing)>>,
}

impl Load {
    /// It starts where it is wanted.
    pub fn new(fit: Arc<Fit>, hand: Option<Side>) -> Self {
        Self {
            fit,
            placed: Placed::default(),
            in_hand: Side::BOTH.map(|side| Eased::at(hand == Some(side))),
            on_second_grip: Default::default(),
            steadier: Steadier::default(),
            drawing: None,
        }
    }

    pub fn refit(&mut self, fit: &Arc<Fit>) {
        if !Arc::ptr_eq(&self.fit, fit) {
            (self.fit, self.drawing, self.placed.bow) = (fit.clone(), None, None);
        }
    }

    /// Moves the arms to suit it. Returns what the other hand then closes on, if `is_other_free` and it is needed.
    pub fn pose_arms(
        &mut self,
        rig: &Rig,
        pose: &mut [Local],
        action: &Action,
        is_other_free: bool,
        seconds: f32,
    ) -> Option<Part> {
        for side in Side::BOTH {
            self.in_hand[side as usize].ease(self.placed.hand == Some(side), seconds / HANDING_TIME);
        }
        if self.fit.item().bow.is_some() {
            let share = (action.is_string_held && is_other_free).then(|| action.draw_share.unwrap_or(1.0));
            return self.draw(rig, pose, share, seconds).then_some(Part::String);
        }
        self.placed.second_hand = None;
        for side in Side::BOTH {
            let is_held = self.placed.hand == Some(side);
            let in_hand = self.in_hand[side as usize].get();
            if !is_held && in_hand == 0.0 {
                continue;
            }
            let Some(grasp) = self.fit.grasp(side, Part::MainGrip) else { continue };
            match (self.fit.item().kind, rig.arm(side)) {
                (Kind::Staff, Ok(arm)) if is_held => {
                    self.steadier.update(rig, pose, arm, grasp, action.is_casting, seconds);
                }
                (Kind::Gun, Ok(arm)) => {
                    let levelled = rig.held_place(pose, grasp) * grasp.levelling();
                    rig.reach(pose, arm, grasp.item(), levelled, None, in_hand);
                }
                _ => {}
            }
            let Some(second) = self.fit.grasp(side.other(), Part::SecondGrip) else { continue };
            let Ok(arm) = rig.arm(side.other()) else { continue };
            let model_from_item = rig.held_place(pose, grasp);
            let wrist = second.item().model_from_joint(model_from_item).translation;
            let stretch = wrist.distance(rig.model_from_joint(pose, arm.shoulder).translation) / rig.arm_length(arm);
            let is_wanted = is_held && is_other_free && !action.is_casting && stretch < FURTHEST_SECOND_GRIP;
            let weight = self.on_second_grip[side as usize].ease(is_wanted, seconds / HANDING_TIME);
            rig.reach(pose, arm, second.item(), model_from_item, None, weight);
            self.placed.second_hand = self.placed.second_hand.or(is_wanted.then(|| side.other()));
        }
        self.placed.second_hand.map(|_| Part::SecondGrip)
    }

    /// Returns whether the string is held.
    fn draw(&mut self, rig: &Rig, pose: &mut [Local], share: Option<f32>, seconds: f32) -> bool {
        let item = self.fit.item();
        if let Some(side) = self.placed.hand.filter(|&side| self.drawing.as_ref().is_none_or(|it| it.0 != side)) {
            let archery = self.fit.grasp(side, Part::MainGrip).and_then(|grasp| Archery::new(item, grasp, side));
            self.drawing = archery.map(|archery| Box::new((side, Drawing::new(archery))));
        }
        let Some((bow_side, drawing)) = self.drawing.as_deref_mut() else { return false };
        let grasps = self.fit.grasp(*bow_side, Part::MainGrip).zip(self.fit.grasp(bow_side.other(), Part::String));
        let Some((on_bow, on_string)) = grasps else { return false };
        let share = self.placed.hand.and(share).map(|share| if share >= 0.0 { share.min(1.0) } else { 0.0 });
        let hands = Hands { bow_side: *bow_side, on_bow, on_string };
        self.placed.bow = Some(drawing.update(rig, pose, hands, share, seconds));
        share.is_some()
    }

    /// Call it once every arm is where it will be. `worn_depth` is in the model's units.
    pub fn place(&mut self, rig: &Rig, pose: &[Local], is_string_held: bool, worn_depth: f32) {
        let on_body = |stowed: &Stowed| stowed.model_from_item(rig.model_from_joint(pose, stowed.joint()), worn_depth);
        let weights = self.in_hand.map(Eased::get);
        let stowed = self.placed.home.as_ref().filter(|_| weights[0] + weights[1] < 1.0).map(on_body);
        let (mut place, mut so_far) = (stowed, stowed.map_or(0.0, |_| 1.0 - weights[0] - weights[1]));
        for (side, weight) in Side::BOTH.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
            let held = self.fit.grasp(side, Part::MainGrip).map(|grasp| rig.held_place(pose, grasp));
            so_far += weight;
            place = held.map(|held| place.map_or(held, |before| between(before, held, weight / so_far))).or(place);
        }
        // With nowhere to go, it does not linger in a hand that is taking something else.
        self.placed.item = place.filter(|_| self.placed.home.is_some() || self.placed.hand.is_some());
        self.placed.quiver = self.placed.quiver_home.as_ref().map(on_body);
        let arrow = self.drawing.as_ref().and_then(|it| Some(self.placed.item? * it.1.archery.arrow()?));
        // A bow that is put away with its string still held shoots nothing.
        self.placed.is_loosed = std::mem::replace(&mut self.placed.arrow, arrow).is_some() && !is_string_held;
    }
}
