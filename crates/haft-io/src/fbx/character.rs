//! An FBX character, with its skeleton and clips, as a GLB.

use glam::Mat4;

use super::mesh::part;
use super::motion::{clip, influence, nodes};
use super::{Materials, affine, load};
use crate::error::Fault;
use crate::files::Files;
use crate::textures::Textures;
use crate::{Glb, Model, Node};

/// Nodes keep their names, their axes and their units. The root node brings those to metres with +Y up.
pub(crate) fn character(bytes: &[u8], files: &Files, warnings: &mut Vec<String>) -> Result<Glb, Fault> {
    let (scene, maker) = load(bytes, ufbx::FileFormat::Fbx, files, true, warnings)?;
    let mut textures = Textures::default();
    let mut materials = Materials::new(maker, files, &mut textures);
    let mut meshes = Vec::new();
    for (node, mesh) in scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_ref()?))) {
        let skin = mesh.skin_deformers.iter().next();
        let mut parts = Vec::new();
        for (slot, faces) in mesh.material_parts.iter().enumerate().filter(|(_, faces)| faces.num_triangles > 0) {
            let (mut part, vertices) = part(mesh, faces);
            materials.dress(&mut part, node, mesh, slot);
            match skin {
                Some(skin) => part.influences = vertices.into_iter().map(|vertex| influence(skin, vertex)).collect(),
                None => part.transform(affine(&node.geometry_to_node)),
            }
            parts.push(part);
        }
        meshes.extend((!parts.is_empty()).then_some((node, skin, parts)));
    }
    let mut looks = Model::new(Vec::new(), materials.finish(&mut Vec::new()));
    warnings.extend(textures.decode_into(&mut looks));
    looks.pack_maps();

    let mut glb = Glb::unfurnished(&looks, |_| None);
    // ufbx lists parents before their children.
    for Node { name, parent, rest } in nodes(&scene) {
        glb.add_joint(&name, rest, parent);
    }
    for (node, skin, parts) in meshes {
        let joint = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
            (
                cluster.bone_node.as_deref().unwrap_or(node).element.typed_id as usize,
                Mat4::from(affine(&cluster.geometry_to_bone)),
            )
        };
        let joints: Vec<_> = skin.into_iter().flat_map(|skin| skin.clusters.iter().map(joint)).collect();
        glb.show_mesh(node.element.typed_id as usize, &node.element.name, &parts, &joints);
    }
    for stack in &scene.anim_stacks {
        glb.add_clip(&clip(&scene, stack)?);
    }
    Ok(glb)
}
