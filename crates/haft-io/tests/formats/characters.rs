//! Skeletons, skins and clips.

use std::fs;

use glam::{Vec3, vec3};
use haft_io::{Bone, Glb, Influence};

use crate::samples::{CORNERS, fbx_character, triangle};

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
