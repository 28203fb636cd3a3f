//! A line with a thickness: the shape of a limb, and of a long item.

use glam::Vec3A;

use crate::pose::Similarity;

/// The share of a limb's skin that its capsule holds. The rest is a sleeve, a plate or a joint's bulge.
const HELD_SHARE: f32 = 0.8;
/// In arm's lengths: the radius of a limb with no skin to measure.
const USUAL_RADIUS: f32 = 0.09;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Capsule {
    pub ends: [Vec3A; 2],
    /// At each end.
    pub radii: [f32; 2],
}

impl Capsule {
    /// Round the skin of a limb whose bone runs between `ends`. It tapers as the limb does.
    pub fn round(ends: [Vec3A; 2], skin: &[Vec3A], arm_length: f32) -> Self {
        let bone = Self { ends, radii: [0.0; 2] };
        let radius = |shares: std::ops::Range<f32>| {
            let there = skin.iter().filter(|&&point| shares.contains(&bone.share_nearest(point)));
            let mut radii: Vec<_> = there.map(|&point| bone.gap(point)).collect();
            radii.sort_by(f32::total_cmp);
            radii.get((HELD_SHARE * radii.len() as f32) as usize).copied()
        };
        let [near, far] = [radius(0.1..0.5), radius(0.5..0.9)];
        Self { ends, radii: [near.or(far), far.or(near)].map(|radius| radius.unwrap_or(USUAL_RADIUS * arm_length)) }
    }

    /// One that stands along Y inside the box round some points. `None` if there are none.
    pub fn upright_in(points: &[Vec3A]) -> Option<Self> {
        let (low, high) = points.iter().copied().reduce(Vec3A::min).zip(points.iter().copied().reduce(Vec3A::max))?;
        let (centre, half_size) = (low.midpoint(high), (high - low) / 2.0);
        let radius = half_size.min_element();
        let half_length = Vec3A::Y * (half_size.y - radius);
        Some(Self { ends: [centre - half_length, centre + half_length], radii: [radius; 2] })
    }

    #[inline]
    pub fn moved(self, new_from_old: Similarity) -> Self {
        let radii = self.radii.map(|radius| radius * new_from_old.scale.abs());
        Self { ends: self.ends.map(|end| new_from_old.point(end)), radii }
    }

    /// From end to end.
    pub fn length(&self) -> f32 {
        self.span().length()
    }

    /// With a share of its length taken off its second end.
    pub fn without_end(&self, share: f32) -> Self {
        let (end, radius) = self.ball_at(1.0 - share);
        Self { ends: [self.ends[0], end], radii: [self.radii[0], radius] }
    }

    /// From its surface to a point. Negative inside.
    #[inline]
    pub fn gap(&self, point: Vec3A) -> f32 {
        let (centre, radius) = self.ball_nearest(point);
        point.distance(centre) - radius
    }

    /// From its surface to another's.
    #[inline]
    pub fn gap_to(&self, other: &Self) -> f32 {
        let [own, theirs] = self.shares_nearest(other);
        let [(centre, radius), (other_centre, other_radius)] = [self.ball_at(own), other.ball_at(theirs)];
        centre.distance(other_centre) - radius - other_radius
    }

    /// Its centre and its radius, where it is nearest to a point.
    #[inline]
    pub fn ball_nearest(&self, point: Vec3A) -> (Vec3A, f32) {
        self.ball_at(self.share_nearest(point))
    }

    /// The shares of the way along each at which their lines come nearest.
    #[inline]
    fn shares_nearest(&self, other: &Self) -> [f32; 2] {
        let (own, theirs, apart) = (self.span(), other.span(), self.ends[0] - other.ends[0]);
        let (along_both, their_square) = (own.dot(theirs), theirs.length_squared());
        let crossing = own.length_squared() * their_square - along_both * along_both;
        let on_lines =
            (along_both * theirs.dot(apart) - their_square * own.dot(apart)) / crossing.max(f32::MIN_POSITIVE);
        let on_other = other.share_nearest(self.ball_at(on_lines.clamp(0.0, 1.0)).0);
        [self.share_nearest(other.ball_at(on_other).0), on_other]
    }

    /// Its centre and its radius, a share of the way along.
    #[inline]
    pub fn ball_at(&self, share: f32) -> (Vec3A, f32) {
        (self.ends[0] + self.span() * share, self.radii[0] + (self.radii[1] - self.radii[0]) * share)
    }

    #[inline]
    fn span(&self) -> Vec3A {
        self.ends[1] - self.ends[0]
    }

    #[inline]
    fn share_nearest(&self, point: Vec3A) -> f32 {
        let span = self.span();
        ((point - self.ends[0]).dot(span) / span.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
    }
}
