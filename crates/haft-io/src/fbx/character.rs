//! An FBX character, with its skeleton and clips, as a GLB.

use glam::{Mat4, Quat};
use haft_core::{Influence, Local};

use super::mesh::part;
use super::{Materials, affine, load, vec3, vec4};
use crate::error::Fault;
use crate::files::Files;
use crate::textures::Textures;
use crate::{Clip, Glb, Model, Track};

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
    for node in &scene.nodes {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let local = Local { translation: vec3(translation), rotation: quat(rotation), scale: vec3(scale) };
        glb.add_joint(&node.element.name, local, node.parent.as_ref().map(|parent| parent.element.typed_id as usize));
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

/// The four strongest weights, which ufbx lists first.
fn influence(skin: &ufbx::SkinDeformer, vertex: u32) -> Influence {
    let listed = skin.vertices.as_ref().get(vertex as usize);
    let weights = listed
        .map_or(&[][..], |it| &skin.weights.as_ref()[it.weight_begin as usize..][..it.num_weights.min(4) as usize]);
    let total: f64 = weights.iter().map(|weight| weight.weight.max(0.0)).sum();
    let mut influence = Influence::rigid(0);
    for (slot, weight) in weights.iter().enumerate().filter(|(_, weight)| weight.weight > 0.0) {
        (influence.bones[slot], influence.weights[slot]) =
            (weight.cluster_index as u16, (weight.weight / total) as f32);
    }
    influence
}

fn clip(scene: &ufbx::Scene, stack: &ufbx::AnimStack) -> Result<Clip, Fault> {
    let options = ufbx::BakeOpts { trim_start_time: true, key_reduction_enabled: true, ..Default::default() };
    let baked = ufbx::bake_anim(scene, &stack.anim, options)
        .map_err(|error| Fault::damaged(format!("bad FBX clip: {}", error.description)))?;
    let track = |node: &ufbx::BakedNode| Track {
        bone: node.typed_id as usize,
        translations: in_order(node.translation_keys.iter().map(|key| (key.time, vec3(key.value)))),
        rotations: in_order(node.rotation_keys.iter().map(|key| (key.time, quat(key.value)))),
        scales: in_order(node.scale_keys.iter().map(|key| (key.time, vec3(key.value)))),
    };
    Ok(Clip::new(stack.element.name.to_string(), baked.nodes.iter().map(track).collect()))
}

/// glTF wants times that rise from zero or later, even once rounded.
fn in_order<T>(keys: impl Iterator<Item = (f64, T)>) -> Vec<(f32, T)> {
    let mut keys: Vec<_> = keys.map(|(time, value)| (time.max(0.0) as f32, value)).collect();
    keys.dedup_by_key(|key| key.0);
    keys
}

fn quat(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from_vec4(vec4(ufbx::Vec4 { x, y, z, w }).normalize_or(glam::Vec4::W))
}
