//! Keeps a character's wielder and its prop entities in step with its [`Carrying`].

use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use haft_core::{Loadout, Prop, PropId, Rig, Side, Wielder};

use super::armoury::Armoury;
use super::driven::{DrivenJoint, DrivenProp};
use super::model::{IsPart, ItemModel, Model};
use crate::carrying::Extras;
use crate::derived::Fresh;
use crate::{Aim, Carrying, Place, StanceUse};

/// A character whose anatomy is known.
#[derive(Component)]
#[require(Wardrobe)]
pub struct Armed {
    pub wielder: Wielder,
    /// The entity whose space is the rig's. Props are its children, so they never inherit a joint's scale.
    pub root: Entity,
    pub meshes: Vec<Entity>,
    pub joints: Vec<Entity>,
    /// Whether it has been posed with all that it arrived with.
    pub has_begun: bool,
    /// Where its model was in the world, in the frame before its last update.
    pub place_before: Affine3A,
}

/// What a character needs less often than every frame.
#[derive(Component, Default)]
pub struct Wardrobe {
    loadout: Loadout,
    props: Vec<(PropId, Entity)>,
    /// The last missile to leave, and where it was in the world.
    pub loosed: Option<(PropId, GlobalTransform)>,
}

/// On a character whose model was swapped or loaded again. It has new joints, and is bound afresh.
#[derive(Component)]
pub struct Unjointed;

/// On the props of what has just been dropped. They stay for the frame that it takes a game to spawn its own copy.
#[derive(Component)]
pub struct Lingering;

impl Armed {
    pub fn new(rig: Arc<Rig>, root: Entity, meshes: Vec<Entity>, joints: Vec<Entity>) -> Self {
        Self { wielder: Wielder::new(rig), root, meshes, joints, has_begun: false, place_before: default() }
    }

    pub fn put_on(self, character: Entity, commands: &mut Commands) {
        let driven = self.wielder.rig().driven_joints();
        commands.try_insert_batch(Vec::from_iter(driven.map(|it| (self.joints[it], DrivenJoint::new(character, it)))));
        commands.entity(character).insert(self).remove::<super::UnreadableRig>();
    }

    fn take_off(&self, character: Entity, commands: &mut Commands) {
        let driven = self.wielder.rig().driven_joints();
        driven.for_each(|joint| _ = commands.entity(self.joints[joint]).try_remove::<DrivenJoint>());
        commands.entity(character).remove::<(Armed, Wardrobe, Unjointed)>();
    }
}

impl Wardrobe {
    pub fn entity(&self, prop: PropId) -> Option<Entity> {
        self.props.iter().find(|(id, _)| *id == prop).map(|&(_, entity)| entity)
    }

    pub fn loadout(&self) -> &Loadout {
        &self.loadout
    }

    fn copy(&mut self, carrying: &Carrying) {
        let Loadout { items, main, action, .. } = &mut self.loadout;
        *main = if carrying.left_handed { Side::Left } else { Side::Right };
        (action.is_string_held, action.is_casting) = (carrying.string_held, carrying.casting);
        action.worn_depth = carrying.worn_depth;
        (action.aim, action.stance) = (carrying.aim.map(aim_of), stance_of(carrying.stance));
        items.resize_with(carrying.items.len(), || haft_core::Carried::new(default(), "", haft_core::Place::Stowed));
        let none = Extras::default();
        for (copy, item) in items.iter_mut().zip(&carrying.items) {
            let Extras { mounting, lay_at, controls } = item.extras.as_ref().unwrap_or(&none);
            (copy.id, copy.place, copy.lay_at) = (item.id(), place_of(item.place), *lay_at);
            copy.name.clone_from(&item.name);
            copy.mounting.clone_from(mounting);
            copy.controls.clone_from(controls);
        }
    }
}

fn place_of(place: Place) -> haft_core::Place {
    match place {
        Place::Stowed => haft_core::Place::Stowed,
        Place::Drawn => haft_core::Place::Drawn,
        Place::RightHand => haft_core::Place::In(Side::Right),
        Place::LeftHand => haft_core::Place::In(Side::Left),
    }
}

fn aim_of(aim: Aim) -> haft_core::Aim {
    match aim {
        Aim::Along(way) => haft_core::Aim::Along(way),
        Aim::At(point) => haft_core::Aim::At(point),
    }
}

fn stance_of(stance: StanceUse) -> haft_core::StanceUse {
    match stance {
        StanceUse::Auto => haft_core::StanceUse::Auto,
        StanceUse::Always => haft_core::StanceUse::Always,
        StanceUse::Never => haft_core::StanceUse::Never,
    }
}

pub fn equip(
    mut characters: Query<(Entity, &mut Armed, &mut Wardrobe, Option<Ref<Carrying>>, Has<Unjointed>)>,
    armoury: Res<Armoury>,
    server: Res<AssetServer>,
    lingering: Query<Entity, With<Lingering>>,
    mut commands: Commands,
) {
    lingering.iter().for_each(|prop| commands.entity(prop).try_despawn());
    for (character, mut armed, mut wardrobe, carrying, is_unjointed) in &mut characters {
        let carrying = carrying.filter(|_| !is_unjointed);
        if carrying.as_ref().is_some_and(|it| !(it.is_changed() || armed.is_added() || armoury.is_changed())) {
            continue;
        }
        wardrobe.copy(carrying.as_deref().unwrap_or(&Carrying::default()));
        let has_other_props = armed.wielder.equip(&wardrobe.loadout, &armoury.library);
        if has_other_props {
            let update = armed.wielder.latest();
            let is_dropping = update.dropped().next().is_some();
            for (_, entity) in wardrobe.props.extract_if(.., |(id, _)| update.prop(*id).is_none()) {
                match is_dropping {
                    true => _ = commands.entity(entity).try_insert(Lingering),
                    false => commands.entity(entity).try_despawn(),
                }
            }
            for prop in update.props() {
                if wardrobe.entity(prop.id).is_none() {
                    let driven = (DrivenProp::new(character, prop.id), Visibility::Hidden, Fresh, ChildOf(armed.root));
                    wardrobe.props.push((prop.id, show(prop, commands.spawn(driven), &armoury, &server)));
                }
            }
        }
        for prop in armed.wielder.latest().props().iter().filter(|_| has_other_props) {
            let Some(entity) = wardrobe.entity(prop.id) else { continue };
            match prop.is_sight_replaced {
                true => commands.entity(entity).try_insert(crate::SightReplaced),
                false => commands.entity(entity).try_remove::<crate::SightReplaced>(),
            };
        }
        if is_unjointed || (carrying.is_none() && armed.wielder.is_idle()) {
            armed.take_off(character, &mut commands);
        }
    }
}

fn show(prop: &Prop, mut entity: EntityCommands, armoury: &Armoury, server: &AssetServer) -> Entity {
    let name = &prop.item.name;
    match prop.part.zip(armoury.library.get(name)) {
        None => entity.insert((Name::new(name.clone()), ItemModel(name.clone()))),
        Some((part, entry)) => {
            let model = Model::new(entry, Some(part), armoury, server);
            entity.insert((Name::new(prop.item.parts[part].name.clone()), model, IsPart))
        }
    };
    entity.id()
}
