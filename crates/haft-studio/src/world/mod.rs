//! The one world that both views look into: the range, the character, and the player's camera with its arms.

pub mod actor;
mod posing;
pub mod range;

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::RenderAdapterInfo;
use bevy_haft::{Carrying, FrustumGizmos, ProjectFile, ViewmodelCamera, ViewmodelMotion};

use self::actor::Actor;
pub use self::posing::OnRack;

/// What only the Scene view draws. No project can name it, so no viewmodel is ever on it.
const EDITOR_LAYER: usize = ProjectFile::LAST_LAYER + 1;

#[derive(Resource, Clone, Copy)]
pub struct Cast {
    pub body: Entity,
    pub arms: Entity,
    pub player_camera: Entity,
    /// The little model that stands for it in the Scene view.
    pub camera_model: Entity,
    pub scene_camera: Entity,
}

/// Whatever moves the cast runs in this, before clips are played.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Directing;

pub struct WorldPlugin;

impl Plugin for WorldPlugin {
    fn build(&self, app: &mut App) {
        let editing =
            (posing::show_item, posing::show_viewmodel).run_if(|it: Res<crate::state::Studio>| !it.is_playing);
        let always = (posing::follow_files, posing::stock_rack, posing::orbit);
        app.insert_resource(ClearColor(Color::srgb(0.58, 0.7, 0.85)))
            .add_systems(Startup, (range::spawn, spawn_cast))
            .add_systems(Update, (actor::stage, always).chain().before(Directing))
            .add_systems(Update, (editing.in_set(Directing), actor::animate.after(Directing)));
    }

    /// A software renderer would take seconds a frame, most of all to decode compressed maps afresh for every pixel.
    fn finish(&self, app: &mut App) {
        let adapter = app.world().get_resource::<RenderAdapterInfo>();
        if adapter.is_some_and(|adapter| adapter.device_type == wgpu_types::DeviceType::Cpu) {
            let drop_smoothing = |mut cameras: Query<&mut Msaa>| cameras.iter_mut().for_each(|mut it| *it = Msaa::Off);
            app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE))
                .insert_resource(DirectionalLightShadowMap { size: 1024 })
                .add_systems(PostStartup, drop_smoothing);
        }
    }
}

fn spawn_cast(
    mut commands: Commands,
    (mut images, mut meshes): (ResMut<Assets<Image>>, ResMut<Assets<Mesh>>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut gizmos: ResMut<GizmoConfigStore>,
    server: Res<AssetServer>,
) {
    gizmos.config_mut::<FrustumGizmos>().0.render_layers = RenderLayers::none().with(EDITOR_LAYER);
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 6.0,
        maximum_distance: 30.0,
        ..default()
    };
    commands.spawn((
        DirectionalLight { illuminance: 6000.0, shadow_maps_enabled: true, ..default() },
        cascades.build(),
        Transform::from_xyz(-4.0, 5.0, -1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    // Metal is black with nothing to mirror.
    let [sky, horizon, ground] = [[0.7, 0.8, 1.0], [0.95, 0.93, 0.9], [0.35, 0.35, 0.28]].map(Color::srgb_from_array);
    let sky = EnvironmentMapLight {
        intensity: 1100.0,
        ..EnvironmentMapLight::hemispherical_gradient(&mut images, sky, horizon, ground)
    };
    let mut camera = |order| {
        let image = images.add(Image::new_target_texture(64, 64, TextureFormat::Rgba8UnormSrgb, None));
        (Camera3d::default(), Camera { order, ..default() }, RenderTarget::from(image), sky.clone())
    };
    let close_lens = Projection::from(PerspectiveProjection { near: 0.02, ..default() });
    let scene_camera = commands.spawn((camera(-2), close_lens)).id();
    let player_camera = commands.spawn((camera(-1), ViewmodelCamera::default())).id();
    let camera_model = commands.spawn((
        Mesh3d(meshes.add(Cuboid::new(0.09, 0.08, 0.14))),
        MeshMaterial3d(materials.add(Color::srgb(0.12, 0.12, 0.14))),
        Transform::from_xyz(0.0, 0.0, 0.07),
        (RenderLayers::none().with(EDITOR_LAYER), NotShadowCaster, ChildOf(player_camera)),
    ));
    let camera_model = camera_model.id();
    let arms = (Actor::new(server.load("scratch://arms.glb")), ViewmodelMotion::default(), ChildOf(player_camera));
    let arms = commands.spawn((arms, Carrying::default())).id();
    let body = commands.spawn((Actor::new(default()), Carrying::default())).id();
    commands.insert_resource(Cast { body, arms, player_camera, camera_model, scene_camera });
}
