//! The sample set as a folder of sources and specs.

use std::path::Path;
use std::{fs, io};

use glam::{Affine3A, EulerRot, Quat, Vec3};
use haft_io::{Glb, Model};
use rayon::prelude::*;

use crate::kit::Piece;
use crate::weapons;

// The units that sources come in, each in millimetres.
const METRE: f32 = 1000.0;
const INCH: f32 = 25.4;
const CENTIMETRE: f32 = 10.0;
const MILLIMETRE: f32 = 1.0;

/// A weapon, and the careless way in which it is saved.
struct Source {
    name: &'static str,
    make: fn() -> Piece,
    unit: f32,
    /// Degrees about X, Y and Z.
    tilt: [f32; 3],
}

const SOURCES: [Source; 20] = [
    Source { name: "sword", make: weapons::sword, unit: CENTIMETRE, tilt: [62.0, 20.0, -38.0] },
    Source { name: "axe", make: weapons::axe, unit: INCH, tilt: [-70.0, 15.0, 125.0] },
    Source { name: "bow", make: weapons::bow, unit: METRE, tilt: [35.0, -50.0, 48.0] },
    Source { name: "bow_arrow", make: weapons::arrow, unit: CENTIMETRE, tilt: [110.0, 25.0, 33.0] },
    Source { name: "bow_quiver", make: weapons::quiver, unit: MILLIMETRE, tilt: [-48.0, 70.0, -20.0] },
    Source { name: "staff", make: weapons::staff, unit: METRE, tilt: [24.0, 40.0, -127.0] },
    Source { name: "tome", make: weapons::tome, unit: INCH, tilt: [-65.0, 12.0, 31.0] },
    Source { name: "pistol", make: weapons::pistol, unit: MILLIMETRE, tilt: [75.0, -28.0, 140.0] },
    Source { name: "rifle", make: weapons::rifle, unit: CENTIMETRE, tilt: [-40.0, 55.0, 18.0] },
    Source { name: "halberd", make: weapons::halberd, unit: INCH, tilt: [52.0, -18.0, 104.0] },
    Source { name: "shield", make: weapons::shield, unit: MILLIMETRE, tilt: [-72.0, 33.0, -24.0] },
    Source { name: "handgun", make: weapons::handgun, unit: MILLIMETRE, tilt: [20.0, -35.0, 50.0] },
    Source { name: "carbine", make: weapons::carbine, unit: CENTIMETRE, tilt: [-25.0, 40.0, 15.0] },
    Source { name: "scope", make: weapons::scope, unit: MILLIMETRE, tilt: [15.0, 30.0, -10.0] },
    Source { name: "suppressor", make: weapons::suppressor, unit: MILLIMETRE, tilt: [40.0, -20.0, 25.0] },
    Source { name: "foregrip", make: weapons::foregrip, unit: MILLIMETRE, tilt: [-30.0, 20.0, 35.0] },
    Source { name: "flail", make: weapons::flail, unit: INCH, tilt: [35.0, 10.0, -60.0] },
    Source { name: "torch", make: weapons::torch, unit: METRE, tilt: [-40.0, 25.0, 70.0] },
    Source { name: "mug", make: weapons::mug, unit: CENTIMETRE, tilt: [20.0, 50.0, -15.0] },
    Source { name: "lantern", make: weapons::lantern, unit: CENTIMETRE, tilt: [-18.0, 35.0, 22.0] },
];

const SPECS: [(&str, &str); 19] = [
    ("haft.toml", include_str!("../specs/haft.toml")),
    ("sword.haft.toml", include_str!("../specs/sword.haft.toml")),
    ("axe.haft.toml", include_str!("../specs/axe.haft.toml")),
    ("bow.haft.toml", include_str!("../specs/bow.haft.toml")),
    ("staff.haft.toml", include_str!("../specs/staff.haft.toml")),
    ("tome.haft.toml", include_str!("../specs/tome.haft.toml")),
    ("pistol.haft.toml", include_str!("../specs/pistol.haft.toml")),
    ("rifle.haft.toml", include_str!("../specs/rifle.haft.toml")),
    ("halberd.haft.toml", include_str!("../specs/halberd.haft.toml")),
    ("shield.haft.toml", include_str!("../specs/shield.haft.toml")),
    ("handgun.haft.toml", include_str!("../specs/handgun.haft.toml")),
    ("carbine.haft.toml", include_str!("../specs/carbine.haft.toml")),
    ("scope.haft.toml", include_str!("../specs/scope.haft.toml")),
    ("suppressor.haft.toml", include_str!("../specs/suppressor.haft.toml")),
    ("foregrip.haft.toml", include_str!("../specs/foregrip.haft.toml")),
    ("flail.haft.toml", include_str!("../specs/flail.haft.toml")),
    ("torch.haft.toml", include_str!("../specs/torch.haft.toml")),
    ("mug.haft.toml", include_str!("../specs/mug.haft.toml")),
    ("lantern.haft.toml", include_str!("../specs/lantern.haft.toml")),
];

/// Writes the sample weapons, attachments and props, with their specs.
///
/// Like real sources, the models are dense, lie at odd angles away from the origin, and disagree about units.
/// The folder is made if it is missing, and files of the same names are replaced. Every call writes the same bytes.
pub fn write_set(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    SPECS.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    SOURCES
        .par_iter()
        .try_for_each(|source| fs::write(folder.join(source.name).with_extension("glb"), source.glb().into_bytes()))
}

impl Source {
    /// Each moving part is a node of its own.
    fn glb(&self) -> Glb {
        let model = self.model();
        let mut glb = Glb::unfurnished(&model, |_| None);
        for parts in model.parts.chunk_by(|a, b| a.names == b.names) {
            let name = parts[0].names.first().filter(|name| !name.is_empty()).map_or(self.name, String::as_str);
            let mesh = glb.store_mesh(name, parts);
            glb.place(name, Some(mesh), None, Affine3A::IDENTITY);
        }
        glb
    }

    fn model(&self) -> Model {
        let [x, y, z] = self.tilt.map(f32::to_radians);
        let source_from_drawing = Affine3A::from_scale(Vec3::splat(self.unit.recip()))
            * Affine3A::from_quat(Quat::from_euler(EulerRot::XYZ, x, y, z))
            * Affine3A::from_translation(Vec3::new(240.0, 130.0, -170.0));
        let mut model = (self.make)().into_model();
        model.parts.iter_mut().for_each(|part| part.transform(source_from_drawing));
        model
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_weapon_is_dense_closed_and_as_long_as_its_spec_says() {
        SOURCES.par_iter().for_each(|&Source { name, make, .. }| {
            let piece = make();
            assert!(piece.solids().all(|solid| solid.is_closed() && solid.volume() > 0.0), "{name}");

            let model = piece.into_model();
            let triangles = model.triangle_count();
            assert!((15_000..620_000).contains(&triangles), "{name} has {triangles} triangles");
            assert!(model.parts.iter().flat_map(|part| &part.normals).all(|normal| normal.is_normalized()), "{name}");

            let points = || model.parts.iter().flat_map(|part| part.positions.iter().copied());
            let drawn = (points().fold(Vec3::MIN, Vec3::max) - points().fold(Vec3::MAX, Vec3::min)).max_element();
            assert!((drawn / METRE / stated_length(name) - 1.0).abs() < 0.02, "{name} is {drawn} mm long");
        });
    }

    /// The first `length` after the source's name.
    fn stated_length(name: &str) -> f32 {
        let (_, rest) = SPECS.iter().find_map(|(_, text)| text.split_once(&format!("\"{name}.glb\""))).unwrap();
        rest.split_once("length = ").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }
}
