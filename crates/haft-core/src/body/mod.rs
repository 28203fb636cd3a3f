//! The body as stances and worn gear need it: the joints that bend it, the room that it takes up, and its landmarks.
//!
//! All is measured once, from the skin in the reference pose. The **body frame** has +Y up and +Z forward, and its
//! origin at the hips. A pair of first-person arms has one too, with its origin at the eye.

mod capsule;
mod flesh;
mod girth;
mod landmarks;
mod limbs;

use glam::{Vec3, Vec3A};

pub(crate) use self::capsule::Capsule;
pub(crate) use self::flesh::Flesh;
pub(crate) use self::girth::Girth;
pub(crate) use self::landmarks::Landmarks;
pub(crate) use self::limbs::{Limbs, SPINE_JOINTS};
use crate::pose::{Link, Mount, Posture, Similarity};
use crate::rig::Tree;
use crate::{Arm, Rig, Side, Skin};

/// A capsule that moves with a link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limb {
    pub link: Link,
    /// In the link's own frame, without its scale.
    pub capsule: Capsule,
}

#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub model_from_body: Similarity,
    /// Along X, which way the character's right is: -1 unless the model is mirrored.
    pub right: f32,
    /// The mean length of its arms, which stances are measured in.
    pub arm_length: f32,
    /// The body frame as the hips, the chest and the head carry it. First-person arms have none of them.
    pub on_hips: Option<Mount>,
    pub on_chest: Option<Mount>,
    pub on_head: Option<Mount>,
    /// The joints that bend the trunk, from the waist up.
    pub spine: Vec<Link>,
    /// One that turns the head and not the arms.
    pub neck: Option<Link>,
    /// For each side.
    pub collarbones: [Option<Link>; 2],
    /// For each side, a joint along the forearm that spreads the wrist's twist.
    pub twists: [Option<Link>; 2],
    /// For each side, the thigh and the shin.
    pub legs: [Option<[Limb; 2]>; 2],
    /// For each side, where a foot hangs from its shin.
    pub ankles: [Option<Link>; 2],
    /// For each side, the upper arm and the forearm.
    pub arms: [Option<[Limb; 2]>; 2],
    /// What a held item must be kept out of: the thighs and shins, and then roughly the head and the trunk.
    obstacles: Vec<Limb>,
    /// In the body frame.
    pub trunk: Girth,
    pub head: Girth,
    pub landmarks: Landmarks,
    /// What worn gear is laid on.
    pub flesh: Flesh,
}

impl Body {
    /// `None` unless there are two arms.
    pub fn new(rig: &Rig, limbs: &Limbs, skin: &Skin) -> Option<Self> {
        let (tree, [right_arm, left_arm]) = (&rig.tree, [rig.arm_on(Side::Right)?, rig.arm_on(Side::Left)?]);
        let arm_length = right_arm.length.midpoint(left_arm.length);
        let (model_from_body, right) = match &rig.torso {
            Some(torso) => (Similarity::from_affine(torso.model_from_body), torso.right),
            None => about_the_eye(rig, [right_arm.shoulder, left_arm.shoulder], arm_length),
        };
        let body_from_model = model_from_body.inverse();
        let flesh = Flesh::new(rig, limbs, skin, body_from_model, arm_length);
        let shoulders = [right_arm, left_arm].map(|arm| body_from_model.point(tree.at(arm.shoulder).into()));

        let link = |joint: usize| rig.links.of(joint);
        let mount = |joint: usize| Mount::at(rig, link(joint), model_from_body);
        let limb = |joint: usize, end: Vec3, points: &[Vec3A]| {
            let start = tree.at(joint).into();
            let ends = [start, end.into()].map(|end| body_from_model.point(end));
            let in_body = Capsule::round(ends, points, arm_length);
            Limb { link: link(joint), capsule: in_body.moved(mount(joint).joint_from_item) }
        };
        let legs = Side::BOTH.map(|side| {
            let (leg, points) = (limbs.legs[side as usize]?, &flesh.legs[side as usize]);
            Some([limb(leg.thigh, tree.at(leg.knee), &points[0]), limb(leg.knee, leg.ankle_in_model, &points[1])])
        });
        let arms = [right_arm, left_arm].map(|arm| {
            let points = &flesh.arms[arm.side as usize];
            Some([limb(arm.shoulder, tree.at(arm.elbow), &points[0]), limb(arm.elbow, tree.at(arm.wrist), &points[1])])
        });
        let column = |joint: usize, points: &[Vec3A]| {
            Some(Limb { link: link(joint), capsule: Capsule::upright_in(points)?.moved(mount(joint).joint_from_item) })
        };
        let trunk =
            rig.torso.as_ref().and_then(|torso| column(*limbs.spine.first().unwrap_or(&torso.hips), &flesh.trunk));
        let head = limbs.head.and_then(|head| column(head, &flesh.head));
        Some(Self {
            obstacles: legs.into_iter().flatten().flatten().chain(head).chain(trunk).collect(),
            model_from_body,
            right,
            arm_length,
            on_hips: rig.torso.as_ref().map(|torso| mount(torso.hips)),
            on_chest: rig.torso.as_ref().map(|torso| mount(torso.chest)),
            on_head: limbs.head.map(mount),
            spine: limbs.spine.iter().copied().map(link).collect(),
            neck: limbs.neck.map(link),
            collarbones: limbs.collarbones.map(|joint| joint.map(link)),
            twists: limbs.twists.map(|joint| joint.map(link)),
            legs,
            ankles: limbs.legs.map(|leg| leg?.ankle.map(link)),
            arms,
            trunk: Girth::round(&flesh.trunk),
            head: Girth::round(&flesh.head),
            landmarks: Landmarks::new(&flesh, shoulders, right, arm_length, rig.torso.is_some()),
            flesh,
        })
    }

