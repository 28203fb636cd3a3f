//! One item of a loadout, as it is drawn: its props, its moving parts, and its events.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::events::Told;
use super::{Departure, Event, Happened, Prop};
use crate::carry::{Base, Load, Piece, Shot, Whereabouts};
use crate::parts::{Mechanism, Surroundings};
use crate::pose::Similarity;
use crate::{Item, ItemId, Local, PartRole};

/// Metres a second, in the gun's frame: to its right, up and a little back.
const SHELL_VELOCITY: Vec3 = Vec3::new(-2.6, 1.6, -0.4);
/// Radians a second, likewise.
const SHELL_SPIN: Vec3 = Vec3::new(0.0, 25.0, 0.0);
/// Metres a second for each metre that the string comes forward. A full draw gives about 55.
const ARROW_SPEED: f32 = 105.0;

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub id: ItemId,
    /// The load that it is or that it is mounted on: an index, and its [`Load::serial`].
    pub load: usize,
    pub serial: u32,
    pub pieces: Arc<[Piece]>,
    /// One for each piece.
    pub props: Range<usize>,
    /// For an attachment: the prop that it rides on, and its place there.
    pub seat: Option<Box<(usize, Similarity)>>,
    pub mechanism: Option<Box<Mechanism>>,
    pub told: Told,
}

impl Member {
    #[inline]
    pub fn item(&self) -> &Arc<Item> {
        &self.pieces[0].item
    }

    /// Moves its own among all the `props`, and returns how far the furthest is seen to go.
    #[inline]
    pub fn place(&mut self, load: &Load, props: &mut [Prop], around: Surroundings, worn_depth: f32) -> f32 {
        let seconds = around.seconds;
        let mut whereabouts = match self.seat.as_deref() {
            None => load.whereabouts(around.posture, worn_depth),
            Some(&(host, host_from_item)) => {
                let host = Some(&props[host]).filter(|host| host.is_shown);
                let item = host.map(|host| Similarity::from_local(host.transform) * host_from_item);
                Whereabouts { item, ..Whereabouts::default() }
            }
        };
        let (props, gun) = (&mut props[self.props.clone()], load.gun().filter(|_| self.seat.is_none()));
        if let Some((mechanism, place)) = self.mechanism.as_mut().zip(whereabouts.item.as_mut()) {
            let around = Surroundings { held: load.held(), is_picked_up: load.is_being_picked_up(), ..around };
            *place = mechanism.pose(*place, gun, around);
        }
        let motions = self.mechanism.as_ref().map_or(&[][..], |mechanism| &mechanism.motions);
        let mut furthest = 0.0_f32;
        for (prop, piece) in props.iter_mut().zip(&*self.pieces) {
            let is_held_back = piece.base == Base::Missile && load.shot() != Shot::Nocked;
            furthest = furthest.max(prop.move_to(piece.place(&whereabouts, motions), is_held_back, seconds));
        }
        match load.bent().filter(|_| self.seat.is_none()) {
            Some(bent) => props[0].bend(&bent),
            None if props[0].item.is_skinned => {
                props[0].bones[1..].iter_mut().zip(motions).for_each(|(bone, motion)| *bone = motion.to_local());
            }
            None => {}
        }
        furthest
    }

    /// Tells what has happened to its load since it last did.
    #[inline]
    pub fn tell(&mut self, load: &mut Load, props: &[Prop], is_string_held: bool, mut tell: impl FnMut(Event)) {
        if self.seat.is_some() {
            self.told.hand = load.holder();
            return;
        }
        let props = &props[self.props.clone()];
        let missile = || Some(props[self.pieces.iter().position(|piece| piece.base == Base::Missile)?].id);
        let of_hands = self.told.catch_up(load, is_string_held, missile).into_iter().flatten();
        let mut tell = |what| tell(Event { item: self.id, what, departure: self.departure(what, props) });
        of_hands.for_each(&mut tell);
        if let Some(gun) = load.gun_mut() {
            gun.take_events().for_each(tell);
        }
    }

    /// `props` are its own.
    fn departure(&self, what: Happened, props: &[Prop]) -> Option<Departure> {
        let item = self.item();
        let prop_for = |role| props.get(1 + item.part_for(role)?.0);
        match what {
            Happened::MagazineDropped => Some(prop_for(PartRole::Magazine)?.departure()),
            Happened::Ejected => {
                let action = [PartRole::Bolt, PartRole::Slide, PartRole::Pump].into_iter().find_map(prop_for)?;
                let port = item.sockets.get("ejection").copied().unwrap_or(item.parts[action.part?].pivot);
                let (gun, model_from_gun) = (props[0].departure(), props[0].transform.to_affine());
                Some(Departure {
                    item: None,
                    transform: Local { translation: model_from_gun.transform_point3(port), ..gun.transform },
                    velocity: gun.velocity + model_from_gun.transform_vector3(SHELL_VELOCITY),
                    spin: gun.transform.rotation * SHELL_SPIN,
                    ..gun
                })
            }
            Happened::Loosed(arrow) => {
                let arrow = props.iter().find(|prop| prop.id == arrow)?.departure();
                let at_rest = props[0].transform.to_affine().transform_point3(item.bow?.nocking_point);
                let speed = ARROW_SPEED * arrow.transform.translation.distance(at_rest);
                // It lies beside the bow, but flies where that is aimed.
                Some(Departure { velocity: props[0].transform.rotation * Vec3::Z * speed, spin: Vec3::ZERO, ..arrow })
            }
            _ => None,
        }
    }
}
