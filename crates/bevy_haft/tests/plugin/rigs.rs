//! Folders of assets that a test may change, and mannequins rigged in other ways.

use std::fs;
use std::path::Path;

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_haft::HaftPlugin;
use haft_forge::{Output, Spec};
use haft_io::{Bone, Character, Glb};

use crate::game::{DEMO, Game, Mode};

#[derive(Deref)]
pub struct Copied(tempfile::TempDir);

impl Copied {
    /// The built items and the human.
    pub fn of_demo() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for item in Output::new(DEMO.join("items")).item_folders().unwrap() {
            let copy = folder.path().join("items").join(item.file_name().unwrap());
            fs::create_dir_all(&copy).unwrap();
            fs::read_dir(item)
                .unwrap()
                .flatten()
                .for_each(|file| _ = fs::copy(file.path(), copy.join(file.file_name())).unwrap());
        }
        for file in ["human.glb", "items/catalogue.json"] {
            fs::copy(DEMO.join(file), folder.path().join(file)).unwrap();
        }
        Self(folder)
    }

    pub fn game(&self, mode: Mode) -> Game {
        Game::with(self.path(), mode, HaftPlugin::with_catalogue("items/catalogue.json"))
    }

    /// Builds a sample again, with some of its keys changed.
    pub fn build(&self, name: &str, keys: &str) {
        let path = DEMO.join(format!("sources/{name}.haft.toml"));
        let mut table: toml::Table = fs::read_to_string(&path).unwrap().parse().unwrap();
        table.extend("triangles = 2000\ntexture = 64".parse::<toml::Table>().unwrap());
        table.extend(keys.parse::<toml::Table>().unwrap());
        let output = Output::new(self.path().join("items"));
        output.update(&Spec::parse(&table.to_string(), &path).unwrap()).unwrap();
        output.write_catalogue().unwrap();
    }
}

/// Changes the JSON of a GLB, and its binary chunk.
pub fn amend(path: &Path, change: impl FnOnce(&mut serde_json::Value, &mut [u8])) {
    let bytes = fs::read(path).unwrap();
    let mut glb = gltf::Glb::from_slice(&bytes).unwrap();
    let mut document = serde_json::from_slice(&glb.json).unwrap();
    change(&mut document, glb.bin.as_mut().unwrap().to_mut());
    glb.json = serde_json::to_vec(&document).unwrap().into();
    fs::write(path, glb.to_vec().unwrap()).unwrap();
}

/// Saves the human at `size` times its own, with each bone's axes changed in place by `axes`.
pub fn rerigged(path: &Path, mut axes: impl FnMut(&str) -> Affine3A, size: f32) {
    let Character { mut model, joints, .. } = Character::read(&DEMO.join("human.glb")).unwrap();
    for joint in joints {
        let parent = joint.parent.map_or(Vec3::ZERO, |parent| model.bones[parent].model_from_bone.translation.into());
        let mut bone = Bone::new(&joint.name, joint.parent, parent + joint.reference.translation * size);
        bone.model_from_bone *= axes(&joint.name);
        model.bones.push(bone);
    }
    model.parts.iter_mut().for_each(|part| part.transform(Affine3A::from_scale(Vec3::splat(size))));
    fs::write(path, Glb::new("Body", &model).into_bytes()).unwrap();
}
