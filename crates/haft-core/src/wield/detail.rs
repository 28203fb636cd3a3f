//! How large things are on screen, and so how much work they are worth.

use glam::{Affine3A, Mat4, Vec3A, Vec4, Vec4Swizzles};

use crate::Level;

/// A mesh must shrink on screen by this factor past a level's limit to take it, so that it does not flicker there.
const RELUCTANCE: f32 = 1.2;

/// One camera's view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    eye_in_world: Vec3A,
    /// At a distance of one unit, or at any distance if the lens is orthographic.
    pixels_per_unit: f32,
    is_perspective: bool,
    far: f32,
    /// The view's four sides, a plane to a row, with unit normals that point inwards.
    sides_in_world: Mat4,
    /// The plane through the eye, past which the sides would meet again.
    eye_plane_in_world: Vec4,
}

impl Screen {
    /// `height` is in pixels, and nothing past `far` is drawn. The projection may follow any convention for depth.
    pub fn new(world_from_view: Affine3A, clip_from_view: Mat4, height: f32, far: f32) -> Self {
        let clip_from_world = clip_from_view * Mat4::from(world_from_view.inverse());
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let [left, right, bottom, top] = [w + x, w - x, w + y, w - y].map(|side| side / side.xyz().length());
        Self {
            eye_in_world: world_from_view.translation,
            pixels_per_unit: height / 2.0 * clip_from_view.y_axis.y.abs(),
            is_perspective: clip_from_view.w_axis.w == 0.0,
            far,
            sides_in_world: Mat4::from_cols(left, right, bottom, top).transpose(),
            eye_plane_in_world: w,
        }
    }

    #[inline]
    fn sees(&self, centre_in_world: Vec3A, radius: f32) -> Detail {
        let distance = (self.eye_in_world.distance(centre_in_world) - radius).max(0.0);
        if distance > self.far {
            return Detail::NONE;
        }
        let centre = centre_in_world.extend(1.0);
        Detail {
            pixels_per_unit: self.pixels_per_unit / if self.is_perspective { distance } else { 1.0 },
            is_seen: (self.sides_in_world * centre).min_element().min(self.eye_plane_in_world.dot(centre)) > -radius,
        }
    }
}

/// How closely something is looked at. Haft leaves out whatever would change the picture by less than a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// The most pixels that one of its own units covers, or would if a camera turned towards it.
    pub pixels_per_unit: f32,
    /// Whether any camera has it in view. An engine that knows of its shadow or its reflection may set this too.
    pub is_seen: bool,
}

impl Detail {
    /// Nothing is left out.
    pub const FULL: Self = Self { pixels_per_unit: f32::INFINITY, is_seen: true };
    const NONE: Self = Self { pixels_per_unit: 0.0, is_seen: false };

    /// Of a ball that is given in a model's space. With no screen at all, nothing is too small to matter.
    #[inline]
    pub fn on(screens: &[Screen], world_from_model: Affine3A, centre_in_model: Vec3A, radius: f32) -> Self {
        let scale = world_from_model.matrix3.x_axis.length();
        let centre = world_from_model.transform_point3a(centre_in_model);
        let closer = |one: Self, other: Self| Self {
            pixels_per_unit: one.pixels_per_unit.max(other.pixels_per_unit),
            is_seen: one.is_seen || other.is_seen,
        };
        let closest = screens.iter().map(|screen| screen.sees(centre, radius * scale)).reduce(closer);
        closest.map_or(Self::FULL, |detail| Self { pixels_per_unit: detail.pixels_per_unit * scale, ..detail })
    }

    /// Which of some levels to show, where `shown` has been so far and a metre of them is `scale` units.
    pub fn level(self, levels: &[Level], scale: f32, shown: usize) -> usize {
        let pixels_per_metre = self.pixels_per_unit * scale;
        let [reluctantly, at_most] = [RELUCTANCE, 1.0].map(|factor| Level::coarsest(levels, pixels_per_metre * factor));
        shown.max(reluctantly).min(at_most)
    }
}
