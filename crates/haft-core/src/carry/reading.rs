//! What a clip is doing with an item, and so whether a stance should leave it alone.

use glam::Vec3A;

use super::handling::Handling;
use super::holding::Orders;
use crate::body::Body;
use crate::pose::{Posture, Similarity};
use crate::{Arm, Style};

/// Seconds for which a clip must be seen to do something else before that is believed. An attack must not wait, but a
/// lull in one must not bring the stance back.
const YIELDING_TIME: f32 = 0.05;
const TAKING_TIME: f32 = 0.4;

/// A limit that is harder to come within than to stay within, so that nothing flickers about it.
struct Limit {
    to_enter: f32,
    to_stay: f32,
}

/// How far below level an upper arm points, as a sine. A sprinter's stays lower.
const RAISED: Limit = Limit { to_enter: 0.3, to_stay: 0.45 };
/// How far back it points, likewise. One that is raised behind is only being swung.
const BEHIND: f32 = 0.35;
/// In arm's lengths: how far the clip's other hand is from a place on the item that it could be holding.
const OFF_ITEM: Limit = Limit { to_enter: 0.25, to_stay: 0.35 };
/// Radians between a gun and the way that its bearer faces, and between a shield's top and upright.
const ASTRAY: Limit = Limit { to_enter: 1.1, to_stay: 1.3 };
const TILTED: Limit = Limit { to_enter: 0.5, to_stay: 0.7 };
/// In arm's lengths: how far below the shoulder a hand is that holds a gun or a shield up.
const LOWERED: Limit = Limit { to_enter: 0.35, to_stay: 0.5 };
/// The same, for a bow that is not being shot even downhill.
const HANGING: f32 = 0.75;
/// Of the cosine of half the angle between a joint and its reference pose. Files round by less.
const UNMOVED: f32 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    /// It knows nothing of the item, as a walk does not.
    #[default]
    Heedless,
    /// It is doing something else with that arm.
    Busy,
    /// It holds the item as that should be held.
    Holds,
    /// It points a gun, but not with its hands where this gun needs them.
    Points,
}

/// A [`Reading`] that changes only once the clip has plainly changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    pub reading: Reading,
    /// Seconds.
    doubted_for: f32,
}

impl Verdict {
    #[inline]
    pub fn weigh(&mut self, now: Reading, seconds: f32) -> Reading {
        self.doubted_for = if now == self.reading { 0.0 } else { self.doubted_for + seconds };
        if self.doubted_for > if now == Reading::Heedless { TAKING_TIME } else { YIELDING_TIME } {
            *self = Self { reading: now, doubted_for: 0.0 };
        }
        self.reading
    }
}

/// A clip's pose, before anything has been turned.
pub struct Reader<'a, 'p> {
    pub posture: &'a mut Posture<'p>,
    pub body: &'a Body,
    pub arm: &'a Arm,
    pub handling: &'a Handling,
    /// What it was taken to be doing until now.
    pub before: Reading,
}

impl Reader<'_, '_> {
    #[inline]
    pub fn read(mut self, orders: &Orders) -> Reading {
        let is_aiming = orders.aim.is_some();
        if self.is_unanimated() {
            return Reading::Heedless;
        }
        let style = self.handling.style;
        match style {
            Style::Pistol if is_aiming && self.is_pointing() => Reading::Holds,
            Style::Bow if orders.is_drawn_by_clip && self.lowered() < HANGING => Reading::Holds,
            // Any arm can carry these.
            Style::OneHanded | Style::Pistol | Style::Bow => Reading::Busy,
            Style::Shield if self.is_guarding() => Reading::Holds,
            Style::Shield => Reading::Heedless,
            Style::CuppedPistol | Style::LongGun if self.is_pointing() => {
                if self.has_both_hands() {
                    Reading::Holds
                } else {
                    Reading::Points
                }
            }
            Style::TwoHanded | Style::Polearm if self.has_both_hands() => Reading::Holds,
            Style::LongGun if !is_aiming && self.has_both_hands() => Reading::Holds,
            _ if self.is_raised() => Reading::Busy,
            _ => Reading::Heedless,
        }
    }

