//! Block-compressed textures with mips, in KTX2. Intel's ISPC encoder makes the blocks.

use glam::{Vec3, Vec4};
use intel_tex_2::{RgSurface, RgbaSurface, bc5, bc7};
use ktx2::{Format, Header, Index, LevelIndex, dfd};
// The encoder needs the C++ runtime but does not link it.
use link_cplusplus as _;
use rayon::prelude::*;

use crate::{Image, linear_from_srgb, srgb_from_linear};

/// Texels along a block's side.
const BLOCK: usize = 4;
const BLOCK_BYTES: usize = 16;
/// Rows that one thread encodes at a time.
const STRIP: usize = 16 * BLOCK;

/// What an image holds, which decides how it is averaged and compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// sRGB and opacity, as BC7.
    Colour,
    /// Linear channels, as BC7.
    Data,
    /// Unit vectors, as BC5, which keeps X and Y and leaves Z to the shader.
    Normals,
    /// The same blocks as [`Content::Colour`], labelled as linear. Godot loads no other, and decodes sRGB in its shader.
    UnlabelledColour,
}

impl Image {
    /// Encodes a square picture whose side is a power of two, with every mip down to one texel.
    pub fn to_ktx2(&self, content: Content) -> Vec<u8> {
        let averaged_as = if content == Content::UnlabelledColour { Content::Colour } else { content };
        let smaller = |image: &Self| (image.width > 1).then(|| image.halved(averaged_as));
        let mips: Vec<_> = std::iter::successors(smaller(self), smaller).collect();
        let levels: Vec<_> = std::iter::once(self).chain(&mips).map(|image| image.blocks(content)).collect();
        container(self.width as u32, content, &levels)
    }

    fn halved(&self, content: Content) -> Self {
        let linear: Vec<_> = (0..=255_u8).map(|byte| linear_from_srgb(f32::from(byte) / 255.0)).collect();
        let decode = |texel: [u8; 4]| {
            let stored = Vec4::from(texel.map(f32::from)) / 255.0;
            let colour = Vec3::from([0, 1, 2].map(|channel| linear[usize::from(texel[channel])]));
            if content == Content::Colour { colour.extend(stored.w) } else { stored }
        };
        let width = self.width / 2;
        let texel = |index: usize| {
            let corner = 2 * (index / width * self.width + index % width);
            let mean =
                [0, 1, self.width, self.width + 1].map(|step| decode(self.texels[corner + step])).iter().sum::<Vec4>()
                    / 4.0;
            let channels = match content {
                Content::Colour | Content::UnlabelledColour => mean.truncate().map(srgb_from_linear),
                Content::Data => mean.truncate(),
                Content::Normals => (mean.truncate() * 2.0 - 1.0).normalize_or(Vec3::Z) * 0.5 + 0.5,
            };
            (channels.extend(mean.w) * 255.0 + 0.5).to_array().map(|channel| channel as u8)
        };
        Self { width, height: width, texels: (0..width * width).into_par_iter().map(texel).collect() }
    }

    fn blocks(&self, content: Content) -> Vec<u8> {
        if self.width < BLOCK {
            return Self::from_fn(BLOCK, BLOCK, |x, y| self.texels[y % self.width * self.width + x % self.width])
                .blocks(content);
        }
        let is_opaque = self.texels.iter().all(|texel| texel[3] == u8::MAX);
        let settings = if is_opaque { bc7::opaque_very_fast_settings() } else { bc7::alpha_very_fast_settings() };
        let encode = |strip: &[[u8; 4]]| {
            let (width, height) = (self.width as u32, (strip.len() / self.width) as u32);
            if content == Content::Normals {
                let data: Vec<_> = strip.iter().flat_map(|texel| [texel[0], texel[1]]).collect();
                bc5::compress_blocks(&RgSurface { data: &data, width, height, stride: 2 * width })
            } else {
                bc7::compress_blocks(
                    &settings,
                    &RgbaSurface { data: strip.as_flattened(), width, height, stride: 4 * width },
                )
            }
        };
        self.texels.par_chunks(STRIP * self.width).map(encode).collect::<Vec<_>>().concat()
    }
}

/// `levels` are largest first. The file lists them so, but stores them smallest first.
fn container(side: u32, content: Content, levels: &[Vec<u8>]) -> Vec<u8> {
    let format = match content {
        Content::Colour => Format::BC7_SRGB_BLOCK,
        Content::Data | Content::UnlabelledColour => Format::BC7_UNORM_BLOCK,
        Content::Normals => Format::BC5_UNORM_BLOCK,
    };
    let (descriptor, type_size) = dfd::Basic::from_format(format).expect("the formats are standard ones");
    let descriptor = dfd::Block::Basic(descriptor).to_vec();
    let (descriptor_start, descriptor_length) =
        (Header::LENGTH + levels.len() * LevelIndex::LENGTH, 4 + descriptor.len());
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: side,
        pixel_height: side,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 1,
        level_count: levels.len() as u32,
        supercompression_scheme: None,
        index: Index {
            dfd_byte_offset: descriptor_start as u32,
            dfd_byte_length: descriptor_length as u32,
            kvd_byte_offset: 0,
            kvd_byte_length: 0,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let data_start = (descriptor_start + descriptor_length).next_multiple_of(BLOCK_BYTES);
    let mut file = header.as_bytes().to_vec();
    for (level, blocks) in levels.iter().enumerate() {
        let byte_offset = (data_start + levels[level + 1..].iter().map(Vec::len).sum::<usize>()) as u64;
        let byte_length = blocks.len() as u64;
        file.extend(LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length }.as_bytes());
    }
    file.extend((descriptor_length as u32).to_le_bytes());
    file.extend(descriptor);
    file.resize(data_start, 0);
    levels.iter().rev().for_each(|blocks| file.extend_from_slice(blocks));
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_holds_every_mip_in_whole_blocks() {
        let file = Image::from_fn(16, 16, |x, y| [16 * x as u8, 16 * y as u8, 255, 255]).to_ktx2(Content::Normals);
        let reader = ktx2::Reader::new(&file).unwrap();
        assert_eq!(reader.header().format, Some(Format::BC5_UNORM_BLOCK));
        assert_eq!(Vec::from_iter(reader.levels().map(|level| level.data.len())), [256, 64, 16, 16, 16]);
    }

    #[test]
    fn colour_mips_average_light_rather_than_bytes() {
        let chequer = Image::from_fn(2, 2, |x, y| if x == y { [255; 4] } else { [0, 0, 0, 255] });
        assert_eq!(chequer.halved(Content::Colour).texels, [[188, 188, 188, 255]]);
        assert_eq!(chequer.halved(Content::Data).texels, [[128, 128, 128, 255]]);
    }
}
