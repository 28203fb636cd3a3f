//! The panels. They change the user's files only through [`Workspace::apply`], so everything can be undone.

mod bars;
mod camera;
mod dialogs;
mod fields;
mod game_view;
mod handles;
mod item;
mod list;
mod overlay;
mod parts;
mod scene_view;
mod viewmodel;

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use bevy_egui::egui::{self, CentralPanel, Panel, ScrollArea, Ui};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, EguiTextureHandle, PrimaryEguiContext,
};

use self::dialogs::Dialogs;
use self::scene_view::Scene;
use crate::editing::Workspace;
use crate::play::Player;
use crate::state::{Selected, Studio};
use crate::workshop::Workshop;
use crate::world::Cast;
use crate::world::actor::Actor;

pub fn plugin(app: &mut App) {
    let follow_disk = |mut workspace: ResMut<Workspace>| workspace.follow_disk();
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Dialogs>()
        .add_systems(PreStartup, set_up)
        .add_systems(
            Update,
            (dialogs::hear_the_window, follow_disk.run_if(on_real_timer(std::time::Duration::from_secs(1)))),
        )
        .add_systems(EguiPrimaryContextPass, draw);
}

fn set_up(mut settings: ResMut<EguiGlobalSettings>, mut commands: Commands) {
    settings.auto_create_primary_context = false;
    let camera = Camera { clear_color: Color::srgb_u8(18, 18, 18).into(), ..default() };
    commands.spawn((PrimaryEguiContext, Camera2d, camera, Msaa::Off, RenderLayers::none()));
}

/// What every panel works on.
pub struct Editor<'a> {
    pub studio: &'a mut Studio,
    pub workspace: &'a mut Workspace,
    pub workshop: &'a mut Workshop,
    pub dialogs: &'a mut Dialogs,
}

/// The images that the two views are drawn into.
#[derive(SystemParam)]
struct Screens<'w, 's> {
    targets: Query<'w, 's, &'static RenderTarget>,
    images: ResMut<'w, Assets<Image>>,
    contexts: EguiContexts<'w, 's>,
}

impl Screens<'_, '_> {
    /// Fills `rect` with a camera's view, at the screen's own resolution.
    fn show(&mut self, ui: &Ui, rect: egui::Rect, camera: Entity) {
        let Some(handle) = self.targets.get(camera).ok().and_then(RenderTarget::as_image) else { return };
        let size =
            (Vec2::new(rect.width(), rect.height()) * ui.pixels_per_point()).round().as_uvec2().max(UVec2::splat(16));
        if self.images.get(handle).is_some_and(|image| image.size() != size) {
            self.images
                .get_mut(handle)
                .into_iter()
                .for_each(|mut image| image.resize(bevy::image::ToExtents::to_extents(size)));
        }
        let texture = self.contexts.add_image(EguiTextureHandle::Weak(handle.id()));
        // Not the panel's own painter, which fades while the game has the mouse.
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.layer_painter(ui.layer_id()).image(texture, rect, whole, egui::Color32::WHITE);
    }
}

fn draw(
    (mut studio, mut workspace, mut workshop): (ResMut<Studio>, ResMut<Workspace>, ResMut<Workshop>),
    mut dialogs: ResMut<Dialogs>,
    mut screens: Screens,
    scene: Scene,
    (cast, actors): (Res<Cast>, Query<&Actor>),
    player: Option<Res<Player>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let context = screens.contexts.ctx_mut()?.clone();
    context.all_styles_mut(|style| style.visuals.weak_text_alpha = 0.85);
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut Ui::new(context.clone(), "studio".into(), whole);
    let editor =
        &mut Editor { studio: &mut studio, workspace: &mut workspace, workshop: &mut workshop, dialogs: &mut dialogs };
    if player.as_ref().is_some_and(|player| !player.is_mouse_free) {
        // The game's clicks and keys must not press whatever the hidden pointer rests on.
        ui.visuals_mut().disabled_alpha = 0.9;
        ui.disable();
    }

    Panel::top("tools").show(ui, |ui| bars::tools(ui, editor));
    Panel::bottom("status").show(ui, |ui| bars::status(ui, editor));
    // Before the list, so that a number which is still being typed goes to the item that it was typed for.
    Panel::right("inspector").default_size(310.0).min_size(280.0).show(ui, |ui| {
        ScrollArea::vertical().id_salt(editor.studio.item).auto_shrink(false).show(ui, |ui| {
            match editor.studio.selected {
                Selected::Item => ui.push_id(editor.studio.item, |ui| item::inspect(ui, editor)).inner,
                Selected::Character => list::inspect_character(ui, editor),
                Selected::Camera => camera::inspect(ui, editor),
                Selected::Viewmodel => viewmodel::inspect(ui, editor, scene.arms_placement()),
            }
        })
    });
    Panel::left("list").default_size(150.0).show(ui, |ui| ScrollArea::vertical().show(ui, |ui| list::show(ui, editor)));
    if let Some(actor) = actors.get(cast.body).ok().filter(|_| player.is_none()) {
        Panel::bottom("clip").show(ui, |ui| bars::clip(ui, editor, actor));
    }
    CentralPanel::no_frame().show(ui, |ui| {
        let (scene_rect, game_rect) = split(ui.available_rect_before_wrap(), player.is_some());
        screens.show(ui, scene_rect, cast.scene_camera);
        screens.show(ui, game_rect, cast.player_camera);
        scene_view::show(ui, scene_rect, editor, &scene);
        game_view::show(ui, game_rect, player.as_deref());
    });
    if dialogs::show(&context, editor) {
        exit.write(AppExit::Success);
    }
    if !context.input(|input| input.pointer.any_down()) {
        workspace.end_gesture();
    }
    Ok(())
}

/// The Game view keeps a screen's shape. It is the lower, and the larger only while playing.
fn split(room: egui::Rect, is_playing: bool) -> (egui::Rect, egui::Rect) {
    let height = (room.height() * if is_playing { 0.72 } else { 0.36 }).min(room.width() * 9.0 / 16.0).round();
    let (scene, below) = room.split_top_bottom_at_y(room.bottom() - height);
    (
        scene.with_max_y(scene.bottom() - 2.0),
        egui::Rect::from_center_size(below.center(), egui::vec2(height * 16.0 / 9.0, height)),
    )
}
