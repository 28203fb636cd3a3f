//! Whatever hangs: a chain, a strap, or a whole lantern. Each link is a weight on a rod, moved in the world's space.

use glam::{Quat, Vec3, Vec3A};

use crate::body::{Capsule, Limb};
use crate::pose::{Posture, Similarity, arc};
use crate::{GripForm, Item, PartJoint};

/// Metres a second, each second.
const GRAVITY: f32 = 9.81;
/// Seconds. With steps this short, one pass along a chain in each keeps its links their length.
const STEP: f32 = 1.0 / 480.0;
/// Seconds. Any more that have passed are dropped, so that a stall costs no more than this.
const LONGEST_FRAME: f32 = 0.125;
/// Seconds for which a chain that is new to its place is left to fall, and the times its usual drag meanwhile.
const SETTLING: [f32; 2] = [0.3, 8.0];
/// The share of its speed against its anchor that a link loses in a second. A swing dies away in about two.
const DRAG: f32 = 2.5;
/// The same for what hangs from a bail, which a fist steadies.
const DRAG_IN_FIST: f32 = 9.0;
/// Such a thing swings as a weight would at this share of its height below the bail.
const PENDULUM: f32 = 0.8;
/// Metres. An anchor that moves further in one frame has been put somewhere else.
const LONGEST_STRIDE: f32 = 2.0;
/// Metres: the radius of a link that has no shape.
const USUAL_RADIUS: f32 = 0.01;
/// The most that one link outweighs another. Beyond this a light one between two others shivers.
const HEAVIEST: f32 = 8.0;
/// Radians by which a bail may rock in the fist. About its own length it turns freely.
const MOST_ROCK: f32 = 0.25;
/// The thighs, the shins, the head and the trunk.
const LIMBS: usize = 6;

/// What a swinging thing needs to know of the frame.
pub struct Surroundings<'a, 'p> {
    pub posture: &'a mut Posture<'p>,
    pub world_from_model: Similarity,
    /// How far the item is in a hand, from 0 to 1.
    pub held: f32,
    /// Whether it lies in the world, or is being lifted from there.
    pub is_picked_up: bool,
    pub seconds: f32,
}

#[derive(Clone, Debug)]
struct Link {
    /// `None` for a whole item that hangs from its grip.
    part: Option<usize>,
    /// The link that it hangs from, which comes before it, and the one at the top of them all.
    above: Option<usize>,
    top: usize,
    /// In the item frame, at rest.
    pivot: Vec3A,
    end: Vec3A,
    /// Metres: its own length, that of all the links down to its end, and its thickness there.
    length: f32,
    tether: f32,
    radius: f32,
    lightness: f32,
    /// In the world: its end, that end's velocity, and for a top link its pivot in the last frame and in this.
    at: Vec3A,
    velocity: Vec3A,
    anchors: [Vec3A; 2],
}

#[derive(Clone, Debug)]
pub struct Swing {
    links: Vec<Link>,
    /// `None` until it has been anywhere.
    item_from_world: Option<Similarity>,
    /// The height in the world of what it lay on, until it has been picked up.
    ground: f32,
}

impl Swing {
    /// `None` if nothing of it hangs.
    pub fn of(item: &Item) -> Option<Self> {
        let mut swing = Self { links: Vec::new(), item_from_world: None, ground: f32::MIN };
        for (index, part) in item.parts.iter().enumerate() {
            if let Some(PartJoint::Swings { from, to }) = part.joint {
                swing.add(item, Some(index), [from, to]);
            }
        }
        if swing.links.is_empty() && item.grips[0].form == GripForm::Bail {
            swing.add(item, None, [Vec3::ZERO, Vec3::Y * item.bounds[0].y * PENDULUM]);
        }
        let thinnest = swing.links.iter().map(|link| link.radius).reduce(f32::min)?;
        swing.links.iter_mut().for_each(|link| link.lightness = (thinnest / link.radius).powi(2).max(HEAVIEST.recip()));
        Some(swing)
    }

