//! A small range: walls, a roof, targets and a pool. It lies ahead of the character, along +Z.

use std::f32::consts::FRAC_PI_2;

use bevy::light::NotShadowCaster;
use bevy::math::bounding::{Aabb3d, BoundingVolume, RayCast3d};
use bevy::prelude::*;

/// Metres from the middle to the edge of the ground.
const EXTENT: f32 = 60.0;
const POOL: Rect = Rect { min: vec2(-9.0, 2.5), max: vec2(-3.0, 10.0) };
const WATER_LEVEL: f32 = -0.1;
/// Metres from a swimmer's feet, if standing, up to the water.
const SWIMMING_DEPTH: f32 = 0.95;
const TARGETS: [Vec3; 3] = [vec3(-1.2, 1.3, 8.0), vec3(0.6, 1.6, 12.0), vec3(-2.0, 1.4, 16.0)];
const TARGET_RADIUS: f32 = 0.5;
/// The first place on top of the bench that the set's items stand on.
pub const RACK_END: Vec3 = vec3(0.9, 0.45, -3.0);

/// Each as its least and greatest corners.
const GROUND: [[Vec3; 2]; 5] = [
    [vec3(POOL.max.x, -2.0, -EXTENT), vec3(EXTENT, 0.0, EXTENT)],
    [vec3(-EXTENT, -2.0, -EXTENT), vec3(POOL.min.x, 0.0, EXTENT)],
    [vec3(POOL.min.x, -2.0, -EXTENT), vec3(POOL.max.x, 0.0, POOL.min.y)],
    [vec3(POOL.min.x, -2.0, POOL.max.y), vec3(POOL.max.x, 0.0, EXTENT)],
    [vec3(POOL.min.x, -2.0, POOL.min.y), vec3(POOL.max.x, -1.8, POOL.max.y)],
];
const WALLS: [[Vec3; 2]; 3] = [
    [vec3(-12.0, 0.0, 19.0), vec3(7.0, 3.2, 19.4)],
    [vec3(6.6, 0.0, 3.0), vec3(7.0, 3.2, 19.0)],
    [vec3(3.2, 0.0, 7.6), vec3(6.6, 2.8, 8.0)],
];
const TIMBER: [[Vec3; 2]; 3] = [
    [vec3(-3.0, 0.0, -3.15), vec3(1.2, RACK_END.y, -2.85)],
    [vec3(3.0, 2.8, 3.6), vec3(7.0, 2.95, 8.2)],
    [vec3(3.2, 0.0, 3.8), vec3(3.4, 2.8, 4.0)],
];

fn solid([low, high]: [Vec3; 2]) -> Aabb3d {
    Aabb3d { min: low.into(), max: high.into() }
}

fn targets() -> impl Iterator<Item = Aabb3d> {
    TARGETS.into_iter().map(|middle| Aabb3d::new(middle, vec3(0.85 * TARGET_RADIUS, 0.85 * TARGET_RADIUS, 0.04)))
}

/// How far along a ray the first solid is, and whether that is a target.
pub fn hit(ray: Ray3d, reach: f32) -> Option<(f32, bool)> {
    let cast = RayCast3d::from_ray(ray, reach);
    let scenery = GROUND.into_iter().chain(WALLS).chain(TIMBER).map(|corners| (solid(corners), false));
    let all = scenery.chain(targets().map(|target| (target, true)));
    all.filter_map(|(solid, is_target)| Some((cast.aabb_intersection_at(&solid)?, is_target)))
        .min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Whether someone of this radius can stand here.
pub fn is_clear(feet: Vec3, radius: f32) -> bool {
    let waist = Vec3A::from(feet.with_y(1.2));
    let mut solids = WALLS.into_iter().chain(TIMBER).map(solid).chain(targets());
    feet.abs().max_element() < EXTENT - 1.0 && solids.all(|solid| solid.closest_point(waist).distance(waist) > radius)
}

pub fn is_water(feet: Vec3) -> bool {
    POOL.inflate(-0.3).contains(feet.xz())
}

/// The height at which a character's feet settle.
pub fn footing(feet: Vec3) -> f32 {
    if is_water(feet) { WATER_LEVEL - SWIMMING_DEPTH } else { 0.0 }
}

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut paint =
        |colour: Color| MeshMaterial3d(materials.add(StandardMaterial { perceptual_roughness: 0.9, ..colour.into() }));
    let [grass, stone, wood] =
        [[0.3, 0.36, 0.25], [0.56, 0.53, 0.48], [0.38, 0.26, 0.16]].map(|it| paint(Color::srgb_from_array(it)));
    let posts = TARGETS.map(|middle| [middle.with_y(0.0) + vec3(-0.05, 0.0, 0.04), middle + vec3(0.05, 0.0, 0.14)]);
    for (blocks, material) in [(&GROUND[..], grass), (&WALLS, stone), (&TIMBER, wood.clone()), (&posts, wood)] {
        for block in blocks.iter().copied().map(solid) {
            let mesh = Mesh3d(meshes.add(Cuboid { half_size: block.half_size().into() }));
            let mut block_entity =
                commands.spawn((mesh, material.clone(), Transform::from_translation(block.center().into())));
            block_entity.insert_if(NotShadowCaster, || block.max.y <= 0.0);
        }
    }
    let rings = [[0.9, 0.87, 0.78], [0.15, 0.35, 0.6], [0.75, 0.15, 0.12], [0.95, 0.75, 0.15]];
    for (ring, colour) in rings.into_iter().enumerate() {
        let disc = Cylinder::new(TARGET_RADIUS * (1.0 - 0.26 * ring as f32), 0.08 + 0.004 * ring as f32);
        let looks = (Mesh3d(meshes.add(disc)), paint(Color::srgb_from_array(colour)));
        for middle in TARGETS {
            commands.spawn((
                looks.clone(),
                Transform::from_translation(middle).with_rotation(Quat::from_rotation_x(FRAC_PI_2)),
            ));
        }
    }
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, POOL.half_size()))),
        MeshMaterial3d(
            materials.add(StandardMaterial { perceptual_roughness: 0.2, ..Color::srgba(0.1, 0.4, 0.55, 0.6).into() }),
        ),
        Transform::from_xyz(POOL.center().x, WATER_LEVEL, POOL.center().y),
        NotShadowCaster,
    ));
}
