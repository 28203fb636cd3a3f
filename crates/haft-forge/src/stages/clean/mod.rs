//! Makes a model into one sound shape: welded, without useless faces, and facing outwards.

mod weld;
mod winding;

use haft_io::Model;
use rayon::prelude::*;

use crate::geometry::source::Source;
use crate::geometry::topology::{Groups, Twins};

/// `None` if no face has any area.
pub fn clean(model: Model) -> Option<Source> {
    let mut source = Source::new(model);
    weld::identical_vertices(&mut source);
    drop_useless_faces(&mut source);
    let mut twins = Twins::of(&source.shape);
    if weld::cracks(&mut source, &twins) {
        drop_useless_faces(&mut source);
        twins = Twins::of(&source.shape);
    }
    for triangle in winding::reversed_triangles(&source.shape, &twins) {
        source.shape.triangles[triangle].swap(1, 2);
        source.origins[triangle].vertices.swap(1, 2);
    }
    (!source.origins.is_empty()).then_some(source)
}

/// An artist's own mesh, with every face as it was, but with neighbours known across its seams.
pub fn joined(model: Model) -> Source {
    let mut source = Source::new(model);
    weld::identical_vertices(&mut source);
    source.retain(&vec![true; source.origins.len()]);
    source
}

/// Drops faces that have no area or that repeat another. A face's reverse is no repeat: it is the back of a sheet.
fn drop_useless_faces(source: &mut Source) {
    let shape = &source.shape;
    let mut is_useful: Vec<_> = (0..shape.triangles.len()).into_par_iter().map(|face| shape.has_area(face)).collect();
    let from_least = |face: usize| {
        let [a, b, c] = shape.triangles[face];
        [a, b, c].min([b, c, a]).min([c, a, b])
    };
    let mut faces = Vec::new();
    for group in Groups::new(shape.triangles.len(), shape.positions.len(), |face| from_least(face)[0]).iter() {
        faces.clear();
        faces.extend(group.iter().map(|&face| (from_least(face as usize), face as usize)));
        faces.sort_unstable();
        faces.windows(2).filter(|pair| pair[0].0 == pair[1].0).for_each(|pair| is_useful[pair[1].1] = false);
    }
    source.retain(&is_useful);
}
