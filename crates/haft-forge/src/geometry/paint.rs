//! What a material and its maps say at one spot.

use std::sync::LazyLock;

use glam::{Mat3, Vec2, Vec3, Vec4};
use haft_io::{Alpha, Image, Map, Model, Part, Wrap, linear_from_srgb, srgb_from_linear};

use crate::geometry::mesh::{Spot, at_corners};

/// The share of light that a non-metal reflects head on.
pub const DIELECTRIC_SPECULAR: f32 = 0.04;
/// How much of its opacity a wholly transmitting surface loses in a bake. What is left stands for its gleam and tint.
const GLASS_CLARITY: f32 = 0.65;
/// Entries in the tables of the sRGB curve: sixteen for each step of a byte.
const CURVE_STEPS: usize = 16 * 255;

/// Colours are linear.
#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub colour: Vec3,
    pub opacity: f32,
    pub roughness: f32,
    pub metalness: f32,
    pub occlusion: f32,
    pub emission: Vec3,
    /// The normal map's vector, in tangent space.
    pub relief: Option<Vec3>,
}

#[inline]
pub fn sample(model: &Model, part: &Part, vertices: [u32; 3], spot: Spot) -> Paint {
    let material = &model.materials[part.material];
    let read = |map: &Option<Map>| {
        let map = map.as_ref()?;
        let uvs = part.uv_sets.get(map.uv_set).filter(|uvs| !uvs.is_empty())?;
        Some(filtered(&model.images[map.image], map, spot.mix(at_corners(uvs, vertices))))
    };
    // Roughness, metalness and occlusion are usually three channels of one image.
    let packed = read(&material.roughness_map);
    let channel = |map: &Option<Map>| {
        let Some(wanted) = map else { return 1.0 };
        let is_packed = material.roughness_map.is_some_and(|rough| rough.channel(wanted.channel) == *wanted);
        if is_packed { packed } else { read(map) }.map_or(1.0, |texel| texel[wanted.channel])
    };

    let mut colour = material.colour * read(&material.colour_map).map_or(Vec4::ONE, decode_srgb);
    if material.opacity_map.is_some() {
        colour.w = material.colour.w * channel(&material.opacity_map);
    }
    if !part.colours.is_empty() {
        colour *= spot.mix(at_corners(&part.colours, vertices));
    }
    let scale = Vec3::new(material.normal_scale, material.normal_scale, 1.0);
    let mut paint = Paint {
        colour: colour.truncate(),
        opacity: match material.alpha {
            Alpha::Opaque => 1.0,
            Alpha::Mask(cutoff) => f32::from(colour.w >= cutoff),
            _ => colour.w,
        },
        roughness: material.roughness * channel(&material.roughness_map),
        metalness: material.metalness * channel(&material.metalness_map),
        occlusion: channel(&material.occlusion_map),
        emission: material.emission * read(&material.emission_map).map_or(Vec4::ONE, decode_srgb).truncate(),
        relief: read(&material.normal_map).map(|texel| (texel.truncate() * 2.0 - 1.0) * scale),
    };
    if let Some(shine) = &material.specular_glossiness {
        let shine = shine.factor * read(&shine.map).map_or(Vec4::ONE, decode_srgb);
        (paint.colour, paint.metalness) = colour_and_metalness(paint.colour, shine.truncate());
        paint.roughness = 1.0 - shine.w;
    }
    if material.transmission > 0.0 {
        // It takes the place of diffuse light, of which a metal has none.
        let passed = material.transmission * channel(&material.transmission_map) * (1.0 - paint.metalness);
        paint.opacity *= 1.0 - GLASS_CLARITY * passed.clamp(0.0, 1.0);
    }
    if material.unlit {
        (paint.metalness, paint.roughness, paint.relief) = (0.0, 1.0, None);
    }
    paint
}

/// The base colour and metalness that give the same diffuse and specular brightness.
fn colour_and_metalness(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    const F0: f32 = DIELECTRIC_SPECULAR;
    let brightness = |colour: Vec3| colour.dot(Vec3::new(0.2126, 0.7152, 0.0722));
    let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - F0);
    // From `scattered = base (1 - m)` and `specular = F0 (1 - m) + base m`.
    let (linear, constant) = (brightness(scattered + specular) - 2.0 * F0, F0 - brightness(specular));
    let root = (-linear + (linear * linear - 4.0 * F0 * constant).max(0.0).sqrt()) / (2.0 * F0);
    let metalness = if constant >= 0.0 { 0.0 } else { root.clamp(0.0, 1.0) };
    let base = scattered + if metalness > 0.0 { specular - F0 * (1.0 - metalness) } else { Vec3::ZERO };
    (base.clamp(Vec3::ZERO, Vec3::ONE), metalness)
}

