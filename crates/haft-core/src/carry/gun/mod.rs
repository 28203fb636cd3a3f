//! What a gun does in the hand: its shots and its reloads.

mod feed;
mod firing;
mod reloading;

pub(super) use self::feed::{Feed, ReloadPlan};
use self::firing::Firing;
pub(super) use self::firing::TRIGGER_STEPS;
use self::reloading::Reloading;
use crate::{Controls, Happened, Item};

#[derive(Clone, Debug)]
pub struct Gunplay {
    pub firing: Firing,
    pub reloading: Reloading,
    /// The shots and the reloads that its controls had counted, when it last had them.
    counts: Option<[u16; 2]>,
}

impl Gunplay {
    /// The most events in one frame: two of a shot, and those of a reload that ends and of one that is then played whole.
    pub const MOST_EVENTS: usize = 2 + 1 + reloading::MOMENTS.len();

    pub fn new(item: &Item) -> Self {
        Self { firing: Firing::new(item), reloading: Reloading::default(), counts: None }
    }

    /// A gun that is not `in_hand` only keeps count.
    pub fn obey(&mut self, controls: &Controls, item: &Item, in_hand: bool) {
        let now = [controls.shots, controls.reloads];
        let [shots, reloads] = self.counts.replace(now).filter(|_| in_hand).unwrap_or(now);
        self.firing.obey(controls, item, shots != controls.shots);
        if reloads != controls.reloads {
            self.reloading.start(controls.reload_time);
        }
        if controls.reload_time <= 0.0 || !in_hand {
            self.reloading.cancel();
        }
    }

    pub fn advance(&mut self, is_aimed: bool, seconds: f32) {
        self.firing.advance(is_aimed && !self.reloading.is_under_way(), seconds);
        self.reloading.advance(seconds);
    }

    /// What has happened since this was last asked.
    pub fn take_events(&mut self) -> impl Iterator<Item = Happened> {
        self.firing.take_events().chain(self.reloading.take_events())
    }
}
