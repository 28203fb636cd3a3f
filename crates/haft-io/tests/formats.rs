//! Each format, as small files written here.

use std::fs;
use std::path::Path;

use glam::{Vec2, Vec3, Vec4, vec3};
use haft_io::{Bone, Glb, Image, Import, Influence, Material, Model, Part};
use serde_json::{Value, json};

const CORNERS: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y];

/// Writes the files in a scratch folder, and reads the first.
fn read(files: &[(&str, &[u8])]) -> Result<Import, haft_io::Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    haft_io::read(&folder.path().join(files[0].0))
}

fn corners(part: &Part) -> [Vec3; 3] {
    part.triangles[0].map(|corner| part.positions[corner as usize])
}

fn red() -> Vec<u8> {
    Image::from_fn(2, 2, |_, _| [255, 0, 0, 255]).to_png()
}

/// One triangle whose positions are `data.bin`, with `changes` laid over the document's top level.
fn gltf(changes: Value, data: &[u8], others: &[(&str, &[u8])]) -> Result<Import, haft_io::Error> {
    let mut document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "materials": [{}],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "accessors": [{ "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126 }],
        "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        "buffers": [{ "uri": "data.bin", "byteLength": data.len() }],
    });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    read(&[&[("model.gltf", document.to_string().as_bytes()), ("data.bin", data)], others].concat())
}

fn plain_gltf(changes: Value, others: &[(&str, &[u8])]) -> Result<Import, haft_io::Error> {
    gltf(changes, bytemuck::cast_slice(&CORNERS), others)
}

#[test]
fn a_mirrored_node_keeps_its_faces_outwards_and_its_parents_names() {
    let nodes =
        json!([{ "name": "rack", "translation": [0, 0, 5], "children": [1] }, { "mesh": 0, "scale": [-2, 1, 1] }]);
    let part = &plain_gltf(json!({ "nodes": nodes }), &[]).unwrap().model.parts[0];
    assert_eq!(corners(part), [vec3(0.0, 0.0, 5.0), vec3(0.0, 1.0, 5.0), vec3(-2.0, 0.0, 5.0)]);
    assert_eq!(part.names, ["rack"]);
}

