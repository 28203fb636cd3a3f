//! Scabbards and holsters: the way out of one, one made to fit, and an artist's put round its blade.
//!
//! All is worked out in the frame of the item's profile, in which it goes in along +Y.

mod leather;
mod seating;
mod way_out;

use glam::{Affine3A, Vec3};
use haft_core::{Grip, GripForm, Item, Kind, Sheath};

pub use self::leather::made_for;
use super::frame::{Fitting, Framed};
use super::measure::cloud::Cloud;
use super::measure::profile::{Profile, Slice};
use super::measure::{self, handle};
use crate::geometry::numbers::median;
use crate::geometry::source::Source;
use crate::{Error, Ruler, Spec};

/// Times the blade's usual width or thickness. Anything wider or thicker, near the hand, is its guard.
const GUARD: [f32; 2] = [1.5, 2.0];
/// The share of the way from the hand to the tip within which a guard is looked for.
const GUARD_REACH: f32 = 0.35;
/// Metres from a guard to the mouth, and by which a holster comes back over a trigger.
const MOUTH_GAP: f32 = 0.002;
const OVER_TRIGGER: f32 = 0.004;
/// Metres. Less than this cannot be sheathed.
const SHORTEST_BLADE: f32 = 0.02;

/// What goes in a scabbard.
pub struct Blade {
    /// Of all that is beyond the mouth.
    points: Vec<Vec3>,
    sheath: Sheath,
    /// Metres: the heights of the mouth and of the tip.
    span: [f32; 2],
    is_gun: bool,
    item_from_profile: Affine3A,
    item_from_source: Affine3A,
}

impl Blade {
    /// `source` is in the item frame.
    pub fn of(item: &Item, source: &Source, fitting: &Fitting, spec: &Spec) -> Result<Self, Error> {
        let profile_from_item = Profile::from_item(item.kind);
        let cloud = Cloud::of(source).moved(profile_from_item);
        let over_trigger = item.sockets.get("trigger").map(|trigger| trigger.z - OVER_TRIGGER);
        let measured = || over_trigger.unwrap_or_else(|| above_guard(&Profile::of(&cloud), &item.grips[0]));
        let mouth = item.sockets.get("mouth").map_or_else(measured, |&it| profile_from_item.transform_point3(it).y);

        let corners = source.shape.positions.iter().map(|&corner| profile_from_item.transform_point3(corner));
        let step = source.shape.positions.len().div_ceil(cloud.0.len());
        let points = Vec::from_iter(cloud.places().chain(corners.step_by(step)).filter(|point| point.y > mouth));
        let tip = points.iter().map(|point| point.y).fold(mouth, f32::max);
        if tip - mouth < SHORTEST_BLADE {
            let mend = "check its `tip` and its `grip`, or give it a socket called `mouth` where the scabbard starts";
            return Err(spec.error_at("scabbard", "nothing of it lies beyond the hand to be sheathed", mend));
        }
        let is_gun = item.kind == Kind::Gun;
        Ok(Self {
            sheath: way_out::fit(&points, [mouth, tip], !is_gun),
            points,
            span: [mouth, tip],
            is_gun,
            item_from_profile: profile_from_item.inverse(),
            item_from_source: fitting.item_from_source,
        })
    }

    fn sheath_in_item(&self) -> Sheath {
        let Sheath { mouth, inwards, curvature, depth, .. } = self.sheath;
        let [mouth, inwards, curvature] =
            [mouth, inwards, curvature].map(|it| self.item_from_profile.transform_point3(it));
        Sheath::new(mouth, inwards, curvature, depth)
    }
}

/// The height at which the blade proper starts.
fn above_guard(profile: &Profile, grip: &Grip) -> f32 {
    let (hand, top) = (grip.length.min(handle::HAND_WIDTH) / 2.0, profile.bottom + profile.length);
    let reach = hand + GUARD_REACH * (top - hand);
    let (near, far): (Vec<&Slice>, Vec<_>) =
        profile.slices.iter().filter(|it| it.height > hand).partition(|it| it.height < reach);
    let lower_half = &far[..far.len().div_ceil(2)];
    let [thickness, width] = [0, 1].map(|axis| median(lower_half.iter().map(|it| it.outer.size[axis])).unwrap_or(0.0));
    // A handle is thicker than its blade even where there is no guard.
    let thickest = (GUARD[1] * thickness).min(grip.thickness.max(thickness) * GUARD[0]);
    let hilt = near.iter().rfind(|slice| slice.outer.size.y > GUARD[0] * width || slice.outer.size.x > thickest);
    let half_slice = profile.length / (2 * measure::profile::SLICES) as f32;
    hilt.map_or(grip.length / 2.0, |slice| slice.height + half_slice) + MOUTH_GAP
}

/// Puts a scabbard in its blade's frame.
pub fn frame(source: &mut Source, blade: &Blade, spec: &Spec, warnings: &mut Vec<String>) -> Framed {
    let item_from_source = match spec.is_made_to_fit {
        true => blade.item_from_profile,
        false => blade.item_from_profile * seating::profile_from_source(source, blade, spec, warnings),
    };
    source.deform(|_| item_from_source);
    source.make_normals();

    let mut grip = Grip::new(0.0, 0.0, handle::HAND_WIDTH);
    grip.form = GripForm::Notional;
    let mut item = Item::new(&spec.name, spec.kind, grip);
    (item.source_to_item, item.sheath) = (item_from_source.into(), Some(blade.sheath_in_item()));
    item.sockets.insert("mouth".to_owned(), blade.sheath_in_item().mouth);
    let profile = Profile::of(&Cloud::of(source));
    let ruler = Ruler::new(profile.bottom, profile.length, [0.0, 1.0], 1.0);
    Framed { item, item_from_rivals: Vec::new(), profile, ruler, fitting: Fitting::rigid(item_from_source) }
}
