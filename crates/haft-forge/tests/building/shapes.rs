//! Shapes to build items from. All stand along +Y.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use haft_io::{Image, Map, Material, Model, Part};

pub const STEEL: Vec3 = Vec3::splat(0.6);
pub const LEATHER: Vec3 = vec3(0.2, 0.05, 0.02);
pub const WOOD: Vec3 = vec3(0.45, 0.28, 0.1);

/// A sheet of quads. It faces the side from which `u` runs right and `v` up.
pub fn sheet(columns: u32, rows: u32, point: impl Fn(f32, f32) -> Vec3) -> Part {
    let places = || {
        (0..=rows).flat_map(|row| {
            (0..=columns).map(move |column| Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32))
        })
    };
    let quad = |at: u32| [[at, at + 1, at + columns + 2], [at, at + columns + 2, at + columns + 1]];
    let triangles = (0..rows).flat_map(|row| (0..columns).flat_map(move |column| quad(row * (columns + 1) + column)));
    let mut part = Part::new(places().map(|at| point(at.x, at.y)).collect(), triangles.collect());
    part.uv_sets = vec![places().map(|at| Vec2::new(at.x, 1.0 - at.y)).collect()];
    part
}

/// A closed tube through rings, each a centre and its half widths in X and Z.
pub fn tube(rings: &[(Vec3, Vec2)], sides: u32) -> Part {
    let ends = [rings[0], rings[rings.len() - 1]].map(|(centre, _)| (centre, Vec2::ZERO));
    let rings = [&ends[..1], rings, &ends[1..]].concat();
    sheet(sides, rings.len() as u32 - 1, |u, v| {
        let (centre, half) = rings[(v * (rings.len() - 1) as f32).round() as usize];
        let round = Vec2::from_angle(TAU * u.fract()) * half;
        centre + vec3(round.x, 0.0, -round.y)
    })
}

pub fn rod([bottom, top]: [f32; 2], half_x: f32, half_z: f32) -> Part {
    tube(&[bottom, top].map(|height| (Vec3::Y * height, Vec2::new(half_x, half_z))), 16)
}

pub fn ball(centre: Vec3, radius: f32, steps: u32) -> Part {
    sheet(2 * steps, steps, |u, v| {
        let ring = if v == 0.0 || v == 1.0 { 0.0 } else { (PI * v).sin() };
        centre + radius * (Quat::from_rotation_y(TAU * u.fract()) * vec3(0.0, -(PI * v).cos(), ring))
    })
}

