//! A bow's string and arrow, posed after the body. None of this decides when a shot leaves or what it hits.

use glam::{Affine3A, Vec3};

use crate::pose::{Similarity, arc};
use crate::{Bow, BowPose, Grasp, Item, Side};

/// The loosed string's swing, in radians a second, and the rate at which that dies away.
const SWING: f32 = 70.0;
const DAMPING: f32 = 38.0;
/// Seconds after which the string is at rest.
const SETTLED: f32 = 0.3;
/// Metres, where a bow has no arrow of its own to measure.
const SHAFT_RADIUS: f32 = 0.004;
/// The cosine of 46°. A clip whose other hand is this nearly behind the bow is drawing it.
const ARCHERY_CONE: f32 = 0.697;

/// One archer's bow, from frame to frame. Points and transforms are in the bow's item frame.
#[derive(Clone, Copy, Debug)]
pub struct Archery {
    pub(crate) bow: Bow,
    /// Where the arrow's axis passes the riser.
    rest: Vec3,
    /// Along X, away from the riser on the arrow's side.
    outwards: Vec3,
    /// Where the string was last held.
    pub(crate) drawn_to: Vec3,
    /// Seconds, or `None` while the string is held.
    since_loose: Option<f32>,
    at_rest: BowPose,
}

impl Archery {
    /// `grasp` is that of the hand on the bow, which is the `bow_hand`. `None` if the item is no bow.
    pub fn new(item: &Item, grasp: &Grasp, bow_hand: Side) -> Option<Self> {
        let bow = item.bow?;
        let radius =
            item.arrow.as_ref().and_then(|arrow| arrow.grips.first()).map_or(SHAFT_RADIUS, |grip| grip.thickness / 2.0);
        let outwards = Vec3::NEG_X * bow_hand.sign();
        let rest = (bow.arrow_rests[usize::from(bow_hand == Side::Right)] + outwards * radius)
            .with_y(grasp.knuckle_height() + radius);
        let (drawn_to, at_rest) = (bow.nocking_point, bow.pose(bow.nocking_point));
        Some(Self { bow, rest, outwards, drawn_to, since_loose: Some(SETTLED), at_rest })
    }

    /// Call it every frame. `fingers` is where the drawing hand holds the string, or `None` once it has let go, and
    /// `seconds` have passed since the last call.
    pub fn update(&mut self, fingers: Option<Vec3>, seconds: f32) -> BowPose {
        if let Some(fingers) = fingers {
            // A string is only ever pulled.
            let pose = self.bow.pose(fingers.with_z(fingers.z.min(self.bow.nocking_point.z)));
            (self.drawn_to, self.since_loose) = (pose.nock, None);
            return pose;
        }
        let time = *self.since_loose.insert((self.since_loose.unwrap_or(0.0) + seconds.max(0.0)).min(SETTLED));
        if time >= SETTLED {
            return self.at_rest;
        }
        // A damped spring in closed form, so that the frame rate makes no difference.
        let (sine, cosine) = (SWING * time).sin_cos();
        self.bow.pose(
            self.bow.nocking_point.lerp(self.drawn_to, (-DAMPING * time).exp() * (cosine + sine * DAMPING / SWING)),
        )
    }

    /// Whether a clip that has the other hand's `fingers` here is drawing the bow, rather than doing something else.
    pub(crate) fn is_in_line(&self, fingers: Vec3) -> bool {
        fingers.z < self.bow.nocking_point.z / 2.0 && -fingers.z > ARCHERY_CONE * fingers.length()
    }

    /// The bow turned about its grip so that an arrow drawn to `fingers_in_model` lies square to it.
    ///
    /// A clip seldom holds a given bow in line with its other hand. Bring the bow hand here with
    /// [`Rig::reach`](crate::Rig::reach) before [`Archery::update`].
    pub fn aligned(&self, model_from_bow: Affine3A, fingers_in_model: Vec3) -> Affine3A {
        model_from_bow * self.squaring(model_from_bow.inverse().transform_point3(fingers_in_model)).to_affine()
    }

    /// The turn that [`Archery::aligned`] makes.
    pub(crate) fn squaring(&self, fingers: Vec3) -> Similarity {
        let height = self.bow.nocking_point.y;
        let in_line = Vec3::new(0.0, height, -(fingers.length_squared() - height * height).max(0.0).sqrt());
        Similarity { rotation: arc(in_line.into(), fingers.into()), ..Similarity::IDENTITY }
    }

    /// Where the arrow is while the string is held. At other times it is not to be shown.
    pub fn arrow(&self) -> Option<Affine3A> {
        self.since_loose.is_none().then(|| self.last_arrow())
    }

    /// Where the arrow was when the string was last held, for a game to fly the same arrow from.
    ///
    /// Its cock feather points away from the riser, so that the other two vanes pass it squarely.
    pub fn last_arrow(&self) -> Affine3A {
        self.arrow_at(self.drawn_to).to_affine()
    }

    pub(crate) fn arrow_at(&self, nock: Vec3) -> Similarity {
        Similarity::frame(nock.into(), (self.rest - nock).into(), self.outwards.into())
    }
}
