//! The editing actions, by the files that they save.

use std::fs;

use haft_core::{Grip, Item};
use tempfile::TempDir;

use super::*;

const SPEC: &str = "# My sword.\nkind = \"blade\"   # for now\n\n# Scanned in May.\nsource = \"sword.glb\"\n# Too low?\ngrip = 0.1 # was 0.2\nlength = 1\n";
const SWORD: File = File::Spec(0);

fn opened(spec: &str) -> (TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("sword.haft.toml"), spec).unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    (folder, workspace)
}

fn saved(workspace: &mut Workspace, name: &str) -> String {
    workspace.save().unwrap();
    fs::read_to_string(workspace.folder.join(name)).unwrap()
}

#[test]
fn saving_keeps_comments_order_line_ends_and_a_byte_order_mark() {
    for as_saved in [str::to_owned, |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let (folder, mut workspace) = opened(&as_saved(SPEC));
        workspace.apply(SWORD.set("grip", number(0.123_456)));
        workspace.apply(SWORD.set("stretch.to", number(1.2)).and("stretch.span", Some(numbers([0.3, 0.8]))));
        workspace.apply(SWORD.set("stow.offset", numbers(Vec3::Y * 0.05)));
        assert_eq!(fs::read_to_string(folder.path().join("sword.haft.toml")).unwrap(), as_saved(SPEC));

        let added = "stretch = { to = 1.2, span = [0.3, 0.8] }\n\n[stow]\noffset = [0.0, 0.05, 0.0]\n";
        assert_eq!(saved(&mut workspace, "sword.haft.toml"), as_saved(&(SPEC.replace("0.1 #", "0.1235 #") + added)));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "nothing else is written");
        assert_eq!(Workspace::open(folder.path()).unwrap().entries[0].spec.as_ref().unwrap().stow.offset.y, 0.05);
    }
}

#[test]
fn a_comment_above_a_key_outlives_it() {
    let (_folder, mut workspace) = opened(SPEC);
    workspace.apply(SWORD.reset("grip"));
    assert!(saved(&mut workspace, "sword.haft.toml").ends_with("\"sword.glb\"\n# Too low?\n# was 0.2\nlength = 1\n"));
    workspace.apply(SWORD.reset("length"));
    assert!(saved(&mut workspace, "sword.haft.toml").ends_with("\"sword.glb\"\n# Too low?\n# was 0.2\n"));
}

#[test]
fn a_drag_is_one_step_to_undo_even_after_saving() {
    let (_folder, mut workspace) = opened(SPEC);
    [0.2, 0.3, 0.4].into_iter().for_each(|share| workspace.apply(SWORD.set("grip", number(share))));
    workspace.end_gesture();
    workspace.apply(SWORD.set("triangles", 900));
    let both = saved(&mut workspace, "sword.haft.toml");
    assert_eq!([workspace.undo(), workspace.undo(), workspace.undo()], [Some(SWORD), Some(SWORD), None]);
    assert_eq!(saved(&mut workspace, "sword.haft.toml"), SPEC);
    while workspace.redo().is_some() {}
    assert_eq!(saved(&mut workspace, "sword.haft.toml"), both);
}

#[test]
fn flipping_reverses_the_measured_axis_and_flipping_again_restores_it() {
    let (_folder, mut workspace) = opened(SPEC);
    let mut built = Item::new("sword", Kind::Blade, Grip::new(0.03, 0.03, 0.1));
    built.source_to_item = Mat4::from_scale(Vec3::splat(0.01)) * Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2);
    for (key, line) in
        [("tip", "tip = [-1.0, 0.0, 0.0]"), ("tip", "tip = [1.0, 0.0, 0.0]"), ("side", "side = [0.0, 0.0, -1.0]")]
    {
        let flip = Edit::flip(0, key, workspace.entries[0].spec.as_ref().unwrap(), &built);
        workspace.apply(flip);
        assert!(saved(&mut workspace, "sword.haft.toml").contains(line), "{line}");
    }
}

