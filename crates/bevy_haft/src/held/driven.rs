//! Copies each character's update out to its entities.
//!
//! Looking entities up one by one is mostly waiting for memory, and can be done on only one thread. So those that are
//! written carry a component, which gathers them in tables of their own, and those tables are swept on every thread.

use bevy::prelude::*;
use haft_core::{Local, PropId, Update};

use super::armed::Armed;
use super::model::Level;

#[inline]
pub fn local_of(transform: &Transform) -> Local {
    Local { translation: transform.translation, rotation: transform.rotation, scale: transform.scale }
}

#[inline]
pub fn transform_of(Local { translation, rotation, scale }: Local) -> Transform {
    Transform { translation, rotation, scale }
}

/// On each joint that an update may write to.
#[derive(Component)]
pub struct DrivenJoint {
    character: Entity,
    joint: usize,
}

#[derive(Component)]
pub struct DrivenProp {
    character: Entity,
    prop: PropId,
    /// As Haft last left it, so that a game may hide a prop that Haft shows.
    is_shown: bool,
}

#[derive(Component)]
pub struct DrivenBone {
    character: Entity,
    prop: PropId,
    bone: usize,
}

impl DrivenJoint {
    pub fn new(character: Entity, joint: usize) -> Self {
        Self { character, joint }
    }
}

impl DrivenProp {
    pub fn new(character: Entity, prop: PropId) -> Self {
        Self { character, prop, is_shown: false }
    }
}

impl DrivenBone {
    pub fn new(of: &DrivenProp, bone: usize) -> Self {
        Self { character: of.character, prop: of.prop, bone }
    }
}

/// A character's entities mostly lie together in a table, so the last one that was looked up is remembered.
struct Updates<'a, 'w, 's> {
    characters: &'a Query<'w, 's, &'static Armed>,
    last: (Entity, Option<Update<'a>>),
}

impl<'a, 'w, 's> Updates<'a, 'w, 's> {
    fn new(characters: &'a Query<'w, 's, &'static Armed>) -> Self {
        Self { characters, last: (Entity::PLACEHOLDER, None) }
    }

    #[inline]
    fn of(&mut self, character: Entity) -> Option<Update<'a>> {
        if self.last.0 != character {
            self.last = (character, self.characters.get(character).ok().map(|armed| armed.wielder.latest()));
        }
        self.last.1
    }
}

pub fn write_joints(mut joints: Query<(&mut Transform, &DrivenJoint)>, characters: Query<&'static Armed>) {
    joints.par_iter_mut().for_each_init(
        || Updates::new(&characters),
        |updates, (mut transform, driven)| {
            if let Some(written) = updates.of(driven.character).and_then(|update| update.joint(driven.joint)) {
                transform.set_if_neq(transform_of(written.over(local_of(&transform))));
            }
        },
    );
}

pub fn write_props(
    mut props: Query<(&mut Transform, &mut Visibility, Option<&mut Level>, &mut DrivenProp)>,
    mut bones: Query<(&mut Transform, &DrivenBone), Without<DrivenProp>>,
    characters: Query<&'static Armed>,
) {
    props.par_iter_mut().for_each_init(
        || Updates::new(&characters),
        |updates, (mut transform, mut visibility, level, mut driven)| {
            let Some(prop) = updates.of(driven.character).and_then(|update| update.prop(driven.prop)) else { return };
            transform.set_if_neq(transform_of(prop.transform));
            level.into_iter().for_each(|mut level| _ = level.set_if_neq(Level(prop.level)));
            if driven.is_shown != prop.is_shown {
                driven.is_shown = prop.is_shown;
                *visibility = if prop.is_shown { Visibility::Inherited } else { Visibility::Hidden };
            }
        },
    );
    bones.par_iter_mut().for_each_init(
        || Updates::new(&characters),
        |updates, (mut transform, driven)| {
            let prop = updates.of(driven.character).and_then(|update| update.prop(driven.prop));
            if let Some(&motion) = prop.and_then(|prop| prop.bones.get(driven.bone)) {
                transform.set_if_neq(transform_of(motion));
            }
        },
    );
}
