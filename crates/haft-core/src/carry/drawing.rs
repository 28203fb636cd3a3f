//! An archer's shot: an arrow from the quiver, the nocking, the draw, the release and the follow-through.
//!
//! The arms follow an archery clip where one plays, and the bow's stances where none does.

use glam::{FloatExt, Vec3, Vec3A};

use super::arms_alone::before_shoulder;
use super::handling::Handling;
use super::holding::Layer;
use super::lending::bring_other_wrist;
use super::passage::Passage;
use crate::easing::{Eased, smoothstep};
use crate::pose::{Posture, Similarity};
use crate::stance::Route;
use crate::{Archery, BowPose, Side};

/// Seconds to fetch an arrow, to bring the fingers to the string with none to fetch, and to draw with no clip.
const FETCHING_TIME: f32 = 0.65;
const NOCKING_TIME: f32 = 0.2;
const DRAWING_TIME: f32 = 0.5;
/// Seconds for which the pose is kept after a shot, and in which the string hand then drops.
const FOLLOWING_TIME: f32 = 0.3;
const LOWERING_TIME: f32 = 0.35;
/// Metres that the string hand flies back as it is relieved of a full draw, and the seconds that takes.
const RECOIL: f32 = 0.06;
const RECOIL_TIME: f32 = 0.12;
/// The bow's grip from its shoulder when only arms may be turned, in arm's lengths: outwards, up and forward.
const RAISED: Vec3 = Vec3::new(-0.42, 0.05, 0.98);
/// How far behind that grip a character who faces the target can draw, in arm's lengths.
const SQUARE_ON_DRAW: f32 = 0.8;

/// Where the arrow that is to be shot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shot {
    #[default]
    None,
    /// It is being fetched. If the string is let go now, it leaves from the bow all the same.
    Fetching,
    Nocked,
}

/// The way to the quiver, and the place of the arrow that is taken from it.
pub type Quiver<'a> = (&'a Route, Similarity);

#[derive(Clone, Debug)]
pub(super) struct Drawing {
    pub bow_side: Side,
    pub bent: BowPose,
    pub shot: Shot,
    /// Where the shot would leave from.
    pub bow_from_arrow: Similarity,
    /// While an arrow is in the hand, on its way to the string.
    pub wrist_from_arrow: Option<Similarity>,
    archery: Archery,
    fetch: Passage,
    /// How much of the draw is asked for, or `None` while the string is not held.
    share: Option<f32>,
    /// Seconds, up to the end of the follow-through.
    since_loose: f32,
    /// Where the clip has the other hand's fingers, in the bow's frame, while that matters.
    fingers_in_clip: Option<Vec3>,
    /// How far the string arm is taken from the clip.
    weight: Eased,
    /// 0 while the clip is drawing a bow, and 1 while it is doing something else.
    improvised: Eased,
    pull: Eased,
    /// The pull times the share that was last asked for.
    drawn: f32,
}

impl Drawing {
    pub fn new(mut archery: Archery, bow_side: Side) -> Self {
        Self {
            bow_side,
            bent: archery.update(None, 0.0),
            shot: Shot::None,
            bow_from_arrow: Similarity::IDENTITY,
            wrist_from_arrow: None,
            archery,
            fetch: Passage::default(),
            share: None,
            since_loose: FOLLOWING_TIME,
            fingers_in_clip: None,
            weight: Eased::default(),
            improvised: Eased::default(),
            pull: Eased::default(),
            drawn: 0.0,
        }
    }

    /// Whether the bow is up to shoot, or still is after a shot.
    #[inline]
    pub fn is_engaged(&self) -> bool {
        self.share.is_some() || self.since_loose < FOLLOWING_TIME
    }

    /// From 0 to 1.
    #[inline]
    pub fn drawn(&self) -> f32 {
        self.drawn
    }

    #[inline]
    pub fn is_fetching(&self) -> bool {
        self.fetch.is_under_way()
    }

