//! Finds each model's anatomy once, off the main thread, and binds characters to it as their models arrive.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::AssetPath;
use bevy::asset::io::AssetReaderError;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use haft_core::{Fit, Item, Joint, Rig, RigFile, Side};

use super::outfit::Outfit;
use super::skeleton::Skeleton;
use super::{Armoury, ItemModel};
use crate::Carrying;
use crate::files::{parse_toml, read_text};

/// Put on a character whose rig cannot be used. The same words are logged, once for each model.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct UnreadableRig {
    /// The model, the cause and the mend.
    pub message: String,
}

/// What all characters of one model share.
pub struct Anatomy {
    pub rig: Arc<Rig>,
    /// The shoulders, elbows and wrists, and then everything else above them.
    pub arm_joints: Vec<usize>,
    trunk_joints: Vec<usize>,
    /// What a grasp sets on each hand.
    pub finger_joints: [Vec<usize>; 2],
    skeleton: Skeleton,
    fits: Mutex<HashMap<String, Arc<Fit>>>,
}

impl Anatomy {
    fn new(rig: Rig, skeleton: Skeleton) -> Self {
        let arms = Side::BOTH.into_iter().filter_map(|side| rig.arm(side).ok());
        let arm_joints: Vec<_> = arms.flat_map(|arm| [arm.shoulder, arm.elbow, arm.wrist]).collect();
        let hands = Side::BOTH.map(|side| rig.hand(side).ok());
        let torso = rig.torso().into_iter().flat_map(|torso| [torso.hips, torso.chest]);
        let ends = hands.iter().flatten().map(|hand| hand.wrist()).chain(torso).chain(arm_joints.iter().copied());
        let lineage = |joint| Joint::lineage(&skeleton.joints, joint);
        let mut trunk_joints: Vec<_> = ends.flat_map(lineage).filter(|joint| !arm_joints.contains(joint)).collect();
        trunk_joints.sort_unstable();
        trunk_joints.dedup();
        let finger_joints = hands.map(|hand| hand.into_iter().flat_map(|hand| hand.joints().skip(1)).collect());
        Self { rig: Arc::new(rig), arm_joints, trunk_joints, finger_joints, skeleton, fits: Mutex::default() }
    }

    /// Every joint that placing an item reads.
    pub fn body_joints(&self) -> impl Iterator<Item = usize> {
        self.arm_joints.iter().chain(&self.trunk_joints).copied()
    }

    pub fn fit(&self, item: &Arc<Item>) -> Arc<Fit> {
        let mut fits = self.fits.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = fits.get(&item.name).filter(|fit| Arc::ptr_eq(fit.item(), item)).cloned();
        kept.unwrap_or_else(|| {
            let fit = Arc::new(Fit::new(self.rig.clone(), item.clone()));
            fits.insert(item.name.clone(), fit.clone());
            fit
        })
    }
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
    unbound: Query<(Entity, Has<UnreadableRig>), (With<Carrying>, Without<Outfit>)>,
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
        let outfit = bodies.into_iter().zip(&findings).find_map(|(Body { root, meshes }, finding)| {
            let anatomy = finding.clone()?.ok()?;
            let joints = anatomy.skeleton.entities(world, &meshes)?;
            Some(Outfit::new(anatomy, root, meshes, joints))
        });
        let no_skin = findings.is_empty().then(|| lack_of_skin(world, character)).flatten();
        no_skin.iter().filter(|message| skinless.insert(message.to_string())).for_each(|message| warn!("{message}"));
        match (outfit, findings.into_iter().find_map(|finding| finding?.err()).or(no_skin)) {
            // A character that arrives armed has its hands closed from the first, whichever of its files was slower.
            (Some(_), _) if !world.resource::<Armoury>().is_loaded() => {}
            (Some(outfit), _) => outfit.put_on(character, &mut commands),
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
fn find_bodies(world: &World, root: Entity, entity: Entity, bodies: &mut Vec<Body>) {
    let root = if world.get::<WorldAssetRoot>(entity).is_some() { entity } else { root };
    if world.get::<SkinnedMesh>(entity).is_some() {
        match bodies.iter_mut().find(|body| body.root == root) {
            Some(body) => body.meshes.push(entity),
            None => bodies.push(Body { root, meshes: vec![entity] }),
        }
    }
    for &child in world.get::<Children>(entity).into_iter().flatten() {
        if world.get::<Carrying>(child).is_none()
            && world.get::<ItemModel>(child).is_none()
            && world.get::<Camera>(child).is_none()
        {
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
        let (skeleton, skin) = match scene.and_then(|scene| world.resource::<Assets<WorldAsset>>().get(&scene.0)) {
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
            let file = match &path {
                Some(path) => rig_file(&server, path).await?,
                None => RigFile::default(),
            };
            let rig = Rig::new(&skeleton.joints, &skin, &file);
            Ok(Arc::new(Anatomy::new(rig.map_err(|error| format!("{label} can carry nothing: {error}"))?, skeleton)))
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
        Ok(parse_toml(&read_text(&mut reader).await?, RigFile::VERSION)?)
    };
    read.await.map_err(|error: BevyError| format!("{model} can carry nothing: {}: {error}", path.display()))
}
