//! Finds a gun's grip, by trying a hand's breadth of bar at every place and rake in its outline.

use glam::{Vec2, Vec3, Vec3Swizzles};
use haft_core::Grip;

use super::outline::Outline;
use super::trigger::guarded_places;
use crate::geometry::numbers::{bell, best_by, mean, median, quantile, spread};
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::signs::Ramp;

/// Degrees that a grip leans forward at the top. A pistol's is about 18, and a stock's wrist lies almost level.
const RAKES: [f32; 9] = [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 68.0, 76.0];
/// Metres along a grip's axis at which it is measured across: about the three fingers below the trigger guard.
const STATIONS: [f32; 5] = [-0.022, -0.011, 0.0, 0.011, 0.022];
/// Metres from front strap to back strap, for a real hand.
const USUAL_DEPTH: f32 = 0.045;
/// Metres from a grip's axis beyond which no strap is looked for, as it would be far too deep to hold.
const FURTHEST_STRAP: f32 = 3.0 * USUAL_DEPTH;
/// The logarithm of the factor, about 1.8, by which a depth differs from the usual when it scores about a third.
const DEPTH_LATITUDE: f32 = 0.6;
/// The share of the depth by which one strap is further from the axis than the other when it scores about a third.
const CENTRE_LATITUDE: f32 = 0.5;
/// A grip ends where the gun is this many times as deep, which is its frame or its stock.
const END_OF_GRIP: f32 = 1.5;

/// The quantile of the outline's thicknesses that is taken as its body's.
const BODY_QUANTILE: f32 = 0.6;
/// Metres. A body is taken as no thicker, so that a real grip on a fat gun does not seem thin.
const THICKEST_BODY: f32 = 0.025;
/// A share of the length from the butt. A grip is in the rear part.
const REARWARD: Ramp = Ramp { none: 0.6, full: 0.3 };
/// Metres from the butt. A stock may put the grip further forward than that, as on a carbine or a bullpup...
const WITHIN_A_STOCK: Ramp = Ramp { none: 0.7, full: 0.45 };
/// ...if this many metres of gun are left ahead of it.
const BARREL_AHEAD: Ramp = Ramp { none: 0.15, full: 0.3 };
/// Metres below the bore.
const BELOW_BORE: Ramp = Ramp { none: 0.0, full: 0.04 };
/// A share of the body's thickness. A guard or a sling is thinner than a grip.
const THICK_ENOUGH: Ramp = Ramp { none: 0.3, full: 0.7 };
/// The sine of the rake. A grip leans forward, where a lever leans the other way.
const RAKED: Ramp = Ramp { none: 0.05, full: 0.3 };
/// The share of its score that a grip loses for having no rake.
const RAKE_SAY: f32 = 0.4;
/// The share that it loses for having no trigger in front of it, as a magazine has not.
const TRIGGER_SAY: f32 = 0.6;
/// What thin metal counts for as a sign of a trigger, where the opening of a guard counts 1.
const THIN_METAL_WEIGHT: f32 = 0.6;
/// The share that it loses for being in the butt of a long gun, unless a guard shows that the gun has no stock.
const BUTT_SAY: f32 = 0.9;
/// Metres from the very back.
const CLEAR_OF_BUTT: Ramp = Ramp { none: 0.08, full: 0.18 };
/// Metres of the gun's length.
pub const PISTOL_SIZED: Ramp = Ramp { none: 0.6, full: 0.4 };
/// The most by which its depth varies along it, as a share of that depth. The corner of a butt is a wedge.
const PARALLEL: Ramp = Ramp { none: 1.5, full: 0.6 };

pub fn grip(upright: &Cloud) -> Option<Grip> {
    best(&Outline::of(upright)).map(|(_, grip)| grip)
}

/// The grip nearest to a given point, with the rake that suits it there.
pub fn grip_near(upright: &Cloud, point: Vec3) -> Option<Grip> {
    let outline = Outline::of(upright);
    best_by(Bar::at_each_rake(&outline, point.zy()), |bar| bar.quality).map(|bar| bar.grip(&outline))
}

/// The likeliest grip, and its score from 0 to 1.
pub fn best(outline: &Outline) -> Option<(f32, Grip)> {
    let body = quantile(outline.thicknesses(), BODY_QUANTILE)?.min(THICKEST_BODY);
    let shape = |bar: &Bar| bar.quality * discount(RAKE_SAY, RAKED.at(bar.axis.x));
    let guarded = guarded_places(outline);
    let scored = outline.centres().filter_map(|centre| {
        let place = Some(place(outline, centre, body)).filter(|&place| place > 0.0)?;
        let bar = best_by(Bar::at_each_rake(outline, centre), shape)?;
        let thin_metal = THIN_METAL_WEIGHT * bar.thin_metal_evidence(outline, body);
        let guard = bar.guard_evidence(&guarded);
        let trigger = discount(TRIGGER_SAY, guard.max(thin_metal));
        let off_butt = discount(BUTT_SAY, guard.max(clear_of_butt(outline, centre)));
        Some((place * shape(&bar) * trigger * off_butt, bar))
    });
    best_by(scored, |(score, _)| *score).map(|(score, bar)| (score, bar.grip(outline)))
}

