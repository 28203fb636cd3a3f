//! What one update came to.

use glam::{Affine3A, Vec3};

use super::{Bearing, Event, Override, Prop, PropId, Wielder};
use crate::carry::{Base, Load, Piece, Shot};
use crate::rig::Driven;
use crate::{ItemId, Local, Side, Socket};

/// The joints to write, the props to draw, and what happened.
#[derive(Clone, Copy, Debug)]
pub struct Update<'a>(pub(super) &'a Wielder);

impl<'a> Update<'a> {
    /// Every joint to write this frame. They are among the rig's [`driven_joints`](crate::Rig::driven_joints).
    pub fn joints(self) -> impl Iterator<Item = (usize, Override)> + 'a {
        let Wielder { rig, turns, digits, .. } = self.0;
        let body = turns.iter().map(|(link, rotation)| (rig.links[link].joint, Override::Rotation(rotation)));
        let hands = digits.iter().zip(&rig.digit_joints).filter(|(digits, _)| digits.is_written());
        body.chain(hands.flat_map(|(digits, joints)| {
            joints.iter().enumerate().filter_map(|(index, &joint)| Some((joint, Override::Whole(digits.get(index)?))))
        }))
    }

    /// What to write to one joint, for an engine that would rather go joint by joint.
    #[inline]
    pub fn joint(self, joint: usize) -> Option<Override> {
        match (*self.0.rig.driven.get(joint)?)? {
            Driven::Link(link) => self.0.turns.get(link).map(Override::Rotation),
            Driven::Digit(side, index) => self.0.digits[side as usize].get(index.into()).map(Override::Whole),
        }
    }

    /// Writes the joints into a whole pose.
    pub fn apply(self, pose: &mut [Local]) {
        self.joints().for_each(|(joint, written)| pose[joint] = written.over(pose[joint]));
    }

    /// Whether a hand's fingers are Haft's and not the clip's.
    pub fn is_closed(self, side: Side) -> bool {
        !self.0.burden.fingers[side as usize].is_open()
    }

    /// All that there is to draw, item by item. The list changes only in [`Wielder::equip`].
    #[inline]
    pub fn props(self) -> &'a [Prop] {
        &self.0.props
    }

    /// The prop with that id.
    #[inline]
    pub fn prop(self, id: PropId) -> Option<&'a Prop> {
        self.props().iter().find(|prop| prop.id == id)
    }

    /// The prop of a carried item itself, rather than of its parts or its kit.
    pub fn item(self, id: ItemId) -> Option<&'a Prop> {
        self.props().iter().find(|prop| prop.owner == id)
    }

    /// The same by its name. Of two with one name, it is the one in a hand.
    pub fn named(self, name: &str) -> Option<&'a Prop> {
        let named = self.pieces().filter(|(load, ..)| load.fit().item().name == name);
        named.min_by_key(|(load, ..)| load.hand.is_none()).map(|(.., prop)| prop)
    }

    /// One of an item's sockets, while the item shows: the prop that it rides on, and what takes it to that prop.
    pub fn socket(self, item: ItemId, name: &str) -> Option<(&'a Prop, Affine3A)> {
        let data = &self.item(item)?.item;
        let Socket { item_from_socket, part } = data.socket(name)?;
        let prop = self.props().iter().find(|prop| prop.owner == item && prop.part == part)?;
        let pivot = part.and_then(|part| data.parts.get(part)).map_or(Vec3::ZERO, |part| part.pivot);
        prop.is_shown.then(|| (prop, Affine3A::from_translation(-pivot) * item_from_socket))
    }

    /// The arrow that is to be shot, where it would leave from. It does not show until it has been fetched and nocked.
    pub fn missile(self) -> Option<&'a Prop> {
        let mut missiles = self.pieces().filter(|(_, piece, _)| piece.base == Base::Missile);
        missiles.find(|(load, ..)| load.shot() != Shot::None).map(|(.., prop)| prop)
    }

    /// Whether a hand has a bow's string, or is fetching an arrow for it.
    pub fn is_string_held(self) -> bool {
        self.0.burden.loads.iter().any(|load| load.shot() != Shot::None)
    }

    /// What a prop that shows is attached to.
    pub fn bearing(self, id: PropId) -> Option<Bearing> {
        let (load, piece, _) = self.pieces().find(|(.., prop)| prop.id == id && prop.is_shown)?;
        Bearing::of(load, piece, load.holder().and_then(|side| Some(self.0.rig.hand_on(side)?.wrist())))
    }

    /// What happened in this update.
    #[inline]
    pub fn events(self) -> &'a [Event] {
        &self.0.events
    }

    /// The hand that a spell leaves from: one with no item of its own, and the dominant one if both are empty.
    pub fn casting_hand(self) -> Option<Side> {
        self.0.burden.casting_hand(&self.0.rig)
    }

    fn pieces(self) -> impl Iterator<Item = (&'a Load, &'a Piece, &'a Prop)> {
        let pieces = self.0.burden.loads.iter().flat_map(|load| load.fit().pieces.iter().map(move |it| (load, it)));
        pieces.zip(self.props()).map(|((load, piece), prop)| (load, piece, prop))
    }
}
