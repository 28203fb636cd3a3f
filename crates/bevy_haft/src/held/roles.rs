//! Keeps a VRM file's humanoid roles, which Bevy's loader would drop.

use bevy::asset::LoadContext;
use bevy::gltf::GltfLoaderSettings;
use bevy::gltf::extensions::{ErasedGltfExtensionHandler, GltfExtensionHandler, GltfExtensionHandlers};
use bevy::prelude::*;
use haft_core::RigBuilder;

/// On a node that has any.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct HumanoidRoles(pub Vec<String>);

pub fn add_to(app: &mut App) {
    app.register_type::<HumanoidRoles>();
    // Nothing is loading yet, so nothing has the lock.
    let handlers = app.world().get_resource::<GltfExtensionHandlers>().and_then(|handlers| handlers.0.try_write());
    handlers.into_iter().for_each(|mut handlers| handlers.push(Box::new(RoleReader::default())));
}

/// The roles of the file that is being loaded, each with its node.
#[derive(Clone, Default)]
struct RoleReader(Vec<(String, usize)>);

impl GltfExtensionHandler for RoleReader {
    fn dyn_clone(&self) -> Box<dyn ErasedGltfExtensionHandler> {
        Box::new(self.clone())
    }

    fn on_root(&mut self, _: &mut LoadContext, file: &gltf::Gltf, _: &GltfLoaderSettings) {
        self.0 = RigBuilder::vrm_roles(&file.extensions().cloned().unwrap_or_default().into());
    }

    fn on_gltf_node(&mut self, _: &mut LoadContext, node: &gltf::Node, entity: &mut EntityWorldMut) {
        let own = self.0.iter().filter(|(_, index)| *index == node.index());
        let roles: Vec<_> = own.map(|(role, _)| role.clone()).collect();
        if !roles.is_empty() {
            entity.insert(HumanoidRoles(roles));
        }
    }
}
