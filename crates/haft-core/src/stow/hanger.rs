//! What an item on the belt hangs by. It rides on the hips, and the thigh pushes it outwards.

use glam::{Quat, Vec3A, Vec4};

use super::{Figure, Laid};
use crate::pose::{Link, Mount, Posture, Similarity};

/// Shares of the way down the thigh, of the four balls that stand in for it.
const BALLS: Vec4 = Vec4::new(0.25, 0.5, 0.75, 1.0);
/// A share of the thigh's length that is added beside the item, so that it does not dip between two balls.
const BETWEEN_BALLS: f32 = 0.06;
/// In its radii: how soon a ball falls away to its side. A sphere starts at 2, and ends far steeper.
const ROUNDNESS: f32 = 1.4;
/// In heights of the trunk. A push nearer the strap than this mostly moves the item, and a further one mostly tilts it.
const LEVER: f32 = 0.18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hanger {
    /// The strap's frame.
    strap: Mount,
    thigh: Link,
    /// From the thigh's joint, in its frame.
    to_knee: Vec3A,
    radii: Vec4,
    /// In the strap's frame: the least and the greatest X and Y of the item.
    outline: [glam::Vec2; 2],
    /// For each ball, the Z beyond which it pushes.
    underside: Vec4,
    lever_squared: f32,
}

impl Hanger {
    /// `None` where there is no leg.
    pub fn new(figure: &Figure, laid: &Laid) -> Option<Self> {
        let side = laid.slot.side(figure.main) as usize;
        let ([thigh, _], [in_body, _]) = figure.body.legs[side].zip(figure.legs[side])?;
        let strap_from_body = laid.body_from_strap.inverse();
        let points = laid.points.iter().map(|&point| strap_from_body.point(point));
        let [low, high] = points.fold([Vec3A::MAX, Vec3A::MIN], |[low, high], it| [low.min(it), high.max(it)]);
        let to_knee = thigh.capsule.ends[1];
        let margin = BETWEEN_BALLS * to_knee.length();
        let hanger = Self {
            strap: Mount::at(figure.rig, figure.torso.hips_link, figure.body.model_from_body * laid.body_from_strap),
            thigh: thigh.link,
            to_knee,
            radii: BALLS.map(|share| thigh.capsule.ball_at(share).1.max(figure.cell)),
            outline: [low.truncate() - margin, high.truncate() + margin],
            underside: Vec4::splat(low.z),
            lever_squared: (LEVER * figure.height).powi(2),
        };
        // It was laid on the true skin, so whatever the balls say in the reference pose is no push.
        let [top, knee] = in_body.moved(strap_from_body).ends;
        Some(Self { underside: hanger.underside.max(hanger.reaches(top, knee - top).0), ..hanger })
    }

    /// Where the strap's frame is in the model's space.
    #[inline]
    pub fn on(&self, posture: &mut Posture) -> Similarity {
        let (strap, thigh) = (posture.on(&self.strap), posture.place(self.thigh).unscaled());
        let in_strap = |vector: Vec3A| strap.rotation.conjugate() * vector * strap.scale;
        let (top, to_knee) = (in_strap(thigh.translation - strap.translation), in_strap(thigh.vector(self.to_knee)));
        let (reaches, levers) = self.reaches(top, to_knee);
        let pushes = (reaches - self.underside).max(Vec4::ZERO);
        if pushes == Vec4::ZERO {
            return strap;
        }
        // Each ball moves the item as a blow moves a rod, by just enough to clear that ball.
        let blows = pushes / (levers * levers + self.lever_squared);
        let tilts = blows * levers;
        let tilt = tilts.max_element().max(0.0) + tilts.min_element().min(0.0);
        let shift = (pushes - levers * tilt).min(pushes).max_element().max(0.0);
        let rotation = Quat::from_xyzw(tilt / 2.0, 0.0, 0.0, 1.0).normalize();
        strap * Similarity { rotation, translation: Vec3A::Z * shift, scale: 1.0 }
    }

    /// For each ball, the Z that it reaches under the item, and the Y at which it does. All is in the strap's frame.
    #[inline]
    fn reaches(&self, top: Vec3A, to_knee: Vec3A) -> (Vec4, Vec4) {
        let [x, y, z] = [0, 1, 2].map(|axis| BALLS * to_knee[axis] + top[axis]);
        let [low, high] = self.outline;
        let nearest_x = x.max(Vec4::splat(low.x)).min(Vec4::splat(high.x));
        let nearest_y = y.max(Vec4::splat(low.y)).min(Vec4::splat(high.y));
        let beside_squared = (x - nearest_x) * (x - nearest_x) + (y - nearest_y) * (y - nearest_y);
        (z + self.radii - beside_squared / (self.radii * ROUNDNESS), nearest_y)
    }
}
