//! Finds each model's anatomy once, off the main thread, and binds characters to it as their models arrive.

use std::sync::Arc;

use bevy::asset::AssetPath;
use bevy::asset::io::AssetReaderError;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use haft_core::{Rig, RigFile};

use super::armed::Armed;
use super::skeleton::Skeleton;
use super::{Armoury, ItemModel};
use crate::Carrying;
use crate::files::{explain, read_text};

/// Put on a character whose rig cannot be used. The same words are logged, once for each model.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct UnreadableRig {
    /// The model, the cause and the mend.
    pub message: String,
}

/// What all characters of one model share.
pub struct Anatomy {
    rig: Arc<Rig>,
    skeleton: Skeleton,
}

type Finding = Result<Arc<Anatomy>, String>;

pub enum Search {
    Running(Task<Finding>),
    Done(Finding),
}

/// A scene's root, or a character built in code, and the skinned meshes in it.
struct Body {
    root: Entity,
    meshes: Vec<Entity>,
}

pub fn bind(
    world: &World,
    unbound: Query<(Entity, Has<UnreadableRig>), (With<Carrying>, Without<Armed>)>,
    mut mesh_events: MessageReader<AssetEvent<Mesh>>,
    mut searches: Local<HashMap<Vec<AssetId<Mesh>>, Search>>,
    mut skinless: Local<HashSet<String>>,
    mut commands: Commands,
) {
    for event in mesh_events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Unused { id } = event {
            searches.retain(|meshes, _| !meshes.contains(id));
        }
    }
    for (character, is_marked) in &unbound {
        let mut bodies = Vec::new();
        find_bodies(world, character, character, &mut bodies);
        let findings: Vec<_> = bodies.iter().map(|body| body.anatomy(world, &mut searches)).collect();
        let armed = bodies.into_iter().zip(&findings).find_map(|(Body { root, meshes }, finding)| {
            let anatomy = finding.clone()?.ok()?;
            let joints = anatomy.skeleton.entities(world, &meshes)?;
            Some(Armed::new(anatomy.rig.clone(), root, meshes, joints))
        });
        let no_skin = findings.is_empty().then(|| lack_of_skin(world, character)).flatten();
        no_skin.iter().filter(|message| skinless.insert(message.to_string())).for_each(|message| warn!("{message}"));
        match (armed, findings.into_iter().find_map(|finding| finding?.err()).or(no_skin)) {
            // A character that arrives armed has its hands closed from the first, whichever of its files was slower.
            (Some(_), _) if !world.resource::<Armoury>().is_loaded() => {}
            (Some(armed), _) => armed.put_on(character, &mut commands),
            (None, Some(message)) if !is_marked => _ = commands.entity(character).insert(UnreadableRig { message }),
            (None, None) if is_marked => _ = commands.entity(character).remove::<UnreadableRig>(),
            _ => {}
        }
    }
}

/// Only a character's own scene is known to be all that there is. Below any other entity, a body may yet arrive.
fn lack_of_skin(world: &World, character: Entity) -> Option<String> {
    let scene = world.get::<WorldAssetRoot>(character)?;
    let saved = &world.resource::<Assets<WorldAsset>>().get(&scene.0)?.world;
    let has_skin = saved.try_query::<&SkinnedMesh>().is_some_and(|mut skins| skins.iter(saved).next().is_some());
    let path = scene.0.path().filter(|_| !has_skin)?.without_label();
    Some(format!("{path} can carry nothing: it has no skinned mesh; export it with its armature and its weights"))
}

/// A rider, a bow's skin and a camera's first-person arms are no part of the character above them.
pub fn is_separate(world: &World, entity: Entity) -> bool {
    world.get::<Carrying>(entity).is_some()
        || world.get::<ItemModel>(entity).is_some()
        || world.get::<Camera>(entity).is_some()
}

fn find_bodies(world: &World, root: Entity, entity: Entity, bodies: &mut Vec<Body>) {
    let root = if world.get::<WorldAssetRoot>(entity).is_some() { entity } else { root };
    if world.get::<SkinnedMesh>(entity).is_some() {
        match bodies.iter_mut().find(|body| body.root == root) {
            Some(body) => body.meshes.push(entity),
            None => bodies.push(Body { root, meshes: vec![entity] }),
        }
    }
    for &child in world.get::<Children>(entity).into_iter().flatten() {
        if !is_separate(world, child) {
            find_bodies(world, root, child, bodies);
        }
    }
}

impl Body {
    /// `None` until it is known.
    fn anatomy(&self, world: &World, searches: &mut HashMap<Vec<AssetId<Mesh>>, Search>) -> Option<Finding> {
        let key: Vec<_> = self.meshes.iter().filter_map(|&mesh| Some(world.get::<Mesh3d>(mesh)?.id())).collect();
        if !searches.contains_key(&key) {
            searches.insert(key.clone(), Search::Running(self.search(world)?));
        }
        let search = searches.get_mut(&key)?;
        let finding = match search {
            Search::Done(finding) => return Some(finding.clone()),
            Search::Running(task) => check_ready(task)?.inspect_err(|message| warn!("{message}")),
        };
        *search = Search::Done(finding.clone());
        Some(finding)
    }

    fn search(&self, world: &World) -> Option<Task<Finding>> {
        // The scene as it was saved, since this copy of it may already be in the middle of a clip.
        let scene = world.get::<WorldAssetRoot>(self.root);
        let (skeleton, mut builder) = match scene.and_then(|scene| world.resource::<Assets<WorldAsset>>().get(&scene.0))
        {
            Some(WorldAsset { world: saved, .. }) => {
                let mut meshes = Vec::from_iter(saved.try_query_filtered::<Entity, With<SkinnedMesh>>()?.iter(saved));
                meshes.sort_unstable_by_key(|mesh| mesh.index());
                Skeleton::read(saved, None, &meshes, world)?
            }
            None => Skeleton::read(world, Some(self.root), &self.meshes, world)?,
        };
        let path = world.get::<Mesh3d>(self.meshes[0])?.0.path().map(|path| path.without_label().into_owned());
        let label = world.get::<Name>(self.root).map_or_else(|| self.root.to_string(), Name::to_string);
        let label = path.as_ref().map_or(label, AssetPath::to_string);
        let server = world.resource::<AssetServer>().clone();
        Some(AsyncComputeTaskPool::get().spawn(async move {
            if let Some(path) = &path {
                builder.set_file(rig_file(&server, path).await?);
            }
            let rig = builder.build().map_err(|error| format!("{label} can carry nothing: {error}"))?;
            Ok(Arc::new(Anatomy { rig: Arc::new(rig), skeleton }))
        }))
    }
}

/// Most models have none. It is read directly, because Bevy logs an error for every asset that is missing.
async fn rig_file(server: &AssetServer, model: &AssetPath<'_>) -> Result<RigFile, String> {
    let path = model.path().with_extension(RigFile::EXTENSION);
    let read = async {
        let mut reader = match server.get_source(model.source())?.reader().read(&path).await {
            Err(AssetReaderError::NotFound(_)) => return Ok(RigFile::default()),
            reader => reader?,
        };
        Ok(RigFile::from_toml(&read_text(&mut reader).await?).map_err(explain)?)
    };
    read.await.map_err(|error: BevyError| format!("{model} can carry nothing: {}: {error}", path.display()))
}
