//! What a game can ask about the pass.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use haft_core::viewmodel::through_lens;

use super::ViewmodelCamera;
use super::members::Member;

/// The place in the world where a point of a viewmodel seems to be, once the two lenses are allowed for.
///
/// Start a tracer here, since the world's lens draws it. A charm that hangs on the gun is drawn by the viewmodel's lens,
/// and wants the true point. The two have different types so that neither is corrected twice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ApparentPoint(pub Vec3);

/// Questions about cameras that have a [`ViewmodelCamera`]. They are as fresh as Bevy's global transforms.
#[derive(SystemParam)]
pub struct Viewmodels<'w, 's> {
    cameras: Query<'w, 's, (&'static ViewmodelCamera, &'static Camera, &'static GlobalTransform)>,
    members: Query<'w, 's, (&'static Member, &'static bevy::camera::visibility::RenderLayers)>,
    passes: Query<'w, 's, (), With<super::pass::HasPass>>,
}

impl Viewmodels<'_, '_> {
    /// The viewmodel's own projection. `None` if the camera draws no pass.
    pub fn projection(&self, camera: Entity) -> Option<PerspectiveProjection> {
        let (settings, view, _) = self.cameras.get(camera).ok().filter(|_| self.passes.contains(camera))?;
        let size = view.logical_viewport_size()?;
        Some(settings.projection(size.x / size.y))
    }

    /// Whether this camera's pass draws this mesh entity.
    pub fn is_in_pass(&self, camera: Entity, mesh: Entity) -> bool {
        let layer = self.cameras.get(camera).ok().filter(|_| self.passes.contains(camera)).and_then(|it| it.0.layer);
        layer.zip(self.members.get(mesh).ok()).is_some_and(|(layer, (member, layers))| {
            member.camera.is_none_or(|owner| owner == camera) && layers.iter().any(|it| it == layer)
        })
    }

    /// Where a viewmodel's point, given by its true place in the world, seems to be. With no pass, that is where it is.
    pub fn apparent_point(&self, camera: Entity, true_point: Vec3) -> ApparentPoint {
        ApparentPoint(self.convert(camera, true_point, |own, world| (own, world)).unwrap_or(true_point))
    }

    /// Where a viewmodel's point must truly be, to seem to be at this place in the world.
    pub fn true_point(&self, camera: Entity, ApparentPoint(apparent): ApparentPoint) -> Vec3 {
        self.convert(camera, apparent, |own, world| (world, own)).unwrap_or(apparent)
    }

    /// `direction` puts the viewmodel's field of view and the world's in order.
    fn convert(&self, camera: Entity, point: Vec3, direction: fn(f32, f32) -> (f32, f32)) -> Option<Vec3> {
        let (_, view, eye) = self.cameras.get(camera).ok()?;
        // A camera that shows one tile of a larger picture has both its lenses cropped alike.
        let share = view.sub_camera_view.map_or(1.0, |tile| tile.size.y as f32 / tile.full_size.y as f32);
        let world = 2.0 * (view.clip_from_view().y_axis.y * share).recip().atan();
        let (from, to) = direction(self.projection(camera)?.fov, world);
        Some(eye.transform_point(through_lens(eye.affine().inverse().transform_point3(point), from, to)))
    }
}
