//! The trunk and limbs: carved segments with balls between them.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::skeleton::{Side, Skeleton};
use super::skin::{Skin, influence};
use crate::kit::{Path, Solid, fractions, smoothstep};

/// A fraction of the way along a segment, half its width, half its depth, and how far forward it is set.
type Section = [f32; 4];

/// From the crotch to the waist.
const PELVIS: &[Section] = &[
    [0.0, 45.0, 55.0, -5.0],
    [0.4, 125.0, 108.0, -10.0],
    [0.62, 172.0, 114.0, -8.0],
    [0.98, 138.0, 94.0, 0.0],
    [1.02, 120.0, 82.0, 0.0],
];
const WAIST: &[Section] = &[[0.0, 100.0, 72.0, 0.0], [0.5, 128.0, 90.0, 2.0], [1.0, 100.0, 72.0, 2.0]];
/// From the lowest ribs to the neck.
const CHEST: &[Section] = &[
    [-0.06, 120.0, 88.0, 4.0],
    [0.3, 148.0, 114.0, 10.0],
    [0.6, 178.0, 124.0, 12.0],
    [0.88, 190.0, 86.0, 0.0],
    [0.97, 96.0, 60.0, 0.0],
    [1.05, 48.0, 44.0, 0.0],
];
const NECK: &[Section] = &[[-0.4, 56.0, 52.0, 0.0], [0.4, 44.0, 45.0, 0.0], [1.4, 48.0, 50.0, 0.0]];
const UPPER_ARM: &[Section] =
    &[[0.05, 50.0, 50.0, 0.0], [0.22, 55.0, 54.0, 0.0], [0.55, 44.0, 49.0, 2.0], [0.95, 35.0, 36.0, 0.0]];
const FOREARM: &[Section] =
    &[[0.05, 33.0, 35.0, 0.0], [0.27, 42.0, 46.0, 0.0], [0.7, 27.0, 30.0, 0.0], [0.97, 23.0, 25.0, 0.0]];
const THIGH: &[Section] =
    &[[0.04, 68.0, 72.0, 0.0], [0.25, 84.0, 90.0, 6.0], [0.65, 66.0, 72.0, 8.0], [0.95, 49.0, 51.0, 0.0]];
const SHIN: &[Section] =
    &[[0.05, 45.0, 46.0, 0.0], [0.3, 59.0, 66.0, -14.0], [0.7, 35.0, 38.0, -3.0], [0.96, 30.0, 32.0, 0.0]];
/// From the heel to the toes. Its forward is up, and it sinks into the ground, which flattens its sole.
const FOOT: &[Section] = &[
    [0.0, 30.0, 36.0, 24.0],
    [0.3, 40.0, 56.0, 26.0],
    [0.55, 44.0, 38.0, 16.0],
    [0.78, 54.0, 27.0, 10.0],
    [1.0, 40.0, 20.0, 8.0],
];

/// Adds the trunk, the legs and the feet.
pub fn add_segments(skin: &mut Skin, skeleton: &Skeleton) {
    let scale = skeleton.scale;
    let [hips, ribs, chest, neck] = ["Hips", "Spine1", "Spine2", "Neck"].map(|name| skeleton.index(name));
    let [crotch, waist] = [-115.0, 105.0].map(|height| skeleton.rest(hips) + Vec3::Y * height * scale.torso);
    skin.add_rigid(spindle(crotch, waist, Vec3::Z, scale.girth, PELVIS), hips);
    let trunk = spindle(skeleton.rest(ribs), skeleton.rest(neck), Vec3::Z, scale.girth, CHEST);
    add_bending(skin, trunk, [ribs, chest], |point| smoothstep(skeleton.rest(ribs).y, skeleton.rest(chest).y, point.y));

    for side in Side::BOTH {
        for (from, to, sections) in [("UpLeg", "Leg", THIGH), ("Leg", "Foot", SHIN)] {
            let [from, to] = [from, to].map(|name| skeleton.sided(side, name));
            skin.add_rigid(spindle(skeleton.rest(from), skeleton.rest(to), Vec3::Z, scale.girth, sections), from);
        }
        let [ankle, toes] = ["Foot", "ToeBase"].map(|name| skeleton.sided(side, name));
        let [heel, tip] = [-62.0, 205.0].map(|z| skeleton.rest(ankle).with_y(0.0) + Vec3::Z * z * scale.foot);
        let foot = spindle(heel, tip, Vec3::Y, scale.foot, FOOT).warped(|point| point.with_y(point.y.max(0.0)));
        add_bending(skin, foot, [ankle, toes], |point| smoothstep(-20.0, 20.0, point.z - skeleton.rest(toes).z));
    }
}

