//! Specs as people write them, rightly and wrongly.

use glam::Vec3;
use haft_core::{Anchor, Kind, Slot, ThumbPlace};
use haft_forge::{Direction, Green, GripPlace, Spec, draft_spec, guess_kind};

use crate::bench::{Bench, assert_near};
use crate::shapes::*;

#[test]
fn a_spec_saved_on_windows_reads_as_a_clean_one() {
    let text = "\u{feff}source = 'old models\\épée.GLB'\r\nkind = \"Blade\"\r\nlength = 1\r\ngrip = 0\r\n";
    let spec = Spec::parse(text, "set/Épée 2.HAFT.toml".as_ref()).unwrap();
    assert_eq!((spec.name.as_str(), spec.kind, spec.length), ("Épée 2", Kind::Blade, Some(1.0)));
    assert_eq!(spec.source, std::path::Path::new("set/old models/épée.GLB"));
}

#[test]
fn a_source_is_found_in_any_case_and_however_its_accents_were_typed() {
    let bench = Bench::new();
    std::fs::create_dir(bench.path("Mod\u{e8}les")).unwrap();
    bench.add_model("Mod\u{e8}les/\u{c9}p\u{e9}e.glb", &sword());
    let spec = "source = 'mode\u{300}les/e\u{301}pe\u{301}e.GLB'\nkind = 'blade'\ntexture = 32";
    assert_near(bench.run(&bench.add_spec("sword", spec).unwrap()).unwrap().report.item.length(), 1.0, 0.001);
}

#[test]
fn every_word_is_read_in_any_case() {
    let text = "source = 'a.glb'\nkind = 'BLADE'\ngreen = 'Down'\nthumb = 'Along'\nstow = { slot = 'Off_Hip', bone = 'Chest' }";
    let [mixed, plain] = [text, &text.to_lowercase()].map(|text| Spec::parse(text, "a.haft.toml".as_ref()).unwrap());
    assert_eq!((mixed.green, mixed.thumb, mixed.stow), (plain.green, plain.thumb, plain.stow));
    assert_eq!(mixed.stow.slot, Some(Slot::OffHip));
}

#[test]
fn a_mistake_is_pointed_at_with_its_mend() {
    for (third_line, mend) in [
        ("lenght = 1", "did you mean `length`?"),
        ("length = 95", "in metres"),
        ("length = 0,95", "decimal point"),
        ("length = nan", "in metres"),
        ("texture = 1000", "`texture = 1024`"),
        ("triangles = 3", "leave it out"),
        ("tip = 'up'", "name an axis"),
        ("tip = [0, 0, 0]", "name an axis"),
        ("grip = 11", "from 0 to 1"),
        ("green = 'dwon'", "did you mean `down`?"),
        ("stretch = { to = 1.7, span = [0.5, 0.2] }", "lesser first"),
        ("stretch = { to = 1.7, spam = [0.1, 0.2] }", "did you mean `span`?"),
        ("stow = { solt = 'back' }", "did you mean `slot`?"),
        ("stow.offset = [0, 1]", "three finite numbers"),
        ("stretch = { span = [0.1, 0.2] }", "add it"),
        ("stretch = { to = 1.7, span = [0.1] }", "length 2"),
        ("hands = 3", "have it measured"),
        ("hands = 1\nsecond_grip = 0.5", "remove one"),
        ("firmness = 2", "thumb first"),
        ("length = '1 m'", "no unit"),
        ("length = 1979-05-27", "in quotes"),
        ("triangles = 99999999999999999999", "smaller"),
        ("sockets.sight = [0, 1, 2, 3]", "three finite numbers"),
        ("sockets.sight = { piont = [0, 0, 0] }", "did you mean `point`?"),
        ("sockets.sight = { point = [0, 0, 0], tip = 'up' }", "name an axis"),
        ("sockets.sight = { point = [0, 0, 0], tip = '+x', side = [-2, 0, 0] }", "make them cross"),
        ("arrow = { source = 'a.glb', lenght = 1 }", "did you mean `length`?"),
        // Words of the user's own that look like parts of a message.
        ("'length`, expected `x; y' = 1", "`length`"),
        ("tip = 'up; down'", "name an axis"),
        ("arrow = 'arrow.glb'", "`kind = \"bow\"`"),
    ] {
        let error = Spec::parse(&format!("source = 'a.glb'\nkind = 'blade'\n{third_line}"), "a.haft.toml".as_ref())
            .unwrap_err();
        assert!(error.line() == Some(3) && error.mend().contains(mend), "{third_line}: {error}; {}", error.mend());
    }
    for (text, mend) in [
        ("source = 'a.glb'\nkind = 'sword'", "did you mean `blade`?"),
        ("source = 'a.glb'", "`kind = "),
        ("source = 'a.glb'\nkind = 'tome'\nhands = 2", "`second_grip`"),
        ("kind = 'blade'", "`source = "),
        ("source = \"C:\\new\\a.glb\"", "forward slashes"),
        ("source = \"new\\things.glb\"", "forward slashes"),
    ] {
        let error = Spec::parse(text, "a.haft.toml".as_ref()).unwrap_err();
        assert!(error.mend().contains(mend), "{text}: {error}; {}", error.mend());
    }
}

