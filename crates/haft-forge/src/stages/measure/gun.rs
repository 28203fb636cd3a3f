//! A gun's bore and grip, from its outline seen from the side.

use glam::{Vec2, Vec3, Vec3Swizzles};
use haft_core::{Grip, Kind};

use super::axes::Axes;
use super::cloud::Cloud;
use super::profile::{Profile, median_centre};
use crate::geometry::numbers::{bell, best_by, contrast, mean, median, quantile, ramp};

/// Degrees that a grip leans forward at the top. A pistol's is about 18, and a stock's wrist lies almost level.
const RAKES: [f32; 9] = [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 68.0, 76.0];
/// Metres along a grip's axis at which it is measured across: about the three fingers below the trigger guard.
const STATIONS: [f32; 5] = [-0.022, -0.011, 0.0, 0.011, 0.022];
/// Metres from front strap to back strap, for a real hand.
const USUAL_DEPTH: f32 = 0.045;

/// Metres from the middle of a trigger guard's opening to its rim, at most.
const FINGER_HOLE: f32 = 0.02;

/// The bore runs along the most surface. Of the four ways round, the right one has a grip below the bore and to the
/// rear, and its slim end in front.
pub fn axes(cloud: &Cloud) -> Axes {
    let [first, second, third] = cloud.principal_axes();
    let thin = cloud.flat_side(third);
    let (first, second) = (second.cross(thin).normalize_or(first), second.reject_from(thin).normalize_or(second));
    let rims: Vec<_> =
        cloud.0.iter().map(|point| point.normal).filter(|normal| normal.dot(thin).abs() < 0.85).collect();
    let direction = |degrees: f32| first * degrees.to_radians().cos() + second * degrees.to_radians().sin();
    let support = |&degrees: &f32| {
        let bore = direction(degrees);
        rims.iter().map(|normal| ramp(normal.dot(bore).abs(), 0.03, 0.0)).sum::<f32>() * bell(degrees, 60.0)
    };
    let coarse = best_by((-45..=45).map(|step| step as f32), support).unwrap_or(0.0);
    let bore = direction(best_by((-10..=10).map(|step| coarse + 0.1 * step as f32), support).unwrap_or(coarse));

    let ways = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
    let mut scored = ways.map(|[up, forward]| {
        let axes = Axes::new(thin.cross(bore).normalize() * up, bore * forward);
        (plausibility(&cloud.upright(axes.tip, axes.side)), axes)
    });
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best_score, best) = scored[0];
    let margin =
        |differs: &dyn Fn(&Axes) -> bool| scored.iter().find(|it| differs(&it.1)).map_or(1.0, |it| best_score - it.0);
    best.with_tip_evidence(margin(&|other| other.tip.dot(best.tip) < 0.0))
        .with_side_evidence(margin(&|other| other.side.dot(best.side) < 0.0))
}

/// Slices from the butt to the muzzle, in which Z is downwards.
pub fn profile(upright: &Cloud) -> Profile {
    Profile::of(&upright.moved(Profile::from_item(Kind::Gun)))
}

fn plausibility(upright: &Cloud) -> f32 {
    let profile = profile(upright);
    let [butt, muzzle] = profile.at_both_ends([0.0, 0.2], 0.6, |slice| slice.outer.size.y);
    let height = upright.extent(Vec3::Y);
    let [butt_drop, muzzle_drop] =
        [[0.0, 0.15], [0.9, 1.0]].map(|[start, end]| median_centre(profile.between(start, end).iter()).z);
    let grip = Outline::of(upright).best_grip().map_or(0.0, |(score, _)| score);
    grip + 0.6 * contrast(butt, muzzle) + (butt_drop - muzzle_drop) / height
}

pub fn grip(upright: &Cloud) -> Option<Grip> {
    Outline::of(upright).best_grip().map(|(_, grip)| grip)
}

