//! Items on characters. The maths is `haft-core`'s; this wires it to entities.

mod anatomy;
mod armoury;
mod gear;
mod joints;
mod meshes;
mod model;
mod outfit;
mod pose;
mod screen;
mod skeleton;

use bevy::app::AnimationSystems;
use bevy::asset::AssetEventSystems;
use bevy::prelude::*;

pub use self::anatomy::UnreadableRig;
pub use self::armoury::Armoury;
pub use self::gear::{Arrow, Gear};
pub use self::model::ItemModel;
use crate::HaftSystems;

pub fn add_to(app: &mut App) {
    crate::files::register::<armoury::CatalogueFile>(app);
    let equip =
        (armoury::stock, screen::measure, anatomy::bind, outfit::equip, model::resolve, model::show, model::set_detail);
    app.init_asset::<meshes::ItemMeshes>()
        .init_asset_loader::<meshes::Loader>()
        .init_resource::<screen::Screens>()
        .init_resource::<armoury::Unknown>()
        .register_type::<ItemModel>()
        // Bevy looks for new meshes once asset events are out, and would miss later ones for a frame.
        .configure_sets(PostUpdate, HaftSystems::Equip.before(AnimationSystems).before(AssetEventSystems))
        .add_systems(PostUpdate, equip.chain().in_set(HaftSystems::Equip))
        .add_systems(PostUpdate, (joints::read_bodies, pose::place_items).chain().in_set(HaftSystems::Arms))
        .add_systems(PostUpdate, (pose::close_fingers, joints::hold_fingers).chain().in_set(HaftSystems::Fingers));
}
