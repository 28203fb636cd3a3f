//! Copies a character's nodes and skins from its entities, and finds the same nodes in each copy of it.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use haft_core::{Influence, Local, RigBuilder};

use super::anatomy::is_separate;
use super::driven::local_of;
use super::roles::HumanoidRoles;

/// A model's nodes, as the rig numbers them.
#[derive(Clone, Default)]
pub struct Skeleton {
    /// Each one's name and parent, parents first.
    nodes: Vec<(Option<Name>, Option<usize>)>,
    /// For each skin, the index here of each of its joints.
    skins: Vec<(AssetId<SkinnedMeshInverseBindposes>, Vec<usize>)>,
}

struct Reader<'a> {
    nodes: &'a World,
    root: Option<Entity>,
    indices: EntityHashMap<usize>,
    skeleton: Skeleton,
    builder: RigBuilder,
}

impl Skeleton {
    /// `nodes` is the world that holds the skinned `meshes`, below `root` or below nothing. `None` while any asset
    /// that they use is still loading.
    pub fn read(nodes: &World, root: Option<Entity>, meshes: &[Entity], assets: &World) -> Option<(Self, RigBuilder)> {
        let mut reader = Reader { nodes, root, indices: default(), skeleton: default(), builder: default() };
        let skins = meshes.iter().map(|&mesh| nodes.get::<SkinnedMesh>(mesh)).collect::<Option<Vec<_>>>()?;
        let joints = Vec::from_iter(skins.iter().flat_map(|skin| &skin.joints).copied());
        joints.iter().for_each(|&joint| _ = reader.add(joint));
        joints.iter().for_each(|&joint| reader.add_below(joint));
        for (&mesh, skin) in meshes.iter().zip(skins) {
            let matrices = assets.resource::<Assets<SkinnedMeshInverseBindposes>>().get(&skin.inverse_bindposes)?;
            let joints = Vec::from_iter(skin.joints.iter().map(|joint| reader.indices[joint]));
            let bound = joints.iter().copied().zip(matrices.iter().copied().map(Affine3A::from_mat4));
            let index = reader.builder.add_skin(bound);
            reader.skeleton.skins.push((skin.inverse_bindposes.id(), joints));
            add_mesh(&mut reader.builder, index, assets.resource::<Assets<Mesh>>().get(nodes.get::<Mesh3d>(mesh)?)?);
        }
        Some((reader.skeleton, reader.builder))
    }

    /// The entity of each node in one character, whose skinned meshes these are. A node that moves no skin and that the
    /// game has taken away is a placeholder.
    pub fn entities(&self, world: &World, meshes: &[Entity]) -> Option<Vec<Entity>> {
        let mut entities = vec![None; self.nodes.len()];
        for skin in meshes.iter().filter_map(|&mesh| world.get::<SkinnedMesh>(mesh)) {
            let known = self.skins.iter().filter(|known| known.0 == skin.inverse_bindposes.id()).take(1);
            known.flat_map(|known| &known.1).zip(&skin.joints).for_each(|(&index, &it)| entities[index] = Some(it));
        }
        self.skins.iter().flat_map(|skin| &skin.1).try_for_each(|&joint| entities[joint].map(drop))?;
        for (index, &(_, parent)) in self.nodes.iter().enumerate().rev() {
            if let Some((parent, child)) = parent.filter(|&parent| entities[parent].is_none()).zip(entities[index]) {
                entities[parent] = Some(world.get::<ChildOf>(child)?.parent());
            }
        }
        for (index, (name, parent)) in self.nodes.iter().enumerate() {
            let siblings = || world.get::<Children>(entities[(*parent)?]?);
            let by_name = || siblings()?.iter().find(|&it| world.get::<Name>(it) == name.as_ref());
            entities[index] = entities[index].or_else(by_name);
        }
        Some(entities.into_iter().map(|entity| entity.unwrap_or(Entity::PLACEHOLDER)).collect())
    }
}

impl Reader<'_> {
    /// With all that is above it.
    fn add(&mut self, node: Entity) -> usize {
        if let Some(&index) = self.indices.get(&node) {
            return index;
        }
        let parent = self.nodes.get::<ChildOf>(node).map(ChildOf::parent).filter(|&parent| Some(parent) != self.root);
        let (parent, name) = (parent.map(|parent| self.add(parent)), self.nodes.get::<Name>(node));
        let saved = self.nodes.get::<Transform>(node).map_or(Local::IDENTITY, local_of);
        let index = self.builder.add_joint(name.map_or("", Name::as_str), parent, saved);
        let roles = self.nodes.get::<HumanoidRoles>(node).into_iter().flat_map(|roles| &roles.0);
        roles.for_each(|role| self.builder.add_role(role, index));
        self.skeleton.nodes.push((name.cloned(), parent));
        *self.indices.entry(node).or_insert(index)
    }

    /// The nodes that hang from a joint and move no skin, such as fingertips.
    fn add_below(&mut self, node: Entity) {
        for &child in self.nodes.get::<Children>(node).into_iter().flatten() {
            let is_primitive = self.nodes.get::<Mesh3d>(child).is_some();
            if !(self.indices.contains_key(&child) || is_primitive || is_separate(self.nodes, child)) {
                self.add(child);
                self.add_below(child);
            }
        }
    }
}

/// A mesh that a game keeps only on the GPU adds nothing, and its fingers are taken to be of the usual thickness.
fn add_mesh(builder: &mut RigBuilder, skin: usize, mesh: &Mesh) {
    use VertexAttributeValues::{Float32x3, Float32x4, Uint16x4};
    let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT];
    let ([Ok(Float32x3(positions)), Ok(Uint16x4(bones)), Ok(Float32x4(weights))], Ok(indices)) =
        (attributes.map(|attribute| mesh.try_attribute(attribute)), mesh.try_indices_option())
    else {
        return;
    };
    let influences = bones.iter().zip(weights).map(|(&bones, &weights)| Influence { bones, weights }).collect();
    let corners: Vec<_> = match indices {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    builder.add_mesh(
        skin,
        positions.iter().copied().map(Vec3::from).collect(),
        influences,
        corners.as_chunks().0.into(),
    );
}
