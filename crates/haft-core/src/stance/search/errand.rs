//! Finds a [`Route`]: where a hand can take a worn item in comfort, and the curve that brings it round the body.

use glam::{Quat, Vec3, Vec3A};

use super::arm::{Reached, Rest};
use super::least_squares::minimise;
use super::legs_at_rest;
use crate::body::{Body, Capsule};
use crate::pose::Similarity;
use crate::skeleton::cheapest;
use crate::stance::route::{Shoulder, Unsheathing, Waypoint};
use crate::stance::{Outline, Route, Solved, Stage};
use crate::{Rig, Sheath, Side};

/// Radians round its grip from which a hand is tried on an item.
const ROLLS: [f32; 4] = [0.0, 1.6, -1.6, 3.1];
/// Outwards, up and forward: the ways that an elbow is tried, for a reach over the shoulder and for one below it.
const ELBOWS: [Vec3A; 2] = [Vec3A::new(0.6, 0.3, 1.0), Vec3A::new(1.0, -0.5, -0.4)];
/// The way that a hanging arm's elbow points.
const HANGING_ELBOW: Vec3A = Vec3A::new(0.3, 0.0, -1.0);

/// What counts as one fault in a hand that is off its grip: arm's lengths, radians of tilt, and radians round it.
const OFF_GRIP: f32 = 0.02;
const TILTED: f32 = 0.2;
const ROLLED: f32 = 0.6;
/// The same for an elbow's swivel in radians, and for a control point's departure in arm's lengths and in radians.
const SWIVEL: f32 = 1.0;
const DETOUR: f32 = 0.3;
const FLOURISH: f32 = 0.7;
/// In arm's lengths: how deep one thing is in another for one fault, and the air that is left between them.
const SUNK: f32 = 0.025;
const AIR: f32 = 0.04;
/// In arm's lengths: how far an elbow or a wrist goes from one moment to the next for one fault.
const HASTE: f32 = 0.13;
/// In arm's lengths: how far a hand crosses to the other side with its elbow behind the back, for one fault.
const BEHIND_BACK: f32 = 0.03;
/// How much an arm's strain counts in passing, against a pose that is held.
const IN_PASSING: f32 = 0.08;

/// What counts as one fault in a scabbard that gives way: radians of tilt and of roll, and arm's lengths of slip.
const SCABBARD_TILT: f32 = 0.6;
const SCABBARD_ROLL: f32 = 0.7;
const SCABBARD_SLIP: f32 = 0.08;
/// In arm's lengths: how far below its shoulder an elbow is at ease, and how far above both that and its wrist
/// is one fault.
const LOW_ELBOW: f32 = 0.25;
const RAISED_ELBOW: f32 = 0.15;
/// Shares of the way out of a scabbard at which the arm is looked at.
const PULLS: [f32; 3] = [0.35, 0.7, 1.0];

/// Moments along a curve that are looked at. With fewer, a long blade could pass through a head between two.
const MOMENTS: usize = 14;
/// The points of an item's outline that are looked at.
const POINTS: usize = 20;
/// In arm's lengths, outwards, up and forward: where the control points start, from the straight line.
const FIRST_DETOUR: Vec3 = Vec3::new(0.3, 0.1, 0.15);
/// Radians about each axis, either way, by which they also start turned. A search finds only the nearest way round.
const FIRST_TURN: f32 = 1.3;
/// How many of the best starts are refined.
const REFINED: usize = 2;

/// For each control point: a shift in arm's lengths, and a turn and a swivel in radians.
type Detour = [f32; 2 * GIVES.len()];
const GIVES: [f32; 7] = [DETOUR, DETOUR, DETOUR, FLOURISH, FLOURISH, FLOURISH, SWIVEL];
/// The places of a detour that leave the hand unturned.
const UNTURNED: [usize; 8] = [0, 1, 2, 6, 7, 8, 9, 13];

