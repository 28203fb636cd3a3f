//! The frame that all gear on the back shares. It lies on a bending back as a board would.
//!
//! The board runs from the shoulder blades to the buttocks. It lifts wherever the body rises against the gear on it.

use glam::{Quat, Vec3A};

use super::back::{MOST_BUMPS, Patch};
use super::{Figure, Laid};
use crate::pose::{Link, Mount, Posture, Similarity, arc};

/// In heights of the trunk: how far across the board gear may be from a bump and still be met by it.
const NEARBY: f32 = 0.25;
/// How much of the chest's twist against the hips it follows. The shoulders are wider, so they have more say.
const TWIST_SHARE: f32 = 0.6;

/// A point of skin, in the frame of the link that moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Support {
    link: Link,
    in_joint: Vec3A,
}

/// Skin that may rise against the gear.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Bump {
    skin: Support,
    /// The sling's Z, short of which it lifts the board.
    clear: f32,
    /// By how much each end of the board rises, lower end first, for each unit of that.
    lifts: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sling {
    /// The buttocks and the shoulder blades.
    supports: [Support; 2],
    /// Only those with gear over them, which come first.
    bumps: [Option<Bump>; MOST_BUMPS],
    /// The hips and the chest, each with the turn that takes the sling's axes to its own.
    ends: [(Link, Quat); 2],
    /// -1 if the hips are mirrored in the reference pose, and else 1.
    hips_mirror: f32,
}

impl Support {
    #[inline]
    fn on(&self, posture: &mut Posture) -> Vec3A {
        posture.place(self.link).unscaled().point(self.in_joint)
    }
}

impl Sling {
    /// Also gives its frame in the reference pose: at the shoulder blades, with +Y up the back and +Z into the body.
    pub fn new<'a>(figure: &Figure, gear: impl Iterator<Item = &'a Laid>) -> (Self, Similarity) {
        let joint_from_body = |link: Link| Mount::at(figure.rig, link, figure.body.model_from_body).joint_from_item;
        let support = |Patch { link, point, radius }| Support {
            link,
            in_joint: joint_from_body(link).point(point + Vec3A::Z * radius),
        };
        let [hips, chest] = [figure.torso.hips, figure.torso.chest].map(|joint| figure.rig.links.of(joint));
        let rests = figure.rests();
        let [buttocks, blades] = rests.map(|rest| rest.point);
        let body_from_sling = Similarity::frame(blades, blades - buttocks, Vec3A::Z);

        let sling_from_body = body_from_sling.inverse();
        let gear = Vec::from_iter(gear.flat_map(|laid| &laid.points).map(|&point| sling_from_body.point(point)));
        let mut bumps = figure.bumps().into_iter().filter_map(|patch| {
            let (in_sling, nearby) = (sling_from_body.point(patch.point), NEARBY * figure.height + patch.radius);
            let over = gear.iter().filter(|it| it.truncate().distance(in_sling.truncate()) < nearby);
            let innermost = over.map(|it| it.z).reduce(f32::max)?.min(in_sling.z);
            let clear = innermost + sling_from_body.vector(Vec3A::Z * patch.radius).z;
            Some(Bump { skin: support(patch), clear, lifts: lifts(-in_sling.y / blades.distance(buttocks)) })
        });
        let sling = Self {
            supports: rests.map(support),
            bumps: std::array::from_fn(|_| bumps.next()),
            ends: [hips, chest].map(|link| (link, (joint_from_body(link) * body_from_sling).rotation)),
            hips_mirror: joint_from_body(hips).scale,
        };
        (sling, body_from_sling)
    }

    /// Where it is in the model's space.
    #[inline]
    pub fn on(&self, posture: &mut Posture) -> Similarity {
        let mirror = posture.place(self.ends[0].0).scale.signum() * self.hips_mirror;
        let [buttocks, blades] = self.supports.map(|support| support.on(posture));
        let [hips, chest] = self.ends.map(|(link, joint_from_sling)| posture.place(link).rotation * joint_from_sling);
        let laid_along = |rotation: Quat, line: Vec3A| arc(rotation * Vec3A::Y * mirror, line) * rotation;
        let rotation = laid_along(hips.lerp(chest, TWIST_SHARE), blades - buttocks);

        let (inwards, mut lower, mut upper) = (rotation * Vec3A::Z * mirror, 0.0_f32, 0.0_f32);
        for bump in self.bumps.iter().map_while(Option::as_ref) {
            let push = bump.clear - (bump.skin.on(posture) - blades).dot(inwards);
            (lower, upper) = (lower.max(push * bump.lifts[0]), upper.max(push * bump.lifts[1]));
        }
        let rotation =
            if lower == upper { rotation } else { laid_along(rotation, blades - buttocks - inwards * (upper - lower)) };
        Similarity { rotation, translation: blades - inwards * upper, scale: mirror }
    }
}

/// For a bump that is a `share` of the way down the board. One near an end or beyond it tilts the board about the other.
fn lifts(share: f32) -> [f32; 2] {
    const NEAR_END: f32 = 0.25;
    match share {
        ..NEAR_END => [0.0, 1.0 / (1.0 - share)],
        _ if share > 1.0 - NEAR_END => [1.0 / share, 0.0],
        _ => [1.0; 2],
    }
}
