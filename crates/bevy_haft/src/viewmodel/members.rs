//! Which meshes are in whose pass, and which a camera must not see.

use std::any::TypeId;

use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::camera::visibility::{CascadesVisibleEntities, NoFrustumCulling, RenderLayers, VisibleEntities};
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::query::QueryData;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::camera::{ViewmodelCamera, only};
use super::pass::HasPass;

/// Makes an entity and all below it a viewmodel, meshes that load later included.
///
/// It belongs to the [`ViewmodelCamera`] above it in the hierarchy or, with none above it, to the first in order. No
/// other camera's pass draws it, so split screen needs nothing more.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Transform, Visibility)]
pub struct Viewmodel;

/// Hides an entity and all below it from this one camera, but for their shadows. Every other camera sees them.
///
/// It is for the player's own body, and covers the items that it carries.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct ShadowOnlyFor(#[entities] pub Entity);

/// On each mesh that a pass draws, with what to put back if it leaves.
#[derive(Component)]
pub struct Member {
    /// `None` for a mesh that the game put on the layer itself, which every pass on that layer draws.
    pub camera: Option<Entity>,
    own_layers: Option<RenderLayers>,
    was_culled: bool,
    was_caster: bool,
}

#[derive(QueryData)]
pub struct Drawn {
    entity: Entity,
    mesh: &'static Mesh3d,
    member: Option<&'static Member>,
    layers: Option<&'static RenderLayers>,
    has_bounds: Has<Aabb>,
    is_never_culled: Has<NoFrustumCulling>,
    casts_none: Has<NotShadowCaster>,
}

impl DrawnItem<'_, '_> {
    fn own_layers(&self) -> Option<&RenderLayers> {
        self.member.filter(|member| member.camera.is_some()).map_or(self.layers, |member| member.own_layers.as_ref())
    }

    fn join(&self, camera: Option<Entity>, settings: &ViewmodelCamera, mut commands: EntityCommands) {
        let was_caster = self.member.map_or(!self.casts_none, |member| member.was_caster);
        if self.member.is_none_or(|member| member.camera != camera) {
            let was_culled = self.member.map_or(!self.is_never_culled, |member| member.was_culled);
            let member = Member { camera, own_layers: self.own_layers().cloned(), was_culled, was_caster };
            commands.try_insert((member, NoFrustumCulling));
        }
        let layers = camera.and(settings.layer).map(only).or_else(|| self.own_layers().cloned());
        if let Some(layers) = layers.filter(|layers| Some(layers) != self.layers) {
            commands.try_insert(layers);
        }
        match (was_caster && settings.casts_shadows, self.casts_none) {
            (true, true) => _ = commands.try_remove::<NotShadowCaster>(),
            (false, false) => _ = commands.try_insert(NotShadowCaster),
            _ => {}
        }
    }

    fn leave(&self, mut commands: EntityCommands) {
        let Some(member) = self.member else { return };
        match self.own_layers() {
            Some(layers) => commands.try_insert(layers.clone()),
            None => commands.try_remove::<RenderLayers>(),
        };
        if member.was_culled {
            commands.try_remove::<NoFrustumCulling>();
        }
        if member.was_caster {
            commands.try_remove::<NotShadowCaster>();
        }
        commands.try_remove::<Member>();
    }
}

/// The lens that each mesh of a viewmodel is drawn through.
#[cfg(feature = "held")]
#[derive(bevy::ecs::system::SystemParam)]
pub struct Lenses<'w, 's> {
    members: Query<'w, 's, (Entity, &'static Member)>,
    cameras: Query<'w, 's, (Entity, &'static ViewmodelCamera, &'static Camera), With<HasPass>>,
}

#[cfg(feature = "held")]
impl Lenses<'_, '_> {
    /// Each mesh, its camera, and what takes that camera's view to the pass's clip space.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity, Mat4)> {
        self.members.iter().filter_map(|(mesh, member)| {
            let (owner, settings, camera) =
                self.cameras.iter().find(|it| member.camera.is_none_or(|own| own == it.0))?;
            let size = camera.physical_viewport_size()?.as_vec2();
            Some((
                mesh,
                owner,
                bevy::camera::CameraProjection::get_clip_from_view(&settings.projection(size.x / size.y)),
            ))
        })
    }
}

