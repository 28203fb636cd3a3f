//! What a user, or a VRM file's roles, say about a rig.

use serde::{Deserialize, Serialize};

use super::Side;

/// The contents of a rig file. Every part is optional, and overrules what would be found. Joints go by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RigFile {
    /// The format version that it was saved in.
    pub version: u32,
    /// How many times their true size items are in this character's hands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item_scale: Option<f32>,
    /// The trunk.
    pub body: BodyRoles,
    /// The right arm and hand.
    pub right: HandRoles,
    /// The left arm and hand.
    pub left: HandRoles,
}

impl Default for RigFile {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            item_scale: None,
            body: Default::default(),
            right: Default::default(),
            left: Default::default(),
        }
    }
}

/// The joints that stowed items hang from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BodyRoles {
    /// Carries the belt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hips: Option<String>,
    /// Carries the back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chest: Option<String>,
}

/// One arm's joints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HandRoles {
    /// Where the upper arm starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shoulder: Option<String>,
    /// Where the forearm starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elbow: Option<String>,
    /// Where the hand starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrist: Option<String>,
    /// Up to three joints, from its base at the wrist outwards.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub thumb: Vec<String>,
    /// From the index finger to the little one, each as up to three joints from the knuckle outwards.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fingers: Vec<Vec<String>>,
}

impl RigFile {
    /// The format version that this release writes.
    pub const VERSION: u32 = 1;
    /// A rig file lies beside its model, with this in place of the model's extension.
    pub const EXTENSION: &str = "rig.toml";
    /// One side's joints.
    pub fn side(&self, side: Side) -> &HandRoles {
        if side == Side::Right { &self.right } else { &self.left }
    }

    /// This file, with its gaps filled from another.
    pub fn or(self, other: Self) -> Self {
        let body = BodyRoles { hips: self.body.hips.or(other.body.hips), chest: self.body.chest.or(other.body.chest) };
        let [right, left] = [(self.right, other.right), (self.left, other.left)].map(|(own, other)| HandRoles {
            shoulder: own.shoulder.or(other.shoulder),
            elbow: own.elbow.or(other.elbow),
            wrist: own.wrist.or(other.wrist),
            thumb: if own.thumb.is_empty() { other.thumb } else { own.thumb },
            fingers: if own.fingers.is_empty() { other.fingers } else { own.fingers },
        });
        Self { version: self.version, item_scale: self.item_scale.or(other.item_scale), body, right, left }
    }

    /// From the humanoid roles of VRM 0.x or 1.0. `joint_of` gives the name of the joint in a role, such as `leftHand`.
    pub fn from_vrm_roles(joint_of: impl Fn(&str) -> Option<String>) -> Self {
        let [right, left] = Side::BOTH.map(|side| {
            let joint = |role: &str| joint_of(&format!("{side}{role}"));
            // Each version has three of these four for the thumb, and in this order.
            let chain = |digit: &str| -> Vec<_> {
                ["Metacarpal", "Proximal", "Intermediate", "Distal"]
                    .iter()
                    .filter_map(|part| joint(&format!("{digit}{part}")))
                    .collect()
            };
            HandRoles {
                shoulder: joint("UpperArm"),
                elbow: joint("LowerArm"),
                wrist: joint("Hand"),
                thumb: chain("Thumb"),
                fingers: ["Index", "Middle", "Ring", "Little"]
                    .map(chain)
                    .into_iter()
                    .filter(|it| !it.is_empty())
                    .collect(),
            }
        });
        let body = BodyRoles {
            hips: joint_of("hips"),
            chest: ["upperChest", "chest", "spine"].into_iter().find_map(&joint_of),
        };
        Self { body, right, left, ..Self::default() }
    }
}
