//! One carried item, from frame to frame: which it is, where its home is, and where it has got to.

use std::sync::Arc;

use super::drawing::{Drawing, Shot};
use super::fit::Fit;
use super::gun::Gunplay;
use super::holding::Holding;
use super::lending::Lending;
use super::outfit::{Homes, Outfit};
use super::passage::Passage;
use super::pickup::Pickup;
use super::steadier::Steadier;
use crate::easing::Eased;
use crate::item::habits::Manner;
use crate::pose::{Posture, Similarity};
use crate::stance::Stage;
use crate::{BowPose, Grasp, ItemId, Side, Stowed};

/// Where a load is this frame, in the model's space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Whereabouts {
    /// `None` while it is stowed on a rig with no body, or with no free slot.
    pub item: Option<Similarity>,
    pub quiver: Option<Similarity>,
    pub scabbard: Option<Similarity>,
    /// Where a shot would leave from, while the string is held.
    pub arrow: Option<Similarity>,
    /// One of the quiver's arrows, on its way to the string.
    pub fetched: Option<Similarity>,
}

#[derive(Clone, Debug)]
pub struct Load {
    pub id: ItemId,
    /// Which of a character's loads it is, even if the game gives it another id.
    pub serial: u32,
    pub(super) outfit: Arc<Outfit>,
    /// Into the outfit.
    pub(super) index: usize,
    /// The hand that has it, or is taking it.
    pub hand: Option<Side>,
    /// For the right hand and the left.
    pub(super) in_hands: [InHand; 2],
    pub(super) practice: Practice,
    /// The homes that it is leaving, since another item came or went, and how far it has got.
    pub(super) moving: Option<Box<(Homes, Eased)>>,
    /// Until a hand has brought it from where it lay.
    pub(super) pickup: Option<Box<Pickup>>,
    /// Its fit's, kept here as every frame asks.
    has_scabbard: bool,
}

/// A load and one hand.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InHand {
    pub passage: Passage,
    pub holding: Holding,
    /// Of the other hand.
    pub lending: Lending,
    /// While the hand is bringing it along its route, and it is not yet in its grip.
    pub wrist_from_item: Option<Similarity>,
}

/// What an item's [`Manner`] has to remember.
#[derive(Clone, Debug)]
pub(super) enum Practice {
    Nothing,
    Steadied(Box<Steadier>),
    /// Empty until the bow is first in a hand.
    Strung(Box<Option<Drawing>>),
    Loaded(Box<Gunplay>),
}

impl Practice {
    fn of(fit: &Fit) -> Self {
        match fit.item().kind.habits().manner {
            _ if fit.item().bow.is_some() => Self::Strung(Box::default()),
            Manner::Steadied => Self::Steadied(Box::default()),
            Manner::Levelled => Self::Loaded(Gunplay::new(fit.item()).into()),
            Manner::Swung => Self::Nothing,
        }
    }

    /// Forgets whatever was going on, as the item has been put away.
    pub fn rest(&mut self) {
        match self {
            Self::Nothing => {}
            Self::Loaded(gun) => gun.advance(false, f32::INFINITY),
            Self::Steadied(steadier) => **steadier = Steadier::default(),
            Self::Strung(drawing) => drawing.iter_mut().for_each(Drawing::put_away),
        }
    }

    #[inline]
    pub fn drawing(&self) -> Option<&Drawing> {
        if let Self::Strung(drawing) = self { drawing.as_ref().as_ref() } else { None }
    }