    /// Leaves it as a bow that has never been drawn.
    pub fn put_away(&mut self) {
        self.archery.update(None, f32::INFINITY);
        *self = Self::new(self.archery, self.bow_side);
    }

    #[inline]
    pub fn is_hooked(&self) -> bool {
        self.share.is_some() && (self.fetch.is_gripping(true) || !self.fetch.is_under_way())
    }

    /// Reads the clip, and returns whether that is drawing the bow. `share` is `None` while the string is not held.
    #[inline]
    pub fn read(&mut self, posture: &mut Posture, handling: &Handling, share: Option<f32>, is_aiming: bool) -> bool {
        let was_held = std::mem::replace(&mut self.share, share).is_some();
        let matters = is_aiming || self.is_engaged() || was_held || self.is_fetching() || self.weight.get() > 0.0;
        self.fingers_in_clip = handling.other.as_ref().filter(|_| matters).map(|on_string| {
            posture.on(&handling.main.mount).inverse().point(posture.on(&on_string.mount).translation).into()
        });
        self.since_loose = if was_held && share.is_none() { 0.0 } else { self.since_loose };
        self.fingers_in_clip.is_some_and(|fingers| self.archery.is_in_line(fingers))
    }

    /// `is_archery` says that the clip is to be followed, and `may_fetch` that there is a quiver to reach for.
    #[inline]
    pub fn advance(&mut self, is_archery: bool, may_fetch: bool, is_bow_up: bool, seconds: f32) {
        let is_held = self.share.is_some();
        self.since_loose = (self.since_loose + seconds).min(FOLLOWING_TIME);
        if !is_held && self.fetch.is_complete() {
            self.fetch = Passage::default();
        }
        if is_held && self.shot == Shot::None {
            self.improvised = Eased::at(!is_archery);
            self.fetch = if may_fetch && !is_archery { self.fetch } else { Passage::at(true) };
        }
        self.fetch.advance(is_held, || may_fetch.then_some(FETCHING_TIME), seconds);

        let is_following = !is_held && self.is_engaged() && self.improvised.get() > 0.0 && !self.fetch.is_under_way();
        let is_at_string = (is_held && self.fetch.has_item()) || is_following;
        let weight = self.weight.ease(is_at_string, seconds / if is_held { NOCKING_TIME } else { LOWERING_TIME });
        let is_nocked = is_held && self.fetch.is_complete();
        if is_held {
            self.improvised.ease(!is_archery, seconds / NOCKING_TIME);
        }
        if !is_following {
            let is_pulling = is_nocked && weight == 1.0 && is_bow_up;
            let before = self.pull.get();
            let pull = self.pull.ease(is_pulling, seconds / if is_pulling { DRAWING_TIME } else { LOWERING_TIME });
            self.drawn = self
                .share
                .filter(|_| is_nocked)
                .map_or(self.drawn * pull / before.max(f32::MIN_POSITIVE), |share| share * pull);
        }
        self.shot = [Shot::None, Shot::Fetching, Shot::Nocked][usize::from(is_held) + usize::from(is_nocked)];
    }

    /// Squares the bow with an archery clip's other hand. With `must_raise`, it holds the bow out where none plays.
    #[inline]
    pub fn pose_bow_arm(&self, posture: &mut Posture, handling: &Handling, must_raise: bool) {
        let (Some(fingers), Some(arm)) = (self.fingers_in_clip, posture.rig.arm_on(self.bow_side)) else { return };
        let (in_clip, improvised) = (posture.on(&handling.main.mount), self.improvised.get());
        let aligned = if self.archery.is_in_line(fingers) { in_clip * self.archery.squaring(fingers) } else { in_clip };
        let raised = (must_raise && improvised > 0.0).then(|| before_shoulder(posture, arm, RAISED, Vec3::Y, Vec3::Z));
        let wanted = aligned.towards(raised.flatten().unwrap_or(in_clip), improvised);
        posture.reach(arm, &handling.main.mount, wanted, None, self.weight.get());
    }

