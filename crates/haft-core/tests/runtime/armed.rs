//! A mannequin with the whole armoury to choose from, and what an animator would look at.

use glam::{Affine3A, Quat, Vec3};
use haft_core::{Aim, ItemId, Local, Place, Side};
use haft_io::Character;

use crate::body::{Body, HUMAN, pose_of};
use crate::items::everything;
use crate::stage::Stage;

pub struct Armed {
    pub stage: Stage,
    pub body: Body,
    pub character: &'static Character,
    /// The first item.
    pub id: ItemId,
}

/// Degrees to the mannequin's left, and up.
pub fn towards(yaw: f32, pitch: f32) -> Vec3 {
    Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::Z
}

impl Armed {
    pub fn new(character: &'static Character, items: &[&str], place: Place) -> Self {
        let body = Body::of(character);
        let mut stage = Stage::with(body.rig(), everything());
        let ids = Vec::from_iter(items.iter().map(|&name| stage.loadout.add(name, place)));
        Self { stage, body, character, id: ids[0] }
    }

    /// The mannequin, at ease with one item.
    pub fn idle(item: &str, place: Place) -> Self {
        let mut armed = Self::new(&HUMAN, &[item], place);
        armed.settle("idle", 0.0);
        armed
    }

    pub fn aim(&mut self, way: Vec3) {
        self.stage.loadout.action.aim = Some(Aim::Along(way));
    }

    pub fn clip(&self, name: &str, seconds: f32) -> Vec<Local> {
        pose_of(self.character, name, seconds)
    }

    /// Stays in one moment of a clip until every blend is over.
    pub fn settle(&mut self, name: &str, seconds: f32) {
        self.stage.run(150, Some(&self.clip(name, seconds)));
    }

    pub fn item(&self) -> Affine3A {
        self.stage.place(self.id)
    }

    pub fn at(&self, joint: &str) -> Vec3 {
        self.stage.joint(self.body.joint(joint)).translation.into()
    }

    pub fn of(&self, side: Side, joint: &str) -> Vec3 {
        self.at(&format!("{}{joint}", if side == Side::Right { "Right" } else { "Left" }))
    }

    /// Both elbows and both wrists.
    pub fn arms(&self) -> [Vec3; 4] {
        ["RightForeArm", "LeftForeArm", "RightHand", "LeftHand"].map(|joint| self.at(joint))
    }

    /// Metres from a hand's middle knuckle to one of the first item's grips. In a fist it is about 5 cm.
    pub fn gap(&self, side: Side, grip: usize) -> f32 {
        let grip = &self.stage.wielder.latest().item(self.id).unwrap().item.grips[grip];
        let knuckle = self.item().inverse().transform_point3(self.of(side, "HandMiddle1")) - grip.point;
        // A second hand may slide along its grip.
        knuckle.reject_from(grip.axis).length().max(knuckle.dot(grip.axis).abs() - 0.15)
    }

    /// Runs a frame of a clip's one moment, and returns the metres that an elbow or a wrist moved at most.
    pub fn step(&mut self, clip: &[Local]) -> f32 {
        let before = self.arms();
        self.stage.run(1, Some(clip));
        before.into_iter().zip(self.arms()).map(|(from, to)| from.distance(to)).fold(0.0, f32::max)
    }

    /// Degrees from the reference pose.
    pub fn wrist_bend(&self, side: Side) -> f32 {
        let (rig, arm) = (self.stage.wielder.rig(), self.stage.wielder.rig().arm(side).unwrap());
        let forearm_in_hand = |pose: &[Local]| {
            rig.model_from_joint(pose, arm.wrist)
                .inverse()
                .transform_point3a(rig.model_from_joint(pose, arm.elbow).translation)
        };
        forearm_in_hand(&self.stage.pose).angle_between(forearm_in_hand(rig.reference_pose())).to_degrees()
    }

    /// Metres from the nearest skin, hands aside, to any item's boxes. It is negative inside, down to -0.016 in a shaft.
    pub fn clearance(&self) -> f32 {
        self.clearance_but_for(&["Hand"])
    }

    /// The same, leaving out the joints that have any of some words in their names.
    pub fn clearance_but_for(&self, words: &[&str]) -> f32 {
        let (skin, mut least) = (self.body.skinned(&self.stage.pose), f32::MAX);
        let is_left_out =
            Vec::from_iter(self.body.joints.iter().map(|joint| words.iter().any(|word| joint.name.contains(word))));
        let skin =
            Vec::from_iter(skin.iter().zip(&self.body.skin.influences).filter(|(_, it)| !is_left_out[it.strongest()]));
        for prop in self.stage.wielder.latest().props().iter().filter(|prop| prop.is_shown) {
            let item_from_model = prop.transform.to_affine().inverse();
            for shape in &prop.item.shapes {
                let (low, high) = (shape.points[0], shape.points[7]);
                let gap = |point: Vec3| (low - point).max(point - high).max_element();
                least =
                    skin.iter().map(|&(&point, _)| gap(item_from_model.transform_point3(point))).fold(least, f32::min);
            }
        }
        least
    }
}
