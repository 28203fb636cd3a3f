//! Arrows, spells and tracers.

use std::f32::consts::FRAC_PI_2;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_haft::Arrow;

use super::{Player, Transient};
use crate::world::range;

/// Metres a second. Arrows are slow enough to watch.
const ARROW_SPEED: f32 = 20.0;
const SPELL_SPEED: f32 = 9.0;
pub const GRAVITY: f32 = 9.8;
/// Metres from an arrow's nock to what it has stuck in.
const ARROW_SHOWING: f32 = 0.65;

#[derive(Component)]
#[require(Transient)]
pub struct Missile {
    velocity: Vec3,
    is_arrow: bool,
    is_players: bool,
    seconds_left: f32,
}

#[derive(Resource)]
pub struct Looks {
    ball: Handle<Mesh>,
    rod: Handle<Mesh>,
    case: Handle<Mesh>,
    brass: Handle<StandardMaterial>,
    frost: Handle<StandardMaterial>,
    fire: Handle<StandardMaterial>,
}

impl FromWorld for Looks {
    fn from_world(world: &mut World) -> Self {
        let glowing = |colour: Color| StandardMaterial { unlit: true, ..colour.into() };
        Self {
            ball: world.add_asset(Sphere::new(0.06)),
            rod: world.add_asset(Cylinder::new(0.005, 1.0)),
            case: world
                .add_asset(Cylinder::new(0.0045, 0.022).mesh().build().rotated_by(Quat::from_rotation_x(FRAC_PI_2))),
            brass: world.add_asset(StandardMaterial { metallic: 1.0, ..Color::srgb(0.9, 0.7, 0.3).into() }),
            frost: world.add_asset(glowing(Color::linear_rgb(0.3, 2.5, 3.0))),
            fire: world.add_asset(glowing(Color::linear_rgb(4.0, 2.2, 0.5))),
        }
    }
}

impl Looks {
    pub fn shell(&self) -> impl Bundle + use<> {
        (Mesh3d(self.case.clone()), MeshMaterial3d(self.brass.clone()))
    }
}

/// The arrow that was on the string, lobbed so as to come down on its mark.
pub fn arrow(arrow: Arrow, mark: Vec3, is_players: bool) -> impl Bundle {
    let way = mark - arrow.transform.translation;
    let seconds = (way.length() / ARROW_SPEED).max(0.01);
    let velocity = way / seconds + Vec3::Y * GRAVITY * seconds / 2.0;
    (arrow.model, arrow.transform, Missile { velocity, is_arrow: true, is_players, seconds_left: 20.0 })
}

pub fn spell(palm: Vec3, mark: Vec3, looks: &Looks) -> impl Bundle + use<> {
    let missile = Missile {
        velocity: (mark - palm).normalize_or_zero() * SPELL_SPEED,
        is_arrow: false,
        is_players: true,
        seconds_left: 5.0,
    };
    (
        Mesh3d(looks.ball.clone()),
        MeshMaterial3d(looks.frost.clone()),
        NotShadowCaster,
        Transform::from_translation(palm),
        missile,
    )
}

pub fn tracer(muzzle: Vec3, mark: Vec3, looks: &Looks) -> impl Bundle + use<> {
    let place = Transform {
        translation: muzzle.midpoint(mark),
        rotation: Quat::from_rotation_arc(Vec3::Y, (mark - muzzle).normalize_or(Vec3::Y)),
        scale: Vec3::ONE.with_y(muzzle.distance(mark)),
    };
    let missile = Missile { velocity: Vec3::ZERO, is_arrow: false, is_players: true, seconds_left: 0.08 };
    (Mesh3d(looks.rod.clone()), MeshMaterial3d(looks.fire.clone()), NotShadowCaster, place, missile)
}

pub fn fly(
    mut missiles: Query<(Entity, &mut Transform, &mut Missile)>,
    mut player: ResMut<Player>,
    time: Res<Time>,
    mut commands: Commands,
) {
    // Each is seen where it started for one frame.
    for (entity, mut place, mut missile) in missiles.iter_mut().filter(|(.., missile)| !missile.is_added()) {
        missile.seconds_left -= time.delta_secs();
        if missile.seconds_left < 0.0 {
            commands.entity(entity).despawn();
        }
        if missile.velocity == Vec3::ZERO {
            continue;
        }
        let (fall, length) =
            if missile.is_arrow { (Vec3::NEG_Y * GRAVITY * time.delta_secs(), ARROW_SHOWING) } else { default() };
        let Ok((way, step)) = Dir3::new_and_length((missile.velocity + fall / 2.0) * time.delta_secs()) else {
            continue;
        };
        let hit = range::hit(Ray3d::new(place.translation, way), step + length);
        let turn = Quat::from_rotation_arc(*place.up(), *way);
        place.rotate(turn);
        place.translation += way * hit.map_or(step, |(distance, _)| distance - length);
        missile.velocity += fall;
        if let Some((_, is_target)) = hit {
            player.hits += u32::from(is_target && missile.is_players);
            missile.velocity = Vec3::ZERO;
            missile.seconds_left *= f32::from(missile.is_arrow);
        }
    }
}
