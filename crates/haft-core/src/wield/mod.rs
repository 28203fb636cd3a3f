//! One character, as an engine sees it: a pose in, and joints, props and events out.

mod detail;
mod events;
mod overrides;
mod pace;
mod props;
mod update;

use std::sync::Arc;

use glam::{Affine3A, Vec3A};

pub use self::detail::{Detail, Screen};
use self::events::Told;
pub use self::events::{Event, Happened};
pub use self::overrides::Override;
use self::overrides::{Digits, Turns};
use self::pace::Pace;
pub use self::props::{Bearing, Prop, PropId};
pub use self::update::Update;
use crate::carry::{Base, Burden, Shot};
use crate::pose::Posture;
use crate::{Action, Carried, Library, Loadout, Local, Rig, Side};

/// A hand that covers fewer pixels than this from wrist to knuckle is left to its clip.
const SMALLEST_HAND: f32 = 2.0;
/// Levels of detail are chosen again once a character's size on screen has changed by this factor.
const NOTICEABLE: f32 = 1.05;

/// One armed character. Tell it its [`Loadout`], and update it each frame after animation.
///
/// Characters share nothing that changes, so a crowd can be updated on any number of threads. No update allocates.
#[derive(Clone, Debug)]
pub struct Wielder {
    rig: Arc<Rig>,
    burden: Burden,
    action: Action,
    model_from_world: Affine3A,
    /// Whether the loadout has changed since the last solve.
    has_news: bool,
    pace: Pace,
    turns: Turns,
    digits: [Digits; 2],
    /// In the order of the loads, and of each one's pieces.
    props: Vec<Prop>,
    /// For each load, by its serial.
    told: Vec<(u32, Told)>,
    events: Vec<Event>,
    /// Where the body was in the last solve, in the model's space.
    centre: Vec3A,
    /// The pixels in a unit when the levels were last chosen.
    levelled_at: f32,
    equipped: Box<Equipped>,
}

/// What only [`Wielder::equip`] needs.
#[derive(Clone, Debug, Default)]
struct Equipped {
    items: Vec<Carried>,
    /// The library's. `None` until there has been one.
    revision: Option<u64>,
    last_prop: PropId,
}

impl Wielder {
    /// A character that carries nothing.
    pub fn new(rig: Arc<Rig>) -> Self {
        Self {
            burden: Burden::default(),
            action: Action::default(),
            model_from_world: Affine3A::IDENTITY,
            has_news: true,
            pace: Pace::staggered(),
            turns: Turns::new(rig.links.joints().count()),
            digits: rig.digit_joints.each_ref().map(|joints| Digits::new(joints.len())),
            props: Vec::new(),
            told: Vec::new(),
            events: Vec::new(),
            centre: rig.tree.at(rig.links[0].joint).into(),
            levelled_at: f32::INFINITY,
            equipped: Box::default(),
            rig,
        }
    }

    /// Its anatomy.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Says what it carries and does. Call it when the loadout or the library changes, or simply every frame.
    ///
    /// Returns whether the list of [props](Update::props) has changed. An item that is new to this rig does not show
    /// until the library's [`Work`](crate::Work) has run, and one that the library lacks is passed over.
    pub fn equip(&mut self, loadout: &Loadout, library: &Library) -> bool {
        self.has_news |= loadout.action.is_news_after(std::mem::replace(&mut self.action, loadout.action));
        let is_same_library = self.equipped.revision.replace(library.revision()) == Some(library.revision());
        if is_same_library && self.burden.main == loadout.main && self.equipped.items == loadout.items {
            return false;
        }
        self.equipped.items.clone_from(&loadout.items);
        let known = |carried: &Carried| Some((&library.look_up(&carried.name)?.item, (carried.id, carried.place)));
        let (items, wishes): (Vec<_>, Vec<_>) = loadout.items.iter().filter_map(known).unzip();
        self.burden.carry(&self.rig, library.outfit(&self.rig, &items, loadout.main), &wishes);
        self.has_news = true;
        self.list_props()
    }

    /// Whether everything in its loadout has been solved and taken up.
    pub fn is_ready(&self) -> bool {
        self.burden.is_ready()
    }

    /// Whether it carries nothing and has given every joint back, so that dropping it changes nothing.
    pub fn is_idle(&self) -> bool {
        self.props.is_empty() && self.turns.is_empty() && !self.digits.iter().any(Digits::is_written)
    }

    /// How closely some cameras look at it.
    #[inline]
    pub fn detail_on(&self, screens: &[Screen], world_from_model: Affine3A) -> Detail {
        Detail::on(screens, world_from_model, self.centre, self.rig.radius)
    }

    /// Whether it has an aim, and so needs to know [where it stands](Wielder::stand_at).
    #[inline]
    pub fn is_aiming(&self) -> bool {
        self.action.aim.is_some()
    }

    /// Says where its model is in the space that [`Action::aim`] is given in. Until then, that is the model's own.
    #[inline]
    pub fn stand_at(&mut self, world_from_model: Affine3A) {
        self.model_from_world = world_from_model.inverse();
    }

