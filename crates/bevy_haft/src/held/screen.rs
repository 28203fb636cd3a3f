//! How large things are on screen, by the last frame's cameras.

use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Screens(Vec<Screen>);

struct Screen {
    eye: Vec3A,
    /// At one metre, or at any distance if the camera is orthographic.
    pixels_per_metre: f32,
    is_perspective: bool,
    far: f32,
}

impl Screens {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The most pixels that one of an entity's own units covers, within `radius` units of it. With no camera, nothing
    /// is too small to matter.
    pub fn pixels_per_unit(&self, place: &GlobalTransform, radius: f32) -> f32 {
        let scale = place.affine().matrix3.x_axis.length();
        let on = |screen: &Screen| match (screen.eye.distance(place.translation_vec3a()) - radius * scale).max(0.0) {
            distance if distance > screen.far => 0.0,
            distance if screen.is_perspective => scale * screen.pixels_per_metre / distance,
            _ => scale * screen.pixels_per_metre,
        };
        self.0.iter().map(on).reduce(f32::max).unwrap_or(f32::INFINITY)
    }
}

pub fn measure(mut screens: ResMut<Screens>, cameras: Query<(&Camera, &Projection, &GlobalTransform), With<Camera3d>>) {
    screens.0.clear();
    screens.0.extend(cameras.iter().filter(|(camera, ..)| camera.is_active).filter_map(|(camera, lens, place)| {
        Some(Screen {
            eye: place.translation_vec3a(),
            pixels_per_metre: camera.physical_viewport_size()?.y as f32 / 2.0 * camera.clip_from_view().y_axis.y,
            is_perspective: lens.is_perspective(),
            far: lens.far(),
        })
    }));
}
