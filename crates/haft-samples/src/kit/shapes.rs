//! Turned and flat shapes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{FloatExt, Vec2, Vec3, Vec4Swizzles};

use super::{Path, Solid, fractions};

/// A slab's faces are flat, so a few rings do.
const FACE_RINGS: usize = 16;
const BEVEL_RINGS: usize = 6;

/// How many sides a ring of a given radius needs. A multiple of four, so that it is symmetric.
pub(super) fn sides(radius: f32, step: f32) -> usize {
    ((TAU * radius / step) as usize).max(12).next_multiple_of(4)
}

/// Spins a [rounded](Path::rounded) profile of `[radius, y]` about the Y axis.
pub fn lathe(profile: &[[f32; 2]], step: f32) -> Solid {
    let widest = profile.iter().map(|&[radius, _]| radius).fold(0.0, f32::max);
    let profile = Path::rounded(profile);
    Solid::loft(profile.stations(step), sides(widest, step), |along, around| {
        let (point, (sin, cos)) = (profile.at(along), (around * TAU).sin_cos());
        let radius = point.x.max(step / 10.0);
        Vec3::new(radius * sin, point.y, radius * cos)
    })
}

/// As [`lathe`], for a closed profile that leaves a hole through the middle.
pub fn tube(profile: &[[f32; 2]], step: f32) -> Solid {
    let widest = profile.iter().map(|&[radius, _]| radius).fold(0.0, f32::max);
    let profile = Path::polygon(profile, step / 2.0);
    Solid::hoop(profile.stations(step).skip(1), sides(widest, step), |along, around| {
        let (point, (sin, cos)) = (profile.at(along), (around * TAU).sin_cos());
        Vec3::new(point.x * sin, point.y, point.x * cos)
    })
}

/// An oval ring of wire in the plane of the page.
pub fn ring(radii: [f32; 2], wire: f32) -> Solid {
    Solid::hoop(fractions(48).skip(1), 16, |along, around| {
        let (outwards, section) = (Vec2::from_angle(along * TAU), Vec2::from_angle(around * TAU) * wire);
        (outwards * (Vec2::from(radii) + section.x)).extend(section.y)
    })
}

/// A machined [`slab`] with these corners.
pub fn plate(corners: &[[f32; 2]], thickness: f32) -> Solid {
    let edge = (thickness / 8.0).min(2.0);
    slab(&Path::polygon(corners, edge), thickness, edge, 2.0)
}

/// A [`plate`] between two opposite corners.
pub fn block([left, bottom]: [f32; 2], [right, top]: [f32; 2], thickness: f32) -> Solid {
    plate(&[[left, bottom], [right, bottom], [right, top], [left, top]], thickness)
}

/// A sphere about the origin, for studs and beads.
pub fn ball(radius: f32) -> Solid {
    Solid::loft(fractions(10), 20, |along, around| {
        let (ring, height) = (0.03.lerp(0.97, along) * PI).sin_cos();
        (Vec2::from_angle(around * TAU) * ring).extend(height) * radius
    })
}

/// A plate about Z = 0 with rounded edges. Its closed outline runs anticlockwise and can all be seen from its middle.
pub fn slab(outline: &Path, thickness: f32, bevel: f32, step: f32) -> Solid {
    let centre = fractions(64).skip(1).map(|fraction| outline.at_fraction(fraction)).sum::<Vec2>() / 64.0;
    let wall = thickness / 2.0 - bevel;

    // Each ring is a scale about the centre, an inset from the outline and a height.
    let rim = fractions((2.0 * wall / step).ceil().max(1.0) as usize).skip(1).map(|t| (1.0, 0.0, wall * t));
    let edge = fractions(BEVEL_RINGS).skip(1).map(|t| (t * FRAC_PI_2).sin_cos());
    let edge = edge.map(|(sin, cos)| (1.0, bevel * (1.0 - cos), wall + bevel * sin));
    let face = fractions(FACE_RINGS).skip(1).map(|t| (1.0 - 0.98 * t, bevel, wall + bevel));
    let front: Vec<_> = rim.chain(edge).chain(face).collect();
    let back = front.iter().rev().map(|&(scale, inset, height)| (scale, inset, -height));
    let rings: Vec<_> = back.chain(front.iter().copied()).collect();

    Solid::loft((0..rings.len()).map(|ring| ring as f32), (outline.length() / step) as usize, |ring, around| {
        let (scale, inset, height) = rings[ring as usize];
        let distance = around * outline.length();
        // Taken from a chord longer than the inset, so that sharp corners do not fold over.
        let [behind, ahead] = [-2.0, 2.0].map(|way| (distance + way * bevel).rem_euclid(outline.length()));
        let inwards = (outline.at(ahead) - outline.at(behind)).xy().perp() / (4.0 * bevel);
        centre.lerp(outline.at(distance).xy() + inwards * inset, scale).extend(height)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_encloses(solid: &Solid, volume: f32) {
        assert!(solid.is_closed());
        assert!((solid.volume() as f32 / volume - 1.0).abs() < 0.02, "{} is not {volume}", solid.volume());
    }

    #[test]
    fn a_lathe_faces_outwards_whichever_way_its_profile_runs() {
        assert_encloses(&lathe(&[[10.0, 0.0], [10.0, 30.0]], 1.0), PI * 3000.0);
        assert_encloses(&lathe(&[[10.0, 30.0], [10.0, 0.0]], 1.0), PI * 3000.0);
    }

    #[test]
    fn a_mirrored_slab_encloses_twice_as_much() {
        let plate = slab(&Path::rectangle([10.0, 0.0], [50.0, 20.0], 1.0), 5.0, 0.5, 0.5);
        assert_encloses(&plate.mirrored(Vec3::X), 2.0 * 40.0 * 20.0 * 5.0);
    }
}
