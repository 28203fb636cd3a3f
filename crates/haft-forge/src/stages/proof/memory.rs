//! What an item's maps cost on the GPU.

use std::collections::BTreeMap;

use haft_core::Item;
use haft_io::Model;

use crate::stages::export::Files;

/// In bytes, with mips.
pub struct VideoMemory {
    pub total: usize,
    /// For each file that it shares with its set.
    pub shared: BTreeMap<String, usize>,
}

impl VideoMemory {
    /// `model` was read from a GLB that holds all its images.
    pub fn of(model: &Model, item: &Item, shared: &Files) -> Self {
        let bytes_per_texel = if item.files.compressed.is_some() { 1 } else { 4 };
        let costs = model.images.iter().map(|image| image.texels.len() * bytes_per_texel * 4 / 3);
        let name_of = |bytes: &[u8]| Some(shared.iter().find(|(_, shared)| shared == bytes)?.0.clone());
        let named =
            model.image_files.iter().zip(costs.clone()).filter_map(|(file, cost)| Some((name_of(&file.bytes)?, cost)));
        Self { total: costs.sum(), shared: named.collect() }
    }
}
