//! The many materials of FBX and MTL, in the metalness and roughness model. In these formats a map replaces its slot's value.

use std::collections::{BTreeSet, HashMap};

use glam::{Vec3, Vec4};
use ufbx::ShaderType;

use super::maps::{self, file_in, file_of, option, path_of};
use super::vec4;
use crate::files::Files;
use crate::reading::Reading;
use crate::textures::Textures;
use crate::{Alpha, Map, Material, Part, SpecularGlossiness};

/// The greatest `Ns` in an MTL file.
const SHINIEST: f32 = 1000.0;
/// The values of `illum` under which Blender writes metalness as `Ka`.
const REFLECTIVE_ILLUMINATION: [i64; 2] = [3, 6];
/// Linear. A material whose colour is a grey no darker than this was left as it was made, for vertex colours to show on.
const DARKEST_BLANK: f32 = 0.45;
/// Linear: how far from one another a grey's channels may be.
const GREY_SLACK: f32 = 0.01;

/// The program that wrote a file, where its customs differ from the format's.
#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    Blender,
    Other,
}

impl Maker {
    /// `mtl` is the text of an OBJ's material files.
    pub fn of(scene: &ufbx::Scene, mtl: &str) -> Self {
        let is_signed = mtl.lines().any(|line| line.starts_with('#') && line.to_lowercase().contains("blender"));
        let is_exporter =
            matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii);
        if is_signed || is_exporter { Self::Blender } else { Self::Other }
    }
}

/// The materials that have been met so far.
pub struct Materials<'a> {
    maker: Maker,
    files: &'a Files,
    textures: &'a mut Textures,
    list: Vec<Material>,
    /// By the file's material, whether vertex colours show on it, and the names of the mesh's UV sets.
    indices: HashMap<(Option<u32>, bool, Vec<String>), usize>,
    unread: BTreeSet<&'static str>,
    /// The name of a material that hides a mesh's vertex colours.
    painted_over: Option<String>,
}

impl<'a> Materials<'a> {
    pub fn new(maker: Maker, files: &'a Files, textures: &'a mut Textures) -> Self {
        let (list, indices, unread) = Default::default();
        Self { maker, files, textures, list, indices, unread, painted_over: None }
    }

    /// Gives a part the material in one of its mesh's slots.
    ///
    /// Neither format says whether vertex colours show. They are taken to where the material has no colour of its own.
    pub fn dress(&mut self, part: &mut Part, node: &ufbx::Node, mesh: &ufbx::Mesh, slot: usize) {
        let source = node.materials.as_ref().get(slot);
        let is_painted = part.colours.iter().any(|colour| colour.truncate() != Vec3::ONE);
        if let Some(source) = source.filter(|source| !is_painted || !is_blank(source)) {
            self.painted_over = self.painted_over.take().or(is_painted.then(|| source.element.name.to_string()));
            part.colours.clear();
        }
        let is_coloured = !part.colours.is_empty();
        let uv_sets = Vec::from_iter(mesh.uv_sets.iter().map(|set| set.name.to_string()));
        // One set of UVs is read whatever its name.
        let uv_sets = if uv_sets.len() > 1 { uv_sets } else { Vec::new() };
        let key = (source.map(|source| source.element.typed_id), is_coloured, uv_sets);
        if !self.indices.contains_key(&key) {
            let mut material = source.map_or_else(Material::default, |source| self.material(source, &key.2));
            if is_coloured {
                material.colour = Vec3::ONE.extend(material.colour.w);
            }
            self.indices.insert(key.clone(), self.list.len());
            self.list.push(material);
        }
        part.material = self.indices[&key];
    }

    /// What they had that a material has no place for.
    pub fn unread(&self) -> Vec<String> {
        self.unread.iter().map(ToString::to_string).collect()
    }

    pub fn finish(self, warnings: &mut Vec<String>) -> Vec<Material> {
        warnings.extend(self.painted_over.map(|name| {
            format!("its vertex colours are taken for a mask, as the material `{name}` has a colour of its own. If they should show, make that plain white; if not, delete them.")
        }));
        self.list
    }

