//! What a written GLB says again of the file that its model came from.

use glam::Vec3;
use haft_io::{Content, Glb, Image};
use serde_json::json;

use crate::samples::*;

#[test]
fn extensions_variants_credit_and_image_bytes_come_through() {
    let coat = json!({ "clearcoatFactor": 0.7, "clearcoatTexture": { "index": 0, "texCoord": 1 } });
    let mappings = json!({ "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [0] }] } });
    let signed = Image::from_fn(2, 2, |_, _| [9; 4]).to_signed_png("the artist's own");
    let changes = json!({
        "asset": { "version": "2.0", "copyright": "CC0" },
        "extensions": { "KHR_materials_variants": { "variants": [{ "name": "gold" }] } },
        "materials": [{ "extensions": { "KHR_materials_clearcoat": coat } }, { "name": "gilt" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "_WIND": 0 }, "material": 0, "extensions": mappings }] }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "coat.png" }],
    });
    let glb = Glb::new("a", &plain_gltf(changes, &[("coat.png", &signed)]).unwrap().model).into_bytes();
    assert!(glb.windows(signed.len()).any(|bytes| bytes == signed));

    let written = document(&glb);
    let primitive = &written["meshes"][0]["primitives"][0];
    assert_eq!(written["materials"][0]["extensions"]["KHR_materials_clearcoat"], coat);
    assert_eq!((&written["asset"]["copyright"], &written["images"][0]["name"]), (&json!("CC0"), &json!("coat")));
    assert_eq!(primitive["extensions"], mappings);
    assert_eq!(written["extensionsUsed"], json!(["KHR_materials_clearcoat", "KHR_materials_variants"]));
    // The specification wants every set of UVs that a material reads.
    assert!(["_WIND", "TEXCOORD_0", "TEXCOORD_1"].iter().all(|name| primitive["attributes"][name].is_u64()));
}

#[test]
fn a_normal_with_no_direction_is_written_as_its_face_s() {
    let mut model = triangle();
    model.parts[0].normals = vec![Vec3::ZERO, Vec3::NAN, Vec3::Z * 3.0];
    let written = read(&[("a.glb", &Glb::new("a", &model).into_bytes())]).unwrap().model;
    assert_eq!(written.parts[0].normals, [Vec3::Z; 3]);
}

#[test]
fn unlabelled_colour_differs_from_colour_only_in_its_header() {
    let chequer = Image::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let [labelled, unlabelled] = [Content::Colour, Content::UnlabelledColour].map(|content| chequer.to_ktx2(content));
    let [labelled, unlabelled] = [&labelled, &unlabelled].map(|file| ktx2::Reader::new(file).unwrap());
    assert_eq!(unlabelled.header().format, Some(ktx2::Format::BC7_UNORM_BLOCK));
    assert!(labelled.levels().zip(unlabelled.levels()).all(|(a, b)| a.data == b.data));
}