    /// The body frame as the chest carries it. That of first-person arms stands still.
    #[inline]
    pub fn chest(&self, posture: &mut Posture) -> Similarity {
        self.on_chest.as_ref().map_or(self.model_from_body, |chest| posture.on(chest))
    }

    /// The collarbone, the shoulder, the elbow, the twist joint and the wrist, as far as an arm has them.
    #[inline]
    pub fn arm_links(&self, arm: &Arm) -> [Option<Link>; 5] {
        let [shoulder, elbow, wrist] = arm.links.map(Some);
        [self.collarbones[arm.side as usize], shoulder, elbow, self.twists[arm.side as usize], wrist]
    }

    #[inline]
    pub fn obstacles(&self) -> &[Limb] {
        &self.obstacles
    }

    /// Those of the obstacles that move against the chest.
    #[inline]
    pub fn legs_and_head(&self) -> &[Limb] {
        &self.obstacles[..self.obstacles.len().saturating_sub(1)]
    }

    /// Those that are legs.
    #[inline]
    pub fn leg_parts(&self) -> &[Limb] {
        &self.obstacles[..2 * self.legs.iter().flatten().count()]
    }

    /// The sign of X on one side.
    #[inline]
    pub fn towards(&self, side: Side) -> f32 {
        self.right * side.sign()
    }
}

/// In arm's lengths: how far a person's eye is above and before the middle of the shoulders.
const EYE_FROM_SHOULDERS: Vec3A = Vec3A::new(0.0, 0.42, 0.1);
/// In arm's lengths. A model's origin that is this near to where an eye would be is taken to be the camera.
const NEAR_THE_EYE: f32 = 0.45;

/// The body frame of arms that have no torso, which stand upright in their model, and the sign of its right.
fn about_the_eye(rig: &Rig, shoulders: [usize; 2], arm_length: f32) -> (Similarity, f32) {
    let tree: &Tree = &rig.tree;
    let [right, left] = shoulders.map(|joint| Vec3A::from(tree.at(joint)));
    let is_mirrored = rig.hand_on(Side::Right).is_some_and(|hand| hand.shaped_as() == Side::Left);
    let rightwards = if is_mirrored { 1.0 } else { -1.0 };
    let forward = ((right - left) * rightwards).cross(Vec3A::Y);
    let at_shoulders = Similarity::frame(right.midpoint(left), Vec3A::Y, forward);
    let usual_eye = at_shoulders.point(EYE_FROM_SHOULDERS * arm_length);
    let eye = if usual_eye.length() < NEAR_THE_EYE * arm_length { Vec3A::ZERO } else { usual_eye };
    (Similarity { translation: eye, ..at_shoulders }, rightwards)
}
