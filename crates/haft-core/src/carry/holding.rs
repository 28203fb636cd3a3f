//! One hand's item, between the clip and its stances. Each is laid over the last: the clip, carried, and then aimed.

use glam::{Quat, Vec2, Vec3A};

use super::handling::Handling;
use super::reading::{Reader, Reading, Verdict};
use crate::body::{Body, Limb};
use crate::easing::{Eased, smoothstep};
use crate::pose::{Posture, Similarity, arc};
use crate::stance::{ArmPose, Nudge, Solved, steer, upright};
use crate::{Aim, Arm, StanceUse};

/// Seconds for a stance to take over from the clip or give way to it, and to raise or lower an item.
const TAKING_TIME: f32 = 0.25;
const RAISING_TIME: f32 = 0.3;
/// Radians a second. An aim that moves faster, as when it goes to another target, is followed at this rate.
const TURNING_RATE: f32 = 9.0;
/// In arm's lengths from the grip. A nearer point is aimed at as if it were this far, since the muzzle would pass it.
const NEAREST_TARGET: f32 = 1.5;
/// The share of its length that an arm reaches without looking locked.
const FULL_STRETCH: f32 = 0.99;

/// An arm with its item.
#[derive(Clone, Copy)]
pub struct Armful<'a> {
    pub body: &'a Body,
    pub arm: &'a Arm,
    pub handling: &'a Handling,
    /// Whatever quivers are worn. They stand out far enough to be in an item's way.
    pub quivers: &'a [Limb],
}

/// What is asked of it in a frame.
#[derive(Clone, Copy)]
pub struct Orders {
    /// In the model's space.
    pub aim: Option<Aim>,
    pub stance: StanceUse,
    /// Whether it is raised even with nothing to aim at, as a bow is to shoot.
    pub is_raised: bool,
    /// Whether the clip is drawing it, if it is a bow.
    pub is_drawn_by_clip: bool,
    /// From 0 to 1: how far a bow is drawn, and how much say this has over the arm.
    pub pull: f32,
    pub influence: f32,
    pub seconds: f32,
}

/// What an aimed stance wants of the trunk.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    pub weight: f32,
    /// The direction in the model's space, [`Solved::turn`] and [`Solved::bend`]. All are multiplied by the weight, so that leads add.
    pub aim: Vec3A,
    pub trunk: Vec2,
}

impl std::ops::Add for Lead {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { weight: self.weight + other.weight, aim: self.aim + other.aim, trunk: self.trunk + other.trunk }
    }
}

/// A stance as it was taken this frame, for the other arm to follow.
#[derive(Clone, Copy)]
pub struct Layer {
    pub solved: Solved,
    /// From the stance's body frame to the model, once that has been turned to suit the frame.
    frame: Similarity,
    pub weight: f32,
}

impl Layer {
    pub fn new(solved: Solved, model_from_body: Similarity, weight: f32) -> Self {
        Self { solved, frame: model_from_body, weight }
    }

    /// Puts one of its arms on the body, with the wrist at a place in the model's space.
    #[inline]
    pub fn take(&self, posture: &mut Posture, pose: &ArmPose, arm: &Arm, wrist: Similarity, weight: f32) {
        pose.take(posture, arm, (wrist, self.frame.vector(pose.elbow)), self.weight * weight);
    }

    #[inline]
    pub fn with_main_arm(self, posture: &mut Posture, arm: &Arm) -> Self {
        let Solved { body_from_item, main_arm, .. } = &self.solved;
        self.take(posture, main_arm, arm, self.frame * *body_from_item * main_arm.item_from_wrist, 1.0);
        self
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    verdict: Verdict,
    carried: Eased,
    aimed: Eased,
    /// How far a clip's own aim is turned to the game's.
    steered: Eased,
    /// The way that it aims, or last did, in the model's space.
    aim: Vec3A,
    nudge: Nudge,
}

impl Holding {
    #[inline]
    pub fn reading(&self) -> Reading {
        self.verdict.reading
    }

    #[inline]
    pub fn aimed(&self) -> f32 {
        self.aimed.get()
    }

