//! The hidden camera that draws a viewmodel, kept like its owner in all but its lens and its layer.

use bevy::camera::{
    CameraMainTextureUsages, CameraProjection, CompositingSpace, Exposure, Hdr, MsaaWriteback, RenderTarget,
    SubCameraView,
};
use bevy::core_pipeline::oit::OrderIndependentTransparencySettings;
use bevy::core_pipeline::prepass::background_motion_vectors::NoBackgroundMotionVectors;
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::entity_disabling::Disabled;
use bevy::light::cluster::ClusterConfig;
use bevy::light::{ShadowFilteringMethod, VolumetricFog};
use bevy::pbr::{ContactShadows, ScreenSpaceAmbientOcclusion, ScreenSpaceTransmission};
use bevy::prelude::*;
use bevy::render::camera::{MipBias, TemporalJitter};
use bevy::render::view::ColorGrading;

use super::camera::{ViewmodelCamera, only};

/// Marks the camera that Haft makes to draw a viewmodel.
///
/// It is disabled from late in [`PreUpdate`] until [`PostUpdate`], so most systems never find it. One that runs outside
/// that time and wants only the game's cameras filters with `Without<ViewmodelPass>`.
#[derive(Component, Debug)]
#[require(crate::derived::Fresh)]
#[non_exhaustive]
pub struct ViewmodelPass {
    /// The game's camera, whose viewmodel it draws.
    pub owner: Entity,
}

/// On the game's camera.
#[derive(Component)]
pub struct HasPass(pub Entity);

/// What changes how a mesh is drawn. Post-processing is not here, since it runs for the owner alone, and nor is the
/// sky, which would cover the world.
const SHARED_SETTINGS: &[fn(&mut World, Entity, Entity)] = &[
    share::<RenderTarget>,
    share::<Hdr>,
    share::<Msaa>,
    share::<CompositingSpace>,
    share::<CameraMainTextureUsages>,
    share::<Exposure>,
    share::<Tonemapping>,
    share::<DebandDither>,
    share::<ColorGrading>,
    share::<DistanceFog>,
    share::<AmbientLight>,
    share::<EnvironmentMapLight>,
    share::<ShadowFilteringMethod>,
    share::<ScreenSpaceAmbientOcclusion>,
    share::<ContactShadows>,
    share::<ScreenSpaceTransmission>,
    share::<OrderIndependentTransparencySettings>,
    share::<MipBias>,
    share::<TemporalJitter>,
    share::<DepthPrepass>,
    share::<NormalPrepass>,
    share::<MotionVectorPrepass>,
    |world, owner, pass| share_by(world, owner, pass, |_: &DeferredPrepass| DeferredPrepass),
];

fn share<C: Component + Clone>(world: &mut World, owner: Entity, pass: Entity) {
    share_by(world, owner, pass, C::clone);
}

fn share_by<C: Component>(world: &mut World, owner: Entity, pass: Entity, copy: fn(&C) -> C) {
    let has_one = world.entity(pass).contains::<C>();
    // A new pass has Bevy's defaults for some of these, however long ago its owner's were set.
    let is_unset = world.entity(pass).get_ref::<C>().is_none_or(|it| it.is_added());
    let setting = world.entity(owner).get_ref::<C>().map(|it| (it.is_changed() || is_unset).then(|| copy(&it)));
    match setting {
        Some(Some(changed)) => _ = world.entity_mut(pass).insert(changed),
        None if has_one => _ = world.entity_mut(pass).remove::<C>(),
        _ => {}
    }
}

/// The viewmodel's projection. It asks for shadow cascades that cover only an arm's reach, which keeps them sharp.
#[derive(Clone, Debug)]
struct Lens(PerspectiveProjection);

impl CameraProjection for Lens {
    fn get_clip_from_view(&self) -> Mat4 {
        self.0.get_clip_from_view()
    }

    fn get_clip_from_view_for_sub(&self, sub_view: &SubCameraView) -> Mat4 {
        self.0.get_clip_from_view_for_sub(sub_view)
    }

    fn update(&mut self, width: f32, height: f32) {
        self.0.update(width, height);
    }

    fn far(&self) -> f32 {
        self.0.far
    }

    fn get_frustum_corners(&self, _: f32, _: f32) -> [Vec3A; 8] {
        self.0.get_frustum_corners(-self.0.near, -self.0.near - ViewmodelCamera::REACH)
    }
}

pub fn keep_in_step(
    world: &mut World,
    passes: &mut QueryState<(Entity, &ViewmodelPass), Allow<Disabled>>,
    cameras: &mut QueryState<(Entity, &ViewmodelCamera, &Camera, &Projection), With<Camera3d>>,
) {
    let drawn = |(owner, settings, camera, lens): (Entity, &ViewmodelCamera, &Camera, &Projection)| {
        Some((owner, settings.drawn_layer(camera, lens)?, settings.clone(), camera.clone()))
    };
    let wanted: Vec<_> = cameras.iter(world).filter_map(drawn).collect();
    for (pass, owner) in Vec::from_iter(passes.iter(world).map(|(pass, of)| (pass, of.owner))) {
        // The renderer never hears of a camera that is despawned while disabled.
        world.entity_mut(pass).remove::<Disabled>();
        if !wanted.iter().any(|wanted| wanted.0 == owner) {
            world.despawn(pass);
            _ = world.get_entity_mut(owner).map(|mut owner| _ = owner.remove::<HasPass>());
        }
    }
    for (owner, layer, settings, camera) in wanted {
        let is_own = |&pass: &Entity| world.get::<ViewmodelPass>(pass).is_some_and(|of| of.owner == owner);
        let pass = world.get::<HasPass>(owner).map(|pass| pass.0).filter(is_own).unwrap_or_else(|| {
            let parts =
                (Camera3d::default(), ClusterConfig::Single, NoBackgroundMotionVectors, ViewmodelPass { owner });
            let pass = world.spawn((Name::new("Viewmodel pass"), parts)).id();
            world.entity_mut(owner).insert(HasPass(pass));
            pass
        });
        SHARED_SETTINGS.iter().for_each(|share| share(world, owner, pass));
        // Volumetric fog is drawn on the resolved picture, which the pass would otherwise resolve over.
        let has_fog = world.entity(owner).contains::<VolumetricFog>();
        let camera = Camera {
            // Bevy's UI goes to the last camera, so this is the first. The renderer moves it next to its owner.
            order: isize::MIN + pass.index_u32() as isize,
            clear_color: ClearColorConfig::None,
            msaa_writeback: if has_fog { MsaaWriteback::Always } else { MsaaWriteback::Off },
            ..camera
        };
        let lens = Projection::custom(Lens(settings.projection(1.0)));
        world.entity_mut(pass).insert((camera, lens, only(layer)));
    }
}

pub fn follow(
    mut passes: Query<(&mut GlobalTransform, &ViewmodelPass)>,
    owners: Query<&GlobalTransform, Without<ViewmodelPass>>,
) {
    for (mut place, pass) in &mut passes {
        _ = owners.get(pass.owner).map(|&eye| *place = eye);
    }
}

/// So that a game's `Single<&Camera>` still finds one camera.
pub fn hide_from_the_game(passes: Query<Entity, With<ViewmodelPass>>, mut commands: Commands) {
    passes.iter().for_each(|pass| _ = commands.entity(pass).try_insert(Disabled));
}
