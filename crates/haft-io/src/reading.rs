//! What a picture means in the slot that it is in, where that is not what a [`Material`](crate::Material) takes.

use glam::Vec3;

use crate::Image;

/// Rec. 709's weights.
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
/// Of 255. JPEG tints a grey by less than this, and a normal map is blue by far more.
const GREY_SLACK: u8 = 24;
/// The share of its width by which a height map's white stands above its black. No format says, and this is a scratch
/// or an engraving on a weapon.
const RELIEF_DEPTH: f32 = 0.004;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    Plain,
    /// Its luminance, in every channel.
    Scalar,
    /// The opposite of that, as gloss is of roughness.
    Inverse,
    /// One channel, or its opposite.
    Channel {
        channel: usize,
        is_inverse: bool,
    },
    /// Its alpha if that says anything, or else its luminance.
    Opacity,
    /// A normal map or, if it is grey, heights.
    Relief,
}

impl Reading {
    pub fn of(self, mut image: Image) -> Image {
        let has_alpha = || image.texels.iter().any(|texel| texel[3] < u8::MAX);
        let (channel, is_inverse) = match self {
            Self::Relief if image.texels.iter().all(is_grey) => return normals_of_heights(&image),
            Self::Plain | Self::Relief => return image,
            Self::Opacity => (has_alpha().then_some(3), false),
            Self::Scalar | Self::Inverse => (None, self == Self::Inverse),
            Self::Channel { channel, is_inverse } => (Some(channel), is_inverse),
        };
        for texel in &mut image.texels {
            let value = channel.map_or_else(|| luminance(*texel).round() as u8, |channel| texel[channel]);
            let value = if is_inverse { u8::MAX - value } else { value };
            *texel = [value, value, value, u8::MAX];
        }
        image
    }
}

/// From 0 to 255.
fn luminance([red, green, blue, _]: [u8; 4]) -> f32 {
    Vec3::new(red.into(), green.into(), blue.into()).dot(LUMINANCE)
}

fn is_grey(&[red, green, blue, _]: &[u8; 4]) -> bool {
    red.abs_diff(green).max(green.abs_diff(blue)) <= GREY_SLACK
}

fn normals_of_heights(heights: &Image) -> Image {
    let Image { width, height: rows, texels } = heights;
    let texels_per_step = RELIEF_DEPTH * *width as f32 / 255.0;
    let height = |x: usize, y: usize| texels_per_step * luminance(texels[y.min(rows - 1) * width + x.min(width - 1)]);
    Image::from_fn(*width, *rows, |x, y| {
        let rise_rightwards = (height(x + 1, y) - height(x.saturating_sub(1), y)) / 2.0;
        let rise_upwards = (height(x, y.saturating_sub(1)) - height(x, y + 1)) / 2.0;
        let normal = Vec3::new(-rise_rightwards, -rise_upwards, 1.0).normalize();
        (normal * 127.5 + 128.0).extend(255.0).to_array().map(|channel| channel as u8)
    })
}
