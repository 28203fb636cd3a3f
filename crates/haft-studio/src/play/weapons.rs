//! What the player carries, and what the left button does with it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_haft::{Aim, Armoury, Carrying, Gear, Place, StanceUse, ViewmodelMotion, Viewmodels};
use haft_core::{Item, Kind};

use super::fallen::Whereabouts;
use super::missiles::{self, Looks};
use super::{Player, pack};
use crate::editing::Workspace;
use crate::state::Studio;
use crate::trial::RELOAD_TIME;
use crate::world::actor::{Actor, Timing, arms_stance, clips, ready_with};
use crate::world::{Cast, range};

/// What is worn besides the item in hand: the set's shortest of each. With a bow and its quiver, the back is full.
const LOADOUT: [Kind; 4] = [Kind::Blade, Kind::Bow, Kind::Gun, Kind::Tome];
const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};
/// Metres from the eye.
const SWORD_REACH: f32 = 1.6;

#[derive(Clone, Copy, PartialEq)]
enum Act {
    Swing,
    Cast,
    Draw,
    Loose,
    Fire,
}

#[derive(Clone, Copy)]
pub struct Deed {
    act: Act,
    seconds: f32,
}

impl Act {
    fn with(item: &Item) -> Self {
        match item.kind {
            Kind::Staff if item.grips.len() > 1 => Self::Swing,
            Kind::Staff | Kind::Tome => Self::Cast,
            Kind::Bow => Self::Draw,
            Kind::Gun => Self::Fire,
            _ => Self::Swing,
        }
    }

    /// Seconds until it takes effect, and until it is over.
    fn times(self) -> (f32, f32) {
        match self {
            Self::Swing => (0.35, 0.9),
            Self::Cast => (0.5, 1.2),
            Self::Draw => (f32::INFINITY, f32::INFINITY),
            Self::Loose => (0.0, 0.6),
            Self::Fire => (0.0, 0.3),
        }
    }

    fn clip(self, kind: Option<Kind>) -> Option<&'static [&'static str]> {
        match self {
            Self::Swing => Some(clips::SWING),
            Self::Cast if kind == Some(Kind::Tome) => Some(clips::CAST_RIGHT),
            Self::Cast => Some(clips::CAST_LEFT),
            Self::Draw => Some(clips::DRAW),
            Self::Loose => Some(clips::LOOSE),
            Self::Fire => None,
        }
    }
}

pub fn choose(
    mut player: ResMut<Player>,
    mut studio: ResMut<Studio>,
    workspace: Res<Workspace>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    if player.is_mouse_free {
        return;
    }
    if let Some(item) = DIGITS.iter().take(workspace.entries.len()).position(|&key| keys.just_pressed(key)) {
        studio.take_up(item);
        (player.is_stowed, player.deed, player.chosen) = default();
    }
    player.is_stowed ^= keys.just_pressed(KeyCode::KeyH);
    if keys.just_pressed(KeyCode::KeyR) {
        studio.trial.controls.reload(RELOAD_TIME);
    }
}

/// `chosen` is the item from the list, and `drawn` is the same while it is in hand.
fn outfit(chosen: Option<&Item>, drawn: Option<&Item>, whereabouts: Whereabouts, armoury: &Armoury) -> Carrying {
    let shortest = |kind| armoury.items().filter(|it| it.kind == kind).min_by(|a, b| a.length().total_cmp(&b.length()));
    let mut items = Vec::from_iter(LOADOUT.into_iter().filter_map(shortest));
    items.extend(chosen.filter(|chosen| items.iter().all(|item| item.name != chosen.name)));

    let mut carrying = Carrying::default();
    for Item { name, .. } in items {
        match if chosen.is_some_and(|chosen| chosen.name == *name) { whereabouts } else { Whereabouts::Carried } {
            Whereabouts::Dropped => continue,
            Whereabouts::Carried => carrying.add(name, Place::Stowed),
            Whereabouts::PickedUp(lay_at) => carrying.pick_up(name, lay_at),
        };
    }
    carrying.stow_all();
    let leaves_an_arm_free = |item: &&Item| matches!(item.kind, Kind::Blade | Kind::Hafted) && item.grips.len() == 1;
    let shield = drawn.filter(leaves_an_arm_free).and_then(|_| shortest(Kind::Shield));
    drawn.into_iter().chain(shield).for_each(|item| carrying.put(&item.name, Place::Drawn));
    carrying
}

/// Where shots start, and what they are aimed at.
#[derive(SystemParam)]
pub struct Shooter<'w, 's> {
    cast: Res<'w, Cast>,
    gear: Gear<'w, 's>,
    viewmodels: Viewmodels<'w, 's>,
    places: Query<'w, 's, &'static GlobalTransform>,
    looks: Res<'w, Looks>,
    commands: Commands<'w, 's>,
}

impl Shooter<'_, '_> {
    /// What is under the crosshair, and whether that is a target.
    fn mark(&self) -> Option<(Vec3, bool)> {
        let eye = self.places.get(self.cast.player_camera).ok()?;
        let sight = Ray3d::new(eye.translation(), eye.forward());
        let (distance, is_target) = range::hit(sight, 60.0).unwrap_or((60.0, false));
        Some((sight.get_point(distance), is_target))
    }

