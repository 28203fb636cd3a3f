//! Reviewing a set: doubts on the command line, and the page in a real browser.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::browser::{Browser, CONTROL, RELEASE};
use crate::{haft, workshop};

/// A square bar, 1.8 m long, whose ends are alike.
const POLE: &str = "v 0 0 0\nv .03 0 0\nv 0 1.8 0\nv .03 1.8 0\nv 0 0 .03\nv .03 0 .03\nv 0 1.8 .03\nv .03 1.8 .03\n\
                    f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 8 7\n";
const POLE_SPEC: &str = "source = 'pole.obj'\nkind = 'staff'\n";

fn write(folder: &TempDir, file: &str, text: &str) {
    fs::write(folder.path().join("set").join(file), text).unwrap();
}

/// With a hammer that is fine and a pole that is in doubt.
fn built_set() -> TempDir {
    let folder = workshop();
    write(&folder, "hammer.haft.toml", "source = 'hammer.obj'\nkind = 'hafted'");
    write(&folder, "pole.obj", POLE);
    write(&folder, "pole.haft.toml", POLE_SPEC);
    assert!(haft(&folder, "build set --out items --draft").0);
    folder
}

#[test]
fn a_strict_check_fails_until_a_doubt_is_settled() {
    let folder = built_set();
    let (succeeded, said, _) = haft(&folder, "check items");
    assert!(succeeded && said.contains("1 in doubt"), "{said}");
    let (succeeded, json, _) = haft(&folder, "check items --strict --json");
    assert!(!succeeded);

    let json: Value = serde_json::from_str(&json).unwrap();
    let line = json["items"][1]["doubts"][0]["doubt"]["settle"].as_str().unwrap();
    write(&folder, "pole.haft.toml", &format!("{POLE_SPEC}{line}"));
    assert!(haft(&folder, "build set --out items --draft").0 && haft(&folder, "check items --strict").0);
}

#[test]
fn an_item_whose_spec_is_gone_is_named_and_only_pruned_when_asked() {
    let folder = built_set();
    let item = folder.path().join("items/pole");
    fs::write(item.join("notes.txt"), "mine").unwrap();
    fs::remove_file(folder.path().join("set/pole.haft.toml")).unwrap();
    assert!(haft(&folder, "build set --out items --draft").2.contains("the spec of `pole` is gone"));
    assert!(item.join("pole.glb").exists());

    assert!(haft(&folder, "build set --out items --draft --prune").0 && haft(&folder, "check items --strict").0);
    assert_eq!(Vec::from_iter(fs::read_dir(&item).unwrap().map(|entry| entry.unwrap().file_name())), ["notes.txt"]);
    assert!(!fs::read_to_string(folder.path().join("items/index.html")).unwrap().contains("pole"));
}

#[test]
fn pruning_keeps_a_model_that_has_been_worked_on() {
    let folder = built_set();
    let [pole, hammer] = ["pole/pole.glb", "hammer/hammer.glb"].map(|file| folder.path().join("items").join(file));
    fs::copy(hammer, &pole).unwrap();
    fs::remove_file(folder.path().join("set/pole.haft.toml")).unwrap();
    let (succeeded, _, said) = haft(&folder, "build set --out items --draft --prune");
    assert!(!succeeded && said.contains("changed since") && pole.exists(), "{said}");
}

#[test]
fn the_page_puts_trouble_first_and_filters_copies_and_scales() {
    let folder = built_set();
    let broken = if cfg!(unix) { "<img src=x>.haft.toml" } else { "R&D.haft.toml" };
    write(&folder, broken, "source = 'lost.obj'\nkind = 'gun'");
    write(&folder, "gone.haft.toml", "source = 'hammer.obj'\nkind = 'hafted'");
    assert!(!haft(&folder, "build set --out items --draft").0);
    fs::remove_dir_all(folder.path().join("items/gone")).unwrap();

    let page = Browser::open(&folder.path().join("items/index.html"));
    let names = || page.each::<String>("h2", "it.firstChild.textContent.trim()");
    assert_eq!(names(), [broken, "pole", "hammer"]);
    assert_eq!(page.each::<String>("output", "it.value"), ["3", "1", "1", "0", "1"]);

    page.click("[value=doubted]");
    assert_eq!(names(), ["pole"]);
    let strip_offsets: Vec<f32> = page.each("button img", "-it.offsetLeft / it.parentElement.offsetWidth");
    assert!(strip_offsets[0] == 0.0 && (strip_offsets[1] - 1.0).abs() < 0.01, "{strip_offsets:?}");
    assert_eq!(page.each::<u32>("button img", "it.naturalWidth"), [960; 2]);

    page.click("button:last-child");
    page.type_in("[type=search]", &format!("{CONTROL}v"));
    assert_eq!(page.each::<String>("[type=search]", "it.value"), ["tip = \"-y\""]);

    page.type_in("[type=search]", &format!("{CONTROL}a{RELEASE}HAFTED ham"));
    assert!(names().is_empty() && page.each::<bool>("#nothing", "true") == [true]);
    page.click("[type=radio]");
    assert_eq!(names(), ["hammer"]);

    page.type_in("[type=search]", &format!("{CONTROL}a{RELEASE} "));
    page.click("#one-scale");
    let [pole, hammer] = page.each::<f32>(".built", "it.offsetWidth")[..] else { panic!("two are shown") };
    assert!((pole / hammer - 1.8 / 0.6).abs() < 0.05, "they are {pole} and {hammer} pixels long");
}
