//! The blade of an axe or a halberd, with its edge to the right.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Mat2, Vec2, Vec3, vec2};

use crate::kit::{Path, Rod, Solid, fractions, pattern, smoothstep};

/// Where the edge's bevel starts, as a fraction of the way from the socket.
const BEVEL: f32 = 0.88;

/// Its face, as a patch between two curves. A place on it is a fraction of the way out, and of the way up.
pub struct Bit {
    pub top: Path,
    pub beard: Path,
    /// How far the middle of the edge stands from the line between its horns.
    pub belly: Vec2,
}

impl Bit {
    /// Hammered, with its edge ground bright. It has `rings` of vertices from the socket outwards, each of `sides`.
    pub fn steel(&self, rings: usize, sides: usize) -> Solid {
        let steel = Solid::loft(fractions(rings), sides, |out, around| {
            let (sin, cos) = (around * TAU).sin_cos();
            self.point(vec2(out, 0.5 + 0.5 * cos)).extend(cheek(out) * (sin * 5.0).clamp(-1.0, 1.0))
        });
        let ground = |out: f32| smoothstep(BEVEL - 0.005, BEVEL + 0.005, out);
        let hammered = steel.carved(0.25, |at| (1.0 - ground(at.along)) * 0.5 * pattern::noise(at.position / 5.0));
        hammered.shaded(|at| 1.0 + 3.2 * ground(at.along))
    }

    /// A wire just behind the bevel, drawn flat.
    pub fn border(&self) -> Solid {
        let points: Vec<_> = fractions(80).map(|t| self.point(vec2(BEVEL - 0.035, 0.05.lerp(0.96, t)))).collect();
        Rod::wire(&points, |_| 1.2).solid(1.0)
    }

    /// Raises a point by the thickness under it, whose place Newton's method finds.
    pub fn on_cheek(&self, point: Vec3) -> Vec3 {
        const NUDGE: f32 = 0.01;
        let mut place = Vec2::splat(0.5);
        for _ in 0..5 {
            let here = self.point(place);
            let [out, up] = Vec2::AXES.map(|axis| (self.point(place + axis * NUDGE) - here) / NUDGE);
            place += Mat2::from_cols(out, up).inverse() * (point.truncate() - here);
            place = place.clamp(Vec2::ZERO, Vec2::splat(1.0 - NUDGE));
        }
        point + Vec3::Z * cheek(place.x)
    }

    fn point(&self, Vec2 { x: out, y: up }: Vec2) -> Vec2 {
        let belly = self.belly * out.powi(2) * (up * PI).sin();
        self.beard.at_fraction(out).lerp(self.top.at_fraction(out), up) + belly
    }
}

/// Half the bit's thickness, at a fraction of the way from the socket to the edge.
fn cheek(out: f32) -> f32 {
    (3.6 + 8.0 * (1.0 - out).powi(3)) * ((1.0 - out) / (1.0 - BEVEL)).clamp(0.03, 1.0)
}
