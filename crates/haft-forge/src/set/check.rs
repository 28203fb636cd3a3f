//! Measures a built item again, from its files alone.

use std::path::Path;

use glam::Vec3;
use haft_core::{Bow, Grip, GripSurface, Item, Shape};

use super::{in_folder, load_item};
use crate::Error;
use crate::geometry::hull::Hull;
use crate::geometry::mesh::Mesh;
use crate::geometry::source::Source;
use crate::geometry::trace::Tracer;
use crate::stages::measure::section::survey;
use crate::stages::shapes::{MOST_CORNERS, MOST_SHAPES};

/// Metres by which data and mesh may differ, or the share of the measurement if that is more.
const TOLERANCE: f32 = 0.0015;
const TOLERANCE_SHARE: f32 = 0.05;
/// Points between the vertices at which the shapes are checked, as a long triangle may span a gap between two.
const SHAPE_SAMPLES: usize = 4000;
/// A share of the item's length. Few corners round a ball stand well off it, but never so far outside its box.
const FURTHEST_CORNER: f32 = 0.25;

/// Lists the ways in which the data in an item's folder disagree with its meshes. None means that it is sound.
pub fn check(folder: &Path) -> Result<Vec<String>, Error> {
    let item = load_item(folder)?;
    let mut faults = check_part(&item, folder)?;
    for part in item.with_kit().skip(1) {
        faults.extend(check_part(part, folder)?.iter().map(|fault| format!("in its {}, {fault}", part.kind)));
    }
    Ok(faults)
}

fn check_part(item: &Item, folder: &Path) -> Result<Vec<String>, Error> {
    let imported = haft_io::read(&in_folder(folder, &item.files.model))?;
    let bones: Vec<_> = imported
        .model
        .bones
        .iter()
        .map(|bone| (bone.name.clone(), Vec3::from(bone.model_from_bone.translation)))
        .collect();
    let mut faults = imported.warnings;
    let lost = item.parts.iter().filter(|part| imported.model.nodes.iter().all(|node| node.name != part.name));
    faults.extend(lost.map(|part| format!("there is no node for the part `{}`", part.name)));
    let mesh = Source::new(imported.model).shape;
    let missing = item.files.all().filter(|file| !in_folder(folder, file).is_file());
    faults.extend(missing.map(|file| format!("{file} is missing")));
    for (name, said) in item.bow.iter().flat_map(|bow| Bow::BONES.into_iter().zip(bow.bone_points())) {
        if !bones.iter().any(|(found, point)| found == name && point.distance(said) < TOLERANCE) {
            faults.push(format!("there is no bone `{name}` at {said:.3}"));
        }
    }
    let is_in_order = (0..).zip(&item.levels).all(|(index, level)| level.mesh == index);
    let finest = item.parts.iter().map(|part| &part.levels).chain([&item.levels]).filter_map(|levels| levels.first());
    if !is_in_order || finest.map(|level| level.triangles as usize).sum::<usize>() != mesh.triangles.len() {
        faults.push("its levels of detail are not the model's".to_owned());
    }
    let bounds = mesh.bounds();
    if (0..2).any(|corner| !bounds[corner].abs_diff_eq(item.bounds[corner], TOLERANCE)) {
        let [[low, high], [said_low, said_high]] = [bounds, item.bounds];
        faults.push(format!(
            "the mesh runs from {low:.3} to {high:.3}, but the data say {said_low:.3} to {said_high:.3}"
        ));
    }
    if item.grips.first().is_none_or(|grip| grip.point.length() > TOLERANCE) {
        faults.push("the main grip is not at the origin".to_owned());
    }
    faults.extend(shape_faults(&item.shapes, &mesh));
    let tracer = Tracer::new(&mesh);
    for (number, grip) in (1..).zip(&item.grips) {
        faults.extend(grip_faults(grip, &tracer).into_iter().map(|fault| format!("grip {number} {fault}")));
    }
    Ok(faults)
}

/// An item from before there were shapes has none, and is sound.
fn shape_faults(shapes: &[Shape], mesh: &Mesh) -> Vec<String> {
    if shapes.is_empty() {
        return Vec::new();
    }
    let own_count = shapes.iter().filter(|shape| shape.part.is_none()).count();
    if own_count > MOST_SHAPES || shapes.iter().any(|shape| !(1..=MOST_CORNERS).contains(&shape.points.len())) {
        return vec![format!("it may have {MOST_SHAPES} shapes at most, each of 1 to {MOST_CORNERS} points")];
    }
    let ([low, high], margin) = (mesh.bounds(), FURTHEST_CORNER * mesh.extent());
    let is_near = |corner: &Vec3| corner.cmpge(low - margin).all() && corner.cmple(high + margin).all();
    if let Some(corner) = shapes.iter().flat_map(|shape| &shape.points).find(|corner| !is_near(corner)) {
        return vec![format!("a shape reaches to {corner:.3}, far from the mesh")];
    }
    let hulls = Vec::from_iter(shapes.iter().filter_map(|shape| Hull::of(&shape.points)));
    let between_vertices = mesh.scatter_points(SHAPE_SAMPLES);
    let mut points = mesh.positions.iter().copied().chain(between_vertices);
    let outside = points.find(|&point| hulls.iter().all(|hull| hull.stray(point, TOLERANCE).is_some()));
    Vec::from_iter(outside.map(|point| format!("the mesh at {point:.3} is outside its shapes")))
}

fn grip_faults(said: &Grip, tracer: &Tracer) -> Vec<String> {
    let mut found = said.clone();
    survey(&mut found, tracer);
    if found.form != said.form {
        return vec!["is not on the mesh".to_owned()];
    }
    let differs = |said: f32, found: f32| (said - found).abs() > TOLERANCE.max(TOLERANCE_SHARE * said);
    let sizes = [("thick", said.thickness, found.thickness), ("deep", said.depth, found.depth)].into_iter();
    let mut faults: Vec<_> = sizes
        .filter(|&(_, said, found)| differs(said, found))
        .map(|(word, said, found)| {
            format!("is said to be {:.1} mm {word}, but the mesh is {:.1} mm", 1e3 * said, 1e3 * found)
        })
        .collect();
    let radii = |grip: &Grip| -> Vec<f32> {
        grip.surface
            .iter()
            .flat_map(|it| it.rings.concat())
            .map(|radius| f32::from(radius) * GripSurface::UNIT)
            .collect()
    };
    let layout =
        |grip: &Grip| grip.surface.as_ref().map(|it| (it.spacing, Vec::from_iter(it.rings.iter().map(Vec::len))));
    let has_moved = radii(said).into_iter().zip(radii(&found)).any(|(said, found)| differs(said, found));
    if has_moved || said.surface.is_some() && layout(said) != layout(&found) {
        faults.push("has a surface that is not the mesh's".to_owned());
    }
    faults
}
