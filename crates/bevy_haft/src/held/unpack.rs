//! Takes the meshes, materials and images that an item shows out of its loaded GLB, each once.

use bevy::asset::{LoadContext, LoadedAsset, RenderAssetUsages, UntypedAssetId};
use bevy::gltf::GltfMesh;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::reflect::structs::Struct;
use haft_core::{Item, Level};

use super::glb::Glb;
use super::meshes::Surfaces;

pub struct Unpacker<'a, 'b> {
    /// Starts the label of each asset.
    name: &'a str,
    glb: &'a Glb<'a>,
    file: &'a LoadedAsset<Gltf>,
    /// By their paths in the item's data. Empty if the GLB's own maps are used.
    compressed: HashMap<String, Handle<Image>>,
    context: &'a mut LoadContext<'b>,
    meshes: HashMap<AssetId<Mesh>, Handle<Mesh>>,
    materials: HashMap<usize, Handle<StandardMaterial>>,
    images: HashMap<AssetId<Image>, Handle<Image>>,
}

impl<'a, 'b> Unpacker<'a, 'b> {
    pub fn new(
        name: &'a str,
        (glb, file): (&'a Glb<'a>, &'a LoadedAsset<Gltf>),
        compressed: HashMap<String, Handle<Image>>,
        context: &'a mut LoadContext<'b>,
    ) -> Self {
        Self { name, glb, file, compressed, context, meshes: default(), materials: default(), images: default() }
    }

    /// `look` is the item, or one of its variants. `None` if the file has no such level.
    pub fn surfaces(&mut self, look: &Item, level: &Level) -> Option<Surfaces> {
        let (file, mesh) = (self.file, level.mesh as usize);
        let primitives = &within::<GltfMesh>(file, file.get().meshes.get(mesh)?)?.primitives;
        let surfaces = primitives.iter().map(|primitive| {
            let material = self.material(self.glb.material(mesh, primitive.index, look.variant)?, look)?;
            let (in_file, label) =
                (within::<Mesh>(file, &primitive.mesh)?, format!("{} mesh {mesh}.{}", self.name, primitive.index));
            let add = || self.context.add_labeled_asset(label, in_file.clone());
            Some((self.meshes.entry(primitive.mesh.id()).or_insert_with(add).clone(), material))
        });
        surfaces.collect()
    }

    fn material(&mut self, index: usize, look: &Item) -> Option<Handle<StandardMaterial>> {
        if let Some(known) = self.materials.get(&index) {
            return Some(known.clone());
        }
        let mut material = self.file.get_labeled(format!("Material{index}/std"))?.get::<StandardMaterial>()?.clone();
        // Which maps a material has room for depends on the game's features.
        for field in 0..material.field_len() {
            if let Some(Some(map)) = material.field_at_mut(field)?.try_downcast_mut::<Option<Handle<Image>>>() {
                *map = self.image(map);
            }
        }
        if let Some(paths) = look.files.compressed.as_ref().filter(|_| !self.compressed.is_empty()) {
            [
                material.base_color_texture,
                material.normal_map_texture,
                material.occlusion_texture,
                material.emissive_texture,
            ] = paths.each().map(|path| self.compressed.get(path?).cloned());
            material.metallic_roughness_texture = material.occlusion_texture.clone();
        }
        let material = self.context.add_labeled_asset(format!("{} material {index}", self.name), material);
        self.materials.insert(index, material.clone());
        Some(material)
    }

    /// One that is not in the file is an asset of its own, which all the items that name it share.
    fn image(&mut self, in_file: &Handle<Image>) -> Handle<Image> {
        let Some(image) = within::<Image>(self.file, in_file) else { return in_file.clone() };
        let label = format!("{} map {}", self.name, self.images.len());
        let add = || {
            self.context
                .add_labeled_asset(label, Image { asset_usage: RenderAssetUsages::RENDER_WORLD, ..image.clone() })
        };
        self.images.entry(in_file.id()).or_insert_with(add).clone()
    }
}

fn within<A: Asset>(file: &LoadedAsset<Gltf>, id: impl Into<UntypedAssetId>) -> Option<&A> {
    file.get_labeled_by_id(id)?.get()
}
