//! glTF materials and the images that they use.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::document::{self, CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST, TextureInfo};
use super::{Gltf, entry};
use crate::error::Fault;
use crate::textures::Textures;
use crate::{Alpha, Map, Material, Part, SpecularGlossiness, Wrap};

/// Refraction is not carried over, so clear glass becomes a blended surface of this opacity.
const GLASS_OPACITY: f32 = 0.35;

impl Gltf<'_> {
    /// Reads just the materials that `parts` use, and renumbers the parts to match.
    pub(super) fn materials_of(&self, parts: &mut [Part], textures: &mut Textures) -> Result<Vec<Material>, Fault> {
        let mut used: Vec<_> = parts.iter().map(|part| part.material).collect();
        used.sort_unstable();
        used.dedup();
        for part in parts {
            part.material = used.partition_point(|&index| index < part.material);
        }
        let unspecified = document::Material::default();
        let source = |index| self.document.materials.get(index).unwrap_or(&unspecified);
        used.into_iter().map(|index| self.material(source(index), textures)).collect()
    }

    fn material(&self, source: &document::Material, textures: &mut Textures) -> Result<Material, Fault> {
        let mut map = |info: &Option<TextureInfo>| info.as_ref().map_or(Ok(None), |info| self.map(info, textures));
        let (pbr, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
        let mut material = Material {
            name: source.name.clone(),
            occlusion_map: map(&source.occlusion_texture)?,
            normal_map: map(&source.normal_texture)?,
            normal_scale: source.normal_texture.as_ref().and_then(|info| info.scale).unwrap_or(1.0),
            emission: source.emissive_factor * extensions.emissive_strength.emissive_strength.unwrap_or(1.0),
            emission_map: map(&source.emissive_texture)?,
            alpha: match source.alpha_mode.as_str() {
                "BLEND" => Alpha::Blend,
                "MASK" => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
                _ => Alpha::Opaque,
            },
            double_sided: source.double_sided,
            ..Material::plain(Vec3::ONE, pbr.roughness_factor.unwrap_or(1.0), pbr.metallic_factor.unwrap_or(1.0))
        };
        if let Some(shine) = &extensions.specular_glossiness {
            material.colour = shine.diffuse_factor.unwrap_or(Vec4::ONE);
            material.colour_map = map(&shine.diffuse_texture)?;
            let factor = shine.specular_factor.unwrap_or(Vec3::ONE).extend(shine.glossiness_factor.unwrap_or(1.0));
            material.specular_glossiness =
                Some(SpecularGlossiness { factor, map: map(&shine.specular_glossiness_texture)? });
        } else {
            material.colour = pbr.base_color_factor.unwrap_or(Vec4::ONE);
            material.colour_map = map(&pbr.base_color_texture)?;
            let packed = map(&pbr.metallic_roughness_texture)?;
            material.roughness_map = packed.map(|map| map.channel(1));
            material.metalness_map = packed.map(|map| map.channel(2));
        }
        let transmission = extensions.transmission.transmission_factor;
        if transmission > 0.0 {
            material.colour.w *= 1.0 - transmission.min(1.0) * (1.0 - GLASS_OPACITY);
            material.alpha = Alpha::Blend;
        }
        Ok(material)
    }

    fn map(&self, info: &TextureInfo, textures: &mut Textures) -> Result<Option<Map>, Fault> {
        let texture = entry(&self.document.textures, info.index, "texture")?;
        let Some(image) = texture.source.or(texture.extensions.values().find_map(|extension| extension.source)) else {
            return Ok(None);
        };
        let sampler = texture.sampler.and_then(|index| self.document.samplers.get(index)).copied().unwrap_or_default();
        let wrap = |mode| match mode {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let transform = &info.extensions.transform;
        let scale = transform.scale.unwrap_or(Vec2::ONE);
        Ok(Some(Map {
            uv_set: transform.tex_coord.unwrap_or(info.tex_coord),
            // The rotation is anticlockwise as seen in the image, where V runs down.
            image_from_uv: Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset),
            wrap: [wrap(sampler.wrap_s), wrap(sampler.wrap_t)],
            blocky: sampler.mag_filter == NEAREST,
            ..Map::new(self.image(image, textures)?)
        }))
    }

    fn image(&self, index: usize, textures: &mut Textures) -> Result<usize, Fault> {
        let image = entry(&self.document.images, index, "image")?;
        let embedded = format!("image {index} {}", image.name);
        Ok(match (&image.uri, image.buffer_view) {
            (Some(uri), _) => {
                textures.index(if uri.starts_with("data:") { embedded.trim_end() } else { uri }, || self.image_at(uri))
            }
            (None, view) => textures.index(embedded.trim_end(), || {
                let view = view.ok_or("it has no data")?;
                self.data.accessor_source().read_buffer_view(view).map_err(|error| error.to_string())
            }),
        })
    }
}
