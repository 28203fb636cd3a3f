//! FBX, PLY and STL, and what every text format shares.

use glam::{Vec3, Vec4};

use crate::samples::{CORNERS, PLY, STL, corners, fbx, read};

#[test]
fn a_metre_rod_in_fbx_is_a_metre_wherever_its_unit_is_kept() {
    for text in [fbx(1.0, 100.0, 1.0), fbx(1.0, 1.0, 100.0), fbx(100.0, 1.0, 1.0)] {
        let part = &read(&[("rod.fbx", text.as_bytes())]).unwrap().model.parts[0];
        assert!(corners(part)[2].abs_diff_eq(Vec3::Y, 1e-5), "{:?}", corners(part));
    }
}

#[test]
fn ply_colours_are_srgb_and_stl_is_read() {
    let [ply, stl] =
        [("a.ply", PLY), ("a.stl", STL)].map(|(name, text)| read(&[(name, text.as_bytes())]).unwrap().model);
    assert_eq!([corners(&ply.parts[0]), corners(&stl.parts[0])], [CORNERS; 2]);
    assert!((ply.parts[0].colours[0].x - 0.5).abs() < 0.01);
}

#[test]
fn a_binary_stl_may_start_as_a_text_one_does() {
    // A count of ten is also a line feed.
    let facet = [&[0; 12], bytemuck::cast_slice(&CORNERS), &[0; 2][..]].concat();
    let file = [format!("{:80}", "solid Part1").as_bytes(), &10_u32.to_le_bytes(), &facet.repeat(10)].concat();
    assert_eq!(read(&[("a.stl", &file)]).unwrap().model.triangle_count(), 10);
}

#[test]
fn text_saved_on_windows_reads_as_a_clean_file() {
    // With a byte-order mark, CRLF, and in place of `@` an accent in Latin-1.
    let saved = |text: &str| {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        Vec::from_iter(text.bytes().map(|byte| if byte == b'@' { 0xE9 } else { byte }))
    };
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nmtllib a.mtl\nusemtl @p@e\no @p@e\nf 1 2 3\n";
    for (name, text) in [
        ("a.obj", obj.to_owned()),
        ("a.ply", PLY.replace("element vertex", "comment @p@e\nelement vertex")),
        ("a.stl", STL.replace("solid a", "solid @p@e")),
        ("a.fbx", fbx(100.0, 1.0, 1.0).replace("rod", "@p@e")),
    ] {
        let model = read(&[(name, &saved(&text)), ("a.mtl", &saved("newmtl @p@e\nKd 1 0 0\n"))]).unwrap().model;
        assert_eq!(corners(&model.parts[0]), CORNERS, "{name}");
        assert!(name != "a.obj" || model.materials[0].colour == Vec4::new(1.0, 0.0, 0.0, 1.0));
    }
}
