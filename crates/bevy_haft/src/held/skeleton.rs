//! Reads a character's joints and skin from its entities.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use haft_core::{Influence, Joint, Local, Skin};

use super::joints::local_of;

/// The joints of a model's skins and everything above them, parents first.
#[derive(Clone, Default)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
    /// For each skin, the index here of each of its joints.
    skins: Vec<(AssetId<SkinnedMeshInverseBindposes>, Vec<usize>)>,
}

impl Skeleton {
    /// `nodes` is the world that holds the skinned `meshes`, below `root` or below nothing. `None` while any asset
    /// that they use is still loading.
    pub fn read(nodes: &World, root: Option<Entity>, meshes: &[Entity], assets: &World) -> Option<(Self, Skin)> {
        let (mut skeleton, mut indices, mut bound) = (Self::default(), EntityHashMap::default(), Vec::new());
        for &mesh in meshes {
            let skin = nodes.get::<SkinnedMesh>(mesh)?;
            let matrices = assets.resource::<Assets<SkinnedMeshInverseBindposes>>().get(&skin.inverse_bindposes)?;
            let joints = skin.joints.iter().map(|&joint| skeleton.add(nodes, root, joint, &mut indices));
            let joints: Vec<_> = joints.zip(matrices.iter().copied().map(Affine3A::from_mat4)).collect();
            skeleton.skins.push((skin.inverse_bindposes.id(), joints.iter().map(|joint| joint.0).collect()));
            bound.push((assets.resource::<Assets<Mesh>>().get(nodes.get::<Mesh3d>(mesh)?)?, joints));
        }
        let saved = Vec::from_iter(skeleton.joints.iter().map(|joint| joint.reference));
        for (_, joints) in bound.iter().rev() {
            for &(index, joint_from_mesh) in joints {
                let joint = &mut skeleton.joints[index];
                if let Some(&(_, parent_from_mesh)) = joints.iter().find(|above| Some(above.0) == joint.parent) {
                    joint.reference = saved[index].as_bound(parent_from_mesh, joint_from_mesh);
                }
            }
        }
        let mut skin = Skin::default();
        bound.iter().for_each(|(mesh, joints)| _ = skeleton.add_flesh(&mut skin, mesh, joints));
        Some((skeleton, skin))
    }

    /// The entity of each joint in one character, whose skinned meshes these are.
    pub fn entities(&self, world: &World, meshes: &[Entity]) -> Option<Vec<Entity>> {
        let mut entities = vec![None; self.joints.len()];
        for skin in meshes.iter().filter_map(|&mesh| world.get::<SkinnedMesh>(mesh)) {
            let known = self.skins.iter().filter(|known| known.0 == skin.inverse_bindposes.id()).take(1);
            known.flat_map(|known| &known.1).zip(&skin.joints).for_each(|(&index, &it)| entities[index] = Some(it));
        }
        for (index, joint) in self.joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent.filter(|&parent| entities[parent].is_none()) {
                entities[parent] = Some(world.get::<ChildOf>(entities[index]?)?.parent());
            }
        }
        entities.into_iter().collect()
    }

    fn add(&mut self, nodes: &World, root: Option<Entity>, node: Entity, indices: &mut EntityHashMap<usize>) -> usize {
        if let Some(&index) = indices.get(&node) {
            return index;
        }
        let parent = nodes.get::<ChildOf>(node).map(ChildOf::parent).filter(|&parent| Some(parent) != root);
        let parent = parent.map(|parent| self.add(nodes, root, parent, indices));
        let name = nodes.get::<Name>(node).map_or("", Name::as_str);
        self.joints.push(Joint::new(name, parent, nodes.get::<Transform>(node).map_or(Local::IDENTITY, local_of)));
        *indices.entry(node).or_insert(self.joints.len() - 1)
    }

    /// A mesh that a game keeps only on the GPU adds nothing, and its fingers are taken to be of the usual thickness.
    fn add_flesh(&self, skin: &mut Skin, mesh: &Mesh, joints: &[(usize, Affine3A)]) -> Option<()> {
        use VertexAttributeValues::{Float32x3, Float32x4, Uint16x4};
        let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT];
        let [Ok(Float32x3(positions)), Ok(Uint16x4(bones)), Ok(Float32x4(weights))] =
            attributes.map(|attribute| mesh.try_attribute(attribute))
        else {
            return None;
        };
        let lineage = |joint| Joint::lineage(&self.joints, joint);
        let model_from_mesh: Vec<_> = joints
            .iter()
            .map(|&(joint, bind)| lineage(joint).fold(bind, |below, it| self.joints[it].reference.to_affine() * below))
            .collect();
        let vertex = |((&position, &bones), &weights): ((&[f32; 3], &[u16; 4]), &[f32; 4])| {
            let is_sound = bones.iter().all(|&bone| usize::from(bone) < joints.len());
            let weights = (Vec4::from(weights) / Vec4::from(weights).element_sum().max(f32::MIN_POSITIVE)).into();
            let point = is_sound
                .then(|| Influence { bones, weights }.blend(&model_from_mesh))?
                .transform_point3(position.into());
            Some((point, Influence { bones: bones.map(|bone| joints[usize::from(bone)].0 as u16), weights }))
        };
        let (points, influences): (Vec<_>, Vec<_>) =
            positions.iter().zip(bones).zip(weights).map(vertex).collect::<Option<_>>()?;
        let corners: Vec<_> = match mesh.try_indices_option().ok()? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..points.len() as u32).collect(),
        };
        skin.extend(&points, &influences, corners.as_chunks().0);
        Some(())
    }
}