#[test]
fn a_cause_and_its_mend_stay_apart_whatever_the_file_says() {
    let error = Spec::parse("source = 'a.glb'\nkind = 'blade'\ntip = 'up; down'", "a.haft.toml".as_ref()).unwrap_err();
    assert_eq!(error.to_string(), "a.haft.toml:3: \"up; down\" is no direction");
    assert!(error.mend().starts_with("name an axis"));
}

#[test]
fn a_socket_is_turned_by_directions_in_the_source() {
    let bench = Bench::new();
    // The tip lies roughly along the source's -X, and the edge along its +Z.
    let source_from_upright = glam::Quat::from_rotation_z(1.4);
    bench.add_model("axe.glb", &moved(axe(), glam::Affine3A::from_quat(source_from_upright)));
    let [up, slanted] = [Vec3::Y, Vec3::ONE].map(|way| source_from_upright * way);
    let text = format!(
        "{}[sockets]\nbare = [0, 0, 0]\nplain = {{ point = [0, 0, 0] }}\n\
         named = {{ point = [0, 0, 0], tip = '+z', side = '-x' }}\n\
         exact = {{ point = [0, 0, 0], tip = {slanted}, side = {up} }}\n\
         down = {{ point = [0, 0, 0], tip = '+x' }}\nback = {{ point = [0, 0, 0], side = '-z' }}",
        crate::sets::AXE
    );
    let item = bench.run(&bench.add_spec("axe", &text).unwrap()).unwrap().report.item;
    assert_eq!(Vec::from_iter(item.socket_frames.keys()), ["back", "down", "exact", "named"]);

    let glb = std::fs::read(bench.path("out/axe/axe.glb")).unwrap();
    let document: serde_json::Value =
        serde_json::Deserializer::from_slice(&glb[20..]).into_iter().next().unwrap().unwrap();
    for (name, tip, side) in [
        ("head", Vec3::Y, Vec3::Z),
        ("plain", Vec3::Y, Vec3::Z),
        ("named", Vec3::Z, Vec3::Y),
        ("exact", Vec3::ONE.normalize(), Vec3::new(-1.0, 2.0, -1.0).normalize()),
        ("down", Vec3::NEG_Y, Vec3::Z),
        ("back", Vec3::Y, Vec3::NEG_Z),
    ] {
        let node = document["nodes"].as_array().unwrap().iter().find(|node| node["name"] == format!("SOCKET_{name}"));
        let in_glb = serde_json::from_value(node.unwrap()["rotation"].clone()).unwrap_or(glam::Quat::IDENTITY);
        let in_data = glam::Quat::from_affine3a(&item.socket(name).unwrap().item_from_socket);
        for turn in [in_glb, in_data] {
            assert!(
                (turn * Vec3::Y).abs_diff_eq(tip, 0.02) && (turn * Vec3::Z).abs_diff_eq(side, 0.02),
                "{name}: {turn}"
            );
        }
    }
    assert_eq!(item.sockets["named"], item.sockets["bare"]);
}

#[test]
fn a_misspelt_source_or_exclusion_gets_a_suggestion() {
    let bench = Bench::new();
    bench.add_model("sword.glb", &sword());
    for (text, line, meant) in [
        ("source = 'swrod.glb'\nkind = 'blade'", 1, "`sword.glb`"),
        ("source = 'sword.glb'\nkind = 'blade'\nexclude = ['modle']", 3, "`model`"),
    ] {
        let error = bench.run(&bench.add_spec("sword", text).unwrap()).err().unwrap();
        assert!(error.line() == Some(line) && error.mend().contains(meant), "{error}; {}", error.mend());
    }
}

#[test]
fn an_excluded_object_is_left_out() {
    let bench = Bench::new();
    let obj = "o Blade\nv 0 0 0\nv .1 0 0\nv 0 1 0\nf 1 2 3\no Scabbard.001\nv 5 0 0\nv 5.1 0 0\nv 5 1 0\nf 4 5 6\n";
    std::fs::write(bench.path("pair.obj"), obj).unwrap();
    let spec =
        bench.add_spec("pair", "source = 'pair.obj'\nkind = 'blade'\ntexture = 32\nexclude = ['scabbard']").unwrap();
    assert_eq!(bench.run(&spec).unwrap().report.figures.source_triangles, 1);
}

