//! Places for the arms where no clip gives any. In a reference pose the hands are too far apart to share an item.
//!
//! Vectors are outwards on the item's side, up, and forward. Places are from the shoulder, in arm's lengths.

use glam::{Affine3A, Vec3};

use super::fit::{Fit, Part};
use crate::{Archery, Kind, Local, Rig, Side};

/// An archer stands side on, and shoots along the line of the shoulders.
const BOW: Vec3 = Vec3::new(1.08, 0.12, 0.3);
/// The longest draw that such an archer can make.
const SIDE_ON_DRAW: f32 = 1.35;
/// A long gun lies across the body, where the other hand can reach its fore-end.
const GUN: Vec3 = Vec3::new(-0.05, -0.4, 0.45);
const MUZZLE: Vec3 = Vec3::new(-0.8, 0.0, 0.6);
/// Half way between the hands on a shaft.
const SHAFT: Vec3 = Vec3::new(-0.3, -0.45, 0.6);
const ELBOW: Vec3 = Vec3::new(0.4, -1.0, -0.5);

/// At full draw. `None` if the item is no bow, or the rig cannot stand so.
pub(super) fn archer(rig: &Rig, pose: &mut [Local], fit: &Fit, side: Side) -> Option<()> {
    let (on_bow, on_string) = (fit.grasp(side, Part::MainGrip)?, fit.grasp(side.other(), Part::String)?);
    let (archery, [bow_arm, drawing_arm]) =
        (Archery::new(fit.item(), on_bow, side)?, [rig.arm(side).ok()?, rig.arm(side.other()).ok()?]);
    let wanted = rig.before_shoulder(pose, bow_arm, BOW, Vec3::Y, Vec3::X)?;
    rig.reach(pose, bow_arm, on_bow.item(), wanted, rig.beside_body(bow_arm, ELBOW), 1.0);

    let (model_from_bow, bow) = (rig.held_place(pose, on_bow), archery.bow);
    let depth = bow.draw_length.min(SIDE_ON_DRAW * rig.arm_length(drawing_arm) / rig.item_scale());
    let model_from_arrow = model_from_bow * archery.arrow_at(bow.nocking_point.with_z(-depth));
    let elbow = model_from_bow.transform_vector3(Vec3::new(0.6 * side.sign(), 0.3, -1.0));
    rig.reach(pose, drawing_arm, on_string.item(), model_from_arrow, Some(elbow), 1.0);
    Some(())
}

/// With a hand on each grip. `None` if the item has only one, or the rig cannot stand so.
pub(super) fn two_handed(rig: &Rig, pose: &mut [Local], fit: &Fit, side: Side) -> Option<()> {
    let (main, second) = (fit.grasp(side, Part::MainGrip)?, fit.grasp(side.other(), Part::SecondGrip)?);
    let (item, arm, other_arm) = (fit.item(), rig.arm(side).ok()?, rig.arm(side.other()).ok()?);
    let (wanted, levelling) = if item.kind == Kind::Gun {
        (rig.before_shoulder(pose, arm, GUN, Vec3::Y, MUZZLE)?, main.levelling())
    } else {
        let apart = item.grips[1].point.y * rig.item_scale() / rig.arm_length(arm);
        let tip = Vec3::new(-0.7 * apart.signum(), 1.0, 0.05).normalize();
        (rig.before_shoulder(pose, arm, SHAFT - tip * apart / 2.0, tip, Vec3::Z)?, Affine3A::IDENTITY)
    };
    // A gun is levelled after this, as it is after a clip.
    rig.reach(pose, arm, main.item(), wanted * levelling.inverse(), rig.beside_body(arm, ELBOW), 1.0);
    let model_from_item = rig.held_place(pose, main) * levelling;
    rig.reach(pose, other_arm, second.item(), model_from_item, rig.beside_body(other_arm, Vec3::NEG_Y), 1.0);
    Some(())
}