/// An arm, and something on the body for it to fetch. All is in the body frame of the reference pose.
#[derive(Clone)]
pub struct Errand<'a> {
    body: &'a Body,
    arm: Rest,
    shoulder: Shoulder,
    outwards: f32,
    outline: &'a Outline,
    legs: Vec<Capsule>,
    home: Similarity,
    /// From the item to the wrist that has its grip.
    in_grip: Similarity,
    /// The arm as it hangs, and where it goes with the item.
    hanging: Waypoint,
    end: Waypoint,
}

impl<'a> Errand<'a> {
    /// It ends with the arm hanging. `None` on a rig without two arms.
    pub fn new(
        rig: &'a Rig,
        side: Side,
        outline: &'a Outline,
        model_from_home: Similarity,
        in_grip: Similarity,
    ) -> Option<Self> {
        let body = rig.body.as_ref()?;
        let (arm, outwards) = (Rest::new(rig, body, side)?, body.towards(side));
        let home = body.model_from_body.inverse() * model_from_home;
        let shoulder = Shoulder(body.landmarks.shoulders[side as usize], outwards);
        let hanging =
            shoulder.waypoint(arm.hanging(home * in_grip.inverse()), HANGING_ELBOW * Vec3A::new(outwards, 1.0, 1.0));
        Some(Self {
            body,
            arm,
            shoulder,
            outwards,
            outline,
            legs: legs_at_rest(rig, body),
            home,
            in_grip,
            hanging,
            end: hanging,
        })
    }

    /// It ends in a stance, as the arm on the main grip or as the other, if there is one.
    pub fn ending_in(self, stance: Option<&Solved>, is_main: bool) -> Self {
        let Some(stance) = stance else { return self };
        let pose = if is_main { Some(stance.main_arm) } else { stance.other_arm };
        let end = pose.map(|pose| self.shoulder.waypoint(stance.body_from_item * pose.item_from_wrist, pose.elbow));
        Self { end: end.unwrap_or(self.end), ..self }
    }

    pub fn solve(&self, sheath: Option<Sheath>) -> Route {
        let (item_from_grab, elbow) = self.grab();
        let grab = self.shoulder.waypoint(self.home * item_from_grab, elbow);
        let route =
            Route { item_from_grab, swivel: grab.swivel, empty: [grab; 2], laden: [grab; 2], unsheathing: None };
        let unsheathing = sheath.map(|sheath| self.way_out(&route, sheath));
        let laden = match unsheathing {
            Some(out) => Self { home: self.home * out.drawn(1.0), ..self.clone() }
                .way_back(&Route { swivel: out.swivel, ..route }),
            None => self.way_back(&route),
        };
        Route { empty: self.way_there(&route), laden, unsheathing, ..route }
    }

    fn way_out(&self, route: &Route, sheath: Sheath) -> Unsheathing {
        let length = self.body.arm_length;
        let unsheathing = |&[x, y, z, tilt_x, tilt_z, roll, swivel]: &[f32; 7]| {
            let (across, other_across) = sheath.inwards.any_orthonormal_pair();
            let tilt = Quat::from_scaled_axis(across * tilt_x + other_across * tilt_z + sheath.inwards * roll);
            let slip = Vec3A::new(x, y, z) * length / self.home.scale.abs();
            Unsheathing { sheath, tilt, slip, swivel: route.swivel + swivel }
        };
        let faults = |guess: &[f32; 7], faults: &mut Vec<f32>| {
            let gives =
                [SCABBARD_SLIP, SCABBARD_SLIP, SCABBARD_SLIP, SCABBARD_TILT, SCABBARD_TILT, SCABBARD_ROLL, SWIVEL];
            faults.extend(guess.iter().zip(gives).map(|(departure, give)| departure / give));
            let out = unsheathing(guess);
            for share in PULLS {
                let (item, scabbard) =
                    (self.home * out.drawn(share), self.home * out.given(Unsheathing::giving(share)));
                let at = Waypoint { wrist: item * route.item_from_grab, swivel: route.swivel + guess[6] * share };
                let reached = self.arm.reach(Similarity::IDENTITY, at.wrist, self.shoulder.elbow_way(at), 0.0);
                self.add_arm_faults(&reached, IN_PASSING, faults);
                faults.push(reached.shortfall / OFF_GRIP);
                let raised = reached.joints[1].y - at.wrist.translation.y.max(self.shoulder.0.y - LOW_ELBOW * length);
                faults.push(raised.max(0.0) / (RAISED_ELBOW * length));
                faults.extend([item, scabbard].map(|place| self.item_fault(place, Stage::Laden(0.0))));
            }
        };
        unsheathing(&minimise([0.0; 7], &[0, 1, 2, 3, 4, 5, 6], faults).0)
    }

