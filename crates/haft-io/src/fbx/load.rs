//! Hands a file to ufbx.

use std::io::Cursor;

use ufbx::FileFormat;

use super::material::Maker;
use super::obj;
use crate::error::Fault;
use crate::files::{Files, without_mark};
use crate::limits;

/// A character's skin is left unposed.
pub fn load(
    bytes: &[u8],
    file_format: FileFormat,
    files: &Files,
    is_character: bool,
    warnings: &mut Vec<String>,
) -> Result<(ufbx::SceneRoot, Maker), Fault> {
    let (mut materials, mut of_materials) = (String::new(), Vec::new());
    let mut attempt = |bytes: &[u8]| {
        let mut open_materials = |line: &str, _: &ufbx::OpenFileInfo| {
            of_materials.clear();
            materials = obj::materials(line, files, &mut of_materials);
            Some(ufbx::Stream::Read(Box::new(Cursor::new(materials.clone()))))
        };
        let name = files.model_name();
        let options = ufbx::LoadOpts {
            filename: name.as_str().into(),
            open_file_cb: ufbx::OpenFileCb::Mut(&mut open_materials),
            ..options(file_format, is_character)
        };
        ufbx::load_memory(without_mark(bytes), options).map_err(|error| (error.type_, fault(&error, files)))
    };
    let text = (file_format == FileFormat::Obj).then(|| obj::model(bytes));
    let scene = match (attempt(text.as_deref().map_or(bytes, str::as_bytes)), &text) {
        // That is what ufbx calls a vertex that lacks the colour that others have.
        (Err((ufbx::ErrorType::BadIndex, _)), Some(text)) => attempt(obj::coloured_throughout(text).as_bytes()),
        (outcome, _) => outcome,
    };
    let scene = scene.map_err(|(_, fault)| fault)?;
    warnings.extend(of_materials.into_iter().chain(obj::undefined(&scene, &materials)));
    limits::check_triangles(scene.nodes.iter().filter_map(|node| Some(node.mesh.as_ref()?.num_triangles)).sum())?;
    let maker = Maker::of(&scene, &materials);
    Ok((scene, maker))
}

fn options<'a>(file_format: FileFormat, is_character: bool) -> ufbx::LoadOpts<'a> {
    let within_limit = || ufbx::AllocatorOpts {
        memory_limit: limits::FBX_MEMORY.try_into().unwrap_or(usize::MAX),
        ..Default::default()
    };
    ufbx::LoadOpts {
        temp_allocator: within_limit(),
        result_allocator: within_limit(),
        file_format,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        evaluate_skinning: !is_character,
        generate_missing_normals: is_character,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        use_blender_pbr_material: true,
        load_external_files: file_format == FileFormat::Obj,
        ignore_missing_external_files: true,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: limits::NODE_DEPTH as u32,
        ..Default::default()
    }
}

fn fault(error: &ufbx::Error, files: &Files) -> Fault {
    let cause = match error.type_ {
        ufbx::ErrorType::Unknown => "it is cut short, or one of its numbers is not written as a number".to_owned(),
        _ => format!("{} {}", error.description, error.info()),
    };
    Fault::damaged(format!("bad {}: {}", files.extension().to_uppercase(), cause.trim_end()))
}
