//! Lets the world's lights reach a viewmodel.

use bevy::camera::visibility::RenderLayers;
use bevy::light::Cascades;
use bevy::prelude::*;

use super::ViewmodelCamera;
use super::pass::{HasPass, ViewmodelPass};

/// Enough to keep a gun at arm's length in front of any wall that a player can stand at.
const SHADED_SIZE: f32 = 0.2;

/// On a light that was given a viewmodel's layer.
#[derive(Component)]
pub struct Widened {
    own: Option<RenderLayers>,
    given: RenderLayers,
}

/// A light shines only on its own layers, so each that lights a camera's world is given that camera's viewmodel layer.
pub fn share(
    lights: Query<
        (Entity, Option<&RenderLayers>, Option<&Widened>),
        Or<(With<DirectionalLight>, With<PointLight>, With<SpotLight>, With<RectLight>)>,
    >,
    cameras: Query<(&ViewmodelCamera, Option<&RenderLayers>)>,
    mut commands: Commands,
) {
    for (light, layers, widened) in &lights {
        // Layers that are not as they were given are the game's new choice.
        let own = widened.filter(|widened| Some(&widened.given) == layers).map_or(layers, |it| it.own.as_ref());
        let shines_on = own.unwrap_or_default();
        let lit = cameras.iter().filter(|(_, world)| world.unwrap_or_default().intersects(shines_on));
        let given = lit.filter_map(|(settings, _)| settings.layer).fold(shines_on.clone(), RenderLayers::with);
        if given != *layers.unwrap_or_default() {
            let mut light = commands.entity(light);
            if own.is_none() && given == *shines_on {
                light.try_remove::<(RenderLayers, Widened)>();
            } else {
                light.try_insert((given.clone(), Widened { own: own.cloned(), given }));
            }
        }
    }
}

/// Bevy makes a sun's cascades again for every camera. The pass's lens makes them all alike, so one is enough.
pub fn keep_one_cascade(mut suns: Query<&mut Cascades>, passes: Query<Entity, With<ViewmodelPass>>) {
    for pass in &passes {
        for mut sun in &mut suns {
            sun.cascades.get_mut(&pass).into_iter().for_each(|cascades| cascades.truncate(1));
        }
    }
}

/// A gun that is deep in a sunlit wall would lie in that wall's shadow. So it takes the sun's shadows as if it were
/// shrunk towards the eye, unless it casts its own, which would then fall in the wrong place.
///
/// This moves only where the shadow map is read. The renderer sees to it that the map is drawn unmoved.
pub fn shade_near_the_eye(
    mut suns: Query<&mut Cascades>,
    cameras: Query<(&ViewmodelCamera, &HasPass, &GlobalTransform)>,
) {
    for (_, pass, eye) in cameras.iter().filter(|(settings, ..)| !settings.casts_shadows) {
        let shrunk = Mat4::from_translation(eye.translation() * (1.0 - SHADED_SIZE))
            * Mat4::from_scale(Vec3::splat(SHADED_SIZE));
        for mut sun in &mut suns {
            // Bevy makes them afresh each frame for a sun with shadows, and reads them for no other.
            sun.cascades.get_mut(&pass.0).into_iter().flatten().for_each(|cascade| cascade.clip_from_world *= shrunk);
        }
    }
}