    /// Where the wrist takes the item, and the way that the elbow then points.
    fn grab(&self) -> (Similarity, Vec3A) {
        let item_from_grab = |&[x, y, z, tilt_x, roll, tilt_z, _]: &[f32; 7]| {
            let rotation = Quat::from_scaled_axis(Vec3::new(tilt_x, 0.0, tilt_z)) * Quat::from_rotation_y(roll);
            let translation = Vec3A::new(x, y, z) * self.body.arm_length / self.home.scale.abs();
            Similarity { rotation, translation, scale: 1.0 } * self.in_grip.inverse()
        };
        let reach = |guess: &[f32; 7], elbow: Vec3A| {
            self.arm.reach(Similarity::IDENTITY, self.home * item_from_grab(guess), elbow, guess[6])
        };
        let search = |(elbow, roll): (Vec3A, f32)| {
            let elbow = elbow * Vec3A::new(self.outwards, 1.0, 1.0);
            let faults = |guess: &[f32; 7], faults: &mut Vec<f32>| {
                let gives = [OFF_GRIP, OFF_GRIP, OFF_GRIP, TILTED, ROLLED, TILTED, SWIVEL];
                faults.extend(guess.iter().zip(gives).map(|(departure, give)| departure / give));
                self.add_arm_faults(&reach(guess, elbow), 1.0, faults);
            };
            (minimise([0.0, 0.0, 0.0, 0.0, roll, 0.0, 0.0], &[0, 1, 2, 3, 4, 5, 6], faults), elbow)
        };
        let starts = ELBOWS.into_iter().flat_map(|elbow| ROLLS.map(|roll| (elbow, roll)));
        let ((guess, _), elbow) = cheapest(starts.map(search), |((_, cost), _)| *cost).unwrap_or_default();
        (item_from_grab(&guess), reach(&guess, elbow).elbow_way())
    }

    fn way_there(&self, route: &Route) -> [Waypoint; 2] {
        let faults = |detour: &Detour, faults: &mut Vec<f32>| {
            add_departures(detour, faults);
            let route = Route { empty: self.controls(route, self.hanging, detour), ..*route };
            self.add_faults(&route, self.hanging, Stage::Empty, faults);
        };
        self.controls(route, self.hanging, &minimise(self.first_detour(Vec3::ZERO), &UNTURNED, faults).0)
    }

    fn way_back(&self, route: &Route) -> [Waypoint; 2] {
        let faults = |detour: &Detour, faults: &mut Vec<f32>| {
            add_departures(detour, faults);
            let route = Route { laden: self.controls(route, self.end, detour), ..*route };
            self.add_faults(&route, self.end, Stage::Laden, faults);
        };
        let turns = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain([Vec3::ZERO]);
        let measured = |turn: Vec3| minimise(self.first_detour(turn * FIRST_TURN), &[], faults);
        let mut starts: Vec<_> = turns.map(measured).collect();
        starts.sort_by(|one, other| one.1.total_cmp(&other.1));
        let refine = |(start, _): (Detour, f32)| minimise(start, &Vec::from_iter(0..start.len()), faults);
        let best = cheapest(starts.into_iter().take(REFINED).map(refine), |&(_, cost)| cost);
        self.controls(route, self.end, &best.unwrap_or_default().0)
    }

