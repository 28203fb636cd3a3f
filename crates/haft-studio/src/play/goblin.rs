//! A goblin archer. It has the same component as the player, and nothing else of Haft's.

use bevy::prelude::*;
use bevy_haft::{Armoury, Carrying, Gear, Place};
use haft_core::Kind;

use super::{Player, Transient, missiles};
use crate::editing::Workspace;
use crate::world::actor::{Actor, Timing, clips};

const POST: Vec3 = vec3(-2.4, 0.0, 6.0);
/// Seconds into its round at which it draws, looses, lowers the bow, and starts again.
const ROUND: [f32; 4] = [1.0, 3.0, 3.7, 5.0];

#[derive(Component, Default)]
#[require(Transient)]
pub struct Goblin {
    seconds: f32,
}

pub fn arrive(player: Res<Player>, server: Res<AssetServer>, mut commands: Commands) {
    if player.is_added() {
        let actor = Actor::new(server.load("scratch://goblin.glb"));
        commands.spawn((Goblin::default(), actor, Carrying::default(), Transform::from_translation(POST)));
    }
}

pub fn shoot(
    goblin: Single<(Entity, &mut Goblin, &mut Actor, &mut Carrying, &mut Transform)>,
    (player, workspace, armoury): (Res<Player>, Res<Workspace>, Res<Armoury>),
    gear: Gear,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (entity, mut goblin, mut actor, mut carrying, mut place) = goblin.into_inner();
    let bow = workspace.first_of(Kind::Bow).and_then(|bow| armoury.get(&workspace.entries[bow].name));
    place.look_to((POST - player.feet).with_y(0.0), Vec3::Y);
    goblin.seconds = bow.map_or(0.0, |_| (goblin.seconds + time.delta_secs()) % ROUND[3]);
    let stage = ROUND.partition_point(|&start| start <= goblin.seconds);
    match stage {
        1 => actor.play(clips::DRAW, Timing::Once),
        2 => actor.play(clips::LOOSE, Timing::Once),
        _ => actor.play(clips::IDLE, Timing::Loop),
    }
    if let Some(arrow) = gear.arrow(entity).filter(|_| carrying.string_held && stage != 1) {
        // It is a poor shot, and always lands short.
        commands.spawn(missiles::arrow(arrow, player.feet.move_towards(POST, 1.2).with_y(0.0), false));
    }
    let mut wanted = bow.iter().fold(Carrying::default(), |carrying, bow| carrying.with(&bow.name, Place::Drawn));
    wanted.string_held = stage == 1;
    carrying.set_if_neq(wanted);
}
