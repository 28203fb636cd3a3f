//! An app to test in, with or without a renderer.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use bevy::animation::ActiveAnimation;
use bevy::asset::AssetPath;
use bevy::camera::RenderTarget;
use bevy::ecs::system::RunSystemOnce;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::log::tracing::{self, Level, field::Field};
use bevy::log::tracing_subscriber::{Layer, Registry, layer, prelude::*};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::settings::WgpuSettings;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_haft::{Carrying, Gear, HaftPlugin};
use haft_forge::{Output, Spec};

pub const TICK: f32 = 1.0 / 60.0;

/// The mannequins, and the sample set on small budgets.
pub static DEMO: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugin");
    haft_samples::write_demo(&folder).unwrap();
    let output = Output::new(folder.join("items"));
    for path in haft_forge::find_specs(&folder.join("sources")).unwrap() {
        let mut spec = Spec::load(&path).unwrap();
        (spec.triangles, spec.texture) = (Some(3000), Some(128));
        for part in spec.arrow.iter_mut().chain(&mut spec.quiver) {
            (part.triangles, part.texture) = (Some(1000), Some(64));
        }
        output.update(&spec).unwrap();
    }
    output.write_catalogue().unwrap();
    folder
});

/// Every warning and error, from all tests at once.
static LOG: LazyLock<Arc<Mutex<Vec<String>>>> = LazyLock::new(|| {
    struct Keeper(Arc<Mutex<Vec<String>>>);
    impl Layer<Registry> for Keeper {
        fn on_event(&self, event: &tracing::Event<'_>, _: layer::Context<'_, Registry>) {
            if *event.metadata().level() <= Level::WARN {
                event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| {
                    eprintln!("{value:?}");
                    self.0.lock().unwrap().push(format!("{value:?}"));
                });
            }
        }
    }
    let lines = Arc::default();
    let keeper = Keeper(Arc::clone(&lines)).with_filter(bevy::log::tracing_subscriber::filter::LevelFilter::WARN);
    tracing::subscriber::set_global_default(Registry::default().with(keeper)).unwrap();
    lines
});

pub fn logged(word: &str) -> Vec<String> {
    LOG.lock().unwrap().iter().filter(|line| line.contains(word)).cloned().collect()
}

#[derive(Deref, DerefMut)]
pub struct Game(App);

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Headless,
    Watching,
    Rendering,
}

impl Game {
    /// With the sample set and no renderer.
    pub fn new() -> Self {
        Self::with(&DEMO, Mode::Headless, HaftPlugin::with_catalogue("items/catalogue.json"))
    }

