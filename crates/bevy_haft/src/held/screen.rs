//! The cameras, as `haft-core` wants them.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use haft_core::Screen;

#[derive(Resource, Default)]
pub struct Screens {
    world: Vec<Screen>,
    /// For each mesh of a viewmodel, which is drawn through another lens.
    viewmodels: EntityHashMap<Screen>,
}

impl Screens {
    /// The screens that a mesh may be on.
    #[inline]
    pub fn that_draw(&self, mesh: Option<Entity>) -> &[Screen] {
        let own = mesh.filter(|_| !self.viewmodels.is_empty()).and_then(|mesh| self.viewmodels.get(&mesh));
        own.map_or(&self.world, std::slice::from_ref)
    }
}

pub fn measure(
    mut screens: ResMut<Screens>,
    cameras: Query<(Entity, &Camera, &Projection), With<Camera3d>>,
    // A camera's global transform is the last frame's, and a cut must find fingers already closed.
    places: TransformHelper,
    #[cfg(feature = "viewmodel")] lenses: crate::viewmodel::Lenses,
) {
    let screen = |entity: Entity, clip_from_view: Mat4, far: f32| {
        let (_, camera, _) = cameras.get(entity).ok().filter(|(_, camera, _)| camera.is_active)?;
        let (eye, height) = (places.compute_global_transform(entity).ok()?, camera.physical_viewport_size()?.y);
        Some(Screen::new(eye.affine(), clip_from_view, height as f32, far))
    };
    let Screens { world, viewmodels } = &mut *screens;
    world.clear();
    world.extend(
        cameras.iter().filter_map(|(entity, camera, lens)| screen(entity, camera.clip_from_view(), lens.far())),
    );
    viewmodels.clear();
    #[cfg(feature = "viewmodel")]
    viewmodels.extend(lenses.iter().filter_map(|(mesh, camera, lens)| Some((mesh, screen(camera, lens, f32::MAX)?))));
}
