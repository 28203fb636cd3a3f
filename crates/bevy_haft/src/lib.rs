//! Carries [Haft](https://docs.rs/haft) items in a Bevy game, and draws first-person arms and weapons.

mod carrying;
#[cfg(any(feature = "held", feature = "viewmodel"))]
mod files;
#[cfg(feature = "held")]
mod held;
#[cfg(feature = "viewmodel")]
mod viewmodel;

use bevy::prelude::*;

pub use self::carrying::{Carried, Carrying, Place};
#[cfg(feature = "held")]
pub use self::held::{Armoury, Arrow, Gear, ItemModel, UnreadableRig};
#[cfg(feature = "viewmodel")]
pub use self::viewmodel::{
    ApparentPoint, FrustumGizmos, PoseFile, ProjectFile, ShadowOnlyFor, ShowFrustums, Viewmodel, ViewmodelCamera,
    ViewmodelMotion, Viewmodels,
};
pub use haft_core::Side;
#[cfg(feature = "viewmodel")]
pub use haft_core::viewmodel::{Placement, ViewmodelPose};

/// The one plugin. On a server, which has no renderer, it only registers [`Carrying`].
#[derive(Clone, Debug, Default)]
pub struct HaftPlugin {
    #[cfg(feature = "held")]
    catalogue: Option<bevy::asset::AssetPath<'static>>,
}

impl HaftPlugin {
    /// The plugin, loading the `catalogue.json` that `haft build` wrote. [`Armoury::load`] adds more.
    #[cfg(feature = "held")]
    pub fn with_catalogue(path: impl Into<bevy::asset::AssetPath<'static>>) -> Self {
        Self { catalogue: Some(path.into()) }
    }
}

impl Plugin for HaftPlugin {
    fn build(&self, app: &mut App) {
        use HaftSystems::{Arms, Equip, Fingers, Viewmodel};
        app.register_type::<Carrying>().configure_sets(
            PostUpdate,
            (Equip, (Arms, Fingers, Viewmodel).chain().after(bevy::app::AnimationSystems))
                .chain()
                .before(TransformSystems::Propagate),
        );
        #[cfg(feature = "held")]
        {
            let mut armoury = Armoury::default();
            self.catalogue.iter().for_each(|path| armoury.load(path.clone()));
            app.insert_resource(armoury);
        }
    }

    /// By now it is known whether the app draws anything, in whatever order its plugins were added.
    #[cfg(any(feature = "held", feature = "viewmodel"))]
    fn finish(&self, app: &mut App) {
        if app.world().contains_resource::<Assets<StandardMaterial>>() {
            #[cfg(feature = "held")]
            held::add_to(app);
            #[cfg(feature = "viewmodel")]
            viewmodel::add_to(app);
        }
    }
}

/// Haft's work in [`PostUpdate`], in order. All of it comes before transforms are propagated.
///
/// A game's own IK goes after Bevy's `AnimationSystems` and before [`HaftSystems::Arms`]. Corrective joints go after
/// [`HaftSystems::Fingers`]. Global transforms are still the last frame's at both of those times.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HaftSystems {
    /// Finds rigs, loads items, and chooses their levels of detail. It comes before animation.
    Equip,
    /// After animation: steadies staffs, brings second hands to their grips, draws bows, and places items and arrows.
    Arms,
    /// Closes fingers on what they hold.
    Fingers,
    /// Aims, bobs, sways and recoils viewmodels.
    Viewmodel,
}
