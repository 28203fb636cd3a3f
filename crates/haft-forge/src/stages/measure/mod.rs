//! Finds a model's axes, size and grip from its shape and colour. A spec may overrule any of them.

mod axes;
pub mod bow;
pub mod cloud;
mod gun;
pub mod handle;
mod polearm;
pub mod profile;
pub mod second;
pub mod section;
mod shaft;
mod shield;
mod signs;
pub mod sockets;
mod tome;

use glam::{Affine3A, Vec3};
use haft_core::{Grip, GripForm, Kind};

use self::axes::Axes;
use self::cloud::Cloud;
use self::profile::{Profile, median_centre};
use crate::geometry::mesh::{Mesh, at_corners, bounds};
use crate::geometry::numbers::{median, quantile};
use crate::geometry::source::Source;
use crate::geometry::trace::Tracer;
use crate::spec::{GripPlace, Spec};

/// Metres of an arrow, from its nock, that the fingers close round.
const NOCK_LENGTH: f32 = 0.02;
/// Metres either side of a quiver's middle over which its centre is taken, so that one strap does not move it.
const QUIVER_WAIST: f32 = 0.05;
/// Metres. A grip wider than this was probably found in the wrong place.
const WIDEST_GRIP: f32 = 0.1;
/// Metres either side of a given place along a gun in which its grip is looked for.
const GUN_BAND: f32 = 0.01;
/// The quantile of the heights there that is taken to be on the grip, which hangs below the rest.
const GUN_UNDERSIDE: f32 = 0.25;
/// Metres along a grip, either way, within which triangles are kept: a little more than its rays span.
const NEAR_GRIP: f32 = 1.1 * section::SPAN;

pub struct Measured {
    pub item_from_source: Affine3A,
    /// In the item frame, so the first is at the origin.
    pub grips: Vec<Grip>,
    /// In the item frame.
    pub cloud: Cloud,
    /// What the grip was found from, in the item frame, along the kind's length axis.
    pub profile: Profile,
    /// Each names the line of the spec that settles it.
    pub doubts: Vec<String>,
}

pub fn measure(source: &Source, spec: &Spec) -> Measured {
    let mut doubts = Vec::new();
    let cloud = Cloud::of(source);
    let filed_length = cloud.extent(cloud.principal_axes()[0]);
    let length = spec.length.or_else(|| usual_length_if_absurd(filed_length, spec.kind, &mut doubts));

    // The rules know how large a hand is, so they work in metres.
    let in_metres = Affine3A::from_scale(Vec3::splat(length.unwrap_or(filed_length) / filed_length));
    let centring = Affine3A::from_translation(-cloud.centre());
    let axes = find_axes(&cloud.moved(in_metres * centring), spec.kind).overruled(spec.tip, spec.side);
    doubts.extend(doubts_about(axes));

    let turn = Affine3A::from_mat3(axes.source_from_item().transpose()) * centring;
    let [low, high] = bounds(source.shape.positions.iter().map(|&position| turn.transform_point3(position)));
    let scale = length.map_or(1.0, |length| length / (high - low).max_element());
    let upright_from_source = Affine3A::from_scale(Vec3::splat(scale)) * turn;
    let upright = cloud.moved(upright_from_source);

    let slices = profile(&upright, spec.kind);
    let main = find_grip(&upright, &slices, upright_from_source, spec).unwrap_or_else(|| {
        doubts.push("no grip was found, so the middle was taken. Set `grip` to a share of the length.".to_owned());
        notional(&slices, Vec3::ZERO, handle::HAND_WIDTH)
    });
    let second = spec.second_grip.and_then(|place| second_grip(&slices, upright_from_source, spec.kind, place));
    let mut grips: Vec<_> = std::iter::once(main).chain(second).collect();
    for (grip, place) in grips.iter_mut().zip([spec.grip, spec.second_grip]) {
        if !matches!(place, Some(GripPlace::Point(_))) {
            section::centre(grip, &Tracer::new(&near_grip(&source.shape, upright_from_source, grip)));
        }
    }
    doubts.extend(doubt_about_size(&grips[0]));

    let item_from_upright = Affine3A::from_translation(-grips[0].point);
    grips.iter_mut().for_each(|grip| grip.point = item_from_upright.transform_point3(grip.point));
    let cloud = upright.moved(item_from_upright);
    Measured {
        item_from_source: item_from_upright * upright_from_source,
        grips,
        profile: profile(&cloud, spec.kind),
        cloud,
        doubts,
    }
}

fn doubt_about_size(grip: &Grip) -> Option<String> {
    let width = grip.thickness.max(grip.depth);
    (grip.form == GripForm::Handle && width > WIDEST_GRIP).then(|| {
        format!(
            "the grip is {:.0} mm across, too wide for a hand. Set `grip` or `length`, or `exclude` what crosses it.",
            1e3 * width
        )
    })
}

fn usual_length_if_absurd(filed_length: f32, kind: Kind, doubts: &mut Vec<String>) -> Option<f32> {
    let habits = kind.habits();
    let ([least, most], usual) = (habits.believable_length, habits.usual_length);
    if (least..=most).contains(&filed_length) {
        return None;
    }
    doubts.push(format!(
        "the file makes this {kind} {filed_length:.3} m long, so the usual size was taken. Set `length = {usual}`, or its true length."
    ));
    Some(usual)
}