#[test]
fn a_doubts_line_is_written_as_it_is_shown_and_replaces_the_last() {
    let (_folder, mut workspace) = opened(SPEC);
    for line in ["tip = \"-y\"", "tip = [0.707, 0.707, 0.000]", "grip = 0.310"] {
        workspace.apply(SWORD.write_line(line).unwrap());
        let text = saved(&mut workspace, "sword.haft.toml");
        assert!(text.contains(line) && text.matches("tip =").count() == 1, "{text}");
        assert!(workspace.entries[0].spec.is_ok());
    }
}

#[test]
fn poses_and_layers_are_saved_as_a_game_loads_them() {
    let (_folder, mut workspace) = opened(SPEC);
    let aim = Placement::new(Vec3::new(-0.16, 0.05, 0.1), Quat::IDENTITY);
    workspace.apply(Edit::store_pose(0, "aim", aim));
    workspace.apply(File::Pose(0).set("sway.limit", number(2.5)));
    let pose = PoseFile::from_toml(&saved(&mut workspace, "sword.pose.toml")).unwrap().0;
    assert_eq!((pose.aim, pose.hip, pose.sway.limit), (Some(aim), arms_pose().hip, 2.5));

    workspace.apply(Edit::name_layer(31, Some("viewmodel"), Some("v1.0 \"arms\"")));
    workspace.apply(File::Project.reset("viewmodel.layer"));
    let project = ProjectFile::from_toml(&saved(&mut workspace, "project.toml")).unwrap();
    assert_eq!(
        (project.layer("v1.0 \"arms\""), project.layer("viewmodel"), project.viewmodel.layer),
        (Some(31), None, None)
    );
}

#[test]
fn a_model_becomes_an_item_under_a_free_name() {
    let (folder, mut workspace) = opened(SPEC);
    assert_eq!(workspace.add_model(&folder.path().join("raw/Sword.FBX")), Ok(1));
    assert_eq!(workspace.add_model(&folder.path().join("war axe.obj")), Ok(2));
    assert_eq!(saved(&mut workspace, "Sword_2.haft.toml"), "source = \"raw/Sword.FBX\"\nkind = \"blade\"\n");
    assert_eq!(saved(&mut workspace, "war axe.haft.toml"), "source = \"war axe.obj\"\nkind = \"hafted\"\n");
}

#[test]
fn another_programs_change_is_followed_or_else_reported() {
    let (folder, mut workspace) = opened(SPEC);
    let path = folder.path().join("sword.haft.toml");
    fs::write(&path, SPEC.replace("blade", "staff")).unwrap();
    workspace.follow_disk();
    assert_eq!(workspace.entries[0].kind(), Some(Kind::Staff));

    workspace.apply(SWORD.set("triangles", 900));
    assert!(workspace.conflicts().is_empty());
    fs::write(&path, SPEC).unwrap();
    workspace.follow_disk();
    assert!(workspace.entries[0].spec_file.text.contains("900"));
    assert_eq!(workspace.conflicts(), [path]);
}

#[test]
fn edits_survive_an_end_that_could_not_ask_and_a_save_that_fails() {
    let (folder, mut workspace) = opened(SPEC);
    let path = folder.path().join("sword.haft.toml");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    workspace.apply(SWORD.set("triangles", 900));
    assert!(workspace.save().unwrap_err().contains("sword.haft.toml: it is read-only"));
    drop(workspace);
    assert_eq!(fs::read_to_string(path).unwrap(), SPEC);
    assert!(fs::read_to_string(folder.path().join("sword.haft.toml.unsaved")).unwrap().contains("triangles = 900"));
}

#[test]
fn two_items_with_one_name_are_both_named() {
    let (folder, _workspace) = opened(SPEC);
    fs::create_dir(folder.path().join("old")).unwrap();
    fs::write(folder.path().join("old/Sword.haft.toml"), SPEC).unwrap();
    let error = Workspace::open(folder.path()).err().unwrap();
    assert!(error.contains("Sword.haft.toml and") && error.contains("sword.haft.toml are both"), "{error}");
}
