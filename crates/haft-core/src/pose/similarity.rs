//! Transforms that keep shapes. They compose several times faster than matrices, and need no taking apart afterwards.

use std::ops::Mul;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use crate::Local;

/// An even scale, a turn and then a shift. A mirror is a negative scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    pub rotation: Quat,
    pub translation: Vec3A,
    pub scale: f32,
}

impl Similarity {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3A::ZERO, scale: 1.0 };

    /// A rigid frame whose +Y is `up` and whose +Z is as near to `forward` as it can be.
    #[inline]
    pub fn frame(origin: Vec3A, up: Vec3A, forward: Vec3A) -> Self {
        let up = up.normalize_or(Vec3A::Y);
        let forward = forward.reject_from_normalized(up).try_normalize();
        let forward = forward.unwrap_or_else(|| up.any_orthonormal_vector());
        let rotation = Quat::from_mat3a(&Mat3A::from_cols(up.cross(forward), up, forward));
        Self { rotation, translation: origin, scale: 1.0 }
    }

    #[inline]
    pub fn shift(translation: Vec3A) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    #[inline]
    pub fn turn(rotation: Quat) -> Self {
        Self { rotation, ..Self::IDENTITY }
    }

    /// An uneven scale is taken to be its X throughout.
    #[inline]
    pub fn from_local(Local { translation, rotation, scale }: Local) -> Self {
        let own = Self { rotation, translation: translation.into(), scale: scale.x };
        let Some(flip) = flip_of(scale) else { return own };
        Self { rotation: rotation * flip, scale: scale.x.abs() * scale.element_product().signum(), ..own }
    }

    pub fn from_affine(transform: Affine3A) -> Self {
        Self::from_local(Local::from_affine(transform))
    }

    #[inline]
    pub fn to_local(self) -> Local {
        Local { translation: self.translation.into(), rotation: self.rotation, scale: Vec3::splat(self.scale) }
    }

    pub fn to_affine(self) -> Affine3A {
        self.to_local().to_affine()
    }

    /// Of its own size, but still mirrored if it was.
    #[inline]
    pub fn unscaled(self) -> Self {
        Self { scale: self.scale.signum(), ..self }
    }

    #[inline]
    pub fn inverse(self) -> Self {
        let (rotation, scale) = (self.rotation.conjugate(), self.scale.recip());
        Self { rotation, translation: rotation * self.translation * -scale, scale }
    }

    #[inline]
    pub fn point(self, point: Vec3A) -> Vec3A {
        self.translation + self.vector(point)
    }

    #[inline]
    pub fn vector(self, vector: Vec3A) -> Vec3A {
        self.rotation * vector * self.scale
    }

    /// Both are in the space that it leads to.
    #[inline]
    pub fn turned_about(self, pivot: Vec3A, turn: Quat) -> Self {
        Self { rotation: turn * self.rotation, translation: pivot + turn * (self.translation - pivot), ..self }
    }

    /// Exactly itself at 0, and exactly `to` at 1.
    #[inline]
    pub fn towards(self, to: Self, share: f32) -> Self {
        if share <= 0.0 {
            return self;
        }
        if share >= 1.0 {
            return to;
        }
        Self {
            rotation: self.rotation.slerp(to.rotation, share),
            translation: self.translation.lerp(to.translation, share),
            scale: self.scale + (to.scale - self.scale) * share,
        }
    }
}

impl Mul for Similarity {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self {
            rotation: self.rotation * inner.rotation,
            translation: self.point(inner.translation),
            scale: self.scale * inner.scale,
        }
    }
}

/// The half turn that is left of a scale with mixed signs, once any mirror in it is taken to reverse all three axes.
#[inline]
pub fn flip_of(scale: Vec3) -> Option<Quat> {
    match scale.is_negative_bitmask() {
        0b001 | 0b110 => Some(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)),
        0b010 | 0b101 => Some(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)),
        0b100 | 0b011 => Some(Quat::from_xyzw(0.0, 0.0, 1.0, 0.0)),
        _ => None,
    }
}

/// The shortest turn from one direction to another. Neither need be of unit length.
#[inline]
pub fn arc(from: Vec3A, to: Vec3A) -> Quat {
    /// A share of their lengths' product. Directions more nearly opposite than this give no axis to turn about.
    const OPPOSITE: f32 = 1e-6;
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    let halfway = lengths + from.dot(to);
    if halfway > OPPOSITE * lengths {
        return Quat::from_vec4(from.cross(to).extend(halfway)).normalize();
    }
    let half_turn = |along: Vec3A| Quat::from_vec4(along.any_orthonormal_vector().extend(0.0));
    from.try_normalize().filter(|_| lengths > 0.0).map_or(Quat::IDENTITY, half_turn)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_joint_mirrored_in_any_axes_is_the_same_transform() {
        for signs in 0..8 {
            let scale = Vec3::from([1, 2, 4].map(|bit| if signs & bit == 0 { 2.0 } else { -2.0 }));
            let local = Local { translation: Vec3::X, rotation: Quat::from_scaled_axis(Vec3::ONE), scale };
            assert!(Similarity::from_local(local).to_affine().abs_diff_eq(local.to_affine(), 1e-5), "{scale}");
        }
    }

    #[test]
    fn an_arc_joins_opposite_directions_and_survives_empty_ones() {
        assert!((arc(Vec3A::X * 3.0, Vec3A::NEG_X) * Vec3A::X).abs_diff_eq(Vec3A::NEG_X, 1e-6));
        assert!((arc(Vec3A::X * 3.0, Vec3A::Y * 0.1) * Vec3A::X).abs_diff_eq(Vec3A::Y, 1e-6));
        assert_eq!([arc(Vec3A::ZERO, Vec3A::X), arc(Vec3A::X, Vec3A::ZERO)], [Quat::IDENTITY; 2]);
    }
}