/// Viewmodels are small, so they are walked afresh each frame, and no change to them can be missed.
pub fn gather(
    cameras: Query<(Entity, &ViewmodelCamera, &Camera)>,
    roots: Query<Entity, With<Viewmodel>>,
    (children, parents): (Query<&Children>, Query<&ChildOf>),
    meshes: Query<Drawn>,
    layered: Query<Entity, (With<Mesh3d>, Or<(With<RenderLayers>, With<Member>)>)>,
    assets: Res<Assets<Mesh>>,
    mut commands: Commands,
) {
    let mut marked = EntityHashMap::default();
    for root in &roots {
        let above = parents.iter_ancestors(root).find_map(|ancestor| cameras.get(ancestor).ok());
        let owner = above.or_else(|| cameras.iter().min_by_key(|&(entity, _, camera)| (camera.order, entity.index())));
        if let Some((camera, settings, _)) = owner.filter(|(_, settings, _)| settings.layer.is_some()) {
            marked.extend(children.iter_descendants(root).chain([root]).map(|it| (it, (Some(camera), settings))));
        }
    }
    for mesh in meshes.iter_many(marked.keys().copied().chain(layered.iter().filter(|it| !marked.contains_key(it)))) {
        let is_on = |settings: &&ViewmodelCamera| {
            settings.layer.zip(mesh.own_layers()).is_some_and(|(layer, own)| own.intersects(&only(layer)))
        };
        let by_layer = || Some((None, cameras.iter().map(|(_, settings, _)| settings).find(is_on)?));
        let Some((camera, settings)) = marked.get(&mesh.entity).copied().or_else(by_layer) else {
            mesh.leave(commands.entity(mesh.entity));
            continue;
        };
        mesh.join(camera, settings, commands.entity(mesh.entity));
        // Bevy measures only what it culls, but aiming and picking need bounds too.
        if let Some(bounds) = assets.get(mesh.mesh).filter(|_| !mesh.has_bounds).and_then(Mesh::compute_aabb) {
            commands.entity(mesh.entity).try_insert(bounds);
        }
    }
}

/// Edits each camera's own list of what it sees, so that no layer has to be set aside for any of this.
pub fn hide_from_cameras(
    mut views: Query<&mut VisibleEntities>,
    mut suns: Query<&mut CascadesVisibleEntities>,
    owners: Query<(Entity, &HasPass)>,
    bodies: Query<(Entity, &ShadowOnlyFor)>,
    members: Query<(Entity, &Member)>,
    children: Query<&Children>,
) {
    let mut hide = |camera: Entity, hidden: &EntityHashSet| {
        if let Some(mut seen) = views.get_mut(camera).ok().filter(|_| !hidden.is_empty()) {
            seen.get_mut(TypeId::of::<Mesh3d>()).retain(|mesh| !hidden.contains(mesh));
        }
    };
    for (owner, pass) in &owners {
        let (own, others): (Vec<_>, Vec<_>) = members.iter().partition(|it| it.1.camera.is_none_or(|it| it == owner));
        for (camera, hidden) in [(owner, own), (pass.0, others)] {
            hide(camera, &hidden.into_iter().map(|(mesh, _)| mesh).collect());
        }
    }
    for (root, &ShadowOnlyFor(camera)) in &bodies {
        let body: EntityHashSet = children.iter_descendants(root).chain([root]).collect();
        hide(camera, &body);
        // The body's arms are not where the viewmodel's are, and their shadows on it would be a ghost's.
        let Ok((_, pass)) = owners.get(camera) else { continue };
        for mut sun in &mut suns {
            for casters in sun.entities.get_mut(&pass.0).into_iter().flatten() {
                casters.entities.retain(|mesh| !body.contains(mesh) || members.contains(*mesh));
            }
        }
    }
}