/// Adds the waist, the neck and the legs' balls.
pub fn add_joints(skin: &mut Skin, skeleton: &Skeleton) {
    let scale = skeleton.scale;
    let [spine, ribs, neck, head] = ["Spine", "Spine1", "Neck", "Head"].map(|name| skeleton.index(name));
    let [below, above] =
        [(spine, -40.0), (ribs, 50.0)].map(|(joint, by)| skeleton.rest(joint) + Vec3::Y * by * scale.torso);
    let waist = spindle(below, above, Vec3::Z, scale.girth, WAIST);
    add_bending(skin, waist, [spine, ribs], |point| smoothstep(below.y, above.y, point.y));
    skin.add_rigid(spindle(skeleton.rest(neck), skeleton.rest(head), Vec3::Z, scale.girth, NECK), neck);

    for side in Side::BOTH {
        for (name, radius) in [("UpLeg", 68.0), ("Leg", 47.0), ("Foot", 32.0)] {
            let joint = skeleton.sided(side, name);
            skin.add_rigid(ball(skeleton.rest(joint), radius * scale.girth, Vec3::Y), joint);
        }
    }
}

/// Adds both arms, short of their hands.
pub fn add_arms(segments: &mut Skin, balls: &mut Skin, skeleton: &Skeleton) {
    let girth = skeleton.scale.girth;
    for side in Side::BOTH {
        let [shoulder, elbow, wrist] = ["Arm", "ForeArm", "Hand"].map(|name| skeleton.sided(side, name));
        for (from, to, sections) in [(shoulder, elbow, UPPER_ARM), (elbow, wrist, FOREARM)] {
            segments.add_rigid(spindle(skeleton.rest(from), skeleton.rest(to), Vec3::Z, girth, sections), from);
        }
        for (joint, radius) in [(shoulder, 50.0), (elbow, 34.0), (wrist, 23.0)] {
            balls.add_rigid(ball(skeleton.rest(joint), radius * girth, Vec3::X), joint);
        }
    }
}

/// A sphere whose poles lie along a limb, where they are mostly hidden.
fn ball(centre: Vec3, radius: f32, limb: Vec3) -> Solid {
    Solid::loft(fractions(9).skip(1).take(8), 16, |along, around| {
        let ((ring, height), around) = ((along * PI).sin_cos(), Vec2::from_angle(around * TAU));
        centre + (limb * height + (Vec3::Z * around.x + limb.cross(Vec3::Z) * around.y) * ring) * radius
    })
}

/// A smooth body of oval sections between two points, with rounded ends. `girth` scales the sections.
pub fn spindle(from: Vec3, to: Vec3, forward: Vec3, girth: f32, sections: &[Section]) -> Solid {
    let (length, axis) = (from.distance(to), (to - from).normalize());
    let across = axis.cross(forward).normalize();
    let on_axis = |[along, _, _, set]: Section| [along, 0.0, 0.0, set];
    let closed = [&[on_axis(sections[0])], sections, &[on_axis(sections[sections.len() - 1])]].concat();
    let scaled = closed.into_iter().map(|[along, width, depth, set]| [along * length / girth, width, depth, set]);
    let profile = Path::rounded(&Vec::from_iter(scaled));
    let widest = fractions(16).map(|t| profile.at_fraction(t).y).fold(0.0, f32::max);
    let (rings, sides) = if widest > 100.0 { (22, 28) } else { (14, 16) };
    // Rings crowd towards the ends, where the profile turns fastest.
    let stations =
        fractions(rings + 1).skip(1).take(rings).map(|t| t.midpoint(smoothstep(0.0, 1.0, t)) * profile.length());
    Solid::loft(stations, sides, |station, around| {
        let ([along, width, depth, set], (sin, cos)) = (profile.at(station).to_array(), (around * TAU).sin_cos());
        from + (axis * along + across * width * sin + across.cross(axis) * (depth * cos + set)) * girth
    })
}

/// Adds a solid that passes from the first joint to the second as `progress` runs from 0 to 1.
fn add_bending(skin: &mut Skin, solid: Solid, [first, second]: [usize; 2], progress: impl Fn(Vec3) -> f32) {
    let shares = solid.vertices.iter().map(|vertex| progress(vertex.position));
    let influences = shares.map(|share| influence(vec![(first, 1.0 - share), (second, share)])).collect();
    skin.add(solid, influences);
}
