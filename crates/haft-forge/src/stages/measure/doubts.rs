//! Puts into words what was measured but is not sure.

use glam::Vec3;
use haft_core::{Doubt, Grip, GripForm, Kind};

use super::readings::Rivalry;
use crate::spec::{Direction, GripPlace, nearest_axis_name};

/// Metres. A grip wider than this was probably found in the wrong place.
const WIDEST_GRIP: f32 = 0.1;
/// Metres. A hand spans no wider a jar.
pub const WIDEST_BODY: f32 = 0.11;
/// The cosine, of about 25 degrees, within which a direction is called by the name of an axis.
const NEAR_AN_AXIS: f32 = 0.9;
/// Degrees. An axe's haft curves by less.
const PLAIN_SLANT: f32 = 12.0;

/// A line of a spec.
#[derive(Clone, Copy)]
pub enum Setting {
    Tip(Direction),
    Side(Direction),
    /// A share of the length.
    Grip(f32),
    /// Metres.
    Length(f32),
}

impl Setting {
    fn key(self) -> &'static str {
        match self {
            Self::Tip(_) => "tip",
            Self::Side(_) => "side",
            Self::Grip(_) => "grip",
            Self::Length(_) => "length",
        }
    }

    pub fn line(self) -> String {
        let value = match self {
            Self::Tip(Direction::Hint(way)) | Self::Side(Direction::Hint(way)) => {
                format!("\"{}\"", nearest_axis_name(way))
            }
            Self::Tip(Direction::Exact(way)) | Self::Side(Direction::Exact(way)) => format!("{way:.3}"),
            Self::Grip(share) => format!("{share:.3}"),
            Self::Length(metres) => metres.to_string(),
        };
        format!("{} = {value}", self.key())
    }
}

/// What a spec says of how its model stands.
#[derive(Clone, Copy)]
pub struct Stated {
    pub tip: Option<Direction>,
    pub side: Option<Direction>,
    pub grip: Option<GripPlace>,
}

impl Stated {
    pub fn with(self, setting: Setting) -> Self {
        match setting {
            Setting::Tip(way) => Self { tip: Some(way), ..self },
            Setting::Side(way) => Self { side: Some(way), ..self },
            Setting::Grip(share) => Self { grip: Some(GripPlace::Along(share)), ..self },
            Setting::Length(_) => self,
        }
    }
}

/// A doubt, with settings that can still be tried.
pub struct Question {
    why: String,
    taken: Setting,
    pub rivals: Vec<Setting>,
}

impl Question {
    pub fn of_axis(setting: fn(Direction) -> Setting, taken: Vec3, rivalry: Rivalry) -> Self {
        let why = match rivalry.is_against_shape {
            true => "its shape says one thing, and its size, its names or the way that it lies say another".to_owned(),
            false => format!("its shape fits more than one way, and this one is {:.0}% likely", 100.0 * rivalry.chance),
        };
        let called = |way: Vec3| {
            let is_near_an_axis = way.abs().max_element() > NEAR_AN_AXIS;
            setting(if is_near_an_axis { Direction::Hint(way) } else { Direction::Exact(way) })
        };
        Self { why, taken: called(taken), rivals: rivalry.rivals.into_iter().map(called).collect() }
    }

    /// For a hooked thing, such as a sickle, whose handle does not lie along its length. Both are in the source.
    pub fn of_slant(tip: Vec3, handle: Vec3) -> Option<Self> {
        let degrees = tip.angle_between(handle).to_degrees();
        let [taken, rival] = [tip, handle].map(|way| Setting::Tip(Direction::Exact(way)));
        let why = format!("its handle slants {degrees:.0} degrees from its length");
        (degrees > PLAIN_SLANT).then(|| Self { why, taken, rivals: vec![rival] })
    }

    pub fn of_no_grip(share: f32) -> Self {
        let why = "no handle was found, so the middle was taken".to_owned();
        Self { why, taken: Setting::Grip(share), rivals: Vec::new() }
    }

    /// `share` and `rival` are of the length. `None` if the grip is sure.
    pub fn of_grip(grip: &Grip, share: f32, rival: Option<f32>) -> Option<Self> {
        let why = too_wide(grip).or_else(|| rival.map(|_| "two places look like a grip".to_owned()))?;
        Some(Self { why, taken: Setting::Grip(share), rivals: Vec::from_iter(rival.map(Setting::Grip)) })
    }

    /// `None` if the file's own size can be believed.
    pub fn of_length(filed_length: f32, kind: Kind) -> Option<Self> {
        let ([least, most], usual) = (kind.habits().believable_length, kind.habits().usual_length);
        let why = format!("the file makes this {kind} {filed_length:.3} m long, so the usual size was taken");
        (!(least..=most).contains(&filed_length)).then(|| Self {
            why,
            taken: Setting::Length(usual),
            rivals: Vec::new(),
        })
    }

    pub fn doubt(&self) -> Doubt {
        let mut doubt = Doubt::new(self.taken.key(), &self.why, self.taken.line());
        doubt.rivals = self.rivals.iter().map(|rival| rival.line()).collect();
        doubt
    }
}

/// Says so, if no hand could close on it.
pub fn too_wide(grip: &Grip) -> Option<String> {
    let width = grip.thickness.max(grip.depth);
    let widest = match grip.form {
        GripForm::Handle => WIDEST_GRIP,
        GripForm::Body => WIDEST_BODY,
        _ => return None,
    };
    (width > widest).then(|| format!("it is {:.0} mm across, too wide for a hand", 1e3 * width))
}
