//! Sweeps along a curve, and the fittings that go round them.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::shapes::sides;
use super::{Path, Solid, fractions, pattern, window};

/// The spacing of vertices in fittings, whose mouldings are about a millimetre wide.
const FITTING_STEP: f32 = 0.45;

/// An oval section swept along a path. Places on it are a distance along, and turns round from its +Z face.
pub struct Rod {
    path: Path,
    squareness: f32,
}

impl Rod {
    /// Follows a [rounded](Path::rounded) path of `[x, y, half width on the page, half depth]`.
    pub fn new(points: &[[f32; 4]]) -> Self {
        Self { path: Path::rounded(points), squareness: 2.0 }
    }

    /// A round wire along `points`. `radius` takes a fraction of the way along.
    pub fn wire(points: &[Vec2], radius: impl Fn(f32) -> f32) -> Self {
        let radii = fractions(points.len() - 1).map(radius);
        let points = points.iter().zip(radii).map(|(point, radius)| Vec4::new(point.x, point.y, radius, radius));
        Self { path: Path::straight(points), squareness: 2.0 }
    }

    /// A round wire that follows an outline.
    pub fn edging(outline: &Path, radius: f32) -> Self {
        let points: Vec<_> = outline.stations(radius).map(|along| outline.at(along).xy()).collect();
        Self::wire(&points, |_| radius)
    }

    /// Changes the section: 1 is a diamond, 2 an ellipse, and more tends to a rectangle.
    pub fn squared(self, squareness: f32) -> Self {
        Self { squareness, ..self }
    }

    /// From end to end.
    pub fn length(&self) -> f32 {
        self.path.length()
    }

    /// The centre line's point at a distance along.
    pub fn centre(&self, along: f32) -> Vec2 {
        self.path.at(along).xy()
    }

    /// The rod itself.
    pub fn solid(&self, step: f32) -> Solid {
        Solid::loft(self.path.stations(step), self.sides(step), |along, around| self.surface(along, around, 0.0))
    }

    /// The rod as a cup, open at its far end.
    pub fn hollow(&self, wall: f32, step: f32) -> Solid {
        let length = self.length();
        // Stations past the end come back down the inside.
        let inside = fractions(24).map(|t| (length + 0.01).lerp(2.0 * length - wall, t));
        Solid::loft(self.path.stations(step).chain(inside), self.sides(step), |along, around| {
            let (along, lift) = if along > length { (2.0 * length - along, -wall) } else { (along, 0.0) };
            self.surface(along, around, lift)
        })
    }

    /// A covering from one distance to another. `lift` takes a distance from its start and gives its thickness.
    pub fn sleeve(&self, from: f32, to: f32, step: f32, lift: impl Fn(f32) -> f32) -> Solid {
        const SUNK: f32 = -0.8;
        let length = to - from;
        // Stations past the end come back underneath.
        let lining = fractions((length / 15.0).ceil() as usize).map(|t| length * (1.0001 + 0.9999 * t));
        let stations = fractions((length / step) as usize).map(|t| t * length).chain(lining);
        let sides = sides(self.radius(from.midpoint(to)), 1.6 * step);
        Solid::hoop(stations, sides, |along, around| {
            let (along, lift) = if along > length { (2.0 * length - along, SUNK) } else { (along, lift(along)) };
            self.surface(from + along, around, lift)
        })
    }

    /// A strip of cloth wound round and round, each turn `pitch` wide. It stands 2 mm proud.
    pub fn wrap(&self, from: f32, to: f32, pitch: f32) -> Solid {
        self.sleeve(from, to, pitch / 22.0, |_| 2.0).carved(1.0, |at| pattern::winding(at.along / pitch + at.around))
    }

    /// A ferrule centred at a distance along: a twisted cord between two raised lips.
    pub fn band(&self, middle: f32, width: f32) -> Solid {
        let bead = |from: f32, to: f32, along: f32| ((along - from) / (to - from) * PI).clamp(0.0, PI).sin().max(0.0);
        let lip = width * 0.24;
        let proud = (width * 0.3).min(3.2);
        let twists = (TAU * self.radius(middle) / (width * 0.36)).round();
        let moulding = |along: f32| {
            let beads = bead(0.0, lip, along) + bead(lip, width - lip, along) + bead(width - lip, width, along);
            proud * (0.55 + 0.45 * beads.sqrt())
        };
        let step = FITTING_STEP.min(width / 18.0).max(width / 30.0);
        self.sleeve(middle - width / 2.0, middle + width / 2.0, step, moulding).carved(proud * 0.25, |at| {
            window(lip, width - lip, lip / 2.0, at.along) * pattern::reeds(at.around * twists + 2.0 * at.along / width)
        })
    }

    /// A [band](Self::band) at each of several distances.
    pub fn bands(&self, middles: &[f32], width: f32) -> Solid {
        middles.iter().map(|&middle| self.band(middle, width)).collect()
    }

    /// Lays what was drawn flat about the origin on to the +Z face, with its Y along the rod from a given distance.
    pub fn face(&self, along: f32) -> impl Fn(Vec3) -> Vec3 {
        move |point| {
            let along = along + point.y;
            self.surface(along, point.x / (TAU * self.path.at(along).z), point.z)
        }
    }

    fn surface(&self, along: f32, around: f32, lift: f32) -> Vec3 {
        let (point, (sin, cos)) = (self.path.at(along), (around * TAU).sin_cos());
        let reach = (sin.abs().powf(self.squareness) + cos.abs().powf(self.squareness)).powf(-self.squareness.recip());
        let offset = Vec2::new(sin, cos) * reach * (point.zw() + lift);
        (point.xy() + self.path.right(along) * offset.x).extend(offset.y)
    }

    fn radius(&self, along: f32) -> f32 {
        self.path.at(along).zw().element_sum() / 2.0
    }

    fn sides(&self, step: f32) -> usize {
        sides(fractions(8).map(|t| self.radius(t * self.length())).fold(0.0, f32::max), step)
    }
}
