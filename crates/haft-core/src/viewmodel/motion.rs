//! Aim, bob, sway and recoil. Each is solved in closed form over a frame, and none reads the time of day, so the motion
//! is the same at any frame rate and after any length of play.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Placement, Sight, ViewmodelPose};
use crate::easing::Eased;

/// How quickly bob and sway follow the eye: to about a third of the difference in 1 / this many seconds.
const BOB_RESPONSE: f32 = 8.0;
const SWAY_RESPONSE: f32 = 12.0;
/// A move is a teleport if it is this many metres in one frame, and this many metres a second faster than the last.
const JUMP: (f32, f32) = (0.3, 10.0);
/// The same for a turn, in degrees.
const SNAP: (f32, f32) = (40.0, 600.0);

/// How the eye moved over a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Pace {
    /// Metres a second, in any direction and over the ground.
    speed: f32,
    ground_speed: f32,
    /// Degrees a second about the eye's own X and Y.
    turning: Vec2,
}

impl Pace {
    fn is_jump_from(self, before: Self, seconds: f32) -> bool {
        let is_sudden = |now: f32, before: f32, (step, gain): (f32, f32)| now * seconds > step && now > before + gain;
        is_sudden(self.speed, before.speed, JUMP) || is_sudden(self.turning.length(), before.turning.length(), SNAP)
    }
}

/// One viewmodel's movement, from frame to frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    eye: Option<(Vec3, Quat)>,
    measured: Pace,
    /// The last pace that was no teleport.
    pace: Pace,
    aim: Eased,
    /// The share of the stride that is done, and of the full bob that is reached.
    stride: f32,
    bob: f32,
    /// Degrees about X and Y.
    sway: Vec2,
    recoil: f32,
    /// Kicks since the last frame, which the next one shows in full.
    kicks: f32,
}

impl Motion {
    /// Pushes it back and tips it up. An `amount` of 1 is the pose's own recoil, and kicks add up.
    pub fn kick(&mut self, amount: f32) {
        self.kicks += if amount.is_finite() { amount } else { 0.0 };
    }

    /// 0 at the hip and 1 when aiming, eased between.
    pub fn aim_blend(&self) -> f32 {
        self.aim.get()
    }

    /// Call it every frame, with where the eye is in a world whose +Y is up. `seconds` have passed since the last.
    pub fn update(&mut self, pose: &ViewmodelPose, eye: Vec3, facing: Quat, is_aiming: bool, seconds: f32) {
        if !(eye.is_finite() && facing.is_finite()) {
            return;
        }
        let seconds = seconds.max(0.0);
        if let Some((was, was_facing)) = self.eye.replace((eye, facing)).filter(|_| seconds > 0.0) {
            let turn = was_facing.inverse() * facing;
            let shorter_way = if turn.w < 0.0 { -turn } else { turn };
            let pace = Pace {
                speed: eye.distance(was) / seconds,
                ground_speed: eye.xz().distance(was.xz()) / seconds,
                turning: shorter_way.to_scaled_axis().xy().map(f32::to_degrees) / seconds,
            };
            if !pace.is_jump_from(std::mem::replace(&mut self.measured, pace), seconds) {
                self.pace = pace;
            }
        }
        let left = |rate: f32| (-rate.max(0.0) * seconds).exp();
        let share = |part: f32, whole: f32| if whole > 0.0 { part / whole } else { 0.0 };
        let bob = share(self.pace.ground_speed, pose.bob.full_speed).min(1.0);
        let sway = (-self.pace.turning * pose.sway.lag / 100.0).clamp_length_max(pose.sway.limit.max(0.0));
        self.aim.ease(is_aiming, pose.aim_speed * seconds);
        self.stride = (self.stride + share(self.pace.ground_speed * seconds, pose.bob.stride)).fract();
        self.bob = bob + (self.bob - bob) * left(BOB_RESPONSE);
        self.sway = sway.lerp(self.sway, left(SWAY_RESPONSE));
        self.recoil = self.recoil * left(pose.recoil.recovery) + std::mem::take(&mut self.kicks);
    }

    /// Where the viewmodel is, `aim_blend` of the way from hip to aim. That is usually [`Motion::aim_blend`].
    pub fn placement(&self, pose: &ViewmodelPose, sight: Option<Sight>, aim_blend: f32) -> Placement {
        let aim = pose.aim_with(sight);
        let position = pose.hip.position.lerp(aim.position, aim_blend);
        let rotation = pose.hip.rotation().slerp(aim.rotation(), aim_blend);

        // It tips about the gun, even where its origin is at the shoulders or the eye.
        let to_pivot = rotation * sight.map_or(Vec3::ZERO, |sight| sight.point);
        let tip = Quat::from_rotation_x((pose.recoil.tip * self.recoil).to_radians());
        let recoil = to_pivot - tip * to_pivot + Vec3::Z * pose.recoil.push * self.recoil;

        let looseness = 1.0 - pose.aim_steadiness.clamp(0.0, 1.0) * aim_blend;
        let phase = TAU * self.stride;
        let bob = Vec3::new(pose.bob.lateral * phase.sin(), pose.bob.vertical * (2.0 * phase).cos(), 0.0) * self.bob;
        let sway = Quat::from_scaled_axis((self.sway * looseness).map(f32::to_radians).extend(0.0));
        Placement::new(sway * (position + recoil + bob * looseness), sway * tip * rotation)
    }
}
