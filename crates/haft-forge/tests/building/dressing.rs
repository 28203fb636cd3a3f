//! Loose texture files, colour variants, and how many texels a bake spends.

use glam::Vec3;
use haft_io::{Alpha, Image, Map, Model};

use crate::bench::{Bench, IN_PLACE, Made};
use crate::shapes::*;

const BOTH_WAYS: [&str; 2] = ["mesh = 'keep'\n", "texture = 32\ntriangles = 200\n"];

/// The colour of the first part, in sRGB, as a variant has it.
fn colour(made: &Made, variant: Option<usize>) -> [u8; 3] {
    let usual = made.model.parts[0].material;
    let material = &made.model.materials[variant.map_or(usual, |it| made.model.variants[it].material_for(usual))];
    let texel = material.colour_map.map_or([255; 4], |map| made.model.images[map.image].texels[0]);
    let linear =
        |channel: usize| haft_io::linear_from_srgb(f32::from(texel[channel]) / 255.0) * material.colour[channel];
    [0, 1, 2].map(|channel| (255.0 * haft_io::srgb_from_linear(linear(channel))).round() as u8)
}

fn in_colour(colour: Vec3) -> Model {
    let mut model = unwrapped_sword();
    model.materials[0].colour = colour.extend(1.0);
    model
}

#[test]
fn loose_maps_dress_a_model_with_gloss_and_green_down() {
    let bench = Bench::with(&with_relief(sheet(1, 1, |u, v| Vec3::new(0.1 * u, v, 0.0)), dome(1.0)));
    bench.add_swatch("red.png", [255, 0, 0, 255]);
    bench.add_swatch("gloss.png", [200, 200, 200, 255]);
    bench.add_swatch("normal.png", [128, 64, 238, 255]);
    for way in BOTH_WAYS {
        let maps = "green = 'down'\n[maps]\ncolor = 'Red.PNG'\ngloss = 'gloss.png'\nnormal = 'normal.png'";
        let made = bench.blade(&format!("{IN_PLACE}{way}{maps}")).unwrap();
        let texel = |map| made.image(map).texels[0];
        assert_eq!(colour(&made, None), [255, 0, 0]);
        assert_eq!(texel(made.model.materials[0].roughness_map)[1], 55);
        assert!(made.model.parts[0].tangents.is_empty() == way.contains("keep"));
        let [x, y, ..] = texel(made.model.materials[0].normal_map).map(|it| f32::from(it) - 127.5);
        assert!(if way.contains("keep") { y > 60.0 } else { x.hypot(y) > 60.0 }, "{way}: {x} {y}");
    }
}

#[test]
fn maps_for_one_material_are_for_that_alone_and_a_change_to_one_is_a_new_build() {
    let mut model = unwrapped_sword();
    model.materials.push(haft_io::Material::plain(WOOD, 0.5, 0.0));
    model.parts[1].material = 1;
    let bench = Bench::with(&model);
    bench.add_swatch("red.png", [255, 0, 0, 255]);
    let spec = "source = 'item.glb'\nkind = 'blade'\nmesh = 'keep'\nmaterials.Steel.colour = 'red.png'";
    let spec = bench.add_spec("item", spec).unwrap();
    let materials = bench.run(&spec).unwrap().model.materials;
    assert!(materials[0].colour_map.is_some() && materials[1].colour_map.is_none());
    assert!(bench.output().current(&spec).is_some());
    bench.write("red.png", dome(1.0).to_png());
    assert!(bench.output().current(&spec).is_none());
}

#[test]
fn a_map_that_cannot_be_used_says_why() {
    let bench = Bench::with(&unwrapped_sword());
    bench.add_swatch("red.png", [255; 4]);
    bench.write("text.png", "not a picture");
    let mend = |settings: &str| bench.blade(settings).err().unwrap().mend().to_owned();
    assert_eq!(mend("maps.colour = 'rad.png'"), "did you mean `red.png`?");
    assert_eq!(
        mend("materials.steal.colour = 'red.png'"),
        r#"did you mean `steel`? Otherwise, its names are ["steel"]"#
    );
    assert!(bench.refusal("maps.colour = 'text.png'").contains("text.png"));
    assert!(bench.refusal("variants.arrow.maps.colour = 'red.png'").contains("cannot name a variant"));
    bench.add_model("item.glb", &sword());
    assert!(bench.refusal("maps.colour = 'red.png'").contains("no UVs"));
}

