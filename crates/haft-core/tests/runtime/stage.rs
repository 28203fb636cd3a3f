//! One character, driven as an engine would drive it.

use std::sync::Arc;

use glam::Affine3A;
use haft_core::{
    Catalogue, Controls, Departure, Detail, Happened, Item, ItemId, Library, Loadout, Local, Rig, Wielder, Work,
};

use crate::items::{bow_with_kit, pistol, staff, sword};

pub const TICK: f32 = 1.0 / 60.0;

pub struct Stage {
    pub library: Library,
    pub loadout: Loadout,
    pub wielder: Wielder,
    pub detail: Detail,
    /// As the last frame left it.
    pub pose: Vec<Local>,
    pub events: Vec<(ItemId, Happened)>,
    pub departures: Vec<Departure>,
}

impl Stage {
    /// With a `blade`, a `staff`, a `bow` and a `gun`.
    pub fn new(rig: Rig) -> Self {
        Self::with(rig, vec![sword(), staff(), bow_with_kit(), pistol()])
    }

    pub fn with(rig: Rig, items: Vec<Item>) -> Self {
        let mut library = Library::default();
        library.add_catalogue("items", &Catalogue::new(items));
        let (pose, wielder) = (rig.reference_pose().to_vec(), Wielder::new(Arc::new(rig)));
        let (loadout, events, departures) = Default::default();
        Self { library, loadout, wielder, detail: Detail::FULL, pose, events, departures }
    }

    /// With no clip, the joints are found as the last frame left them.
    pub fn run(&mut self, frames: usize, clip: Option<&[Local]>) {
        self.wielder.equip(&self.loadout, &self.library);
        self.library.take_work().into_iter().for_each(Work::run);
        for _ in 0..frames {
            clip.into_iter().for_each(|clip| self.pose.copy_from_slice(clip));
            let update = self.wielder.update(|joint| self.pose[joint], TICK, self.detail);
            update.apply(&mut self.pose);
            self.events.extend(update.events().iter().map(|event| (event.item, event.what)));
            self.departures.extend(update.events().iter().filter_map(|event| event.departure.clone()));
        }
    }

    /// Where an item that shows is.
    #[track_caller]
    pub fn place(&self, item: ItemId) -> Affine3A {
        self.wielder.latest().item(item).filter(|prop| prop.is_shown).unwrap().transform.to_affine()
    }

    pub fn controls(&mut self, item: ItemId) -> &mut Controls {
        &mut self.loadout.get_mut(item).unwrap().controls
    }

    /// What takes a part's points from rest to where they are in its item's frame. `None` while it is hidden.
    pub fn motion(&self, item: ItemId, name: &str) -> Option<Affine3A> {
        let mut own = self.wielder.latest().props().iter().filter(|prop| prop.owner == item && prop.is_shown);
        let (prop, part) = own.find_map(|it| Some((it, &it.item.parts[it.part?])).filter(|it| it.1.name == name))?;
        Some(self.place(item).inverse() * prop.transform.to_affine() * Affine3A::from_translation(-part.pivot))
    }

    /// What has happened since this was last asked.
    pub fn story(&mut self) -> Vec<Happened> {
        self.events.drain(..).map(|(_, what)| what).collect()
    }

    pub fn joint(&self, joint: usize) -> Affine3A {
        self.wielder.rig().model_from_joint(&self.pose, joint)
    }
}
