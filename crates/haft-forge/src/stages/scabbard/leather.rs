//! A plain scabbard or holster: a leather tube round the room that its blade needs, with a band at each end.

use glam::{Vec2, Vec3};
use haft_io::{Material, Model, Part};

use super::Blade;
use super::way_out::{Reaches, SIDES, STATIONS, direction, room_for};

/// Metres from the blade to the lining, through the leather, and by which a band stands proud of that.
const CLEARANCE: f32 = 0.001;
const WALL: f32 = 0.0025;
const BAND: f32 = 0.001;
/// Metres beyond the tip: to the end of the lining, and to the end of the chape.
const PAST_TIP: [f32; 2] = [0.002, 0.009];
/// Metres of the throat's band, and of the chape's. Each is at most a fifth of the length.
const BANDS: [f32; 2] = [0.045, 0.07];
/// Passes that fill each hollow in the outline, as stiff leather bridges a step in what it covers.
const STIFFNESS: usize = 12;
/// Linear colour, roughness and metalness.
const LEATHER: ([f32; 3], f32, f32) = ([0.055, 0.024, 0.012], 0.62, 0.0);
const BRASS: ([f32; 3], f32, f32) = ([0.78, 0.56, 0.22], 0.38, 1.0);
const DARK_LEATHER: ([f32; 3], f32, f32) = ([0.02, 0.012, 0.008], 0.7, 0.0);

/// An outline round the blade, at a height.
#[derive(Clone, Copy)]
struct Ring {
    height: f32,
    reaches: Reaches,
}

impl Ring {
    fn grown(self, metres: f32) -> Self {
        Self { reaches: self.reaches.map(|reach| reach + metres), ..self }
    }

    fn at(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Where one side meets the next.
    fn corner(&self, side: usize) -> Vec3 {
        let next = (side + 1) % SIDES;
        let (own, other) = (direction(side), direction(next));
        let corner = (own.perp() * self.reaches[next] - other.perp() * self.reaches[side]) / own.perp_dot(other);
        Vec3::new(corner.x, self.height, corner.y)
    }

    /// Shrunk towards its middle.
    fn narrowed(self, share: f32) -> Self {
        let middle = (0..SIDES).map(|side| direction(side) * self.reaches[side]).sum::<Vec2>() * 2.0 / SIDES as f32;
        let reach = |side| middle.dot(direction(side)) * (1.0 - share) + self.reaches[side] * share;
        Self { reaches: std::array::from_fn(reach), ..self }
    }
}

/// In the frame of the blade's profile.
pub fn made_for(blade: &Blade) -> Model {
    let (lining, tip) = (lining(blade), blade.span[1]);
    let (mouth, end) = (lining[0], lining[STATIONS]);
    let outside = |rings: &[Ring], proud: f32| Vec::from_iter(rings.iter().map(|ring| ring.grown(WALL + proud)));
    let [throat, chape] =
        BANDS.map(|metres| ((metres / (tip - mouth.height) * STATIONS as f32).round() as usize).clamp(1, STATIONS / 5));
    let (neck, foot) = (lining[throat], lining[STATIONS - chape]);

    let floor = [end.at(tip + PAST_TIP[0]).narrowed(0.0), end.at(tip + PAST_TIP[0])];
    let inside = Vec::from_iter(floor.into_iter().chain(lining.iter().rev().copied()));
    let leather = [inside, outside(&lining[throat..=STATIONS - chape], 0.0)];
    let outer_end = end.grown(WALL + BAND);
    let cap = [(0.5, 0.9), (0.85, 0.6), (1.0, 0.0)]
        .map(|(along, width)| outer_end.at(tip + along * PAST_TIP[1]).narrowed(width));
    let bands = [
        vec![mouth, mouth.grown(WALL + BAND)],
        outside(&lining[..=throat], BAND),
        vec![neck.grown(WALL + BAND), neck.grown(WALL)],
        vec![foot.grown(WALL), foot.grown(WALL + BAND)],
        [outside(&lining[STATIONS - chape..], BAND), cap.to_vec()].concat(),
    ];

    let parts = leather.iter().map(|rings| skinned(rings, 0)).chain(bands.iter().map(|rings| skinned(rings, 1)));
    let finishes = [("leather", LEATHER), ("bands", if blade.is_gun { DARK_LEATHER } else { BRASS })];
    let materials = finishes.map(|(name, (colour, roughness, metalness))| {
        let mut material = Material::plain(colour.into(), roughness, metalness);
        (material.name, material.double_sided) = (name.to_owned(), false);
        material
    });
    Model::new(parts.collect(), materials.into())
}

/// A ring at each end of each station, from the mouth in.
fn lining(blade: &Blade) -> Vec<Ring> {
    let [mouth, tip] = blade.span;
    let room = room_for(&blade.points, &blade.sheath, blade.span);
    let ring = |index: usize| {
        let [before, after] = [index.saturating_sub(1), index.min(STATIONS - 1)].map(|station| room[station]);
        let reaches = std::array::from_fn(|side| before[side].max(after[side]) + CLEARANCE);
        Ring { height: mouth + (tip - mouth) * index as f32 / STATIONS as f32, reaches }
    };
    let mut rings = Vec::from_iter((0..=STATIONS).map(ring));
    for index in (0..STIFFNESS).flat_map(|_| 1..STATIONS) {
        let [before, own, after] = [index - 1, index, index + 1].map(|index| rings[index].reaches);
        rings[index].reaches = std::array::from_fn(|side| own[side].max(before[side].midpoint(after[side])));
    }
    rings
}

/// It faces outwards where its rings go further in, and back towards the hand where they widen.
fn skinned(rings: &[Ring], material: usize) -> Part {
    let positions = rings.iter().flat_map(|ring| (0..SIDES).map(|side| ring.corner(side))).collect();
    let quad = |index: usize| {
        let beside = index - index % SIDES + (index + 1) % SIDES;
        let [a, b, c, d] = [index, index + SIDES, beside + SIDES, beside].map(|vertex| vertex as u32);
        [[a, b, c], [a, c, d]]
    };
    let mut part = Part::new(positions, (0..SIDES * (rings.len() - 1)).flat_map(quad).collect());
    part.material = material;
    part
}
