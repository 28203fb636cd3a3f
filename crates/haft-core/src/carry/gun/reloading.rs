//! A reload. The gun comes in, and the other hand takes the magazine out, fetches another from the belt and seats it.

use std::ops::Range;

use glam::Vec3A;

use super::ReloadPlan;
use crate::Happened;
use crate::carry::handling::Handling;
use crate::carry::holding::Layer;
use crate::easing::{Eased, smoothstep};
use crate::pose::{Posture, Similarity};
use crate::stance::glance;
use crate::{Arm, Side};

// Shares of a reload's time.
const COMING: f32 = 0.17;
const PULLING: Range<f32> = 0.18..0.28;
const GOING: Range<f32> = 0.26..0.46;
const LET_GO: f32 = 0.31;
const FETCHED: f32 = 0.48;
const BRINGING: Range<f32> = 0.5..0.72;
const PUSHING: Range<f32> = 0.72..0.8;
const LEAVING: f32 = 1.0 - COMING;
/// By how much the fingers close before they have anything, so that they are shut in time.
const CLOSING_EARLY: f32 = 0.1;
/// The share of the way to the belt in which a magazine passes wholly from the well to the hand.
const HANDING: f32 = 0.25;

pub const MOMENTS: [(f32, Happened); 5] = [
    (PULLING.start, Happened::MagazineOut),
    (LET_GO, Happened::MagazineDropped),
    (FETCHED, Happened::MagazineFetched),
    (PUSHING.end, Happened::MagazineSeated),
    (1.0, Happened::Reloaded),
];

#[derive(Clone, Debug, Default)]
pub struct Reloading {
    /// Seconds for the whole of it.
    time: f32,
    /// From 0 to 1. It stays where a cancelled one stopped, for the hand to come back from.
    progress: f32,
    is_under_way: bool,
    /// How many of the [`MOMENTS`] the game has been told of.
    told: usize,
    is_cancel_untold: bool,
    /// Its say over the arms.
    weight: Eased,
    /// What takes the magazine's points from rest to where they are, in the item frame. A scale of 0 hides it.
    pub magazine: Option<Similarity>,
    /// Whether the other hand has a part in it.
    has_hand: bool,
}

impl Reloading {
    /// A second order, while one is under way, only changes the pace of the first.
    pub fn start(&mut self, seconds: f32) {
        self.time = seconds;
        if !self.is_under_way {
            (self.progress, self.told, self.is_under_way) = (0.0, 0, true);
        }
    }

    pub fn cancel(&mut self) {
        self.is_cancel_untold |= std::mem::take(&mut self.is_under_way);
        self.magazine = None;
    }

    #[inline]
    pub fn is_under_way(&self) -> bool {
        self.is_under_way
    }

    /// Whether it has anything to pose.
    #[inline]
    pub fn is_showing(&self) -> bool {
        self.is_under_way || self.weight != Eased::default()
    }

    #[inline]
    pub fn advance(&mut self, seconds: f32) {
        if !self.is_showing() {
            return;
        }
        if self.is_under_way {
            self.progress = (self.progress + seconds / self.time).min(1.0);
            self.is_under_way = self.progress < 1.0;
        }
        self.weight.ease(self.is_under_way && self.progress < LEAVING, seconds / (COMING * self.time));
        self.magazine = None;
    }

    pub fn take_events(&mut self) -> impl Iterator<Item = Happened> + use<> {
        let passed = MOMENTS.iter().take_while(|(share, _)| *share <= self.progress).count();
        let untold = MOMENTS[std::mem::replace(&mut self.told, passed)..passed].iter().map(|&(_, what)| what);
        untold.chain(std::mem::take(&mut self.is_cancel_untold).then_some(Happened::ReloadCancelled))
    }

    /// `Some` while it has the other hand's fingers, and then whether they are closed.
    #[inline]
    pub fn fingers(&self) -> Option<bool> {
        let is_empty = (LET_GO..FETCHED - CLOSING_EARLY).contains(&self.progress);
        let is_away = self.is_under_way && self.has_hand && (COMING - CLOSING_EARLY..LEAVING).contains(&self.progress);
        is_away.then_some(!is_empty)
    }

