//! The way that a hand goes to something on the body, and comes back with it.

use std::f32::consts::TAU;

use glam::{FloatExt, Quat, Vec3A};

use crate::body::Body;
use crate::easing::smoothstep;
use crate::pose::{Posture, Similarity, arc};
use crate::{Arm, Sheath};

/// The share of the way back in which an item that was taken by any handy part settles into the grip.
const SETTLING: f32 = 0.6;
/// The share of the way back in which an item leaves its scabbard.
const UNSHEATHING: f32 = 0.5;
/// Outwards, up and forward: an arm that points this way has no swivel when its elbow points back. Swivel means nothing
/// in just the opposite direction, which is through the middle of the chest.
const UNSWIVELLED: Vec3A = Vec3A::new(0.93, 0.35, 0.0);

/// How far along a route a hand is: 0 at the item's home, and 1 where the hand would otherwise be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Empty(f32),
    Laden(f32),
}

/// A wrist, and the radians by which its elbow is swivelled. An angle can be blended where a direction would flip.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    pub wrist: Similarity,
    pub swivel: f32,
}

/// The arm's shoulder, and the sign of X on its side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shoulder(pub Vec3A, pub f32);

/// In the body frame as the chest carries that.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// Where the wrist is as it takes the item, and its swivel. That is its grip if the arm can reach it in comfort.
    pub(super) item_from_grab: Similarity,
    pub(super) swivel: f32,
    /// The inner control points of a cubic curve: with nothing in the hand, and with the item.
    pub(super) empty: [Waypoint; 2],
    pub(super) laden: [Waypoint; 2],
    /// With a scabbard, the laden curve starts where the item is clear of that.
    pub(super) unsheathing: Option<Unsheathing>,
}

/// No arm can follow a long blade's line to its end, so the scabbard tilts and slips on its strap to follow the arm.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unsheathing {
    pub sheath: Sheath,
    /// By the time that the item is clear: the scabbard's turn about its mouth and its shift, in its own frame.
    pub tilt: Quat,
    pub slip: Vec3A,
    /// The elbow's swivel then.
    pub swivel: f32,
}

impl Unsheathing {
    /// From the scabbard to its home, when it has made a `share` of its way.
    pub fn given(&self, share: f32) -> Similarity {
        let tilted =
            Similarity::IDENTITY.turned_about(self.sheath.mouth.into(), Quat::IDENTITY.slerp(self.tilt, share));
        Similarity::shift(self.slip * share) * tilted
    }

    /// The share of that which it has made with the item a share of the way `out`. It tilts first, so that the pull is
    /// forwards and not up the chest.
    pub fn giving(out: f32) -> f32 {
        1.0 - (1.0 - out).powi(3)
    }

    /// From the item to its home, when it is a `share` of the way out.
    pub fn drawn(&self, share: f32) -> Similarity {
        self.given(Self::giving(share)) * self.sheath.drawn(share)
    }
}

impl Stage {
    pub fn share(self) -> f32 {
        let (Self::Empty(share) | Self::Laden(share)) = self;
        share
    }

    /// How far the item has settled into the grip, from 0 to 1.
    pub fn settled(self) -> f32 {
        smoothstep(self.share() / SETTLING)
    }

    /// With a scabbard: how far out of that the item is, and how far on from there. The hand slows between the two.
    pub fn unsheathed(self) -> [f32; 2] {
        let Self::Laden(share) = self else { return [0.0; 2] };
        let left_in = (1.0 - share / UNSHEATHING).max(0.0);
        let onwards = ((share - UNSHEATHING) / (1.0 - UNSHEATHING)).max(0.0);
        [1.0 - left_in * left_in, onwards * onwards]
    }
}

impl Waypoint {
    pub fn towards(self, to: Self, share: f32) -> Self {
        Self { wrist: self.wrist.towards(to.wrist, share), swivel: self.swivel.lerp(to.swivel, share) }
    }

