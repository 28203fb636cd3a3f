//! Where a [`Carrier`](crate::Carrier), which turns only arms, puts them when no clip does.
//!
//! In a reference pose the hands are too far apart to share an item.
//!
//! Vectors are outwards on the item's side, up, and forward. Places are from the shoulder, in arm's lengths.

use glam::{Vec3, Vec3A};

use super::{Burden, Fit};
use crate::pose::{Posture, Similarity};
use crate::{Action, Archery, Arm, Side};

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

/// Brings both arms to a drawn bow or a two-handed item, if one is all that is in hand.
pub(super) fn take(burden: &Burden, posture: &mut Posture, action: &Action) {
    for side in Side::BOTH.into_iter().filter(|side| burden.load_in(side.other()).is_none()) {
        let Some(fit) = burden.load_in(side).map(|load| burden.loads[load].fit()) else { continue };
        match fit.item().bow {
            Some(_) if action.is_string_held => archer(posture, fit, side),
            Some(_) => None,
            None => two_handed(posture, fit, side),
        };
    }
}

/// A place for a held item whose grip is at `from_shoulder`. `None` on a rig with no body.
pub(super) fn before_shoulder(
    posture: &mut Posture,
    arm: &Arm,
    from_shoulder: Vec3,
    tip: Vec3,
    working_side: Vec3,
) -> Option<Similarity> {
    let rig = posture.rig;
    let in_model = |vector| rig.beside_body(arm, vector).map(Vec3A::from);
    let grip = posture.at(arm.links[0]) + in_model(from_shoulder)? * arm.length;
    Some(Similarity { scale: rig.item_scale(), ..Similarity::frame(grip, in_model(tip)?, in_model(working_side)?) })
}

/// At full draw. `None` if the item is no bow, or the rig cannot stand so.
fn archer(posture: &mut Posture, fit: &Fit, side: Side) -> Option<()> {
    let (on_bow, on_string) = (&fit.handling(side)?.main, fit.handling(side)?.other.as_ref()?);
    let (rig, archery) = (posture.rig, Archery::new(fit.item(), &on_bow.grasp, side)?);
    let (bow_arm, drawing_arm) = (rig.arm_on(side)?, rig.arm_on(side.other())?);
    let wanted = before_shoulder(posture, bow_arm, BOW, Vec3::Y, Vec3::X)?;
    posture.reach(bow_arm, &on_bow.mount, wanted, rig.beside_body(bow_arm, ELBOW).map(Vec3A::from), 1.0);

    let (model_from_bow, bow) = (posture.on(&on_bow.mount), archery.bow);
    let depth = bow.draw_length.min(SIDE_ON_DRAW * drawing_arm.length / rig.item_scale());
    let model_from_arrow = model_from_bow * archery.arrow_at(bow.nocking_point.with_z(-depth));
    let elbow = model_from_bow.vector(Vec3A::new(0.6 * side.sign(), 0.3, -1.0));
    posture.reach(drawing_arm, &on_string.mount, model_from_arrow, Some(elbow), 1.0);
    Some(())
}

/// With a hand on each grip. `None` if the item has only one, or the rig cannot stand so.
fn two_handed(posture: &mut Posture, fit: &Fit, side: Side) -> Option<()> {
    let (main, second) = (&fit.handling(side)?.main, fit.handling(side)?.other.as_ref()?);
    let (rig, item) = (posture.rig, fit.item());
    let (arm, other_arm) = (rig.arm_on(side)?, rig.arm_on(side.other())?);
    let (wanted, levelling) = if item.kind.length_axis() == Vec3::Z {
        (before_shoulder(posture, arm, GUN, Vec3::Y, MUZZLE)?, main.grasp.levelling())
    } else {
        let apart = item.grips[1].point.y * rig.item_scale() / arm.length;
        let tip = Vec3::new(-0.7 * apart.signum(), 1.0, 0.05).normalize();
        (before_shoulder(posture, arm, SHAFT - tip * apart / 2.0, tip, Vec3::Z)?, Similarity::IDENTITY)
    };
    let elbow = |arm, way| rig.beside_body(arm, way).map(Vec3A::from);
    // A gun is levelled after this, as it is after a clip.
    posture.reach(arm, &main.mount, wanted * levelling.inverse(), elbow(arm, ELBOW), 1.0);
    let model_from_item = posture.on(&main.mount) * levelling;
    posture.reach(other_arm, &second.mount, model_from_item, elbow(other_arm, Vec3::NEG_Y), 1.0);
    Some(())
}
