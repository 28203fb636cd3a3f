//! The hand: one smooth surface over anatomical joints.
//!
//! It is described as the human's left, from the wrist: the fingers run along +X, the palm faces -Y and the thumb is
//! towards +Z.

use glam::{Quat, Vec3, vec3};

use super::skeleton::{Side, Skeleton};
use super::skin::{Skin, influence};
use crate::kit::field::{blend, capsule, ellipsoid, surface};
use crate::kit::{Solid, smoothstep};

/// The spacing of vertices. Any wider would close the gaps between fingers at their webs.
const STEP: f32 = 4.0;
/// Degrees that each joint is bent at rest, which shows the way that it folds.
const REST_BEND: f32 = 4.0;

/// A finger or the thumb.
pub struct Digit {
    name: &'static str,
    /// A finger's knuckle, or the root of the thumb's metacarpal.
    base: Vec3,
    /// Degrees towards the thumb's side.
    splay: f32,
    /// Degrees below the plane of the palm.
    droop: f32,
    /// Degrees that its pad is turned from facing down to facing the little finger.
    roll: f32,
    /// From joint to joint, and then to the end of the skin.
    lengths: [f32; 3],
    /// At each joint, and at the tip.
    radii: [f32; 4],
}

/// The thumb, then the fingers.
pub const DIGITS: [Digit; 5] = [
    Digit {
        droop: 16.0,
        roll: 60.0,
        ..Digit::level("Thumb", vec3(23.0, -7.0, 19.0), 42.0, [45.0, 33.0, 29.0], [14.0, 12.8, 11.9, 10.8])
    },
    Digit::level("Index", vec3(88.5, 0.0, 25.0), 7.5, [43.0, 25.0, 23.0], [10.3, 9.7, 8.9, 8.2]),
    Digit::level("Middle", vec3(91.5, 2.0, 3.0), 0.0, [47.0, 29.0, 24.0], [10.3, 9.9, 9.0, 8.3]),
    Digit::level("Ring", vec3(86.5, 0.5, -18.5), -7.5, [44.0, 27.0, 24.0], [10.0, 9.4, 8.7, 8.1]),
    Digit::level("Pinky", vec3(78.0, -2.5, -38.0), -16.0, [35.0, 20.0, 22.0], [9.4, 8.7, 8.2, 7.8]),
];

impl Digit {
    /// A digit in the plane of the palm, with its pad down.
    const fn level(name: &'static str, base: Vec3, splay: f32, lengths: [f32; 3], radii: [f32; 4]) -> Self {
        Self { name, base, splay, droop: 0.0, roll: 0.0, lengths, radii }
    }

    /// The name of a joint, counted from 0 at the base, without its side.
    pub fn bone(&self, joint: usize) -> String {
        format!("Hand{}{}", self.name, joint + 1)
    }

    /// Its three joints and its tip.
    pub fn joints(&self) -> [Vec3; 4] {
        let mut joints = [self.base; 4];
        for (bone, length) in self.lengths.into_iter().enumerate() {
            let bend = Quat::from_axis_angle(self.hinge(), (REST_BEND * bone as f32).to_radians());
            joints[bone + 1] = joints[bone] + bend * self.hand_from_digit() * Vec3::X * length;
        }
        joints
    }

    /// The axis that it curls anticlockwise about.
    pub fn hinge(&self) -> Vec3 {
        self.hand_from_digit() * Vec3::NEG_Z
    }

    fn hand_from_digit(&self) -> Quat {
        let [splay, droop, roll] = [self.splay, self.droop, self.roll].map(f32::to_radians);
        Quat::from_rotation_y(-splay) * Quat::from_rotation_z(-droop) * Quat::from_rotation_x(roll)
    }
}

/// A digit's flesh, as the centres and radii of four balls.
struct Flesh([(Vec3, f32); 4]);

impl Flesh {
    fn new(digit: &Digit) -> Self {
        let mut centres = digit.joints();
        centres[3] = centres[3].move_towards(centres[2], digit.radii[3]);
        Self(std::array::from_fn(|joint| (centres[joint], digit.radii[joint])))
    }

    fn joint(&self, joint: usize) -> Vec3 {
        self.0[joint].0
    }

    /// Each segment is a little waisted, so that the joints show.
    fn distance(&self, point: Vec3) -> f32 {
        let segment = |ends: &[(Vec3, f32)]| {
            let from_joint = point.distance(ends[0].0).min(point.distance(ends[1].0));
            capsule(point, ends[0], ends[1]) + 0.3 * smoothstep(9.0, 18.0, from_joint)
        };
        self.0.windows(2).map(segment).fold(f32::MAX, f32::min)
    }

    /// How far a point has passed a joint, from 0 to 1 over `reach` on each side of it.
    fn past(&self, joint: usize, reach: f32, point: Vec3) -> f32 {
        smoothstep(
            -reach,
            reach,
            (point - self.joint(joint)).dot((self.joint(joint + 1) - self.joint(joint)).normalize()),
        )
    }
}

struct Hand([Flesh; 5]);