    fn material(&mut self, source: &ufbx::Material, uv_sets: &[String]) -> Material {
        let (pbr, clay, maker) = (&source.pbr, Material::default(), self.maker);
        self.unread.extend(unread(source));
        let mut map = |file: Option<&ufbx::Texture>, reading| {
            file.map(|file| maps::map(file, reading, uv_sets, self.files, self.textures))
        };
        let colour_map = map(file_in(&pbr.base_color), Reading::Plain);
        let emission_map = map(file_in(&pbr.emission_color), Reading::Plain);
        let roughness_map = roughness_file(source, maker).and_then(|(file, reading)| map(Some(file), reading));
        let metalness_map = map(metalness_file(source, maker), Reading::Scalar);
        let opacity_map = map(opacity_file(source), Reading::Opacity);
        let transmission_map = map(file_in(&pbr.transmission_factor).filter(|_| is_physical(source)), Reading::Scalar);
        // Exporters put normal maps in the bump slot too, as MTL first had no other.
        let relief = file_in(&pbr.normal_map).or_else(|| file_in(&source.fbx.bump));

        let unless_mapped = |map: Option<Map>, value: f32| if map.is_some() { 1.0 } else { value.clamp(0.0, 1.0) };
        let colour = if colour_map.is_some() { Vec4::ONE } else { stated(&pbr.base_color).unwrap_or(clay.colour) };
        let emission = if emission_map.is_some() { Vec4::ONE } else { stated(&pbr.emission_color).unwrap_or_default() };
        let opacity = opacity(source);
        let transmission = stated(&pbr.transmission_factor).filter(|_| is_physical(source)).map_or(0.0, |it| it.x);
        let mut material = Material {
            name: source.element.name.to_string(),
            colour: colour.with_w(if source.shader_type == ShaderType::WavefrontMtl {
                opacity
            } else {
                unless_mapped(opacity_map, opacity)
            }),
            roughness: unless_mapped(roughness_map, roughness(source).unwrap_or(clay.roughness)),
            metalness: unless_mapped(metalness_map, metalness(source, maker).unwrap_or(clay.metalness)),
            transmission: unless_mapped(transmission_map, transmission),
            emission: emission.truncate() * stated(&pbr.emission_factor).map_or(1.0, |strength| strength.x),
            alpha: if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque },
            normal_map: map(relief, Reading::Relief),
            // Blender writes zero where it has no strength to give.
            normal_scale: relief.map(|file| option(file, "bm", 1.0).x).filter(|&it| it != 0.0).unwrap_or(1.0),
            occlusion_map: map(file_in(&pbr.ambient_occlusion), Reading::Scalar),
            unlit: source.features.unlit.enabled,
            colour_map,
            roughness_map,
            metalness_map,
            emission_map,
            opacity_map,
            transmission_map,
            ..clay
        };
        if source.shader_type == ShaderType::E3DsMaxPbrSpecGloss && roughness_map.is_none() {
            let map = map(file_in(&pbr.specular_color), Reading::Plain);
            let specular = if map.is_some() { Vec4::ONE } else { stated(&pbr.specular_color).unwrap_or_default() };
            material.specular_glossiness =
                Some(SpecularGlossiness { factor: specular.with_w(1.0 - material.roughness), map });
        }
        material
    }
}

fn stated(slot: &ufbx::MaterialMap) -> Option<Vec4> {
    slot.has_value.then(|| vec4(slot.value_vec4))
}

fn property(source: &ufbx::Material, name: &str) -> Option<Vec4> {
    source.element.props.find_prop(name).map(|property| vec4(property.value_vec4))
}

/// Whether it has slots of its own for roughness and glass, rather than Phong's shininess and transparency.
fn is_physical(source: &ufbx::Material) -> bool {
    use ShaderType::{BlenderPhong, FbxLambert, FbxPhong, Unknown, WavefrontMtl};
    !matches!(source.shader_type, BlenderPhong | FbxLambert | FbxPhong | Unknown | WavefrontMtl)
}

fn is_blank(source: &ufbx::Material) -> bool {
    let is_pale_grey = |colour: Vec3| {
        colour.min_element() >= DARKEST_BLANK && colour.max_element() - colour.min_element() <= GREY_SLACK
    };
    let slot = &source.pbr.base_color;
    file_in(slot).is_none() && stated(slot).is_none_or(|colour| is_pale_grey(colour.truncate()))
}

