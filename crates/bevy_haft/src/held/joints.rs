//! Copies joints between entities and a pose.
//!
//! Looking joints up one by one is mostly waiting for memory. So those that are read or written every frame carry a
//! component, which gathers them in tables of their own, and those tables are swept from end to end.

use bevy::prelude::*;
use haft_core::Local as Joint;

use super::outfit::Outfit;

pub fn local_of(transform: &Transform) -> Joint {
    Joint { translation: transform.translation, rotation: transform.rotation, scale: transform.scale }
}

pub fn transform_of(Joint { translation, rotation, scale }: Joint) -> Transform {
    Transform { translation, rotation, scale }
}

/// On each joint of an arm, or above one.
#[derive(Component)]
pub struct BodyJoint {
    pub character: Entity,
    /// Into the character's [`Outfit::body`].
    pub index: usize,
}

/// On each joint of a digit: its part of a grasp that has closed and is to be shown.
#[derive(Component, Default)]
pub struct FingerJoint(pub Option<Transform>);

pub fn read_bodies(joints: Query<(&Transform, &BodyJoint)>, mut outfits: Query<&mut Outfit>) {
    let mut joints = joints.iter().peekable();
    while let Some(character) = joints.peek().map(|(_, joint)| joint.character) {
        let body = outfits.get_mut(character).map_or(&mut [][..], |outfit| &mut outfit.into_inner().body);
        while let Some((transform, joint)) = joints.next_if(|(_, joint)| joint.character == character) {
            body.get_mut(joint.index).into_iter().for_each(|local| *local = local_of(transform));
        }
    }
}

pub fn hold_fingers(mut joints: Query<(&mut Transform, &FingerJoint)>) {
    for (mut transform, joint) in &mut joints {
        joint.0.into_iter().for_each(|closed| _ = transform.set_if_neq(closed));
    }
}

/// Room for one character's pose, of which only the joints in use are filled in.
#[derive(Default)]
pub struct Room {
    pub pose: Vec<Joint>,
    from_clip: Vec<Joint>,
}

impl Room {
    pub fn make_for(&mut self, outfit: &Outfit) {
        self.pose.resize(self.pose.len().max(outfit.joints.len()), Joint::IDENTITY);
    }
}

/// For some joints, what the clip had and what Haft wrote over it.
///
/// A clip need not key every joint, and there may be no clip at all. Whatever is found just as Haft left it was not
/// animated, and so still has its earlier value underneath.
#[derive(Default)]
pub struct Overrides(Vec<[Joint; 2]>);

impl Overrides {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lets `change` work on the clip's pose of some joints, which are already in the room, and writes the result.
    pub fn edit(
        &mut self,
        joints: &[usize],
        entities: &[Entity],
        transforms: &mut Query<&mut Transform>,
        Room { pose, from_clip }: &mut Room,
        change: impl FnOnce(&mut [Joint]),
    ) {
        for (&joint, [clip, written]) in joints.iter().zip(&self.0) {
            let now = pose[joint];
            pose[joint] = Joint {
                translation: if now.translation == written.translation { clip.translation } else { now.translation },
                rotation: if now.rotation == written.rotation { clip.rotation } else { now.rotation },
                scale: if now.scale == written.scale { clip.scale } else { now.scale },
            };
        }
        from_clip.clear();
        from_clip.extend(joints.iter().map(|&joint| pose[joint]));
        change(pose);
        let pairs = joints.iter().zip(&*from_clip).map(|(&joint, &clip)| [clip, pose[joint]]);
        let is_changed = pairs.clone().any(|[clip, written]| clip != written);
        if is_changed || !self.is_empty() {
            for &joint in joints {
                _ = transforms.get_mut(entities[joint]).map(|mut it| it.set_if_neq(transform_of(pose[joint])));
            }
            self.0.clear();
            self.0.extend(pairs.filter(|_| is_changed));
        }
    }
}
