//! Finds a model's axes, size and grip from its shape and colour, and says what is not sure. A spec may overrule any.
//!
//! The kind's rule gives rival [`Readings`] of the shape, and [`Hints`] are added to their odds. The model is stood
//! [`Upright`] on the best, where its grips are found. A close call becomes a [`Question`].

mod attachment;
mod axes;
pub mod bow;
pub mod cloud;
mod doubts;
mod gun;
pub mod handle;
mod hints;
pub mod kind;
mod mirror;
mod placing;
mod polearm;
pub mod profile;
pub mod prop;
mod readings;
pub mod second;
pub mod section;
mod shaft;
mod shield;
mod signs;
pub mod sockets;
mod tome;

use glam::{Affine3A, Vec3};
use haft_core::{Doubt, Grip, Kind};

use self::axes::Axes;
use self::cloud::Cloud;
use self::doubts::{Question, Setting, Stated, too_wide};
pub use self::gun::fittings;
use self::hints::Hints;
use self::placing::{Found, Upright};
use self::profile::Profile;
use self::readings::Readings;
use crate::geometry::source::Source;
use crate::spec::{Size, Spec};

pub struct Measured {
    pub item_from_source: Affine3A,
    /// In the item frame, so the first is at the origin.
    pub grips: Vec<Grip>,
    /// In the item frame.
    pub cloud: Cloud,
    /// What the grip was found from, in the item frame, along the kind's length axis.
    pub profile: Profile,
    pub doubts: Vec<Doubt>,
    /// In the source's units.
    pub filed_length: f32,
    /// For each rival of each doubt, the frame that it would give.
    pub item_from_rivals: Vec<Affine3A>,
    /// The doubts in words, and whatever else is amiss.
    pub warnings: Vec<String>,
}

pub fn measure(source: &Source, spec: &Spec) -> Measured {
    let cloud = Cloud::of(source);
    let filed_length = cloud.extent(cloud.principal_axes()[0]);
    let of_length = Question::of_length(filed_length, spec.kind).filter(|_| spec.size().is_none());
    let usual = of_length.is_some().then_some(Size::Length(spec.kind.habits().usual_length));
    let size = spec.size().or(usual).unwrap_or(Size::Scale(1.0));
    let length = size.scale_for(filed_length) * filed_length;
    let readings = read(source, spec, &cloud, filed_length, length);

    let stand = |Stated { tip, side, grip }| {
        let axes = readings.allowed_by(tip, side).best().overruled(tip, side);
        let upright = Upright::new(spec, &source.shape, &cloud, axes, size);
        let found = upright.main_grip(grip);
        (axes, upright, found)
    };
    let stated = Stated { tip: spec.tip, side: spec.side, grip: spec.grip };
    let (axes, upright, found) = stand(stated);
    let of_grip = question_grip(&upright, found.as_ref()).filter(|_| spec.grip.is_none());
    let handle = found.as_ref().filter(|_| spec.kind == Kind::Hafted).map(|it| axes.source_from_item() * it.grip.axis);
    let of_axes = question_axes(&readings, stated, axes, handle);
    let questions = Vec::from_iter(of_length.into_iter().chain(of_axes).chain(of_grip));

    let rival_from_source = |setting: Setting| {
        let (_, upright, found) = stand(stated.with(setting));
        Affine3A::from_translation(-found.map_or(Vec3::ZERO, |it| it.grip.point)) * upright.upright_from_source
    };
    let rivals = questions.iter().flat_map(|question| question.rivals.iter().copied());

    let main = found.map_or_else(|| upright.middle_grip(), |found| found.grip);
    let doubts = Vec::from_iter(questions.iter().map(Question::doubt));
    let stated_too_wide = spec.grip.and(too_wide(&main));
    let advice = stated_too_wide.map(|why| format!("at the grip {why}. Set `length`, or `exclude` what crosses it."));

    let item_from_upright = Affine3A::from_translation(-main.point);
    let mut grips = Vec::from_iter([main].into_iter().chain(spec.second_grip.and_then(|it| upright.second_grip(it))));
    grips.iter_mut().for_each(|grip| grip.point = item_from_upright.transform_point3(grip.point));
    let cloud = upright.cloud.moved(item_from_upright);
    let item_from_source = item_from_upright * upright.upright_from_source;
    Measured {
        item_from_source,
        item_from_rivals: rivals.map(|rival| item_from_source * rival_from_source(rival).inverse()).collect(),
        grips,
        profile: profile(&cloud, spec.kind),
        cloud,
        warnings: doubts.iter().map(Doubt::to_string).chain(advice).chain(odd_scale(spec, length)).collect(),
        filed_length,
        doubts,
    }
}

