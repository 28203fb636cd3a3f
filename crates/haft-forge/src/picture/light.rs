//! A photographer's studio, as a few soft lamps. Directions are the camera's: X right, Y up, Z towards it.

use glam::Vec3;

use crate::geometry::paint::{DIELECTRIC_SPECULAR, Paint};

struct Lamp {
    direction: Vec3,
    /// The light on a surface that faces it, as a share of what would make that surface show its own colour.
    strength: Vec3,
    /// The square of its angular radius.
    softness: f32,
}

/// A warm key above and to the left, a cool fill, a rim from behind, and a wide card by the camera for flats to mirror.
const LAMPS: [Lamp; 4] = [
    Lamp { direction: Vec3::new(-0.45, 0.70, 0.55), strength: Vec3::new(0.80, 0.75, 0.68), softness: 0.10 },
    Lamp { direction: Vec3::new(0.72, -0.30, 0.62), strength: Vec3::new(0.17, 0.19, 0.23), softness: 0.14 },
    Lamp { direction: Vec3::new(0.35, 0.62, -0.70), strength: Vec3::new(0.40, 0.42, 0.46), softness: 0.10 },
    Lamp { direction: Vec3::new(0.22, 0.24, 0.945), strength: Vec3::new(0.17, 0.17, 0.17), softness: 0.13 },
];
const FLOOR: Vec3 = Vec3::new(0.10, 0.09, 0.08);
const CEILING: Vec3 = Vec3::new(0.34, 0.36, 0.40);

/// The linear light that leaves a surface towards the eye.
pub fn shade(paint: &Paint, normal: Vec3, to_eye: Vec3) -> Vec3 {
    let facing = normal.dot(to_eye).clamp(0.0, 1.0);
    let head_on = Vec3::splat(DIELECTRIC_SPECULAR).lerp(paint.colour, paint.metalness);
    let grazing = head_on.max(Vec3::splat(1.0 - paint.roughness));
    let reflectance = head_on.lerp(grazing, (1.0 - facing).powi(5));
    let blur = paint.roughness.powi(2);
    let mirrored = (normal * 2.0 * facing - to_eye).lerp(normal, blur * blur).normalize_or(normal);

    let (mut diffuse, mut specular) = (room(normal), room(mirrored));
    for lamp in &LAMPS {
        diffuse += lamp.strength * normal.dot(lamp.direction).max(0.0);
        // Roughness spreads the lamp's image without changing its energy.
        let spread = (lamp.softness + 2.0 * blur * blur).min(1.0);
        specular += lamp.strength * ((mirrored.dot(lamp.direction) - 1.0) / spread).exp() / (2.0 * spread);
    }
    let scattered = paint.colour * (1.0 - paint.metalness) * (1.0 - reflectance);
    (scattered * diffuse + reflectance * specular) * paint.occlusion + paint.emission
}

fn room(direction: Vec3) -> Vec3 {
    FLOOR.lerp(CEILING, 0.5 + 0.5 * direction.y)
}

/// Leaves mid-tones as they are and rolls highlights off towards white.
pub fn tone_map(light: Vec3) -> Vec3 {
    let square = light * light;
    light / (1.0 + square * square).map(|sum| sum.sqrt().sqrt())
}
