//! Flattens the node tree, with skins applied.

use glam::{Affine3A, Mat4};

use super::document::Skin;
use super::{Gltf, bad, entry};
use crate::error::Fault;
use crate::{Bone, Model, Part, limits};

/// Where a node of the scene ended up.
#[derive(Clone, Copy)]
struct Placed {
    parent: Option<usize>,
    scene_from_node: Affine3A,
}

/// Indexed as the document's nodes. Those outside the scene are `None`.
type Tree = [Option<Placed>];

/// The default scene as one model, and the nodes that its pieces came from.
pub(super) struct Flattened {
    pub model: Model,
    pub part_nodes: Vec<usize>,
    pub bone_nodes: Vec<usize>,
}

impl Gltf<'_> {
    /// `pose` places each node in its parent.
    /// Parts name materials as the document does, with one past the last for none.
    pub(super) fn flatten(&self, pose: &[Affine3A]) -> Result<Flattened, Fault> {
        let tree = self.place_nodes(pose)?;
        let mut instances = Vec::new();
        for (index, (node, placed)) in self.document.nodes.iter().zip(&tree).enumerate() {
            if let (Some(mesh), Some(placed)) = (node.mesh, placed) {
                instances.push((index, mesh, entry(&self.document.meshes, mesh, "mesh")?, placed.scene_from_node));
            }
        }
        let primitives = instances.iter().flat_map(|(_, _, mesh, _)| &mesh.primitives);
        // Every vertex is read for every instance, whether or not a face uses it.
        let count = |accessor: &usize| self.document.accessors.get(*accessor).map_or(0, |accessor| accessor.count);
        let corners = primitives.filter_map(|it| it.indices.iter().chain(it.attributes.values()).map(count).max());
        limits::check_triangles(corners.fold(0, usize::saturating_add) / 3)?;

        let mut model = Model::default();
        let (mut part_nodes, mut bone_nodes) = (Vec::new(), Vec::new());
        for (node, mesh_index, mesh, scene_from_node) in instances {
            let lineage = lineage(&tree, node).map(|node| &self.document.nodes[node].name);
            let names: Vec<_> =
                std::iter::once(&mesh.name).chain(lineage).filter(|name| !name.is_empty()).cloned().collect();
            for (index, primitive) in mesh.primitives.iter().enumerate() {
                let mut part = self.part(mesh_index, index)?;
                part.names = names.clone();
                primitive.material.map(|index| entry(&self.document.materials, index, "material")).transpose()?;
                part.material = primitive.material.unwrap_or(self.document.materials.len());
                match self.document.nodes[node].skin.filter(|_| part.influences.len() == part.positions.len()) {
                    Some(skin) => self.apply_skin(skin, &tree, &mut part, &mut bone_nodes)?,
                    None => {
                        part.influences.clear();
                        part.transform(scene_from_node);
                    }
                }
                model.parts.push(part);
                part_nodes.push(node);
            }
        }
        let bone = |&node: &usize| Bone {
            name: self.document.nodes[node].name.clone(),
            parent: lineage(&tree, node).skip(1).find_map(|above| bone_nodes.iter().position(|&bone| bone == above)),
            model_from_bone: tree[node].map_or(Affine3A::IDENTITY, |placed| placed.scene_from_node),
        };
        model.bones = bone_nodes.iter().map(bone).collect();
        Ok(Flattened { model, part_nodes, bone_nodes })
    }

    /// One for each of the skin's joints.
    pub(super) fn inverse_binds(&self, skin: &Skin) -> Result<Vec<Affine3A>, Fault> {
        let values = skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |accessor| self.floats(accessor))?;
        let stated = values.as_chunks().0.iter().map(|columns| Affine3A::from_mat4(Mat4::from_cols_array(columns)));
        Ok(stated.chain(std::iter::repeat(Affine3A::IDENTITY)).take(skin.joints.len()).collect())
    }

    fn place_nodes(&self, pose: &[Affine3A]) -> Result<Vec<Option<Placed>>, Fault> {
        let nodes = &self.document.nodes;
        let roots = if self.document.scenes.is_empty() {
            let children: std::collections::HashSet<_> = nodes.iter().flat_map(|node| &node.children).collect();
            (0..nodes.len()).filter(|node| !children.contains(node)).collect()
        } else {
            entry(&self.document.scenes, self.document.scene, "scene")?.nodes.clone()
        };
        let mut tree = vec![None; nodes.len()];
        let mut pending: Vec<_> = roots.into_iter().map(|root| (root, None, Affine3A::IDENTITY, 1)).collect();
        while let Some((index, parent, scene_from_parent, depth)) = pending.pop() {
            let node = entry(nodes, index, "node")?;
            let scene_from_node = scene_from_parent * pose[index];
            if tree[index].replace(Placed { parent, scene_from_node }).is_some() {
                return Err(bad(format!("node {index} is in a cycle or has two parents")));
            }
            if depth > limits::NODE_DEPTH {
                let cause = format!("its nodes are nested more than {} deep", limits::NODE_DEPTH);
                return Err(Fault::new(cause, "flatten the hierarchy and export it again"));
            }
            pending.extend(node.children.iter().map(|&child| (child, Some(index), scene_from_node, depth + 1)));
        }
        Ok(tree)
    }

    /// Poses the part, and renumbers its influences by `bone_nodes`, to which it adds the skin's joints.
    fn apply_skin(&self, skin: usize, tree: &Tree, part: &mut Part, bone_nodes: &mut Vec<usize>) -> Result<(), Fault> {
        let skin = entry(&self.document.skins, skin, "skin")?;
        let (mut scene_from_mesh, mut bone_of_joint) = (Vec::new(), Vec::new());
        for (&node, joint_from_mesh) in skin.joints.iter().zip(self.inverse_binds(skin)?) {
            let scene_from_joint =
                entry(tree, node, "node")?.map_or(Affine3A::IDENTITY, |placed| placed.scene_from_node);

            scene_from_mesh.push(scene_from_joint * joint_from_mesh);
            bone_of_joint.push(bone_nodes.iter().position(|&bone| bone == node).unwrap_or_else(|| {
                bone_nodes.push(node);
                bone_nodes.len() - 1
            }));
        }
        let in_skin = std::mem::take(&mut part.influences);
        for mut influence in in_skin.iter().copied() {
            for (bone, weight) in influence.bones.iter_mut().zip(influence.weights) {
                *bone = if weight == 0.0 { 0 } else { *entry(&bone_of_joint, usize::from(*bone), "joint")? as u16 };
            }
            part.influences.push(influence);
        }
        part.deform(|vertex, _| in_skin[vertex].blend(&scene_from_mesh));
        Ok(())
    }
}

/// The node, then its ancestors.
fn lineage(tree: &Tree, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |&node| tree[node]?.parent)
}
