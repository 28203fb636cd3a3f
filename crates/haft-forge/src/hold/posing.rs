//! Poses a character as a game would, and loads what then shows.

use std::path::Path;

use glam::Affine3A;
use haft_core::{Detail, Item, ItemId, Library, Loadout, Local, Place, Role, Side, Slot, Update, Wielder, Work};
use haft_io::{Model, Part};

use super::{Figure, HoldOptions, rig_error};
use crate::Error;
use crate::set::{in_folder, load_item};

/// A character and its items, posed.
pub struct Posed {
    pub pose: Vec<Local>,
    pub props: Vec<Prop>,
    /// The hands whose fingers were solved.
    pub closed: Vec<Side>,
    pub warnings: Vec<String>,
}

/// An item, or one of its kit, and where it shows.
pub struct Prop {
    pub name: String,
    pub model: Model,
    pub joint: usize,
    /// From the item to the model. Arrows in a quiver have several.
    pub places: Vec<Affine3A>,
    pub bone_motions: Vec<Affine3A>,
    pub slot: Option<Slot>,
    pub hands: Vec<Side>,
}

pub fn pose(figure: &Figure, folders: &[impl AsRef<Path>], options: &HoldOptions) -> Result<Posed, Error> {
    let items = folders.iter().map(|folder| load_item(folder.as_ref())).collect::<Result<Vec<_>, _>>()?;
    if let Some(side) = options.hand {
        figure.rig.hand(side).map_err(|error| rig_error(&figure.path, error))?;
    }
    let mut wielder = arm(figure, &items, options);
    let mut pose = figure.rig.reference_pose().to_vec();
    match &options.clip {
        Some(name) => {
            pose.clone_from(&figure.character.node_pose);
            figure.clip(name)?.sample(options.time, &mut pose);
        }
        None => wielder.take_stance(&mut pose),
    }
    let update = wielder.update(|joint| pose[joint], 0.0, Detail::FULL);
    update.apply(&mut pose);

    let closed = Side::BOTH.into_iter().filter(|&side| update.is_closed(side)).collect();
    let mut posed = Posed { pose, props: Vec::new(), closed, warnings: Vec::new() };
    for ((item, folder), id) in items.iter().zip(folders).zip(ids()) {
        let Some(bearing) = update.item(id).and_then(|prop| update.bearing(prop.id)) else {
            return Err(no_place(figure, item));
        };
        posed.props.extend(props(update, id, folder.as_ref())?);
        if item.grips.len() > 1 && bearing.hand.is_some() && posed.closed.len() < 2 {
            posed.warnings.push(format!("no other hand reaches the second grip of `{}` in this pose", item.name));
        }
    }
    if options.draw.is_some() && !update.is_string_held() {
        posed.warnings.push("nothing is drawn, since that takes a bow and two hands".to_owned());
    }
    Ok(posed)
}

/// Of the items, in the order that they were given.
fn ids() -> impl Iterator<Item = ItemId> {
    (0..).map(ItemId)
}

fn arm(figure: &Figure, items: &[Item], options: &HoldOptions) -> Wielder {
    let (mut library, mut loadout) = (Library::default(), Loadout::default());
    // The hand that is named for the first item says which hand is dominant.
    loadout.main = options.hand.zip(items.first()).map_or(options.main, |(hand, item)| {
        if item.kind.habits().hand == Some(Role::Off) { hand.other() } else { hand }
    });
    (loadout.action.is_string_held, loadout.action.draw_share) = (options.draw.is_some(), options.draw);
    let drawn_bow = options.draw.and(items.iter().position(|item| item.bow.is_some()));
    for ((index, item), id) in items.iter().enumerate().zip(ids()) {
        let place = match options.hand {
            _ if options.stow || drawn_bow.is_some_and(|bow| bow != index) => Place::Stowed,
            Some(side) if index == 0 => Place::In(side),
            _ => Place::Drawn,
        };
        // Two folders may hold items of one name.
        let name = index.to_string();
        library.add_item(&name, item);
        loadout.items.push(haft_core::Carried::new(id, name, place));
    }
    let mut wielder = Wielder::new(figure.rig.clone());
    wielder.equip(&loadout, &library);
    library.take_work().into_iter().for_each(Work::run);
    wielder
}

fn no_place(figure: &Figure, item: &Item) -> Error {
    let cause = format!("there is no free place for `{}`", item.name);
    match figure.rig.torso() {
        Ok(_) => Error::new(&figure.path, cause, "carry less, or give it another `stow.slot`"),
        Err(error) => rig_error(&figure.path, error),
    }
}

/// What shows of one carried item, with the copies of a model that lie together as one.
fn props(update: Update, owner: ItemId, folder: &Path) -> Result<Vec<Prop>, Error> {
    let mut props = Vec::<Prop>::new();
    // An item's model already has its parts.
    for prop in update.props().iter().filter(|prop| prop.owner == owner && prop.part.is_none()) {
        let Some(bearing) = update.bearing(prop.id) else { continue };
        let (place, name) = (prop.transform.to_affine(), prop.item.name.clone());
        if let Some(copy) = props.iter_mut().find(|it| it.name == name && it.slot == bearing.slot) {
            copy.places.push(place);
            continue;
        }
        props.push(Prop {
            name,
            model: load_model(&prop.item, folder)?,
            joint: bearing.joint,
            places: vec![place],
            bone_motions: prop.bones.iter().map(|motion| motion.to_affine()).collect(),
            slot: bearing.slot,
            hands: bearing.hand.into_iter().chain(bearing.second_hand).collect(),
        });
    }
    Ok(props)
}

fn load_model(item: &Item, folder: &Path) -> Result<Model, Error> {
    let model = haft_io::read(&in_folder(folder, &item.files.model))?.model;
    let is_in_order = model.bones.iter().enumerate().all(|(index, bone)| bone.parent < Some(index));
    if model.bones.len() != item.bones().len() || !is_in_order {
        return Err(Error::new(folder, "its model and its data disagree", "build it again"));
    }
    Ok(model)
}

impl Prop {
    /// The parts of its model, bent and put at one of its places.
    pub fn parts_at(&self, model_from_item: Affine3A) -> Vec<Part> {
        let mut parts = self.model.parts.clone();
        for part in &mut parts {
            let influences = std::mem::take(&mut part.influences);
            part.deform(|vertex, _| {
                model_from_item * influences.get(vertex).map_or(Affine3A::IDENTITY, |it| it.blend(&self.bone_motions))
            });
        }
        parts
    }
}