    /// Poses it for a frame, `seconds` after the last.
    ///
    /// `pose` gives a joint as the engine has it now. Only a few are asked for, and none in a frame that `detail` lets it
    /// pass over. It does not matter whether the last update's overrides are still on them.
    pub fn update(&mut self, pose: impl Fn(usize) -> Local, seconds: f32, detail: Detail) -> Update<'_> {
        self.advance(&pose, seconds, detail);
        Update(self)
    }

    /// The last update again, for an engine that writes it out in a later step.
    #[inline]
    pub fn latest(&self) -> Update<'_> {
        Update(self)
    }

    #[inline]
    fn advance(&mut self, pose: &dyn Fn(usize) -> Local, seconds: f32, detail: Detail) {
        self.events.clear();
        self.has_news |= self.burden.take_up_outfit();
        // A character that arrives armed has its hands closed from the first.
        if !self.burden.has_begun() && !self.burden.is_ready() {
            return;
        }
        if let Some(owed) = self.pace.due(seconds, detail, std::mem::take(&mut self.has_news)) {
            self.solve(pose, owed, detail);
        }
        self.choose_levels(detail);
    }

    fn solve(&mut self, pose: &dyn Fn(usize) -> Local, seconds: f32, detail: Detail) {
        let (rig, has_begun) = (&*self.rig, self.burden.has_begun());
        let mut posture = Posture::new(rig, pose);
        posture.read_all();
        self.turns.lift(&mut posture);
        self.centre = posture.at(0);
        let aim = self.action.aim.and_then(|aim| aim.moved(&self.model_from_world));
        self.burden.pose(&mut posture, &self.action, aim, seconds);
        self.turns.note(&mut posture);

        for (side, digits) in Side::BOTH.into_iter().zip(&mut self.digits) {
            let Some(hand) = rig.hand_on(side) else { continue };
            let is_visible = detail.is_seen && hand.reach() * detail.pixels_per_unit >= SMALLEST_HAND;
            let fingers = is_visible.then_some(&self.burden.fingers[side as usize]);
            let wrist = || *posture.local(rig.links.of(hand.wrist()));
            digits.update(fingers, &rig.digit_joints[side as usize], pose, wrist);
        }

        let (worn_depth, mut rest, mut furthest) = (self.burden.worn_depth(rig), &mut self.props[..], 0.0_f32);
        for (index, load) in self.burden.loads.iter().enumerate() {
            let (pieces, whereabouts) = (&load.fit().pieces, load.whereabouts(&mut posture, worn_depth));
            let props = rest.split_off_mut(..pieces.len()).unwrap_or_default();
            for (prop, piece) in props.iter_mut().zip(pieces) {
                let is_held_back = piece.base == Base::Missile && load.shot() != Shot::Nocked;
                furthest = furthest.max(prop.move_to(piece.place(&whereabouts), is_held_back));
            }
            if load.is_ready() {
                load.bent().iter().for_each(|bent| props[0].bend(bent));
                let missile = || Some(props[pieces.iter().position(|piece| piece.base == Base::Missile)?].id);
                let events = self.told[index].1.catch_up(load, self.action.is_string_held, missile);
                self.events.extend(events.filter(|_| has_begun));
            }
        }
        self.pace.note(furthest, seconds, rig.item_scale());
    }

    #[inline]
    fn choose_levels(&mut self, detail: Detail) {
        let (now, before) = (detail.pixels_per_unit, self.levelled_at);
        if !(now <= before * NOTICEABLE && before <= now * NOTICEABLE) {
            self.levelled_at = now;
            let scale = self.rig.item_scale();
            self.props.iter_mut().for_each(|prop| prop.level = detail.level(prop.levels(), scale, prop.level));
        }
    }

    /// Brings the props into step with the loads, and says whether any came or went.
    fn list_props(&mut self) -> bool {
        let (before, told) = (std::mem::take(&mut self.props), std::mem::take(&mut self.told));
        let last_id = &mut self.equipped.last_prop;
        for load in &self.burden.loads {
            let own = before.iter().filter(|prop| prop.load == load.serial);
            if own.clone().next().is_some_and(|first| Arc::ptr_eq(&first.item, load.fit().item())) {
                self.props.extend(own.map(|prop| Prop { owner: load.id, ..prop.clone() }));
            } else {
                self.props.extend(load.fit().pieces.iter().map(|piece| {
                    last_id.0 += 1;
                    Prop::new(*last_id, load, piece)
                }));
            }
            let kept = told.iter().find(|(serial, _)| *serial == load.serial);
            self.told.push(kept.copied().unwrap_or((load.serial, Told::default())));
        }
        // Each load makes at most one event of its hand and two of its string.
        self.events.reserve(3 * self.told.len());
        self.levelled_at = f32::NAN;
        !before.iter().map(|prop| prop.id).eq(self.props.iter().map(|prop| prop.id))
    }
}
