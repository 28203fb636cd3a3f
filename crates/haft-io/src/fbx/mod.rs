//! FBX and OBJ, both through ufbx.

mod character;
mod obj;

use std::collections::HashMap;
use std::io::Cursor;

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};

pub(crate) use self::character::character;
use crate::error::Fault;
use crate::files::{Files, without_mark};
use crate::image::linear_colour;
use crate::textures::Textures;
use crate::{Alpha, Map, Material, Model, Part, Wrap, limits};

pub(crate) fn read(
    bytes: &[u8],
    format: ufbx::FileFormat,
    files: &Files,
    textures: &mut Textures,
    warnings: &mut Vec<String>,
) -> Result<Model, Fault> {
    let scene = load(bytes, format, files, false, warnings)?;
    let (mut parts, mut materials) = (Vec::new(), Materials::default());
    for (node, mesh) in scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_ref()?))) {
        for (slot, faces) in mesh.material_parts.iter().enumerate() {
            let mut part = part(mesh, faces).0;
            if mesh.skinned_is_local {
                part.transform(affine(&node.geometry_to_world));
            }
            parts.push(Part {
                material: materials.index(node, mesh, slot, files, textures),
                names: names(node, mesh),
                ..part
            });
        }
    }
    Ok(Model::new(parts, materials.list))
}

/// The materials that have been met so far.
#[derive(Default)]
struct Materials {
    list: Vec<Material>,
    indices: HashMap<(Option<u32>, bool), usize>,
}

impl Materials {
    fn index(
        &mut self,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
        slot: usize,
        files: &Files,
        textures: &mut Textures,
    ) -> usize {
        let (source, is_coloured) = (node.materials.as_ref().get(slot), mesh.vertex_color.exists);
        *self.indices.entry((source.map(|material| material.element.typed_id), is_coloured)).or_insert_with(|| {
            self.list
                .push(source.map_or_else(|| Material::for_bare_mesh(is_coloured), |it| material(it, files, textures)));
            self.list.len() - 1
        })
    }
}

/// A character keeps its clips, and its skin is left unposed.
fn load(
    bytes: &[u8],
    file_format: ufbx::FileFormat,
    files: &Files,
    is_character: bool,
    warnings: &mut Vec<String>,
) -> Result<ufbx::SceneRoot, Fault> {
    let mut materials = String::new();
    let mut open_materials = |line: &str, _: &ufbx::OpenFileInfo| {
        materials = obj::materials(line, files, warnings);
        Some(ufbx::Stream::Read(Box::new(Cursor::new(materials.clone()))))
    };
    let name = files.model_name();
    let within_limit = || ufbx::AllocatorOpts {
        memory_limit: limits::FBX_MEMORY.try_into().unwrap_or(usize::MAX),
        ..Default::default()
    };
    let options = ufbx::LoadOpts {
        temp_allocator: within_limit(),
        result_allocator: within_limit(),
        file_format,
        filename: name.as_str().into(),
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ignore_animation: !is_character,
        evaluate_skinning: !is_character,
        generate_missing_normals: is_character,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        use_blender_pbr_material: true,
        load_external_files: file_format == ufbx::FileFormat::Obj,
        ignore_missing_external_files: true,
        open_file_cb: ufbx::OpenFileCb::Mut(&mut open_materials),
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: limits::NODE_DEPTH as u32,
        ..Default::default()
    };
    let text = (file_format == ufbx::FileFormat::Obj).then(|| obj::model(bytes));
    let bytes = without_mark(text.as_deref().map_or(bytes, str::as_bytes));
    let scene = ufbx::load_memory(bytes, options).map_err(|error| {
        let cause = match error.type_ {
            ufbx::ErrorType::Unknown => "it is cut short, or one of its numbers is not written as a number".to_owned(),
            _ => format!("{} {}", error.description, error.info()),
        };
        Fault::damaged(format!("bad {}: {}", files.extension().to_uppercase(), cause.trim_end()))
    })?;
    warnings.extend(obj::undefined(&scene, &materials));
    limits::check_triangles(scene.nodes.iter().filter_map(|node| Some(node.mesh.as_ref()?.num_triangles)).sum())?;
    Ok(scene)
}

fn names(node: &ufbx::Node, mesh: &ufbx::Mesh) -> Vec<String> {
    let lineage = std::iter::successors(Some(node), |node| node.parent.as_deref());
    let names = std::iter::once(&mesh.element.name).chain(lineage.map(|node| &node.element.name));
    names.map(ToString::to_string).filter(|name| !name.is_empty()).collect()
}

