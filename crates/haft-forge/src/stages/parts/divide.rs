//! Divides a weighted mesh among an item's parts.

use std::collections::BTreeMap;

use haft_core::{Item, PartRole};
use haft_io::Part;

use super::{Articulation, wholly_on};
use crate::geometry::mesh::{Mesh, at_corners};

impl Articulation {
    /// Each result's `node` is the index of the item's part whose mesh it is in. Only the item's own keep their weights.
    pub fn divide(&self, item: &Item, whole: Part) -> Vec<Part> {
        if self.is_empty() {
            return vec![on(None, whole)];
        }
        // A magazine must be able to fall to the ground alone.
        let has_mesh = |&part: &usize| self.members[part].has_mesh || item.parts[part].role == Some(PartRole::Magazine);
        let mut shares = BTreeMap::<_, Vec<_>>::new();
        for &corners in &whole.triangles {
            let influences = at_corners(&whole.influences, corners);
            let is_rigid = |&part: &usize| influences.iter().all(|it| it.shares().all(|(bone, _)| bone == part + 1));
            let part = influences[0].strongest().checked_sub(1).filter(has_mesh).filter(is_rigid);
            shares.entry(part).or_default().push(corners);
        }
        let piece = |(part, triangles): (Option<usize>, _)| {
            let (mesh, vertices) = Mesh::compacted(&whole.positions, triangles);
            let mut piece = on(part, whole.picked(&vertices, mesh.triangles));
            if part.is_some() {
                piece.influences.clear();
            }
            piece
        };
        shares.into_iter().map(piece).collect()
    }

    /// Says whether the item's own mesh needs its weights, given every level's divided parts, and drops them if not.
    pub fn settle_skin<'a>(&self, item: &mut Item, parts: impl IntoIterator<Item = &'a mut Part>) {
        let parts = Vec::from_iter(parts.into_iter().filter(|_| !self.is_empty()));
        item.is_skinned = parts.iter().flat_map(|part| &part.influences).any(|it| *it != wholly_on(None));
        parts.into_iter().filter(|_| !item.is_skinned).for_each(|part| part.influences.clear());
    }
}

fn on(part: Option<usize>, mut mesh: Part) -> Part {
    mesh.node = part;
    mesh
}

/// The item's part that moves a triangle of a divided mesh the most.
pub fn owner_of(item: &Item, mesh: &Part, corners: [u32; 3]) -> Option<usize> {
    let by_weight = || mesh.influences.get(corners[0] as usize).filter(|_| item.is_skinned)?.strongest().checked_sub(1);
    mesh.node.or_else(by_weight)
}
