//! Proposes how each part moves, from its role and its shape. All is in the item frame.

use std::f32::consts::TAU;

use glam::Vec3;
use haft_core::{Grip, Item, Kind, PartJoint, PartRole};

use super::{Member, roles};
use crate::geometry::mesh::{Mesh, bounds};
use crate::geometry::numbers::range;
use crate::geometry::trace::{Ray, Tracer};
use crate::spec::StatedJoint;
use crate::stages::frame::Fitting;
use crate::stages::measure::handle::HAND_WIDTH;

/// Metres that an action opens by: about a pistol's cartridge, a rifle's, and a shotgun's.
const SLIDE_STROKE: f32 = 0.04;
const BOLT_STROKE: f32 = 0.06;
const PUMP_STROKE: f32 = 0.075;
/// Radians about +X, which takes what hangs down backwards.
const TRIGGER_PULL: f32 = 0.3;
const HAMMER_COCK: f32 = -0.6;
const CHAMBERS: f32 = 6.0;
/// Metres by which an artist's pivot may lie outside its part's box, and still be where that hinges.
const PIVOT_SLACK: f32 = 0.005;
/// Metres by which a magazine is clear of its well before it is free.
const CLEARANCE: f32 = 0.02;
/// Metres beyond a magazine's side within which the gun is its well.
const WELL_WALL: f32 = 0.02;
/// Places along a magazine at which its well is looked for.
const WELL_STATIONS: usize = 24;
/// Radians. A magazine that seems to lean further than this is a drum or a box, and drops straight.
const STEEPEST_WELL: f32 = 0.6;
/// Shares of a part's length from its fixed end: where a lever hinges, and the two stretches that give a magazine's line.
const LEVER_ROOT: [f32; 2] = [0.0, 0.15];
const LIPS: [f32; 2] = [0.1, 0.3];
const NECK: [f32; 2] = [0.3, 0.5];
/// A share of a lever's height. An artist's pivot is at least this far from its middle, towards its fixed end.
const OFF_CENTRE: f32 = 0.17;
const SAMPLES: usize = 2000;

/// What a part lies in.
pub struct Site<'a> {
    is_gun: bool,
    grip: Grip,
    bore_height: f32,
    whole: [Vec3; 2],
    fitting: &'a Fitting,
}

impl<'a> Site<'a> {
    pub fn new(item: &Item, whole: &Mesh, fitting: &'a Fitting) -> Self {
        Self {
            is_gun: item.kind == Kind::Gun,
            grip: item.grips[0].clone(),
            bore_height: item.sockets.get("muzzle").map_or(f32::MAX, |muzzle| muzzle.y),
            whole: whole.bounds(),
            fitting,
        }
    }

    /// The spec overrules. `mesh` is the part's own, and `rest` makes that of everything else.
    pub fn role_and_joint(
        &self,
        member: &Member,
        mesh: &Mesh,
        rest: impl Fn() -> Mesh,
    ) -> (Option<PartRole>, Option<PartJoint>) {
        let has_shape = mesh.area() > 0.0;
        let suggested =
            || (self.is_gun && has_shape).then(|| roles::role_of(&member.name, mesh.bounds(), self.whole))?;
        let (role, pivot) = (member.stated.role.unwrap_or_else(suggested), self.fitting.point(member.pivot));
        let proposed = role.filter(|_| has_shape).map(|role| self.proposal(role, mesh, pivot, rest));

        let usual_centre = if let Some(PartJoint::Hinges { centre, .. }) = proposed { centre } else { pivot };
        let centre = member.stated.centre().map_or(usual_centre, |point| self.fitting.point(point));
        let joint = match (member.stated.joints().next(), member.hang, proposed) {
            (Some(StatedJoint::Slides(whole)), ..) => Some(PartJoint::Slides(whole)),
            (Some(StatedJoint::ComesOff(whole)), ..) => Some(PartJoint::ComesOff(whole)),
            (None, Some(ends), _) => {
                let [from, to] = ends.map(|end| self.fitting.point(end));
                Some(PartJoint::Swings { from, to })
            }
            (Some(StatedJoint::Hinges(turn)), ..) | (None, None, Some(PartJoint::Hinges { turn, .. })) => {
                Some(PartJoint::Hinges { centre, turn })
            }
            (None, None, proposed) => proposed,
        };
        (role, joint)
    }

