//! What each format's materials mean.

use glam::Vec2;
use haft_io::{Alpha, Image, Map, MapRole, Material, Model};
use serde_json::json;

use crate::samples::*;

fn grey(value: u8) -> Vec<u8> {
    Image::from_fn(4, 4, |_, _| [value, value, value, 255]).to_png()
}

/// `lines` may name `map.png`.
fn with_mtl(lines: &str, map: &[u8]) -> (Material, Model) {
    let mtl = format!("newmtl paint\n{lines}\n");
    let model = read(&[("a.obj", OBJ.as_bytes()), ("a.mtl", mtl.as_bytes()), ("map.png", map)]).unwrap().model;
    (model.materials[model.parts[0].material].clone(), model)
}

/// From 0 to 100.
fn percent(model: &Model, factor: f32, map: Option<Map>) -> u32 {
    let texel = map.map_or(255, |map| model.images[map.image].texels[0][map.channel]);
    (factor * f32::from(texel) / 2.55).round() as u32
}

#[test]
fn roughness_and_metal_come_from_whichever_slot_an_mtl_has_them_in() {
    for (lines, wanted) in [
        ("Pr 0.3\nPm 1\nNs 900", [30, 100]),
        ("Ns 250", [50, 0]),
        ("Pr 0.9\nmap_Pr map.png\nmap_Pm map.png", [20, 20]),
        ("map_Ns map.png", [80, 0]),
        ("# Blender 4.2 MTL File\nmap_Ns map.png\nmap_refl map.png", [20, 20]),
    ] {
        let (it, model) = with_mtl(lines, &grey(51));
        let found = [percent(&model, it.roughness, it.roughness_map), percent(&model, it.metalness, it.metalness_map)];
        assert_eq!(found, wanted, "{lines}");
    }
}

#[test]
fn opacity_is_a_number_its_opposite_or_a_map() {
    for (lines, wanted) in [("d 0.4", 40), ("Tr 0.4", 60), ("map_d map.png", 20)] {
        let (it, model) = with_mtl(lines, &grey(51));
        assert_eq!((percent(&model, it.colour.w, it.opacity_map), it.alpha), (wanted, Alpha::Blend), "{lines}");
    }
    let stencil = Image::from_fn(4, 4, |x, _| [9, 9, 9, if x < 2 { 0 } else { 255 }]).to_png();
    assert_eq!(with_mtl("map_d map.png", &stencil).0.alpha, Alpha::Mask(0.5));
    assert_eq!(with_mtl("d 1\nTr 1", &[]).0.alpha, Alpha::Opaque);
}

#[test]
fn a_bump_map_is_heights_if_it_is_grey_and_normals_if_it_is_not() {
    let middle = |map: Image| {
        let (it, model) = with_mtl("bump -bm 0.5 map.png", &map.to_png());
        assert_eq!(it.normal_scale, 0.5);
        model.images[it.normal_map.unwrap().image].texels[32 * 64 + 32]
    };
    let [x, y, z, _] = middle(Image::from_fn(64, 64, |x, _| if x < 32 { [0, 0, 0, 255] } else { [255; 4] }));
    assert!(x < 120 && y == 128 && z > 240, "{x} {y} {z}");
    assert_eq!(middle(Image::from_fn(64, 64, |_, _| [100, 150, 250, 255])), [100, 150, 250, 255]);
}

#[test]
fn a_map_s_scale_and_offset_move_it() {
    let map = with_mtl("map_Kd -s 2 3 1 -o 0.25 0.5 0 map.png", &red()).0.colour_map.unwrap();
    // The file's V runs up, so its (0.5, 0.25) is read at (1.25, 1.25).
    assert!(map.image_from_uv.transform_point2(Vec2::new(0.5, 0.75)).abs_diff_eq(Vec2::new(1.25, -0.25), 1e-5));
}

#[test]
fn an_fbx_map_that_is_switched_off_is_not_read() {
    let colour_map = |is_on: u8| {
        let objects = format!(
            " Material: 3, \"Material::paint\", \"\" {{\n Properties70: {{\n\
              P: \"3dsMax|ClassIDa\", \"int\", \"Integer\", \"\",1030429932\n\
              P: \"3dsMax|ClassIDb\", \"int\", \"Integer\", \"\",-559038463\n\
              P: \"3dsMax|Parameters|base_color\", \"ColorAndAlpha\", \"\", \"A\",0,0,1,1\n\
              P: \"3dsMax|Parameters|base_color_map_on\", \"Bool\", \"\", \"A\",{is_on}\n }}\n }}\n\
              Texture: 4, \"Texture::map\", \"\" {{\n RelativeFilename: \"map.png\"\n }}\n"
        );
        let file = fbx_with(&objects, " C: \"OO\",3,2\n C: \"OP\",4,3,\"3dsMax|Parameters|base_color_map\"\n");
        read(&[("a.fbx", file.as_bytes()), ("map.png", &red())]).unwrap().model.materials[0].colour_map
    };
    assert!(colour_map(1).is_some() && colour_map(0).is_none());
}

#[test]
fn gltf_glass_and_unlit_materials_are_known_for_what_they_are() {
    let extensions = json!({ "KHR_materials_transmission": { "transmissionFactor": 0.5 }, "KHR_materials_unlit": {} });
    let model = plain_gltf(json!({ "materials": [{ "extensions": extensions }] }), &[]).unwrap().model;
    assert!(model.materials[0].transmission == 0.5 && model.materials[0].unlit);
}

#[test]
fn loose_maps_are_packed_as_gltf_has_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut model = triangle();
    let unity = Image::from_fn(2, 2, |_, _| [200, 0, 0, 55]).to_png();
    for (role, file) in [(MapRole::MetalGloss, unity), (MapRole::Colour, red()), (MapRole::Opacity, grey(99))] {
        std::fs::write(folder.path().join("map.png"), file).unwrap();
        model.add_map(&folder.path().join("map.png"), role, &[0]).unwrap();
    }
    model.pack_maps();
    let texel = |map: Option<Map>| model.images[map.unwrap().image].texels[0];
    assert_eq!(texel(model.materials[0].colour_map), [255, 0, 0, 99]);
    assert_eq!(texel(model.materials[0].roughness_map)[1..3], [200, 200]);
}
