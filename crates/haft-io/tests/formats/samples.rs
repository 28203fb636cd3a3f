//! Small files of each format, and a way to read them.

use std::fs;

use glam::Vec3;
use haft_io::{Bone, Glb, Image, Import, Influence, Material, Model, Part};
use serde_json::{Value, json};

pub const CORNERS: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y];

/// Writes the files in a scratch folder, and reads the first.
pub fn read(files: &[(&str, &[u8])]) -> Result<Import, haft_io::Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    haft_io::read(&folder.path().join(files[0].0))
}

pub fn corners(part: &Part) -> [Vec3; 3] {
    part.triangles[0].map(|corner| part.positions[corner as usize])
}

pub fn red() -> Vec<u8> {
    Image::from_fn(2, 2, |_, _| [255, 0, 0, 255]).to_png()
}

/// One triangle whose positions are `data.bin`, with `changes` laid over the document's top level.
pub fn gltf(changes: Value, data: &[u8], others: &[(&str, &[u8])]) -> Result<Import, haft_io::Error> {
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

pub fn plain_gltf(changes: Value, others: &[(&str, &[u8])]) -> Result<Import, haft_io::Error> {
    gltf(changes, bytemuck::cast_slice(&CORNERS), others)
}

pub fn triangle() -> Model {
    Model::new(vec![Part::new(CORNERS.to_vec(), vec![[0, 1, 2]])], vec![Material::default()])
}

pub fn fbx(centimetres_in_a_unit: f32, node_scale: f32, length: f32) -> String {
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

pub const OBJ: &str =
    "mtllib a.mtl\r\nusemtl paint\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nvt 0 0.25\r\nf 1/1 2/1 3/1 4/1\r\n";

pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\n\
                   property uchar green\nproperty uchar blue\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
                   0 0 0 188 0 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n";
pub const STL: &str = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n";

pub fn skinned_and_textured() -> Vec<u8> {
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

/// A triangle skinned to one bone, in centimetres, with a clip that slides the bone 50 cm along X in a second.
pub fn fbx_character(bone: &str) -> String {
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

/// The JSON of a GLB.
pub fn document(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&glb[20..20 + length]).unwrap()
}

/// [`fbx`], with more objects and connections. Its one node is number 2.
pub fn fbx_with(objects: &str, connections: &str) -> String {
    fbx(100.0, 1.0, 1.0).replace("}\nConnections: {\n", &format!("{objects}}}\nConnections: {{\n{connections}"))
}
