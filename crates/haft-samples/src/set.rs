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

const SOURCES: [Source; 11] = [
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
];

const SPECS: [(&str, &str); 10] = [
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
];

/// Writes a sword, an axe, a bow with its arrow and quiver, a staff, a tome, a pistol, a rifle, a halberd and a
/// shield, with their specs.
///
/// Like real sources, the models are dense, lie at odd angles away from the origin, and disagree about units.
/// The folder is made if it is missing, and files of the same names are replaced. Every call writes the same bytes.
pub fn write_set(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    SPECS.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    SOURCES.par_iter().try_for_each(|source| {
        let glb = Glb::new(source.name, &source.model());
        fs::write(folder.join(source.name).with_extension("glb"), glb.into_bytes())
    })
}

impl Source {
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
            assert!((80_000..620_000).contains(&triangles), "{name} has {triangles} triangles");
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
