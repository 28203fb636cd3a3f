//! The Scene view: orbiting, picking, and the handles of whatever is selected.

use bevy::camera::primitives::Aabb;
use bevy::ecs::system::SystemParam;
use bevy::math::bounding::{Aabb3d, RayCast3d};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, PointerButton, Response, Sense, Ui};
use bevy_haft::{Gear, ItemModel, Placement};

use super::Editor;
use super::handles::{self, Subject};
use super::overlay::{Overlay, caption};
use crate::state::{Focus, Holding, Orbit, Selected};
use crate::world::{Cast, OnRack};

const RADIANS_A_PIXEL: f32 = 0.008;

#[derive(SystemParam)]
pub struct Scene<'w, 's> {
    cast: Res<'w, Cast>,
    gear: Gear<'w, 's>,
    cameras: Query<'w, 's, &'static Camera>,
    places: Query<'w, 's, (&'static GlobalTransform, &'static Transform)>,
    meshes:
        Query<'w, 's, (Entity, &'static Aabb, &'static GlobalTransform, &'static InheritedVisibility), With<Mesh3d>>,
    parents: Query<'w, 's, &'static ChildOf>,
    items: Query<'w, 's, Option<&'static OnRack>, With<ItemModel>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Picked {
    OnRack(usize),
    Part(Selected),
}

impl Scene<'_, '_> {
    pub fn arms_placement(&self) -> Placement {
        self.places
            .get(self.cast.arms)
            .map(|(_, arms)| Placement::new(arms.translation, arms.rotation))
            .unwrap_or_default()
    }

    fn place(&self, entity: Entity) -> Option<&GlobalTransform> {
        self.places.get(entity).ok().map(|(place, _)| place)
    }

    fn meaning(&self, mesh: Entity) -> Option<Picked> {
        let lineage = || std::iter::once(mesh).chain(self.parents.iter_ancestors(mesh));
        let (is_in, item) = (|root| lineage().any(|it| it == root), lineage().find_map(|it| self.items.get(it).ok()));
        Some(match item {
            Some(Some(&OnRack(index))) => Picked::OnRack(index),
            _ if mesh == self.cast.camera_model => Picked::Part(Selected::Camera),
            _ if is_in(self.cast.arms) => Picked::Part(Selected::Viewmodel),
            _ if !is_in(self.cast.body) => return None,
            Some(None) => Picked::Part(Selected::Item),
            None => Picked::Part(Selected::Character),
        })
    }

    /// By boxes. One that is inside another, as an item is in its character's, is reached by being the smaller.
    fn pick(&self, ray: Ray3d) -> Option<Picked> {
        let hit = |(mesh, bounds, place, _): (Entity, &Aabb, &GlobalTransform, _)| {
            let from_world = place.affine().inverse();
            let way = Dir3::new(from_world.transform_vector3(*ray.direction)).ok()?;
            let cast = RayCast3d::new(from_world.transform_point3(ray.origin), way, f32::MAX);
            cast.aabb_intersection_at(&Aabb3d::new(bounds.center, bounds.half_extents))?;
            let distance = place.transform_point(bounds.center.into()).distance(ray.origin);
            Some((
                self.meaning(mesh)?,
                distance * (place.scale() * Vec3::from(bounds.half_extents)).element_product().abs().powf(0.1),
            ))
        };
        self.meshes
            .iter()
            .filter(|mesh| mesh.3.get())
            .filter_map(hit)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|hit| hit.0)
    }
}

pub fn show(ui: &mut Ui, rect: egui::Rect, editor: &mut Editor, scene: &Scene) -> Option<()> {
    let response = ui.interact(rect, ui.id().with("scene"), Sense::click_and_drag());
    let (camera, eye) = (scene.cameras.get(scene.cast.scene_camera).ok()?, scene.place(scene.cast.scene_camera)?);
    let overlay = &Overlay { ui, rect, camera, eye };
    navigate(overlay, &response, editor, scene);
    match editor.studio.selected {
        _ if editor.studio.is_playing => None,
        Selected::Item => item_handles(overlay, editor, scene),
        Selected::Viewmodel => viewmodel_handles(overlay, editor, scene),
        _ => None,
    };
    let hint = "Drag to orbit, right-drag to pan, scroll to zoom, click to select";
    caption(ui.painter(), rect.left_top() + egui::vec2(8.0, 6.0), Align2::LEFT_TOP, "Scene", Color32::WHITE);
    if !editor.studio.is_playing {
        caption(
            &ui.painter_at(rect),
            rect.left_bottom() + egui::vec2(8.0, -6.0),
            Align2::LEFT_BOTTOM,
            hint,
            Color32::LIGHT_GRAY,
        );
    }
    let corner =
        egui::UiBuilder::new().max_rect(rect.shrink(6.0)).layout(egui::Layout::right_to_left(egui::Align::TOP));
    let mut corner = ui.new_child(corner);
    for (focus, name) in [(Focus::Eye, "Camera"), (Focus::Hand, "Hand"), (Focus::Body, "Body")] {
        if corner.add(egui::Button::new(name).selected(editor.studio.orbit.focus == focus)).clicked() {
            editor.studio.orbit = Orbit::on(focus);
            if let Some(way) = towards_fingertips(editor, scene).filter(|_| focus == Focus::Hand) {
                editor.studio.orbit.look_from(way);
            }
        }
    }
    Some(())
}

