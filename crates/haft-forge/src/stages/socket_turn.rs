//! Brings the directions that a spec gives a socket into the item frame.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::geometry::numbers::best_by;
use crate::spec::{Direction, StatedAxes};

/// A cosine: 45 degrees. A named `side` picks only among the item's axes that are further than this from the tip.
const CROSSING: f32 = std::f32::consts::FRAC_1_SQRT_2;

/// Takes the socket's axes to the item's. `None` if the spec gives it no direction.
pub fn item_from_socket(axes: StatedAxes, item_from_source: Affine3A) -> Option<Quat> {
    let in_item = |direction: Direction, to_cross: Vec3| {
        let exact = item_from_source.transform_vector3(direction.vector().normalize()).normalize();
        let Direction::Hint(_) = direction else { return exact };
        let item_axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let crossing = item_axes.filter(|axis| axis.dot(to_cross).abs() < CROSSING);
        best_by(crossing, |axis| axis.dot(exact)).unwrap_or(exact)
    };
    let tip = axes.tip.map(|tip| in_item(tip, Vec3::ZERO));
    let side = axes.side.map(|side| in_item(side, tip.unwrap_or_default()));
    match (tip, side) {
        (None, None) => None,
        (Some(tip), None) => Some(least_turn(Vec3::Y, tip, Vec3::Z)),
        (None, Some(side)) => Some(least_turn(Vec3::Z, side, Vec3::Y)),
        (Some(tip), Some(side)) => {
            let side = side.reject_from_normalized(tip).normalize_or(tip.any_orthonormal_vector());
            Some(Quat::from_mat3(&Mat3::from_cols(tip.cross(side), tip, side)).normalize())
        }
    }
}

/// Every half turn is as short as another, and the one about `kept` is taken.
fn least_turn(from: Vec3, to: Vec3, kept: Vec3) -> Quat {
    Quat::from_axis_angle(from.cross(to).normalize_or(kept), from.angle_between(to))
}
