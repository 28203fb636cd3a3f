//! The rival ways up of a prop.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use haft_core::Kind;

use super::opening::{self, Site};
use crate::geometry::mesh::bounds;
use crate::geometry::numbers::{best_by, contrast, mean, median};
use crate::stages::measure::axes::Axes;
use crate::stages::measure::cloud::{Cloud, principal_axes};
use crate::stages::measure::profile::Profile;
use crate::stages::measure::readings::Readings;
use crate::stages::measure::shaft;

/// A share of its length. Something that is mostly narrower is a tool or a torch. A wine bottle is wider.
const SLENDER: f32 = 0.17;
/// A share of its width. Something thinner is a card, a key or a phone.
const FLAT: f32 = 0.3;
/// The odds for an axis that it is turned about, that it has a wide foot on, that it is long on, and that it is closed
/// at the bottom of more than at the top.
const TURNED: f32 = 14.0;
const FOOTED: f32 = 3.0;
const TALL: f32 = 1.0;
const CLOSED_BELOW: f32 = 4.0;
/// Shares of the height: what touches the ground, and what counts as an end.
const FOOT: f32 = 0.02;
const END: f32 = 0.12;
/// The cosine within which a surface faces along an axis, and within which two axes are one.
const FACING: f32 = 0.9;
const SAME_AXIS: f32 = 0.98;
/// One point in this many is used to weigh each axis, for speed.
const THINNING: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Slender,
    Flat,
    Stout,
}

pub fn build(cloud: &Cloud) -> Build {
    let [long, wide, thin] = cloud.principal_axes();
    let profile = Profile::of(&cloud.upright(long, wide));
    let usual_width = median(profile.slices.iter().map(|slice| slice.outer.width())).unwrap_or(0.0);
    match () {
        () if usual_width < SLENDER * profile.length => Build::Slender,
        () if cloud.extent(thin) < FLAT * cloud.extent(wide) => Build::Flat,
        () => Build::Stout,
    }
}

/// The `cloud` has a prop's usual size, and the prop will be `length` metres long.
pub fn readings(cloud: &Cloud, length: f32) -> Readings {
    let [long, wide, thin] = cloud.principal_axes();
    match build(cloud) {
        Build::Slender => {
            let scale = Kind::Hafted.habits().usual_length / Kind::Prop.habits().usual_length;
            shaft::hafted(&cloud.moved(Affine3A::from_scale(Vec3::splat(scale))), length)
        }
        Build::Flat => Readings::only(facing_its_handle(cloud, Axes::new(long, wide).with_tip_as_filed())),
        Build::Stout => {
            let sparse = cloud.thinned(THINNING);
            let of_normals = principal_axes(cloud.0.iter().map(|point| point.normal));
            let mut lines = [Vec3::AXES, of_normals, [long, wide, thin]].concat();
            lines.iter_mut().for_each(|line| *line = cloud.flat_side(*line));
            let best_near = |line: Vec3| {
                let near = lines.iter().filter(|other| other.dot(line).abs() > SAME_AXIS);
                best_by(near.copied(), |&other| turned(&sparse.upright(other, wide)))
            };
            let distinct = lines
                .iter()
                .enumerate()
                .filter(|&(index, &it)| best_near(it) == Some(it) && !lines[..index].contains(&it));
            Readings::of(distinct.flat_map(|(_, &line)| [line, -line]).map(|tip| {
                (facing_its_handle(cloud, Axes::new(tip, wide)), odds_of_standing(&sparse.upright(tip, wide)))
            }))
        }
    }
}

fn odds_of_standing(upright: &Cloud) -> f32 {
    let [low, high] = bounds(upright.places());
    let size = high - low;
    let [foot_low, foot_high] = bounds(upright.places().filter(|at| at.y <= low.y + FOOT * size.y));
    let footed = ((foot_high - foot_low).xz() / size.xz()).min_element();
    let lid = |end: f32, outwards: f32| {
        mean(
            upright
                .0
                .iter()
                .map(|it| f32::from((it.at.y - end).abs() < END * size.y && it.normal.y * outwards > FACING)),
        )
    };
    let closed_below = contrast(lid(low.y, -1.0), lid(high.y, 1.0));
    TURNED * turned(upright) + FOOTED * footed + TALL * size.y / size.max_element() + CLOSED_BELOW * closed_below
}

/// From 0 to 1. On a lathe's work, no normal points round the axis.
fn turned(upright: &Cloud) -> f32 {
    let middle = glam::Vec2::from([0, 2].map(|axis| median(upright.places().map(|at| at[axis])).unwrap_or(0.0)));
    1.0 - mean(upright.0.iter().map(|it| (it.at.xz() - middle).normalize_or_zero().perp_dot(it.normal.xz()).abs()))
}

/// Turned about its tip so that any handle or bail lies in the plane of Y and Z, a handle towards -Z.
fn facing_its_handle(cloud: &Cloud, axes: Axes) -> Axes {
    let upright = cloud.upright(axes.tip, axes.side);
    let [bottom, top] = upright.range(Vec3::Y);
    let widest = |above: f32| {
        let part = upright.only(|point| point.at.y >= above);
        let middle = part.centre();
        axes.source_from_item() * principal_axes(part.places().map(|at| (at - middle).with_y(0.0)))[0]
    };
    let sides = [widest(bottom), widest(top - END * (top - bottom)), axes.tip.cross(widest(bottom))];
    let views = sides.into_iter().filter_map(|side| {
        let turned = cloud.upright(axes.tip, side);
        let opening = opening::find(&turned)?;
        let is_reversed = opening.site == Site::Side && opening.middle().x > turned.centre().z;
        Some((if is_reversed { -side } else { side }, opening.area))
    });
    Axes::new(axes.tip, best_by(views, |&(_, area)| area).map_or(sides[0], |(side, _)| side))
}
