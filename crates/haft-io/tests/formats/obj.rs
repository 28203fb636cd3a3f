//! OBJ, its material files and their textures.

use glam::{Vec3, Vec4};
use haft_io::Import;

use crate::samples::{OBJ, read, red};

#[test]
fn an_obj_finds_a_texture_named_by_another_machine_s_path() {
    let materials = b"newmtl paint\nKd 0.5 0.5 0.5\nmap_Kd C:\\Users\\artist\\Paint.PNG\n";
    let Import { model, warnings, .. } =
        read(&[("a.obj", OBJ.as_bytes()), ("a.mtl", materials), ("textures/paint.png", &red())]).unwrap();
    assert_eq!((model.triangle_count(), model.parts[0].uv_sets[0][0].y, warnings.len()), (2, 0.75, 0));
    assert_eq!((model.materials[0].colour, model.images[0].texels[0]), (Vec4::ONE, [255, 0, 0, 255]));
}

#[test]
fn an_obj_without_its_materials_says_so() {
    assert!(read(&[("a.obj", OBJ.as_bytes())]).unwrap().warnings[0].contains("`a.mtl`"));
    for materials in ["newmtl other\nKd 1 0 0\n", ""] {
        assert!(
            read(&[("a.obj", OBJ.as_bytes()), ("a.mtl", materials.as_bytes())]).unwrap().warnings[0]
                .contains("`paint`")
        );
    }
}

#[test]
fn files_that_an_obj_names_in_latin_1_or_in_quotes_are_found() {
    let obj = [b"mtllib \xE9p\xE9e.mtl", OBJ.strip_prefix("mtllib a.mtl").unwrap().as_bytes()].concat();
    let materials = b"newmtl paint\nmap_Kd \"vieille \xE9p\xE9e.png\"\n";
    let import = read(&[("a.obj", &obj), ("épée.mtl", materials), ("vieille épée.png", &red())]).unwrap();
    assert_eq!((import.warnings, import.model.images[0].texels[0]), (vec![], [255, 0, 0, 255]));
}

#[test]
fn an_obj_reads_every_material_file_that_it_names_with_keywords_in_any_case() {
    let obj = OBJ.replace("a.mtl", "b.mtl old paint.mtl");
    let paint = b"NEWMTL\tpaint\r\n  map_kd a.png\r\nke 0 1 0";
    let files = [("a.obj", obj.as_bytes()), ("b.mtl", b"newmtl other"), ("old paint.mtl", paint), ("a.png", &red())];
    let Import { model, warnings, .. } = read(&files).unwrap();
    let material = &model.materials[model.parts[0].material];
    assert_eq!((warnings, material.colour_map.is_some(), material.emission), (vec![], true, Vec3::Y));
}

#[test]
fn materials_numbered_as_3ds_max_does_stay_apart() {
    let faces = "usemtl Material #1\nf 1 2 3\nusemtl Material #2\nf 1 3 4\nusemtl plain # a comment\nf 2 3 4\n";
    let obj = format!("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0 #4\n{faces}");
    let materials = b"newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 1 0\nnewmtl plain # blue\nKd 0 0 1\n";
    let Import { model, warnings, .. } = read(&[("a.obj", obj.as_bytes()), ("a.mtl", materials)]).unwrap();
    let colours = Vec::from_iter(model.parts.iter().map(|part| model.materials[part.material].colour.truncate()));
    assert_eq!((warnings, colours), (vec![], Vec3::AXES.to_vec()));
}

#[test]
fn a_jpeg_that_is_cut_short_is_a_warning() {
    let picture = image::RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8, 0, 0].into());
    let mut jpeg = Vec::new();
    picture.write_with_encoder(image::codecs::jpeg::JpegEncoder::new(&mut jpeg)).unwrap();
    // A comment that holds an end marker, as a thumbnail does.
    jpeg.splice(2..2, *b"\xFF\xFE\x00\x04\xFF\xD9");
    let materials = b"newmtl paint\nmap_Kd a.jpg";
    let warnings =
        |jpeg: &[u8]| read(&[("a.obj", OBJ.as_bytes()), ("a.mtl", materials), ("a.jpg", jpeg)]).unwrap().warnings;
    assert_eq!(warnings(&[&jpeg, &b"trailer"[..]].concat()), [""; 0]);
    assert!(warnings(&jpeg[..jpeg.len() - 200])[0].contains("`a.jpg` was left out: it is cut short"));
}

#[test]
fn a_texture_with_no_uvs_to_read_it_by_is_a_warning() {
    let obj = "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let import = read(&[("a.obj", obj.as_bytes()), ("a.mtl", b"newmtl paint\nmap_Kd a.png\n"), ("a.png", &red())]);
    assert!(import.unwrap().warnings[0].contains("UVs"));
}
