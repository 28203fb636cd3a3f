//! Items on characters. Every decision is `haft-core`'s: this copies skeletons and poses in, and joints and props out.

mod anatomy;
mod armed;
mod armoury;
mod driven;
mod gear;
mod glb;
mod meshes;
mod model;
mod roles;
mod screen;
mod skeleton;
mod unpack;
mod update;

use bevy::app::AnimationSystems;
use bevy::asset::AssetEventSystems;
use bevy::prelude::*;

pub use self::anatomy::UnreadableRig;
pub use self::armoury::Armoury;
pub use self::gear::{Arrow, Gear};
pub use self::model::ItemModel;
pub use self::update::GearEvent;
use crate::HaftSystems;

pub fn add_to(app: &mut App) {
    crate::files::register::<armoury::CatalogueFile>(app);
    roles::add_to(app);
    let characters = (armoury::stock, screen::measure, anatomy::bind, armed::equip).chain();
    let models = (model::resolve, armoury::attend, model::measure_loose, model::show).chain();
    app.init_asset::<meshes::ItemMeshes>()
        .init_asset_loader::<meshes::Loader>()
        .init_resource::<screen::Screens>()
        .register_type::<ItemModel>()
        // Bevy looks for new meshes once asset events are out, and would miss later ones for a frame.
        .configure_sets(PostUpdate, HaftSystems::Equip.before(AnimationSystems).before(AssetEventSystems))
        .add_systems(PostUpdate, (characters, models).chain().in_set(HaftSystems::Equip))
        .add_systems(PostUpdate, (update::update, driven::write_props).chain().in_set(HaftSystems::Arms))
        .add_systems(PostUpdate, driven::write_joints.in_set(HaftSystems::Fingers));
}
