//! Guesses what a model is from its proportions alone, for one whose name does not say.
//!
//! Sizes are shares of its length.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use haft_core::Kind;
use rustc_hash::FxHashMap;

use super::cloud::Cloud;
use super::mirror::Mirror;
use super::signs::LEAST_SIZE;
use super::{gun, shaft};
use crate::geometry::numbers::{mean, median};
use crate::geometry::source::Source;

/// Squares along the length of the grid through which its broad side is seen.
const SQUARES: f32 = 48.0;
/// A share of its box. A board, a book or a tube fills more, and anything with a head or a grip less.
const FULL: f32 = 0.74;
/// The narrowest kite shield is wider than this.
const BROAD: f32 = 0.36;
/// A share of its greatest thickness. A book is thicker than this all over, where a shield has a boss, a curve or a handle.
const SLAB: f32 = 0.6;
/// Shares of the surface that are mirrored: a bow's two limbs are alike, and its back and its belly are not.
const ALIKE: f32 = 0.75;
const UNLIKE: f32 = 0.5;
/// How sure the gun's network is of most guns, and of few axes.
const LIKE_A_GUN: f32 = 0.85;
/// How sure it must be of one that has an axe's proportions, as a slim rifle has.
const SURELY_A_GUN: f32 = 0.97;
/// The usual width of a gun is more than this, or else it is as balanced as this end to end. An axe is neither.
const GUN_BODY: f32 = 0.07;
const GUN_BALANCE: f32 = 0.65;
/// A crossbow, which is seen from above, is as mirrored as this side to side.
const CROSSBOW: f32 = 0.95;
/// A slice is flat if it is thinner than this share of its width, and a blade is flat for more than this share of its length.
const FLAT: f32 = 0.42;
const MOSTLY: f32 = 0.5;
/// The usual widths that part an arrow from a staff, a staff from a haft, and a haft from a quiver.
const SHAFTS: [f32; 3] = [0.018, 0.036, 0.11];

pub fn guess(source: &Source) -> Kind {
    let cloud = lying_flat(&Cloud::of(source));
    let (width, thicknesses) = (cloud.extent(Vec3::X), thicknesses(&cloud));
    let is_full = thicknesses.len() as f32 > FULL * width * SQUARES * SQUARES;
    if is_full && width > BROAD {
        let is_slab = median(thicknesses).unwrap_or(0.0) > SLAB * cloud.extent(Vec3::Z);
        return if is_slab { Kind::Tome } else { Kind::Shield };
    }

    let mirror = Mirror::new(&cloud, 1.0);
    let (end_to_end, side_to_side) = (mirror.likeness(Vec3::Y), mirror.likeness(Vec3::X));
    let slices = shaft::profile(&cloud).slices;
    let usual_width = median(slices.iter().map(|slice| slice.core.width())).unwrap_or(0.0);
    let flat_share = mean(slices.iter().map(|it| f32::from(it.core.size.min_element() < FLAT * it.core.width())));
    let [arrow, staff, haft] = SHAFTS;
    let may_be_gun = usual_width > GUN_BODY || end_to_end > GUN_BALANCE || side_to_side > CROSSBOW;
    match () {
        () if end_to_end > ALIKE && side_to_side < UNLIKE => Kind::Bow,
        () if gun::likeness(&cloud) > if may_be_gun { LIKE_A_GUN } else { SURELY_A_GUN } => Kind::Gun,
        () if flat_share > MOSTLY => Kind::Blade,
        () if usual_width < arrow => Kind::Arrow,
        () if usual_width < staff => Kind::Staff,
        () if usual_width > haft && is_full => Kind::Quiver,
        () => Kind::Hafted,
    }
}

/// Centred, with a length of 1 along Y, and its thinnest direction along Z.
fn lying_flat(cloud: &Cloud) -> Cloud {
    let [length, _, thin] = cloud.principal_axes();
    let scale = Affine3A::from_scale(Vec3::splat(cloud.extent(length).max(LEAST_SIZE).recip()));
    cloud.moved(scale * Affine3A::from_translation(-cloud.centre())).upright(length, thin)
}

/// In each square that has any of it.
fn thicknesses(cloud: &Cloud) -> Vec<f32> {
    let mut depths = FxHashMap::default();
    for at in cloud.places() {
        let [back, front] = depths.entry((at.xy() * SQUARES).floor().as_ivec2()).or_insert([at.z; 2]);
        (*back, *front) = (at.z.min(*back), at.z.max(*front));
    }
    depths.values().map(|[back, front]| front - back).collect()
}
