//! Loads the meshes and maps in an item's folder as one asset, so that they arrive, change and leave together.

use std::collections::BTreeMap;
use std::path::Path;

use bevy::asset::io::{Reader, VecReader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext, RenderAssetUsages};
use bevy::gltf::convert_coordinates::GltfConvertCoordinates;
use bevy::gltf::{GltfLoaderSettings, GltfSkinnedMeshBoundsPolicy};
use bevy::image::{
    CompressedImageFormatSupport, CompressedImageFormats, ImageAddressMode, ImageLoaderSettings, ImageSampler,
    ImageSamplerDescriptor,
};
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use haft_core::Item;

use super::armoury::beside;
use super::glb::Glb;
use super::unpack::Unpacker;
use crate::files::{explain, read_text};

/// Blades are mostly seen at a slant.
const ANISOTROPY: u16 = 8;
const DISAGREE: &str = "the item's model and its data disagree; build it again";

/// One level of detail.
pub type Surfaces = Vec<(Handle<Mesh>, Handle<StandardMaterial>)>;
/// By an item's name and its part, finest first.
type Levels = HashMap<(String, Option<usize>), Vec<Surfaces>>;

#[derive(Asset, TypePath)]
pub struct ItemMeshes {
    /// Of the item, its kit, their variants and their parts.
    pub levels: Levels,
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
            levels.extend(self.levels(item, context).await?);
        }
        let bones = owner.with_kit().map(|item| item.bones().len()).max().unwrap_or(0);
        let identities = SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; bones]);
        Ok(ItemMeshes { levels, bind_poses: context.add_labeled_asset("bind poses", identities) })
    }
}

impl Loader {
    /// Those of the item, its variants and their parts.
    async fn levels(&self, item: &Item, context: &mut LoadContext<'_>) -> Result<Levels> {
        let path = in_folder(context, &item.files.model);
        let bytes = context.read_asset_bytes(path.clone()).await?;
        let mut glb = Glb::new(&bytes)?;
        let looks = Vec::from_iter(std::iter::once(item.clone()).chain(item.in_each_variant()));
        let mut compressed = HashMap::new();
        if self.can_read_compressed && item.files.compressed.is_some() {
            glb.drop_textures();
            compressed = compressed_maps(&looks, glb.repeats(), context).await?;
        }
        let settings = |settings: &mut GltfLoaderSettings| {
            // The item frame is fixed, whatever a game does to its other models.
            settings.convert_coordinates = Some(GltfConvertCoordinates::default());
            settings.skinned_mesh_bounds_policy = Some(GltfSkinnedMeshBoundsPolicy::Dynamic);
        };
        let mut reader = VecReader::new(glb.to_bytes()?);
        let file = context.load_builder().with_settings(settings).load_value_from_reader(path, &mut reader).await?;

        let mut unpacker = Unpacker::new(&item.name, (&glb, &file), compressed, context);
        let mut levels = Levels::new();
        for look in &looks {
            for part in std::iter::once(None).chain((0..item.parts.len()).map(Some)) {
                let surfaces = item.levels_of(part).iter().map(|level| unpacker.surfaces(look, level));
                levels.insert((look.name.clone(), part), surfaces.collect::<Option<_>>().ok_or(DISAGREE)?);
            }
        }
        Ok(levels)
    }
}

/// By their paths in the items' data.
async fn compressed_maps(
    looks: &[Item],
    repeats: bool,
    context: &mut LoadContext<'_>,
) -> Result<HashMap<String, Handle<Image>>> {
    /// In the order of a material's maps.
    const IS_SRGB: [bool; 4] = [true, false, false, true];

    let mut sampler = ImageSamplerDescriptor { anisotropy_clamp: ANISOTROPY, ..ImageSamplerDescriptor::linear() };
    sampler.set_address_mode(if repeats { ImageAddressMode::Repeat } else { ImageAddressMode::ClampToEdge });
    let slots =
        looks.iter().flat_map(|look| &look.files.compressed).flat_map(|paths| paths.each().into_iter().zip(IS_SRGB));
    let mut maps = HashMap::new();
    for (name, is_srgb) in BTreeMap::from_iter(slots.filter_map(|(name, is_srgb)| Some((name?, is_srgb)))) {
        let (path, settings) = (in_folder(context, name), move |it: &mut ImageLoaderSettings| it.is_srgb = is_srgb);
        let mut image = context.load_builder().with_settings(settings).load_value::<Image>(path).await?.take();
        (image.sampler, image.asset_usage) =
            (ImageSampler::Descriptor(sampler.clone()), RenderAssetUsages::RENDER_WORLD);
        let label = Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        maps.insert(name.to_owned(), context.add_labeled_asset(label, image));
    }
    Ok(maps)
}

/// The name cannot lead out of the item's folder.
fn in_folder(context: &LoadContext, file: &str) -> AssetPath<'static> {
    beside(context.path(), Path::new(file).file_name().unwrap_or_default())
}
