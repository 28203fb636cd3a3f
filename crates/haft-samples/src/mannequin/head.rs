//! The head: a faceless egg, to which the goblin adds a nose and ears.

use glam::{Vec3, vec3};

use super::Physique;
use super::body::spindle;
use super::skeleton::Skeleton;
use super::skin::Skin;
use crate::kit::field::{blend, ellipsoid, surface};

/// The skin of the left cheek, from the head's joint, at the human's size.
pub const CHEEK: Vec3 = vec3(64.0, 30.0, 50.0);

/// Adds the head.
pub fn add(skin: &mut Skin, skeleton: &Skeleton) {
    let joint = skeleton.index("Head");
    let is_goblin = skeleton.physique == Physique::Goblin;
    let breadth = if is_goblin { 86.0 } else { 76.0 };
    let mut head = surface(vec3(-110.5, -65.0, -120.0), vec3(110.0, 215.0, 130.0), 13.0, |point| {
        let skull = ellipsoid(point, vec3(0.0, 102.0, 2.0), vec3(breadth, 88.0, 95.0));
        let jaw = ellipsoid(point, vec3(0.0, 42.0, 28.0), vec3(breadth - 15.0, 78.0, 65.0));
        blend(skull, jaw, 30.0)
    });
    if is_goblin {
        let nose = [[0.0, 26.0, 32.0, 0.0], [0.5, 16.0, 20.0, 4.0], [1.0, 5.0, 5.0, 0.0]];
        let ear = [[0.0, 14.0, 8.0, 0.0], [0.25, 42.0, 12.0, 0.0], [0.6, 20.0, 7.0, 0.0], [1.0, 1.0, 1.0, 0.0]];
        let nose = spindle(vec3(0.0, 76.0, 70.0), vec3(0.0, 46.0, 158.0), Vec3::Y, 1.0, &nose);
        let ear = spindle(vec3(70.0, 72.0, 4.0), vec3(200.0, 135.0, -35.0), Vec3::Z, 1.0, &ear);
        head = head.with(nose).with(ear.mirrored(Vec3::X));
    }
    skin.add_rigid(head.warped(|point| skeleton.rest(joint) + point * skeleton.scale.head), joint);
}