    /// The same, with its swivel counted in the whole turn that is nearest to another's.
    pub fn near(self, swivel: f32) -> Self {
        Self { swivel: self.swivel - TAU * ((self.swivel - swivel) / TAU).round(), ..self }
    }
}

impl Shoulder {
    /// The way from it to a wrist, and the way that the elbow then points with no swivel.
    fn axes(self, wrist: Similarity) -> [Vec3A; 2] {
        let along = (wrist.translation - self.0).normalize_or(Vec3A::Z);
        [along, arc(UNSWIVELLED * Vec3A::new(self.1, 1.0, 1.0), along) * Vec3A::NEG_Z]
    }

    pub fn waypoint(self, wrist: Similarity, elbow_way: Vec3A) -> Waypoint {
        let [along, back] = self.axes(wrist);
        Waypoint { wrist, swivel: back.cross(elbow_way).dot(along).atan2(back.dot(elbow_way)) }
    }

    pub fn elbow_way(self, at: Waypoint) -> Vec3A {
        let [along, back] = self.axes(at.wrist);
        Quat::from_axis_angle(along.into(), at.swivel) * back
    }
}

impl Route {
    /// `home` is the item's place, and `end` is where the hand would otherwise be.
    pub(super) fn at(&self, home: Similarity, end: Waypoint, stage: Stage) -> Waypoint {
        let ([first, second], share) = match stage {
            Stage::Empty(share) => (self.empty, share),
            Stage::Laden(share) => (self.laden, share),
        };
        let mut curve = [self.grab(home), first, second, end.near(second.swivel)];
        for index in (1..curve.len()).rev().flat_map(|count| 0..count) {
            curve[index] = curve[index].towards(curve[index + 1], share);
        }
        curve[0]
    }

    pub(super) fn grab(&self, home: Similarity) -> Waypoint {
        Waypoint { wrist: home * self.item_from_grab, swivel: self.swivel }
    }

    pub(super) fn wrist_from_item(&self, in_grip: Similarity, stage: Stage) -> Similarity {
        self.item_from_grab.inverse().towards(in_grip, stage.settled())
    }

    /// From the scabbard to its home.
    pub fn scabbard_at(&self, stage: Stage) -> Similarity {
        let [out, onwards] = stage.unsheathed();
        self.unsheathing.map_or(Similarity::IDENTITY, |it| it.given(Unsheathing::giving(out) - smoothstep(onwards)))
    }

    /// Moves an arm from the pose that it has to a stage of the route. `in_grip` takes the item to the wrist that has
    /// its grip. Returns what does so now.
    pub fn follow(
        &self,
        posture: &mut Posture,
        (body, arm): (&Body, &Arm),
        model_from_home: Similarity,
        in_grip: Similarity,
        stage: Stage,
    ) -> Similarity {
        if let (Some(unsheathing), Stage::Laden(_)) = (self.unsheathing, stage) {
            let [out, onwards] = stage.unsheathed();
            let rest = Self { swivel: self.swivel.lerp(unsheathing.swivel, out), unsheathing: None, ..*self };
            let start = model_from_home * unsheathing.drawn(out);
            return rest.follow(posture, (body, arm), start, in_grip, Stage::Laden(onwards));
        }
        let model_from_body = body.chest(posture);
        let body_from_model = model_from_body.inverse();
        let shoulder = Shoulder(body_from_model.point(posture.at(arm.links[0])), body.towards(arm.side));
        let end = body_from_model * posture.place(arm.links[2]).unscaled();
        let end = shoulder.waypoint(end, body_from_model.vector(posture.elbow_way(arm)));
        let now = self.at(body_from_model * model_from_home, end, stage);
        let wanted = model_from_body * now.wrist;
        posture.bring_wrist(arm, wanted, Some(model_from_body.vector(shoulder.elbow_way(now))), 1.0);
        // In a pose that puts the home out of reach, the item still leaves from exactly there.
        let reached = posture.place(arm.links[2]).unscaled();
        reached.inverse() * wanted.towards(reached, stage.settled()) * self.wrist_from_item(in_grip, stage)
    }
}
