//! Loads the meshes and maps in an item's folder as one asset, so that they arrive, change and leave together.

use std::path::Path;

use bevy::asset::io::{Reader, VecReader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext, LoadedAsset, RenderAssetUsages, UntypedAssetId};
use bevy::gltf::convert_coordinates::GltfConvertCoordinates;
use bevy::gltf::{GltfLoaderSettings, GltfMesh, GltfSkinnedMeshBoundsPolicy};
use bevy::image::{
    CompressedImageFormatSupport, CompressedImageFormats, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor,
};
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use haft_core::{CompressedMaps, Item, Level};

use super::armoury::beside;
use super::untextured::untextured;
use crate::files::{explain, read_text};

/// Blades are mostly seen at a slant.
const ANISOTROPY: u16 = 8;

/// One level of detail: a mesh for each way of drawing.
pub type Surfaces = Vec<(Handle<Mesh>, Handle<StandardMaterial>)>;

#[derive(Asset, TypePath)]
pub struct ItemMeshes {
    /// Of the item, its kit and their parts, by the item's name and the part, finest first.
    pub levels: HashMap<(String, Option<usize>), Vec<Surfaces>>,
    /// Identities, so that bones take the motions that a prop gives.
    pub bind_poses: Handle<SkinnedMeshInverseBindposes>,
}

#[derive(TypePath)]
pub struct Loader {
    /// Most phones cannot, and get the GLB's own maps.
    can_read_compressed: bool,
}

impl FromWorld for Loader {
    fn from_world(world: &mut World) -> Self {
        let support = world.get_resource::<CompressedImageFormatSupport>();
        Self { can_read_compressed: support.is_some_and(|support| support.0.contains(CompressedImageFormats::BC)) }
    }
}

impl AssetLoader for Loader {
    type Asset = ItemMeshes;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<ItemMeshes> {
        let owner = Item::from_json(&read_text(reader).await?).map_err(explain)?;
        let mut levels = HashMap::new();
        for item in Vec::from_iter(owner.with_kit()) {
            let parts = self.levels(item, context).await?;
            levels.extend(parts.into_iter().map(|(part, levels)| ((item.name.clone(), part), levels)));
        }
        let bones = owner.with_kit().map(|item| item.bones().len()).max().unwrap_or(0);
        let identities = SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; bones]);
        Ok(ItemMeshes { levels, bind_poses: context.add_labeled_asset("bind poses", identities) })
    }
}