#[test]
fn variants_share_one_mesh_one_set_of_uvs_and_one_origin() {
    let bench = Bench::with(&in_colour(Vec3::Y));
    bench.add_model("blue.glb", &in_colour(Vec3::Z));
    bench.add_swatch("red.png", [255, 0, 0, 255]);
    for way in BOTH_WAYS {
        let plain = bench.blade(way).unwrap();
        let made = bench
            .blade(&format!("{way}variants.blue.source = 'blue.glb'\nvariants.red.maps.colour = 'red.png'"))
            .unwrap();
        let place = |name| made.report.item.variants.iter().position(|variant| variant.name == name);
        assert_eq!(
            [None, place("blue"), place("red")].map(|it| colour(&made, it)),
            [[0, 255, 0], [0, 0, 255], [255, 0, 0]]
        );
        assert!(made.vertices().eq(plain.vertices()) && made.model.parts[0].uv_sets == plain.model.parts[0].uv_sets);
        assert_eq!(made.names("meshes"), plain.names("meshes"));
        // Only the colours differ, so there is no other new map.
        assert_eq!(made.model.images.len() - plain.model.images.len(), if way.contains("keep") { 1 } else { 2 });

        // The variants of a file are baked or kept as well.
        let again = Bench::with(&made.model).blade(&format!("{way}accept_losses = true")).unwrap();
        assert_eq!(colour(&again, place("blue")), [0, 0, 255]);
    }
}

#[test]
fn a_variant_of_another_shape_is_refused() {
    let bench = Bench::with(&sword());
    bench.add_model("axe.glb", &axe());
    for way in BOTH_WAYS {
        assert!(bench.refusal(&format!("{way}variants.odd.source = 'axe.glb'")).contains("the variant `odd`"));
    }
}

#[test]
fn a_bake_writes_no_constant_map_unless_the_spec_asks_for_a_texture() {
    let bench = Bench::with(&painted([(block(Vec3::ZERO, Vec3::new(0.02, 1.0, 0.03)), Vec3::X)]));
    let made = bench.blade(IN_PLACE).unwrap();
    let material = &made.model.materials[0];
    assert!(made.model.images.is_empty() && made.report.figures.texture_bytes == 0);
    assert!(colour(&made, None) == [255, 0, 0] && (material.roughness - 0.5).abs() < 0.01 && material.metalness == 0.0);
    assert_eq!(bench.blade(&format!("{IN_PLACE}texture = 64")).unwrap().model.images.len(), 3);
}

#[test]
fn a_bake_has_no_more_texels_than_its_source_can_fill() {
    let textured = |side: usize| {
        let mut model = painted([(sheet(1, 1, |u, v| Vec3::new(u, v, 0.0)), Vec3::ONE)]);
        model.images.push(Image::from_fn(side, side, |x, y| [x as u8, y as u8, 0, 255]));
        model.materials[0].colour_map = Some(Map::new(0));
        model
    };
    let chequered = painted([0.0, 1.0].map(|x| (sheet(1, 1, |u, v| Vec3::new(x + u, v, 0.0)), Vec3::splat(x))));
    for (model, set, size) in
        [(textured(256), "", 256), (textured(256), "budgets.all.texture = 64", 64), (chequered, "", 512)]
    {
        let bench = Bench::with(&model);
        bench.write("haft.toml", set);
        let made = bench.blade(IN_PLACE).unwrap();
        assert_eq!([made.report.figures.texture, made.model.images[0].width], [size; 2]);
    }
}

#[test]
fn glass_is_baked_as_see_through_unless_it_is_metal_and_unlit_stays_unlit() {
    for (metalness, alpha) in [(0.0, Alpha::Blend), (1.0, Alpha::Opaque)] {
        let mut model = unwrapped_sword();
        (model.materials[0].transmission, model.materials[0].metalness) = (1.0, metalness);
        let made = Bench::with(&model).blade("texture = 32").unwrap();
        assert_eq!(made.model.materials[0].alpha, alpha);
        assert_eq!(made.report.warnings.iter().any(|it| it.contains("refraction")), alpha == Alpha::Blend);
    }
    let mut model = unwrapped_sword();
    model.materials[0].unlit = true;
    assert!(Bench::with(&model).blade("texture = 32").unwrap().model.materials[0].unlit);
}
