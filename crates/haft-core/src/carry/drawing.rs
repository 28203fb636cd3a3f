//! An archer's arms. They follow an archery clip where one plays, and make a draw of their own where none does.

use glam::{FloatExt, Vec3, Vec3A};

use super::stance::before_shoulder;
use crate::easing::Eased;
use crate::pose::{Mount, Posture, Similarity};
use crate::{Archery, BowPose, Side};

/// Seconds to bring the fingers to the string, to draw it with no clip, and to lower the bow afterwards.
const NOCKING_TIME: f32 = 0.2;
const DRAWING_TIME: f32 = 0.7;
const LOWERING_TIME: f32 = 0.35;
/// The bow's grip from its shoulder when no clip places it, in arm's lengths: outwards, up and forward.
const RAISED: Vec3 = Vec3::new(-0.42, 0.05, 0.98);
/// How far behind that grip a character who faces the target can draw, in arm's lengths.
const SQUARE_ON_DRAW: f32 = 0.8;

/// The two hands of an archer.
#[derive(Clone, Copy)]
pub(super) struct Hands<'a> {
    pub on_bow: &'a Mount,
    pub on_string: &'a Mount,
}

#[derive(Clone, Debug)]
pub(super) struct Drawing {
    pub bow_side: Side,
    pub bent: BowPose,
    /// While the string is held.
    pub bow_from_arrow: Option<Similarity>,
    archery: Archery,
    /// How far the arms are taken from the clip.
    weight: Eased,
    /// 0 while the clip is drawing a bow, and 1 while it is doing something else.
    improvised: Eased,
    pull: Eased,
}

impl Drawing {
    pub fn new(mut archery: Archery, bow_side: Side) -> Self {
        let [weight, improvised, pull] = Default::default();
        Self { bow_side, bent: archery.update(None, 0.0), bow_from_arrow: None, archery, weight, improvised, pull }
    }

    /// `share` is how much of the draw is made, or `None` while the string is not held.
    pub fn update(&mut self, posture: &mut Posture, hands: Hands, share: Option<f32>, seconds: f32) {
        let nock = self.pose_arms(posture, hands, share, seconds);
        self.bent = self.archery.update(nock, seconds);
        self.bow_from_arrow = nock.map(|_| self.archery.arrow_at(self.bent.nock));
    }

    /// Returns where the fingers hold the string, in the bow's frame.
    fn pose_arms(&mut self, posture: &mut Posture, hands: Hands, share: Option<f32>, seconds: f32) -> Option<Vec3> {
        let (rig, bow, is_held) = (posture.rig, self.archery.bow, share.is_some());
        let weight = self.weight.ease(is_held, seconds / if is_held { NOCKING_TIME } else { LOWERING_TIME });
        if weight == 0.0 && !is_held {
            return None;
        }
        let in_clip = posture.on(hands.on_bow);
        let fingers_in_bow = Vec3::from(in_clip.inverse().point(posture.on(hands.on_string).translation));
        let is_archery = self.archery.is_in_line(fingers_in_bow);
        if is_held && self.bow_from_arrow.is_none() {
            (self.improvised, self.pull) = (Eased::at(!is_archery), Eased::default());
        }
        if is_held {
            self.improvised.ease(!is_archery, seconds / NOCKING_TIME);
            self.pull.ease(weight == 1.0, seconds / DRAWING_TIME);
        }

        let (improvised, mut longest) = (self.improvised.get(), bow.draw_length);
        let mut model_from_bow = in_clip;
        if let Some(arm) = rig.arm_on(self.bow_side) {
            let aligned = if is_archery { in_clip * self.archery.squaring(fingers_in_bow) } else { in_clip };
            let raised = (improvised > 0.0).then(|| before_shoulder(posture, arm, RAISED, Vec3::Y, Vec3::Z)).flatten();
            posture.reach(arm, hands.on_bow, aligned.towards(raised.unwrap_or(in_clip), improvised), None, weight);
            model_from_bow = posture.on(hands.on_bow);
            longest = longest.min(SQUARE_ON_DRAW * arm.length / rig.item_scale());
        }

        let braced = -bow.nocking_point.z;
        let by_clip = fingers_in_bow.length().min(bow.draw_length);
        let depth = by_clip.lerp(braced.lerp(longest, self.pull.get()), improvised).max(braced);
        let mut nock = bow.nocking_point.with_z(-braced.lerp(depth, share.unwrap_or(1.0)));
        if let Some(arm) = rig.arm_on(self.bow_side.other()) {
            let bow_from_arrow = self.archery.arrow_at(if is_held { nock } else { self.archery.drawn_to });
            let elbow = (improvised > 0.5).then(|| model_from_bow.vector(Vec3A::new(self.bow_side.sign(), -0.1, -0.5)));
            // Once the arrow is away, a clip's own follow-through takes the hand back sooner than the bow.
            let weight = if is_held { weight } else { weight.powi(2) };
            posture.reach(arm, hands.on_string, model_from_bow * bow_from_arrow, elbow, weight);
        }
        if weight == 1.0 {
            // The string goes where the fingers really are, which on a short arm is not where they were sent.
            nock = model_from_bow.inverse().point(posture.on(hands.on_string).translation).into();
        }
        is_held.then(|| bow.nocking_point.lerp(nock, weight))
    }
}
