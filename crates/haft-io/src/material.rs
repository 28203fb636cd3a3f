//! Surfaces, in the metalness and roughness model.

use glam::{Affine2, Vec3, Vec4};

use crate::gltf::Filed;

/// How a surface looks. Colours are linear, and each map multiplies the value of the same name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The name in the file.
    pub name: String,
    /// Red, green, blue and opacity.
    pub colour: Vec4,
    /// sRGB, with opacity in its alpha.
    pub colour_map: Option<Map>,
    /// From 0 to 1.
    pub roughness: f32,
    /// One channel.
    pub roughness_map: Option<Map>,
    /// From 0 to 1.
    pub metalness: f32,
    /// One channel.
    pub metalness_map: Option<Map>,
    /// One channel.
    pub occlusion_map: Option<Map>,
    /// In tangent space, with green up.
    pub normal_map: Option<Map>,
    /// Multiplies the normal map's red and green.
    pub normal_scale: f32,
    /// Light given off. May pass 1.
    pub emission: Vec3,
    /// sRGB.
    pub emission_map: Option<Map>,
    /// Where present, stands in for roughness and metalness, and `colour` is the diffuse colour.
    pub specular_glossiness: Option<SpecularGlossiness>,
    /// What opacity does.
    pub alpha: Alpha,
    /// Whether the backs of faces are drawn.
    pub double_sided: bool,
    /// One channel, which stands in for the colour map's alpha.
    pub opacity_map: Option<Map>,
    /// From 0 to 1: the share of the light that is not reflected which passes through, as through glass.
    pub transmission: f32,
    /// One channel.
    pub transmission_map: Option<Map>,
    /// Whether it shows its colour whatever the light.
    pub unlit: bool,
    /// All that a glTF file said of it.
    pub(crate) filed: Option<Box<Filed>>,
}

impl Default for Material {
    /// Grey clay, for files that have no materials.
    fn default() -> Self {
        Self::plain(Vec3::splat(0.45), 0.6, 0.0)
    }
}

impl Material {
    /// An opaque material with no maps.
    pub fn plain(colour: Vec3, roughness: f32, metalness: f32) -> Self {
        Self {
            name: String::new(),
            colour: colour.extend(1.0),
            colour_map: None,
            roughness,
            roughness_map: None,
            metalness,
            metalness_map: None,
            occlusion_map: None,
            normal_map: None,
            normal_scale: 1.0,
            emission: Vec3::ZERO,
            emission_map: None,
            specular_glossiness: None,
            alpha: Alpha::Opaque,
            double_sided: true,
            opacity_map: None,
            transmission: 0.0,
            transmission_map: None,
            unlit: false,
            filed: None,
        }
    }

    /// Every map that it has.
    pub fn maps(&self) -> impl Iterator<Item = Map> {
        let of_shine = self.specular_glossiness.as_ref().and_then(|shine| shine.map);
        let of_colour = [self.colour_map, self.opacity_map, self.transmission_map, self.emission_map];
        let of_finish = [self.roughness_map, self.metalness_map, self.occlusion_map, self.normal_map, of_shine];
        of_colour.into_iter().chain(of_finish).flatten()
    }

    /// The glTF extensions that it holds for a file, and that its own fields say nothing of.
    pub fn other_extensions(&self) -> impl Iterator<Item = &str> {
        self.filed.iter().flat_map(|filed| filed.other_extensions().map(|(name, _)| name.as_str()))
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.colour.is_finite()
            && self.emission.is_finite()
            && Vec4::new(self.roughness, self.metalness, self.normal_scale, self.transmission).is_finite()
            && self.maps().all(|map| map.image_from_uv.is_finite())
    }

    /// The same material, in a model where its images start at `first`.
    pub(crate) fn with_images_from(mut self, first: usize) -> Self {
        let of_shine = self.specular_glossiness.as_mut().map(|shine| &mut shine.map);
        let of_colour =
            [&mut self.colour_map, &mut self.opacity_map, &mut self.transmission_map, &mut self.emission_map];
        let of_finish =
            [&mut self.roughness_map, &mut self.metalness_map, &mut self.occlusion_map, &mut self.normal_map];
        of_colour.into_iter().chain(of_finish).chain(of_shine).flatten().for_each(|map| map.image += first);
        self.filed = self.filed.map(|filed| Box::new(filed.with_images_from(first)));
        self
    }

    /// Clay that shows a mesh's vertex colours or texture as they are, if it has either.
    pub(crate) fn for_bare_mesh(is_coloured: bool) -> Self {
        if is_coloured { Self { colour: Vec4::ONE, ..Self::default() } } else { Self::default() }
    }
}

/// The older way to describe a surface's shine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecularGlossiness {
    /// The linear specular colour, then the glossiness.
    pub factor: Vec4,
    /// sRGB, with glossiness in its alpha.
    pub map: Option<Map>,
}

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Cuts the surface away where it is below this.
    Mask(f32),
    /// Lets what is behind show through.
    Blend,
}

/// How a material reads an image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// An index into the model's images.
    pub image: usize,
    /// The channel that holds the value, in a one-channel map.
    pub channel: usize,
    /// An index into a part's UV sets.
    pub uv_set: usize,
    /// Takes UVs to the image, whose top left corner is the origin.
    pub image_from_uv: Affine2,
    /// Across, then down.
    pub wrap: [Wrap; 2],
    /// Whether texels show as squares when magnified.
    pub blocky: bool,
}

impl Map {
    /// Reads `image` through the first UV set, repeating.
    pub fn new(image: usize) -> Self {
        Self { image, channel: 0, uv_set: 0, image_from_uv: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], blocky: false }
    }

    /// The same map, reading one channel.
    pub fn channel(self, channel: usize) -> Self {
        Self { channel, ..self }
    }
}

/// What lies past an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// Its reflection.
    Mirror,
    /// The edge's texel.
    Clamp,
}