pub fn block(low: Vec3, high: Vec3) -> Part {
    let corners =
        (0..8).map(|bits| Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Part::new(corners.collect(), faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

/// Each part in a plain material of its colour.
pub fn painted(parts: impl IntoIterator<Item = (Part, Vec3)>) -> Model {
    let mut model = Model::default();
    for (mut part, colour) in parts {
        part.material = model.materials.iter().position(|it| it.colour.truncate() == colour).unwrap_or_else(|| {
            model.materials.push(Material::plain(colour, 0.5, 0.0));
            model.materials.len() - 1
        });
        model.parts.push(part);
    }
    model
}

pub fn moved(mut model: Model, transform: Affine3A) -> Model {
    model.parts.iter_mut().for_each(|part| part.transform(transform));
    model
}

/// Some way of lying diagonally, off the origin, in other units.
pub fn askew(seed: u64) -> Affine3A {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut vector = || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(37.0),
        Quat::from_scaled_axis(3.0 * vector()),
        50.0 * vector(),
    )
}

/// One metre long, with a grip 24 by 32 mm centred 0.11 m up.
pub fn sword() -> Model {
    let blade = [(0.2, 0.025), (0.9, 0.018), (1.0, 0.0005)]
        .map(|(height, half)| (Vec3::Y * height, Vec2::new(half / 8.0, half)));
    painted([
        (ball(Vec3::Y * 0.027, 0.027, 8), STEEL),
        (rod([0.05, 0.17], 0.012, 0.016), LEATHER),
        (block(vec3(-0.012, 0.17, -0.09), vec3(0.012, 0.2, 0.09)), STEEL),
        (tube(&blade, 4), STEEL),
    ])
}

/// 0.6 m long, with its edge towards +Z and a wrap centred 0.15 m up.
pub fn axe() -> Model {
    let mut bit = block(vec3(-1.0, -1.0, 0.0), Vec3::ONE);
    bit.positions.iter_mut().for_each(|at| {
        *at = vec3(at.x * (0.015 - 0.014 * at.z), 0.52 + at.y * (0.03 + 0.05 * at.z), 0.17 * at.z - 0.04)
    });
    painted([(rod([0.0, 0.58], 0.014, 0.016), WOOD), (rod([0.09, 0.21], 0.016, 0.018), LEATHER), (bit, STEEL)])
}

/// 0.75 m long, with a red cock feather towards +Z.
pub fn arrow() -> Model {
    let vane = |turn: f32| {
        let outwards = Quat::from_rotation_y(turn * TAU / 3.0) * Vec3::Z;
        let vane = sheet(1, 1, |u, v| Vec3::Y * (0.03 + 0.11 * v) + outwards * (0.003 + u * (0.018 - 0.012 * v)));
        (vane, if turn == 0.0 { Vec3::X } else { Vec3::ONE })
    };
    let head = tube(&[(Vec3::Y * 0.7, Vec2::new(0.004, 0.011)), (Vec3::Y * 0.75, Vec2::splat(0.0002))], 4);
    painted([(rod([0.0, 0.7], 0.004, 0.004), WOOD), (head, STEEL), vane(0.0), vane(1.0), vane(2.0)])
}

/// 1.1 m long, with a wrap from 0.7 to 0.82 m up and a ball for a head.
pub fn staff() -> Model {
    painted([
        (rod([0.0, 1.0], 0.015, 0.015), WOOD),
        (rod([0.7, 0.82], 0.018, 0.018), LEATHER),
        (ball(Vec3::Y * 1.04, 0.06, 10), STEEL),
    ])
}

/// 0.6 m long and open at the top.
pub fn quiver() -> Model {
    let rings = [(0.0, 0.04), (0.6, 0.05), (0.6, 0.046), (0.01, 0.036)];
    painted([(tube(&rings.map(|(height, radius)| (Vec3::Y * height, Vec2::new(radius, 0.8 * radius))), 16), LEATHER)])
}

/// 0.9 m long, with arms that are thinner than its haft and nearly as long together.
pub fn pickaxe() -> Model {
    let arms = block(vec3(-0.012, 0.87, -0.36), vec3(0.012, 0.895, 0.36));
    painted([(rod([0.0, 0.9], 0.02, 0.028), WOOD), (arms, STEEL)])
}

/// A flat board 0.7 m long and nearly as wide, pointed below, with whatever else is given. Its back is at Z = 0.
pub fn heater(fittings: impl IntoIterator<Item = Part>) -> Model {
    let rings = [(-0.4, 0.005), (-0.1, 0.4), (0.3, 0.42)];
    let mut board = tube(&rings.map(|(height, half)| (Vec3::Y * height, Vec2::splat(half))), 4);
    board.transform(Affine3A::from_rotation_y(PI / 4.0));
    board.positions.iter_mut().for_each(|at| at.z = 0.01 + 0.01 * (1e4 * at.z).clamp(-1.0, 1.0));
    painted([(board, WOOD)].into_iter().chain(fittings.into_iter().map(|part| (part, LEATHER))))
}

/// An upright handle on the back of a [`heater`], so far along X, with its middle 0.05 m behind it.
pub fn strap(x: f32) -> [Part; 3] {
    let post = |y: f32| block(vec3(x - 0.012, y - 0.006, -0.05), vec3(x + 0.012, y + 0.006, 0.0));
    [post(-0.07), post(0.07), block(vec3(x - 0.012, -0.076, -0.06), vec3(x + 0.012, 0.076, -0.04))]
}

/// A normal map of a dome, with green up or down.
pub fn dome(green: f32) -> Image {
    Image::from_fn(64, 64, |x, y| {
        let slope = (Vec2::new(x as f32, 63.0 - y as f32) / 63.0 - 0.5) * Vec2::new(1.0, green);
        (slope.extend(0.6).normalize() * 127.5 + 128.0).extend(255.0).to_array().map(|channel| channel as u8)
    })
}

/// A sheet that faces +Z, with a normal map.
pub fn with_relief(mut part: Part, relief: Image) -> Model {
    part.normals = vec![Vec3::Z; part.positions.len()];
    let mut model = painted([(part, STEEL)]);
    (model.materials[0].normal_map, model.images) = (Some(Map::new(0)), vec![relief]);
    model
}

/// The sword, with UVs throughout and one material, called `steel`.
pub fn unwrapped_sword() -> Model {
    let mut model = sword();
    model.materials.truncate(1);
    model.materials[0].name = "steel".to_owned();
    for part in &mut model.parts {
        (part.material, part.uv_sets) =
            (0, vec![part.positions.iter().map(|at| Vec2::new(0.5 + 5.0 * at.z, at.y)).collect()]);
    }
    model
}

pub fn named(mut part: Part, name: &str) -> Part {
    part.names = vec![name.to_owned()];
    part
}

/// A GLB with a node for each part, under its first name, and then some empties.
pub fn scene(model: &Model, empties: &[(&str, Affine3A)]) -> Vec<u8> {
    let mut glb = haft_io::Glb::unfurnished(model, |_| None);
    for part in &model.parts {
        let name = part.names.first().map_or("", String::as_str);
        let mesh = glb.store_mesh(name, std::slice::from_ref(part));
        glb.place(name, Some(mesh), None, Affine3A::IDENTITY);
    }
    empties.iter().for_each(|&(name, place)| glb.add_empty(name, place));
    glb.into_bytes()
}