    /// Lays itself over the arms as they are, by an `influence`. `other` is the other arm if that is free, and whether
    /// it is on the gun.
    pub fn pose(
        &mut self,
        posture: &mut Posture,
        handling: &Handling,
        side: Side,
        other: Option<(&Arm, bool)>,
        influence: f32,
    ) {
        let Some(plan) = &handling.reload else { return };
        self.has_hand = other.is_some();
        if let Some((arm, is_on_gun)) = other.filter(|_| influence > 0.0) {
            self.move_arms(posture, handling, side, (arm, is_on_gun), influence);
        }
        if self.is_under_way {
            let item_from_model = posture.on(&handling.main.mount).inverse();
            self.magazine = Some(
                self.magazine_at(plan, other.map(|(arm, _)| item_from_model * posture.place(arm.links[2]).unscaled())),
            );
        }
    }

    fn move_arms(
        &self,
        posture: &mut Posture,
        handling: &Handling,
        side: Side,
        (arm, is_on_gun): (&Arm, bool),
        influence: f32,
    ) {
        let (rig, weight) = (posture.rig, self.weight.get() * influence);
        let (Some(body), Some(main_arm), Some(plan)) = (&rig.body, rig.arm_on(side), &handling.reload) else { return };
        let Some((solved, pouch)) = plan.stance else { return };
        let Some(pose) = solved.other_arm else { return };

        let (gun_before, usual) = (posture.on(&handling.main.mount), posture.place(arm.links[2]).unscaled());
        let chest = body.chest(posture);
        Layer::new(solved, chest, weight).with_main_arm(posture, main_arm);
        let gun = posture.on(&handling.main.mount);
        glance(posture, body, gun.translation, weight);
        let usual = if is_on_gun { gun * gun_before.inverse() * usual } else { usual };

        let [out, away] = self.shares();
        let at_gun = gun * Similarity::shift(plan.feed.travel * (out - plan.feed.slip).max(0.0)) * pose.item_from_wrist;
        let hips = body.on_hips.as_ref().map_or(chest, |hips| posture.on(hips));
        let wrist = usual.towards(at_gun.towards(hips * pouch.wrist, away), weight);
        let elbow = chest.vector(pose.elbow.lerp(pouch.elbow, away));
        pose.take(posture, arm, (wrist, elbow), weight);
        // Joints that are blended stray from the way.
        posture.bring_wrist(arm, wrist, None, f32::from(weight < 1.0));
    }

    /// How far the magazine is out of its well, and how far the hand is from there to the belt, each from 0 to 1.
    fn shares(&self) -> [f32; 2] {
        let through = |span: Range<f32>| smoothstep((self.progress - span.start) / (span.end - span.start));
        [through(PULLING) - through(PUSHING), through(GOING) - through(BRINGING)]
    }

    /// `item_from_wrist` is where the other hand is.
    fn magazine_at(&self, plan: &ReloadPlan, item_from_wrist: Option<Similarity>) -> Similarity {
        let [out, away] = self.shares();
        let along_well = |share: f32| Similarity::shift(plan.feed.travel * share);
        let arrival = if item_from_wrist.is_some() { FETCHED } else { BRINGING.end };
        let as_planned = plan.stance.and_then(|(solved, _)| Some(solved.other_arm?.item_from_wrist.inverse()));
        let wrist_from_seated = as_planned.unwrap_or(plan.held.mount.joint_from_item);
        let in_hand = item_from_wrist.map(|wrist| wrist * wrist_from_seated * along_well(plan.feed.slip));
        let place = in_hand.map_or(along_well(out), |it| along_well(out).towards(it, smoothstep(away / HANDING)));
        let gone = Similarity { scale: 0.0, translation: Vec3A::ZERO, ..place };
        if (LET_GO..arrival).contains(&self.progress) { gone } else { place }
    }
}