/// Adds the two hands.
pub fn add_both(skin: &mut Skin, skeleton: &Skeleton) {
    let hand = Hand::new();
    let solid = hand.solid();
    let shares: Vec<_> = solid.vertices.iter().map(|vertex| hand.shares(vertex.position)).collect();
    for side in Side::BOTH {
        let wrist = skeleton.sided(side, "Hand");
        let joints = DIGITS.each_ref().map(|digit| [0, 1, 2].map(|joint| skeleton.sided(side, &digit.bone(joint))));
        let influences = shares.iter().map(|shares| {
            let (joints, shares) = (joints.as_flattened().iter().copied(), shares.as_flattened().iter().copied());
            let remainder = 1.0 - shares.clone().sum::<f32>();
            influence(joints.zip(shares).chain([(wrist, remainder)]).collect())
        });
        let placed = solid.clone().warped(|point| skeleton.rest(wrist) + side.mirror(point) * skeleton.scale.hand);
        skin.add(placed, influences.collect());
    }
}

impl Hand {
    fn new() -> Self {
        Self(DIGITS.each_ref().map(Flesh::new))
    }

    fn solid(&self) -> Solid {
        surface(vec3(-20.0, -70.0, -86.0), vec3(205.0, 35.0, 110.0), STEP, |point| self.distance(point))
    }

    fn distance(&self, point: Vec3) -> f32 {
        let [thumb, fingers @ ..] = &self.0;
        let palm = blend(self.palm(point), self.thenar(point), 12.0);
        // Each finger blends with the palm alone, or they would be webbed to each other.
        let fingers = fingers.iter().map(|finger| finger.distance(point)).fold(f32::MAX, f32::min);
        blend(blend(palm, fingers, 5.0), thumb.distance(point), 6.0)
    }

    /// The wrist, the metacarpals, and the pads on the heel of the hand and under the knuckles.
    fn palm(&self, point: Vec3) -> f32 {
        let knuckles = [1, 2, 3, 4].map(|digit| self.0[digit].joint(0));
        let metacarpal = |knuckle: Vec3| capsule(point, (vec3(26.0, 0.0, knuckle.z * 0.45), 12.5), (knuckle, 10.0));
        let bones = knuckles.into_iter().map(metacarpal).fold(f32::MAX, f32::min);
        let flesh = ellipsoid(point, vec3(60.0, -0.5, -3.5), vec3(43.0, 13.0, 35.0));
        let pad = |knuckle: Vec3| (knuckle + vec3(8.0, -2.5, -0.12 * knuckle.z), 8.2);
        let pads = knuckles.windows(2).map(|pair| capsule(point, pad(pair[0]), pad(pair[1]))).fold(f32::MAX, f32::min);
        let heel = capsule(point, (vec3(28.0, -7.0, -16.0), 12.5), (vec3(64.0, -6.0, -31.0), 9.5));
        let wrist = ellipsoid(point, vec3(16.0, -1.0, 0.0), vec3(22.0, 17.0, 26.0));
        [flesh, pads, heel, wrist].into_iter().fold(bones, |palm, part| blend(palm, part, 7.0))
    }

    /// The ball of the thumb, and the web between it and the index finger.
    fn thenar(&self, point: Vec3) -> f32 {
        let (thumb, index) = (self.0[0].joint(1), self.0[1].joint(0));
        let ball = capsule(point, (vec3(31.0, -11.0, 11.0), 13.5), (thumb + vec3(-5.0, -1.0, -11.0), 12.0));
        let web = capsule(point, (thumb + vec3(-2.0, 3.0, -3.0), 7.0), (index + vec3(-26.0, -2.0, -4.0), 7.0));
        blend(ball, web, 10.0)
    }

    /// How much each joint of each digit moves a point. The wrist has what is left.
    fn shares(&self, point: Vec3) -> [[f32; 3]; 5] {
        let [thumb, fingers @ ..] = &self.0;
        let on_thumb =
            smoothstep(-16.0, 14.0, self.palm(point).min(fingers[0].distance(point)) - thumb.distance(point));
        let nearness = fingers.each_ref().map(|finger| (-f64::from(finger.distance(point)) / 1.1).exp());
        std::array::from_fn(|digit| {
            let (share, reach) = match digit {
                0 => (on_thumb, 16.0),
                _ => ((1.0 - on_thumb) * (nearness[digit - 1] / nearness.iter().sum::<f64>()) as f32, 12.0),
            };
            let [base, middle, end] =
                [(0, reach), (1, 8.0), (2, 6.5)].map(|(joint, reach)| self.0[digit].past(joint, reach, point));
            [base * (1.0 - middle), base * middle * (1.0 - end), base * middle * end].map(|part| part * share)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hand_is_one_closed_surface_with_no_fingers_joined() {
        let solid = Hand::new().solid();
        assert!(solid.is_closed());
        // Euler's formula for a sphere. A bridge between two fingers would make a handle.
        assert_eq!(solid.triangles.len(), 2 * solid.vertices.len() - 4);
    }

    #[test]
    fn webs_lie_about_two_fifths_along_the_first_segments() {
        let hand = Hand::new();
        for pair in hand.0[1..].windows(2) {
            let [knuckle, middle] = [0, 1].map(|joint| pair[0].joint(joint).midpoint(pair[1].joint(joint)));
            let is_flesh = |t: f32| (-8..8).any(|y| hand.distance(knuckle.lerp(middle, t) + Vec3::Y * y as f32) < 0.0);
            assert!(is_flesh(0.33) && !is_flesh(0.5));
        }
    }

    #[test]
    fn a_fingertip_follows_its_last_joint_alone() {
        let hand = Hand::new();
        for (index, digit) in DIGITS.iter().enumerate() {
            assert!(hand.distance(digit.joints()[3]).abs() < 0.5, "{}", digit.name);
            assert!(hand.shares(digit.joints()[3])[index][2] > 0.99, "{}", digit.name);
        }
    }
}