/// The grip nearest to a given point, with the rake that suits it there.
pub fn grip_near(upright: &Cloud, point: Vec3) -> Option<Grip> {
    let outline = Outline::of(upright);
    let fits = RAKES.into_iter().filter_map(|rake| outline.fit(point.zy(), rake));
    best_by(fits, |fit| fit.quality).map(|fit| outline.grip(&fit))
}

/// The back of the roomiest opening ahead of the grip that has metal above it, below it and behind it.
pub fn trigger(cloud: &Cloud, grip: &Grip) -> Option<Vec3> {
    let outline = Outline::of(cloud);
    let air = |start: Vec2, way: Vec2| {
        let steps = 0..(FINGER_HOLE / outline.cell) as usize + 2;
        steps.map(|step| outline.cell * step as f32).find(|&far| outline.thickness(start + way * far) >= 0.0)
    };
    let window =
        (0..40).flat_map(|ahead| (-8..36).map(move |up| grip.point.zy() + 0.0025 * Vec2::new(ahead as f32, up as f32)));
    let openings = window
        .filter_map(|point| Some((point, air(point, Vec2::Y)?.min(air(point, -Vec2::Y)?), air(point, -Vec2::X)?)));
    let is_roomy = |&(_, room, behind): &(Vec2, f32, f32)| room > 0.004 && behind > 0.004;
    // The gap behind the trigger is smaller than the one in front of it.
    let (point, _, behind) = best_by(openings.filter(is_roomy), |&(_, room, behind)| room + behind.min(0.012))?;
    Some(Vec3::new(0.0, point.y, point.x - behind))
}

/// The gun from the side, as a grid with the muzzle to the right. Points in it are `(z, y)`.
struct Outline {
    corner: Vec2,
    size: Vec2,
    cell: f32,
    columns: usize,
    /// For each cell, its least and greatest X. Reversed where it is empty.
    spans: Vec<[f32; 2]>,
    bore_height: f32,
}

/// A grip tried at one place and rake.
struct Fit {
    centre: Vec2,
    axis: Vec2,
    depth: f32,
    /// From 0 to 1: how much it is like a bar that a hand could close on.
    quality: f32,
}

impl Outline {
    fn of(upright: &Cloud) -> Self {
        let [corner, far_corner] = crate::geometry::mesh::bounds(upright.places()).map(Vec3::zy);
        let size = far_corner - corner;
        // Fine enough to see a trigger guard's opening, and coarse enough for each cell to catch several points.
        let cell = (size.element_product() / 4000.0).sqrt().max(size.max_element() / 400.0).max(1e-6);
        let (columns, rows) = ((size.x / cell) as usize + 1, (size.y / cell) as usize + 1);
        let front = upright.places().filter(|at| at.z > far_corner.x - 0.1 * size.x).map(|at| at.y);
        let bore_height = median(front).unwrap_or(0.0);
        let spans = vec![[f32::INFINITY, f32::NEG_INFINITY]; columns * rows];
        let mut outline = Self { corner, size, cell, columns, spans, bore_height };
        for at in upright.places() {
            if let Some(index) = outline.index(at.zy()) {
                outline.spans[index] = [outline.spans[index][0].min(at.x), outline.spans[index][1].max(at.x)];
            }
        }
        outline
    }

    fn index(&self, point: Vec2) -> Option<usize> {
        let cells = (point - self.corner) / self.cell;
        let index = cells.y as usize * self.columns + cells.x as usize;
        (cells.min_element() >= 0.0 && (cells.x as usize) < self.columns && index < self.spans.len()).then_some(index)
    }

    /// Negative where there is nothing.
    fn thickness(&self, point: Vec2) -> f32 {
        self.index(point).map_or(-1.0, |index| (self.spans[index][1] - self.spans[index][0]).max(-1.0))
    }

    /// How far the solid goes from `start`, stepping over single cells that no point happened to land in.
    fn run(&self, start: Vec2, way: Vec2) -> f32 {
        let is_air = |step: usize| self.thickness(start + way * self.cell * step as f32) < 0.0;
        let most = (3.0 * USUAL_DEPTH / self.cell) as usize;
        ((1..most).find(|&step| is_air(step) && is_air(step + 1)).unwrap_or(most) as f32 - 0.5) * self.cell
    }

