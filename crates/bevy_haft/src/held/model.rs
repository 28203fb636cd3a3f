//! Shows one item, at the level of detail that its size on screen calls for.

use std::sync::Arc;

use bevy::camera::visibility::DynamicSkinnedMeshBounds;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use haft_core::{Bow, Item};

use super::armoury::{Armoury, Unknown};
use super::meshes::{ItemMeshes, Parts};
use super::screen::Screens;
use crate::derived::Fresh;

/// An item must shrink on screen by this factor past a level's limit to take it, so that it does not flicker there.
const RELUCTANCE: f32 = 1.2;

/// Shows the catalogue's item of this name, with its grip at the entity's origin: a pickup, say, or an arrow in flight.
///
/// Carried items are shown the same way. Meshes load with the first entity that shows them and leave with the last.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Transform, Visibility)]
pub struct ItemModel(pub String);

/// What an [`ItemModel`] has come to.
#[derive(Component)]
pub struct Model {
    pub item: Arc<Item>,
    /// A bow's, in the order of [`Bow::BONES`].
    pub bones: Vec<Entity>,
    meshes: Handle<ItemMeshes>,
    /// Each with the material that it was given.
    parts: Vec<(Entity, AssetId<StandardMaterial>)>,
    sight: Option<Entity>,
    level: usize,
}

/// Marks a [`Model`] whose meshes are still to be shown.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Awaited;

impl Model {
    fn new(entity: Entity, item: &Arc<Item>, meshes: Handle<ItemMeshes>, commands: &mut Commands) -> Self {
        let mut spawn = |name: &'static str, at: Vec3| {
            commands.spawn((Name::new(name), Transform::from_translation(at), Fresh, ChildOf(entity))).id()
        };
        let bones = item.bow.iter().flat_map(|_| Bow::BONES).map(|name| spawn(name, Vec3::ZERO)).collect();
        let sight = item.sight().map(|point| spawn(crate::SIGHT, point));
        Self { item: item.clone(), bones, meshes, parts: Vec::new(), sight, level: 0 }
    }

    fn despawn_children(&self, commands: &mut Commands) {
        let parts = self.parts.iter().map(|(part, _)| part);
        self.bones.iter().chain(parts).chain(&self.sight).for_each(|&it| commands.entity(it).try_despawn());
    }

    fn parts<'a>(&self, meshes: &'a ItemMeshes) -> Option<&'a Parts> {
        let levels = meshes.levels.get(&self.item.name)?;
        levels.get(self.level).or(levels.last())
    }

    /// Keeps the entities that it has, with whatever a game has put on them.
    fn show(&mut self, entity: Entity, meshes: &ItemMeshes, commands: &mut Commands) {
        let Some(parts) = self.parts(meshes) else { return };
        // A coarse level may have lost any of the parts.
        let is_spare = |(_, material): &mut (_, _)| parts.iter().all(|part| part.1.id() != *material);
        self.parts.extract_if(.., is_spare).for_each(|(spare, _)| commands.entity(spare).try_despawn());
        for (mesh, material) in parts.iter().cloned() {
            let id = material.id();
            if let Some(&(part, _)) = self.parts.iter().find(|part| part.1 == id) {
                commands.entity(part).try_insert(Mesh3d(mesh));
                continue;
            }
            let mut part = commands.spawn((Mesh3d(mesh), MeshMaterial3d(material), Fresh, ChildOf(entity)));
            if !self.bones.is_empty() {
                let skin = SkinnedMesh { inverse_bindposes: meshes.bow_bind_poses.clone(), joints: self.bones.clone() };
                // Bounds that follow the bones keep a drawn string from being culled.
                part.insert((skin, DynamicSkinnedMeshBounds));
            }
            self.parts.push((part.id(), id));
        }
    }
}

pub fn resolve(
    all: Query<(Entity, &ItemModel)>,
    changed: Query<(Entity, &ItemModel), Changed<ItemModel>>,
    left: Query<Entity, (With<Model>, Without<ItemModel>)>,
    models: Query<&Model>,
    (armoury, mut unknown): (Res<Armoury>, ResMut<Unknown>),
    server: Res<AssetServer>,
    mut commands: Commands,
) {
    let wanted = if armoury.is_changed() { Vec::from_iter(all) } else { Vec::from_iter(changed) };
    let wanted = wanted.into_iter().map(|(entity, name)| (entity, unknown.look_up(&armoury, &name.0)));
    for (entity, entry) in wanted.chain(left.iter().map(|entity| (entity, None))) {
        if let Ok(old) = models.get(entity) {
            if entry.is_some_and(|entry| Arc::ptr_eq(&entry.item, &old.item)) {
                continue;
            }
            old.despawn_children(&mut commands);
        }
        match entry.map(|entry| Model::new(entity, &entry.item, server.load(&entry.sockets_file), &mut commands)) {
            Some(model) => commands.entity(entity).insert((model, Awaited)),
            None => commands.entity(entity).remove::<(Model, Awaited)>(),
        };
    }
}

pub fn show(
    mut models: ParamSet<(Query<(Entity, &mut Model)>, Query<(Entity, &mut Model), With<Awaited>>)>,
    mut events: MessageReader<AssetEvent<ItemMeshes>>,
    assets: Res<Assets<ItemMeshes>>,
    mut commands: Commands,
) {
    let rebuilt: HashSet<_> = events.read().filter_map(crate::files::modified).collect();
    if !rebuilt.is_empty() {
        for (entity, mut model) in models.p0().iter_mut().filter(|(_, model)| rebuilt.contains(&model.meshes.id())) {
            model.parts.drain(..).for_each(|(part, _)| commands.entity(part).try_despawn());
            assets.get(&model.meshes).inspect(|meshes| model.show(entity, meshes, &mut commands));
        }
    }
    for (entity, mut model) in &mut models.p1() {
        if let Some(meshes) = assets.get(&model.meshes) {
            model.show(entity, meshes, &mut commands);
            commands.entity(entity).remove::<Awaited>();
        }
    }
}

pub fn set_detail(
    mut models: Query<(Entity, &mut Model, &GlobalTransform)>,
    screens: Res<Screens>,
    assets: Res<Assets<ItemMeshes>>,
    mut commands: Commands,
) {
    // A new one has no place in the world yet, and starts at its finest.
    for (entity, mut model, place) in models.iter_mut().filter(|(_, model, _)| !model.is_added()) {
        let pixels = screens.pixels_per_unit(place, model.item.length());
        let level = model.level.max(model.item.level_for(pixels * RELUCTANCE)).min(model.item.level_for(pixels));
        if level != model.level {
            model.level = level;
            assets.get(&model.meshes).inspect(|meshes| model.show(entity, meshes, &mut commands));
        }
    }
}
