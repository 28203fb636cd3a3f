//! Splices each pass into its owner's frame, between the world and the post-processing.
//!
//! Bevy runs the `Core3d` schedule once for each camera, and its systems act on the `CurrentView`. Halfway through the
//! owner's run that is set to nothing, so its post-processing is skipped. Halfway through the pass's run, which comes
//! next, it is set to the owner. Post-processing and UI then run once, over both, with the owner's own settings.

use bevy::anti_alias::taa::temporal_anti_alias;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::pbr::ViewLightEntities;
use bevy::post_process::bloom::bloom;
use bevy::post_process::dof::DepthOfField;
use bevy::post_process::motion_blur::{MotionBlur, motion_blur};
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, SortedCameras, TemporalJitter, sort_cameras};
use bevy::render::renderer::CurrentView;
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::{ExtractedView, ViewTarget, prepare_view_uniforms};
use bevy::render::{Extract, Render, RenderApp, RenderStartup, RenderSystems};

use super::depth;
use super::pass::ViewmodelPass;

/// A camera and its pass, in the render world.
pub struct Pair {
    pub owner: Entity,
    pub pass: Entity,
    pub has_motion_blur: bool,
    /// Metres, if the owner has depth of field.
    pub focal_distance: Option<f32>,
}

#[derive(Resource, Default)]
pub struct Pairs(pub Vec<Pair>);

pub fn add_to(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    bevy::asset::embedded_asset!(app, "stamp.wgsl");
    let views = (order_passes_last.before(sort_cameras), move_passes_to_owners.after(sort_cameras));
    // Inside that set, to come after volumetric fog, which cannot be named.
    let handing_back = (hand_back, depth::stamp_nearest).chain().in_set(Core3dSystems::EarlyPostProcess);
    app.sub_app_mut(RenderApp)
        .init_resource::<Pairs>()
        .add_systems(RenderStartup, depth::make_pipelines)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, views.in_set(RenderSystems::CreateViews))
        .add_systems(
            Render,
            (share_jitter, draw_shadows_unmoved).in_set(RenderSystems::PrepareResources).before(prepare_view_uniforms),
        )
        .add_systems(Render, depth::set_apart.in_set(RenderSystems::PrepareResourcesFlush))
        .add_systems(Core3d, handing_back.before(temporal_anti_alias))
        .add_systems(Core3d, depth::stamp_in_focus.in_set(Core3dSystems::PostProcess).after(motion_blur).before(bloom));
}

fn extract(
    mut pairs: ResMut<Pairs>,
    passes: Extract<Query<(RenderEntity, &ViewmodelPass)>>,
    owners: Extract<Query<(RenderEntity, Has<MotionBlur>, Option<&DepthOfField>)>>,
) {
    pairs.0.clear();
    pairs.0.extend(passes.iter().filter_map(|(pass, of)| {
        let (owner, has_motion_blur, lens) = owners.get(of.owner).ok()?;
        Some(Pair { owner, pass, has_motion_blur, focal_distance: lens.map(|lens| lens.focal_distance) })
    }));
}

/// Bevy treats the first camera on a target differently from later ones, so no pass may sort before a game's camera.
fn order_passes_last(mut pairs: ResMut<Pairs>, mut cameras: Query<&mut ExtractedCamera>) {
    pairs.0.retain(|pair| cameras.contains(pair.owner) && cameras.contains(pair.pass));
    for (pair, order) in pairs.0.iter().zip((0..isize::MAX).rev()) {
        _ = cameras.get_mut(pair.pass).map(|mut camera| camera.order = order);
    }
}

fn move_passes_to_owners(pairs: Res<Pairs>, mut sorted: ResMut<SortedCameras>) {
    for pair in &pairs.0 {
        let position = |entity| sorted.0.iter().position(|camera| camera.entity == entity);
        if let Some((owner, pass)) = position(pair.owner).zip(position(pair.pass)).filter(|(owner, pass)| owner < pass)
        {
            sorted.0[owner + 1..=pass].rotate_right(1);
        }
    }
}

/// Temporal anti-aliasing smooths the viewmodel only if it shakes with the world.
fn share_jitter(pairs: Res<Pairs>, mut jitters: Query<&mut TemporalJitter>) {
    for pair in &pairs.0 {
        if let Ok([owner, mut pass]) = jitters.get_many_mut([pair.owner, pair.pass]) {
            pass.offset = owner.offset;
        }
    }
}

/// Without its own product of them, a view uses its two matrices, which `shade_near_the_eye` left alone.
fn draw_shadows_unmoved(pairs: Res<Pairs>, passes: Query<&ViewLightEntities>, mut views: Query<&mut ExtractedView>) {
    for &light in passes.iter_many(pairs.0.iter().map(|pair| pair.pass)).flat_map(|pass| &pass.lights) {
        _ = views.get_mut(light).map(|mut view| view.clip_from_world = None);
    }
}

fn hand_back(mut current: ResMut<CurrentView>, pairs: Res<Pairs>, targets: Query<&ViewTarget>) {
    if pairs.0.iter().any(|pair| pair.owner == current.0) {
        current.0 = Entity::PLACEHOLDER;
    } else if let Some(pair) = pairs.0.iter().find(|pair| pair.pass == current.0) {
        current.0 = pair.owner;
        // The first use of a colour attachment clears it, and the pass may have moved the picture to an unused one.
        _ = targets.get(pair.owner).map(ViewTarget::get_color_attachment);
    }
}
