//! What the examples need that is not about Haft: the sample set, a character, a lit floor, and a way to play clips.

// No one example uses all of it.
#![allow(dead_code)]

use std::path::Path;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use haft_forge::{Figure, Output, Spec};

/// The model named on the command line, or else the mannequin.
#[derive(Resource)]
pub struct Character {
    file: &'static str,
    scale: f32,
}

impl Character {
    pub fn at(&self, place: Transform, assets: &AssetServer) -> impl Bundle {
        model(self.file, place.with_scale(Vec3::splat(self.scale)), assets)
    }
}

pub fn model(file: &'static str, place: Transform, assets: &AssetServer) -> impl Bundle {
    (File(assets.load(file)), place, Visibility::default())
}

/// Plays a clip whose name contains one of these words, the first for choice. A model that has none stands still.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum Play {
    Loop(&'static [&'static str]),
    Once(&'static [&'static str]),
}

pub const IDLE: Play = Play::Loop(&["idle_loop", "idle"]);

#[derive(Component)]
struct File(Handle<Gltf>);

/// An app whose assets are in `haft-demo`, where the sample set is built first if need be.
pub fn app(title: &str) -> App {
    let folder = std::path::absolute("haft-demo").expect("there is a working folder");
    let character = prepare(&folder).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        std::process::exit(1)
    });
    let assets = AssetPlugin { file_path: folder.to_string_lossy().into_owned(), ..default() };
    let window = WindowPlugin { primary_window: Some(Window { title: title.into(), ..default() }), ..default() };
    println!("{title}");
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(assets).set(window))
        .insert_resource(character)
        .insert_resource(ClearColor(Color::srgb(0.62, 0.72, 0.84)))
        .add_systems(Startup, light_a_floor)
        .add_systems(Update, (light_cameras, show, play));
    app
}

fn prepare(folder: &Path) -> Result<Character, Box<dyn std::error::Error>> {
    let own = std::env::args_os().nth(1).map(|path| Figure::load(path.as_ref())).transpose();
    let own = own.map_err(|error| format!("{error}; {}", error.mend()))?;
    haft_samples::write_demo(folder)?;
    let output = Output::new(folder.join("items"));
    for path in haft_forge::find_specs(&folder.join("sources"))? {
        println!("Preparing {}", path.display());
        output.update(&Spec::load(&path)?)?;
    }
    output.write_catalogue()?;
    let Some(figure) = own else { return Ok(Character { file: "human.glb", scale: 1.0 }) };
    // Bevy reads no FBX, and nothing outside its assets folder.
    figure.save(&folder.join("example_character.glb"))?;
    std::fs::write(folder.join("example_character.rig.toml"), figure.describe())?;
    Ok(Character { file: "example_character.glb", scale: figure.rig().item_scale().recip() })
}

pub fn camera(from: Vec3, towards: Vec3) -> impl Bundle {
    (Camera3d::default(), Transform::from_translation(from).looking_at(towards, Vec3::Y))
}

fn light_a_floor(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let earth = StandardMaterial { perceptual_roughness: 1.0, ..Color::srgb(0.36, 0.38, 0.33).into() };
    commands
        .spawn((Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(200.0)))), MeshMaterial3d(materials.add(earth))));
    let sun = DirectionalLight { illuminance: 6000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-2.0, 5.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

/// Metal is black with nothing to mirror.
fn light_cameras(cameras: Query<Entity, Added<Camera3d>>, mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    for camera in &cameras {
        let [sky, horizon, ground] =
            [[0.7, 0.8, 1.0], [0.9, 0.88, 0.85], [0.3, 0.28, 0.25]].map(Color::srgb_from_array);
        let sky = EnvironmentMapLight::hemispherical_gradient(&mut images, sky, horizon, ground);
        commands.entity(camera).insert(EnvironmentMapLight { intensity: 900.0, ..sky });
    }
}

fn show(waiting: Query<(Entity, &File), Without<WorldAssetRoot>>, files: Res<Assets<Gltf>>, mut commands: Commands) {
    for (entity, file) in &waiting {
        if let Some(scene) = files.get(&file.0).and_then(|file| file.default_scene.as_ref().or(file.scenes.first())) {
            commands.entity(entity).insert(WorldAssetRoot(scene.clone()));
        }
    }
}

#[derive(Component, PartialEq)]
struct Playing(Play);

fn play(
    characters: Query<(Entity, &File, &Play, Option<&Playing>)>,
    mut players: Query<(&mut AnimationPlayer, Option<&mut AnimationTransitions>)>,
    children: Query<&Children>,
    (files, mut graphs): (Res<Assets<Gltf>>, ResMut<Assets<AnimationGraph>>),
    mut made: Local<HashMap<AssetId<Gltf>, (Handle<AnimationGraph>, Vec<AnimationNodeIndex>)>>,
    mut commands: Commands,
) {
    for (character, clips, &play, _) in characters.iter().filter(|it| it.3 != Some(&Playing(*it.2))) {
        let animated = children.iter_descendants(character).find(|&it| players.contains(it));
        let Some((file, animated)) = files.get(&clips.0).zip(animated) else { continue };
        let (graph, nodes) = made.entry(clips.0.id()).or_insert_with(|| {
            let (graph, nodes) = AnimationGraph::from_clips(file.animations.iter().cloned());
            (graphs.add(graph), nodes)
        });
        let Ok((mut player, Some(mut transitions))) = players.get_mut(animated) else {
            commands.entity(animated).insert((AnimationGraphHandle(graph.clone()), AnimationTransitions::new()));
            continue;
        };
        let (Play::Loop(words) | Play::Once(words)) = play;
        let named = |word: &&str| {
            let fitting = file.named_animations.iter().filter(|(name, _)| name.to_lowercase().contains(word));
            let (_, clip) = fitting.min_by_key(|(name, _)| (name.len(), *name))?;
            file.animations.iter().position(|it| it == clip)
        };
        if let Some(clip) = words.iter().find_map(named) {
            let active = transitions.play(&mut player, nodes[clip], std::time::Duration::from_millis(200));
            if matches!(play, Play::Loop(_)) {
                active.repeat().seek_to(0.137 * character.index_u32() as f32 % 1.0);
            }
        }
        commands.entity(character).insert(Playing(play));
    }
}