fn find_axes(cloud: &Cloud, kind: Kind) -> Axes {
    match kind {
        Kind::Blade => shaft::blade(cloud),
        Kind::Staff => shaft::staff(cloud),
        Kind::Arrow => shaft::arrow(cloud),
        Kind::Quiver => shaft::quiver(cloud),
        Kind::Bow => bow::axes(cloud),
        Kind::Tome => tome::axes(cloud),
        Kind::Gun => gun::axes(cloud),
        Kind::Shield => shield::axes(cloud),
        _ => shaft::hafted(cloud),
    }
}

fn doubts_about(axes: Axes) -> impl Iterator<Item = String> {
    let doubts = [(axes.tip_is_doubtful, "tip", axes.tip), (axes.side_is_doubtful, "side", axes.side)];
    doubts.into_iter().filter(|doubt| doubt.0).map(|(_, key, taken)| {
        let [right, reversed] = [taken, -taken].map(crate::spec::nearest_axis_name);
        format!("the {key} is in doubt. Look at the proof, then set `{key} = \"{right}\"` if it is right or `{key} = \"{reversed}\"` if not.")
    })
}

/// Along the kind's length axis, and without a bow's string.
pub fn profile(upright: &Cloud, kind: Kind) -> Profile {
    match kind {
        Kind::Bow => bow::stave(upright),
        Kind::Gun => gun::profile(upright),
        _ => Profile::of(upright),
    }
}

fn find_grip(upright: &Cloud, profile: &Profile, upright_from_source: Affine3A, spec: &Spec) -> Option<Grip> {
    let measured = || match spec.kind {
        Kind::Blade => handle::on_hilt(profile),
        Kind::Staff => handle::on_shaft(profile, &handle::WALKING_HOLD),
        Kind::Bow => bow::grip(profile),
        Kind::Gun => gun::grip(upright),
        Kind::Tome => Some(tome::grip(upright)),
        Kind::Shield => Some(shield::grip(upright)),
        Kind::Arrow => {
            let nock = median_centre(profile.plain_slices().iter()).with_y(profile.bottom);
            Some(notional(profile, nock, NOCK_LENGTH))
        }
        Kind::Quiver => {
            let middle = profile.centre_near(profile.bottom + profile.length / 2.0, QUIVER_WAIST);
            Some(notional(profile, middle, profile.length))
        }
        _ => handle::on_shaft(profile, &handle::LOW_ON_THE_HAFT),
    };
    let Some(place) = spec.grip else { return measured() };
    let length_axis = spec.kind.length_axis();
    let (height, point) = locate(place, profile, upright_from_source, spec.kind);
    let mut grip = grip_at(upright, profile, spec.kind, height, point).or_else(measured)?;
    grip.point = point.unwrap_or(grip.point + length_axis * (height - grip.point.dot(length_axis)));
    Some(grip)
}

/// A place's height along the length axis, and its point if it is exact.
fn locate(place: GripPlace, profile: &Profile, upright_from_source: Affine3A, kind: Kind) -> (f32, Option<Vec3>) {
    match place {
        GripPlace::Along(share) => (profile.bottom + share * profile.length, None),
        GripPlace::Point(point_in_source) => {
            let point = upright_from_source.transform_point3(point_in_source);
            (point.dot(kind.length_axis()), Some(point))
        }
    }
}

/// Round the shaft, which on a gun is its fore-end.
fn second_grip(profile: &Profile, upright_from_source: Affine3A, kind: Kind, place: GripPlace) -> Option<Grip> {
    let (height, point) = locate(place, profile, upright_from_source, kind);
    let mut grip = handle::at(profile, (height - profile.bottom) / profile.length)?;
    let upright_from_profile = Profile::from_item(kind).inverse();
    grip.point = point.unwrap_or(upright_from_profile.transform_point3(grip.point));
    grip.axis = upright_from_profile.transform_vector3(grip.axis);
    Some(grip)
}

/// The grip that a hand finds at a given height along the length axis, for the kinds that are held round a handle.
fn grip_at(upright: &Cloud, profile: &Profile, kind: Kind, height: f32, point: Option<Vec3>) -> Option<Grip> {
    match kind {
        Kind::Tome | Kind::Shield | Kind::Arrow | Kind::Quiver => None,
        Kind::Gun => {
            let band = upright.places().filter(|at| (at.z - height).abs() < GUN_BAND);
            let low = quantile(band.map(|at| at.y), GUN_UNDERSIDE).map(|y| Vec3::new(0.0, y, height));
            gun::grip_near(upright, point.or(low)?)
        }
        _ => handle::at(profile, (height - profile.bottom) / profile.length),
    }
}

/// A grip that no fist closes on, as thick as the item's plain part.
fn notional(profile: &Profile, point: Vec3, length: f32) -> Grip {
    let plain = profile.plain_slices();
    let size = |axis: usize| median(plain.iter().map(|slice| slice.core.size[axis])).unwrap_or(0.0);
    let mut grip = Grip::new(size(0), size(1), length);
    (grip.point, grip.form) = (point, GripForm::Notional);
    grip
}

/// The triangles that rays across the grip could meet, upright.
fn near_grip(shape: &Mesh, upright_from_source: Affine3A, grip: &Grip) -> Mesh {
    let positions: Vec<_> =
        shape.positions.iter().map(|&position| upright_from_source.transform_point3(position)).collect();
    let is_near = |&corners: &[u32; 3]| {
        let along = Vec3::from(at_corners(&positions, corners).map(|corner| (corner - grip.point).dot(grip.axis)));
        along.min_element() < NEAR_GRIP && along.max_element() > -NEAR_GRIP
    };
    Mesh::compacted(&positions, shape.triangles.iter().copied().filter(is_near).collect()).0
}
