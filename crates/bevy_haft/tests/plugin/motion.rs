//! The viewmodel's motion on entities, and its files. `haft-core` tests the maths.

use std::f32::consts::PI;
use std::fs;

use bevy::prelude::*;
use bevy_haft::{HaftPlugin, Placement, PoseFile, ProjectFile, ViewmodelCamera, ViewmodelMotion, ViewmodelPose};

use crate::game::{Game, Mode, logged};
use crate::holding::{curl, drawn};

fn eye(game: &mut Game) -> Entity {
    game.camera(
        UVec2::new(1280, 720),
        (ViewmodelCamera::default(), Transform::from_xyz(2.0, 1.6, 0.0).looking_to(Vec3::X, Vec3::Y)),
    )
}

#[test]
fn first_person_arms_close_on_a_pistol_and_aim_along_its_sight() {
    let mut game = Game::new();
    let (camera, arms) = (eye(&mut game), game.character("arms.glb", drawn("pistol")));
    game.pose(arms, "aim", 0.0);
    let mut motion = ViewmodelMotion::default();
    (motion.pose.hip, motion.aiming) = (Placement::new(Vec3::ZERO, Quat::from_rotation_y(PI)), true);
    game.entity(arms).insert((motion, ChildOf(camera)));
    game.tick(15);
    let sight = game.get::<GlobalTransform>(camera).affine().inverse() * game.place(arms, "SOCKET_sight");
    assert!(sight.translation.xy().length() < 1e-3 && sight.translation.z < -0.3);
    assert!(sight.z_axis.abs_diff_eq(Vec3A::NEG_Z, 1e-3) && sight.y_axis.abs_diff_eq(Vec3A::Y, 1e-3));
    assert!(curl(&game, arms, "Right") > 2.0 && game.get::<ViewmodelMotion>(arms).aim_blend() == 1.0);
}

#[test]
fn a_raked_gun_points_where_the_clip_points_the_hand() {
    let mut game = Game::new();
    let gunner = game.character("human.glb", drawn("pistol"));
    game.pose(gunner, "aim", 0.0);
    game.tick(30);
    let muzzle = game.place(gunner, "pistol").z_axis;
    assert!(muzzle.y.abs() < 0.1, "{muzzle}");
}

#[test]
fn a_plain_mesh_sways_with_its_camera_in_the_same_frame_and_previews_without_moving() {
    let mut game = Game::new();
    let (camera, mesh) = (eye(&mut game), Mesh3d(game.add(Cuboid::new(0.04, 0.1, 0.3))));
    let gun = game.spawn((mesh, ViewmodelMotion::default(), ChildOf(camera)));
    game.tick(2);
    let hip = ViewmodelPose::default().hip.position;
    assert_eq!(game.get::<Transform>(gun).translation, hip);
    game.edit::<Transform>(camera).rotate_y(0.05);
    game.update();
    assert!(game.get::<Transform>(gun).translation.x > hip.x + 1e-3, "it lags behind a turn to the left");

    game.edit::<ViewmodelMotion>(gun).preview = Some(0.5);
    game.edit::<Transform>(camera).rotate_y(0.05);
    game.update();
    let top_on_the_crosshair = Vec3::new(0.0, -0.05, hip.z);
    assert!(game.get::<Transform>(gun).translation.abs_diff_eq(hip.midpoint(top_on_the_crosshair), 1e-5));
}

#[test]
fn poses_and_projects_save_load_and_reload() {
    let folder = tempfile::tempdir().unwrap();
    let (mut poses, mut project) = (PoseFile::default(), ProjectFile::default());
    poses.0.aim = Some(Placement::new(Vec3::new(0.0, -0.1, -0.3), Quat::from_rotation_z(0.2)));
    project.layers.insert("Arms & \"gear\"".into(), 7);
    project.viewmodel.layer = None;
    fs::write(folder.path().join("gun.pose.toml"), poses.to_toml()).unwrap();
    fs::write(folder.path().join("project.toml"), project.to_toml()).unwrap();
    fs::write(folder.path().join("broken.pose.toml"), "aim_sped = 3").unwrap();

    let mut game = Game::with(folder.path(), Mode::Watching, HaftPlugin::default());
    let [gun, broken] = ["gun.pose.toml", "broken.pose.toml"].map(|file| {
        let motion = ViewmodelMotion::from_file(game.world().load_asset(file));
        game.spawn(motion)
    });
    let loaded: Handle<ProjectFile> = game.world().load_asset("project.toml");
    game.until(|game| game.get::<ViewmodelMotion>(gun).pose == poses.0 && !logged("aim_sped").is_empty());
    game.until(|game| game.world().resource::<Assets<ProjectFile>>().get(&loaded) == Some(&project));
    assert_eq!(game.get::<ViewmodelMotion>(broken).pose, ViewmodelPose::default());

    fs::write(folder.path().join("gun.pose.toml"), "\u{feff}aim_speed = 2\r\n[hip]\r\nposition = [0, 0, -1]\r\n")
        .unwrap();
    game.until(|game| game.get::<Transform>(gun).translation == Vec3::NEG_Z);
}

#[test]
fn a_project_file_of_version_1_opens_whole() {
    let text = "version = 1\nlayers = { world = 0, arms = 7 }\n\
        viewmodel = { layer = 7, field_of_view = 55.0, near_clip = 0.25, casts_shadows = true }";
    let saved_again = ProjectFile::from_toml(text).unwrap().to_toml();
    assert_eq!(saved_again.parse::<toml::Table>(), text.parse());
}

#[test]
fn files_that_cannot_be_used_say_why() {
    for (text, cause) in [
        ("version = 2\nsome_new_key = 1", "later Haft"),
        ("aim_speed = nan", "nan"),
        ("hip.turn = [0, 9, 0]", "position"),
        ("[hip]\nposition = [1, 2]", "line 2"),
    ] {
        assert!(PoseFile::from_toml(text).unwrap_err().contains(cause), "{text}");
    }
    assert!(ProjectFile::from_toml("[layers]\nfar = 9000000000").unwrap_err().contains("0 to 255"));
}