/// A set's one scale may not suit a model that came from elsewhere.
fn odd_scale(spec: &Spec, length: f32) -> Option<String> {
    let (Some(Size::Scale(scale)), [least, most]) = (spec.size(), spec.kind.habits().believable_length) else {
        return None;
    };
    let warning =
        format!("`scale = {scale}` makes this {} {length:.3} m long. If that is wrong, set `length`.", spec.kind);
    (!(least..=most).contains(&length)).then_some(warning)
}

/// The rules see every model at its kind's usual size, so that `length` is at most a hint.
fn read(source: &Source, spec: &Spec, cloud: &Cloud, filed_length: f32, length: f32) -> Readings {
    let scale = Affine3A::from_scale(Vec3::splat(spec.kind.habits().usual_length / filed_length));
    let usual_from_source = scale * Affine3A::from_translation(-cloud.centre());
    let usual = &cloud.moved(usual_from_source);
    let by_shape = match spec.kind {
        Kind::Blade => shaft::blade(usual),
        Kind::Staff => shaft::staff(usual),
        Kind::Arrow => shaft::arrow(usual),
        Kind::Quiver => shaft::quiver(usual),
        Kind::Bow => bow::readings(usual),
        Kind::Tome => tome::readings(usual),
        Kind::Gun => gun::readings(usual),
        Kind::Shield => shield::readings(usual),
        Kind::Prop => prop::readings(usual, length),
        Kind::Scope | Kind::Suppressor | Kind::Foregrip => attachment::readings(spec.kind, usual),
        _ => shaft::hafted(usual, length),
    };
    let hints = Hints::new(source, spec, usual, usual_from_source);
    by_shape.hinted(|axes| hints.odds(axes))
}

/// `handle` is the line in the source that the tip should follow, if there is one.
fn question_axes(
    readings: &Readings,
    stated: Stated,
    taken: Axes,
    handle: Option<Vec3>,
) -> impl Iterator<Item = Question> {
    let allowed = readings.allowed_by(stated.tip, stated.side);
    let of_tip = allowed.rivalry(|axes| axes.tip).filter(|_| stated.tip.is_none());
    let of_side = allowed.rivalry(|axes| axes.side).filter(|_| stated.side.is_none());
    let of_tip = of_tip.map(|rivalry| Question::of_axis(Setting::Tip, taken.tip, rivalry));
    let of_tip = of_tip.or_else(|| Question::of_slant(taken.tip, handle.filter(|_| stated.tip.is_none())?));
    of_tip.into_iter().chain(of_side.map(|rivalry| Question::of_axis(Setting::Side, taken.side, rivalry)))
}

fn question_grip(upright: &Upright, found: Option<&Found>) -> Option<Question> {
    let Some(Found { grip, rival }) = found else { return Some(Question::of_no_grip(upright.share_of(Vec3::ZERO))) };
    Question::of_grip(grip, upright.share_of(grip.point), rival.map(|point| upright.share_of(point)))
}

/// Along the kind's length axis, and without a bow's string.
pub fn profile(upright: &Cloud, kind: Kind) -> Profile {
    match kind {
        Kind::Bow => bow::stave(upright),
        _ if kind.length_axis() == Vec3::Z => gun::profile(upright),
        _ => Profile::of(upright),
    }
}
