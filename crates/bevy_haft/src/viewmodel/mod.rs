//! First-person arms and weapons: a pass of their own, drawn over the world, and their motion.
//!
//! The pass is a second camera, hidden from the game until `PostUpdate`. [`pass`] keeps it like its owner, [`members`] and
//! [`lights`] decide what it draws, and [`render`] splices it into its owner's frame.

mod camera;
mod depth;
mod gizmo;
mod lights;
mod members;
mod motion;
mod pass;
mod project;
mod render;
mod spaces;

use bevy::app::AnimationSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::light::SimulationLightSystems;
use bevy::pbr::update_previous_view_data;
use bevy::prelude::*;

pub use self::camera::ViewmodelCamera;
pub use self::gizmo::{FrustumGizmos, ShowFrustums};
#[cfg(feature = "held")]
pub use self::members::Lenses;
pub use self::members::{ShadowOnlyFor, Viewmodel};
pub use self::motion::{PoseFile, ViewmodelMotion};
pub use self::pass::ViewmodelPass;
pub use self::project::ProjectFile;
pub use self::spaces::{ApparentPoint, Viewmodels};
use crate::HaftSystems;

/// What a game may use while its app is still being built. It is called again later, for plugins added in another order.
pub fn prepare(app: &mut App) {
    crate::files::register::<PoseFile>(app);
    crate::files::register::<ProjectFile>(app);
    if app.is_plugin_added::<bevy::gizmos::GizmoPlugin>() {
        app.init_gizmo_group::<FrustumGizmos>();
    }
}

pub fn add_to(app: &mut App) {
    prepare(app);
    let before_cameras = (motion::read_files, members::gather, lights::share, pass::keep_in_step)
        .chain()
        .after(HaftSystems::Equip)
        .before(AnimationSystems)
        .before(CameraUpdateSystems);
    let after_transforms = (
        pass::follow
            .after(TransformSystems::Propagate)
            .before(VisibilitySystems::UpdateFrusta)
            .before(SimulationLightSystems::UpdateDirectionalLightCascades),
        lights::keep_one_cascade
            .after(SimulationLightSystems::UpdateDirectionalLightCascades)
            .before(SimulationLightSystems::UpdateLightFrusta),
        lights::shade_near_the_eye.after(SimulationLightSystems::UpdateLightFrusta),
        members::hide_from_cameras.after(SimulationLightSystems::CheckLightVisibility),
    );
    app.register_type::<ViewmodelCamera>()
        .register_type::<ViewmodelMotion>()
        .register_type::<Viewmodel>()
        .register_type::<ShadowOnlyFor>()
        .register_type::<ShowFrustums>()
        .add_systems(PreUpdate, pass::hide_from_the_game.after(update_previous_view_data))
        .add_systems(PostUpdate, (before_cameras, after_transforms.chain()))
        .add_systems(PostUpdate, motion::animate.in_set(HaftSystems::Viewmodel));
    gizmo::add_to(app);
    render::add_to(app);
}
