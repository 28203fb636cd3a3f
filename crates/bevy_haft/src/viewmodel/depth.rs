//! Depth and motion for post-processing.
//!
//! Bevy gives cameras on one target the same depth buffer, so the pass would wipe out the world's. It gets its own, and
//! its outline is then stamped into the world's for the effects that read that.

use bevy::asset::load_embedded_asset;
use bevy::core_pipeline::FullscreenShader;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{texture_depth_2d, texture_depth_2d_multisampled};
use bevy::render::render_resource::*;
use bevy::render::renderer::{CurrentView, RenderContext, RenderDevice};
use bevy::render::texture::{CachedTexture, ColorAttachment, TextureCache};
use bevy::render::view::{ExtractedView, ViewDepthTexture};

use super::render::{Pair, Pairs};

#[derive(Resource)]
pub struct Pipelines {
    shader: Handle<Shader>,
    vertex: VertexState,
    by_samples: HashMap<u32, CachedRenderPipelineId>,
}

pub fn make_pipelines(server: Res<AssetServer>, fullscreen: Res<FullscreenShader>, mut commands: Commands) {
    let shader = load_embedded_asset!(&*server, "stamp.wgsl");
    commands.insert_resource(Pipelines { shader, vertex: fullscreen.to_vertex_state(), by_samples: default() });
}

fn layout(samples: u32) -> BindGroupLayoutDescriptor {
    let depth = if samples > 1 { texture_depth_2d_multisampled() } else { texture_depth_2d() };
    BindGroupLayoutDescriptor::new("viewmodel_stamp", &BindGroupLayoutEntries::single(ShaderStages::FRAGMENT, depth))
}

impl Pipelines {
    fn prepare(&mut self, samples: u32, cache: &PipelineCache) {
        self.by_samples.entry(samples).or_insert_with(|| {
            let shader_defs = Vec::from_iter((samples > 1).then(|| "MULTISAMPLED".into()));
            cache.queue_render_pipeline(RenderPipelineDescriptor {
                label: Some("viewmodel_stamp".into()),
                layout: vec![layout(samples)],
                vertex: self.vertex.clone(),
                fragment: Some(FragmentState { shader: self.shader.clone(), shader_defs, ..default() }),
                depth_stencil: Some(DepthStencilState {
                    format: CORE_3D_DEPTH_FORMAT,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(CompareFunction::Always),
                    stencil: default(),
                    bias: default(),
                }),
                multisample: MultisampleState { count: samples, ..default() },
                ..default()
            })
        });
    }
}

/// Gives each pass depth buffers of its own, and has it draw its motion over the world's instead of clearing that.
pub fn set_apart(
    pairs: Res<Pairs>,
    mut views: Query<(&mut ViewDepthTexture, Option<&mut ViewPrepassTextures>)>,
    (mut textures, device): (ResMut<TextureCache>, Res<RenderDevice>),
    (mut pipelines, cache): (ResMut<Pipelines>, Res<PipelineCache>),
) {
    let mut another_like = |shared: &Texture| -> CachedTexture {
        let descriptor = TextureDescriptor {
            label: Some("viewmodel_depth"),
            size: shared.size(),
            mip_level_count: 1,
            sample_count: shared.sample_count(),
            dimension: TextureDimension::D2,
            format: shared.format(),
            usage: shared.usage() | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        textures.get(&device, descriptor)
    };
    for pair in &pairs.0 {
        let Ok((mut depth, prepass)) = views.get_mut(pair.pass) else { continue };
        *depth = ViewDepthTexture::new(another_like(&depth.texture), Some(0.0));
        if prepass.is_some() || pair.focal_distance.is_some() {
            pipelines.prepare(depth.texture.sample_count(), &cache);
        }
        if let Some(ViewPrepassTextures { depth, motion_vectors, .. }) = prepass.map(Mut::into_inner) {
            *depth = depth.take().map(|it| ColorAttachment::new(another_like(&it.texture.texture), None, None, None));
            *motion_vectors = motion_vectors.take().map(|it| ColorAttachment::new(it.texture, None, None, None));
        }
    }
}

#[derive(SystemParam)]
pub struct Stamper<'w, 's> {
    current: Res<'w, CurrentView>,
    pairs: Res<'w, Pairs>,
    views: Query<'w, 's, (&'static ExtractedView, &'static ViewDepthTexture, Option<&'static ViewPrepassTextures>)>,
    pipelines: Res<'w, Pipelines>,
    cache: Res<'w, PipelineCache>,
}

impl Stamper<'_, '_> {
    /// The pair whose pass has just been drawn.
    fn pair(&self) -> Option<&Pair> {
        self.pairs.0.iter().find(|pair| pair.owner == self.current.0)
    }

    /// Writes one `depth` into `target` wherever the viewmodel is.
    fn stamp(&self, pair: &Pair, target: &TextureView, depth: f32, context: &mut RenderContext) -> Option<()> {
        let (view, outline, _) = self.views.get(pair.pass).ok()?;
        let samples = outline.texture.sample_count();
        let pipeline = self.cache.get_render_pipeline(*self.pipelines.by_samples.get(&samples)?)?;
        let layout = self.cache.get_bind_group_layout(&layout(samples));
        let bindings =
            context.render_device().create_bind_group(None, &layout, &BindGroupEntries::single(outline.view()));
        let depth_ops = Some(Operations { load: LoadOp::Load, store: StoreOp::Store });
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("viewmodel_stamp"),
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: target,
                depth_ops,
                stencil_ops: None,
            }),
            ..default()
        });
        let [x, y, width, height] = view.viewport.as_vec4().to_array();
        pass.set_viewport(x, y, width, height, depth, depth);
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
        Some(())
    }
}

/// Temporal anti-aliasing and motion blur must find the viewmodel in front of everything.
pub fn stamp_nearest(stamper: Stamper, mut context: RenderContext) {
    let Some(pair) = stamper.pair() else { return };
    let Ok((_, depth, prepass)) = stamper.views.get(pair.owner) else { return };
    for target in
        prepass.and_then(ViewPrepassTextures::depth_view).into_iter().chain(pair.has_motion_blur.then(|| depth.view()))
    {
        stamper.stamp(pair, target, 1.0, &mut context);
    }
}

/// Depth of field must find it where the lens is focused.
pub fn stamp_in_focus(stamper: Stamper, mut context: RenderContext) {
    let Some((pair, distance)) = stamper.pair().and_then(|pair| Some((pair, pair.focal_distance?))) else { return };
    let Ok((view, depth, _)) = stamper.views.get(pair.owner) else { return };
    let in_focus = view.clip_from_view.project_point3(Vec3::NEG_Z * distance).z;
    stamper.stamp(pair, depth.view(), if in_focus > 0.0 { in_focus.min(1.0) } else { 0.0 }, &mut context);
}
