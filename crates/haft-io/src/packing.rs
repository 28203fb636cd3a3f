//! Brings maps into the images that glTF has room for: opacity with colour, and roughness with metalness.

use glam::Vec2;

use crate::{Image, Map, Model, Wrap};

/// For each channel of a new image, the map that fills it. With none it is white.
type Recipe = [Option<Map>; 4];

impl Model {
    /// Joins the maps that a glTF file must have in one image. Those that are already so are left alone.
    pub fn pack_maps(&mut self) {
        let mut made = Vec::<(Recipe, Map)>::new();
        let mut pack = |recipe: Recipe| {
            let lead = recipe.into_iter().flatten().next()?.channel(0);
            if (0..).zip(recipe).all(|(channel, map)| map.is_none_or(|map| map == lead.channel(channel))) {
                return Some(lead);
            }
            if made.iter().all(|(known, _)| *known != recipe) {
                self.images.push(packed(&self.images, recipe, lead));
                made.push((recipe, Map { image: self.images.len() - 1, ..lead }));
            }
            made.iter().find(|(known, _)| *known == recipe).map(|&(_, map)| map)
        };
        for material in &mut self.materials {
            if let Some(opacity) = material.opacity_map.take() {
                let [red, green, blue] = [0, 1, 2].map(|channel| material.colour_map.map(|map| map.channel(channel)));
                material.colour_map = pack([red, green, blue, Some(opacity)]);
            }
            let finish = pack([None, material.roughness_map, material.metalness_map, None]);
            material.roughness_map = finish.map(|map| map.channel(1));
            material.metalness_map = finish.map(|map| map.channel(2));
        }
    }
}

/// It lies on the UVs as `lead` does, and is as fine as the finest of its maps.
fn packed(images: &[Image], recipe: Recipe, lead: Map) -> Image {
    let used = || recipe.iter().flatten().map(|map| &images[map.image]);
    let width = used().map(|image| image.width).max().unwrap_or(1);
    let height = used().map(|image| image.height).max().unwrap_or(1);
    let uv_from_packed = lead.image_from_uv.inverse();
    Image::from_fn(width, height, |x, y| {
        let uv = uv_from_packed
            .transform_point2((Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(width as f32, height as f32));
        recipe.map(|map| map.map_or(u8::MAX, |map| nearest(&images[map.image], map, uv)))
    })
}

fn nearest(image: &Image, map: Map, uv: Vec2) -> u8 {
    let at = map.image_from_uv.transform_point2(uv);
    let index = |at: f32, wrap: Wrap, size: usize| {
        let within = match wrap {
            Wrap::Repeat => at.rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (at.rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => at,
        };
        ((within * size as f32) as usize).min(size - 1)
    };
    image.texels[index(at.y, map.wrap[1], image.height) * image.width + index(at.x, map.wrap[0], image.width)]
        [map.channel]
}