    /// Reads the clip and decides. It turns nothing.
    #[inline]
    pub fn plan(&mut self, posture: &mut Posture, armful: Armful, orders: &Orders) {
        let Armful { body, arm, handling, .. } = armful;
        if handling.carried.is_none() && handling.aimed.is_none() {
            return;
        }
        let reading = match orders.stance {
            StanceUse::Always => Reading::Heedless,
            _ => Reader { posture, body, arm, handling, before: self.reading() }.read(orders),
        };
        // An item that is only now coming to hand has no past to keep to.
        let seconds = if orders.influence > 0.0 { orders.seconds } else { f32::INFINITY };
        let (reading, shoots) = (self.verdict.weigh(reading, seconds), handling.style.shoots());
        let may_take = orders.stance != StanceUse::Never;
        let is_asked = orders.aim.is_some() || orders.is_raised;
        let is_aimed = match reading {
            Reading::Heedless => is_asked,
            Reading::Busy => is_asked && shoots,
            Reading::Holds => false,
            Reading::Points => true,
        };
        let is_aimed = is_aimed && may_take && handling.aimed.is_some();
        let is_carried = matches!(reading, Reading::Heedless | Reading::Points) && may_take;
        let is_steered = reading == Reading::Holds && shoots && orders.aim.is_some();

        if is_aimed || is_steered {
            let wanted = direction(posture, armful, orders.aim, reading);
            let is_fresh = self.aimed.get() + self.steered.get() == 0.0 || seconds.is_infinite();
            let is_near = is_fresh || self.aim.angle_between(wanted) <= TURNING_RATE * seconds;
            self.aim = if is_near { wanted } else { self.aim.rotate_towards(wanted, TURNING_RATE * seconds) };
        }
        self.carried.ease(is_carried && handling.carried.is_some(), seconds / TAKING_TIME);
        self.steered.ease(is_steered, seconds / RAISING_TIME);
        self.aimed.ease(is_aimed, seconds / RAISING_TIME);
    }

    #[inline]
    pub fn lead(&self, handling: &Handling, orders: &Orders) -> Lead {
        let [readied, aimed] = [&handling.readied, &handling.aimed]
            .map(|it| it.as_ref().map(|solved| Vec2::new(solved.turn, solved.bend)));
        let trunk = aimed.map_or(Vec2::ZERO, |aimed| readied.map_or(aimed, |readied| readied.lerp(aimed, orders.pull)));
        let weight = self.aimed.get() * orders.influence;
        Lead { weight, aim: self.aim * weight, trunk: trunk * weight }
    }

    /// Whether a stance has the arm wholly, so that whatever the clip has is of no account.
    #[inline]
    pub fn hides_clip(&self, orders: &Orders) -> bool {
        orders.influence == 1.0 && self.carried.get().max(self.aimed.get()) == 1.0
    }

    /// Whether a stance has the arm at all.
    #[inline]
    pub fn is_taken(&self) -> bool {
        self.carried.get() + self.aimed.get() > 0.0
    }

    /// Poses the arm, and the head. `facing` is what [`turn_trunk`](crate::stance::turn_trunk) made of the leads.
    #[inline]
    pub fn pose(&mut self, posture: &mut Posture, armful: Armful, orders: &Orders, facing: Quat) -> [Option<Layer>; 2] {
        let [carried, aimed, steered] = [self.carried, self.aimed, self.steered].map(|it| it.get() * orders.influence);
        if steered > 0.0 {
            self.steer_clip(posture, armful, orders, steered);
        }
        if carried + aimed + steered == 0.0 {
            self.clear_in_clip(posture, armful, orders);
            return [None; 2];
        }
        let carried = armful.handling.carried.filter(|_| carried > 0.0 && aimed < 1.0).map(|solved| {
            let frame = self.carrying_frame(posture, armful, orders, &solved);
            let frame = within_reach(posture, armful, &solved, frame);
            Layer { solved, frame, weight: carried }.with_main_arm(posture, armful.arm)
        });
        let aimed = raised(armful.handling, orders.pull).filter(|_| aimed > 0.0).map(|solved| {
            let frame = aiming_frame(posture, armful, orders, &solved, facing, aimed);
            let frame = within_reach(posture, armful, &solved, frame);
            solved.turn_head(posture, armful.body, frame.rotation, aimed);
            Layer { solved, frame, weight: aimed }.with_main_arm(posture, armful.arm)
        });
        [carried, aimed]
    }

    /// The wrist alone turns the item out of the body's way.
    #[inline]
    fn clear_in_clip(&mut self, posture: &mut Posture, armful: Armful, orders: &Orders) {
        let Armful { body, arm, handling, .. } = armful;
        if orders.stance == StanceUse::Never || self.reading() == Reading::Holds {
            return;
        }
        let (wrist, item) = (posture.place(arm.links[2]), (&handling.outline, posture.on(&handling.main.mount)));
        if let Some(turn) =
            self.nudge.clear(posture, [body.obstacles(), armful.quivers], item, wrist.translation, orders.seconds)
        {
            posture.orient(arm.links[2], Quat::IDENTITY.lerp(turn, orders.influence) * wrist.rotation);
        }
    }

