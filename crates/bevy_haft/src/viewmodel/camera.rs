//! The settings of the pass.

use std::ops::RangeInclusive;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Put this on the game's own 3D camera, and its [`Viewmodel`](super::Viewmodel) is drawn over the world.
///
/// The world is drawn first. The viewmodel follows, from the same eye but with its own lens and a clear depth buffer, in
/// the world's light, shadow and fog. Post-processing then runs once over both. An orthographic camera draws no pass.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ViewmodelCamera {
    /// The render layer that is drawn as the viewmodel. `None` turns the pass off, and marked meshes are then ordinary.
    #[serde(default)]
    pub layer: Option<usize>,
    /// Vertical, in degrees, and kept within [`ViewmodelCamera::FIELDS_OF_VIEW`].
    pub field_of_view: f32,
    /// Metres. Nothing nearer than this is drawn.
    pub near_clip: f32,
    /// Whether the viewmodel shadows the world and itself. Light and shadow fall on it either way.
    pub casts_shadows: bool,
}

impl Default for ViewmodelCamera {
    fn default() -> Self {
        Self { layer: Some(Self::DEFAULT_LAYER), field_of_view: 60.0, near_clip: 0.01, casts_shadows: false }
    }
}

impl ViewmodelCamera {
    /// Well clear of the layers that games use first.
    pub const DEFAULT_LAYER: usize = 31;
    /// Degrees.
    pub const FIELDS_OF_VIEW: RangeInclusive<f32> = 10.0..=120.0;
    /// Metres from the eye within which a viewmodel takes the sun's shadows: an arm, and a sword in it.
    pub(super) const REACH: f32 = 2.0;

    /// The same, on another layer or on none.
    #[must_use]
    pub fn on_layer(self, layer: Option<usize>) -> Self {
        Self { layer, ..self }
    }

    /// The same, with a field of view of so many degrees.
    #[must_use]
    pub fn with_field_of_view(self, degrees: f32) -> Self {
        Self { field_of_view: degrees, ..self }
    }

    /// The same, casting shadows or not.
    #[must_use]
    pub fn casting_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }

    pub(super) fn projection(&self, aspect_ratio: f32) -> PerspectiveProjection {
        let degrees = self.field_of_view.max(*Self::FIELDS_OF_VIEW.start()).min(*Self::FIELDS_OF_VIEW.end());
        let near = self.near_clip.max(1e-4);
        PerspectiveProjection {
            fov: degrees.to_radians(),
            aspect_ratio,
            near,
            // Bevy's depth has no far plane, so this only bounds the search for lights.
            far: near + 5.0 * Self::REACH,
            near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -near),
        }
    }

    /// The layer that is being drawn, if any is.
    pub(super) fn drawn_layer(&self, camera: &Camera, projection: &Projection) -> Option<usize> {
        self.layer.filter(|_| camera.is_active && projection.is_perspective())
    }
}

/// `RenderLayers::layer` panics past 63.
pub fn only(layer: usize) -> RenderLayers {
    RenderLayers::none().with(layer)
}
