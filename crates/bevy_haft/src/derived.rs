//! Entities that Haft makes from other state, and that must not come back from a saved scene beside fresh ones.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

/// Reflected, and so saved.
#[derive(Component, Default, Reflect)]
#[reflect(Component)]
pub struct Derived;

/// Not reflected, and so missing from a copy that was loaded.
#[derive(Component, Default)]
#[require(Derived)]
pub struct Fresh;

pub fn sweep(copies: Query<Entity, (With<Derived>, Without<Fresh>, Allow<Disabled>)>, mut commands: Commands) {
    copies.iter().for_each(|copy| commands.entity(copy).try_remove::<Disabled>().try_despawn());
}