    fn add(&mut self, item: &Item, part: Option<usize>, ends: [Vec3; 2]) {
        let [pivot, end] = ends.map(Vec3A::from);
        let rod = Capsule { ends: [pivot, end], radii: [0.0; 2] };
        let corners = item.shapes.iter().filter(|shape| shape.part == part).flat_map(|shape| &shape.points);
        let radius = corners.map(|&corner| rod.gap(corner.into())).fold(USUAL_RADIUS, f32::max);
        let above = self.links.iter().rposition(|link| item.is_within(part, link.part));
        let hung_from = above.map(|above| &self.links[above]);
        let length = end.distance(hung_from.map_or(pivot, |link| link.end));
        let (top, tether) = hung_from.map_or((self.links.len(), length), |link| (link.top, link.tether + length));
        let (at, velocity, anchors) = Default::default();
        self.links.push(Link {
            part,
            above,
            top,
            pivot,
            end,
            length,
            tether,
            radius,
            lightness: 1.0,
            at,
            velocity,
            anchors,
        });
    }

    /// `motions` are the parts' with nothing swung. Returns the item's place, once that has swung too.
    pub fn advance(
        &mut self,
        item: &Item,
        motions: &[Similarity],
        model_from_item: Similarity,
        Surroundings { posture, world_from_model, held, is_picked_up, seconds }: Surroundings,
    ) -> Similarity {
        let world_from_item = world_from_model * model_from_item;
        let metre = world_from_item.scale.abs();
        let mut is_fresh = self.item_from_world.is_none();
        for link in self.links.iter_mut().filter(|link| link.above.is_none()) {
            let motion = link.part.map_or(Similarity::IDENTITY, |part| motions[part]);
            link.anchors = [link.anchors[1], (world_from_item * motion).point(link.pivot)];
            let is_near = link.anchors[0].distance(link.anchors[1]) < LONGEST_STRIDE * metre && link.at.is_finite();
            is_fresh |= !is_near;
        }
        let mut obstacles = [Capsule::default(); LIMBS + 1];
        let limbs = posture.rig.body.as_ref().map_or(&[][..], |body| body.obstacles());
        for (obstacle, Limb { link, capsule }) in obstacles[1..].iter_mut().zip(limbs) {
            *obstacle = capsule.moved(world_from_model * posture.place(*link).unscaled());
        }
        obstacles[0] = haft(item, &self.links).moved(world_from_item);

        let obstacles = &obstacles[..=limbs.len().min(LIMBS)];
        if !is_picked_up {
            self.ground = f32::MIN;
        }
        if is_fresh && is_picked_up {
            self.lie(world_from_item);
        } else if is_fresh {
            self.hang(metre);
            self.run(SETTLING[0], SETTLING[1] * DRAG, metre, obstacles);
        } else if seconds > 0.0 {
            let drag = if self.links[0].part.is_some() { DRAG } else { DRAG_IN_FIST };
            self.run(seconds.min(LONGEST_FRAME), drag, metre, obstacles);
        }
        self.item_from_world = Some(world_from_item.inverse());
        model_from_item * Similarity::turn(self.turn_in_hand(item.grips[0].axis, held))
    }

    /// A part's own motion, given its parent's.
    pub fn turn_of(&self, part: usize, item_from_parent: Similarity) -> Option<Similarity> {
        let link = self.links.iter().find(|link| link.part == Some(part))?;
        let end = (item_from_parent.inverse() * self.item_from_world?).point(link.at);
        Some(Similarity::IDENTITY.turned_about(link.pivot, arc(link.end - link.pivot, end - link.pivot)))
    }

    fn turn_in_hand(&self, bar: Vec3, held: f32) -> Quat {
        let (Some(item_from_world), [link @ Link { part: None, .. }]) = (self.item_from_world, &self.links[..]) else {
            return Quat::IDENTITY;
        };
        let hanging = Vec3::from(item_from_world.point(link.at));
        let about_bar = arc(link.end, hanging.reject_from(bar).into());
        let rock = arc(hanging.reject_from(bar).into(), hanging.into()).to_scaled_axis().clamp_length_max(MOST_ROCK);
        Quat::IDENTITY.slerp(Quat::from_scaled_axis(rock) * about_bar, held)
    }

