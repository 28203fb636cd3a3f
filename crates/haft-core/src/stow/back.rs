//! The places of a back that gear rests on, and those that rise against it as the body moves.

use std::ops::Range;

use glam::Vec3A;

use super::Figure;
use crate::body::SPINE_JOINTS;
use crate::pose::Link;
use crate::skeleton::cheapest;

/// Shares of the way from the seat up to the shoulders.
const BUTTOCKS: Range<f32> = -0.05..0.1;
const BLADES: Range<f32> = 0.75..0.88;
const THIGH: Range<f32> = -0.55..-0.35;
/// In heights of the trunk from the spine: the skin that bears gear, and that which a twist brings against it.
const MIDDLE: Range<f32> = -0.22..0.22;
const FLANK: Range<f32> = 0.22..0.4;
/// In heights of the trunk: how much of the skin on a joint of the spine is its lower edge.
const EDGE: f32 = 0.08;
/// The spine, both hips, both shoulder blades, both thighs and the head.
pub const MOST_BUMPS: usize = SPINE_JOINTS + 7;

/// A place of the skin in the body frame, and the link that moves it.
#[derive(Clone, Copy)]
pub struct Patch {
    pub link: Link,
    pub point: Vec3A,
    /// The radius of the ball that it is the back of, where that may roll over.
    pub radius: f32,
}

impl Patch {
    fn on(link: Link, point: Vec3A) -> Self {
        Self { link, point, radius: 0.0 }
    }
}

impl Figure<'_> {
    /// The buttocks and the shoulder blades, on the body's middle plane.
    pub fn rests(&self) -> [Patch; 2] {
        let [buttocks, blades] = [BUTTOCKS, BLADES].map(|band| {
            let usual = Vec3A::new(0.0, self.level(band.start), MIDDLE.start * self.height);
            self.rearmost(self.trunk(), band, MIDDLE).unwrap_or(usual).with_x(0.0)
        });
        [Patch::on(self.torso.hips_link, buttocks), self.on_spine(blades)]
    }

    pub fn bumps(&self) -> Vec<Patch> {
        let mut bumps = Vec::from_iter(self.body.spine.iter().filter_map(|&link| self.lower_edge(link)));
        for flank in [FLANK, -FLANK.end..-FLANK.start] {
            bumps.extend(
                self.rearmost(self.trunk(), BUTTOCKS, flank.clone()).map(|it| Patch::on(self.torso.hips_link, it)),
            );
            bumps.extend(self.rearmost(self.trunk(), BLADES, flank).map(|point| self.on_spine(point)));
        }
        for (leg, [skin, _]) in self.body.legs.iter().zip(&self.body.flesh.legs) {
            let back = self.rearmost(skin.iter().copied(), THIGH, f32::MIN..f32::MAX);
            bumps.extend(leg.zip(back).map(|([thigh, _], point)| Patch::on(thigh.link, point)));
        }
        bumps.extend(self.back_of_head());
        bumps
    }

    fn trunk(&self) -> impl Iterator<Item = Vec3A> {
        self.body.flesh.trunk.iter().copied().chain(self.thighs())
    }

    fn joint_at(&self, link: Link) -> Vec3A {
        self.body.model_from_body.inverse().point(self.rig.tree.at(self.rig.links[link].joint).into())
    }

    fn on_spine(&self, point: Vec3A) -> Patch {
        let links = self.body.spine.iter().copied().chain([self.rig.links.of(self.torso.chest)]);
        let below = links.filter(|&link| self.joint_at(link).y < point.y);
        Patch::on(cheapest(below, |&link| -self.joint_at(link).y).unwrap_or(self.torso.hips_link), point)
    }

    fn back_of_head(&self) -> Option<Patch> {
        let link = self.body.on_head?.link;
        let point = cheapest(self.body.flesh.head.iter().copied(), |point| point.z)?;
        Some(Patch { link, point, radius: (self.joint_at(link).z - point.z).max(0.0) })
    }

    /// Where the back stands out as it bends: the bottom of what a joint of the spine moves, such as the lowest ribs.
    fn lower_edge(&self, link: Link) -> Option<Patch> {
        let (tree, links) = (&self.rig.tree, &self.rig.links);
        let is_of_spine = |joint: &usize| self.body.spine.iter().any(|&it| links[it].joint == *joint);
        let is_own =
            Vec::from_iter(tree.joints().map(|joint| tree.lineage(joint).find(is_of_spine) == Some(links[link].joint)));
        let is_behind = |point: Vec3A| point.z < self.joint_at(link).z && MIDDLE.contains(&(point.x / self.height));
        let skin = self.body.flesh.trunk_by_joint.iter();
        let own = skin.filter(|&&(point, joint)| is_own[joint] && is_behind(point)).map(|&(point, _)| point);
        let bottom = own.clone().map(|point| point.y).reduce(f32::min)?;
        let edge = own.filter(|point| point.y < bottom + EDGE * self.height);
        Some(Patch::on(link, cheapest(edge, |point| point.z)?))
    }

    /// As far back as some skin goes in a `band` of levels, and between two distances `across` from the spine.
    fn rearmost(&self, skin: impl Iterator<Item = Vec3A>, band: Range<f32>, across: Range<f32>) -> Option<Vec3A> {
        let levels = self.level(band.start)..self.level(band.end);
        let there = skin.filter(|point| levels.contains(&point.y) && across.contains(&(point.x / self.height)));
        Some(cheapest(there, |point| point.z)?.with_y(levels.start.midpoint(levels.end)))
    }
}
