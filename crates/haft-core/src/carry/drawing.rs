//! An archer's arms. They follow an archery clip where one plays, and make a draw of their own where none does.

use glam::{FloatExt, Vec3};

use crate::easing::{Eased, between};
use crate::{Archery, BowPose, Grasp, Local, Rig, Side};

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
    pub bow_side: Side,
    pub on_bow: &'a Grasp,
    pub on_string: &'a Grasp,
}

#[derive(Clone, Debug)]
pub(super) struct Drawing {
    pub archery: Archery,
    /// How far the arms are taken from the clip.
    weight: Eased,
    /// 0 while the clip is drawing a bow, and 1 while it is doing something else.
    improvised: Eased,
    pull: Eased,
}

impl Drawing {
    pub fn new(archery: Archery) -> Self {
        Self { archery, weight: Eased::default(), improvised: Eased::default(), pull: Eased::default() }
    }

    /// `share` is how much of the draw is made, or `None` while the string is not held.
    pub fn update(&mut self, rig: &Rig, pose: &mut [Local], hands: Hands, share: Option<f32>, seconds: f32) -> BowPose {
        let (bow, is_held) = (self.archery.bow, share.is_some());
        let is_starting = is_held && self.archery.arrow().is_none();
        let weight = self.weight.ease(is_held, seconds / if is_held { NOCKING_TIME } else { LOWERING_TIME });
        if weight == 0.0 && !is_held {
            return self.archery.update(None, seconds);
        }
        let (in_clip, fingers) = (rig.held_place(pose, hands.on_bow), rig.held_place(pose, hands.on_string));
        let fingers_in_bow = in_clip.inverse().transform_point3(fingers.translation.into());
        let is_archery = self.archery.is_in_line(fingers_in_bow);
        if is_starting {
            (self.improvised, self.pull) = (Eased::at(!is_archery), Eased::default());
        }
        if is_held {
            self.improvised.ease(!is_archery, seconds / NOCKING_TIME);
            self.pull.ease(weight == 1.0, seconds / DRAWING_TIME);
        }

        let (improvised, mut longest) = (self.improvised.get(), bow.draw_length);
        let mut model_from_bow = in_clip;
        if let Ok(arm) = rig.arm(hands.bow_side) {
            let aligned = if is_archery { self.archery.aligned(in_clip, fingers.translation.into()) } else { in_clip };
            let raised = (improvised > 0.0).then(|| rig.before_shoulder(pose, arm, RAISED, Vec3::Y, Vec3::Z)).flatten();
            let wanted = between(aligned, raised.unwrap_or(in_clip), improvised);
            rig.reach(pose, arm, hands.on_bow.item(), wanted, None, weight);
            model_from_bow = rig.held_place(pose, hands.on_bow);
            longest = longest.min(SQUARE_ON_DRAW * rig.arm_length(arm) / rig.item_scale());
        }

        let braced = -bow.nocking_point.z;
        let by_clip = fingers_in_bow.length().min(bow.draw_length);
        let depth = by_clip.lerp(braced.lerp(longest, self.pull.get()), improvised).max(braced);
        let mut nock = bow.nocking_point.with_z(-braced.lerp(depth, share.unwrap_or(1.0)));
        if let Ok(arm) = rig.arm(hands.bow_side.other()) {
            let bow_from_arrow = if is_held { self.archery.arrow_at(nock) } else { self.archery.last_arrow() };
            let elbow = Vec3::new(hands.bow_side.sign(), -0.1, -0.5);
            let elbow = (improvised > 0.5).then(|| model_from_bow.transform_vector3(elbow));
            // Once the arrow is away, a clip's own follow-through takes the hand back sooner than the bow.
            let weight = if is_held { weight } else { weight.powi(2) };
            rig.reach(pose, arm, hands.on_string.item(), model_from_bow * bow_from_arrow, elbow, weight);
        }
        if weight == 1.0 {
            // The string goes where the fingers really are, which on a short arm is not where they were sent.
            nock = model_from_bow.inverse().transform_point3(rig.held_place(pose, hands.on_string).translation.into());
        }
        self.archery.update(is_held.then(|| bow.nocking_point.lerp(nock, weight)), seconds)
    }
}