#[test]
fn a_drafted_spec_builds_the_same_item_with_its_measurements_switched_on() {
    let bench = Bench::new();
    bench.add_model("axe.glb", &moved(axe(), askew(1)));
    let text = draft_spec(&bench.path("axe.glb"), Kind::Hafted).unwrap().0.replace("# texture = 2048", "texture = 32");
    let explicit = ["tip", "side", "grip", "triangles", "exclude"]
        .iter()
        .fold(text.clone(), |text, key| text.replace(&format!("# {key} ="), &format!("{key} =")));
    let [measured, stated] =
        [text, explicit].map(|text| bench.run(&bench.add_spec("axe", &text).unwrap()).unwrap().report.item);
    assert_near(measured.length(), 0.65, 0.001);
    assert!(
        (0..2).all(|corner| (measured.bounds[corner] - stated.bounds[corner]).abs().cmplt(Vec3::splat(0.002)).all())
    );
}

#[test]
fn kinds_are_guessed_from_names() {
    let guesses =
        ["Elven_LongBow02", "SM_Crossbow", "bow_arrow", "dagger of the axe king", "combat-boots", "Greatswords"]
            .map(guess_kind);
    assert_eq!(
        guesses,
        [Some(Kind::Bow), Some(Kind::Gun), Some(Kind::Arrow), Some(Kind::Blade), None, Some(Kind::Blade)]
    );
}

#[test]
fn no_damage_to_a_spec_makes_reading_it_panic() {
    let sound = "source = 'é/bow.glb'\nkind = 'bow'\ntip = '+z'\ngrip = [0, 1, 2]\nfirmness = 0.5\narrow = 'a.glb'\n\
                 quiver = { source = 'q.glb', texture = 64 }\nstretch = { to = 1.5, span = [0.1, 0.4] }\n[stow]\nslot = 'back'\n";
    let mut random = fastrand::Rng::with_seed(0);
    let is_refused = |_: &_| {
        let mut letters = Vec::from_iter(sound.chars());
        let place = random.usize(..letters.len());
        letters[place] = random.choice("0-9.,='\"[]{}\n\\#é".chars().collect::<Vec<_>>()).unwrap();
        let error = haft_forge::Spec::parse(&String::from_iter(letters), "bow.haft.toml".as_ref()).err();
        error
            .inspect(|error| assert!(error.to_string().starts_with("bow.haft.toml") && !error.mend().is_empty()))
            .is_some()
    };
    assert!((500..1000).contains(&(0..1000).filter(is_refused).count()));
}

#[test]
fn a_grip_far_away_or_an_absurd_scale_is_an_error() {
    let bench = crate::sets::bench_with_axe();
    let error = |spec: &str| bench.run(&bench.add_spec("axe", spec).unwrap()).err().unwrap().to_string();
    assert!(error(&format!("{}\ngrip = [1e9, 1e9, 1e9]", crate::sets::AXE)).contains("far outside"));
    for size in ["1e-14", "1e14"] {
        std::fs::write(bench.path("odd.obj"), format!("v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nf 1 2 3")).unwrap();
        assert!(error("source = 'odd.obj'\nkind = 'staff'").contains("odd.obj"));
    }
}

/// The files in `version_1` use every key of that format, and are never edited.
#[test]
fn a_spec_of_version_1_opens_whole() {
    let spec = Spec::load("tests/building/version_1/bow.haft.toml".as_ref()).unwrap();
    let (stretch, girth, stow) = (spec.stretch.unwrap(), spec.girth.unwrap(), spec.stow);
    assert!(spec.source.ends_with("bow.glb") && spec.kind == Kind::Bow && spec.exclude == ["stand"]);
    assert_eq!((spec.length, spec.triangles, spec.texture), (Some(1.3), Some(5000), Some(512)));
    assert_eq!((spec.tip, spec.side), (Some(Direction::Hint(Vec3::Z)), Some(Direction::Exact(Vec3::X))));
    assert_eq!((spec.grip, spec.second_grip), (Some(GripPlace::Along(0.5)), Some(GripPlace::Point(Vec3::Z / 4.0))));
    assert_eq!((spec.sockets["charm"], spec.green, spec.occlusion_reach), (Vec3::Y / 2.0, Green::Down, Some(0.05)));
    assert_eq!((spec.firmness, spec.thumb), (Some([1.0, 0.9, 0.8, 0.7, 0.6]), ThumbPlace::Along));
    assert_eq!((stretch.to, stretch.span, girth.scale, girth.span), (1.5, Some([0.1, 0.3]), 0.75, Some([0.6, 0.9])));
    assert_eq!((stow.slot, stow.bone), (Some(Slot::Back), Some(Anchor::Hips)));
    assert_eq!((stow.offset, stow.turn, spec.draw), (Vec3::Y * 0.05, Vec3::Y * 90.0, Some(0.65)));
    assert!(spec.arrow.unwrap().source.ends_with("arrow.glb") && spec.quiver.unwrap().firmness == Some([0.5; 5]));
}