    fn fit(&self, centre: Vec2, rake: f32) -> Option<Fit> {
        let axis = Vec2::new(rake.to_radians().sin(), rake.to_radians().cos());
        if self.thickness(centre) < 0.0 {
            return None;
        }
        let crossing = |station: f32| {
            let point = centre + axis * station;
            let is_solid = [0.0, 1.0].iter().any(|&step| self.thickness(point + axis * step * self.cell) >= 0.0);
            is_solid.then(|| [self.run(point, axis.perp()), self.run(point, -axis.perp())])
        };
        let crossings = STATIONS.map(crossing);
        let depth = median(crossings.iter().flatten().map(|[back, front]| back + front))?;
        let likeness =
            |[back, front]: [f32; 2]| bell(((back + front) / USUAL_DEPTH).ln(), 0.6) * bell(back - front, 0.5 * depth);
        Some(Fit { centre, axis, depth, quality: mean(crossings.map(|crossing| crossing.map_or(0.0, likeness))) })
    }

    fn best_grip(&self) -> Option<(f32, Grip)> {
        let thicknesses = self.spans.iter().map(|[low, high]| high - low).filter(|&thickness| thickness > 0.0);
        let body = quantile(thicknesses, 0.6)?.min(0.025);
        let centres =
            (0..self.spans.len()).map(|index| Vec2::new((index % self.columns) as f32, (index / self.columns) as f32));
        let scored = centres.map(|cell| self.corner + (cell + 0.5) * self.cell).filter_map(|centre| {
            let along = (centre.x - self.corner.x) / self.size.x;
            let place = ramp(along, 0.6, 0.3)
                * ramp(self.bore_height - centre.y, 0.0, 0.04)
                * ramp(self.thickness(centre) / body, 0.3, 0.7);
            let fits = RAKES.into_iter().filter(|_| place > 0.0).filter_map(|rake| self.fit(centre, rake));
            // A magazine has no trigger in front of it, and a lever leans the other way.
            let score = |fit: &Fit| fit.quality * (0.6 + 0.4 * ramp(fit.axis.x, 0.05, 0.3));
            let fit = best_by(fits, score)?;
            Some((place * score(&fit) * (0.6 + 0.4 * self.trigger_evidence(&fit, body)), fit))
        });
        best_by(scored, |(score, _)| *score).map(|(score, fit)| (score, self.grip(&fit)))
    }

    /// From 0 to 1: how much thin metal lies where the index finger would reach.
    fn trigger_evidence(&self, fit: &Fit, body: f32) -> f32 {
        let trigger = fit.centre + fit.axis * 0.025 + Vec2::X * (fit.depth / 2.0 + 0.02);
        let around = (-4..=4).flat_map(|x| (-4..=4).map(move |y| trigger + 0.007 * Vec2::new(x as f32, y as f32)));
        ramp(mean(around.map(|point| f32::from((0.0..0.6 * body).contains(&self.thickness(point))))), 0.0, 0.1)
    }

    fn grip(&self, fit: &Fit) -> Grip {
        let [low, high] = self.index(fit.centre).map_or([0.0; 2], |index| self.spans[index]);
        let holds = |way: f32| {
            let is_grip = |&step: &usize| {
                let point = fit.centre + fit.axis * way * self.cell * step as f32;
                self.thickness(point) >= 0.0
                    && self.run(point, fit.axis.perp()) + self.run(point, -fit.axis.perp()) < 1.5 * fit.depth
            };
            (1..self.columns).take_while(is_grip).count() as f32 * self.cell
        };
        let mut grip = Grip::new(high - low, fit.depth, holds(1.0) + holds(-1.0) + self.cell);
        (grip.point, grip.axis) =
            (Vec3::new(low.midpoint(high), fit.centre.y, fit.centre.x), Vec3::new(0.0, fit.axis.y, fit.axis.x));
        grip
    }
}
