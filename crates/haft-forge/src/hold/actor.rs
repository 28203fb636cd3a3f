//! A character that is armed as the options say, and posed as a game would pose it.

use std::path::Path;
use std::sync::Arc;

use glam::{Quat, Vec3};
use haft_core::{
    Aim, Detail, Item, ItemId, Library, Loadout, Local, Mounting, Occasion, Place, Role, Strain, Update, Wielder, Work,
};

use super::{Figure, HoldOptions, Play, rig_error};
use crate::Error;
use crate::set::load_item;

#[derive(Clone)]
pub struct Actor {
    /// In the order that they were given, which is that of their [`ids`].
    pub items: Vec<Item>,
    wielder: Wielder,
    library: Arc<Library>,
    loadout: Loadout,
    strains: Vec<Strain>,
}

pub fn ids() -> impl Iterator<Item = ItemId> {
    (0..).map(ItemId)
}

impl Actor {
    /// The last of the `folders` are those of the options' mounts.
    pub fn new(figure: &Figure, folders: &[impl AsRef<Path>], options: &HoldOptions) -> Result<Self, Error> {
        let items = folders.iter().map(|folder| load_item(folder.as_ref())).collect::<Result<Vec<_>, _>>()?;
        if let Some(side) = options.hand {
            figure.rig.hand(side).map_err(|error| rig_error(&figure.path, error))?;
        }
        let (mut library, loadout) = (Library::default(), loadout(figure, &items, options));
        items.iter().zip(&loadout.items).for_each(|(item, carried)| library.add_item(&carried.name, item));
        if let Some((fault, folder)) = library.check(&loadout).first().zip(folders.first()) {
            return Err(Error::new(folder.as_ref(), fault, "name one of those, or add the socket to its spec"));
        }
        if let Some((item, folder)) = items.first().zip(folders.first())
            && options.play.is_some_and(|play| !play.suits(item))
        {
            let cause = format!("a {} is not fired or reloaded", item.kind);
            return Err(Error::new(folder.as_ref(), cause, "name a gun first"));
        }
        let mut wielder = Wielder::new(figure.rig.clone());
        wielder.equip(&loadout, &library);
        library.take_work().into_iter().for_each(Work::run);

        let is_raised = options.aim.is_some() || options.draw.is_some();
        let is_taken = |strain: &Strain| matches!(strain.occasion, Occasion::Aimed | Occasion::Readied) == is_raised;
        let strains = library.take_strains().into_iter().filter(is_taken).collect();
        Ok(Self { items, wielder, library: library.into(), loadout, strains })
    }

    /// The same character afresh, which has stood in a `pose` and then been given the order that starts a play.
    pub fn cued(&self, play: Play, pose: &[Local]) -> Self {
        let rig = self.wielder.rig();
        let mut actor = Self { wielder: Wielder::new(rig.clone()), ..self.clone() };
        for (step, loadout) in play.loadouts(&self.loadout, &self.items[0], rig).iter().enumerate() {
            actor.wielder.equip(loadout, &self.library);
            self.library.take_work().into_iter().for_each(Work::run);
            if step == 0 {
                actor.act(&mut pose.to_vec(), 0.0);
            }
        }
        actor
    }

    /// Arms a pose, `seconds` after the last.
    pub fn act(&mut self, pose: &mut [Local], seconds: f32) -> Update<'_> {
        let update = self.wielder.update(|joint| pose[joint], seconds, Detail::FULL);
        update.apply(pose);
        update
    }

    pub fn is_mounted(&self, id: ItemId) -> bool {
        self.loadout.get(id).is_some_and(|carried| carried.mounting.is_some())
    }

    pub fn latest(&self) -> Update<'_> {
        self.wielder.latest()
    }

    /// Of the last pose.
    pub fn warnings(&self, options: &HoldOptions) -> Vec<String> {
        let (update, mut warnings) = (self.latest(), Vec::new());
        for (item, id) in self.items.iter().zip(ids()) {
            let Some(bearing) = update.item(id).and_then(|prop| update.bearing(prop.id)) else { continue };
            let Some(hand) = bearing.hand else { continue };
            warnings.extend(self.strains.iter().filter(|strain| strain.item == item.name).map(Strain::to_string));
            if item.grips.len() > 1 && !update.is_closed(hand.other()) {
                warnings.push(format!("no other hand reaches the second grip of `{}` in this pose", item.name));
            }
        }
        if options.draw.is_some() && !update.is_string_held() {
            warnings.push("nothing is drawn, since that takes a bow and two hands".to_owned());
        }
        warnings
    }
}

fn loadout(figure: &Figure, items: &[Item], options: &HoldOptions) -> Loadout {
    let mut loadout = Loadout::default();
    // The hand that is named for the first item says which hand is dominant.
    loadout.main = options.hand.zip(items.first()).map_or(options.main, |(hand, item)| {
        if item.kind.habits().hand == Some(Role::Off) { hand.other() } else { hand }
    });
    (loadout.action.is_string_held, loadout.action.draw_share) = (options.draw.is_some(), options.draw);
    loadout.action.stance = options.stance;
    loadout.action.aim = options.aim.map(|[yaw, pitch]| {
        let turn = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians());
        let ahead = turn * Vec3::Z;
        Aim::Along(figure.rig.facing().transform_vector3(ahead))
    });
    let drawn_bow = options.draw.and(items.iter().position(|item| item.bow.is_some()));
    for (index, id) in (0..items.len()).zip(ids()) {
        let place = match options.hand {
            _ if options.stow || drawn_bow.is_some_and(|bow| bow != index) => Place::Stowed,
            Some(side) if index == 0 => Place::In(side),
            _ => Place::Drawn,
        };
        // Two folders may hold items of one name.
        let (own, earlier) = (&items[index].name, &items[..index]);
        let name = if earlier.iter().any(|item| item.name == *own) { format!("{own}/{index}") } else { own.clone() };
        let mut carried = haft_core::Carried::new(id, name, place);
        let mount = (index + options.mounts.len()).checked_sub(items.len());
        carried.mounting = mount.map(|mount| Mounting::new(ItemId(0), &options.mounts[mount].0));
        loadout.items.push(carried);
    }
    loadout
}
