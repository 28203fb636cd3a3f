//! Shows a character file and plays its clips by name.

use std::time::Duration;

use bevy::prelude::*;
use bevy_haft::StanceUse;
use haft_core::{Item, Style};

const CROSS_FADE: Duration = Duration::from_millis(150);

/// Words to look for in clips' names, best first: the mannequin's, then those that libraries of clips use.
pub mod clips {
    pub const IDLE: &[&str] = &["idle_loop", "idle"];
    pub const WALK: &[&str] = &["walk_loop", "walk", "run"];
    pub const SWIM: &[&str] = &["swim_fwd", "swim"];
    pub const SWING: &[&str] = &["swing", "sword_attack", "slash", "attack"];
    pub const CAST_LEFT: &[&str] = &["cast", "spell_simple_shoot", "spell"];
    pub const CAST_RIGHT: &[&str] = &["cast_right", "punch_cross"];
    pub const AIM: &[&str] = &["pistol_aim_neutral", "aim"];
    pub const DRAW: &[&str] = &["draw"];
    pub const LOOSE: &[&str] = &["loose"];
}

/// The clip that first-person arms wait in. A body waits in its idle, and its stances do the rest.
pub fn ready_with(item: Option<&Item>) -> &'static [&'static str] {
    if item.map(Style::of) == Some(Style::Pistol) { clips::AIM } else { clips::IDLE }
}

/// The arms' clips were made for one hand to an item, and so would keep a shield or a second grip out of its stance.
pub fn arms_stance(item: Option<&Item>) -> StanceUse {
    match item.map(Style::of) {
        None | Some(Style::OneHanded | Style::Pistol | Style::Bow) => StanceUse::Auto,
        Some(_) => StanceUse::Always,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    Loop,
    Once,
    /// Seconds in.
    At(f32),
}

#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Actor {
    pub file: Handle<Gltf>,
    /// Each clip's name, its node and its seconds, in order of their names.
    pub clips: Vec<(String, AnimationNodeIndex, f32)>,
    cue: Option<(usize, Timing)>,
    playing: Option<(usize, Timing)>,
    players: Vec<Entity>,
}

impl Actor {
    pub fn new(file: Handle<Gltf>) -> Self {
        Self { file, clips: Vec::new(), cue: None, playing: None, players: Vec::new() }
    }

    /// The clip with one of these names, or the shortest that contains one, or else an idle.
    pub fn find(&self, words: &[&str]) -> Option<usize> {
        let fitting = |word: &&str| {
            let named =
                self.clips.iter().enumerate().filter(|(_, clip)| clip.0.to_lowercase().contains(&word.to_lowercase()));
            named.min_by_key(|(_, clip)| clip.0.len()).map(|(index, _)| index)
        };
        words.iter().chain(clips::IDLE).find_map(fitting)
    }

    pub fn play(&mut self, words: &[&str], timing: Timing) {
        self.cue = self.find(words).map(|clip| (clip, timing));
    }

    /// The name and seconds of the clip that was last asked for.
    pub fn cued(&self) -> Option<(&str, f32)> {
        self.cue.map(|(clip, _)| (self.clips[clip].0.as_str(), self.clips[clip].2))
    }
}

/// Shows each file as it arrives, and gives its players a graph of all its clips.
pub fn stage(
    mut actors: Query<(Entity, &mut Actor, Option<&WorldAssetRoot>)>,
    fresh_players: Query<(), (With<AnimationPlayer>, Without<AnimationTransitions>)>,
    children: Query<&Children>,
    (files, clips): (Res<Assets<Gltf>>, Res<Assets<AnimationClip>>),
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut commands: Commands,
) {
    for (entity, mut actor, shown) in &mut actors {
        let Some(file) = files.get(&actor.file) else { continue };
        let Some(scene) = file.default_scene.as_ref().or(file.scenes.first()) else { continue };
        if shown.is_none_or(|shown| shown.0 != *scene) {
            commands.entity(entity).insert(WorldAssetRoot(scene.clone()));
            continue;
        }
        let players: Vec<_> = children.iter_descendants(entity).filter(|&it| fresh_players.contains(it)).collect();
        if !players.is_empty() {
            let (mut graph, mut named) = (
                AnimationGraph::new(),
                Vec::from_iter(file.named_animations.iter().map(|(name, clip)| (&**name, clip))),
            );
            named.sort_by_key(|(name, _)| *name);
            let node = |(name, clip): (&str, &Handle<AnimationClip>)| {
                (
                    name.to_string(),
                    graph.add_clip(clip.clone(), 1.0, graph.root),
                    clips.get(clip).map_or(0.0, AnimationClip::duration),
                )
            };
            actor.clips = named.into_iter().map(node).collect();
            let graph = AnimationGraphHandle(graphs.add(graph));
            players
                .iter()
                .for_each(|&player| _ = commands.entity(player).insert((graph.clone(), AnimationTransitions::new())));
            (actor.players, actor.cue, actor.playing) = (players, None, None);
        }
    }
}

pub fn animate(mut actors: Query<&mut Actor>, mut players: Query<(&mut AnimationPlayer, &mut AnimationTransitions)>) {
    for mut actor in &mut actors {
        let Some((clip, timing)) = actor.cue.filter(|&cue| Some(cue) != actor.playing) else { continue };
        let node = actor.clips[clip].1;
        let mut each = players.iter_many_mut(&actor.players);
        while let Some((mut player, mut transitions)) = each.fetch_next() {
            if let Timing::At(seconds) = timing {
                // Bevy never fades out a paused clip, so a scrubbed one is held by its speed instead.
                player.stop_all();
                *transitions = AnimationTransitions::new();
                transitions
                    .play(&mut player, node, Duration::ZERO)
                    .set_speed(0.0)
                    .set_seek_time(seconds.min(actor.clips[clip].2 - 1e-3).max(0.0));
            } else {
                let repeat = if timing == Timing::Loop { bevy::animation::RepeatAnimation::Forever } else { default() };
                transitions.play(&mut player, node, CROSS_FADE).set_speed(1.0).set_repeat(repeat);
            }
        }
        actor.playing = actor.cue;
    }
}
