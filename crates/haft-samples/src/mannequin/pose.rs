//! Posing by where hands and feet go, so that one description suits any proportions.
//!
//! Pose the trunk first, then each limb, then its hand. Points and directions are in the model's space.

use glam::{EulerRot, Mat3, Quat, Vec3};

use super::hand::DIGITS;
use super::skeleton::{Side, Skeleton};

/// Degrees that each digit's joints curl when nothing is asked of them, from the thumb to the little finger.
const RELAXED: [[f32; 3]; 5] =
    [[6.0, 10.0, 10.0], [12.0, 18.0, 8.0], [16.0, 24.0, 10.0], [20.0, 28.0, 12.0], [24.0, 30.0, 14.0]];

/// A skeleton at one moment.
pub struct Pose<'a> {
    /// What is posed.
    pub skeleton: &'a Skeleton,
    /// Where the root is.
    pub hips: Vec3,
    /// Each joint's rotation in its parent's space.
    pub rotations: Vec<Quat>,
}

/// A rotation from degrees of lean forward, of turn to the left, and of tilt to the right.
pub fn attitude(degrees: Vec3) -> Quat {
    let [lean, turn, tilt] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, turn, lean, tilt)
}

impl<'a> Pose<'a> {
    /// The T-pose, with relaxed fingers.
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let mut rotations = vec![Quat::IDENTITY; skeleton.joints.len()];
        for side in Side::BOTH {
            for (digit, curls) in DIGITS.iter().zip(RELAXED) {
                // A reflection reverses the sense of a turn.
                let hinge = side.mirror(digit.hinge()) * side.mirror(Vec3::X).x;
                for (joint, curl) in curls.into_iter().enumerate() {
                    rotations[skeleton.sided(side, &digit.bone(joint))] =
                        Quat::from_axis_angle(hinge, curl.to_radians());
                }
            }
        }
        Self { skeleton, hips: skeleton.rest(0), rotations }
    }

    /// Shifts the hips, by the human's millimetres, and gives the hips, the chest and the head each an [`attitude`].
    pub fn trunk(&mut self, shift: Vec3, hips: Vec3, chest: Vec3, head: Vec3) {
        self.hips += shift * self.skeleton.scale.leg;
        for (name, degrees) in [
            ("Hips", hips),
            ("Spine", hips.lerp(chest, 0.3)),
            ("Spine1", hips.lerp(chest, 0.7)),
            ("Spine2", chest),
            ("Neck", chest.midpoint(head)),
            ("Head", head),
        ] {
            self.orient(self.skeleton.index(name), attitude(degrees));
        }
    }

    /// Puts a foot at a step from where it rests, in the human's millimetres, with its toes turned `turn` degrees to
    /// the left. A positive `pitch` raises the heel.
    pub fn foot(&mut self, side: Side, step: Vec3, turn: f32, pitch: f32) {
        let [hip, ankle, toes] = ["UpLeg", "Foot", "ToeBase"].map(|name| self.skeleton.sided(side, name));
        let [flat, pitched] = [0.0, pitch].map(|pitch| attitude(Vec3::new(pitch, turn, 0.0)));
        // The foot rolls over its ball, or back on to its heel.
        let pivot =
            if pitch > 0.0 { self.skeleton.rest(toes) } else { self.skeleton.rest(ankle).with_y(0.0) - Vec3::Z * 40.0 };
        let lever = self.skeleton.rest(ankle) - pivot;
        let target = self.skeleton.rest(ankle) + step * self.skeleton.scale.leg + pitched * lever - flat * lever;
        self.reach(hip, target, Vec3::Z, flat * Vec3::Z);
        self.orient(ankle, pitched);
        self.orient(toes, attitude(Vec3::new(pitch - pitch.clamp(0.0, 40.0), turn, 0.0)));
    }

    /// Puts a wrist at a point, or as near as it goes, with the elbow pointing towards `elbow`.
    pub fn wrist(&mut self, side: Side, target: Vec3, elbow: Vec3) {
        self.reach(self.skeleton.sided(side, "Arm"), target, Vec3::NEG_Z, elbow);
    }

    /// The point at an offset from a shoulder, measured in lengths of the arm.
    pub fn within_reach(&self, side: Side, offset: Vec3) -> Vec3 {
        let [shoulder, wrist] = ["Arm", "Hand"].map(|name| self.skeleton.sided(side, name));
        self.position(shoulder) + offset * self.skeleton.rest(shoulder).distance(self.skeleton.rest(wrist))
    }

    /// The direction from an elbow to its wrist.
    pub fn forearm(&self, side: Side) -> Vec3 {
        let [elbow, wrist] = ["ForeArm", "Hand"].map(|name| self.position(self.skeleton.sided(side, name)));
        (wrist - elbow).normalize()
    }

    /// Turns a hand so that its thumb's side faces `thumb`, with its fingers as near to `fingers` as that allows.
    pub fn hand(&mut self, side: Side, thumb: Vec3, fingers: Vec3) {
        let rotation = frame(thumb, fingers) * frame(Vec3::Z, side.mirror(Vec3::X)).inverse();
        self.orient(self.skeleton.sided(side, "Hand"), rotation);
    }

    /// Where a joint is.
    pub fn position(&self, joint: usize) -> Vec3 {
        self.skeleton.joints[joint].parent.map_or(self.hips, |parent| {
            self.position(parent) + self.orientation(parent) * (self.skeleton.rest(joint) - self.skeleton.rest(parent))
        })
    }

    /// How a joint has turned from its rest.
    pub fn orientation(&self, joint: usize) -> Quat {
        self.parent_orientation(joint) * self.rotations[joint]
    }

    fn parent_orientation(&self, joint: usize) -> Quat {
        self.skeleton.joints[joint].parent.map_or(Quat::IDENTITY, |parent| self.orientation(parent))
    }

    fn orient(&mut self, joint: usize, orientation: Quat) {
        self.rotations[joint] = (self.parent_orientation(joint).inverse() * orientation).normalize();
    }

    /// Bends the limb that starts at `root`. Its middle joint points along `rest_bend` at rest, and now along `bend`.
    fn reach(&mut self, root: usize, target: Vec3, rest_bend: Vec3, bend: Vec3) {
        let [upper, lower] = [root, root + 1].map(|joint| self.skeleton.rest(joint + 1) - self.skeleton.rest(joint));
        let span = (target - self.position(root)).clamp_length_max(0.999 * (upper.length() + lower.length()));
        let along = (span.length_squared() + upper.length_squared() - lower.length_squared()) / (2.0 * span.length());
        let out = (upper.length_squared() - along * along).max(0.0).sqrt();
        let middle = span.normalize() * along + bend.reject_from(span).normalize() * out;

        let (rest_hinge, hinge) = ((upper + lower).cross(rest_bend), span.cross(bend));
        self.orient(root, frame(middle, hinge) * frame(upper, rest_hinge).inverse());
        self.orient(root + 1, frame(span - middle, hinge) * frame(lower, rest_hinge).inverse());
    }
}

/// The rotation that takes X to `first`, and Y as near as it can to `second`.
fn frame(first: Vec3, second: Vec3) -> Quat {
    let (x, y) = (first.normalize(), second.reject_from(first).normalize());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
}