/// From 0 to 1: how likely a place is for a grip, whatever the shape round it.
fn place(outline: &Outline, centre: Vec2, body: f32) -> f32 {
    let from_butt = centre.x - outline.corner.x;
    let ahead_of_stock = WITHIN_A_STOCK.at(from_butt) * BARREL_AHEAD.at(outline.size.x - from_butt);
    REARWARD.at(from_butt / outline.size.x).max(ahead_of_stock)
        * BELOW_BORE.at(outline.bore_height - centre.y)
        * THICK_ENOUGH.at(outline.thickness(centre) / body)
}

/// From 0 to 1. A pistol is held at its very back, and a long gun is not.
fn clear_of_butt(outline: &Outline, centre: Vec2) -> f32 {
    PISTOL_SIZED.at(outline.size.x).max(CLEAR_OF_BUTT.at(centre.x - outline.corner.x))
}

/// What is left of a score of 1, when a sign from 0 to 1 has this much say in it.
fn discount(say: f32, sign: f32) -> f32 {
    1.0 - say + say * sign
}

/// Metres from a point to the back strap and to the front strap, square to a grip's axis.
fn straps(outline: &Outline, point: Vec2, axis: Vec2) -> [f32; 2] {
    [axis.perp(), -axis.perp()].map(|way| outline.run(point, way, FURTHEST_STRAP))
}

/// A grip tried at one place and rake.
struct Bar {
    centre: Vec2,
    axis: Vec2,
    depth: f32,
    /// From 0 to 1: how much it is like a bar that a hand could close on.
    quality: f32,
}

impl Bar {
    fn at_each_rake(outline: &Outline, centre: Vec2) -> impl Iterator<Item = Self> {
        RAKES.into_iter().filter_map(move |rake| Self::at(outline, centre, rake))
    }

    fn at(outline: &Outline, centre: Vec2, rake: f32) -> Option<Self> {
        if !outline.is_solid(centre) {
            return None;
        }
        let axis = Vec2::new(rake.to_radians().sin(), rake.to_radians().cos());
        let crossings = STATIONS.map(|station| {
            let point = centre + axis * station;
            let is_solid = outline.is_solid(point) || outline.is_solid(point + axis * outline.cell);
            is_solid.then(|| straps(outline, point, axis))
        });
        let depth = median(crossings.iter().flatten().map(|[back, front]| back + front))?;
        let likeness = |[back, front]: [f32; 2]| {
            let hand_sized = bell(((back + front) / USUAL_DEPTH).ln(), DEPTH_LATITUDE);
            let centred = bell(back - front, CENTRE_LATITUDE * depth);
            hand_sized * centred
        };
        let taper = spread(crossings.map(|crossing| crossing.map_or(0.0, |[back, front]| back + front))) / depth;
        let quality = mean(crossings.map(|crossing| crossing.map_or(0.0, likeness))) * PARALLEL.at(taper);
        Some(Self { centre, axis, depth, quality })
    }

    /// From 0 to 1: how near one of the places inside a guard is to where the index finger would reach.
    fn guard_evidence(&self, guarded: &[Vec2]) -> f32 {
        /// Metres forward and up from the grip's centre to the usual opening.
        const REACH: Vec2 = Vec2::new(0.065, 0.015);
        /// Metres from there, which allow for a stock's wrist, whose trigger is lower than a pistol's.
        const NEAR: Ramp = Ramp { none: 0.07, full: 0.03 };

        guarded.iter().map(|place| NEAR.at(place.distance(self.centre + REACH))).fold(0.0, f32::max)
    }

    /// From 0 to 1: how much thin metal lies where the index finger would reach.
    fn thin_metal_evidence(&self, outline: &Outline, body: f32) -> f32 {
        /// Metres up the grip from its centre to the usual trigger.
        const ABOVE: f32 = 0.025;
        /// Metres forward from the front strap to it.
        const AHEAD: f32 = 0.02;
        /// Metres between the points of a square that is looked at round there.
        const SPACING: f32 = 0.007;
        /// Points each way from that square's middle, so that it takes in the guard too.
        const EACH_WAY: i32 = 4;
        /// The share of the body's thickness under which metal is thin.
        const THIN: f32 = 0.6;
        /// The share of the points that are on thin metal. A trigger and its guard cover few.
        const ENOUGH: Ramp = Ramp { none: 0.0, full: 0.1 };

        let trigger = self.centre + self.axis * ABOVE + Vec2::X * (self.depth / 2.0 + AHEAD);
        let steps = || (-EACH_WAY..=EACH_WAY).map(|step| step as f32);
        let around = steps().flat_map(|x| steps().map(move |y| trigger + SPACING * Vec2::new(x, y)));
        let is_thin = |point: Vec2| (0.0..THIN * body).contains(&outline.thickness(point));
        ENOUGH.at(mean(around.map(is_thin).map(f32::from)))
    }

    /// Metres that it goes on from its centre: up if `way` is 1, and down if it is -1.
    fn length_towards(&self, outline: &Outline, way: f32) -> f32 {
        let is_grip = |&step: &usize| {
            let point = self.centre + self.axis * way * outline.cell * step as f32;
            let [back, front] = straps(outline, point, self.axis);
            outline.is_solid(point) && back + front < END_OF_GRIP * self.depth
        };
        (1..outline.columns).take_while(is_grip).count() as f32 * outline.cell
    }

    fn grip(&self, outline: &Outline) -> Grip {
        let length = self.length_towards(outline, 1.0) + self.length_towards(outline, -1.0) + outline.cell;
        let mut grip = Grip::new(outline.thickness(self.centre), self.depth, length);
        grip.point = outline.middle(self.centre);
        grip.axis = Vec3::new(0.0, self.axis.y, self.axis.x);
        grip
    }
}
