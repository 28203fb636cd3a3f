//! Carrying on a whole pose, for a program that keeps its own fits and draws its own items.

use std::sync::Arc;

use glam::Affine3A;

use super::{Burden, Fit, Outfit, Wish, arms_alone};
use crate::pose::{Posture, Similarity};
use crate::{Action, BowPose, Grasp, Item, ItemId, Local, Place, Rig, Side, Stowed};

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

/// One character's items. Each frame, after animation, call [`Carrier::place`] and then [`Carrier::close_fingers`].
///
/// It solves whatever it needs there and then. A [`Wielder`](crate::Wielder) does the same job off the frame, and adds
/// stances, aim, ids, props, events and levels of detail.
#[derive(Clone, Debug)]
pub struct Carrier {
    rig: Arc<Rig>,
    burden: Burden,
    /// For each load.
    placed: Vec<Placed>,
    last_id: ItemId,
}

impl Carrier {
    /// A character that carries nothing.
    pub fn new(rig: Arc<Rig>) -> Self {
        Self { rig, burden: Burden::default(), placed: Vec::new(), last_id: ItemId::default() }
    }

    /// Says what is carried, whenever that changes. `main` is the dominant hand.
    ///
    /// An item that was carried before blends to its new place, and one that finds no free hand is stowed. Slots go in
    /// the order given, and an item keeps its slot while it is drawn.
    pub fn carry(&mut self, items: &[(Arc<Fit>, Place)], main: Side) {
        let outfit = Outfit::new(self.rig.clone(), items.iter().map(|(fit, _)| fit.clone()).collect(), main);
        outfit.find_homes();
        // With ids that are all new, items are known by their names.
        self.last_id = self.last_id.next([]);
        let wish = |&(_, place): &_| Wish { id: self.last_id, place, lay_at: None, is_same_item: false };
        let wishes = Vec::from_iter(items.iter().map(wish));
        let before = Vec::from_iter(self.burden.loads.iter().map(|load| load.serial).zip(self.placed.drain(..)));
        self.burden.carry(&self.rig, Arc::new(outfit), &wishes);
        self.burden.take_up_outfit();
        for load in &self.burden.loads {
            let kept = before.iter().find(|(serial, _)| *serial == load.serial).map(|&(_, placed)| placed);
            let homes = load.homes().copied().unwrap_or_default();
            let (hand, bow) = (load.hand, load.bent());
            self.placed.push(Placed {
                hand,
                bow,
                home: homes.item,
                quiver_home: homes.quiver,
                ..kept.unwrap_or_default()
            });
        }
    }

    /// For a character with no clip: moves its arms so that both hands can be on a drawn bow or a two-handed item. Call
    /// it on the reference pose, before [`Carrier::place`].
    pub fn take_stance(&self, pose: &mut [Local], action: &Action) {
        Posture::edit(&self.rig, pose, |posture| arms_alone::take(&self.burden, posture, action));
    }

    /// Steadies a staff, levels a gun, brings a second hand to its grip or to the string, and places every item.
    ///
    /// It reads the arms, the trunk and the thighs, and turns only shoulders, elbows and wrists. `seconds` have
    /// passed since the last call.
    pub fn place(&mut self, pose: &mut [Local], action: &Action, seconds: f32) {
        Posture::edit(&self.rig, pose, |posture| {
            self.burden.pose(posture, action, None, seconds);
            let worn_depth = self.burden.worn_depth(&self.rig);
            for (load, placed) in self.burden.loads.iter().zip(&mut self.placed) {
                let now = load.whereabouts(posture, worn_depth);
                // A bow that is put away with its string still held shoots nothing.
                placed.is_loosed = placed.arrow.is_some() && !action.is_string_held;
                [placed.item, placed.quiver, placed.arrow] =
                    [now.item, now.quiver, now.arrow].map(|place| place.map(Similarity::to_affine));
                (placed.second_hand, placed.bow) = (load.second_hand(), load.bent());
            }
        });
    }

    /// Replaces one hand's fingers. It may be skipped for a character that is too small to see.
    pub fn close_fingers(&self, pose: &mut [Local], side: Side) {
        self.burden.fingers[side as usize].grasps().for_each(|(grasp, weight)| grasp.apply(pose, weight));
    }

    /// The grasp that a hand has fully closed into, if its fingers then owe nothing to the pose. An engine need not
    /// read them before [`Carrier::close_fingers`].
    pub fn settled_grasp(&self, side: Side) -> Option<&Arc<Grasp>> {
        self.burden.fingers[side as usize].settled()
    }

    /// Whether a hand's fingers are wholly the clip's.
    pub fn is_open(&self, side: Side) -> bool {
        self.burden.fingers[side as usize].is_open()
    }

    /// Each item and where it is, in the order that they were given.
    pub fn placed(&self) -> impl Iterator<Item = (&Arc<Item>, &Placed)> {
        self.burden.loads.iter().map(|load| load.fit().item()).zip(&self.placed)
    }

    /// The hand that a spell leaves from: one with no item of its own, and the dominant one if both are empty.
    pub fn casting_hand(&self) -> Option<Side> {
        self.burden.casting_hand(&self.rig)
    }
}