    /// Both arms swing from the shoulders, which asks nothing new of the wrists.
    fn carrying_frame(
        &mut self,
        posture: &mut Posture,
        armful: Armful,
        orders: &Orders,
        solved: &Solved,
    ) -> Similarity {
        let (Armful { body, arm, handling, .. }, chest) = (armful, armful.body.chest(posture));
        let own = body.landmarks.shoulders[arm.side as usize];
        let pivot = chest.point(if solved.other_arm.is_some() { body.landmarks.between_shoulders() } else { own });
        let level = chest.turned_about(pivot, upright(posture, body, chest));
        let item = (&handling.carried_outline, level * solved.body_from_item);
        let turn = self.nudge.clear(posture, [body.legs_and_head(), armful.quivers], item, pivot, orders.seconds);
        turn.map_or(level, |turn| level.turned_about(pivot, turn))
    }

    fn steer_clip(&self, posture: &mut Posture, armful: Armful, orders: &Orders, weight: f32) {
        let Armful { body, arm, handling, .. } = armful;
        let pointing = posture.on(&handling.main.mount).vector(Vec3A::Z).normalize_or(Vec3A::Z);
        let by_arms = steer(posture, body, pointing, self.aim, weight);
        let pivot = body.chest(posture).point(body.landmarks.between_shoulders());
        let model_from_item = posture.on(&handling.main.mount).turned_about(pivot, by_arms);
        let model_from_item = model_from_item.turned_about(pivot, convergence(armful, orders, model_from_item, weight));
        posture.reach(arm, &handling.main.mount, model_from_item, None, 1.0);
    }
}

/// The aimed stance, or for a bow that part of the way to it.
#[inline]
fn raised(handling: &Handling, pull: f32) -> Option<Solved> {
    let aimed = handling.aimed.as_ref()?;
    Some(handling.readied.as_ref().filter(|_| pull < 1.0).map_or(*aimed, |readied| readied.towards(aimed, pull)))
}

/// The arms make whatever part of the turn the trunk did not.
fn aiming_frame(
    posture: &mut Posture,
    armful: Armful,
    orders: &Orders,
    solved: &Solved,
    facing: Quat,
    weight: f32,
) -> Similarity {
    let chest = armful.body.chest(posture);
    let pivot = chest.point(solved.pivot);
    let by_arms = Quat::IDENTITY.lerp(facing * Quat::from_rotation_y(solved.turn) * chest.rotation.conjugate(), weight);
    let frame = chest.turned_about(pivot, by_arms);
    frame.turned_about(pivot, convergence(armful, orders, frame * solved.body_from_item, weight))
}

/// A turn of both arms may take the second grip beyond the other hand. The item is then drawn in towards that shoulder.
#[inline]
fn within_reach(posture: &mut Posture, armful: Armful, solved: &Solved, frame: Similarity) -> Similarity {
    let Some((pose, arm)) = solved.other_arm.as_ref().zip(posture.rig.arm_on(armful.arm.side.other())) else {
        return frame;
    };
    let wrist = frame.point(solved.body_from_item.point(pose.item_from_wrist.translation));
    let to_shoulder = armful.body.chest(posture).point(pose.shoulder) - wrist;
    let excess = to_shoulder - to_shoulder.clamp_length_max(FULL_STRETCH * arm.length);
    Similarity { translation: frame.translation + excess, ..frame }
}

/// The way to aim, in the model's space. With no aim it is straight ahead, or where a clip points.
fn direction(posture: &mut Posture, armful: Armful, aim: Option<Aim>, reading: Reading) -> Vec3A {
    let forward = armful.body.model_from_body.rotation * Vec3A::Z;
    match aim {
        Some(Aim::Along(way)) => way.into(),
        Some(Aim::At(point)) => (Vec3A::from(point) - posture.at(armful.arm.links[0])).normalize_or(forward),
        None if reading == Reading::Points => armful.handling.as_meant(posture).vector(Vec3A::Z).normalize_or(forward),
        None => forward,
    }
}

/// The body aims at a point from its shoulder. This small turn makes the item do so from its own line of fire.
#[inline]
fn convergence(armful: Armful, orders: &Orders, model_from_item: Similarity, weight: f32) -> Quat {
    /// Radians. A point that is further off than this is beyond the body's range, or is still being turned to.
    const MOST: f32 = 0.3;
    let Armful { arm, handling, .. } = armful;
    let (Some(Aim::At(point)), true) = (orders.aim, handling.style.shoots()) else { return Quat::IDENTITY };
    let along = model_from_item.vector(Vec3A::Z).normalize_or(Vec3A::Z);
    let to_point = Vec3A::from(point) - model_from_item.point(handling.bore);
    let to_point = to_point + along * (NEAREST_TARGET * arm.length - to_point.dot(along)).max(0.0);
    let off = along.angle_between(to_point);
    let share = weight * smoothstep(2.0 - off / (MOST / 2.0));
    Quat::IDENTITY.lerp(arc(along, to_point), share)
}