    #[inline]
    fn is_within(&self, limit: &Limit, value: f32) -> bool {
        value < if self.before == Reading::Heedless { limit.to_enter } else { limit.to_stay }
    }

    #[inline]
    fn is_unanimated(&mut self) -> bool {
        let rig = self.posture.rig;
        self.arm.links.into_iter().all(|link| {
            let reference = rig.reference_pose()[rig.links[link].joint].rotation;
            self.posture.local(link).rotation.dot(reference).abs() > (1.0 - UNMOVED) * reference.length_squared()
        })
    }

    #[inline]
    fn up(&self) -> Vec3A {
        self.body.model_from_body.rotation * Vec3A::Y
    }

    /// Against the chest and against the ground, since an arm that hangs from a leaning chest is not raised.
    fn is_raised(&mut self) -> bool {
        let upper_arm = (self.posture.at(self.arm.links[1]) - self.posture.at(self.arm.links[0])).normalize_or_zero();
        let in_chest = self.body.chest(self.posture).rotation.conjugate() * upper_arm;
        in_chest.z > -BEHIND && self.is_within(&RAISED, (-in_chest.y).max(-upper_arm.dot(self.up())))
    }

    fn is_held_up(&mut self) -> bool {
        let lowered = self.lowered();
        self.is_within(&LOWERED, lowered)
    }

    fn lowered(&mut self) -> f32 {
        let to_shoulder = self.posture.at(self.arm.links[0]) - self.posture.at(self.arm.links[2]);
        to_shoulder.dot(self.up()) / self.arm.length
    }

    /// A runner's fist comes up too, but never with the arm long or the other hand beside it.
    fn is_pointing(&mut self) -> bool {
        /// In arm's lengths from the shoulder to the wrist.
        const LONG_ARM: f32 = 0.85;
        if !self.is_held_up() {
            return false;
        }
        let (forward, item) = (self.body.model_from_body.rotation * Vec3A::Z, self.item());
        let span = self.posture.at(self.arm.links[2]) - self.posture.at(self.arm.links[0]);
        let is_long =
            span.length() > LONG_ARM * self.arm.length && self.is_within(&ASTRAY, span.angle_between(forward));
        self.is_within(&ASTRAY, item.vector(Vec3A::Z).angle_between(forward)) && (is_long || self.is_other_on_item(0.0))
    }

    fn is_guarding(&mut self) -> bool {
        if !self.is_held_up() {
            return false;
        }
        let shield = self.item();
        let from_chest = shield.translation - self.body.chest(self.posture).point(self.body.landmarks.breastbone);
        self.is_within(&TILTED, shield.vector(Vec3A::Y).angle_between(self.up()))
            && self.is_within(&TILTED, shield.vector(Vec3A::Z).angle_between(from_chest.reject_from(self.up())))
    }

    fn has_both_hands(&mut self) -> bool {
        /// Shares of the way to the second grip. A clip made for another gun has the hand at least half way there, but
        /// one made for another hilt or pole may have it anywhere, even on the other side of the first.
        const ALONG_GUN: f32 = 0.5;
        const ALONG_SHAFT: f32 = -1.0;
        self.is_other_on_item(if self.handling.style.shoots() { ALONG_GUN } else { ALONG_SHAFT })
    }

    /// Whether the other wrist is near the line from a `share` of the way to its own place, up to that place.
    fn is_other_on_item(&mut self, share: f32) -> bool {
        let other = self.handling.other.as_ref().zip(self.posture.rig.arm_on(self.arm.side.other()));
        let Some((other, arm)) = other else { return false };
        let item = self.item();
        let (wrist, wanted) =
            (self.posture.at(arm.links[2]), (item * other.mount.joint_from_item.inverse()).translation);
        let line = (item.translation - wanted) * (1.0 - share);
        let along = ((wrist - wanted).dot(line) / line.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        self.is_within(&OFF_ITEM, wrist.distance(wanted + line * along) / arm.length)
    }

    fn item(&mut self) -> Similarity {
        self.handling.as_meant(self.posture)
    }
}
