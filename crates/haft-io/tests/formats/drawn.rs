//! Which of a file's meshes are the model, and where they are.

use glam::Vec3;
use haft_io::{Model, Undrawn};
use serde_json::json;

use crate::samples::*;

/// An OBJ with a triangle for each name, so far along X.
fn objects(named: &[(&str, f32)]) -> Model {
    let object = |&(name, x): &(&str, f32)| format!("o {name}\nv {x} 0 0\nv {} 0 0\nv {x} 1 0\nf -3 -2 -1\n", x + 1.0);
    read(&[("a.obj", String::from_iter(named.iter().map(object)).as_bytes())]).unwrap().model
}

fn reasons(model: &Model) -> Vec<Undrawn> {
    model.aside.iter().map(|aside| aside.reason).collect()
}

#[test]
fn collision_shapes_are_set_aside_however_they_are_named_or_cased() {
    for name in
        ["UCX_sword_01", "ucx_sword", "UBX_Sword", "sword-colonly", "Sword_Collision", "swordCollider", "sword_COL"]
    {
        let model = objects(&[("sword", 0.0), (name, 0.0)]);
        assert_eq!((model.parts.len(), reasons(&model)), (1, vec![Undrawn::Collider]), "{name}");
    }
}

#[test]
fn a_name_that_only_looks_like_a_collider_s_or_a_level_s_is_drawn() {
    for name in ["collar", "USP_slide", "gem_col", "lodestone", "explode1", "guard-col"] {
        assert_eq!(objects(&[("sword", 0.0), (name, 3.0)]).parts.len(), 2, "{name}");
    }
    assert_eq!(objects(&[("UCX_sword", 0.0)]).parts.len(), 1);
}

#[test]
fn only_the_finest_level_is_drawn_however_levels_are_named() {
    for [fine, coarse] in
        [["a_LOD0", "a_LOD1"], ["a_lod0", "a_lod1"], ["LOD0_a", "LOD1_a"], ["a", "a.Lod_1"], ["aLOD0", "aLOD1"]]
    {
        let model = objects(&[(coarse, 0.0), (fine, 0.0), ("tassel", 5.0)]);
        assert_eq!(reasons(&model), [Undrawn::Level(1)], "{coarse}");
        assert_eq!(model.aside[0].part.names[0], coarse);
        assert_eq!(Vec::from_iter(model.coarser_levels().iter().map(Vec::len)), [2], "{coarse}");
    }
    assert_eq!(reasons(&objects(&[("a_LOD2", 0.0), ("a_LOD3", 0.0)])), [Undrawn::Level(3)]);
}

#[test]
fn a_hidden_gltf_node_hides_its_children_and_a_stand_in_is_a_level() {
    let nodes = json!([
        { "mesh": 0, "extensions": { "MSFT_lod": { "ids": [3] } } },
        { "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } },
        { "mesh": 0 },
        { "mesh": 0 },
    ]);
    let model = plain_gltf(json!({ "nodes": nodes, "scenes": [{ "nodes": [0, 1] }] }), &[]).unwrap().model;
    assert_eq!((model.parts.len(), reasons(&model)), (1, vec![Undrawn::Level(1), Undrawn::Hidden]));
}

#[test]
fn a_hidden_fbx_node_hides_its_children() {
    let objects = " Model: 3, \"Model::spares\", \"Null\" {\n Properties70: {\n P: \"Visibility\", \"Visibility\", \"\", \"A\",0\n }\n }\n\
                   Model: 4, \"Model::spare\", \"Mesh\" {\n }\n";
    let file = fbx_with(objects, " C: \"OO\",3,0\n C: \"OO\",4,3\n C: \"OO\",1,4\n");
    let model = read(&[("a.fbx", file.as_bytes())]).unwrap().model;
    assert_eq!((model.parts.len(), reasons(&model)), (1, vec![Undrawn::Hidden]));
    assert_eq!(model.markers[0].names[0], "spares");
}

#[test]
fn each_instance_is_drawn() {
    let node =
        json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } } });
    let model = plain_gltf(json!({ "nodes": [node] }), &[]).unwrap().model;
    assert_eq!(model.triangle_count(), 3);
    assert_eq!(model.parts[0].positions.iter().copied().reduce(Vec3::max), Some(Vec3::new(2.0, 2.0, 0.0)));
}

#[test]
fn default_morph_weights_shape_the_mesh_and_a_node_s_overrule_its_mesh_s() {
    let meshes = json!([{ "weights": [1], "primitives": [{ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 0 }] }] }]);
    for (node, reach) in [(json!({ "mesh": 0 }), 2.0), (json!({ "mesh": 0, "weights": [0.5] }), 1.5)] {
        let model = plain_gltf(json!({ "meshes": meshes, "nodes": [node] }), &[]).unwrap().model;
        assert_eq!(corners(&model.parts[0])[1], Vec3::X * reach);
        assert_eq!(model.unread, ["morph targets"]);
    }
}

#[test]
fn an_unknown_extension_is_refused_if_it_is_required_and_otherwise_named() {
    let refusal = plain_gltf(json!({ "extensionsRequired": ["ACME_voxels"] }), &[]).unwrap_err();
    assert!(refusal.cause.contains("ACME_voxels"));
    assert_eq!(plain_gltf(json!({ "extensionsUsed": ["ACME_voxels"] }), &[]).unwrap().model.unread, ["`ACME_voxels`"]);
}