/// Channels from 0 to 1, as they are stored.
#[inline]
fn filtered(image: &Image, map: &Map, uv: Vec2) -> Vec4 {
    // In 256ths of a texel, as GPUs filter. Integers spare a `floor`, which is a library call on baseline x86.
    let at = map.image_from_uv.transform_point2(uv) * Vec2::new(image.width as f32, image.height as f32) * 256.0;
    let fixed = |at: f32| if map.blocky { i64::from(at as i32) & !0xFF } else { i64::from(at as i32) - 128 };
    let (x, y) = (fixed(at.x), fixed(at.y));
    let (left, right) = (wrapped(x >> 8, image.width, map.wrap[0]), wrapped((x >> 8) + 1, image.width, map.wrap[0]));
    let top = &image.texels[wrapped(y >> 8, image.height, map.wrap[1]) * image.width..];
    let bottom = &image.texels[wrapped((y >> 8) + 1, image.height, map.wrap[1]) * image.width..];
    let (across, down) = ((x & 0xFF) as u64, f32::from(y as u8) * (1.0 / 256.0));
    let blend = |row: &[[u8; 4]]| {
        let sum = spread_out(row[left]) * (256 - across) + spread_out(row[right]) * across;
        Vec4::new(
            (sum as u16).into(),
            ((sum >> 32) as u16).into(),
            ((sum >> 16) as u16).into(),
            ((sum >> 48) as u16).into(),
        )
    };
    blend(top).lerp(blend(bottom), down) * (1.0 / (255.0 * 256.0))
}

/// Red, blue, green and alpha, sixteen bits apart, so that one multiplication weighs all four.
#[inline]
fn spread_out(texel: [u8; 4]) -> u64 {
    let packed = u64::from(u32::from_le_bytes(texel));
    (packed | packed << 24) & 0x00FF_00FF_00FF_00FF
}

#[inline]
fn wrapped(index: i64, size: usize, wrap: Wrap) -> usize {
    let size = size as i64;
    (match wrap {
        _ if (0..size).contains(&index) => index,
        Wrap::Repeat => index.rem_euclid(size),
        Wrap::Clamp => index.clamp(0, size - 1),
        Wrap::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
    }) as usize
}

#[inline]
pub fn widened([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), alpha.into())
}

/// Channels from 0 to 1, as bytes.
#[inline]
pub fn narrowed(channels: Vec4) -> [u8; 4] {
    // Adding 2²³ leaves the rounded value in the lowest bits, for all four channels at once.
    (channels.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 8_388_608.0).to_array().map(|channel| channel.to_bits() as u8)
}

#[inline]
fn decode_srgb(srgba: Vec4) -> Vec4 {
    static CURVE: LazyLock<Vec<f32>> = LazyLock::new(|| tabulate(linear_from_srgb));
    look_up(&CURVE, srgba.truncate()).extend(srgba.w)
}

#[inline]
pub fn encode_srgb(linear: Vec3) -> Vec3 {
    // Indexed by the square root, since the curve is steep near black.
    static CURVE: LazyLock<Vec<f32>> = LazyLock::new(|| tabulate(|root| srgb_from_linear(root * root)));
    look_up(&CURVE, linear.map(f32::sqrt))
}

fn tabulate(curve: impl Fn(f32) -> f32) -> Vec<f32> {
    (0..=CURVE_STEPS).map(|step| curve(step as f32 / CURVE_STEPS as f32)).collect()
}

#[inline]
fn look_up(curve: &[f32], colour: Vec3) -> Vec3 {
    colour.map(|channel| curve[((channel * CURVE_STEPS as f32 + 0.5) as u32 as usize).min(CURVE_STEPS)])
}

/// Takes tangent space to the space of the unit `normal`.
#[inline]
pub fn tangent_frame(normal: Vec3, tangent: Vec4) -> Mat3 {
    let along_u = tangent.truncate().reject_from_normalized(normal).try_normalize();
    let along_u = along_u.unwrap_or_else(|| normal.any_orthonormal_vector());
    Mat3::from_cols(along_u, normal.cross(along_u) * tangent.w.signum(), normal)
}

/// MikkTSpace tangents for each triangle's corners. With no `triangles`, each three vertices are one.
pub fn corner_tangents(
    triangles: Option<&[[u32; 3]]>,
    positions: &[Vec3],
    normals: &[Vec3],
    uvs: &[Vec2],
) -> Vec<[Vec4; 3]> {
    // MikkTSpace has V running up the image.
    let uvs: Vec<_> = uvs.iter().map(|uv| [uv.x, 1.0 - uv.y]).collect();
    let (positions, normals) = (bytemuck::cast_slice(positions), bytemuck::cast_slice(normals));
    let indices = triangles.map(<[_]>::as_flattened);
    let tangents = meshopt::generate_tangents(indices, positions, normals, &uvs, meshopt::TangentOptions::Compatible);
    tangents.as_chunks().0.iter().map(|corners| corners.map(Vec4::from)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn specular_gold_becomes_metal_and_specular_plastic_does_not() {
        let gold = Vec3::new(1.0, 0.77, 0.34);
        let (colour, metalness) = colour_and_metalness(Vec3::ZERO, gold);
        assert!(metalness > 0.99 && colour.distance(gold) < 0.01);

        let red = Vec3::new(0.6, 0.1, 0.1);
        let (colour, metalness) = colour_and_metalness(red, Vec3::splat(DIELECTRIC_SPECULAR));
        assert!(metalness < 0.01 && colour.distance(red) < 0.01);
    }

    #[test]
    fn each_wrap_mode_leads_back_into_the_image() {
        let past_both_ends = |wrap| [-2, -1, 4, 5].map(|index| wrapped(index, 4, wrap));
        assert_eq!(past_both_ends(Wrap::Repeat), [2, 3, 0, 1]);
        assert_eq!(past_both_ends(Wrap::Mirror), [1, 0, 3, 2]);
        assert_eq!(past_both_ends(Wrap::Clamp), [0, 0, 3, 3]);
    }
}
