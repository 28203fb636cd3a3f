//! What can be dragged and read on an item in the Scene view.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, CursorIcon, Sense};
use haft_core::{Rig, Side};
use haft_forge::{Contact, Report, Spec};

use super::item::{DIGITS, grip_share, set_span, span, stretched_length};
use super::overlay::{AXIS_COLOURS, Overlay};
use crate::editing::{Edit, File, number, numbers};

const AMBER: Color32 = Color32::from_rgb(255, 190, 70);
const VIOLET: Color32 = Color32::from_rgb(215, 160, 255);
/// Millimetres of sinking that flesh gives, and of gap that cannot be seen.
const GIVE: f32 = 2.0;
const TOUCHING: f32 = 1.5;

/// An item as it is in the Scene view.
pub struct Subject<'a> {
    pub index: usize,
    pub spec: &'a Spec,
    pub report: &'a Report,
    pub world_from_item: Affine3A,
}

/// The axes, which flip when clicked, and the grip and the stretch, which slide along the item.
pub fn held(overlay: &Overlay, Subject { index, spec, report, world_from_item }: &Subject, edits: &mut Vec<Edit>) {
    let (file, ruler, origin) = (File::Spec(*index), report.figures.ruler, Vec3::from(world_from_item.translation));
    for (name, key, axis) in [("+Y tip", "tip", 1), ("+Z side", "side", 2)] {
        let end =
            origin + world_from_item.transform_vector3(Vec3::AXES[axis]).normalize() * overlay.metres(origin, 70.0);
        overlay.line(origin, end, 2.0, AXIS_COLOURS[axis]);
        let knob = overlay.knob(name, end, AXIS_COLOURS[axis], Sense::click());
        if knob
            .is_some_and(|knob| knob.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Click to flip").clicked())
        {
            edits.push(Edit::flip(*index, key, spec, &report.item));
        }
    }
    let along = world_from_item.transform_vector3(spec.kind.length_axis());
    // The stretch's handles stand off to the left, clear of the rest.
    let aside = overlay.eye.forward().cross(along).normalize_or_zero() * overlay.metres(origin, 75.0);
    let aside = aside * -aside.dot(*overlay.eye.right()).signum();
    let (mut ends, length) = (span(spec, report), stretched_length(spec, report));
    let [start, end] = ends.map(|share| origin + along * ruler.distance_at(share));
    for (side, name, point) in
        [(0, "span from", start), (1, "span to", end)].into_iter().filter(|_| spec.stretch.is_some())
    {
        overlay.line(start + aside, end + aside, 2.0, VIOLET);
        overlay.line(point, point + aside, 1.0, VIOLET);
        if let Some(distance) = overlay.slider(name, point + aside, along, ruler.distance_at(ends[side]), VIOLET) {
            ends[side] = ruler.share_at(distance);
            edits.push(set_span(file, ends, length));
        }
    }
    let tip = origin + along * (ruler.distance_at(0.0) + length);
    edits.extend(
        overlay.slider("stretch", tip, along, length, VIOLET).map(|to| file.set("stretch.to", number(to.max(0.02)))),
    );

    let grip = ruler.distance_at(grip_share(spec, report));
    let moved = overlay.slider("grip", origin + along * grip, along, grip, AMBER);
    edits.extend(moved.map(|distance| file.set("grip", number(ruler.share_at(distance).clamp(0.0, 1.0)))));
}

pub fn stowed(overlay: &Overlay, subject: &Subject, rig: &Rig, world_from_model: Affine3A) -> Option<Edit> {
    let arm = rig.arm(Side::Right).ok()?;
    let in_world = |axis| Some(world_from_model.transform_vector3(rig.beside_body(arm, axis)? * rig.item_scale()));
    let (axes, offset) = ([in_world(Vec3::X)?, in_world(Vec3::Y)?, in_world(Vec3::Z)?], subject.spec.stow.offset);
    // The handle is where the item will be once it is built.
    let pending = Mat3::from_cols(axes[0], axes[1], axes[2]) * (offset - subject.report.item.stow.offset);
    let moved = overlay.arrows(
        ["right", "up", "forward"],
        Vec3::from(subject.world_from_item.translation) + pending,
        axes,
        offset,
    )?;
    Some(File::Spec(subject.index).set("stow.offset", numbers(moved)))
}

/// Green where a digit rests, red where it sinks, and yellow where it falls short.
pub fn contact_note(contact: &Contact, digit: usize) -> Option<(String, Color32)> {
    let (sinking, gap) = (1e3 * contact.digit_sinkings.get(digit)?, 1e3 * contact.tip_gaps.get(digit)?);
    Some(match (sinking > GIVE, gap > TOUCHING) {
        _ if gap.is_infinite() => ("no skin".to_owned(), Color32::GRAY),
        (false, true) => (format!("gap {gap:.1} mm"), Color32::from_rgb(255, 225, 90)),
        _ if sinking < 0.05 => ("rests".to_owned(), AXIS_COLOURS[1]),
        (is_deep, _) => (format!("sinks {sinking:.1} mm"), AXIS_COLOURS[usize::from(!is_deep)]),
    })
}

/// `place_of` gives where a joint is. Figures show only once the hand is large enough to read them by.
pub fn contacts(
    overlay: &Overlay,
    contact: &Contact,
    rig: &Rig,
    place_of: impl Fn(usize) -> Option<Vec3>,
) -> Option<()> {
    let hand = rig.hand(contact.hand).ok()?;
    let wrist = place_of(hand.wrist())?;
    let is_close = overlay.metres(wrist, 1.0) < 0.0012;
    let mut tips: Vec<_> =
        hand.digits().enumerate().filter_map(|(digit, joints)| Some((digit, place_of(joints.last()?.0)?))).collect();
    tips.sort_by(|a, b| (b.1 - a.1).dot(*overlay.eye.up()).total_cmp(&0.0));
    let column = overlay.pixel(tips.first()?.1)? + egui::vec2(150.0, -10.0);
    for (row, (digit, tip)) in tips.into_iter().enumerate() {
        let (note, colour) = contact_note(contact, digit)?;
        let offset = column + egui::vec2(0.0, 22.0 * row as f32) - overlay.pixel(tip)?;
        let note = if is_close { format!("{}: {note}", DIGITS[digit]) } else { String::new() };
        overlay.note(tip, offset, &note, colour);
    }
    Some(())
}
