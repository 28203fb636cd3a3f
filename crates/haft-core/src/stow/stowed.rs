//! An item's place on the body, as each frame reads it.

use glam::{Affine3A, Vec3, Vec3A};

use super::hanger::Hanger;
use super::sling::Sling;
use super::{Anchor, Figure, Laid, Slot};
use crate::pose::{Mount, Posture, Similarity};
use crate::{Attachment, Item};

/// An item on the body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stowed {
    /// Which place it took.
    pub slot: Slot,
    /// Its place in the reference pose, on the nearest joint.
    attachment: Attachment,
    bearer: Bearer,
    bearer_from_item: Similarity,
    /// In the item frame, one of the model's units backwards. Zero unless it is on the upper back.
    backwards: Vec3,
}

/// What an item rides on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a `Stowed` is `Copy`, and so can have no box")]
enum Bearer {
    /// The body frame, as one joint carries it.
    Joint(Mount),
    Sling(Sling),
    Hanger(Hanger),
}

impl Stowed {
    pub(super) fn new(
        figure: &Figure,
        item: &Item,
        laid: &Laid,
        (sling, body_from_sling): (Sling, Similarity),
    ) -> Self {
        let (rig, model_from_body) = (figure.rig, figure.body.model_from_body);
        let Laid { slot, body_from_item, .. } = *laid;
        let is_on_chest = item.stow.bone.map_or(slot.is_on_upper_back(), |bone| bone == Anchor::Chest);
        let joint = if is_on_chest { figure.torso.chest } else { figure.torso.hips };
        let rigid = (Bearer::Joint(Mount::at(rig, rig.links.of(joint), model_from_body)), Similarity::IDENTITY);
        let (bearer, body_from_bearer) = if item.stow.bone.is_some() {
            rigid
        } else if slot.is_belted() {
            Hanger::new(figure, laid).map_or(rigid, |hanger| (Bearer::Hanger(hanger), laid.body_from_strap))
        } else {
            (Bearer::Sling(sling), body_from_sling)
        };
        let model_from_item = (model_from_body * body_from_item).to_affine();
        let backwards = Vec3A::NEG_Z * f32::from(slot.is_on_upper_back());
        Self {
            slot,
            attachment: Attachment::new(joint, rig.tree.model_from_joint[joint], model_from_item),
            bearer,
            bearer_from_item: body_from_bearer.inverse() * body_from_item,
            backwards: body_from_item.inverse().vector(backwards).into(),
        }
    }

    /// The joint that it follows most.
    pub fn joint(&self) -> usize {
        self.attachment.joint()
    }

    /// Where it is if it is fixed to that joint, given where the joint is. A [`Wielder`](crate::Wielder) and a
    /// [`Carrier`](crate::Carrier) also bend it with the back and move it clear of the thigh.
    ///
    /// `worn_depth` is how far something worn, such as a glider pack, stands off the back, in the model's units. What is
    /// slung there gives way to it, and is back as it was at zero.
    #[inline]
    pub fn model_from_item(&self, model_from_joint: Affine3A, worn_depth: f32) -> Affine3A {
        let mut placed = self.attachment.model_from_item(model_from_joint);
        placed.translation += placed.transform_vector3a((self.backwards * worn_depth.max(0.0)).into());
        placed
    }

    /// Where it is in the model's space. `worn_depth` is as for [`Stowed::model_from_item`].
    #[inline]
    pub(crate) fn on(&self, posture: &mut Posture, worn_depth: f32) -> Similarity {
        let model_from_bearer = match &self.bearer {
            Bearer::Joint(mount) => posture.on(mount),
            Bearer::Sling(sling) => sling.on(posture),
            Bearer::Hanger(hanger) => hanger.on(posture),
        };
        let mut placed = model_from_bearer * self.bearer_from_item;
        if worn_depth > 0.0 {
            placed.translation += placed.vector((self.backwards * worn_depth).into());
        }
        placed
    }
}
