//! The Inspector of an item: its spec, with what was measured wherever the spec is silent.

use bevy::prelude::Vec3;
use bevy_egui::egui::{DragValue, Slider, Ui};
use haft_core::{Kind, Slot, ThumbPlace};
use haft_forge::{Contact, GripPlace, Report, Spec};

use super::fields::{Rows, Unit, section};
use super::handles::contact_note;
use super::{Editor, parts};
use crate::editing::{Edit, File, number, numbers};

pub const DIGITS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const LENGTH: Unit = Unit(" m", 0.01..=20.0, 0.002);

pub fn inspect(ui: &mut Ui, Editor { studio, workspace, workshop, .. }: &mut Editor) {
    let Some(entry) = workspace.entries.get(studio.item) else {
        ui.label("Open a model, or drop one on the window, to make it an item.");
        return;
    };
    ui.heading(&entry.name).on_hover_text(entry.spec_file.path.display().to_string());
    let (file, mut edits, report) = (File::Spec(studio.item), Vec::new(), workshop.report(entry));
    if let Some(error) = entry.spec.as_ref().err().or(workshop.result(entry).and_then(|result| result.as_ref().err())) {
        ui.colored_label(ui.visuals().error_fg_color, error);
    }
    if let Some(report) = report {
        edits.extend(warnings(ui, file, report));
    }
    if workshop.is_drafted(entry) && entry.spec_file.is_edited() {
        ui.weak("This is a quick draft. Saving builds it in full.");
    }
    if let Some(item) = report.map(|report| &report.item) {
        if !(item.parts.is_empty() && item.clips.is_empty()) {
            section(ui, "Parts", file, &mut edits, |rows| parts::parts(rows, item, &mut studio.trial));
        }
        let built = workspace.entries.iter().filter_map(|other| Some(&workshop.report(other)?.item));
        let others = Vec::from_iter(built.filter(|other| other.name != item.name));
        if !(others.is_empty() || item.sockets.is_empty()) {
            let mounts = &mut studio.trial.mounts;
            section(ui, "Attachments", file, &mut edits, |rows| parts::attachments(rows, item, &others, mounts));
        }
    }
    if let Ok(spec) = &entry.spec {
        section(ui, "Frame", file, &mut edits, |rows| frame(rows, studio.item, spec, report));
        section(ui, "Stretch", file, &mut edits, |rows| stretch(rows, spec, report));
        section(ui, "Budgets", file, &mut edits, |rows| budgets(rows, spec, report));
        section(ui, "Firmness and fit", file, &mut edits, |rows| fingers(rows, spec, workshop.contacts(entry).first()));
        section(ui, "Stowing", file, &mut edits, |rows| stowing(rows, spec, report));
    }
    ui.separator();
    if ui
        .button("Look at its model again")
        .on_hover_text("Builds it if the model or its textures have changed.")
        .clicked()
    {
        workshop.check_sources(entry);
    }
    if entry.spec_file.saved.is_none() && ui.button("Remove this unsaved item").clicked() {
        workspace.forget(std::mem::take(&mut studio.item));
    } else {
        edits.into_iter().for_each(|edit| workspace.apply(edit));
    }
}

/// Under each doubt, and under a warning of fused parts, is a button for each of its lines.
fn warnings(ui: &mut Ui, file: File, report: &Report) -> Option<Edit> {
    let mut edit = None;
    for warning in &report.warnings {
        let Some(doubt) = report.item.doubts.iter().find(|doubt| doubt.to_string() == *warning) else {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
            ui.horizontal_wrapped(|ui| {
                let lines = warning.split('`').filter(|quoted| quoted.starts_with("parts = "));
                lines
                    .filter(|line| ui.button(format!("Use {line}")).clicked())
                    .for_each(|it| edit = file.write_line(it));
            });
            continue;
        };
        ui.colored_label(ui.visuals().warn_fg_color, format!("The {} is in doubt: {}.", doubt.about, doubt.why));
        ui.horizontal_wrapped(|ui| {
            for line in doubt.lines() {
                let label = if line == doubt.settle { format!("Keep {line}") } else { format!("Use {line}") };
                if ui.button(label).on_hover_text("Writes this line in the spec.").clicked() {
                    edit = file.write_line(line);
                }
            }
        });
    }
    edit
}

pub fn grip_share(spec: &Spec, report: &Report) -> f32 {
    if let Some(GripPlace::Along(share)) = spec.grip { share } else { report.figures.ruler.share_at(0.0) }
}

fn frame(rows: &mut Rows, item: usize, spec: &Spec, report: Option<&Report>) {
    rows.choice("Kind", "kind", spec.kind.name(), Kind::ALL.iter().map(|kind| kind.name()), false);
    let length = spec.length.or(report.map(modelled_length)).unwrap_or(spec.kind.habits().usual_length);
    rows.number("Length", "length", length, LENGTH, spec.length.is_some());
    for (label, key, axis, stated) in [("Tip, +Y", "tip", Vec3::Y, spec.tip), ("Side, +Z", "side", Vec3::Z, spec.side)]
    {
        rows.row(label, stated.map(|_| key), |ui| {
            let built = &report?.item;
            let Vec3 { x, y, z } = built.source_to_item.inverse().transform_vector3(axis).normalize();
            let flip = ui.button("Flip").clicked().then(|| Edit::flip(item, key, spec, built));
            ui.label(format!("{x:.2}, {y:.2}, {z:.2}")).on_hover_text("In the model's own axes.");
            flip
        });
    }
    let file = rows.file;
    rows.row("Grip", spec.grip.map(|_| "grip"), |ui| {
        let mut share = report.map_or(0.5, |report| grip_share(spec, report));
        let is_moved = Unit::SHARE.drag(ui, &mut share);
        ui.label("of the length");
        is_moved.then(|| file.set("grip", number(share)))
    });
    if let Some(grip) = report.and_then(|report| report.item.grips.first()) {
        let size =
            format!("{:.0} by {:.0} mm, {:.0} mm long", 1e3 * grip.thickness, 1e3 * grip.depth, 1e3 * grip.length);
        rows.note("", None, |ui| ui.weak(size));
    }
}

