//! Guns to build items from. Each is upright, with its muzzle towards +Z and its grip about the origin.

use glam::{Affine3A, Quat, Vec3, vec3};
use haft_io::{Model, Part};

use crate::shapes::{STEEL, block, painted, rod};

pub const FORE_END: [Vec3; 2] = [vec3(-0.022, 0.04, 0.12), vec3(0.022, 0.085, 0.5)];
pub const BUTT: Vec3 = vec3(0.0, 0.03, -0.3);

pub fn shifted(mut part: Part, by: Vec3) -> Part {
    part.transform(Affine3A::from_translation(by));
    part
}

/// A raked grip about the origin, a trigger guard and a frame.
fn action() -> Vec<Part> {
    let mut handle = rod([-0.055, 0.065], 0.015, 0.023);
    handle.transform(Affine3A::from_quat(Quat::from_rotation_x(0.35)));
    vec![
        handle,
        block(vec3(-0.005, 0.008, 0.02), vec3(0.005, 0.014, 0.09)),
        block(vec3(-0.005, 0.008, 0.084), vec3(0.005, 0.05, 0.09)),
        block(vec3(-0.016, 0.048, -0.03), vec3(0.016, 0.095, 0.18)),
    ]
}

pub fn gun(parts: impl IntoIterator<Item = Part>) -> Model {
    painted(action().into_iter().chain(parts).map(|part| (part, STEEL)))
}

/// One metre long, with a stock that deepens to its butt, and whatever else is given.
pub fn rifle(fittings: impl IntoIterator<Item = Part>) -> Model {
    let mut stock = block(vec3(-0.02, 0.05, BUTT.z), vec3(0.02, 0.095, -0.02));
    stock.positions.iter_mut().filter(|at| at.z == BUTT.z && at.y < 0.06).for_each(|toe| toe.y = -0.035);
    let barrel = block(vec3(-0.009, 0.07, 0.1), vec3(0.009, 0.088, 0.7));
    gun([stock, barrel, block(FORE_END[0], FORE_END[1])].into_iter().chain(fittings))
}

pub fn crossbow() -> Model {
    rifle([block(vec3(-0.38, 0.07, 0.55), vec3(0.38, 0.095, 0.565))])
}
