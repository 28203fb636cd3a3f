//! A few convex shapes that contain an item and hug it.
//!
//! The mesh is cut by planes, always where that frees the most air. Each piece is then wrapped in a hull of few corners.

mod cut;
mod piece;
mod wrap;

use haft_core::Shape;
use rayon::prelude::*;

use self::cut::Plan;
use self::piece::Piece;
use crate::geometry::mesh::Mesh;
use crate::geometry::numbers::best_by;
use crate::geometry::source::Layer;

/// Few enough that a game can test one item against another in every frame.
pub const MOST_SHAPES: usize = 8;
pub const MOST_CORNERS: usize = 24;
/// A share of the bulk of all the shapes. One more must free at least this much.
const LEAST_GAIN: f32 = 0.01;

/// `layers` has one entry for each triangle.
pub fn shapes(mesh: &Mesh, layers: &[Layer]) -> Vec<Shape> {
    let [body, string] = [false, true].map(|is_string| {
        let layered = mesh.triangles.iter().zip(layers);
        let chosen = layered.filter(|&(_, &layer)| (layer == Layer::Cord) == is_string);
        Piece::new(Mesh::compacted(&mesh.positions, chosen.map(|(&corners, _)| corners).collect()).0)
    });
    let room = MOST_SHAPES - usize::from(string.is_some());
    let mut pieces = body.map_or(Vec::new(), |body| cut_up(body, room));
    pieces.extend(string);
    pieces.par_iter().map(|piece| Shape::new(wrap::corners(piece))).collect()
}

/// The one shape of a part. `None` if its mesh is empty.
pub fn shape_round(mesh: Mesh, part: usize) -> Option<Shape> {
    let mut shape = Shape::new(wrap::corners(&Piece::new(mesh)?));
    shape.part = Some(part);
    Some(shape)
}

fn cut_up(whole: Piece, room: usize) -> Vec<Piece> {
    let planned = |piece: Piece| (Plan::for_piece(&piece), piece);
    let mut pieces = vec![planned(whole)];
    loop {
        let spare = room - pieces.len();
        let least_gain = LEAST_GAIN * pieces.iter().map(|(plan, _)| plan.bulk).sum::<f32>();
        let offers =
            pieces.iter().enumerate().flat_map(|(index, (plan, _))| plan.cuts.iter().map(move |cut| (index, cut)));
        let worthwhile = offers.filter(|(_, cut)| cut.shapes_added() <= spare && cut.gain_per_shape > least_gain);
        let Some((index, cut)) = best_by(worthwhile, |(_, cut)| cut.gain_per_shape) else { break };
        let parts = pieces[index].1.cut_by(&cut.planes);
        let is_full = cut.shapes_added() == spare;
        let parts: Vec<_> = match parts.len() > 1 && !is_full {
            true => parts.into_par_iter().map(planned).collect(),
            false => parts.into_iter().map(|part| (Plan::default(), part)).collect(),
        };
        pieces.splice(index..=index, parts);
    }
    pieces.into_iter().map(|(_, piece)| piece).collect()
}
