//! Tells a spear or a halberd from a staff to walk with.

use super::cloud::Cloud;
use super::profile::{Profile, SLICES};

/// Metres. Nothing shorter needs two hands: it is a javelin or a sceptre.
const SHORTEST: f32 = 1.3;
/// Metres. Anything longer needs them, whatever its head is like.
const LONGEST_STAFF: f32 = 2.2;
/// The share of the length above which a blade is looked for.
const HEAD: f32 = 0.7;
/// The cosine from X within which surface is one of a blade's flats. A round bar has under a third of its surface there.
const FLAT: f32 = 0.9;
/// The share of a slice's surface that is flats where it cuts a blade. A square bar has a half.
const MOSTLY_FLAT: f32 = 0.6;
/// Metres of the length that a blade covers at least. A medallion covers less.
const SHORTEST_BLADE: f32 = 0.08;

/// `cloud` and `profile` are in the item frame, in which a blade's flats face along X.
pub fn is_polearm(cloud: &Cloud, profile: &Profile) -> bool {
    profile.length > LONGEST_STAFF || (profile.length >= SHORTEST && blade_length(cloud, profile) >= SHORTEST_BLADE)
}

/// Metres of the head that are mostly flats.
fn blade_length(cloud: &Cloud, profile: &Profile) -> f32 {
    let pitch = profile.length / SLICES as f32;
    let (mut points, mut on_flats) = ([0.0; SLICES], [0.0; SLICES]);
    for point in &cloud.0 {
        let slice = (((point.at.y - profile.bottom) / pitch) as usize).min(SLICES - 1);
        points[slice] += 1.0;
        on_flats[slice] += f32::from(point.normal.x.abs() > FLAT && !point.glows);
    }
    let head = (HEAD * SLICES as f32) as usize..SLICES;
    head.filter(|&slice| on_flats[slice] > MOSTLY_FLAT * points[slice]).count() as f32 * pitch
}
