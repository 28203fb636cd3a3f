//! Which way up a prop stands, and how a hand takes it: by a handle, by its body, in a pinch, or hanging.

mod opening;
mod standing;

use glam::Vec3;
use haft_core::{Grip, GripForm, Item, Kind};

use self::opening::{Opening, Site};
pub use self::standing::readings;
use self::standing::{Build, build};
use super::cloud::Cloud;
use super::doubts::WIDEST_BODY;
use super::handle::{self, HAND_WIDTH};
use super::profile::{Profile, Slice, median_centre};
use crate::geometry::mesh::bounds;
use crate::geometry::numbers::{bell, best_by, median};
use crate::spec::{PropHold, words_in};

/// Metres. Something shorter and thinner than this is lost in a fist.
const PINCHED: [f32; 2] = [0.095, 0.025];
/// Metres across and along an opening that takes four fingers.
const FINGER_ROOM: [f32; 2] = [0.026, 0.068];
/// Metres across what a hand closes on with ease.
const EASY_BODY: f32 = 0.075;
/// Metres by which a body may be wider than is easy, before it scores about a third.
const WIDTH_LATITUDE: f32 = 0.025;
/// A share of the height: where a body is best held, and how far from there it scores about a third.
const BODY_PLACE: [f32; 2] = [0.45, 0.35];
/// Metres from the edge of something pinched to the middle of the pads.
const PINCH_DEPTH: f32 = 0.011;
/// Metres either side of an opening's middle over which its bar is measured.
const BAR_SPAN: f32 = 0.006;
/// Metres beyond an opening within which anything is its bar.
const THICKEST_BAR: f32 = 0.04;
/// What burns, and so is held upright though it has a tool's shape.
const FLAMES: [&str; 4] = ["torch", "candle", "brand", "taper"];

/// The `cloud` is upright, in metres.
pub fn grip(cloud: &Cloud, profile: &Profile, stated: Option<PropHold>) -> Option<Grip> {
    let (build, opening) = (build(cloud), opening::find(cloud));
    let body = round_body(profile, None);
    let [low, high] = bounds(cloud.places());
    let is_small = (high - low).max_element() < PINCHED[0] && (high - low).min_element() < PINCHED[1];
    let is_too_wide = body.thickness.max(body.depth) > WIDEST_BODY;
    let has_room = |size: glam::Vec2| size.x > FINGER_ROOM[0] && size.y > FINGER_ROOM[1];
    let suggested = match opening {
        _ if is_small => PropHold::Pinch,
        _ if build == Build::Slender => PropHold::Handle,
        Some(Opening { site: Site::Top, .. }) if build == Build::Stout || is_too_wide => PropHold::Hanging,
        Some(it) if has_room(it.size()) || is_too_wide => PropHold::Handle,
        _ => PropHold::Body,
    };
    let at = |site: Site| opening.filter(|it| it.site == site && build != Build::Slender);
    match stated.unwrap_or(suggested) {
        PropHold::Body => Some(body),
        PropHold::Pinch => Some(pinch(cloud, low.y)),
        PropHold::Hanging => Some(bail(cloud, at(Site::Top), high.y)),
        PropHold::Handle => match at(Site::Side) {
            Some(opening) => Some(side_handle(cloud, opening)),
            None => handle::on_shaft(profile, &handle::LOW_ON_THE_HAFT),
        },
    }
}

/// A vessel is, and so is whatever burns. The `cloud` is in the item frame.
pub fn is_upright(cloud: &Cloud, item: &Item) -> bool {
    let is_lit = || {
        let is_named_so = words_in(&item.name).iter().any(|word| FLAMES.iter().any(|flame| word.ends_with(flame)));
        is_named_so || cloud.0.iter().any(|point| point.glows && point.at.y > HAND_WIDTH)
    };
    let is_in_fist = item.kind == Kind::Prop && matches!(item.grips[0].form, GripForm::Handle | GripForm::Body);
    is_in_fist && (build(cloud) != Build::Slender || is_lit())
}

/// At a `height`, or else where it is near the middle and slim enough.
pub fn round_body(profile: &Profile, height: Option<f32>) -> Grip {
    let under_hand =
        |height: f32| profile.slices.iter().filter(move |it| (it.height - height).abs() <= HAND_WIDTH / 2.0);
    let size = |height: f32| [0, 1].map(|axis| median(under_hand(height).map(|it| it.core.size[axis])).unwrap_or(0.0));
    let score = |slice: &&Slice| {
        let excess = (size(slice.height)[0].max(size(slice.height)[1]) - EASY_BODY).max(0.0);
        // A hand that is partly off the end has less to hold.
        let covered = under_hand(slice.height).count() as f32;
        covered * bell(slice.along - BODY_PLACE[0], BODY_PLACE[1]) / (1.0 + (excess / WIDTH_LATITUDE).powi(2))
    };
    let height = height.or(best_by(&profile.slices, score).map(|slice| slice.height)).unwrap_or(0.0);
    let [thickness, depth] = size(height);
    let mut grip = Grip::new(thickness, depth, HAND_WIDTH.min(profile.length));
    (grip.point, grip.form) = (median_centre(under_hand(height)).with_y(height), GripForm::Body);
    grip
}

/// By its lower end, so that its top runs on from the fingers.
fn pinch(cloud: &Cloud, bottom: f32) -> Grip {
    let [low, high] = bounds(cloud.places().filter(|at| at.y < bottom + 2.0 * PINCH_DEPTH));
    let mut grip = Grip::new(high.x - low.x, high.y - low.y, high.z - low.z);
    (grip.point, grip.axis, grip.form) = (low.midpoint(high), Vec3::NEG_Z, GripForm::Pinch);
    grip
}

/// The bar over an opening, or else the very top.
fn bail(cloud: &Cloud, opening: Option<Opening>, top: f32) -> Grip {
    let is_in_bar = |at: &Vec3| match opening {
        Some(it) => (at.z - it.middle().x).abs() < BAR_SPAN && at.y > it.high.y - BAR_SPAN,
        None => at.y > top - 2.0 * BAR_SPAN,
    };
    let [low, high] = bounds(cloud.places().filter(is_in_bar));
    let mut grip = Grip::new(high.x - low.x, high.y - low.y, opening.map_or(high.z - low.z, |it| it.size().x));
    (grip.point, grip.axis, grip.form) = (low.midpoint(high), Vec3::Z, GripForm::Bail);
    grip
}

/// The bar on the far side of an opening from the body.
fn side_handle(cloud: &Cloud, opening: Opening) -> Grip {
    let (middle, half_size) = (opening.middle(), opening.size() / 2.0);
    let outwards = (middle.x - cloud.centre().z).signum();
    let is_in_bar = |at: &Vec3| {
        let beyond = (at.z - middle.x) * outwards;
        (at.y - middle.y).abs() < BAR_SPAN && (0.0..half_size.x + THICKEST_BAR).contains(&beyond)
    };
    let [low, high] = bounds(cloud.places().filter(is_in_bar));
    let mut grip = Grip::new(high.x - low.x, high.z - low.z, 2.0 * half_size.y);
    grip.point = low.midpoint(high);
    grip
}
