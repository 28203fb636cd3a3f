//! The Inspector's rows that move an item's parts and mount others on it. They write no key.

use bevy_egui::egui::{ComboBox, Slider};
use haft_core::{Item, Part, PartJoint};

use super::fields::Rows;
use crate::trial::{Mount, Trial};

const SLIDER_WIDTH: f32 = 90.0;

/// A chain may have dozens of links and a skin dozens of bones, so each of those is only counted.
pub fn parts(rows: &mut Rows, item: &Item, trial: &mut Trial) {
    let swings = |part: &&Part| matches!(part.joint, Some(PartJoint::Swings { .. }));
    for part in item.parts.iter().filter(|part| part.joint.is_some() && !swings(part)) {
        rows.note(&part.name, None, |ui| {
            ui.spacing_mut().slider_width = SLIDER_WIDTH;
            let mut travel = trial.controls.travel(&part.name).unwrap_or(0.0);
            if ui.add(Slider::new(&mut travel, 0.0..=1.0).show_value(false)).changed() {
                // At rest, it is left to move with shots and reloads.
                trial.controls.set_travel(&part.name, Some(travel).filter(|&travel| travel > 0.0));
            }
            ui.weak(movement(part));
        });
    }
    let hanging = Vec::from_iter(item.parts.iter().filter(swings));
    let jointless = Vec::from_iter(item.parts.iter().filter(|part| part.joint.is_none()));
    for (label, parts) in [("Swinging", hanging), ("With no joint", jointless)] {
        if let Some(first) = parts.first() {
            let names = Vec::from_iter(parts.iter().map(|part| part.name.as_str())).join(", ");
            let summary = if parts.len() > 1 { format!("{} parts", parts.len()) } else { first.name.clone() };
            rows.note(label, None, |ui| ui.weak(summary).on_hover_text(names));
        }
    }
    for clip in &item.clips {
        rows.note(&clip.name, None, |ui| {
            ui.spacing_mut().slider_width = SLIDER_WIDTH;
            let mut seconds = trial.clip.as_ref().filter(|(name, _)| *name == clip.name).map_or(0.0, |shown| shown.1);
            if ui.add(Slider::new(&mut seconds, 0.0..=clip.duration()).suffix(" s")).changed() {
                trial.clip = (seconds > 0.0).then(|| (clip.name.clone(), seconds));
            }
        });
    }
}

fn movement(part: &Part) -> String {
    let role = part.role.map_or(String::new(), |role| format!("{}, ", role.name()));
    match part.joint {
        Some(PartJoint::Slides(whole) | PartJoint::ComesOff(whole)) => format!("{role}{:.0} mm", 1e3 * whole.length()),
        Some(PartJoint::Hinges { turn, .. }) => format!("{role}{:.0}°", turn.length().to_degrees()),
        _ => role,
    }
}

/// `others` are the set's other items.
pub fn attachments(rows: &mut Rows, host: &Item, others: &[&Item], mounts: &mut Vec<Mount>) {
    mounts.retain_mut(|Mount { item, socket }| {
        let mut is_kept = true;
        rows.note(item, None, |ui| {
            ComboBox::from_id_salt(ui.next_auto_id()).selected_text(&*socket).show_ui(ui, |ui| {
                host.sockets.keys().for_each(|name| _ = ui.selectable_value(socket, name.clone(), name));
            });
            is_kept = !ui.small_button("Take off").clicked();
        });
        is_kept
    });
    rows.note("", None, |ui| {
        ComboBox::from_id_salt("mount").selected_text("Mount…").show_ui(ui, |ui| {
            let picked = others.iter().filter(|other| ui.selectable_label(false, &other.name).clicked());
            mounts.extend(picked.filter_map(|other| Mount::usual(other, host)));
        });
    });
}