impl Loader {
    fn compressed<'a>(&self, item: &'a Item) -> Option<&'a CompressedMaps> {
        item.files.compressed.as_ref().filter(|_| self.can_read_compressed)
    }

    async fn file(&self, item: &Item, context: &mut LoadContext<'_>) -> Result<LoadedAsset<Gltf>> {
        let path = in_folder(context, &item.files.model);
        let settings = |settings: &mut GltfLoaderSettings| {
            // The item frame is fixed, whatever a game does to its other models.
            settings.convert_coordinates = Some(GltfConvertCoordinates::default());
            settings.skinned_mesh_bounds_policy = Some(GltfSkinnedMeshBoundsPolicy::Dynamic);
        };
        if self.compressed(item).is_none() {
            return Ok(context.load_builder().with_settings(settings).load_value(path).await?);
        }
        let mut reader = VecReader::new(untextured(&context.read_asset_bytes(path.clone()).await?)?);
        Ok(context.load_builder().with_settings(settings).load_value_from_reader(path, &mut reader).await?)
    }

    /// Those of the item itself, and of each part.
    async fn levels(&self, item: &Item, context: &mut LoadContext<'_>) -> Result<Vec<(Option<usize>, Vec<Surfaces>)>> {
        let file = self.file(item, context).await?;
        let standard = |index: usize| file.get_labeled(format!("Material{index}/std"))?.get::<StandardMaterial>();
        let looks: Vec<_> = (0..file.get().materials.len()).map(standard).collect::<Option<_>>().ok_or(DISAGREE)?;
        let [colour, normal, surface, emission] =
            self.maps(item, &file, looks.first().ok_or(DISAGREE)?, context).await?;
        let mut materials = HashMap::new();
        for (index, (looks, in_file)) in looks.into_iter().zip(&file.get().materials).enumerate() {
            let material = StandardMaterial {
                base_color_texture: colour.clone(),
                normal_map_texture: normal.clone(),
                metallic_roughness_texture: surface.clone(),
                occlusion_texture: surface.clone(),
                emissive_texture: emission.clone(),
                ..looks.clone()
            };
            materials
                .insert(in_file.id(), context.add_labeled_asset(format!("{} material {index}", item.name), material));
        }
        let mut level = |level: &Level| {
            let primitives = &within::<GltfMesh>(&file, file.get().meshes.get(level.mesh as usize)?)?.primitives;
            let surface = |primitive: &bevy::gltf::GltfPrimitive| {
                let label = format!("{} mesh {}.{}", item.name, level.mesh, primitive.index);
                let mesh = context.add_labeled_asset(label, within::<Mesh>(&file, &primitive.mesh)?.clone());
                Some((mesh, materials.get(&primitive.material.as_ref()?.id())?.clone()))
            };
            primitives.iter().map(surface).collect()
        };
        let parts = std::iter::once(None).chain((0..item.parts.len()).map(Some));
        let levels = |part| Some((part, item.levels_of(part).iter().map(&mut level).collect::<Option<_>>()?));
        Ok(parts.map(levels).collect::<Option<_>>().ok_or(DISAGREE)?)
    }

    /// Colour, normals, occlusion with roughness and metalness, and emission. All of an item's materials share them.
    async fn maps(
        &self,
        item: &Item,
        file: &LoadedAsset<Gltf>,
        looks: &StandardMaterial,
        context: &mut LoadContext<'_>,
    ) -> Result<[Option<Handle<Image>>; 4]> {
        let compressed = self.compressed(item);
        let sources = [
            (&looks.base_color_texture, compressed.map(|maps| &maps.colour), true),
            (&looks.normal_map_texture, compressed.map(|maps| &maps.normal), false),
            (&looks.occlusion_texture, compressed.map(|maps| &maps.occlusion_roughness_metalness), false),
            (&looks.emissive_texture, compressed.and_then(|maps| maps.emission.as_ref()), true),
        ];
        let mut maps = [const { None }; 4];
        for (index, (embedded, compressed, is_srgb)) in sources.into_iter().enumerate() {
            let mut image = match (compressed, embedded) {
                (Some(name), _) => {
                    let path = in_folder(context, name);
                    let settings = move |settings: &mut ImageLoaderSettings| settings.is_srgb = is_srgb;
                    context.load_builder().with_settings(settings).load_value::<Image>(path).await?.take()
                }
                (None, Some(embedded)) => within::<Image>(file, embedded).ok_or(DISAGREE)?.clone(),
                (None, None) => continue,
            };
            let anisotropy_clamp = if image.texture_descriptor.mip_level_count > 1 { ANISOTROPY } else { 1 };
            let sampler = ImageSamplerDescriptor { anisotropy_clamp, ..ImageSamplerDescriptor::linear() };
            (image.sampler, image.asset_usage) = (ImageSampler::Descriptor(sampler), RenderAssetUsages::RENDER_WORLD);
            maps[index] = Some(context.add_labeled_asset(format!("{} map {index}", item.name), image));
        }
        Ok(maps)
    }
}

const DISAGREE: &str = "the item's model and its data disagree; build it again";

fn within<A: Asset>(file: &LoadedAsset<Gltf>, id: impl Into<UntypedAssetId>) -> Option<&A> {
    file.get_labeled_by_id(id)?.get()
}

/// The name cannot lead out of the item's folder.
fn in_folder(context: &LoadContext, file: &str) -> AssetPath<'static> {
    beside(context.path(), Path::new(file).file_name().unwrap_or_default())
}
