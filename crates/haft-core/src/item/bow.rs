//! A bow's shape, and how it bends to a drawn string.

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Local;

/// What was measured of a strung bow at rest. Points are in the item frame, and pairs are upper limb first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bow {
    /// Where the arrow sits on the string.
    pub nocking_point: Vec3,
    /// Where the string meets each limb.
    pub string_ends: [Vec3; 2],
    /// Where each limb leaves the rigid riser.
    pub limb_roots: [Vec3; 2],
    /// Where the arrow passes the riser: on the +X side, for a bow held in the left hand, and then on the other.
    pub arrow_rests: [Vec3; 2],
    /// Metres from the string to the back of the grip.
    pub brace_height: f32,
    /// Metres from the string at full draw to the centre of the grip.
    pub draw_length: f32,
}

/// A bow, bent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BowPose {
    /// Where the nocking point is, in the item frame.
    pub nock: Vec3,
    /// How each limb turns about its root, upper first.
    pub limbs: [Quat; 2],
}

impl Bow {
    /// The bones of a bow's skin, in order. All have the item frame's axes at rest.
    pub const BONES: [&str; 5] = ["root", "grip", "limb_upper", "limb_lower", "nock"];

    /// Where each of [`Bow::BONES`] is at rest.
    pub fn bone_points(&self) -> [Vec3; 5] {
        [Vec3::ZERO, Vec3::ZERO, self.limb_roots[0], self.limb_roots[1], self.nocking_point]
    }

    /// Where the nocking point is at full draw.
    pub fn full_draw(&self) -> Vec3 {
        self.nocking_point.with_z(-self.draw_length)
    }

    /// Bends the limbs so that the string reaches `nock_in_item` and keeps its length. A point further than the limbs
    /// can follow is brought nearer.
    pub fn pose(&self, nock_in_item: Vec3) -> BowPose {
        let slack = |limb: usize, nock: Vec3| {
            self.limb_length(limb) + self.half_string(limb) - nock.distance(self.limb_roots[limb])
        };
        let mut nock = if nock_in_item.is_finite() { nock_in_item } else { self.nocking_point };
        for limb in [0, 1] {
            nock = nock.move_towards(self.limb_roots[limb], (-slack(limb, nock)).max(0.0));
        }
        BowPose { nock, limbs: [0, 1].map(|limb| self.bend(limb, nock)) }
    }

    /// For each of [`Bow::BONES`], what takes the points that it moves from rest to `pose`.
    pub fn skin(&self, pose: &BowPose) -> [Affine3A; 5] {
        self.motions(pose).map(Local::to_affine)
    }

    #[inline]
    pub(crate) fn motions(&self, pose: &BowPose) -> [Local; 5] {
        let about_root = |limb: usize| {
            let (root, rotation) = (self.limb_roots[limb], pose.limbs[limb]);
            Local { translation: root - rotation * root, rotation, scale: Vec3::ONE }
        };
        let pulled = Local { translation: pose.nock - self.nocking_point, ..Local::IDENTITY };
        [Local::IDENTITY, Local::IDENTITY, about_root(0), about_root(1), pulled]
    }

    fn limb_length(&self, limb: usize) -> f32 {
        self.string_ends[limb].distance(self.limb_roots[limb])
    }

    fn half_string(&self, limb: usize) -> f32 {
        self.string_ends[limb].distance(self.nocking_point)
    }

    /// The limb, the half string and the line from root to nock make a triangle of known sides.
    fn bend(&self, limb: usize, nock: Vec3) -> Quat {
        let (root, length) = (self.limb_roots[limb], self.limb_length(limb));
        let (to_tip, to_nock) = (self.string_ends[limb] - root, nock - root);
        let axis = to_tip.cross(self.nocking_point - root).normalize_or(Vec3::X);
        // Angles are kept as their cosines and sines, which spares every archer three inverse functions a limb.
        let tip_to_nock = Vec2::new(to_tip.dot(to_nock), axis.cross(to_tip).dot(to_nock));
        let reach = tip_to_nock.length().max(f32::MIN_POSITIVE);
        let wanted = (length * length + to_nock.length_squared() - self.half_string(limb).powi(2)) / 2.0;
        let opening = (wanted / reach).clamp(-1.0, 1.0);
        let turn = (tip_to_nock / reach).rotate(Vec2::new(opening, -(1.0 - opening * opening).sqrt()));
        Quat::from_vec4((axis * turn.y).extend(1.0 + turn.x).normalize_or(glam::Vec4::W))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bow() -> Bow {
        Bow {
            nocking_point: Vec3::new(0.0, 0.05, -0.2),
            string_ends: [0.62, -0.6].map(|height| Vec3::new(0.0, height, -0.2)),
            limb_roots: [0.12, -0.12].map(|height| Vec3::Y * height),
            draw_length: 0.7,
            ..Bow::default()
        }
    }

    #[test]
    fn a_string_at_rest_bends_nothing() {
        let pose = bow().pose(bow().nocking_point);
        assert!(pose.limbs.iter().all(|limb| limb.abs_diff_eq(Quat::IDENTITY, 1e-4)));
    }

    #[test]
    fn a_drawn_string_keeps_its_length_and_pulls_the_tips_back() {
        let bow = bow();
        for wanted in [bow.full_draw(), Vec3::new(0.06, 0.12, -0.5), Vec3::new(0.0, 0.05, -9.0)] {
            let pose = bow.pose(wanted);
            for limb in [0, 1] {
                let tip = bow.skin(&pose)[2 + limb].transform_point3(bow.string_ends[limb]);
                assert!((tip.distance(pose.nock) - bow.half_string(limb)).abs() < 1e-3);
                assert!(tip.z < bow.string_ends[limb].z);
            }
        }
    }
}
