//! One scale for a whole set.

use glam::{Affine3A, Vec3};
use haft_forge::draft_specs;

use crate::bench::{Bench, assert_near};
use crate::shapes::*;

fn sword_of(length: f32) -> haft_io::Model {
    moved(sword(), Affine3A::from_scale(Vec3::splat(length)))
}

#[test]
fn a_set_s_scale_keeps_its_items_sizes_to_each_other_unless_one_has_a_length() {
    for (filed, settings, metres) in
        [(35.0, "", 0.35), (150.0, "", 1.5), (150.0, "length = 1", 1.0), (150.0, "scale = 0.005", 0.75)]
    {
        let bench = Bench::with(&sword_of(filed));
        bench.write("haft.toml", "scale = 0.01\nmesh = 'keep'");
        let item = bench.blade(settings).unwrap().report.item;
        assert_near(item.length(), metres, 0.002);
        assert!(item.doubts.iter().all(|doubt| doubt.about != "length"));
    }
}

#[test]
fn a_scale_that_does_not_suit_an_item_is_named() {
    let bench = Bench::with(&sword());
    assert!(
        bench.blade("mesh = 'keep'\nscale = 5").unwrap().report.warnings.iter().any(|it| it.contains("`scale = 5`"))
    );
    for (settings, cause) in [("scale = 100", "100.000 m long"), ("scale = 0", "no scale")] {
        assert!(bench.refusal(settings).contains(cause), "{settings}");
    }
}

#[test]
fn the_first_specs_of_a_pack_in_centimetres_share_a_scale() {
    let bench = Bench::new();
    let pack = [("dagger.glb", 35.0), ("sword.glb", 95.0), ("greatsword.glb", 150.0)];
    pack.iter().for_each(|&(name, length)| bench.add_model(name, &sword_of(length)));
    let paths = pack.map(|(name, _)| bench.path(name));
    for draft in draft_specs(&paths.each_ref().map(|path| path.as_path()), None) {
        let text = draft.unwrap().0;
        assert!(text.contains("\nscale = 0.01 ") && !text.contains("\nlength"), "{text}");
    }
}
