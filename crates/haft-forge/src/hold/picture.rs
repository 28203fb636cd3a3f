//! The picture of a character with its items: the whole figure and each working hand, or a strip of frames.

use glam::{Affine3A, Mat3, Vec2, Vec3};
use haft_core::{Hand, Joint};
use haft_io::{Image, Material, Model};

use super::baking::Take;
use super::posing::{Posed, Prop};
use super::{Figure, HoldReport, Play};
use crate::geometry::numbers::range;
use crate::picture::{Canvas, Frame, INK, PAPER, Scene, View, colour, fitted, picture};

const SHEET: [usize; 2] = [1600, 1040];
const FIGURE: Frame = Frame::new(20.0, 20.0, 780.0, 1000.0);
const HANDS: Frame = Frame::new(810.0, 20.0, 770.0, 1000.0);
const WHOLE: Frame = Frame::new(20.0, 20.0, 1560.0, 1000.0);
/// Pixels between views.
const GAP: f32 = 10.0;
/// With the radians by which each camera is round from the front, and looks down.
const VIEWS: [(&str, [f32; 2]); 4] =
    [("front", [0.35, 0.1]), ("side", [-1.57, 0.05]), ("back", [2.75, 0.12]), ("above", [0.0, 1.5])];
/// As many as leave each figure wide enough to judge.
const STRIP_FRAMES: usize = 6;
/// The columns and rows of a play's strip, and its camera's turn.
const PLAY_FRAMES: [usize; 2] = [5, 2];
const PLAY_VIEW: [f32; 2] = [0.6, 0.1];
/// A shot is seen from the side that its shell leaves by, and only for so many metres about the grip.
const FIRE_VIEW: [f32; 2] = [-1.4, 0.2];
const ABOUT_THE_GRIP: f32 = 0.22;
/// The share of a figure's height that is left out, where it does not stoop.
const LEGS: f32 = 0.42;
/// In hand reaches: how much a close-up shows across.
const CLOSE_UP: f32 = 2.3;
/// Linear. A material darker or clearer than this would hide the very thing that the picture is for.
const DARKEST: f32 = 0.05;

/// What there is to draw.
struct Subjects<'a> {
    figure: &'a Figure,
    posed: &'a Posed,
    motions: &'a [Affine3A],
}

impl Subjects<'_> {
    /// Everything, or only one forearm and what is in hand, so that nothing gets between it and the camera.
    fn scene(&self, only: Option<&Hand>) -> Scene {
        let (character, mut model) = (&self.figure.character, self.figure.character.model.clone());
        let limb = only.map(|hand| {
            self.figure.rig.arm(hand.side()).map_or(character.joints[hand.wrist()].parent, |arm| Some(arm.elbow))
        });
        let is_shown =
            |joint| limb.flatten().is_none_or(|limb| Joint::lineage(&character.joints, joint).any(|it| it == limb));
        for part in &mut model.parts {
            let influences = std::mem::take(&mut part.influences);
            part.triangles
                .retain(|corners| corners.iter().any(|&vertex| is_shown(influences[vertex as usize].strongest())));
            part.deform(|vertex, _| influences[vertex].blend(self.motions));
            if part.colours.iter().all(|colour| colour.truncate().max_element() < DARKEST) {
                part.colours.clear();
            }
        }
        for material in
            model.materials.iter_mut().filter(|it| it.colour.truncate().max_element().min(it.colour.w) < DARKEST)
        {
            *material = Material::default();
        }
        // The hand on a bow's string has nothing of its own, and an arrow is in neither hand.
        let is_in = |prop: &Prop, hand: &Hand| {
            let holds = |prop: &Prop| prop.hands.contains(&hand.side());
            prop.slot.is_none() && (holds(prop) || prop.hands.is_empty() || !self.posed.props.iter().any(holds))
        };
        for prop in self.posed.props.iter().filter(|prop| only.is_none_or(|hand| is_in(prop, hand))) {
            model.append(
                prop.places.iter().flat_map(|&place| prop.parts_at(place)).collect(),
                Model::clone(&prop.model),
            );
        }
        Scene::new(model, false)
    }
}

pub fn draw(figure: &Figure, posed: &Posed, motions: &[Affine3A], report: &HoldReport) -> Image {
    let subjects = Subjects { figure, posed, motions };
    let scene = subjects.scene(None);
    let mut canvas = Canvas::new(SHEET[0], SHEET[1], colour(PAPER));

    let hands: Vec<_> = posed.closed.iter().filter_map(|&side| figure.rig.hand(side).ok()).collect();
    for (index, (name, turn)) in VIEWS.into_iter().enumerate() {
        let frame = match hands.is_empty() {
            true => WHOLE.part(0, index, VIEWS.len(), GAP),
            false => FIGURE.part(0, index % 2, 2, GAP).part(1, index / 2, 2, GAP),
        };
        let view = fitted(frame, camera(figure, turn), scene.source.shape.positions.iter().copied());
        picture(&mut canvas, &scene, &view, name);
    }
    for (index, &hand) in hands.iter().enumerate() {
        let (frame, side) = (HANDS.part(1, index, hands.len(), GAP), hand.side());
        close_ups(&mut canvas, Frame { size: frame.size - Vec2::Y * 26.0, ..frame }, &subjects, hand, 2 / hands.len());
        let contact = report.items.iter().flat_map(|item| &item.contacts).find(|contact| contact.hand == side);
        if let Some(contact) = contact {
            canvas.text(
                &contact.to_string(),
                frame.corner + Vec2::new(0.0, frame.size.y - 6.0),
                0.0,
                17.0,
                colour(INK),
            );
        }
    }
    canvas.into_image()
}

