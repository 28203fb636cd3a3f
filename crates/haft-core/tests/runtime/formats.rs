//! Files of each released format open whole. Those in `version_1` use every key of theirs, and are never edited.

use haft_core::viewmodel::ViewmodelPose;
use haft_core::{Catalogue, RigFile};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Whether all that was `saved` is still said, whatever has been added since.
fn is_within(saved: &Value, now: &Value) -> bool {
    match (saved, now) {
        (Value::Object(saved), _) => saved.iter().all(|(key, value)| is_within(value, &now[key])),
        (Value::Array(saved), Value::Array(now)) => {
            saved.len() == now.len() && saved.iter().zip(now).all(|(saved, now)| is_within(saved, now))
        }
        (Value::Number(_), Value::Number(_)) => saved.as_f64().unwrap() as f32 == now.as_f64().unwrap() as f32,
        _ => saved == now,
    }
}

#[track_caller]
fn assert_opens_whole<T: Serialize + DeserializeOwned>(saved: Value) {
    let now = serde_json::to_value(T::deserialize(&saved).unwrap()).unwrap();
    assert!(is_within(&saved, &now), "{now:#}");
}

fn catalogue() -> Value {
    serde_json::from_str(include_str!("version_1/catalogue.json")).unwrap()
}

#[test]
fn version_1_opens_whole() {
    // A sockets file is one of a catalogue's items.
    assert_opens_whole::<Catalogue>(catalogue());
    assert_opens_whole::<RigFile>(toml::from_str(include_str!("version_1/hero.rig.toml")).unwrap());
    assert_opens_whole::<ViewmodelPose>(toml::from_str(include_str!("version_1/pistol.pose.toml")).unwrap());
}

#[test]
fn a_catalogue_with_new_keys_anywhere_still_opens() {
    fn add_keys(value: &mut Value) {
        match value {
            Value::Array(values) => values.iter_mut().for_each(add_keys),
            Value::Object(fields) => {
                fields.iter_mut().filter(|(key, _)| *key != "sockets").for_each(|(_, value)| add_keys(value));
                fields.insert("new".into(), true.into());
            }
            _ => {}
        }
    }
    let mut later = catalogue();
    add_keys(&mut later);
    assert_eq!(serde_json::from_value::<Catalogue>(later).unwrap(), serde_json::from_value(catalogue()).unwrap());
}