    fn first_detour(&self, turn: Vec3) -> Detour {
        let shift = FIRST_DETOUR * Vec3::new(self.outwards, 1.0, 1.0);
        let one = [shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, 0.0];
        std::array::from_fn(|index| one[index % one.len()])
    }

    fn controls(&self, route: &Route, end: Waypoint, detour: &Detour) -> [Waypoint; 2] {
        [0, 1].map(|index| {
            let Waypoint { wrist, swivel } = route.grab(self.home).towards(end, (1 + index) as f32 / 3.0);
            let own = &detour[GIVES.len() * index..];
            let translation = wrist.translation + Vec3A::from_slice(own) * self.body.arm_length;
            let rotation = Quat::from_scaled_axis(Vec3::from_slice(&own[3..])) * wrist.rotation;
            Waypoint { wrist: Similarity { rotation, translation, ..wrist }, swivel: swivel + own[6] }
        })
    }

    fn add_faults(&self, route: &Route, end: Waypoint, stage: fn(f32) -> Stage, faults: &mut Vec<f32>) {
        let mut before = None::<Reached>;
        for moment in 0..=MOMENTS {
            let stage = stage(moment as f32 / MOMENTS as f32);
            let now = route.at(self.home, end, stage);
            let reached = self.arm.reach(Similarity::IDENTITY, now.wrist, self.shoulder.elbow_way(now), 0.0);
            let haste = |joint: usize| before.map_or(0.0, |it| it.joints[joint].distance(reached.joints[joint]));
            faults.extend([1, 2].map(|joint| (haste(joint) / (HASTE * self.body.arm_length)).powi(2)));
            self.add_arm_faults(&reached, IN_PASSING, faults);
            if let Stage::Laden(_) = stage {
                faults.push(self.item_fault(now.wrist * route.wrist_from_item(self.in_grip, stage), stage));
            }
            before = Some(reached);
        }
    }

    fn item_fault(&self, body_from_item: Similarity, stage: Stage) -> f32 {
        let body = self.body;
        // It starts on the skin, so there is no air to keep until it has left.
        let air = AIR * body.arm_length * stage.settled();
        let depth = |&point: &Vec3A| {
            let point = body_from_item.point(point);
            let from_legs = self.legs.iter().map(|leg| leg.gap(point)).fold(f32::MAX, f32::min);
            (air - body.trunk.gap(point).min(body.head.gap(point)).min(from_legs)).max(0.0)
        };
        let sum: f32 = self.outline.points.iter().take(POINTS).map(|point| depth(point).powi(2)).sum();
        sum.sqrt() / (SUNK * body.arm_length)
    }

    fn add_arm_faults(&self, reached: &Reached, strain_weight: f32, faults: &mut Vec<f32>) {
        let first = faults.len();
        self.arm.add_faults(reached, faults);
        let strain: f32 = faults.drain(first..).map(|fault| fault * fault).sum();
        faults.push(strain_weight * strain.sqrt());
        let [_, elbow, wrist] = reached.joints;
        let behind_back = (-wrist.x * self.outwards).min(-elbow.z).max(0.0);
        faults.push(behind_back / (BEHIND_BACK * self.body.arm_length));
        let depths = [&self.body.trunk, &self.body.head].map(|part| reached.depth_in(part, Similarity::IDENTITY));
        faults.extend(depths.map(|depth| depth / (SUNK * self.body.arm_length)));
    }
}

fn add_departures(detour: &Detour, faults: &mut Vec<f32>) {
    faults.extend(detour.iter().zip(GIVES.iter().cycle()).map(|(departure, give)| departure / give));
}
