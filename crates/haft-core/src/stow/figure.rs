//! The body as gear is laid on it: in the reference pose, in the body frame and in the model's units.

use glam::Vec3A;

use super::relief::CELLS;
use crate::body::{Body, Capsule, Limb};
use crate::pose::Mount;
use crate::{Item, Rig, RigError, Side, Torso};

/// Cells of a relief from the hips to the shoulders. It makes one about as wide as a finger.
const CELLS_IN_TRUNK: f32 = 38.0;
/// In heights of the trunk: how far the soles are below the hips where there are no legs to say.
const USUAL_LEG: f32 = 1.8;

pub struct Figure<'a> {
    pub rig: &'a Rig,
    pub torso: &'a Torso,
    pub body: &'a Body,
    pub main: Side,
    pub item_scale: f32,
    /// The width of a relief's cell.
    pub cell: f32,
    /// Midway between the tops of the thighs. Rigs agree on this better than on where the hips' joint is.
    pub seat: Vec3A,
    /// From the seat up to the shoulders. Places on the body are measured in it.
    pub height: f32,
    /// The Y of the soles.
    pub ground: f32,
    /// For each side, the upper part and the lower.
    pub arms: [Option<[Capsule; 2]>; 2],
    pub legs: [Option<[Capsule; 2]>; 2],
}

impl<'a> Figure<'a> {
    pub fn new(rig: &'a Rig, main: Side, items: &[&Item]) -> Result<Self, RigError> {
        let torso = rig.torso()?;
        let body = rig.body.as_ref().ok_or_else(|| RigError::lacks("pair of arms"))?;
        let in_body =
            |limb: Limb| limb.capsule.moved(Mount::at(rig, limb.link, body.model_from_body).joint_from_item.inverse());
        let [arms, legs] = [body.arms, body.legs].map(|pair| pair.map(|limbs| limbs.map(|limbs| limbs.map(in_body))));

        let tops = legs[0].zip(legs[1]).map(|([right, _], [left, _])| right.ends[0].midpoint(left.ends[0]));
        let seat = tops.filter(|seat| seat.y < torso.height / 2.0).unwrap_or_default().with_x(0.0);
        let height = torso.height - seat.y;
        let ankles = legs.iter().flatten().map(|[_, shin]| shin.ends[1].y - shin.radii[1]);
        let longest = items.iter().map(|item| item.length()).fold(0.0, f32::max) * rig.item_scale();
        Ok(Self {
            rig,
            torso,
            body,
            main,
            item_scale: rig.item_scale(),
            cell: (height / CELLS_IN_TRUNK).max(longest.min(CELLS as f32 * height) / CELLS as f32),
            seat,
            height,
            ground: ankles.reduce(f32::min).unwrap_or(-USUAL_LEG * height),
            arms,
            legs,
        })
    }

    /// The Y that is a share of the way from the seat up to the shoulders.
    pub fn level(&self, share: f32) -> f32 {
        self.seat.y + share * self.height
    }

    /// The skin of both thighs.
    pub fn thighs(&self) -> impl Iterator<Item = Vec3A> + Clone {
        self.body.flesh.legs.iter().flat_map(|[thigh, _]| thigh).copied()
    }
}
