//! A shield's face, top and handle.

mod board;
mod face;
mod grip;
mod top;

pub use self::grip::grip;
use super::axes::Axes;
use super::cloud::Cloud;
use super::readings::Readings;

pub fn readings(cloud: &Cloud) -> Readings {
    let [length, _, thin] = cloud.principal_axes();
    let face = cloud.flat_side(thin);
    let (tip, evidence) = top::find(cloud, Axes::new(length.reject_from(face).normalize_or(length), face));
    let either_face = Readings::only(Axes::new(tip, face)).or_side_reversed(face::evidence(cloud, tip, face));
    match evidence {
        Some(evidence) => either_face.or_tip_reversed(evidence),
        None => either_face,
    }
}
