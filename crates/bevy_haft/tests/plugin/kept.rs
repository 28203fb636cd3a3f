//! Items that have an artist's own materials, and items in other colours.

use std::fs;

use bevy::prelude::*;
use bevy_haft::ItemModel;
use haft_io::{Glb, Map, Material, Model, Part};

use crate::game::{Game, Mode};
use crate::holding::{drawn, gap};
use crate::rigs::Copied;

/// A bar of two materials, which each have a map: one in the file, and one that the spec names.
fn add_bars(copy: &Copied, set: &str) {
    let folder = copy.path().join("bars");
    fs::create_dir(&folder).unwrap();
    let side = |material: usize, x: f32| {
        let corners = [Vec3::new(x, -0.1, -0.01), Vec3::new(x, -0.1, 0.01), Vec3::new(x, 0.8, 0.0)];
        let mut part = Part::new(corners.to_vec(), vec![[0, 1, 2]]);
        (part.material, part.uv_sets) = (material, vec![vec![Vec2::ZERO, Vec2::X, Vec2::Y]]);
        part
    };
    let mut model = Model::new(vec![side(0, -0.01), side(1, 0.01), side(1, 0.0)], vec![Material::default(); 2]);
    // Parts that differ in their attributes cannot be drawn as one.
    model.parts[2].uv_sets.push(vec![Vec2::ONE; 3]);
    let swatch = |side: usize| haft_io::Image::from_fn(side, side, |x, _| [x as u8 * 16, side as u8 * 8, 0, 255]);
    (model.images, model.materials[0].colour_map) = (vec![swatch(2)], Some(Map::new(0)));
    model.materials[1].name = "trim".to_owned();
    fs::write(folder.join("bar.glb"), Glb::new("bar", &model).into_bytes()).unwrap();
    [4, 8].into_iter().for_each(|side| fs::write(folder.join(format!("{side}.png")), swatch(side).to_png()).unwrap());
    fs::write(folder.join("haft.toml"), set).unwrap();

    let text = "source = 'bar.glb'\nkind = 'blade'\ngrip = [0, 0, 0]\nmaterials.trim.colour = '4.png'\n\
                variants.gold.materials.trim.colour = '8.png'";
    let output = haft_forge::Output::new(copy.path().join("items"));
    for name in ["bar", "rod"] {
        output.update(&haft_forge::Spec::parse(text, &folder.join(format!("{name}.haft.toml"))).unwrap()).unwrap();
    }
}

/// The mesh and the colour map of each surface.
fn shown(game: &mut Game, name: &str) -> Vec<(AssetId<Mesh>, AssetId<Image>)> {
    let item = game.spawn(ItemModel(name.into()));
    game.until(|game| !game.meshes(item).is_empty());
    let surface = |entity| {
        let material = game.get::<MeshMaterial3d<StandardMaterial>>(entity);
        let material = game.world().resource::<Assets<StandardMaterial>>().get(material).unwrap();
        (game.get::<Mesh3d>(entity).id(), material.base_color_texture.as_ref().unwrap().id())
    };
    game.meshes(item).into_iter().map(surface).collect()
}

fn widths(game: &mut Game, surfaces: &[(AssetId<Mesh>, AssetId<Image>)]) -> Vec<u32> {
    let width = |game: &Game, map| game.world().resource::<Assets<Image>>().get(map).map(Image::width);
    game.until(|game| surfaces.iter().all(|&(_, map)| width(game, map).is_some()));
    let mut widths = Vec::from_iter(surfaces.iter().flat_map(|&(_, map)| width(game, map)));
    widths.sort_unstable();
    widths
}

#[test]
fn kept_materials_have_their_own_maps_which_a_set_may_share() {
    for is_shared in [false, true] {
        let copy = Copied::of_demo();
        add_bars(&copy, &format!("mesh = 'keep'\nshare_textures = {is_shared}"));
        let mut game = copy.game(Mode::Headless);
        let [bar, rod, gold] = ["bar", "rod", "bar.gold"].map(|name| shown(&mut game, name));
        assert_eq!([widths(&mut game, &bar), widths(&mut game, &gold)], [[2, 4, 4], [2, 8, 8]]);
        assert!(bar.iter().all(|(_, map)| rod.iter().any(|(_, other)| map == other) == is_shared));
        assert!(bar.iter().all(|(mesh, _)| gold.iter().any(|(other, _)| mesh == other)));
    }
}

#[test]
fn a_baked_variant_has_compressed_maps_of_its_own_and_can_be_carried() {
    let copy = Copied::of_demo();
    add_bars(&copy, "compress = true");
    let mut game = copy.game(Mode::Headless);
    let [bar, gold] = ["bar", "bar.gold"].map(|name| shown(&mut game, name)[0]);
    assert!(bar.0 == gold.0 && bar.1 != gold.1);
    assert!(game.world().resource::<Assets<Image>>().get(gold.1).unwrap().is_compressed());
    let character = game.character("human.glb", drawn("bar.gold"));
    assert!(gap(&game, character, "bar.gold", "Right") < 0.07);
}
