//! Stands a model up on given axes, and finds its grips there.

use glam::{Affine3A, Vec3};
use haft_core::{Grip, GripForm, Kind};

use super::axes::Axes;
use super::cloud::Cloud;
use super::profile::{Profile, median_centre};
use super::{bow, gun, handle, profile, prop, section, shield, tome};
use crate::geometry::mesh::{Mesh, at_corners, bounds};
use crate::geometry::numbers::median;
use crate::geometry::trace::Tracer;
use crate::spec::{GripPlace, PropHold, Size, Spec};

/// Metres of an arrow, from its nock, that the fingers close round.
const NOCK_LENGTH: f32 = 0.02;
/// Metres either side of a quiver's middle over which its centre is taken, so that one strap does not move it.
const QUIVER_WAIST: f32 = 0.05;
/// Metres along a grip, either way, within which triangles are kept: a little more than its rays span.
const NEAR_GRIP: f32 = 1.1 * section::SPAN;

/// A model with the item's axes and size, but as yet its own centre for an origin.
pub struct Upright<'a> {
    kind: Kind,
    hold: Option<PropHold>,
    /// In the source's coordinates.
    shape: &'a Mesh,
    pub upright_from_source: Affine3A,
    pub cloud: Cloud,
    profile: Profile,
}

/// A grip, and perhaps another place that is nearly as likely.
pub struct Found {
    pub grip: Grip,
    pub rival: Option<Vec3>,
}

impl From<Grip> for Found {
    fn from(grip: Grip) -> Self {
        Self { grip, rival: None }
    }
}

impl<'a> Upright<'a> {
    /// `cloud` is in the source's coordinates.
    pub fn new(&Spec { kind, hold, .. }: &Spec, shape: &'a Mesh, cloud: &Cloud, axes: Axes, size: Size) -> Self {
        let turn =
            Affine3A::from_mat3(axes.source_from_item().transpose()) * Affine3A::from_translation(-cloud.centre());
        let [low, high] = bounds(shape.positions.iter().map(|&position| turn.transform_point3(position)));
        let scale = size.scale_for((high - low).max_element());
        let upright_from_source = Affine3A::from_scale(Vec3::splat(scale)) * turn;
        let cloud = cloud.moved(upright_from_source);
        Self { kind, hold, shape, upright_from_source, profile: profile(&cloud, kind), cloud }
    }

    /// Where the spec says, or else where the kind's rule finds it.
    pub fn main_grip(&self, place: Option<GripPlace>) -> Option<Found> {
        let mut found = match place {
            Some(place) => self.stated_grip(place)?.into(),
            None => self.measured_grip()?,
        };
        self.centre(&mut found.grip, place);
        Some(found)
    }

    /// For a model on which no grip was found.
    pub fn middle_grip(&self) -> Grip {
        notional(&self.profile, Vec3::ZERO, handle::HAND_WIDTH)
    }

    /// Round the shaft, which on a gun is its fore-end.
    pub fn second_grip(&self, place: GripPlace) -> Option<Grip> {
        let (height, point) = self.locate(place);
        let mut grip = handle::at(&self.profile, self.share_at(height))?;
        let upright_from_profile = Profile::from_item(self.kind).inverse();
        grip.point = point.unwrap_or(upright_from_profile.transform_point3(grip.point));
        grip.axis = upright_from_profile.transform_vector3(grip.axis);
        self.centre(&mut grip, Some(place));
        Some(grip)
    }

    /// Of the length from the butt, as a spec's `grip` is.
    pub fn share_of(&self, point: Vec3) -> f32 {
        self.share_at(point.dot(self.kind.length_axis())).clamp(0.0, 1.0)
    }

    fn share_at(&self, height: f32) -> f32 {
        (height - self.profile.bottom) / self.profile.length
    }