#[test]
fn quantised_positions_in_a_meshopt_stream_are_decoded() {
    let stream = meshopt::encode_vertex_buffer(&[[0_i16; 4], [32767, 0, 0, 0], [0, 32767, 0, 0]]).unwrap();
    let compression =
        json!({ "buffer": 0, "byteLength": stream.len(), "byteStride": 8, "count": 3, "mode": "ATTRIBUTES" });
    let changes = json!({
        "extensionsUsed": ["EXT_meshopt_compression", "KHR_mesh_quantization"],
        "extensionsRequired": ["EXT_meshopt_compression", "KHR_mesh_quantization"],
        "accessors": [{ "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5122, "normalized": true }],
        "bufferViews": [{ "buffer": 1, "byteLength": 24, "byteStride": 8, "extensions": { "EXT_meshopt_compression": compression } }],
        "buffers": [
            { "uri": "data.bin", "byteLength": stream.len() },
            { "byteLength": 24, "extensions": { "EXT_meshopt_compression": { "fallback": true } } },
        ],
    });
    assert_eq!(corners(&gltf(changes, &stream, &[]).unwrap().model.parts[0]), CORNERS);
}

#[test]
fn a_draco_primitive_is_decoded() {
    // `CORNERS`, compressed by Google's own encoder.
    let bytes = include_bytes!("draco_triangle.glb");
    let found = corners(&read(&[("a.GLB", bytes)]).unwrap().model.parts[0]);
    assert!(CORNERS.iter().all(|corner| found.iter().any(|found| found.distance(*corner) < 1e-3)));
}

#[test]
fn a_webp_texture_is_read_through_its_transform() {
    let mut webp = Vec::new();
    image::codecs::webp::WebPEncoder::new_lossless(&mut webp)
        .encode(&[0, 255, 0], 1, 1, image::ExtendedColorType::Rgb8)
        .unwrap();
    let transform = json!({ "offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 2] });
    let diffuse = json!({ "diffuseTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } }, "glossinessFactor": 0.25 });
    let changes = json!({
        "materials": [{ "extensions": { "KHR_materials_pbrSpecularGlossiness": diffuse } }],
        "textures": [{ "extensions": { "EXT_texture_webp": { "source": 0 } } }],
        "images": [{ "uri": "my%20maps/green.webp" }],
    });
    let model = plain_gltf(changes, &[("my maps/green.webp", &webp)]).unwrap().model;
    let (material, map) = (&model.materials[0], model.materials[0].colour_map.unwrap());
    assert_eq!(model.images[map.image].texels, [[0, 255, 0, 255]]);
    assert!(map.image_from_uv.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(0.5, -2.0), 1e-5));
    assert_eq!(material.specular_glossiness.as_ref().unwrap().factor.w, 0.25);
}

#[test]
fn a_missing_or_unreadable_texture_is_a_warning_that_names_it() {
    let changes = json!({
        "materials": [{ "normalTexture": { "index": 0 }, "pbrMetallicRoughness": { "metallicRoughnessTexture": { "index": 1 } } }],
        "textures": [{ "source": 0 }, { "source": 1 }],
        "images": [{ "uri": "gone.png" }, { "uri": "torn.png" }],
    });
    let Import { model, warnings, .. } = plain_gltf(changes, &[("torn.png", &red()[..30])]).unwrap();
    assert!(warnings[0].contains("`gone.png`") && warnings[1].contains("`torn.png`"), "{warnings:?}");
    assert_eq!((model.materials[0].normal_map, model.materials[0].metalness), (None, 0.0));
}

fn triangle() -> Model {
    Model::new(vec![Part::new(CORNERS.to_vec(), vec![[0, 1, 2]])], vec![Material::default()])
}

#[test]
fn a_skin_at_rest_is_where_its_bones_put_it() {
    let mut model = triangle();
    model.bones = vec![Bone::new("root", None, Vec3::ZERO), Bone::new("tip", Some(0), Vec3::Z * 7.0)];
    model.parts[0].influences =
        [0, 0, 1].map(|bone| Influence { bones: [bone, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] }).to_vec();
    let mut bytes = Glb::new("a", &model).into_bytes();
    let seven = bytes.windows(4).position(|text| text == b"7.0]").unwrap();
    bytes[seven] = b'9';
    let model = read(&[("a.glb", &bytes)]).unwrap().model;
    assert_eq!(corners(&model.parts[0]), [Vec3::ZERO, Vec3::X, vec3(0.0, 1.0, 2.0)]);
    assert_eq!((model.bones[1].name.as_str(), model.bones[1].parent), ("tip", Some(0)));
}

fn fbx(centimetres_in_a_unit: f32, node_scale: f32, length: f32) -> String {
    format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\n FBXVersion: 7400\n}}\n\
         GlobalSettings: {{\n Properties70: {{\n  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",{centimetres_in_a_unit}\n }}\n}}\n\
         Objects: {{\n Geometry: 1, \"Geometry::rod\", \"Mesh\" {{\n  Vertices: *9 {{\n   a: 0,0,0,1,0,0,0,{length},0\n  }}\n\
           PolygonVertexIndex: *3 {{\n   a: 0,1,-3\n  }}\n }}\n\
          Model: 2, \"Model::rod\", \"Mesh\" {{\n  Properties70: {{\n\
            P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",{node_scale},{node_scale},{node_scale}\n  }}\n }}\n}}\n\
         Connections: {{\n C: \"OO\",2,0\n C: \"OO\",1,2\n}}\n"
    )
}

#[test]
fn a_metre_rod_in_fbx_is_a_metre_wherever_its_unit_is_kept() {
    for text in [fbx(1.0, 100.0, 1.0), fbx(1.0, 1.0, 100.0), fbx(100.0, 1.0, 1.0)] {
        let part = &read(&[("rod.fbx", text.as_bytes())]).unwrap().model.parts[0];
        assert!(corners(part)[2].abs_diff_eq(Vec3::Y, 1e-5), "{:?}", corners(part));
    }
}

const OBJ: &str =
    "mtllib a.mtl\r\nusemtl paint\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nvt 0 0.25\r\nf 1/1 2/1 3/1 4/1\r\n";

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

const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\n\
                   property uchar green\nproperty uchar blue\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
                   0 0 0 188 0 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n";
const STL: &str = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n";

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

#[test]
fn a_bad_file_gets_an_error_that_names_it_and_the_cause() {
    let text = |name, text: &str| read(&[(name, text.as_bytes())]);
    let huge = json!([{ "count": 3_000_000_000_u64, "type": "VEC3", "componentType": 5126 }]);
    for (result, cause) in [
        (text("a.glb", ""), "empty"),
        (text("a.fbx", "version https://git-lfs.github.com/spec/v1\n"), "LFS"),
        (plain_gltf(json!({}), &[("data.bin", b"version https://git-lfs.github.com/spec/v1\n")]), "git lfs pull"),
        (text("a.glb", STL), "bad glTF"),
        (read(&[("a.obj", &skinned_and_textured())]), "is a `.glb` file"),
        (text("a.obj", "v 0,5 0 0\n"), "numbers"),
        (plain_gltf(json!({ "materials": [{ "emissiveFactor": [1e39, 0, 0] }] }), &[]), "material"),
        (
            plain_gltf(
                json!({ "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 9 }] }] }),
                &[],
            ),
            "material",
        ),
        (text("a.obj", "v 0 0 0 nan 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n"), "colour"),
        (text("a.blend", "BLENDER"), "not a format"),
        (text("a.obj", "v 0 0 0\n"), "no faces"),
        (text("a.ply", &PLY.replace("3 0 1 2", "3 0 1 7")), "vertex 7"),
        (gltf(json!({}), bytemuck::cast_slice(&[Vec3::NAN; 3]), &[]), "NaN"),
        (plain_gltf(json!({ "nodes": [{ "mesh": 0, "children": [0] }] }), &[]), "cycle"),
        (plain_gltf(json!({ "accessors": huge }), &[]), "the limit is"),
        (plain_gltf(json!({ "buffers": [{ "uri": "lost.bin", "byteLength": 36 }] }), &[]), "lost.bin"),
    ] {
        let error = result.unwrap_err();
        assert!(error.cause.contains(cause) && error.path.extension().is_some(), "{error} does not say {cause}");
    }
}

#[test]
fn input_past_a_limit_is_refused_before_it_is_read() {
    let chain = (0..600).map(|node| if node < 599 { json!({ "children": [node + 1] }) } else { json!({ "mesh": 0 }) });
    let instances = json!({
        "scenes": [{ "nodes": Vec::from_iter(0..200) }],
        "nodes": vec![json!({ "mesh": 0 }); 200],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [{ "count": 1_000_000, "type": "VEC3", "componentType": 5126 }, { "count": 3, "type": "SCALAR", "componentType": 5125 }],
    });
    let vast = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    vast.as_file().set_len(5 << 30).unwrap();
    for result in [
        plain_gltf(json!({ "nodes": Vec::from_iter(chain) }), &[]),
        plain_gltf(instances, &[]),
        read(&[("a.ply", PLY.replace("face 1", "face 900000000").as_bytes())]),
        haft_io::read(vast.path()),
    ] {
        let error = result.unwrap_err();
        assert!(["limit", "more than 512"].iter().any(|words| error.cause.contains(words)), "{error}");
    }
    assert!(read(&[("a.ply", PLY.replace("vertex 3", "vertex 900000000000").as_bytes())]).is_err());

    // The header of a TGA, with no picture after it.
    let header = |side: u16| [&[0, 0, 2][..], &[0; 9], &side.to_le_bytes(), &side.to_le_bytes(), &[32, 0]].concat();
    let textured = |count: usize| {
        let materials = (0..count).map(|number| format!("newmtl m{number}\nmap_Kd {number}.tga\n")).collect::<String>();
        let faces = (0..count).map(|number| format!("usemtl m{number}\nf 1/1 2/1 3/1\n")).collect::<String>();
        (materials, OBJ.to_owned() + &faces)
    };
    for (count, side) in [(1, 20_000), (9, 16_384)] {
        let ((materials, model), header) = (textured(count), header(side));
        let names = Vec::from_iter((0..count).map(|number| format!("{number}.tga")));
        let files = [("a.obj", model.as_bytes()), ("a.mtl", materials.as_bytes())];
        let files = Vec::from_iter(files.into_iter().chain(names.iter().map(|name| (name.as_str(), &header[..]))));
        let warnings = read(&files).unwrap().warnings;
        assert!(warnings.last().unwrap().contains("limit"), "{warnings:?}");
    }
}

/// Damages a file in 1,500 seeded ways, and returns how many of them `is_refused`.
fn refusals(sound: &[u8], is_refused: impl Fn(&[u8]) -> bool) -> usize {
    assert!(!is_refused(sound));
    let mut random = fastrand::Rng::with_seed(0);
    let damaged = |_| {
        let (mut bytes, place) = (sound.to_vec(), random.usize(..sound.len()));
        match random.u8(..4) {
            0 => bytes.truncate(place),
            1 => bytes[place] = random.u8(..),
            _ => bytes[place] = random.choice(*b"0123456789-. \n").unwrap(),
        }
        bytes
    };
    (0..1500).map(damaged).filter(|bytes| is_refused(bytes)).count()
}

fn skinned_and_textured() -> Vec<u8> {
    let mut model = triangle();
    model.bones = vec![Bone::new("root", None, Vec3::ZERO), Bone::new("arm", Some(0), Vec3::X)];
    model.parts[0].influences = vec![Influence { bones: [1, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] }; 3];
    model.parts[0].uv_sets = vec![CORNERS.map(Vec3::truncate).to_vec()];
    (model.images, model.materials[0].colour_map) =
        (vec![Image::from_fn(2, 2, |_, _| [9; 4])], Some(haft_io::Map::new(0)));
    let mut glb = Glb::new("a", &model);
    glb.add_clip(&haft_io::Clip::new(
        "wave",
        vec![haft_io::Track::new(1, vec![(0.0, Vec3::X), (1.0, Vec3::Y)], Vec::new())],
    ));
    glb.into_bytes()
}

#[test]
fn no_damage_to_a_model_makes_reading_panic() {
    let corners: &[u8] = bytemuck::cast_slice(&CORNERS);
    let ply_header = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
                      element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
    let escaped: String = corners.iter().map(|byte| format!("%{byte:02X}")).collect();
    let gltf = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": format!("data:application/octet-stream,{escaped}"), "byteLength": 36 }],
    });
    let files = [
        ("a.glb", skinned_and_textured()),
        ("draco.glb", include_bytes!("draco_triangle.glb").to_vec()),
        ("a.gltf", gltf.to_string().into()),
        ("a.fbx", fbx(1.0, 1.0, 1.0).into()),
        ("a.obj", OBJ.into()),
        ("a.ply", PLY.into()),
        ("binary.ply", [ply_header.as_bytes(), corners, &[3, 0, 1, 2]].concat()),
        ("a.stl", STL.into()),
        ("binary.stl", [&[0; 80][..], &1_u32.to_le_bytes(), &[0; 12], corners, &[0; 2]].concat()),
    ];
    for (name, sound) in files {
        let refused = refusals(&sound, |bytes| haft_io::read_bytes(bytes, &Path::new("nowhere").join(name)).is_err());
        assert!(refused > 100, "{name}: only {refused} were refused");
    }
}

#[test]
fn no_damage_to_a_character_makes_reading_or_posing_panic() {
    let folder = tempfile::tempdir().unwrap();
    for (name, sound) in [("a.glb", skinned_and_textured()), ("a.fbx", fbx_character("Hips").into())] {
        let is_refused = |bytes: &[u8]| {
            fs::write(folder.path().join(name), bytes).unwrap();
            let Ok(character) = haft_io::Character::read(&folder.path().join(name)) else { return true };
            let mut pose = character.node_pose.clone();
            character.clips.iter().for_each(|clip| clip.sample(0.5, &mut pose));
            let motions = character.motions(&pose);
            character.skin.influences.iter().for_each(|influence| _ = influence.blend(&motions));
            character.to_glb().into_bytes().is_empty()
        };
        assert!(refusals(&sound, is_refused) > 100, "{name}");
    }
}

/// A triangle skinned to one bone, in centimetres, with a clip that slides the bone 50 cm along X in a second.
fn fbx_character(bone: &str) -> String {
    let objects = format!(
        " Model: 3, \"Model::{bone}\", \"LimbNode\" {{\n }}\n Deformer: 4, \"Deformer::\", \"Skin\" {{\n }}\n\
         Deformer: 5, \"SubDeformer::\", \"Cluster\" {{\n Indexes: *3 {{\n a: 0,1,2\n }}\n Weights: *3 {{\n a: 1,1,1\n }}\n\
         Transform: *16 {{\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n }}\n TransformLink: *16 {{\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n }}\n }}\n\
         AnimationStack: 6, \"AnimStack::Take 001\", \"\" {{\n }}\n AnimationLayer: 7, \"AnimLayer::\", \"\" {{\n }}\n\
         AnimationCurveNode: 8, \"AnimCurveNode::T\", \"\" {{\n Properties70: {{\n P: \"d|X\", \"Number\", \"\", \"A\",0\n }}\n }}\n\
         AnimationCurve: 9, \"AnimCurve::\", \"\" {{\n KeyTime: *2 {{\n a: 0,46186158000\n }}\n KeyValueFloat: *2 {{\n a: 0,50\n }}\n\
         KeyAttrFlags: *1 {{\n a: 4\n }}\n KeyAttrDataFloat: *4 {{\n a: 0,0,0,0\n }}\n KeyAttrRefCount: *1 {{\n a: 2\n }}\n }}\n"
    );
    let links =
        [(3, 0), (4, 1), (5, 4), (3, 5), (7, 6), (8, 7)].map(|(from, to)| format!(" C: \"OO\",{from},{to}\n")).concat()
            + " C: \"OP\",8,3,\"Lcl Translation\"\n C: \"OP\",9,8,\"d|X\"\n";
    fbx(1.0, 1.0, 100.0).replace("}\nConnections: {\n", &format!("{objects}}}\nConnections: {{\n{links}"))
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