    /// Bevy panics here if there is no Vulkan driver, so no rendering test is ever skipped.
    pub fn with(assets: &Path, mode: Mode, plugin: impl Plugin) -> Self {
        LazyLock::force(&LOG);
        let backends = WgpuSettings::default().backends.filter(|_| mode == Mode::Rendering);
        let render = RenderPlugin {
            render_creation: WgpuSettings { backends, ..default() }.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        };
        let assets = AssetPlugin {
            file_path: assets.to_str().unwrap().into(),
            watch_for_changes_override: Some(mode == Mode::Watching),
            ..default()
        };
        let plugins = DefaultPlugins
            .set(render)
            .set(assets)
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>()
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::BC));
        app.add_plugins((plugins, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(TICK)));
        app.insert_resource(bevy::light::DirectionalLightShadowMap { size: 512 })
            .insert_resource(bevy::light::PointLightShadowMap { size: 256 });
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        Self(app)
    }

    pub fn tick(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.update());
    }

    /// Runs frames until something that loads in the background has arrived.
    #[track_caller]
    pub fn until(&mut self, mut has_happened: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !has_happened(self) {
            assert!(start.elapsed() < Duration::from_secs(180), "it never happened");
            assert_eq!(self.should_exit(), None, "the renderer failed");
            self.update();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    #[track_caller]
    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world_mut().add_asset(asset)
    }

    pub fn ask<T: Send + 'static>(&mut self, question: impl Fn(&Gear) -> T + Send + Sync + 'static) -> T {
        self.world_mut().run_system_once(move |gear: Gear| question(&gear)).unwrap()
    }

    /// The file stays loaded, since Bevy respawns a scene whenever its file is read again.
    fn file(&mut self, path: AssetPath<'static>) -> &Gltf {
        let file: Handle<Gltf> = self.world().load_asset(path);
        self.until(|game| game.world().resource::<AssetServer>().is_loaded_with_dependencies(&file));
        self.world_mut().get_resource_or_init::<Kept>().0.insert(file.clone());
        self.world().resource::<Assets<Gltf>>().get(&file).unwrap()
    }

    pub fn scene(&mut self, path: &str) -> WorldAssetRoot {
        WorldAssetRoot(self.file(path.to_owned().into()).scenes[0].clone())
    }

    /// A character, once it and its items have loaded.
    pub fn character(&mut self, file: &str, carrying: Carrying) -> Entity {
        let character = (self.scene(file), carrying);
        let character = self.spawn(character);
        self.dress(character);
        character
    }

    pub fn dress(&mut self, character: Entity) {
        self.update();
        self.until(|game| game.ask(move |gear| gear.is_ready(character)));
        let is_item = |game: &Self, entity| game.world().get::<bevy_haft::ItemModel>(entity).is_some();
        self.until(|game| {
            game.below(character).into_iter().all(|it| !is_item(game, it) || !game.meshes(it).is_empty())
        });
    }

    /// Holds a character at one moment of a clip, which is applied afresh every frame.
    pub fn pose(&mut self, character: Entity, clip: &str, seconds: f32) {
        self.play(character, clip, |playing| _ = playing.seek_to(seconds).pause());
        self.tick(2);
    }

    pub fn play(&mut self, character: Entity, clip: &str, how: impl FnOnce(&mut ActiveAnimation)) {
        let path = self.get::<WorldAssetRoot>(character).0.path().unwrap().without_label().into_owned();
        let clip = self.file(path).named_animations[clip].clone();
        let (graph, node) = AnimationGraph::from_clip(clip);
        let (graph, mut player) = (AnimationGraphHandle(self.add(graph)), AnimationPlayer::default());
        how(player.play(node));
        let animated = self.below(character).into_iter().find(|&it| self.world().get::<AnimationPlayer>(it).is_some());
        self.entity(animated.unwrap()).insert((graph, player));
    }

    /// The entity and all its descendants.
    pub fn below(&self, entity: Entity) -> Vec<Entity> {
        let children = self.world().get::<Children>(entity).into_iter().flatten();
        std::iter::once(entity).chain(children.flat_map(|&child| self.below(child))).collect()
    }

    pub fn meshes(&self, entity: Entity) -> Vec<Entity> {
        self.below(entity).into_iter().filter(|&it| self.world().get::<Mesh3d>(it).is_some()).collect()
    }

    #[track_caller]
    pub fn named(&self, root: Entity, name: &str) -> Entity {
        let is_it = |&it: &Entity| self.world().get::<Name>(it).is_some_and(|own| own.as_str() == name);
        self.below(root).into_iter().find(is_it).unwrap()
    }

    /// In the world.
    #[track_caller]
    pub fn place(&self, root: Entity, name: &str) -> bevy::math::Affine3A {
        self.get::<GlobalTransform>(self.named(root, name)).affine()
    }

    /// A camera that draws into an image.
    pub fn camera(&mut self, size: UVec2, rest: impl Bundle) -> Entity {
        let image = self.add(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        self.spawn((Camera3d::default(), RenderTarget::from(image), rest))
    }

    /// What a camera shows once everything has reached the GPU.
    pub fn picture(&mut self, camera: Entity) -> Picture {
        self.tick(3);
        self.next_frame(camera)
    }

    pub fn next_frame(&mut self, camera: Entity) -> Picture {
        let taken = Arc::new(Mutex::new(None));
        let (slot, screenshot) = (taken.clone(), Screenshot(self.get::<RenderTarget>(camera).clone()));
        let keep = move |shot: On<ScreenshotCaptured>| *slot.lock().unwrap() = Some(shot.image.clone());
        self.world_mut().spawn(screenshot).observe(keep);
        self.until(|_| taken.lock().unwrap().is_some());
        Picture(taken.lock().unwrap().take().unwrap())
    }
}

#[derive(Resource, Default)]
struct Kept(std::collections::HashSet<Handle<Gltf>>);

pub struct Picture(pub Image);

impl Picture {
    /// Row by row, in sRGB from 0 to 255.
    pub fn pixels(&self) -> impl Iterator<Item = IVec3> {
        let (pixels, _) = self.0.data.as_ref().unwrap().as_chunks::<4>();
        pixels.iter().map(|&[red, green, blue, _]| IVec3::new(red.into(), green.into(), blue.into()))
    }

    pub fn at(&self, x: u32, y: u32) -> IVec3 {
        self.pixels().nth((y * self.0.width() + x) as usize).unwrap()
    }

    /// How many pixels differ by more than `levels`.
    pub fn differences(&self, other: &Self, levels: i32) -> usize {
        self.pixels().zip(other.pixels()).filter(|(own, other)| (own - other).abs().max_element() > levels).count()
    }
}
