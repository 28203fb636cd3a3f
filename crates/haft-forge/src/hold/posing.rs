//! Poses a character as a game would, with a `Carrier`, and lists what then shows.

use std::path::Path;
use std::sync::Arc;

use glam::Affine3A;
use haft_core::{Action, Carrier, Fit, Item, Local, Place, Placed, Rig, Role, Side, Slot, Stowed};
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

/// An item, or a part of its kit, and where it shows.
pub struct Prop {
    pub name: String,
    pub model: Model,
    pub joint: usize,
    /// From the item to the model. Arrows in a quiver have several.
    pub places: Vec<Affine3A>,
    /// A bow's bones.
    pub bone_motions: Vec<Affine3A>,
    pub slot: Option<Slot>,
    pub hands: Vec<Side>,
}

pub fn pose(figure: &Figure, folders: &[impl AsRef<Path>], options: &HoldOptions) -> Result<Posed, Error> {
    let items = folders.iter().map(|folder| load_item(folder.as_ref())).collect::<Result<Vec<_>, _>>()?;
    if let Some(side) = options.hand {
        figure.rig.hand(side).map_err(|error| rig_error(&figure.path, error))?;
    }
    let mut carrier = carrier(&figure.rig, items, options);
    let mut action = Action::default();
    (action.is_string_held, action.draw_share) = (options.draw.is_some(), options.draw);

    let mut pose = figure.rig.reference_pose().to_vec();
    match &options.clip {
        Some(name) => {
            pose.clone_from(&figure.character.node_pose);
            figure.clip(name)?.sample(options.time, &mut pose);
        }
        None => carrier.take_stance(&mut pose, &action),
    }
    carrier.place(&mut pose, &action, 0.0);
    let closed: Vec<_> = Side::BOTH.into_iter().filter(|&side| !carrier.is_open(side)).collect();
    closed.iter().for_each(|&side| carrier.close_fingers(&mut pose, side));

    let mut posed = Posed { pose, props: Vec::new(), closed, warnings: Vec::new() };
    for ((item, placed), folder) in carrier.placed().zip(folders) {
        posed.props.extend(props(figure, item, placed, folder.as_ref())?);
        if item.grips.len() > 1 && placed.hand.is_some() && posed.closed.len() < 2 {
            posed.warnings.push(format!("no other hand reaches the second grip of `{}` in this pose", item.name));
        }
    }
    if options.draw.is_some() && carrier.placed().all(|(_, placed)| placed.arrow.is_none()) {
        posed.warnings.push("nothing is drawn, since that takes a bow and two hands".to_owned());
    }
    Ok(posed)
}

fn carrier(rig: &Arc<Rig>, items: Vec<Item>, options: &HoldOptions) -> Carrier {
    // The hand that is named for the first item says which hand is dominant.
    let main = options.hand.zip(items.first()).map_or(options.main, |(hand, item)| {
        if item.kind.habits().hand == Some(Role::Off) { hand.other() } else { hand }
    });
    let drawn_bow = options.draw.and(items.iter().position(|item| item.bow.is_some()));
    let carried = items.into_iter().enumerate().map(|(index, item)| {
        let place = match options.hand {
            _ if options.stow || drawn_bow.is_some_and(|bow| bow != index) => Place::Stowed,
            Some(side) if index == 0 => Place::In(side),
            _ => Place::Drawn,
        };
        (Arc::new(Fit::new(rig.clone(), item.into())), place)
    });
    let mut carrier = Carrier::new(rig.clone());
    carrier.carry(&Vec::from_iter(carried), main);
    carrier
}

/// The item, the arrow on its string, its quiver and the arrows in that, as far as each shows.
fn props(figure: &Figure, item: &Item, placed: &Placed, folder: &Path) -> Result<Vec<Prop>, Error> {
    let wrist = placed.hand.and_then(|side| Some(figure.rig.hand(side).ok()?.wrist()));
    let home = placed.home.filter(|_| wrist.is_none());
    let Some((joint, place)) = wrist.or(home.map(|home| home.joint())).zip(placed.item) else {
        figure.rig.torso().map_err(|error| rig_error(&figure.path, error))?;
        let cause = format!("there is no free place for `{}`", item.name);
        return Err(Error::new(&figure.path, cause, "carry less, or give it another `stow.slot`"));
    };
    let mut own = Prop::load(item, folder, joint, vec![place], home)?;
    own.hands.extend(placed.hand.into_iter().chain(placed.second_hand));
    if let Some((bow, bent)) = item.bow.zip(placed.bow) {
        own.bone_motions = bow.skin(&bent).to_vec();
    }

    let (mut props, arrow) = (vec![own], item.arrow.as_deref());
    if let Some((arrow, place)) = arrow.zip(placed.arrow) {
        props.push(Prop::load(arrow, folder, joint, vec![place], None)?);
    }
    if let (Some(quiver), Some(place), Some(home)) = (&item.quiver, placed.quiver, placed.quiver_home) {
        props.push(Prop::load(quiver, folder, home.joint(), vec![place], Some(home))?);
        if let Some(arrow) = arrow {
            let places = item.arrows_in_quiver().map(|quiver_from_arrow| place * quiver_from_arrow).collect();
            props.push(Prop::load(arrow, folder, home.joint(), places, Some(home))?);
        }
    }
    Ok(props)
}

impl Prop {
    fn load(
        item: &Item,
        folder: &Path,
        joint: usize,
        places: Vec<Affine3A>,
        home: Option<Stowed>,
    ) -> Result<Self, Error> {
        let model = haft_io::read(&in_folder(folder, &item.files.model))?.model;
        let bone_motions = vec![Affine3A::IDENTITY; item.bow.map_or(0, |bow| bow.bone_points().len())];
        let is_in_order = model.bones.iter().enumerate().all(|(index, bone)| bone.parent < Some(index));
        if model.bones.len() != bone_motions.len() || !is_in_order {
            return Err(Error::new(folder, "its model and its data disagree", "build it again"));
        }
        let (name, slot) = (item.name.clone(), home.map(|home| home.slot));
        Ok(Self { name, model, joint, places, bone_motions, slot, hands: Vec::new() })
    }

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
