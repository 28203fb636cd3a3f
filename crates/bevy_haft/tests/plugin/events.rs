//! Ids, and what a game is told.

use bevy::prelude::*;
use bevy_haft::{Carrying, GearEvent, Happened, Place, Side};

use crate::game::Game;
use crate::holding::drawn;

#[derive(Resource, Default)]
pub struct Heard(pub Vec<GearEvent>);

pub fn listening() -> Game {
    let mut game = Game::new();
    let listen =
        |mut events: MessageReader<GearEvent>, mut heard: ResMut<Heard>| heard.0.extend(events.read().cloned());
    game.init_resource::<Heard>().add_systems(Update, listen);
    game
}

#[test]
fn one_of_two_swords_goes_and_the_other_keeps_its_entity() {
    let (mut game, mut carrying) = (Game::new(), Carrying::default());
    let [first, second] = [Place::Drawn, Place::Stowed].map(|place| carrying.add("sword", place));
    let character = game.character("human.glb", carrying);
    let entities =
        move |game: &mut Game| game.ask(move |gear| [first, second].map(|id| gear.item_by_id(character, id)));
    let [Some(gone), kept @ Some(_)] = entities(&mut game) else { panic!() };
    game.edit::<Carrying>(character).remove_item(first);
    game.tick(2);
    assert!(entities(&mut game) == [None, kept] && game.world().get_entity(gone).is_err());
}

#[test]
fn state_that_was_saved_with_no_ids_still_shows_every_item() {
    let saved = r#"{"items":[{"name":"sword","place":"drawn"},{"name":"sword","place":"stowed"}],"left_handed":false}"#;
    let carrying: Carrying = serde_json::from_str(saved).unwrap();
    assert_eq!(carrying, drawn("sword").with("sword", Place::Stowed));
    let mut game = Game::new();
    let character = game.character("human.glb", carrying);
    let is_sword = |&it: &Entity| game.world().get::<bevy_haft::ItemModel>(it).is_some_and(|it| it.0 == "sword");
    let swords = Vec::from_iter(game.below(character).into_iter().filter(is_sword));
    let places = Vec::from_iter(swords.into_iter().map(|it| game.get::<GlobalTransform>(it).translation()));
    assert!(matches!(places[..], [one, other] if one.distance(other) > 0.3));
}

#[test]
fn a_game_hears_of_drawing_nocking_loosing_and_stowing() {
    let mut game = listening();
    let archer = game.character("human.glb", Carrying::default().with("bow", Place::Stowed));
    for (place, is_string_held) in
        [(Place::Drawn, false), (Place::Drawn, true), (Place::Drawn, false), (Place::Stowed, false)]
    {
        game.edit::<Carrying>(archer).put("bow", place);
        game.edit::<Carrying>(archer).string_held = is_string_held;
        game.tick(120);
    }
    let (heard, id) = (&game.world().resource::<Heard>().0, game.get::<Carrying>(archer).items[0].id());
    assert!(heard.iter().all(|event| (event.character, event.item, &*event.name) == (archer, id, "bow")));
    let story = Vec::from_iter(heard.iter().map(|event| event.what));
    use Happened::{Loosed, Nocked, Stowed, Taken};
    assert!(matches!(story[..], [Taken(Side::Left), Nocked(_), Loosed(_), Stowed]), "{story:?}");
}