/// Also returns the mesh's index for each of the part's vertices.
fn part(mesh: &ufbx::Mesh, faces: &ufbx::MeshPart) -> (Part, Vec<u32>) {
    let (mut part, mut in_mesh) = (Part::default(), Vec::new());
    let has_normals = mesh.vertex_normal.exists && mesh.skinned_normal.exists;
    part.uv_sets.push(Vec::new());
    let mut vertex_of = HashMap::new();
    let mut vertex = |corner: u32| {
        let corner = corner as usize;
        let index_in = |indices: &[u32]| indices.get(corner).copied();
        let key =
            [&mesh.vertex_indices, &mesh.skinned_normal.indices, &mesh.vertex_uv.indices, &mesh.vertex_color.indices];
        *vertex_of.entry(key.map(|indices| index_in(indices))).or_insert_with(|| {
            part.positions.push(vec3(mesh.skinned_position[corner]));
            in_mesh.push(key[0][corner]);
            if has_normals {
                part.normals.push(vec3(value_at(&mesh.skinned_normal.values, key[1][corner])).normalize_or_zero());
            }
            if mesh.vertex_uv.exists {
                let uv = value_at(&mesh.vertex_uv.values, key[2][corner]);
                part.uv_sets[0].push(Vec2::new(uv.x as f32, 1.0 - uv.y as f32));
            }
            if mesh.vertex_color.exists {
                part.colours.push(linear_colour(vec4(value_at(&mesh.vertex_color.values, key[3][corner]))));
            }
            part.positions.len() as u32 - 1
        })
    };
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    for &face in &faces.face_indices {
        let count = mesh.triangulate_face(&mut corners, mesh.faces[face as usize]) as usize;
        part.triangles.extend(corners.as_chunks::<3>().0[..count].iter().map(|triangle| triangle.map(&mut vertex)));
    }
    (part, in_mesh)
}

/// In an OBJ, some faces may lack an attribute that others have.
fn value_at<T: Copy + Default>(values: &[T], index: u32) -> T {
    values.get(index as usize).copied().unwrap_or_default()
}

fn material(source: &ufbx::Material, files: &Files, textures: &mut Textures) -> Material {
    let pbr = &source.pbr;
    let mut map_of = |slot: &ufbx::MaterialMap| map(slot.texture.as_ref()?, files, textures);
    let (colour_map, emission_map) = (map_of(&pbr.base_color), map_of(&pbr.emission_color));
    let metalness_map = map_of(&pbr.metalness);
    // Exporters put normal maps in the bump slot, as MTL has no other.
    let normal_map = map_of(&pbr.normal_map).or_else(|| map_of(&source.fbx.bump));
    let roughness_map = map_of(&pbr.roughness);

    // In these formats a map replaces its slot's value.
    let value = |slot: &ufbx::MaterialMap, map: Option<Map>, default: Vec4| match map {
        Some(_) => Vec4::ONE,
        None if slot.has_value => vec4(slot.value_vec4),
        None => default,
    };
    let clay = Material::default();
    let opacity = opacity(source);
    let strength = value(&pbr.emission_factor, None, Vec4::ONE).x;
    Material {
        name: source.element.name.to_string(),
        colour: value(&pbr.base_color, colour_map, clay.colour).with_w(opacity),
        roughness: value(&pbr.roughness, roughness_map, Vec4::splat(clay.roughness)).x.clamp(0.0, 1.0),
        metalness: value(&pbr.metalness, metalness_map, Vec4::ZERO).x.clamp(0.0, 1.0),
        emission: value(&pbr.emission_color, emission_map, Vec4::ZERO).truncate() * strength,
        alpha: if opacity < 1.0 || pbr.opacity.texture.is_some() { Alpha::Blend } else { Alpha::Opaque },
        colour_map,
        roughness_map,
        metalness_map,
        normal_map,
        emission_map,
        ..clay
    }
}

/// Some exporters write zero for a solid surface, and no one models an invisible one.
fn opacity(material: &ufbx::Material) -> f32 {
    let stated = material.pbr.opacity.has_value.then_some(material.pbr.opacity.value_vec4.x as f32);
    stated.filter(|&opacity| opacity > 0.0).map_or(1.0, |opacity| opacity.min(1.0))
}

fn map(texture: &ufbx::Texture, files: &Files, textures: &mut Textures) -> Option<Map> {
    let file = texture.file_textures.iter().next()?;
    let name = [&file.relative_filename, &file.absolute_filename].into_iter().find(|name| !name.is_empty())?;
    let fetch = || if file.content.is_empty() { files.read_named(name) } else { Ok(file.content.to_vec()) };
    let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    let flip_v = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    let [u, v, _, offset] = affine(&file.texture_to_uv).to_cols_array_2d().map(|[x, y, _]| Vec2::new(x, y));
    Some(Map {
        wrap: [wrap(file.wrap_u), wrap(file.wrap_v)],
        image_from_uv: flip_v * Affine2::from_cols(u, v, offset) * flip_v,
        ..Map::new(textures.index(name, fetch))
    })
}

fn vec3(vector: ufbx::Vec3) -> Vec3 {
    Vec3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

fn vec4(vector: ufbx::Vec4) -> Vec4 {
    Vec4::new(vector.x as f32, vector.y as f32, vector.z as f32, vector.w as f32)
}

fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|value| value as f32))
}