    fn proposal(&self, role: PartRole, mesh: &Mesh, pivot: Vec3, rest: impl Fn() -> Mesh) -> PartJoint {
        let [low, high] = mesh.bounds();
        let middle = low.midpoint(high);
        let is_pivot_on_it = pivot.cmpge(low - PIVOT_SLACK).all() && pivot.cmple(high + PIVOT_SLACK).all();
        // Many a pivot is simply in the middle of its part, or at the origin of the file.
        let lever = |fixed_end: Vec3, radians: f32| {
            let is_meant = is_pivot_on_it && (pivot - middle).dot(fixed_end) > OFF_CENTRE * (high.y - low.y);
            let centre = if is_meant { pivot } else { middle_of_stretch(mesh, fixed_end, LEVER_ROOT) };
            PartJoint::Hinges { centre, turn: Vec3::X * radians }
        };
        match role {
            PartRole::Trigger => lever(Vec3::Y, TRIGGER_PULL),
            PartRole::Hammer => lever(Vec3::NEG_Y, HAMMER_COCK),
            PartRole::Cylinder => PartJoint::Hinges { centre: middle, turn: Vec3::Z * TAU / CHAMBERS },
            PartRole::Magazine => PartJoint::ComesOff(self.way_out_of_well(mesh, &rest())),
            PartRole::Pump => PartJoint::Slides(Vec3::NEG_Z * PUMP_STROKE),
            PartRole::Bolt => PartJoint::Slides(Vec3::NEG_Z * BOLT_STROKE),
            _ => PartJoint::Slides(Vec3::NEG_Z * SLIDE_STROKE),
        }
    }

    /// Along its own upper half, for as far as the gun is on both sides of it.
    fn way_out_of_well(&self, mesh: &Mesh, gun: &Mesh) -> Vec3 {
        let [low, high] = mesh.bounds();
        let (middle, half_width) = (low.midpoint(high), (high.x - low.x) / 2.0);
        let straight = match () {
            () if low.y > self.bore_height => Vec3::Y,
            () if middle.x.abs() > self.grip.thickness + half_width / 2.0 => Vec3::X * middle.x.signum(),
            () => Vec3::NEG_Y,
        };
        let lips = middle_of_stretch(mesh, -straight, LIPS);
        let leaning = (middle_of_stretch(mesh, -straight, NECK) - lips).with_x(straight.x).normalize_or(straight);
        let is_in_grip = low.cmplt(Vec3::ZERO).all() && high.cmpgt(Vec3::ZERO).all();
        let out = match () {
            () if leaning.angle_between(straight) < STEEPEST_WELL && straight.x == 0.0 => leaning,
            () if is_in_grip => -self.grip.axis,
            () => straight,
        };

        let [top, foot] = range(mesh.positions.iter().map(|&point| (point - lips).dot(out)));
        let across = if straight.x == 0.0 { Vec3::X } else { Vec3::Y };
        let gun = (!gun.triangles.is_empty()).then(|| Tracer::new(gun));
        let is_walled = |depth: &f32| {
            let ray = |way| Ray { far: half_width + WELL_WALL, ..Ray::ahead(lips + out * *depth, way) };
            gun.as_ref().is_some_and(|gun| [across, -across].iter().all(|&way| gun.first_hit(ray(way)).is_some()))
        };
        let mut depths = (0..=WELL_STATIONS).map(|station| top + (foot - top) * station as f32 / WELL_STATIONS as f32);
        out * (depths.rfind(is_walled).unwrap_or(top) - top + CLEARANCE)
    }
}

/// Between two shares of its length, back from its furthest point.
fn middle_of_stretch(mesh: &Mesh, way: Vec3, [near, far]: [f32; 2]) -> Vec3 {
    let [least, most] = range(mesh.positions.iter().map(|point| point.dot(way)));
    let is_in = |point: &Vec3| (near..=far).contains(&((most - point.dot(way)) / (most - least)));
    let stretch = Some(bounds(mesh.scatter_points(SAMPLES).into_iter().filter(is_in))).filter(|it| it[0].is_finite());
    let [low, high] = stretch.unwrap_or_else(|| mesh.bounds());
    low.midpoint(high)
}

/// A rail that was measured on a slide or a pump moves with that. `box_of` gives a part's box.
pub fn riding_rails(item: &Item, box_of: impl Fn(usize) -> [Vec3; 2]) -> Vec<(String, usize)> {
    let riding = |(rail, role): (&str, PartRole)| {
        let (point, part) = (item.sockets.get(rail)?, item.parts.iter().position(|part| part.role == Some(role))?);
        let [low, high] = box_of(part);
        let is_on_it = point.cmpge(low - PIVOT_SLACK).all() && point.cmple(high + PIVOT_SLACK).all();
        // A long gun's "slide" is its charging handle.
        (is_on_it && (role == PartRole::Pump || item.grips.len() == 1)).then(|| (rail.to_owned(), part))
    };
    [("top_rail", PartRole::Slide), ("under_rail", PartRole::Pump)].into_iter().filter_map(riding).collect()
}

/// Moves a second grip that is not on the pump to the nearest place that is. `pump` is that part's box.
pub fn put_on_pump(grip: &mut Grip, [low, high]: [Vec3; 2]) {
    let (middle, half_size) = (low.midpoint(high), (high - low) / 2.0);
    let leeway = (half_size.z - HAND_WIDTH / 2.0).max(0.0);
    if !(low.z..=high.z).contains(&grip.point.z) {
        let ahead = grip.point.z.clamp(middle.z - leeway, middle.z + leeway);
        (grip.point, grip.axis) = (middle.with_z(ahead), Vec3::Z);
        (grip.thickness, grip.depth) = (2.0 * half_size.x, 2.0 * half_size.y);
    }
}
