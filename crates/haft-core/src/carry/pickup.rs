//! A hand's way to an item that lies in the world, and back with it.

use glam::{FloatExt, Quat, Vec3, Vec3A};

use super::handling::Handling;
use crate::body::Body;
use crate::easing::smoothstep;
use crate::pose::{Posture, Similarity, arc};
use crate::stance::{Stage, stoop};
use crate::{Arm, Grip, Item};

/// Radians that a forearm turns from palm down to suit the item. The rest of the turn is made in the hand, as it rises.
const MOST_TURN: f32 = 1.3;
/// Outwards, up and forward: the way that the thumb points with the arm at ease, and the way that the elbow does.
const THUMB: Vec3A = Vec3A::new(-0.75, 0.3, 0.6);
const ELBOW: Vec3A = Vec3A::new(1.0, 0.0, -0.7);
/// The share of the way back after which an item may hang lower than it lay, as one from a table will.
const CLEAR_OF_GROUND: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Pickup {
    /// Where it lies in the world.
    lay_at: (Vec3, Quat),
    /// The same in the model's space, as of this frame.
    pub model_from_item: Similarity,
    /// Where the wrist takes it.
    item_from_grab: Similarity,
}

impl Pickup {
    pub fn new(position: Vec3, rotation: Quat) -> Option<Self> {
        let rotation = Quat::from_vec4(glam::Vec4::from(rotation).try_normalize()?);
        let (model_from_item, item_from_grab) = (Similarity::IDENTITY, Similarity::IDENTITY);
        position.is_finite().then_some(Self { lay_at: (position, rotation), model_from_item, item_from_grab })
    }

    pub fn place(&mut self, model_from_world: Similarity, item_scale: f32) {
        let (position, rotation) = self.lay_at;
        let place = model_from_world * Similarity { rotation, translation: position.into(), scale: 1.0 };
        self.model_from_item = Similarity { scale: item_scale, ..place };
    }

    /// Chooses how to take it, until the hand has it, and bends the body to that.
    pub fn stoop(
        &mut self,
        posture: &mut Posture,
        (body, arm): (&Body, &Arm),
        (grip, handling): (&Grip, &Handling),
        stage: Stage,
    ) {
        if let Stage::Empty(_) = stage {
            let item_from_grip = Similarity::from_affine(grip.item_from_grip());
            let model_from_grip = self.model_from_item * item_from_grip;
            let along = (model_from_grip.translation - posture.at(arm.links[0])).normalize_or(Vec3A::NEG_Y);
            let thumb = sided(body, arm, THUMB).reject_from_normalized(along).normalize_or(Vec3A::Y);
            let axis = model_from_grip.rotation * Vec3A::Y;
            let turn = thumb.cross(axis).dot(along).atan2(thumb.dot(axis)).clamp(-MOST_TURN, MOST_TURN);
            let easy = Similarity::frame(Vec3A::ZERO, Quat::from_axis_angle(along.into(), turn) * thumb, along);
            let as_taken = Similarity { rotation: easy.rotation, ..model_from_grip } * item_from_grip.inverse();
            self.item_from_grab =
                self.model_from_item.inverse() * as_taken * handling.main.mount.joint_from_item.inverse();
        }
        stoop(posture, body, arm, (self.model_from_item * self.item_from_grab).translation, 1.0 - stage.share());
    }

    /// Moves the arm from the pose that it has. Returns what takes the item to its wrist.
    pub fn follow(
        &self,
        posture: &mut Posture,
        (body, arm): (&Body, &Arm),
        (item, in_grip): (&Item, Similarity),
        stage: Stage,
    ) -> Similarity {
        let (grab, usual) = (self.model_from_item * self.item_from_grab, posture.place(arm.links[2]).unscaled());
        posture.bring_wrist(arm, grab, Some(sided(body, arm, ELBOW)), 1.0 - stage.share());
        // Something that is out of reach still leaves from exactly where it lay.
        let (wanted, reached) = (grab.towards(usual, stage.share()), posture.place(arm.links[2]).unscaled());
        let held = self.item_from_grab.inverse().towards(in_grip, stage.settled());
        let model_from_item = wanted.towards(reached, stage.settled()) * held;
        let lift =
            self.lift(item, model_from_item, reached.translation, body.model_from_body.rotation * Vec3A::Y, stage);
        posture.orient(arm.links[2], lift * reached.rotation);
        reached.inverse() * model_from_item
    }

    /// The turn about the wrist that keeps the item's far end from going through what it lay on.
    fn lift(&self, item: &Item, model_from_item: Similarity, wrist: Vec3A, up: Vec3A, stage: Stage) -> Quat {
        let end = (item.bounds[1] * item.kind.length_axis()).into();
        let (lay_at, to_end) = (self.model_from_item.point(end), model_from_item.point(end) - wrist);
        let released = smoothstep((stage.share() - CLEAR_OF_GROUND) / (1.0 - CLEAR_OF_GROUND));
        let ground = lay_at.dot(up).min(self.model_from_item.translation.dot(up));
        let lowest = (ground - wrist.dot(up)).min(0.0).lerp(-to_end.length(), released);
        if to_end.dot(up) >= lowest {
            return Quat::IDENTITY;
        }
        // It trails the way that it lay, and so cannot flip as it passes the vertical.
        let trailing = (lay_at - self.model_from_item.translation).normalize_or_zero() * (lowest - to_end.dot(up));
        let level = (to_end + trailing).reject_from_normalized(up).normalize_or_zero();
        arc(to_end, level * (to_end.length_squared() - lowest * lowest).max(0.0).sqrt() + up * lowest)
    }
}

/// From outwards, up and forward to the model's space.
fn sided(body: &Body, arm: &Arm, way: Vec3A) -> Vec3A {
    body.model_from_body.rotation * (way * Vec3A::new(body.towards(arm.side), 1.0, 1.0))
}