/// Square to the item, from beyond the knuckles and away from the body, in whatever pose the hand is.
fn towards_fingertips(Editor { studio, workspace, .. }: &Editor, scene: &Scene) -> Option<Vec3> {
    let entry = workspace.entries.get(studio.item)?;
    let item = scene.place(scene.gear.item(scene.cast.body, &entry.name)?)?;
    if entry.kind() == Some(haft_core::Kind::Gun) {
        return Some(*item.left());
    }
    let outwards = (item.translation() - scene.place(scene.cast.body)?.translation()).with_y(0.0).normalize_or_zero();
    Some((outwards + item.back() * 0.6).reject_from_normalized(*item.up()))
}

fn navigate(overlay: &Overlay, response: &Response, Editor { studio, .. }: &mut Editor, scene: &Scene) {
    let under = |pixel: Option<egui::Pos2>| scene.pick(overlay.ray(pixel?)?);
    match under(response.interact_pointer_pos().filter(|_| response.clicked())) {
        Some(Picked::OnRack(item)) => studio.choose_item(item),
        Some(Picked::Part(part)) => studio.selected = part,
        None => {}
    }
    if response.drag_started() {
        let pressed = under(overlay.ui.input(|input| input.pointer.press_origin()));
        let has_arms = pressed == Some(Picked::Part(Selected::Viewmodel)) && studio.selected == Selected::Viewmodel;
        overlay.ui.data_mut(|data| data.insert_temp(response.id, has_arms && !studio.is_playing));
    }
    let (pixels, has_arms) = (response.drag_delta(), overlay.ui.data(|data| data.get_temp(response.id)) == Some(true));
    let eye = scene.place(scene.cast.player_camera).copied().unwrap_or_default();
    if !response.dragged_by(PointerButton::Primary) {
        let focus = overlay.eye.translation() + overlay.eye.forward() * studio.orbit.distance;
        studio.orbit.pan -= overlay.across_view(focus, pixels);
    } else if has_arms {
        let moved = eye.rotation().inverse() * overlay.across_view(eye.translation(), pixels);
        studio.moved.get_or_insert_with(|| scene.arms_placement()).position += moved;
    } else {
        studio.orbit.yaw -= pixels.x * RADIANS_A_PIXEL;
        studio.orbit.pitch = (studio.orbit.pitch - pixels.y * RADIANS_A_PIXEL).clamp(-1.5, 1.5);
    }
    if response.contains_pointer() {
        let zoom = overlay.ui.input(|input| (-0.003 * input.smooth_scroll_delta.y).exp() / input.zoom_delta());
        studio.orbit.distance = (studio.orbit.distance * zoom).clamp(0.12, 25.0);
    }
}

fn item_handles(
    overlay: &Overlay,
    Editor { studio, workspace, workshop, .. }: &mut Editor,
    scene: &Scene,
) -> Option<()> {
    let (entry, body) = (workspace.entries.get(studio.item)?, scene.cast.body);
    let world_from_item = scene.place(scene.gear.item(body, &entry.name)?)?.affine();
    let subject = &Subject {
        index: studio.item,
        spec: entry.spec.as_ref().ok()?,
        report: workshop.report(entry)?,
        world_from_item,
    };
    let (rig, mut edits) = (scene.gear.rig(body)?, Vec::new());
    if studio.holding == Holding::Stowed {
        edits.extend(handles::stowed(overlay, subject, rig, scene.place(body)?.affine()));
    } else {
        let place_of = |joint| Some(scene.place(scene.gear.joint(body, joint)?)?.translation());
        workshop.contacts(entry).iter().for_each(|contact| _ = handles::contacts(overlay, contact, rig, place_of));
        handles::held(overlay, subject, &mut edits);
    }
    edits.into_iter().for_each(|edit| workspace.apply(edit));
    Some(())
}

fn viewmodel_handles(overlay: &Overlay, Editor { studio, workspace, .. }: &mut Editor, scene: &Scene) -> Option<()> {
    let item = workspace.entries.get(studio.item).and_then(|entry| scene.gear.item(scene.cast.arms, &entry.name));
    let (at, eye) =
        (scene.place(item.unwrap_or(scene.cast.arms))?.translation(), scene.place(scene.cast.player_camera)?);
    let mut place = studio.moved.unwrap_or_else(|| scene.arms_placement());
    place.position =
        overlay.arrows(["right", "up", "back"], at, Vec3::AXES.map(|axis| eye.rotation() * axis), place.position)?;
    studio.moved = Some(place);
    Some(())
}
