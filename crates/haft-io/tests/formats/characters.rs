//! Skeletons, skins and clips.

use std::fs;

use glam::{Vec3, vec3};
use haft_io::{Bone, Glb, Influence};
use serde_json::json;

use crate::samples::{CORNERS, document, fbx_character, triangle};

#[test]
fn a_character_with_a_nan_in_a_clip_or_a_weight_is_refused() {
    for (weight, key, cause) in [(f32::NAN, 0.0, "weight"), (1.0, f32::NAN, "`wave`")] {
        let mut model = triangle();
        model.bones = vec![Bone::new("root", None, Vec3::ZERO)];
        model.parts[0].influences = vec![Influence { bones: [0; 4], weights: [weight, 0.0, 0.0, 0.0] }; 3];
        let mut glb = Glb::new("a", &model);
        glb.add_clip(&haft_io::Clip::new("wave", vec![haft_io::Track::new(0, vec![(0.0, Vec3::X * key)], Vec::new())]));
        let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
        fs::write(&file, glb.into_bytes()).unwrap();
        assert!(haft_io::Character::read(file.path()).unwrap_err().cause.contains(cause));
    }
}

#[test]
fn an_fbx_character_and_a_separate_clip_become_one_glb() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        haft_io::Character::read(&folder.path().join(name)).unwrap()
    };
    let mut hero = read("hero.fbx", fbx_character("mixamorig:Hips").as_bytes());
    assert_eq!(hero.adopt_clips(&read("Slide.fbx", fbx_character("mixamorig7:Hips").as_bytes()), "Slide"), 1);

    let whole = read("whole.glb", &hero.to_glb().into_bytes());
    let mut pose = whole.node_pose.clone();
    whole.clips.iter().find(|clip| clip.name == "Slide").unwrap().sample(0.5, &mut pose);
    let top = whole.skin.influences[2].blend(&whole.motions(&pose)).transform_point3(whole.skin.positions[2]);
    assert!(top.abs_diff_eq(vec3(0.25, 1.0, 0.0), 1e-4), "{top}");
}

#[test]
fn a_character_s_reference_pose_is_the_one_that_its_skin_was_bound_in() {
    let mut model = triangle();
    model.bones = vec![Bone::new("root", None, Vec3::ZERO), Bone::new("arm", Some(0), Vec3::X)];
    model.parts[0].influences = vec![Influence { bones: [1, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] }; 3];
    let bent = haft_core::Local { translation: Vec3::X, rotation: glam::Quat::from_rotation_z(1.0), scale: Vec3::ONE };
    let mut glb = Glb::new("a", &model);
    glb.set_node(1, bent);
    let file = tempfile::Builder::new().suffix(".vrm").tempfile().unwrap();
    fs::write(&file, glb.into_bytes()).unwrap();
    let character = haft_io::Character::read(file.path()).unwrap();
    assert_eq!(
        (character.joints[1].reference.rotation, character.skin.positions),
        (glam::Quat::IDENTITY, CORNERS.to_vec())
    );
    assert!(character.node_pose[1].rotation.abs_diff_eq(bent.rotation, 1e-6));
}

#[test]
fn a_character_s_numbers_are_written_as_the_specification_wants_whatever_its_exporter_left() {
    let floats = [
        bytemuck::cast_slice(&CORNERS),
        &[0.0, 0.0, 2.0].repeat(3)[..],
        &[1.5, 0.5, -1.0].repeat(3),
        &[0.4, 0.4, 0.0, 0.0].repeat(3),
        &glam::Mat4::IDENTITY.to_cols_array(),
    ];
    let data = [bytemuck::cast_slice(&floats.concat()), &[0_u8, 1, 0, 0].repeat(3)[..]].concat();
    let accessor = |offset: usize, shape: &str, component: u32| json!({ "bufferView": 0, "byteOffset": offset, "count": 3, "type": shape, "componentType": component });
    let attributes = json!({ "POSITION": 0, "NORMAL": 1, "COLOR_0": 2, "WEIGHTS_0": 3, "JOINTS_0": 4 });
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0, "skin": 0 }, { "children": [2] }, {}],
        "skins": [{ "joints": [1, 2] }, { "joints": [1], "inverseBindMatrices": 5 }],
        "meshes": [{ "primitives": [{ "attributes": attributes }] }],
        "accessors": [
            accessor(0, "VEC3", 5126), accessor(36, "VEC3", 5126), accessor(72, "VEC3", 5126), accessor(108, "VEC4", 5126),
            accessor(220, "VEC4", 5121), { "bufferView": 1, "count": 1, "type": "MAT4", "componentType": 5126 },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 232 }, { "buffer": 0, "byteOffset": 156, "byteLength": 64, "byteStride": 64 }],
        "buffers": [{ "uri": "data.bin", "byteLength": 232 }],
    });
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("data.bin"), data).unwrap();
    fs::write(folder.path().join("a.gltf"), file.to_string()).unwrap();
    let glb = haft_io::Character::read(&folder.path().join("a.gltf")).unwrap().to_glb().into_bytes();

    let written = document(&glb);
    let view = |accessor: usize| {
        &written["bufferViews"][written["accessors"][accessor]["bufferView"].as_u64().unwrap() as usize]
    };
    let binary = &glb[glb.len() - written["buffers"][0]["byteLength"].as_u64().unwrap() as usize..];
    let first = |accessor| {
        bytemuck::pod_read_unaligned::<Vec3>(&binary[view(accessor)["byteOffset"].as_u64().unwrap() as usize..][..12])
    };
    assert_eq!([1, 2, 3].map(first), [Vec3::Z, vec3(1.0, 0.5, 0.0), vec3(0.5, 0.5, 0.0)]);
    assert!(view(5)["byteStride"].is_null() && written["accessors"][0]["max"] == json!([1.0, 1.0, 0.0]));
}
