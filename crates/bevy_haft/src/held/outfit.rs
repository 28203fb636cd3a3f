//! Keeps a character's item entities in step with its [`Carrying`].

use std::sync::Arc;

use bevy::ecs::entity::Entities;
use bevy::prelude::*;
use haft_core::{BowPose, Carrier, Grasp, Item, Side};

use super::ItemModel;
use super::anatomy::Anatomy;
use super::armoury::{Armoury, Unknown};
use super::joints::{BodyJoint, FingerJoint, Overrides};
use crate::{Carried, Carrying, Place};

/// A character whose anatomy is known.
#[derive(Component)]
pub struct Outfit {
    pub anatomy: Arc<Anatomy>,
    /// The entity whose space is the rig's. Items are its children, so they never inherit a joint's scale.
    pub root: Entity,
    pub meshes: Vec<Entity>,
    pub joints: Vec<Entity>,
    /// This frame's pose of the anatomy's body joints.
    pub body: Vec<haft_core::Local>,
    pub carrier: Carrier,
    /// In the order of the carrier's items.
    pub shown: Vec<Shown>,
    pub arms: Overrides,
    /// For each hand, also the grasp that its [`FingerJoint`]s are holding.
    pub fingers: [(Overrides, Option<Arc<Grasp>>); 2],
    /// What the carrier was last told.
    carried: Option<(Vec<Carried>, bool)>,
}

/// The entities of one carried item.
pub struct Shown {
    pub item: Arc<Item>,
    pub entity: Prop,
    pub quiver: Option<Prop>,
    pub arrow: Option<Prop>,
    /// How its bones were last bent.
    pub bow: Option<BowPose>,
    /// Where its arrow last left the string, in the world.
    pub loosed: Option<GlobalTransform>,
}

pub struct Prop {
    pub entity: Entity,
    pub is_visible: bool,
}

impl Outfit {
    pub fn new(anatomy: Arc<Anatomy>, root: Entity, meshes: Vec<Entity>, joints: Vec<Entity>) -> Self {
        let carrier = Carrier::new(anatomy.rig.clone());
        let (shown, arms, fingers, carried) = default();
        let body = anatomy.body_joints().map(|joint| anatomy.rig.reference_pose()[joint]).collect();
        Self { anatomy, root, meshes, joints, body, carrier, shown, arms, fingers, carried }
    }

    pub fn put_on(self, character: Entity, commands: &mut Commands) {
        for (index, joint) in self.anatomy.body_joints().enumerate() {
            commands.entity(self.joints[joint]).try_insert(BodyJoint { character, index });
        }
        for &joint in self.anatomy.finger_joints.iter().flatten() {
            commands.entity(self.joints[joint]).try_insert(FingerJoint::default());
        }
        commands.entity(character).insert(self).remove::<super::UnreadableRig>();
    }

    fn carry(&mut self, items: &[(&Arc<Item>, Place)], is_left_handed: bool, commands: &mut Commands) {
        let mut before = std::mem::take(&mut self.shown);
        let mut fitted = Vec::new();
        for &(item, place) in items {
            let kept = before.iter().position(|shown| Arc::ptr_eq(&shown.item, item));
            self.shown.push(kept.map_or_else(|| Shown::spawn(item, self.root, commands), |kept| before.remove(kept)));
            let place = match place {
                Place::Stowed => haft_core::Place::Stowed,
                Place::Drawn => haft_core::Place::Drawn,
                Place::RightHand => haft_core::Place::In(Side::Right),
                Place::LeftHand => haft_core::Place::In(Side::Left),
            };
            fitted.push((self.anatomy.fit(item), place));
        }
        before.iter().for_each(|shown| shown.despawn(commands));
        self.carrier.carry(&fitted, if is_left_handed { Side::Left } else { Side::Right });
    }
}

impl Shown {
    fn spawn(item: &Arc<Item>, root: Entity, commands: &mut Commands) -> Self {
        let model = |item: &Item| (Name::new(item.name.clone()), ItemModel(item.name.clone()));
        let mut prop = |item: &Item| Prop {
            entity: commands.spawn((model(item), Visibility::Hidden, crate::derived::Fresh, ChildOf(root))).id(),
            is_visible: false,
        };
        let (entity, quiver, arrow) =
            (prop(item), item.quiver.as_deref().map(&mut prop), item.arrow.as_deref().map(prop));
        if let Some((arrow, quiver)) = item.arrow.as_deref().zip(quiver.as_ref()) {
            for place in item.arrows_in_quiver() {
                commands.spawn((model(arrow), Transform::from_matrix(place.into()), ChildOf(quiver.entity)));
            }
        }
        Self { item: item.clone(), entity, quiver, arrow, bow: None, loosed: None }
    }

    fn despawn(&self, commands: &mut Commands) {
        let props = std::iter::once(&self.entity).chain(&self.quiver).chain(&self.arrow);
        props.for_each(|prop| commands.entity(prop.entity).try_despawn());
    }
}

pub fn equip(
    mut characters: Query<(Entity, &mut Outfit, Option<Ref<Carrying>>)>,
    armoury: Res<Armoury>,
    mut unknown: ResMut<Unknown>,
    entities: &Entities,
    mut commands: Commands,
) {
    for (character, mut outfit, carrying) in &mut characters {
        // A model that was swapped or loaded again has new joints, and is bound afresh.
        let is_gone = !entities.contains_spawned(outfit.joints[outfit.joints.len() - 1]);
        let Some(carrying) = carrying.filter(|_| !is_gone) else {
            outfit.carried = None;
            outfit.carry(&[], false, &mut commands);
            if is_gone || Side::BOTH.into_iter().all(|side| outfit.carrier.is_open(side)) {
                outfit
                    .joints
                    .iter()
                    .for_each(|&joint| _ = commands.entity(joint).try_remove::<(BodyJoint, FingerJoint)>());
                commands.entity(character).remove::<Outfit>();
            }
            continue;
        };
        let is_news = |(items, is_left_handed): &(Vec<Carried>, bool)| {
            carrying.is_changed() && (*items != carrying.items || *is_left_handed != carrying.left_handed)
        };
        if armoury.is_changed() || outfit.carried.as_ref().is_none_or(is_news) {
            let known = |carried: &Carried| Some((&unknown.look_up(&armoury, &carried.name)?.item, carried.place));
            outfit.carry(&Vec::from_iter(carrying.items.iter().filter_map(known)), carrying.left_handed, &mut commands);
            outfit.carried = Some((carrying.items.clone(), carrying.left_handed));
        }
    }
}
