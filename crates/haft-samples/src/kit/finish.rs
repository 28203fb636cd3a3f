//! What the set is made of.

use glam::{FloatExt, Vec3};
use haft_io::Material;

use super::pattern::{mottle, noise};
use super::smoothstep;

/// A material and the way that its colour varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    /// Oiled walnut.
    Wood,
    /// Blued steel. A shade of about 4 grinds it bright.
    Steel,
    /// Fittings and inlay.
    Gold,
    /// Wraps, strings, feathers and pages.
    Pale,
    /// The family's colour, as leather, enamel or a dyed feather.
    Teal,
    /// A stone that glows.
    Gem,
}

impl Finish {
    /// The finish at its lightest, which vertex colours darken.
    pub fn material(self) -> Material {
        let (colour, roughness, metalness) = match self {
            Self::Wood => ([0.24, 0.095, 0.034], 0.55, 0.0),
            Self::Steel => ([0.62, 0.65, 0.70], 0.34, 1.0),
            Self::Gold => ([1.0, 0.68, 0.24], 0.3, 1.0),
            Self::Pale => ([0.80, 0.72, 0.56], 0.85, 0.0),
            Self::Teal => ([0.004, 0.085, 0.105], 0.62, 0.0),
            Self::Gem => ([0.02, 0.6, 0.65], 0.1, 0.0),
        };
        let mut material = Material::plain(colour.into(), roughness, metalness);
        material.name = format!("{self:?}").to_lowercase();
        material.double_sided = false;
        if self == Self::Gem {
            material.emission = Vec3::new(0.0, 0.26, 0.34);
        }
        material
    }

    /// Grain and wear at a point, as a multiplier of the material's colour. Grain runs along Y.
    pub fn tint(self, point: Vec3) -> Vec3 {
        let streaks = |across: f32, along: f32| point / Vec3::new(across, along, across);
        match self {
            Self::Wood => {
                let figure = 0.6 * mottle(streaks(7.0, 110.0)) + 0.4 * noise(streaks(1.1, 30.0));
                Vec3::new(0.46, 0.39, 0.35).lerp(Vec3::ONE, smoothstep(0.25, 0.8, figure))
            }
            Self::Steel => {
                let watering = (mottle(streaks(14.0, 34.0)) * 42.0).sin();
                Vec3::new(0.17, 0.185, 0.215) * (1.0 + 0.1 * watering)
            }
            Self::Gold => Vec3::new(0.8, 0.72, 0.6).lerp(Vec3::ONE, smoothstep(0.25, 0.6, mottle(point / 9.0))),
            Self::Pale => Vec3::new(0.82, 0.77, 0.68).lerp(Vec3::ONE, smoothstep(0.2, 0.6, mottle(point / 14.0))),
            Self::Teal => Vec3::splat(0.55.lerp(1.0, mottle(point / 12.0))),
            Self::Gem => Vec3::ONE,
        }
    }
}