    fn measured_grip(&self) -> Option<Found> {
        let Self { cloud, profile, .. } = self;
        let grip = match self.kind {
            Kind::Blade => return handle::on_hilt(profile),
            Kind::Gun => return gun::grip(cloud),
            Kind::Staff => handle::on_shaft(profile, &handle::WALKING_HOLD)?,
            Kind::Bow => bow::grip(profile)?,
            Kind::Tome => tome::grip(cloud),
            Kind::Shield => shield::grip(cloud),
            Kind::Prop => prop::grip(cloud, profile, self.hold)?,
            Kind::Foregrip => handle::on_shaft(profile, &handle::BELOW_THE_CLAMP)?,
            Kind::Scope | Kind::Suppressor => self.second_grip(GripPlace::Along(0.5))?,
            Kind::Arrow => {
                let nock = median_centre(profile.plain_slices().iter()).with_y(profile.bottom);
                notional(profile, nock, NOCK_LENGTH)
            }
            Kind::Quiver => {
                let middle = profile.centre_near(profile.bottom + profile.length / 2.0, QUIVER_WAIST);
                notional(profile, middle, profile.length)
            }
            _ => handle::on_shaft(profile, &handle::LOW_ON_THE_HAFT)?,
        };
        Some(grip.into())
    }

    fn stated_grip(&self, place: GripPlace) -> Option<Grip> {
        let (length_axis, (height, point)) = (self.kind.length_axis(), self.locate(place));
        let there = match self.kind {
            Kind::Tome | Kind::Shield | Kind::Arrow | Kind::Quiver => None,
            Kind::Scope | Kind::Suppressor => self.second_grip(place),
            Kind::Prop => match self.measured_grip()?.grip.form {
                GripForm::Body => Some(prop::round_body(&self.profile, Some(height))),
                _ => None,
            },
            Kind::Gun => gun::grip_at(&self.cloud, height, point),
            _ => handle::at(&self.profile, self.share_at(height)),
        };
        let mut grip = there.or_else(|| Some(self.measured_grip()?.grip))?;
        grip.point = point.unwrap_or(grip.point + length_axis * (height - grip.point.dot(length_axis)));
        Some(grip)
    }

    /// A place's height along the length axis, and its point if it is exact.
    fn locate(&self, place: GripPlace) -> (f32, Option<Vec3>) {
        match place {
            GripPlace::Along(share) => (self.profile.bottom + share * self.profile.length, None),
            GripPlace::Point(point_in_source) => {
                let point = self.upright_from_source.transform_point3(point_in_source);
                (point.dot(self.kind.length_axis()), Some(point))
            }
        }
    }

    fn centre(&self, grip: &mut Grip, stated: Option<GripPlace>) {
        if !matches!(stated, Some(GripPlace::Point(_))) {
            section::centre(grip, &Tracer::new(&near_grip(self.shape, self.upright_from_source, grip)));
        }
    }
}

/// A grip that no fist closes on, as thick as the item's plain part.
fn notional(profile: &Profile, point: Vec3, length: f32) -> Grip {
    let plain = profile.plain_slices();
    let size = |axis: usize| median(plain.iter().map(|slice| slice.core.size[axis])).unwrap_or(0.0);
    let mut grip = Grip::new(size(0), size(1), length);
    (grip.point, grip.form) = (point, GripForm::Notional);
    grip
}

/// The triangles that rays across the grip could meet, upright.
pub fn near_grip(shape: &Mesh, upright_from_source: Affine3A, grip: &Grip) -> Mesh {
    let positions: Vec<_> =
        shape.positions.iter().map(|&position| upright_from_source.transform_point3(position)).collect();
    let is_near = |&corners: &[u32; 3]| {
        let along = Vec3::from(at_corners(&positions, corners).map(|corner| (corner - grip.point).dot(grip.axis)));
        along.min_element() < NEAR_GRIP && along.max_element() > -NEAR_GRIP
    };
    Mesh::compacted(&positions, shape.triangles.iter().copied().filter(is_near).collect()).0
}
