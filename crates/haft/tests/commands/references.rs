//! The completions, the schema and the manual, which must agree with what the commands take.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{haft, workshop};

#[test]
fn completions_name_the_flags_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (is_done, script, _) = haft(&workshop(), &format!("completions {shell}"));
        assert!(is_done && script.contains("left-handed"), "{shell}");
    }
}

#[test]
fn the_schema_has_just_the_keys_and_words_that_a_spec_takes() {
    let schema: Value = serde_json::from_str(&haft(&workshop(), "schema").1).unwrap();
    let spec = &schema["definitions"]["spec"];
    let offered = |line: &str| {
        let error = haft_forge::Spec::parse(&format!("source = 'a.glb'\n{line}"), "a.haft.toml".as_ref()).unwrap_err();
        std::collections::BTreeSet::from_iter(error.mend().split('`').skip(1).step_by(2).map(str::to_owned))
    };
    let keys = &spec["properties"];
    for (table, prefix) in
        [(spec, ""), (&keys["stow"], "stow."), (&keys["stretch"], "stretch."), (&keys["girth"], "girth.")]
    {
        let properties = table["properties"].as_object().unwrap();
        assert_eq!(offered(&format!("{prefix}qqq = 1")), properties.keys().cloned().collect());
        for (key, property) in properties.iter().filter(|(key, it)| it["enum"][0].is_string() && *key != "kind") {
            let words = property["enum"].as_array().unwrap().iter().map(|word| word.as_str().unwrap().to_owned());
            assert_eq!(offered(&format!("{prefix}{key} = 'qqq'")), words.collect());
        }
    }
    assert!(keys.as_object().unwrap().values().all(|key| key["description"].is_string()));
    assert!(!schema.to_string().contains("\"null\""), "TOML has none");
    for key in ["length", "triangles", "occlusion_reach", "draw"] {
        let is_taken = |value: f64| {
            let text = format!("source = 'a.glb'\nkind = 'bow'\n{key} = {value}");
            haft_forge::Spec::parse(&text, "a.haft.toml".as_ref()).is_ok()
        };
        let [least, most] = ["minimum", "maximum"].map(|end| keys[key][end].as_f64().unwrap());
        assert_eq!([least - 1.0, least, most, most + 1.0].map(is_taken), [false, true, true, false], "{key}");
    }
    assert_eq!(keys["kind"]["enum"], serde_json::json!(haft_core::Kind::ALL));
    assert_eq!(
        keys["stow"]["properties"]["slot"]["enum"],
        Value::from_iter(haft_core::Slot::ALL.iter().map(|it| it.name()))
    );
}

#[test]
fn the_manuals_specs_are_read_without_error() {
    for page in ["README.md", "docs/spec.md", "docs/art.md", "docs/bows.md", "docs/parts.md", "docs/stowing.md"] {
        let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
        for snippet in text.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let (folder, head) = (workshop(), "source = 'hammer.obj'\nkind = 'hafted'\n");
            let spec = if snippet.contains("[budgets") {
                fs::write(folder.path().join("set/haft.toml"), snippet).unwrap();
                head.to_owned()
            } else {
                head.repeat(usize::from(!snippet.trim_start().starts_with("source ="))) + snippet
            };
            haft_forge::Spec::parse(&spec, &folder.path().join("set/a.haft.toml")).unwrap();
        }
    }
}
