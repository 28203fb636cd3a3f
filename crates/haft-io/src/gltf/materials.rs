//! glTF materials and the images that they use.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{self, CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST, Primitive, Sampler, TextureInfo, VARIANTS};
use super::scene::Flattened;
use super::{Filed, Gltf, bad, decoded, entry};
use crate::error::Fault;
use crate::reading::Reading;
use crate::textures::{Origin, Textures};
use crate::{Alpha, Map, Material, SpecularGlossiness, Variant, Wrap};

impl Gltf<'_> {
    /// Gives a scene just the materials that its parts use, and its variants.
    ///
    /// Parts share a material only if every variant treats them alike, so that a variant is a swap of materials.
    pub(super) fn dress(&self, scene: &mut Flattened, textures: &mut Textures) -> Result<(), Fault> {
        let is_alike = |a: &Primitive, b: &Primitive| {
            a.material == b.material && a.extensions.variants.mappings == b.extensions.variants.mappings
        };
        let mut wearers = Vec::<&Primitive>::new();
        for &primitive in &scene.part_primitives {
            if !wearers.iter().any(|known| is_alike(known, primitive)) {
                wearers.push(primitive);
            }
        }
        wearers.sort_by_key(|wearer| wearer.material.unwrap_or(usize::MAX));
        let model = &mut scene.model;
        for (part, primitive) in model.parts.iter_mut().zip(&scene.part_primitives) {
            part.material = wearers.iter().position(|wearer| is_alike(wearer, primitive)).unwrap_or_default();
        }
        model.materials =
            wearers.iter().map(|it| self.filed_material(it.material, textures)).collect::<Result<_, _>>()?;

        let listed = self.document.extensions[VARIANTS]["variants"].as_array().into_iter().flatten();
        let mut own_of_filed = BTreeMap::new();
        for (index, listed) in listed.enumerate() {
            let mut swaps = BTreeMap::new();
            for (usual, wearer) in wearers.iter().enumerate() {
                let mapping = wearer.extensions.variants.mappings.iter().find(|it| it.variants.contains(&index));
                let Some(filed) = mapping.map(|it| it.material).filter(|&it| Some(it) != wearer.material) else {
                    continue;
                };
                let own = *own_of_filed.entry(filed).or_insert(model.materials.len());
                if own == model.materials.len() {
                    model.materials.push(self.filed_material(Some(filed), textures)?);
                }
                swaps.insert(usual, own);
            }
            model.variants.push(Variant::new(listed["name"].as_str().unwrap_or_default(), swaps));
        }
        Ok(())
    }

    /// `None` is the specification's default.
    fn filed_material(&self, index: Option<usize>, textures: &mut Textures) -> Result<Material, Fault> {
        let unspecified = json!({});
        let source = index.map_or(Ok(&unspecified), |index| entry(&self.document.materials, index, "material"))?;
        let material = self.material(&document::Material::deserialize(source).map_err(bad)?, textures)?;
        let filed = Filed::new(source.clone(), material.clone(), |texture| self.texture(texture, textures))?;
        Ok(Material { filed: Some(Box::new(filed)), ..material })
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
            transmission: extensions.transmission.transmission_factor.clamp(0.0, 1.0),
            transmission_map: map(&extensions.transmission.transmission_texture)?,
            unlit: extensions.unlit.is_some(),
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
        Ok(material)
    }

    /// Its image's index in the model, and its sampler. `None` if it names no image.
    fn texture(&self, index: usize, textures: &mut Textures) -> Result<Option<(usize, Value)>, Fault> {
        let texture = entry(&self.document.textures, index, "texture")?;
        let Some(image) = texture.source.or(texture.extensions.values().find_map(|extension| extension.source)) else {
            return Ok(None);
        };
        let sampler = texture.sampler.and_then(|index| self.document.samplers.get(index));
        Ok(Some((self.image(image, textures)?, sampler.cloned().unwrap_or(json!({})))))
    }

    fn map(&self, info: &TextureInfo, textures: &mut Textures) -> Result<Option<Map>, Fault> {
        let Some((image, sampler)) = self.texture(info.index, textures)? else { return Ok(None) };
        let sampler = Sampler::deserialize(sampler).map_err(bad)?;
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
            ..Map::new(image)
        }))
    }

    fn image(&self, index: usize, textures: &mut Textures) -> Result<usize, Fault> {
        let image = entry(&self.document.images, index, "image")?;
        let label = format!("image {index} {}", image.name).trim_end().to_owned();
        let embedded = Origin { label, name: image.name.clone(), is_loose: false };
        Ok(match (&image.uri, image.buffer_view) {
            (Some(uri), _) if uri.starts_with("data:") => {
                textures.index(embedded, Reading::Plain, || self.image_at(uri))
            }
            (Some(uri), _) => textures.index(Origin::file(&decoded(uri)), Reading::Plain, || self.image_at(uri)),
            (None, view) => textures.index(embedded, Reading::Plain, || {
                let view = view.ok_or("it has no data")?;
                self.data.accessor_source().read_buffer_view(view).map_err(|error| error.to_string())
            }),
        })
    }
}
