//! A bow's five bones and their weights.

use glam::Vec3;
use haft_core::Bow;
use haft_io::{Bone, Influence};

use crate::geometry::numbers::ramp;

const ROOT: u16 = 0;
const GRIP: u16 = 1;
const LIMBS: [u16; 2] = [2, 3];
const NOCK: u16 = 4;
/// The share of a limb's height by which it follows its bone wholly. The tip beyond is stiff, as a real one is.
const WORKING_SHARE: f32 = 0.9;

pub fn bones(bow: &Bow) -> Vec<Bone> {
    let parents = [None, Some(ROOT), Some(GRIP), Some(GRIP), Some(GRIP)].map(|parent| parent.map(usize::from));
    (0..Bow::BONES.len()).map(|bone| Bone::new(Bow::BONES[bone], parents[bone], bow.bone_points()[bone])).collect()
}

pub fn influence(bow: &Bow, point: Vec3, is_string: bool) -> Influence {
    let limb = usize::from(point.y < if is_string { bow.nocking_point.y } else { 0.0 });
    let (root, end) = (bow.limb_roots[limb].y, bow.string_ends[limb].y);
    let (other, on_limb) = if is_string {
        (NOCK, ramp(point.y, bow.nocking_point.y, end))
    } else {
        let along = ramp(point.y, root, root + WORKING_SHARE * (end - root));
        // Starting at once and easing off bends the limb evenly, where easing in as well would hook its middle.
        (GRIP, along * (2.0 - along))
    };
    match on_limb {
        0.0 => Influence::rigid(other),
        1.0 => Influence::rigid(LIMBS[limb]),
        _ => Influence { bones: [other, LIMBS[limb], 0, 0], weights: [1.0 - on_limb, on_limb, 0.0, 0.0] },
    }
}
