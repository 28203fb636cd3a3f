//! A clean string: a tube with a ring at each end and one at the nock.
//!
//! It has no other rings. Any between would blend a turning limb with the moving nock, and bow the string out of line.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use haft_io::{Image, Map, Material, Part};

use super::cut::Carved;
use crate::geometry::numbers::{mean, range};
use crate::geometry::paint::{Paint, encode_srgb, narrowed};
use crate::geometry::source::{Layer, Source};

const SIDES: u32 = 6;
/// Metres. A new string is the thinnest, and a carved one keeps its own radius up to the thickest.
const RADII: [f32; 2] = [0.0015, 0.004];
/// Lengths of the old string that each keep their own colour, so that its serving still shows.
const COLOUR_BANDS: usize = 128;
/// In a linear channel. A string whose bands differ by less needs no map.
const ONE_COLOUR: f32 = 0.002;
const LINEN: Vec3 = Vec3::new(0.62, 0.55, 0.42);

/// Metres.
pub fn radius(carved: Option<&Carved>) -> f32 {
    carved.map_or(RADII[0], |carved| carved.radius.clamp(RADII[0], RADII[1]))
}

/// `rings` are the centres of the three rings, from the lower end up.
pub fn add(source: &mut Source, rings: [Vec3; 3], radius: f32, carved: Option<&Carved>) {
    let mut material = Material::plain(LINEN, 0.8, 0.0);
    (material.name, material.double_sided) = ("string".to_owned(), false);
    if let Some(Carved { paints, .. }) = carved {
        material.roughness = mean(paints.iter().map(|(_, paint)| paint.roughness));
        material.metalness = mean(paints.iter().map(|(_, paint)| paint.metalness));
        material.emission = paints.iter().map(|(_, paint)| paint.emission).sum::<Vec3>() / paints.len() as f32;
        let bands = colour_bands(paints, [rings[0].y, rings[2].y]);
        if bands.iter().all(|band| band.abs_diff_eq(bands[0], ONE_COLOUR)) {
            material.colour = bands[0].extend(1.0);
        } else {
            (material.colour, material.colour_map) = (Vec4::ONE, Some(Map::new(source.model.images.len())));
            let texel = |_, row: usize| narrowed(encode_srgb(bands[row]).extend(1.0));
            source.model.images.push(Image::from_fn(1, COLOUR_BANDS, texel));
        }
    }
    let mut part = tube(rings, radius);
    part.material = source.model.materials.len();
    source.model.materials.push(material);
    source.add_part(part, Layer::Cord);
}

/// Linear, from the lower end up.
fn colour_bands(paints: &[(Vec2, Paint)], [bottom, top]: [f32; 2]) -> [Vec3; COLOUR_BANDS] {
    let band = (top - bottom) / COLOUR_BANDS as f32;
    std::array::from_fn(|row| {
        let distance = |place: Vec2| (place.y - bottom - band * (row as f32 + 0.5)).abs();
        let nearest = range(paints.iter().map(|&(place, _)| distance(place)))[0];
        let near = paints.iter().filter(|&&(place, _)| distance(place) <= nearest + band / 2.0);
        // A serving hides the cord inside it.
        let outside = 0.8 * range(near.clone().map(|(place, _)| place.x))[1];
        let sum: Vec4 = near.filter(|(place, _)| place.x >= outside).map(|(_, paint)| paint.colour.extend(1.0)).sum();
        sum.truncate() / sum.w
    })
}

fn tube(rings: [Vec3; 3], radius: f32) -> Part {
    let outwards = |side: u32| glam::Quat::from_rotation_y(TAU * side as f32 / SIDES as f32) * Vec3::X;
    let vertices = || rings.into_iter().flat_map(|centre| (0..SIDES).map(move |side| (centre, outwards(side))));
    let at = |ring: u32, side: u32| ring * SIDES + side % SIDES;
    let quad = |ring, side| {
        [
            [at(ring, side), at(ring, side + 1), at(ring + 1, side + 1)],
            [at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)],
        ]
    };
    let walls = (0..2).flat_map(|ring| (0..SIDES).flat_map(move |side| quad(ring, side)));
    let caps = (1..SIDES - 1)
        .flat_map(|side| [[at(0, 0), at(0, side + 1), at(0, side)], [at(2, 0), at(2, side), at(2, side + 1)]]);

    let mut part = Part::new(
        vertices().map(|(centre, outwards)| centre + outwards * radius).collect(),
        walls.chain(caps).collect(),
    );
    part.normals = vertices().map(|(_, outwards)| outwards).collect();
    part.uv_sets = vec![
        vertices().map(|(centre, _)| Vec2::new(0.5, (centre.y - rings[0].y) / (rings[2].y - rings[0].y))).collect(),
    ];
    part
}
