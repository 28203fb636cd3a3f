//! Faces, and their colours.

use glam::{Vec3, Vec4};
use haft_io::Model;

use crate::samples::*;

/// Three square metres. A fan from its first corner would cover the notch.
const ELL: [[u8; 2]; 6] = [[2, 1], [1, 1], [1, 2], [0, 2], [0, 0], [2, 0]];

fn model(name: &str, file: impl AsRef<[u8]>) -> Model {
    read(&[(name, file.as_ref())]).unwrap().model
}

fn binary_stl(header: &[u8], count: u32, spare: u16) -> Vec<u8> {
    let mut file = header.to_vec();
    file.resize(80, b' ');
    [&file, &count.to_le_bytes()[..], &[0; 12], bytemuck::cast_slice(&CORNERS), &spare.to_le_bytes()].concat()
}

#[test]
fn a_concave_face_keeps_its_notch_in_every_format() {
    let lines = |prefix: &str| String::from_iter(ELL.map(|[x, y]| format!("{prefix}{x} {y} 0\n")));
    let header = "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty float z\n\
                  element face 1\nproperty list uchar int vertex_indices\nend_header\n";
    for (name, file) in [
        ("a.obj", format!("{}f 1 2 3 4 5 6\n", lines("v "))),
        ("a.ply", format!("{header}{}6 0 1 2 3 4 5\n", lines(""))),
        ("a.stl", format!("solid\nfacet normal 0 0 1\nouter loop\n{}endloop\nendfacet\nendsolid\n", lines("vertex "))),
    ] {
        let part = model(name, file).parts.remove(0);
        let corners = part.triangles.iter().map(|corners| corners.map(|it| part.positions[it as usize]));
        let areas = Vec::from_iter(corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0));
        assert!(areas.iter().all(|&area| area >= 0.0) && areas.iter().sum::<f32>() == 3.0, "{name}: {areas:?}");
    }
}

#[test]
fn stl_is_read_in_all_its_spellings() {
    for text in [
        STL.to_uppercase(),
        STL.replace('\n', "\r"),
        STL.replace('\n', " "),
        STL.replace(' ', "\t").replace("solid\ta", "solid"),
        STL.replace("vertex 1 ", "vertex 1.0D+00 "),
        STL.replace("vertex 1 ", "vertex 1,000 "),
        STL.replace("endsolid a\n", ""),
        STL.replace("normal 0 0 1", "normal nan nan nan"),
    ] {
        assert_eq!(corners(&model("a.stl", &text).parts[0]), CORNERS, "{text}");
    }
    assert_eq!(model("a.stl", STL.repeat(2)).triangle_count(), 2);
    assert_eq!(corners(&model("a.stl", binary_stl(b"streamed", 0, 0)).parts[0]), CORNERS);
}

#[test]
fn a_colour_on_a_face_or_a_vertex_is_read_in_every_format_that_has_one() {
    let by_face = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
                   element face 1\nproperty list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\n\
                   property uchar blue\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 255 0 0\n";
    let by_vertex =
        |red: &str| format!("v 0 0 0 {red} 0 0\nv 1 0 0 {red} 0 0\nv 0 1 0 {red} 0 0\nf 1 2 3\n").into_bytes();
    for (name, file) in [
        ("face.ply", by_face.into()),
        ("viscam.stl", binary_stl(b"", 1, 0x8000 | 31 << 10)),
        ("magics.stl", binary_stl(b"COLOR=\x10\x10\xFF\xFF", 1, 31)),
        ("magics_default.stl", binary_stl(b"COLOR=\xFF\0\0\xFF", 1, 0x8000)),
        ("shares.obj", by_vertex("1")),
        ("bytes.obj", by_vertex("255")),
    ] {
        let model = model(name, file);
        let shown = model.parts[0].colours[2] * model.materials[0].colour;
        assert!(shown.abs_diff_eq(Vec4::from((Vec3::X, 1.0)), 1e-3), "{name}: {shown}");
    }
}
