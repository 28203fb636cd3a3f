//! A texture of an FBX or an OBJ, as a [`Map`].

use glam::{Affine2, Vec2};

use super::affine;
use crate::files::Files;
use crate::reading::Reading;
use crate::textures::{Origin, Textures};
use crate::{Map, Wrap};

/// Takes V that runs up an image to V that runs down it, and back.
const FLIP_V: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// The file in a slot, unless the slot is switched off.
pub fn file_in(slot: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    slot.texture.as_ref().filter(|_| slot.texture_enabled).and_then(|texture| file_of(texture))
}

pub fn file_of(texture: &ufbx::Texture) -> Option<&ufbx::Texture> {
    (&texture.file_textures).into_iter().find(|file| !path_of(file).is_empty())
}

pub fn path_of(file: &ufbx::Texture) -> &str {
    if file.relative_filename.is_empty() { &file.absolute_filename } else { &file.relative_filename }
}

/// The first numbers of one of an MTL map's options, such as `s` for `-s`, with `default` for each that is left out.
pub fn option(file: &ufbx::Texture, name: &str, default: f32) -> Vec2 {
    let stated = file.element.props.find_prop(name).map_or("", |option| &option.value_str);
    let mut numbers = stated.split_whitespace().map_while(|word| word.parse().ok());
    Vec2::from([(); 2].map(|()| numbers.next().unwrap_or(default)))
}

/// `uv_sets` are the names of the mesh's.
pub fn map(file: &ufbx::Texture, reading: Reading, uv_sets: &[String], files: &Files, textures: &mut Textures) -> Map {
    let word = |name: &str| file.element.props.find_prop(name).map(|option| option.value_str.trim());
    let channel = ["r", "g", "b", "m"].iter().position(|&letter| word("imfchan") == Some(letter));
    let reading = match (reading, channel) {
        (Reading::Scalar | Reading::Opacity, Some(channel)) => Reading::Channel { channel, is_inverse: false },
        (Reading::Inverse, Some(channel)) => Reading::Channel { channel, is_inverse: true },
        _ => reading,
    };
    let origin = Origin { is_loose: file.content.is_empty(), ..Origin::file(path_of(file)) };
    let fetch = || if file.content.is_empty() { files.read_named(path_of(file)) } else { Ok(file.content.to_vec()) };

    let wrap =
        |mode| if mode == ufbx::WrapMode::Clamp || word("clamp") == Some("on") { Wrap::Clamp } else { Wrap::Repeat };
    let [u, v, _, offset] = affine(&file.texture_to_uv).to_cols_array_2d().map(|[x, y, _]| Vec2::new(x, y));
    let of_options = Affine2::from_scale_angle_translation(option(file, "s", 1.0), 0.0, option(file, "o", 0.0));
    Map {
        uv_set: uv_sets.iter().position(|name| *name == *file.uv_set).unwrap_or(0),
        wrap: [wrap(file.wrap_u), wrap(file.wrap_v)],
        image_from_uv: FLIP_V * of_options * Affine2::from_cols(u, v, offset) * FLIP_V,
        ..Map::new(textures.index(origin, reading, fetch))
    }
}