    /// As it was modelled, which is how a game shows an item that nobody carries.
    fn lie(&mut self, world_from_item: Similarity) {
        self.links
            .iter_mut()
            .for_each(|link| (link.at, link.velocity) = (world_from_item.point(link.end), Vec3A::ZERO));
        self.ground = self.links.iter().map(|link| link.at.y).fold(f32::MAX, f32::min);
    }

    fn hang(&mut self, metre: f32) {
        for index in 0..self.links.len() {
            let anchor = self.links[self.links[index].top].anchors[1];
            let link = &mut self.links[index];
            (link.at, link.velocity, link.anchors) =
                (anchor - Vec3A::Y * link.tether * metre, Vec3A::ZERO, [anchor; 2]);
        }
    }

    fn run(&mut self, seconds: f32, drag: f32, metre: f32, obstacles: &[Capsule]) {
        let steps = (seconds / STEP).ceil();
        let step = seconds / steps;
        for done in 1..=steps as u32 {
            for index in 0..self.links.len() {
                let [from, to] = self.links[self.links[index].top].anchors;
                let link = &mut self.links[index];
                link.velocity -= (Vec3A::Y * GRAVITY * metre + (link.velocity - (to - from) / seconds) * drag) * step;
                link.at += link.velocity * step;
            }
            for index in 0..self.links.len() {
                let [from, to] = self.links[self.links[index].top].anchors;
                self.constrain(index, from.lerp(to, done as f32 / steps), [metre, step], obstacles);
            }
        }
    }

    /// Keeps a link its length, within its tether, and out of the obstacles.
    fn constrain(&mut self, index: usize, anchor: Vec3A, [metre, step]: [f32; 2], obstacles: &[Capsule]) {
        let (earlier, [link, ..]) = self.links.split_at_mut(index) else { return };
        let above = link.above.map(|above| &mut earlier[above]);
        let (pivot, lightness_above) = above.as_ref().map_or((anchor, 0.0), |above| (above.at, above.lightness));
        let (along, distance) = (link.at - pivot).normalize_and_length();
        let slack = along * (link.length * metre - distance) / (link.lightness + lightness_above);
        above.into_iter().for_each(|above| above.push(-slack * lightness_above, step));
        link.push(slack * link.lightness, step);
        link.push(anchor + (link.at - anchor).clamp_length_max(link.tether * metre) - link.at, step);
        let sunk = self.ground.min(anchor.y) - link.at.y;
        if sunk > 0.0 {
            (link.at.y, link.velocity.y) = (link.at.y + sunk, link.velocity.y.max(0.0));
        }
        for obstacle in obstacles {
            let (centre, radius) = obstacle.ball_nearest(link.at);
            let (outwards, distance) = (link.at - centre).normalize_and_length();
            if distance < radius + link.radius * metre && radius > 0.0 {
                // It stops dead, and does not bounce.
                link.at = centre + outwards * (radius + link.radius * metre);
                link.velocity -= outwards * link.velocity.dot(outwards).min(0.0);
            }
        }
    }
}

impl Link {
    fn push(&mut self, shift: Vec3A, step: f32) {
        self.at += shift;
        self.velocity += shift / step;
    }
}

/// From the grip to a little short of where a chain is fixed. What hangs from its own grip has none.
fn haft(item: &Item, links: &[Link]) -> Capsule {
    let (top, radius) = (&links[0], item.grips[0].thickness / 2.0);
    let length = top.pivot.length() - radius - top.radius;
    Capsule {
        ends: [Vec3A::ZERO, top.pivot.clamp_length_max(length.max(0.0))],
        radii: [radius * f32::from(length > 0.0); 2],
    }
}
