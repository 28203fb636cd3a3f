//! Turns a carved bow into one that can be drawn.

mod cut;
mod skin;
mod string;

use glam::Vec3;
use haft_core::{Bow, Grip};

pub use self::skin::{bones, influence};
use crate::geometry::numbers::best_by;
use crate::geometry::source::Source;
use crate::stages::measure::bow::Cord;
use crate::stages::measure::cloud::Cloud;
use crate::stages::measure::handle::HAND_WIDTH;
use crate::stages::measure::profile::Profile;

/// Shares of the string's length, either side of the grip, within which the riser ends.
const RISER: [f32; 2] = [0.09, 0.16];
/// Metres. A full draw for an adult, which a short bow does not reach.
const USUAL_DRAW: f32 = 0.7;
/// A share of the string's length.
const LONGEST_DRAW: f32 = 0.62;
/// Metres. With less between string and grip there is no room for the hand.
const LEAST_BRACE: f32 = 0.04;

/// How a bow was restrung, so that another mesh of the same bow can be.
pub struct Stringing {
    carved_line: Option<Cord>,
    rings: [Vec3; 3],
    /// Metres.
    radius: f32,
}

impl Stringing {
    pub fn apply(&self, source: &mut Source) {
        let carved = self.carved_line.and_then(|cord| cut::cut_out(source, cord));
        string::add(source, self.rings, self.radius, carved.as_ref());
    }
}

/// Replaces the carved string, or adds one if there is none, and measures the result. All is in the item frame.
pub fn restring(
    source: &mut Source,
    cloud: &Cloud,
    grip: &Grip,
    stave: &Profile,
    draw: Option<f32>,
    warnings: &mut Vec<String>,
) -> (Bow, Stringing) {
    let carved_line = Cord::find(cloud);
    let carved = carved_line.and_then(|cord| cut::cut_out(source, cord));
    let line = carved.as_ref().map_or_else(|| between_tips(cloud), |carved| carved.line);
    let [lower, upper] = line.ends;
    let span = upper.y - lower.y;

    // The arrow lies on top of the hand.
    let rest_height = (HAND_WIDTH / 2.0 + 0.008).min(lower.y + 0.75 * span).max(lower.y + 0.25 * span);
    let nocking_point = line.at(rest_height);
    let (rings, radius) = ([lower, nocking_point, upper], string::radius(carved.as_ref()));
    string::add(source, rings, radius, carved.as_ref());

    let riser = (grip.length / 2.0).clamp(RISER[0] * span, RISER[1] * span);
    let beside_arrow =
        cloud.only(|point| (point.at.y - rest_height).abs() < 0.008 && point.at.z > nocking_point.z / 2.0);
    let rest_depth = stave.centre_near(rest_height, 0.01).z;
    let sides = if beside_arrow.0.is_empty() {
        [-grip.thickness / 2.0, grip.thickness / 2.0]
    } else {
        beside_arrow.range(Vec3::X)
    };

    let mut bow = Bow::default();
    (bow.nocking_point, bow.string_ends) = (nocking_point, [upper, lower]);
    bow.limb_roots = [riser, -riser].map(|height| stave.centre_near(height, 0.02).with_x(0.0));
    bow.arrow_rests = [sides[1], sides[0]].map(|side| Vec3::new(side, rest_height, rest_depth));
    bow.brace_height = -line.at(0.0).z - grip.depth / 2.0;
    bow.draw_length = draw.unwrap_or(USUAL_DRAW.min(LONGEST_DRAW * span).max(0.1 * span - nocking_point.z));
    if bow.brace_height < LEAST_BRACE {
        warnings.push(
            "the string lies against the grip. Model the bow bent as if strung, or set `side` if it faces backwards."
                .to_owned(),
        );
    }
    (bow, Stringing { carved_line, rings, radius })
}

/// From the back of one tip to the back of the other.
fn between_tips(cloud: &Cloud) -> Cord {
    let [bottom, top] = cloud.range(Vec3::Y);
    let reach = 0.015 * (top - bottom);
    let end = |height: f32| {
        let tip = cloud.only(|point| (point.at.y - height).abs() < reach);
        let back = best_by(tip.places(), |at| -at.z).unwrap_or_default();
        tip.only(|point| point.at.z < back.z + reach).centre()
    };
    Cord { ends: [end(bottom), end(top)] }
}