    /// Call it once the bow is in its place.
    #[inline]
    pub fn pose_string(
        &mut self,
        posture: &mut Posture,
        handling: &Handling,
        layers: &[Option<Layer>; 2],
        quiver: Option<Quiver>,
        seconds: f32,
    ) {
        self.wrist_from_arrow = None;
        let nock = self.pose_string_arm(posture, handling, layers, quiver).filter(|_| self.shot == Shot::Nocked);
        self.bent = self.archery.update(nock, seconds);
        if self.shot != Shot::None {
            self.bow_from_arrow = self.archery.arrow_at(self.bent.nock);
        }
    }

    /// Returns where the fingers hold the string, in the bow's frame.
    fn pose_string_arm(
        &mut self,
        posture: &mut Posture,
        handling: &Handling,
        layers: &[Option<Layer>; 2],
        quiver: Option<Quiver>,
    ) -> Option<Vec3> {
        let (rig, bow, weight) = (posture.rig, self.archery.bow, self.weight.get());
        let (fingers, on_string) = self.fingers_in_clip.zip(handling.other.as_ref())?;
        let (model_from_bow, arm) = (posture.on(&handling.main.mount), rig.arm_on(self.bow_side.other()));
        let stance = layers[1].as_ref().and_then(|layer| Some((&layer.solved, layer.solved.other_arm?, layer.weight)));

        let braced = -bow.nocking_point.z;
        let square_on = arm.map_or(f32::MAX, |arm| SQUARE_ON_DRAW * arm.length / rig.item_scale());
        let own =
            stance.map_or(braced.lerp(bow.draw_length.min(square_on), self.drawn), |(solved, ..)| solved.draw_length);
        let by_clip = braced.lerp(fingers.length().min(bow.draw_length), self.share.unwrap_or(1.0));
        let mut nock = bow.nocking_point.with_z(-by_clip.lerp(own, self.improvised.get()).max(braced));
        if let Some(arm) = arm {
            let recoil = Vec3::NEG_Z * RECOIL * self.drawn * smoothstep(self.since_loose / RECOIL_TIME);
            let is_loosed = self.share.is_none() || !self.fetch.has_item();
            let hand = match (is_loosed, stance) {
                (false, _) => nock,
                (true, Some(_)) => nock + recoil,
                (true, None) => self.archery.drawn_to,
            };
            let mut bow_from_wrist = self.archery.arrow_at(hand) * on_string.mount.joint_from_item.inverse();
            if let Some((solved, pose, taken)) = stance {
                let slid = Similarity::shift((hand - bow.nocking_point.with_z(-solved.draw_length)).into());
                bow_from_wrist = bow_from_wrist.towards(slid * pose.item_from_wrist, taken);
                bring_other_wrist(posture, arm, layers, model_from_bow * bow_from_wrist, weight);
            } else {
                let elbow = Vec3A::new(self.bow_side.sign(), -0.1, -0.5);
                let elbow = (self.improvised.get() > 0.5).then(|| model_from_bow.vector(elbow));
                // Once the arrow is away, a clip's own follow-through takes the hand back sooner than the bow.
                posture.bring_wrist(
                    arm,
                    model_from_bow * bow_from_wrist,
                    elbow,
                    if is_loosed { weight * weight } else { weight },
                );
            }
            if let (Some(stage), Some((route, home)), Some(body)) = (self.fetch.stage(), quiver, &rig.body) {
                let in_grip = bow_from_wrist.inverse() * self.archery.arrow_at(hand);
                let in_hand = route.follow(posture, (body, arm), home, in_grip, stage);
                self.wrist_from_arrow = (self.fetch.has_item() && self.share.is_some()).then_some(in_hand);
            }
        }
        if weight == 1.0 {
            // The string goes where the fingers really are, which on a short arm is not where they were sent.
            nock = model_from_bow.inverse().point(posture.on(&on_string.mount).translation).into();
        }
        Some(bow.nocking_point.lerp(nock, weight))
    }
}
