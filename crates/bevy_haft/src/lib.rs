//! Carries Haft items in a Bevy game, and draws first-person arms and weapons.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_haft::{Carrying, HaftPlugin, Place};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     let carrying = Carrying::default().with("sword", Place::Drawn).with("bow", Place::Stowed);
//!     commands.spawn((WorldAssetRoot(assets.load("hero.glb#Scene0")), carrying));
//! }
//!
//! let haft = HaftPlugin::with_catalogue("items/catalogue.json");
//! App::new().add_plugins((DefaultPlugins, haft)).add_systems(Startup, spawn).run();
//! ```
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | Say what a character carries, and replicate that | [`Carrying`] | none |
//! | Aim with the whole body | [`Carrying::aim`] | none |
//! | Fire, reload, mount a scope or pick something up | [`Carried::controls`], [`Carrying::mount`], [`Carrying::pick_up`] | none |
//! | Change how an item is carried or aimed | [`Armoury::set_stance`] | `held` |
//! | Find a socket, the casting hand, or what a blade swept | [`Gear`] | `held` |
//! | Play a sound, or take over what is dropped, loosed or ejected | [`GearEvent`] | `held` |
//! | Show an item that nobody carries | [`ItemModel`] | `held` |
//! | Draw a first-person weapon over the world | [`ViewmodelCamera`], [`Viewmodel`] | `viewmodel` |
//! | Aim, bob, sway and recoil it | [`ViewmodelMotion`] | `viewmodel` |
//! | Start a tracer at its muzzle | [`Viewmodels`] | `viewmodel` |
//! | Run your own IK first | [`HaftSystems`] | none |

mod carrying;
#[cfg(any(feature = "held", feature = "viewmodel"))]
mod derived;
#[cfg(any(feature = "held", feature = "viewmodel"))]
mod files;
#[cfg(feature = "held")]
mod held;
#[cfg(feature = "viewmodel")]
mod viewmodel;

use bevy::prelude::*;

pub use self::carrying::{Aim, Carried, Carrying, Place, StanceUse};
#[cfg(feature = "held")]
pub use self::held::{Armoury, Arrow, Gear, GearEvent, ItemModel, UnreadableRig};
#[cfg(feature = "viewmodel")]
pub use self::viewmodel::{
    ApparentPoint, FrustumGizmos, PoseFile, ProjectFile, ShadowOnlyFor, ShowFrustums, Viewmodel, ViewmodelCamera,
    ViewmodelMotion, ViewmodelPass, Viewmodels,
};
#[cfg(feature = "viewmodel")]
pub use haft_core::viewmodel::{Placement, ViewmodelPose};
pub use haft_core::{
    Controls, Departure, Gaze, Happened, ItemId, ItemPoint, Landmark, Mounting, Occasion, Side, Stance, Style, Sweep,
};

/// The name of the node that a viewmodel aims by. Haft's guns have it, and any model may.
#[cfg(any(feature = "held", feature = "viewmodel"))]
const SIGHT: &str = "SOCKET_sight";

/// On an item whose own [`SIGHT`] is not to be aimed by, as a scope on it has another.
#[cfg(any(feature = "held", feature = "viewmodel"))]
#[derive(Component)]
struct SightReplaced;

/// On an item's [`SIGHT`]: metres from the eye, if it is looked through.
#[cfg(any(feature = "held", feature = "viewmodel"))]
#[cfg_attr(not(all(feature = "held", feature = "viewmodel")), allow(dead_code))]
#[derive(Component)]
struct EyeRelief(Option<f32>);

/// The one plugin. On a server, which has no renderer, it only registers [`Carrying`].
#[derive(Clone, Debug, Default)]
pub struct HaftPlugin {
    is_server: bool,
    #[cfg(feature = "held")]
    catalogue: Option<bevy::asset::AssetPath<'static>>,
}

impl HaftPlugin {
    /// The plugin, loading the `catalogue.json` that `haft build` wrote. [`Armoury::load`] adds more.
    #[cfg(feature = "held")]
    pub fn with_catalogue(path: impl Into<bevy::asset::AssetPath<'static>>) -> Self {
        Self { is_server: false, catalogue: Some(path.into()) }
    }

    /// The plugin for a server that has Bevy's rendering plugins but draws nothing. It loads and poses nothing.
    pub fn for_server() -> Self {
        Self {
            is_server: true,
            #[cfg(feature = "held")]
            catalogue: None,
        }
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
            app.insert_resource(armoury).add_message::<GearEvent>();
        }
        #[cfg(feature = "viewmodel")]
        viewmodel::prepare(app);
    }

    /// By now it is known whether the app draws anything, in whatever order its plugins were added.
    #[cfg_attr(not(any(feature = "held", feature = "viewmodel")), allow(unused_variables, clippy::needless_return))]
    fn finish(&self, app: &mut App) {
        if self.is_server {
            return;
        }
        #[cfg(any(feature = "held", feature = "viewmodel"))]
        if app.world().contains_resource::<Assets<StandardMaterial>>() {
            app.register_type::<derived::Derived>().add_systems(PreUpdate, derived::sweep);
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
    /// After animation: works out stances, aim, draws and shots, and places items and arrows.
    Arms,
    /// Writes the joints: the trunk and the arms, and the fingers that close on what they hold.
    Fingers,
    /// Aims, bobs, sways and recoils viewmodels.
    Viewmodel,
}

/// The manual's snippets, compiled as tests.
#[cfg(doctest)]
#[doc = concat!(include_str!("../../../README.md"), include_str!("../../../docs/bevy.md"), include_str!("../../../docs/combat.md"), include_str!("../../../docs/stances.md"), include_str!("../../../docs/viewmodel.md"))]
struct Manual;
