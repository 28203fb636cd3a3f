//! Draws a camera's two frustums.

use bevy::camera::CameraProjection;
use bevy::color::palettes::tailwind::AMBER_400;
use bevy::gizmos::GizmoPlugin;
use bevy::prelude::*;

use super::Viewmodels;

/// Metres. The viewmodel's is as deep as an arm reaches.
const WORLD_DEPTH: f32 = 1.2;
const VIEWMODEL_DEPTH: f32 = 0.8;

/// Draws this camera's frustums: the world's in white, and the viewmodel's in amber.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct ShowFrustums;

/// The gizmo group of [`ShowFrustums`], for choosing its layers and its lines.
#[derive(Default, Reflect, GizmoConfigGroup)]
#[non_exhaustive]
pub struct FrustumGizmos;

pub fn add_to(app: &mut App) {
    if app.is_plugin_added::<GizmoPlugin>() {
        app.add_systems(PostUpdate, draw.after(super::members::hide_from_cameras));
    }
}

fn draw(
    cameras: Query<(Entity, &Projection, &GlobalTransform), With<ShowFrustums>>,
    viewmodels: Viewmodels,
    mut gizmos: Gizmos<FrustumGizmos>,
) {
    for (camera, world, eye) in &cameras {
        let own = viewmodels.projection(camera).map(|lens| lens.get_frustum_corners(-lens.near, -VIEWMODEL_DEPTH));
        let world = (world.get_frustum_corners(0.0, -WORLD_DEPTH), Color::WHITE);
        for (corners, colour) in own.map(|corners| (corners, AMBER_400.into())).into_iter().chain([world]) {
            let corners = corners.map(|corner| eye.transform_point(corner.into()));
            for (corner, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                for (from, to) in [(corner, next), (corner + 4, next + 4), (corner, corner + 4)] {
                    gizmos.line(corners[from], corners[to], colour);
                }
            }
        }
    }
}
