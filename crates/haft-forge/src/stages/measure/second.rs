//! Decides whether an item is for two hands, and where the second goes.

use glam::Affine3A;
use haft_core::{Grip, Kind};

use super::cloud::Cloud;
use super::handle::{self, HAND_WIDTH};
use super::placing::near_grip;
use super::profile::Profile;
use super::{gun, polearm, section};
use crate::geometry::mesh::Mesh;
use crate::geometry::numbers::{bell, best_by, median};
use crate::geometry::trace::Tracer;

/// Metres between the middles of two fists side by side, with a little air for a broad hand.
const SIDE_BY_SIDE: f32 = HAND_WIDTH + 0.01;
/// Metres of hilt that the lower fist needs beyond its middle. Its little finger may lie on the pommel.
const BELOW_LOWER_FIST: f32 = 0.035;
/// Metres. A shorter blade is for one hand however long its handle, as a machete is.
const SHORTEST_GREATSWORD: f32 = 0.9;
/// Metres. An axe or a hammer this long is swung with both hands.
const LONG_HAFT: f32 = 1.2;
/// Metres between the hands on a shaft: about the width of the shoulders.
const USUAL_SPREAD: f32 = 0.42;
/// Metres from that at which a place scores about a third.
const SPREAD_LATITUDE: f32 = 0.2;
/// What a place towards the butt scores, where one towards the head scores 1. The second hand usually leads.
const TRAILING: f32 = 0.6;
/// A slice up to this many times as wide as the main grip is still handle. A pommel or a head is wider.
const HANDLE_WIDTH: f32 = 1.4;

/// An item in its own frame and its final shape, with one hand on it.
pub struct Held<'a> {
    pub kind: Kind,
    pub main: &'a Grip,
    pub mesh: &'a Mesh,
    pub cloud: &'a Cloud,
    pub profile: &'a Profile,
}

impl Held<'_> {
    /// For as many `hands` as the spec says, or else as the item needs.
    ///
    /// Where two are wanted and there is room for one, it is the main grip again: one hand cups the other.
    pub fn second_grip(&self, hands: Option<u32>) -> Option<Grip> {
        if !hands.map_or_else(|| self.is_for_two_hands(), |hands| hands > 1) {
            return None;
        }
        let Some(mut grip) = self.beside_main() else { return hands.map(|_| self.main.clone()) };
        // The middle of a deep receiver is far from where the hand is.
        if !section::is_fore_end(&grip) {
            let near = near_grip(self.mesh, Affine3A::IDENTITY, &grip);
            section::centre(&mut grip, &Tracer::new(&near));
        }
        Some(grip)
    }

    fn is_for_two_hands(&self) -> bool {
        match self.kind {
            Kind::Gun => gun::is_long(self.cloud),
            Kind::Blade => self.profile.length >= SHORTEST_GREATSWORD && self.has_long_hilt(),
            Kind::Hafted => self.profile.length >= LONG_HAFT,
            Kind::Staff => polearm::is_polearm(self.cloud, self.profile),
            _ => false,
        }
    }

    /// `None` where there is no room beside the main hand, as on a pistol or a knife.
    fn beside_main(&self) -> Option<Grip> {
        match self.kind {
            Kind::Gun => gun::is_long(self.cloud).then(|| gun::support(self.cloud)).flatten(),
            Kind::Blade => self.down_the_hilt(),
            _ => self.along_the_shaft(),
        }
    }

    fn has_long_hilt(&self) -> bool {
        let hilt = [-SIDE_BY_SIDE - BELOW_LOWER_FIST, 0.0];
        self.is_handle_between(hilt)
    }

    /// On a short hilt this is the pommel.
    fn down_the_hilt(&self) -> Option<Grip> {
        let along_hilt = -SIDE_BY_SIDE * self.main.axis;
        let is_on_item = along_hilt.y > self.profile.bottom;
        let mut grip = self.grip_at(along_hilt.y).filter(|_| is_on_item)?;
        (grip.point, grip.axis) = (along_hilt, self.main.axis);
        Some(grip)
    }

    fn along_the_shaft(&self) -> Option<Grip> {
        let has_room = |&height: &f32| {
            let under_hand = [height - HAND_WIDTH / 2.0, height + HAND_WIDTH / 2.0];
            height.abs() >= SIDE_BY_SIDE && self.is_handle_between(under_hand)
        };
        let comfort = |&height: &f32| {
            let lead = if height > 0.0 { 1.0 } else { TRAILING };
            lead * bell(height.abs() - USUAL_SPREAD, SPREAD_LATITUDE)
        };
        let heights = self.profile.slices.iter().map(|slice| slice.height);
        self.grip_at(best_by(heights.filter(has_room), comfort)?)
    }

    fn grip_at(&self, height: f32) -> Option<Grip> {
        handle::at(self.profile, self.share_at(height))
    }

    fn share_at(&self, height: f32) -> f32 {
        (height - self.profile.bottom) / self.profile.length
    }

    /// Whether the item goes on between two heights, and is nowhere there much wider than under the main hand.
    fn is_handle_between(&self, heights: [f32; 2]) -> bool {
        let widths = |heights: [f32; 2]| {
            let slices = self.profile.over(heights.map(|height| self.share_at(height)));
            slices.iter().map(|slice| slice.core.width())
        };
        let usual = median(widths([-HAND_WIDTH / 2.0, HAND_WIDTH / 2.0]));
        let widest = widths(heights).reduce(f32::max);
        let is_on_item = self.share_at(heights[0]) >= 0.0 && self.share_at(heights[1]) <= 1.0;
        is_on_item && usual.zip(widest).is_some_and(|(usual, widest)| widest < HANDLE_WIDTH * usual)
    }
}
