//! Where the joints are.

use glam::{Vec3, vec3};
use haft_io::Bone;

use super::hand::DIGITS;
use super::{METRES_PER_MILLIMETRE, Physique};

/// The figure's own left or right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// Towards +X.
    Left,
    /// Towards -X.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Takes what was described for the left to this side.
    pub fn mirror(self, on_left: Vec3) -> Vec3 {
        if self == Self::Left { on_left } else { on_left.with_x(-on_left.x) }
    }
}

/// Sizes, as multiples of the human's.
#[derive(Clone, Copy)]
pub struct Scale {
    /// From hip to ankle.
    pub leg: f32,
    /// The torso's height.
    pub torso: f32,
    /// From shoulder to wrist.
    pub arm: f32,
    /// The thickness of the torso and limbs.
    pub girth: f32,
    /// The whole head.
    pub head: f32,
    /// The whole hand.
    pub hand: f32,
    /// The whole foot.
    pub foot: f32,
}

/// A joint at rest.
pub struct Joint {
    /// Mixamo's name for it.
    pub name: String,
    /// An index into the joints.
    pub parent: Option<usize>,
    /// In the model's space.
    pub position: Vec3,
}

/// The joints in the T-pose, each after its parent. At rest, every one has the model's axes.
pub struct Skeleton {
    /// Whose it is.
    pub physique: Physique,
    /// The physique's sizes.
    pub scale: Scale,
    /// The hips come first, and a limb's joints are consecutive.
    pub joints: Vec<Joint>,
}

impl Skeleton {
    /// The skeleton of a physique.
    pub fn new(physique: Physique) -> Self {
        let (scale, stoop) = match physique {
            Physique::Human => {
                (Scale { leg: 1.0, torso: 1.0, arm: 1.0, girth: 1.0, head: 1.0, hand: 1.0, foot: 1.0 }, 0.0)
            }
            Physique::Goblin => {
                (Scale { leg: 0.5, torso: 0.62, arm: 0.8, girth: 0.72, head: 1.15, hand: 0.85, foot: 0.8 }, 30.0)
            }
        };
        let ankle_height = 80.0 * scale.foot;
        let hips = Vec3::Y * (ankle_height + 845.0 * scale.leg + 35.0 * scale.torso);
        let mut skeleton =
            Self { physique, scale, joints: vec![Joint { name: "Hips".into(), parent: None, position: hips }] };

        let trunk = vec3(scale.girth, scale.torso, scale.girth);
        skeleton.chain(
            0,
            [
                ("Spine".into(), vec3(0.0, 90.0, 0.0) * trunk),
                ("Spine1".into(), vec3(0.0, 100.0, 0.0) * trunk),
                ("Spine2".into(), vec3(0.0, 120.0, 0.0) * trunk),
                ("Neck".into(), vec3(0.0, 230.0, -12.0) * trunk),
                ("Head".into(), vec3(0.0, 90.0, 12.0) * trunk + vec3(0.0, -0.5, 1.0) * stoop),
            ],
        );
        for side in Side::BOTH {
            let limb = |bone: &str, offset: Vec3| (format!("{side:?}{bone}"), side.mirror(offset));
            skeleton.add_arm(side, skeleton.index("Spine2"), vec3(35.0, 180.0, -5.0) * trunk);
            skeleton.chain(
                0,
                [
                    limb("UpLeg", vec3(92.0, -35.0, 0.0) * trunk),
                    limb("Leg", vec3(0.0, -425.0, 10.0) * scale.leg),
                    limb("Foot", vec3(0.0, -420.0, -25.0) * scale.leg),
                    limb("ToeBase", vec3(0.0, -58.0, 135.0) * scale.foot),
                ],
            );
        }
        skeleton
    }

    /// The human's arms, below a root at the eye.
    pub fn of_arms() -> Self {
        let mut skeleton = Self::new(Physique::Human);
        skeleton.joints = vec![Joint { name: "Eye".into(), parent: None, position: Vec3::ZERO }];
        Side::BOTH.into_iter().for_each(|side| skeleton.add_arm(side, 0, vec3(35.0, -240.0, 0.0)));
        skeleton
    }

    /// The joint of this name, which must exist.
    pub fn index(&self, name: &str) -> usize {
        self.joints.iter().position(|joint| joint.name == name).unwrap_or_else(|| panic!("no joint is called {name}"))
    }

    /// As [`Self::index`], for a joint that each side has.
    pub fn sided(&self, side: Side, name: &str) -> usize {
        self.index(&format!("{side:?}{name}"))
    }

    /// Where a joint rests.
    pub fn rest(&self, joint: usize) -> Vec3 {
        self.joints[joint].position
    }

    /// The joints, in metres.
    pub fn bones(&self) -> Vec<Bone> {
        let bone = |joint: &Joint| Bone::new(&joint.name, joint.parent, joint.position * METRES_PER_MILLIMETRE);
        self.joints.iter().map(bone).collect()
    }

    /// Elbows, like knees, are a little bent, which shows a solver which way they fold.
    fn add_arm(&mut self, side: Side, chest: usize, to_collarbone: Vec3) {
        let Scale { girth, torso, arm, hand, .. } = self.scale;
        let limb = |bone: &str, offset: Vec3| (format!("{side:?}{bone}"), side.mirror(offset));
        let wrist = self.chain(
            chest,
            [
                limb("Shoulder", to_collarbone),
                limb("Arm", vec3(155.0, -10.0, -5.0) * vec3(girth, torso, girth)),
                limb("ForeArm", vec3(295.0, 0.0, -8.0) * arm),
                limb("Hand", vec3(260.0, 0.0, 8.0) * arm),
            ],
        );
        for digit in &DIGITS {
            let points = digit.joints();
            let offset = |joint: usize| points[joint] - joint.checked_sub(1).map_or(Vec3::ZERO, |last| points[last]);
            self.chain(wrist, (0..4).map(|joint| limb(&digit.bone(joint), offset(joint) * hand)));
        }
    }

    /// Adds joints, each at an offset from the one before. Returns the last.
    fn chain(&mut self, root: usize, links: impl IntoIterator<Item = (String, Vec3)>) -> usize {
        links.into_iter().fold(root, |parent, (name, offset)| {
            self.joints.push(Joint { name, parent: Some(parent), position: self.rest(parent) + offset });
            self.joints.len() - 1
        })
    }
}
