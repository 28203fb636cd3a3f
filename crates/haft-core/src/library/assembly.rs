//! Items with their attachments on them.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec3};

use super::fault::listed;
use super::{Entry, LoadoutError};
use crate::{Carried, Item, Kind};

/// The socket by which an attachment sits on its host's.
const MOUNT: &str = "mount";
/// An attachment that has one of these sockets moves its host's.
const LENT_SOCKETS: [&str; 3] = ["sight", "muzzle", "butt"];

/// An item that a hand or the body carries, and then all that is on it, each after its host.
pub struct Assembly<'a>(pub Vec<Member<'a>>);

/// One item of an [`Assembly`].
pub struct Member<'a> {
    pub carried: &'a Carried,
    pub entry: &'a Entry,
    pub seat: Option<Seat>,
    first_from_own: Affine3A,
}

/// Where an attachment is on its host, at rest.
#[derive(Clone, Copy)]
pub struct Seat {
    /// An index into the assembly.
    pub host: usize,
    /// The host's part that it rides on.
    pub part: Option<usize>,
    pub host_from_own: Affine3A,
}

/// Whether a mounted item's socket of that name stands for its host's. An underslung gun keeps its own.
pub fn lends(attachment: &Item, socket: &str) -> bool {
    attachment.kind != Kind::Gun && LENT_SOCKETS.contains(&socket) && attachment.sockets.contains_key(socket)
}

impl<'a> Assembly<'a> {
    /// An attachment that has no place is left out, with a fault. `known` are those of `items` that the library has.
    pub fn all(items: &[Carried], known: &[(&'a Carried, &'a Entry)], faults: &mut Vec<LoadoutError>) -> Vec<Self> {
        faults.extend(items.iter().filter_map(|item| fault_of_hosts(item, items)));
        let firsts = known.iter().filter(|(carried, _)| carried.mounting.is_none());
        let assembled = |&(carried, entry)| {
            let mut assembly = Self(vec![Member { carried, entry, seat: None, first_from_own: Affine3A::IDENTITY }]);
            assembly.mount_on(0, known, faults);
            assembly
        };
        firsts.map(assembled).collect()
    }

    fn mount_on(&mut self, host: usize, known: &[(&'a Carried, &'a Entry)], faults: &mut Vec<LoadoutError>) {
        let Member { carried: bearer, entry: Entry { item: bearing, .. }, first_from_own, .. } = self.0[host];
        for &(carried, entry) in known {
            let Some(mounting) = carried.mounting.as_ref().filter(|it| it.host == bearer.id) else { continue };
            // A game that gives two items one id must not start an endless descent.
            if self.0.iter().any(|piece| std::ptr::eq(piece.carried, carried)) {
                continue;
            }
            let Some(socket) = bearing.socket(&mounting.socket) else {
                let sockets = bearing.sockets.keys().map(String::as_str);
                faults.push(LoadoutError::lacking(&bearer.name, "socket", &mounting.socket, sockets));
                continue;
            };
            let host_from_own = socket.item_from_socket * item_from_mount(&entry.item).inverse();
            let seat = Some(Seat { host, part: socket.part, host_from_own });
            self.0.push(Member { carried, entry, seat, first_from_own: first_from_own * host_from_own });
            self.mount_on(self.0.len() - 1, known, faults);
        }
    }

    /// The whole as one item, as a body must handle it. `None` if that is simply the first.
    pub fn joined(&self) -> Option<Item> {
        let (first, attachments) = self.0.split_first().filter(|(_, attachments)| !attachments.is_empty())?;
        let mut whole = Item::clone(&first.entry.item);
        for Member { entry: Entry { item, .. }, first_from_own, .. } in attachments {
            whole.absorb(item, *first_from_own);
            let lent = item.sockets.iter().filter(|(name, _)| lends(item, name));
            whole.sockets.extend(lent.map(|(name, &point)| (name.clone(), first_from_own.transform_point3(point))));
            if item.kind.habits().lends_grip {
                let mut grip = item.grips[0].clone();
                grip.point = first_from_own.transform_point3(grip.point);
                grip.axis = first_from_own.transform_vector3(grip.axis);
                whole.grips.splice(1.., [grip]);
            }
        }
        Some(whole)
    }
}

/// With no socket for it, an item is mounted by its grip, and points the way that a barrel would.
fn item_from_mount(item: &Item) -> Affine3A {
    let tip_forward = if item.kind.length_axis() == Vec3::Y { -FRAC_PI_2 } else { 0.0 };
    item.socket(MOUNT).map_or(Affine3A::from_rotation_x(tip_forward), |socket| socket.item_from_socket)
}

/// Whether its host is missing, or it is among its own hosts.
fn fault_of_hosts(item: &Carried, items: &[Carried]) -> Option<LoadoutError> {
    let host_of =
        |item: &Carried| items.iter().find(|host| item.mounting.as_ref().is_some_and(|it| it.host == host.id));
    let (name, wanted) = (&item.name, item.mounting.as_ref()?.host.0);
    if host_of(item).is_none() {
        let numbered = Vec::from_iter(items.iter().map(|item| format!("`{}` ({})", item.name, item.id.0))).join(", ");
        return Some(LoadoutError(format!("`{name}` is mounted on item {wanted}, but the items are {numbered}")));
    }
    let hosts = std::iter::successors(host_of(item), |host| host_of(host)).take(items.len());
    let length = hosts.clone().position(|host| host.id == item.id)? + 1;
    // Each of a circle would find it, and one is enough.
    let is_first = hosts.clone().take(length).all(|host| host.id >= item.id);
    let circle = listed(hosts.take(length).map(|host| &*host.name))?;
    is_first.then(|| LoadoutError(format!("these are mounted on each other in a circle: {circle}; carry one of them")))
}
