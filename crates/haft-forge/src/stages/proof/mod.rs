//! The proof sheet: the exported file, loaded again and drawn, with what was measured.

mod memory;
mod notes;
pub mod review;
mod views;

use haft_core::{Bow, Item};
use haft_io::{Image, Model};

pub use self::memory::VideoMemory;
use crate::Figures;
use crate::geometry::source::Source;
use crate::picture::{Canvas, Frame, PAPER, Scene, colour};
use crate::stages::measure::profile::Profile;

const SHEET: [usize; 2] = [1600, 1040];
const SIDES: Frame = Frame::new(20.0, 20.0, 1200.0, 570.0);
const PROFILE: Frame = Frame::new(20.0, 600.0, 1200.0, 120.0);
const CLOSE_UPS: Frame = Frame::new(20.0, 730.0, 1200.0, 290.0);
const NOTES: Frame = Frame::new(1244.0, 20.0, 336.0, 650.0);
const MAPS: Frame = Frame::new(1244.0, 684.0, 336.0, 336.0);

const GRIP_INK: u32 = 0xFFC04D;

/// `profile` is the one that found the grip.
pub fn sheet(
    scene: &Scene,
    item: &Item,
    profile: &Profile,
    figures: &Figures,
    warnings: &[String],
    is_draft: bool,
) -> Image {
    let mut canvas = Canvas::new(SHEET[0], SHEET[1], colour(PAPER));
    let drawn = item.bow.map(|bow| Scene::new(at_full_draw(&scene.source, &bow), is_draft));
    views::both_sides(&mut canvas, SIDES, scene, item);
    match drawn {
        Some(drawn) => views::drawn_bow(&mut canvas, CLOSE_UPS, &drawn, item),
        None => views::close_ups(&mut canvas, CLOSE_UPS, scene, item),
    }
    notes::profile(&mut canvas, PROFILE, profile, item);
    notes::figures(&mut canvas, NOTES, item, figures, warnings);
    notes::maps(&mut canvas, MAPS, &scene.source.model);
    canvas.into_image()
}

/// Bent by the file's own bones and weights.
fn at_full_draw(source: &Source, bow: &Bow) -> Model {
    let mut model = source.model.clone();
    model.parts = source.to_parts().into_iter().map(|(part, _)| part).collect();
    let skin = bow.skin(&bow.pose(bow.full_draw()));
    for part in &mut model.parts {
        let influences = part.influences.clone();
        part.deform(|vertex, _| influences[vertex].blend(&skin));
    }
    model
}
