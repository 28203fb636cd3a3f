//! The short scenes that `hold` can play, each as a game would order it.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use haft_core::{Item, Kind, Loadout, Place, Rig};

/// Seconds that a reload is given.
const RELOAD_TIME: f32 = 2.2;
/// Metres from between the feet to where an item lies: to the left, up and ahead.
const ON_THE_GROUND: Vec3 = Vec3::new(0.0, 0.0, 0.45);

/// Something for a character to do with the first of its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Play {
    /// One shot from a gun.
    Fire,
    /// A reload of a gun.
    Reload,
    /// It is taken from the body.
    Draw,
    /// It is put away.
    Stow,
    /// It is taken from the ground.
    PickUp,
}

impl Play {
    /// That of the clip that it is written as.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Fire => "haft_fire",
            Self::Reload => "haft_reload",
            Self::Draw => "haft_draw",
            Self::Stow => "haft_stow",
            Self::PickUp => "haft_pick_up",
        }
    }

    /// Seconds after which all is still.
    pub(super) fn duration(self) -> f32 {
        match self {
            Self::Fire => 0.6,
            Self::Reload => RELOAD_TIME,
            Self::Draw | Self::Stow => 1.3,
            Self::PickUp => 1.6,
        }
    }

    pub(super) fn suits(self, item: &Item) -> bool {
        item.kind == Kind::Gun || !matches!(self, Self::Fire | Self::Reload)
    }

    /// What is carried before the order, and after it. In `usual`, `item` is first and in hand.
    pub(super) fn loadouts(self, usual: &Loadout, item: &Item, rig: &Rig) -> [Loadout; 2] {
        let [mut before, mut after] = [usual.clone(), usual.clone()];
        match self {
            Self::Fire => after.items[0].controls.fire(),
            Self::Reload => after.items[0].controls.reload(RELOAD_TIME),
            Self::Draw => before.items[0].place = Place::Stowed,
            Self::Stow => after.items[0].place = Place::Stowed,
            Self::PickUp => {
                before.items.clear();
                after.items[0].lay_at = Some(lying(item, rig));
            }
        }
        [before, after]
    }
}

/// In the model's space. What is carried upright or hanging stands, and the rest lies on its side.
fn lying(item: &Item, rig: &Rig) -> (Vec3, Quat) {
    let stands = item.is_upright || item.grips[0].form == haft_core::GripForm::Bail;
    let (turn, height) = match stands {
        true => (Quat::IDENTITY, -item.bounds[0].y),
        false => (Quat::from_rotation_z(-FRAC_PI_2), item.bounds[1].x),
    };
    let (_, facing, _) = rig.facing().to_scale_rotation_translation();
    (facing * (ON_THE_GROUND + Vec3::Y * height) * rig.item_scale(), facing * turn)
}