/// A few frames through a baked clip, each from two sides.
pub fn strip(figure: &Figure, clip: &str, take: &Take) -> Image {
    let mut canvas = Canvas::new(SHEET[0], SHEET[1], colour(PAPER));
    let scene_at = |index: usize| {
        let (seconds, posed) = &take.frames[index * (take.frames.len() - 1) / (STRIP_FRAMES - 1)];
        (seconds, Subjects { figure, posed, motions: &figure.character.motions(&posed.pose) }.scene(None))
    };
    let scenes = Vec::from_iter((0..STRIP_FRAMES).map(scene_at));
    for (row, (_, turn)) in [VIEWS[0], VIEWS[1]].into_iter().enumerate() {
        let frame = |index: usize| WHOLE.part(1, row, 2, GAP).part(0, index, STRIP_FRAMES, GAP);
        // All are at one scale, and each follows the character as it travels.
        let fit = |(index, (_, scene)): (usize, &(_, Scene))| {
            fitted(frame(index), camera(figure, turn), scene.source.shape.positions.iter().copied())
        };
        let views = Vec::from_iter(scenes.iter().enumerate().map(fit));
        let pixels_per_metre = views.iter().map(|view| view.pixels_per_metre).fold(f32::MAX, f32::min);
        for ((seconds, scene), view) in scenes.iter().zip(views) {
            picture(&mut canvas, scene, &View { pixels_per_metre, ..view }, &format!("{clip} {seconds:.2} s"));
        }
    }
    canvas.into_image()
}

/// Ten frames through a play, all from one place.
pub fn play_strip(figure: &Figure, play: Play, take: &Take) -> Image {
    let [columns, rows] = PLAY_FRAMES;
    let scene_at = |index: usize| {
        // Most of a shot is over in its first tenth of a second.
        let share = (index as f32 / (columns * rows - 1) as f32).powi(if play == Play::Fire { 2 } else { 1 });
        let (seconds, posed) = &take.frames[(share * (take.frames.len() - 1) as f32).ceil() as usize];
        (seconds, Subjects { figure, posed, motions: &figure.character.motions(&posed.pose) }.scene(None))
    };
    let scenes = Vec::from_iter((0..columns * rows).map(scene_at));
    let up = figure.rig.facing().transform_vector3(Vec3::Y);
    let points = || scenes.iter().flat_map(|(_, scene)| scene.source.shape.positions.iter().copied());
    let [feet, top] = range(scenes[0].1.source.shape.positions.iter().map(|point| point.dot(up)));
    let lowest = if play == Play::PickUp { feet } else { feet + LEGS * (top - feet) };
    let grip = take.frames[0].1.props[0].places[0].translation.into();
    let is_in_view = |point: &Vec3| match play {
        Play::Fire => point.distance(grip) < ABOUT_THE_GRIP * figure.rig.item_scale(),
        _ => point.dot(up) >= lowest,
    };
    let turn = if play == Play::Fire { FIRE_VIEW } else { PLAY_VIEW };

    let mut canvas = Canvas::new(SHEET[0], SHEET[1], colour(PAPER));
    for (index, (seconds, scene)) in scenes.iter().enumerate() {
        let frame = WHOLE.part(1, index / columns, rows, GAP).part(0, index % columns, columns, GAP);
        let view = fitted(frame, camera(figure, turn), points().filter(is_in_view));
        picture(&mut canvas, scene, &view, &format!("{seconds:.2} s"));
    }
    canvas.into_image()
}

/// `turn` is one of the [`VIEWS`].
fn camera(figure: &Figure, [round, down]: [f32; 2]) -> Mat3 {
    let [_, up, forward] = Vec3::AXES.map(|axis| figure.rig.facing().transform_vector3(axis));
    Mat3::from_cols(up.cross(forward), up, forward) * Mat3::from_rotation_y(round) * Mat3::from_rotation_x(-down)
}

fn close_ups(canvas: &mut Canvas, frame: Frame, subjects: &Subjects, hand: &Hand, rows: usize) {
    let (Subjects { figure, posed, .. }, side, scene) = (subjects, hand.side(), &subjects.scene(Some(hand)));
    // The palm's frame has +Z out of the palm and +Y towards the fingers.
    let palm = hand.palm().model_from_item(figure.rig.model_from_joint(&posed.pose, hand.wrist()));
    let centre = palm.transform_point3(Vec3::new(0.0, 0.3, 0.18) * hand.reach());
    let thumbwards = palm.transform_vector3(Vec3::X * side.sign());
    let views = [
        ("palm", Vec3::new(0.25, 0.3, 1.0)),
        ("fingers", Vec3::new(0.15, 1.0, 0.15)),
        ("thumb", Vec3::new(1.0, -0.35, 0.75)),
        ("back", Vec3::new(-0.3, 0.35, -1.0)),
    ];
    for (index, (name, from)) in views.into_iter().enumerate().take(2 * rows) {
        let towards = palm.transform_vector3(from * Vec3::new(side.sign(), 1.0, 1.0)).normalize();
        let up = thumbwards.reject_from_normalized(towards).normalize();
        let frame = frame.part(0, index % 2, 2, GAP).part(1, index / 2, rows, GAP);
        let view = View {
            frame,
            centre,
            model_from_camera: Mat3::from_cols(up.cross(towards), up, towards),
            pixels_per_metre: frame.size.min_element() / (CLOSE_UP * hand.reach()),
        };
        picture(canvas, scene, &view, &format!("{side} hand, {name}"));
    }
}
