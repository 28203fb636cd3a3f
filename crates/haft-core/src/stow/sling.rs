//! The frame that all gear on the back shares. It lies on a bending back as a board would.
//!
//! The board runs from the shoulder blades to the buttocks, and lifts where the back between them rounds out.

use std::ops::Range;

use glam::{Quat, Vec3A};

use super::Figure;
use crate::pose::{Link, Mount, Posture, Similarity, arc};
use crate::skeleton::cheapest;

/// Shares of the way from the seat up to the shoulders, where the board touches.
const BUTTOCKS: Range<f32> = -0.05..0.1;
const WAIST: Range<f32> = 0.42..0.52;
const BLADES: Range<f32> = 0.75..0.88;
/// In heights of the trunk: how far from the spine the skin bears it.
const HALF_WIDTH: f32 = 0.22;
/// How much of the chest's twist against the hips it follows. The shoulders are wider, so they have more say.
const TWIST_SHARE: f32 = 0.65;

/// A point of skin, in the frame of the link that moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Support {
    link: Link,
    in_joint: Vec3A,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sling {
    /// The buttocks, the waist and the shoulder blades.
    supports: [Support; 3],
    /// The hips and the chest, each with the turn that takes the sling's axes to its own.
    ends: [(Link, Quat); 2],
    /// The sling's Z of the waist, beyond which it lifts the board.
    waist_clear: f32,
    /// -1 if the hips are mirrored in the reference pose, and else 1.
    hips_mirror: f32,
}

impl Sling {
    /// Also gives its frame in the reference pose: at the shoulder blades, with +Y up the back and +Z into the body.
    pub fn new(figure: &Figure) -> (Self, Similarity) {
        let (rig, model_from_body) = (figure.rig, figure.body.model_from_body);
        let [hips, chest] = [figure.torso.hips, figure.torso.chest].map(|joint| rig.links.of(joint));
        let [buttocks, waist, blades] = [BUTTOCKS, WAIST, BLADES].map(|band| rearmost(figure, band));
        let body_from_sling = Similarity::frame(blades, blades - buttocks, Vec3A::Z);

        let joint_from_body = |link: Link| Mount::at(rig, link, model_from_body).joint_from_item;
        let level = |link: Link| joint_from_body(link).inverse().translation.y;
        let link_under = |point: Vec3A| {
            let below = figure.body.spine.iter().copied().chain([chest]).filter(|&link| level(link) < point.y);
            cheapest(below, |&link| -level(link)).unwrap_or(hips)
        };
        let supports = [(hips, buttocks), (link_under(waist), waist), (link_under(blades), blades)];
        let sling = Self {
            supports: supports.map(|(link, point)| Support { link, in_joint: joint_from_body(link).point(point) }),
            ends: [hips, chest].map(|link| (link, (joint_from_body(link) * body_from_sling).rotation)),
            waist_clear: body_from_sling.inverse().point(waist).z.min(0.0),
            hips_mirror: joint_from_body(hips).scale,
        };
        (sling, body_from_sling)
    }

    /// Where it is in the model's space.
    #[inline]
    pub fn on(&self, posture: &mut Posture) -> Similarity {
        let mirror = posture.place(self.ends[0].0).scale.signum() * self.hips_mirror;
        let [buttocks, waist, blades] = self.supports.map(|it| posture.place(it.link).unscaled().point(it.in_joint));
        let [hips, chest] = self.ends.map(|(link, joint_from_sling)| posture.place(link).rotation * joint_from_sling);
        let twisted = hips.lerp(chest, TWIST_SHARE);
        let rotation = arc(twisted * Vec3A::Y * mirror, blades - buttocks) * twisted;
        let inwards = rotation * Vec3A::Z * mirror;
        let lift = (self.waist_clear - (waist - blades).dot(inwards)).max(0.0);
        Similarity { rotation, translation: blades - inwards * lift, scale: mirror }
    }
}

/// On the body's middle plane, as far back as the skin goes in a band.
fn rearmost(figure: &Figure, band: Range<f32>) -> Vec3A {
    let levels = figure.level(band.start)..figure.level(band.end);
    let skin = figure.body.flesh.trunk.iter().copied().chain(figure.thighs());
    let there = skin.filter(|point| levels.contains(&point.y) && point.x.abs() < HALF_WIDTH * figure.height);
    let depth = there.map(|point| point.z).reduce(f32::min).unwrap_or(-HALF_WIDTH * figure.height);
    Vec3A::new(0.0, levels.start.midpoint(levels.end), depth)
}