    /// Returns whether a target was struck at once.
    fn act(&mut self, act: Act, item: &str, player: &Player) -> Option<bool> {
        let (mark, is_target) = self.mark()?;
        let holder = if player.is_first_person { self.cast.arms } else { self.cast.body };
        // What leaves a viewmodel is drawn by the world's lens from then on, so it starts where it seemed to be.
        let start = |point| {
            if player.is_first_person {
                self.viewmodels.apparent_point(self.cast.player_camera, point).0
            } else {
                point
            }
        };
        match act {
            Act::Swing => return Some(is_target && mark.distance(player.feet.with_y(mark.y)) < SWORD_REACH),
            Act::Cast => {
                let palm = start(self.gear.casting_hand(holder)?.1.translation());
                self.commands.spawn(missiles::spell(palm, mark, &self.looks));
            }
            Act::Loose => {
                let mut arrow = self.gear.arrow(holder)?;
                arrow.transform.translation = start(arrow.transform.translation);
                self.commands.spawn(missiles::arrow(arrow, mark, true));
            }
            Act::Fire => {
                let muzzle = start(self.gear.socket(holder, item, "muzzle")?.translation());
                self.commands.spawn(missiles::tracer(muzzle, mark, &self.looks));
                return Some(is_target);
            }
            Act::Draw => {}
        }
        None
    }
}

pub fn wield(
    mut player: ResMut<Player>,
    (mut studio, workspace, armoury): (ResMut<Studio>, Res<Workspace>, Res<Armoury>),
    (buttons, time): (Res<ButtonInput<MouseButton>>, Res<Time>),
    mut actors: Query<(&mut Actor, &mut Carrying)>,
    mut motion: Single<&mut ViewmodelMotion>,
    mut shooter: Shooter,
) -> Result {
    let is_swimming = range::is_water(player.feet);
    let chosen = workspace.entries.get(studio.item).and_then(|entry| armoury.get(&entry.name));
    let drawn = chosen.filter(|_| !player.is_stowed && !is_swimming && player.chosen != Whereabouts::Dropped);
    let kind = drawn.map(|item| item.kind);
    let is_captured = !player.is_mouse_free;
    let is_down = |button| is_captured && (buttons.pressed(button) || buttons.just_pressed(button));
    (motion.preview, motion.aiming) = (None, kind == Some(Kind::Gun) && is_down(MouseButton::Right));

    let begin = |act| Some(Deed { act, seconds: 0.0 });
    let deed = match (player.deed, drawn) {
        (_, None) => None,
        (Some(Deed { act: Act::Draw, seconds }), _) if !is_down(MouseButton::Left) && seconds > 0.3 => {
            begin(Act::Loose)
        }
        (None, Some(item)) if is_down(MouseButton::Left) => begin(Act::with(item)),
        (deed, _) => deed,
    };
    player.deed = None;
    if let Some((Deed { act, seconds }, item)) = deed.zip(drawn) {
        let ((effect, end), now) = (act.times(), seconds + time.delta_secs());
        if (seconds..now).contains(&effect) {
            player.hits += u32::from(shooter.act(act, &item.name, &player) == Some(true));
            if act == Act::Fire {
                motion.kick(1.0);
                studio.trial.controls.cancel_reload();
                studio.trial.controls.fire();
            }
        }
        player.deed = (now < end).then_some(Deed { act, seconds: now });
    }

    let act = player.deed.map(|deed| deed.act);
    let carrying = |whereabouts| {
        let mut carrying = outfit(chosen, drawn, whereabouts, &armoury);
        chosen.into_iter().for_each(|item| studio.trial.apply(&mut carrying, item, &armoury));
        (carrying.string_held, carrying.casting) = (act == Some(Act::Draw), act == Some(Act::Cast));
        carrying.worn_depth = f32::from(player.has_pack) * pack::DEPTH;
        carrying
    };

    let [(mut body, mut on_body), (mut arms, mut in_arms)] =
        actors.get_many_mut([shooter.cast.body, shooter.cast.arms])?;
    let doing = act.and_then(|act| act.clip(kind)).map(|clip| (clip, Timing::Once));
    let (clip, timing) = doing.unwrap_or((ready_with(drawn), Timing::Loop));
    arms.play(clip, timing);
    // Arms that have no body cannot stoop, and simply have what it picks up.
    let for_arms = if player.chosen == Whereabouts::Dropped { Whereabouts::Dropped } else { Whereabouts::Carried };
    let mut in_view = carrying(for_arms);
    in_view.stance = if doing.is_some() { StanceUse::Auto } else { arms_stance(drawn) };
    in_arms.set_if_neq(in_view);

    // The body shoots by its stances, so its legs go on walking.
    let is_shooting = matches!(act, Some(Act::Draw | Act::Loose | Act::Fire));
    let moving = if is_swimming {
        clips::SWIM
    } else if player.is_walking {
        clips::WALK
    } else {
        clips::IDLE
    };
    let (clip, timing) = doing.filter(|_| !is_shooting).unwrap_or((moving, Timing::Loop));
    body.play(clip, timing);
    let mark = shooter.mark().filter(|_| is_shooting || is_down(MouseButton::Right));
    let mut carrying = carrying(player.chosen);
    carrying.aim = mark.map(|(mark, _)| Aim::At(mark));
    on_body.set_if_neq(carrying);
    player.is_aiming = mark.is_some();
    Ok(())
}