    #[inline]
    pub fn drawing_mut(&mut self) -> Option<&mut Drawing> {
        if let Self::Strung(drawing) = self { drawing.as_mut().as_mut() } else { None }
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
            in_hands: Side::BOTH.map(|side| InHand { passage: Passage::at(hand == Some(side)), ..InHand::default() }),
            practice: Practice::of(&outfit.fits[index]),
            moving: None,
            pickup: None,
            has_scabbard: outfit.fits[index].item().scabbard.is_some(),
        }
    }

    /// Has it start from where it lies instead.
    pub(super) fn lying(self, pickup: Pickup) -> Self {
        Self { pickup: Some(pickup.into()), in_hands: Default::default(), ..self }
    }

    #[inline]
    pub fn gun(&self) -> Option<&Gunplay> {
        if let Practice::Loaded(gun) = &self.practice { Some(gun) } else { None }
    }

    #[inline]
    pub fn gun_mut(&mut self) -> Option<&mut Gunplay> {
        if let Practice::Loaded(gun) = &mut self.practice { Some(gun) } else { None }
    }

    pub fn is_being_picked_up(&self) -> bool {
        self.pickup.is_some()
    }

    /// How far it is in a hand, from 0 to 1.
    pub fn held(&self) -> f32 {
        self.in_hands.iter().map(|it| it.passage.brought()).sum::<f32>().min(1.0)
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

    /// The hand that it moves with. Of two, it is the one that it is passing to.
    #[inline]
    pub fn holder(&self) -> Option<Side> {
        let has_it = |&side: &Side| self.in_hands[side as usize].passage.has_item();
        self.hand.filter(has_it).or_else(|| Side::BOTH.into_iter().find(has_it))
    }

    /// The other hand, while that is on its second grip or taking it.
    #[inline]
    pub fn second_hand(&self) -> Option<Side> {
        self.hand.filter(|&side| self.in_hands[side as usize].lending.is_on_grip).map(Side::other)
    }

    /// What it would have a hand close into.
    #[inline]
    pub(super) fn grasp(&self, side: Side) -> Option<&Arc<Grasp>> {
        if self.in_hands[side as usize].passage.is_gripping(self.hand == Some(side)) && self.is_ready() {
            let handling = self.fit().handling(side)?;
            let on_trigger = self.gun().and_then(|gun| handling.trigger_grasps.get(gun.firing.finger_step()));
            return on_trigger.or(Some(&handling.main.grasp));
        }
        if let Some(is_closed) = self.gun().and_then(|gun| gun.reloading.fingers()) {
            let plan = self.fit().handling(side.other()).filter(|_| is_closed && self.hand == Some(side.other()))?;
            return Some(&plan.reload.as_ref()?.held.grasp);
        }
        let is_on_string = self.practice.drawing().is_some_and(|it| it.bow_side != side && it.is_hooked());
        let handling =
            (is_on_string || self.second_hand() == Some(side)).then(|| self.fit().handling(side.other()))??;
        Some(&handling.other.as_ref()?.grasp)
    }

    /// An item that was rebuilt starts afresh, and waits for its new fit. One whose attachments changed goes on with its
    /// old fit until then.
    pub(super) fn refit(&mut self, outfit: &Arc<Outfit>, index: usize, is_same_item: bool) {
        if !(Arc::ptr_eq(self.fit(), &outfit.fits[index]) || is_same_item) {
            *self = Self::new(self.serial, outfit, index, self.hand);
        }
    }

    /// `outfit` is solved, and has the same item at `index`. Returns whether a hand must now hold that in another way.
    pub(super) fn move_into(&mut self, outfit: &Arc<Outfit>, index: usize) -> bool {
        let before = self.homes().copied();
        let is_refitted = before.is_some() && self.hand.is_some() && !Arc::ptr_eq(self.fit(), &outfit.fits[index]);
        (self.outfit, self.index) = (outfit.clone(), index);
        if let Some(before) = before.filter(|before| Some(before) != self.homes()) {
            self.moving = Some(Box::new((before, Eased::at(false))));
        }
        is_refitted
    }

    /// How a bow is bent, if it is or has been in a hand.
    #[inline]
    pub fn bent(&self) -> Option<BowPose> {
        Some(self.practice.drawing()?.bent)
    }

    #[inline]
    pub fn shot(&self) -> Shot {
        self.practice.drawing().map_or(Shot::None, |drawing| drawing.shot)
    }

    /// Where the item or its quiver is when stowed. `worn_depth` is in the model's units.
    #[inline]
    pub(super) fn at_home(
        &self,
        posture: &mut Posture,
        home: fn(&Homes) -> &Option<Stowed>,
        worn_depth: f32,
    ) -> Option<Similarity> {
        let place = home(self.homes()?).as_ref()?.on(posture, worn_depth);
        let leaving = self.moving.as_ref().and_then(|moving| Some((home(&moving.0).as_ref()?, moving.1.get())));
        Some(leaving.map_or(place, |(before, share)| before.on(posture, worn_depth).towards(place, share)))
    }

    /// Ask once every arm is where it will be.
    #[inline]
    pub fn whereabouts(&self, posture: &mut Posture, worn_depth: f32) -> Whereabouts {
        let lying = self.pickup.as_ref().map(|pickup| pickup.model_from_item);
        let Some(homes) = self.homes() else { return Whereabouts { item: lying, ..Whereabouts::default() } };
        let mut weights =
            self.in_hands.each_ref().map(|it| if it.wrist_from_item.is_some() { 1.0 } else { it.passage.brought() });
        let needs_home = weights[0] + weights[1] < 1.0 || self.has_scabbard;
        let home = needs_home.then(|| self.at_home(posture, |homes| &homes.item, worn_depth)).flatten();
        let scabbard = home.filter(|_| self.has_scabbard).map(|home| self.scabbard_from(home));
        let mut item = lying.or_else(|| Some(self.unsheathed(home?, &mut weights)));
        let on_body_weight = 1.0 - weights[0] - weights[1];
        item = item.filter(|_| on_body_weight > 0.0);
        let mut so_far = if item.is_some() { on_body_weight } else { 0.0 };
        for (side, weight) in Side::BOTH.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
            let Some(mount) = self.fit().handling(side).map(|handling| &handling.main.mount) else { continue };
            let wrist_from_item = self.in_hands[side as usize].wrist_from_item.unwrap_or(mount.joint_from_item);
            let in_hand = posture.place(mount.link).unscaled() * wrist_from_item;
            so_far += weight;
            item = Some(item.map_or(in_hand, |before| before.towards(in_hand, weight / so_far)));
        }
        // With nowhere to go, it does not linger in a hand that is taking something else.
        let item = item.filter(|_| homes.item.is_some() || self.hand.is_some());
        let drawing = self.practice.drawing().filter(|drawing| drawing.shot != Shot::None);
        let fetched = drawing.and_then(|drawing| {
            let (arm, wrist_from_arrow) = posture.rig.arm_on(drawing.bow_side.other()).zip(drawing.wrist_from_arrow)?;
            Some(posture.place(arm.links[2]).unscaled() * wrist_from_arrow)
        });
        let arrow = drawing.zip(item).map(|(drawing, bow)| bow * drawing.bow_from_arrow);
        let quiver = self.at_home(posture, |homes| &homes.quiver, worn_depth);
        Whereabouts { item, quiver, scabbard, arrow, fetched }
    }

    /// It gives way to a hand that is drawing from it.
    #[inline]
    fn scabbard_from(&self, home: Similarity) -> Similarity {
        let given = Side::BOTH.into_iter().find_map(|side| {
            let stage = self.in_hands[side as usize].passage.stage().filter(|_| self.pickup.is_none())?;
            Some(self.outfit.routes(self.index, side)?.item.as_ref()?.scabbard_at(stage))
        });
        given.map_or(home, |home_from_scabbard| home * home_from_scabbard)
    }

    /// An item that passes to a hand with no reach still leaves by the mouth first, so its hands' `weights` wait.
    #[inline]
    fn unsheathed(&self, home: Similarity, weights: &mut [f32; 2]) -> Similarity {
        let brought = weights[0] + weights[1];
        let is_passing = self.has_scabbard && brought > 0.0 && brought < 1.0;
        let Some(sheath) = is_passing.then(|| self.fit().item().sheath).flatten() else { return home };
        let [out, onwards] = Stage::Laden(brought).unsheathed();
        *weights = weights.map(|weight| weight * onwards / brought);
        home * sheath.drawn(out)
    }
}