fn roughness(source: &ufbx::Material) -> Option<f32> {
    let of_mtl = || {
        let of_shininess = |shininess: Vec4| 1.0 - (shininess.x.max(0.0) / SHINIEST).sqrt();
        property(source, "Pr").map(|it| it.x).or(property(source, "Ns").map(of_shininess))
    };
    match source.shader_type {
        ShaderType::WavefrontMtl => of_mtl(),
        _ => stated(&source.pbr.roughness).map(|it| it.x).or(stated(&source.pbr.glossiness).map(|gloss| 1.0 - gloss.x)),
    }
}

/// A map of shininess is one of gloss. Blender puts roughness there, and so do people, who then say so in its name.
fn roughness_file(source: &ufbx::Material, maker: Maker) -> Option<(&ufbx::Texture, Reading)> {
    let Some(file) = file_in(&source.pbr.roughness) else {
        return file_in(&source.pbr.glossiness).map(|file| (file, Reading::Inverse));
    };
    let is_in_own_slot = is_physical(source) || source.find_prop_texture("Pr").is_some();
    let is_named_so =
        path_of(file).rsplit(['/', '\\']).next().is_some_and(|name| name.to_lowercase().contains("rough"));
    let is_roughness = is_in_own_slot || maker == Maker::Blender || is_named_so;
    Some((file, if is_roughness { Reading::Scalar } else { Reading::Inverse }))
}

fn metalness(source: &ufbx::Material, maker: Maker) -> Option<f32> {
    let illumination = source.element.props.find_prop("illum").map(|model| model.value_int);
    let is_in_ambient = maker == Maker::Blender && illumination.is_some_and(|it| REFLECTIVE_ILLUMINATION.contains(&it));
    stated(&source.pbr.metalness).or(property(source, "Ka").filter(|_| is_in_ambient)).map(|it| it.x)
}

fn metalness_file(source: &ufbx::Material, maker: Maker) -> Option<&ufbx::Texture> {
    let reflection = source.find_prop_texture("refl").filter(|_| maker == Maker::Blender);
    file_in(&source.pbr.metalness).or_else(|| file_of(reflection?))
}

/// Some exporters write zero for a solid surface, and no one models an invisible one.
fn opacity(source: &ufbx::Material) -> f32 {
    let of_phong = || {
        let (factor, colour) = (stated(&source.fbx.transparency_factor)?, stated(&source.fbx.transparency_color)?);
        Some(1.0 - factor.x * colour.truncate().element_sum() / 3.0)
    };
    let own = stated(&source.pbr.opacity).map(|it| it.x);
    let opacity = match source.shader_type {
        ShaderType::WavefrontMtl => own.or(property(source, "Tr").map(|transparency| 1.0 - transparency.x)),
        _ if is_physical(source) => own,
        _ => own.or(property(source, "Opacity").map(|it| it.x)).or_else(of_phong),
    };
    opacity.filter(|&opacity| opacity > 0.0).map_or(1.0, |opacity| opacity.min(1.0))
}

/// Programs put a map of opacity in Phong's slots for transparency, as it is.
fn opacity_file(source: &ufbx::Material) -> Option<&ufbx::Texture> {
    let of_phong =
        [&source.fbx.transparency_color, &source.fbx.transparency_factor].into_iter().filter(|_| !is_physical(source));
    [&source.pbr.opacity].into_iter().chain(of_phong).find_map(file_in)
}

fn unread(source: &ufbx::Material) -> impl Iterator<Item = &'static str> {
    let pbr = &source.pbr;
    let is_on = |slot: &ufbx::MaterialMap| file_in(slot).is_some() || stated(slot).is_some_and(|it| it.x > 0.0);
    let has_layers = pbr.base_color.texture.as_ref().is_some_and(|texture| texture.layers.len() > 1);
    let features = [
        (is_on(&pbr.coat_factor), "clearcoat"),
        (
            is_on(&pbr.sheen_factor) || source.shader_type == ShaderType::WavefrontMtl && is_on(&pbr.sheen_color),
            "sheen",
        ),
        (file_in(&pbr.displacement_map).is_some(), "displacement"),
        (has_layers, "upper texture layers"),
    ];
    features.into_iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name)
}
