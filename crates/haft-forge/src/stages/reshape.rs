//! Stretches or slims one span of an item, and leaves the rest as it was.
//!
//! It acts on the source, before the unwrap, so texel density stays even.

use glam::{Affine3A, Mat3, Vec3};
use haft_core::Kind;

use crate::geometry::numbers::{median, ramp};
use crate::stages::measure::handle::plain_shaft;
use crate::stages::measure::profile::Profile;
use crate::{Error, Spec};

/// A share of the span. A change of girth eases in over this much at each end.
const EASE: f32 = 0.06;
/// A share of a span's length. It cannot be squeezed to less.
const SHORTEST_SPAN: f32 = 0.05;

/// Heights are along the profile, whose frame has the length along Y.
pub struct Reshape {
    profile: Profile,
    profile_from_item: Affine3A,
    /// A span, and how many times as long it becomes.
    stretch: Option<([f32; 2], f32)>,
    /// A span, how many times as thick it becomes, and the shaft's radius there.
    girth: Option<([f32; 2], f32, f32)>,
}

impl Reshape {
    /// `None` if the spec asks for no change. `length` is the item's exact extent along its length axis.
    pub fn new(spec: &Spec, profile: &Profile, length: f32) -> Result<Option<Self>, Error> {
        let heights = |shares: [f32; 2]| shares.map(|share| profile.bottom + share * profile.length);
        let plain = || plain_shaft(profile);
        let stretch = spec.stretch.map(|stretch| {
            let [start, end] = heights(stretch.span.unwrap_or_else(plain));
            let factor = 1.0 + (stretch.to - length) / (end - start);
            if factor < SHORTEST_SPAN {
                let cause = format!("a span of {:.3} m cannot lose {:.3} m", end - start, length - stretch.to);
                return Err(spec.error_at("stretch", cause, "raise `to`, or give a longer `span`"));
            }
            Ok(([start, end], factor))
        });
        let girth = spec.girth.map(|girth| {
            // An arrow's shaft runs on under its vanes and out past the nock.
            let shaft = || if spec.kind == Kind::Arrow { [-1.0, plain()[1]] } else { plain() };
            let [start, end] = girth.span.unwrap_or_else(shaft);
            let radius =
                median(profile.between(start, end).iter().map(|slice| slice.core.width() / 2.0)).unwrap_or(0.0);
            (heights([start, end]), girth.scale, radius)
        });
        let (stretch, profile_from_item) = (stretch.transpose()?, Profile::from_item(spec.kind));
        let is_any_change = stretch.is_some() || girth.is_some();
        Ok(is_any_change.then(|| Self { profile: profile.clone(), profile_from_item, stretch, girth }))
    }

    /// The transform that moves the surface round a point. The origin stays where it is.
    pub fn at(&self, point_in_item: Vec3) -> Affine3A {
        let point = self.profile_from_item.transform_point3(point_in_item);
        let (mut moved, mut scale) = (point, Vec3::ONE);
        if let Some(([start, end], factor, radius)) = self.girth {
            let ease = EASE * (end - start.max(self.profile.bottom));
            let factor = 1.0 + (factor - 1.0) * ramp(point.y, start, start + ease).min(ramp(point.y, end, end - ease));
            let offset = point - self.profile.centre_at(point.y);
            // What stands off the shaft, such as a vane, moves with its surface and keeps its own size.
            moved += offset.clamp_length_max(radius) * (factor - 1.0);
            if offset.length() < 1.2 * radius {
                (scale.x, scale.z) = (factor, factor);
            }
        }
        if let Some(([start, end], factor)) = self.stretch {
            moved.y += (point.y.clamp(start, end) - 0_f32.clamp(start, end)) * (factor - 1.0);
            scale.y = if start < point.y && point.y < end { factor } else { 1.0 };
        }
        let local = Affine3A::from_mat3_translation(Mat3::from_diagonal(scale), moved - scale * point);
        self.profile_from_item.inverse() * local * self.profile_from_item
    }

    pub fn stretch_factor(&self) -> f32 {
        self.stretch.map_or(1.0, |(_, factor)| factor)
    }

    pub fn point(&self, point_in_item: Vec3) -> Vec3 {
        self.at(point_in_item).transform_point3(point_in_item)
    }
}