/// Before any stretch.
fn modelled_length(Report { item, figures, .. }: &Report) -> f32 {
    let stretched = figures.ruler.distance_at(1.0) - figures.ruler.distance_at(0.0);
    item.length() - (stretched - figures.ruler.length())
}

pub fn stretched_length(spec: &Spec, report: &Report) -> f32 {
    spec.stretch
        .map_or((report.item.bounds[1] - report.item.bounds[0]).dot(spec.kind.length_axis()), |stretch| stretch.to)
}

pub fn span(spec: &Spec, report: &Report) -> [f32; 2] {
    spec.stretch.and_then(|stretch| stretch.span).unwrap_or(report.figures.ruler.span())
}

/// The ends keep their order, and a span comes with a length, so that the spec stays sound.
pub fn set_span(file: File, [start, end]: [f32; 2], length: f32) -> Edit {
    let start = start.clamp(0.0, 0.99);
    file.set("stretch.to", number(length)).and("stretch.span", Some(numbers([start, end.clamp(start + 0.01, 1.0)])))
}

fn stretch(rows: &mut Rows, spec: &Spec, report: Option<&Report>) {
    let (file, length) =
        (rows.file, report.map(|report| stretched_length(spec, report)).or(spec.stretch.map(|it| it.to)));
    let Some(mut length) = length else { return };
    rows.row("To", spec.stretch.map(|_| "stretch"), |ui| {
        LENGTH.drag(ui, &mut length).then(|| file.set("stretch.to", number(length)))
    });
    rows.row("Span", spec.stretch.and_then(|stretch| stretch.span).map(|_| "stretch.span"), |ui| {
        let mut span = span(spec, report?);
        Unit::SHARE.drag_each(ui, &mut span).then(|| set_span(file, span, length))
    });
}

fn budgets(rows: &mut Rows, spec: &Spec, report: Option<&Report>) {
    let (file, habits) = (rows.file, spec.kind.habits());
    let built = report.map(|report| &report.figures);
    let is_kept = built.is_some_and(|built| built.is_kept);
    rows.choice("Mesh", "mesh", if is_kept { "keep" } else { "bake" }, ["bake", "keep"], false);
    // A budget that is stated still shows, so that it can be taken out.
    if is_kept && spec.triangles.or(spec.texture).is_none() {
        return;
    }
    let usual = habits.triangles.for_length(report.map_or(habits.usual_length, |report| report.item.length()));
    rows.row("Triangles", spec.triangles.map(|_| "triangles"), |ui| {
        let mut count = spec.triangles.unwrap_or(usual);
        let is_changed =
            ui.add(DragValue::new(&mut count).range(32..=1_000_000).speed(100).update_while_editing(false)).changed();
        built.inspect(|built| _ = ui.weak(format!("{} shown", built.triangles)));
        is_changed.then(|| file.set("triangles", i64::from(count)))
    });
    let texture = spec.texture.unwrap_or(habits.texture).to_string();
    rows.choice("Texture", "texture", &texture, (5..=13).map(|power| 1_i64 << power), spec.texture.is_some());
}

fn fingers(rows: &mut Rows, spec: &Spec, contact: Option<&Contact>) {
    let (file, mut firmness) = (rows.file, spec.firmness.unwrap_or([spec.kind.habits().firmness; 5]));
    for (digit, name) in DIGITS.into_iter().enumerate() {
        rows.row(name, spec.firmness.filter(|_| digit == 0).map(|_| "firmness"), |ui| {
            ui.spacing_mut().slider_width = 70.0;
            let is_changed = ui.add(Slider::new(&mut firmness[digit], 0.0..=1.0).show_value(false)).changed();
            contact
                .and_then(|contact| contact_note(contact, digit))
                .map(|(note, colour)| ui.colored_label(colour, note));
            is_changed.then(|| file.set("firmness", numbers(firmness.map(|share| (share * 100.0).round() / 100.0))))
        });
    }
    let thumb = if spec.thumb == ThumbPlace::Along { "along" } else { "opposed" };
    rows.choice("Thumb lies", "thumb", thumb, ["opposed", "along"], spec.thumb != ThumbPlace::default());
}

fn stowing(rows: &mut Rows, spec: &Spec, report: Option<&Report>) {
    let (file, stow) = (rows.file, spec.stow);
    if let Some(item) = report.map(|report| &report.item).filter(|item| matches!(item.kind, Kind::Blade | Kind::Gun)) {
        let is_sheathed = item.scabbard.is_some();
        rows.row(
            if item.kind == Kind::Gun { "Holster" } else { "Scabbard" },
            is_sheathed.then_some("scabbard"),
            |ui| {
                if is_sheathed {
                    ui.weak("It stays on the body.");
                }
                (!is_sheathed && ui.button("Make one to fit").clicked()).then(|| file.set("scabbard", true))
            },
        );
    }
    let slot = stow.slot.map_or("by its kind", Slot::name);
    rows.choice("Slot", "stow.slot", slot, Slot::ALL.iter().map(|slot| slot.name()), stow.slot.is_some());
    rows.vector("Offset", "stow.offset", stow.offset, Unit("", -1.0..=1.0, 0.001), stow.offset != Vec3::ZERO);
    rows.vector("Turn", "stow.turn", stow.turn, Unit::DEGREES, stow.turn != Vec3::ZERO);
}
