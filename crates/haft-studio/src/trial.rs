//! What is being tried on the item in hand: its parts, its own clips and its attachments. None of it is saved.

use bevy_haft::{Armoury, Carrying, Controls};
use haft_core::{Item, Kind};

/// Seconds.
pub const RELOAD_TIME: f32 = 2.2;

#[derive(Default)]
pub struct Trial {
    pub controls: Controls,
    /// One of its own clips, and the seconds into that.
    pub clip: Option<(String, f32)>,
    pub mounts: Vec<Mount>,
}

pub struct Mount {
    pub item: String,
    pub socket: String,
}

impl Mount {
    /// On the socket that suits it, or else on any. `None` if the host has none.
    pub fn usual(item: &Item, host: &Item) -> Option<Self> {
        let suitable = match item.kind {
            Kind::Suppressor => "muzzle",
            Kind::Foregrip => "under_rail",
            Kind::Blade => "lug",
            _ => "top_rail",
        };
        let (socket, _) = host.sockets.get_key_value(suitable).or(host.sockets.first_key_value())?;
        Some(Self { item: item.name.clone(), socket: socket.clone() })
    }
}

impl Trial {
    /// Works the carried `item`, and mounts the attachments on it.
    pub fn apply(&self, carrying: &mut Carrying, item: &Item, armoury: &Armoury) {
        let Some(carried) = carrying.items.iter_mut().find(|carried| carried.name == item.name) else { return };
        carried.controls().clone_from(&self.controls);
        carried.controls().set_clip(self.clip.as_ref().map(|(name, seconds)| (name.as_str(), *seconds)));
        let host = carried.id();
        // An edit may have taken either away.
        let is_there = |mount: &&Mount| item.sockets.contains_key(&mount.socket) && armoury.get(&mount.item).is_some();
        self.mounts.iter().filter(is_there).for_each(|mount| _ = carrying.mount(&mount.item, host, &mount.socket));
    }
}
